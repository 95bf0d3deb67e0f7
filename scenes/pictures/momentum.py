"""Momentum and plain descent in a valley: arrows head to tail, what the velocity builds up to, and β."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, distance_chart, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import Board
from gd_video.picture import (
    BACK,
    STEP,
    Move,
    Reading,
    box_result,
    descent,
    gauge,
    grow,
    in_heading,
    put_level_bowl,
    reframe,
    side_by_side,
    steadily,
)

#: A run has arrived once it stays this near the minimum.
NEAR = 0.1
#: How many steps are split into their parts, and how many are shown as bars.
SPLIT, BARS = 6, 6
#: A β that is too large for the valley, and one that is too large for the narrowest too.
EAGER, EXCESSIVE = 0.9, 0.98
#: The narrowest valley curves this many times as sharply across, and takes a rate that many times smaller.
SHARPER = 25
# The fresh part of a momentum step is the step that plain descent would take, so it has that colour.
CARRIED, FRESH, VELOCITY = "ink", STYLES["gd"].colour, STYLES["momentum"].colour
RULE = Maths(f'{VELOCITY}(v) <- {CARRIED}(beta v) {FRESH}("" - eta g)')
MOVE = Maths(f"(x, y) <- (x, y) + {VELOCITY}(v)")

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 1070, 862), Box(1250, 200, 1790, 862)
_NARROW, _BARS, _LEFT = Box(150, 200, 770, 862), Box(250, 460, 1790, 830), 960
_BETAS = [tenths / 10 for tenths in range(10)]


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
        plain = descend(run.objective, run.points[0], run.lr, plain.steps)
        return cls(valley, run.continued(heavy.steps), plain, eager)

    @property
    def furthest(self) -> int:
        """The step at which the run with too large a β is furthest past the minimum."""
        return int(self.eager.points[:, 0].argmax())

    def sharpened(self, times: float) -> Valley:
        return replace(self.valley, across=times * self.valley.across)

    def trial(self, beta: float, sharper: float = 1) -> Trace:
        return self.sharpened(sharper).run_to_within(
            NEAR, self.heavy.points[0], self.heavy.lr / sharper, beta
        )


def corners(run: Trace, step: int) -> Array:
    """Where a step starts, where the kept velocity ends, and where the plain step leads from there."""
    start, end = run.points[step : step + 2]
    return np.array([start, end + run.lr * run.gradients[step], end])


class MomentumBoard(Board):
    """Both runs follow the dial `step`."""

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self.runs, self.beta = race, (race.heavy, race.plain), race.heavy.settings["beta"]
        trial = lru_cache(maxsize=2)(race.trial)
        self._needed = cache(lambda beta, sharper: race.trial(beta, sharper).steps)
        self.add_dials(step=0.0, beta=self.beta, boost=1, sharper=1.0, rise=80, bearing=130, trail=1.0)
        self.derive("heavy", lambda d: trial(d.beta, d.sharper))
        self.derive("reached", lambda d: landed(d.step))
        self.derive("bowl", lambda d: race.sharpened(d.sharper).loss)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        put_level_bowl(self, _WIDE, window_on(race.plain.points, 1.15, _WIDE), axes)
        self.put("plot.minimum", Dot("minimum", (0, 0), 30, "plus"), depth=STEP - 3)
        doubled = descend(race.valley.loss, race.plain.points[0], 2 * race.plain.lr, 2)
        slow = {1: race.plain, SHARPER: race.trial(0, SHARPER)}
        self.derive("plain", lambda d: doubled if d.boost == 2 else slow.get(d.sharper, race.plain))
        self.put("plot.plain", lambda d: descent(d.plain, d.step, d), depth=STEP - 2)
        self.put("plot.heavy", _heavy, depth=STEP - 1)
        self.put("names.function", partial(_heading, race))
        # Momentum's name comes first when it is shown.
        self.put("names.plain", lambda d: _name("gd", 170 + 450 * (d["fade:names.heavy"] > 0)))
        self.put("names.heavy", _name("momentum", 170))
        self.put("names.beta", _beta)
        self.put("names.count", _count)
        self.hide("plot.levels", "plot.heavy", "names.heavy", "names.beta")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def frame_on(self, *heights: float, right: float = 0, wide: bool = False) -> Move:
        """A window that holds plain descent's run, these heights and this x. If not wide, it leaves room."""
        box, places = _WIDE if wide else _ASIDE, [(right, y) for y in (0, *heights)]
        return reframe(self, box, window_on(np.vstack([self.race.plain.points, places]), 1.15, box))

    def close_in(self, *steps: int) -> Move:
        """A narrow window on the arrows of these steps of momentum."""
        places = np.vstack([corners(self.race.heavy, step) for step in steps])
        return reframe(self, _NARROW, window_on(np.vstack([places, places[0] - (0.6, 0)]), 1.14, _NARROW))

    def point_outwards(self) -> Move:
        """Arrows on the doubled rate's two steps, as far as the plot shows them."""
        first, second, third = map(point, self.read().plain.points)
        edge = between(second, third, (self.dials["plot"].top - second[1]) / (third[1] - second[1]))
        arrows = [Arrow("step", a, b, 7, colour=FRESH) for a, b in ((first, second), (second, edge))]
        words = _label(Phrase("momentum.flies"), between(second, edge, 0.85), 1, FRESH, 1)
        return self.reveal("plot.note_out", (*arrows, words), depth=STEP)

    def name_minimum(self) -> Move:
        text = Text("name", Phrase("label.minimum"), (0, 0), 40, 0.5, offset=(0, -44), halo=True)
        return self.reveal("plot.note_minimum", text)

    def line(self, name: str, y: float, *parts: Content, size: float = 60) -> Move:
        return self.reveal(f"panel.{name}", side_by_side(parts, (_LEFT, y), size=size))

    def arrow(self, name: str, ends: Array, colour: str, maths: Maths | None, seconds: float) -> Move:
        """Draw an arrow between two points, with any name on its left."""
        start, end = map(point, ends)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            gap = 20 * (colour == VELOCITY)
            yield Arrow("arrow", start, between(start, end, share), 7, gap, colour=colour)
            if maths:
                yield _label(maths, between(start, end, 0.6), -1, colour, ramp(share, 0.6, 1))

        return grow(self, f"plot.note_{name}", draw, seconds)

    def add_plain_step(self, places: Array) -> Move:
        """It grows at the ball, where the gradient is read, and then slides to the kept velocity's tip."""
        start, bend, step = point(places[0]), point(places[1]), places[2] - places[1]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            tail, grown = between(start, bend, ease(share, 0.55, 1)), ramp(share, 0, 0.3)
            yield Arrow("arrow", tail, point(tail + grown * step), 7, 20 * ramp(share, 0.9, 1), colour=FRESH)
            yield _label(Maths("-eta g"), point(tail + 0.4 * step), 1, FRESH, ramp(share, 0.2, 0.3))
            yield Dot("ghost", start, 26, "diamond", hollow=True, colour=VELOCITY)

        return grow(self, "plot.note_fresh", draw, 3)

    def keep_plain_step(self, places: Array) -> Move:
        """A faint copy stays where the gradient was read."""
        start, end = point(places[0]), point(places[0] + places[2] - places[1])
        words = _label(Phrase("momentum.added"), between(start, end, 0.8), -1, FRESH, 1)
        faint = Arrow("step", start, end, 7, colour=FRESH, opacity=0.4)
        return self.reveal("plot.note_ghost", (faint, words))

    def name_sum(self, places: Array) -> Move:
        words = _label(Phrase("momentum.gain"), point(places[::2].mean(axis=0)), -1, VELOCITY, 1)
        return self.reveal("plot.note_gain", replace(words, offset=(-20, -8), size=42), depth=STEP)

    def split_sum(self, places: Array, axis: int) -> Move:
        """The three arrows' parts along the valley (0) or across it (1) leave the map, and line up."""
        key, page = ("adds", "cancels")[axis], self.view.to_page(places)
        parts = (0, 1, CARRIED, "beta v"), (1, 2, FRESH, "-eta g"), (0, 2, VELOCITY, "v")
        reach = 108 * (places[:, axis] - places[0, axis])
        x, top = _LEFT + (130, 610)[axis], 230

        def place(corner: int, row: int) -> Point:
            if axis:
                return x - 50 + 50 * row, top + 100 + reach[2] - reach[corner]
            return x - reach[2] + reach[corner], top + 270 + 80 * row

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            shown = ramp(share, 0.85, 1)
            for name, y in (("along", "across")[axis], top), (key, top + 52):
                yield Text(name, Phrase(f"momentum.{name}"), (x, y), 44, 0.5, opacity=shown)
            for row, (tail, tip, colour, name) in enumerate(parts):
                start, end = (
                    between(point(page[i]), place(i, row), ease(share, 0, 0.85)) for i in (tail, tip)
                )
                yield Arrow(name, start, end, 8, colour=colour)
                side, along = ((-1, 0.5), (1, 0.2), (1, 0.6))[row] if axis else (1, 1)
                words = Phrase("momentum.gain") if colour == VELOCITY else Maths(name)
                yield _label(words, between(start, end, along), side, colour, shown)

        return grow(self, f"panel.{key}", draw, 2.6)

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
            at = points[-1, 0] + 0.5, points[1 + axis, 1]
            yield Text("words", words, at, 44, colour=colour, halo=True, opacity=ramp(share, 0.7, 1))

        return grow(self, f"plot.note_{name}", draw, 2.8)

    def show_bars(self) -> Move:
        """A chart of the velocity along the valley, with a plain step as its unit."""
        window = Window(0, 1.26 / (1 - self.beta), 0, BARS)
        self.add_plot("bars", _BARS, window, hidden=True)
        self.put("ruler", _ruler, hidden=True)
        return self.fade_in("bars", "ruler")

    def build_up(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            for t in range(math.ceil(d.built)):
                part, last = ramp(d.built, t, t + 1), (1 - self.beta**t) / (1 - self.beta)
                part = part if t else 0.65 + 0.35 * part
                y = BARS - t - 0.5 + (1 - ease(part, 0, 0.3)) * (t > 0)
                yield from _bar(f"row{t}", last, self.beta, y, part, named=t == 1)
                total = Phrase("momentum.reached", v=round(self.beta * last + 1, 2))
                at, shown = (self.beta * last + 1.03, y), ramp(part, 0.8, 1)
                yield Text(f"v{t}", total, at, 46, middle=True, colour=VELOCITY, opacity=shown)

        def steps(d: Reading) -> Iterator[Shape]:
            for t in range(math.ceil(d.built)):
                at = _BARS.left - 24, _BARS.top + (t + 0.5) * _BARS.height / BARS
                yield Text(f"t{t}", Phrase("momentum.row", t=t + 1), at, 38, 1, True, colour="muted")

        def slope(d: Reading) -> Iterator[Shape]:
            for name, beta, top in ("gd", 0, 190), ("momentum", self.beta, 300):
                colour, marker = STYLES[name]
                gone = np.cumsum([0, *np.cumsum(beta ** np.arange(BARS))]) * (1 - self.beta) / BARS
                ends = np.array([(_BARS.left + 130, top), (_BARS.right + 200, top + 130)])
                feet = ends[0] + gone[:, None] * (ends[1] - ends[0])
                done = min(int(d.built), BARS - 1)
                at = between(point(feet[done]), point(feet[done + 1]), ease(d.built - done, 0.65, 1))
                yield Line(f"{name} slope", np.array([ends[0], (0.12, 0.88) @ ends]), colour="curve")
                yield Dots(f"{name} feet", feet[: done + 1], 22, marker, colour=colour)
                yield Dot(f"{name} ball", at, 42, marker, colour=colour)
                words = Phrase(f"optimizer.{name}")
                yield Text(name, words, (ends[0, 0] - 34, top), 40, 1, True, fit=260, colour=colour)

        self.add_dials(built=0.0)
        self.put("slope", slope)
        self.put("bars.steps", draw)
        self.put("rows", steps)
        return self.to(7, built=steadily(0, BARS))

    def balance(self, beta: float, y: float) -> Move:
        """One step at top speed: a piece is lost, and the plain step refills just as much."""
        full = 1 / (1 - beta)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            words = Phrase("momentum.unit", beta=beta, times=round(full, 2))
            yield Text("name", words, (0, y + 0.4), 46, offset=(16, -22), colour=VELOCITY)
            yield from _bar("bar", full, beta, y, 0.3 + 0.7 * share, stays=True)
            for key, height, colour, when in ("lost", y - 0.95, "muted", 0.4), ("added", y, FRESH, 0.9):
                words, shown = Phrase(f"momentum.{key}"), ramp(share, when - 0.1, when)
                yield Text(
                    key, words, (full, height), 42, 0, True, (20, 0), 300, colour=colour, opacity=shown
                )

        return grow(self, f"bars.balance{round(100 * beta)}", draw, 2.6)

    def fit_bars(self, beta: float) -> Move:
        window = replace(self.dials["bars"], right=1.26 / (1 - beta))
        return self.to(1.2, bars=window, bars_box=_BARS._replace(top=310))

    def give_top_speed(self) -> Move:
        values = {"top": Phrase("momentum.top"), "plain": Phrase("momentum.added")}
        limit = Maths("{top} = {plain} slash (1 - beta)", **values)
        return box_result(self, "panel.limit", limit, Box(420, 170, 1620, 285))

    def chart_distances(self) -> Move:
        chart, level = distance_chart(self.runs, (0, 0)), float(np.log10(NEAR))
        window = Window(
            -1, 1.12 * self.race.plain.steps, level - 0.85, float(np.log10(chart.series[0][0])) + 0.15
        )
        axes = Axes("axes", Phrase("readout.step"), Phrase("momentum.chart"), log=True, counts=True)
        self.add_plot("chart", _CHART, window, axes, hidden=True)

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("near", ((window.left, level), (window.right, level)), 3, dashed=True)
            yield Text(
                "arrived", Phrase("momentum.within", near=NEAR), (0.6 * window.right, level - 0.18), 36, 0.5
            )
            for index, name in enumerate(("momentum", "gd")):
                yield from chart.shapes(index, d.reached, window, STYLES[name])

        self.put("chart.series", draw)
        return self.fade_in("chart")

    def mark_arrival(self, index: int) -> Move:
        steps, colour = self.runs[index].steps, (VELOCITY, FRESH)[index]
        at, words = (steps, float(np.log10(NEAR)) - 0.44), Phrase("momentum.steps", steps=steps)
        text = Text("steps", words, at, 44, (0.5, 0.7)[index], colour=colour)
        return self.reveal(f"chart.arrival{index}", text)

    def chart_betas(self) -> Move:
        """A bar for each β up to the dial `traced`. The shortest stands out."""
        axes = Axes("axes", Maths("beta"), Phrase("momentum.needed"), grid=False)
        self.add_plot("betas", _CHART, self._holding_bars(1), axes, hidden=True)
        self.add_dials(traced=0.0)

        def draw(d: Reading) -> Iterator[Shape]:
            counts = {beta: self._needed(beta, d.sharper) for beta in (*_BETAS, EXCESSIVE)}
            for beta in (each for each in counts if each <= d.traced):
                steps, colour = counts[beta], VELOCITY if beta else FRESH
                strong = not beta or steps == min(counts.values())
                bar = Window(beta - 0.035, beta + 0.035, 0, steps).outline()
                yield Area(f"bar{beta}", bar, colour=colour, tint=1 if strong else 0.45)
                if beta in (0, self.beta, EAGER):
                    at, align = ((beta, steps), 0.5) if steps < 100 else ((beta - 0.04, steps), 0)
                    yield Text(f"n{beta}", Numeral(steps), at, 40, align, offset=(0, -14), colour=colour)
                elif beta == EXCESSIVE:
                    words = Maths("beta = {beta}", beta=beta)
                    yield Text("last", words, (d.betas.right, steps), 36, 1, offset=(0, -18), colour=colour)

        self.put("betas.counts", draw)
        return self.fade_in("betas")

    def sweep(self, beta: float, seconds: float) -> Move:
        """Show the run's first steps for each β in turn, and chart the steps needed as far as it."""
        return self.to(seconds, beta=beta, traced=beta)

    def narrow(self, seconds: float) -> Move:
        """In a few stages, since each needs a run for every β."""

        def sharper(progress: float) -> float:
            return float(round(SHARPER ** (round(8 * progress) / 8), 1))

        return self.to(seconds, sharper=sharper, betas=lambda share: self._holding_bars(sharper(share)))

    def chart_swings(self) -> Move:
        """Where the run with too large a β is along the valley, step by step."""
        run = self.race.eager
        axes = Axes("axes", Phrase("readout.step"), Phrase("momentum.position"), grid=False, counts=True)
        window = Window(-2, 1.08 * run.steps, 1.1 * run.points[0, 0], 1.3 * run.points[:, 0].max())
        self.add_plot("swings", _CHART, window, axes, hidden=True)

        def draw(d: Reading) -> Iterator[Shape]:
            places = np.array(list(enumerate(run.points[: d.reached + 1, 0])))
            yield Line("level", ((window.left, 0), (window.right, 0)), 3, dashed=True)
            yield Line("curve", places, colour=VELOCITY)
            yield Dot("now", point(places[-1]), 24, "diamond", colour=VELOCITY)
            if d.reached == run.steps:
                words = Phrase("momentum.steps", steps=run.steps)
                yield Text("steps", words, (window.right, 1.3), 44, 1, colour=VELOCITY)

        self.put("swings.curve", draw)
        return self.fade_in("swings")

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
        """The steps so far stay strong, while the later ones can fade."""
        x, y = point(self.race.eager.points[self.race.furthest])
        low = float(self.race.eager.points[:, 1].min()) - 0.6
        marks = (
            Line("out", self.race.eager.points[: self.race.furthest + 1], 5, colour=VELOCITY),
            Line("minimum", ((0, 0), (0, low)), 3, dashed=True),
            Line("ball", ((x, y), (x, low)), 3, dashed=True),
            Arrow("past", (0, low), (x, low)),
            Text("words", Phrase("momentum.past"), (x, low), 44, 1, offset=(0, 66), halo=True),
        )
        return self.reveal("plot.note_past", marks, depth=STEP - 2)

    def sum_up(self) -> Iterator[Move]:
        box = Box(1240, 225, 1765, 355)
        yield self.reveal("plate", Area("plate", box.outline(), colour="paper"), depth=BACK + 1)
        yield box_result(self, "panel.result", RULE, box)

    def name_ends(self) -> Move:
        """Where each run is when momentum arrives."""
        d = self.read()
        x, y = point(d.plain.points[d.heavy.steps])
        words = Phrase("momentum.crawling")
        marks = (
            Line("leader", ((x, y), (x, -2.3)), 3, dashed=True, colour=FRESH),
            Text("slow", words, (x - 0.1, -2.75), 46, halo=True, colour=FRESH),
            _label(Phrase("momentum.arrived"), (0.15, 0), 1, VELOCITY, 1),
        )
        return self.reveal("plot.note_ends", marks, depth=STEP - 3)

    def _holding_bars(self, sharper: float) -> Window:
        return Window(-0.07, 1.06, 0, 1.12 * max(self._needed(beta, sharper) for beta in _BETAS))


def _heavy(d: Reading) -> Iterator[Shape]:
    """Momentum's run. The dial `trail` fades its past steps, which would cross the arrows' labels."""
    opacities = {"path": d.trail, "visited": ramp(d.trail, 0.4, 1)}
    for shape in descent(d.heavy, d.step, d, STYLES["momentum"]):
        yield replace(shape, opacity=opacities.get(shape.name, 1) * shape.opacity)


def _label(name: Content, at: Point, side: int, colour: str, opacity: float) -> Text:
    align, offset = (1 - side) / 2, (26 * side, 12)
    return Text("name", name, at, 46, align, offset=offset, colour=colour, halo=True, opacity=opacity)


def _heading(race: Race, d: Reading) -> Iterator[Shape]:
    name = Maths("{loss} med f(x, y) = x^2 + zws", loss=Phrase("readout.loss"))
    across = Numeral(d.sharper * race.valley.across / 2, 3)
    lr = Numeral(d.boost * race.heavy.lr / d.sharper, 3)
    return in_heading([name, across, Maths("y^2 wide eta = zws"), lr])


def _bar(
    name: str, last: float, beta: float, y: float, part: float, *, named: bool = False, stays: bool = False
) -> Iterator[Shape]:
    """One step, as `part` goes from 0 to 1: the last velocity, less what drops off, plus a plain step."""
    kept, fall, added = beta * last, ease(part, 0.35, 0.65), ease(part, 0.65, 1)
    held = Window(0, kept, y - 0.42, y + 0.42)
    lost = Window(kept, last, held.bottom - 0.95 * fall, held.top - 0.95 * fall)
    if last:
        yield Area(f"{name} kept", held.outline(), colour=CARRIED if fall else VELOCITY)
        opacity = 1 - (0.6 if stays else 1) * fall
        yield Area(f"{name} lost", lost.outline(), colour="muted" if fall else VELOCITY, opacity=opacity)
    yield Area(
        f"{name} added", replace(held, left=kept, right=kept + max(added, 1e-6)).outline(), colour=FRESH
    )
    if named or stays:
        words = Phrase("momentum.kept")
        yield Text(f"{name} is kept", words, held.centre, 38, 0.5, True, colour="paper", opacity=fall)
    if named:
        words, shown = Phrase("momentum.added"), ramp(added, 0.8, 1)
        yield Text(f"{name} is added", words, (kept + 0.5, y), 36, 0.5, True, colour="paper", opacity=shown)


def _ruler(d: Reading) -> Iterator[Shape]:
    """The bars' one axis."""
    corner = (_BARS.left, d.bars_box.top), (_BARS.left, _BARS.bottom), (_BARS.right, _BARS.bottom)
    yield Line("axis", corner, 2, colour="muted")
    for tick in range(math.ceil(d.bars.right)):
        x = _BARS.left + _BARS.width * tick / d.bars.right
        yield Line(f"tick{tick}", ((x, _BARS.bottom), (x, _BARS.bottom + 10)), 2, colour="muted")
        yield Text(f"at{tick}", Numeral(tick), (x, _BARS.bottom + 46), 36, 0.5, colour="muted")
    yield Text("name", Phrase("momentum.bar"), (_BARS.centre[0], 922), 38, 0.5, colour="muted")
    yield from in_heading([RULE])


def _name(optimizer: str, left: float) -> Iterator[Shape]:
    colour, marker = STYLES[optimizer]
    yield Dot("key", (left, 165), 22, marker, colour=colour)
    yield Text("name", Phrase(f"optimizer.{optimizer}"), (left + 24, 178), colour=colour)


def _beta(d: Reading) -> Iterator[Shape]:
    return gauge("beta", Maths("beta ="), Numeral(d.beta, decimals=2), (404, 178), VELOCITY)


def _count(d: Reading) -> Iterator[Shape]:
    return gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.right - 120, 178))
