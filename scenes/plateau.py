from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import FAST, NEARER, SLOW, TOLERANCE, Crossing, PlateauBoard
from gd_video import LectureScene
from gd_video.stories import require


class Plateau(LectureScene):
    """A nearly flat stretch passes the test for stopping, far from the minimum."""

    def construct(self) -> None:
        slow = descend("x^4 - 8x^3", start=-3, lr=0.001, steps=40)
        fast = descend("x^4 - 8x^3", start=-3, lr=0.01, steps=40)
        crossing = require(self, Crossing.of(slow, fast), slow, fast)
        self.add(board := PlateauBoard(crossing))
        self.title("title.plateau", Phrase("plateau.hidden"))

        self.fool_the_rule(board, crossing)
        self.name_the_points(board)
        self.wait_longer(board, crossing)
        self.jump_across(board, crossing)
        self.compare(board, crossing)

    def fool_the_rule(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.blind"):
            self.play(board.run_to(1, 1.8))
            self.cue()
            self.play(board.run_to(5, 3.4))
        with self.beat("plateau.stops", tolerance=TOLERANCE):
            self.play(board.run_to(crossing.stop, 4.4, speeding=4))
            self.cue()
            self.play(board.show_stop())
            self.wait(0.8)
        with self.answer("plateau.revealed"):
            self.play(board.fade_out("plot.stop"), board.to(1.8, lifted=1.0))
            self.title("title.plateau", board.notation.definition)
            self.play(board.widen(board.whole, 2))
            self.cue()
            self.play(board.name_places())

    def name_the_points(self, board: PlateauBoard) -> None:
        """Trace the slope under the curve. It is zero twice, and only once at a minimum."""
        with self.beat("plateau.stationary"):
            self.play(board.fade_out("count", "plot.run", "plot.places"))
            self.play(board.make_room(for_slopes=True))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.play(board.trace_slope(3.6))
            self.cue()
            self.play(board.fade_out("plot.probe", "slopes.probe"), *board.name_stationary_points())
        with self.beat("plateau.inflection"):
            self.play(board.fade_out("plot.stationary"))
            self.play(*board.pass_through(1))
            self.cue()
            self.play(*board.pass_through(0))
            self.wait(1)

    def wait_longer(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.more"):
            self.play(board.fade_out("slopes", "links", "plot.points", "plot.kind0", "plot.kind1"))
            self.play(board.make_room(for_slopes=False), board.widen(board.approach))
            self.play(board.restart(SLOW), board.fade_in("plot.zero"))
            self.cue()
            self.play(board.measure(0), board.fade_in("plot.test"))
        with self.beat("plateau.quarter"):
            self.play(board.fade_out("plot.test"), board.fade_in("plot.rule"))
            self.cue()
            self.play(board.measure(1))
            self.cue()
            self.play(board.measure(2))
        with self.beat("plateau.shares"):
            self.play(board.fade_out("plot.ruler0", "plot.ruler1", "plot.ruler2", "plot.run", "plot.rule"))
            self.play(board.fade_in("plot.live"))
            self.play(board.run_to(20, 4, speeding=2))
        with self.beat("plateau.never", steps=crossing.slow.steps):
            self.play(board.to(1.4, following=1.0))
            self.play(board.run_to(crossing.slow.steps, 4, speeding=6))
            self.cue()
            self.wait(1)
            self.cue()
            self.play(board.fade_in("plot.tilt"))
            self.wait(2)

    def jump_across(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.tenfold", times=crossing.fast.lr / crossing.slow.lr):
            self.play(board.fade_out("plot", "count"))
            board.turn(following=0.0)
            board.hide("plot.live", "plot.tilt")
            self.play(board.restart(FAST), board.fade_in("plot", "plot.ruler0", "plot.test"))
            self.play(board.to(2.2, rate=crossing.fast.lr))
            self.cue()
            self.play(board.run_to(1, 1.6))
            self.wait(1)
        with self.beat("plateau.jump", flat=0):
            self.play(board.fade_out("plot.ruler0", "plot.test"), board.widen(board.whole))
            self.play(board.run_to(crossing.fast.steps, 2.6))
        with self.beat("plateau.nearer"):
            self.play(board.fade_out("plot.run", "count"), board.widen(board.approach))
            self.play(board.restart(NEARER), board.fade_in("plot.test"))
            self.play(board.measure(0))
            self.cue()
            self.play(board.run_to(crossing.nearer.steps, 3.2, speeding=4))

    def compare(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Run on two losses that differ only where the ball has not been."""
        with self.beat("plateau.puzzle"):
            self.play(board.fade_out("plot", "count"))
            self.title("title.plateau", Phrase("plateau.two_hidden", lr=crossing.slow.lr))
            board.turn(step=0.0, shown=SLOW, lifted=0.0)
            self.play(board.fade_in("bowl", "shelf"))
            self.cue()
            self.play(board.run_to(crossing.stop, 4.4, speeding=5))
        with self.answer("plateau.closing"):
            self.title("title.plateau", Phrase("plateau.two_losses"))
            self.play(board.to(2.4, lifted=1.0, bowl=board.whole, shelf=board.whole))
            self.play(*board.name_twins())
            self.cue()
            self.play(board.fade_in("bowl.shared", "shelf.shared"))
