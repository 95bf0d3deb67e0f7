from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.stability import LEFT, TALL, WIDE, LimitBoard
from gd_video import LectureScene
from gd_video.stories import require

# How many times as curved the narrow parabola is, and the one on which the law is tested.
NARROW, TESTED = 2, 2.5
# Rates that are too large and small enough, as shares of a limit.
OVER, UNDER = 1.1, 0.8


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps > 2 and 0.5 < UNDER < 1 < OVER < NARROW < TESTED < 1.4 * NARROW, run)
        wide, narrow = parabola.curvature, NARROW * parabola.curvature
        board = LimitBoard(run, wide, narrow)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.read_the_factor(board, narrow)
        self.try_the_law(board, wide, narrow)

    def find_two_limits(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, lr = 2 / wide, OVER * 2 / narrow
        with self.beat("stability.ask", steps=board.last):
            self.play(board.step_to(board.last, 2.6))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(3.2, lr=0.9 * limit, tried=0.9 * limit))
        with self.beat("stability.limit", limit=limit):
            self.play(board.to(1.4, lr=limit, tried=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.8, lr=1.04 * limit, tried=1.2 * limit))
        with self.beat("stability.safe", lr=lr):
            self.play(board.to(2.2, lr=lr))
            self.play(board.widen(board.window_for(narrow)))
        with self.answer("stability.breaks", limit=2 / narrow):
            self.play(board.to(4, curvature=narrow), board.fade_in("plot.first"))

    def measure_the_slope(self, board: LimitBoard, wide: float, narrow: float) -> None:
        start = board.dials["start"]
        with self.beat("stability.slopes", wide=wide):
            self.play(board.fade_out("bar", "plot.first", "plot.count"), board.show_run(0))
            self.play(board.to(1.2, plot_box=TALL, curvature=wide))
            self.play(board.fade_in("slopes", "plot.probe"))
            self.cue()
            self.play(board.to(2.2, probe=start))
            self.cue()
            self.play(board.to(2, stairs=start))
        with self.beat("stability.curvature", wide=wide, narrow=narrow):
            self.play(board.fade_in("slopes.term"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.6, curvature=narrow))
        with self.beat("stability.stack", start=start, c=narrow, slope=narrow * start):
            self.play(board.to(2.6, stacked=1.0))
            self.cue()
            self.play(board.make_room_for_argument())
            self.play(board.argue("slope"))
            self.wait(1.0)

    def read_the_factor(self, board: LimitBoard, narrow: float) -> None:
        limit = 2 / narrow
        lr = UNDER * limit
        with self.beat("stability.stride", lr=lr, c=narrow, share=lr * narrow):
            board.turn(step=0.0, slope=1.0, lr=lr)
            self.play(board.fade_out("slopes", "plot.probe"))
            self.play(board.to(1.0, plot_box=WIDE))
            self.play(board.show_run(1), board.fade_in("plot.setting"))
            self.play(board.show_stride(1.4), board.argue("step"))
            self.cue()
            self.play(board.fade_in("plot.length"))
            self.wait(1.0)
        with self.beat("stability.ruler", share=lr * narrow, factor=1 - lr * narrow):
            self.play(board.to(1.6, ruled=1.0))
            self.cue()
            self.play(board.aim(1.0), board.fade_in("plot.factor"))
            self.cue()
            self.play(board.argue("factor"))
            self.wait(1.0)
        with self.beat("stability.room"):
            self.play(board.to(2.2, lr=limit))
            self.cue()
            self.play(board.to(1.2, spanned=1.0))
            self.cue()
            self.play(board.argue("bound"))
            self.wait(1.0)

    def try_the_law(self, board: LimitBoard, wide: float, narrow: float) -> None:
        edge = TESTED * wide
        lr, beyond = 2 / edge, 1.2 * edge
        with self.beat("stability.law"):
            self.play(board.fade_out("plot.ruler", "plot.length", "plot.setting", "plot.factor"))
            self.play(board.to(1.2, plot_box=LEFT, plot=board.window_for(beyond)), board.argue("law"))
            self.play(board.fade_in("map"), board.step_to(board.last, 1.6), board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(2.6, drawn=1.0))
            self.wait(1.0)
        with self.beat("stability.predict", lr=lr):
            self.play(board.fade_out("map.found"), board.fade_in("map.setting", "plot.count"))
            self.play(board.to(1.6, curvature=wide, lr=lr))
            self.cue()
            self.play(board.to(2.2, curvature=narrow))
        with self.beat("stability.edge", lr=lr, c=edge):
            self.play(board.to(2.6, curvature=edge))
            self.wait(1.0)
        with self.beat("stability.beyond"):
            self.play(board.to(2.6, curvature=beyond))
        with self.beat("stability.answer"):
            self.play(board.to(2.8, lr=0.75 * 2 / beyond))
            self.play(board.frame_law())
