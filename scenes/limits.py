from gd_core import descend
from gd_scenes.pictures.limits import GLOBAL, LOCAL, PLATEAU, SADDLE, LimitsBoard, Stalls
from gd_video import LectureScene
from gd_video.picture import take_steps
from gd_video.stories import require


class Limits(LectureScene):
    """A flat loss may mean a plateau, a saddle point, a local minimum or the global one."""

    def construct(self) -> None:
        slow = descend("x^4 - 60x^3 - x + 1", start=-20, lr=0.0001, steps=1000)
        balanced = descend("x^2 + (y^2 - 1)^2", start=(-2, 0), lr=0.1, steps=60)
        wells = [descend("x^4 - 2x^2 - 0.5x + 2", start=start, lr=0.03, steps=60) for start in (-1.6, 1.75)]
        stalls = require(self, Stalls.of(slow, balanced, *wells), slow)
        self.add(board := LimitsBoard(stalls))
        self.title("limits.title")

        with self.beat("limits.flat"):
            self.play(*board.finish_charts(3.4))
            self.wait(1)
        self.wait_on_plateau(board, stalls)
        self.nudge_off_saddle(board)
        self.compare_minima(board, stalls)
        self.sum_up(board)

    def open_case(self, board: LimitsBoard, case: int) -> None:
        """Show the landscape beside a run's chart, and play the run again."""
        self.play(board.clear(keep=f"chart{case}"))
        self.play(board.bring_chart(case))
        self.play(*board.show_land(case))
        self.play(board.run_leg(case, 0, 3, speeding=5 if case == PLATEAU else 2.6))

    def nudge(self, board: LimitsBoard, case: int, leg: int, seconds: float = 1.8) -> None:
        self.play(board.nudge(case, leg))
        self.play(board.run_leg(case, leg, seconds))

    def cross_plateau(self, board: LimitsBoard, seconds: float) -> None:
        """Hurry through the crawl in so many seconds, and slow down for the fall."""
        last = board.legs[PLATEAU][1].steps
        board.turn(leg0=1, step0=0.0)
        self.play(take_steps(board, max(last - 30, 0), seconds, "step0", speeding=0.7))
        self.play(take_steps(board, last, 1.8, "step0"))

    def wait_on_plateau(self, board: LimitsBoard, stalls: Stalls) -> None:
        slow, whole = stalls.legs[PLATEAU][0], board.dials[f"land{PLATEAU}"]
        with self.beat("limits.stuck", steps=slow.steps, x=slow.points[-1, 0]):
            self.open_case(board, PLATEAU)
            self.cue()
            self.play(board.name_stop(PLATEAU), board.name_minimum(PLATEAU))
            self.wait(0.8)
        with self.beat("limits.tilted", slope=slow.gradients[-1, 0]):
            self.play(board.fade_out("land0.name", "land0.minimum"))
            self.play(board.to(3, land0=board.close_up()))
            self.play(board.tag_close_up())
            self.wait(0.8)
        with self.beat("limits.patience", step=stalls.arrival, x=stalls.far_minimum):
            self.play(board.fade_out("stretched"), board.to(1.6, land0=whole), board.fit_chart(PLATEAU))
            self.play(board.fade_in("land0.name", "land0.minimum"))
            self.cross_plateau(board, 2.4)

    def nudge_off_saddle(self, board: LimitsBoard) -> None:
        with self.beat("limits.level"):
            self.open_case(board, SADDLE)
            self.cue()
            self.play(board.fit_chart(SADDLE))
            self.nudge(board, SADDLE, 1)
        with self.beat("limits.sideways"):
            self.nudge(board, SADDLE, 2, seconds=3)
            self.cue()
            self.play(board.name_stop(SADDLE), board.name_minimum(SADDLE))

    def compare_minima(self, board: LimitsBoard, stalls: Stalls) -> None:
        with self.beat("limits.returns"):
            self.open_case(board, LOCAL)
            self.cue()
            self.play(board.fit_chart(LOCAL))
            for leg in (1, 2):
                self.nudge(board, LOCAL, leg)
        with self.beat("limits.local"):
            self.play(board.clear_nudges(), board.to(2.6, land2=board.dials[f"land{GLOBAL}"]))
            self.play(board.name_stop(LOCAL))
            self.wait(0.8)
        with self.beat("limits.global"):
            self.open_case(board, GLOBAL)
            self.play(board.name_stop(GLOBAL), board.name_stop(LOCAL, on=GLOBAL))
        high, low = (round(stalls.legs[case][0].losses[-1], 2) for case in (LOCAL, GLOBAL))
        with self.beat("limits.alike", high=high, low=low):
            self.play(board.fit_chart(GLOBAL))
            for leg in (1, 2):
                self.nudge(board, GLOBAL, leg)
            self.cue()
            self.play(board.clear_nudges(), board.panel.clear())
            self.play(*board.compare_levels())

    def sum_up(self, board: LimitsBoard) -> None:
        with self.beat("limits.tests"):
            self.play(board.clear())
            self.play(*board.line_up(), board.back_to_stops())
            self.play(board.fill_row("gradient"))
            self.cue()
            nudged = SADDLE, LOCAL, GLOBAL
            self.play(*(board.nudge(case, 2) for case in nudged))
            self.play(*(board.run_leg(case, 2, 2.2) for case in nudged), board.fill_row("nudged"))
        with self.beat("limits.needs"):
            self.play(board.fill_row("needs"))
            self.cross_plateau(board, 0.6)
            self.cue()
            self.play(board.start_anew(), board.fade_out("land2.ball", "land2.nudge2"))
        with self.beat("limits.onward"):
            self.play(board.clear_nudges(), board.fade_out("land2.anew", *board.balls))
            self.play(board.back_to_stops())
            self.cue()
            self.play(board.fill_row("next"))
