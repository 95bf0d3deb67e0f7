from gd_core import descend
from gd_core.facts import first_step_within, step_lengths, trend
from gd_core.frames import Chart
from gd_core.frames.text import Maths
from gd_scenes.pictures.tangent import TangentBoard, tangent_at
from gd_video import LectureScene
from gd_video.picture import show_target
from gd_video.stories import run_on, verdict_caption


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
            self.play(board.draw_tangent(), board.write("line", "y = slope(a) thin x + b"))
        with self.beat("tangent.slope", **line):
            self.play(board.note("x", Maths("x_0 = {x}", **line), (line["x"], line["f"]), colour="ball"))
            slope = Maths("slope(a) = f'(ball(x_0)) = slope({a})", **line)
            self.play(board.label_slope(), board.write("a", slope, paragraph=True))
        with self.beat("tangent.intercept", **line):
            self.play(board.extend_tangent(), board.write("b", "b = curve(f(x_0)) - slope(a) thin ball(x_0)"))
            self.wait(1)
            numbers = Maths('"" = curve({f}) - slope({a:()}) dot ball({x:()})', **line)
            self.play(board.write("b_sum", numbers, indent=20))
            self.play(board.write("b_result", Maths('"" = {b}', **line), indent=20))
            self.play(board.note("b", Maths("b = {b}", **line), (0, line["b"]), colour="slope"))
            self.play(board.write("line", board.equation(0)))
            self.wait(1)
        board.follow_tangent("line")

        with self.beat("tangent.question" if near else "tangent.follow"):
            self.play(board.clear_notes("panel.a", "panel.b"))
            self.play(board.follow_step(), board.show_stride(0.8))
            self.play(board.label_stride())
            self.wait(1)
            self.play(board.aim(0.4), board.clear_notes())
            self.play(board.hop(1.2))
        with self.beat(f"tangent.{trend(lengths[:4]) or 'follow'}"):
            self.play(board.show_lengths(Chart((lengths,)), last=near))
            for _ in range(min(3, run.steps - board.step)):
                self.play(board.hop(1.3))
            closer = max((near or 0) - 6, board.step)
            run_on(self, board, closer, seconds=1.8)
        whole = board.view.window
        if near and near > board.step and run.outcome.limit:
            with self.beat("tangent.closer"):
                self.wait(1.4)
                self.play(board.look_at(board.close_up(closer), 1.8), board.tag_close_up())
            with self.answer("tangent.near", step=near, distance=0.01):
                self.play(show_target(board, run.outcome.limit[0], 0.01))
                run_on(self, board, near, seconds=3.4)
        with self.beat("run.on", last=run.steps):
            self.play(board.clear_notes("stretched"), board.look_at(whole), board.chart.refit())
            run_on(self, board, seconds=1.6)
        self.say("tangent.moral" if run.verdict == "converged" else verdict_caption(board))
