from gd_core import Trace, descend
from gd_core.facts import change
from gd_core.frames import STYLES
from gd_core.frames.text import Maths
from gd_scenes.pictures.newton import (
    NewtonBoard,
    Quadratic,
    Race,
    RaceBoard,
    ValleyBoard,
    closes_in_fast,
)
from gd_video import LectureScene
from gd_video.picture import RunBoard
from gd_video.stories import cut_to, require, run_on

NEAR = 0.001
PARAMETERS = 1000

OWN = STYLES["newton"].colour
PLAIN = "ball(x) <- ball(x) - eta thin slope(f'(x))"
LINEAR = "curve(f(x + Delta x)) approx f(x) + slope(f'(x)) thin Delta x"
SQUARE = "\"\" + 1/2 rim(f''(x)) thin (Delta x)^2"
LEVEL = "slope(f'(x)) + rim(f''(x)) thin Delta x = 0"
RATIO = "display(frac(slope(f'(x)), rim(f''(x))))"
RULE = f"{OWN}(x) <- {OWN}(x) - {RATIO}"
SUM = f"{OWN}({{x}}) - display(frac(slope({{g}}), rim({{h}}))) approx {OWN}({{next:3}})"
LEAP = f"{OWN}((x, y)) <- {OWN}((x, y)) - rim(H^(-1)) thin slope(nabla f)"


class Newton(LectureScene):
    """Fit a parabola and jump to its vertex: fewer steps, each dearer, and not always downhill."""

    def construct(self) -> None:
        run = descend("x^3 - 3x", start=3, lr=1, steps=4, optimizer="newton")
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        leap = descend("5x^2 - 9x y + 5y^2", start=(-3, -2), lr=1, steps=1, optimizer="newton")
        climbs = Quadratic.at(astray, 0).curvature < 0 and change(*astray.losses[:2]) == "up"
        goes_astray = astray.lr == 1 and climbs and astray.outcome.is_maximum
        require(self, closes_in_fast(run) and goes_astray and ValleyBoard.suits(leap), run)
        race, valley = Race(run, NEAR), ValleyBoard(leap)
        require(self, race.is_won and valley.race.is_won, run)

        board = NewtonBoard(run)
        self.add(board)
        self.title("newton.title", board.notation.definition)
        self.derive(board)
        last = self.go_astray(self.race(board, race), run, astray)
        self.turn_the_valley(last, valley)
        self.count_the_cost(valley)

    def derive(self, board: NewtonBoard) -> None:
        run, fit = board.run, Quadratic.at(board.run, 0)
        board.settle([board.write("plain", PLAIN, 3), *board.show_trial()])
        with self.beat("newton.question"):
            self.play(board.to(3.2, rate=1.9 / fit.curvature))
            self.cue()
            self.play(board.to(1.2, rate=0.5 / fit.curvature))
        with self.beat("newton.parabola"):
            self.play(board.panel.clear(), board.fade_out("plot.trial"))
            self.play(board.write("line", LINEAR), board.fade_in("plot.parabola"))
            self.play(board.write("square", SQUARE, indent=226), board.to(1.8, curved=1.0))
            self.play(board.fade_in("key"))
            self.cue()
            self.play(board.show_curvature(), board.slide_to(run.steps, 2.0))
            self.cue()
            self.play(board.slide_to(0, 1.4))
        with self.beat("newton.lowest"):
            self.play(board.panel.clear("curvature"), board.to(1.8, level=1.0))
            self.play(board.fade_in("plot.vertex"), board.write("level", LEVEL, paragraph=True))
            self.cue()
            self.play(board.write("rule", f"Delta x = - {RATIO}", paragraph=True, source="level"))
            self.play(board.show_stride())
            self.play(board.name_stride())
        with self.beat("newton.jump", slope=fit.slope, curvature=fit.curvature, next=fit.vertex[0]):
            self.play(board.write("rule", RULE), board.to(0.4, level=0.0))
            numbers = Maths(SUM, x=fit.x, g=fit.slope, h=fit.curvature, next=fit.vertex[0])
            self.cue()
            self.play(board.write("sum", numbers, paragraph=True, source="rule"))
            self.play(board.hop(2.0), board.clear_notes())
        with self.beat("newton.again", minimum=board.goal):
            self.play(board.panel.clear("line", "square", "level", "sum"))
            self.play(board.write("rule", RULE), board.slide_to(1, 1.0))
            self.play(board.look_at(board.close_up()), board.show_iterates())
            for step in range(2, run.steps + 1):
                self.play(board.hop(2.8 / step))
                self.cue()
                self.play(board.slide_to(step, 0.6))

    def race(self, old: RunBoard, race: Race) -> RunBoard:
        board = RaceBoard(race)
        with self.beat("newton.rival", count=len(race.rivals)):
            cut_to(self, old, board, "newton.title", board.notation.definition)
            self.play(board.try_rates())
            self.cue()
            self.play(board.pick_best())
        with self.beat("newton.race", quick=race.quick, slow=race.slow, distance=NEAR):
            self.play(*board.line_up())
            run_on(self, board, seconds=4.4)
            self.play(board.name_runs())
            self.wait(1.0)
        return board

    def go_astray(self, old: RunBoard, run: Trace, astray: Trace) -> RunBoard:
        """Try the same rule from a start where the parabola opens downwards."""
        fit, board = Quadratic.at(astray, 0), NewtonBoard(astray, beside=float(run.points[-1, 0]))
        board.settle(
            [board.write("rule", RULE, 3), board.show_curvature(), board.fade_in("plot.parabola", "key")]
        )
        with self.beat("newton.cap", x=fit.x, curvature=fit.curvature):
            cut_to(self, old, board, "newton.title", board.notation.definition)
            self.cue()
            self.play(board.slide_to(0, 3.2))
            self.play(board.fade_in("plot.ball0", "plot.trail0"))
        with self.answer("newton.uphill"):
            self.play(board.fade_in("plot.vertex"))
            for step in range(1, astray.steps + 1):
                self.play(board.hop(2.0 / step))
                self.play(board.slide_to(step, 0.5))
            self.play(*board.name_ends())
        return board

    def turn_the_valley(self, old: RunBoard, board: ValleyBoard) -> None:
        with self.beat("newton.valley", steps=board.last, percent=round(100 * board.SHARE)):
            cut_to(self, old, board, "newton.title", board.notation.definition)
            self.cue()
            run_on(self, board, seconds=3.6)
        with self.beat("newton.diagonal"):
            self.play(board.panel.clear(), *board.line_up())
            self.play(board.show_matrix(), board.to(2.4, fitted=1.0))
            self.cue()
            self.play(board.name_bottom())
        with self.beat("newton.hessian"):
            self.play(board.fade_out("plot.note_bottom"), board.to(0.6, complete=1.0))
            self.play(board.to(3.2, mixed=1.0))
            self.cue()
            self.play(board.name_matrix())
            self.wait(1.0)
        with self.beat("newton.leap"):
            self.play(board.write("rule", LEAP, 7.6))
            self.cue()
            self.play(board.leap(2.6))

    def count_the_cost(self, board: ValleyBoard) -> None:
        with self.beat("newton.cost", count=PARAMETERS, square=PARAMETERS**2):
            self.play(board.panel.clear(), board.fade_out("matrix", "plot", "key"))
            self.play(board.show_cost())
            self.play(board.grow_cost(20, 2.4))
            self.cue()
            self.play(board.grow_cost(PARAMETERS, 1.8))
        with self.beat("newton.moral"):
            self.play(board.fade_out("cost", "plot.bowl"))
            self.play(*board.replay())
            for move in board.sum_up():
                self.play(move)
            self.wait(1.6)
