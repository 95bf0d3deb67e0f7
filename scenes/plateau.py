from gd_core import descend
from gd_core.frames import Chart
from gd_core.frames.text import Phrase
from gd_scenes.pictures.plateau import (
    Crossing,
    close_up,
    creep,
    mark_flattest,
    mark_ground,
    mark_landing,
    near_miss,
)
from gd_video import CurveBoard, LectureScene
from gd_video.picture import magnify, power_for, put_away, step_length
from gd_video.stories import first_steps, open_chart, require, run_on


class Plateau(LectureScene):
    """Flat ground stalls the ball far from the minimum."""

    def construct(self) -> None:
        slow = descend("x^4 - 8x^3", start=-3, lr=0.001, steps=35)
        fast = descend("x^4 - 8x^3", start=-3, lr=0.01, steps=35)
        crossing = require(self, Crossing.of(slow, fast), slow, fast)
        board = CurveBoard([slow, fast])
        self.add(board)
        self.title("title.plateau")

        mark_ground(board, crossing)
        self.say("plateau.ground", flat=crossing.flattest, minimum=round(fast.points[-1, 0], 4))
        first_steps(self, board)
        self.crawl(board, crossing)
        self.escape(board, crossing)
        self.admit_luck(board, crossing)
        self.wait_it_out(board, steps=1000)

    def crawl(self, board: CurveBoard, crossing: Crossing) -> None:
        with self.beat("plateau.crawl"):
            open_chart(self, board)
            run_on(self, board, crossing.leaves // 3, seconds=2)
            last = crossing.leaves - 2
            power = max(power_for(board, index, last) for index in (0, 1))  # One for both, to compare steps.
            # The insets have tangents of their own, and two bright sets would bury the plateau.
            for index in (0, 1):
                self.play(
                    magnify(board, index, last, power), board.fade_in(f"plot.slope{index}", opacity=0.25)
                )
            run_on(self, board, last, seconds=4)

    def escape(self, board: CurveBoard, crossing: Crossing) -> None:
        with self.beat(
            "plateau.escape", name=board.readouts.names[1], to=board.runs[1].points[crossing.arrives, 0]
        ):
            self.play(put_away(board), board.fade_in("plot.slope0", "plot.slope1"))
            run_on(self, board, crossing.leaves, seconds=0.8)
            run_on(self, board, crossing.arrives)
        slow, fast = board.runs
        with self.answer(
            "plateau.standing", steps=board.last, slow=slow.points[-1, 0], fast=fast.points[-1, 0]
        ):
            run_on(self, board, seconds=2.4)

    def admit_luck(self, board: CurveBoard, crossing: Crossing) -> None:
        """Close in on the flat stretch. If a slightly smaller rate would have stuck there too, say so."""
        fast = board.runs[1]
        miss = near_miss(fast, crossing.flattest)
        with self.beat("plateau.jump" if miss else "plateau.closer", flat=crossing.flattest):
            self.play(board.widen(close_up(board, crossing), 1.6), board.tag_close_up())
            if miss:
                self.play(mark_flattest(board, crossing), *mark_landing(board, fast, "run1", 1))
        if miss:
            with self.beat("plateau.luck", less=miss.lr, flat=crossing.flattest, steps=miss.steps):
                self.play(*mark_landing(board, miss, "muted", -1))
                self.wait(1)
                self.play(creep(board, miss))

    def wait_it_out(self, board: CurveBoard, steps: int) -> None:
        """Fast-forward, then draw back to show how far there is still to go."""
        whole, least = board.stages[0].window, float(board.runs[1].losses[-1])
        later = board.run.continued(steps)
        stuck = later.verdict == "plateau"
        with self.beat("plateau.later", name=board.readouts.names[0], steps=steps):
            self.play(board.clear_notes(), board.fade_out("chart", "readouts", *board.layers_of(1)))
            board.continue_first(steps)
            chart = board.show_chart(Chart((later.losses,)))
            board.chart.mark_level(least, Phrase("label.minimum"))
            self.play(chart, board.fade_in("readouts"))
            run_on(self, board, seconds=3.6)
            self.play(board.write("length", step_length(later, later.steps)))
        with self.beat("plateau.moral" if stuck else "plateau.free", x=later.points[-1, 0], steps=steps):
            self.play(board.widen(whole, 1.6), board.fade_out(*board.showing("stretched", "plot.flattest")))
            self.play(board.fade_in("plot.note_minimum", "plot.note_flat"))
