from gd_core import Backtracking, descend
from gd_core.frames import STYLES
from gd_core.frames.text import Phrase
from gd_core.valleys import Valley
from gd_scenes.pictures.line_search import Runs, SearchBoard
from gd_video import LectureScene
from gd_video.stories import require

LOSS, START = "(x^2 + 10y^2)/2", (10, 1)
# Halved once, it lands barely lower than the start: the trial that Armijo's condition is there to reject.
FIRST_RATE = 0.7
# More than the usual share, whose line could not be told from a level one.
SHARE = 0.25
STEPS = 12
# Seconds in which to take in a result before the picture moves on.
READING = 0.8


class LineSearch(LectureScene):
    """Trying rates along the step's line finds how far to go, but a fast run needs good lines too."""

    def construct(self) -> None:
        runs = Runs(
            descend(LOSS, START, FIRST_RATE, STEPS, line_search=Backtracking(c=SHARE)),
            descend(LOSS, START, FIRST_RATE, STEPS, line_search="exact"),
            descend(LOSS, START, FIRST_RATE, 2, optimizer="cg"),
        )
        valley = require(self, Valley.of(runs.armijo) if runs.bear_out_the_story() else None, runs.armijo)
        self.add(board := SearchBoard(runs, valley, SHARE))
        self.title("line_search.heading", board.definition)

        self.backtrack(board)
        self.demand_enough(board)
        self.search_exactly(board, runs)
        self.choose_a_better_line(board, runs)

    def backtrack(self, board: SearchBoard) -> None:
        with self.beat("line_search.question"):
            self.play(board.point_downhill())
            self.cue()
            self.play(board.fade_in("plot.line", "plot.probe", "rate"), board.to(2.0, rate=FIRST_RATE))
            self.play(board.to(1.2, rate=0.6 * FIRST_RATE))
        with self.beat("line_search.curve"):
            self.play(board.make_room(), board.to(1.2, rate=0.0), board.fade_out("plot.downhill"))
            self.play(board.fade_in("chart"))
            self.play(board.to(2.8, rate=FIRST_RATE, traced=1.0))
            self.cue()
            self.play(board.define("term"), board.to(1.4, rate=0.2))
        with self.beat("line_search.bold"):
            self.play(board.fade_out("plot.probe", "chart.probe", "chart.term", "rate"))
            self.play(
                board.fade_in("chart.curve", opacity=0.45, seconds=1),
                board.fade_in("chart.level", "chart.level_name"),
            )
            self.cue()
            self.play(board.try_rate(1))
            self.wait(READING)
        with self.beat("line_search.halve"):
            self.play(board.try_rate(2))
            self.play(*board.close_in())
            self.play(board.define("backtracking"))
            self.cue()
            self.play(board.measure_the_fall())
            self.wait(READING)

    def demand_enough(self, board: SearchBoard) -> None:
        with self.beat("line_search.predict"):
            self.play(board.fade_out("chart.backtracking"), board.look_lower())
            self.play(board.draw_the_tangent())
            self.cue()
            self.play(board.draw_the_prediction())
            self.wait(READING)
        with self.beat("line_search.armijo", percent=round(100 * SHARE)):
            self.play(board.fade_in("chart.demand"), board.fade_out("chart.level_name"))
            self.play(board.to(2.6, share=SHARE))
            self.cue()
            self.play(*board.state_the_condition())
            self.cue()
            self.play(board.to(1.2, judged=2.0))
            self.wait(READING)
        with self.beat("line_search.passes"):
            self.play(board.fade_out("chart.fall", "chart.actual", "chart.demanded"))
            self.play(board.trace_the_short_steps())
            self.cue()
            self.play(board.try_rate(3))
            self.play(board.to(1.2, step=1.0))
            self.wait(READING)
        with self.beat("line_search.afresh"):
            self.play(board.fade_out("plot", "chart"))
            self.play(board.open_lane("armijo", 195, 525), board.list_the_trials())
            self.cue()
            self.play(board.descend("armijo", 7.0))
            self.wait(READING)

    def search_exactly(self, board: SearchBoard, runs: Runs) -> None:
        with self.beat("line_search.touches"):
            self.play(board.close_lane("armijo"), board.fade_out("searches"))
            self.play(board.look_at_the_first_line())
            self.play(board.define("lowest"), board.fade_in("plot.contour"))
            self.play(board.to(2.8, rate=runs.exact.rate(0)))
            self.cue()
            self.play(board.to(1.0, step=1.0), board.fade_out("plot.probe"))
            self.cue()
            self.play(board.turn_the_corner())
            self.wait(READING)
        with self.beat("line_search.zigzag"):
            self.play(board.fade_out("plot", "chart", "rate"))
            self.play(board.open_lane("exact", 215, 850, first=1), board.write_the_losses())
            self.play(board.descend("exact", 5.4))
            percent = round(100 * (1 - runs.exact.losses[1] / runs.exact.losses[0]))
            self.play(board.write_below(Phrase("line_search.removes", percent=percent), "curve"))
            self.wait(READING)

    def choose_a_better_line(self, board: SearchBoard, runs: Runs) -> None:
        with self.beat("line_search.round"):
            self.play(board.close_lane("exact"), board.fade_out("below"))
            self.play(board.open_lane("conjugate", 200, 840, first=1, headed=False))
            self.play(board.mark_the_first_line())
            self.title("line_search.heading", Phrase("line_search.squeezed"))
            self.play(board.squeeze(3.0))
            self.cue()
            self.play(board.draw_the_radius())
            self.wait(READING)
        with self.beat("line_search.stretch"):
            self.play(board.fade_out("conjugate.square"))
            self.play(board.squeeze(3.0, undo=True))
            self.title("line_search.heading", board.definition)
            self.cue()
            self.play(board.name_the_lines())
            self.wait(READING)
        with self.beat("line_search.mix"):
            self.play(board.fade_out("conjugate.touched", "conjugate.names"))
            self.play(board.show_the_mix())
            self.cue()
            self.play(board.to(4.0, mixed=runs.share))
            self.cue()
            self.play(board.state_the_share())
            self.wait(2 * READING)
        with self.beat("line_search.moral"):
            self.play(board.fade_out("conjugate", "share"))
            board.hide("exact.losses", "conjugate.mix", "conjugate.aim")
            self.play(board.open_lane("exact", 195, 495), board.open_lane("conjugate", 568, 868))
            self.play(board.descend("exact", 3.0))
            self.cue()
            self.play(board.descend("conjugate", 2.0))
            self.play(board.write_below(Phrase("line_search.bound"), STYLES["cg"].colour))
            self.wait(READING)
