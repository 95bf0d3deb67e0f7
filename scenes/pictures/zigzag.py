"""A parabola on which the ball's distance from the minimum is the thing to watch."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from gd_core import Trace
from gd_core.facts import Parabola
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_video import CurveBoard
from gd_video.picture import BACK, STEP, TRAIL, Move, Reading, grow, layout, side_by_side

RIGHT = Box(1050, 182, 1830, 830)
WIDE = RIGHT._replace(left=layout.PLOT.left, right=1770)
# The height at which distances are measured, as a multiple of the first loss.
_LANE = 1.12
# How many of the first distances are written out.
_WRITTEN = 4


class ZigzagBoard(CurveBoard):
    """Both runs come from the left to a minimum at the origin.

    The dial `rate` tries other rates. `unrolled` gives each step a row, and `folded` drops the side.
    """

    def __init__(self, run: Trace, rival: Trace, parabola: Parabola, near: float) -> None:
        self.parabola, self.near = parabola, near
        self._marked = rival.lr, parabola.largest_rate / 2, run.lr
        self.start = x, f = float(run.points[0, 0]), float(run.losses[0])
        super().__init__([run, rival], window=(1.25 * x, -1.25 * x, -0.2 * f, 1.4 * f), readouts=False)
        self.add_dials(
            rate=rival.lr,
            slope=1.0,
            unrolled=0.0,
            folded=0.0,
            spread=0.0,
            factored=0.0,
            rows=float(run.steps),
        )
        self.settle([self.make_way(1770, 1.55)])
        self.derive("shown_rate", lambda d: round(d.rate, 2 if run.lr > 0.3 else 4))
        line = Line("minimum", ((0, 0), (0, _LANE * f)), 3, dashed=True, faint=True, colour="muted")
        name = Text("name", Phrase("label.minimum"), (0, 0), 40, 0.5, offset=(0, 50))
        self.put("plot.minimum", (line, name), depth=BACK + 2, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP)
        self.put("plot.path", self._path, depth=STEP, hidden=True)
        self.put("live", self._live, hidden=True)
        self._put_race()
        self._put_counts()

    def put_axes(self) -> None:
        self.put_loss_axes()

    def put_runs(self) -> None:
        """The rival is smaller and on top, since at every other step both balls are in one place."""
        large, small = replace(self.runner(0), scale=1.25), replace(self.runner(1), scale=0.7)
        self.put_run("plot", 0, ball=lambda d: large.ball(d.step, d.view))
        self.put("plot.trail0", self._trail, depth=TRAIL)
        self.put_run("plot", 1, ball=lambda d: small.ball(d.step, d.view))
        self.hide(*self.layers_of(1))

    def factor_at(self, lr: float) -> float:
        return replace(self.parabola, lr=lr).factor

    def steps_needed(self, lr: float) -> int:
        share, size = self.near / -self.start[0], abs(self.factor_at(lr))
        return next(t for t in count(1) if size**t <= share * (1 + 1e-9))

    def make_way(self, right: float, top: float) -> Move:
        """`top` is the height of the window, as a multiple of the first loss."""
        x, f = self.start
        window = Window(1.25 * x, -1.25 * x, -0.12 * top * f, top * f)
        return self.to(1.0, plot=window, plot_box=layout.PLOT._replace(right=right, bottom=RIGHT.bottom))

    def measure_distance(self, x: float) -> Move:
        y, words = _LANE * self.start[1], Phrase("zigzag.away", distance=abs(x))

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("length", (0, y), (share * x, y))
            yield Line("drop", ((x, y), self.on_plot([x])), 3, dashed=True, opacity=ease(share, 0.8))
            yield Text("name", words, (x / 2, y), 50, 0.5, offset=(0, -24), opacity=share)

        return grow(self, f"plot.note_{'left' if x < 0 else 'right'}", draw, 1.2)

    def name_the_zigzag(self) -> Move:
        name = Text("name", Term("zigzag.term"), (0, 1.3 * self.start[1]), 60, 0.5, colour="ball")
        return self.reveal("plot.note_term", name)

    def show_first_steps(self) -> Move:
        x, f = self.start

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for lane, run, (colour, _marker) in zip((1.38, 1.17), self.runs, self.styles, strict=True):
                length, y = float(run.points[1, 0]) - x, lane * f
                yield Arrow(colour, (x, y), (x + share * length, y), 8, colour=colour)
                words, at = Phrase("zigzag.first", lr=run.lr, length=length), (0.85 * x, y)
                offset = (0, -24) if run is self.run else (0, 14)
                yield Text(f"{colour} is", words, at, 48, offset=offset, colour=colour, opacity=share)

        return grow(self, "plot.note_first", draw, 1.8)

    def mark_the_finish(self) -> Move:
        # The line's round ends make up the rest of its length.
        xs = 0.9 * np.linspace(-self.near, self.near, 24)
        floor, words = (
            np.column_stack([xs, self.objective.values(xs)]),
            Phrase("zigzag.arrived", distance=self.near),
        )
        shapes = (
            Line("floor", floor, 26, colour="muted", opacity=0.45),
            Text("name", words, (0, 0), 40, 0.5, offset=(0, 58)),
        )
        return self.reveal("plot.arrived", shapes, depth=TRAIL - 1, seconds=1.0)

    def measure_the_finishers(self) -> Move:
        rows = (
            Text(key, self._how_near(key, self.last - back), (WIDE.centre[0], 372 - 54 * back), 44, 0.5)
            for key, back in (("not_yet", 1), ("finishers", 0))
        )
        return self.reveal("count.end", rows)

    def mark_the_near_miss(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            at = self._charted(d, abs(float(self.run.points[-2, 0])), self.last - 1)
            yield Text("name", self._how_near("not_yet", self.last - 1), at, 42, offset=(34, 30), fit=620)

        return self.reveal("chart.miss", draw)

    def join_a_pair(self) -> Move:
        """After the first step the racers are on opposite sides."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for run, (colour, _) in zip(self.runs, self.styles, strict=True):
                x = float(run.points[1, 0])
                zero, end = self._charted(d, 0, 1), self._charted(d, x, 1)
                yield Arrow(colour, zero, between(zero, end, share), 7, 20 * share, colour=colour)
                place, offset = Maths("{at:+}", at=x), (80, 16) if x > 0 else (-134, 18)
                yield Text(f"{colour} is", place, end, 54, 0.5, offset=offset, colour=colour, opacity=share)

        return grow(self, "chart.pair", draw, 2.0)

    def _how_near(self, key: str, step: int) -> Phrase:
        return Phrase(f"zigzag.{key}", step=step, distance=abs(float(self.run.points[step, 0])))

    def look_at_first_steps(self) -> Move:
        return self.to(1.8, rows=_WRITTEN - 1.0)

    def show_ratios(self) -> Move:
        """The first distances as bars, and what takes each to the next."""
        distances = np.abs(self.run.points[:_WRITTEN, 0]).tolist()
        times = Maths("times {size}", size=-self.parabola.factor)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for step, distance in enumerate(distances):
                shown, end = ramp(share * _WRITTEN, step, step + 1), self._charted(d, distance, step)
                yield Line(f"bar{step}", (self._charted(d, 0, step), end), 10, opacity=shown)
                yield Text(f"distance{step}", Numeral(distance), end, 60, 0, True, (36, 0), opacity=shown)
                if step:
                    tail, tip = (self._charted(d, distances[0] / 3, step - back) for back in (0.82, 0.18))
                    yield Arrow(f"on{step}", tail, between(tail, tip, shown))
                    yield Text(
                        f"times{step}", times, between(tail, tip, 0.5), 64, 0, True, (30, 0), opacity=shown
                    )

        return grow(self, "chart.ratios", draw, 3.6, BACK + 2)

    def state(self, name: str, maths: Maths) -> Move:
        return self.reveal(f"panel.{name}", Text("line", maths, (975, 235), 64, 0.5, fit=1330), seconds=1.0)

    def name_the_factor(self) -> Move:
        term = Term("zigzag.factor_term")
        return self.reveal("panel.name", Text("name", term, (1266, 340), 54, 0.5), seconds=0.8)

    def lay_off_a_step(self, index: int, seconds: float) -> Move:
        """A run's first step along the x axis."""
        run, (colour, marker), (start, zero, end) = self.runs[index], self.styles[index], self._lane(index)
        c, y = self.parabola.curvature, start[1]
        far, part = -self.start[0], c * run.lr
        share = Phrase("zigzag.share", lr=run.lr, c=c, far=far, length=part * far, percent=round(100 * part))
        factor = Phrase("zigzag.factor_is", lr=run.lr, part=part, factor=self.factor_at(run.lr))

        def draw(d: Reading, progress: float) -> Iterator[Shape]:
            seen, now = ramp(progress, 0, 0.15), between(start, end, ease(progress, 0.15))
            yield Line("axis", ((170, y), (1750, y)), 3, colour="muted", opacity=seen)
            yield Line("zero", ((zero[0], y - 20), (zero[0], y + 20)), 5, opacity=seen)
            for key, at, number in (("start is", start, self.start[0]), ("zero is", zero, 0)):
                yield Text(key, Numeral(number), at, 42, 0.5, offset=(0, 66), opacity=seen)
            yield Dot("start", start, 28, marker, hollow=True, colour=colour, opacity=seen)
            yield Dot("ball", now, 40, marker, colour=colour, opacity=seen)
            yield Arrow("step", (start[0], y - 48), (now[0], y - 48), 7, colour=colour)
            words, shown = factor if d.factored > 0.5 else share, seen * abs(1 - 2 * d.factored)
            yield Text("share", words, (start[0], y - 104), 50, colour=colour, opacity=shown)

        return grow(self, f"panel.run{index}", draw, seconds)

    def show_what_is_left(self, index: int, seconds: float) -> Move:
        (_, zero, end), colour = self._lane(index), self.styles[index].colour
        factor = self.factor_at(self.runs[index].lr)
        x = self.start[0]
        worked = Maths("{old} times {factor:()} = {to:+}", old=x, factor=factor, to=x * factor)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("left", (zero, between(zero, end, share)), 18, colour=colour)
            offset = (50, 74) if factor < 0 else (40, -26)
            yield Text("landing", worked, end, 50, factor < 0, offset=offset, colour=colour, opacity=share)

        return grow(self, f"panel.left{index}", draw, seconds, TRAIL)

    def _lane(self, index: int) -> list[Point]:
        """Where a run's number line has the start, 0, and the end of the first step."""
        x, after = self.runs[index].points[:2, 0].tolist()
        return [(960 - 740 * at / x, 815 - 280 * index) for at in (x, 0, after)]

    def replay_three_rates(self, seconds: float) -> Move:
        """A small valley for each racer and for the best rate, in the hollow of the chart of counts."""
        (x, f), xs = self.start, self.start[0] * np.linspace(-1.1, 1.1, 60)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, lr in enumerate(self._marked):
                dot, centre = (
                    Viewport(WIDE, d.cost).to_page((at, self.steps_needed(at)))
                    for at in (lr, self._marked[1])
                )
                middle, (colour, marker) = centre[0] + 290 * (index - 1), self._style_at(lr)
                view = Viewport(Box.centred((middle, 320), 240, 230), Window(1.1 * x, -1.1 * x, 0, 1.21 * f))
                frame = Box.centred((middle, 412), 274, 444).outline()
                run, shown = self._run_at(lr), ramp(share, 0, 0.15)
                places = view.to_page(np.array(run[: 1 + int(ramp(share, 0.2, 0.95) * self.last)]))
                ground = view.to_page(np.column_stack([xs, self.objective.values(xs)]))
                # The middle leader stops above its dot's label.
                ends = (middle + 137 * (index - 1), 634), (dot[0], dot[1] - 84 * (index == 1))
                yield Line(f"leader{index}", ends, 3, dashed=True, colour=colour, opacity=shown)
                yield Line(f"frame{index}", frame, 2, colour="muted", opacity=shown)
                yield Line(f"ground{index}", ground, 5, colour="curve", opacity=shown)
                if len(places) == 2 == len(run):
                    yield from _across_and_down([point(at) for at in places], colour)
                elif len(places) > 1 and lr > self._marked[1]:
                    yield Line(f"hops{index}", places, 3, colour=colour)
                yield Dots(f"visited{index}", places, 12, marker, colour=colour, opacity=shown)
                yield Dot(f"end{index}", point(places[-1]), 26, marker, colour=colour, opacity=shown)
                manner = Phrase(f"zigzag.{('creeps', 'lands', 'zigzags')[index]}")
                for y, words in (
                    (500, manner),
                    (556, Phrase("zigzag.racer", lr=lr)),
                    (612, self._its_factor(lr)),
                ):
                    yield Text(f"line{y} {index}", words, (middle, y), 44, 0.5, colour=colour, opacity=shown)

        return grow(self, "valleys", draw, seconds)

    def shade_the_rest(self) -> Move:
        """The rates whose factor is no smaller than 1 in size."""

        def draw(d: Reading) -> Iterator[Shape]:
            rest = replace(d.cost, left=self.parabola.largest_rate)
            yield Area("band", rest.outline(), colour="run4", opacity=0.2)
            yield Text("name", Phrase("zigzag.never"), rest.centre, 40, 0.5, fit=140, wrap=True)

        return self.reveal("cost.never", draw, seconds=0.8)

    def widen_the_chart(self) -> Move:
        window = replace(self.dials["cost"], right=1.12 * self.parabola.largest_rate)
        return self.to(1.4, cost_box=WIDE, cost=window)

    def _run_at(self, lr: float) -> list[Point]:
        steps = self.steps_needed(lr) if lr < self.parabola.largest_rate else 2
        xs = self.start[0] * self.factor_at(lr) ** np.arange(steps + 1)
        return [self.on_plot([x]) for x in xs]

    def _its_factor(self, lr: float) -> Phrase:
        return Phrase("zigzag.its_factor", factor=self.factor_at(lr))

    def _style_at(self, lr: float) -> tuple[str, str]:
        """A racer's rate has that racer's colour and marker."""
        if lr == self.runs[1].lr:
            return self.styles[1]
        return self.styles[0] if lr == self.run.lr else ("ink", "circle")

    def _trial(self, d: Reading) -> Iterator[Shape]:
        """The first step at the dial's rate."""
        (x, f), slope = self.start, -float(self.run.gradients[0, 0])
        yield Arrow("stride", (x, f), (x + d.rate * slope, f), 8, colour="ball")
        rows: list[list[Content]] = [
            [Phrase("zigzag.rate"), Maths("="), Numeral(d.shown_rate, 3)],
            [Phrase("label.step_length"), Numeral(d.shown_rate * slope, 3)],
        ]
        for row, parts in enumerate(rows):
            offset = 0, 72 * row - 104
            yield from side_by_side(
                parts, (0.3 * x, f), size=54, offset=offset, colour="ball", prefix=str(row)
            )

    def _trail(self, d: Reading) -> Iterator[Shape]:
        """An arrow is a step, which is horizontal. The thin line joins the landing points."""
        places = [self.runner().place(step) for step in range(d.reached + 1)]
        yield Dots("visited", np.array(places), 24, colour="ball")
        if d.reached > 1:
            width = 4 if d.reached <= 5 else 2.5
            yield Line("hops", np.array(places), width, faint=True, colour="ball", opacity=0.6)
        elif d.reached:
            yield from _across_and_down(places, "ball")

    def _charted(self, d: Reading, x: float, step: float) -> Point:
        """The chart keeps the valley's x axis, until `spread` gives the whole width to the distances."""
        far = -1.25 * self.start[0]
        left, right = far * (d.spread - 1), far * (1 - 0.1 * d.spread)
        across = WIDE.left + WIDE.width * (x - left) / (right - left)
        return float(across), WIDE.top + 50 + (WIDE.height - 100) * step / d.rows

    def _put_race(self) -> None:
        far = -self.start[0]

        def axes(d: Reading) -> Iterator[Shape]:
            shown = ramp(d.unrolled, 0.5, 1)
            yield Line("axes", (WIDE[:2], (WIDE.left, WIDE.bottom), WIDE[2:]), 2, colour="muted")
            zero = self._charted(d, 0, 0)[0]
            yield Line(
                "minimum",
                ((zero, WIDE.top), (zero, WIDE.bottom)),
                3,
                True,
                True,
                colour="muted",
                opacity=1 - d.spread,
            )
            for x in np.linspace(-far, far, 5).tolist():
                at, seen = (self._charted(d, x, 0)[0], WIDE.bottom + 42), 1 - d.folded * (x < 0)
                yield Text(f"x{x}", Numeral(x), at, 34, 0.5, colour="muted", opacity=seen)
            for step in range(int(d.rows) + 1):
                at, seen = (
                    (WIDE.left - 24, self._charted(d, 0, step)[1]),
                    ramp(d.rows, 7, 4) if step % 4 else 1,
                )
                yield Text(
                    f"step{step}", Numeral(step), at, 34, 1, True, colour="muted", opacity=shown * seen
                )
            yield Text("down", Phrase("readout.step"), (WIDE.left, WIDE.top - 18), 40, 0.5, opacity=shown)
            name = Phrase(
                "zigzag.folded" if d.folded > 0.5 else "zigzag.chart", x=self.objective.variables[0]
            )
            yield Text("across", name, (WIDE.centre[0], WIDE.bottom + 92), 40, 0.5, opacity=shown)

        def finish(d: Reading) -> Iterator[Shape]:
            left, right = (self._charted(d, x, 0)[0] for x in (self.near * (d.folded - 1), self.near))
            yield Area("band", WIDE._replace(left=left, right=right).outline(), opacity=0.14 * d.unrolled)
            at = (self._charted(d, 0, 0)[0] + right) / 2, WIDE.top + 44
            yield Text("name", Phrase("zigzag.finish"), at, 40, 0.5, opacity=ramp(d.unrolled, 0.8, 1))

        def series(d: Reading) -> Iterator[Shape]:
            for index, (run, (colour, marker)) in enumerate(zip(self.runs, self.styles, strict=True)):
                xs = run.points[: int(d.rows) + 1, 0]
                rows = [self._charted(d, x + d.folded * (abs(x) - x), t) for t, x in enumerate(xs)]
                valley = Viewport(d.plot_box, d.plot).to_page(np.column_stack([xs, run.losses[: len(xs)]]))
                points = valley + d.unrolled * (np.array(rows) - valley)
                yield Line(f"series{index}", points, 3, faint=True, colour=colour, opacity=0.5)
                # Where there is room, the two markers of a row stand one over the other.
                points[:, 1] += (2 * index - 1) * 21 * (room := ramp(d.rows, 8, 4))
                if index:
                    yield Dots("rim", points, 27, marker, colour="paper")
                yield Dots(f"values{index}", points, (40, 22 + 8 * room)[index], marker, colour=colour)

        def names(places: tuple[Point, Point], opacity: float = 1) -> Iterator[Shape]:
            for at, run, (colour, marker) in zip(places, self.runs, self.styles, strict=True):
                words = Phrase("zigzag.racer", lr=run.lr)
                yield Dot(f"mark {colour}", at, 30, marker, colour=colour, opacity=opacity)
                yield Text(colour, words, at, 48, 0, True, (30, 0), colour=colour, opacity=opacity)

        def counter(d: Reading) -> Iterator[Shape]:
            x, parts = d.plot_box.centre[0], (Phrase("readout.step"), Numeral(d.reached))
            yield from side_by_side(parts, (x, 260), 0.5, size=64)
            yield from names(((x - 410, 242), (x + 200, 242)))

        self.put("chart.axes", axes, depth=BACK)
        self.put("chart.finish", finish, depth=BACK + 1)
        self.put("chart.runs", series)
        self.put("chart.names", lambda d: names(((1540, 560), (1540, 630)), ramp(d.unrolled, 0.6, 1)))
        self.hide("chart")
        self.put("count.live", counter)
        self.hide("count")

    def _put_counts(self) -> None:
        """The steps needed at each rate, up to the dial's."""
        limit, top = self.parabola.largest_rate, 1.5 * self.last
        rates = limit * np.linspace(0.02, 0.98, 961)
        points = np.column_stack([rates, [self.steps_needed(lr) for lr in rates]])

        def graph(d: Reading) -> Iterator[Shape]:
            yield Line("graph", points[rates <= d.rate], 6)
            for lr in (*self._marked, d.shown_rate):
                if lr <= min(d.shown_rate, self.run.lr):
                    colour, marker = self._style_at(lr)
                    at = lr, self.steps_needed(lr)
                    yield Dot(f"rate{lr}", at, 26 if colour == "ink" else 38, marker, colour=colour)

        def labels(d: Reading, counted: bool) -> Iterator[Shape]:
            for index, lr in enumerate(self._marked):
                if d.shown_rate >= lr:
                    steps, offset = self.steps_needed(lr), ((40, 12), (0, -44), (-36, 12))[index]
                    count = Phrase("zigzag.steps" if steps > 1 else "zigzag.one_step", count=steps)
                    words, colour = count if counted else self._its_factor(lr), self._style_at(lr)[0]
                    yield Text(
                        f"mark{index}", words, (lr, steps), 44, index / 2, offset=offset, colour=colour
                    )

        def across(d: Reading) -> Iterator[Shape]:
            at = d.cost_box.centre[0], d.cost_box.bottom + 86
            yield Text("name", Phrase("zigzag.rate"), at, 40, 0.5)

        axes = Axes("axes", up=Phrase("zigzag.needed"), grid=False)
        self.add_plot("cost", RIGHT, Window(0, 1.25 * limit, 0, top), axes, hidden=True)
        self.put("cost.graph", graph)
        self.put("cost.factors", lambda d: labels(d, False))
        self.put("cost.counts", lambda d: labels(d, True), hidden=True)
        self.put("across", across, hidden=True)

    def _path(self, d: Reading) -> Iterator[Shape]:
        """The whole run at the dial's rate: its trail if it zigzags, and otherwise its first step."""
        places, (colour, marker) = self._run_at(d.shown_rate), self._style_at(d.shown_rate)
        if len(places) > 2 and self.factor_at(d.shown_rate) < 0:
            yield Line("hops", np.array(places), 3, colour=colour)
        else:
            yield from _across_and_down(places, colour)
        if d.shown_rate == self.parabola.largest_rate:
            yield from (Arrow(f"way{way}", places[way], places[1 - way], 7, 16) for way in (0, 1))
        yield Dots("visited", np.array(places), 14, marker, colour=colour)
        yield Dot("end", places[-1], 32, marker, colour=colour)

    def _live(self, d: Reading) -> Iterator[Shape]:
        lr = d.shown_rate
        rows: list[list[Content]] = [
            [Maths("eta ="), Numeral(lr)],
            [
                Phrase("zigzag.name", c=self.parabola.curvature),
                Maths("="),
                Numeral(round(self.factor_at(lr), 2)),
            ],
        ]
        for row, parts in enumerate(rows):
            at = d.plot_box.centre[0], d.plot_box.top + 50 + 62 * row
            yield from side_by_side(parts, at, 0.5, colour=self._style_at(lr)[0], size=46, prefix=str(row))


def _across_and_down(places: list[Point], colour: str) -> Iterator[Shape]:
    corner = places[1][0], places[0][1]
    yield Arrow("stride", places[0], corner, 6, colour=colour)
    yield Line("drop", (corner, places[1]), 3, dashed=True, colour=colour)
