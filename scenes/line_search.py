import math

from gd_core import Backtracking, descend
from gd_core.valleys import Valley
from gd_scenes.pictures.line_search import Runs, SearchBoard
from gd_video import LectureScene
from gd_video.stories import require

LOSS, START = "(x^2 + 10y^2)/2", (10, 1)
# Halved twice, it is the valley's stability limit: the case that Armijo's condition guards against.
FIRST_RATE = 0.8
# Far more than the usual share, whose line could not be told from a level one.
SHARE = 0.2


class LineSearch(LectureScene):
    """Trying rates along the step's line settles how far to go, but not which way."""

    def construct(self) -> None:
        search = Backtracking(c=SHARE)
        stalled = descend(LOSS, START, FIRST_RATE, 10, line_search=Backtracking(c=0))
        runs = Runs(
            stalled,
            descend(LOSS, stalled.points[-1], FIRST_RATE, 1, line_search=search),
            descend(LOSS, START, FIRST_RATE, 6, line_search=search),
            descend(LOSS, START, FIRST_RATE, 6, line_search="exact"),
            descend(LOSS, START, FIRST_RATE, 2, optimizer="cg"),
        )
        valley = require(self, Valley.of(stalled), stalled)
        hops = all(math.isclose(abs(y), START[1]) for y in stalled.points[:, 1])
        halvings = (stalled.rate(0), runs.freed.rate(0)) == (FIRST_RATE / 4, FIRST_RATE / 8)
        lucky = abs(runs.halved.points[-2, 1]) < 1e-9 and runs.halved.rate(5) > stalled.rate(0)
        require(self, min(START) > 0 and hops and halvings and lucky, runs.halved)
        board = SearchBoard(runs, valley, SHARE)
        self.add(board)
        self.title("line_search.heading", board.definition)

        self.look_along_the_line(board)
        self.backtrack(board, stalled.rate(0))
        self.demand_enough(board, runs)
        self.search_exactly(board, runs)
        self.choose_a_better_line(board)

    def look_along_the_line(self, board: SearchBoard) -> None:
        with self.beat("line_search.question"):
            self.play(board.point_downhill())
            self.cue()
            self.play(board.fade_in("plot.line", "plot.probe", "rate"), board.to(2.0, rate=FIRST_RATE))
            self.play(board.to(1.2, rate=0.6 * FIRST_RATE))
        with self.beat("line_search.curve"):
            self.play(
                board.make_room_for_the_chart(), board.to(1.2, rate=0.0), board.fade_out("plot.downhill")
            )
            self.play(board.fade_in("chart"))
            self.play(board.to(2.8, rate=FIRST_RATE, traced=FIRST_RATE))
            self.cue()
            self.play(board.define("term", (0.3, 0.86)), board.to(1.4, rate=FIRST_RATE / 3))

    def backtrack(self, board: SearchBoard, lr: float) -> None:
        with self.beat("line_search.bold", lr=FIRST_RATE):
            self.play(board.fade_in("chart.curve", opacity=0.25, seconds=1), board.to(1.0, rate=0.0))
            self.cue()
            self.play(board.fade_in("chart.level"), board.to(2.0, rate=FIRST_RATE))
            self.play(board.to(0.6, rejected=1.0))
        with self.beat("line_search.halve", second=2 * lr, third=lr):
            self.play(board.fade_out("chart.term"), board.to(1.4, rate=2 * lr), board.mark_the_halving(0))
            self.play(board.to(0.6, rejected=2.0))
            self.play(board.to(1.4, rate=lr), board.mark_the_halving(1))
            self.cue()
            self.play(board.define("backtracking", (0.36, 0.86)), board.to(1.2, step=1.0))
        with self.beat("line_search.stall", lr=lr, floor=board.floor):
            self.play(board.fade_out("chart", "rate", "plot.line", "plot.probe", "plot.rejected"))
            self.play(board.widen(), board.fade_in("plot.losses"))
            self.play(board.descend(4.4, first=1))
            self.cue()
            self.play(board.draw_the_floor())

    def demand_enough(self, board: SearchBoard, runs: Runs) -> None:
        predicted, actual = board.falls
        with self.beat("line_search.predict", predicted=predicted, actual=actual):
            self.play(board.fade_out("plot"))
            board.look_at_the_stall()
            self.play(board.fade_in("plot", "chart"))
            self.play(board.to(1.6, rate=runs.stalled.rate(0)))
            self.play(board.fade_in("chart.actual"))
            self.cue()
            self.play(board.draw_the_prediction())
        with self.beat("line_search.armijo", percent=round(100 * SHARE)):
            self.play(board.fade_in("chart.demand"))
            self.play(board.to(2.0, share=SHARE))
            self.play(board.fade_in("chart.demanded"))
            self.cue()
            self.play(board.fade_in("chart.passing", "condition"))
            self.play(board.to(0.8, rejected=3.0))
            self.wait(1.0)
        with self.beat("line_search.passes", lr=runs.freed.rate(0)):
            self.play(board.fade_out("chart.fall", "chart.actual", "chart.demanded"))
            self.play(board.trace_the_short_steps())
            self.cue()
            self.play(board.to(1.4, rate=runs.freed.rate(0)))
            self.play(board.to(1.2, step=1.0))
        with self.beat("line_search.afresh", lr=FIRST_RATE):
            self.play(board.fade_out("plot", "chart", "condition"))
            board.start_again(runs.halved)
            self.play(board.fade_in("plot", "rates"))
            self.play(board.descend(4.2))
            self.play(board.own_up_to_the_luck())
            self.cue()
            self.play(board.fade_in("trials"))
            self.wait(1.0)

    def search_exactly(self, board: SearchBoard, runs: Runs) -> None:
        best = runs.exact.rate(0)
        with self.beat("line_search.exact"):
            self.play(board.fade_out("plot", "rates", "trials"))
            board.look_at_the_first_line()
            self.play(board.fade_in("plot", "chart", "rate"))
            self.play(board.to(1.4, rate=1.6 * best))
            self.play(board.to(1.2, rate=best))
            self.play(board.define("lowest", (0.58, 0.36)))
        with self.beat("line_search.touches"):
            self.play(board.to(0.8, rate=0.0), board.fade_in("plot.contour"))
            self.play(board.to(2.0, rate=best))
            self.cue()
            self.play(board.to(1.0, step=1.0))
            self.play(board.turn_the_corner())
            self.wait(0.6)
        with self.beat("line_search.zigzag"):
            self.play(board.fade_out("chart", "rate", "plot.contour", "plot.line", "plot.probe"))
            self.play(board.widen(), board.fade_out("plot.corner"))
            self.play(board.fade_in("plot.turns"), board.descend(3.2, first=1))

    def choose_a_better_line(self, board: SearchBoard) -> None:
        with self.beat("line_search.round"):
            self.play(board.fade_out("plot.turns", "plot.run"))
            board.turn(step=1.0)
            self.play(board.fade_in("plot.run", "plot.contour", "plot.line"))
            self.play(board.squeeze(2.4))
            self.play(board.draw_the_radius())
            self.wait(0.6)
        with self.beat("line_search.mix"):
            self.play(board.fade_out("plot.square", "plot.line", "plot.contour"))
            self.play(board.to(2.0, plot=board.unsqueezed))
            self.cue()
            self.play(board.fade_in("plot.mix", "mix"))
            self.play(board.to(2.4, kept=1.0))
        with self.beat("line_search.moral"):
            self.play(board.fade_out("plot.mix", "plot.radius", "mix"))
            self.play(board.widen(top=320), board.fade_in("plot.conjugate"))
            self.play(board.to(1.4, leap=2.0))
            self.cue()
            self.play(board.descend(2.0, first=1))
            self.play(board.state_the_moral(), board.fade_in("plot.plain"))
