from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.limits import CASES, LOCAL, OSCILLATION, PLATEAU, SADDLE, LimitsBoard, Stalls
from gd_video import LectureScene
from gd_video.stories import require


class Limits(LectureScene):
    """A flat loss has many possible causes, so change one thing and see whether the loss moves."""

    def construct(self) -> None:
        swinging = descend("100 sqrt(1 + x^2) - 100", start=-0.245, lr=0.0202, steps=500)
        slow = descend("x^4 - 60x^3 - x + 1", start=-0.3, lr=0.0002, steps=500)
        narrow = descend("(x^2 - 1)^2 + 2000y^2", start=(0.05, 0.031), lr=0.00049, steps=500)
        high = descend("x^4 - 2x^2 - 0.3x + 1.7", start=-1.53, lr=0.002, steps=500)
        stalls = require(self, Stalls.of(swinging, slow, narrow, high, new_starts=(-1.4, 1.6)), slow)
        self.add(board := LimitsBoard(stalls))
        self.title("limits.title")

        with self.beat("limits.flat"):
            self.play(*board.run_on(CASES, 3.4, stalls.steps))
            self.wait(0.6)
        with self.beat("limits.alike"):
            self.play(*board.draw_level())
            self.cue()
            self.play(*board.ask_causes())
        self.halve_the_rate(board, stalls)
        self.run_for_longer(board, stalls)
        self.start_again(board, stalls)
        with self.beat("limits.needs"):
            self.return_to_charts(board, LOCAL, ())
            self.play(*board.run_on(CASES, 3))
            self.cue()
            self.play(board.make_room())
            self.play(board.state(Phrase("limits.result")))
            self.wait(1.4)

    def single_out(self, board: LimitsBoard, case: int) -> None:
        self.play(board.fade_out(*(plot for plot in board.windows if plot != f"loss{case}")))
        self.play(board.enlarge(case))

    def return_to_charts(self, board: LimitsBoard, case: int, solved: tuple[int, ...]) -> None:
        """Line the charts up again. Those that are solved are dim, and the rest go back to their stall."""
        self.play(board.fade_out(f"land{case}"))
        self.play(board.put_back(case), board.rewind(*(other for other in CASES if other not in solved)))
        self.play(*board.show_charts(solved))

    def halve_the_rate(self, board: LimitsBoard, stalls: Stalls) -> None:
        with self.beat("limits.halve"):
            self.play(*board.begin("halved", CASES))
            self.cue()
            self.play(*board.run_on(CASES, 3))
            self.wait(0.8)
        with self.beat("limits.oscillates"):
            self.single_out(board, OSCILLATION)
            self.play(board.uncover(OSCILLATION), board.rewind(OSCILLATION, step=stalls.steps - 4))
            self.play(*board.run_on([OSCILLATION], 3.2, stalls.steps), board.name_cause(OSCILLATION))
        with self.beat("limits.settles"):
            self.play(*board.run_on([OSCILLATION], 1.8, stalls.steps + 1))
            self.play(*board.run_on([OSCILLATION], 1.4))

    def run_for_longer(self, board: LimitsBoard, stalls: Stalls) -> None:
        rest, slow = (PLATEAU, SADDLE, LOCAL), stalls.runs[PLATEAU]
        with self.beat("limits.longer"):
            self.return_to_charts(board, OSCILLATION, (OSCILLATION,))
            self.play(*board.begin("more_steps", rest))
            self.cue()
            self.play(*board.run_on(rest, 3.6))
            self.wait(0.8)
        slope, first = stalls.slope, slow.gradients[0, 0]
        with self.beat("limits.crawls", slope=slope, first=first, length=-slope * slow.lr):
            self.single_out(board, PLATEAU)
            self.play(board.uncover(PLATEAU), board.rewind(PLATEAU, step=0))
            self.play(*board.run_on([PLATEAU], 2.4, stalls.steps), board.name_cause(PLATEAU))
            self.play(board.name_slope())
            self.wait(0.8)
        with self.beat("limits.crosses", most=stalls.rate_beyond_plateau):
            self.play(*board.run_on([PLATEAU], 3.4))
        with self.beat("limits.beside"):
            self.play(board.fade_out("land1", "loss1"))
            board.settle([board.put_back(PLATEAU), board.enlarge(SADDLE), board.rewind(SADDLE, step=0)])
            self.play(board.uncover(SADDLE), board.fade_in("loss2"))
            self.play(*board.run_on([SADDLE], 2.2, 5), board.name_zigzag())
            self.cue()
            self.play(*board.run_on([SADDLE], 2, stalls.steps, speeding=3))
            self.play(board.name_cause(SADDLE), board.name_saddle())
        with self.beat("limits.creeps"):
            self.play(board.name_largest_rate())
            self.wait(0.8)
            self.cue()
            self.play(*board.run_on([SADDLE], 3.4))

    def start_again(self, board: LimitsBoard, stalls: Stalls) -> None:
        with self.beat("limits.restart"):
            self.play(board.fade_out("land2", "loss2"))
            board.settle([board.put_back(SADDLE), board.enlarge(LOCAL, wide=True), board.rewind(LOCAL)])
            self.play(board.fade_in("loss3"))
            self.play(*board.begin("new_starts", [LOCAL]))
            for starts in (2, 3):
                self.cue()
                self.play(*board.run_on([LOCAL], 1.6, starts * stalls.steps))
                self.wait(0.6)
        with self.beat("limits.valleys"):
            self.play(board.enlarge(LOCAL), board.rewind(LOCAL, step=0))
            self.play(board.uncover(LOCAL))
            self.play(*board.run_on([LOCAL], 1.6, stalls.steps, speeding=2), board.name_cause(LOCAL))
            self.play(board.name_minimum("minimum", 0))
            self.wait(0.6)
            self.cue()
            for starts in (2, 3):
                self.play(*board.run_on([LOCAL], 1.6, starts * stalls.steps, speeding=2))
        with self.beat("limits.again"):
            self.play(board.name_minimum("global", -1))
            self.cue()
            self.play(board.mark_flats())
            self.wait(1)
        board.hide("loss3.flats")
