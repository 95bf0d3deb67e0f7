from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.limits import CASES, LOCAL, OSCILLATION, PLATEAU, SADDLE, LimitsBoard, Stalls
from gd_video import LectureScene
from gd_video.stories import require


class Limits(LectureScene):
    """A flat loss may mean an oscillation, a plateau, a saddle point or a local minimum."""

    def construct(self) -> None:
        swinging = descend("10 sqrt(1 + x^2) - 10", start=-1.1, lr=0.22, steps=30)
        slow = descend("x^4 - 60x^3 - x + 1", start=-0.39, lr=0.0001, steps=1000)
        balanced = descend("x^2 + (y^2 - 1)^2", start=(-2, 0), lr=0.1, steps=30)
        high = descend("x^4 - 2x^2 - 0.5x + 1.52", start=-1.7, lr=0.03, steps=30)
        stalls = require(self, Stalls.of(swinging, slow, balanced, high), slow)
        self.add(board := LimitsBoard(stalls))
        self.title("limits.title")

        with self.beat("limits.flat"):
            self.play(*board.finish_charts(3))
            self.wait(0.8)
        with self.beat("limits.gradients"):
            self.play(board.clear())
            self.play(*board.open_sizes())
            self.play(*board.finish_charts(2.6))
            self.cue()
            self.play(*board.describe("levels_off", OSCILLATION, PLATEAU))
            self.cue()
            self.play(*board.describe("keeps_shrinking", SADDLE, LOCAL))
            self.wait(0.8)
        self.read_slopes(board, stalls)
        self.nudge_and_restart(board)
        self.sum_up(board)

    def ask_about(self, board: LimitsBoard, case: int) -> None:
        """Chart a run's slope, beside a card that hides its curve."""
        self.play(board.clear())
        self.play(*board.open_slope(case))
        self.play(board.run_leg(case, "run", 3, speeding=1))
        self.wait(1.2)

    def uncover(self, board: LimitsBoard, case: int, seconds: float) -> None:
        self.play(board.fade_out("card", f"slope{case}"))
        self.play(*board.open_case(case))
        self.play(board.run_leg(case, "run", seconds))
        self.play(board.name_stop(case))
        self.wait(0.6)

    def nudge(self, board: LimitsBoard, case: int, leg: str, seconds: float = 1.4) -> None:
        self.play(board.nudge(case, leg))
        self.play(board.run_leg(case, leg, seconds))

    def read_slopes(self, board: LimitsBoard, stalls: Stalls) -> None:
        with self.beat("limits.flips"):
            self.ask_about(board, OSCILLATION)
        with self.beat("limits.oscillates"):
            self.uncover(board, OSCILLATION, 2.6)
            self.cue()
            self.play(board.fade_out("land0.name"), board.fit_chart(OSCILLATION, "cure"))
            self.play(board.run_leg(OSCILLATION, "cure", 1.8))
        with self.beat("limits.steady", slope=stalls.legs[PLATEAU]["run"].gradients[-1, 0]):
            self.ask_about(board, PLATEAU)
        with self.beat("limits.crawls", steps=round(stalls.legs[PLATEAU]["cure"].steps, -3)):
            self.uncover(board, PLATEAU, 1.8)
            self.cue()
            self.play(board.fit_chart(PLATEAU, "cure"))
            self.play(board.run_leg(PLATEAU, "cure", 2.2, speeding=0.7))
        with self.beat("limits.capped", most=stalls.largest_rate):
            self.play(board.fade_out("land1.name", "loss1"))
            self.play(board.show_valley())
            self.play(board.name_valley(), board.run_leg(PLATEAU, "rest", 2.4, speeding=1))
            self.cue()
            self.play(board.write_cap())
            self.wait(1)

    def nudge_and_restart(self, board: LimitsBoard) -> None:
        with self.beat("limits.nudged"):
            self.play(board.clear())
            self.play(*board.pair_up("loss"))
            self.cue()
            self.play(board.fit_chart(SADDLE, "nudge"), board.fit_chart(LOCAL, "nudge"))
            self.nudge(board, SADDLE, "nudge")
            self.cue()
            for leg in ("back", "nudge"):
                self.nudge(board, LOCAL, leg, 1)
        with self.beat("limits.kinds"):
            self.play(board.clear())
            self.play(*board.pair_up("land"))
            self.play(board.name_stop(SADDLE))
            self.nudge(board, SADDLE, "nudge")
            self.cue()
            self.play(board.name_stop(LOCAL))
            for leg in ("back", "nudge"):
                self.nudge(board, LOCAL, leg, 1)
        with self.beat("limits.restart"):
            self.play(board.fade_out("land2", "land3.nudge", "land3.ball"))
            self.play(*board.make_room_to_restart())
            self.play(board.fade_in("land3.ball"), board.run_leg(LOCAL, "cure", 2.2))
            self.cue()
            self.play(board.name_global())
            self.wait(0.8)

    def sum_up(self, board: LimitsBoard) -> None:
        with self.beat("limits.tests"):
            self.play(board.clear())
            self.play(*board.line_up())
            self.play(board.fill_row("gradient"))
            self.wait(1.6)
            self.cue()
            self.play(*(board.nudge(case, "nudge") for case in CASES), board.explain_rings())
            self.play(*(board.run_leg(case, "nudge", 2) for case in CASES), board.fill_row("nudge"))
            self.wait(1)
        with self.beat("limits.needs"):
            self.play(board.fade_out(*(f"land{case}.nudge" for case in CASES)))
            self.play(*(board.run_leg(case, "cure", 3) for case in CASES), board.fill_row("cure"))
            self.cue()
            self.play(board.state(Phrase("limits.result")))
            self.wait(1.6)
