from gd_core.frames.text import Phrase
from gd_core.geometry import Box
from gd_core.models import bike_hires
from gd_scenes.pictures.overfitting import DATA, OverfittingBoard, experiment
from gd_video import LectureScene
from gd_video.picture import box_result, steadily
from gd_video.stories import require

TRAINING, VALIDATION, FRESH = bike_hires(14, seed=2), bike_hires(14, seed=103), bike_hires(1000, seed=999)
PENALTIES = 0, 0.3, 3, 30


class Overfitting(LectureScene):
    """Training and validation loss part as a model chases noise: early stopping, and an L2 penalty."""

    def construct(self) -> None:
        trial = experiment(TRAINING, VALIDATION, FRESH, PENALTIES, lr=0.01, steps=1000, seed=0)
        require(self, trial.overfits and trial.remedies_work, trial.run, predictors=(trial.loss.predictor,))
        board = OverfittingBoard(trial)
        self.add(board)
        self.title("overfitting.title")

        self.find_the_fault(board)
        self.stop_early(board)
        self.add_a_penalty(board)
        self.judge(board)

    def find_the_fault(self, board: OverfittingBoard) -> None:
        trial = board.trial
        with self.beat("overfitting.question", days=len(TRAINING), size=trial.loss.dimension):
            self.cue()
            self.play(board.to(2.6, drawn=1.0), board.fade_in("key.fit", "layers"))
        with self.beat("overfitting.fit", loss=trial.training[-1]):
            self.play(board.to(1.0, data_box=DATA), board.fade_in("settings"))
            self.play(board.fade_in("chart", "steps", "losses.training"))
            self.play(board.train(trial.run.steps, 5.0, speeding=3))
        with self.beat("overfitting.held", days=len(VALIDATION), loss=trial.validation[-1]):
            self.play(board.fade_in("data.held", "key.held", seconds=1.0))
            self.cue()
            self.play(board.to(2.4, measured=1.0))
            self.play(board.fade_in("losses.validation", "chart.latest"))
        with self.beat("overfitting.noise"):
            self.play(board.fade_out("data.errors"), board.fade_in("data.held", "data.fit", opacity=0.2))
            self.play(board.draw_the_trend(1.6), board.fade_in("key.trend"))
            self.play(board.draw_the_noise(1.4))
            self.cue()
            self.play(board.fade_in("data.fit"), board.shade_the_wiggles(2.0))

    def stop_early(self, board: OverfittingBoard) -> None:
        trial = board.trial
        with self.beat("overfitting.both"):
            self.play(board.fade_out("data.noise", "data.wiggles", "layers", "settings"))
            self.play(board.to(1.0, step=0.0), board.fade_in("data.held"))
            self.play(board.fade_in("chart.validation"))
            self.play(board.train(trial.best, 4.0, speeding=2))
        with self.beat("overfitting.part"):
            self.play(board.train(trial.run.steps, 4.4, speeding=2))
            self.cue()
            self.play(board.fade_in("chart.term", seconds=0.8))
        with self.beat("overfitting.early"):
            board.turn(kept=float(trial.run.steps))
            self.play(board.fade_out("data.trend", "key.trend"))
            self.play(board.fade_in("data.overfit", "key.overfit"))
            self.play(board.to(3.2, step=float(trial.best)))
            self.play(board.fade_in("chart.stop"))

    def add_a_penalty(self, board: OverfittingBoard) -> None:
        trial, last = board.trial, len(PENALTIES) - 1
        with self.beat("overfitting.weights", after=trial.squares(trial.run)[-1]):
            self.play(board.fade_out("chart", "losses", "data.overfit", "key.overfit"))
            self.play(board.fade_in("weights"))
            self.play(board.train(trial.run.steps, 4.0, speeding=2))
        with self.beat("overfitting.sharp"):
            self.play(board.fade_out("weights", "steps"))
            self.play(board.fade_in("unit"))
            self.play(board.to(3.2, weight=6.0))
        with self.beat("overfitting.penalty"):
            self.play(board.fade_in("penalty", seconds=0.8))
            self.cue()
            self.play(board.fade_in("pull"))
            self.play(board.to(3.0, weight=2.0))
            self.cue()
            self.play(board.fade_in("regularisation"))
        with self.beat("overfitting.again"):
            self.play(board.fade_out("unit", "pull", "regularisation", "key.fit"))
            self.play(board.fade_in("data.overfit", "key.overfit"), board.to(0.8, step=0.0))
            board.turn(setting=float(trial.chosen))
            self.play(board.fade_in("weights", "steps", "key.penalised"))
            self.play(board.train(trial.run.steps, 4.4, speeding=3))
        with self.beat("overfitting.sweep"):
            self.play(board.fade_out("weights", "steps", "penalty", "data.overfit", "key.overfit"))
            self.play(board.fade_in("sweep", "losses", "data.trend", "key.trend"))
            self.play(board.to(2.0, setting=steadily(trial.chosen, 1)))
            self.cue()
            self.play(board.to(3.0, setting=steadily(1, last), highest=steadily(1, last)))
        with self.beat("overfitting.choose", penalty=PENALTIES[trial.chosen]):
            self.play(board.to(2.0, setting=steadily(last, trial.chosen)))
            self.play(board.fade_in("sweep.chosen"))

    def judge(self, board: OverfittingBoard) -> None:
        with self.beat("overfitting.fresh", days=len(FRESH)):
            self.play(board.fade_out("data.held", "key.held"))
            self.play(board.fade_in("data.fresh", "key.fresh", seconds=0.8))
            self.cue()
            self.play(board.fade_out("sweep", "losses"))
            self.play(board.fade_in("data.overfit", "data.early"), board.compare("fresh", 2.6))
        with self.beat("overfitting.compare"):
            self.play(board.compare("training", 2.6))
        with self.beat("overfitting.moral"):
            self.play(board.fade_out("data.overfit", "data.early"), board.to(0.6, step=0.0))
            self.play(board.to(2.6, step=lambda progress: board.trial.run.steps * progress**3))
            self.play(board.fade_in("data.overfit", "data.early"))
            self.play(box_result(board, "moral", Phrase("overfitting.result"), Box(1040, 50, 1840, 150)))
