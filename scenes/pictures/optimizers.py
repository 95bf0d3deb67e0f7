"""Races down a narrow valley, on a map beside a scoreboard, and the picture with which the course ends."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Dataset
from gd_core.frames import STYLES, Runner, data_window, graph, landed, line_across, row_dots, rows_of, sticks
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point
from gd_core.swarm_race import BETAS, DEADLINE, END, METHODS, NEAR, RATES, Race, tuned, turned, valley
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
    rings,
    steadily,
)

_SETTINGS = {
    "momentum": ", beta = {beta}",
    "rmsprop": ", beta_2 = {beta2}",
    "adam": ", beta_1 = {beta}, beta_2 = {beta2}",
}
_MAP, _CHART, _SCORES = Box(150, 190, 830, 870), Box(170, 200, 860, 820), 960
_WINDOW = Window(-2.3, 2.3, -2.3, 2.3)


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
        return tuned(self.steepness, 0, self.starts)[0]

    @property
    def turned(self) -> Race:
        return tuned(self.steepness, self.angle, self.starts)[0]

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
            and before.winner == "adagrad"
            and set(before.ranking[1:3]) == {"momentum", "adam"}
            and after.ranking[:2] == ["momentum", "adam"]
            and before.steps["rmsprop"] < before.steps["gd"]
            and after.ranking[-1] == "adagrad"
            and all(after.steps[name] > 1.5 * before.steps[name] for name in ("adagrad", "rmsprop", "adam"))
        )


class RaceBoard(Board):
    """The dial `race` is on the map and the scoreboard. Each optimiser's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, race = study, study.unfair[0]
        self.runs = (study.plain,)
        self.add_dials(race=race, angle=0.0, start=point(race.starts[0]), scattered=0.0, tried=0.0)
        self.add_dials(**dict.fromkeys(METHODS, 0.0))
        self.add_plot("plot", _MAP, _WINDOW)
        self.put("plot.ground", lambda d: self._contours(d.angle, d.view), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.starts", self._starts, depth=STEP)
        self.put("plot.ring", Circle("ring", (0, 0), NEAR, 4), depth=NOTES)
        head = Phrase("optimizers.steps", end=END)
        self.put("scores.head", Text("head", head, (_SCORES, 178), 36, fit=880, colour="muted"))
        for index, name in enumerate(METHODS):
            self.put(f"plot.{name}", partial(self._swarm, name), depth=TRAIL, hidden=True)
            self.put(f"entrants.{name}", _badge(name, (_SCORES, _row(index))))
            self.put(f"settings.{name}", partial(self._settings, index, name))
            self.put(f"scores.{name}", partial(self._score, index, name))
        self.put("crown", ())
        words = Phrase("optimizers.bold", count=study.starts)
        self.put("key", Text("key", words, (_MAP.right, _MAP.top - 18), 34, 1, colour="muted"), hidden=True)
        self.hide("scores", "settings")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def describe(self, names: Sequence[str], seconds: float) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for turn, name in enumerate(names):
                at, shown = (
                    (_SCORES + 44, _row(list(METHODS).index(name)) + 58),
                    ramp(share * len(names), turn, turn + 1),
                )
                yield Text(name, Phrase(f"optimizers.{name}"), at, 38, fit=830, opacity=shown)

        return grow(self, f"ideas.{names[0]}", lines, seconds)

    def list_choices(self) -> Move:
        """Under each name, the settings that are tried."""
        betas = ", ".join(map(str, BETAS))
        lines = [
            Text(
                name,
                Phrase(
                    "optimizers.tries_beta" if methods[1:] else "optimizers.tries",
                    rates=len(RATES),
                    betas=betas,
                ),
                (_SCORES + 44, _row(index) + 58),
                38,
                fit=830,
                colour="muted",
            )
            for index, (name, methods) in enumerate(METHODS.items())
        ]
        return self.reveal("choices", lines)

    def name_ring(self) -> Move:
        words = Text(
            "name", Phrase("optimizers.ring", near=NEAR), (0.5, -2), 36, 0.5, True, fit=480, halo=True
        )
        return self.reveal(
            "plot.ring_name", (Line("leader", ((0.03, -NEAR), words.at), 2.5), words), depth=NOTES
        )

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
        frame = Box(_SCORES - 22, y - 38, layout.RIGHT, y + 86).outline()
        label = Text("wins", Phrase("optimizers.wins"), (layout.RIGHT - 20, y + 52), 40, 1, True, bold=True)
        return self.reveal("crown", (Line("frame", frame, 4, colour=STYLES[winner].colour), label))

    def clear_scores(self) -> Move:
        return self.fade_out("scores", "settings", "crown", "plot.ring_name", *_swarms())

    def scatter(self, seconds: float) -> Move:
        return self.to(seconds, scattered=steadily(0, self.study.starts))

    def show_tuning(self) -> Move:
        """Chart each optimiser's steps against its rate, as far as the dial `tried`."""
        study, places = self.study, np.log10(RATES)
        window = Window(places[0] - 0.1, places[-1] + 0.1, 0.3, math.log10(DEADLINE) + 0.1)
        self.add_plot("tuning", _CHART, window, hidden=True)
        self.put("tuning_axes", _log_log_axes(Viewport(_CHART, window)), hidden=True)
        for name, steps in tuned(study.steepness, 0, study.starts)[1].items():
            heights = np.log10(np.where(np.isfinite(steps), steps, np.nan))
            points = np.column_stack([places, heights])
            self.put(f"tuning.{name}", partial(_tried, name, points))
        self.turn(race=study.aligned, **dict.fromkeys(METHODS, 0.0))
        return self.fade_in("tuning", "tuning_axes")

    def try_rates(self, seconds: float) -> Move:
        return self.to(seconds, tried=steadily(0, len(RATES)))

    def keep_best(self, seconds: float) -> Move:
        """Mark each curve's lowest point, and print its settings."""
        race = self.study.aligned

        def marks(_: Reading, share: float) -> Iterator[Shape]:
            for name, (_method, lr) in race.entries.items():
                (colour, marker), x, y = STYLES[name], math.log10(lr), math.log10(race.steps[name])
                yield Line("drop", ((x, y), (x, steadily(y, 0.3)(share))), 3, dashed=True, colour=colour)
                yield Ball("best", (x, y), 34 * ramp(share, 0, 0.3), marker, colour=colour)

        drawn = grow(self, "tuning.best", marks, seconds, BALL)
        return self.to(seconds, **drawn.targets, **{"fade:settings": 1.0})

    def name_axes(self) -> Move:
        """Say how the loss curves along each parameter and, once Adagrad has run, its rate for each."""
        x_is = Phrase("optimizers.x_steep" if self.dials["angle"] else "optimizers.x_gentle")
        write = partial(Text, size=36, align=1, middle=True, halo=True, colour="rim")
        cross = (-2.3, 0), (2.3, 0), (np.nan, np.nan), (0, -2.3), (0, 2.3)
        names = (x_is, (2.2, -0.28)), (Phrase("optimizers.y_steep"), (-0.15, 2.08))

        def shapes(d: Reading) -> Iterator[Shape]:
            yield Line("axes", cross, 3, dashed=True, faint=True, colour="rim")
            for axis, (words, at), rate in zip("xy", names, d.race.adagrads_rates(), strict=True):
                yield write(axis, words, at)
                if d.adagrad >= d.race.steps["adagrad"]:
                    own = Phrase("optimizers.own_rate", rate=rate)
                    yield write(f"rate of {axis}", own, at, offset=(0, 52), colour=STYLES["adagrad"].colour)

        return self.reveal("plot.axis_names", shapes, depth=NOTES)

    def turn_valley(self, seconds: float) -> Move:
        return self.to(seconds, angle=float(self.study.angle))

    def show_results(self, seconds: float) -> Move:
        """The two fair races side by side, each under a small map of its valley."""
        study = self.study
        columns = (study.aligned, 0, 470, "aligned"), (study.turned, study.angle, 1160, "turned")
        for index, (_, angle, left, _key) in enumerate(columns):
            box = Box(left, 150, left + 150, 300)
            self.add_plot(f"valley{index}", box, _WINDOW, hidden=True)
            self.put(f"valley{index}.ground", self._contours(angle, Viewport(box, _WINDOW), 36))

        def table(_: Reading, share: float) -> Iterator[Shape]:
            for index, name in enumerate(METHODS):
                yield from _badge(name, (layout.LEFT, 365 + 90 * index))
            for race, _angle, left, key in columns:
                yield Text(
                    key, Phrase(f"optimizers.{key}", angle=study.angle), (left + 176, 215), 44, fit=480
                )
                yield Text(
                    f"{key} unit",
                    Phrase("optimizers.steps_axis"),
                    (left + 176, 268),
                    34,
                    fit=480,
                    colour="muted",
                )
                for index, (name, steps) in enumerate(race.steps.items()):
                    bar = _bar(name, (left, 365 + 90 * index), min(steps, share * DEADLINE))
                    yield from (replace(part, name=f"{key} {part.name}") for part in bar)
                at = left + 2 * race.steps[race.winner] + 110, 365 + 90 * list(METHODS).index(race.winner)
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

    def pick_out(self, *names: str) -> Move:
        """Shade these rows of the results."""
        rows = {name: Box.centred((960, 365 + 90 * index), 1800, 76) for index, name in enumerate(METHODS)}
        bands = [Area(name, rows[name].outline(), colour=STYLES[name].colour, opacity=0.12) for name in names]
        return self.reveal("picked", bands, depth=BACK)

    def state_moral(self) -> Move:
        return box_result(
            self, "moral", Phrase("optimizers.result"), Box(layout.LEFT, 795, layout.RIGHT, 915)
        )

    def _contours(self, angle: float, view: Viewport, rise: float = 0) -> Iterator[Shape]:
        return rings(valley(self.study.steepness, angle), view, rise or 0.07 * self.study.steepness)

    def _starts(self, d: Reading) -> Iterator[Shape]:
        for start in turned(self.study.cloud[: math.ceil(d.scattered)], d.angle):
            yield Dot("start", point(start), 12, hollow=True, colour="muted")
        if not d.scattered:
            yield Dot("start", d.start, 24, hollow=True)
            yield Text("name", Phrase("optimizers.start"), d.start, 36, 0.5, offset=(0, -38), halo=True)

    def _swarm(self, name: str, d: Reading) -> Iterator[Shape]:
        """A ball from each start. The first one's path is bold, so that one can be followed."""
        race, (colour, marker) = d.race, STYLES[name]
        step = min(d[name], 1 if race.diverges(name) else race.steps[name])
        # With all five on the map, trails would be a tangle, so only the winner's is shown.
        alone = len(race.starts) > 1
        shown = 1 if alone else d["fade:crown"] * (name == race.winner)
        if step:
            paths = race.paths[name][: math.ceil(step) + 1].copy()
            paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
            yield Line(
                "paths",
                joined(list(paths.swapaxes(0, 1))),
                2,
                faint=True,
                colour=colour,
                opacity=0.22 * alone,
            )
            yield Line("path", paths[:, 0], 4, colour=colour, opacity=shown)
            yield Dots("visited", paths[:, 0], 10, colour=colour, opacity=shown)
            yield Dots("balls", paths[-1], 16 if alone else 22, marker, colour=colour)

    def _settings(self, index: int, name: str, d: Reading) -> Iterator[Shape]:
        method, lr = d.race.entries[name]
        words = Maths("eta = {lr}" + _SETTINGS.get(name, ""), lr=lr, beta=method.beta, beta2=method.beta2)
        yield Text("settings", words, (_SCORES + 310, _row(index)), 36, middle=True)

    def _score(self, index: int, name: str, d: Reading) -> Iterator[Shape]:
        at, steps, colour = (_SCORES, _row(index) + 52), d.race.steps[name], STYLES[name].colour
        if d[name] > 1 and d.race.diverges(name):
            yield Text("count", Phrase("optimizers.diverges"), at, middle=True, colour=colour)
        elif d[name]:
            late = Phrase("optimizers.late", steps=DEADLINE) if DEADLINE <= d[name] < steps else None
            yield from _bar(name, at, min(d[name], steps), late)
            if d.angle and d[name] >= steps:
                before = Phrase("optimizers.before", steps=int(self.study.aligned.steps[name]))
                yield Text("before", before, at, 36, middle=True, offset=(2 * steps + 110, 0), colour="muted")


def _swarms() -> list[str]:
    return [f"plot.{name}" for name in METHODS]


def _row(index: int) -> float:
    return 242 + 138 * index


def _badge(name: str, at: Point) -> Iterator[Shape]:
    (x, y), (colour, marker) = at, STYLES[name]
    yield Dot("key", (x + 14, y), 24, marker, colour=colour)
    yield Text(f"{name} name", name_of(name), (x + 44, y), middle=True, fit=250, colour=colour)


def _bar(name: str, at: Point, steps: float, words: Phrase | None = None) -> Iterator[Shape]:
    (x, y), colour = at, STYLES[name].colour
    yield Area(
        "bar", Box(x, y - 17, x + 2 * steps, y + 17).outline(), colour=colour, opacity=0.4 if words else 1
    )
    yield Text(name, words or Numeral(int(steps)), (x + 2 * steps + 16, y), middle=True, colour=colour)


def _tried(name: str, points: Array, d: Reading) -> Iterator[Shape]:
    (colour, marker), so_far = STYLES[name], points[: math.ceil(d.tried)]
    if len(so_far):
        yield Line("steps", so_far, 4, colour=colour)
        yield Dots("rates", so_far[np.isfinite(so_far[:, 1])], 11, marker, colour=colour)


def _log_log_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), write = view.box, partial(Text, size=SMALL, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for rate in RATES[::16].tolist():
        yield write(
            f"x{rate}", Numeral(rate), (view.to_page((math.log10(rate), 0))[0], bottom + 42), align=0.5
        )
    for steps in (3, 10, 30, 100, 300):
        yield write(
            f"y{steps}", Numeral(steps), (left - 14, view.to_page((0, math.log10(steps)))[1] + 10), align=1
        )
    yield write("up", Phrase("optimizers.tuning_axis"), (left - 60, top - 22), size=34)
    yield write(
        "across", Phrase("optimizers.rate_axis"), (view.box.centre[0], bottom + 88), size=34, align=0.5
    )


class TrainingBoard(Board):
    """The course's first picture: a line through the origin, and a ball on its loss curve."""

    def __init__(self, data: Dataset) -> None:
        super().__init__()
        square, product, spread = (
            float(np.mean(a * b)) for a, b in ((data.x, data.x), (data.x, data.y), (data.y, data.y))
        )
        run = descend(f"{square}w^2 - {2 * product}w + {spread}", start=0.2, lr=0.18 / square, steps=8)
        self.runs, runner, top = (run,), Runner(run), 1.4 * run.losses[0]
        window = Window(-0.2, 2 * product / square + 0.2, -0.1 * top, top)
        self.add_dials(step=0.0)

        def line(d: Reading) -> Iterator[Shape]:
            fit = 0, float(run.points[landed(d.step), 0])
            yield Line("errors", sticks(rows_of(data), fit), 4, colour="curve")
            yield Line("line", line_across(fit, d.data), colour="ball")
            yield row_dots(data)

        def ball(d: Reading) -> Iterator[Shape]:
            yield from runner.trail(landed(d.step), d.view)
            yield from runner.slope(d.step, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            at = runner.place(landed(d.step))
            yield Text("g", Phrase("optimizers.slope"), at, offset=(-10, -84), colour="slope")

        axes = Axes("axes", Maths("x"), Maths("y"))
        self.add_plot("data", Box(150, 190, 820, 710), data_window(data, [(0, 0)]), axes, hidden=True)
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

    def state_rule(self) -> Move:
        return box_result(self, "rule", Maths("ball(w) <- ball(w) - eta slope(g)"), Box(660, 795, 1260, 915))
