"""Four optimisers side by side on copies of one valley, and the tuning that makes their race fair."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from gd_core.frames import STYLES, shade
from gd_core.frames.shapes import Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.race import DEADLINE, NAMES, NEAR, RATES, STAY, Entry, Problem, Race, Study, own_rates, ranking
from gd_core.valleys import turned
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, Move, Reading, grow, reframe, side_by_side

_MAP, _CHART, _WIDE = Box(130, 200, 850, 860), Box(1020, 200, 1810, 810), Box(190, 200, 1810, 810)
_LANES = [Box(80 + 445 * index, 270, 505 + 445 * index, 820) for index in range(4)]
_WINDOW, _HALF, _RINGS = Window(-2.25, 2.25, -2.25, 2.25), Window(-2.1, 0.7, -1, 1), 12
_WHOLE = Window(-2.1, 1.3, -1, 1)


class RaceBoard(Board):
    """The dial `race` is at `step`, in four lanes or, for the optimiser `lone`, on the large map."""

    lanes = (*NAMES, "names", "borders", "clock", "scores", "verdict")

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs, self._kept = study, (study.plain,), list[Point]()
        self.add_dials(race=study.unfair[0], lone="gd", step=0.0, angle=0.0, power=1.0, sliced=0.0, ring=0.0)
        self.derive("problem", lambda d: study.problems[0]._replace(angle=d.angle, power=d.power))
        for name, box in (*zip(NAMES, _LANES, strict=True), ("plot", _MAP)):
            self.add_plot(name, box, _WHOLE.with_equal_scales(box), hidden=name == "plot")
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
                yield Text(name, words, (box.centre[0], 880), 36, 0.5, fit=390, wrap=True, opacity=shown)

        return grow(self, "ideas", lines, seconds)

    def line_up(self, race: Race) -> list[Move]:
        window = (
            Window(-2.1, 0.7, -2.15, 1.55) if self.dials["angle"] else _HALF if self.dials["ring"] else _WHOLE
        )
        self.turn(race=race, step=0.0, **dict.fromkeys(NAMES, window.with_equal_scales(_LANES[0])))
        return [self.fade_in(*self.lanes[:-1])]

    def run(self, last: float, seconds: float) -> Move:
        """The steps speed up, since the first ones go furthest."""
        first = self.dials["step"] + 3
        return self.to(seconds, step=lambda t: round(first * ((last + 3) / first) ** t - 3, 6))

    def run_to_the_end(self, seconds: float) -> Move:
        """The balls run on a little, so that they are seen to stay."""
        return self.run(min(_slowest(self.dials["race"]) + STAY / 2, DEADLINE), seconds)

    def name_lowest(self) -> Move:
        name = self.study.leader(self.dials["race"], self.study.late)
        at, colour = (_LANES[NAMES.index(name)].centre[0], 885), STYLES[name].colour
        label = Text("lowest", Phrase("optimizers.lowest"), at, 52, 0.5, bold=True, colour=colour)
        return self.reveal("verdict", (_frame(name), label))

    def crown(self) -> Move:
        return self.reveal("verdict", _frame(ranking(self.dials["race"])[0]))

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

        def names(d: Reading) -> Iterator[Shape]:
            yield _across("step", box)
            for name in NAMES:
                y = float(Viewport(box, window).to_page((0, logs[name][-1]))[1])
                yield _name(name, (box.right + 10, y + 12), 40, 0, ramp(d.step, 0.8 * late, late))

        self.put("losses.curves", curves, depth=STEP)
        self.put("legend", names, hidden=True)
        return self.fade_in("losses", "legend")

    def name_leader(self, step: int) -> Move:
        name, window = self.study.leader(self.dials["race"], step), self.dials["losses"]
        low = math.log10(self.study.problems[0].losses(self.dials["race"][name].paths[step, 0]))
        top, (colour, marker) = (step, window.top - 0.3), STYLES[name]
        words = Phrase("optimizers.leads", name=Phrase(f"optimizer.{name}"), step=step)
        marks: list[Shape] = [Ball("low", (step, low), 38, marker, colour=colour)]
        if step == self.study.early:
            marks.append(Line("now", (top, (step, low)), 4, dashed=True))
            marks.append(Text("leads", words, top, 42, 0.1, offset=(0, -14), colour=colour))
        else:
            marks.append(Text("leads", words, (step, low), 42, 1, True, (-50, 0), colour=colour))
        return self.reveal(f"losses.leader{step}", marks, depth=BALL)

    def follow(self, name: str, race: Race) -> Move:
        """Put one optimiser on the large map."""
        self.turn(lone=name, race=race, step=0.0)
        return self.fade_in("plot", "plot.run", "lone")

    def close_in(self) -> None:
        self.settle([reframe(self, _WIDE._replace(bottom=860), Window(-2.1, 0.9, -0.6, 0.7))])

    def draw_back(self) -> Move:
        return reframe(self, _MAP, Window(-2.3, 1.1, -2, 2))

    def draw_ring(self) -> list[Move]:
        words = Phrase("optimizers.ring", near=NEAR)
        name = Text("name", words, (0, NEAR), 44, 0.5, offset=(0, -120), halo=True)
        return [self.to(1.2, ring=1.0), self.reveal("plot.note_ring", name, depth=NOTES)]

    def mark_step(self, key: str, step: float, offset: Point) -> Move:
        """Name a step of the run on the large map."""
        name = self.dials["lone"]
        at = point(self.dials["race"][name].paths[int(step), 0])
        end = point(at + np.multiply(offset, (1, -1)) / self.view.scale[0])
        words, below = Phrase(f"optimizers.{key}", step=step), (0, math.copysign(30, offset[1]))
        label = Text("name", words, end, 44, 0.5, True, below, halo=True)
        shapes = Line("pointer", (at, end), 3, dashed=True), Dot("step", at, 16), label
        return self.reveal(f"plot.note_{key}", shapes, depth=NOTES)

    def show_tuning(self) -> Move:
        def now(d: Reading) -> Iterator[Shape]:
            if d.step and not d.race["gd"].diverges:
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
        if entry.steps < math.inf:
            self._kept.append((math.log10(entry.settings[0]), entry.steps))
        self.put("tuning.kept", Dots("kept", np.array(self._kept), 24, colour="ball"), depth=STEP)

    def widen_tuning(self) -> Move:
        return self.to(1.2, tuning_box=_WIDE, tuning=Window(-2.6, 0.45, 0, 100))

    def try_rates(self, name: str, seconds: float) -> Move:
        """Chart steps against the rate, at the best β. A rate that fails is off the top."""
        steps = self.study.steps_by_rate(name)
        fast = np.flatnonzero(steps < 100)
        steps[fast[-1] + 1 :] = 105
        points = np.column_stack([np.log10(RATES), steps.clip(0, 1e3)])[fast[0] - 1 : fast[-1] + 2]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("steps", points[: math.ceil(share * len(points))], 6, colour=STYLES[name].colour)

        return grow(self, f"tuning.tried_{name}", draw, seconds)

    def mark_failure(self) -> Move:
        at = math.log10(self.study.fair[0]["gd"].settings[0]), 60
        return self.reveal(
            "tuning.fails", Text("name", Phrase("optimizers.fails"), at, 38, offset=(56, 0), colour="ball")
        )

    def keep_best(self, name: str) -> Move:
        entry, (colour, marker) = self.study.fair[0][name], STYLES[name]
        best = Ball("best", (math.log10(entry.settings[0]), entry.steps), 40, marker, colour=colour)
        return self.reveal(f"tuning.best_{name}", best, depth=BALL)

    def name_curve(self, name: str) -> Move:
        """A line of the key, with the settings that tuning chose."""
        (colour, marker), y = STYLES[name], 235 + 115 * NAMES.index(name)
        shapes = [Dot("key", (1440, y - 12), 28, marker, colour=colour), _name(name, (1470, y), 40, 0)]
        for row, setting in enumerate(_settings(name, self.study.fair[0][name]), 1):
            shapes.append(Text(f"setting{row}", setting, (1470, y + 48 * row), 38, colour=colour))
        return self.reveal(f"ticks.{name}", shapes)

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
                write = partial(Text, f"name {name}", words, middle=True, colour=colour, opacity=share)
                if on_map:
                    yield write(point((reach + 0.1 + 0.1 * axis) * way), align=axis / 2, halo=True)
                else:
                    y, shown = 6 - 1.4 * axis, share * (1 - ramp(d.angle, 0, 5))
                    yield Line("key", ((-0.2, y), (-0.07, y)), 6, dashed, colour=colour, opacity=share)
                    yield write((-0.04, y))
                    needs = Phrase(f"optimizers.needs_{name}")
                    yield Text(f"needs {name}", needs, (0, y - 0.65), 36, 0.5, colour=colour, opacity=shown)

        def start(d: Reading) -> Iterator[Shape]:
            at = point(turned(self.study.plain.points[:1], d.angle)[0])
            yield Dot("start", at, 26)
            yield Text("name", Phrase("optimizers.start"), at, 36, offset=(0, -34), halo=True)

        def before(d: Reading) -> Iterator[Shape]:
            ts, shown = np.linspace(-reach, reach, 81), ramp(d.power, 1, 1.2)
            points = np.column_stack([ts, d.problem._replace(power=1).losses(np.outer(ts, (1, 0)))])
            yield Line("before", points, 4, colour="muted", opacity=shown)
            yield Line("key", ((-0.2, 3.6), (-0.07, 3.6)), 4, colour="muted", opacity=shown)
            yield Text("name", Phrase("optimizers.before"), (-0.04, 3.6), 38, 0, True, opacity=shown)

        axes = Axes("axes", up=Phrase("optimizers.loss"), grid=False)
        self.add_plot("slices", _CHART, Window(-0.75, 0.75, -0.2, 6.5), axes, hidden=True)
        self.put("slices.before", before)
        self.put("slices.curves", partial(cuts, on_map=False), depth=STEP)
        self.put("plot.cuts", partial(cuts, on_map=True), depth=STEP)
        self.put("plot.start", start, depth=STEP)
        self.put("across", lambda d: [_across("slice_axis", d.slices_box)], hidden=True)
        self.hide("plot.run", "plot.goal")
        self.settle([reframe(self, _MAP, _WINDOW)])
        return self.fade_in("plot", "slices", "across")

    def show_slices_alone(self) -> Move:
        """Squaring leaves the contours' shape as it is, so the map has nothing to show."""
        self.turn(slices_box=_WIDE._replace(left=320, right=1600))
        return self.fade_in("slices", "across")

    def show_memory(self) -> Move:
        """Two charts for the last problem, until Adam is home from the first start."""
        for plot, left, low, high in ("divisors", 170, -0.5, 3.7), ("strides", 1080, -2.3, 0.3):
            box = Box(left, 220, left + 730, 810)
            axes = Axes("axes", up=Phrase(f"optimizers.{plot}"), grid=False, log=True, counts=True)
            self.add_plot(plot, box, Window(0, 1.1 * self._adam_home(), low, high), axes, hidden=True)
            self.put(f"own_names.{plot}", _across("step", box), hidden=True)
        return self.fade_in("divisors", "strides", "own_names.divisors", "own_names.strides")

    def trace_memory(self, name: str, seconds: float) -> list[Move]:
        """From the first start, what x's slope is divided by, and how far each step goes."""
        problem, entry, last = self.study.problems[2], self.study.fair[2][name], self._adam_home()
        roots = entry.settings[0] / own_rates(problem, name, entry)[:, 0]
        strides, colour = np.linalg.norm(np.diff(entry.paths[:, 0], axis=0), axis=1), STYLES[name].colour

        def curve(plot: str, sizes: Array, key: str, offset: Point, align: float) -> Move:
            points = np.array(list(enumerate(np.log10(sizes[:last]), 1)))

            def draw(_: Reading, share: float) -> Iterator[Shape]:
                yield Line("curve", points[: math.ceil(share * last)], 9, colour=colour)
                at, shown = point(points[2 * last // 3]), ramp(share, 0.5, 0.7)
                yield Text("name", Phrase(key), at, 40, align, offset=offset, colour=colour, opacity=shown)

            return grow(self, f"{plot}.{name}", draw, seconds)

        over, under = ((0, -36), 0.5), ((-24, 44), 1)
        return [
            curve("divisors", roots, f"optimizers.memory_{name}", *(under if name == "adam" else over)),
            curve("strides", strides, f"optimizer.{name}", *(over if name == "adam" else under)),
        ]

    def recall(self, index: int) -> list[Move]:
        """A problem with its winner's path, over everyone's steps."""
        race, plot, left = self.study.fair[index], f"recalled{index}", 80 + 600 * index
        winner, box, problem = ranking(race)[0], Box(left, 205, left + 560, 600), self.study.problems[index]
        window = Window(-2.1, 0.7, -2.15, 0.35) if problem.angle else _HALF
        self.add_plot(plot, box, window.with_equal_scales(box), hidden=True)
        self.put(f"{plot}.ground", _ground(problem), depth=BACK)
        self.put(f"{plot}.goal", _goal(1), depth=NOTES)

        def table(_: Reading, share: float) -> Iterator[Shape]:
            words, shown = Phrase(f"optimizers.problem{index}"), ramp(share, 0, 0.3)
            yield Text("problem", words, (box.centre[0], 185), 42, 0.5, opacity=shown)
            for row, (name, entry) in enumerate((race | {"usual": self.study.usual_adam[index]}).items()):
                y, colour = 648 + 66 * row, STYLES["adam" if name == "usual" else name].colour
                key = f"optimizers.row_{name}" if name in {"adam", "usual"} else f"optimizer.{name}"
                write = partial(Text, size=44, middle=True, bold=name == winner, colour=colour, opacity=shown)
                steps = Numeral(entry.steps) if entry.steps < math.inf else Maths("> {n}", n=DEADLINE)
                yield write(name, Phrase(key), (left + 20, y), fit=400)
                yield write(f"{name} steps", steps, (box.right - 20, y), align=1)
                if name == winner:
                    frame = Box(left, y - 32, box.right, y + 32).outline()
                    yield Line("frame", frame, 5, colour=colour, opacity=share)

        def path(_: Reading, share: float) -> Iterator[Shape]:
            return _swarm(winner, race[winner], share * (race[winner].steps + STAY / 2), crowd=False)

        moves = grow(self, f"table{index}", table, 1.6), grow(self, f"{plot}.path", path, 1.6)
        return [self.fade_in(plot), *moves]

    def _adam_home(self) -> int:
        return next(t for t in range(DEADLINE) if self.study.fair[2]["adam"].home(t)[0])

    def _runs(self, lane: str, d: Reading) -> Iterator[Shape]:
        if entry := d.race.get(name := d.lone if lane == "plot" else lane):
            last = entry.steps + STAY / 2 if entry.paths.shape[1] > 1 else 1 if entry.diverges else DEADLINE
            if lane == "plot":
                yield Dots("starts", entry.paths[0], 16, colour="muted")
            yield from _swarm(name, entry, min(d.step, last))
            if not d.ring:
                at = point(entry.paths[0, 0])
                yield Text("start", Phrase("optimizers.start"), at, 34, offset=(-14, -48), halo=True)

    def _lone(self, d: Reading) -> Iterator[Shape]:
        lr, beta, _ = d.race[d.lone].settings
        rate = Maths("quad eta = {lr}" + (", beta = {beta}" if beta else ""), lr=lr, beta=beta)
        parts = Phrase(f"optimizer.{d.lone}"), rate
        return side_by_side(parts, (d.plot_box.right, 180), 1, size=40, colour=STYLES[d.lone].colour)

    def _clock(self, d: Reading) -> Iterator[Shape]:
        shared = Phrase("optimizers.shared", lr=d.race["gd"].settings[0])
        key = "tuned_nearest" if d.power > 1 else "tuned_again" if d.angle else "tuned"
        fair = Phrase(f"optimizers.{key}", count=self.study.starts)
        yield Text("terms", fair if d.ring else shared, (80, 172), 44, fit=1480)
        if not d.ring or d.step <= _slowest(d.race):
            yield from side_by_side((Phrase("optimizers.clock"), Numeral(int(d.step))), (1620, 172), size=48)

    def _scores(self, d: Reading) -> Iterator[Shape]:
        index = next((index for index, race in enumerate(self.study.fair) if race is d.race), None)
        for name, box in zip(NAMES, _LANES, strict=True):
            entry, x, colour = d.race[name], box.centre[0], STYLES[name].colour
            write = partial(Text, at=(x, 885), align=0.5, fit=box.width - 16, colour=colour)
            if index is None:
                if entry.diverges and d.step >= 1:
                    yield write(name, Phrase("optimizers.diverges"), size=48)
                elif name == "adam" and d.race is self.study.unfair[1] and d.step >= self.study.late:
                    yield write(name, Phrase("optimizers.circles"), size=48)
                continue
            for row, setting in enumerate(_settings(name, entry)):
                at = box.left + 18, box.top + 42 + 48 * row
                yield Text(f"{name} setting{row}", setting, at, 34, halo=True, colour=colour)
            steps, was = min(entry.steps, DEADLINE), self.study.fair[0][name].steps
            if d.step < steps:
                home = int(entry.home(int(d.step)).sum())
                yield write(name, Phrase("optimizers.home", home=home, count=self.study.starts), size=40)
            else:
                key = "over" if entry.steps > steps else "was" if index == 1 else "took"
                words = Phrase(f"optimizers.{key}", steps=steps, was=was)
                yield write(name, words, size=52, bold=name == ranking(d.race)[0])


def _slowest(race: Race) -> float:
    return max(entry.steps for entry in race.values())


def _settings(name: str, entry: Entry) -> Iterator[Maths]:
    """What tuning chose, a line at a time."""
    lr, beta, beta2 = entry.settings
    yield Maths("eta = {lr}" + (", beta = {b}" if name == "momentum" else ""), lr=lr, b=beta)
    if beta2:
        yield Maths("beta_1 = {b}, beta_2 = {c}", b=beta, c=beta2)


def _ground(problem: Problem) -> Iterator[Shape]:
    """Contours at even distances, whose shape is the same for every power."""
    lap = np.linspace(0, 2 * math.pi, 161)
    oval = turned(np.column_stack([np.cos(lap), np.sin(lap) / math.sqrt(problem.steepness)]), problem.angle)
    yield Area("band", _WINDOW.outline() * 2, colour="curve", tint=shade(0))
    for count in range(_RINGS, 0, -1):
        ring = 11 * count / _RINGS * oval
        yield Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / _RINGS) ** 1.5))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5)


def _goal(ring: float) -> Iterator[Shape]:
    yield Dot("minimum", (0, 0), 18, "plus")
    yield Circle("ring", (0, 0), NEAR * (4 - 3 * ring), 4, opacity=ring)


def _swarm(name: str, entry: Entry, step: float, *, crowd: bool = True) -> Iterator[Shape]:
    """The first start's ball and path, and a dot for each other start."""
    colour, marker = STYLES[name]
    paths = entry.paths[: math.ceil(step) + 1].copy()
    if step:
        paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
        yield Line("path", paths[:, 0], 4, colour=colour)
        yield Dots("visited", paths[:, 0], 9, colour=colour)
    if crowd:
        yield Dots("others", paths[-1], 14, marker, colour=colour)
    yield Ball("ball", point(paths[-1, 0]), 28, marker, colour=colour)


def _name(name: str, at: Point, size: float, align: float = 0.5, opacity: float = 1) -> Shape:
    words = Phrase(f"optimizer.{name}")
    return Text(name, words, at, size, align, fit=330, colour=STYLES[name].colour, opacity=opacity)


def _frame(name: str) -> Shape:
    box = _LANES[NAMES.index(name)].grown(9)._replace(top=202, bottom=915)
    return Line("frame", box.outline(), 6, colour=STYLES[name].colour)


def _across(key: str, box: Box) -> Shape:
    at = box.centre[0], box.bottom + 90
    return Text("across", Phrase(f"optimizers.{key}"), at, 36, 0.5, colour="muted")


def _tuning_axes(view: Viewport) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    (left, top, right, bottom), write = view.box, partial(Text, size=34, colour="muted")
    yield Line("border", ((left, top), (left, bottom), (right, bottom)), 2, colour="muted")
    for rate in (0.003, 0.01, 0.03, 0.1, 0.3, 1):
        if left <= (x := view.to_page((math.log10(rate), 0))[0]) <= right:
            yield write(f"x{rate}", Numeral(rate), (x, bottom + 42), align=0.5)
    for steps in range(0, 101, 25):
        yield write(f"y{steps}", Numeral(steps), (left - 14, view.to_page((0, steps))[1] + 10), align=1)
    yield write("up", Phrase("optimizers.tuning_axis"), (left, top - 22), size=36)
    yield _across("rate_axis", view.box)
