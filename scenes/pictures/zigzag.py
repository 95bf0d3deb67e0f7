"""A parabola on which the ball's distance from the minimum is the thing to watch."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gd_core import Trace
from gd_core.facts import Parabola
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, NOTES, STEP, TRAIL, Move, Reading, box_result, grow, layout, side_by_side

RIGHT = Box(1050, 182, 1830, 830)
PANEL_LEFT = 1180
#: The heights at which lengths are measured, as multiples of the first loss.
LANES = 1.62, 1.37, 1.12
# How many of the first distances are written out.
_WRITTEN = 4


class ZigzagBoard(CurveBoard):
    """Both runs come from the left to a minimum at the origin.

    The dial `rate` tries other rates, and `swept` is the largest tried. `folded` and `unsigned` fold graphs.
    """

    def __init__(self, run: Trace, rival: Trace, parabola: Parabola, near: float) -> None:
        self.parabola, self.near = parabola, near
        self.start = x, f = float(run.points[0, 0]), float(run.losses[0])
        super().__init__([run, rival], window=(1.25 * x, -1.25 * x, -0.2 * f, 1.4 * f), readouts=False)
        self.add_dials(
            rate=rival.lr, swept=rival.lr, slope=1.0, unsigned=0.0, folded=0.0, lanes=0.0, flown=0.0
        )
        self.settle([self.make_way(1770, 1.55)])
        self.derive("shown_rate", lambda d: round(d.rate, 2 if run.lr > 0.3 else 4))
        line = Line("minimum", ((0, 0), (0, LANES[2] * f)), 3, dashed=True, faint=True, colour="muted")
        name = Text("name", Phrase("label.minimum"), (0, 0), 40, 0.5, offset=(0, 50))
        self.put("plot.minimum", (line, name), depth=BACK + 2, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP)
        self.put("plot.one", self._one_step, depth=NOTES, hidden=True)
        self.put("plot.path", self._path, depth=STEP, hidden=True)
        self.put("live", self._live, hidden=True)
        self._put_race()
        self._put_factors()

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
        return next(t for t in range(1, 2 * self.last) if size**t <= share * (1 + 1e-9))

    def make_way(self, right: float, top: float) -> Move:
        """`top` is the height of the window, as a multiple of the first loss."""
        window = replace(self.view.window, bottom=-0.12 * top * self.start[1], top=top * self.start[1])
        return self.to(1.0, plot=window, plot_box=layout.PLOT._replace(right=right, bottom=RIGHT.bottom))

    def measure_distance(self, x: float) -> Move:
        y, words = LANES[2] * self.start[1], Phrase("zigzag.away", distance=abs(x))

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
        f = self.start[1]
        strip = Area("band", Window(-self.near, self.near, -0.03 * f, 0.6 * f).outline(), opacity=0.16)
        words = Text("name", Phrase("zigzag.arrived", distance=self.near), (0, 0), 40, 0.5, offset=(0, 58))
        return self.reveal("plot.arrived", (strip, words), depth=BACK + 1, seconds=1.0)

    def enlarge_the_chart(self) -> Move:
        return self.to(1.2, chart_box=RIGHT._replace(left=layout.PLOT.left))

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
                yield Area(
                    f"bar{step}",
                    Window(step - 0.14, step + 0.14, 0, distance).outline(),
                    opacity=0.16 * shown,
                )
                yield Text(f"distance{step}", Numeral(distance), top, 60, 0.5, offset=(0, -40), opacity=shown)
                if step:
                    y = 0.4 * distances[0]
                    yield Arrow(f"on{step}", (step - 0.8, y), (step - 0.8 + 0.6 * shown, y))
                    yield Text(
                        f"times{step}", times, (step - 0.5, y), 64, 0.5, offset=(0, -30), opacity=shown
                    )

        return grow(self, "chart.ratios", draw, 3.6, BACK + 2)

    def state(self, row: int, maths: Maths, indent: float = 0) -> Move:
        """Write a large line beside the plot."""
        line = Text("line", maths, (PANEL_LEFT + indent, 260 + 110 * row), 68, fit=620)
        return self.reveal(f"panel.row{row}", line, seconds=0.8)

    def name_the_factor(self) -> Move:
        term = Term("zigzag.name", c=self.parabola.curvature)
        return self.reveal("panel.name", Text("name", term, (PANEL_LEFT, 510), 64, fit=660), seconds=0.8)

    def work_out_the_factor(self, index: int) -> Move:
        """A run's factor, and what it does to the start."""
        run, y, colour = self.runs[index], 800 - 170 * index, self.styles[index].colour
        values = {"c": self.parabola.curvature, "lr": run.lr, "factor": self.factor_at(run.lr)}
        values |= {"x": self.start[0], "after": float(run.points[1, 0])}
        lines = "1 - {c} times {lr} = {factor:+}", "{factor:+} times {x:()} = {after:+}"
        texts = (
            Text(f"line{row}", Maths(line, **values), (PANEL_LEFT, y + 68 * row), 54, colour=colour)
            for row, line in enumerate(lines)
        )
        return self.reveal(f"panel.run{index}", texts, seconds=1.2)

    def fold_the_factor(self, seconds: float) -> Move:
        return self.to(seconds, unsigned=1.0, size=replace(self.dials["size"], bottom=-0.06, top=1.12))

    def make_room_above(self) -> Move:
        window = replace(self.view.window, top=1.1 * self.start[1])
        return self.to(
            1.0, plot=window, plot_box=self.view.box._replace(top=320), size_box=RIGHT._replace(top=320)
        )

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("zigzag.result"), Box(260, 135, 1660, 240))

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
        """Arrows near the minimum would run together."""
        for shape in self.runner().trail(d.reached, d.view):
            if not isinstance(shape, Arrow):
                yield shape
            elif abs(shape.start[0]) > -0.3 * self.start[0]:
                yield replace(shape, width=4.5, opacity=0.8)

    def _one_step(self, d: Reading) -> Iterator[Shape]:
        """The old x, the step and the new x as three arrows, at the dial's rate."""
        (x, f), (colour, marker) = self.start, self._style_at(d.rate)
        after, factor = x * self.factor_at(d.rate), round(self.factor_at(d.shown_rate), 2)
        share = Phrase("zigzag.share", percent=round(100 * (1 - factor)))
        lanes: list[tuple[float, float, list[Content], str]] = [
            (0, x, [Phrase("zigzag.old_x"), Numeral(x)], "ink"),
            (x, after, [share], colour),
            (0, after, [Phrase("zigzag.new_x"), Numeral(round(factor * x, 1))], "ink"),
        ]
        for lane, (start, end, parts, ink) in enumerate(lanes):
            shown, y = ramp(d.lanes, lane, lane + 1), LANES[lane] * f
            yield Arrow(f"lane{lane}", (start, y), between((start, y), (end, y), shown), colour=ink)
            at = (end / 2, y) if lane == 2 else (0.5 * x, y) if lane == 0 else (0.85 * x, y)
            style: dict[str, Any] = {"colour": ink, "opacity": shown, "prefix": str(lane)}
            yield from side_by_side(parts, at, 0.5 * (lane != 1), size=42, offset=(0, -16), **style)
        rate = Maths("eta ="), Numeral(d.shown_rate)
        yield from side_by_side(rate, (-1.2 * x, 0), 1, size=50, colour=colour, prefix="rate")
        landing = self.on_plot([after])
        yield Line("drop", ((after, LANES[2] * f), landing), 3, True, True, opacity=ramp(d.lanes, 2.5, 3))
        yield Dot("start", self.start, 26, marker, hollow=True, colour=colour)
        yield Ball("ball", between(self.start, landing, d.flown), marker=marker, colour=colour)

    def _put_race(self) -> None:
        far, last = -1.1 * self.start[0], self.last
        signed, folded = Phrase("zigzag.chart", x=self.objective.variables[0]), Phrase("zigzag.folded")

        def axes(d: Reading) -> Iterator[Shape]:
            yield Axes("axes", up=folded if d.folded > 0.5 else signed, grid=False, counts=True)

        def series(d: Reading) -> Iterator[Shape]:
            for index, (run, (colour, marker)) in enumerate(zip(self.runs, self.styles, strict=True)):
                xs = run.points[: d.reached + 1, 0]
                points = np.column_stack([np.arange(len(xs)), xs + d.folded * (abs(xs) - xs)])
                yield Line(f"series{index}", points, 4.5, colour=colour)
                yield Dots(
                    f"values{index}",
                    points,
                    (16, 11)[index] + (26, 11)[index] * d.folded,
                    marker,
                    colour=colour,
                )

        def distances(d: Reading) -> Iterator[Shape]:
            rows: list[tuple[Content, float, str]] = [(Phrase("readout.step"), d.reached, "ink")]
            for run, (colour, _) in zip(self.runs, self.styles, strict=True):
                rows.append((Phrase("zigzag.distance", lr=run.lr), abs(run.points[d.reached, 0]), colour))
            for row, (words, value, colour) in enumerate(rows):
                parts, at = (words, Numeral(value, 2)), (1380, 200 + 58 * row)
                yield from side_by_side(parts, at, size=44, colour=colour, prefix=colour)

        self.add_plot("chart", RIGHT, Window(-0.6, last + 0.8, -far, far), hidden=True)
        self.put("chart.axes", axes, depth=BACK)
        band = Window(-last, 2 * last, -self.near, self.near).outline()
        self.put("chart.arrived", Area("band", band, opacity=0.16), depth=BACK + 1)
        self.put("chart.runs", series)
        self.put("distances", distances, hidden=True)
        self.put("names", self._axis_names)

    def _axis_names(self, d: Reading) -> Iterator[Shape]:
        for plot, key in (("chart", "readout.step"), ("size", "zigzag.rate")):
            if shown := d[f"fade:{plot}"]:
                box = d[f"{plot}_box"]
                yield Text(plot, Phrase(key), (box.centre[0], box.bottom + 92), 40, 0.5, opacity=shown)

    def _put_factors(self) -> None:
        """The factor against the rate, which folds into its size."""
        limit, (large, small) = self.parabola.largest_rate, (run.lr for run in self.runs)
        best = limit / 2
        signed, size = Phrase("zigzag.name", c=self.parabola.curvature), Phrase("zigzag.size")

        def place(lr: float, d: Reading) -> tuple[float, float]:
            factor = self.factor_at(lr)
            return lr, factor + d.unsigned * (abs(factor) - factor)

        def graph(d: Reading) -> Iterator[Shape]:
            yield Line("zero", ((0, 0), (d.size.right, 0)), 2, colour="muted")
            yield Line("graph", np.array([place(lr, d) for lr in (small, min(best, d.swept), d.swept)]))
            if d.swept >= best:
                yield Dot("best", (best, 0), 26)
            for lr in (small, d.rate):
                colour, marker = self._style_at(lr)
                yield Dot(f"rate {colour}", place(lr, d), 38, marker, colour=colour)

        def counts(d: Reading) -> Iterator[Shape]:
            for lr, align, offset in ((small, 0, (30, -14)), (large, 1, (-30, -14)), (best, 0.5, (0, -150))):
                count, colour = self.steps_needed(lr), self._style_at(lr)[0]
                words = Phrase("zigzag.steps" if count > 1 else "zigzag.one_step", count=count)
                yield Text(colour, words, place(lr, d), 46, align, offset=offset, colour=colour)
            yield Text("best", Phrase("zigzag.best"), (best, 0), 46, 0.5, offset=(0, -206))
            yield Arrow("leader", (best, 130 / d.view.scale[1]), (best, 0), 4, 20)

        self.add_plot("size", RIGHT, Window(0, 1.02 * limit, -1.1, 1.1), hidden=True)
        self.put("size.axes", lambda d: [Axes("axes", up=size if d.unsigned > 0.5 else signed)], depth=BACK)
        self.put("size.graph", graph)
        self.put(
            "size.best", Text("name", Phrase("zigzag.best"), (best, 0), 48, offset=(16, -28)), hidden=True
        )
        for key, at, align in (("one_side", (limit, 0.75), 1), ("crossing", (0.04 * limit, -0.85), 0)):
            self.put(f"size.{key}", Text("name", Phrase(f"zigzag.{key}"), at, 44, align), hidden=True)
        self.put("size.counts", counts, hidden=True)

    def _path(self, d: Reading) -> Iterator[Shape]:
        """The whole run at the dial's rate. In the end both racers' are shown, with the best."""
        rates = {d.rate: 1.0}
        if d.unsigned:
            rates |= dict.fromkeys((self.runs[1].lr, self.parabola.largest_rate / 2), d.unsigned)
        for index, (lr, shown) in enumerate(rates.items()):
            xs = self.start[0] * self.factor_at(lr) ** np.arange(self.steps_needed(lr) + 1)
            places, (colour, marker) = [self.on_plot([x]) for x in xs], self._style_at(lr)
            width = 7 if len(xs) < 7 else 3.5
            for start, end in pairwise(places):
                if abs(end[0] - start[0]) * d.view.scale[0] > 64:
                    yield Arrow(f"hop{index}", start, end, width, 12, colour=colour, opacity=shown)
            yield Dots(f"visited{index}", np.array(places), 16, marker, colour=colour, opacity=shown)
            yield Dot(f"end{index}", places[-1], 32, marker, colour=colour, opacity=shown)

    def _live(self, d: Reading) -> Iterator[Shape]:
        rows: list[list[Content]] = [
            [Maths("eta ="), Numeral(d.shown_rate)],
            [Phrase("zigzag.factor_is"), Numeral(round(self.factor_at(d.shown_rate), 2))],
            [Phrase("zigzag.needed"), Numeral(self.steps_needed(d.shown_rate))],
        ]
        for row, parts in enumerate(rows):
            at = d.plot_box.centre[0], d.plot_box.top + 50 + 64 * row
            yield from side_by_side(
                parts, at, 0.5, colour=self._style_at(d.rate)[0], size=50, prefix=str(row)
            )
