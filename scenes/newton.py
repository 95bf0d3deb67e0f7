from gd_core import Trace, descend
from gd_core.facts import change
from gd_core.frames import STYLES
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.newton import NewtonBoard, Quadratic, ValleyBoard, closes_in_fast
from gd_video import LectureScene
from gd_video.stories import cut_to, require, run_on

NEAR = 0.5
PARAMETERS = 1_000_000

OWN = STYLES["newton"].colour
SLOPE = "slope(g) + rim(f'') thin Delta x"
RATIO = "display(frac(slope(g), rim(f'')))"
RULE = f"{OWN}(x) <- {OWN}(x) - {RATIO}"
SUM = f"{OWN}({{x}}) - display(frac(slope({{g}}), rim({{h}}))) approx {OWN}({{next:3}})"
LEAP = "slope(g) + rim(H) vec(Delta x, Delta y) = 0"
# Seconds in which to read what has just been written.
READING = 1.0


class Newton(LectureScene):
    """Use the curvature to predict where the slope is 0, and jump there: few steps, but each is costly."""

    def construct(self) -> None:
        run = descend("x^3 - 3x", start=3, lr=1, steps=5, optimizer="newton")
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        flung = descend(run.objective, start=0.2, lr=1, steps=1, optimizer="newton")
        leap = descend("x^2 - 3x y + 3y^2", start=(-7, -2), lr=1, steps=1, optimizer="newton")
        fails = astray.lr == 1 and Quadratic.at(astray, 0).curvature < 0 and astray.outcome.is_maximum
        climbs = fails and change(*astray.losses[:2]) == "up"
        overshoots = 0 < Quadratic.at(flung, 0).curvature < 2 and change(*flung.losses[:2]) == "up"
        require(self, closes_in_fast(run) and overshoots and climbs and ValleyBoard.suits(leap, NEAR), run)

        board, valley = NewtonBoard(run), ValleyBoard(leap, NEAR)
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
        with self.beat("newton.parabola", curvature=fit.curvature):
            self.play(board.panel.clear("plain", "rate"), board.fade_out("plot.trial"))
            self.play(board.fade_in("plot.parabola"))
            self.cue()
            self.play(board.write_curvature())
            self.play(board.to(3.0, curved=1.0), board.fade_in("key"))
        with self.beat("newton.falls", slope=fit.slope, after=fit.slope - fit.curvature):
            self.play(board.write("heading", Phrase("newton.its_slope"), paragraph=True))
            self.play(board.write("level", SLOPE), board.show_working())
            self.play(board.to(3.0, level=fit.curvature / fit.slope))
        with self.beat("newton.lowest"):
            self.play(board.to(2.0, level=1.0))
            self.play(board.fade_in("plot.vertex"), board.write("level", SLOPE + " = 0"))
            self.play(board.write("move", f"Delta x = - {RATIO}", paragraph=True))
            self.wait(READING)
        with self.beat("newton.jump"):
            self.play(
                board.panel.clear("heading", "level", "working", "move"), board.fade_out("plot.tangent")
            )
            self.play(board.state_rule(RULE), board.write("sum", worked(fit), paragraph=True))
            self.play(board.hop(2.6))
        with self.beat("newton.again"):
            self.play(board.panel.clear(), board.fade_out("plot.move"))
            board.turn(level=0.0)
            self.play(board.slide_to(run.points[1, 0], 1.0))
            self.play(board.look_at(board.close_up()), board.show_distances())
            self.play(board.hop(1.6))
        with self.beat("newton.faster"):
            self.play(board.name_minimum())
            for step in range(2, run.steps):
                self.play(board.slide_to(run.points[step, 0], 0.6))
                self.play(board.hop(2.4 / step))

    def overshoot(self, board: NewtonBoard, flung: Trace) -> None:
        """Try the same rule where the curve is nearly straight."""
        with self.beat("newton.flung"):
            self.play(board.panel.clear(), board.clear_notes("plot.ball0", "plot.trail0"))
            self.play(board.frame_run(flung))
            self.play(board.slide_to(flung.points[0, 0], 2.0))
            self.play(board.start_again(flung), *board.write_slope(), board.write_curvature())
            self.play(board.write("sum", worked(Quadratic.at(flung, 0)), paragraph=True))
            self.play(board.hop_again(1, 2.0))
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
        with self.answer("newton.uphill"):
            self.play(board.fade_in("plot.vertex"), board.write("sum", worked(cap), paragraph=True))
            for step in range(1, astray.steps + 1):
                self.play(board.hop_again(step, 2.0 / step))
                self.play(board.slide_to(astray.points[step, 0], 0.4))
            self.play(*board.name_top(astray))

    def cross_the_valley(self, old: NewtonBoard, board: ValleyBoard) -> None:
        dx, dy = board.goal - board.run.points[0]
        with self.beat("newton.valley", steps=board.last, near=NEAR):
            cut_to(self, old, board, "newton.title", board.notation.definition)
            run_on(self, board, seconds=4.0)
        with self.beat("newton.hessian"):
            self.play(board.panel.clear(), *board.line_up())
            self.play(board.close_in())
            self.play(*board.show_table())
            self.play(board.to(1.8, units=1.0))
            self.cue()
            self.play(board.to(1.8, units=2.0))
            self.cue()
            self.play(board.name_table())
            self.wait(READING)
        with self.beat("newton.both", dx=dx, dy=dy):
            self.play(board.fade_out("plot.units", "table.slopes"))
            self.play(board.show_predictions(), board.draw_back())
            self.wait(READING)
            self.cue()
            self.play(board.to(3.2, tried=1.0))
        with self.beat("newton.exact"):
            self.play(board.leap(2.6))

    def count_the_cost(self, board: ValleyBoard) -> None:
        with self.beat("newton.cost", count=PARAMETERS, square=PARAMETERS**2):
            self.play(board.fade_out("plot", "table"))
            self.title("newton.title", Phrase("newton.any_loss"))
            self.play(board.show_cost())
            self.play(board.grow_cost(12, 2.4))
            self.cue()
            self.play(board.grow_cost(PARAMETERS, 2.4))
        with self.beat("newton.moral"):
            self.play(board.fade_out("cost", "plot.trial"))
            self.title("newton.title", board.notation.definition)
            self.play(
                board.fade_in("plot", "plot.trail0", "plot.near"), board.leap(2.4), *board.state_rule(LEAP)
            )
            self.play(*board.write_counts())
            self.cue()
            self.play(*board.write_price())


def worked(fit: Quadratic) -> Maths:
    return Maths(SUM, x=fit.x, g=fit.slope, h=fit.curvature, next=fit.vertex[0])
