from gd_core import Backtracking, descend
from gd_core.valleys import Valley
from gd_scenes.pictures.line_search import Runs, SearchBoard, until_near
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

LOSS, START = "(x^2 + 10y^2)/2", (10, 1)
# Halved twice, it is just under the stability limit: the case that Armijo's condition guards against.
FIRST_RATE = 0.78
# More than the usual share, whose line could not be told from a level one.
SHARE = 0.25
# The step of the wasteful run that is looked at closely.
HOP = 9
# Seconds in which to take in a result before the picture moves on.
READING = 0.8


class LineSearch(LectureScene):
    """Trying rates along the step's line finds how far to go, but looks only one step ahead."""

    def construct(self) -> None:
        lax = until_near(descend(LOSS, START, FIRST_RATE, 80, line_search=Backtracking(c=0)))
        valley = require(self, Valley.of(lax) if lax.steps > HOP else None, lax)
        runs = Runs(
            lax,
            descend(LOSS, lax.points[HOP], FIRST_RATE, 1, line_search=Backtracking(c=SHARE)),
            until_near(descend(LOSS, START, FIRST_RATE, 80, line_search=Backtracking(c=SHARE))),
            until_near(descend(LOSS, START, FIRST_RATE, 80, line_search="exact")),
            descend(LOSS, START, FIRST_RATE, 2, optimizer="cg"),
        )
        require(self, runs.bear_out_the_story(), lax)
        self.add(board := SearchBoard(runs, valley, SHARE))
        self.title("line_search.heading", board.definition)

        self.backtrack(board, runs)
        self.demand_enough(board, runs)
        self.search_exactly(board, runs)
        self.choose_a_better_line(board, runs)

    def backtrack(self, board: SearchBoard, runs: Runs) -> None:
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
            self.play(board.define("term"), board.to(1.4, rate=FIRST_RATE / 4))
        with self.beat("line_search.bold"):
            self.play(board.fade_out("plot.probe", "chart.probe", "chart.term", "rate"))
            self.play(board.fade_in("chart.curve", opacity=0.3, seconds=1), board.fade_in("chart.level"))
            self.cue()
            self.play(board.try_rate(1))
            self.wait(READING)
        with self.beat("line_search.halve"):
            self.play(board.try_rate(2))
            self.play(*board.close_in())
            self.cue()
            self.play(board.try_rate(3))
            self.play(board.to(1.2, step=1.0))
            self.cue()
            self.play(board.define("backtracking"))
        with self.beat("line_search.stall"):
            self.play(board.fade_out("plot", "chart"))
            self.play(board.open_lane("lax", 250, 790, first=1), board.list_the_trials())
            self.play(board.to(3.2, step_lax=steadily(1, 3)))
            self.cue()
            self.play(board.descend("lax", 4.0))

    def demand_enough(self, board: SearchBoard, runs: Runs) -> None:
        with self.beat("line_search.predict"):
            self.play(board.pick_out(HOP))
            self.play(*board.close_lanes("lax"), board.fade_out("search"))
            self.play(board.look_at_the_hop())
            self.play(board.to(1.8, rate=runs.lax.rate(HOP)))
            self.play(board.fade_in("chart.actual"))
            self.cue()
            self.play(board.draw_the_prediction())
        with self.beat("line_search.armijo", percent=round(100 * SHARE)):
            self.play(board.fade_in("chart.demand"))
            self.play(board.to(2.2, share=SHARE))
            self.play(board.fade_in("chart.demanded"))
            self.cue()
            self.play(board.fade_in("chart.passing"))
            self.cue()
            self.play(board.fade_out("plot.probe", "chart.probe"), board.try_rate(3))
            self.wait(READING)
        with self.beat("line_search.passes"):
            self.play(board.fade_out("chart.fall", "chart.actual", "chart.demanded"))
            self.play(board.trace_the_short_steps())
            self.cue()
            self.play(board.try_rate(4))
            self.play(board.to(1.2, step=1.0))
        with self.beat("line_search.afresh"):
            self.play(board.fade_out("plot", "chart"))
            self.play(
                board.open_lane("lax", 195, 525, first=runs.lax.steps), board.open_lane("strict", 600, 930)
            )
            self.cue()
            self.play(board.descend("strict", 5.4))

    def search_exactly(self, board: SearchBoard, runs: Runs) -> None:
        best, factor = runs.exact.rate(0), runs.exact.losses[1] / runs.exact.losses[0]
        with self.beat("line_search.touches"):
            self.play(*board.close_lanes("lax", "strict"))
            self.play(board.look_at_the_first_line())
            self.play(board.define("lowest"), board.fade_in("plot.contour"))
            self.play(board.to(2.8, rate=best))
            self.cue()
            self.play(board.to(1.0, step=1.0), board.fade_out("plot.probe"))
            self.cue()
            self.play(board.turn_the_corner())
            self.wait(READING)
        with self.beat("line_search.zigzag", steps=runs.exact.steps, left=round(100 * factor)):
            self.play(board.fade_out("plot", "chart", "rate"))
            self.play(board.open_lane("exact", 230, 900, first=1))
            self.play(board.descend("exact", 4.4))
        with self.beat("line_search.ahead"):
            self.play(*board.close_lanes("exact"))
            self.play(
                board.open_lane("exact", 195, 525, runs.exact.steps, marked=False),
                board.open_lane("strict", 600, 930, runs.strict.steps, marked=False),
            )
            for name in ("exact", "strict"):
                self.cue()
                self.play(board.look_ahead(name))
            self.wait(READING)

    def choose_a_better_line(self, board: SearchBoard, runs: Runs) -> None:
        with self.beat("line_search.mix"):
            self.play(*board.close_lanes("exact", "strict"))
            self.play(board.open_lane("conjugate", 230, 800, first=1), board.show_the_mix())
            self.wait(READING)
            self.cue()
            self.play(board.to(4.4, mixed=runs.share))
            self.wait(READING)
        with self.beat("line_search.leap", steps=runs.conjugate.steps):
            self.play(board.state_the_share())
            self.cue()
            self.play(board.fade_out("conjugate.mix"), board.descend("conjugate", 2.2))
            self.wait(READING)
        with self.beat("line_search.moral"):
            self.play(*board.close_lanes("conjugate"), board.fade_out("share"))
            self.play(board.open_lane("exact", 196, 462), board.open_lane("conjugate", 534, 800))
            self.play(board.descend("exact", 2.6), board.descend("conjugate", 0.8))
            self.cue()
            self.play(board.state_the_moral())
