"""Races down a narrow valley, on a map beside a scoreboard, and the picture with which the course ends."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, graph, landed, line_across, sticks
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.swarm_race import (
    BETA2S,
    BETAS,
    DEADLINE,
    END,
    METHODS,
    NEAR,
    RATES,
    Race,
    tuned,
    valley,
)
from gd_core.valleys import turned
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Reading,
    box_result,
    grow,
    layout,
    steadily,
)

_SETTINGS = {"momentum": ", beta = {beta}", "adam": ", beta_1 = {beta}, beta_2 = {beta2}"}
_MAP, _CHART, _SCORES = Box(130, 190, 1080, 870), Box(190, 200, 1800, 820), 1170
_SQUARE = Window(-2.3, 2.3, -2.3, 2.3)
# Pixels of a bar for each step, and the height in the tuning chart of the races that fail.
_PER_STEP, _FAILED = 1.5, math.log10(1.8 * DEADLINE)
#: The steps at which the chart of the losses names the leader.
EARLY, LATE = 10, 30


def name_of(optimizer: str) -> Phrase:
    return Phrase(f"optimizer.{optimizer}")


@dataclass(frozen=True)
class Study:
    """Races in x² + steepness · y²: three unfair ones, and fair ones before and after a turn by `angle`."""

    steepness: float
    angle: float
    starts: int
    shared_rates: Point
    lucky_start: Point

    @property
    def aligned(self) -> Race:
        return tuned(self.steepness, 0, self.starts)

    @property
    def turned(self) -> Race:
        return tuned(self.steepness, self.angle, self.starts)

    @property
    def cloud(self) -> Array:
        return self.aligned.starts

    @property
    def formula(self) -> str:
        return f"x^2 + {self.steepness} y^2"

    @cached_property
    def plain(self) -> Trace:
        """Plain descent's tuned run from the first start."""
        return descend(self.formula, self.cloud[0], self.aligned.entries["gd"][1], DEADLINE)

    @cached_property
    def unfair(self) -> list[Race]:
        first, second = self.shared_rates
        return [
            Race(self.aligned.hessian, np.array([start]), {n: (each[-1], lr) for n, each in METHODS.items()})
            for start, lr in ((self.cloud[0], first), (self.cloud[0], second), (self.lucky_start, second))
        ]

    @property
    def bears_out_the_story(self) -> bool:
        """Each race ends as the lesson says, and everyone finishes the fair ones."""
        before, after = self.aligned, self.turned
        return (
            len({race.winner for race in self.unfair}) == 3
            and self.unfair[2].winner == "gd"
            and max(*before.steps.values(), *after.steps.values()) < math.inf
            and before.ranking == ["adagrad", "adam", "momentum", "gd"]
            and after.ranking == ["momentum", "adam", "gd", "adagrad"]
            and after.steps["adam"] > 1.5 * before.steps["adam"]
            and (after.leader(EARLY), after.leader(LATE)) == ("adagrad", "momentum")
        )


class RaceBoard(Board):
    """The dial `race` is on the map and the scoreboard. Each optimiser's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, race = study, study.unfair[0]
        self.runs = (study.plain,)
        self.add_dials(
            race=race, angle=0.0, start=point(race.starts[0]), scattered=0.0, followed=0.0, pitch=145.0
        )
        self.add_dials(**dict.fromkeys(METHODS, 0.0))
        self.add_plot("plot", _MAP, _SQUARE.with_equal_scales(_MAP))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.starts", self._starts, depth=STEP)
        self.put("plot.ring", Circle("ring", (0, 0), NEAR, 4), depth=NOTES)
        self.put("scores.head", _head)
        for index, name in enumerate(METHODS):
            self.put(f"plot.{name}", partial(self._swarm, name), depth=TRAIL, hidden=True)
            self.put(f"entrants.{name}", _badge(name, (_SCORES, _row(index))))
            self.put(f"settings.{name}", partial(self._settings, index, name))
            self.put(f"scores.{name}", partial(self._score, index, name))
        self.put("crown", ())
        words = Phrase("optimizers.bold", count=study.starts)
        self.put("key", Text("key", words, (_MAP.right, _MAP.top - 18), 36, 1), hidden=True)
        self.hide("scores", "settings")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def describe(self, seconds: float) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for index, name in enumerate(METHODS):
                at, shown = (_SCORES + 44, _row(index) + 68), ramp(share * len(METHODS), index, index + 1)
                yield Text(name, Phrase(f"optimizers.{name}"), at, fit=620, opacity=shown)

        return grow(self, "ideas", lines, seconds)

    def name_ring(self) -> Move:
        words = Text(
            "name",
            Phrase("optimizers.ring", near=NEAR, end=END),
            (-0.7, -1.2),
            38,
            0.5,
            True,
            fit=700,
            halo=True,
        )
        return self.reveal("plot.ring_name", (Line("leader", ((0, -NEAR), (0, -1)), 2.5), words), depth=NOTES)

    def line_up(self, race: Race, *, at_once: bool = True) -> Move:
        self.turn(race=race, **dict.fromkeys(METHODS, 0.0))
        self.hide("crown")
        return self.fade_in("scores", "settings", *(_swarms() if at_once else ()))

    def move_start(self, race: Race) -> Move:
        old, new = np.array(self.dials["start"]), race.starts[0]
        self.settle([self.line_up(race)])
        return self.to(1.4, start=lambda progress: point(old + ease(progress) * (new - old)))

    def bring_on(self, name: str) -> Move:
        return self.to(0.4, **{f"fade:{layer}": float(layer == f"plot.{name}") for layer in _swarms()})

    def run(self, seconds: float, *names: str) -> Move:
        """Go on until they have arrived. The steps speed up, since the first ones go furthest."""
        last = min(max(self.dials["race"].steps[name] for name in names or METHODS), DEADLINE)
        return self.to(
            seconds, **dict.fromkeys(names or METHODS, lambda t: round(3 * (1 + last / 3) ** t - 3, 6))
        )

    def crown(self) -> Move:
        winner = self.dials["race"].winner
        y = _row(list(METHODS).index(winner))
        frame = Box(_SCORES - 22, y - 42, layout.RIGHT, y + 108).outline()
        label = Text("wins", Phrase("optimizers.wins"), (layout.RIGHT - 20, y + 64), 44, 1, True, bold=True)
        return self.reveal("crown", (Line("frame", frame, 4, colour=STYLES[winner].colour), label))

    def clear_scores(self) -> Move:
        return self.fade_out("scores", "settings", "crown", *_swarms())

    def scatter(self, seconds: float) -> Move:
        return self.to(seconds, scattered=steadily(0, self.study.starts))

    def show_tuning(self) -> Move:
        window = Window(-3.1, 1.1, 0.3, _FAILED + 0.12)
        self.add_plot("tuning", _CHART, window, hidden=True)
        self.put("tuning_axes", _log_log_axes(Viewport(_CHART, window)), hidden=True)
        self.turn(race=self.study.aligned, **dict.fromkeys(METHODS, 0.0))
        return self.fade_in("tuning", "tuning_axes")

    def try_rates(self, names: Sequence[str], seconds: float) -> Move:
        """Chart steps against the rate, each at its best β, up to the first rate that is too large."""
        race, curves = self.study.aligned, {}
        for name in names:
            steps = race.steps_by_rate[name]
            arrived = np.flatnonzero(np.isfinite(steps))
            points = np.column_stack([np.log10(RATES), np.minimum(np.log10(steps), _FAILED)])
            curves[name] = points[arrived[0] : arrived[-1] + 2]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for name, points in curves.items():
                yield from _tried(name, points[: math.ceil(share * len(points))])

        return grow(self, f"tuning.tried_{names[0]}", draw, seconds)

    def keep_best(self, names: Sequence[str]) -> Move:
        """Mark and name each curve's lowest point."""
        race, marks = self.study.aligned, list[Shape]()
        for name in names:
            (colour, marker), lr = STYLES[name], race.entries[name][1]
            at = math.log10(lr), math.log10(race.steps[name])
            label = Text(name, name_of(name), at, 40, 0.5, offset=(0, 58), fit=260, colour=colour)
            if name == "gd":
                # Its curve is hemmed in by the others, so it is named from above.
                label = replace(label, at=(at[0], _FAILED), align=1, middle=True, offset=(-40, 24))
            marks += Ball("best", at, 34, marker, colour=colour), label
        return self.reveal(f"tuning.best_{names[0]}", marks, depth=BALL)

    def list_choices(self) -> Move:
        lines = (
            Phrase("optimizers.tries", rates=len(RATES)),
            Phrase("optimizers.tries_beta", low=BETAS[0], high=BETAS[-1]),
            Phrase("optimizers.tries_beta2", betas=", ".join(map(str, BETA2S))),
        )
        texts = [
            Text(line.text, line, (0, 2.66), offset=(-30, 58 * row), fit=460)
            for row, line in enumerate(lines)
        ]
        return self.reveal("tuning.choices", texts)

    def name_axes(self) -> Move:
        """Say how the loss curves along each parameter and, once Adagrad has run, its rate for each."""
        x_is = Phrase("optimizers.x_steep" if self.dials["angle"] else "optimizers.x_gentle")
        write = partial(Text, size=40, middle=True, halo=True, colour="rim")
        own = partial(write, colour=STYLES["adagrad"].colour)
        cross = (-4, 0), (4, 0), (np.nan, np.nan), (0, -2.3), (0, 2.3)
        names = (x_is, (-3.1, 0.28)), (Phrase("optimizers.y_steep"), (0.15, -1.7))

        def shapes(d: Reading) -> Iterator[Shape]:
            yield Line("axes", cross, 3, dashed=True, faint=True, colour="rim")
            for axis, (words, at), rate in zip("xy", names, d.race.adagrads_rates(), strict=True):
                yield write(axis, words, at)
                if d.adagrad >= d.race.steps["adagrad"]:
                    words = Phrase("optimizers.own_rate", rate=rate)
                    yield own(
                        f"rate of {axis}",
                        words,
                        at,
                        offset=(0, 84 if axis == "x" else 56),
                        opacity=d["fade:plot.adagrad"],
                    )

        return self.reveal("plot.axis_names", shapes, depth=NOTES)

    def turn_valley(self, seconds: float) -> Move:
        return self.to(seconds, angle=float(self.study.angle))

    def show_losses(self) -> Move:
        """Overlay the losses in the turned valley, as far as the dial `followed`."""
        race = self.study.turned
        heights = {name: np.log10(race.mean_losses(name)[: LATE + 1]) for name in METHODS}
        window = Window(-0.6, 1.16 * LATE, min(map(min, heights.values())) - 0.3, 3.4)
        axes = Axes("axes", up=Phrase("optimizers.mean_loss"), grid=False, log=True, counts=True)
        self.add_plot("losses", _CHART, window, axes, hidden=True)
        at = _CHART.centre[0], _CHART.bottom + 88
        self.put("losses_across", Text("step", Phrase("readout.step"), at, 36, 0.5), hidden=True)

        def curves(d: Reading) -> Iterator[Shape]:
            for index, (name, losses) in enumerate(heights.items()):
                points, (colour, marker) = np.array(list(enumerate(losses))), STYLES[name]
                so_far, key = points[: int(d.followed) + 1], (1, window.bottom + 0.5 * (len(METHODS) - index))
                yield Line(name, so_far, colour=colour)
                yield Ball("now", point(so_far[-1]), 28, marker, colour=colour)
                yield Dot("key", key, 24, marker, colour=colour)
                yield Text(f"{name} name", name_of(name), key, middle=True, offset=(30, 0), colour=colour)

        self.put("losses.curves", curves, depth=STEP)
        return self.fade_in("losses", "losses_across")

    def follow_losses(self, last: int, seconds: float) -> Move:
        return self.to(seconds, followed=steadily(self.dials["followed"], last))

    def name_leader(self, step: int) -> Move:
        name, window = self.study.turned.leader(step), self.dials["losses"]
        words, at = Phrase("optimizers.leads", name=name_of(name), step=step), (step, window.top - 0.6)
        line = Line("now", ((step, window.bottom), at), 3, dashed=True)
        label = Text("leads", words, at, 46, 0.5, offset=(0, -18), fit=520, colour=STYLES[name].colour)
        return self.reveal(f"losses.leader{step}", (line, label))

    def show_results(self, seconds: float) -> Move:
        """The two fair races side by side, each under a small map of its valley."""
        study = self.study
        columns = (study.aligned, 0, 470, "aligned"), (study.turned, study.angle, 1160, "turned")
        for index, (_, angle, left, _key) in enumerate(columns):
            box = Box(left, 150, left + 150, 300)
            self.add_plot(f"valley{index}", box, _SQUARE, hidden=True)
            self.put(f"valley{index}.ground", self._contours(angle, 3).shapes(_SQUARE, 0.6))

        def table(d: Reading, share: float) -> Iterator[Shape]:
            for index, name in enumerate(METHODS):
                yield from _badge(name, (layout.LEFT, _line(index, d.pitch)))
            for race, _angle, left, key in columns:
                yield Text(
                    key, Phrase(f"optimizers.{key}", angle=study.angle), (left + 176, 215), 44, fit=480
                )
                yield Text(f"{key} unit", Phrase("optimizers.steps_axis"), (left + 176, 268), 36, fit=480)
                for index, (name, steps) in enumerate(race.steps.items()):
                    bar = _bar(name, (left, _line(index, d.pitch)), min(steps, share * DEADLINE))
                    yield from (replace(part, name=f"{key} {part.name}") for part in bar)
                at = (
                    left + _PER_STEP * race.steps[race.winner] + 110,
                    _line(list(METHODS).index(race.winner), d.pitch),
                )
                yield Text(
                    f"{key} wins",
                    Phrase("optimizers.wins"),
                    at,
                    middle=True,
                    bold=True,
                    opacity=ramp(share, 0.1, 0.2),
                )

        drawn = grow(self, "results", table, seconds)
        maps = dict.fromkeys(("fade:valley0", "fade:valley1"), partial(ease, end=0.1))
        return self.to(seconds, **drawn.targets, **maps)

    def close_up_rows(self) -> Move:
        return self.to(1.2, pitch=78.0)

    def state_condition(self, index: int, words: Phrase) -> Move:
        return self.reveal(f"conditions.{index}", Text("words", words, (960, 696 + 58 * index), 42, 0.5))

    def state_moral(self) -> Move:
        return box_result(
            self, "moral", Phrase("optimizers.result"), Box(layout.LEFT, 795, layout.RIGHT, 915)
        )

    def _contours(self, angle: float, every: int = 1) -> EvenContours:
        step = self.study.steepness / 2
        return EvenContours(
            valley(self.study.steepness, angle), step - every * step, every * step, 30 // every
        )

    def _ground(self, d: Reading) -> Iterator[Shape]:
        yield from self._contours(d.angle).shapes(d.plot, 0.6)
        start, end = turned(np.array([(2.3, 0), (2.3, -2.3)]), d.angle)
        yield from self._contours(d.angle, 3).labels(d.view, point(start), point(end))

    def _starts(self, d: Reading) -> Iterator[Shape]:
        for start in turned(self.study.cloud[: math.ceil(d.scattered)], d.angle):
            yield Dot("start", point(start), 12, hollow=True, colour="muted")
        if not d.scattered:
            yield Dot("start", d.start, 24, hollow=True)
            yield Text("name", Phrase("optimizers.start"), d.start, 36, 0.5, offset=(0, -38), halo=True)

    def _swarm(self, name: str, d: Reading) -> Iterator[Shape]:
        """A ball from each start. Only the first one's path is drawn."""
        race, (colour, marker) = d.race, STYLES[name]
        step = min(d[name], 1 if race.diverges(name) else race.steps[name])
        # With all four on the map, trails would be a tangle, so only the winner's is shown.
        alone = len(race.starts) > 1
        shown = 1 if alone else d["fade:crown"] * (name == race.winner)
        if step:
            paths = race.paths[name][: math.ceil(step) + 1].copy()
            paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
            yield Line("path", paths[:, 0], 3, colour=colour, opacity=shown)
            yield Dots("visited", paths[:, 0], 10, colour=colour, opacity=shown)
            yield Dots("balls", paths[-1], 20, marker, colour=colour)

    def _settings(self, index: int, name: str, d: Reading) -> Iterator[Shape]:
        method, lr = d.race.entries[name]
        words = Maths("eta = {lr}" + _SETTINGS.get(name, ""), lr=lr, beta=method.beta, beta2=method.beta2)
        at = layout.RIGHT - 16, _row(index)
        yield Text("settings", words, at, 36, 1, True, opacity=d[f"fade:plot.{name}"])

    def _score(self, index: int, name: str, d: Reading) -> Iterator[Shape]:
        at, steps, colour = (_SCORES, _row(index) + 64), d.race.steps[name], STYLES[name].colour
        if d[name] > 1 and d.race.diverges(name):
            yield Text("count", Phrase("optimizers.diverges"), at, middle=True, colour=colour)
        elif d[name]:
            late = Phrase("optimizers.late", steps=DEADLINE) if DEADLINE <= d[name] < steps else None
            yield from _bar(name, at, min(d[name], steps), late)
            if d.angle and d[name] >= steps:
                before = Phrase("optimizers.before", steps=int(self.study.aligned.steps[name]))
                yield Text("before", before, at, 36, middle=True, offset=(_PER_STEP * steps + 130, 0))


def _swarms() -> list[str]:
    return [f"plot.{name}" for name in METHODS]


def _row(index: int) -> float:
    return 270 + 168 * index


def _line(index: int, pitch: float) -> float:
    """A row of the table of results."""
    return 360 + pitch * index


def _head(d: Reading) -> Iterator[Shape]:
    words = Phrase("optimizers.steps_tuned" if len(d.race.starts) > 1 else "optimizers.steps_shared")
    yield Text("head", words, (_SCORES, 190), 38, fit=660)


def _badge(name: str, at: Point) -> Iterator[Shape]:
    (x, y), (colour, marker) = at, STYLES[name]
    yield Dot("key", (x + 14, y), 24, marker, colour=colour)
    yield Text(f"{name} name", name_of(name), (x + 44, y), middle=True, fit=250, colour=colour)


def _bar(name: str, at: Point, steps: float, words: Phrase | None = None) -> Iterator[Shape]:
    (x, y), colour, end = at, STYLES[name].colour, at[0] + _PER_STEP * steps
    yield Area("bar", Box(x, y - 17, end, y + 17).outline(), colour=colour, opacity=0.4 if words else 1)
    size = 40 if words else 58
    yield Text(name, words or Numeral(int(steps)), (end + 16, y), size, middle=True, colour=colour)


def _tried(name: str, points: Array) -> Iterator[Shape]:
    colour, failed = STYLES[name].colour, points[:, 1] == _FAILED
    yield Line("steps", np.where(failed[:, None], np.nan, points), 3, colour=colour)
    yield Dots("rates", points[~failed], 10, colour=colour)
    if failed[-1]:
        yield Line("leap", points[-2:], 3, dashed=True, colour=colour)
        yield Dot("failed", point(points[-1]), 28, "cross", colour=colour)


def _log_log_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), write = view.box, partial(Text, size=SMALL, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for rate in (0.001, 0.01, 0.1, 1, 10):
        yield write(
            f"x{rate}", Numeral(rate), (view.to_page((math.log10(rate), 0))[0], bottom + 42), align=0.5
        )
    for steps in (3, 10, 30, 100, 300):
        yield write(
            f"y{steps}", Numeral(steps), (left - 14, view.to_page((0, math.log10(steps)))[1] + 10), align=1
        )
    at = point(view.to_page((-1.58, _FAILED)))
    yield write("failed", Phrase("optimizers.fails"), at, size=36, middle=True, fit=340, colour="ink")
    yield write("up", Phrase("optimizers.tuning_axis"), (left - 60, top - 22), size=36, colour="ink")
    yield write(
        "across",
        Phrase("optimizers.rate_axis"),
        (view.box.centre[0], bottom + 88),
        size=36,
        align=0.5,
        colour="ink",
    )


class TrainingBoard(Board):
    """The course's first picture: rides, each a distance and a time, and a ball on the loss of a line."""

    def __init__(self, rides: Sequence[Point], new_distance: float) -> None:
        super().__init__()
        rows = np.array(rides, dtype=float)
        (square, product), (_, spread) = rows.T @ rows / len(rows)
        run = descend(f"{square}w^2 - {2 * product}w + {spread}", start=1, lr=0.24 / square, steps=10)
        self.runs, runner, top = (run,), Runner(run), 1.5 * run.losses[0]
        self.new_distance, self.prediction = new_distance, new_distance * float(run.points[-1, 0])
        window = Window(0.3, 2 * product / square - 0.3, -0.1 * top, top)
        self.add_dials(step=0.0)

        def line(d: Reading) -> Iterator[Shape]:
            fit = 0, float(run.points[landed(d.step), 0])
            yield Line("errors", sticks(rows, fit), 4, colour="curve")
            yield Line("line", line_across(fit, d.data), colour="ball")
            yield Dots("rows", rows, 22)

        def ball(d: Reading) -> Iterator[Shape]:
            yield from runner.trail(landed(d.step), d.view)
            yield from runner.slope(d.step, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            at = runner.place(landed(d.step))
            yield Text("g", Phrase("optimizers.slope"), at, offset=(-10, -84), colour="slope")

        axes = Axes("axes", Phrase("optimizers.km"), Phrase("optimizers.minutes"))
        far, long = 1.15 * rows.max(axis=0)
        self.add_plot("data", Box(150, 190, 820, 710), Window(0, far, 0, long), axes, hidden=True)
        axes = Axes("axes", Maths("w"), Phrase("optimizers.loss_axis"))
        self.add_plot("plot", Box(1000, 190, 1790, 710), window, axes, hidden=True)
        self.put("data.line", line)
        self.put("plot.ground", graph(run.objective, window))
        self.put("plot.ball", ball, depth=BALL)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def step_to(self, last: int, seconds: float) -> Move:
        return self.to(seconds, step=steadily(self.dials["step"], last))

    def predict(self, seconds: float) -> Move:
        x, y = self.new_distance, self.prediction

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("guide", ((x, 0), (x, y * share)), 3, dashed=True)
            yield Ball("ride", (x, y * share), 26, colour="ball")
            words = Phrase("optimizers.predicted", distance=x, time=y)
            yield Text("time", words, (x, y), 44, 1, offset=(-30, -26), colour="ball", opacity=share**4)

        return grow(self, "data.prediction", draw, seconds)

    def state_rule(self) -> Move:
        return box_result(self, "rule", Maths("ball(w) <- ball(w) - eta slope(g)"), Box(660, 795, 1260, 915))
