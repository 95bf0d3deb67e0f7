"""A loss along each of its two parameters, side by side at one scale, over its slopes or Adagrad's roots."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import root_of_squares
from gd_core.frames import STYLES
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ease,
)
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point
from gd_video import Board
from gd_video.picture import BALL, NOTES, STEP, Move, Notation, Panel, Reading, extent, layout

OWN = STYLES["adagrad"]
#: Where slopes are sampled, as shares of the shorter distance to a minimum.
SAMPLES = np.array([1, 0.75, 0.5, 0.25])
_COLUMNS = layout.PLOT._replace(right=930), layout.PLOT._replace(left=1066, right=1810)
_BAR_LEFT, _BAR_LENGTH = 430, 1250


@dataclass(frozen=True)
class Section:
    """The parabola along one parameter, which falls to the right of `start`. `slope` is a size."""

    start: float
    slope: float
    curvature: float

    @property
    def distance(self) -> float:
        return self.slope / self.curvature

    @property
    def vertex(self) -> float:
        return self.start + self.distance

    def height(self, x: Array | float) -> Array:
        return self.curvature / 2 * np.square(x - self.vertex)

    def on_curve(self, x: float) -> Point:
        return x, float(self.height(x))


def contrast_of(run: Trace) -> tuple[Section, Section] | None:
    """A bowl's sections, if the steeper start is the nearer and Adagrad understates its curvature."""
    f, start, slopes = run.objective, run.points[0].tolist(), (-run.gradients[0]).tolist()
    here, elsewhere = f.hessian(*start), f.hessian(*(0.37 * x + 1.3 for x in start))
    curvatures = np.diag(here).tolist()
    steady = np.allclose(here, np.diag(curvatures)) and np.allclose(here, elsewhere)
    if not (f.dimension == 2 and steady and min(*slopes, *curvatures) > 0):
        return None
    gentle, steep = map(Section, start, slopes, curvatures)
    understated = ratio_along(run) < steep.curvature / gentle.curvature / 2
    holds = gentle.slope < steep.slope and gentle.distance > steep.distance and understated
    return (gentle, steep) if holds and run.optimizer.name == "adagrad" else None


def ratio_along(run: Trace) -> float:
    """How many times as large y's root is as x's, after the run's last step."""
    x, y = root_of_squares(run.gradients[:-1]).tolist()
    return float(y / x)


@lru_cache(maxsize=2)
def _started_at(run: Trace, x: float) -> Trace:
    return descend(run.objective, (x, run.points[0, 1]), run.lr, run.steps, optimizer=run.optimizer)


class SectionsBoard(Board):
    """Parameter i has the plots loss{i} and slope{i}. Probes are the share `away` of the way out."""

    def __init__(self, sections: tuple[Section, Section], run: Trace) -> None:
        super().__init__()
        self.sections, self.run, self.runs = sections, run, (run,)
        self.columns = [Panel(self, 6.6, box.left + 260) for box in _COLUMNS]
        gentle, steep = sections
        self.add_dials(away=0.25, drawn=0.0, hop=0.0, curvature=gentle.curvature)
        self.add_dials(taken=0.0, copies=0.0, walked=0.0, start=gentle.start)
        self.derive("section0", lambda d: replace(gentle, curvature=d.curvature))
        self.derive("section1", lambda _: steep)
        tallest = max(float(section.height(section.start)) for section in sections)
        for i, (section, box) in enumerate(zip(sections, _COLUMNS, strict=True)):
            symbol, name = Maths(run.objective.symbols[i]), run.objective.variables[i]
            across = section.start - gentle.distance / 4, section.start + 1.5 * gentle.distance
            axes = Axes("axes", symbol, Phrase("best_step.along", variable=name), grid=False)
            window = Window(*across, -0.3 * tallest, 1.5 * tallest)
            self.add_plot(f"loss{i}", box if i else box._replace(right=1810), window, axes, hidden=bool(i))
            axes = Axes("axes", symbol, Phrase("best_step.slope"), grid=False)
            self.add_plot(
                f"slope{i}", box._replace(top=560), Window(*across, 0, 1.1 * steep.slope), axes, hidden=True
            )
            self.put(f"loss{i}.curve", partial(_curve, i))
            self.put(f"loss{i}.probe", partial(_probe, i), depth=STEP)
            self.put(f"loss{i}.distance", partial(_distance, i), hidden=bool(i))
            self.put(f"loss{i}.reading", partial(_distance_reading, i), hidden=bool(i))
            self.put(f"loss{i}.ball", partial(_ball, i), depth=BALL, hidden=not i)
            self.put(f"slope{i}.line", partial(_slope_line, i))

    def both(self, *parts: str) -> list[str]:
        """The names of both columns' layers, from ones such as loss{}.ball."""
        return [part.format(i) for part in parts for i in (0, 1)]

    def resize(self, bottom: float) -> Move:
        return self.to(1.2, **{f"loss{i}_box": box._replace(bottom=bottom) for i, box in enumerate(_COLUMNS)})

    def state_function(self) -> Move:
        at, definition = (layout.RIGHT, layout.TITLE_BASELINE), Notation(self.run.objective).definition
        return self.reveal("definition", Text("definition", definition, at, 42, 1, colour="muted"))

    def show_curvatures(self) -> list[Move]:
        return [self.reveal(f"slope{i}.curvature", partial(_curvature, i), depth=NOTES) for i in (0, 1)]

    def show_triangles(self) -> list[Move]:
        return [self.reveal(f"slope{i}.triangle", partial(_triangle, i), seconds=0.8) for i in (0, 1)]

    def write_both(self, name: str, line: str) -> list[Move]:
        """Write a line in each column. One with placeholders takes that column's {g}, {c} and {d}."""
        lines = (Maths(line, g=s.slope, c=s.curvature, d=s.distance) for s in self.sections)
        return [
            column.write(f"{name}{i}", each, seconds=1.4)
            for i, (column, each) in enumerate(zip(self.columns, lines, strict=True))
        ]

    def show_rule(self, column: int, name: Phrase, rule: str) -> Move:
        x, colour = _COLUMNS[column].centre[0], OWN.colour if column else "ball"
        shapes = (
            Text("name", name, (x, 630), 44, 0.5, colour=colour),
            Text("rule", Maths(rule), (x, 770), 68, 0.5),
        )
        return self.reveal(f"rules.rule{column}", shapes, seconds=0.8)

    def link_rules(self, label: Phrase) -> Move:
        """An arrow from Adagrad's denominator to the curvature."""

        def link(d: Reading) -> Iterator[Shape]:
            start, end = (1390, 810), (640, 810)
            yield Arrow("link", start, between(start, end, d.linked), colour="muted")
            yield Text("link", label, (1015, 785), 44, 0.5, opacity=ease(d.linked, 0.5))

        self.add_dials(linked=0.0)
        self.put("rules.link", link)
        return self.to(1.6, linked=1.0)

    def sampled_roots(self, count: int) -> Array:
        offsets = self.sections[1].distance * SAMPLES[:count]
        return root_of_squares(np.outer(offsets, [section.curvature for section in self.sections]))

    def show_samples(self) -> Move:
        def samples(section: Section, d: Reading) -> Iterator[Shape]:
            for index, offset in enumerate((self.sections[1].distance * SAMPLES).tolist()):
                at, shown = section.on_curve(section.vertex - offset), ease(d.taken - index, 0, 0.6)
                yield Tangent("tangent", at, -section.curvature * offset, 90 * shown, opacity=shown)
                yield Dot("sample", at, 20, colour="slope", opacity=shown)
                corner, slope = (
                    (d.view.window.right, d.view.window.top),
                    Numeral(section.curvature * offset, 3),
                )
                place = 104 * (index - len(SAMPLES)) + 70, 94
                yield Text(
                    f"slope{index}", slope, corner, 36, 0.5, offset=place, colour="slope", opacity=shown
                )
            yield Text("name", Phrase("best_step.slope"), corner, align=1, offset=(-70, 40), colour="slope")

        def roots(d: Reading) -> Array:
            before, after = (self.sampled_roots(count(d.taken)) for count in (math.floor, math.ceil))
            return before + (after - before) * ease(d.taken % 1)

        for i, section in enumerate(self.sections):
            self.put(f"loss{i}.samples", partial(samples, section), depth=STEP)
        return self.reveal("roots", lambda d: self._bars(roots(d), "best_step.sampled", d))

    def show_run(self) -> list[Move]:
        def path(i: int, d: Reading) -> Iterator[Shape]:
            places = _started_at(self.run, d.start).points[:, i]
            places, whole = np.column_stack([places, self.sections[i].height(places)]), int(d.walked)
            yield Dots("visited", places[: whole + 1], 15, OWN.marker, colour=OWN.colour, opacity=0.75)
            at = _hopping(point(places[whole]), point(places[math.ceil(d.walked)]), d.walked % 1, d)
            yield Ball("ball", at, marker=OWN.marker, colour=OWN.colour)

        def bars(d: Reading) -> Iterator[Shape]:
            gradients = _started_at(self.run, d.start).gradients[: math.ceil(d.walked)]
            return self._bars(root_of_squares(gradients), "best_step.met", d)

        paths = [self.reveal(f"loss{i}.path", partial(path, i), depth=BALL) for i in (0, 1)]
        return [*paths, self.reveal("roots", bars)]

    def _bars(self, roots: Array, heading: str, d: Reading) -> Iterator[Shape]:
        """Both roots at one scale. Lines cut y's bar into copies of x's, as far as the dial `copies` says."""
        longest = max(self.sampled_roots(len(SAMPLES))[1], root_of_squares(self.run.gradients)[1])
        unit, length = (roots * _BAR_LENGTH / longest).tolist()
        label = Phrase(heading, lr=self.run.lr)
        yield Text("heading", label, (layout.PLOT.left, 612), 38, colour="muted")
        for name, root, size, y in zip(
            self.run.objective.variables, roots, (unit, length), (690, 775), strict=True
        ):
            yield Text(name, Phrase("best_step.root", variable=name), (layout.PLOT.left, y), colour="slope")
            bar = Box(_BAR_LEFT, y - 42, _BAR_LEFT + size, y + 14)
            yield Area("bar", bar.outline(), colour="slope", opacity=0.6)
            yield Text(f"{name} root", Numeral(root, 2), (bar.right + 16, y), colour="slope")
        if not (unit and d.copies):
            return
        ratio, (gentle, steep) = length / unit * d.copies, self.sections
        for x in _BAR_LEFT + unit * np.arange(1, ratio + 1e-6):
            yield Line("cut", ((x, 733), (x, 789)), 5, colour="paper")
        yield Text("roots", Phrase("best_step.roots"), (720, 880), 44, 1, colour="slope")
        times = Numeral(ratio, decimals=1) if d.copies == 1 else Numeral(int(ratio))
        yield Text("ratio", times, (740, 880), 54, colour="slope")
        yield Text("curvatures", Phrase("best_step.of_curvatures"), (1500, 880), 44, 1, colour="rim")
        yield Text("true ratio", Numeral(steep.curvature / gentle.curvature), (1520, 880), 54, colour="rim")


def _probed(i: int, d: Reading) -> tuple[Section, float]:
    """A section, and how far its probe is from the minimum."""
    section: Section = d[f"section{i}"]
    return section, section.distance * d.away


def _reading(key: str, value: float, line: int, colour: str, d: Reading) -> Iterator[Shape]:
    at, y = (d.view.window.right, d.view.window.top), 40 + 54 * line
    yield Text(key, Phrase(f"best_step.{key}"), at, align=1, offset=(-104, y), halo=True, colour=colour)
    yield Text(f"{key} value", Numeral(round(value, 1)), at, offset=(-84, y), halo=True, colour=colour)


def _curve(i: int, d: Reading) -> Iterator[Shape]:
    """The second curve is only a stub round its ball until it is `drawn`."""
    section, window = d[f"section{i}"], d.view.window
    reach = window.width * (0.02 + 0.35 * d.drawn if i else 1)
    # It stops a little above its start's mirror image, short of the readings.
    right = min(section.start + reach, section.vertex + 1.15 * section.distance)
    x = np.linspace(max(section.start - reach, window.left), right, 200)
    yield Line("curve", np.column_stack([x, section.height(x)]), colour="curve")


def _probe(i: int, d: Reading) -> Iterator[Shape]:
    section, offset = _probed(i, d)
    at = section.on_curve(section.vertex - offset)
    yield Tangent("tangent", at, -section.curvature * offset, 220)
    yield Dot("probe", at, 22, colour="slope")
    yield from _reading("slope", section.curvature * offset, 0, "slope", d)


def _distance(i: int, d: Reading) -> Iterator[Shape]:
    section, offset = _probed(i, d)
    x, y = section.vertex - offset, d.view.window.bottom / 2
    yield Line("drop", (section.on_curve(x), (x, y)), 3, dashed=True, colour="muted")
    yield Arrow("distance", (x, y), (section.vertex, y), colour="ball")


def _distance_reading(i: int, d: Reading) -> Iterator[Shape]:
    return _reading("distance", _probed(i, d)[1], 1, "ball", d)


def _hopping(start: Point, end: Point, share: float, d: Reading) -> Point:
    flown = ease(share)
    x, y = between(start, end, flown)
    return x, y + 4 * flown * (1 - flown) * min(abs(end[0] - start[0]) * d.view.scale[0], 60) / d.view.scale[
        1
    ]


def _ball(i: int, d: Reading) -> Iterator[Shape]:
    section = d[f"section{i}"]
    yield Ball(
        "ball", _hopping(section.on_curve(section.start), (section.vertex, 0), d.hop, d), colour="ball"
    )


def _slope_line(i: int, d: Reading) -> Iterator[Shape]:
    """The slope's size from the minimum out to the probe."""
    section, offset = _probed(i, d)
    tip = section.vertex - offset, section.curvature * offset
    yield Line("line", ((section.vertex, 0), tip), colour="slope")
    yield Dot("probe", tip, 22, colour="slope")


def _curvature(i: int, d: Reading) -> Iterator[Shape]:
    section = d[f"section{i}"]
    share = 0.2 if i else 0.45
    at = section.vertex - share * section.distance, share * section.slope
    name = Text("name", Phrase("best_step.curvature_is"), at, offset=(24, -22), colour="rim")
    after = extent(name, d.view).width + 36
    yield name
    yield Text("symbol", Maths("f'' ="), at, offset=(after, -22), colour="rim")
    yield Text("value", Numeral(round(section.curvature, 1)), at, offset=(after + 100, -22), colour="rim")


def _triangle(i: int, d: Reading) -> Iterator[Shape]:
    section = d[f"section{i}"]
    top, corner, end = (section.start, section.slope), (section.start, 0), (section.vertex, 0)
    yield Area("triangle", np.array([top, corner, end, top]), colour="slope", opacity=0.15)
    yield Line("height", (top, corner), 4, dashed=True, colour="slope")
    yield Line("base", (corner, end), 9, colour="ball")
    yield Text("slope", Maths("abs(f')"), between(top, corner, 0.5), align=1, offset=(-14, 8), colour="slope")
    yield Text("distance", Maths("d"), between(corner, end, 0.25), 36, 0.5, offset=(0, -12), colour="ball")
