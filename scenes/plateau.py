from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import FAST, NEARER, SLOW, TILT, TILTED, TOLERANCE, Crossing, PlateauBoard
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
            self.wait(1)
        with self.beat("plateau.inflection"):
            self.play(board.fade_out("plot.stationary"))
            self.play(*board.pass_through(1))
            self.cue()
            self.play(*board.pass_through(0))
            self.play(board.name_ways())
            self.wait(1)

    def wait_longer(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.more", flat=0):
            self.play(board.fade_out("slopes", "links", "plot.points", *board.showing("plot.kind")))
            self.play(board.make_room(for_slopes=False), board.widen(board.approach))
            self.play(board.restart(SLOW), board.fade_in("plot.zero"))
            self.cue()
            self.play(board.measure(0))
        with self.beat("plateau.quarter"):
            self.cue()
            self.play(board.measure(1))
            self.cue()
            self.play(board.measure(2))
            self.wait(1)
        with self.beat("plateau.never", steps=crossing.slow.steps, flat=0):
            self.play(board.fade_out(*board.showing("plot.ruler")))
            self.play(board.fade_in("close"), board.run_to(400, 1.6, speeding=3))
            self.play(board.run_to(crossing.slow.steps, 4, speeding=1.5))
        with self.beat("plateau.tilted"):
            self.play(board.fade_out("plot.run", "plot.zero", "close", "count"))
            self.play(board.move_aside())
            self.title("title.plateau", board.tilted_definition())
            self.play(board.restart(TILTED), board.fade_in("losses", "plot.tilt"), board.to(1, tilt=TILT))
            self.cue()
            self.play(board.run_to(crossing.tilted.steps, 5, speeding=1.5))

    def jump_across(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.jump", times=crossing.fast.lr / crossing.slow.lr, flat=0):
            self.play(board.fade_out("plot.run", "plot.tilt", "count", "losses"))
            self.title("title.plateau", board.notation.definition)
            board.turn(tilt=0.0)
            self.play(board.make_room(for_slopes=False))
            self.play(board.restart(FAST), board.fade_in("plot.zero", "plot.ruler0"))
            self.play(board.to(2, rate=crossing.fast.lr))
            self.cue()
            self.play(board.run_to(1, 1.6))
            self.cue()
            self.play(board.run_to(crossing.fast.steps, 2.6))
        with self.beat("plateau.nearer"):
            self.play(board.fade_out("plot.run", "plot.ruler0", "count"))
            self.play(board.restart(NEARER), board.fade_in("plot.ruler0"))
            self.play(board.run_to(1, 1.4))
            self.cue()
            self.play(board.run_to(crossing.nearer.steps, 2.4, speeding=3))
            self.play(board.note_stop())

    def compare(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Run on two losses that differ only where the ball has not been."""
        with self.beat("plateau.puzzle"):
            self.play(board.fade_out("plot", "count", "stopped"))
            self.title("title.plateau", Phrase("plateau.two_hidden", lr=crossing.slow.lr))
            board.turn(step=0.0, shown=SLOW, lifted=0.0)
            self.play(board.fade_in("bowl", "shelf"))
            self.cue()
            self.play(board.run_to(crossing.stop, 4.4, speeding=5))
        with self.answer("plateau.twins"):
            self.title("title.plateau", Phrase("plateau.two_losses"))
            self.play(board.fade_out("bowl.slope", "shelf.slope"))
            self.play(board.to(2.4, lifted=1.0, bowl=board.whole, shelf=board.whole))
            self.play(*board.name_twins())
            self.cue()
            self.play(board.fade_in("bowl.shared", "shelf.shared"))
        with self.beat("plateau.closing"):
            self.play(board.fade_out("bowl.shared", "shelf.shared"))
            self.play(*board.look_further())
