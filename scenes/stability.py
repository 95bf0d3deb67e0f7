from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_scenes.pictures.stability import LimitBoard
from gd_video import LectureScene
from gd_video.stories import require

# How many times as curved the narrow parabola is. Then three rates, as shares of its limit.
NARROWING = 2.5
OVER, UNDER, TESTED = 1.125, 0.8, 1.25


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps > 2 and UNDER < 1 < OVER < NARROWING / 2 and 1 < TESTED < NARROWING, run)
        wide, narrow = parabola.curvature, NARROWING * parabola.curvature
        board = LimitBoard(run, wide, narrow)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.find_the_law(board, wide, narrow)
        self.try_the_law(board, wide, narrow)

    def find_two_limits(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, lr = 2 / wide, OVER * 2 / narrow
        with self.beat("stability.question", steps=board.last, lr=board.run.lr, half=limit / 2, limit=limit):
            self.play(board.step_to(board.last, 2.6))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(2.4, lr=0.88 * limit, tried=0.88 * limit))
            self.cue()
            self.play(board.to(1.2, lr=limit, tried=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.4, lr=1.05 * limit, tried=1.3 * limit))
        with self.beat("stability.safe", lr=lr):
            self.play(board.to(2, lr=lr))
            self.cue()
            self.play(board.to(2.6, curvature=0.6 * narrow), board.fade_in("plot.first"))
        with self.answer("stability.breaks", limit=2 / narrow):
            self.play(board.to(2.6, curvature=narrow))

    def measure_the_slope(self, board: LimitBoard, wide: float, narrow: float) -> None:
        start = board.dials["start"]
        with self.beat("stability.slopes", wide=wide):
            self.play(board.fade_out("ruler", "plot.first"), board.show_run(0))
            self.play(board.to(1.0, raised=1.0, curvature=wide))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.play(board.to(2.2, probe=start))
            self.cue()
            self.play(board.to(2, stairs=start))
            self.wait(1.2)
        with self.beat("stability.curvature", c=narrow):
            self.play(board.fade_in("term"))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.6, curvature=narrow))
        with self.beat("stability.stack", distance=start, c=narrow, slope=narrow * start):
            self.play(board.to(1.4, near=1.0))
            self.play(board.to(2.4, stacked=1.0))
            self.cue()
            self.play(board.fade_out("term"), board.fade_in("curvature"))
            self.play(board.argue("slope"))
            self.wait(0.6)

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
            self.play(board.to(2.2, curvature=narrow))
            self.wait(1.2)
        with self.beat("stability.across"):
            self.play(board.to(1.2, far=1.0), board.fade_out("argument.slope"))
            self.play(board.step_to(AIMED, 0.6), board.fade_in("plot.landing"))
            self.cue()
            self.play(board.to(1.4, lr=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.8, lr=UNDER * limit), board.argue("short"), board.name_condition())
            self.wait(1.2)
        with self.beat("stability.substitute"):
            self.play(board.fade_out("plot.landing", "ruler"), board.argue("bound"))
            self.play(board.to(2.2, start=0.9 * start))
            self.wait(1.2)
        with self.beat("stability.cancel"):
            self.play(board.rewrite("bound", "cancelled"))
            self.play(board.to(2.4, start=1.15 * start))
        with self.beat("stability.law", limit=limit):
            self.play(board.fade_out(*board.showing("argument."), "plot.length", "plot.distance"))
            self.play(board.state_law(), board.fade_in("ruler"))
            self.play(board.step_to(board.last, 3.2))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.fade_in("worked"))
            self.wait(1.2)

    def try_the_law(self, board: LimitBoard, wide: float, narrow: float) -> None:
        lr = TESTED * 2 / narrow
        beyond = 1.1 * 2 / lr
        with self.beat("stability.predict", lr=lr, c=2 / lr):
            self.play(board.fade_out("ruler", "worked"))
            self.play(
                board.fade_in("map"), board.to(1.6, curvature=wide, lr=lr, start=board.run.points[0, 0])
            )
            self.cue()
            self.play(board.to(3, curvature=2 / lr))
            self.wait(1.0)
            self.cue()
            self.play(board.to(1.6, curvature=beyond))
        with self.beat("stability.sharper"):
            self.play(board.to(3.2, lr=1 / beyond), board.fade_in("map.fastest"))
