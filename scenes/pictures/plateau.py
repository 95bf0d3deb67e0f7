"""A covered curve with a stationary inflection point at 0, and its steps laid along the distance to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features
from gd_core.frames import AIMED, LANDED, Runner
from gd_core.frames.shapes import SMALL, Area, Arrow, Dot, Dots, Line, Shape, Tangent, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    band,
    gauge,
    grow,
    side_by_side,
    take_steps,
)

SLOW, FAST, NEARER = range(3)
TOLERANCE = 0.1
_LONG_WAIT = 10_000
_WIDE, _UPPER, _LOWER = Box(150, 220, 1770, 860), Box(150, 190, 1770, 540), Box(150, 620, 1770, 900)
_TWINS = {"bowl": Box(130, 210, 900, 880), "shelf": Box(1020, 210, 1790, 880)}
_label = partial(Text, size=44, align=0.5, middle=True)


def _stopped(run: Trace) -> Trace:
    """The run up to its first slope within the tolerance. It has no steps if there is none."""
    return run.continued(int(np.argmax(np.abs(run.gradients) < TOLERANCE)))


@dataclass(frozen=True)
class Crossing:
    """A run that stalls before the inflection point, and one whose first step jumps it."""

    slow: Trace
    fast: Trace
    minimum: float

    @classmethod
    def of(cls, slow: Trace, fast: Trace) -> Self | None:
        f, (start, end) = fast.objective, fast.points[[0, -1], 0].tolist()
        alike = slow.objective.text == f.text and start == slow.points[0, 0]
        jumps = alike and start < 0 < fast.points[1, 0] and abs(fast.gradients[-1, 0]) < TOLERANCE
        places = features(f, 2 * start, 2 * end) if jumps and end > 0 else []
        if [place.kind for place in places] != ["saddle", "minimum"] or places[0].x or f.value(0):
            return None
        found = cls(slow.continued(_LONG_WAIT), _stopped(fast), round(places[1].x, 6))
        slopes = np.array([f.gradient(start / 2**halvings)[0] for halvings in range(3)])
        stalls = found.slow.points.max() < 0 and found.stop > 100
        trapped = found.nearer.steps > 0 and found.nearer.points.max() < 0
        return found if stalls and trapped and (slopes[1:] / slopes[:-1] < 1 / 4).all() else None

    @cached_property
    def stop(self) -> int:
        """The step at which the rule stops the slow run."""
        return _stopped(self.slow).steps

    @cached_property
    def nearer(self) -> Trace:
        """The fast run from half as far, until the rule stops it."""
        return _stopped(descend(self.fast.objective, self.fast.points[0, 0] / 2, self.fast.lr, 1000))


def _slope_shown(run: Trace, step: int) -> Numeral:
    slope = run.gradients[step, 0]
    return Numeral(slope, decimals=2 if abs(slope) < 10 else 0)


def _border(window: Window) -> Line:
    corner = window.left, window.bottom
    return Line(
        "border", ((window.left, window.top), corner, (window.right, window.bottom)), 2, colour="muted"
    )


def _axis_name(key: str, window: Window, colour: str = "muted") -> Text:
    return Text("up", Phrase(key), (window.left, window.top), 38, offset=(-30, -18), colour=colour)


class PlateauBoard(CurveBoard):
    """The dial `shown` picks the run, `lifted` draws the cover back, and `rate` sets the rulers' steps."""

    def __init__(self, crossing: Crossing) -> None:
        self.crossing = crossing
        start, top = crossing.fast.points[0, 0].item(), crossing.fast.losses[0].item()
        self.start = start
        self.low = x, y = crossing.minimum, crossing.fast.objective.value(crossing.minimum)
        self.whole = Window(1.25 * start, 1.42 * x, 1.32 * y, 1.3 * top)
        self.approach = Window(1.13 * start, -0.55 * start, -1.3 * top, 1.25 * top)
        first = 1.2 * start, -0.9 * start, -0.6 * top, 1.25 * top
        super().__init__(
            (crossing.slow, crossing.fast, crossing.nearer), window=first, box=_WIDE, readouts=False
        )

    def compose(self) -> None:
        self.add_dials(shown=SLOW, lifted=0.0, probe=self.start, following=0.0, rate=self.run.lr)
        self.put("plot.axes", self._axes, depth=BACK)
        self.put("plot.curve", partial(self._curve, mirrored=False))
        self.put("plot.run", self._ball, depth=BALL)
        self.put("plot.zero", self._zero, depth=BALL + 1, hidden=True)
        self.put("plot.live", self._live_ruler, depth=BALL, hidden=True)
        self._add_reasons()
        self.put("count", self._count)
        self._add_slopes()
        for name, box in _TWINS.items():
            self.add_plot(name, box, self.view.window, hidden=True)
            self.put(f"{name}.shared", self._shared, depth=BACK, hidden=True)
            self.put(f"{name}.curve", partial(self._curve, mirrored=name == "bowl"))
            self.put(f"{name}.axes", self._twin_axes, depth=NOTES)
            self.put(f"{name}.run", self._ball, depth=BALL)

    def _slope(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def _axes(self, d: Reading) -> Iterator[Shape]:
        """Heights have no numbers, since a loss of 0 on the plateau would read as a perfect fit."""
        yield from (_border(d.plot), _axis_name("readout.loss", d.plot))
        yield Text("across", Maths("x"), (d.plot.right, d.plot.bottom), 40, offset=(16, 10), colour="muted")
        ticks = [
            (x, Numeral(x), 1 - ramp(d.following, 0, 0.1) * bool(x))
            for x in (self.start, 0, -self.start, self.low[0])
        ]
        if d.following:
            x = float(self.run.points[d.reached, 0])
            ticks.append((x * self._zoom(d), Numeral(x, 2), ramp(d.following, 0.1, 0.3)))
        for index, (x, number, shown) in enumerate(ticks):
            shown *= ramp((d.plot.right - x) / d.plot.width, 0, 0.03)
            at = x, d.plot.bottom
            yield Text(
                f"tick{index}", number, at, SMALL + 4, 0.5, offset=(0, 40), colour="muted", opacity=shown
            )

    def _zoom(self, d: Reading) -> float:
        """At `following` 1, the magnification keeps the ball as far from 0, on the page, as it started."""
        return float((self.start / self.run.points[d.reached, 0]) ** d.following)

    def _add_reasons(self) -> None:
        at = 0.32 * -self.start, self.approach.bottom + 0.12 * self.approach.height
        test = (
            _label("to", Phrase("plateau.to_pass"), at, offset=(0, -58)),
            _label("test", Phrase("plateau.test"), at, bold=True),
        )
        self.put("plot.test", test, hidden=True)
        tilt = _label("name", Phrase("plateau.tilt"), (self.start / 2, at[1]), size=42, offset=(0, 20))
        self.put("plot.tilt", (tilt,), hidden=True)
        rule = _label("rule", Phrase("plateau.rule"), (0, 0.95 * self.approach.top), size=48, colour="ball")
        at, slope = self.on_plot([self.start]), Phrase("plateau.slant", slope=self._slope(self.start))
        first = _label("slope", slope, at, size=40, offset=(150, 0), colour="slope")
        self.put("plot.rule", (rule, first), hidden=True)

    def _curve(self, d: Reading, *, mirrored: bool) -> Iterator[Shape]:
        """The loss, covered ahead of the ball. Mirroring its left side leaves the run as it is."""
        window = d.view.window
        edge = window.right
        if d.lifted < 1:
            whole, share = divmod(d.step, 1)
            x = float(np.interp(ease(share, AIMED, LANDED), (0, 1), self.run.points[int(whole) :][:2, 0]))
            edge = x + d.lifted * (edge - x)
        xs = np.linspace(window.left, edge, 240)
        zoom = self._zoom(d)
        heights = zoom * self.objective.values((-np.abs(xs) if mirrored else xs) / zoom)
        yield Line("curve", np.column_stack([xs, heights]), colour="curve")
        if d.lifted < 1:
            yield Area("cover", replace(window, left=edge).outline(), colour="muted", tint=0.22)
            at = window.right - 0.24 * window.width, window.centre[1]
            yield _label("unknown", Maths("?"), at, size=150, opacity=1 - ramp(d.lifted, 0, 0.3))

    def _ball(self, d: Reading) -> Iterator[Shape]:
        runner = Runner(run := self.runs[d.shown])
        # A dot for every step, but only one to a pixel where they crowd.
        xs = run.points[: d.reached + 1, 0]
        kept = np.unique((xs * d.view.scale[0]).round(), return_index=True)[1]
        yield Dots("visited", np.column_stack([xs[kept], run.losses[kept]]), 15, colour="ball")
        if d.shown == FAST and d.reached:
            # From afar its tip would seem to touch the stationary point.
            shown = 1 - ramp(d.plot.width / self.approach.width, 1, 1.5)
            yield Arrow("jump", runner.place(0), runner.place(1), 5, 24, colour="ball", opacity=shown)
        yield from runner.slope(d.step, d.view, 0.6)
        yield from runner.stride(d.step)
        yield from runner.ball(d.step, d.view)

    def _count(self, d: Reading) -> Iterator[Shape]:
        run = self.runs[d.shown]
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, 2), (400, 190), "ball")
        if d.step or d.lifted < 1:
            yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (720, 190))
        if d.following:
            zoom = Numeral(self._zoom(d), 2)
            yield from side_by_side((Phrase("plateau.zoom"), zoom), (1040, 190), prefix="zoom")
        elif d.shown == NEARER or not d["fade:plot.test" if d.shown != SLOW else "fade:plot.zero"]:
            slope = _slope_shown(run, d.reached)
            yield from gauge("slope", Phrase("plateau.slope_axis"), slope, (1040, 190), "slope")

    def restart(self, index: int) -> Move:
        self.turn(step=0.0, shown=index)
        return self.fade_in("plot.run", "count")

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_WIDE._replace(top=210))

    def show_stop(self) -> Move:
        words = Phrase("plateau.stop", tolerance=TOLERANCE)
        return self.reveal("plot.stop", _label("name", words, (0, 0), align=1, offset=(-60, 76)))

    def name_places(self) -> Move:
        flat = _label("flat", Term("plateau.flat"), (0, 0), size=52, offset=(0, -76))
        low = _label("low", Phrase("plateau.minimum", at=self.low), self.low, offset=(0, 50))
        stretch = band(
            replace(self.whole, bottom=0.1 * self.low[1], top=-0.1 * self.low[1]), -1.2, 1.2, "ball", 0.14
        )
        return self.reveal("plot.places", (stretch, flat, low, Dot("point", self.low, 24)), depth=NOTES)

    def make_room(self, *, for_slopes: bool) -> Move:
        return self.to(1.2, plot_box=_UPPER if for_slopes else _WIDE)

    def _add_slopes(self) -> None:
        reach = 0.55 * abs(self._slope(self.start))
        window = replace(self.whole, bottom=-reach, top=0.8 * reach)
        self.add_plot("slopes", _LOWER, window, hidden=True)

        def graph(d: Reading) -> Iterator[Shape]:
            window = d.slopes
            yield _axis_name("plateau.slope_axis", window, "slope")
            yield replace(_border(window), points=((window.left, window.top), (window.left, window.bottom)))
            yield Line("zero", ((window.left, 0), (window.right, 0)), 2.5, colour="muted")
            yield _label("tick", Numeral(0), (window.left, 0), size=36, offset=(-26, 0), colour="muted")
            yield Line("slope", self._slopes(self.start, min(d.probe, window.right)), 7, colour="slope")

        self.put("slopes.graph", graph)
        self.put(
            "slopes.probe", lambda d: [Dot("probe", (d.probe, self._slope(d.probe)), 24, colour="slope")]
        )
        self.put("plot.probe", lambda d: self._tangent(d.probe), depth=STEP, hidden=True)

    def _slopes(self, first: float, last: float) -> Array:
        return np.array([(x, self._slope(x)) for x in np.linspace(first, last, 120).tolist()])

    def _tangent(self, x: float) -> Iterator[Shape]:
        place = self.on_plot([x])
        yield from (Tangent("tangent", place, self._slope(x), 230), Dot("point", place, 24))

    def trace_slope(self, seconds: float) -> Move:
        return self.to(seconds, probe=1.13 * self.low[0])

    def name_stationary_points(self) -> Iterator[Move]:
        places, slopes = ((0.0, 0.0), self.low), Viewport(_LOWER, self.dials["slopes"])
        names = (
            _label("first", Term("plateau.stationary_point"), places[0], offset=(0, -76)),
            _label("second", Term("plateau.stationary_name"), places[1], offset=(-20, -104)),
        )
        yield self.reveal("plot.stationary", names)
        yield self.reveal("plot.points", (mark for x, _ in places for mark in self._tangent(x)), depth=STEP)
        zeros = [point(slopes.to_page((x, 0))) for x, _ in places]
        links = (
            Line("link", ((x, _LOWER.top - 26), (x, y)), 3, dashed=True, colour="muted") for x, y in zeros
        )
        yield self.reveal("links", (*links, *(Dot("zero", at, 24) for at in zeros)))

    def pass_through(self, index: int) -> Iterator[Move]:
        """Slide a tangent through the first or second stationary point, and say what the slope does there."""
        x, _ = at = ((0, 0), self.low)[index]
        reach = 0.75 if index else 1.9
        kind = Phrase("plateau.minimum", at=self.low) if index else Term("plateau.inflection_point")

        def above(_: Reading, share: float) -> Iterator[Shape]:
            if share < 1:
                yield from self._tangent(x + reach * (2 * share - 1))
            named = ramp(share, 0.8, 1)
            yield _label("name", kind, at, offset=(0, -76) if index else (130, -76), opacity=named)
            for side, key in enumerate(
                ("plateau.downhill", "plateau.uphill" if index else "plateau.downhill")
            ):
                place = self.on_plot([x + (2 * side - 1) * (1.5 if index else 1.9)])
                offset = (84, 18) if index else (-30, 52)
                shown = ramp(share, 0.1 + 0.5 * side, 0.3 + 0.5 * side)
                # The stretch between the two points is named once.
                if side or not index:
                    yield _label(
                        f"side{side}",
                        Phrase(key),
                        place,
                        size=40,
                        offset=offset,
                        colour="curve",
                        opacity=shown,
                    )

        def below(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("passing", self._slopes(x - reach, x + reach * (2 * share - 1)), 11, colour="slope")
            words, offset = (
                Phrase("plateau.crosses" if index else "plateau.touches"),
                (140, 50) if index else (0, 76),
            )
            yield _label("name", words, (x, 0), offset=offset, colour="slope", opacity=ramp(share, 0.6, 0.9))

        yield grow(self, f"plot.kind{index}", above, 2.8)
        yield grow(self, f"slopes.kind{index}", below, 2.8)

    def _zero(self, d: Reading) -> Iterator[Shape]:
        yield Line("upright", ((0, d.plot.bottom), (0, 0)), 3, dashed=True)
        yield Dot("point", (0, 0), 20)
        # The name keeps clear of the step that jumps over it.
        shown = 1 - (d.shown == FAST) * (ramp(d.step, 0, 0.15) - ramp(d.step, 0.9, 1))
        yield Line("leader", ((0, 0), (0, 80 / abs(d.view.scale[1]))), 3)
        words = Phrase("plateau.stationary_name")
        yield _label("name", words, (0, 0), size=42, align=0, offset=(-40, -110), opacity=shown)

    @staticmethod
    def _row(d: Reading, row: float) -> float:
        return float(d.plot.bottom + (0.08 + 0.135 * row) * d.plot.height)

    def _ruler(
        self, d: Reading, x: float, row: float, drawn: float = 1, named: float = 1, *, live: bool = False
    ) -> Iterator[Shape]:
        """The distance from x to 0, under the step from x."""
        y, half = self._row(d, row), 0.048 * d.plot.height
        left, length = x * self._zoom(d), -d.rate * self._slope(x)
        share = length / -x
        gap = Window(left, left * (1 - drawn), y - half, y + half)
        yield Area("distance", gap.outline(), colour="muted", tint=0.16)
        tip = left * (1 - share * ramp(drawn, 0.7, 1))
        yield Area("step", replace(gap, right=tip).outline(), colour="ball")
        yield Line("edge", ((left, y - half), (left, y + half)), 4, colour="ball")
        # Once the step fills the bar, the names stand above it.
        rise = 13 - 64 * (d.shown == FAST)
        far = Phrase("plateau.distance"), Numeral(-x, 2)
        yield from side_by_side(far, (0, y), 1, size=38, offset=(-14, rise), prefix="far", opacity=named)
        long = Phrase("plateau.length"), Numeral(length, 3 if share > 1 else 2)
        write = partial(side_by_side, size=40, colour="ball", opacity=named)
        if live:
            covers = Phrase("plateau.covers"), Numeral(100 * share, 2), Phrase("plateau.percent")
            at = 0.55 * self.start, self.approach.top
            *words, sign = write(covers, at, offset=(0, 70), size=46)
            yield from (*words, replace(sign, offset=(sign.offset[0] - 9, 70)))
            was = Phrase("plateau.was", share=round(100 * (1 - self.run.points[1, 0] / self.start)))
            yield Text("was", was, at, 40, offset=(0, 130))
        elif d.shown == NEARER:
            yield from write((Phrase("plateau.first"), long[1]), (left, y), 1, offset=(-16, rise))
        elif x > self.start:
            yield from write((Phrase("plateau.short_length"), long[1]), (left, y), 1, offset=(-16, rise))
        else:
            yield from write(long, (left if d.shown == FAST else tip, y), offset=(16, rise))

    def measure(self, row: int) -> Move:
        """Draw the ruler at the start, or slide a copy of the last one to half the distance."""

        def ruler(d: Reading, share: float) -> Iterator[Shape]:
            x = self.runs[d.shown].points[0, 0].item() / 2 ** (row and row - 1 + share)
            yield from self._ruler(d, x, row, 1 if row else share, ramp(share, 0.8, 1))
            place = self.on_plot([x])
            foot = x, self._row(d, row)
            yield Line("drop", (place, foot), 3, dashed=True, colour="muted")
            if row:
                yield Tangent("tangent", place, self._slope(x), 190)
                yield Dot("place", place, 32, hollow=True, colour="ball")
                words, named = Phrase("plateau.slant", slope=self._slope(x)), ramp(share, 0.8, 1)
                yield _label("slope", words, place, size=40, offset=(20, -56), colour="slope", opacity=named)

        return grow(self, f"plot.ruler{row}", ruler, 2, depth=1)

    def _live_ruler(self, d: Reading) -> Iterator[Shape]:
        x = float(self.run.points[d.reached, 0])
        zoom = self._zoom(d)
        place = zoom * x, zoom * self.objective.value(x)
        yield from self._ruler(d, x, 1, live=True)
        if d.following < 1:
            xs = self.run.points[: d.reached, 0]
            trail = zoom * np.column_stack([xs, self.objective.values(xs)])
            yield Dots("visited", trail, 15, colour="ball", opacity=1 - d.following)
        yield Line("drop", (place, (place[0], self._row(d, 1))), 3, dashed=True, colour="muted")
        yield Tangent("tangent", place, self._slope(x), 190)
        yield Dot("ball", place, 40, colour="ball")

    def _twin_axes(self, d: Reading) -> Iterator[Shape]:
        window = d.view.window
        yield from (_border(window), _axis_name("readout.loss", window))
        slope = Phrase("plateau.slope_axis"), _slope_shown(self.run, d.reached)
        yield from side_by_side(slope, (0, 0), 1, offset=(-16, 76), size=38, colour="slope")

    def name_twins(self) -> Iterator[Move]:
        for name, words in zip(
            _TWINS, (Phrase("plateau.minimum", at=(0, 0)), Phrase("plateau.flat_name")), strict=True
        ):
            yield self.reveal(
                f"{name}.name",
                _label("name", words, (0, 0), size=52, align=0, offset=(20, 70 if name == "bowl" else -60)),
            )

        low = _label("name", Phrase("plateau.minimum", at=self.low), self.low, offset=(0, 50))
        yield self.reveal("shelf.low", (low, Dot("point", self.low, 24)))

    def _shared(self, d: Reading) -> Iterator[Shape]:
        window = d.view.window
        yield band(window, window.left, 0, "ball", 0.12)
        for row in range(2):
            at, words = (window.left / 2, window.bottom), Phrase(f"plateau.shared{row}")
            yield _label(f"name{row}", words, at, size=40, offset=(0, 50 * row - 110), colour="ball")
