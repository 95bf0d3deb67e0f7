import math

import numpy as np

from gd_core import descend
from gd_core.facts import Feature, features, nearest
from gd_core.frames.text import Phrase
from gd_scenes.pictures.limits import (
    close_up,
    label_stall,
    lowest_in_view,
    shade_plateau,
    show_lens,
    show_slopes,
    stalls_of,
)
from gd_video import CurveBoard, LectureScene
from gd_video.picture import STEP, ghost, name_place, rate_of, step_length
from gd_video.stories import cut_to, require, run_on, verdict_caption

TITLE = "limits.title"
# In lengths of the first run.
LONGEST_WAIT = 20


class Limits(LectureScene):
    """A slope near zero may be a plateau, a saddle or a local minimum."""

    def construct(self) -> None:
        # No term has a slope at 0, so the saddle there is exact.
        shelf, drop = "(x/12)^20 - 0.04(x - tanh(x))", "4 tanh(x^3/12)"
        pits = "x^4 exp(-(x - 3.2)^2)/50 + x^4 exp(-(x - 7.5)^2/2)/600"
        curve = f"{shelf} - {drop} - ({pits})"
        runs = [descend(curve, start=start, lr=0.1, steps=200) for start in (-12.8, -1.9, 1.7)]
        slow = descend("x^4 - 60x^3 - x + 1", start=-20, lr=0.0001, steps=1000)
        board = CurveBoard(runs, window=(-14, 10.5, -13, 11), readouts=False)
        stalls = require(self, stalls_of(board), *runs)
        self.add(board)
        self.title(TITLE, rate_of(runs[0]))

        show_slopes(board)
        self.say("limits.question")
        with self.answer("limits.stopped"):
            run_on(self, board, seconds=2.6)
        self.name_stalls(board, stalls)

        second = CurveBoard(slow)
        with self.beat("limits.how_long"):
            cut_to(self, board, second, TITLE)
        self.outwait(second, mark=44)
        with self.beat("limits.moral"):
            self.compare_stops(second, slow.steps)

    def name_stalls(self, board: CurveBoard, stalls: list[Feature]) -> None:
        """Name each place in turn, with the test that tells it from the others."""
        for index, place in enumerate(stalls):
            with self.beat(f"limits.{place.kind}", x=place.x, slope=board.runs[index].gradients[-1, 0]):
                self.play(*board.focus(index), board.to(0.4, slope=0.0))
                if place.kind == "plateau":
                    self.play(shade_plateau(board, index, place))
                self.play(label_stall(board, index, place))
                self.play(show_lens(board, index, place))
            if place.kind == "saddle":
                self.say("limits.way_round")
        with self.beat("limits.lower"):
            self.play(*board.focus(None))
            lowest = lowest_in_view(board)
            self.play(*name_place(board, "lower", Phrase("limits.label_lower"), lowest, nudge=(-130, 30)))

    def outwait(self, board: CurveBoard, mark: float) -> None:
        """Run to the end, where the ball may seem done, and then on until it passes the `mark`."""
        run = board.run
        stuck = run.verdict == "plateau"
        x, slope = run.points[-1, 0], run.gradients[-1, 0]
        with self.answer(Phrase("limits.stuck", steps=run.steps, x=x) if stuck else verdict_caption(board)):
            self.play(board.show_chart(), board.draw_tangent())
            run_on(self, board, seconds=2.4)
        later = run.continued(min(LONGEST_WAIT * run.steps, 100_000))
        passed = np.flatnonzero((later.points[:, 0] - mark) * (x - mark) < 0)
        if not (stuck and len(passed) and passed[-1] > run.steps):
            return
        step, whole = int(passed[passed > run.steps][0]), board.view.window
        with self.beat("limits.not_level", slope=slope):
            self.play(board.look_at(close_up(board), 2.6), board.tag_close_up())
            self.play(board.label_slope())
            self.wait(1)
        with self.beat("limits.tiny_step", length=run.lr * abs(slope)):
            self.play(board.write("length", step_length(run, run.steps)))
        minima = [
            place for place in features(board.objective, whole.left, whole.right) if place.kind == "minimum"
        ]
        goal = nearest(minima, mark, whole.width / 20)
        caption = Phrase(
            "limits.arrives" if goal else "limits.escape", step=step, mark=mark, x=goal and goal.x
        )
        with self.answer(caption):
            self.play(
                board.clear_notes("panel.length", "stretched"), board.fade_out("chart"), board.look_at(whole)
            )
            board.continue_first(run.steps * math.ceil(step / run.steps))
            label, here = Phrase("limits.label_plateau"), board.runner().place(run.steps)
            self.play(board.show_chart(), board.note("plateau", label, here, colour="ball", nudge=(0, 50)))
            run_on(self, board, step, seconds=3.2)

    def compare_stops(self, board: CurveBoard, paused: int) -> None:
        """Mark where the ball seemed to stop, at step `paused`, and go on to ground that is as flat."""
        if board.step <= paused:
            return
        slopes = board.run.gradients[:, 0]
        run_on(
            self, board, board.step + int(np.argmax(np.abs(slopes[board.step :]) <= abs(slopes[paused]))), 1.2
        )
        self.play(
            board.reveal("plot.paused", ghost(board.runner().place(paused), slopes[paused]), depth=STEP)
        )
