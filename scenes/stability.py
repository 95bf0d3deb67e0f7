from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.stability import LimitBoard, OtherValley
from gd_video import LectureScene
from gd_video.stories import require

# How many times as curved the narrow parabola is, and the one on which the law is tested.
NARROW, TESTED = 2, 2.5
# A rate that is too large, as a share of the limit.
OVER = 1.1
# The last parabola's curvature, as a share of the one at which the run oscillates.
BEYOND = 1.2


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=3, lr=0.1, steps=3)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(self, centred and 0 < parabola.factor < 1 and run.points[0, 0] in (2, 3, 4), run)
        require(self, run.steps == 3 and 1 < OVER < NARROW < TESTED < 1.4 * NARROW and BEYOND > 1, run)
        wide, narrow = parabola.curvature, NARROW * parabola.curvature
        board = LimitBoard(run, wide, narrow)
        # The board writes the function itself, since it keeps changing.
        self.title("stability.title")
        self.add(board)

        self.find_two_limits(board, wide, narrow)
        self.measure_the_slope(board, wide, narrow)
        self.measure_the_step(board, narrow)
        self.state_the_law(board, wide, narrow)
        self.try_the_law(board, wide)
        self.try_another_valley(board)

    def find_two_limits(self, board: LimitBoard, wide: float, narrow: float) -> None:
        limit, lr = 2 / wide, OVER * 2 / narrow
        with self.beat("stability.limit", steps=board.last, limit=limit):
            self.play(board.step_to(board.last, 2.0))
            self.play(board.to(0.4, slope=0.0))
            self.cue()
            self.play(board.to(3.6, lr=limit, tried=limit))
            self.wait(0.8)
            self.cue()
            self.play(board.to(1.8, lr=1.12 * limit, tried=1.3 * limit))
        with self.beat("stability.safe", lr=lr):
            self.play(board.to(2.6, lr=lr))
        with self.answer("stability.breaks", limit=2 / narrow):
            self.play(
                board.to(3.6, curvature=narrow), board.keep_parabola(-1.75), board.fade_out("plot.start")
            )

    def measure_the_slope(self, board: LimitBoard, wide: float, narrow: float) -> None:
        start = board.dials["start"]
        with self.beat("stability.slopes", wide=wide):
            self.play(board.fade_out("bar", "plot.before", "plot.count"), board.show_run(0))
            self.play(board.to(1.0, curvature=wide))
            self.play(board.make_room(board.close_window))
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
            self.play(board.fade_in("plot.product"))
            self.wait(1.0)

    def measure_the_step(self, board: LimitBoard, narrow: float) -> None:
        limit, lr = 2 / narrow, board.dials["lr"]
        with self.beat("stability.stride", lr=lr, c=narrow, share=lr * narrow):
            board.turn(step=0.0, slope=1.0)
            self.play(board.fade_out("slopes", "plot.probe", "plot.product"))
            self.play(board.spread(), board.show_run(1), board.fade_in("curvature"))
            self.play(board.show_stride(1.4), board.to(1.4, worked=1.0))
            self.cue()
            self.play(board.to(1.0, worked=2.0))
            self.cue()
            self.play(board.to(2.4, worked=3.0, laid=3.0))
            self.play(board.aim(1.0))
        with self.beat("stability.room", limit=limit):
            self.play(board.keep_landing("further"))
            self.cue()
            self.play(board.to(1.6, lr=limit))
            self.play(board.keep_landing("opposite"))
            self.cue()
            self.play(board.to(1.6, lr=0.8 * limit))
            self.play(board.keep_landing("nearer"))

    def state_the_law(self, board: LimitBoard, wide: float, narrow: float) -> None:
        with self.beat("stability.solve"):
            self.play(board.clear_notes("plot.sums"), board.to(0.4, slope=0.0))
            self.play(board.fade_in("plot.reason"))
            self.cue()
            self.play(board.fade_in("law"))
            self.cue()
            self.play(board.to(2.2, solved=1.0))
        with self.beat("stability.law", wide=wide, narrow=narrow, first=2 / wide, second=2 / narrow):
            self.play(board.fade_out("plot.reason", "plot.blocks", "law"), board.to(0.6, lr=2 / narrow))
            board.turn(place="map")
            self.play(board.make_room(board.window_for(OVER * 2 / narrow, narrow)))
            self.play(board.fade_in("map", "law", "plot.rate", "plot.start"), board.step_to(board.last, 1.2))
            self.cue()
            self.play(board.to(2.6, drawn=1.0))

    def try_the_law(self, board: LimitBoard, wide: float) -> None:
        edge = TESTED * wide
        lr, beyond = 2 / edge, BEYOND * edge
        with self.beat("stability.predict", lr=lr):
            self.play(board.fade_out("map.found", "plot.rate"), board.fade_in("map.setting", "plot.count"))
            self.play(board.to(2.0, curvature=wide, lr=lr))
        with self.beat("stability.edge", lr=lr, c=edge):
            self.play(board.to(3.6, curvature=edge), board.keep_parabola(-1.2), board.fade_out("plot.start"))
        with self.beat("stability.beyond"):
            self.play(board.to(1.0, plot=board.window_for(lr, beyond)))
            self.play(board.to(2.4, curvature=beyond))

    def try_another_valley(self, board: LimitBoard) -> None:
        valley = OtherValley(board)
        with self.beat("stability.valley", c=valley.curvature, limit=2 / valley.curvature):
            self.play(board.fade_out("plot", "map", "law", "definition", "curvature"))
            self.play(board.fade_in("valley", "formula"))
            self.play(board.to(2.6, fitted=1.0))
        with self.beat("stability.pushed", lr=valley.over.run.lr):
            self.play(valley.run_on("over", 4.0))
        with self.beat("stability.answer"):
            self.play(board.to(0.8, past=1.0))
            self.play(valley.run_on("under", 3.0))
            self.cue()
            board.turn(place="valley")
            self.play(board.fade_in("law"))
