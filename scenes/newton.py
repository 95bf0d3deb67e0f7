from gd_core import Trace, descend
from gd_core.facts import change
from gd_core.frames import STYLES
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.newton import NewtonBoard, Quadratic, ValleyBoard, closes_in_fast, ends_on_saddle
from gd_video import LectureScene
from gd_video.stories import cut_to, require, run_on

NEAR = 0.5
PARAMETERS = 1_000_000

OWN = STYLES["newton"].colour
LINEAR = "curve(f(x + Delta x)) approx f(x) + slope(g) thin Delta x"
SQUARE = "\"\" + 1/2 rim(f'') thin (Delta x)^2"
SLOPE = "slope(g) + rim(f'') thin Delta x"
RATIO = "display(frac(slope(g), rim(f'')))"
RULE = f"{OWN}(x) <- {OWN}(x) - {RATIO}"
SUM = f"{OWN}({{x}}) - display(frac(slope({{g}}), rim({{h}}))) approx {OWN}({{next:3}})"
MIXED = "slope({slope}) slash {move:()} = rim({mixed})"
ALONE = f"- display(frac(slope({{g}}), rim({{h}}))) = {OWN}({{move}})"
LEAP = f"{OWN}((Delta x, Delta y)) = - rim(H^(-1)) thin slope(g)"
READOUTS = "touch", "slope", "curvature"
# Seconds in which to read what has just been written.
READING = 1.0


class Newton(LectureScene):
    """Fit a parabola and jump to its lowest point: few steps, each dear, and safe only near a minimum."""

    def construct(self) -> None:
        run = descend("x^3 - 3x", start=3, lr=1, steps=5, optimizer="newton")
        thrown = descend(run.objective, start=0.2, lr=1, steps=4, optimizer="newton")
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        trapped = descend("x^2 - y^2", start=(-1.2, -1.5), lr=1, steps=1, optimizer="newton")
        leap = descend("x^2 - 3x y + 3y^2", start=(-7, -2), lr=1, steps=1, optimizer="newton")
        both_rise = all(other.lr == 1 and change(*other.losses[:2]) == "up" for other in (thrown, astray))
        curves = Quadratic.at(thrown, 0).curvature > 0 > Quadratic.at(astray, 0).curvature
        recovers = abs(thrown.points[-1, 0] - run.points[-1, 0]) < 0.01
        fails = both_rise and curves and recovers and astray.outcome.is_maximum and ends_on_saddle(trapped)
        require(self, closes_in_fast(run) and fails and ValleyBoard.suits(leap, NEAR), run)

        board, valley = NewtonBoard(run), ValleyBoard(leap, NEAR)
        self.add(board)
        self.title("newton.title", board.notation.definition)
        self.derive(board)
        self.go_astray(board, thrown, astray)
        with self.beat("newton.saddle"):
            self.play(board.panel.clear(*READOUTS), board.fade_in("plot", "key", opacity=0.4))
            self.play(board.show_saddle(trapped))
            self.play(board.to(1.8, trapped=1.0))
        self.turn_the_valley(board, valley)
        self.solve_for_both(valley)
        self.count_the_cost(valley)

    def derive(self, board: NewtonBoard) -> None:
        run, fit = board.run, Quadratic.at(board.run, 0)
        board.settle(board.show_trial())
        with self.beat("newton.question"):
            self.play(board.to(2.0, rate=2.2 / fit.curvature))
            self.cue()
            self.play(board.to(1.4, rate=0.5 / fit.curvature))
        with self.beat("newton.parabola"):
            self.play(board.panel.clear(), board.fade_out("plot.trial"))
            self.play(board.write("line", LINEAR), board.fade_in("plot.parabola"), *board.show_slope())
            self.cue()
            self.play(board.show_curvature())
            self.play(board.write("square", SQUARE, indent=226, before="touch"))
            self.play(board.to(2.2, curved=1.0), board.fade_in("key"))
        with self.beat("newton.lowest"):
            self.play(board.write("heading", Phrase("newton.its_slope"), paragraph=True, colour="rim"))
            self.play(board.write("level", SLOPE), board.to(1.6, level=0.5))
            self.cue()
            self.play(board.to(1.4, level=1.0), board.write("level", SLOPE + " = 0"))
            self.play(
                board.fade_in("plot.vertex"), board.write("rule", f"Delta x = - {RATIO}", paragraph=True)
            )
            self.play(board.show_stride())
            self.play(board.name_stride())
        with self.beat("newton.jump", slope=fit.slope, curvature=fit.curvature, next=fit.vertex[0]):
            self.play(board.panel.clear("line", "square", "heading", "level"), board.fade_out("plot.tangent"))
            self.play(board.write("rule", RULE))
            numbers = Maths(SUM, x=fit.x, g=fit.slope, h=fit.curvature, next=fit.vertex[0])
            self.play(board.write("sum", numbers, paragraph=True, source="rule"))
            self.play(board.hop(2.0), board.clear_notes())
        with self.beat("newton.again", minimum=board.goal):
            self.play(board.panel.clear(*READOUTS, "sum"))
            self.play(board.write("rule", RULE), board.slide_to(run.points[1, 0], 1.0))
            self.play(board.look_at(board.close_up()), board.show_iterates())
            self.play(board.hop(1.4))
            self.cue()
            self.play(board.name_minimum())
            for step in range(2, run.steps):
                self.play(board.slide_to(run.points[step, 0], 0.5))
                self.play(board.hop(2.0 / step))
            self.wait(READING)

    def go_astray(self, board: NewtonBoard, thrown: Trace, astray: Trace) -> None:
        """Try the same rule where the parabola is nearly flat, and where it opens downwards."""
        flat, cap = Quadratic.at(thrown, 0), Quadratic.at(astray, 0)
        with self.beat("newton.flat", x=flat.x, curvature=flat.curvature):
            self.play(board.panel.clear("iterates"), board.clear_notes("plot.ball0", "plot.trail0"))
            self.play(board.frame_run(thrown), *board.show_slope(), board.show_curvature())
            self.play(board.slide_to(flat.x, 1.6))
            self.play(board.start_again(thrown))
            self.cue()
            self.play(board.hop_again(1, 1.8))
            self.cue()
            for step in range(1, thrown.steps):
                self.play(board.slide_to(thrown.points[step, 0], 0.4))
                self.play(board.hop_again(step + 1, 0.8 / step))
            self.play(board.slide_to(thrown.points[-1, 0], 0.2))
        with self.beat("newton.cap", x=cap.x, curvature=cap.curvature):
            self.play(board.fade_out("plot.again", "plot.vertex"))
            self.play(board.frame_run(astray))
            self.play(board.slide_to(cap.x, 1.6))
            self.play(board.start_again(astray))
        with self.answer("newton.uphill"):
            self.play(board.fade_in("plot.vertex"))
            for step in range(1, astray.steps + 1):
                self.play(board.hop_again(step, 1.4 / step))
                self.play(board.slide_to(astray.points[step, 0], 0.3))
            self.play(*board.name_top(astray))

    def turn_the_valley(self, old: NewtonBoard, board: ValleyBoard) -> None:
        with self.beat("newton.valley", steps=board.last, near=NEAR):
            cut_to(self, old, board, "newton.title", board.notation.definition)
            self.cue()
            run_on(self, board, seconds=3.0)
        with self.beat("newton.alone"):
            self.play(board.panel.clear(), *board.line_up())
            for axis in range(2):
                self.play(*board.work_alone(axis, ALONE))
                self.play(board.to(1.0, drawn=axis + 1.0))
            self.cue()
            self.play(board.to(1.0, chained=1.0))
            self.play(board.to(1.6, legs=2.0))
        with self.beat("newton.mixed", mixed=board.hessian[0, 1]):
            self.play(board.panel.clear(), board.to(0.6, legs=0.0))
            self.play(board.make_way())
            self.play(*board.show_slice())
            self.play(board.to(1.6, legs=1.0))
            self.cue()
            self.play(board.to(2.2, legs=2.0))
            self.cue()
            self.play(*board.name_mixed(MIXED))
            self.wait(READING)

    def solve_for_both(self, board: ValleyBoard) -> None:
        dx, dy = board.move
        with self.beat("newton.hessian"):
            self.play(board.fade_out("slice", "plot.cut", "plot.legs"), board.panel.clear())
            self.play(board.fill_page(), board.to(1.2, legs=0.0))
            self.play(*board.show_table())
            self.play(board.to(1.8, units=1.0))
            self.play(board.to(1.8, units=2.0))
            self.cue()
            self.play(board.name_table())
            self.wait(READING)
        with self.beat("newton.lines"):
            self.play(board.fade_out("plot.units"))
            for axis in range(2):
                self.play(*board.write_slope(axis))
                self.play(board.draw_zeros(axis))
                self.cue()
            self.wait(READING)
        with self.beat("newton.cross", dx=dx, dy=dy):
            self.play(board.fade_in("table", opacity=0.3), board.show_solution())
            self.cue()
            self.play(board.leap(2.2))
        with self.beat("newton.inverse"):
            self.play(board.fade_out("table"), board.panel.clear())
            self.play(board.recall_rule(f"{OWN}(Delta x) = - {RATIO}"))
            self.wait(READING)
            self.play(*board.state_rule(LEAP))
            self.wait(READING)

    def count_the_cost(self, board: ValleyBoard) -> None:
        with self.beat("newton.cost", count=PARAMETERS, square=PARAMETERS**2):
            self.play(board.fade_out("plot", "compared", "rule"))
            self.title("newton.title", Phrase("newton.any_loss"))
            self.play(board.show_cost())
            self.play(board.grow_cost(12, 2.0))
            self.cue()
            self.play(board.grow_cost(PARAMETERS, 2.0))
        with self.beat("newton.moral"):
            self.play(board.fade_out("cost", "plot.zeros0", "plot.zeros1", "plot.solution"))
            self.title("newton.title", board.notation.definition)
            self.play(board.fade_in("plot", "plot.trail0", "rule"), board.leap(2.0))
            for lines in board.sum_up():
                self.play(*lines)
                self.cue()
            self.wait(READING)
