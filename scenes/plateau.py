from gd_core import descend
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.plateau import DISTANCES, LONG_WAIT, Crossing, PlateauBoard
from gd_video import LectureScene
from gd_video.picture import take_steps
from gd_video.stories import require


class Plateau(LectureScene):
    """A nearly flat stretch stalls descent far from the minimum, and more steps do not help."""

    def construct(self) -> None:
        slow = descend("x^4 - 8x^3", start=-3, lr=0.001, steps=35)
        fast = descend("x^4 - 8x^3", start=-3, lr=0.01, steps=35)
        crossing = require(self, Crossing.of(slow, fast), slow, fast)
        self.add(board := PlateauBoard(crossing))
        self.title("title.plateau")

        self.stall(board, crossing)
        self.name_the_points(board, crossing)
        self.wait_it_out(board, crossing)
        self.jump(board, crossing)
        self.admit_luck(board, crossing)
        with self.beat("plateau.closing"):
            self.play(board.clear_notes("rates", "panel."), board.fade_out(*board.layers_of(1)))
            self.play(*board.restart(0, 1), *board.name_places())
            self.play(take_steps(board, fast.steps, 3.6), board.show_losses(0, 1))
            self.cue()
            self.play(board.name_rates())
            self.wait(1)

    def stall(self, board: PlateauBoard, crossing: Crossing) -> None:
        steps = crossing.fast.steps
        with self.beat("plateau.slows", steps=steps):
            self.play(board.hop(1.4))
            self.cue()
            self.play(take_steps(board, 7, 3.6))
            self.cue()
            self.play(take_steps(board, steps, 2.4))
        with self.beat("plateau.ground", flat=0, minimum=crossing.minimum):
            self.play(board.widen(board.whole, 2.6))
            self.play(board.name_minimum())
            self.cue()
            self.play(board.name_plateau())

    def name_the_points(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Trace the slope under the curve. It is zero twice, and only once at a minimum."""
        with self.beat("plateau.stationary", minimum=crossing.minimum):
            self.play(board.clear_notes("panel."), board.fade_out("chart", *board.layers_of(0)))
            self.play(board.open_slopes())
            self.play(*board.start_probe())
            self.play(board.trace_slope(3.8))
            self.cue()
            self.play(*board.name_stationary_points())
            self.wait(1)
        with self.beat("plateau.inflection"):
            self.play(board.clear_notes("slopes.note_"), board.fade_out("slopes"))
            self.play(board.close_in_on_bend())
            self.play(board.fade_in("plot.probe"), board.name_bend(-1), board.read_probe())
            self.play(board.to(1.6, probe=0.0))
            self.cue()
            self.play(board.to(1.6, probe=board.bend.right * 0.7), board.name_bend(1))
            self.cue()
            self.play(board.name_inflection())
            self.wait(1)

    def wait_it_out(self, board: PlateauBoard, crossing: Crossing) -> None:
        slow, marks = crossing.slow, crossing.halvings
        with self.beat("plateau.later", name=board.readouts.names[0], distance=DISTANCES[0]):
            self.play(board.clear_notes("plot.probe"), board.fade_in(*board.layers_of(0)))
            self.play(board.to(0.8, plot_box=board.box))
            self.play(board.show_count(), board.mark_zero())
            self.play(board.close_in_on_ball(2.6), take_steps(board, marks[0], 2.2))
            self.play(board.tag_close_up(), board.show_distance())
            self.wait(1.2)
        with self.beat("plateau.square"):
            self.play(board.clear_notes(), board.to(0.8, plot_box=board.box._replace(bottom=420)))
            self.play(*board.open_table())
            self.play(board.measure_slope(0))
            for row in (1, 2):
                self.cue()
                self.play(board.to(1.3, probe=-DISTANCES[row]))
                self.play(board.measure_slope(row))
            self.cue()
            square = Maths("slope(f'(x)) approx {factor}x^2", factor=crossing.square_factor)
            self.play(board.name_slope_graph(square))
            self.wait(1.2)
        first, second = marks[1] - marks[0], marks[2] - marks[1]
        with self.beat("plateau.share", first=first, second=second):
            self.play(board.fade_out("slopes", "plot.probe"))
            meaning = board.write("share", Phrase("plateau.share_is"), paragraph=True, colour="ball")
            self.play(board.to(0.8, plot_box=board.box, shares=1.0), meaning)
            self.cue()
            self.play(board.to(1.2, shares=3.0))
            self.cue()
            for half in (0, 1):
                self.play(board.count_halving(half), take_steps(board, marks[half + 1], 1.2 * (half + 1)))
        with self.beat("plateau.moral", steps=LONG_WAIT, x=slow.points[-1, 0]):
            self.play(board.count_halving(2), take_steps(board, LONG_WAIT, 4))

    def jump(self, board: PlateauBoard, crossing: Crossing) -> None:
        fast = crossing.fast
        with self.beat("plateau.jump", flat=0, lr=fast.lr, x=fast.points[1, 0]):
            self.play(board.clear_notes("panel.", "stretched"), board.fade_out(*board.layers_of(0)))
            self.play(board.widen(board.whole, 1.2))
            self.play(*board.restart(1), board.show_losses(1))
            self.cue()
            self.play(board.hop(2.4))
            self.play(board.mark_landing(fast, 1))
            self.wait(0.8)
        arrives = crossing.arrives
        with self.beat(
            "plateau.escape", name=board.readouts.names[1], to=fast.points[arrives, 0], step=arrives
        ):
            self.play(board.clear_notes(), board.fade_out("plot.zero"))
            self.play(take_steps(board, arrives - 6, 2), board.name_minimum())
            self.cue()
            self.play(take_steps(board, arrives, 3))

    def admit_luck(self, board: PlateauBoard, crossing: Crossing) -> None:
        """Turn the rate down and then up, to show how few rates do as well."""
        fast, short, wild = crossing.fast, crossing.short, crossing.wild
        with self.beat("plateau.luck", less=short.lr, flat=0, steps=short.steps):
            self.play(board.clear_notes(), board.fade_out("chart"), board.rewind(1))
            self.play(board.widen(board.landings), board.show_rates(), board.mark_zero())
            self.play(board.mark_landing(fast, 1))
            self.cue()
            self.play(board.turn_rate(short, 2.2))
            self.play(board.mark_landing(short, -1))
            self.cue()
            self.play(take_steps(board, short.steps, 1.6, speeding=3))
        with self.beat("plateau.narrow", least=crossing.least, most=crossing.most, lr=wild.lr):
            self.play(board.clear_notes("plot.zero"), board.rewind(1))
            self.play(board.widen(board.whole), board.to(1.2, zones=3.0))
            self.play(board.turn_rate(wild, 1.4))
            self.play(take_steps(board, 14, 3.4))
