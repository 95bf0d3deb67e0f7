from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.limits import DOUBLE, NEAR, SLOW, SWITCHED, TRIPLE, Dilemma, LimitsBoard
from gd_video import LectureScene
from gd_video.stories import require


class Limits(LectureScene):
    """A plateau wants a large learning rate, and the sharply curved valley beyond it forbids one."""

    def construct(self) -> None:
        run = descend("x^4 - 60x^3 - x + 1", start=-12, lr=0.0001, steps=2700)
        dilemma = require(self, Dilemma.of(run), run)
        self.add(board := LimitsBoard(dilemma))
        self.title("limits.title", board.notation.definition)

        self.crawl(board, dilemma)
        self.raise_the_rate(board, dilemma)
        self.change_the_rate(board, dilemma)

    def crawl(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        slow = dilemma.attempts[SLOW]
        with self.beat("limits.route"):
            self.play(board.trace_route())
            self.cue()
            self.play(board.name_places())
            self.wait(0.6)
        with self.beat("limits.slows", lr=slow.lr):
            self.play(board.make_room(), board.fade_out("plot.route"))
            self.play(*board.begin(SLOW), board.fade_in("losses", "bars.head", "gauges"))
            self.play(board.run_to(2, 2))
            self.cue()
            self.play(board.run_to(dilemma.flattest - 40, 3.4, speeding=5))
        with self.beat("limits.sloping", slope=dilemma.slope, length=-slow.lr * dilemma.slope):
            self.play(board.run_to(dilemma.flattest, 4))
        with self.beat("limits.waits", steps=slow.arrival, near=NEAR):
            self.play(board.run_to(slow.leaves, 2.2))
            self.play(board.fade_out("gauges"), board.run_to(slow.arrival, 2.6))
            self.cue()
            self.play(*board.shade_strip())
            self.wait(0.6)

    def raise_the_rate(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        double, triple = dilemma.attempts[DOUBLE], dilemma.attempts[TRIPLE]
        with self.beat("limits.doubled"):
            self.play(board.lift_ball())
            self.play(*board.begin(DOUBLE))
            self.play(board.run_to(double.leaves, 2.2, speeding=2))
            self.play(board.run_to(double.arrival, 2))
        with self.beat("limits.tripled"):
            self.play(board.lift_ball())
            self.play(*board.begin(TRIPLE))
            self.play(board.run_to(triple.leaves, 1.6, speeding=2))
            self.cue()
            self.play(board.run_to(triple.leaves + 16, 3.2))
            self.play(board.run_to(board.last, 1.6))
        with self.beat("limits.capped", curvature=dilemma.curvature, limit=dilemma.limit):
            self.play(board.lift_ball(), board.fade_out("losses"))
            self.play(board.fit_parabola())
            self.cue()
            self.play(board.write_limit())
            self.wait(1.4)
        with self.beat("limits.every"):
            self.play(board.fade_out("bars", "law"))
            self.play(board.fade_in("sweep"))
            self.play(board.to(2.8, swept=0.5))
            self.cue()
            self.play(board.to(1.2, swept=1.0), board.forbid())
        with self.beat("limits.even", best=dilemma.best):
            self.play(board.mark_best())

    def change_the_rate(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        switched = dilemma.attempts[SWITCHED]
        with self.beat("limits.switched", steps=switched.arrival, large=switched.large, lr=switched.lr):
            self.play(board.fade_out("sweep", "plot.parabola", "plot.names"))
            self.play(board.fade_in("bars"), *board.begin(SWITCHED), board.name_rates())
            self.wait(1)
            self.cue()
            self.play(board.run_to(switched.leaves, 2, speeding=2))
            self.play(board.run_to(switched.arrival, 2))
        with self.beat("limits.adapt"):
            self.play(board.lift_ball(), board.fade_out("plot.rates"))
            self.play(board.lower_plot())
            self.play(board.state(Phrase("limits.result")), board.name_places())
            self.cue()
            self.play(board.show_clue())
