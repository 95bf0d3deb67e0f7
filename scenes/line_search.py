from gd_core import Backtracking, descend
from gd_core.valleys import Valley
from gd_scenes.pictures.line_search import CHART, WIDE, SearchBoard
from gd_video import LectureScene
from gd_video.stories import require

LOSS, START = "(x^2 + 10y^2)/2", (10, 1)
FIRST_RATE = 0.68
# Far more than the usual share, whose line could not be told from a level one.
SHARE = 0.3


class LineSearch(LectureScene):
    """Trying rates along the step's line settles how far to go, but not which way."""

    def construct(self) -> None:
        search = Backtracking(c=SHARE)
        halved = descend(LOSS, START, FIRST_RATE, 4, line_search=search)
        exact = descend(LOSS, START, FIRST_RATE, 12, line_search="exact")
        conjugate = descend(LOSS, START, FIRST_RATE, 2, optimizer="cg")
        valley = require(self, Valley.of(halved), halved)
        require(self, min(START) > 0 and exact.losses[1] > 0.4 * exact.losses[0], exact)
        board = SearchBoard(halved, exact, conjugate, valley, search)
        # Three trials: one is higher, one is only just lower, and one passes.
        tried = [loss / halved.losses[0] for _, loss in board.trials[0]]
        require(self, len(tried) == 3 and 0.85 < tried[1] < 1, halved)
        self.add(board)
        self.title("line_search.heading", board.definition)

        self.look_along_the_line(board)
        self.backtrack(board)
        self.search_exactly(board)
        self.choose_a_better_line(board)

    def look_along_the_line(self, board: SearchBoard) -> None:
        with self.beat("line_search.question"):
            self.play(board.point_downhill())
            self.cue()
            self.play(board.fade_in("plot.line", "plot.probe", "rate"), board.to(2.0, rate=FIRST_RATE))
            self.play(board.to(1.4, rate=0.6 * FIRST_RATE))
        with self.beat("line_search.curve"):
            self.play(
                board.make_room_for_the_chart(), board.to(1.2, rate=0.0), board.fade_out("plot.downhill")
            )
            self.play(board.fade_in("chart"))
            self.play(board.to(3.2, rate=FIRST_RATE, traced=FIRST_RATE))
            self.cue()
            self.play(board.define("term", (0.3, 0.86)), board.to(1.6, rate=FIRST_RATE / 3))

    def backtrack(self, board: SearchBoard) -> None:
        (_, high), (second, _), (third, _) = board.trials[0]
        before = float(board.runs[0].losses[0])
        with self.beat("line_search.bold", lr=FIRST_RATE, before=before, after=high):
            self.play(board.fade_in("chart.curve", opacity=0.25, seconds=1), board.to(1.0, rate=0.0))
            self.cue()
            self.play(board.fade_in("chart.level"), board.to(2.0, rate=FIRST_RATE))
            self.play(board.to(0.6, rejected=1.0))
        with self.beat("line_search.halve"):
            self.play(board.fade_out("chart.term"), board.to(2.2, rate=second))
            self.play(board.define("backtracking", (0.77, 0.18)), board.mark_the_halving())
        with self.beat("line_search.barely"):
            self.play(board.fade_out("chart.backtracking", "chart.halving"))
            self.play(board.look_closer(0, 2.4))
        with self.beat("line_search.armijo", percent=round(100 * SHARE)):
            self.play(board.fade_out("plot"))
            self.play(board.to(1.0, chart_box=WIDE), board.fade_in("chart.curve", opacity=0.5))
            self.play(board.draw_the_prediction())
            self.cue()
            self.play(board.fade_in("chart.demand"))
            self.play(board.to(2.0, share=SHARE))
            self.play(board.name_the_demand())
            self.wait(1.0)
            self.cue()
            self.play(board.fade_in("chart.passing"), board.define("condition", (0.66, 0.1)))
            self.play(board.to(0.8, rejected=2.0))
            self.wait(1.0)
        with self.beat("line_search.always"):
            self.play(
                board.fade_out("chart.fall"), board.fade_in("chart.curve"), board.trace_the_short_steps()
            )
        with self.beat("line_search.passes", lr=third):
            self.play(board.fade_out("chart.short", "chart.demanded", "chart.condition"))
            self.play(board.to(1.0, chart_box=CHART))
            self.play(board.fade_in("plot"))
            self.play(board.to(1.6, rate=third))
            self.play(board.to(1.4, step=1.0), board.fade_in("taken"))
        with self.beat("line_search.afresh"):
            for step in range(1, board.runs[0].steps):
                self.begin_search(board, step)
                for count, (rate, _) in enumerate(board.trials[step][1:], 1):
                    self.play(board.to(0.7, rejected=float(count), rate=rate))
                self.play(board.to(0.8, step=step + 1.0))

    def begin_search(self, board: SearchBoard, step: int) -> None:
        layers = ["plot.line", "plot.probe", "plot.rejected", *board.showing("chart.")]
        layers.remove("chart.axes")
        self.play(board.fade_out(*layers, seconds=0.2))
        board.turn(search=step, rejected=0.0, rate=FIRST_RATE)
        self.play(board.fade_in(*layers), board.look_closer(step, 0.6))

    def search_exactly(self, board: SearchBoard) -> None:
        exact = board.runs[1]
        best = exact.rate(0)
        with self.beat("line_search.exact"):
            self.play(board.fade_out("plot", "chart", "taken", "rate"))
            board.start_again()
            self.play(board.fade_in("plot", "chart", "rate"))
            self.play(board.to(1.6, rate=1.6 * best))
            self.play(board.to(1.4, rate=best))
            self.play(board.define("lowest", (0.58, 0.36)))
        with self.beat("line_search.touches"):
            self.play(board.to(0.8, rate=0.0), board.fade_in("plot.contour"))
            self.play(board.to(2.4, rate=best))
            self.cue()
            self.play(board.to(1.0, step=1.0))
            self.play(board.turn_the_corner())
            self.wait(0.8)
        with self.beat("line_search.zigzag", percent=round(100 * exact.losses[1] / exact.losses[0])):
            self.play(board.fade_out("chart", "rate", "plot.contour", "plot.line", "plot.probe"))
            self.play(board.widen(), board.fade_out("plot.corner"))
            self.play(board.fade_in("plot.turns", "plot.losses", "progress"))
            self.play(board.descend(4.0))

    def choose_a_better_line(self, board: SearchBoard) -> None:
        with self.beat("line_search.slide"):
            self.play(board.fade_out("plot.turns", "plot.losses", "progress", "plot.run"))
            board.turn(step=1.0)
            self.play(board.fade_in("plot.run", "plot.parallels"))
            self.play(board.to(2.6, slid=0.5))
            self.cue()
            self.play(board.to(1.8, slid=1.0))
            self.play(board.fade_in("plot.lowest"))
        with self.beat("line_search.mix"):
            self.play(board.fade_out("plot.parallels"), board.fade_in("plot.mix"))
            self.play(board.to(3.0, kept=board.beta))
            self.cue()
            self.play(board.name_the_mix())
            self.wait(1.6)
        with self.beat("line_search.two"):
            self.play(board.fade_out("plot.mix", "plot.lowest", "plot.run", "mix"))
            self.play(board.fade_in("plot.conjugate"))
            self.play(board.to(2.2, leap=2.0))
        with self.beat("line_search.moral"):
            self.play(board.widen(top=320), board.fade_in("plot.run"))
            self.play(board.descend(2.6))
            self.play(board.state_the_moral(), board.fade_in("plot.plain"))
