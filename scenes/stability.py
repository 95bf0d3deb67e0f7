from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_scenes.pictures.stability import LimitBoard
from gd_video import LectureScene
from gd_video.stories import require

# How many times as curved the narrow parabola is. Then two rates, as shares of its limit.
NARROWING = 2.5
OVER, UNDER = 1.125, 0.75


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps > 2 and UNDER < 1 < OVER < NARROWING / 2, run)
        wide, narrow = parabola.curvature, NARROWING * parabola.curvature
        board = LimitBoard(run, wide, narrow)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.find_the_law(board, wide, narrow)
        self.leave_the_parabola(board, narrow)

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
            self.play(board.to(3, curvature=0.76 * narrow), board.fade_in("plot.first"))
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

    def find_the_law(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, start = 2 / narrow, board.dials["start"]
        with self.beat("stability.stride"):
            board.turn(step=0.0, slope=1.0)
            self.play(
                board.fade_out("slopes", "plot.probe"), board.show_run(1), board.to(1.0, curvature=wide)
            )
            self.play(board.show_ruler(1.6 * limit, short=True), board.argue("step"))
            self.play(board.show_stride(1.2), board.fade_in("plot.length"))
            self.cue()
            self.play(board.to(2.6, curvature=narrow))
        with self.beat("stability.across"):
            self.play(board.to(1.2, far=1.0))
            self.play(board.step_to(AIMED, 0.6), board.fade_in("plot.landing"))
            self.cue()
            self.play(board.to(1.6, lr=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.8, lr=UNDER * limit), board.argue("short"))
        with self.beat("stability.cancel"):
            self.play(board.argue("bound"), board.fade_out("plot.landing"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.6, start=1.15 * start), board.rewrite("bound", "cancelled"))
            self.play(board.to(2, start=0.8 * start))
        with self.beat("stability.law", limit=limit):
            self.play(board.state_law(), board.fade_out("plot.length", "plot.distance"))
            self.play(board.step_to(board.last, 3.2))
            self.cue()
            self.play(board.fade_in("worked"), board.to(0.4, slope=0.0))
        with self.beat("stability.factor", c=wide, limit=2 / wide):
            self.play(board.fade_out(*board.showing("argument.")))
            self.play(board.argue("rule"), board.to(1.2, start=start), board.show_ruler(2.44 / wide))
            self.play(board.argue("factor"))
            self.cue()
            self.play(board.to(2.8, curvature=wide))
            self.play(board.argue("first"))

    def leave_the_parabola(self, board: LimitBoard, narrow: float) -> None:
        with self.beat("stability.any_curve", c=narrow):
            self.play(
                board.fade_out("argument", "law", "worked", "ruler", "definition", "curvature"),
                board.show_run(0),
            )
            self.play(board.show_all_slopes())
            self.play(*board.make_lumpy())
            self.play(board.name_lumpy())
            whole = board.view.window
            self.cue()
            self.play(board.fade_in("slopes.fit", "slopes.fit_name", "plot.fit"))
            self.play(*board.close_in(), board.fade_in("close_up"))
            self.cue()
            self.play(board.fade_in("plot.fit_name", "curvature"))
        with self.beat("stability.guide"):
            self.play(board.fade_out("slopes", "plot.fit_name"))
            board.turn(step=0.0, slope=1.0, lr=OVER * 2 / narrow, start=0.3 * board.view.window.right)
            self.play(board.show_run(1), board.show_ruler(3 / narrow), *board.restate_law())
            self.play(board.step_to(board.last, 3))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(2, lr=UNDER * 2 / narrow))
            self.cue()
            self.play(board.to(2.6, plot=whole, start=1.6), board.fade_out("close_up"))
