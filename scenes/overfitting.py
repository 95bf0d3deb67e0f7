from gd_core.frames.text import Phrase
from gd_core.geometry import Box
from gd_core.models import bike_hires
from gd_scenes.pictures.overfitting import DATA, OverfittingBoard, experiment
from gd_video import LectureScene
from gd_video.picture import box_result, steadily
from gd_video.stories import require

TRAINING, VALIDATION, FRESH = bike_hires(14, seed=2), bike_hires(14, seed=102), bike_hires(1000, seed=999)
PENALTIES = 0.1, 0.3, 1, 3, 10, 30


class Overfitting(LectureScene):
    """Training and validation loss part as a model chases noise: early stopping, and an L2 penalty."""

    def construct(self) -> None:
        trial = experiment(TRAINING, VALIDATION, FRESH, PENALTIES, lr=0.03, steps=2000, seed=0)
        require(self, trial.overfits and trial.remedies_work, trial.run, predictors=(trial.loss.predictor,))
        board = OverfittingBoard(trial)
        self.add(board)
        self.title("overfitting.title")

        self.find_the_fault(board)
        self.stop_early(board)
        self.add_a_penalty(board)

    def find_the_fault(self, board: OverfittingBoard) -> None:
        trial = board.trial
        with self.beat("overfitting.question", days=len(TRAINING), size=trial.loss.dimension):
            self.cue()
            self.play(board.to(2.6, drawn=1.0), board.fade_in("key.fit"))
        with self.beat("overfitting.fit", loss=trial.training[-1]):
            self.play(board.to(1.0, data_box=DATA))
            self.play(board.fade_in("chart", "steps", "losses.training"))
            self.play(board.train(trial.run.steps, 5.0, speeding=2.4))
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
            self.play(board.fade_out("data.noise", "data.wiggles"), board.fade_in("data.held"))
            self.play(board.to(1.0, step=0.0))
            self.play(board.fade_in("chart.validation"))
            self.play(board.train(trial.best, 4.0, speeding=2))
        with self.beat("overfitting.part"):
            self.play(board.train(trial.run.steps, 4.4, speeding=1.6))
            self.cue()
            self.play(board.fade_in("chart.term", seconds=0.8))
        with self.beat("overfitting.early", step=trial.best):
            board.turn(kept=float(trial.run.steps))
            self.play(board.fade_out("data.trend", "key.trend"))
            self.play(board.fade_in("data.overfit", "key.overfit"))
            self.play(board.to(3.2, step=float(trial.best)))
            self.play(board.fade_in("chart.stop"))

    def add_a_penalty(self, board: OverfittingBoard) -> None:
        trial, last = board.trial, len(PENALTIES) - 1
        before, after = (trial.squares(point) for point in trial.run.points[[trial.best, -1]])
        with self.beat("overfitting.weights", before=before, after=after):
            self.play(board.fade_out("chart", "losses", "data.overfit", "key.overfit"))
            self.play(
                board.fade_in("weights", "sum"), board.outline_the_weights(trial.best, "overfitting.before")
            )
            self.wait(0.6)
            self.play(board.train(trial.run.steps, 4.0))
        with self.beat("overfitting.penalty"):
            self.play(board.fade_out("weights.outline"), board.fade_in("penalty", seconds=0.8))
            self.wait(0.8)
            self.cue()
            self.play(board.pull_the_weights(2.4))
        with self.beat("overfitting.again"):
            self.play(board.fade_out("weights.pull", "key.fit"), board.fade_in("data.overfit", "key.overfit"))
            self.play(board.to(0.8, step=0.0), board.outline_the_weights(-1, "overfitting.without"))
            board.turn(setting=float(trial.chosen))
            self.play(board.fade_in("strength", "key.penalised"))
            self.play(board.train(trial.run.steps, 4.4, speeding=2.4))
        with self.beat("overfitting.sweep"):
            self.play(board.fade_out("weights", "sum", "steps", "strength", "penalty"))
            self.play(board.fade_in("sweep", "losses"))
            self.play(board.to(2.4, setting=steadily(trial.chosen, 0), lowest=steadily(trial.chosen, 0)))
            self.cue()
            self.play(board.to(3.6, setting=steadily(0, last), highest=steadily(0, last)))
        with self.beat("overfitting.choose", penalty=PENALTIES[trial.chosen]):
            self.play(board.to(2.4, setting=steadily(last, trial.chosen)))
            self.play(board.fade_in("sweep.chosen"))
        with self.beat("overfitting.fresh", days=len(FRESH)):
            self.play(board.fade_out("data.held", "key.held"))
            self.play(board.fade_in("data.fresh", "key.fresh", seconds=0.8))
            self.cue()
            self.play(board.fade_out("sweep", "losses"))
            self.play(board.compare("fresh", 2.6))
        with self.beat("overfitting.moral"):
            self.play(board.compare("training", 2.0))
            self.cue()
            self.play(box_result(board, "moral", Phrase("overfitting.result"), Box(1040, 50, 1840, 150)))
