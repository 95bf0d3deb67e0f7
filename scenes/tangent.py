from gd_core import descend
from gd_core.facts.runs import first_step_within, step_lengths, trend
from gd_core.frames.chart import Chart
from gd_core.frames.text import Maths, Phrase
from gd_video import LectureScene
from gd_video.stories.running import run_on
from gd_video.stories.verdict import verdict_caption
from gd_video.views.lessons.tangent import TangentBoard, tangent_at


class Tangent(LectureScene):
    """The tangent's equation at every step, and why the ball stops by itself."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.2, steps=200)
        board = TangentBoard(run)
        self.add(board)
        self.title("tangent.title")
        line, lengths = tangent_at(run, 0), step_lengths(run)
        near = first_step_within(run, 0.01)

        with self.beat("tangent.line"):
            self.play(board.draw_tangent(), board.write("line", "y = slope(a) thin x + b", 4.35))
        with self.beat("tangent.slope", **line):
            self.play(
                board.label_slope(), board.write("a", Maths("slope(a) = f'(x) = slope({a})", **line), 5.6)
            )
        with self.beat("tangent.intercept", **line):
            self.play(
                board.extend_tangent(), board.write("b", "b = curve(f(x)) - slope(a) thin ball(x)", 6.7)
            )
            self.wait(1)
            numbers = Maths('"" = curve({f}) - slope({a:()}) dot ball({x:()})', **line)
            self.play(board.write("b_sum", numbers, 7.7, indent=20))
            self.play(board.write("b_result", Maths('"" = {b}', **line), 8.7, indent=20))
            self.play(board.note("b", Maths("b = {b}", **line), (0, line["b"]), colour="slope"))
            self.play(board.write("line", board.equation(0)))
        board.follow_tangent("line", 4.35)

        with self.beat("tangent.question" if near else "tangent.follow"):
            self.play(board.clear_notes("panel.a", "panel.b"))
            run_on(self, board, 1)
        with self.beat(f"tangent.{trend(lengths[:4]) or 'follow'}"):
            self.play(board.show_chart(Chart((lengths,)), Phrase("tangent.chart"), last=near))
            run_on(self, board, 4)
        if near and near > board.step:
            with self.answer("tangent.near", step=near, distance=0.01):
                run_on(self, board, near, seconds=4)
        with self.beat("run.on", last=run.steps):
            self.play(board.to(0.8, chart=board.chart.window()))
            run_on(self, board, seconds=3)
        with self.beat("tangent.moral" if run.verdict == "converged" else verdict_caption(board)):
            pass
