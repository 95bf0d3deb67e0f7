"""A covered curve with a stationary inflection point at 0, and its steps laid along the distance to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features
from gd_core.frames import AIMED, LANDED, Runner
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Tangent, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Notation,
    Reading,
    band,
    gauge,
    grow,
    side_by_side,
    take_steps,
)

SLOW, FAST, NEARER, TILTED = range(4)
#: The slope at which the rule stops a run, and one within it that is given to the plateau.
TOLERANCE, TILT = 0.1, 0.05
# The steps of the slow run, those between two dots of its close-up, and where the twins are tested.
_LONG_WAIT, _EVERY, _FURTHER = 4000, 200, 3
_AXES = Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False)
_WIDE, _UPPER, _LOWER = Box(190, 220, 1770, 860), Box(190, 190, 1770, 530), Box(190, 640, 1770, 875)
_TWINS = {"bowl": Box(190, 220, 890, 860), "shelf": Box(1080, 220, 1780, 860)}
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
        passes = stalls and found.tilted.points[-1, 0] > found.minimum
        return found if passes and trapped and (slopes[1:] / slopes[:-1] < 1 / 4).all() else None

    @cached_property
    def stop(self) -> int:
        """The step at which the rule stops the slow run."""
        return _stopped(self.slow).steps

    @cached_property
    def tilted(self) -> Trace:
        """The slow run, on a curve with a little slope left at 0."""
        slow = self.slow
        return descend(f"{slow.objective.text} - {TILT}x", slow.points[0, 0], slow.lr, slow.steps)

    @cached_property
    def tilted_stop(self) -> int:
        return _stopped(self.tilted).steps

    @cached_property
    def nearer(self) -> Trace:
        """The fast run from half as far, until the rule stops it."""
        return _stopped(descend(self.fast.objective, self.fast.points[0, 0] / 2, self.fast.lr, 1000))


def _row_height(window: Window, row: int) -> float:
    return window.bottom + (0.08 + 0.135 * row) * window.height


def _slope_shown(run: Trace, step: int) -> Numeral:
    slope = run.gradients[step, 0]
    return Numeral(slope, decimals=2 if abs(slope) < 10 else 0)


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
        runs = crossing.slow, crossing.fast, crossing.nearer, crossing.tilted
        super().__init__(runs, window=first, box=_WIDE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, lifted=0.0, probe=self.start, tilt=0.0, rate=self.run.lr)
        self.put("plot.axes", _AXES, depth=BACK)
        self.put("plot.curve", partial(self._curve, mirrored=False))
        self.put("plot.run", self._ball, depth=BALL)
        self.put("plot.zero", self._zero, depth=BALL + 1, hidden=True)
        self.put("plot.tilt", self._tilt, depth=NOTES, hidden=True)
        axes = Axes("axes", Phrase("readout.step"), Phrase("readout.loss"), grid=False, counts=True)
        window = replace(self.whole, left=-0.02 * _LONG_WAIT, right=1.05 * _LONG_WAIT)
        self.add_plot("losses", _TWINS["shelf"], window, axes, hidden=True)
        self.put("losses.lines", self._losses)
        self.put("count", self._count)
        self._add_slopes()
        self.add_plot("close", Box(240, 620, 1200, 820), Window(-0.085, 0.02, -1, 2), hidden=True)
        self.put("close.run", self._close_up)
        for name, box in _TWINS.items():
            self.add_plot(name, box, self.view.window, _AXES, hidden=True)
            self.put(f"{name}.shared", self._shared, depth=BACK, hidden=True)
            self.put(f"{name}.curve", partial(self._curve, mirrored=name == "bowl"))
            self.put(f"{name}.slope", self._twin_slope, depth=NOTES)
            self.put(f"{name}.run", self._ball, depth=BALL)

    def _slope(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def _tilt(self, _: Reading) -> Iterator[Shape]:
        words = Phrase("plateau.at_zero", tilt=TILT, flat=0)
        yield _label("slope", words, (0, 0), size=42, align=0, offset=(-40, -64), colour="slope")

    def _close_up(self, d: Reading) -> Iterator[Shape]:
        """The last stretch before 0, where the ball would hide the gap."""
        window, xs = d.close, self.runs[d.shown].points[: d.reached + 1, 0]
        yield Line("border", window.outline(), 3, colour="muted")
        yield Line("curve", ((window.left, 0), (window.right, 0)), 4, colour="curve")
        yield Line("zero", ((0, window.bottom), (0, window.top)), 3, dashed=True)
        words = Phrase("plateau.dots", steps=_EVERY)
        yield _label(
            "name", words, (window.left, 1.2), size=40, align=0, offset=(16, 0), fit=0.74 * d.close_box.width
        )
        yield _label("place", Maths("x = 0"), (0, 1.2), size=40, align=0, offset=(16, 0))
        if xs[-1] > window.left:
            dots = xs[::_EVERY]
            yield Dots("visited", np.column_stack([dots, 0 * dots]), 16, colour="ball")
            yield Dot("ball", (xs[-1], 0), 36, colour="ball")

    def _losses(self, d: Reading) -> Iterator[Shape]:
        """The loss at each step. The slow run stays, in grey, while the tilted one is drawn."""
        right, low = d.losses.right, self.low[1]
        yield Line("lowest", ((0, low), (right, low)), 3, dashed=True, colour="muted")
        yield _label("name", Phrase("plateau.minimum", at=self.low), (0.2 * right, low), offset=(0, -32))
        yield Line("before", np.column_stack([np.arange(_LONG_WAIT + 1), self.run.losses]), 5, colour="muted")
        yield _label(
            "was", Phrase("plateau.no_tilt"), (_LONG_WAIT, 0), align=1, offset=(0, -40), colour="muted"
        )
        if d.reached >= (stop := self.crossing.tilted_stop):
            yield Arrow("stop", (stop, 0.36 * d.losses.top), (stop, 0), 5, 6)
            words = Phrase("plateau.rule_stops")
            yield _label("rule", words, (stop, 0.48 * d.losses.top), align=0, offset=(-40, 0))
        points = np.column_stack([np.arange(d.reached + 1), self.runs[d.shown].losses[: d.reached + 1]])
        yield from (
            Line("losses", points, 8, colour="ball"),
            Dot("now", point(points[-1]), 26, colour="ball"),
        )

    def move_aside(self) -> Move:
        return self.to(1.4, plot_box=_TWINS["bowl"], plot=self.whole)

    def tilted_definition(self) -> Maths | Phrase:
        return Notation.of([self.crossing.tilted], self.whole).definition

    def _curve(self, d: Reading, *, mirrored: bool) -> Iterator[Shape]:
        """The loss, covered ahead of the ball. Mirroring its left side leaves the run as it is."""
        window = d.view.window
        edge = window.right
        if d.lifted < 1:
            whole, share = divmod(d.step, 1)
            x = float(np.interp(ease(share, AIMED, LANDED), (0, 1), self.run.points[int(whole) :][:2, 0]))
            edge = x + d.lifted * (edge - x)
        xs = np.linspace(window.left, edge, 240)
        heights = self.objective.values(-np.abs(xs) if mirrored else xs) - d.tilt * xs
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
        yield Dots("visited", np.column_stack([xs[kept], run.losses[kept]]), 13, colour="ball")
        if d.shown == FAST and d.reached:
            yield Arrow("jump", runner.place(0), runner.stride_end(0), 6, colour="ball")
            yield Line("drop", (runner.stride_end(0), runner.place(1)), 3, dashed=True, colour="ball")
        yield from runner.slope(d.step, d.view, 0.6)
        yield from runner.stride(d.step)
        yield from runner.ball(d.step, d.view)

    def _count(self, d: Reading) -> Iterator[Shape]:
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, 2), (360, 190), "ball")
        run, wide = self.runs[d.shown], d.plot_box == _WIDE
        if not d.step and d.lifted:
            return
        # Beside the chart, which counts the steps, there is room for one readout only.
        if wide:
            yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (640, 190))
        if wide and d.shown == SLOW and d.plot != self.approach:
            yield from gauge(
                "slope", Phrase("plateau.slope_axis"), _slope_shown(run, d.reached), (920, 190), "slope"
            )
        elif d.shown != FAST:
            x = Numeral(run.points[d.reached, 0], decimals=2)
            yield from gauge("place", Phrase("plateau.place"), x, (920 if wide else 620, 190), "ball")

    def restart(self, index: int) -> Move:
        self.turn(step=0.0, shown=index)
        return self.fade_in("plot.run", "count")

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_WIDE._replace(top=210))

    def show_stop(self) -> Move:
        words = Phrase("plateau.stop", tolerance=TOLERANCE)
        return self.reveal("plot.stop", _label("name", words, (0, 0), align=1, offset=(-60, 76)))

    def note_stop(self) -> Move:
        return self.reveal("stopped", Text("name", Phrase("plateau.stopped"), (1260, 190), 42))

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
        axes = Axes("axes", None, Phrase("plateau.slope_axis"), grid=False)
        self.add_plot("slopes", _LOWER, window, axes, hidden=True)

        def graph(d: Reading) -> Iterator[Shape]:
            yield Line("zero", ((window.left, 0), (window.right, 0)), 2.5, colour="muted")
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
            Line("link", ((x, _LOWER.top - 50), (x, y)), 3, dashed=True, colour="muted") for x, y in zeros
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
            yield _label("name", kind, at, offset=(0, -76), opacity=named)

        def below(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("passing", self._slopes(x - reach, x + reach * (2 * share - 1)), 11, colour="slope")
            words, offset = (
                Phrase("plateau.crosses" if index else "plateau.touches"),
                (140, 50) if index else (0, 70),
            )
            yield _label("name", words, (x, 0), offset=offset, colour="slope", opacity=ramp(share, 0.6, 0.9))

        yield grow(self, f"plot.kind{index}", above, 2.8)
        yield grow(self, f"slopes.kind{index}", below, 2.8)

    def name_ways(self) -> Move:
        ways = ("downhill", -2.2, (-60, 50)), ("downhill", 3, (-60, 50)), ("uphill", 7.7, (80, 40))
        names = (
            _label(
                f"way{x}", Phrase(f"plateau.{key}"), self.on_plot([x]), size=40, offset=offset, colour="curve"
            )
            for key, x, offset in ways
        )
        return self.reveal("plot.kinds", names)

    def _zero(self, d: Reading) -> Iterator[Shape]:
        top = 0.9 * d.plot.top if d.shown == FAST else 0.25 * d.plot.top
        yield Line("upright", ((0, d.plot.bottom), (0, top)), 3, dashed=True)
        if d.shown == SLOW and d.step:
            corner = d.view.to_data((d.close_box.right - 180, d.close_box.top))
            yield Arrow("leader", (0, 0), point(corner), 3, 6, colour="muted")
        elif d.shown == SLOW:
            yield Dot("point", (0, 0), 20)
        align, offset = (1, (-16, 50)) if d.shown == FAST else (0, (20, -50))
        yield _label("name", Phrase("plateau.stationary_name"), (0, 0), size=42, align=align, offset=offset)

    def measure(self, row: int) -> Move:
        """Lay a step along the distance to 0: at the start, or by sliding the last ruler to half as far."""

        def ruler(d: Reading, share: float) -> Iterator[Shape]:
            x = self.runs[d.shown].points[0, 0].item() / 2 ** (row and row - 1 + share)
            y = _row_height(d.plot, row)
            drawn, named, half = 1 if row else share, ramp(share, 0.8, 1), 0.048 * d.plot.height
            covered, place = d.rate * self._slope(x) / x, self.on_plot([x])
            gap = Window(x, x * (1 - drawn), y - half, y + half)
            yield Area("distance", gap.outline(), colour="muted", tint=0.22)
            tip = x * (1 - covered * ramp(drawn, 0.7, 1))
            yield Area("step", replace(gap, right=tip).outline(), colour="ball")
            yield Line("whole", gap.outline(), 3, colour="muted")
            yield Line("drop", (place, (x, y + half)), 3, dashed=True, colour="muted")
            key = "plateau.share" if d.shown == SLOW else "plateau.first_share"
            words = Phrase(key, share=round(100 * covered, None if covered > 0.1 else 1))
            yield _label(
                "share",
                words,
                (0, y),
                size=42,
                align=0,
                offset=(48, 0),
                colour="ball",
                opacity=named,
                fit=500 if d.shown == SLOW else 570,
            )
            if row:
                yield Tangent("tangent", place, self._slope(x), 190)
                yield Dot("place", place, 32, hollow=True, colour="ball")
            if d.shown == SLOW:
                words, offset = (
                    Phrase("plateau.slant", slope=round(self._slope(x))),
                    (0, -56) if row else (140, 0),
                )
                yield _label("slope", words, place, size=40, offset=offset, colour="slope", opacity=named)
            if d.shown == SLOW and not row:
                words = Phrase("plateau.distance", flat=0)
                yield _label("far", words, (x / 2, y), size=40, opacity=named)

        return grow(self, f"plot.ruler{row}", ruler, 2.4, depth=1)

    def look_further(self) -> Iterator[Move]:
        """Test the loss of each twin at one point further on."""

        def test(x: int, key: str, _: Reading, share: float) -> Iterator[Shape]:
            at, named = (_FURTHER, self.objective.value(x)), ramp(share, 0.8, 1)
            yield Line("level", ((0, 0), (_FURTHER * ramp(share, 0, 0.4), 0)), 4, dashed=True)
            if drawn := ramp(share, 0.4, 0.9):
                yield Arrow("change", (_FURTHER, 0), (_FURTHER, drawn * at[1]), 8, 14)
            yield Dot("tested", at, 32, hollow=True, colour="ball", opacity=named)
            yield _label(
                "name", Phrase(key), (_FURTHER, at[1] / 2), align=0, offset=(30, 0), bold=True, opacity=named
            )

        yield grow(self, "bowl.test", partial(test, -_FURTHER, "plateau.higher"), 2.4)
        yield grow(self, "shelf.test", partial(test, _FURTHER, "plateau.lower"), 2.4)

    def _twin_slope(self, d: Reading) -> Iterator[Shape]:
        slope = Phrase("plateau.slope_axis"), _slope_shown(self.run, d.reached)
        return side_by_side(slope, (0, 0), 1, offset=(-30, 76), size=40, colour="slope")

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
