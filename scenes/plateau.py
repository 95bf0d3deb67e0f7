from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import (
    FAST,
    LEVEL,
    NEARER,
    SLOW,
    TILTED,
    TOLERANCE,
    TWIN,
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
        self.try_to_cross(board, crossing)
        self.compare(board, crossing)

    def fool_the_rule(self, board: PlateauBoard, crossing: Crossing) -> None:
        with self.beat("plateau.rule", tolerance=TOLERANCE, minimum=crossing.minimum):
            self.play(board.name_minimum(), board.hop(1.4))
            self.cue()
            self.play(board.draw_tolerance())
            self.cue()
            self.play(board.run_to(12, 3))
        with self.answer("plateau.ground", flat=0, minimum=crossing.minimum, step=crossing.stop):
            self.play(board.chart_to(crossing.stop), board.run_to(crossing.stop, 3, speeding=3))
            self.play(board.name_plateau())

    def name_the_points(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Trace the slope beside the curve. It is zero twice, and only once at a minimum."""
        with self.beat("plateau.stationary"):
            self.play(board.clear_notes("count"), board.fade_out("sizes", *board.layers_of(SLOW)))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.play(board.trace_slope(3.2))
            self.cue()
            self.play(*board.name_stationary_points())
            self.wait(0.6)
        with self.beat("plateau.inflection"):
            self.play(*board.name_zero(1))
            self.wait(1)
            self.cue()
            self.play(*board.name_zero(0))
            self.wait(1)

    def try_to_cross(self, board: PlateauBoard, crossing: Crossing) -> None:
        slow, fast = crossing.slow, crossing.fast
        with self.beat("plateau.later", name=Phrase("name.rate", lr=slow.lr)):
            self.play(board.clear_notes())
            self.play(board.widen(board.approach))
            self.play(*board.restart(SLOW), board.fade_in("plot.zero"))
            self.cue()
            self.play(board.measure(), board.fade_out("slopes"))
            self.play(board.fade_in("lengths"))
            self.play(board.graph_distance(1.4))
        with self.beat("plateau.flattens"):
            self.play(board.graph_step(2.6))
            self.play(board.fade_in("lengths.share"))
        with self.beat("plateau.shares"):
            self.play(board.run_to(10, 3.4))
        with self.beat("plateau.moral", steps=slow.steps, x=slow.points[-1, 0]):
            self.play(board.widen(board.closest, 3.4), board.run_to(slow.steps, 3, speeding=2))
            self.wait(0.6)
        with self.beat("plateau.jump", flat=0, lr=fast.lr):
            self.start_again(board, FAST)
            self.play(board.to(1.8, rate=fast.lr), board.measure())
            self.play(board.fade_in("lengths.share"))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.gap"), board.hop(1.2))
            self.play(board.widen(board.whole))
            self.play(board.run_to(fast.steps, 2), board.name_minimum())
        with self.beat("plateau.nearer", start=crossing.nearer.points[0, 0]):
            self.start_again(board, NEARER)
            self.play(board.fade_in("lengths.share"), board.name_start(NEARER))
            self.wait(0.6)
            self.play(board.run_to(crossing.nearer.steps, 3.2, speeding=5))
            self.play(board.name_plateau())

    def start_again(self, board: PlateauBoard, index: int) -> None:
        self.play(board.fade_out("plot", "count", "lengths.share"))
        board.hide(*board.layers_of(index - 1), *board.showing("plot.note_"))
        board.turn(plot=board.approach if index == FAST else board.whole, measured=0.0)
        self.play(board.fade_in("plot"), *board.restart(index))

    def compare(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Set three losses side by side, which the rule cannot tell apart."""
        with self.beat("plateau.tilted"):
            self.play(board.fade_out("plot", "count", "lengths"))
            self.title("title.plateau", Phrase("plateau.close_ups", lr=crossing.slow.lr))
            self.play(board.fade_in(f"case{LEVEL}"), board.fade_in(f"case{TILTED}"))
            self.play(board.reshape(TILTED))
            self.cue()
            self.play(*board.run_to_stop(LEVEL, TILTED))
            self.play(*board.name_stop(LEVEL, TILTED))
        with self.beat("plateau.delayed"):
            self.play(*board.ignore_rule(LEVEL, TILTED))
            self.play(*board.give_verdict(LEVEL, TILTED))
            self.wait(0.6)
        with self.beat("plateau.twin"):
            self.play(*board.spread_cases(), *board.run_to_stop(LEVEL, TILTED, seconds=0.8))
            self.play(board.fade_in(f"case{TWIN}"))
            self.play(board.reshape(TWIN))
            self.cue()
            self.play(*board.run_to_stop(TWIN))
            self.play(*board.name_stop(TWIN), *board.give_verdict(TWIN))
        with self.beat("plateau.closing"):
            self.play(*board.shade_unseen())
            self.cue()
            self.play(*board.raise_cases())
            self.play(board.state(Phrase("plateau.result")))
            self.wait(1)
