"""A fair race: every optimiser at every rate, and then the best of each on a map and a chart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from gd_core import Trace, descend, objective
from gd_core.frames import STYLES, Runner, contours, landed
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Dot, Dots, Line, Shape, Text, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, window_on
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Notation,
    Reading,
    layout,
    optimizer_name,
    rate_of,
    steadily,
)

NAMES = ("gd", "momentum", "adagrad", "rmsprop", "adam")
# A loss this small counts as zero, so tuning does not chase it with wild rates.
_ZERO = 1e-20
# Scores within this factor of each other count as a tie.
_TIE = 2.5
_MAP, _CHART, _WIDE = Box(160, 190, 830, 840), Box(990, 190, 1530, 840), Box(190, 190, 1530, 840)
_NAMES_LEFT, _NAME_HEIGHT, _IDEAS_LEFT = 1580, 92, 1184


@dataclass(frozen=True)
class Trials:
    """`runs` has a row for each optimiser and a column for each rate. They are scored at step `steps`."""

    runs: tuple[tuple[Trace, ...], ...]
    steps: int
    rates: ClassVar = tuple(float(f"{rate:.2g}") for rate in np.logspace(-3, 0.5, 36))
    #: A run with a velocity swings through the minimum, so its last step alone would be a matter of luck.
    scored_steps: ClassVar = 10

    @classmethod
    def of(cls, f: str, start: Point, steps: int) -> Self:
        run = partial(descend, objective(f), start, steps=steps)
        return cls(tuple(tuple(run(lr, optimizer=name) for lr in cls.rates) for name in NAMES), steps)

    @property
    def definition(self) -> Maths | Phrase:
        return Notation(self.runs[0][0].objective).definition

    def score(self, run: Trace) -> float:
        """The mean loss over the last few steps, or infinity if the run overflowed before then."""
        if run.steps < self.steps:
            return math.inf
        return max(float(run.losses[: self.steps + 1][-self.scored_steps :].mean()), _ZERO)

    @cached_property
    def best(self) -> tuple[Trace, ...]:
        return tuple(min(row, key=self.score) for row in self.runs)

    @cached_property
    def scores(self) -> dict[str, float]:
        return dict(zip(NAMES, map(self.score, self.best), strict=True))

    @property
    def winners(self) -> set[str]:
        return {name for name, score in self.scores.items() if score <= _TIE * min(self.scores.values())}

    def at_rate(self, lr: float) -> tuple[Trace, ...]:
        first = self.runs[0][0]
        return tuple(descend(first.objective, first.points[0], lr, self.steps, optimizer=n) for n in NAMES)

    def winner_at(self, lr: float) -> Trace:
        return min(self.at_rate(lr), key=self.score)

    def leaders(self) -> list[str]:
        """For each step from the first, the tuned optimiser whose loss is lowest."""
        return [NAMES[index] for index in np.argmin([run.losses[1:] for run in self.best], axis=0)]


@dataclass(frozen=True)
class Study:
    """Races down a curved valley and one along the axes. `sprint` is the length of a shorter race."""

    curved: Trials
    aligned: Trials
    shared_rates: Point
    sprint: int

    @cached_property
    def races(self) -> tuple[Trials, ...]:
        return replace(self.curved, steps=self.sprint), self.curved, self.aligned

    @property
    def bears_out_the_story(self) -> bool:
        """Each race has the winners that the lesson names, and two shared rates have different ones."""
        short, curved, aligned = self.races
        first, second = (curved.winner_at(lr).optimizer.name for lr in self.shared_rates)
        return (
            first != second
            and self.sprint < curved.steps
            and min(NAMES, key=short.scores.__getitem__) == curved.leaders()[self.sprint - 1] == "gd"
            and curved.winners == {"momentum", "adam"}
            and curved.scores["gd"] < min(curved.scores["adagrad"], curved.scores["rmsprop"])
            and aligned.winners == {"adagrad", "rmsprop"}
        )


class RaceBoard(Board):
    """The dial `runs` holds a run for each optimiser, whose own name is the dial of that run's step."""

    def __init__(self, trials: Trials) -> None:
        super().__init__()
        self.runs = trials.best
        self.add_dials(runs=self.runs, tried=0.0, rated=1.0, **dict.fromkeys(NAMES, 0.0))
        self._set_up(trials)
        self.put("across", self._step_name, hidden=True)
        for index, name in enumerate(NAMES):
            self.put(f"plot.{name}", partial(self._path, index), depth=BALL, hidden=True)
            self.put(f"chart.{name}", partial(self._curve, index), depth=TRAIL)
            self.put(f"names.{name}", partial(self._name, index))
            self.put(f"entrants.{name}", self._badge(index, (_CHART.left, _row(index) - 26), 44))
        self.hide("names")

    def describe(self, name: str) -> Move:
        at = _CHART.left + 42, _row(NAMES.index(name)) + 42
        words = Text("idea", Phrase(f"optimizers.{name}"), at, 38, fit=layout.RIGHT - at[0])
        return self.reveal(f"ideas.{name}", words, seconds=0.8)

    def line_up(self, runs: Sequence[Trace], *names: str) -> Move:
        """Put these runs at the start, with only the named ones on show, if any are named."""
        self.turn(runs=tuple(runs), **dict.fromkeys(NAMES, 0.0))
        self.hide(*_layers_of(NAMES))
        return self.fade_in("plot", "chart", "across", "names", *_layers_of(names or NAMES))

    def bring_on(self, *names: str) -> Move:
        """Give the map to these runs. The curves of the others stay, but faintly."""
        leaving = {f"fade:plot.{name}": 0.0 for name in NAMES}
        leaving |= {f"fade:{layer}": 0.35 for layer in self.showing(*(f"chart.{name}" for name in NAMES))}
        return self.to(0.5, **leaving | {f"fade:{layer}": 1.0 for layer in _layers_of(names)})

    def race(self, seconds: float, *names: str) -> Move:
        """The steps speed up, since the first ones go furthest."""
        return self.to(seconds, **dict.fromkeys(names or NAMES, lambda t: self.trials.steps * t**1.6))

    def show_tuning(self) -> Move:
        """Chart each optimiser's score against its rate, as far as the dial `tried`."""
        trials, places = self.trials, np.log10(self.trials.rates)
        low, high = math.log10(min(trials.scores.values())) - 0.7, self.dials["chart"].top
        window = Window(places[0] - 0.1, places[-1] + 0.1, low, high)
        self.add_plot("tuning", _WIDE, window, hidden=True)
        self.put("tuning_axes", _log_log_axes(Viewport(_WIDE, window)), hidden=True)
        self.put("tuning.grid", _grid(window), depth=BACK)
        for name, row in zip(NAMES, trials.runs, strict=True):
            heights = np.log10([trials.score(run) for run in row]).clip(max=high + 20)
            self.put(f"tuning.{name}", partial(_tried, name, np.column_stack([places, heights])))
        self.turn(runs=trials.best, rated=0.0, **dict.fromkeys(NAMES, 0.0))
        return self.fade_in("tuning", "tuning_axes", "names")

    def try_rates(self, seconds: float) -> Move:
        return self.to(seconds, tried=steadily(0, len(self.trials.rates)))

    def mark_best_rates(self) -> Move:
        """Mark each curve's lowest point, and drop a line from it to its rate."""

        def marks(d: Reading) -> Iterator[Shape]:
            for index, (name, run) in enumerate(zip(NAMES, self.trials.best, strict=True)):
                if share := ramp(d.rated * len(NAMES), index, index + 1):
                    x, y = math.log10(run.lr), math.log10(self.trials.scores[name])
                    (colour, marker), foot = STYLES[name], (x, steadily(y, d.tuning.bottom)(share))
                    yield Line("drop", ((x, y), foot), 3, dashed=True, colour=colour)
                    yield Ball("best", (x, y), 40 * share, marker, colour=colour)

        self.put("tuning.best", marks, depth=BALL)
        return self.to(3.2, rated=steadily(0, 1))

    def widen_chart(self) -> list[Move]:
        """Give the chart the page, with a strip along its top in the colour of whoever leads."""
        leaders, window = self.trials.leaders(), self.dials["chart"]
        low, high = window.top - 0.06 * window.height, window.top

        def strip(d: Reading) -> Iterator[Shape]:
            for step, name in enumerate(leaders[: landed(d.gd)], 1):
                cell = Window(step - 0.5, step + 0.5, low, high)
                yield Area("leader", cell.outline(), colour=STYLES[name].colour)

        at = self.trials.steps, low
        label = Text("name", Phrase("optimizers.leader"), at, 36, 1, offset=(0, 42), halo=True)
        self.turn(**dict.fromkeys(NAMES, 0.0))
        self.put("chart.lead", strip, depth=TRAIL + 1)
        curves = self.fade_in(*(f"chart.{name}" for name in NAMES))
        return [self.to(0.8, chart_box=_WIDE), curves, self.reveal("chart.lead_name", label, depth=TRAIL + 1)]

    def move_finish(self, step: int, seconds: float) -> Move:
        """Slide a finish line back from the last step, and veil what lies beyond it."""

        def finish(d: Reading) -> Iterator[Shape]:
            beyond = replace(d.chart, left=d.finish)
            yield Area("veil", beyond.outline(), colour="paper", opacity=0.7)
            yield Line("finish", ((d.finish, beyond.bottom), (d.finish, beyond.top)), 5, dashed=True)

        self.add_dials(finish=self.dials["chart"].right)
        self.put("chart.finish", finish, depth=STEP)
        return self.to(seconds, finish=float(step))

    def name_leader(self, step: int) -> Move:
        name = self.trials.leaders()[step - 1]
        run, (colour, marker) = self.trials.best[NAMES.index(name)], STYLES[name]
        at, words = (step, math.log10(run.losses[step])), optimizer_name(run)
        label = Text("name", words, at, 38, 1, offset=(-16, 70), colour=colour, halo=True)
        return self.reveal(
            "chart.finisher", (Ball("ball", at, 36, marker, colour=colour), label), depth=NOTES
        )

    def change_function(self, trials: Trials) -> Move:
        self.hide("chart.lead", "chart.lead_name", "chart.finish", "chart.finisher", *_layers_of(NAMES))
        self._set_up(trials)
        self.hide("plot")
        return self.fade_in("plot", "entrants", seconds=0.8)

    def show_table(self) -> Move:
        """A row for each optimiser, under the headings of the scores and of the ideas."""
        heading = partial(Text, size=36, middle=True, colour="muted")
        scores = Phrase("optimizers.scores", last=self.trials.scored_steps)
        shapes: list[Shape] = [heading("scores", scores, (_table_column(1), 180), align=0.5)]
        self.put("table.buys", heading("buys", Phrase("optimizers.buys"), (_IDEAS_LEFT, 278)), hidden=True)
        for index, name in enumerate(NAMES):
            y = _table_row(index)
            self.put(f"table.{name}", self._badge(index, (layout.LEFT, y), 40))
            shapes.append(Line("rule", ((layout.LEFT, y - 58), (layout.RIGHT, y - 58)), 2, colour="grid"))
        self.put("table.frame", shapes)
        self.hide("table")
        return self.fade_in("table")

    def show_what_it_buys(self, name: str) -> Move:
        at = _IDEAS_LEFT, _table_row(NAMES.index(name))
        words = Text("buys", Phrase(f"optimizers.{name}_buys"), at, 38, middle=True, fit=layout.RIGHT - at[0])
        return self.reveal(f"table.{name}_buys", words, seconds=1.0)

    def show_scores(self, study: Study, column: int) -> Move:
        """One race's tuned scores, with its winners boxed."""
        trials, x = study.races[column], _table_column(column)
        write = partial(Text, size=36, align=0.5, middle=True)
        valley = Phrase("optimizers.aligned" if trials is study.aligned else "optimizers.curved")
        shapes: list[Shape] = [
            write("valley", valley, (x, 234)),
            write("steps", Phrase("optimizers.length", steps=trials.steps), (x, 278), colour="muted"),
        ]
        for index, (name, score) in enumerate(trials.scores.items()):
            at, wins = (x, _table_row(index)), name in trials.winners
            colour = STYLES[name].colour if wins else "muted"
            shown = (
                Maths("< 10^({power})", power=round(math.log10(_ZERO)))
                if score == _ZERO
                else Numeral(score, 2)
            )
            shapes.append(write(name, shown, at, size=40, colour=colour))
            if wins:
                shapes.append(Line("winner", Box.centred(at, 226, 84).outline(), 5, colour=colour))
        return self.reveal(f"table.scores{column}", shapes, seconds=1.2)

    def _set_up(self, trials: Trials) -> None:
        """Frame the map and the chart for this function's tuned runs."""
        self.trials, first = trials, trials.best[0]
        f, start = first.objective, point(first.points[0])
        longer = min(trials.best, key=trials.score).continued(3 * trials.steps)
        goal = point(longer.points[longer.losses.argmin()])
        window = window_on(np.vstack([run.points for run in trials.best]), 1.25, _MAP)
        self.add_plot("plot", _MAP, window)
        self.put("plot.ground", contours(f, window), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths(f.symbols[0]), Maths(f.symbols[1]), grid=False), depth=BACK)
        self.put(
            "plot.ends", (Dot("start", start, 24, hollow=True), Dot("minimum", goal, 28, "plus")), depth=STEP
        )
        self.settle([self.note("start", Phrase("optimizers.start"), start, nudge=(0, -40))])
        self.settle([self.note("minimum", Phrase("label.minimum"), goal, nudge=(0, -40))])
        lowest = min(run.losses.min() for run in trials.best if trials.score(run) > _ZERO)
        heights = math.log10(lowest) - 0.3, math.log10(first.losses[0]) + 1.5
        window = Window(-0.02 * trials.steps, 1.02 * trials.steps, *heights)
        axes = Axes("axes", up=Phrase("optimizers.loss_axis"), log=True, counts=True)
        self.add_plot("chart", _CHART, window, axes, hidden=True)

    def _badge(self, index: int, at: Point, size: float) -> Iterator[Shape]:
        """An optimiser's marker and name, to the right of `at`."""
        (x, y), (colour, marker) = at, STYLES[NAMES[index]]
        yield Dot("key", (x + 12, y), 24, marker, colour=colour)
        yield Text("name", optimizer_name(self.runs[index]), (x + size, y), size, middle=True, colour=colour)

    def _path(self, index: int, d: Reading) -> Iterator[Shape]:
        name = NAMES[index]
        runner = Runner(d.runs[index], style=STYLES[name])
        yield from runner.trail(landed(d[name]), d.view)
        yield from runner.ball(d[name], d.view)

    def _curve(self, index: int, d: Reading) -> Iterator[Shape]:
        name = NAMES[index]
        (colour, marker), heights = STYLES[name], _heights(d.runs[index])[: landed(d[name]) + 1]
        points = np.column_stack([np.arange(len(heights)), heights])
        yield Line("curve", points, 5, colour=colour)
        yield Dot("latest", point(points[-1]), 22, marker, colour=colour)

    def _name(self, index: int, d: Reading) -> Iterator[Shape]:
        """A run's name and rate, as near the end of its curve as the other names allow."""
        run, colour, box = d.runs[index], STYLES[NAMES[index]].colour, d.chart_box
        ends = Viewport(box, d.chart).to_page([(0, _heights(each)[-1]) for each in d.runs])[:, 1]
        y = _spread(ends, box.top + 10, box.bottom - 40)[index]
        yield from self._badge(index, (_NAMES_LEFT, y), 36)
        diverges = self.trials.score(run) > 1e6 * run.losses[0]
        detail = Phrase("optimizers.diverges") if diverges else rate_of(run)
        shown = ramp(d.rated * len(NAMES), index, index + 1)
        yield Text("rate", detail, (_NAMES_LEFT + 36, y + 48), SMALL, colour=colour, opacity=shown)

    def _step_name(self, d: Reading) -> Iterator[Shape]:
        at = d.chart_box.centre[0], d.chart_box.bottom + 88
        yield Text("across", Phrase("readout.step"), at, 34, 0.5, colour="muted")


def _row(index: int) -> float:
    return 250 + 132 * index


def _table_row(index: int) -> float:
    return 372 + 116 * index


def _table_column(index: int) -> float:
    return 534 + 246 * index


def _layers_of(names: Sequence[str]) -> list[str]:
    return [f"{group}.{name}" for group in ("plot", "chart", "names") for name in names]


def _heights(run: Trace) -> Array:
    heights: Array = np.log10(run.losses.clip(min=_ZERO))
    return heights


def _spread(wanted: Array, top: float, bottom: float) -> Array:
    """Heights on the page, in the same order as those wanted, that leave room for a name at each."""
    order, room = wanted.argsort(kind="stable"), _NAME_HEIGHT * np.arange(len(wanted), dtype=float)
    packed = np.maximum.accumulate((wanted[order] - room).clip(top, bottom - room[-1])) + room
    spread: Array = packed[order.argsort()]
    return spread


def _tried(name: str, points: Array, d: Reading) -> Iterator[Shape]:
    (colour, marker), so_far = STYLES[name], points[: math.ceil(d.tried)]
    if len(so_far):
        yield Line("scores", so_far, 5, colour=colour)
        yield Dots("rates", so_far, 13, marker, colour=colour)


def _powers(low: float, high: float) -> range:
    return range(math.ceil(low), math.floor(high) + 1)


def _grid(window: Window) -> Iterator[Shape]:
    rule = partial(Line, "grid", width=2, faint=True, colour="grid")
    yield from (rule(((x, window.bottom), (x, window.top))) for x in _powers(window.left, window.right))
    yield from (rule(((window.left, y), (window.right, y))) for y in _powers(window.bottom, window.top))


def _log_log_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), window = view.box, view.window
    write = partial(Text, size=SMALL, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for power in _powers(window.left, window.right):
        yield write(f"x{power}", Numeral(10.0**power), (view.to_page((power, 0))[0], bottom + 42), align=0.5)
    for power in _powers(window.bottom, window.top):
        yield write(f"y{power}", Numeral(10.0**power), (left - 14, view.to_page((0, power))[1] + 10), align=1)
    yield write("up", Phrase("optimizers.score_axis"), (left - 60, top - 20), size=34)
    yield write(
        "across", Phrase("optimizers.rate_axis"), ((left + right) / 2, bottom + 88), size=34, align=0.5
    )
