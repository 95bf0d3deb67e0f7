from gd_core import descend
from gd_core.facts import Parabola, first_step_within, parabola_of
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.zigzag import ZigzagBoard
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "zigzag.heading"
NEAR = 2.0


class Zigzag(LectureScene):
    """Each step multiplies the distance by a factor, so past the best rate a larger one is slower."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.95, steps=200)
        parabola = require(self, parabola_of(run), run)
        arrival = first_step_within(run, NEAR) or 0
        from_the_left = run.points[0, 0] < 0 == parabola.vertex == run.objective.value(0)
        require(self, from_the_left and -1 < parabola.factor <= -0.7 and arrival > 5, run)
        # This rate's factor has the same size, and the other sign.
        rival = descend(run.objective, run.points[0], round(parabola.largest_rate - run.lr, 10), arrival)
        board = ZigzagBoard(run.continued(arrival), rival, parabola, NEAR)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.cross_the_minimum(board)
        self.race_a_small_rate(board)
        self.find_the_factor(board, parabola)
        self.try_every_rate(board, parabola)

    def cross_the_minimum(self, board: ZigzagBoard) -> None:
        start, first = board.run.points[:2, 0].tolist()
        with self.beat("zigzag.question", lr=board.run.lr):
            self.play(board.label_slope())
            self.cue()
            self.play(board.to(3.4, rate=board.run.lr))
        with self.beat("zigzag.across", before=-start, after=first):
            self.title(TITLE, board.notation.definition, rate_of(board.run))
            self.play(board.clear_notes("plot.trial"), board.fade_in("plot.minimum"))
            self.play(board.measure_distance(start))
            self.play(board.hop(2.0))
            self.cue()
            self.play(board.measure_distance(first))
        with self.beat("zigzag.flips"):
            self.play(board.clear_notes())
            self.play(board.step_to(5, 4.0))
            self.cue()
            self.play(board.name_the_zigzag())

    def race_a_small_rate(self, board: ZigzagBoard) -> None:
        large, small = board.runs
        with self.beat("zigzag.rival", large=large.lr, small=small.lr, distance=NEAR):
            self.title(TITLE, board.notation.definition)
            self.play(board.clear_notes(*board.layers_of(0), "plot.minimum"))
            board.turn(step=0.0, slope=0.0)
            self.play(board.fade_in(*board.layers_of(0), *board.layers_of(1)))
            self.play(board.show_first_steps())
            self.cue()
            self.play(board.mark_the_finish())
        with self.answer("zigzag.tie", step=board.last):
            self.play(board.clear_notes(), board.fade_in("count"))
            self.play(board.step_to(3, 2.2))
            self.play(take_steps(board, board.last, 3.6))
            self.play(
                board.measure_the_finishers(),
                board.to(0.5, slope=0.0),
                board.fade_in("plot.trail0", opacity=0.5),
            )
        with self.beat("zigzag.rows"):
            self.play(board.fade_in("chart"), board.fade_out("count", "plot"))
            self.cue()
            self.play(board.to(3.0, unrolled=1.0))
            self.play(board.mark_the_near_miss())
        with self.beat("zigzag.sides"):
            self.play(board.fade_out("chart.miss"))
            self.play(board.join_a_pair())
        with self.beat("zigzag.fold"):
            self.play(board.fade_out("chart.pair"))
            self.play(board.to(2.4, folded=1.0))
            self.play(board.to(1.4, spread=1.0))
        with self.beat("zigzag.ratio", size=-board.parabola.factor):
            self.play(board.fade_out("chart.names", "chart.finish"), board.look_at_first_steps())
            self.play(board.show_ratios())

    def find_the_factor(self, board: ZigzagBoard, parabola: Parabola) -> None:
        c, size = parabola.curvature, -parabola.factor
        words = {"step": Phrase("label.step_length")} | {
            k: Phrase(f"zigzag.{k}") for k in ("distance", "steepness")
        }
        with self.beat("zigzag.restart", c=c):
            self.play(board.fade_out("chart"))
            board.hide(*board.layers_of(1), "plot.arrived")
            board.turn(step=0.0, slope=1.0)
            self.play(board.fade_in("plot", "plot.minimum"))
            self.play(board.label_slope(), board.measure_distance(board.start[0]))
            self.cue()
            step = "{step} = eta times slope({steepness}) = eta times slope({c} times {distance})"
            self.play(board.state("step", Maths(step, c=c, **words)))
        shares = {"small": round(100 * (1 - size)), "large": round(100 * (1 + size))}
        with self.beat("zigzag.shares", **shares):
            self.play(board.clear_notes(), board.fade_out("plot"))
            self.play(board.lay_off_a_step(1, 2.2))
            self.cue()
            self.play(board.lay_off_a_step(0, 3.2))
        with self.beat("zigzag.factor", size=size, c=c):
            self.play(board.fade_out("panel.step"), board.to(0.6, factored=0.5))
            rule = "{new} thin thin x = x - eta times slope({c} x) = underbrace((1 - {c} eta)) thin x"
            self.play(board.state("rule", Maths(rule, c=c, new=Phrase("zigzag.new"))))
            self.play(board.name_the_factor(), board.to(0.8, factored=1.0))
            for index in (1, 0):
                self.cue()
                self.play(board.show_what_is_left(index, 1.8))

    def try_every_rate(self, board: ZigzagBoard, parabola: Parabola) -> None:
        large, small = (run.lr for run in board.runs)
        best, reach = parabola.largest_rate / 2, NEAR / -board.start[0]
        with self.beat("zigzag.hit", lr=best):
            self.play(board.clear_notes("panel."))
            board.hide(*board.layers_of(0), "plot.minimum")
            board.turn(rate=small)
            board.settle([board.make_way(900, 1.7), board.fade_in("plot.path", "plot.arrived")])
            self.play(board.fade_in("plot", "cost", "across", "live"))
            self.cue()
            self.play(board.to(2.4, rate=best / 2))
            self.cue()
            self.play(board.to(2.4, rate=best))
        with self.beat("zigzag.slower", best=best):
            self.play(board.to(2.4, rate=(1 + reach) * best))
            self.cue()
            self.play(board.to(2.8, rate=large))
        with self.beat("zigzag.limit", lr=2 * best):
            self.play(board.to(1.6, rate=2 * best))
            self.cue()
            self.play(board.shade_the_rest())
        with self.beat("zigzag.moral", best=best):
            self.play(board.fade_out("plot", "live", "cost.factors"))
            self.play(board.widen_the_chart())
            self.play(board.fade_in("cost.counts"))
            self.cue()
            self.play(board.replay_three_rates(3.6))
