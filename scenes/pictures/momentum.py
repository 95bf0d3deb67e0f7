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
#: How many steps are split into their parts, and for how many the swings are charted.
SPLIT, SWUNG = 6, 40
#: The β that is too large, until the valley has this many times the condition number.
EAGER, NARROWER = 0.9, 25
#: How many times plain descent's best rate is tried, to pass its stability limit.
BOLDER = 60 / 47
# The fresh part of a momentum step is the step that plain descent would take, so it has that colour.
CARRIED, FRESH, VELOCITY = "ink", STYLES["gd"].colour, STYLES["momentum"].colour
RULE = Maths(f'{VELOCITY}(v) <- {CARRIED}(beta v) {FRESH}("" - eta g)')
MOVE = Maths(f"(x, y) <- (x, y) + {VELOCITY}(v)")

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 1070, 862), Box(1250, 200, 1790, 862)
#: A fast-forward is signed over this box, clear of the runs' names.
SIGN = _WIDE._replace(right=1500)
_LEFT, _RISE, _WIDER_RISE = 1190, 50, 1000
_BETAS = np.linspace(0, 0.96, 49).tolist()
_plain_run = lru_cache(maxsize=1)(descend)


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
        if (
            arriving(BOLDER * run.lr, beta).steps >= plain.steps
            or BOLDER * run.lr <= valley.loss.largest_rate
        ):
            return None
        return cls(
            valley,
            run.continued(heavy.steps),
            descend(run.objective, run.points[0], run.lr, plain.steps),
            eager,
        )

    def trial(self, beta: float, narrower: float = 1, bolder: float = 1) -> Trace:
        """With another β or a multiple of the rate, or in a narrower valley at a rate lowered to match."""
        return _narrowed(self.valley, narrower).run_to_within(
            NEAR, self.heavy.points[0], self.heavy.lr * bolder / narrower, beta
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
        self.add_dials(step=0.0, beta=self.beta, narrower=1.0, bolder=1.0, dropped=0.0, bearing=130)
        self.derive("rise", lambda d: _RISE if d.narrower == 1 else _WIDER_RISE)
        self.derive("heavy", lambda d: trial(d.beta, d.narrower, d.bolder))
        self.derive("reached", lambda d: landed(d.step) if d.step < np.inf else d.heavy.steps)
        self.derive("bowl", lambda d: _narrowed(race.valley, d.narrower).loss)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        put_level_bowl(self, _WIDE, window_on(race.plain.points, 1.4, _WIDE), axes)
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

    def frame_wide(self) -> Move:
        return reframe(self, _WIDE, window_on(self.race.plain.points, 1.4, _WIDE))

    def name_symbols(self) -> Move:
        text = Text("names", Phrase("momentum.symbols"), (-1, -3.1), 42, 0.5, halo=True)
        return self.reveal("plot.note_symbols", text)

    def line(self, name: str, y: float, *parts: Content, size: float = 46) -> Move:
        return self.reveal(f"panel.{name}", side_by_side(parts, (_LEFT, y), size=size))

    def name_optimiser(self) -> Move:
        return self.reveal("names.term", Text("term", Term("momentum.optimiser"), (520, 178)))

    def arrow(self, name: str, ends: Array, colour: str, maths: Maths, seconds: float) -> Move:
        """Draw an arrow between two points, with its name on its left."""
        start, end = map(point, ends)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow(
                "arrow", start, between(start, end, share), 7, 20 * (colour == VELOCITY), colour=colour
            )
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
            yield Arrow("arrow", tail, point(tail + step), 7, colour=FRESH)
            yield _label(Maths("-eta g"), point(tail + 0.4 * step), 1, FRESH, ramp(share, 0.3, 0.6))

        return grow(self, "plot.note_fresh", draw, 2)

    def show_part(self, axis: int) -> Move:
        """One part of each of plain descent's first steps: along the valley (0) or across it (1)."""
        points, name = self.race.plain.points[: SPLIT + 1], ("along", "across")[axis]
        colour, words = (FRESH, "ink")[axis], Phrase(f"momentum.{name}_part")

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
        """One part of the second step, pointing as on the map: the kept velocity, the plain step, the sum."""
        _, kept, total = (places[:, axis] - places[0, axis]).tolist()
        unit = 300 / float(np.ptp(places[:, 1]))
        zero = 840 - unit * float(places[0, 1] - places[1, 1])
        arrows = (0, kept, CARRIED, "beta v"), (kept, total, FRESH, "-eta g"), (0, total, VELOCITY, "v")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            title = Phrase(("momentum.along_row", "momentum.across_row")[axis])
            yield Text("name", title, (_LEFT, 220 + 286 * axis), 46)
            if axis:
                yield Line("zero", ((_LEFT, zero), (1720, zero)), 2, colour="muted")
            for row, (start, end, colour, name) in enumerate(arrows):
                x, y, drawn = 1230 + 220 * row, 280 + 58 * row, ramp(3 * share, row, row + 1)
                tail, tip = ((x, zero - unit * at) if axis else (1220 + unit * at, y) for at in (start, end))
                named, sized = (
                    ((x, 894), (x + 24, zero + (60 if end < 0 else -50)))
                    if axis
                    else ((1430, y + 12), (1510, y + 12))
                )
                size = Numeral(end - start, decimals=2)
                yield Arrow("part", tail, between(tail, tip, drawn), 7, colour=colour)
                yield Text(f"name{row}", Maths(name), named, 44, 0.5, colour=colour, opacity=drawn)
                yield Text(f"size{row}", size, sized, 44, colour=colour, opacity=drawn)

        return grow(self, f"panel.sum{axis}", draw, 2.4)

    def build_up(self) -> Iterator[Move]:
        """Chart the velocity under a plain step of 1. The dial `dropped` pales what the next step drops."""
        box, top = Box(150, 300, 1000, 820), 1 / (1 - self.beta)
        axes = Axes("axes", grid=False, counts=True)
        self.add_plot("steady", box, Window(0.4, SPLIT + 0.6, 0, 1.25 * top), axes, hidden=True)
        title = Text("title", Phrase("momentum.steady_axis"), (box.left - 40, box.top - 20), fit=850)
        steps = Text("steps", Phrase("readout.step"), (box.centre[0], 910), 36, 0.5)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            velocity = 0.0
            for t in range(1, SPLIT + 1):
                kept, part = self.beta * velocity, ramp(share * SPLIT, t - 1, t)
                velocity, fresh, shown = kept + 1, ramp(part, 0.3, 0.8), ramp(part, 0.7, 1)
                solid = velocity * (1 - (1 - self.beta) * ramp(d.dropped * SPLIT, t - 1, t))
                yield Arrow("kept", (t - 0.2, 0), (t - 0.2, kept * ramp(part, 0, 0.3)), 6, colour=CARRIED)
                yield Arrow("fresh", (t - 0.2, kept), (t - 0.2, kept + fresh), 6, colour=FRESH)
                for height, tint in (velocity, 0.25), (solid, 1):
                    bar = Window(t, t + 0.3, 0, height).outline()
                    yield Area("velocity", bar, colour=VELOCITY, tint=tint, opacity=shown)
            key = ("kept", 0.6, CARRIED, 1), ("added", 2.2, FRESH, 1), ("dropped", 4.1, VELOCITY, d.dropped)
            for name, x, colour, seen in key:
                words = Phrase(f"momentum.{name}")
                yield Text(f"{name} name", words, (x, 1.12 * top), colour=colour, opacity=ramp(seen, 0, 0.2))

        yield from (self.fade_in("steady"), self.reveal("panel.steady", (title, steps)))
        yield grow(self, "steady.steps", draw, 4.2)

    def descend_ramps(self) -> Move:
        """Both optimisers on a steady slope, in time with `build_up`."""

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for name, beta, top in ("gd", 0, 340), ("momentum", self.beta, 620):
                (colour, marker), foot = STYLES[name], (1800, top + 200)
                gone = np.cumsum((1 - beta ** np.arange(int(share * SPLIT + 0.1) + 1)) / (1 - beta))
                places = np.array([between((1120, top), foot, far / (2 * SPLIT)) for far in gone.tolist()])
                yield Line("slope", ((1120, top), foot), colour="curve")
                yield Dots("visited", places, 18, marker, colour=colour)
                yield Dot("ball", point(places[-1]), 38, marker, colour=colour)
                yield Text(name, Phrase(f"optimizer.{name}"), (1120, top + 150), colour=colour)

        return grow(self, "panel.ramps", draw, 4.2)

    def find_the_balance(self) -> Iterator[Move]:
        limit, box = 1 / (1 - self.beta), Box(1130, 620, layout.RIGHT, 780)
        words = Text("why", Phrase("momentum.balance"), (box.centre[0], 400), 44, 0.5, fit=box.width)
        balance = Text("balance", Maths("run1((1 - beta) v) = ball(1)"), (box.centre[0], 510), 62, 0.5)
        level = Line("level", ((0, limit), (SPLIT + 1, limit)), 3, dashed=True, colour=VELOCITY)
        yield self.reveal("panel.balance", (words, balance), seconds=0.8)
        yield box_result(self, "panel.limit", Maths("v = 1 slash (1 - beta) = {limit:3}", limit=limit), box)
        yield self.reveal("steady.level", level)

    def show_safe_rates(self) -> Move:
        """Each optimiser's safe rates as a bar, and the present rate across both."""
        cap = self.race.valley.loss.largest_rate
        unit = (layout.RIGHT - _LEFT - 110) / ((1 + self.beta) * cap)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Text("title", Phrase("momentum.safe"), (_LEFT, 230), 46)
            for name, most, y in ("gd", cap, 430), ("momentum", (1 + self.beta) * cap, 660):
                colour, right = STYLES[name].colour, _LEFT + share * unit * most
                yield Area("bar", Box(_LEFT, y, right, y + 50).outline(), colour=colour, tint=0.5)
                yield Text(name, Phrase(f"optimizer.{name}"), (_LEFT, y - 20), colour=colour, fit=320)
                shown = ramp(share, 0.9, 1)
                yield Line("end", ((right, y), (right, y + 66)), 4, colour=colour, opacity=shown)
                at = right, y + 104
                yield Text(f"{name} most", Numeral(most), at, align=0.15, colour=colour, opacity=shown)
            x = _LEFT + unit * d.heavy.lr
            # The line breaks where it would cross plain descent's limit.
            yield from (Line("rate", ((x, top), (x, low)), 4) for top, low in ((340, 486), (560, 716)))
            yield from side_by_side((Maths("eta ="), Numeral(d.heavy.lr, 2)), (x, 320), 0.5, size=46)

        return grow(self, "panel.safe", draw, 2.2)

    def give_verdicts(self) -> Move:
        quick = Phrase("momentum.steps", steps=self.read().heavy.steps)
        verdicts = (Phrase("momentum.diverges"), 545, FRESH), (quick, 775, VELOCITY)
        texts = (Text(f"at{y}", words, (_LEFT, y), 58, colour=colour) for words, y, colour in verdicts)
        return self.reveal("panel.verdicts", texts)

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
        runs = (self.race.heavy.continued(SWUNG), "ink"), (self.race.eager, VELOCITY)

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

    def chart_narrower(self) -> Iterator[tuple[Move, ...]]:
        """The first valley's curve across the whole page, and then the narrower one's."""
        old, new = self.race.counts(), self.race.counts(NARROWER)
        ratio = self.race.valley.loss.condition_number

        def curve(counts: Array, kappa: float, colour: str) -> Callable[[Reading, float], Iterator[Shape]]:
            def draw(_: Reading, share: float) -> Iterator[Shape]:
                yield Line("counts", counts[: 1 + round(share * (len(counts) - 1))], colour=colour)
                words = Phrase("momentum.kappa", kappa=kappa, lr=self.race.heavy.lr * ratio / kappa)
                yield Text("name", words, point(counts[0]), offset=(10, -22), size=46, colour=colour)
                best = point(counts[counts[:, 1].argmin()])
                yield Dot("best", best, 22, "diamond", colour=colour, opacity=ramp(share, 0.9, 1))
                words = Phrase("momentum.best_near", beta=round(best[0], 1))
                align, offset = (0, (-24, 68)) if kappa > ratio else (0.5, (0, 60))
                yield Text(
                    "words", words, best, 46, align, offset=offset, colour=colour, opacity=ramp(share, 0.9, 1)
                )

            return draw

        self.hide("betas.plain", "betas.counts", "betas.now", "betas.heavy", "betas.eager")
        self.turn(betas=Window(-0.03, 1.06, 0.75, float(new[0, 1]) + 0.3), betas_box=_WIDE._replace(left=200))
        yield self.fade_in("betas"), grow(self, "betas.old", curve(old, ratio, "ink"), 2)
        yield (grow(self, "betas.new", curve(new, NARROWER * ratio, VELOCITY), 3.2),)

    def mark_build_up(self) -> Move:
        most = Maths("1 slash (1 - beta) = {most:3}", most=round(1 / (1 - EAGER), 6))
        (x, y), words = self.race.plain.points[0].tolist(), Phrase("momentum.rescaled", rise=_WIDER_RISE)
        texts = (
            Text("most", most, (0, y), 56, 0.5, colour=VELOCITY, halo=True),
            Text("rescaled", words, (0.1 * x, -y), 36, 0.5, halo=True),
        )
        return self.reveal("plot.note_most", texts, depth=NOTES)

    def sum_up(self) -> Iterator[Move]:
        yield box_result(self, "panel.result", RULE, Box(_LEFT, 240, layout.RIGHT, 400))
        yield self.reveal("panel.move", Text("move", MOVE, ((_LEFT + layout.RIGHT) / 2, 480), 50, 0.5))

    def _plain(self, d: Reading) -> Iterator[Shape]:
        """Beside the whole of momentum's run, it takes as many steps."""
        steps = d.heavy.steps if d.step == np.inf else max(d.heavy.steps, self.race.plain.steps)
        return descent(_plain_run(d.bowl, point(d.heavy.points[0]), d.heavy.lr, steps), d.step, d)


def _label(name: Content, at: Point, side: int, colour: str, opacity: float) -> Text:
    align, offset = (1 - side) / 2, (26 * side, 12)
    return Text("name", name, at, 46, align, offset=offset, colour=colour, halo=True, opacity=opacity)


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
