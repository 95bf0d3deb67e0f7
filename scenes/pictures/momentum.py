"""Momentum and plain descent in a valley: steps split into parts, arrows head to tail, and a sweep of β."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, distance_chart, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import ContourBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    gauge,
    layout,
    put_tally,
    reframe,
    rings,
    steadily,
)

#: A run has arrived once it stays this near the minimum.
NEAR = 0.1
#: How many steps are split into their parts.
SPLIT = 8
#: The β that is too large.
EAGER = 0.9
# The fresh part of a momentum step is the step that plain descent would take, so it has that colour.
CARRIED, FRESH, VELOCITY = "ink", STYLES["gd"].colour, STYLES["momentum"].colour

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 1090, 862), Box(1290, 200, 1790, 862)
_BARS = {"along": Box(1270, 612, 1690, 862), "across": Box(1270, 200, 1690, 450)}
_ORIGIN = 0.0, 0.0


class Pushes(NamedTuple):
    """A momentum step is the sum of these: β times the last step, and −ηg."""

    carried: Array
    fresh: Array

    @classmethod
    def at(cls, run: Trace, step: int) -> Self:
        fresh = -run.lr * run.gradients[step]
        return cls(run.points[step + 1] - run.points[step] - fresh, fresh)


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
        arriving = partial(valley.run_to_within, NEAR, run.points[0])
        heavy, plain, eager = (arriving(run.lr, beta) for beta in (run.settings["beta"], 0, EAGER))
        tuned = plain.steps <= arriving(best_rate(valley.loss)).steps
        if not (tuned and has_settled(eager) and SPLIT <= heavy.steps < plain.steps < eager.steps):
            return None
        quick, slow = (np.diff(each.points[: SPLIT + 1], axis=0) for each in (heavy, plain))
        zigzags = (slow[1:] * slow[:-1] * (1, -1) > 0).all() and abs(slow[0, 1]) > 2 * slow[0, 0] > 0
        straighter = ((abs(quick) - abs(slow))[1:] * (1, -1) > 0).all()
        kept, fresh = Pushes.at(eager, step_past(eager))
        overshoots = kept[0] > -fresh[0] > 0
        if not (zigzags and straighter and overshoots and abs(slow[:, 1].sum()) < slow[:, 0].sum() / 2):
            return None
        unhelped = descend(run.objective, run.points[0], run.lr, plain.steps)
        return cls(valley, run.continued(heavy.steps), unhelped, eager)

    def with_beta(self, beta: float) -> Trace:
        return self.valley.run_to_within(NEAR, self.heavy.points[0], self.heavy.lr, beta)


def step_past(run: Trace) -> int:
    """The second step at which a run is beyond the minimum, along the valley."""
    return int((run.points[:, 0] > 0).argmax()) + 1


class MomentumBoard(ContourBoard):
    """The two runs follow the dial `step`. In place of momentum's, it can show a `trial` up to `tried`."""

    def __init__(self, race: Race) -> None:
        self.race = race
        super().__init__([race.heavy, race.plain], box=_WIDE, readouts=False)

    def frame_runs(self, _: object) -> Window:
        return window_on(self.race.plain.points, 1.4, self.box)

    def compose(self) -> None:
        self.add_dials(trial=None, tried=0.0, pushes=0.0, paired=0.0, ages=0.0)
        self.derive("shown", lambda d: d.trial or self.run)
        bowl = self.race.valley.loss
        rise = bowl.value(self.run.points[0, 0] / 4, 0)
        self.put("plot.ground", lambda d: rings(bowl, d.view, rise), depth=BACK)
        self.put("plot.minimum", Dot("minimum", _ORIGIN, 28, "plus"), depth=STEP)
        self.put_axes()
        self.put_runs()
        self.put("plot.trial", self._trial, depth=BALL)
        self.put("names.plain", self._name(1, Phrase("optimizer.gd"), 180))
        self.put("names.heavy", self._name_heavy, hidden=True)
        self.put("count", self._count)
        for axis, name in enumerate(_BARS):
            self._put_bars(axis, name)
        axes = Axes("axes", Maths("k"), Phrase("momentum.memory"), grid=False, counts=True)
        self.add_plot("memory", _CHART._replace(top=730), Window(-0.6, SPLIT + 0.6, 0, 1), axes, hidden=True)
        self.put("memory.shares", _memory)
        self.hide(*self.layers_of(0))

    def frame_aside(self, *others: Array) -> Move:
        """Make room on the right, in a window that holds plain descent's run and these points."""
        window = window_on(np.vstack([self.race.plain.points, *others]), 1.2, _ASIDE)
        self.keep_window(window)
        return reframe(self, _ASIDE, window)

    def rewind(self, seconds: float = 0.8) -> Move:
        last = self.step
        return self.to(seconds, step=lambda progress: float(round(last * (1 - progress))))

    def show_bars(self, *names: str, opacity: float = 1.0) -> Move:
        return self.fade_in(*names, *(f"{name}_words" for name in names), opacity=opacity)

    def pair_bars(self) -> None:
        """Give momentum's steps bars too, and the small steps along the valley a scale of their own."""
        longest = float(np.diff(self.run.points[:, 0]).max())
        self.turn(paired=1.0, along=replace(self.dials["along"], bottom=0, top=1.1 * longest))
        self.hide("along_words.sum", "across_words.sum")
        for name, box in _BARS.items():
            self.turn(**{f"{name}_box": box._replace(right=_CHART.right)})
            self.put(f"{name}_words.title", _bar_title(name, Phrase(f"momentum.steps_{name}")))

    def draw_sum(self) -> Move:
        start, end = self.runner(1).place(0), self.runner(1).place(SPLIT)
        label = Text("label", Phrase("momentum.total"), between(start, end, 0.7), offset=(0, -40), halo=True)
        return self.reveal("plot.note_sum", (Arrow("sum", start, end, 7, 20), label), depth=NOTES)

    def corners(self, run: Trace, step: int) -> Array:
        """Where a step starts, where its two arrows meet, and where it ends."""
        return np.array(
            [run.points[step], run.points[step] + Pushes.at(run, step).carried, run.points[step + 1]]
        )

    def draw_pushes(self, run: Trace, step: int) -> None:
        """Lay out a step's two arrows, which the dial `pushes` draws as it goes from 0 to 2."""
        start, bend, end = map(point, self.corners(run, step))

        def arrows(d: Reading) -> Iterator[Shape]:
            yield Arrow("carried", start, between(start, bend, ramp(d.pushes, 0, 1)), 7, colour=CARRIED)
            # It grows at the ball, where the gradient is read, and then slides to the other's tip.
            tail = between(start, bend, ease(d.pushes, 1.55, 2))
            tip = point(tail + np.subtract(end, bend) * ramp(d.pushes, 1, 1.4))
            yield Arrow("fresh", tail, tip, 7, colour=FRESH)

        self.turn(pushes=0.0)
        self.put("plot.pushes", arrows, depth=STEP - 1)

    def push(self, part: int, seconds: float) -> Move:
        return self.to(seconds, pushes=steadily(part, part + 1))

    def label(self, name: str, maths: str, ends: Array, colour: str, side: int) -> Move:
        """Name the arrow between two points, on its left (−1) or right (1)."""
        at = point(ends.mean(axis=0))
        text = Text(
            name, Maths(maths), at, 44, (1 - side) / 2, True, (34 * side, 0), colour=colour, halo=True
        )
        return self.reveal(f"plot.note_{name}", text, depth=NOTES)

    def draw_velocity(self) -> Move:
        start, end = map(point, self.run.points[:2])
        return self.reveal(
            "plot.note_velocity_arrow", Arrow("v", start, end, 7, 26, colour=VELOCITY), depth=STEP
        )

    def show_betas_below(self) -> Move:
        self.turn(betas_box=_CHART._replace(top=400))
        return self.fade_in("betas")

    def tabulate(self, run: Trace, step: int) -> Move:
        """A step's two parts and their sum, with a row for along the valley and a row for across it."""
        carried, fresh = Pushes.at(run, step)
        columns = ("beta v", carried, CARRIED), ("-eta g", fresh, FRESH), ("v", carried + fresh, VELOCITY)

        def table(d: Reading, top: float) -> Iterator[Shape]:
            for row, name in enumerate(_BARS, 1):
                yield self.panel.line(name, Phrase(f"momentum.{name}_row"), top + row * layout.LINE)
            for index, (symbol, values, colour) in enumerate(columns):
                x = layout.RIGHT - 150 * (2 - index)
                head = Phrase("momentum.new") if symbol == "v" else Maths(symbol)
                for row, content in enumerate([head, *(Numeral(value, decimals=2) for value in values)]):
                    yield Text(
                        f"{symbol}{row}", content, (x, top + row * layout.LINE), align=1, colour=colour
                    )

        return self.panel.show("table", table, 3, paragraph=True)

    def mark_arrival(self, index: int) -> Move:
        run = self.runs[index]
        at, words = (run.steps, float(np.log10(NEAR))), Phrase("momentum.steps", steps=run.steps)
        label = Text(
            "steps", words, at, align=(0.4, 0.8)[index], offset=(0, 76), colour=self.styles[index].colour
        )
        return self.reveal(f"chart.arrival{index}", label)

    def chart_distances(self) -> Move:
        title = Phrase("momentum.chart")
        move = self.show_chart(distance_chart(self.runs, _ORIGIN), title, box=_CHART)
        self.turn(chart=replace(self.dials["chart"], bottom=float(np.log10(NEAR)) - 0.6))
        self.put("chart.axes", Axes("axes", Maths("t"), title, log=True, counts=True), depth=BACK)
        self.chart.mark_level(NEAR, Phrase("momentum.arrived"))
        return move

    def chart_betas(self) -> Move:
        counts = np.array([(b, self.race.with_beta(b).steps) for b in np.linspace(0, EAGER, 46).tolist()])
        axes, level = Axes("axes", Maths("beta"), Phrase("momentum.needed")), self.race.plain.steps

        def now(d: Reading) -> Point:
            return d.shown.settings["beta"], d.shown.steps

        put_tally(self, "betas", _CHART, axes, counts, now, self.styles[0])
        words = Phrase("momentum.plain_needs", steps=level)
        self.put(
            "betas.level", Line("level", ((0, level), (1, level)), 4, dashed=True, colour=FRESH), depth=-1
        )
        self.put("betas.plain", Text("plain", words, (0, level), offset=(10, -24), colour=FRESH))
        return self.fade_in("betas")

    def sweep(self, start: float, end: float, seconds: float) -> Move:
        """Show the whole run for each β in turn, and trace the chart as far as it."""

        def trial(progress: float) -> Trace:
            return self.race.with_beta(start + (end - start) * ease(progress))

        return self.to(seconds, trial=trial, tried=lambda p: trial(p).steps, betas_traced=end / EAGER)

    def mark_beta(self, offset: Point) -> Move:
        run = self.dials["trial"]
        at = run.settings["beta"], run.steps
        number = Text("steps", Numeral(run.steps), at, align=1, offset=offset, colour=VELOCITY)
        return self.reveal(f"betas.count{run.steps}", (Dot("at", at, 18, "diamond", colour=VELOCITY), number))

    def _trial(self, d: Reading) -> Iterator[Shape]:
        if d.trial:
            runner = replace(self.runner(), run=d.trial)
            yield from runner.trail(landed(d.tried), d.view)
            yield from runner.stride(d.tried)
            yield from runner.ball(d.tried, d.view)

    def _name(self, index: int, words: Phrase, left: float) -> Iterator[Shape]:
        colour, marker = self.styles[index]
        yield Dot("key", (left, 165), 22, marker, colour=colour)
        yield Text("name", words, (left + 24, 178), colour=colour)

    def _name_heavy(self, d: Reading) -> Iterator[Shape]:
        yield from self._name(0, Phrase("optimizer.momentum"), 520)
        yield from gauge(
            "beta", Maths("beta ="), Numeral(d.shown.settings["beta"], decimals=2), (756, 178), VELOCITY
        )

    def _count(self, d: Reading) -> Iterator[Shape]:
        step = Numeral(landed(d.tried) if d.trial else d.reached)
        return gauge("step", Phrase("momentum.step"), step, (d.plot_box.right - 130, 178))

    def _put_bars(self, axis: int, name: str) -> None:
        """One part of each step, as a bar and as an arrow. The dial NAME_split counts them."""
        box, plain = _BARS[name], self.race.plain
        steps = [np.diff(run.points[: SPLIT + 1], axis=0) for run in self.runs]
        reach = 1.1 * float(abs(steps[1]).max())
        axes = Axes("axes", Maths("t"), grid=False, counts=True)
        self.add_plot(name, box, Window(0.3, SPLIT + 0.7, -reach, reach), axes, hidden=True)
        self.add_dials(**{f"{name}_split": 0.0})

        def parts(d: Reading, index: int) -> Array:
            done = d.reached if d.paired else d[f"{name}_split"]
            grown: Array = steps[index][:, axis] * (done - np.arange(SPLIT)).clip(0, 1)
            return grown

        def bars(d: Reading) -> Iterator[Shape]:
            yield Line("zero", ((0, 0), (SPLIT + 1, 0)), 2, colour="muted")
            for index, left, right in [(1, -0.4, 0), (0, 0, 0.4)] if d.paired else [(1, -0.3, 0.3)]:
                for t, part in enumerate(parts(d, index).tolist(), 1):
                    yield Area(
                        "bar",
                        Window(t + left, t + right, 0, part).outline(),
                        colour=self.styles[index].colour,
                    )

        def arrows(d: Reading) -> Iterator[Shape]:
            for at, part in zip(plain.points, parts(d, 1), strict=False):
                yield Arrow("part", point(at), point(at + part * np.eye(2)[axis]), colour=FRESH)

        def total(d: Reading) -> Iterator[Shape]:
            value, x = float(parts(d, 1).sum()), box.right + 104
            zero, end = Viewport(box, d[name]).to_page([(0, 0), (0, value)])[:, 1].tolist()
            yield Area("bar", Box(x - 22, zero, x + 22, end).outline())
            yield Text("name", Phrase("momentum.total"), (x, box.top - 22), align=0.5)
            yield Text("value", Numeral(value, decimals=1), (x, zero + (44 if value > 0 else -16)), align=0.5)

        self.put(f"{name}.bars", bars)
        self.put(f"plot.{name}", arrows, depth=STEP)
        self.put(f"{name}_words.title", _bar_title(name, Phrase(f"momentum.part_{name}")))
        self.put(f"{name}_words.sum", total)
        self.hide(f"{name}_words")


def _memory(d: Reading) -> Iterator[Shape]:
    """How much of a plain step is left in the velocity, k steps later. The dial `ages` counts the bars."""
    for k in range(SPLIT + 1):
        share = d.shown.settings["beta"] ** k * ramp(d.ages, k, k + 1)
        yield Area("share", Window(k - 0.3, k + 0.3, 0, share).outline(), colour=VELOCITY)


def _bar_title(name: str, words: Phrase) -> Text:
    return Text("title", words, (_BARS[name].left - 40, _BARS[name].top - 22))
