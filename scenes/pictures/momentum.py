"""Momentum and plain descent in a valley: arrows head to tail, what the velocity builds up to, and β."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, distance_chart, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import Board
from gd_video.picture import (
    STEP,
    Move,
    Reading,
    box_result,
    descent,
    gauge,
    grow,
    in_heading,
    layout,
    put_goal,
    put_level_bowl,
    put_tally,
    reframe,
    side_by_side,
)

#: A run has arrived once it stays this near the minimum.
NEAR = 0.1
#: How many steps are split into their parts, and how many are shown as bars.
SPLIT, BARS = 6, 6
#: A β that is too large for the valley.
EAGER = 0.9
#: The narrower valley curves this many times as sharply across.
SHARPER = 25
# The fresh part of a momentum step is the step that plain descent would take, so it has that colour.
CARRIED, FRESH, VELOCITY = "ink", STYLES["gd"].colour, STYLES["momentum"].colour
RULE = Maths(f'{VELOCITY}(v) <- {CARRIED}(beta v) {FRESH}("" - eta g)')
MOVE = Maths(f"(x, y) <- (x, y) + {VELOCITY}(v)")

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 1070, 862), Box(1250, 200, 1790, 862)
_BARS, _LEFT = Box(150, 330, 1110, 830), 1190
_HALVES = _BARS._replace(right=920), _BARS._replace(left=1050, right=1820)
# The arrows of one step are drawn this many times as wide, or they would be all but parallel.
_STRETCH = 2
_BETAS = np.linspace(0, 0.92, 47).tolist()


class Race(NamedTuple):
    """Runs from one start at one rate, each up to its arrival."""

    valley: Valley
    heavy: Trace
    plain: Trace
    eager: Trace

    @classmethod
    def of(cls, run: Trace) -> Self | None:
        """The race that this run of momentum is part of, if all that the lesson says of it is true."""
        if (valley := Valley.of(run)) is None or run.optimizer.name != "momentum":
            return None
        beta, arriving = run.settings["beta"], partial(valley.run_to_within, NEAR, run.points[0])
        heavy, plain, eager = (arriving(run.lr, each) for each in (beta, 0, EAGER))
        tuned = plain.steps <= arriving(best_rate(valley.loss)).steps
        if not (tuned and has_settled(eager) and SPLIT <= heavy.steps < plain.steps < min(eager.steps, 60)):
            return None
        slow = np.diff(plain.points[: SPLIT + 1], axis=0)
        zigzags = (slow[1:] * slow[:-1] * (1, -1) > 0).all() and -slow[0, 1] > 2 * slow[0, 0] > 0
        if not (zigzags and 0.3 <= beta <= 0.55 and valley.along == 2 and eager.points[:, 0].max() > 1):
            return None
        return cls(
            valley,
            run.continued(heavy.steps),
            descend(run.objective, run.points[0], run.lr, plain.steps),
            eager,
        )

    @property
    def furthest(self) -> int:
        """The step at which the run with too large a β is furthest past the minimum."""
        return int(self.eager.points[:, 0].argmax())

    def sharpened(self, times: float) -> Valley:
        return replace(self.valley, across=times * self.valley.across)

    def rate(self, sharper: float) -> float:
        """Plain descent's best, in a valley that is so many times as sharp."""
        return self.heavy.lr if sharper == 1 else best_rate(self.sharpened(sharper).loss)

    def trial(self, beta: float, sharper: float = 1) -> Trace:
        return self.sharpened(sharper).run_to_within(NEAR, self.heavy.points[0], self.rate(sharper), beta)


def corners(run: Trace, step: int) -> Array:
    """Where a step starts, where the kept velocity ends, and where the plain step leads from there."""
    start, end = run.points[step : step + 2]
    return np.array([start, end + run.lr * run.gradients[step], end])


class MomentumBoard(Board):
    """Both runs follow the dial `step`. If it is infinite, the whole of momentum's is on show."""

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self.runs, self.beta = race, (race.heavy, race.plain), race.heavy.settings["beta"]
        trial = lru_cache(maxsize=2)(race.trial)
        self.add_dials(step=0.0, beta=self.beta, boost=1, sharper=1.0, bearing=130, rise=80)
        self.derive("heavy", lambda d: trial(d.beta, d.sharper))
        self.derive("reached", lambda d: landed(d.step) if d.step < np.inf else d.heavy.steps)
        self.derive("bowl", lambda d: race.sharpened(d.sharper).loss)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        put_level_bowl(self, _WIDE, window_on(race.plain.points, 1.4, _WIDE), axes)
        put_goal(self, lambda _: NEAR, Phrase("momentum.within", near=NEAR))
        doubled = descend(race.valley.loss, race.plain.points[0], 2 * race.plain.lr, 2)
        self.derive("plain", lambda d: doubled if d.boost == 2 else trial(0, d.sharper))
        self.put("plot.plain", lambda d: descent(d.plain, d.step, d), depth=STEP - 2)
        self.put("plot.heavy", lambda d: descent(d.heavy, d.step, d, STYLES["momentum"]), depth=STEP - 1)
        self.put("names.function", partial(_heading, race))
        self.put("names.plain", _name("gd", 170))
        self.put("names.heavy", _name("momentum", 510))
        self.put("names.beta", _beta)
        self.put("names.count", _count)
        self.hide("plot.levels", "plot.heavy", "names.heavy", "names.beta")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def frame_aside(self, *others: Array) -> Move:
        """Make room on the right, in a window that holds plain descent's run and these points."""
        return reframe(self, _ASIDE, window_on(np.vstack([self.race.plain.points, *others]), 1.2, _ASIDE))

    def frame_closely(self, *places: Array) -> Move:
        (left, bottom), (_, top) = np.vstack(places).min(axis=0) - 0.5, np.vstack(places).max(axis=0) + 0.5
        width = (top - bottom) * _ASIDE.width / _ASIDE.height / _STRETCH
        return self.to(1.6, plot_box=_ASIDE, plot=Window(left - 0.6, left - 0.6 + width, bottom, top))

    def name_stretch(self) -> Move:
        at = self.dials["plot"].right, self.dials["plot"].bottom
        words = Text(
            "name",
            Phrase("momentum.stretched", times=_STRETCH),
            at,
            36,
            1,
            offset=(-24, -26),
            halo=True,
            colour="muted",
        )
        return self.reveal("plot.note_stretch", words)

    def frame_widely(self, *heights: float) -> Move:
        return reframe(
            self,
            _WIDE,
            window_on(np.vstack([self.race.plain.points, *((0, y) for y in heights)]), 1.15, _WIDE),
        )

    def point_outwards(self) -> Move:
        """Arrows on the doubled rate's two steps, as far as the plot shows them."""
        first, second, third = map(point, self.read().plain.points)
        edge = between(second, third, (self.dials["plot"].top - second[1]) / (third[1] - second[1]))
        arrows = [Arrow("step", a, b, 7, colour=FRESH) for a, b in ((first, second), (second, edge))]
        return self.reveal("plot.note_out", arrows, depth=STEP)

    def remark(self, key: str, at: Point, colour: str, **values: float) -> Move:
        words = Text(key, Phrase(f"momentum.{key}", **values), at, 46, halo=True, colour=colour)
        return self.reveal(f"plot.note_{key}", words, depth=STEP)

    def name_minimum(self) -> Move:
        text = Text("name", Phrase("label.minimum"), (0, 0), 40, 0.5, offset=(0, -34), halo=True)
        return self.reveal("plot.note_minimum", text)

    def line(self, name: str, y: float, *parts: Content, size: float = 46) -> Move:
        return self.reveal(f"panel.{name}", side_by_side(parts, (_LEFT, y), size=size))

    def arrow(self, name: str, ends: Array, colour: str, maths: Maths | None, seconds: float) -> Move:
        """Draw an arrow between two points, with any name on its left."""
        start, end = map(point, ends)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow(
                "arrow", start, between(start, end, share), 7, 20 * (colour == VELOCITY), colour=colour
            )
            if maths:
                yield _label(maths, between(start, end, 0.6), -1, colour, ramp(share, 0.6, 1))

        return grow(self, f"plot.note_{name}", draw, seconds)

    def add_plain_step(self, places: Array) -> Move:
        """It grows at the ball, where the gradient is read."""
        start, tip = point(places[0]), point(places[0] + places[2] - places[1])
        words = Phrase("momentum.measured")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("arrow", start, between(start, tip, share), 7, colour=FRESH)
            yield _label(words, between(start, tip, 0.35), 1, FRESH, ramp(share, 0.4, 0.8))

        return grow(self, "plot.note_measured", draw, 2)

    def slide_plain_step(self, places: Array) -> Move:
        """It slides to the kept velocity's tip, and leaves a ghost at the ball."""
        start, bend, step = point(places[0]), point(places[1]), places[2] - places[1]
        self.put("plot.note_ghost", Arrow("ghost", start, point(start + step), 7, colour=FRESH, opacity=0.35))

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            tail = between(start, bend, share)
            yield Arrow("arrow", tail, point(tail + step), 7, 20 * share, colour=FRESH)
            yield _label(Maths("-eta g"), point(tail + 0.4 * step), 1, FRESH, ramp(share, 0.3, 0.6))

        return grow(self, "plot.note_fresh", draw, 2)

    def mark_gain(self, places: Array) -> Move:
        """Name the plain step's ghost, and the new velocity."""
        tip = point(places[0] + places[2] - places[1])
        ghost = replace(_label(Phrase("momentum.ghost"), tip, 1, FRESH, 1), name="ghost", size=40)
        gain = replace(
            _label(Phrase("momentum.gain"), point(places[2]), 1, VELOCITY, 1), offset=(44, 12), size=42
        )
        return self.reveal("plot.note_gain", (ghost, gain), depth=STEP)

    def lay_out_strides(self) -> Move:
        """Each run's moves along the valley, end to end, as its steps land."""

        def draw(d: Reading) -> Iterator[Shape]:
            for run, y, colour in zip(self.runs, (-4.2, -3.4), (VELOCITY, FRESH), strict=True):
                xs = run.points[: min(d.reached, SPLIT) + 1, 0].tolist()
                yield from (Arrow(f"{colour} {a}", (a, y), (b, y), 8, colour=colour) for a, b in pairwise(xs))
                words = Phrase("momentum.gone"), Numeral(xs[-1] - xs[0], decimals=1)
                at = self.race.heavy.points[SPLIT, 0] + 0.4, y
                yield from side_by_side(words, at, middle=True, halo=True, colour=colour, prefix=colour)

        return self.reveal("plot.note_strides", draw, depth=STEP)

    def show_part(self, axis: int) -> Move:
        """One part of each of plain descent's first steps: along the valley (0) or across it (1)."""
        points, name = self.race.plain.points[: SPLIT + 1], ("along", "across")[axis]
        colour, words = ("slope", "level")[axis], Phrase(f"momentum.{name}_part")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (before, after) in enumerate(pairwise(points)):
                turn = before[0], after[1]
                start, end = (point(before), turn) if axis else (turn, point(after))
                tip = between(start, end, ramp(share * SPLIT, index, index + 1))
                yield Arrow("part", start, tip, 7 - 2 * axis, colour=colour)
            at = points[-1, 0] + 0.5, points[1 - axis, 1]
            yield Text("words", words, at, 44, colour=colour, halo=True, opacity=ramp(share, 0.7, 1))

        return grow(self, f"plot.note_{name}", draw, 2.8)

    def build_up(self) -> Iterator[Move]:
        """Chart the velocity under a plain step of 1."""
        window = Window(0.3, BARS + 1.9, 0, 1.12 / (1 - self.beta))
        self.add_plot("bars", _BARS, window, Axes("axes", grid=False, counts=True), hidden=True)
        self.put("bars.level", _level(self.beta), hidden=True)
        self.put("key.along", partial(_bars_names, "bars", "agreeing"))
        yield from (
            self.fade_in("bars"),
            self.reveal("key", _bars_key),
            grow(self, "bars.steps", partial(_bars, 1), 4.2),
        )

    def make_room(self) -> Move:
        return self.to(1.2, bars_box=_HALVES[0], bars=replace(self.dials["bars"], bottom=-0.9))

    def swing(self) -> Iterator[Move]:
        """The same chart beside the first, under a plain step that keeps reversing."""
        self.add_plot(
            "swings", _HALVES[1], self.dials["bars"], Axes("axes", grid=False, counts=True), hidden=True
        )
        self.put("swings.level", _level(-self.beta), hidden=True)
        yield self.reveal("key.across", partial(_bars_names, "swings", "reversed"))
        yield from (self.fade_in("swings"), grow(self, "swings.steps", partial(_bars, -1), 4.2))

    def find_the_balance(self) -> Iterator[Move]:
        box = Box(_LEFT, 560, layout.RIGHT, 700)
        words = Text("why", Phrase("momentum.balance"), (box.centre[0], 390), 48, 0.5, fit=box.width)
        balance = Text("balance", Maths("run1((1 - beta) v) = ball(1)"), (box.centre[0], 490), 62, 0.5)
        kept, full = self.beta / (1 - self.beta), 1 / (1 - self.beta)
        lost = Text(
            "name", Phrase("momentum.dropped"), (BARS + 0.65, (kept + full) / 2), 40, 0, True, fit=155
        )
        ends = (BARS + 0.42, full), (BARS + 0.54, full), (BARS + 0.54, kept), (BARS + 0.42, kept)
        yield self.reveal("bars.dropped", (Line("bracket", ends, 4), lost))
        yield self.reveal("panel.balance", (words, balance), seconds=0.8)
        limit = Maths(
            "{top} = {plain} slash (1 - beta)", top=Phrase("momentum.top"), plain=Phrase("momentum.ghost")
        )
        yield box_result(self, "panel.limit", limit, box)
        cases = [
            Text(
                f"case{y}",
                Phrase("momentum.unit", beta=beta, times=round(1 / (1 - beta), 2)),
                (_LEFT + 70, y),
                44,
            )
            for beta, y in ((self.beta, 775), (EAGER, 845))
        ]
        yield self.reveal("panel.unit", cases)
        yield self.fade_in("bars.level")

    def descend_ramps(self) -> Move:
        """Both optimisers on a steady slope, in time with `build_up`."""

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for name, beta, top in ("gd", 0, 340), ("momentum", self.beta, 620):
                (colour, marker), foot = STYLES[name], (1800, top + 200)
                gone = np.cumsum((1 - beta ** np.arange(int(share * BARS + 0.1) + 1)) / (1 - beta))
                places = np.array(
                    [between((_LEFT, top), foot, far * (1 - self.beta) / BARS) for far in gone.tolist()]
                )
                yield Line("slope", ((_LEFT, top), foot), colour="curve")
                yield Dots("visited", places, 18, marker, colour=colour)
                yield Dot("ball", point(places[-1]), 38, marker, colour=colour)
                yield Text(name, Phrase(f"optimizer.{name}"), (_LEFT, top + 150), colour=colour)

        return grow(self, "panel.ramps", draw, 4.2)

    def chart_distances(self) -> Move:
        chart, level = distance_chart(self.runs, (0, 0)), float(np.log10(NEAR))
        window = Window(
            -1, 1.12 * self.race.plain.steps, level - 0.7, float(np.log10(chart.series[0][0])) + 0.15
        )
        axes = Axes("axes", Phrase("readout.step"), Phrase("momentum.chart"), log=True, counts=True)
        self.add_plot("chart", _CHART, window, axes, hidden=True)

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("near", ((window.left, level), (window.right, level)), 3, dashed=True)
            for index, name in enumerate(("momentum", "gd")):
                yield from chart.shapes(index, d.reached, window, STYLES[name])

        self.put("chart.series", draw)
        return self.fade_in("chart")

    def mark_arrival(self, index: int) -> Move:
        steps, colour = self.runs[index].steps, (VELOCITY, FRESH)[index]
        at, words = (steps, float(np.log10(NEAR)) - 0.36), Phrase("momentum.steps", steps=steps)
        return self.reveal(
            f"chart.arrival{index}", Text("steps", words, at, 44, (0.5, 0.7)[index], colour=colour)
        )

    def chart_betas(self) -> Move:
        def now(d: Reading) -> Point:
            return d.beta, float(np.log10(d.heavy.steps))

        axes, plain = Axes("axes", Maths("beta"), Phrase("momentum.needed"), log=True), self.race.plain.steps
        put_tally(self, "betas", _CHART, axes, self._counts, now, STYLES["momentum"])
        self.turn(betas=Window(-0.03, 1, 0.88, 2.1))
        level, words = float(np.log10(plain)), Phrase("momentum.plain_needs", steps=plain)
        line = Line("level", ((0, level), (1, level)), 4, dashed=True, colour=FRESH)
        self.put("betas.plain", (line, Text("plain", words, (0, level), offset=(10, -22), colour=FRESH)))
        return self.fade_in("betas")

    def sweep(self, beta: float, seconds: float) -> Move:
        """Show the whole run for each β in turn, and trace the chart as far as it."""
        return self.to(seconds, beta=beta, betas_traced=beta / _BETAS[-1])

    def mark_count(self, name: str, offset: Point) -> Move:
        d = self.read()
        at, words = (d.beta, float(np.log10(d.heavy.steps))), Phrase("momentum.steps", steps=d.heavy.steps)
        label = Text("steps", words, at, align=1, offset=offset, colour=VELOCITY)
        return self.reveal(f"betas.{name}", (Dot("at", at, 20, "diamond", colour=VELOCITY), label))

    def mark_best(self) -> Move:
        at = point(self._counts[self._counts[:, 1].argmin()])
        words = Phrase("momentum.fewest", steps=round(10 ** at[1]), beta=round(at[0], 2))
        label = Text("steps", words, at, 38, 0.5, offset=(0, 60), fit=460, colour=VELOCITY)
        return self.reveal("betas.best", (Dot("at", at, 20, "diamond", colour=VELOCITY), label))

    def add_two_steps(self) -> Move:
        """Plain descent's first two steps are already head to tail."""
        first, second, third = map(point, self.race.plain.points[:3])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            arrows = (first, second, FRESH), (second, third, FRESH), (first, third, VELOCITY)
            for index, (start, end, colour) in enumerate(arrows):
                yield Arrow(
                    "part", start, between(start, end, ramp(3 * share, index, index + 1)), 7, colour=colour
                )
            yield _label(Phrase("momentum.pair_sum"), third, 1, VELOCITY, ramp(share, 0.8, 1))

        return grow(self, "plot.note_pair", draw, 3.2)

    def mark_overshoot(self) -> Move:
        x, y = point(self.race.eager.points[self.race.furthest])
        low = float(self.race.eager.points[:, 1].min()) - 0.6
        marks = (
            Line("minimum", ((0, 0), (0, low)), 3, dashed=True),
            Line("ball", ((x, y), (x, low)), 3, dashed=True),
            Arrow("past", (0, low), (x, low)),
            Text("words", Phrase("momentum.past"), (x, low), 44, 1, offset=(0, 66), halo=True),
        )
        return self.reveal("plot.note_past", marks, depth=STEP - 2)

    def sum_up(self) -> Iterator[Move]:
        yield box_result(self, "panel.result", RULE, Box(_LEFT, 240, layout.RIGHT, 400))
        yield self.reveal("panel.move", Text("move", MOVE, ((_LEFT + layout.RIGHT) / 2, 480), 50, 0.5))

    @cached_property
    def _counts(self) -> Array:
        """Rows of β and the logarithm of the steps that it needs."""
        return np.array([(beta, np.log10(self.race.trial(beta).steps)) for beta in _BETAS])


def _label(name: Content, at: Point, side: int, colour: str, opacity: float) -> Text:
    align, offset = (1 - side) / 2, (26 * side, 12)
    return Text("name", name, at, 46, align, offset=offset, colour=colour, halo=True, opacity=opacity)


def _heading(race: Race, d: Reading) -> Iterator[Shape]:
    name = Maths("{loss} med f(x, y) = x^2 + zws", loss=Phrase("readout.loss"))
    across, lr = Numeral(d.sharper * race.valley.across / 2, 3), Numeral(d.boost * race.rate(d.sharper), 4)
    return in_heading([name, across, Maths("y^2 wide eta = zws"), lr])


def _bars(sign: int, d: Reading, share: float) -> Iterator[Shape]:
    """Each kept part slides out of the last bar. With a `sign` of −1, the plain steps reverse."""
    velocity = 0.0
    for t in range(1, BARS + 1):
        kept, part, plain = d.beta * velocity, ramp(share * BARS, t - 1, t), sign ** (t - 1)
        x, height = between((t - 0.8, velocity), (t - 0.3, kept), ramp(part, 0, 0.4))
        yield Arrow("kept", (x, 0), (x, height), 6, colour=CARRIED, opacity=float(part > 0))
        yield Arrow("fresh", (t - 0.1, kept), (t - 0.1, kept + plain * ramp(part, 0.4, 0.8)), 6, colour=FRESH)
        velocity = kept + plain
        bar = Window(t + 0.06, t + 0.34, min(velocity, 0), max(velocity, 0)).outline()
        yield Area("velocity", bar, colour=VELOCITY, opacity=ramp(part, 0.7, 1))
    yield Line("zero", ((0, 0), (BARS + 1, 0)), 2, colour="muted")


def _bars_key(d: Reading) -> Iterator[Shape]:
    yield from side_by_side(
        (RULE, Maths("wide beta ="), Numeral(d.beta, decimals=2)), (layout.RIGHT, 106), 1, size=54
    )
    for name, x, colour in ("kept", 440, CARRIED), ("added", 930, FRESH):
        yield Text(name, Phrase(f"momentum.{name}"), (x, 200), colour=colour)
    yield Area("swatch", Box(1240, 170, 1268, 204).outline(), colour=VELOCITY)
    yield Text("bar", Phrase("momentum.bar"), (1282, 200), colour=VELOCITY)


def _bars_names(plot: str, key: str, d: Reading) -> Iterator[Shape]:
    middle = d[f"{plot}_box"].centre[0]
    yield Text(key, Phrase(f"momentum.{key}"), (middle, 300), 44, 0.5, fit=740)
    yield Text("steps", Phrase("readout.step"), (middle, 915), 36, 0.5)


def _level(ratio: float) -> Iterator[Shape]:
    """The size that the velocity settles to, if each step's kept part is this share of the last."""
    level = 1 / (1 - ratio)
    for y in (level, -level)[: 1 + (ratio < 0)]:
        yield Line("level", ((0, y), (BARS + 0.45, y)), 3, dashed=True, colour=VELOCITY)
    words = Phrase("momentum.factor", times=round(level, 2))
    yield Text("size", words, (BARS + 0.65, level), 48, middle=True, fit=130, colour=VELOCITY)


def _name(optimizer: str, left: float) -> Iterator[Shape]:
    colour, marker = STYLES[optimizer]
    yield Dot("key", (left, 165), 22, marker, colour=colour)
    yield Text("name", Phrase(f"optimizer.{optimizer}"), (left + 24, 178), colour=colour)


def _beta(d: Reading) -> Iterator[Shape]:
    return gauge("beta", Maths("beta ="), Numeral(d.beta, decimals=2), (744, 178), VELOCITY)


def _count(d: Reading) -> Iterator[Shape]:
    return gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.right - 120, 178))
