"""A parabola with its tangent's prediction, and a chart of its slopes.

Every view magnifies both axes alike, so that a slope looks equally steep in all of them.
"""

from collections.abc import Callable, Iterator

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    NOTES,
    STEP,
    STEP_GAUGE,
    TRAIL,
    Gauge,
    Move,
    Panel,
    Reading,
    band,
    layout,
    upright,
)

WHOLE_PAGE, BESIDE_CHART = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1000)
CHART = Box(1200, 460, 1830, 840)
CLOSE = 5


def tangent_at(run: Trace, step: int) -> dict[str, float]:
    """The tangent y = ax + b at an iterate x, whose loss is f."""
    x, f, a = float(run.points[step, 0]), float(run.losses[step]), float(run.gradients[step, 0])
    return {"x": x, "f": f, "a": a, "b": f - a * x}


class TangentBoard(CurveBoard):
    """The run comes from the left to a minimum at the origin. The dial `ahead` is a trial step's length."""

    def __init__(self, run: Trace) -> None:
        super().__init__(run, readouts=False)
        self.start = x, f = self.runner().place(0)
        self.short, self.long, self.too_long = -0.1 * x, -0.8 * x, -2.2 * x
        #: Pixels to a unit, across and up, with no magnification.
        self.scales = layout.PLOT.width / (-1.6 * x), layout.PLOT.height / (1.4 * f)
        self.working = Panel(self, first_row=2)
        self.add_dials(ahead=0.0, triangle=0.0, band=0.0)
        self.put("magnified", ())
        self.put("plot.line", self._whole_line, depth=TRAIL - 2, hidden=True)
        self.put("plot.stairs", self._stairs, depth=TRAIL, hidden=True)
        self.settle([self._look((0, 0.55 * f), 1, WHOLE_PAGE, 0)])

    def look_at_start(self, seconds: float) -> Move:
        x, f = self.start
        return self._look((0.95 * x, 0.9 * f), CLOSE, layout.PLOT, seconds)

    def look_wide(self, seconds: float) -> Move:
        """Far enough to hold the first tangent's intercept."""
        x, f = self.start
        return self._look((-0.22 * x, 0.22 * f), 0.5, layout.PLOT, seconds)

    def look_at_run(self, seconds: float) -> Move:
        x, f = self.start
        return self._look((0.4 * x, 0.55 * f), 1, layout.PLOT, seconds)

    def make_way_for_chart(self, seconds: float) -> Move:
        x, f = self.start
        return self._look((0.48 * x, 0.55 * f), 1, BESIDE_CHART, seconds)

    def look_at_end(self, seconds: float) -> Move:
        zoom = self.zoom_for(self.step)
        centre = 0.46 * self.runner().place(self.step)[0], 0.25 * self.start[1] / zoom
        return self._look(centre, zoom, BESIDE_CHART, seconds)

    def zoom_for(self, step: int) -> int:
        """A round magnification that puts this step most of the plot's width from the minimum."""
        return int(round(-560 / (self.scales[0] * self.runner().place(step)[0]), -1))

    def _look(self, centre: Point, zoom: float, box: Box, seconds: float) -> Move:
        across, up = (zoom * scale for scale in self.scales)
        window = Window.centred(centre, box.width / across, box.height / up)
        if zoom <= 1:
            return self.to(seconds, plot=window, plot_box=box, **{"fade:magnified": 0.0})
        words = Phrase("tangent.magnified", zoom=zoom)
        self.put(
            "magnified", Text("tag", words, (box.right, box.top - 20), 34, 1, colour="muted"), hidden=True
        )
        return self.to(
            seconds, plot=window, plot_box=box, **{"fade:magnified": lambda share: ease(share, 0.8)}
        )

    def ask_ahead(self) -> Move:
        x, f = self.start
        mark = Text("mark", Maths("?"), (0.5 * x, 0.36 * f), 90, 0.5)
        return self.reveal("plot.note_ahead", mark, seconds=1.2)

    def name_tangent(self) -> Move:
        names = (
            Text("tangent", Term("tangent.name"), self.start, align=1, offset=(-10, 130), colour="slope"),
            Text(
                "ball",
                Maths("x_0 = {x}", x=self.start[0]),
                self.start,
                align=1,
                offset=(-44, 16),
                colour="ball",
            ),
        )
        return self.reveal("plot.note_names", names, depth=NOTES)

    def draw_triangle(self, seconds: float) -> Move:
        """A short way across, and then down to the tangent."""
        x, f = self.start
        fall = self.forecast(self.short)["predicted"] - f
        corner, end = (x + self.short, f), (x + self.short, f + fall)

        def triangle(d: Reading) -> Iterator[Shape]:
            across, down = ease(d.triangle, 0, 0.5), ease(d.triangle, 0.5)
            yield Arrow("across", self.start, between(self.start, corner, across), 4)
            yield Arrow("down", corner, between(corner, end, down), 4)
            run, rise = (Maths("{change:+}", change=change) for change in (self.short, fall))
            yield Text(
                "run", run, between(self.start, corner, 0.5), align=0.5, offset=(0, -18), opacity=across
            )
            yield Text("rise", rise, between(corner, end, 0.5), offset=(18, 0), opacity=down)

        self.put("plot.note_triangle", triangle, depth=STEP)
        return self.to(seconds, triangle=1.0)

    def mark_intercept(self, label: Maths) -> Move:
        at = 0, tangent_at(self.run, 0)["b"]
        dot = Dot("intercept", at, 24, hollow=True, colour="slope")
        shapes = upright(self.view.window, 0), dot, Text("b", label, at, offset=(28, 0))
        return self.reveal("plot.note_intercept", shapes, depth=STEP)

    def equation(self, step: int) -> Maths:
        line = tangent_at(self.run, step)
        return Maths("y = slope({a}) thin x - {b}", a=line["a"], b=-line["b"])

    def forecast(self, length: float) -> dict[str, float]:
        """The loss after a step of this length from the start, as the first tangent has it and as it is."""
        line = tangent_at(self.run, 0)
        x = line["x"] + length
        predicted, real = line["a"] * x + line["b"], self.objective.value(x)
        return {"length": length, "predicted": predicted, "real": real, "gap": real - predicted}

    def show_forecast(self) -> list[Move]:
        def marks(d: Reading) -> Iterator[Shape]:
            found, x = self.forecast(d.ahead), self.start[0] + d.ahead
            corner, real = (x, self.start[1]), (x, found["real"])
            predicted = x, max(found["predicted"], d.plot.bottom)
            yield Arrow("trial", self.start, corner, colour="ball")
            yield Line("drop", (corner, real), 3, dashed=True, colour="ball")
            if in_view := found["predicted"] > d.plot.bottom:
                yield Line("gap", (real, predicted))
                yield Dot("predicted", predicted, 18, colour="slope")
            else:
                yield Arrow("gap", real, predicted)
            yield Dot("real", real, 18, colour="curve")
            # The names move aside from the rising half of the curve, and from the plot's lower edge.
            sunk = 78 * ease(x, 0, 2 * self.short)
            lifted = 100 * ease(-found["predicted"], 0.7 * self.start[1], self.start[1])
            shown = ease(d.ahead, 0.3 * self.short, 0.6 * self.short)
            has_room = ease(float(d.view.to_page(predicted)[0]) - d.view.box.left, 240, 290)
            yield Text(
                "real", Phrase("tangent.real"), real, offset=(22, sunk - 42), colour="curve", opacity=shown
            )
            words = Phrase("tangent.predicted" if in_view else "tangent.below")
            yield Text(
                "predicted",
                words,
                predicted,
                align=1,
                offset=(-24, 26 - lifted),
                colour="slope",
                opacity=shown * has_room,
            )

        def reading(name: str) -> Callable[[Reading], Numeral]:
            return lambda d: Numeral(self.forecast(round(d.ahead, 1))[name], decimals=1)

        colours = {"length": "ball", "predicted": "slope", "real": "curve", "gap": "ink"}
        gauges = (Gauge(Phrase(f"tangent.{name}"), reading(name), colour) for name, colour in colours.items())
        return [
            self.reveal("plot.forecast", marks, depth=STEP),
            self.working.show_gauges("forecast", *gauges, paragraph=True),
        ]

    def show_slopes(self) -> list[Move]:
        """A bar for the size of each slope so far, under the present one and the step that it gives."""
        sizes = abs(self.run.gradients[:, 0])

        def bars(d: Reading) -> Iterator[Shape]:
            for step in range(d.reached + 1):
                bar = Window(step - 0.35, step + 0.35, 0, sizes[step]).outline()
                yield Area("bar", bar, colour="slope", opacity=1 if step == d.reached else 0.45)

        axes = Axes("axes", up=Phrase("tangent.size"), counts=True)
        self.add_plot("chart", CHART, self._chart_window(0), axes, hidden=True)
        self.put("chart.bars", bars)
        name = Text(
            "name", Phrase("readout.step"), (CHART.centre[0], CHART.bottom + 86), 34, 0.5, colour="muted"
        )
        gauges = (
            STEP_GAUGE,
            Gauge(Phrase("tangent.size"), lambda d: Numeral(sizes[d.reached], 3), "slope"),
            Gauge(Phrase("tangent.next"), lambda d: Numeral(self.run.lr * sizes[d.reached], 3), "ball"),
        )
        panel = Panel(self, left=CHART.left - 60)
        return [self.fade_in("chart"), self.reveal("steps", name), panel.show_gauges("slopes", *gauges)]

    def chart_from(self, step: int, seconds: float) -> Move:
        return self.to(seconds, chart=self._chart_window(step))

    def _chart_window(self, first: int) -> Window:
        return Window(first - 0.6, self.last + 1.6, 0, 1.1 * abs(float(self.run.gradients[first, 0])))

    def mark_minimum(self) -> Move:
        window = self.view.window
        shapes = (
            Line(
                "minimum", ((0, 0.3 * window.bottom), (0, 0.6 * window.top)), 3, dashed=True, colour="muted"
            ),
            Text("name", Phrase("label.minimum"), (0, 0.3 * window.bottom), 36, 0.5, offset=(0, 40)),
        )
        return self.reveal("plot.note_minimum", shapes, depth=TRAIL - 2)

    def measure_step(self, percent: int) -> Move:
        """The coming step, against the whole way to the minimum."""
        x, to = self.run.points[self.step : self.step + 2, 0].tolist()
        window = self.view.window
        high, low = 0.6 * window.top, 0.28 * window.top
        shapes = (
            Line("from", ((x, 0), (x, high)), 3, dashed=True, colour="muted"),
            Arrow("whole", (x, high), (0, high), 4),
            Text("whole", Phrase("tangent.way"), (x / 2, high), align=0.5, offset=(0, -22)),
            Arrow("part", (x, low), (to, low), colour="ball"),
            Text("part", Phrase("tangent.share", percent=percent), (x, low), offset=(16, -26), colour="ball"),
        )
        return self.reveal("plot.note_share", shapes, depth=TRAIL - 2, seconds=0.8)

    def show_tolerance(self, tolerance: float, distance: float) -> Move:
        """A line on the chart, and a band that the dial `band` opens over the places that would pass."""

        def level(d: Reading) -> Iterator[Shape]:
            ends = (d.chart.left, tolerance), (d.chart.right, tolerance)
            yield Line("level", ends, 4, dashed=True)
            yield Text("name", Term("tangent.tolerance"), ends[1], 38, 1, offset=(0, -44))

        def passing(d: Reading) -> Iterator[Shape]:
            yield band(d.plot, -d.band * distance, d.band * distance, "slope", 0.16)
            words, high, low = Phrase("tangent.band", tolerance=tolerance), 0.8 * d.plot.top, 0.3 * d.plot.top
            at = -1.5 * distance, high
            yield Text(
                "rule", words, at, align=1, middle=True, offset=(-16, 0), colour="slope", opacity=d.band
            )
            yield Arrow("rule", at, (-0.3 * distance, high), 4, colour="slope", opacity=d.band)
            yield Arrow("reach", (0, low), (-distance, low), 4, opacity=d.band)
            yield Text(
                "reach", Numeral(distance), (-distance / 2, low), 36, 0.5, offset=(0, -24), opacity=d.band
            )

        self.put("plot.note_band", passing, depth=BACK + 1)
        return self.reveal("chart.tolerance", level, depth=STEP, seconds=0.8)

    def _whole_line(self, d: Reading) -> Iterator[Shape]:
        line = tangent_at(self.run, d.reached)
        ends = tuple((x, line["a"] * x + line["b"]) for x in (d.plot.left, d.plot.right))
        yield Line("line", ends, 4, dashed=True, colour="slope")

    def _stairs(self, d: Reading) -> Iterator[Shape]:
        """The steps so far, with the length of each that has room for it."""
        runner = self.runner()
        for step in range(d.reached):
            start, end = runner.place(step), runner.stride_end(step)
            length = end[0] - start[0]
            if length * self.scales[0] > 30:
                yield Arrow("stride", start, end, 4, colour="ball")
                yield Line("drop", (end, runner.place(step + 1)), 3, dashed=True, colour="ball", opacity=0.6)
            if length * self.scales[0] > 80:
                at = between(start, end, 0.6)
                yield Text(f"length{step}", Numeral(length, 3), at, 36, 0.5, offset=(0, -20), colour="ball")
