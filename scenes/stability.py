from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.stability import LimitBoard
from gd_video import LectureScene
from gd_video.stories import require

# How many times as curved the narrow parabola is, and the one on which the law is tested.
NARROW, TESTED = 2, 2.5
# A rate that is too large, as a share of the limit.
OVER = 1.1


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps > 2 and 1 < OVER < NARROW < TESTED < 1.4 * NARROW, run)
        wide, narrow = parabola.curvature, NARROW * parabola.curvature
        board = LimitBoard(run, wide, narrow)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.read_the_factor(board, narrow)
        self.state_the_law(board)
        self.try_the_law(board, wide)

    def find_two_limits(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, lr = 2 / wide, OVER * 2 / narrow
        with self.beat("stability.limit", steps=board.last, limit=limit):
            self.play(board.step_to(board.last, 2.0))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(3.6, lr=limit, tried=limit))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.8, lr=1.06 * limit, tried=1.2 * limit))
        with self.beat("stability.safe", lr=lr):
            self.play(board.to(2.6, lr=lr))
        with self.answer("stability.breaks", limit=2 / narrow):
            self.play(board.to(4, curvature=narrow), board.fade_in("plot.first"))

    def measure_the_slope(self, board: LimitBoard, wide: float, narrow: float) -> None:
        start = board.dials["start"]
        with self.beat("stability.slopes", wide=wide):
            self.play(board.fade_out("bar", "plot.first", "plot.count"), board.show_run(0))
            self.play(board.to(1.0, curvature=wide))
            self.play(board.make_room())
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
            self.play(board.argue("slope"))
            self.wait(1.0)

    def read_the_factor(self, board: LimitBoard, narrow: float) -> None:
        limit, lr = 2 / narrow, board.dials["lr"]
        with self.beat("stability.stride", lr=lr, c=narrow, share=lr * narrow):
            board.turn(step=0.0, slope=1.0)
            self.play(board.fade_out("slopes", "plot.probe"), board.show_run(1), board.fade_in("curvature"))
            self.play(board.to(1.0, worked=2.0))
            self.cue()
            self.play(board.show_stride(1.4), board.to(1.4, worked=3.0))
            self.cue()
            self.play(board.fade_in("plot.length"), board.to(0.8, worked=4.0), board.argue("step"))
            self.wait(1.0)
        with self.beat("stability.ruler", share=lr * narrow, factor=1 - lr * narrow):
            self.play(board.to(1.6, ruled=1.0))
            self.cue()
            self.play(board.aim(1.0), board.to(1.0, worked=5.0))
            self.cue()
            self.play(board.argue("factor"))
            self.wait(1.0)
        with self.beat("stability.room"):
            self.play(board.to(2.6, lr=limit))
            self.cue()
            self.play(board.argue("bound"))
            self.wait(1.0)

    def state_the_law(self, board: LimitBoard) -> None:
        with self.beat("stability.law"):
            self.play(board.fade_out("plot.ruler", "plot.length", "sums"), board.argue("law"))
            self.play(board.fade_in("map"), board.step_to(board.last, 1.6), board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(2.6, drawn=1.0))
            self.wait(1.0)
        trapped = descend("sqrt(1 + x^2)", start=1.12, lr=3, steps=board.last)
        c = round(float(trapped.objective.gradient(1e-6)[0]) / 1e-6, 6)
        board.put_valley(trapped, c)
        with self.beat("stability.valley", c=c, limit=2 / c, lr=trapped.lr, half=trapped.lr / 2):
            self.play(
                board.fade_out("plot", "definition", "curvature", "map.found"), board.to(0.5, named=0.0)
            )
            self.play(board.fade_in("valley", "formula"), board.map_up_to(2 * c, trapped.lr))
            self.cue()
            self.play(board.fade_in("map.valley"))
            self.wait(1.0)
            self.cue()
            self.play(board.to(3.0, valley_lr=trapped.lr / 2))

    def try_the_law(self, board: LimitBoard, wide: float) -> None:
        edge = TESTED * wide
        lr, beyond = 2 / edge, 1.2 * edge
        with self.beat("stability.predict", lr=lr):
            self.play(board.fade_out("valley", "formula", "map.valley"))
            board.turn(curvature=wide, lr=lr, plot=board.window_for(beyond))
            self.play(
                board.map_up_to(1.7 * NARROW * wide, 2 / wide),
                board.fade_in("plot", "plot.count", "definition", "curvature"),
            )
            self.play(board.fade_in("map.setting"), board.to(0.5, named=1.0))
            self.cue()
            self.play(board.to(2.2, curvature=1.5 * wide))
        with self.beat("stability.edge", lr=lr, c=edge):
            self.play(board.to(2.6, curvature=edge))
            self.wait(1.0)
        with self.beat("stability.beyond"):
            self.play(board.to(2.6, curvature=beyond))
        with self.beat("stability.answer"):
            self.play(board.to(2.8, lr=1 / beyond))
            self.cue()
            self.play(board.fade_in("map.fastest"))
            self.cue()
            self.play(board.frame_law())
