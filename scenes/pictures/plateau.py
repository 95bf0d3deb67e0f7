"""A curve with a stationary inflection point at 0, its slope, and the rates that get past that point."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core import Trace, Verdict, descend
from gd_core.facts import features, rounded_down, step_lengths
from gd_core.frames import Chart
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, NOTES, STEP, STEP_GAUGE, Gauge, Move, Reading, band, layout, upright

#: Distances from the inflection point, each half of the last.
DISTANCES = 0.4, 0.2, 0.1, 0.05
LONG_WAIT = 1000
# The right edge of a plot that has the page to itself.
_WIDE = 1790


@dataclass(frozen=True)
class Crossing:
    """A run that stalls before the inflection point, and one whose first step jumps it."""

    slow: Trace
    fast: Trace
    minimum: float

    @classmethod
    def of(cls, slow: Trace, fast: Trace) -> Self | None:
        if fast.verdict != Verdict.CONVERGED or slow.objective.text != fast.objective.text:
            return None
        start, end = fast.points[[0, -1], 0].tolist()
        places = features(fast.objective, 2 * start, 2 * end) if start == slow.points[0, 0] < 0 < end else []
        if (
            [place.kind for place in places] != ["saddle", "minimum"]
            or places[0].x
            or fast.objective.value(0)
        ):
            return None
        found = cls(slow.continued(LONG_WAIT), fast, round(places[1].x, 6))
        xs, lengths = found.slow.points[:, 0], step_lengths(slow.continued(fast.steps))
        stalls = xs.max() < 0 and xs[fast.steps] < -DISTANCES[0] and xs[-1] > -DISTANCES[-1]
        squares = [found.slope(-distance) / distance**2 for distance in DISTANCES]
        if not (stalls and lengths[-1] < lengths[0] / 10 and np.allclose(squares, found.square_factor, 0.1)):
            return None
        lucky = found.least < fast.lr < found.most < 2 * found.least and found.arrives > 8
        return found if lucky and found.short.points.max() < 0 and found.wild.points.max() < 2 * end else None

    def slope(self, x: float) -> float:
        return self.fast.objective.gradient(x)[0]

    @property
    def square_factor(self) -> float:
        """Near 0, the slope is this times x²."""
        return round(self.slope(1e-6) / 1e-12, 3)

    @property
    def halvings(self) -> list[int]:
        """The step at which the slow run comes within each of DISTANCES."""
        return [int(np.argmax(self.slow.points[:, 0] >= -distance)) for distance in DISTANCES]

    @property
    def arrives(self) -> int:
        return int(np.argmax(np.abs(self.fast.points[:, 0] - self.minimum) < self.minimum / 100))

    @property
    def least(self) -> float:
        """The rate whose first step lands exactly on the inflection point."""
        return float(self.fast.points[0, 0] / self.fast.gradients[0, 0])

    @property
    def most(self) -> float:
        """The rate above which descent cannot settle at the minimum."""
        return 2 / float(self.fast.objective.hessian(self.minimum)[0, 0])

    @property
    def short(self) -> Trace:
        return self.at_rate(rounded_down(0.99 * self.least, 1), LONG_WAIT)

    @property
    def wild(self) -> Trace:
        return self.at_rate(rounded_down(1.2 * self.most, 2), self.fast.steps)

    def at_rate(self, lr: float, steps: int) -> Trace:
        return descend(self.fast.objective, self.fast.points[0].tolist(), lr, steps)


def _label(name: str, content: Content, at: Point, offset: Point, colour: str, align: float = 0.5) -> Text:
    return Text(name, content, at, 38, align, middle=True, offset=offset, halo=True, colour=colour)


class PlateauBoard(CurveBoard):
    """The curve, and under it the plot "slopes". The dial `probe` slides a tangent along both."""

    def __init__(self, crossing: Crossing) -> None:
        self.crossing = crossing
        self.start, self.top = crossing.fast.points[0, 0].item(), crossing.fast.losses[0].item()
        self.low = crossing.minimum, crossing.fast.objective.value(crossing.minimum)
        span, drop = crossing.minimum - self.start, self.top - self.low[1]
        self.whole = Window(
            self.start - 0.08 * span, self.low[0] + 0.27 * span, self.low[1] - 0.2 * drop, self.top + drop / 9
        )
        self.bend = Window(0.7 * self.start, -0.7 * self.start, -0.3 * self.top, 0.35 * self.top)
        self.landings = Window(0.2 * self.start, -0.2 * self.start, -0.12 * self.top, 0.25 * self.top)
        first = 1.1 * self.start, -0.1 * self.start, -0.12 * self.top, 1.15 * self.top
        super().__init__([crossing.slow, crossing.fast], window=first, readouts=False)
        self.add_dials(probe=self.start, traced=self.start, shares=0.0, zones=2.0)
        self.turn(slope=1.0)
        self.hide(*self.layers_of(1))
        self.settle([*self.restart(0), self.show_losses(0)])

    def restart(self, *shown: int) -> list[Move]:
        """Bring these runs in at their start."""
        self.turn(step=0.0, runs=self.runs)
        return [
            self.fade_in(*(name for index in shown for name in self.layers_of(index))),
            self.show_count(shown[0]) if len(shown) == 1 else self.panel.show_gauges("count", STEP_GAUGE),
        ]

    def rewind(self, step: int) -> Move:
        now = self.step
        return self.to(0.5, step=lambda progress: float(round(now + (step - now) * progress)))

    def show_count(self, index: int = 0) -> Move:
        rate = Gauge(
            Phrase("plateau.rate"), lambda d: Numeral(d.runs[index].lr, 3), self.styles[index].colour
        )
        place = Gauge(Maths("x"), lambda d: Numeral(d.runs[index].points[d.reached, 0].item(), 3), "muted")
        return self.panel.show_gauges("count", rate, STEP_GAUGE, place)

    def show_losses(self, *shown: int) -> Move:
        losses = tuple(run.losses[: self.crossing.fast.steps + 1] for run in self.runs[: max(shown) + 1])
        move = self.show_chart(Chart(losses), box=layout.CHART._replace(top=440 if len(shown) == 1 else 320))
        self.hide(*(name for name in self.layers_of(1 - shown[0]) if len(shown) == 1))
        return move

    def name_minimum(self) -> Move:
        words = _label("name", Phrase("plateau.minimum", at=self.low), self.low, (0, 56), "curve")
        return self.reveal("plot.note_minimum", [Dot("minimum", self.low, 20, colour="curve"), words])

    def name_plateau(self) -> Move:
        """Shade the stretch that has less than a tenth of the first slope."""
        xs = np.linspace(self.start, self.low[0] / 2, 400).tolist()
        flat = [x for x in xs if abs(self.crossing.slope(x)) < abs(self.crossing.slope(self.start)) / 10]
        words = _label("name", Term("plateau.flat"), (0, 0), (8, 130), "ink")
        shade = band(self.whole, flat[0], flat[-1], "curve")
        return self.reveal("plot.note_flat", [shade, words], depth=BACK + 1, seconds=0.8)

    def name_places(self) -> list[Move]:
        return [self.name_plateau(), self.name_minimum()]

    def name_rates(self) -> Move:
        labels = [
            _label(f"rate{i}", self.readouts.names[i], self.runner(i).place(self.step), shift, style.colour)
            for i, (shift, style) in enumerate(zip(((-125, 62), (-220, 0)), self.styles, strict=True))
        ]
        return self.reveal("plot.note_rates", labels, depth=NOTES)

    def open_slopes(self) -> Move:
        """Make room under the curve for the graph of its slope."""
        steepest, wide = abs(self.crossing.slope(self.start)), self.box._replace(right=_WIDE)
        window = Window(self.whole.left, self.whole.right, -1.15 * steepest, 0.8 * steepest)
        axes = Axes("axes", Maths("x"), Phrase("plateau.slope_name"))
        self.add_plot("slopes", wide._replace(top=630), window, axes, hidden=True)
        self.put("slopes.graph", self._slope_graph)
        return self.to(0.8, plot_box=wide._replace(bottom=510))

    def _slope_graph(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(max(d.slopes.left, self.start), min(d.slopes.right, d.traced), 150).tolist()
        yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 2.5, colour="muted")
        yield Line("slope", np.array([(x, self.crossing.slope(x)) for x in xs]), colour="slope")

    def start_probe(self) -> list[Move]:
        def tangent(d: Reading) -> Iterator[Shape]:
            at = self.on_plot([d.probe])
            yield from (Tangent("tangent", at, self.crossing.slope(d.probe), 280), Dot("probe", at, 22))

        self.put("slopes.probe", lambda d: [Dot("probe", (d.probe, self.crossing.slope(d.probe)), 22)])
        return [self.reveal("plot.probe", tangent, depth=STEP), self.fade_in("slopes")]

    def trace_slope(self, seconds: float) -> Move:
        end = 1.17 * self.low[0]
        return self.to(seconds, probe=end, traced=end)

    def name_stationary_points(self) -> Iterator[Move]:
        yield self.fade_out("plot.probe", "slopes.probe")
        for index, (at, lift) in enumerate((((0.0, 0.0), -48), (self.low, -120))):
            name = _label("name", Term("plateau.stationary_point"), at, (0, lift), "ink")
            on_curve = Tangent("level", at, 0, 220), Dot("point", at, 22), name
            zero = _label("zero", Phrase("label.slope", slope=0), (at[0], 0), (-30, -44), "slope")
            yield self.reveal(f"plot.note_point{index}", on_curve, depth=STEP)
            yield self.reveal(f"slopes.note_point{index}", [Dot("point", (at[0], 0), 22), zero])

    def close_in_on_bend(self) -> Move:
        self.turn(probe=0.7 * self.bend.left)
        return self.to(1.6, plot=self.bend, plot_box=self.box._replace(right=_WIDE))

    def read_probe(self) -> Move:
        def reading(d: Reading) -> Iterator[Shape]:
            at, value = self.on_plot([d.probe]), Numeral(self.crossing.slope(d.probe), decimals=0)
            yield _label("name", Phrase("plateau.slope_name"), at, (-50, 64), "slope", align=1)
            yield Text("value", value, at, 38, offset=(-36, 76), colour="slope")

        return self.reveal("plot.note_reading", reading, depth=NOTES)

    def name_bend(self, side: int) -> Move:
        x = side * 0.75 * self.bend.right
        words = Phrase("plateau.curves_up" if side < 0 else "plateau.curves_down")
        label = _label("name", words, self.on_plot([x]), (90, -70), "rim")
        return self.reveal(f"plot.note_bend{side + 1}", label, depth=NOTES)

    def name_inflection(self) -> Move:
        words = _label("name", Term("plateau.inflection_point"), (0, 0), (0, -56), "ink")
        return self.reveal("plot.note_inflection", [Dot("point", (0, 0), 22), words], depth=NOTES)

    def close_in_on_ball(self, seconds: float) -> Move:
        left = -1.2 * DISTANCES[0]
        height = self.objective.value(left)
        window, steepest = Window(left, -left / 4, -0.2 * height, height), -self.crossing.slope(left)
        slopes = Window(window.left, window.right, -steepest, 0.25 * steepest)
        self.turn(slopes=slopes, slopes_box=self.box._replace(top=540))
        return self.widen(window, seconds)

    def show_distance(self) -> Move:
        x, y = self.runner().place(self.step)
        name = _label("name", Phrase("plateau.distance_name"), (x / 2, y), (0, -36), "ink")
        return self.reveal("plot.note_distance", [Arrow("gap", (x, y), (0, y), 4), name])

    def mark_zero(self) -> Move:
        def line(d: Reading) -> Iterator[Shape]:
            yield upright(d.plot, 0)
            yield _label("name", Phrase("plateau.zero"), (0, d.plot.top), (0, 32), "muted", 0.2)

        return self.reveal("plot.zero", line, depth=BACK + 2)

    def open_table(self) -> list[Move]:
        self.turn(probe=-DISTANCES[0])
        self.add_dials(measured=0.0)
        return [
            self.panel.show("table", self._table, 4, paragraph=True),
            self.fade_in("plot.probe", "slopes", "slopes.probe"),
        ]

    def _table(self, d: Reading, top: float) -> Iterator[Shape]:
        def cell(column: int, row: int, content: Content, shown: float) -> Text:
            at = (1410, 1610, layout.RIGHT)[column], top + row * layout.LINE
            colour = ("ink", "slope", "ball")[column]
            return Text(f"cell{column}{row}", content, at, 40, 1, colour=colour, opacity=ramp(shown, 0, 1))

        for column, name in enumerate(("distance", "slope", "share")):
            yield cell(column, 0, Phrase(f"plateau.{name}_name"), d.shares if column == 2 else 1)
        for row, distance in enumerate(DISTANCES[:3]):
            slope = self.crossing.slope(-distance)
            share = Maths("{share:.2f}%", share=100 * self.run.lr * -slope / distance)
            yield cell(0, row + 1, Numeral(distance), d.measured - row)
            yield cell(1, row + 1, Numeral(slope, decimals=2), d.measured - row)
            yield cell(2, row + 1, share, d.shares - row)

    def measure_slope(self, row: int) -> Move:
        """Stand a bar on the slope's graph at one of DISTANCES, and fill in its row of the table."""
        x = -DISTANCES[row]
        slope, layer = self.crossing.slope(x), f"slopes.bar{row}"
        value = _label("value", Numeral(slope, decimals=2), (x, 0), (0, -30), "slope")
        self.put(layer, [Line("bar", ((x, 0), (x, slope)), 12, colour="slope"), value], depth=-1, hidden=True)
        return self.to(0.5, measured=row + 1.0, **{f"fade:{layer}": 1.0})

    def name_slope_graph(self, formula: Maths) -> Move:
        at = -DISTANCES[2], self.crossing.slope(-0.85 * DISTANCES[0])
        return self.reveal("slopes.formula", Text("formula", formula, at, 46, 0.5, middle=True, halo=True))

    def count_halving(self, half: int) -> Move:
        """An arrow that grows with the ball over one halving, and then says how many steps that took."""
        first, last = self.crossing.halvings[half : half + 2]
        start, end = -DISTANCES[half], -DISTANCES[half + 1]
        y = self.view.window.top * (0.74 - 0.2 * half)

        def span(d: Reading) -> Iterator[Shape]:
            yield Arrow(
                "span", (start, y), (min(self.runner().place(d.reached)[0], end), y), 5, colour="ball"
            )
            for x in (start, end):
                yield Line("edge", (self.on_plot([x]), (x, y)), 2, dashed=True, colour="muted")
            if d.reached >= last:
                words = Phrase("plateau.steps", steps=last - first)
                yield _label("count", words, (start, y), (12, -34), "ball", align=0)

        return self.reveal(f"plot.note_half{half}", span)

    def mark_landing(self, run: Trace, side: int) -> Move:
        at, colour = self.on_plot(run.points[1].tolist()), self.styles[1].colour
        words = Phrase("plateau.lands", lr=run.lr, x=at[0])
        below = self.view.window == self.landings
        offset, align = ((200 * side - at[0] * 600, 70), 0.5) if below else ((20, -56), 0)
        ring = Dot("landing", at, 26, self.styles[1].marker, hollow=True, colour=colour)
        label = _label("name", words, at, offset, colour, align)
        return self.reveal(f"plot.note_landing{side + 1}", [ring, label], depth=STEP)

    def turn_rate(self, to: Trace, seconds: float) -> Move:
        """Change the second run's rate smoothly, while its ball is at its first landing."""
        slow, was = self.dials["runs"]

        def runs(progress: float) -> tuple[Trace, Trace]:
            return slow, to if progress == 1 else self.crossing.at_rate(
                was.lr + (to.lr - was.lr) * progress, 1
            )

        return self.to(seconds, runs=runs)

    def show_rates(self) -> Move:
        """A scale of rates, which says what becomes of each."""
        crossing, x = self.crossing, layout.PANEL.left + 60
        edges = 0, crossing.least, crossing.most, 1.35 * crossing.most

        def y(lr: float) -> float:
            return self.box.bottom - 480 * lr / edges[-1]

        def scale(d: Reading) -> Iterator[Shape]:
            for zone, (name, tint) in enumerate((("stalls", 0.25), ("arrives", 0.9), ("bounces", 0.25))):
                low, high, shown = edges[zone], edges[zone + 1], ramp(d.zones, zone, zone + 1)
                strip = Box(x, y(high), x + 36, y(low)).outline()
                yield Area(name, strip, tint, colour="muted", opacity=shown)
                words, middle = Phrase(f"plateau.{name}"), (x + 70, y((low + high) / 2))
                yield Text(name, words, middle, 40, middle=True, opacity=shown)
                edge = Phrase("plateau.most", lr=low) if zone == 2 else Numeral(low, 3)
                yield Text(
                    f"edge{zone}", edge, (x + 48, y(low)), 34, middle=True, colour="muted", opacity=shown
                )
            yield Dot("rate", (x - 22, y(d.runs[1].lr)), 26, "play", colour=self.styles[1].colour)

        return self.reveal("rates", scale)
