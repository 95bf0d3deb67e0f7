from gd_core.models import bike_hires
from gd_scenes.pictures.overfitting import DATA, WIDE, OverfittingBoard, experiment
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

TRAINING, HELD, FRESH = (bike_hires(n, noise=8, seed=seed) for n, seed in ((12, 8), (30, 108), (1000, 999)))
PENALTIES = 0.03, 0.3, 3, 30


class Overfitting(LectureScene):
    """The closest fit copies noise: validation loss, early stopping, and an L2 penalty."""

    def construct(self) -> None:
        trial = experiment(TRAINING, HELD, FRESH, PENALTIES, lr=0.01, steps=2500, seed=0)
        require(self, trial.overfits and trial.cures_work, trial.run, predictors=(trial.loss.predictor,))
        board = OverfittingBoard(trial)
        self.add(board)
        self.title("overfitting.title")

        self.find_the_fault(board)
        self.stop_early(board)
        self.add_a_penalty(board)
        self.judge(board)

    def find_the_fault(self, board: OverfittingBoard) -> None:
        with self.beat("overfitting.question", days=len(TRAINING), size=board.trial.loss.dimension):
            self.cue()
            self.play(board.draw_the_network(2.4))
            self.play(board.to(1.8, drawn=1.0), board.fade_in("key.fit"))
        with self.beat("overfitting.fit"):
            self.play(board.fade_out("network"))
            self.play(board.to(1.0, data_box=WIDE), board.fade_in("losses.training", "steps"))
            self.play(board.train(board.trial.run.steps, 5.6, speeding=2))
        with self.beat("overfitting.held", days=len(HELD)):
            self.play(board.fade_out("steps"), board.fade_in("data.held", "key.held", seconds=1.0))
            self.cue()
            self.play(board.to(2.6, measured=1.0))
            self.cue()
            self.play(board.fade_in("losses.validation"))
        with self.beat("overfitting.noise", floor=board.trial.floor(HELD)):
            self.play(board.fade_out("data.errors", "data.fit", "key.fit", "losses"))
            self.cue()
            self.play(board.draw_the_trend(1.8), board.fade_in("key.trend"))
            self.cue()
            self.play(board.draw_the_noise(2.0))
            self.cue()
            self.play(board.fade_in("floor"))
        with self.beat("overfitting.copied"):
            self.play(board.fade_out("data.held", "key.held"))
            board.turn(drawn=0.0)
            self.play(board.fade_in("data.fit", "key.fit", "worse"))
            self.play(board.to(4.0, drawn=1.0), board.shade_the_wiggles(4.0))

    def stop_early(self, board: OverfittingBoard) -> None:
        trial = board.trial
        with self.beat("overfitting.both"):
            self.play(board.fade_out("data.noise", "data.wiggles", "floor", "worse"))
            self.play(board.to(1.0, step=0.0, data_box=DATA))
            self.play(board.fade_in("chart", "losses", "steps"))
            self.cue()
            self.play(board.train(trial.best, 4.0))
        with self.beat("overfitting.part"):
            self.play(board.train(trial.run.steps, 5.0))
            self.cue()
            self.play(board.fade_in("chart.term", seconds=0.8))
        with self.beat("overfitting.early"):
            board.turn(kept=float(trial.run.steps))
            self.play(board.fade_out("chart.term"))
            self.cue()
            self.play(board.to(3.6, step=board.steps_to(trial.best)))
            self.play(board.fade_in("chart.stop"))

    def add_a_penalty(self, board: OverfittingBoard) -> None:
        trial, last = board.trial, len(PENALTIES) - 1
        with self.beat("overfitting.sharp"):
            self.play(board.fade_out("chart", "losses", "data.trend", "key.trend"))
            self.play(board.fade_in("units", "pair", "data.band"))
            self.cue()
            self.play(board.train(trial.run.steps, 5.0))
        with self.beat("overfitting.spike"):
            self.play(board.to(3.0, summed=1.0))
        with self.beat("overfitting.penalty"):
            self.play(board.fade_out("units", "pair", "steps", "data.band"))
            self.play(board.fade_in("weights"), board.to(2.4, raised=steadily(0, 1)))
            self.cue()
            self.play(board.fade_in("penalty", seconds=1.0))
        with self.beat("overfitting.again", penalty=PENALTIES[trial.chosen]):
            self.play(board.fade_in("data.trend", "key.trend"))
            self.play(board.train_with_the_penalty(5.6))
        with self.beat("overfitting.price", penalty=PENALTIES[trial.chosen]):
            self.play(board.fade_out("weights", "data.trend", "key.trend"))
            self.play(board.fade_in("data.wiggly"))
            self.play(board.price_them(4.0))
        with self.beat("overfitting.sweep"):
            self.play(board.fade_out("prices", "penalty", "data.wiggly"))
            self.play(board.fade_in("sweep", "losses"))
            self.cue()
            self.play(board.to(2.0, setting=steadily(trial.chosen, 0), lowest=steadily(trial.chosen, 0)))
            self.wait(1.0)
            self.cue()
            self.play(board.to(3.0, setting=steadily(0, last), highest=steadily(0, last)))
            self.wait(1.0)
            self.cue()
            self.play(board.to(1.4, setting=steadily(last, trial.chosen)))
            self.play(board.fade_in("sweep.chosen"))

    def judge(self, board: OverfittingBoard) -> None:
        with self.beat("overfitting.fresh", days=len(FRESH)):
            self.play(board.fade_out("data", "key", "across", "sweep", "losses"))
            self.play(board.fade_in("models"))
            self.play(board.to(1.6, tested=1.0))
            self.play(board.compare("fresh", 2.0))
            self.cue()
            self.play(board.fade_in("bars.floor"))
        with self.beat("overfitting.moral"):
            self.play(board.compare("training", 2.4))
