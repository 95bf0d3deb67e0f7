from gd_core import descend
from gd_core.facts import first_step_within
from gd_scenes.pictures.learning_rates import (
    CUT,
    HUGE,
    LARGE,
    NEAR,
    RIGHT,
    SMALL,
    ChartBoard,
    best_of,
    minimum_shown_by,
)
from gd_video import LectureScene
from gd_video.stories import require

# The diverging run is followed for only so many steps.
FEW = 4


class LearningRates(LectureScene):
    """Read the loss chart to tell whether a rate is too small or too large, and find a good one."""

    def construct(self) -> None:
        curve, start = "0.1x^2 + sqrt(1 + x^2)", -5
        runs = [descend(curve, start, lr, steps=30) for lr in (0.05, 0.8, 4, 10.5)]
        trials = [descend(curve, start, lr, steps=8) for lr in (0.03, 0.1, 0.3, 1, 3, 10)]
        board = ChartBoard(runs, require(self, minimum_shown_by(runs), *runs), example=trials[2])
        best = require(self, best_of(trials, board.limit), *runs)
        self.add(board)
        self.title("learning_rates.title")

        self.hide_the_curve(board)
        self.watch_each_ball(board)
        self.test_a_flat_chart(board)

        with self.beat("learning_rates.trials", steps=best.steps):
            self.play(board.fade_out(*board.showing("chart.line", "chart.name")))
            self.play(board.make_way_for_recipe(best.steps), board.add_to_recipe("apart"))
            for trial in trials:
                self.play(board.try_rate(trial))
            self.cue()
            self.play(board.add_to_recipe("briefly"))
        with self.beat("learning_rates.pick", lr=best.lr, limit=board.limit):
            self.play(*board.pick(best), board.add_to_recipe("fastest"))
            self.cue()
            self.play(board.recall_limit())
            self.wait(0.8)
            self.cue()
            self.play(board.add_to_recipe("watch"))
            self.wait(1.2)

    def hide_the_curve(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.heights"):
            self.play(board.take_steps(2, 2.8))
            self.cue()
            self.play(board.take_steps(board.shown.run.steps, 3))
        with self.beat("learning_rates.blind"):
            self.play(board.fade_out("plot.run", "chart.link"), *board.veil_curve())
            self.wait(1)
            self.cue()
            self.play(board.fade_out("plot", "veil"))
            self.play(board.enlarge_chart(board.shown.run.steps))
            self.play(board.step_to(0, 0.4))
            self.play(board.take_steps(board.shown.run.steps, 1.6))
        with self.beat("learning_rates.chart"):
            self.play(board.fade_out("chart.shown"), board.enlarge_chart(board.last, margin=200))
            for index in range(len(board.runs)):
                self.play(board.draw_line(index, 0.5 if index == HUGE else 1.2))
                self.play(board.name_line(index))

    def watch_each_ball(self, board: ChartBoard) -> None:
        small, right, large, huge = board.runs
        with self.beat("learning_rates.small", lr=small.lr, steps=small.steps, end=small.points[-1, 0]):
            self.play(board.fade_out(*board.showing("chart.line", "chart.name")))
            self.play(board.shrink_chart())
            self.turn_to(board, SMALL)
            self.cue()
            self.play(board.take_steps(small.steps, 4))
            self.play(board.judge())
        with self.beat(
            "learning_rates.right", lr=right.lr, near=first_step_within(right, NEAR), distance=NEAR
        ):
            self.turn_to(board, RIGHT)
            self.play(board.take_steps(right.steps, 4.4))
            self.play(board.judge())
        with self.beat("learning_rates.law", lr=right.lr, c=2 / board.limit, limit=board.limit):
            self.play(board.fit_parabola())
            self.cue()
            self.play(board.show_limit())
            self.wait(1)
        other, end = large.points[-2:, 0]
        with self.beat("learning_rates.large", lr=large.lr, loss=large.losses[-1], other=other, end=end):
            self.turn_to(board, LARGE)
            self.play(board.take_steps(large.steps, 5))
            self.play(board.judge())
        with self.beat("learning_rates.walls"):
            self.cue()
            self.play(board.to(3.6, probe=abs(end)))
        with self.beat("learning_rates.huge", lr=huge.lr, steps=FEW, loss=huge.losses[FEW]):
            self.turn_to(board, HUGE)
            self.play(board.make_room_for(FEW))
            self.cue()
            self.play(board.step_to(FEW, 3.6))
            self.play(board.judge())

    def turn_to(self, board: ChartBoard, index: int) -> None:
        if leaving := board.showing("plot.run", "chart.shown", "chart.link", "title"):
            self.play(board.fade_out(*leaving))
        self.play(*board.single_out(index))

    def test_a_flat_chart(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.flat"):
            self.play(board.fade_out("plot", *board.showing("chart.shown", "chart.link", "title")))
            self.play(board.enlarge_chart(board.last + board.AFTER_CUT))
            self.play(board.draw_line(RIGHT, 2.2), board.draw_line(LARGE, 2.2), board.name_flat_lines())
        with self.beat("learning_rates.cut", cut=CUT):
            self.play(board.mark_cut())
            self.cue()
            self.play(board.run_after_cut(LARGE))
            self.cue()
            self.play(board.run_after_cut(RIGHT))
        with self.beat("learning_rates.moral"):
            self.play(
                board.fade_out(*board.showing("chart.cut", "chart.line")),
                board.enlarge_chart(board.last, margin=500),
            )
            for index in (SMALL, RIGHT, LARGE, HUGE):
                self.play(
                    board.draw_line(index, 0.5 if index == HUGE else 1), board.name_line(index, advice=True)
                )
                if index != LARGE:
                    self.cue()
            self.wait(1.4)
