from gd_core import descend
from gd_scenes.pictures.limits import DOUBLE, NEAR, RAISED, SLOW, TRIPLE, Dilemma, LimitsBoard
from gd_video import LectureScene
from gd_video.picture import about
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
        self.find_the_cap(board, dilemma)
        self.try_a_large_rate(board, dilemma)
        self.race(board, dilemma)

    def crawl(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        slow = dilemma.attempts[SLOW]
        with self.beat("limits.route"):
            self.play(board.trace_route())
            self.cue()
            self.play(board.name_places())
        with self.beat("limits.slows"):
            self.play(board.fade_out("plot.route"), board.fade_in("count"))
            self.play(board.run_to(2, 2))
            self.cue()
            self.play(board.run_to(slow.flattest - 3, 3.4, speeding=5))
        with self.beat("limits.creeps", times=about(dilemma.shrinkage)):
            self.play(board.fade_out("plot.names", "count"), board.move_aside())
            self.play(board.fade_in("close", "plot.spot"))
            self.play(board.run_to(slow.flattest + 3, 4.8))
        with self.beat("limits.waits", steps=slow.arrival, near=NEAR):
            self.play(board.fade_out("close", "plot.spot"))
            self.play(board.fade_in("bars", "plot.strip"), board.add_bar(SLOW))
            self.play(board.run_to(slow.leaves, 2.2))
            self.play(board.run_to(slow.arrival, 2.6))
            self.cue()
            self.play(board.name_crawl())
            self.wait(0.8)

    def raise_the_rate(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        double, triple = dilemma.attempts[DOUBLE], dilemma.attempts[TRIPLE]
        with self.beat("limits.doubled"):
            self.play(board.fade_out("plot.run", "bars.crawl"))
            self.play(board.begin(DOUBLE), board.add_bar(DOUBLE), board.fade_in("bars.key"))
            self.play(board.run_to(double.leaves, 2.2, speeding=2))
            self.play(board.run_to(double.arrival, 2))
        with self.answer("limits.tripled"):
            self.play(board.fade_out("plot.run"))
            self.play(board.begin(TRIPLE), board.add_bar(TRIPLE))
            self.play(board.run_to(triple.leaves, 1.6, speeding=2))
            self.cue()
            self.play(board.run_to(triple.leaves + 16, 3.2))
            self.play(board.run_to(board.last, 1.6))

    def find_the_cap(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        with self.beat("limits.sharp"):
            self.play(board.fade_out("plot", "bars"))
            self.play(board.fade_in("valley1", "valley2"))
            self.play(board.close_in())
            self.play(board.write_limit(), board.fade_in("valley1.names", "valley2.names"))
            self.cue()
            self.play(board.draw_hops(DOUBLE))
            self.cue()
            self.play(board.draw_hops(TRIPLE))
            self.wait(1)

    def try_a_large_rate(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        with self.beat("limits.short", high=RAISED):
            self.play(board.fade_out("valley1", "valley2", "law"))
            self.play(board.fade_in("whole"))
            self.play(board.fade_in("flat", "bent", "leaders"))
            self.cue()
            self.play(board.leap("flat"))
            self.wait(1)
        with self.beat("limits.thrown"):
            self.play(board.leap("bent"))
            self.wait(1.4)
        with self.beat("limits.local", least=dilemma.strip_limit, high=RAISED, low=dilemma.changing.times):
            self.play(board.fade_out("flat", "bent", "whole", "leaders"))
            board.hide("plot.run")
            self.play(board.stack())
            self.cue()
            self.play(board.to(2.8, raised=RAISED))
            self.wait(0.8)

    def race(self, board: LimitsBoard, dilemma: Dilemma) -> None:
        fixed, changing = dilemma.fixed, dilemma.changing
        with self.beat("limits.home", steps=changing.arrival, times=fixed.times):
            self.play(board.fade_out("plot", "rates"))
            board.hide("plot.valley")
            self.play(board.line_up())
            self.cue()
            self.play(board.race_to(3, 1.8))
            self.play(board.race_to(changing.leaves, 2.2))
            self.play(board.race_to(changing.arrival, 2.4))
            self.wait(0.8)
        with self.beat("limits.saved", steps=fixed.arrival):
            self.play(board.lengthen_chart())
            self.play(board.race_to(fixed.leaves, 3.4))
            self.cue()
            self.play(board.race_to(fixed.arrival, 2.4))
            self.wait(0.8)
        with self.beat("limits.adapt"):
            self.play(board.fade_out("race", "plot.racers"))
            self.play(board.fade_in("bars", "plot.needs"))
            self.play(board.add_racers())
