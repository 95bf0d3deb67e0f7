from gd_core import descend
from gd_core.facts import Parabola, first_step_within, parabola_of
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.zigzag import ZigzagBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

NEAR = 0.75


class Zigzag(LectureScene):
    """Every step crosses the minimum and the ball still converges, but no faster than at a tiny rate."""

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
        self.title("zigzag.heading", board.notation.definition)

        self.cross_the_minimum(board)
        self.find_the_factor(board, parabola)
        self.race_a_small_rate(board, parabola)
        self.try_every_rate(board, parabola)

    def cross_the_minimum(self, board: ZigzagBoard) -> None:
        start, first = board.run.points[:2, 0].tolist()
        with self.beat("zigzag.tempt", lr=board.run.lr, length=first - start):
            self.play(board.label_slope())
            self.cue()
            self.play(board.to(3.0, rate=board.run.lr))
        with self.beat("zigzag.question", distance=-start):
            self.play(board.fade_in("plot.minimum", "plot.named"))
            self.play(board.measure(1, start, 0, Phrase("zigzag.away", distance=-start), bracket=True))
        double = Phrase("zigzag.double", twice=-2 * start)
        with self.beat("zigzag.twice", twice=-2 * start, length=first - start):
            self.title("zigzag.heading", board.notation.definition, rate_of(board.run))
            self.play(
                board.fade_out("plot.dial", "plot.note_slope0"),
                board.measure(0, start, -start, double, bracket=True),
            )
            self.play(board.mirror())
            self.cue()
            self.play(board.show_stride(0.2))
            self.play(board.hop(1.8))
        with self.beat("zigzag.flips"):
            self.play(board.clear_notes("plot.trial"))
            self.play(board.step_to(5, 4.0))
            self.play(board.name_the_zigzag())
            self.wait(0.8)

    def find_the_factor(self, board: ZigzagBoard, parabola: Parabola) -> None:
        values = {"c": parabola.curvature, "lr": parabola.lr, "factor": parabola.factor}
        x, after = board.run.points[:2, 0].tolist()
        with self.beat("zigzag.derive", **values):
            self.rewind(board, 0)
            self.play(board.make_way(1040))
            rule = board.state(0, Maths("ball(x) <- ball(x) - eta slope(f'(x))"))
            self.play(rule, board.measure(0, 0, x, Maths("x")))
            self.cue()
            step = Maths("-eta dot {c} x", **values)
            slope = board.state(1, Maths('"" = ball(x) - eta dot slope({c} x)', **values), indent=48)
            self.play(slope, board.measure(1, x, after, step, "ball", leading=True))
            self.cue()
            product = board.state(2, Maths('"" = (1 - {c} eta) thin ball(x)', **values), indent=48)
            self.play(product, board.measure(2, 0, after, Maths("(1 - {c} eta) thin x", **values)))
            self.play(board.state(3.5, Term("zigzag.name", **values)))
        with self.beat("zigzag.factor", size=-parabola.factor, **values):
            worked = board.state(4.5, Maths("1 - {c} dot {lr} = {factor}", **values))
            self.play(worked, board.fade_out(*board.showing("plot.note_lane1", "plot.note_lane2")))
            self.play(board.measure(1, 0, -x, Maths("-x"), tip_from=x))
            self.cue()
            self.play(board.measure(2, 0, after, Maths("{factor} thin x", **values), tip_from=-x))
            self.play(board.hop(1.4))
        percent = round(100 * (1 + parabola.factor))
        with self.beat("zigzag.near", percent=percent, step=board.last, distance=NEAR):
            self.play(board.clear_notes("panel.", "plot.named"))
            self.play(board.make_way(860))
            self.play(*board.show_progress())
            self.play(board.step_to(5, 2.2))
            self.cue()
            self.play(board.step_to(board.last, 3.2))

    def race_a_small_rate(self, board: ZigzagBoard, parabola: Parabola) -> None:
        large, small = board.runs
        rates, x = {"large": large.lr, "small": small.lr}, float(large.points[0, 0])
        with self.beat("zigzag.rival", **rates):
            self.title("zigzag.heading", board.notation.definition)
            self.rewind(board, 0, 1)
            self.play(board.show_distances(2), board.to(0.4, slope=0.0))
            for index, run in enumerate(board.runs):
                end = float(run.points[1, 0])
                label = Phrase("zigzag.first", lr=run.lr, length=end - x)
                self.play(board.measure(index, x, end, label, board.runner(index).colour, leading=True))
        with self.answer("zigzag.tie", step=board.last):
            self.play(board.clear_notes(), board.step_to(3, 2.2))
            self.play(board.step_to(board.last, 2.8))
        with self.beat("zigzag.fold"):
            self.play(board.fade_out("plot"))
            self.play(board.enlarge_the_chart())
            self.play(board.fold(2.8))
            self.wait(0.6)
        with self.beat("zigzag.twins", **rates, size=-parabola.factor, factor=parabola.factor):
            self.play(board.fade_out("chart", "steps", "panel.distances", "plot.arrived"))
            board.turn(step=0.0)
            board.settle([board.make_way(1040)])
            self.play(board.fade_in("plot"))
            self.play(*board.show_factor(1))
            self.cue()
            self.play(*board.show_factor(0))
            self.play(board.hop(1.8))

    def try_every_rate(self, board: ZigzagBoard, parabola: Parabola) -> None:
        large, small = (run.lr for run in board.runs)
        limit, best = parabola.largest_rate, parabola.largest_rate / 2
        with self.beat("zigzag.signed", lr=best):
            self.play(board.clear_notes("panel.", *board.layers_of(0), *board.layers_of(1), "plot.minimum"))
            board.turn(rate=small)
            self.play(board.make_way(860))
            self.play(board.show_every_rate())
            self.play(board.to(2.8, rate=best))
            self.wait(0.6)
            self.cue()
            self.play(board.fade_in("size.sides"), board.to(2.4, rate=0.85 * limit))
        with self.beat("zigzag.unsigned"):
            self.play(board.to(2.8, unsigned=1.0))
        with self.beat("zigzag.middle", step=board.last):
            self.play(board.fade_out("plot", "size.signed", "size.now"))
            board.turn(rate=small)
            self.play(board.make_room_for_the_cost())
            self.play(board.fade_in("cost", "cost_rates", "size.now"))
            self.play(board.to(2.2, rate=best, swept=best))
            self.play(board.to(2.2, rate=large, swept=large))
        with self.beat("zigzag.never", lr=limit):
            self.play(board.to(2.0, rate=limit, swept=limit))
            self.play(board.mark_the_limit())
        with self.beat("zigzag.moral", lr=best):
            self.play(board.make_room_above())
            self.play(board.state_the_moral(), board.to(2.6, rate=best))

    def rewind(self, board: ZigzagBoard, *runs: int) -> None:
        layers = [name for index in runs for name in board.layers_of(index)]
        self.play(board.clear_notes(*layers))
        board.turn(step=0.0)
        self.play(board.fade_in(*layers))
