from gd_core import Trace, descend
from gd_core.facts import parabola_of, trend
from gd_core.frames import AIMED
from gd_scenes.pictures.stability import LimitBoard, with_walls
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

# How many times as curved the narrow parabola is. Then two rates, as shares of its limit.
NARROWING = 2.5
OVER, UNDER = 1.125, 0.75
# A curve that is no parabola, a start on its wall, and how much of x⁴ makes that wall too steep.
CURVE, ON_WALL, WALLS = "sqrt(1 + x^2)", 0.7, 0.3


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps > 2 and UNDER < 1 < OVER < NARROWING / 2, run)
        wide, narrow = parabola.curvature, NARROWING * parabola.curvature
        other = descend(CURVE, start=0.1, lr=3, steps=2 * run.steps)
        require(self, other.continued(60).outcome.period == 2 and other.objective.gradient(0)[0] == 0, other)
        under = UNDER * 2 / float(other.objective.hessian(0.0)[0, 0])
        steep = descend(with_walls(CURVE, WALLS), ON_WALL, under, steps=3)
        require(self, trend(steep.losses) == "up" and steep.losses[-1] > 2 * steep.losses[0], steep)
        board = LimitBoard(run, wide, narrow, other, CURVE)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.find_the_law(board, wide, narrow)
        self.find_the_factor(board, wide, float(run.points[0, 0]))
        self.leave_the_parabola(board, other)
        self.steepen_the_walls(board, steep)

    def find_two_limits(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, lr = 2 / wide, OVER * 2 / narrow
        with self.beat("stability.question", steps=board.last, lr=board.run.lr, half=limit / 2, limit=limit):
            self.play(board.step_to(board.last, 2.6))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(3, lr=0.85 * limit, tried=0.85 * limit))
            self.cue()
            self.play(board.to(1.2, lr=limit, tried=limit))
            self.wait(0.6)
            self.play(board.to(1.4, lr=1.05 * limit, tried=1.3 * limit))
        with self.beat("stability.safe", lr=lr):
            self.play(board.to(2, lr=lr))
            self.cue()
            self.play(board.to(3, curvature=0.6 * narrow), board.fade_in("plot.first"))
        with self.answer("stability.breaks", limit=2 / narrow):
            self.play(board.to(3, curvature=narrow))

    def measure_the_slope(self, board: LimitBoard, wide: float, narrow: float) -> None:
        start = board.dials["start"]
        with self.beat("stability.curvature", wide=wide, c=narrow):
            self.play(board.fade_out("ruler", "plot.first"), board.show_run(0))
            self.play(board.make_way(), board.to(1.0, curvature=wide))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.play(board.to(2.2, probe=start))
            self.cue()
            self.play(board.to(2, stairs=start))
            self.cue()
            self.play(board.fade_in("term"))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.2, curvature=narrow))
        with self.beat("stability.stack", distance=start, c=narrow, slope=narrow * start):
            self.play(board.to(1.4, near=1.0))
            self.cue()
            self.play(board.to(2.4, stacked=1.0))
            self.cue()
            self.play(board.fade_out("term"), board.fade_in("curvature"))
            self.play(board.argue("slope"))
            self.wait(1.2)

    def find_the_law(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, start = 2 / narrow, board.dials["start"]
        with self.beat("stability.stride"):
            board.turn(step=0.0, slope=1.0)
            self.play(
                board.fade_out("slopes", "plot.probe"), board.show_run(1), board.to(1.0, curvature=wide)
            )
            self.play(board.fade_in("ruler"), board.argue("step"))
            self.play(board.show_stride(1.2), board.fade_in("plot.length"))
            self.cue()
            self.play(board.to(2.6, curvature=narrow))
        with self.beat("stability.across"):
            self.play(board.to(1.2, far=1.0), board.fade_out("argument.slope"))
            self.play(board.step_to(AIMED, 0.6), board.fade_in("plot.landing"))
            self.cue()
            self.play(board.to(1.6, lr=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.8, lr=UNDER * limit), board.argue("short"), board.name_condition())
            self.wait(1.2)
        with self.beat("stability.cancel"):
            self.play(board.argue("bound"), board.fade_out("plot.landing", "ruler"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.6, start=0.85 * start), board.rewrite("bound", "cancelled"))
            self.play(board.to(2, start=1.15 * start))
            self.wait(1.2)
        with self.beat("stability.law", limit=limit):
            self.play(board.fade_out(*board.showing("argument."), "plot.length", "plot.distance"))
            self.play(board.state_law(), board.fade_in("ruler"))
            self.play(board.step_to(board.last, 3.2))
            self.cue()
            self.play(board.fade_in("worked"), board.to(0.4, slope=0.0))
            self.wait(1.2)

    def find_the_factor(self, board: LimitBoard, wide: float, start: float) -> None:
        with self.beat("stability.factor", c=wide):
            self.play(board.fade_out("law", "worked"))
            self.play(board.to(2, start=start, curvature=wide, lr=0.4 / wide), board.argue("rule"))
            self.cue()
            self.play(board.argue("factor"))
            self.play(board.argue("first"), board.fade_out("ruler.name"))
            self.play(board.fade_in("ruler.factors"))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.4, lr=1 / wide))
            self.wait(0.5)
            self.play(board.to(1.6, lr=2 / wide))

    def leave_the_parabola(self, board: LimitBoard, other: Trace) -> None:
        curvature = float(other.objective.hessian(0.0)[0, 0])
        limit = 2 / curvature
        with self.beat("stability.any_curve", c=curvature):
            self.play(
                board.fade_out("argument", "ruler", "definition", "curvature", "plot"), board.show_run(0)
            )
            self.play(board.change_curve(curvature))
            self.play(board.to(2.6, probe=0.9 * board.view.window.right))
            self.cue()
            self.play(
                board.fade_in("slopes.fit", "slopes.fit_name", "plot.fit"), board.fade_out("plot.probe")
            )
            self.play(*board.show_within(0.8, 2.6), board.fade_in("close_up"))
            self.cue()
            self.play(board.fade_in("plot.fit_name", "curvature"))
            self.wait(1.2)
        with self.beat("stability.thrown", limit=limit):
            self.play(board.fade_out("slopes", "plot.fit_name"))
            self.play(board.show_run(1), board.fade_in("ruler", "law", "worked"))
            self.play(board.to(2.4, step=steadily(0, 3)))
            self.cue()
            self.play(*board.show_within(1.6, 1.2), board.fade_out("close_up"))
            self.play(board.to(3, step=steadily(3, other.steps)), board.fade_in("plot.fit_name"))
            self.play(board.to(0.4, slope=0.0))
        with self.beat("stability.guide", lr=UNDER * limit):
            self.play(board.fade_out("plot.fit", "plot.fit_name"), board.show_run(0))
            board.turn(step=0.0, slope=1.0, start=ON_WALL)
            self.play(board.to(1.6, lr=UNDER * limit), board.show_run(1))
            self.play(board.to(3.4, step=steadily(0, board.last)))
            self.play(board.to(0.4, slope=0.0))

    def steepen_the_walls(self, board: LimitBoard, steep: Trace) -> None:
        with self.beat("stability.walls"):
            self.play(board.show_run(0), board.fade_out("definition"))
            board.turn(step=0.0, slope=1.0)
            self.play(board.to(1.8, walls=WALLS))
            board.define(steep)
            self.play(board.show_run(1), board.fade_in("definition"))
            self.cue()
            self.play(board.to(2.8, step=steadily(0, steep.steps)))
            self.play(board.to(0.4, slope=0.0))
