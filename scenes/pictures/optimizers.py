"""Four optimisers side by side on copies of one valley, and the tuning that makes their race fair."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core.frames import STYLES, shade
from gd_core.frames.shapes import Area, Axes, Ball, Circle, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_core.race import DEADLINE, FINISH, NAMES, NEAR, RATES, Entry, Race, Study, ranking
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, Move, Reading, grow, reframe, side_by_side

_MAP, _CHART, _WIDE = Box(130, 200, 850, 860), Box(1020, 200, 1810, 810), Box(190, 200, 1810, 810)
_BANDS = [Box(left, top, left + 860, top + 285) for top in (265, 635) for left in (80, 980)]
_LANES = [Box(80 + 445 * index, 300, 505 + 445 * index, 810) for index in range(4)]
_WINDOW, _BAND, _RINGS = Window(-2.25, 2.25, -2.25, 2.25), Window(-2.6, 1.6, -0.65, 0.9), 12
_RANGES = Viewport(Box(420, 240, 1780, 810), Window(-3.25, 1, 0, 1))
# The pixels of bar for a rate of 1.
_PER_RATE = 1900


class RaceBoard(Board):
    """The dial `race` is at `step`, in four lanes or, for the optimiser `lone`, on the large map."""

    lanes = (*NAMES, "names", "clock", "scores", "verdict")

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs, self._kept = study, (study.plain,), list[Point]()
        self.add_dials(race=study.unfair[0], lone="gd", step=0.0, angle=0.0, sliced=0.0, ring=0.0)
        self.derive("valley", lambda d: replace(study.valleys[0], angle=d.angle))
        for name, box in (*zip(NAMES, _BANDS, strict=True), ("plot", _MAP)):
            self.add_plot(name, box, _BAND.with_equal_scales(box), hidden=name == "plot")
            self.put(f"{name}.ground", lambda d: _ground(d.valley), depth=BACK)
            self.put(f"{name}.goal", lambda d: _goal(d.ring), depth=NOTES)
            self.put(f"{name}.run", partial(self._runs, name), depth=STEP)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("names", _names)
        self.put("clock", self._clock, hidden=True)
        self.put("scores", self._scores)
        self.put("lone", self._lone, hidden=True)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def describe(self, seconds: float) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for index, (name, box) in enumerate(zip(NAMES, _BANDS, strict=True)):
                words, shown = Phrase(f"optimizers.{name}"), ramp(share * len(NAMES), index, index + 1)
                yield Text(name, words, (box.right, box.top - 18), 36, 1, fit=560, opacity=shown)

        return grow(self, "ideas", lines, seconds)

    def line_up(self, race: Race) -> list[Move]:
        self.turn(race=race, step=0.0)
        if self.dials["ring"]:
            window = Window(-2.1, 0.5, -2.3, 0.6) if self.dials["angle"] else Window(-2.1, 0.5, -1.4, 1.2)
            for name, box in zip(NAMES, _LANES, strict=True):
                self.turn(**{name: window.with_equal_scales(box), f"{name}_box": box})
        return [self.fade_in(*self.lanes[:-1])]

    def run(self, last: float, seconds: float) -> Move:
        """The steps speed up, since the first ones go furthest."""
        first = self.dials["step"] + 3
        return self.to(seconds, step=lambda t: round(first * ((last + 3) / first) ** t - 3, 6))

    def name_lowest(self) -> Move:
        name = self.study.leader(self.dials["race"], self.study.late)
        frame = _frame(name, (box := _BANDS[NAMES.index(name)]).grown(12)._replace(top=box.top - 66))
        return self.reveal("verdict", (frame, replace(_result(name, "lowest"), bold=True)))

    def name_circling(self) -> Move:
        return self.reveal("circling", _result("adam", "circling"))

    def crown(self) -> Move:
        name = ranking(self.dials["race"])[0]
        return self.reveal(
            "verdict", _frame(name, _LANES[NAMES.index(name)].grown(9)._replace(top=192, bottom=932))
        )

    def show_losses(self) -> Move:
        race, late, box = self.dials["race"], self.study.late, _WIDE
        logs = {n: np.log10(self.study.losses(race[n])[: late + 1]) for n in NAMES}
        window = Window(-0.02 * late, 1.03 * late, logs["momentum"].min() - 0.2, logs["gd"][0] + 0.6)
        axes = Axes("axes", up=Phrase("optimizers.log_loss"), grid=False, log=True, counts=True)
        self.add_plot("losses", box, window, axes, hidden=True)
        self.turn(step=0.0)

        def curves(d: Reading) -> Iterator[Shape]:
            for name, (colour, marker) in ((name, STYLES[name]) for name in NAMES):
                points = np.array(list(enumerate(logs[name][: int(d.step) + 1])))
                yield Line(name, points, 6, colour=colour)
                yield Ball("now", point(points[-1]), 28, marker, colour=colour)

        def names(_: Reading) -> Iterator[Shape]:
            yield _across("step", box)
            for row, name in enumerate(NAMES):
                y, (colour, marker) = box.bottom - 215 + 56 * row, STYLES[name]
                yield Dot("key", (box.left + 50, y - 12), 28, marker, colour=colour)
                yield _name(name, (box.left + 80, y), 40, 0)

        self.put("losses.curves", curves, depth=STEP)
        self.put("legend", names, hidden=True)
        return self.fade_in("losses", "legend")

    def name_leader(self, step: int) -> Move:
        name, window = self.study.leader(self.dials["race"], step), self.dials["losses"]
        low = math.log10(self.study.losses(self.dials["race"][name])[step])
        top, (colour, marker) = (step, window.top - 0.3), STYLES[name]
        words = Phrase("optimizers.leads", name=Phrase(f"optimizer.{name}"), step=step)
        marks: list[Shape] = [Ball("low", (step, low), 38, marker, colour=colour)]
        if step == self.study.early:
            marks.append(Line("now", (top, (step, low)), 4, dashed=True))
            marks.append(Text("leads", words, top, 42, 0.1, offset=(0, -14), colour=colour))
        else:
            marks.append(Text("leads", words, (step, low), 42, 1, True, (-130, 100), colour=colour))
        return self.reveal(f"losses.leader{step}", marks, depth=BALL)

    def follow(self, name: str, race: Race) -> Move:
        """Put one optimiser on the large map."""
        self.turn(lone=name, race=race, step=0.0)
        return self.fade_in("plot", "plot.run", "lone")

    def close_in(self) -> None:
        self.settle([reframe(self, _WIDE._replace(bottom=860), Window(-2.1, 0.9, -0.62, 0.76))])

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
                x = math.log10(d.race["gd"].lr)
                yield Line("count", ((x, 0), (x, d.step)), 4, dashed=True, colour="ball")
                yield Dot("now", (x, d.step), 24, colour="ball")

        self.turn(step=0.0)
        self.add_plot("tuning", _CHART, Window(-2.1, -0.95, 0, 100), hidden=True)
        self.put("tuning.now", now, depth=STEP)
        self.put("ticks", _tuning_axes(Viewport(_CHART, self.dials["tuning"])), hidden=True)
        return self.fade_in("tuning", "ticks")

    def keep_dot(self) -> None:
        entry = self.dials["race"]["gd"]
        if entry.diverges:
            at, words = (math.log10(entry.lr), 0.94 * DEADLINE), Phrase("optimizers.diverges")
            name = Text("name", words, at, 38, middle=True, offset=(30, 0), colour="ball")
            self.put("tuning.fails", (Dot("cross", at, 36, "cross", colour="ball"), name))
        else:
            self._kept.append((math.log10(entry.lr), entry.steps))
        self.put("tuning.kept", Dots("kept", np.array(self._kept), 24, colour="ball"), depth=STEP)

    def try_rates(self, seconds: float) -> Move:
        """Chart plain descent's steps against its rate. A rate that fails is off the top."""
        steps = self.study.steps_by_rate("gd")
        fast = np.flatnonzero(steps <= DEADLINE)
        points = np.column_stack([np.log10(RATES), steps.clip(0, DEADLINE + 8)])[fast[0] - 1 : fast[-1] + 2]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("steps", points[: math.ceil(share * len(points))], 6, colour="ball")

        return grow(self, "tuning.tried", draw, seconds)

    def keep_best(self) -> Move:
        best = self.study.fair[0]["gd"]
        at, words = (math.log10(best.lr), best.steps), Phrase("optimizers.best", steps=best.steps)
        name = Text("name", words, at, 38, 0.5, offset=(0, 66), colour="ball")
        return self.reveal("tuning.best", (Ball("best", at, 40, colour="ball"), name), depth=BALL)

    def show_ranges(self) -> Move:
        heading = Text("heading", Phrase("optimizers.ranges", steps=DEADLINE), (80, 190), 44, fit=1700)
        return self.reveal("ranges.axis", (heading, *_rate_axis(_RANGES, (0.001, 0.01, 0.1, 1, 10))))

    def sweep_rates(self, name: str, seconds: float) -> Move:
        """A bar over the rates at which one optimiser arrives, with its marker at the best."""
        works = np.array(RATES)[self.study.steps_by_rate(name) <= DEADLINE]
        rates, (colour, marker) = (works[0], self.study.fair[0][name].lr, works[-1]), STYLES[name]
        low, best, high = (float(_RANGES.to_page((math.log10(rate), 0))[0]) for rate in rates)
        y, (left, _, right, _) = 330 + 138 * NAMES.index(name), _RANGES.box

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            now, shown = low + (high - low) * ramp(share, 0, 0.7), ramp(share, 0.7, 1)
            yield _name(name, (80, y + 14), 44, 0)
            yield Line("track", ((left, y + 22), (right, y + 22)), 2, faint=True, colour="muted")
            yield Area("works", Box(low, y - 22, now, y + 22).outline(), colour=colour, opacity=0.5)
            if "beta" in self.study.fair[0][name].rule.settings:
                yield Text("beta", Phrase("optimizers.any_beta"), (80, y + 58), 32, colour=colour)
            if held := self.study.fair[0][name].rule.settings.get("beta2"):
                yield Text("held", Phrase("optimizers.held", beta=held), (80, y + 98), 32, colour=colour)
            if works[-1] == RATES[-1]:
                tip = np.array([(high, y - 36), (high + 44, y), (high, y + 36)])
                yield Area("beyond", tip, colour=colour, opacity=0.5 * shown)
            yield Ball("best", (best, y), 48, marker, colour=colour, opacity=shown)
            words = Phrase("optimizers.best_rate", lr=rates[1])
            yield Text("rate", words, (best, y - 48), 38, 0.5, colour=colour, opacity=shown)

        return grow(self, f"ranges.{name}", draw, seconds)

    def show_slices(self) -> Move:
        """The loss along each axis through the minimum. The dial `sliced` counts them."""
        reach, ways = 0.7, (("x", "curve", False), ("y", "ink", True))

        def cuts(d: Reading, *, on_map: bool) -> Iterator[Shape]:
            for axis, (name, colour, dashed) in enumerate(ways):
                share, way = ramp(d.sliced, axis, axis + 1), np.eye(2)[axis]
                ts = np.linspace(-reach, reach * (2 * share - 1), 81)
                places = np.outer(ts, way)
                points = places if on_map else np.column_stack([ts, d.valley.loss.values(*places.T)])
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
            at = point(d.valley.turned(self.study.plain.points[:1])[0])
            yield Dot("start", at, 26)
            yield Text("name", Phrase("optimizers.start"), at, 36, offset=(-20, -34), halo=True)

        axes = Axes("axes", up=Phrase("optimizers.loss"), grid=False)
        self.add_plot("slices", _CHART, Window(-0.75, 0.75, -0.2, 6.5), axes, hidden=True)
        self.put("slices.curves", partial(cuts, on_map=False), depth=STEP)
        self.put("plot.cuts", partial(cuts, on_map=True), depth=STEP)
        self.put("plot.start", start, depth=STEP)
        self.put("across", lambda d: [_across("slice_axis", d.slices_box)], hidden=True)
        self.hide("plot.run", "plot.goal")
        self.settle([reframe(self, _MAP, _WINDOW)])
        return self.fade_in("plot", "slices", "across")

    def show_map(self) -> Move:
        self.settle([self.fade_in("plot")])
        self.hide("plot", "plot.cuts", "plot.adagrad")
        return self.fade_in("plot")

    def show_own_rates(self, index: int) -> list[Move]:
        """Adagrad's path in one valley, beside the two sizes that it divides by and the rates that result."""
        entry, sizes = self.study.fair[index]["adagrad"], self.study.slope_sizes(index)
        own = STYLES["adagrad"].colour

        def bars(d: Reading) -> Iterator[Shape]:
            now = sizes[max(math.ceil(d.step) - 1, 0)]
            groups = ("sizes", 230, now, 13, "slope"), ("rates", 520, entry.lr / now, _PER_RATE, own)
            for key, top, values, unit, colour in groups:
                words = Phrase(f"optimizers.{key}", lr=entry.lr)
                yield Text(key, words, (1020, top), 44, fit=800, colour=colour)
                for name, value, y in zip("xy", values.tolist(), (top + 70, top + 160), strict=True):
                    yield Text(f"{key} {name}", Maths(name), (1020, y), 48, middle=True)
                    yield from _bar(f"{key} {name} is", value, unit, y, colour)
            who, step = Phrase("optimizer.adagrad"), Phrase("optimizers.clock")
            clock = who, Maths("quad"), step, Numeral(int(d.step))
            yield from side_by_side(clock, (_MAP.right, 180), 1, size=40, colour=own)

        self.turn(step=0.0)
        path = self.reveal(
            "plot.adagrad", lambda d: [*_goal(1), *_swarm("adagrad", entry, d.step)], depth=STEP
        )
        return [path, self.reveal("bars", bars)]

    def show_plain_rate(self) -> Move:
        name = Text("name", Phrase("optimizers.plain_rate"), (1020, 790), 44, fit=800, colour="ball")
        rate = self.study.fair[1]["gd"].lr
        return self.reveal("plain", (name, *_bar("rate", rate, _PER_RATE, 855, "ball")))

    def recall(self, index: int) -> list[Move]:
        """A valley with its winner's path, over a bar of everyone's steps."""
        race, plot, left = self.study.fair[index], f"recalled{index}", 400 + 740 * index
        winner, box, valley = ranking(race)[0], Box(left, 205, left + 690, 610), self.study.valleys[index]
        window = Window(-2.1, 0.7, -2.1, 0.4) if valley.angle else Window(-2.1, 0.7, -1.25, 1.25)
        self.add_plot(plot, box, window.with_equal_scales(box), hidden=True)
        self.put(f"{plot}.ground", _ground(valley), depth=BACK)
        self.put(f"{plot}.goal", _goal(1), depth=NOTES)
        longest = max(entry.steps for race in self.study.fair for entry in race.values())

        def table(_: Reading, share: float) -> Iterator[Shape]:
            words, shown = Phrase(f"optimizers.problem{index}"), ramp(share, 0, 0.3)
            yield Text("problem", words, (box.centre[0], 185), 42, 0.5, opacity=shown)
            for row, (name, entry) in enumerate(race.items()):
                y, colour = 665 + 72 * row, STYLES[name].colour
                end = left + 610 * share * entry.steps / longest
                if not index:
                    yield _name(name, (80, y + 14), 44, 0, shown)
                yield Area("bar", Box(left, y - 22, end, y + 22).outline(), colour=colour)
                steps = (
                    Phrase("optimizers.wins", steps=entry.steps) if name == winner else Numeral(entry.steps)
                )
                write = partial(Text, size=44, middle=True, bold=name == winner, colour=colour)
                yield write(f"{name} steps", steps, (end + 16, y), opacity=ramp(share, 0.8, 1))

        def path(_: Reading, share: float) -> Iterator[Shape]:
            return _swarm(winner, race[winner], share * (race[winner].steps + 10))

        moves = grow(self, f"table{index}", table, 2.2), grow(self, f"{plot}.path", path, 2.2)
        return [self.fade_in(plot), *moves]

    def _runs(self, lane: str, d: Reading) -> Iterator[Shape]:
        if entry := d.race.get(name := d.lone if lane == "plot" else lane):
            is_crowd = lane == "plot" and entry.paths.shape[1] > 1
            if is_crowd:
                yield Dots("starts", entry.paths[0], 14, colour="muted", opacity=0.6)
            yield from _swarm(
                name, entry, min(d.step, 1 if entry.diverges and not is_crowd else FINISH), crowd=is_crowd
            )
            if not d.ring or is_crowd:
                words = Phrase("optimizers.starts" if d.ring else "optimizers.start", count=self.study.starts)
                at = point(entry.paths[0, entry.paths[0, :, 1].argmax()])
                yield Text("start", words, at, 36, 1, True, (-28, 0), halo=True)

    def _lone(self, d: Reading) -> Iterator[Shape]:
        parts = Phrase(f"optimizer.{d.lone}"), Maths("quad"), _settings(d.race[d.lone])
        return side_by_side(parts, (d.plot_box.right, 180), 1, size=40, colour=STYLES[d.lone].colour)

    def _clock(self, d: Reading) -> Iterator[Shape]:
        shared = Phrase("optimizers.shared", lr=d.race["gd"].lr)
        fair = Phrase("optimizers.tuned", count=self.study.starts)
        yield Text("terms", fair if d.ring else shared, (80, 168), 44, fit=1480)
        if not d.ring or d.step < FINISH:
            yield from side_by_side((Phrase("optimizers.clock"), Numeral(int(d.step))), (1660, 168), size=44)

    def _scores(self, d: Reading) -> Iterator[Shape]:
        for name, entry in d.race.items():
            box, write = d[f"{name}_box"], partial(Text, colour=STYLES[name].colour)
            if not d.ring:
                if entry.diverges and d.step >= 1:
                    yield _result(name, "diverges")
                continue
            yield write(f"{name} settings", _settings(entry), (box.centre[0], 284), 34, 0.5)
            if d.step >= entry.steps:
                was, middle = self.study.fair[0][name].steps, box.centre[0]
                words, wins = Phrase("optimizers.took", steps=entry.steps), name == ranking(d.race)[0]
                yield write(name, words, (middle, 866 if d.angle else 890), 48, 0.5, bold=wins)
                if d.angle:
                    words = Phrase("optimizers.unmoved" if was == entry.steps else "optimizers.was", was=was)
                    yield write(f"{name} before", words, (middle, 914), 38, 0.5)


def _bar(name: str, value: float, unit: float, y: float, colour: str) -> Iterator[Shape]:
    end, number = 1075 + unit * value, Numeral(value, decimals=max(1, 1 - math.floor(math.log10(value))))
    yield Area("bar", Box(1075, y - 32, end, y + 32).outline(), colour=colour)
    yield Text(name, number, (end + 16, y), 44, middle=True, colour=colour)


def _settings(entry: Entry) -> Maths:
    beta = entry.rule.settings.get("beta")
    return Maths("eta = {lr}" + (", beta = {beta}" if beta else ""), lr=entry.lr, beta=beta or 0)


def _ground(valley: Valley) -> Iterator[Shape]:
    """Contours at even distances."""
    lap = np.linspace(0, 2 * math.pi, 161)
    oval = valley.turned(
        np.column_stack([np.cos(lap), np.sin(lap) * math.sqrt(valley.along / valley.across)])
    )
    yield Area("band", _WINDOW.outline() * 2, colour="curve", tint=shade(0))
    for count in range(_RINGS, 0, -1):
        ring = 11 * count / _RINGS * oval
        yield Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / _RINGS) ** 1.5))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5)


def _goal(ring: float) -> Iterator[Shape]:
    yield Dot("minimum", (0, 0), 18, "plus")
    yield Circle("ring", (0, 0), NEAR * (4 - 3 * ring), 4, opacity=ring)


def _swarm(name: str, entry: Entry, step: float, *, crowd: bool = False) -> Iterator[Shape]:
    """The first start's ball and path, and in a `crowd` a dot for each other start."""
    colour, marker = STYLES[name]
    paths = entry.paths[: math.ceil(step) + 1].copy()
    if step:
        paths[-1] = paths[-2] + ease(step - len(paths) + 2) * (paths[-1] - paths[-2])
        yield Line("path", paths[:, 0], 5, colour=colour)
        yield Dots("visited", paths[:, 0], 9, colour=colour)
    if crowd:
        yield Dots("others", paths[-1], 12, marker, colour=colour)
    yield Ball("ball", point(paths[-1, 0]), 28, marker, colour=colour)


def _name(name: str, at: Point, size: float, align: float = 0.5, opacity: float = 1) -> Shape:
    words = Phrase(f"optimizer.{name}")
    return Text(name, words, at, size, align, fit=300, colour=STYLES[name].colour, opacity=opacity)


def _names(d: Reading) -> Iterator[Shape]:
    for name in NAMES:
        box = d[f"{name}_box"]
        yield Line("border", box.outline(), 2, colour="muted")
        at, align = ((box.centre[0], 238), 0.5) if d.ring else ((box.left, box.top - 18), 0)
        yield _name(name, at, 44, align)


def _result(name: str, key: str) -> Text:
    box, words = _BANDS[NAMES.index(name)], Phrase(f"optimizers.{key}")
    return Text(name, words, (box.right, box.top - 18), 46, 1, colour=STYLES[name].colour)


def _frame(name: str, box: Box) -> Shape:
    return Line("frame", box.outline(), 6, colour=STYLES[name].colour)


def _across(key: str, box: Box) -> Shape:
    at = box.centre[0], box.bottom + 90
    return Text("across", Phrase(f"optimizers.{key}"), at, 36, 0.5, colour="muted")


def _rate_axis(view: Viewport, rates: Sequence[float]) -> Iterator[Shape]:
    """The library's axes can be logarithmic only upwards."""
    left, _, right, bottom = view.box
    yield Line("axis", ((left, bottom), (right, bottom)), 2, colour="muted")
    for rate in rates:
        x = view.to_page((math.log10(rate), 0))[0]
        yield Line("tick", ((x, bottom), (x, bottom + 10)), 2, colour="muted")
        yield Text(f"x{rate}", Numeral(rate), (x, bottom + 44), 34, 0.5, colour="muted")
    yield _across("rate_axis", view.box)


def _tuning_axes(view: Viewport) -> Iterator[Shape]:
    (left, top, _, bottom), write = view.box, partial(Text, size=34, colour="muted")
    yield Line("border", ((left, top), (left, bottom)), 2, colour="muted")
    for steps in range(0, DEADLINE + 1, 25):
        yield write(f"y{steps}", Numeral(steps), (left - 14, view.to_page((0, steps))[1] + 10), align=1)
    yield write("up", Phrase("optimizers.tuning_axis"), (left, top - 22), size=36)
    yield from _rate_axis(view, (0.01, 0.03, 0.1))
