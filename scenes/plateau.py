from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import FAST, SLOW, TILTED, TOLERANCE, Crossing, PlateauBoard
from gd_video import LectureScene
from gd_video.stories import require


class Plateau(LectureScene):
    """A nearly flat stretch passes the test for stopping, far from the minimum."""

    def construct(self) -> None:
        slow = descend("x^4 - 8x^3", start=-3, lr=0.001, steps=40)
        fast = descend("x^4 - 8x^3", start=-3, lr=0.01, steps=40)
        crossing = require(self, Crossing.of(slow, fast), slow, fast)
        self.add(board := PlateauBoard(crossing))
        self.title("title.plateau")

        self.fool_the_rule(board, crossing)
        self.name_the_points(board, crossing)
        self.wait_it_out(board, crossing)
        self.jump(board, crossing)
        self.tilt(board, crossing)
        with self.beat("plateau.closing"):
            self.play(board.clear_notes("count"), board.fade_out("slopes", *board.layers_of(TILTED)))
            board.turn(tilt=0.0)
            self.title("title.plateau")
            self.play(*board.restart(SLOW, FAST), board.name_plateau(), board.name_minimum())
            self.play(board.run_to(crossing.stop, 3.6, speeding=4))
            self.play(board.compare_ends())
            self.cue()
            self.play(board.state(Phrase("plateau.result")))
            self.wait(1.4)

    def fool_the_rule(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.rule", tolerance=TOLERANCE):
            self.play(board.hop(1.4))
            self.cue()
            self.play(board.draw_tolerance())
            self.cue()
            self.play(board.run_to(12, 3))
        with self.answer("plateau.stops", step=crossing.stop):
            self.play(board.chart_to(crossing.stop), board.run_to(crossing.stop, 3, speeding=3))
        with self.answer("plateau.ground", flat=0, minimum=crossing.minimum):
            self.play(board.widen(board.whole, 2.6))
            self.play(board.name_minimum(), board.name_plateau(), board.excuse_negative())
        with self.beat("plateau.twin"):
            self.play(board.fade_out("plot.note_negative", "plot.note_flat"), board.trace_felt())
            self.cue()
            self.play(board.raise_twin())
            self.cue()
            board.turn(step=0.0)
            self.play(board.run_to(crossing.stop, 2.6, speeding=4))

    def name_the_points(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Trace the slope beside the curve. It is zero twice, and only once at a minimum."""
        with self.beat("plateau.stationary", minimum=crossing.minimum):
            self.play(board.clear_notes("count"), board.fade_out("sizes", *board.layers_of(SLOW)))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.play(board.trace_slope(3.2))
            self.cue()
            self.play(*board.name_stationary_points())
            self.cue()
            self.play(board.name_zeros())
            self.wait(0.6)
        with self.beat("plateau.inflection"):
            self.play(board.clear_notes("slopes.note_"))
            self.play(board.close_in(-0.7 * board.start))
            board.turn(probe=0.55 * board.start)
            self.play(board.fade_in("plot.probe", "slopes.probe"), *board.name_bend(-1))
            self.play(board.to(1.4, probe=0.0))
            self.cue()
            self.play(board.to(1.4, probe=-0.55 * board.start), *board.name_bend(1))
            self.cue()
            self.play(*board.name_inflection())
            self.wait(0.6)

    def wait_it_out(self, board: PlateauBoard, crossing: Crossing) -> None:
        slow = crossing.slow
        with self.beat("plateau.later", name=Phrase("name.rate", lr=slow.lr)):
            self.play(board.clear_notes("slopes.note_"), board.fade_out("slopes"))
            self.play(board.magnify(1))
            self.play(*board.restart(SLOW), board.fade_in("plot.zero", "lengths"))
            self.play(board.draw_distance())
        with self.beat("plateau.moral", steps=slow.steps, x=slow.points[-1, 0]):
            self.play(board.draw_step_length())
            self.wait(0.8)
            for step in (80, slow.steps):
                self.cue()
                self.play(board.run_to(step, 1.6, speeding=2), board.clear_notes())
                self.play(board.magnify(board.start / slow.points[step, 0]))
                self.play(board.name_share())
                self.wait(0.6)

    def jump(self, board: PlateauBoard, crossing: Crossing) -> None:
        fast, near = crossing.fast, crossing.near
        with self.beat("plateau.jump", flat=0, lr=fast.lr):
            self.play(board.clear_notes("plot.gap", "count", *board.layers_of(SLOW)), board.magnify(1))
            self.play(*board.restart(SLOW), board.fade_in("plot.gap"))
            self.play(board.raise_rate())
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.gap"), board.hop(1.8))
            self.cue()
            self.play(board.widen(board.whole), board.fade_out("lengths"))
            self.play(board.run_to(fast.steps, 2.6), board.name_minimum(), *board.chart_fast_run())
        with self.beat("plateau.nearer", start=near.points[0, 0]):
            self.play(board.clear_notes("count"), board.fade_out("sizes", *board.layers_of(FAST)))
            self.play(board.magnify(1))
            self.play(*board.restart(FAST), board.fade_in("plot.gap", "lengths"), board.shade_jumps())
            self.wait(0.8)
            self.cue()
            self.play(board.move_start(near))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.gap"), board.hop(1.2))
            self.play(board.run_to(10, 1.6))

    def tilt(self, board: PlateauBoard, crossing: Crossing) -> None:
        tilted, reach = crossing.tilted, -board.start / 6
        with self.beat("plateau.tilted", steps=round(tilted.steps, -2)):
            self.play(board.fade_out("lengths", "count", "plot.zero", *board.layers_of(FAST)))
            self.play(board.close_in(reach))
            self.play(board.fade_in("slopes"), board.tag_close_up())
            self.title("title.plateau", board.tilted_definition)
            self.play(board.to(1.6, tilt=1.0))
            self.play(board.name_least_slope())
            self.wait(0.8)
            self.cue()
            self.play(*board.restart(TILTED, step=crossing.passes(-0.9 * reach)))
            self.play(board.run_to(crossing.passes(0.7 * reach), 2.6))
            self.cue()
            self.play(board.clear_notes())
            self.play(board.widen_both())
            self.play(board.run_to(tilted.steps, 1.6), board.name_minimum())
