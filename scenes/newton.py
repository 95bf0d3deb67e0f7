import math

from gd_core import Trace, descend
from gd_core.facts import change
from gd_core.frames import STYLES
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.newton import NewtonBoard, Quadratic, ValleyBoard, closes_in_fast
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

CURVE, CURVATURE = "x^3 - 3x", "6 x"
NEAR = 0.3
# The second valley curves this many times as sharply across.
NARROWER = 5
PARAMETERS = 1_000_000

OWN = STYLES["newton"].colour
RATIO = "display(frac(1, rim(f''))) thin slope(g)"
PLAIN = f"{OWN}(x) <- {OWN}(x) - eta thin slope(g)"
RULE = f"{OWN}(x) <- {OWN}(x) - {RATIO}"
SUM = f"{OWN}({{x}}) - display(frac(slope({{g}}), rim({{h}})))"
# Seconds in which to read what has just been written.
READING = 1.0


class Newton(LectureScene):
    """Use the curvature to predict where the slope is 0, and jump there: few steps, but each is costly."""

    def construct(self) -> None:
        run = descend(CURVE, start=3, lr=1, steps=5, optimizer="newton")
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        flung = descend(run.objective, start=0.2, lr=1, steps=1, optimizer="newton")
        leap = descend("x^2 - 2x y + 3y^2", start=(-5, -1), lr=1, steps=1, optimizer="newton")
        fails = astray.lr == 1 and Quadratic.at(astray, 0).curvature < 0 and astray.outcome.is_maximum
        climbs = fails and change(*astray.losses[:2]) == "up"
        overshoots = 0 < Quadratic.at(flung, 0).curvature < 2 and change(*flung.losses[:2]) == "up"
        require(self, closes_in_fast(run) and overshoots and climbs and ValleyBoard.suits(leap, NEAR), run)

        board, valley = NewtonBoard(run, CURVATURE), ValleyBoard(leap, NEAR, NARROWER, run)
        self.add(board)
        self.title("newton.title", board.notation.definition)
        self.derive(board)
        self.overshoot(board, flung)
        self.go_astray(board, astray)
        self.cross_the_valley(board, valley)
        self.count_the_cost(valley)

    def derive(self, board: NewtonBoard) -> None:
        run, fit = board.run, Quadratic.at(board.run, 0)
        board.settle([*board.write_slope(), *board.show_trial()])
        with self.beat("newton.question"):
            self.play(board.to(2.4, rate=2.2 / fit.curvature))
            self.cue()
            self.play(board.to(1.8, rate=0.5 / fit.curvature))
        with self.beat("newton.parabola"):
            self.play(board.panel.clear("plain", "rate"), board.fade_out("plot.trial"))
            self.play(board.fade_in("plot.parabola"))
            self.cue()
            self.play(board.write_curvature())
            self.play(board.to(3.0, curved=1.0), board.fade_in("key"))
        with self.beat("newton.lowest", slope=fit.slope, curvature=fit.curvature):
            self.play(board.show_slopes())
            self.cue()
            self.play(board.to(4.4, level=1.0))
            equation = Phrase("newton.equation", g=fit.slope, h=fit.curvature)
            self.play(board.fade_in("plot.vertex"), board.write("zero", equation))
            self.wait(READING)
        with self.beat("newton.jump"):
            self.play(board.fade_out("slopes", "plot.tangent"), board.panel.clear("zero"))
            self.play(board.state_rule(PLAIN, RULE))
            self.play(board.to(1.6, ruled=1.0))
            self.cue()
            self.play(board.write("sum", worked(fit), paragraph=True))
            self.play(board.hop(2.6))
        with self.beat("newton.again"):
            self.play(board.panel.clear(), board.fade_out("plot.move"))
            board.turn(level=0.0)
            self.play(board.slide_to(run.points[1, 0], 1.0))
            self.play(board.look_at(board.close_up(1)), board.show_distances())
            self.play(board.hop(1.6), board.name_minimum())
            self.play(board.measure_distance(2))
        with self.beat("newton.faster"):
            self.play(board.slide_to(run.points[2, 0], 0.8), board.fade_out("plot.distance"))
            self.play(board.look_at(board.close_up(2)), board.fade_out("rule"))
            self.cue()
            for step in range(2, run.steps):
                self.play(board.hop(3.0 / step))
                self.play(board.slide_to(run.points[step + 1, 0], 0.4))
            self.wait(READING)

    def overshoot(self, board: NewtonBoard, flung: Trace) -> None:
        """Try the same rule where the curve is nearly straight."""
        with self.beat("newton.flung"):
            self.play(board.panel.clear(), board.clear_notes("plot.ball0", "plot.trail0"))
            self.play(board.frame_run(flung), board.fade_in("rule"))
            self.play(board.slide_to(flung.points[0, 0], 2.0))
            self.play(board.start_again(flung), *board.write_slope(), board.write_curvature())
            self.play(board.write("sum", worked(Quadratic.at(flung, 0)), paragraph=True))
            self.play(board.hop_again(2.0))
            self.wait(READING)

    def go_astray(self, board: NewtonBoard, astray: Trace) -> None:
        """Try the same rule where the parabola opens downwards."""
        cap = Quadratic.at(astray, 0)
        with self.beat("newton.cap", x=cap.x, curvature=cap.curvature):
            self.play(board.panel.clear(), board.fade_out("plot.again", "plot.vertex"))
            self.play(board.frame_run(astray))
            self.play(board.slide_to(cap.x, 1.6))
            self.play(board.start_again(astray), *board.write_slope(), board.write_curvature())
            self.wait(READING)
        with self.beat("newton.uphill"):
            self.play(board.fade_in("plot.vertex"), board.write("sum", worked(cap), paragraph=True))
            self.play(board.hop_again(1.8))
            self.wait(READING)
            self.play(board.fade_out("plot.vertex", "plot.tangent"), board.panel.clear())
            self.play(board.list_jumps(astray))
            for step in range(1, astray.steps):
                self.play(board.slide_to(astray.points[step, 0], 0.5))
                self.play(board.to(0.5, again=steadily(step, step + 1)))
            self.play(board.name_top(astray))
            self.wait(READING)

    def cross_the_valley(self, old: NewtonBoard, board: ValleyBoard) -> None:
        with self.beat("newton.lines"):
            self.play(old.fade_out(*(name for name in old.showing("") if name != "paper")))
            board.hide("plot", "gauges")
            self.remove(old)
            self.add(board)
            self.title("newton.title", board.notation.definition)
            self.play(board.fade_in("plot", "gauges"))
            for row in range(2):
                self.cue()
                self.play(board.join_level_line(row))
                self.play(*board.draw_level_line(row, 2.2))
            self.wait(READING)
        with self.beat("newton.hessian"):
            self.play(
                board.fade_out("plot.level0", "plot.level1", "plot.names"),
                board.to(1.0, dx=0.0, dy=0.0, lowered=0.0),
            )
            self.play(*board.show_table(), board.fade_in("changes", "plot.moves"), board.close_in())
            for column, move in enumerate(((1, 0), (0, 1))):
                if column:
                    self.play(board.slide_to((0, 0), 0.5))
                self.play(board.slide_to(move, 1.4))
                self.play(board.to(1.2, units=column + 1.0), board.keep_unit(column))
                self.cue()
            self.play(board.name_table())
            self.wait(READING)
        with self.beat("newton.both"):
            self.play(
                board.fade_out("table.names", "gauges", "changes", "plot.moves", "plot.unit0", "plot.unit1")
            )
            self.play(board.draw_back(), board.slide_to((0, 0), 1.2))
            self.play(board.to(1.0, spread=1.0))
            self.play(board.show_equations())
            self.cue()
            self.play(
                board.fade_in("plot.moves", "plot.level0"), board.slide_to(board.level_at(0, 0.85), 1.6)
            )
            self.play(board.fade_in("plot.level1"), board.slide_to(board.level_at(0, 1), 1.6))
            self.cue()
            self.play(board.name_moves())
            self.wait(READING)
        with self.beat("newton.exact", steps=board.rivals[0].steps, more=board.rivals[1].steps):
            self.play(board.fade_out("plot.level0", "plot.level1", "plot.probe", "plot.moves", "plot.deltas"))
            self.play(board.fade_out("table", "entries", "equations"), board.leap(1.4))
            self.race(board, 0, 2.0)
            self.cue()
            self.title("newton.title", Phrase("newton.narrowed", times=NARROWER))
            board.turn(jump=0.0, plain=0.0, rival=1)
            self.play(board.to(1.8, narrow=1.0))
            self.play(board.leap(1.0))
            self.race(board, 1, 2.6)

    def race(self, board: ValleyBoard, index: int, seconds: float) -> None:
        self.play(board.show_counts(index), board.to(seconds, plain=steadily(0, board.rivals[index].steps)))
        self.wait(READING)

    def count_the_cost(self, board: ValleyBoard) -> None:
        with self.beat("newton.price", count=PARAMETERS):
            self.play(board.fade_out("plot", "counts"))
            self.title("newton.title", Phrase("newton.any_loss"))
            self.play(board.show_cost())
            self.play(board.grow_cost(12, 1.8))
            self.cue()
            self.play(board.grow_cost(300, 1.2))
            self.cue()
            self.play(board.grow_cost(PARAMETERS, 1.8))
            self.wait(READING)
        with self.beat("newton.moral"):
            self.play(board.fade_out("cost"))
            self.title("newton.title", Phrase("newton.how_far"))
            self.play(*board.sum_up())
            self.cue()
            self.play(board.leap(3.0))
            self.wait(READING)


def worked(fit: Quadratic) -> Maths:
    landing = fit.vertex[0]
    sign = "=" if math.isclose(landing, round(landing, 2)) else "approx"
    return Maths(f"{SUM} {sign} {OWN}({{next:3}})", x=fit.x, g=fit.slope, h=fit.curvature, next=landing)
