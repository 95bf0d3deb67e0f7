from gd_core import descend
from gd_core.facts import first_step_within, parabola_of
from gd_scenes.pictures.zigzag import ZigzagBoard
from gd_video import LectureScene
from gd_video.stories import derive_factor, require, run_on, state_factor, title_for, work_out

NEAR = 0.01


class Zigzag(LectureScene):
    """Every step overshoots and the tangent flips from side to side, yet the ball converges."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.95, steps=200)
        parabola = require(self, parabola_of(run), run)
        require(self, -1 < parabola.factor < 0 and run.steps > 4 and run.gradients[0].any(), run)
        board = ZigzagBoard(run, parabola)
        self.add(board)
        self.title(title_for(run))
        whole, near = board.view.window, first_step_within(run, NEAR)

        board.settle([*board.arithmetic.show_rule(), board.draw_tangent(), board.show_minimum()])
        self.say("zigzag.question")
        with self.beat("zigzag.past", target=run.points[1, 0]):
            work_out(self, board, speed=1.3)
        with self.answer("zigzag.nearer", before=board.distances[0], after=board.distances[1]):
            self.play(board.aim(0.4), board.clear_notes())
            self.play(board.hop(1.2))
            self.play(board.measure(0), board.show_reach())
            self.play(board.measure(1))
        with self.beat("zigzag.flips"):
            self.play(board.clear_notes(), board.arithmetic.clear())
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
                self.play(board.chart.refit(near, 0.6))
                run_on(self, board, near - 8, seconds=1.4)
            with self.beat("zigzag.zoom"):
                self.wait(1)
                self.play(board.look_at(board.close_up(near - 8), 2), board.tag_close_up())
            with self.answer("zigzag.near", step=near, distance=NEAR):
                self.play(board.show_target(NEAR))
                run_on(self, board, near, seconds=3)
        with self.beat("zigzag.moral"):
            self.play(board.clear_notes("stretched"), board.look_at(whole), board.chart.refit())
            run_on(self, board, seconds=1.6)
