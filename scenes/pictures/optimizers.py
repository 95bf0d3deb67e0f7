"""Races down a narrow valley, on a map beside their results."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, shade
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.swarm_race import DEADLINE, METHODS, NEAR, RATES, Race, last_arrivals, tuned
from gd_core.valleys import turned
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, TRAIL, Move, Reading, box_result, grow, layout, steadily

_SETTINGS = {"momentum": ", beta = {beta}", "adam": ", beta_1 = {beta}, beta_2 = {beta2}"}
_MAP, _CHART, _WIDE = Box(130, 190, 910, 870), Box(1100, 200, 1820, 820), Box(190, 200, 1800, 820)
_SCORES, _SWARMS = 1070, [f"plot.{name}" for name in METHODS]
# Pixels of a bar for each step, and the height in the tuning chart of the races that fail.
_PER_STEP, _FAILED = 3.4, math.log10(1.8 * DEADLINE)
# How many contours it takes to fill a map, and how many of them have a band of their own.
_RINGS, _SHADED = 72, 6
#: The steps at which the chart of the losses names the leader.
EARLY, LATE = 10, 80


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
            and all(race.winner != "adam" for race in self.fair.values())
            and all(race.winner == "momentum" for angle, race in self.fair.items() if angle >= self.slight)
            and self.fair[0].ranking == ["adagrad", "adam", "momentum", "gd"]
            and self.fair[self.angle].ranking == ["momentum", "adam", "gd", "adagrad"]
        )


class RaceBoard(Board):
    """The dial `race` is on a map turned by `angle`. Each optimiser's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs = study, (study.plain,)
        self.add_dials(race=study.unfair[0], angle=0.0, scattered=0.0, charted=0.0)
        self.add_dials(**dict.fromkeys(METHODS, 0.0))
        self.add_plot("plot", _MAP, Window(-2.3, 2.3, -2.3, 2.3).with_equal_scales(_MAP))
        self.put("plot.ground", lambda d: self._ground(d.plot, d.angle), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.starts", self._starts, depth=STEP)
        self.put("plot.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=STEP)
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
        words = Phrase("optimizers.shared", lr=race.entries["gd"][1], beta=race.entries["momentum"][0].beta)
        legend = [Text("rate", words, (_CHART.right, 180), 38, 1), _across(Phrase("optimizers.step"), _CHART)]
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

    def line_up(self, race: Race) -> Move:
        """Show each optimiser's settings, with no score yet."""
        self.turn(race=race, **dict.fromkeys(METHODS, 0.0))
        self.put("scores.head", Text("head", Phrase("optimizers.steps_tuned"), (_SCORES, 190), fit=760))
        return self.fade_in("scores")

    def bring_on(self, name: str) -> Move:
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

    def turn_valley(self, angle: float, seconds: float) -> Move:
        return self.to(seconds, angle=float(angle))

    def show_angles(self) -> Move:
        """Chart each optimiser's steps against the angle, as far as the dial `charted`."""
        fair, last, box = self.study.fair, self.study.angle, _WIDE._replace(right=1560)
        axes = Axes("axes", up=Phrase("optimizers.tuning_axis"), grid=False, log=True)
        self.add_plot("angles", box, Window(-0.02 * last, 1.02 * last, 0.25, 2.35), axes, hidden=True)

        def curves(d: Reading) -> Iterator[Shape]:
            for name in METHODS:
                points = np.array([(angle, math.log10(race.steps[name])) for angle, race in fair.items()])
                passed, (colour, marker) = points[points[:, 0] <= d.charted], STYLES[name]
                tip = d.charted, np.interp(d.charted, *points.T)
                yield Line(name, np.vstack([passed, tip]), 5, colour=colour)
                yield Dots("races", passed, 16, marker, colour=colour)

        self.put("angles.curves", curves, depth=STEP)
        self.put("across", _across(Phrase("optimizers.angle_axis"), box), hidden=True)
        return self.fade_in("angles", "across")

    def trace_angles(self, seconds: float) -> Move:
        """It is slow at first, where the lead changes."""
        return self.to(seconds, charted=lambda progress: self.study.angle * progress**2)

    def name_curves(self) -> Iterator[Move]:
        view, names = self.read("angles").view, list[Shape]()
        for name, steps in self.study.fair[self.study.angle].steps.items():
            at = view.box.right, float(view.to_page((0, math.log10(steps)))[1])
            names.append(Text(name, name_of(name), at, 40, middle=True, fit=280, colour=STYLES[name].colour))
        yield self.reveal("curves", names)
        for key, angle in ("best_at", 0), ("best_from", self.study.slight):
            name = self.study.fair[angle].winner
            spot, (colour, marker) = (angle, math.log10(self.study.fair[angle].steps[name])), STYLES[name]
            words = Phrase(f"optimizers.{key}", name=name_of(name), angle=angle)
            label = Text("name", words, spot, 44, offset=(26, 54 if angle else 14), colour=colour)
            mark = Dot("winner", spot, 28, marker, colour=colour)
            yield self.reveal(f"angles.winner_{name}", (mark, label), depth=BALL)

    def recall_winner(self, index: int, seconds: float) -> Iterator[Move]:
        """One of two maps, with the path of that race's winner."""
        angle, key = ((0, "along_axes"), (self.study.angle, "turned"))[index]
        race, plot = self.study.fair[angle], f"recalled{index}"
        name, box = race.winner, Box(200 + 820 * index, 225, 900 + 820 * index, 690)
        window, colour = self.dials["plot"].with_equal_scales(box), STYLES[name].colour
        words, x = Phrase("optimizers.best", name=name_of(name)), box.centre[0]
        self.add_plot(plot, box, window, hidden=True)
        self.put(f"{plot}.ground", self._ground(window, angle), depth=BACK)
        self.put(f"{plot}.minimum", Dot("minimum", (0, 0), 24, "plus"))
        labels = (
            Text("race", Phrase(f"optimizers.{key}"), (x, box.top - 24), 42, 0.5, fit=box.width),
            Text("winner", words, (x, box.bottom + 60), 48, 0.5, colour=colour),
        )

        def path(_: Reading, share: float) -> Iterator[Shape]:
            return _path(name, race.paths[name][:, :1], share * race.steps[name], 22)

        yield self.fade_in(plot)
        yield self.reveal(f"recalled.{index}", labels)
        yield grow(self, f"{plot}.path", path, seconds)

    def state_moral(self) -> Move:
        box = Box(layout.LEFT, 795, layout.RIGHT, 915)
        return box_result(self, "moral", Phrase("optimizers.result"), box)

    def _ground(self, window: Window, angle: float) -> Iterator[Shape]:
        """Contours at equal rises in loss, so that they crowd where the walls are steep."""
        lap = np.linspace(0, 2 * math.pi, 241)
        oval = turned(np.column_stack([np.cos(lap), np.sin(lap) / math.sqrt(self.study.steepness)]), angle)
        yield Area("band", window.outline(), colour="curve", tint=shade(0))
        for count in range(_RINGS, 0, -1):
            ring = math.sqrt(count * self.study.steepness / 4) * oval
            if count <= _SHADED:
                yield Area("band", ring, colour="curve", tint=shade(0.6 * (1 - (count - 1) / _SHADED)))
            # The crowded ones are paler, or they would hide the paths.
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.55 / count**0.4)

    def _starts(self, d: Reading) -> Iterator[Shape]:
        starts = turned(self.study.fair[0].starts[: max(math.ceil(d.scattered), 1)], d.angle)
        opacity = 0.35 if any(d[name] for name in METHODS) and d.race not in self.study.unfair else 1
        yield Dots("starts", starts, 12 if d.scattered else 22, colour="muted", opacity=opacity)
        if not d.scattered:
            yield Text(
                "name", Phrase("optimizers.start"), point(starts[0]), 36, 0.5, offset=(0, -44), halo=True
            )


def _swarm(name: str, d: Reading) -> Iterator[Shape]:
    step = min(d[name], 1 if d.race.diverges(name) else DEADLINE)
    return _path(name, d.race.paths[name], step, 14 if d.scattered else 22)


def _path(name: str, paths: Array, step: float, size: float) -> Iterator[Shape]:
    """A ball from each start. Only the first one's path is drawn."""
    colour, marker = STYLES[name]
    if step:
        paths = paths[: math.ceil(step) + 1].copy()
        paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
        yield Line("path", paths[:, 0], 3, colour=colour)
        yield Dots("visited", paths[:, 0], 8, colour=colour)
        yield Dots("balls", paths[-1], size, marker, colour=colour)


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
