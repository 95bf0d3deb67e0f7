from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.tangent import TangentBoard, tangent_at
from gd_video import LectureScene
from gd_video.stories import require

TOLERANCE = 0.02


class Tangent(LectureScene):
    """The tangent predicts the next height, sizes each step, and says when to stop."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.2, steps=200)
        parabola = require(self, parabola_of(run), run)
        start, stop = run.points[0, 0], int((abs(run.gradients[:, 0]) < TOLERANCE).argmax())
        # The ball creeps up on the origin from the left, and looks still for a few steps before it may stop.
        at_origin = parabola.vertex == 0 == run.objective.value(0)
        creeps = 0.4 < parabola.factor < 0.8 and stop > 8 and start / 50 < run.points[stop - 4, 0] < 0
        require(self, at_origin and creeps, run)
        board = TangentBoard(run.continued(stop))
        self.add(board)
        self.title("tangent.heading")

        self.write_the_line(board)
        self.test_its_prediction(board)
        self.shrink_and_stop(
            board, percent=round(100 * (1 - parabola.factor)), distance=TOLERANCE / parabola.curvature
        )

    def write_the_line(self, board: TangentBoard) -> None:
        line, write = tangent_at(board.run, 0), board.working.write
        with self.beat("tangent.opening", **line):
            self.cue()
            self.play(board.to(1.2, slope=1.0))
            self.play(board.label_slope())
            self.cue()
            self.play(board.fade_in("plot.ground", opacity=0.25, seconds=1.2), board.ask_ahead())
        with self.beat("tangent.line"):
            self.play(board.clear_notes(), board.fade_in("plot.ground"))
            self.play(board.look_at_start(3.0))
            self.play(board.name_tangent(), board.fade_in("plot.line"))
            self.cue()
            self.play(write("line", "y = slope(a) thin x + b"))
        with self.beat("tangent.slope", **line, across=board.short, fall=-line["a"] * board.short):
            self.play(write("a", Maths("slope(a) = f'(ball(x_0)) = slope({a})", **line), paragraph=True))
            self.cue()
            self.play(board.draw_triangle(2.6))
        with self.beat("tangent.intercept", **line):
            self.play(board.clear_notes())
            self.play(board.look_wide(2.2))
            self.play(board.mark_intercept(Maths("b")))
            self.cue()
            self.play(write("b", "b = curve(f(x_0)) - slope(a) thin ball(x_0)", paragraph=True))
            numbers = Maths('"" = curve({f}) - slope({a:()}) dot ball({x:()})', **line)
            self.play(write("b_sum", numbers, indent=20))
            result = write("b_result", Maths('"" = {b}', **line), indent=20)
            self.play(result, board.mark_intercept(Maths("b = {b}", **line)))
            self.wait(1.2)
            self.play(write("line", board.equation(0)))

    def test_its_prediction(self, board: TangentBoard) -> None:
        with self.beat("tangent.short", **board.forecast(board.short)):
            self.play(board.clear_notes("panel.a", "panel.b"))
            self.play(board.look_at_start(1.6))
            self.play(*board.show_forecast())
            self.cue()
            self.play(board.to(2.4, ahead=board.short))
            self.wait(1)
        risen = board.forecast(board.too_long)
        with self.beat(
            "tangent.long", **board.forecast(board.long), further=board.too_long, risen=risen["real"]
        ):
            self.play(board.look_wide(1.6))
            self.play(board.to(2.4, ahead=board.long))
            self.cue()
            self.wait(1)
            self.cue()
            self.play(board.to(2.8, ahead=board.too_long))
            self.wait(1)
        stride = float(board.run.points[1, 0] - board.run.points[0, 0])
        with self.beat("tangent.modest", **board.forecast(stride), before=board.run.losses[0]):
            self.play(board.to(2.4, ahead=stride))
            self.play(board.look_at_run(1.4))
            self.wait(1)
        with self.beat("tangent.follow"):
            self.play(board.fade_out("plot.forecast", "panel.forecast"), board.hop(2.0))
            line, write = tangent_at(board.run, 1), board.working.write
            slope = write("a", Maths("slope(a) = f'(ball(x_1)) = slope({a})", **line), paragraph=True)
            height = Maths("b = curve(f(x_1)) - slope(a) thin ball(x_1) = {b}", **line)
            self.play(write("line", board.equation(1)), slope, board.label_slope())
            self.play(write("b", height, paragraph=True))
            self.wait(1)

    def shrink_and_stop(self, board: TangentBoard, percent: int, distance: float) -> None:
        stop = board.last
        still = stop - 4
        with self.beat("tangent.down"):
            self.play(board.clear_notes("panel.", "plot.line"), board.make_way_for_chart(1.0))
            self.play(*board.show_slopes(), board.fade_in("plot.stairs"))
            self.cue()
            self.play(board.step_to(4, 4.2))
        with self.beat("tangent.still", step=still):
            self.play(board.step_to(still, 2.4))
        with self.answer("tangent.never", percent=percent, zoom=board.zoom_for(still)):
            self.play(board.fade_out("plot.stairs"))
            self.play(board.look_at_end(2.4), board.chart_from(still, 2.4))
            self.play(board.mark_minimum(), board.measure_step(percent))
            self.play(board.hop(1.8))
        with self.beat("tangent.rule", tolerance=TOLERANCE):
            self.play(board.fade_out("plot.note_share"), board.chart_from(board.step, 1.2))
            self.play(board.show_tolerance(TOLERANCE, distance))
            self.cue()
            self.play(board.to(1.6, band=1.0))
        slope = abs(board.run.gradients[stop, 0])
        with self.beat("tangent.near", step=stop, distance=distance, slope=slope):
            self.play(board.step_to(stop, 4.2))
        with self.beat("tangent.summary"):
            self.play(board.clear_notes("chart.tolerance"))
            self.play(board.make_way_for_chart(1.8), board.chart_from(0, 1.8))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.stairs"), board.step_to(2, 2.6))
            self.cue()
            self.play(board.step_to(stop, 3.0))
            at = board.runner().place(stop)
            self.play(board.note("stop", Phrase("tangent.stop"), at, nudge=(0, -40)))
