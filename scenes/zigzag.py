from gd_core import descend
from gd_core.facts import Parabola, first_step_within, parabola_of
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.zigzag import ZigzagBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require, run_on

NEAR = 0.01
SLOW_STEPS = 10


class Zigzag(LectureScene):
    """Every step crosses the minimum and the ball still converges, but no faster than at a tiny rate."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.95, steps=200)
        parabola = require(self, parabola_of(run), run)
        arrival = first_step_within(run, NEAR) or 0
        from_the_left = run.points[0, 0] < 0 == parabola.vertex == run.objective.value(0)
        require(self, from_the_left and -1 < parabola.factor <= -0.7 and arrival > SLOW_STEPS, run)
        # This rate's factor has the same size, and the other sign.
        rival = descend(run.objective, run.points[0], round(parabola.largest_rate - run.lr, 10), arrival)
        board = ZigzagBoard(run.continued(arrival), rival, parabola, NEAR)
        self.add(board)
        self.title("zigzag.heading", board.notation.definition)

        self.cross_the_minimum(board)
        self.find_the_factor(board, parabola)
        self.race_a_small_rate(board, parabola)
        self.try_every_rate(board, parabola)

    def cross_the_minimum(self, board: ZigzagBoard) -> None:
        before, after = board.run.points[:2, 0].tolist()
        with self.beat("zigzag.tempt", lr=board.run.lr, length=after - before):
            self.cue()
            self.play(board.label_slope())
            self.cue()
            self.play(board.to(3.6, rate=board.run.lr))
        with self.beat("zigzag.question", distance=-before):
            self.play(board.fade_in("plot.minimum", "plot.named"))
            self.play(*board.measure(0, before, 0, Maths("{distance}", distance=-before)))
            self.cue()
            self.play(*board.measure(1, 0, after, Phrase("zigzag.beyond")))
        with self.answer("zigzag.nearer", before=-before, after=after):
            self.title("zigzag.heading", board.notation.definition, rate_of(board.run))
            self.play(board.clear_notes("plot.trial"), board.show_stride(0.4))
            self.play(board.hop(1.6))
            for end in (before, after):
                self.play(*board.measure(0, 0, end, Maths("{distance}", distance=abs(end))))
        with self.beat("zigzag.flips"):
            self.play(board.clear_notes())
            self.play(board.label_slope())
            self.play(board.show_stride(1.2))
            self.wait(0.8)
            self.cue()
            self.play(board.clear_notes(), board.hop(1.8))
            self.play(board.label_slope())

    def find_the_factor(self, board: ZigzagBoard, parabola: Parabola) -> None:
        values = {"c": parabola.curvature, "lr": parabola.lr, "factor": parabola.factor}
        write = board.working.write
        x, after = board.run.points[board.step : board.step + 2, 0].tolist()
        with self.beat("zigzag.derive", **values):
            self.play(board.clear_notes(), board.make_way())
            rule = write("rule", "ball(x) <- ball(x) - eta slope(f'(x))")
            self.play(rule, *board.measure(0, 0, x, Maths("x")))
            self.cue()
            slope = write("slope", Maths('"" = ball(x) - eta dot slope({c} x)', **values), indent=28)
            self.play(slope, *board.measure(1, x, after, Maths("-eta dot {c} x", **values), "ball"))
            self.cue()
            product = write("product", Maths('"" = (1 - {c} eta) thin ball(x)', **values), indent=28)
            self.play(product, *board.measure(2, 0, after, Maths("(1 - {c} eta) thin x", **values)))
            self.play(write("name", Term("zigzag.name"), paragraph=True))
            self.play(write("factor", Maths("1 - {c} eta", **values)))
            self.wait(1)
        with self.beat("zigzag.factor", size=-parabola.factor, **values):
            worked = write("factor", Maths("1 - {c} eta = 1 - {c} dot {lr} = {factor}", **values))
            self.play(worked, board.fade_out(*board.showing("plot.note_lane1", "plot.note_lane2")))
            self.cue()
            self.play(*board.measure(1, 0, -x, Maths("-x"), tip_from=x))
            self.cue()
            self.play(*board.measure(2, 0, after, Maths("{factor} thin x", **values), tip_from=-x))
            self.play(board.hop(1.4))
        with self.beat("zigzag.closing_in", percent=round(100 * (1 + parabola.factor))):
            self.play(board.clear_notes("panel.", "plot.named"))
            self.play(board.fade_in("plot.reach"), *board.show_progress(SLOW_STEPS))
            self.cue()
            self.play(board.step_to(SLOW_STEPS, 4.6))
        with self.beat("zigzag.near", step=board.last, distance=NEAR):
            self.play(board.chart.refit(seconds=1.0))
            run_on(self, board, seconds=3.6)

    def race_a_small_rate(self, board: ZigzagBoard, parabola: Parabola) -> None:
        large, small = board.runs
        rates = {"large": large.lr, "small": small.lr}
        with self.beat("zigzag.rival", **rates):
            self.title("zigzag.heading", board.notation.definition)
            self.play(board.fade_out("plot.reach", *board.layers_of(0)), board.chart.refit(SLOW_STEPS, 0.8))
            board.turn(step=0.0)
            self.play(board.fade_in(*board.layers_of(0), *board.layers_of(1)), board.show_distances(2))
            for index, run in enumerate(board.runs):
                start, end = run.points[:2, 0].tolist()
                label = Phrase("zigzag.first", lr=run.lr, length=end - start)
                self.play(*board.measure(index, start, end, label, board.runner(index).colour, leading=True))
        with self.beat("zigzag.level"):
            self.play(board.clear_notes(), board.fade_in("plot.reach"))
            self.play(board.hop(1.8))
            self.wait(1)
            self.cue()
            self.play(board.step_to(3, 3.0))
        with self.beat("zigzag.twins", **rates, size=-parabola.factor, factor=parabola.factor):
            self.play(board.fade_out("plot.reach"), board.panel.clear("distances"))
            x = float(large.points[board.step - 1, 0])
            self.play(*board.measure(0, 0, x, Maths("x")))
            for index in (1, 0):
                self.play(*board.show_factor(index, x))
                self.cue()
            self.wait(1)
        with self.beat("zigzag.tie", step=board.last, distance=NEAR):
            self.play(board.clear_notes("panel."), board.chart.refit(seconds=1.0))
            self.play(board.show_distances(2))
            run_on(self, board, seconds=3.2)

    def try_every_rate(self, board: ZigzagBoard, parabola: Parabola) -> None:
        large, small = (run.lr for run in board.runs)
        best, mild = 0.5 * parabola.largest_rate, 0.6 * parabola.largest_rate
        with self.beat("zigzag.middle", lr=best):
            self.play(
                board.fade_out("chart", "steps", *board.layers_of(0), *board.layers_of(1)),
                board.panel.clear(),
            )
            board.turn(rate=small)
            self.play(board.make_more_way())
            self.play(*board.show_cost())
            self.cue()
            self.play(board.to(4.2, rate=best))
            self.wait(1)
        with self.beat("zigzag.moral", lr=best, mild=mild, few=board.steps_needed(mild)):
            self.play(board.fade_in("cost.sides"), board.to(2.0, rate=mild))
            self.wait(0.8)
            self.cue()
            self.play(board.to(4.0, rate=large))
