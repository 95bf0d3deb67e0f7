"""Four optimisers side by side on copies of one valley, and the tuning that makes their race fair."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, shade
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.valleys import Valley, turned
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, Move, Reading, box_result, grow, reframe, side_by_side

_BETAS = 0.3, 0.5, 0.7, 0.9
#: The pairs of β and β₂ that each optimiser may choose from. The last is the usual one.
CHOICES: dict[str, Sequence[Point]] = {
    "gd": [(0, 0)],
    "momentum": [(beta, 0) for beta in _BETAS],
    "adagrad": [(0, 0)],
    "adam": list(product(_BETAS, (0.5, 0.7, 0.9, 0.999))),
}
NAMES, RATES = list(CHOICES), [float(f"{rate:.2g}") for rate in np.logspace(-4, 1, 101)]
#: To arrive is to get this near by the deadline, and to stay for so many steps.
#: Over a much longer stay, whether Adam is thrown out again comes down to rounding.
NEAR, DEADLINE, STAY = 0.2, 200, 30

_MAP, _CHART, _WIDE = Box(130, 200, 850, 860), Box(1020, 200, 1810, 810), Box(190, 200, 1810, 810)
_LANES = [Box(80 + 445 * index, 270, 505 + 445 * index, 720) for index in range(4)]
_WINDOW, _RINGS = Window(-2.25, 2.25, -2.25, 2.25), 12


class Problem(NamedTuple):
    """x² + steepness · y², turned by `angle` degrees and raised to a power."""

    steepness: float
    angle: float = 0
    power: float = 1

    @property
    def hessian(self) -> Array:
        """That of the valley, before the power."""
        return Valley(2, 2 * self.steepness, self.angle).loss.hessian()

    def losses(self, points: Array) -> Array:
        return np.asarray(((points @ self.hessian * points).sum(axis=-1) / 2) ** self.power)

    def places(self, name: str, starts: Array, settings: Array) -> Iterator[Array]:
        """The iterates for all rows of η, β and β₂ at once, by row, coordinate and start.

        Tuning takes thousands of runs, which `descend` would be slow over.
        """
        (lr, beta, beta2), hessian = settings.T[:, :, None, None], self.hessian
        x = np.tile(starts.T, (len(settings), 1, 1))
        m = s = np.zeros_like(x)
        for t in range(1, DEADLINE + STAY + 2):
            yield x
            g = hessian @ x
            if self.power != 1:
                g *= self.power * ((g[:, :1] * x[:, :1] + g[:, 1:] * x[:, 1:]) / 2) ** (self.power - 1)
            if name == "adam":
                m, s = beta * m + (1 - beta) * g, beta2 * s + (1 - beta2) * g * g
                way = m / (1 - beta**t) / (np.sqrt(s / (1 - beta2**t)) + 1e-8)
            elif name == "adagrad":
                way = g / (np.sqrt(s := s + g * g) + 1e-10)
            else:
                way = m = beta * m + g
            # A run that diverges is held far away, so that it cannot overflow.
            x = (x - lr * way).clip(-1e3, 1e3)

    def arrivals(self, name: str, starts: Array, settings: Array) -> Array:
        """For each row of settings, the steps until every start has arrived."""
        steps = np.zeros(len(settings))
        for t, x in enumerate(self.places(name, starts, settings)):
            outside = (x[:, 0] ** 2 + x[:, 1] ** 2).max(axis=1) > NEAR**2
            steps[outside & (t <= steps + STAY)] = t + 1
        return np.where(steps <= DEADLINE, steps, np.inf)


@dataclass(frozen=True, eq=False)
class Entry:
    """One optimiser's η, β and β₂, its iterates by step, start and coordinate, and its arrival."""

    settings: tuple[float, ...]
    paths: Array
    steps: float

    @property
    def diverges(self) -> bool:
        return bool(np.abs(self.paths[-1]).max() > 100)


Race = dict[str, Entry]


def enter(problem: Problem, name: str, starts: Array, *settings: float) -> Entry:
    paths = np.array([x[0].T for x in problem.places(name, starts, np.array([settings]))])
    return Entry(settings, paths, float(problem.arrivals(name, starts, np.array([settings]))[0]))


def sunflower(count: int) -> Array:
    """Points spread evenly over a disc, from its rim inwards."""
    index = np.arange(count)
    turn, reach = 2.8 + index * np.pi * (3 - np.sqrt(5)), 2 * np.sqrt(1 - index / count)
    return np.column_stack([reach * np.cos(turn), reach * np.sin(turn)])


@cache
def tuned(problem: Problem, count: int) -> Race:
    """Each optimiser at the settings that arrive first or, if none arrives, that end nearest."""
    starts, race = turned(sunflower(count), problem.angle), Race()
    for name, choices in CHOICES.items():
        settings = np.array([(lr, *betas) for betas in choices for lr in RATES])
        scores = problem.arrivals(name, starts, settings)
        if scores.min() == math.inf:
            *_, ends = problem.places(name, starts, settings)
            scores = (ends**2).sum(axis=1).max(axis=1)
        race[name] = enter(problem, name, starts, *settings[scores.argmin()].tolist())
    return race


def ranking(race: Race) -> list[str]:
    return sorted(race, key=lambda name: race[name].steps)


@dataclass(frozen=True)
class Study:
    """Races at shared rates on the first problem, judged at two steps, and a fair race on each problem."""

    problems: Sequence[Problem]
    starts: int
    shared_rates: Point
    early: int
    late: int

    @property
    def formula(self) -> str:
        return f"x^2 + {self.problems[0].steepness} y^2"

    @cached_property
    def plain(self) -> Trace:
        return descend(self.formula, sunflower(1)[0], self.shared_rates[0], self.late)

    @cached_property
    def unfair(self) -> list[Race]:
        return [
            {name: enter(self.problems[0], name, sunflower(1), lr, *CHOICES[name][-1]) for name in NAMES}
            for lr in self.shared_rates
        ]

    @cached_property
    def fair(self) -> list[Race]:
        return [tuned(problem, self.starts) for problem in self.problems]

    @cached_property
    def trials(self) -> list[Race]:
        """Plain descent at two smaller rates, and then at its best."""
        best, starts = RATES.index(self.fair[0]["gd"].settings[0]), sunflower(self.starts)
        return [{"gd": enter(self.problems[0], "gd", starts, RATES[best - by], 0, 0)} for by in (8, 4, 0)]

    @property
    def passing(self) -> int:
        """The step at which momentum, at the small shared rate, is first inside the ring."""
        return int((np.hypot(*self.unfair[0]["momentum"].paths[:, 0].T) <= NEAR).argmax())

    def leader(self, race: Race, step: int) -> str:
        return min(race, key=lambda name: float(self.problems[0].losses(race[name].paths[step, 0])))

    @property
    def bears_out_the_story(self) -> bool:
        small, large = self.unfair
        leaders = self.leader(small, self.early), self.leader(small, self.late), self.leader(large, self.late)
        return (
            leaders == ("gd", "momentum", "adagrad")
            and all(large[name].diverges for name in ("gd", "momentum"))
            and 0 < self.passing < small["momentum"].steps < math.inf
            and [ranking(race)[0] for race in self.fair] == ["adagrad", "momentum", "adam"]
            and ranking(self.fair[1])[-1] == "adagrad"
            and all(entry.steps < math.inf for race in self.fair[:2] for entry in race.values())
        )


class RaceBoard(Board):
    """The dial `race` is at `step`, in four lanes or, for the optimiser `lone`, on the large map."""

    lanes = (*NAMES, "names", "borders", "clock", "scores", "verdict")

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs, self._kept = study, (study.plain,), list[Point]()
        self.add_dials(race=study.unfair[0], lone="gd", step=0.0, angle=0.0, power=1.0, sliced=0.0, ring=0.0)
        self.derive("problem", lambda d: study.problems[0]._replace(angle=d.angle, power=d.power))
        for name, box in (*zip(NAMES, _LANES, strict=True), ("plot", _MAP)):
            self.add_plot(name, box, _WINDOW.with_equal_scales(box), hidden=name == "plot")
            self.put(f"{name}.ground", lambda d: _ground(d.problem), depth=BACK)
            self.put(f"{name}.goal", lambda d: _goal(d.ring), depth=NOTES)
            self.put(f"{name}.run", partial(self._runs, name), depth=STEP)
        self.put("borders", [Line("border", box.outline(), 2, colour="muted") for box in _LANES])
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("names", [_name(n, (b.centre[0], 250), 44) for n, b in zip(NAMES, _LANES, strict=True)])
        self.put("clock", self._clock, hidden=True)
        self.put("scores", self._scores)
        self.put("lone", self._lone, hidden=True)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def describe(self, seconds: float) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for index, (name, box) in enumerate(zip(NAMES, _LANES, strict=True)):
                words, shown = Phrase(f"optimizers.{name}"), ramp(share * len(NAMES), index, index + 1)
                yield Text(name, words, (box.centre[0], 830), 38, 0.5, fit=390, wrap=True, opacity=shown)

        return grow(self, "ideas", lines, seconds)

    def line_up(self, race: Race) -> list[Move]:
        self.turn(race=race, step=0.0)
        return [self.fade_in(*self.lanes[:-1])]

    def run(self, last: float, seconds: float) -> Move:
        """The steps speed up, since the first ones go furthest."""
        first = self.dials["step"] + 3
        return self.to(seconds, step=lambda t: round(first * ((last + 3) / first) ** t - 3, 6))

    def run_to_the_end(self, seconds: float) -> Move:
        return self.run(min(max(entry.steps for entry in self.dials["race"].values()), DEADLINE), seconds)

    def name_lowest(self) -> Move:
        name = self.study.leader(self.dials["race"], self.study.late)
        at, colour = (_LANES[NAMES.index(name)].centre[0], 795), STYLES[name].colour
        label = Text("lowest", Phrase("optimizers.lowest"), at, 52, 0.5, bold=True, colour=colour)
        return self.reveal("verdict", (_frame(name, 830), label))

    def crown(self) -> Move:
        return self.reveal("verdict", _frame(ranking(self.dials["race"])[0], 915))

    def show_losses(self) -> Move:
        race, late, box = self.dials["race"], self.study.late, _WIDE._replace(right=1500)
        logs = {n: np.log10(self.study.problems[0].losses(race[n].paths[: late + 1, 0])) for n in NAMES}
        window = Window(-0.02 * late, 1.03 * late, logs["momentum"].min() - 0.2, logs["gd"][0] + 0.6)
        axes = Axes("axes", up=Phrase("optimizers.log_loss"), grid=False, log=True, counts=True)
        self.add_plot("losses", box, window, axes, hidden=True)
        self.turn(step=0.0)

        def curves(d: Reading) -> Iterator[Shape]:
            for name, (colour, marker) in ((name, STYLES[name]) for name in NAMES):
                points = np.array(list(enumerate(logs[name][: int(d.step) + 1])))
                yield Line(name, points, 6, colour=colour)
                yield Ball("now", point(points[-1]), 28, marker, colour=colour)

        ends = {name: float(Viewport(box, window).to_page((0, logs[name][-1]))[1]) for name in NAMES}
        names = (_name(name, (box.right + 10, y + 12), 40, 0) for name, y in ends.items())
        self.put("losses.curves", curves, depth=STEP)
        self.put("legend", (*names, _across("step", box)), hidden=True)
        return self.fade_in("losses", "legend")

    def name_leader(self, step: int) -> Move:
        name, window = self.study.leader(self.dials["race"], step), self.dials["losses"]
        low = math.log10(self.study.problems[0].losses(self.dials["race"][name].paths[step, 0]))
        top, (colour, marker) = (step, window.top - 0.3), STYLES[name]
        words = Phrase("optimizers.leads", name=Phrase(f"optimizer.{name}"), step=step)
        label = Text("leads", words, top, 42, step / window.right, offset=(0, -14), colour=colour)
        marks = (
            Line("now", (top, (step, low)), 4, dashed=True),
            Ball("low", (step, low), 38, marker, colour=colour),
        )
        return self.reveal(f"losses.leader{step}", (*marks, label), depth=BALL)

    def follow(self, name: str, race: Race) -> Move:
        """Put one optimiser on the large map."""
        self.turn(lone=name, race=race, step=0.0)
        return self.fade_in("plot", "plot.run", "lone")

    def close_in(self) -> None:
        self.settle([reframe(self, _WIDE._replace(bottom=860), Window(-2.1, 0.9, -0.6, 0.7))])

    def draw_back(self) -> Move:
        return reframe(self, _MAP, _WINDOW)

    def draw_ring(self) -> list[Move]:
        name = Text(
            "name",
            Phrase("optimizers.ring", near=NEAR, stay=STAY),
            (0, NEAR),
            44,
            0.5,
            offset=(0, -120),
            halo=True,
        )
        return [self.to(1.2, ring=1.0), self.reveal("plot.note_ring", name, depth=NOTES)]

    def mark_step(self, key: str, step: float, offset: Point) -> Move:
        """Name a step of the run on the large map."""
        name = self.dials["lone"]
        at, (colour, marker) = point(self.dials["race"][name].paths[int(step), 0]), STYLES[name]
        end = point(at + np.multiply(offset, (1, -1)) / self.view.scale[0])
        words, below = Phrase(f"optimizers.{key}", step=step), (0, math.copysign(30, offset[1]))
        label = Text("name", words, end, 44, 0.5, True, below, halo=True, colour=colour)
        shapes = Line("pointer", (at, end), 3, dashed=True), Dot("step", at, 30, marker, colour=colour), label
        return self.reveal(f"plot.note_{key}", shapes, depth=NOTES)

    def show_tuning(self) -> Move:
        def now(d: Reading) -> Iterator[Shape]:
            if d.step:
                x = math.log10(d.race["gd"].settings[0])
                yield Line("count", ((x, 0), (x, d.step)), 4, dashed=True, colour="ball")
                yield Dot("now", (x, d.step), 24, colour="ball")

        self.turn(step=0.0)
        self.add_plot("tuning", _CHART, Window(-2.1, -0.95, 0, 100), hidden=True)
        self.put("tuning.now", now, depth=STEP)
        self.put("ticks", lambda d: _tuning_axes(Viewport(d.tuning_box, d.tuning)), hidden=True)
        return self.fade_in("tuning", "ticks")

    def keep_dot(self) -> None:
        entry = self.dials["race"]["gd"]
        self._kept.append((math.log10(entry.settings[0]), entry.steps))
        self.put("tuning.kept", Dots("kept", np.array(self._kept), 24, colour="ball"), depth=STEP)

    def widen_tuning(self) -> Move:
        return self.to(1.2, tuning_box=_WIDE, tuning=Window(-2.6, 0.7, 0, 100))

    def try_rates(self, name: str, seconds: float) -> Move:
        """Chart steps against the rate, at the best β. A rate that fails is off the top."""
        settings = np.array([(lr, *self.study.fair[0][name].settings[1:]) for lr in RATES])
        steps = self.study.problems[0].arrivals(name, sunflower(self.study.starts), settings)
        fast = np.flatnonzero(steps < 100)
        steps[fast[-1] + 1 :] = 1e3
        points = np.column_stack([np.log10(RATES), steps.clip(0, 1e3)])[fast[0] - 1 : fast[-1] + 2]

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            so_far = points[: math.ceil(share * len(points))]
            yield Line("steps", so_far, 4, colour=STYLES[name].colour)
            if name == "gd" and share == 1:
                at, words = (float(points[-2, 0]), 60), Phrase("optimizers.fails")
                yield Text(
                    "fails",
                    words,
                    at,
                    38,
                    offset=(24, 0),
                    colour="ball",
                    opacity=ramp(d.tuning.left, -2.2, -2.1),
                )
            yield Dots("rates", so_far, 14, colour=STYLES[name].colour)

        return grow(self, f"tuning.tried_{name}", draw, seconds)

    def keep_best(self, name: str) -> Move:
        entry, (colour, marker) = self.study.fair[0][name], STYLES[name]
        at = math.log10(entry.settings[0]), entry.steps
        row = NAMES.index(name)

        def key(d: Reading) -> Iterator[Shape]:
            x, y = d.tuning_box.right - 290, 260 + 60 * row
            yield Dot("key", (x - 30, y - 12), 28, marker, colour=colour)
            yield _name(name, (x, y), 40, 0)

        self.put(f"ticks.{name}", key, hidden=True)
        rate = Text("rate", Numeral(entry.settings[0]), at, 38, 0.5, offset=(0, 56), colour=colour)
        if entry.steps < 20:
            rate = (
                replace(rate, align=1, offset=(-30, 36 if entry.steps > 8 else 28))
                if entry.steps > 5
                else replace(rate, offset=(0, -36))
            )
        self.put(
            f"tuning.best_{name}",
            (Ball("best", at, 40, marker, colour=colour), rate),
            depth=BALL,
            hidden=True,
        )
        return self.fade_in(f"tuning.best_{name}", f"ticks.{name}")

    def show_slices(self) -> Move:
        """The loss along each axis through the minimum. The dial `sliced` counts them."""
        reach, ways = 0.7, (("x", "curve", False), ("y", "ink", True))

        def cuts(d: Reading, *, on_map: bool) -> Iterator[Shape]:
            for axis, (name, colour, dashed) in enumerate(ways):
                share, way = ramp(d.sliced, axis, axis + 1), np.eye(2)[axis]
                ts = np.linspace(-reach, reach * (2 * share - 1), 81)
                places = np.outer(ts, way)
                points = places if on_map else np.column_stack([ts, d.problem.losses(places)])
                yield Line(name, points, 6 if dashed else 10, dashed, colour=colour, opacity=float(share > 0))
                words = Phrase("optimizers.along", name=name)
                write = partial(
                    Text, f"name {name}", words, size=40, middle=True, colour=colour, opacity=share
                )
                if on_map:
                    yield write(point((reach + 0.1 + 0.1 * axis) * way), align=axis / 2, halo=True)
                else:
                    y = 5.9 - 0.6 * axis
                    yield Line("key", ((-0.22, y), (-0.08, y)), 6, dashed, colour=colour, opacity=share)
                    yield write((-0.04, y))

        def before(d: Reading) -> Iterator[Shape]:
            ts, shown = np.linspace(-reach, reach, 81), ramp(d.power, 1, 1.2)
            points = np.column_stack([ts, d.problem._replace(power=1).losses(np.outer(ts, (1, 0)))])
            yield Line("before", points, 4, colour="muted", opacity=shown)
            words = Phrase("optimizers.before")
            yield Text("name", words, (0.33, 0.5), 34, colour="muted", fit=220, wrap=True, opacity=shown)

        axes = Axes("axes", up=Phrase("optimizers.loss"), grid=False)
        self.add_plot("slices", _CHART, Window(-0.75, 0.75, -0.2, 6.5), axes, hidden=True)
        self.put("slices.before", before)
        self.put("slices.curves", partial(cuts, on_map=False), depth=STEP)
        self.put("plot.cuts", partial(cuts, on_map=True), depth=STEP)
        self.put("across", _across("slice_axis", _CHART), hidden=True)
        self.hide("plot.run")
        return self.fade_in("plot", "slices", "across")

    def recall(self, index: int) -> list[Move]:
        """A problem with its winner's path, over everyone's steps."""
        race, plot, left = self.study.fair[index], f"recalled{index}", 80 + 600 * index
        winner, box = ranking(race)[0], Box(left, 205, left + 560, 560)
        longest = max(entry.steps for each in self.study.fair[:2] for entry in each.values())
        self.add_plot(plot, box, Window(-2, 2, -2, 2).with_equal_scales(box), hidden=True)
        self.put(f"{plot}.ground", _ground(self.study.problems[index]), depth=BACK)
        self.put(f"{plot}.goal", _goal(1), depth=NOTES)

        def bars(_: Reading, share: float) -> Iterator[Shape]:
            words = Phrase(f"optimizers.problem{index}")
            yield Text("problem", words, (box.centre[0], 185), 42, 0.5, opacity=ramp(share, 0, 0.3))
            for row, name in enumerate(NAMES):
                y, steps, colour = 606 + 54 * row, race[name].steps, STYLES[name].colour
                write = partial(
                    Text, middle=True, bold=name == winner, colour=colour, opacity=ramp(share, 0, 0.3)
                )
                end = left + 262 + share * 160 * min(steps / longest, 1.25)
                count = Numeral(steps) if steps < math.inf else Maths("> {n}", n=DEADLINE)
                yield write(name, Phrase(f"optimizer.{name}"), (left, y), 36, fit=250)
                if steps < math.inf:
                    yield Area("bar", Box(left + 262, y - 16, end, y + 16).outline(), colour=colour)
                else:
                    yield Arrow("endless", (left + 262, y), (end, y), 8, colour=colour)
                yield write(f"{name} steps", count, (end + 10, y), 36)
                if name == winner:
                    yield Line(
                        "frame",
                        Box(left - 10, y - 27, box.right, y + 27).outline(),
                        3,
                        colour=colour,
                        opacity=share,
                    )

        def path(_: Reading, share: float) -> Iterator[Shape]:
            return _swarm(winner, race[winner].paths[:, :1], share * race[winner].steps)

        return [
            self.fade_in(plot),
            grow(self, f"bars{index}", bars, 1.6),
            grow(self, f"{plot}.path", path, 1.6),
        ]

    def state_moral(self) -> Move:
        return box_result(self, "moral", Phrase("optimizers.result"), Box(80, 822, 1840, 922))

    def _runs(self, lane: str, d: Reading) -> Iterator[Shape]:
        if entry := d.race.get(name := d.lone if lane == "plot" else lane):
            last = 1 if entry.diverges else entry.steps if entry.paths.shape[1] > 1 else DEADLINE
            if lane == "plot":
                yield Dots("starts", entry.paths[0], 16, colour="muted")
            yield from _swarm(name, entry.paths, min(d.step, last))
            if not d.ring:
                at = point(entry.paths[0, 0])
                yield Text("start", Phrase("optimizers.start"), at, 34, offset=(-14, -48), halo=True)

    def _lone(self, d: Reading) -> Iterator[Shape]:
        rate = Maths("quad eta = {lr}", lr=d.race[d.lone].settings[0])
        parts = Phrase(f"optimizer.{d.lone}"), rate
        return side_by_side(parts, (d.plot_box.right, 180), 1, size=40, colour=STYLES[d.lone].colour)

    def _clock(self, d: Reading) -> Iterator[Shape]:
        shared = Phrase("optimizers.shared", lr=d.race["gd"].settings[0])
        yield Text(
            "terms", Phrase("optimizers.tuned", count=self.study.starts) if d.ring else shared, (80, 172), 44
        )
        yield from side_by_side((Phrase("optimizers.clock"), Numeral(int(d.step))), (1620, 172), size=48)

    def _scores(self, d: Reading) -> Iterator[Shape]:
        index = next((index for index, race in enumerate(self.study.fair) if race is d.race), None)
        for name, box in zip(NAMES, _LANES, strict=True):
            entry, x, colour = d.race[name], box.centre[0], STYLES[name].colour
            write = partial(Text, align=0.5, fit=box.width - 16)
            if index is None:
                if entry.diverges and d.step >= 1:
                    yield write(name, Phrase("optimizers.diverges"), (x, 795), 48, colour=colour)
                continue
            if d.step >= (steps := min(entry.steps, DEADLINE)):
                words = Phrase("optimizers.took" if entry.steps == steps else "optimizers.over", steps=steps)
                yield write(name, words, (x, 785), 54, bold=name == ranking(d.race)[0], colour=colour)
            if index:
                was = Phrase("optimizers.was", steps=self.study.fair[index - 1][name].steps)
                yield write(f"{name} was", was, (x, 840), 36, colour=colour)
            betas = {"momentum": ", beta = {b}", "adam": ", beta = ({b}, {c})"}.get(name, "")
            lr, b, c = entry.settings
            settings = Maths("eta = {lr}" + betas, lr=lr, b=b, c=c)
            yield write(f"{name} settings", settings, (x, 894 if index else 860), 34, colour="muted")


def _ground(problem: Problem) -> Iterator[Shape]:
    """Contours whose heights, as shares of the highest, are the same for every power."""
    lap = np.linspace(0, 2 * math.pi, 161)
    oval = turned(np.column_stack([np.cos(lap), np.sin(lap) / math.sqrt(problem.steepness)]), problem.angle)
    yield Area("band", _WINDOW.outline() * 2, colour="curve", tint=shade(0))
    for count in range(_RINGS, 0, -1):
        ring = 11 * (count / _RINGS) ** (1 / problem.power) * oval
        yield Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / _RINGS) ** 1.5))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5)


def _goal(ring: float) -> Iterator[Shape]:
    yield Dot("minimum", (0, 0), 18, "plus")
    yield Circle("ring", (0, 0), NEAR * (4 - 3 * ring), 4, opacity=ring)


def _swarm(name: str, paths: Array, step: float) -> Iterator[Shape]:
    """A ball from each start. Only the first one's path is drawn."""
    colour, marker = STYLES[name]
    paths = paths[: math.ceil(step) + 1].copy()
    if step:
        paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
        yield Line("path", paths[:, 0], 5, colour=colour)
        yield Dots("visited", paths[:, 0], 10, colour=colour)
    yield Dots("others", paths[-1], 18, marker, colour=colour)
    yield Ball("ball", point(paths[-1, 0]), 30, marker, colour=colour)


def _name(name: str, at: Point, size: float, align: float = 0.5) -> Shape:
    return Text(name, Phrase(f"optimizer.{name}"), at, size, align, fit=330, colour=STYLES[name].colour)


def _frame(name: str, bottom: float) -> Shape:
    box = _LANES[NAMES.index(name)].grown(9)._replace(top=202, bottom=bottom)
    return Line("frame", box.outline(), 6, colour=STYLES[name].colour)


def _across(key: str, box: Box) -> Shape:
    return Text(
        "across", Phrase(f"optimizers.{key}"), (box.centre[0], box.bottom + 90), 36, 0.5, colour="muted"
    )


def _tuning_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), write = view.box, partial(Text, size=34, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for rate in (0.003, 0.01, 0.03, 0.1, 0.3, 1, 3):
        if left <= (x := view.to_page((math.log10(rate), 0))[0]) <= right:
            yield write(f"x{rate}", Numeral(rate), (x, bottom + 42), align=0.5)
    for steps in range(0, 101, 25):
        yield write(f"y{steps}", Numeral(steps), (left - 14, view.to_page((0, steps))[1] + 10), align=1)
    yield write("up", Phrase("optimizers.tuning_axis"), (left, top - 22), size=36)
    yield _across("rate_axis", view.box)
