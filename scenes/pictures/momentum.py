"""Momentum and plain descent in a valley: arrows head to tail, what the velocity builds up to, and β."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, distance_chart, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import Board
from gd_video.picture import (
    NOTES,
    STEP,
    Move,
    Reading,
    box_result,
    descent,
    even_rise,
    gauge,
    grow,
    in_heading,
    layout,
    put_bowl,
    put_goal,
    put_tally,
    reframe,
    side_by_side,
)

#: A run has arrived once it stays this near the minimum.
NEAR = 0.1
#: How many steps are split into their parts, and for how many the swings are charted.
SPLIT, SWUNG = 6, 40
#: The β that is too large, until the valley has this many times the condition number.
EAGER, NARROWER = 0.9, 25
# The fresh part of a momentum step is the step that plain descent would take, so it has that colour.
CARRIED, FRESH, VELOCITY = "ink", STYLES["gd"].colour, STYLES["momentum"].colour
RULE = Maths(f'{VELOCITY}(v) <- {CARRIED}(beta v) {FRESH}("" - eta g)')
MOVE = Maths(f"(x, y) <- (x, y) + {VELOCITY}(v)")

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 1070, 862), Box(1250, 200, 1790, 862)
_LEFT = 1190
_BETAS = np.linspace(0, 0.96, 49).tolist()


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
        if not (zigzags and 0.3 <= beta <= 0.55 and valley.along == 2 and eager.steps >= SWUNG):
            return None
        return cls(
            valley,
            run.continued(heavy.steps),
            descend(run.objective, run.points[0], run.lr, plain.steps),
            eager,
        )

    def trial(self, beta: float, narrower: float = 1) -> Trace:
        """With another β, or in a narrower valley at a rate that is lowered to match."""
        return _narrowed(self.valley, narrower).run_to_within(
            NEAR, self.heavy.points[0], self.heavy.lr / narrower, beta
        )

    def counts(self, narrower: float = 1) -> Array:
        """A row (β, log₁₀ of the steps needed) for each β."""
        return np.array([(beta, np.log10(self.trial(beta, narrower).steps)) for beta in _BETAS])


@lru_cache(maxsize=1)
def _narrowed(valley: Valley, times: float) -> Valley:
    return Valley(valley.along, times * valley.across)


def corners(run: Trace, step: int) -> Array:
    """Where a step starts, where the kept velocity ends, and where the plain step leads from there."""
    start, end = run.points[step : step + 2]
    return np.array([start, end + run.lr * run.gradients[step], end])


class MomentumBoard(Board):
    """Both runs follow the dial `step`. If it is infinite, the whole of momentum's is on show."""

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self.runs, self.beta = race, (race.heavy, race.plain), race.heavy.settings["beta"]
        trial = lru_cache(maxsize=1)(race.trial)
        self.add_dials(step=0.0, beta=self.beta, narrower=1.0)
        self.derive("heavy", lambda d: trial(d.beta, d.narrower))
        self.derive("reached", lambda d: landed(d.step) if d.step < np.inf else d.heavy.steps)
        self.derive("bowl", lambda d: _narrowed(race.valley, d.narrower).loss)
        axes, spacing = Axes("axes", Maths("x"), Maths("y"), grid=False), abs(race.plain.points[0, 0]) / 8
        window = window_on(race.plain.points, 1.4, _WIDE)
        put_bowl(self, _WIDE, window, axes, lambda d: even_rise(d.bowl, spacing * d.narrower**0.2))
        put_goal(self, lambda _: NEAR, Phrase("momentum.within", near=NEAR))
        self.put("plot.plain", self._plain, depth=STEP - 2)
        self.put("plot.heavy", lambda d: descent(d.heavy, d.step, d, STYLES["momentum"]), depth=STEP - 1)
        self.put("names.function", _heading)
        self.put("names.plain", _name("gd", 170))
        self.put("names.heavy", _name("momentum", 510))
        self.put("names.beta", _beta)
        self.put("names.count", _count)
        self.hide("plot.heavy", "names.heavy", "names.beta")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def frame_aside(self, *others: Array) -> Move:
        """Make room on the right, in a window that holds plain descent's run and these points."""
        return reframe(self, _ASIDE, window_on(np.vstack([self.race.plain.points, *others]), 1.2, _ASIDE))

    def line(self, name: str, y: float, *parts: Content, size: float = 46) -> Move:
        return self.reveal(f"panel.{name}", side_by_side(parts, (_LEFT, y), size=size))

    def name_optimiser(self) -> Move:
        return self.reveal("names.term", Text("term", Term("momentum.optimiser"), (520, 178)))

    def arrow(
        self, name: str, ends: Array, colour: str, maths: Maths, seconds: float, side: int = -1
    ) -> Move:
        """Draw an arrow between two points. Its name is left of its middle (−1), or right of its tip (1)."""
        start, end = map(point, ends)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow(
                "arrow", start, between(start, end, share), 7, 20 * (colour == VELOCITY), colour=colour
            )
            yield _label(
                maths, end if side > 0 else between(start, end, 0.5), side, colour, ramp(share, 0.6, 1)
            )

        return grow(self, f"plot.note_{name}", draw, seconds)

    def add_plain_step(self, places: Array) -> Move:
        """It grows at the ball, where the gradient is read, and then slides to the kept velocity's tip."""
        start, bend, end = map(point, places)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            tail = between(start, bend, ease(share, 0.55, 1))
            tip = point(tail + np.subtract(end, bend) * ramp(share, 0, 0.4))
            yield Arrow("arrow", tail, tip, 7, colour=FRESH)
            yield _label(Maths("-eta g"), between(tail, tip, 0.4), 1, FRESH, ramp(share, 0, 0.3))

        return grow(self, "plot.note_fresh", draw, 2.6)

    def show_part(self, axis: int) -> Move:
        """One part of each of plain descent's first steps: along the valley (0) or across it (1)."""
        points, name = self.race.plain.points[: SPLIT + 1], ("along", "across")[axis]
        colour, words = (FRESH, "muted")[axis], Phrase(f"momentum.{name}_part")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (before, after) in enumerate(pairwise(points)):
                turn = before[0], after[1]
                start, end = (point(before), turn) if axis else (turn, point(after))
                tip = between(start, end, ramp(share * SPLIT, index, index + 1))
                yield Arrow("part", start, tip, 7 - 2 * axis, colour=colour)
            at = points[-1, 0] + 0.5, points[1 - axis, 1]
            yield Text("words", words, at, 44, colour=colour, halo=True, opacity=ramp(share, 0.7, 1))

        return grow(self, f"plot.note_{name}", draw, 2.8)

    def add_up(self, places: Array, axis: int) -> Move:
        """One part of the second step, as arrows on a line: the kept velocity, the plain step, their sum."""
        _, kept, total = (places[:, axis] - places[0, axis]).tolist()
        top, unit = 550 + 184 * axis, 430 / float(np.ptp(places[:, 1]))
        zero = 1320 + unit * float(places[0, 1] - places[1, 1])
        arrows = (0, kept, CARRIED), (kept, total, FRESH), (0, total, VELOCITY)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("name", Phrase(("momentum.along_row", "momentum.across_row")[axis]), (_LEFT, top - 14))
            yield Line("rule", ((_LEFT, top - 56), (layout.RIGHT, top - 56)), 2, colour="muted")
            yield Line("zero", ((zero, top - 24), (zero, top + 104)), 2, colour="muted")
            for row, (start, end, colour) in enumerate(arrows):
                y, drawn = top + 40 * row, ramp(3 * share, row, row + 1)
                tail, tip = (zero + unit * start, y), (zero + unit * end, y)
                yield Arrow("part", tail, between(tail, tip, drawn), 7, colour=colour)
                at = max(tail[0], tip[0]) + 12, y + 11
                yield Text(
                    f"size{row}", Numeral(end - start, decimals=2), at, 34, colour=colour, opacity=drawn
                )

        return grow(self, f"panel.sum{axis}", draw, 2)

    def build_up(self, name: str, sign: int) -> Iterator[Move]:
        """Chart the velocity under a plain step of 1 that is multiplied by `sign` at each step."""
        box = Box(186, 300, 900, 862) if sign > 0 else Box(1076, 300, 1790, 862)
        axes = Axes("axes", Phrase("readout.step"), grid=False, counts=True)
        self.add_plot(name, box, Window(0.4, SPLIT + 0.6, -1.3, 2.9), axes, hidden=True)
        title = Text("title", Phrase(f"momentum.{name}_axis"), (box.left - 40, box.top - 20), fit=750)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("zero", ((0, 0), (SPLIT + 1, 0)), 2, colour="muted")
            velocity = 0.0
            for t in range(1, SPLIT + 1):
                kept, part = self.beta * velocity, ramp(share * SPLIT, t - 1, t)
                velocity, fresh = kept + sign ** (t - 1), sign ** (t - 1) * ramp(part, 0.3, 0.8)
                yield Arrow("kept", (t - 0.28, 0), (t - 0.28, kept * ramp(part, 0, 0.3)), 6, colour=CARRIED)
                yield Arrow("fresh", (t - 0.08, kept), (t - 0.08, kept + fresh), 6, colour=FRESH)
                bar = Window(t + 0.08, t + 0.32, 0, velocity).outline()
                yield Area("velocity", bar, colour=VELOCITY, opacity=ramp(part, 0.7, 1))

        yield from (self.fade_in(name), self.reveal(f"panel.{name}", title))
        yield grow(self, f"{name}.steps", draw, 4.2)

    def descend_ramps(self) -> Move:
        """Both optimisers on a steady slope, in time with `build_up`."""

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for name, beta, top in ("gd", 0, 340), ("momentum", self.beta, 620):
                (colour, marker), foot = STYLES[name], (1800, top + 200)
                gone = np.cumsum((1 - beta ** np.arange(int(share * SPLIT + 0.1) + 1)) / (1 - beta))
                places = np.array([between((1080, top), foot, far / (2 * SPLIT)) for far in gone.tolist()])
                yield Line("slope", ((1080, top), foot), colour="curve")
                yield Dots("visited", places, 18, marker, colour=colour)
                yield Dot("ball", point(places[-1]), 38, marker, colour=colour)
                yield Text(name, Phrase(f"optimizer.{name}"), (1080, top + 150), colour=colour)

        return grow(self, "panel.ramps", draw, 4.2)

    def mark_limit(self, name: str, sign: int) -> Move:
        limit = 1 / (1 - sign * self.beta)
        words = (
            Phrase("momentum.settles", limit=limit)
            if sign < 0
            else Maths("v = 1 slash (1 - beta) = {limit:3}", limit=limit)
        )
        shapes: list[Shape] = [Text("limit", words, (3.5, max(limit, 1) + 0.25), 46, 0.5, colour=VELOCITY)]
        for level in {limit, sign * limit}:
            shapes.append(Line("level", ((0, level), (SPLIT + 1, level)), 3, dashed=True, colour=VELOCITY))
        if sign > 0:
            shapes.append(Text("why", Phrase("momentum.balance"), (3.5, -0.42), 38, 0.5, fit=680))
            shapes.append(Text("balance", Maths("(1 - beta) v = 1"), (3.5, -0.88), 46, 0.5))
        return self.reveal(f"{name}.limit", shapes)

    def show_rule_above(self) -> Move:
        parts = RULE, Maths("quad beta = {beta}", beta=self.beta)
        return self.reveal("panel.above", side_by_side(parts, (960, 180), 0.5, size=54))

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
        return self.fade_in("chart", "plot.arrived")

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
        put_tally(self, "betas", _CHART, axes, self.race.counts(), now, STYLES["momentum"])
        self.turn(betas=Window(-0.03, 1.06, 0.9, 2.1))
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

    def chart_swings(self, axis: int) -> Iterator[Move]:
        """One parameter at each step, with the β that is too large and with the first one."""
        name, box = ("along", "across")[axis], _CHART._replace(top=200 + 412 * axis, bottom=450 + 412 * axis)
        reach = 1.15 * float(abs(self.race.eager.points[:, axis]).max())
        axes = Axes("axes", Phrase("readout.step"), Phrase(f"momentum.{name}_axis"), grid=False, counts=True)
        self.add_plot(name, box, Window(-1, SWUNG + 1, -reach, reach), axes, hidden=True)
        runs = (self.race.heavy.continued(SWUNG), "muted"), (self.race.eager, VELOCITY)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            steps = np.arange(round(share * SWUNG) + 1)
            for index, (run, colour) in enumerate(runs):
                yield Line(
                    "swing", np.column_stack([steps, run.points[steps, axis]]), 3 + index, colour=colour
                )
                words = Maths("beta = {beta}", beta=run.settings["beta"])
                yield Text(f"beta{index}", words, (18 + 13 * index, 0.82 * reach), 36, colour=colour)

        yield from (self.fade_in(name), grow(self, f"{name}.swings", draw, 3))
        yield self.to(3, step=lambda progress: float(round(ease(progress) * SWUNG)))

    def chart_narrower(self) -> Iterator[Move]:
        """Add the narrower valley's curve to the first one's."""
        old, new = self.race.counts(), self.race.counts(NARROWER)
        ratio = self.race.valley.loss.condition_number

        def curve(counts: Array, kappa: float, colour: str) -> Callable[[Reading, float], Iterator[Shape]]:
            def draw(_: Reading, share: float) -> Iterator[Shape]:
                yield Line("counts", counts[: 1 + round(share * (len(counts) - 1))], colour=colour)
                words = Phrase("momentum.kappa", kappa=kappa)
                yield Text("name", words, point(counts[0]), offset=(10, -22), colour=colour)
                best = point(counts[counts[:, 1].argmin()])
                yield Dot("best", best, 22, "diamond", colour=colour, opacity=ramp(share, 0.9, 1))
                words = Phrase("momentum.best_near", beta=round(best[0], 1))
                align, offset = (1, (-24, 0)) if kappa > ratio else (0.5, (0, 52))
                yield Text(
                    "words", words, best, 38, align, offset=offset, colour=colour, opacity=ramp(share, 0.9, 1)
                )

            return draw

        self.hide("betas.plain", "betas.counts", "betas.now", "betas.heavy", "betas.eager")
        self.turn(betas=Window(-0.03, 1.06, 0.8, float(new[0, 1]) + 0.3))
        self.put("betas.old", lambda d: curve(old, ratio, "muted")(d, 1))
        yield self.fade_in("betas")
        yield grow(self, "betas.new", curve(new, NARROWER * ratio, VELOCITY), 2.6)

    def mark_build_up(self) -> Move:
        most = Maths("1 slash (1 - beta) = {most:3}", most=round(1 / (1 - EAGER), 6))
        at = 0.4 * self.race.plain.points[0, 0], self.race.plain.points[0, 1]
        return self.reveal(
            "plot.note_most", Text("most", most, at, 48, colour=VELOCITY, halo=True), depth=NOTES
        )

    def sum_up(self) -> Iterator[Move]:
        yield box_result(self, "panel.result", RULE, Box(_LEFT, 240, layout.RIGHT, 400))
        yield self.reveal("panel.move", Text("move", MOVE, ((_LEFT + layout.RIGHT) / 2, 480), 50, 0.5))

    def _plain(self, d: Reading) -> Iterator[Shape]:
        """Beside the whole of momentum's run, it takes as many steps."""
        run = (
            self.race.plain
            if d.step < np.inf
            else descend(d.bowl, d.heavy.points[0], d.heavy.lr, d.heavy.steps)
        )
        return descent(run, d.step, d)


def _label(maths: Maths, at: Point, side: int, colour: str, opacity: float) -> Text:
    align, offset = (1 - side) / 2, (30 * side, 12)
    return Text("name", maths, at, 46, align, offset=offset, colour=colour, halo=True, opacity=opacity)


def _heading(d: Reading) -> Iterator[Shape]:
    name = Maths("{loss} med f(x, y) = x^2 + zws", loss=Phrase("readout.loss"))
    steep = Numeral(d.bowl.curvatures[1] / 2, 3)
    return in_heading([name, steep, Maths("y^2 wide eta = zws"), Numeral(d.heavy.lr, 3)])


def _name(optimizer: str, left: float) -> Iterator[Shape]:
    colour, marker = STYLES[optimizer]
    yield Dot("key", (left, 165), 22, marker, colour=colour)
    yield Text("name", Phrase(f"optimizer.{optimizer}"), (left + 24, 178), colour=colour)


def _beta(d: Reading) -> Iterator[Shape]:
    return gauge("beta", Maths("beta ="), Numeral(d.beta, decimals=2), (744, 178), VELOCITY)


def _count(d: Reading) -> Iterator[Shape]:
    return gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.right - 120, 178))
