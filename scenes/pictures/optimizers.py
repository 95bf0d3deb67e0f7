"""Races down a narrow valley, on a map beside their results, and the picture with which the course ends."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, Runner, graph, landed, line_across, shade, sticks
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_core.swarm_race import DEADLINE, METHODS, NEAR, RATES, Race, last_arrivals, tuned
from gd_core.valleys import turned
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, TRAIL, Move, Reading, box_result, grow, layout, steadily

_SETTINGS = {"momentum": ", beta = {beta}", "adam": ", beta_1 = {beta}, beta_2 = {beta2}"}
_MAP, _CHART, _WIDE = Box(130, 190, 910, 870), Box(1100, 200, 1820, 820), Box(190, 200, 1800, 820)
_SCORES, _SWARMS = 1070, [f"plot.{name}" for name in METHODS]
# Pixels of a bar for each step, and the height in the tuning chart of the races that fail.
_PER_STEP, _FAILED = 4.5, math.log10(1.8 * DEADLINE)
#: The steps at which the chart of the losses names the leader.
EARLY, LATE = 10, 50


def name_of(optimizer: str) -> Phrase:
    return Phrase(f"optimizer.{optimizer}")


@dataclass(frozen=True)
class Study:
    """Races in x² + steepness · y²: two unfair ones, and fair ones as it turns by `slight` and by `angle`."""

    steepness: float
    slight: float
    angle: float
    starts: int
    shared_rates: Point

    @cached_property
    def fair(self) -> dict[float, Race]:
        """By the valley's angle."""
        between = (angle for angle in (2, 10, 20, 30) if angle < self.angle)
        return {
            a: tuned(self.steepness, a, self.starts) for a in sorted({0, self.slight, self.angle, *between})
        }

    @property
    def formula(self) -> str:
        return f"x^2 + {self.steepness} y^2"

    @cached_property
    def plain(self) -> Trace:
        """Plain descent's tuned run from the first start."""
        return descend(self.formula, self.fair[0].starts[0], self.fair[0].entries["gd"][1], DEADLINE)

    @cached_property
    def unfair(self) -> list[Race]:
        hessian, start = self.fair[0].hessian, self.fair[0].starts[:1]
        return [
            Race(hessian, start, {n: (each[-1], lr) for n, each in METHODS.items()})
            for lr in self.shared_rates
        ]

    @property
    def bears_out_the_story(self) -> bool:
        """Each race goes as the lesson says, and everyone finishes the fair ones."""
        first, second = self.unfair
        return (
            (first.leader(EARLY), first.leader(LATE), second.leader(EARLY)) == ("gd", "momentum", "adagrad")
            and all(map(second.diverges, ("gd", "momentum")))
            and all(max(race.steps.values()) < math.inf for race in self.fair.values())
            and all(
                race.winner != "adam" and 2 * race.steps["adam"] < race.steps["gd"]
                for race in self.fair.values()
            )
            and self.fair[0].ranking == ["adagrad", "adam", "momentum", "gd"]
            and self.fair[self.slight].winner == "momentum"
            and self.fair[self.angle].ranking == ["momentum", "adam", "gd", "adagrad"]
        )


class RaceBoard(Board):
    """The dial `race` is on a map turned by `angle`. Each optimiser's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs = study, (study.plain,)
        self.add_dials(race=study.unfair[0], angle=0.0, scattered=0.0, **dict.fromkeys(METHODS, 0.0))
        self.add_plot("plot", _MAP, Window(-2.3, 2.3, -2.3, 2.3).with_equal_scales(_MAP))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.starts", self._starts, depth=STEP)
        self.put("plot.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=STEP)
        self.put("scores.head", Text("head", Phrase("optimizers.steps_tuned"), (_SCORES, 190), fit=760))
        for index, name in enumerate(METHODS):
            self.put(f"plot.{name}", partial(_swarm, name), depth=TRAIL, hidden=True)
            self.put(f"entrants.{name}", _badge(name, (_SCORES, _row(index))))
            self.put(f"scores.{name}", partial(_score, index, name))
        words = Phrase("optimizers.bold", count=study.starts)
        self.put("key", Text("key", words, (_MAP.right, _MAP.top - 18), 36, 1), hidden=True)
        self.hide("scores")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def describe(self, seconds: float) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for index, name in enumerate(METHODS):
                at, shown = (_SCORES + 44, _row(index) + 68), ramp(share * len(METHODS), index, index + 1)
                yield Text(name, Phrase(f"optimizers.{name}"), at, fit=720, opacity=shown)

        return grow(self, "ideas", lines, seconds)

    def clear_map(self, *others: str) -> Move:
        return self.fade_out(*_SWARMS, *others)

    def show_losses(self, race: Race, last: int) -> Move:
        """Line up a race at one shared rate, beside a chart of its losses."""
        self.turn(race=race, **dict.fromkeys(METHODS, 0.0))
        axes = Axes("axes", up=Phrase("optimizers.log_loss"), grid=False, log=True, counts=True)
        lowest = math.log10(race.losses(race.leader(last))[last])
        window = Window(-0.03 * last, 1.04 * last, min(lowest - 1.4, -4.2), 3.8)
        if self.has("losses"):
            self.hide(*(f"losses.leader{step}" for step in (EARLY, LATE)))
            self.turn(losses=window)
        else:
            self.add_plot("losses", _CHART, window, axes, hidden=True)

        def curves(d: Reading) -> Iterator[Shape]:
            for name in METHODS:
                colour, marker = STYLES[name]
                points = np.array(list(enumerate(np.log10(race.losses(name)[: int(d[name]) + 1]))))
                yield Line(name, points, 4, colour=colour)
                if points[-1, 1] < window.top:
                    yield Ball("now", point(points[-1]), 24, marker, colour=colour)

        self.put("losses.curves", curves, depth=STEP)
        words = Phrase("optimizers.shared", lr=race.entries["gd"][1])
        legend = [Text("rate", words, (_CHART.right, 180), 42, 1), _across(Phrase("optimizers.step"), _CHART)]
        for index, name in enumerate(METHODS):
            at = _CHART.left + 20, _CHART.bottom - 180 + 48 * index
            legend += _badge(
                name, at, Phrase("optimizers.diverges", name=name_of(name)) if race.diverges(name) else None
            )
        self.put("legend", legend, hidden=True)
        return self.fade_in("losses", "legend", *_SWARMS)

    def run_all(self, last: int, seconds: float) -> Move:
        return self.to(seconds, **dict.fromkeys(METHODS, steadily(self.dials["gd"], last)))

    def name_leader(self, step: int) -> Move:
        name, window = self.dials["race"].leader(step), self.dials["losses"]
        at, across = (step, 3.1 if step == EARLY else 2.3), step / window.right
        words = Phrase("optimizers.leads", name=name_of(name), step=step)
        line = Line("now", (at, (step, math.log10(self.dials["race"].losses(name)[step]))), 3, dashed=True)
        label = Text("leads", words, at, 40, across, offset=(0, -12), fit=520, colour=STYLES[name].colour)
        return self.reveal(f"losses.leader{step}", (line, label))

    def state_term(self, index: int, words: Phrase) -> Move:
        """One of the terms of a fair race."""
        text = Text("words", words, (_SCORES - 40, 320 + 200 * index), 50, fit=810)
        return self.reveal(f"terms.{index}", text)

    def draw_ring(self, seconds: float) -> Move:
        return grow(
            self, "plot.ring", lambda _, share: [Circle("ring", (0, 0), share * NEAR, 4)], seconds, NOTES
        )

    def scatter(self, seconds: float) -> Move:
        return self.to(seconds, scattered=steadily(0, self.study.starts))

    def show_tuning(self) -> Move:
        window = Window(-3.1, 1.1, 0.1, _FAILED + 0.12)
        self.add_plot("tuning", _WIDE, window, hidden=True)
        self.put("tuning_axes", _log_log_axes(Viewport(_WIDE, window)), hidden=True)
        self.turn(race=self.study.fair[0], **dict.fromkeys(METHODS, 0.0))
        return self.fade_in("tuning", "tuning_axes")

    def try_rates(self, name: str, seconds: float) -> Move:
        """Chart steps against the rate, with the best β, up to the first rate that is too large."""
        race, colour = self.study.fair[0], STYLES[name].colour
        steps = last_arrivals(race.hessian, race.starts, race.entries[name][0], RATES)
        points = np.column_stack([np.log10(RATES), np.log10(steps)])[np.isfinite(steps)]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            so_far = points[: math.ceil(share * len(points))]
            yield Line("steps", so_far, 3, colour=colour)
            yield Dots("rates", so_far, 10, colour=colour)
            if share == 1 and steps[-1] == math.inf:
                failed = float(points[-1, 0]), _FAILED
                yield Line("leap", (point(points[-1]), failed), 3, dashed=True, colour=colour)
                yield Dot("failed", failed, 28, "cross", colour=colour)
                if name == "momentum":
                    yield Text("name", Phrase("optimizers.fails"), failed, middle=True, offset=(30, 0))

        return grow(self, f"tuning.tried_{name}", draw, seconds)

    def keep_best(self, name: str) -> Move:
        """Mark and name a curve's lowest point."""
        race, (colour, marker) = self.study.fair[0], STYLES[name]
        at = math.log10(race.entries[name][1]), math.log10(race.steps[name])
        # Plain descent's curve is hemmed in by the others, so it is named at its far end.
        place, align = ((at[0] - 0.1, _FAILED + 0.08), 1) if name == "gd" else (at, 0.5)
        label = Text(name, name_of(name), place, 40, align, offset=(0, 58), fit=280, colour=colour)
        return self.reveal(
            f"tuning.best_{name}", (Ball("best", at, 34, marker, colour=colour), label), depth=BALL
        )

    def bring_on(self, name: str) -> Move:
        self.turn(race=self.study.fair[self.dials["angle"]], **{name: 0.0})
        return self.to(0.4, **{f"fade:{layer}": float(layer == f"plot.{name}") for layer in _SWARMS})

    def run(self, name: str, seconds: float) -> Move:
        """Go on until it has arrived. The steps speed up, since the first ones go furthest."""
        last = self.dials["race"].steps[name]
        return self.to(seconds, **{name: lambda t: round(3 * (1 + last / 3) ** t - 3, 6)})

    def crown(self) -> Move:
        winner = self.dials["race"].winner
        y = _row(list(METHODS).index(winner))
        frame = Box(_SCORES - 22, y - 42, layout.RIGHT, y + 108).outline()
        label = Text("wins", Phrase("optimizers.wins"), (layout.RIGHT - 20, y + 64), 44, 1, True, bold=True)
        return self.reveal("crown", (Line("frame", frame, 4, colour=STYLES[winner].colour), label))

    def name_axes(self) -> Move:
        """Say how the loss curves along each parameter."""
        write = partial(Text, size=38, middle=True, halo=True, colour="rim", fit=330)
        cross = (-4, 0), (4, 0), (np.nan, np.nan), (0, -2.3), (0, 2.3)
        shapes = (
            Line("axes", cross, 3, dashed=True, faint=True, colour="rim"),
            write(
                "x", Phrase("optimizers.sharp" if self.dials["angle"] else "optimizers.gentle"), (0.4, -0.32)
            ),
            write("y", Phrase("optimizers.sharp"), (0.15, 2.05)),
        )
        return self.reveal("plot.axis_names", shapes, depth=NOTES)

    def show_angles(self) -> Move:
        """Chart each optimiser's steps against the angle, as far as the valley has turned."""
        fair, last = self.study.fair, self.study.angle
        axes = Axes("axes", up=Phrase("optimizers.tuning_axis"), grid=False, log=True)
        self.add_plot("angles", _CHART, Window(-0.04 * last, 1.04 * last, -0.05, 2.4), axes, hidden=True)

        def curves(d: Reading) -> Iterator[Shape]:
            for name in METHODS:
                points = np.array([(angle, math.log10(race.steps[name])) for angle, race in fair.items()])
                passed, (colour, marker) = points[points[:, 0] <= d.angle], STYLES[name]
                tip = d.angle, np.interp(d.angle, *points.T)
                yield Line(name, np.vstack([passed, tip]), 5, colour=colour)
                yield Dots("races", passed, 18, marker, colour=colour)

        def counts(d: Reading) -> Iterator[Shape]:
            race = fair[max(angle for angle in fair if angle <= d.angle)]
            for index, (name, steps) in enumerate(race.steps.items()):
                y, colour = _CHART.bottom - 190 + 50 * index, STYLES[name].colour
                yield from _badge(name, (_CHART.right - 390, y))
                yield Text(name, Numeral(int(steps)), (_CHART.right, y), 44, 1, True, colour=colour)

        self.put("angles.curves", curves, depth=STEP)
        self.put("across", lambda d: [_across(Phrase("optimizers.angle_axis"), d.angles_box)], hidden=True)
        self.put("counts", counts, hidden=True)
        return self.fade_in("angles", "across", "counts")

    def turn_valley(self, angle: float, seconds: float) -> Move:
        return self.to(seconds, angle=float(angle))

    def name_winner(self) -> Move:
        race, angle = self.study.fair[self.dials["angle"]], self.dials["angle"]
        name = race.winner
        words, at = Phrase("optimizers.best", name=name_of(name)), (angle, math.log10(race.steps[name]))
        label = Text("name", words, at, 40, offset=(24, 52), colour=STYLES[name].colour)
        ring = Dot("winner", at, 26, STYLES[name].marker, colour=STYLES[name].colour)
        return self.reveal(f"angles.winner_{name}", (ring, label), depth=BALL)

    def widen_angles(self, seconds: float) -> Move:
        return self.to(seconds, angles_box=_WIDE._replace(right=1540, bottom=680))

    def name_curves(self) -> Move:
        view, names = self.read("angles").view, list[Shape]()
        for name, steps in self.study.fair[self.study.angle].steps.items():
            at = view.box.right, float(view.to_page((0, math.log10(steps)))[1])
            names.append(Text(name, name_of(name), at, 36, middle=True, fit=300, colour=STYLES[name].colour))
        return self.reveal("curves", names)

    def state_moral(self) -> Move:
        box = Box(layout.LEFT, 795, layout.RIGHT, 915)
        return box_result(self, "moral", Phrase("optimizers.result"), box)

    def _ground(self, d: Reading) -> Iterator[Shape]:
        """Contours that double in size, so that both the minimum and the walls show."""
        lap = np.linspace(0, 2 * math.pi, 961)
        oval = turned(np.column_stack([np.cos(lap), np.sin(lap) / math.sqrt(self.study.steepness)]), d.angle)
        yield Area("band", d.plot.outline(), colour="curve", tint=shade(0))
        for index, size in enumerate((32, 16, 8, 4, 2, 1)):
            yield Area("band", size * oval, colour="curve", tint=shade((index + 1) / 9))
            yield Line("contour", size * oval, 2.5, faint=True, colour="curve", opacity=0.5)

    def _starts(self, d: Reading) -> Iterator[Shape]:
        starts = turned(self.study.fair[0].starts[: max(math.ceil(d.scattered), 1)], d.angle)
        yield Dots("starts", starts, 12 if d.scattered else 22, colour="muted")
        if not d.scattered:
            yield Text(
                "name", Phrase("optimizers.start"), point(starts[0]), 36, 0.5, offset=(0, -44), halo=True
            )


def _swarm(name: str, d: Reading) -> Iterator[Shape]:
    """A ball from each start. Only the first one's path is drawn."""
    (colour, marker), step = STYLES[name], min(d[name], 1 if d.race.diverges(name) else DEADLINE)
    if step:
        paths = d.race.paths[name][: math.ceil(step) + 1].copy()
        paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
        yield Line("path", paths[:, 0], 3, colour=colour)
        yield Dots("visited", paths[:, 0], 8, colour=colour)
        yield Dots("balls", paths[-1], 14 if d.scattered else 22, marker, colour=colour)


def _score(index: int, name: str, d: Reading) -> Iterator[Shape]:
    (method, lr), y, colour = d.race.entries[name], _row(index), STYLES[name].colour
    words = Maths("eta = {lr}" + _SETTINGS.get(name, ""), lr=lr, beta=method.beta, beta2=method.beta2)
    yield Text("settings", words, (layout.RIGHT - 16, y), 36, 1, True, colour="muted")
    if d[name]:
        end = _SCORES + _PER_STEP * d[name]
        yield Area("bar", Box(_SCORES, y + 47, end, y + 81).outline(), colour=colour)
        yield Text(name, Numeral(int(d[name])), (end + 16, y + 64), 58, middle=True, colour=colour)


def _row(index: int) -> float:
    return 270 + 168 * index


def _badge(name: str, at: Point, words: Phrase | None = None) -> Iterator[Shape]:
    (x, y), (colour, marker) = at, STYLES[name]
    yield Dot("key", (x + 14, y), 24, marker, colour=colour)
    yield Text(f"{name} name", words or name_of(name), (x + 44, y), 38, middle=True, colour=colour)


def _across(words: Phrase, box: Box) -> Shape:
    return Text("across", words, (box.centre[0], box.bottom + 86), 36, 0.5, colour="muted")


def _log_log_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), write = view.box, partial(Text, size=SMALL, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for rate in (0.001, 0.01, 0.1, 1, 10):
        x = view.to_page((math.log10(rate), 0))[0]
        yield write(f"x{rate}", Numeral(rate), (x, bottom + 42), align=0.5)
    for steps in (3, 10, 30, 100, 300):
        y = view.to_page((0, math.log10(steps)))[1]
        yield write(f"y{steps}", Numeral(steps), (left - 14, y + 10), align=1)
    yield write("up", Phrase("optimizers.tuning_axis"), (left - 60, top - 22), size=36)
    yield _across(Phrase("optimizers.rate_axis"), view.box)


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
