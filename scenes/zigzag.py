from gd_core import descend
from gd_core.facts.runs import first_step_within, parabola_of
from gd_core.problem import Problem
from gd_video import LectureScene
from gd_video.picture.lessons.zigzag import ZigzagBoard
from gd_video.stories.factor import derive_factor, state_factor
from gd_video.stories.own import tell
from gd_video.stories.running import run_on
from gd_video.stories.staging import look_at, tag_close_up
from gd_video.stories.steps import work_out
from gd_video.stories.verdict import title_for

NEAR = 0.01


class Zigzag(LectureScene):
    """Every step overshoots and the tangent flips from side to side, yet the ball converges."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.95, steps=200)
        parabola = parabola_of(run)
        if not (parabola and -1 < parabola.factor < 0 and run.steps > 4 and run.gradients[0].any()):
            tell(self, Problem((run,)))
            return
        board = ZigzagBoard(run, parabola)
        self.add(board)
        self.title(title_for(run))
        whole, near = board.view.window, first_step_within(run, NEAR)

        board.settle([*board.show_rule(), board.draw_tangent(), board.show_minimum()])
        with self.beat("zigzag.question"):
            pass
        with self.beat("zigzag.past", target=run.points[1, 0]):
            work_out(self, board, speed=1.3)
        with self.answer("zigzag.nearer", before=board.distances[0], after=board.distances[1]):
            self.play(board.aim(0.4), board.clear_notes())
            self.play(board.hop(1.2))
            self.play(board.measure(0), board.show_reach())
            self.play(board.measure(1))
        with self.beat("zigzag.flips"):
            self.play(board.clear_notes(), board.clear_arithmetic())
            self.play(board.show_positions(last=min(24, run.steps)))
            for _ in range(3):
                self.play(board.label_slope(), run_time=0.2)
                self.wait(0.4)
                self.play(board.aim(0.6), board.clear_notes())
                self.play(board.hop(0.6))

        derive_factor(self, board, parabola, "zigzag.derive")
        with self.beat("zigzag.factor", size=-parabola.factor, factor=parabola.factor):
            state_factor(self, board, parabola)
        with self.beat("zigzag.closing_in"):
            run_on(self, board, 24, seconds=3.6)

        if near and near - 8 > board.step:
            with self.beat("run.on", last=near - 8):
                self.play(board.to(0.6, chart=board.chart.window(near)))
                run_on(self, board, near - 8, seconds=1.4)
            with self.beat("zigzag.zoom"):
                self.wait(1)
                self.play(look_at(board, board.close_up(near - 8), 2), tag_close_up(board))
            with self.answer("zigzag.near", step=near, distance=NEAR):
                self.play(board.show_target(NEAR))
                run_on(self, board, near, seconds=3)
        with self.beat("zigzag.moral"):
            self.play(
                board.clear_notes("stretched"),
                look_at(board, whole),
                board.to(1.4, chart=board.chart.window()),
            )
            run_on(self, board, seconds=1.6)
