from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Term
from gd_scenes.pictures.oscillation import SwingBoard, swings_for_ever
from gd_video import LectureScene
from gd_video.stories import (
    factor_values,
    find_slope,
    hand_over,
    require,
    retrace,
    run_on,
    show_mirror,
    work_out,
)

TITLE = "oscillation.title"
# How far the rate is turned to either side of the knife edge, as a share of itself.
NUDGE = 0.02


class Oscillation(LectureScene):
    """A flat loss chart is no proof of convergence: the ball may be hopping between mirror images."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=1, steps=10)
        parabola = require(self, parabola_of(run), run)
        require(self, parabola.factor == -1 and run.steps >= 8 and run.gradients[0].any(), run)
        board = SwingBoard(run, calm_rate=run.lr / 4, highest_rate=(1 + NUDGE) * run.lr)
        board.open_on_chart()
        self.add(board)
        self.title(TITLE)

        with self.beat("oscillation.question", calm=board.calm.lr, lr=run.lr, loss=run.losses[0]):
            self.cue()
            self.play(board.shade_ending())
            self.wait(1.4)
        self.watch_the_ball(board, parabola)
        self.walk_the_edge(board, parabola)
        self.change_the_curve(board)

    def watch_the_ball(self, board: SwingBoard, parabola: Parabola) -> None:
        run = board.run
        start, across = run.points[:2, 0]
        with self.beat("oscillation.look", start=start, slope=run.gradients[0, 0]):
            self.play(board.fade_out("losses.ending", *board.calm_layers))
            self.play(board.shrink_chart())
            self.play(board.fade_in("plot"), *board.arithmetic.show_rule())
            self.cue()
            find_slope(self, board)
            self.play(board.label_slope())
        distance = abs(start - parabola.vertex)
        with self.beat("oscillation.twice", length=2 * distance, distance=distance, across=across):
            work_out(self, board)
            self.play(board.measure_halves(parabola.vertex))
            self.cue()
            self.play(board.aim(0.4), board.fade_out(*board.showing("plot.note_s")))
            self.play(board.hop(1.2))
        show_mirror(self, board)
        with self.beat("oscillation.undo", start=start):
            self.play(board.clear_notes(), board.arithmetic.clear())
            self.play(*board.arithmetic.show_rule())
            work_out(self, board)
            self.play(board.aim(0.4), board.clear_notes())
            self.play(board.hop(1.2))
        with self.beat("oscillation.for_ever", start=start, across=across):
            self.play(board.arithmetic.clear(), board.fade_out("plot.mirror"))
            self.play(board.share_page())
            self.play(board.name_swing(Term("oscillation.term")))
            run_on(self, board, seconds=4.4)
        with self.beat("oscillation.slopes", slope=abs(run.gradients[0, 0])):
            self.play(board.make_way_for_slopes())
            self.play(board.fade_in("slopes"))
            retrace(self, board, seconds=3.6)

    def walk_the_edge(self, board: SwingBoard, parabola: Parabola) -> None:
        lr, values = board.run.lr, factor_values(board, parabola)
        below, above = (1 - NUDGE) * lr, (1 + NUDGE) * lr
        with self.beat("oscillation.below", rate=below, new=1 - parabola.curvature * below, **values):
            self.play(board.fade_out("plot.swing"))
            self.play(board.show_factor(parabola.curvature))
            self.cue()
            self.play(board.turn_rate(below, 3.0))
        with self.beat("oscillation.above", rate=above, new=1 - parabola.curvature * above, **values):
            self.play(board.turn_rate(above, 3.6))

    def change_the_curve(self, old: SwingBoard) -> None:
        run, higher = descend("sqrt(1 + x^2)", start=-7, lr=3, steps=12), 4
        board = SwingBoard(run, calm_rate=1.5, highest_rate=higher)
        if not swings_for_ever(board):
            return
        board.settle([board.share_page(), board.make_way_for_slopes()])
        board.settle([board.fade_in("slopes"), board.draw_tangent()])
        board.hide(*board.calm_layers)
        with self.beat("oscillation.other", lr=run.lr):
            hand_over(self, old, board, TITLE)
            self.cue()
            run_on(self, board, seconds=4)
        with self.beat("oscillation.range", lr=run.lr, higher=higher):
            self.play(board.look_at_swings())
            self.cue()
            self.play(board.turn_rate(higher, 3.4))
        with self.beat("oscillation.moral", calm=board.calm.lr):
            self.play(board.fade_in(*board.calm_layers))
            retrace(self, board, seconds=4)
            self.wait(1)
