from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import (
    BACKWARDS,
    FAST,
    NUDGE,
    ONWARDS,
    SLOW,
    TOLERANCE,
    Crossing,
    PlateauBoard,
)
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
        self.nudge(board, crossing)
        with self.beat("plateau.closing"):
            self.play(board.fade_out("count"), board.name_plateau())
            self.play(board.state(Phrase("plateau.result")))
            self.wait(1)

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
            self.play(board.close_in(-0.42 * board.start))
            board.turn(probe=0.3 * board.start)
            self.play(board.fade_in("plot.probe", "slopes.probe"))
            self.play(board.to(1.4, probe=0.0), board.name_curvature(-1))
            self.play(board.to(1.4, probe=-0.3 * board.start), board.name_curvature(1))
            self.cue()
            self.play(*board.name_inflection())
            self.wait(0.6)
        with self.beat("plateau.fades"):
            board.turn(probe=board.start / 3)
            self.play(board.clear_notes("slopes.note_bend"), board.fade_in("plot.probe", "slopes.probe"))
            self.play(*board.read_slope(0))
            self.cue()
            for row in (1, 2):
                self.play(board.to(1.6, probe=board.dials["probe"] / 2))
                self.play(*board.read_slope(row))
            self.wait(1)

    def wait_it_out(self, board: PlateauBoard, crossing: Crossing) -> None:
        slow = crossing.slow
        with self.beat("plateau.later", name=Phrase("name.rate", lr=slow.lr)):
            self.play(board.clear_notes("slopes.note_", "plot.probe"), board.fade_out("slopes"))
            self.play(board.widen(board.approach))
            self.play(*board.restart(SLOW), board.fade_in("plot.zero", "lengths"))
            self.play(board.draw_distance())
        with self.beat("plateau.shares"):
            self.play(board.draw_step_length())
            self.play(board.name_share())
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("lengths.share"), board.run_to(10, 2.6))
            self.play(board.name_share())
            self.wait(0.6)
        with self.beat("plateau.moral", steps=slow.steps, x=slow.points[-1, 0]):
            self.play(board.fade_out("lengths.share"), board.run_to(slow.steps, 3.2, speeding=4))
            self.play(board.name_share(), board.name_place())
            self.wait(1)

    def jump(self, board: PlateauBoard, crossing: Crossing) -> None:
        fast, near = crossing.fast, crossing.near
        with self.beat("plateau.jump", flat=0, lr=fast.lr):
            self.play(board.clear_notes("lengths.share", *board.layers_of(SLOW)))
            self.play(*board.restart(SLOW))
            self.play(board.raise_rate())
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.gap"), board.hop(1.6))
            self.play(board.fade_out("lengths"))
            self.play(board.spread(board.whole))
            self.play(board.run_to(fast.steps, 2.4), board.name_minimum())
        with self.beat("plateau.nearer", start=near.points[0, 0]):
            self.play(board.clear_notes("count", *board.layers_of(FAST)))
            self.play(board.return_to_approach())
            self.play(*board.restart(FAST), board.fade_in("plot.gap", "lengths"), board.shade_jumps())
            self.wait(0.8)
            self.cue()
            self.play(board.move_start(near))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.gap"), board.hop(1.2))
            self.play(board.run_to(10, 1.4))

    def nudge(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Push the ball that the rule stopped to each side in turn, and let it run on."""
        backwards, onwards = crossing.nudged
        with self.beat("plateau.nudged", size=NUDGE):
            self.play(board.fade_out("lengths", "count", *board.layers_of(FAST)))
            self.play(board.spread(board.about_zero))
            self.play(*board.restart(SLOW, crossing.stop))
            self.cue()
            self.play(*board.nudge(BACKWARDS, SLOW))
            self.play(board.run_to(backwards.steps, 2.2, speeding=3))
        with self.beat("plateau.onwards"):
            self.play(*board.nudge(ONWARDS, BACKWARDS))
            self.cue()
            self.play(board.spread(board.whole), board.fade_out("plot.zero"))
            self.play(board.run_to(onwards.steps, 3), board.name_minimum())
