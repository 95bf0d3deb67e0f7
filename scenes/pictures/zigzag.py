"""A parabola on which the ball's distance from the minimum is the thing to watch."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.facts import Parabola
from gd_core.frames import AIMED, LANDED, Chart
from gd_core.frames.shapes import Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    STEP_GAUGE,
    Gauge,
    Move,
    Panel,
    Reading,
    band,
    layout,
    side_by_side,
    upright,
)

WHOLE_PAGE, LEFT_HALF = layout.PLOT._replace(right=1770), layout.PLOT._replace(right=1040)
CHART, COST, PANEL_LEFT = Box(1240, 450, 1830, 840), Box(1040, 430, 1830, 840), 1180
#: The heights at which lengths are measured, as multiples of the first loss.
LANES = 1.46, 1.28, 1.1


class ZigzagBoard(CurveBoard):
    """Both runs come from the left to a minimum at the origin. The dial `rate` tries other rates."""

    def __init__(self, run: Trace, rival: Trace, parabola: Parabola, near: float) -> None:
        self.parabola, self.near = parabola, near
        self.start = x, f = float(run.points[0, 0]), float(run.losses[0])
        super().__init__([run, rival], window=(1.3 * x, -1.3 * x, -0.17 * f, 1.62 * f), readouts=False)
        self.box, self.panel = LEFT_HALF, Panel(self, left=PANEL_LEFT)
        self.add_dials(rate=rival.lr, slope=1.0, plot_box=WHOLE_PAGE)
        self.derive("shown_rate", lambda d: float(f"{d.rate:.3g}"))
        self.working = Panel(self, first_row=2.5, left=PANEL_LEFT + 60)
        line = Line("minimum", ((0, 0), (0, 1.62 * f)), 3, dashed=True, colour="muted")
        name = Text("name", Phrase("label.minimum"), (0, 0), 36, 0.5, offset=(0, 48), colour="muted")
        self.put("plot.minimum", line, depth=BACK + 2, hidden=True)
        self.put("plot.named", name, hidden=True)
        self.put("plot.trial", self._trial, depth=STEP)
        self.put("plot.reach", self._reach, depth=BACK + 3, hidden=True)

    def put_runs(self) -> None:
        """The rival is smaller and on top, since at every other step both balls are in one place."""
        rival = replace(self.runner(1), scale=0.6)
        self.put_run("plot", 0)
        self.put_run("plot", 1, ball=lambda d: rival.ball(d.step, d.view))
        self.hide(*self.layers_of(1))

    def make_way(self) -> Move:
        return self.to(1.2, plot_box=LEFT_HALF)

    def make_more_way(self) -> Move:
        return self.to(0.8, plot_box=LEFT_HALF._replace(right=860))

    def measure(
        self,
        lane: int,
        start: float,
        end: float,
        label: Content,
        colour: str = "ink",
        *,
        tip_from: float | None = None,
        leading: bool = False,
    ) -> list[Move]:
        """An arrow above the run, whose tip slides to its end. A `leading` label starts with the arrow."""
        name = f"lane{lane}_{'left' if end < 0 else 'right'}"
        y, tip = LANES[lane] * self.start[1], f"tip_{name}"

        def arrow(d: Reading) -> Iterator[Shape]:
            x = np.interp(d[tip], (0, 1), (start if tip_from is None else tip_from, end))
            shown = ease(d[tip], 0.6)
            for place in filter(None, (start, end)):
                ends = (place, y), (place, self.objective.value(place))
                yield Line("drop", ends, 2, dashed=True, faint=True, colour=colour, opacity=0.5 * shown)
            yield Arrow("length", (start, y), (float(x), y), 5, colour=colour)
            at, align = ((start, y), 0) if leading else (((start + end) / 2, y), 0.5)
            yield Text(
                "label", label, at, align=align, offset=(0, -20), halo=True, colour=colour, opacity=shown
            )

        self.add_dials(**{tip: 0.0})
        return [self.reveal(f"plot.note_{name}", arrow, depth=NOTES), self.to(1.5, **{tip: 1.0})]

    def show_progress(self, last: int) -> list[Move]:
        """The step and the distance, over a chart of x that reaches to step `last`."""
        title = Phrase("zigzag.chart", x=self.objective.variables[0])
        chart = self.show_chart(Chart(tuple(run.points[:, 0] for run in self.runs)), title, last, CHART)
        self.hide("chart.series1")
        return [chart, self.reveal("steps", _axis_name("readout.step", CHART)), self.show_distances(1)]

    def show_distances(self, count: int) -> Move:
        """How far each of so many runs is from the minimum."""

        def gauge(index: int) -> Gauge:
            run = self.runs[index]
            label, colour = Phrase("zigzag.distance", lr=run.lr), self.runner(index).colour
            return Gauge(label, lambda d: Numeral(abs(run.points[d.reached, 0]), 3), colour)

        return self.panel.show_gauges("distances", STEP_GAUGE, *map(gauge, range(count)))

    def show_factor(self, index: int, x: float) -> list[Move]:
        """A run's factor, and what it does to x."""
        lr, colour = self.runs[index].lr, self.runner(index).colour
        values = {"c": self.parabola.curvature, "lr": lr, "factor": self.factor_at(lr)}
        worked = Maths("1 - {c} eta = 1 - {c} dot {lr} = {factor:+}", **values)
        label = Maths("{factor:+} thin x", **values)
        arrow = self.measure(2 - index, 0, values["factor"] * x, label, colour, tip_from=x)
        return [self.write(f"factor{index}", worked, colour=colour, paragraph=True), *arrow]

    def factor_at(self, lr: float) -> float:
        return replace(self.parabola, lr=lr).factor

    def steps_needed(self, lr: float) -> int:
        size = abs(self.factor_at(lr))
        return math.ceil(math.log(self.near / -self.start[0], size)) if size else 1

    def show_cost(self) -> list[Move]:
        """The whole run at the dial's rate, beside a graph of how many steps each rate needs."""
        limit, rates = self.parabola.largest_rate, np.linspace(self.runs[1].lr, self.run.lr, 91)
        costs = np.array([(lr, self.steps_needed(lr)) for lr in rates])

        def path(d: Reading) -> Iterator[Shape]:
            xs = self.start[0] * self.factor_at(d.rate) ** np.arange(self.steps_needed(d.rate) + 1)
            places = np.column_stack([xs, self.objective.values(xs)])
            yield Line("hops", places, 3.5, colour="ball", opacity=0.7)
            yield Dots("visited", places, colour="ball")
            yield Ball("ball", (places[-1, 0], places[-1, 1]), colour="ball")

        def graph(d: Reading) -> Iterator[Shape]:
            now = d.shown_rate, self.steps_needed(d.shown_rate)
            yield Line("cost", np.vstack([costs[rates < d.shown_rate], now]), 5)
            yield Dot("now", now, 24, colour="ball")

        ends = (
            Dot("run", (run.lr, self.last), 24, style.marker, colour=style.colour)
            for run, style in zip(self.runs, self.styles, strict=True)
        )
        window = Window(0, limit, -0.06 * self.last, 1.1 * self.last)
        sides = (
            Text(name, Phrase(f"zigzag.{name}"), (share * limit, 0.7 * self.last), 36, 0.5, colour="muted")
            for name, share in (("one_side", 0.3), ("crossing", 0.7))
        )
        axes = Axes("axes", up=Phrase("zigzag.cost", distance=self.near))
        self.add_plot("cost", COST, window, axes, hidden=True)
        self.put("cost.graph", graph)
        self.put("cost.ends", ends, depth=BALL)
        self.put("cost.sides", (upright(window, limit / 2), *sides), depth=BACK + 1, hidden=True)
        gauges = (
            Gauge(Phrase("zigzag.rate"), lambda d: Numeral(d.shown_rate, 3), "ball"),
            Gauge(
                Phrase("zigzag.factor_gauge", c=self.parabola.curvature),
                lambda d: Numeral(self.factor_at(d.shown_rate), 3),
            ),
            Gauge(Phrase("zigzag.needed"), lambda d: Numeral(self.steps_needed(d.shown_rate))),
        )
        return [
            self.fade_in("cost"),
            self.reveal("rates", _axis_name("zigzag.rate", COST)),
            self.reveal("plot.path", path, depth=STEP),
            self.panel.show_gauges("cost", *gauges),
        ]

    def _trial(self, d: Reading) -> Iterator[Shape]:
        """The first step at the dial's rate."""
        (x, f), slope = self.start, -float(self.run.gradients[0, 0])
        yield Arrow("stride", self.start, (x + d.rate * slope, f), colour="ball")
        rate = Phrase("zigzag.rate"), Maths("="), Numeral(d.shown_rate, 3)
        length = Phrase("zigzag.length"), Numeral(d.shown_rate * slope, 3)
        for name, parts, height in (("rate", rate, 1.06), ("length", length, 0.86)):
            for text in side_by_side(parts, (0.78 * x, height * f), colour="ball"):
                yield replace(text, name=name + text.name)

    def _reach(self, d: Reading) -> Iterator[Shape]:
        """A band as far from the minimum as the ball is, on both sides."""
        whole, share = self.runner().split(d.step)
        distances = np.abs(self.run.points[:, 0])
        reach = float(np.interp(whole + ease(share, AIMED, LANDED), np.arange(len(distances)), distances))
        yield band(d.plot, -reach, reach, "ball", 0.1)
        y = LANES[0] * self.start[1]
        distance, has_room = Numeral(distances[d.reached], 3), ease(reach * d.view.scale[0], 80, 100)
        for side in (-1, 1):
            yield Arrow("reach", (0, y), (side * reach, y), 4, opacity=has_room)
            at = side * reach / 2, y
            yield Text(f"distance{side}", distance, at, 36, 0.5, offset=(0, -20), opacity=has_room)


def _axis_name(key: str, box: Box) -> Text:
    return Text("name", Phrase(key), (box.centre[0], box.bottom + 86), 34, 0.5, colour="muted")
