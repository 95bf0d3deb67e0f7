"""A parabola on which the ball's distance from the minimum is the thing to watch."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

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
#: The second parabola is this many times as steep.
STEEPER = 2.0
# The height at which distances are measured, as a multiple of the first loss.
_LANE = 1.12
# How many of the first distances are written out.
_WRITTEN = 4


class ZigzagBoard(CurveBoard):
    """Both runs come from the left to a minimum at the origin.

    The dial `rate` tries other rates, and `swept` is the largest tried. `folded` and `unsigned` fold graphs.
    """

    def __init__(self, run: Trace, rival: Trace, parabola: Parabola, near: float) -> None:
        self.parabola, self.near = parabola, near
        self._marked = rival.lr, *(parabola.largest_rate * share for share in (0.25, 0.5, 0.75)), run.lr
        self.start = x, f = float(run.points[0, 0]), float(run.losses[0])
        super().__init__([run, rival], window=(1.25 * x, -1.25 * x, -0.2 * f, 1.4 * f), readouts=False)
        self.add_dials(
            rate=rival.lr,
            swept=rival.lr,
            slope=1.0,
            unsigned=0.0,
            folded=0.0,
            charted=0.0,
            counted=0.0,
            paired=0.0,
            steep=1.0,
        )
        self.settle([self.make_way(1770, 1.55)])
        self.derive("shown_rate", lambda d: round(d.rate, 2 if run.lr > 0.3 else 4))
        line = Line("minimum", ((0, 0), (0, _LANE * f)), 3, dashed=True, faint=True, colour="muted")
        name = Text("name", Phrase("label.minimum"), (0, 0), 40, 0.5, offset=(0, 50))
        self.put("plot.minimum", (line, name), depth=BACK + 2, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP)
        self.put("plot.steeper", self._steeper, depth=STEP, hidden=True)
        self.put("plot.path", self._path, depth=STEP, hidden=True)
        self.put("live", self._live, hidden=True)
        self._put_race()
        self._put_factors()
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
        xs = np.linspace(-self.near, self.near, 24)
        floor, words = (
            np.column_stack([xs, self.objective.values(xs)]),
            Phrase("zigzag.arrived", distance=self.near),
        )
        shapes = (
            Line("floor", floor, 26, colour="muted", opacity=0.45),
            Text("name", words, (0, 0), 40, 0.5, offset=(0, 58)),
        )
        return self.reveal("plot.arrived", shapes, depth=TRAIL - 1, seconds=1.0)

    def look_at_the_finish(self, seconds: float) -> Move:
        top = self.objective.value(2.4 * self.near)
        return self.to(seconds, plot=Window(-2.2 * self.near, 2.2 * self.near, -0.15 * top, top))

    def name_the_finishers(self) -> Move:
        names = []
        for row, (run, (colour, _)) in enumerate(zip(self.runs, self.styles, strict=True)):
            words = Phrase("zigzag.finisher", lr=run.lr, distance=round(abs(float(run.points[-1, 0])), 2))
            at = 0, 0.6 * self.view.window.top
            names.append(Text(colour, words, at, 52, 0.5, offset=(0, 70 * row), colour=colour))
        return self.reveal("plot.note_finishers", names, seconds=0.6)

    def fold(self, seconds: float) -> Move:
        """Turn the chart's lower half up about 0, so that it shows distances."""
        return self.to(seconds, folded=1.0, chart=replace(self.dials["chart"], bottom=0))

    def look_at_first_steps(self) -> Move:
        window = Window(-0.4, _WRITTEN - 0.4, 0, -1.3 * self.start[0])
        return self.to(1.8, chart=window)

    def show_ratios(self) -> Move:
        """The first distances as bars, and what takes each to the next."""
        distances = np.abs(self.run.points[:_WRITTEN, 0]).tolist()
        times = Maths("times {size}", size=-self.parabola.factor)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for step, distance in enumerate(distances):
                shown, top = ramp(share * _WRITTEN, step, step + 1), (step, distance)
                yield Line(f"bar{step}", ((step, 0), top), 8, opacity=shown)
                yield Text(f"distance{step}", Numeral(distance), top, 60, 0.5, offset=(0, -40), opacity=shown)
                if step:
                    y = 0.4 * distances[0]
                    yield Arrow(f"on{step}", (step - 0.8, y), (step - 0.8 + 0.6 * shown, y))
                    yield Text(
                        f"times{step}", times, (step - 0.5, y), 64, 0.5, offset=(0, -30), opacity=shown
                    )

        return grow(self, "chart.ratios", draw, 3.6, BACK + 2)

    def lower_the_chart(self) -> Move:
        return self.to(0.8, chart_box=WIDE._replace(top=440))

    def state(self, row: int, maths: Maths) -> Move:
        """Write a part of the rule across the top of the page."""
        line = Text("line", maths, ((700, 716, 1118)[row], 230), 72, row == 0)
        return self.reveal(f"panel.row{row}", line, seconds=0.8)

    def name_the_factor(self) -> Move:
        term = Term("zigzag.name", c=self.parabola.curvature)
        return self.reveal("panel.name", Text("name", term, (1400, 330), 56, 0.5, fit=700), seconds=0.8)

    def lay_off_a_step(self, index: int, seconds: float) -> Move:
        """A run's first step along the x axis, and the distance that it leaves."""
        run, (colour, marker) = self.runs[index], self.styles[index]
        x, after, factor = self.start[0], float(run.points[1, 0]), self.factor_at(run.lr)
        share = Phrase("zigzag.share", lr=run.lr, percent=round(100 * (1 - factor)))
        worked = Maths("1 - {c} dot {lr} = {factor:+}", c=self.parabola.curvature, lr=run.lr, factor=factor)
        left = Phrase("zigzag.left", factor=factor, x=x, after=after)

        def draw(d: Reading, progress: float) -> Iterator[Shape]:
            y = 840 - index * (170 + 100 * d.paired)
            start, zero, end = ((960 - 740 * at / x, y) for at in (x, 0, after))
            seen, flown, said = ramp(progress, 0, 0.15), ease(progress, 0.15, 0.75), ramp(progress, 0.75, 1)
            now = between(start, end, flown)
            yield Line("axis", ((170, y), (1750, y)), 3, colour="muted", opacity=seen)
            yield Line("left", (zero, now), 16, colour=colour, opacity=0.55 * seen)
            yield Line("zero", ((zero[0], y - 20), (zero[0], y + 20)), 5, opacity=seen)
            for key, at, number in (("start is", start, x), ("zero is", zero, 0)):
                yield Text(key, Numeral(number), at, 42, 0.75, offset=(0, 66), opacity=seen)
            yield Dot("start", start, 28, marker, hollow=True, colour=colour, opacity=seen)
            yield Dot("ball", now, 40, marker, colour=colour, opacity=seen)
            yield Arrow("step", (start[0], y - 48), (now[0], y - 48), 7, colour=colour)
            yield Text("share", share, (start[0], y - 92), 48, fit=980, colour=colour, opacity=seen)
            parts = Phrase("zigzag.its_factor"), worked
            yield from side_by_side(parts, (1750, y - 92), 1, size=48, colour=colour, opacity=said)
            at = between(zero, end, 0.5)
            yield Text("new", left, at, 46, 0.5, offset=(0, 66), fit=600, colour=colour, opacity=said)

        return grow(self, f"panel.run{index}", draw, seconds)

    def spread_the_factors(self) -> Move:
        return self.to(1.2, size_box=WIDE)

    def fold_the_factor(self, seconds: float) -> Move:
        return self.to(seconds, unsigned=1.0, size=replace(self.dials["size"], bottom=-0.19, top=1.1))

    def replay_three_rates(self, seconds: float) -> Move:
        """A small valley for each racer and for the best rate, in the hollow of the chart of counts."""
        (x, f), xs = self.start, self.start[0] * np.linspace(-1.1, 1.1, 60)
        rates = {"creeps": self.runs[1].lr, "lands": self.parabola.largest_rate / 2, "zigzags": self.run.lr}

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, (key, lr) in enumerate(rates.items()):
                middle, (colour, marker) = WIDE.centre[0] + 340 * (index - 1), self._style_at(lr)
                view = Viewport(Box.centred((middle, 335), 280, 250), Window(1.1 * x, -1.1 * x, 0, 1.21 * f))
                frame = Box.centred((middle, 405), 320, 420).outline()
                run, shown = self._run_at(lr), ramp(share, 0, 0.15)
                places = view.to_page(np.array(run[: 1 + int(ramp(share, 0.2, 0.95) * self.last)]))
                ground = view.to_page(np.column_stack([xs, self.objective.values(xs)]))
                dot = Viewport(WIDE, d.cost).to_page((lr, self.steps_needed(lr)))
                # The middle leader stops above its dot's label.
                ends = (middle + 160 * (index - 1), 615), (dot[0], dot[1] - 84 * (index == 1))
                yield Line(f"leader{index}", ends, 3, dashed=True, colour=colour, opacity=shown)
                yield Line(f"frame{index}", frame, 2, colour="muted", opacity=shown)
                yield Line(f"ground{index}", ground, 5, colour="curve", opacity=shown)
                if len(places) > 1:
                    yield Line(f"hops{index}", places, 3, colour=colour)
                yield Dots(f"visited{index}", places, 12, marker, colour=colour, opacity=shown)
                yield Dot(f"end{index}", point(places[-1]), 26, marker, colour=colour, opacity=shown)
                rate = Phrase("zigzag.racer", lr=lr)
                yield Text(key, rate, (middle, 535), 44, 0.5, colour=colour, opacity=shown)
                parts: list[Content] = [Phrase(f"zigzag.{key}"), *[self._curve_name(1)] * (key == "lands")]
                yield from side_by_side(
                    parts, (middle, 590), 0.5, size=44, prefix=key, colour=colour, opacity=shown
                )

        return grow(self, "valleys", draw, seconds)

    def _run_at(self, lr: float) -> list[Point]:
        xs = self.start[0] * self.factor_at(lr) ** np.arange(self.steps_needed(lr) + 1)
        return [self.on_plot([x]) for x in xs]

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
        """Only the latest hops have arrows, as more would run together."""
        runner = self.runner()
        places = [runner.place(step) for step in range(d.reached + 1)]
        yield Dots("visited", np.array(places), 18, colour="ball")
        if d.reached >= 6:
            yield Line("earlier", np.array(places[-5:-1]), 3, faint=True, colour="ball", opacity=0.45)
        for start, end in pairwise(places[-6:] if d.reached < 6 else places[-2:]):
            yield Arrow("hop", start, end, 4.5, 18, colour="ball", opacity=0.8)

    def _curve_name(self, steep: float) -> Maths:
        times = round(steep * self.parabola.curvature / 2, 1)
        return Maths("x^2") if times == 1 else Maths("{times} x^2", times=times)

    def _steeper(self, d: Reading) -> Iterator[Shape]:
        """The first step at the dial's rate, on a parabola that is `steep` times as steep."""
        xs, x = np.linspace(d.plot.left, d.plot.right, 120), self.start[0]
        yield Line("old", np.column_stack([xs, self.objective.values(xs)]), 4, True, colour="muted")
        yield Line("curve", np.column_stack([xs, d.steep * self.objective.values(xs)]), 8, colour="curve")
        start, end = (
            (at, d.steep * self.objective.value(at)) for at in (x, x * self.factor_at(d.steep * d.rate))
        )
        yield Arrow("hop", start, end, 7, 18, colour="ball")
        yield from (Dot("start", start, 20, colour="ball"), Dot("end", end, 36, colour="ball"))
        shown, at = ramp(d.steep, 0.9 * STEEPER, STEEPER), self.on_plot([-0.8 * x])
        yield Text("old is", self._curve_name(1), at, 50, offset=(16, 50), colour="muted", opacity=shown)
        name, at = self._curve_name(STEEPER), (at[0], STEEPER * at[1])
        yield Text("new is", name, at, 50, offset=(30, 30), colour="curve", opacity=shown)
        best = self.parabola.largest_rate / 2
        if left := ramp(best - d.rate, 0.1 * best, 0.3 * best):
            # The step at the old best rate stays, for comparison.
            yield Arrow("too far", start, (-x, start[1]), 4, colour="muted", opacity=left)
            was = Phrase("zigzag.was", lr=best, factor=self.factor_at(STEEPER * best))
            yield Text("was", was, (0, start[1]), 46, 0.5, offset=(0, 56), colour="muted", opacity=left)
        c, top = round(d.steep, 1) * self.parabola.curvature, (0, d.plot.top)
        words = Phrase("zigzag.steep_factor", c=STEEPER * self.parabola.curvature)
        yield Text("formula", words, top, 52, 0.5, offset=(0, 50), opacity=shown)
        factor = Numeral(round(1 - c * d.shown_rate, 2))
        live = Maths("eta ="), Numeral(d.shown_rate), Phrase("zigzag.gives"), factor
        yield from side_by_side(live, top, 0.5, size=52, offset=(0, 124), colour="ball")

    def _put_race(self) -> None:
        far, last = -1.1 * self.start[0], self.last
        signed, folded = Phrase("zigzag.chart", x=self.objective.variables[0]), Phrase("zigzag.folded")

        def axes(d: Reading) -> Iterator[Shape]:
            yield Axes("axes", up=folded if d.folded > 0.5 else signed, grid=False, counts=True)

        def series(d: Reading) -> Iterator[Shape]:
            for index, (run, (colour, marker)) in enumerate(zip(self.runs, self.styles, strict=True)):
                xs = run.points[: int(d.charted) + 1, 0]
                points = np.column_stack([np.arange(len(xs)), xs + d.folded * (abs(xs) - xs)])
                yield Line(f"series{index}", points, 3, faint=True, colour=colour, opacity=0.5)
                yield Dots(f"values{index}", points, (36, 20)[index], marker, colour=colour)

        def names(d: Reading) -> Iterator[Shape]:
            for row, (run, (colour, marker)) in enumerate(zip(self.runs, self.styles, strict=True)):
                at = 0.8 * last, d.chart.top - (0.06 + 0.11 * row) * d.chart.height
                yield Dot(f"mark{row}", at, 30, marker, colour=colour)
                yield Text(colour, Phrase("zigzag.racer", lr=run.lr), at, 50, 0, True, (34, 0), colour=colour)

        def counter(d: Reading) -> Iterator[Shape]:
            x, parts = d.plot_box.centre[0], (Phrase("readout.step"), Numeral(d.reached))
            yield from side_by_side(parts, (x, 240), 0.5, size=60)
            for side, run, (colour, marker) in zip((-400, 190), self.runs, self.styles, strict=True):
                at, words = (x + side, 222), Phrase("zigzag.racer", lr=run.lr)
                yield Dot(f"mark {colour}", at, 30, marker, colour=colour)
                yield Text(colour, words, at, 46, 0, True, (30, 0), colour=colour)

        self.add_plot("chart", WIDE, Window(-1.6, last + 0.8, -far, far), hidden=True)
        self.put("chart.axes", axes, depth=BACK)
        band = Window(-last, 2 * last, -self.near, self.near).outline()
        name = Text("name", Phrase("zigzag.finish"), (-1.45, self.near / 2), 34, middle=True)
        self.put("chart.arrived", (Area("band", band, opacity=0.16), name), depth=BACK + 1)
        self.put("chart.runs", series)
        self.put("chart.names", names)
        self.put("count", counter, hidden=True)
        self.put("names", self._axis_names)

    def _axis_names(self, d: Reading) -> Iterator[Shape]:
        for plot, key in (("chart", "readout.step"), ("size", "zigzag.rate"), ("cost", "zigzag.rate")):
            if shown := d[f"fade:{plot}"]:
                box = d[f"{plot}_box"]
                yield Text(plot, Phrase(key), (box.centre[0], box.bottom + 92), 40, 0.5, opacity=shown)

    def _put_factors(self) -> None:
        """The factor against the rate, which folds into its size."""
        limit, small = self.parabola.largest_rate, self.runs[1].lr
        best = limit / 2
        signed, size = Phrase("zigzag.name", c=self.parabola.curvature), Phrase("zigzag.size")

        def place(lr: float, d: Reading) -> tuple[float, float]:
            factor = self.factor_at(lr)
            return lr, factor + d.unsigned * (abs(factor) - factor)

        def graph(d: Reading) -> Iterator[Shape]:
            yield Line("zero", ((0, 0), (d.size.right, 0)), 2, colour="muted")
            points = np.array([place(lr, d) for lr in (small, min(best, d.swept), d.swept)])
            yield Line("graph", points, 7)
            for lr in self._marked[::2]:
                if d.swept >= lr:
                    colour, marker = self._style_at(lr)
                    yield Dot(f"rate{lr}", place(lr, d), 26 if colour == "ink" else 38, marker, colour=colour)
            yield Dot("now", place(d.swept, d), 26, colour=self._style_at(d.swept)[0])

        def rates(d: Reading) -> Iterator[Shape]:
            """Each label stands on the side that is clear of the graph, folded or not."""
            signed = (0, (34, -8)), (0, (22, -20)), (1, (-34, 24))
            folded = (0, (34, -16)), (0.5, (0, 62)), (1, (-34, -16))
            for lr, (align, offset) in zip(self._marked[::2], folded if d.unsigned else signed, strict=True):
                if d.swept >= lr:
                    words = Phrase("zigzag.best" if lr == best else "zigzag.racer", lr=lr)
                    colour = self._style_at(lr)[0]
                    yield Text(f"rate{lr}", words, place(lr, d), 46, align, offset=offset, colour=colour)

        self.add_plot("size", RIGHT, Window(0, 1.02 * limit, -1.1, 1.1), hidden=True)
        self.put("size.axes", lambda d: [Axes("axes", up=size if d.unsigned > 0.5 else signed)], depth=BACK)
        self.put("size.graph", graph)
        for key, at, align in (("one_side", (limit, 0.6), 1), ("crossing", (0.03 * limit, -0.6), 0)):
            colour, half = self.styles[align].colour, Window(0, 1.02 * limit, 1.1 * (align - 1), 1.1 * align)
            name = Text("name", Phrase(f"zigzag.{key}"), at, 44, align)
            shade = Area("half", half.outline(), colour=colour, opacity=0.1)
            self.put(f"size.{key}", (shade, name), depth=BACK + 1, hidden=True)
        self.put("size.rates", rates)

    def _put_counts(self) -> None:
        """The steps needed, against the rate."""
        limit = self.parabola.largest_rate
        rates = limit * np.linspace(0.02, 0.98, 961)
        points = np.column_stack([rates, [self.steps_needed(lr) for lr in rates]])

        def graph(d: Reading) -> Iterator[Shape]:
            yield Line("graph", points[: 2 + int(d.counted * len(points))], 6)
            yield from marks(d, 0, 2, 4)

        def marks(d: Reading, *indices: int) -> Iterator[Shape]:
            for index in indices:
                lr = self._marked[index]
                if d.counted * limit >= lr:
                    steps, (colour, marker) = self.steps_needed(lr), self._style_at(lr)
                    words = Phrase("zigzag.steps" if steps > 1 else "zigzag.one_step", count=steps)
                    at, offset = (lr, steps), ((34, 12), (0, -40), (0, -40), (0, -40), (-34, 12))[index]
                    align = (0, 0.2, 0.5, 0.8, 1)[index]
                    yield Text(f"count{index}", words, at, 44, align, offset=offset, colour=colour)
                    yield Dot(f"rate{index}", at, 26 if colour == "ink" else 38, marker, colour=colour)

        axes = Axes("axes", up=Phrase("zigzag.needed"), grid=False)
        self.add_plot("cost", WIDE, Window(0, limit, 0, 1.5 * self.last), axes, hidden=True)
        self.put("cost.graph", graph)
        self.put("cost.mild", lambda d: marks(d, 1, 3))

    def _path(self, d: Reading) -> Iterator[Shape]:
        """The whole run at the dial's rate."""
        lr = d.shown_rate
        places, (colour, marker) = self._run_at(lr), self._style_at(lr)
        for start, end in pairwise(places):
            width = 7 if len(places) < 7 else 3
            if abs(end[0] - start[0]) * d.view.scale[0] > 120:
                yield Arrow("hop", start, end, width, 12, colour=colour)
            else:
                yield Line("short hop", (start, end), 3, colour=colour)
        yield Dots("visited", np.array(places), 14, marker, colour=colour)
        yield Dot("end", places[-1], 32, marker, colour=colour)

    def _live(self, d: Reading) -> Iterator[Shape]:
        rows: list[list[Content]] = [
            [Maths("eta ="), Numeral(d.shown_rate)],
            [Phrase("zigzag.factor_is"), Numeral(round(self.factor_at(d.shown_rate), 2))],
            [Phrase("zigzag.needed"), Numeral(self.steps_needed(d.shown_rate))],
        ]
        for row, parts in enumerate(rows):
            at = d.plot_box.centre[0], d.plot_box.top + 44 + 58 * row
            yield from side_by_side(
                parts, at, 0.5, colour=self._style_at(d.rate)[0], size=46, prefix=str(row)
            )
