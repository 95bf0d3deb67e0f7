import math

from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.backprop import (
    ALONG,
    BESIDE_THE_CYCLE,
    BESIDE_THE_STEP,
    LINKS,
    MANY,
    ChainBoard,
    multiplications,
)
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

X, Y = 2, 1
EXAMPLE = Phrase("backprop.example", x=X, y=Y)


class Backprop(LectureScene):
    """Slopes multiply along a chain, and going backward lets every weight share the work."""

    def construct(self) -> None:
        run = descend(f"(w2 * tanh({X} * w1) - {Y})^2", start=(0.5, -1), lr=0.1, steps=40)
        board = ChainBoard(run, X, Y)
        stretch, squash, flip, last = board.flow.slopes
        fits = 1 < stretch < 3.5 and 0.1 < squash < 0.8 and flip < 0 and last < -1
        fits = fits and run.gradients[0, 1] < 0 < run.gradients[0, 0]
        fits = fits and 0 < board.turning < 6 and run.points[board.turning, 0] < 0
        require(self, fits and abs(run.gradients[0]).max() < 3.6 and trend(run.losses) == "down", run)
        self.add(board)
        self.title("backprop.heading", EXAMPLE)

        self.build_the_chain(board)
        self.follow_a_nudge(board)
        self.share_the_work(board)
        self.go_back(board)

    def build_the_chain(self, board: ChainBoard) -> None:
        with self.beat("backprop.miss"):
            self.play(board.to(2.0, sketched=1.0))
            self.cue()
            self.play(board.to(1.6, missed=1.0), board.fade_in("model.loss"))
        with self.beat("backprop.chain"):
            self.play(board.fade_out("model", "fit", "squash"))
            self.play(board.fade_in("formula"), board.to(2.4, framed=steadily(0, 4)))
            self.cue()
            self.play(board.fade_in("chain"), board.to(4.0, built=steadily(0, 4)))
        with self.beat("backprop.forward"):
            self.play(board.fade_out("formula"))
            self.play(board.fade_in(*board.plots), board.to(1.6, traced=1.0, forward=0.0))
            self.cue()
            self.play(board.name_the_forward_pass())
            self.play(board.to(3.6, forward=steadily(0, 4)))

    def follow_a_nudge(self, board: ChainBoard) -> None:
        slopes, changes = board.flow.slopes, board.changes[0]
        with self.beat("backprop.straight"):
            self.play(board.fade_out("onward", *(f"{plot}.axes" for plot in board.plots)))
            self.play(board.look_closely(2.6))
            self.cue()
            self.play(board.show_slopes(2.4))
        with self.beat("backprop.nudge", slope=slopes[0]):
            self.play(board.fade_in("nudges", "unit", "nudged"), board.to(2.8, passed=steadily(0, 1)))
        with self.beat("backprop.handed", change=changes[-1]):
            self.play(board.to(2.6, passed=steadily(1, 2)))
            self.cue()
            self.play(board.to(4.0, passed=steadily(2, 4)))
            self.cue()
            self.play(board.fade_in("check"))
            self.wait(1.4)
        with self.beat("backprop.product"):
            self.play(board.fade_out("slopes", "check"))
            self.play(board.multiply(0, 3.2))
            self.cue()
            self.play(board.fade_out("unit", "nudged", "nudges", *board.plots))
            self.play(board.to(0.8, lifted=1.0), board.fade_in("rule", seconds=0.8))
            self.wait(1.0)
        with self.beat("backprop.second"):
            self.play(board.fade_out("rule"))
            self.play(board.to(0.6, lifted=0.0))
            board.turn(weight=1, passed=2.0)
            self.play(board.fade_in("nudges", "unit", "nudged", *board.plots[2:]))
            self.play(board.to(3.2, passed=steadily(2, 4)), board.multiply(1, 3.2))
            self.cue()
            self.play(board.fade_in("shared"))
            self.wait(1.4)

    def share_the_work(self, board: ChainBoard) -> None:
        (slow, _), (many_slow, many_quick) = multiplications(LINKS), multiplications(MANY)
        with self.beat("backprop.trips", weights=LINKS, count=slow):
            self.play(
                board.fade_out(
                    "chain", "nudges", "unit", "nudged", "product0", "product1", "shared", *board.plots
                )
            )
            self.title("backprop.heading")
            self.play(board.fade_in("long", "counts"))
            self.cue()
            self.play(board.to(4.4, trips=steadily(0, LINKS)))
            self.cue()
            self.play(board.fade_in("long.columns"), board.to(2.4, column=steadily(0, LINKS - 1)))
        with self.beat("backprop.backward"):
            self.play(board.fade_out("long.columns", "counts"))
            self.cue()
            self.play(board.to(5.0, merged=steadily(0, LINKS + 1)))
            self.play(board.fade_in("same"))
            self.wait(1.4)
        with self.beat("backprop.meaning", change=math.prod(ALONG[2:])):
            self.play(board.fade_out("same"), board.to(0.5, checked=1.0))
            self.play(board.check_a_box(3.0))
        with self.beat("backprop.saving", many=MANY, slow=many_slow, quick=many_quick):
            self.play(board.fade_out("meaning"))
            self.play(board.to(0.4, compared=0.1, checked=0.0))
            self.play(board.fade_in("counts"), board.to(1.6, compared=1.0))
            self.cue()
            self.play(board.to(1.2, compared=2.0))

    def go_back(self, board: ChainBoard) -> None:
        with self.beat("backprop.back"):
            self.play(board.fade_out("long", "counts"))
            self.title("backprop.heading", EXAMPLE)
            self.play(board.fade_in("chain", "onward", "back", "backward"))
            self.play(board.to(1.6, back=1.0))
            self.play(board.to(1.4, branch=1.0))
            self.cue()
            self.play(board.to(3.0, back=steadily(1, 4)))
        with self.beat("backprop.step", lr=board.run.lr, after=board.run.losses[1]):
            self.play(board.fade_out("back", "backward"))
            board.turn(fit_box=BESIDE_THE_STEP)
            self.play(board.fade_in("fit"), board.write_the_step())
            self.cue()
            board.turn(forward=0.0)
            self.play(board.to(1.6, taken=1.0))
            self.play(board.to(1.6, forward=steadily(0, 4)), board.fade_in("fall"))
        with self.beat("backprop.turn", step=board.turning):
            self.play(board.fade_out("update", "fall", "chain", "onward"))
            self.play(board.to(0.8, fit_box=BESIDE_THE_CYCLE))
            self.play(board.fade_in("cycle"))
            for step in range(2, board.turning + 1):
                self.go_round(board, step)
            self.cue()
            self.play(board.fade_in("turned"))
            self.wait(1.4)
        with self.beat("backprop.moral"):
            self.play(board.fade_out("turned"))
            self.go_round(board, board.turning + 1)
            self.play(board.train(2.6))

    def go_round(self, board: ChainBoard, step: int) -> None:
        board.turn(cycled=0.0)
        self.play(board.to(1.4, cycled=steadily(0, 2)))
        self.play(board.to(0.7, cycled=steadily(2, 3), taken=float(step)))
