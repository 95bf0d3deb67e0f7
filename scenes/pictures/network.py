"""Two moons and a decision boundary, beside the network that draws it, and a slice of its loss landscape."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Objective, Trace, descend, objective
from gd_core.frames import CLASS_STYLES, class_dots
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, ContourGrid, Point, Viewport, Window, point
from gd_core.models import Samples, model_loss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    class_key,
    grow,
    mistakes,
    put_loss_chart,
    reading,
    side_by_side,
    step_count,
    take_steps,
)

MAP, SIDE, LAND = Box(150, 220, 1030, 840), Box(1180, 220, 1830, 840), Box(1180, 220, 1700, 840)
WINDOW = Window(-1.95, 1.95, -1.2, 1.2).with_equal_scales(MAP)
#: The fast-forward sign goes over this.
SIGN = MAP._replace(right=520)
MIDDLE, BELOW = 1480, 930
INPUTS, OUTPUT = ((1170, 440), (1170, 620)), (1790, 530)
UNIT = "run5"
#: The units that are placed by hand: each one's bias and two weights.
BY_HAND = np.array([(3.0, 3, -2), (0, -3, -3), (-3, 3, -2)])
#: Where the votes are added up: where the first two units are high, the first alone, and the outer two.
REGIONS = np.array([(-0.7, -0.98), (0.85, 0.95), (1.55, -0.86)])
#: The slice's contours, and the tints of the bands that they divide.
LEVELS, TINTS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3), (0.56, 0.45, 0.35, 0.26, 0.18, 0.1, 0.03)
#: The middle unit's weights once they have been spoilt by hand, and the rate that mends them.
SPOILT, SLICE_RATE = (0.5, -3.6), 3
#: The tints of the two sides of a boundary, which differ in lightness as well as hue.
SIDES = 0.04, 0.18


@dataclass(frozen=True, eq=False, kw_only=True)
class Field(Objective):
    """A function of rows of two numbers, to draw the contours of."""

    of: Callable[[Array], Array]
    variables: tuple[str, ...] = ("x", "y")
    text: str = "field"
    is_cheap: ClassVar[bool] = True

    def values(self, *arrays: ArrayLike) -> Array:
        return self.of(np.stack(np.broadcast_arrays(*arrays), axis=-1))

    def value(self, *coords: float) -> float:
        return float(self.values(*coords))

    def gradient(self, *coords: float) -> Point:
        raise NotImplementedError


class CostlyField(Field):
    is_cheap = False


@dataclass(frozen=True, eq=False)
class Weights:
    """A network on the plot's own axes. Each row is a bias and then weights. `linear` takes tanh away."""

    hidden: Array
    output: Array
    linear: float = 0

    def unit(self, index: int, x: Array) -> Array:
        total = self.hidden[index, 0] + x @ self.hidden[index, 1:]
        return np.asarray((1 - self.linear) * np.tanh(total) + self.linear * total)

    def total(self, x: Array) -> Array:
        return np.asarray(self.output[0] + sum(w * self.unit(i, x) for i, w in enumerate(self.output[1:])))

    def losses(self, moons: Samples, pairs: Array) -> Array:
        """The cross-entropy with each of these pairs as the middle unit's weights."""
        middle = np.tanh(self.hidden[1, 0] + pairs @ moons.x.T)
        z = self.total(moons.x) + self.output[2] * (middle - self.unit(1, moons.x))
        return np.asarray(np.logaddexp(0, (1 - 2 * moons.y) * z).mean(axis=-1))

    def pulls(self, moons: Samples, pair: Array) -> Array:
        """How fast each point's loss falls as the middle unit's weighted sum rises there."""
        middle = np.tanh(self.hidden[1, 0] + moons.x @ pair)
        z = self.total(moons.x) + self.output[2] * (middle - self.unit(1, moons.x))
        return np.asarray(self.output[2] * (moons.y - 1 / (1 + np.exp(-z))) * (1 - middle**2))

    def descend_the_slice(self, moons: Samples, start: Point, lr: float, steps: int) -> Array:
        """Gradient descent on the middle unit's two weights alone."""
        loss = objective(
            lambda w1, w2: float(self.losses(moons, np.array([w1, w2]))),
            lambda w1, w2: point(-self.pulls(moons, np.array([w1, w2])) @ moons.x / len(moons.y)),
        )
        return descend(loss, start, lr, steps).points


class Training:
    def __init__(self, moons: Samples, seed: int, lr: float, steps: int) -> None:
        self.moons, self.loss = moons, model_loss(moons, hidden=(3,))
        self.run = descend(self.loss, self.loss.network.start(seed), lr, steps, optimizer="adam")

    def at(self, step: int) -> Weights:
        """The run's own weights are for standardised features."""
        (biases, weights), (bias, votes) = self.loss.network.layers(self.run.points[step])
        weights = weights / self.moons.x.std(axis=0)
        hidden = np.column_stack([biases - weights @ self.moons.x.mean(axis=0), weights])
        return Weights(hidden, np.append(bias, votes))

    def missed(self, step: int) -> int:
        return int(np.sum((self.at(step).total(self.moons.x) > 0) != self.moons.y))

    @cached_property
    def finish(self) -> int:
        """The step from which no point is on the wrong side, to the end of the run."""
        return 1 + next((step for step in range(self.run.steps, -1, -1) if self.missed(step)), -1)

    @property
    def finds_the_vote(self) -> bool:
        end = self.at(self.run.steps)
        is_even = end.output[1:].min() > 0.8 * end.output[1:].max()
        is_ours = np.allclose(end.hidden[:, 1:] > 0, BY_HAND[:, 1:] > 0) and end.hidden[0, 0] > 0
        return bool(is_even and is_ours and not self.missed(self.run.steps))


class NetworkBoard(Board):
    """The network is set by hand until `scrambled` has turned it into the run's."""

    def __init__(self, straight: Trace, training: Training, trainings: Sequence[Training]) -> None:
        super().__init__()
        self.straight, self.training, self.run, self.runs = straight, training, training.run, (training.run,)
        self.moons, self.size = training.moons, training.loss.dimension
        self.trained = training.at(self.run.steps)
        self.hops = self.trained.descend_the_slice(self.moons, SPOILT, lr=SLICE_RATE, steps=40)
        b, *weights = straight.points[-1]
        self.missed_by_the_line = int(np.sum((b + self.moons.x @ weights > 0) != self.moons.y))
        self._latest: dict[tuple[float, ...], Weights] = {}
        growing = "fitted units third linear scrambled step probe pushed hopped singled tallied subtracted"
        growing += " pulled raced"
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), w1=2.0, w2=0.0, b=0.0)
        self.derive("reached", lambda d: int(d.step))
        self.derive("weights", self._weights)
        self.derive("point", _probe)
        self.derive("grids", lambda d: [_grid(partial(d.weights.unit, i)) for i in range(math.ceil(d.units))])
        self._put_map()
        self._put_unit()
        self._put_diagram()
        self._put_words()
        self._put_landscape()
        self._put_starts(trainings)
        put_loss_chart(self, SIDE, self.run.losses, lambda d: d.reached)

    @property
    def view(self) -> Viewport:
        return Viewport(MAP, WINDOW)

    def fit_the_line(self, seconds: float) -> Move:
        return take_steps(self, self.straight.steps, seconds, "fitted", 3, SIGN)

    def train(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=SIGN)

    def hop(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, "hopped", box=SIGN)

    def train_them_all(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, "raced", box=Box(900, 130, 1500, 840))

    def write_out(self, seconds: float) -> Move:
        """A line for each unit and one for their sum. The dial `linear` takes tanh out of them."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, unit in enumerate(BY_HAND):
                start, terms, at = f"h_{index + 1} =", _terms(unit), (SIDE.left, 340 + 100 * index)
                line = Text(f"unit{index}", Maths(f"{start} tanh({terms})"), at, 52, colour=UNIT)
                if d.linear:
                    bare = Maths(f"{start} {terms}")
                    line = replace(line, content=bare, was=line, progress=ramp(d.linear, 0, 0.5))
                yield replace(line, opacity=ramp(4 * share - index, 0, 1))
            at = SIDE.left + 24, 670
            yield Text("sum", Maths("z = h_1 + h_2 + h_3"), at, 52, opacity=ramp(share, 0.75, 1))

        return grow(self, "written", draw, seconds)

    def trace_ours(self, seconds: float) -> Move:
        """The boundary that was built by hand."""
        line = _grid(Weights(BY_HAND, np.array([0, 1, 1, 1])).total).lines([0])[0]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            drawn = line[line[:, 0] < WINDOW.left + share * WINDOW.width]
            yield Line("ours", self.view.to_page(drawn), 5)
            for key, x, colour in (("learnt", 400, "ball"), ("by_hand", 690, "ink")):
                yield Line("mark", ((x, 186), (x + 50, 186)), 7, colour=colour)
                yield Text(key, Phrase(f"network.{key}"), (x + 66, 186), 40, middle=True, colour=colour)

        return grow(self, "ours", draw, seconds, STEP + 0.5)

    def _weights(self, d: Reading) -> Weights:
        """It stays the same object while its dials stand still, so that no map is drawn again."""
        dials = d.reached, d.b, d.w1, d.w2, d.third, d.scrambled, d.linear, d.pushed, int(d.hopped)
        if dials not in self._latest:
            run, placed, share = self.training.at(d.reached), BY_HAND.copy(), d.scrambled
            placed[0] = d.b, d.w1, d.w2
            # The third line slides in from beyond the plot. Until then its unit is the constant −1.
            placed[2, 0] -= 8 * (1 - d.third)
            hidden = (1 - share) * placed + share * run.hidden
            hidden[1, 1:] += d.pushed * (self.hops[int(d.hopped)] - hidden[1, 1:])
            output = (1 - share) * np.array([0, 1, 1, 1]) + share * run.output
            self._latest = {dials: Weights(hidden, output, d.linear)}
        return self._latest[dials]

    def _put_map(self) -> None:
        def sums(d: Reading) -> Callable[[Array], Array]:
            if d.units:
                weights: Weights = d.weights
                return weights.total
            b, *slopes = self.straight.points[int(d.fitted)]
            return lambda x: b + x @ slopes

        def tallies(d: Reading) -> Iterator[Shape]:
            for index, place in enumerate(REGIONS):
                votes, at = [1 if d.weights.unit(n, place) > 0 else -1 for n in range(3)], point(place)
                shown = ramp(2 * d.tallied - index, 0, 1) if index < 2 else ramp(d.third, 0.9, 1)
                say = partial(Text, at=at, size=38, align=0.5, middle=True, opacity=shown)
                yield say(f"total{index}", Maths(f"z = {sum(votes):+d}"), offset=(0, 48))
                for n, vote in enumerate(votes):
                    x, named = 62 * (n - 1), shown * (n < 2 or ramp(d.third, 0, 0.2))
                    yield say(f"vote{index} {n}", Maths(f"{vote:+d}"), offset=(x, 0))
                    yield say(
                        f"unit{index} {n}", Maths(f"h_{n + 1}"), offset=(x, -46), colour=UNIT, opacity=named
                    )

        def high(d: Reading) -> Iterator[Shape]:
            """The units' shades lie over each other, and so add up. Subtracting 1 leaves only the overlap."""
            depth = 0.44 - 0.16 * ramp(d.units, 1, 2)
            for index, grid in enumerate(d.grids[:2]):
                yield from _high_side(grid, depth * ramp(d.units - index, 0, 1) * (1 - d.subtracted), 14)
            if d.subtracted:
                tint = SIDES[1] * ramp(d.subtracted, 0, 0.5)
                yield Area("overlap", d.whole.bands([0])[1], tint, colour=CLASS_STYLES[1].colour)

        def pulls(d: Reading) -> Iterator[Shape]:
            """Each class's total pull on the middle line, drawn where it acts."""
            b, pair = d.weights.hidden[1, 0], d.weights.hidden[1, 1:]
            each, size = d.weights.pulls(self.moons, pair), np.linalg.norm(pair)
            for y in (0, 1) if d.pulled else ():
                own = self.moons.y == y
                centre = np.average(self.moons.x[own], axis=0, weights=each[own])
                foot = centre - (b + centre @ pair) * pair / size**2
                tip = point(foot - 0.035 * d.pulled * each[own].sum() * pair / size)
                yield Arrow(f"pull{y}", point(foot), tip, 10, colour="slope")

        def lines(d: Reading) -> Iterator[Shape]:
            for index, grid in enumerate(d.grids):
                shown = ramp(d.units - index, 0, 1) * (1 - d.singled * (index != 1))
                width = 5 + 3 * d.singled * (index == 1)
                yield Line(f"line{index}", grid.lines([0])[0], width, True, True, colour=UNIT, opacity=shown)

        def names(d: Reading) -> Iterator[Shape]:
            """Each name rides on its line, near where that leaves the plot."""
            for index, (b, w1, w2) in enumerate(d.weights.hidden[: len(d.grids)]):
                normal, reach = np.array((w1, w2)), (1.45 if index == 2 else 1.8, 1.22)
                foot, along = -b * normal / (normal @ normal), np.array((w2, -w1) if index else (-w2, w1))
                at = point(foot + along * np.min((np.copysign(reach, along) - foot) / (along + 1e-9)))
                shown = ramp(d.units - index, 0.5, 1) * (1 - d.singled * (index != 1))
                shown *= 1 - ramp(float(np.max(np.abs(at) - reach)), 0, 0.1)
                name = f"h_{index + 1}"
                yield Text(name, Maths(name), at, 44, 0.5, True, halo=True, colour=UNIT, opacity=shown)

        def wrong(d: Reading) -> Iterator[Shape]:
            missed = self.moons.x[(d.sums(self.moons.x) > 0) != self.moons.y]
            return mistakes(self.view.to_page(missed), 26, Phrase("network.wrong"), MAP)

        def boundary(d: Reading) -> Iterator[Shape]:
            yield Line("prediction", d.whole.lines([0])[0], 8, colour="ball")

        self.derive("sums", sums)
        self.derive("whole", lambda d: _grid(d.sums))
        self.add_plot("map", MAP, WINDOW, Axes("axes", Maths("x_1"), Maths("x_2"), grid=False))
        self.put("map.shading", lambda d: _sides(d.whole), depth=BACK - 1, hidden=True)
        self.put("map.high", high, depth=BACK - 1, hidden=True)
        self.put("map.lines", lines, hidden=True)
        self.put("map.pulls", pulls)
        self.put(
            "map.zero", Text("name", Phrase("network.zero"), (-1.9, -0.66), 38, colour="ball"), hidden=True
        )
        self.put("map.sums", tallies, depth=NOTES)
        self.put("map.names", names, depth=NOTES, hidden=True)
        self.put("map.boundary", boundary, depth=STEP, hidden=True)
        self.put("map.probe", lambda d: [_mark(d.point, 36)], depth=NOTES, hidden=True)
        self.put("wrong", wrong, hidden=True)
        self.put("moons", class_dots(self.view.to_page(self.moons.x), self.moons.y, 16), depth=BALL)
        self.put("key", class_key((Phrase("network.dots"), Phrase("network.triangles")), (320, BELOW + 8)))

    def _put_unit(self) -> None:
        def probe(d: Reading) -> Iterator[Shape]:
            total = d.b + d.w1 * d.point[0] + d.w2 * d.point[1]
            yield _mark((total, np.tanh(total)), 36)
            yield from reading("h", Maths("h ="), Numeral(np.tanh(total), decimals=1), (-3.6, 0.6), 0, UNIT)

        def knobs(d: Reading) -> Iterator[Shape]:
            for row, (name, value) in enumerate((("w_1", d.w1), ("w_2", d.w2), ("b", d.b))):
                y = 430 + 140 * row
                yield Line("track", ((1500, y), (1820, y)), 5, colour="muted")
                yield Dot("knob", (1660 + 44 * value, y), 36, colour=UNIT)
                number = Numeral(value, decimals=1)
                yield from reading(name, Maths(f"{name} ="), number, (1200, y + 14), 0, UNIT)

        sums, axes = np.linspace(-4, 4, 81), Axes("axes", up=Maths("h"), grid=False)
        self.add_plot("tanh", SIDE._replace(top=360), Window(-4, 4, -1.2, 1.2), axes, hidden=True)
        name = Text("name", Phrase("network.weighted"), (0, -1.2), 36, 0.5, offset=(0, 90))
        self.put("tanh.curve", (Line("curve", np.column_stack([sums, np.tanh(sums)]), 7, colour=UNIT), name))
        self.put("tanh.probe", probe, depth=BALL, hidden=True)
        levels = ((side, Phrase("network.level", level=side)) for side in (-1, 1))
        sides = (Text(f"side{n}", words, (1.3 * n, 1.15), 48, 0.5, colour=UNIT) for n, words in levels)
        self.put("map.sides", sides, hidden=True)
        self.put("knobs", knobs, hidden=True)

    def _put_diagram(self) -> None:
        def units(d: Reading) -> Iterator[Shape]:
            """Each is a small copy of the map."""
            for index, (box, grid) in enumerate(zip(_unit_boxes(d.units), d.grids, strict=True)):
                shown, y = ramp(d.units - index, 0.5, 1), box.centre[1]
                for ends in (*((at, (box.left, y)) for at in INPUTS), ((box.right, y), OUTPUT)):
                    yield Line("link", ends, 4, faint=True, colour="muted", opacity=shown)
                yield from _small_map(grid, box, shown)
                name, at = f"h_{index + 1}", (box.left + 14, box.top + 38)
                yield Text(f"name{index}", Maths(name), at, 38, opacity=shown)
            top = _unit_boxes(d.units)[0].top
            yield Text("name", Phrase("network.units"), (MIDDLE, top - 20), 40, 0.5, colour=UNIT)

        def followed(d: Reading) -> Iterator[Shape]:
            for index, box in enumerate(_unit_boxes(d.units)):
                vote = Numeral(float(d.weights.unit(index, np.array(d.point))), decimals=1)
                yield Text(f"vote{index}", vote, _on_wire(index, box), 44, middle=True, colour=UNIT)
                yield _mark(point(Viewport(box, WINDOW).to_page(d.point)), 26)
            z, (x, y) = float(d.weights.total(np.array(d.point))), OUTPUT
            yield Text("z", Numeral(z, decimals=1), (x + 10, y - 66), 42, 0.5)
            yield Text("chance", Numeral(1 / (1 + np.exp(-z)), decimals=2), (x, y + 290), 42, 0.5)

        def weighed(d: Reading) -> Iterator[Shape]:
            """The weight of each unit's vote, on its wire."""
            for index, box in enumerate(_unit_boxes(3)):
                vote = float(d.weights.output[index + 1])
                yield Line("wire", ((box.right, box.centre[1]), OUTPUT), 2 + 1.8 * abs(vote))
                (x, y), parts = _on_wire(index, box), (Maths("times"), Numeral(vote, decimals=1))
                yield from side_by_side(parts, (x - 8, y + 12), size=38, prefix=f"v{index} ")
            yield Text("formula", Maths("z = v_1 h_1 + v_2 h_2 + v_3 h_3 + c"), (MIDDLE, BELOW - 40), 50, 0.5)

        def output() -> Iterator[Shape]:
            x, y = OUTPUT
            yield Arrow("squash", (x, y + 46), (x, y + 156), 4)
            yield Text("sigmoid", Maths("sigma"), (x + 18, y + 108), 44)
            yield Dot("node", (x, y + 200), 84, hollow=True)
            yield Text("prediction", Maths("hat(y)"), (x, y + 196), 46, 0.5, True)

        nodes = list(_nodes())
        links = (Line("link", (at, OUTPUT), 4, colour="muted") for at in INPUTS)
        name = Text("name", Phrase("network.logistic"), (MIDDLE, 320), 46, 0.5)
        formula = Text("formula", Maths("z = w_1 x_1 + w_2 x_2 + b"), (MIDDLE - 60, 780), 50, 0.5)
        self.put("logistic", (*links, *nodes, name, formula))
        self.put("diagram.units", units)
        self.put("diagram.nodes", nodes, depth=NOTES)
        self.put("output", output())
        self.put("followed", followed, hidden=True)
        self.put("weighed", weighed, hidden=True)
        self.hide("diagram")

    def _put_words(self) -> None:
        for name, content, y, colour in (
            ("unit", Term("network.unit_label"), 190, UNIT),
            ("formula", Maths("h = tanh(w_1 x_1 + w_2 x_2 + b)"), 270, UNIT),
            ("two", Maths("z = h_1 + h_2 - 1"), BELOW - 40, "ink"),
            ("three", Maths("z = h_1 + h_2 + h_3"), BELOW - 40, "ink"),
            ("size", Phrase("network.size", size=self.size), 140, "ink"),
            ("method", Phrase("network.method", lr=self.run.lr), 140, "ink"),
            ("name", Term("network.network_label"), 140, "ink"),
        ):
            self.put(name, Text(name, content, (MIDDLE, y), 50, 0.5, fit=720, colour=colour), hidden=True)
        merged = Maths(f"z = {_terms(BY_HAND.sum(axis=0))}")
        self.put("merged", Text("sum", merged, (SIDE.left + 24, 770), 52, colour="ball"), hidden=True)

    def _put_landscape(self) -> None:
        """The other parameters stay at their trained values, so the slice never changes."""
        window = Window(-4.6, 1.4, -6, 0.6).with_equal_scales(LAND)

        def contours() -> Iterator[Shape]:
            grid = ContourGrid(CostlyField(of=partial(self.trained.losses, self.moons)), window)
            for band, tint in zip(grid.bands(LEVELS), TINTS, strict=True):
                yield Area("band", band, tint, colour="curve")
            for line in grid.lines(LEVELS):
                yield Line("contour", line, 2.5, faint=True, colour="curve")

        def trail(d: Reading) -> Iterator[Shape]:
            yield Line("trail", self.hops[: int(d.hopped) + 1], 3, colour="ball")
            yield Dots("stops", self.hops[: int(d.hopped) + 1], 13, colour="ball")

        def loss(d: Reading) -> Iterator[Shape]:
            number = Numeral(float(d.weights.losses(self.moons, d.weights.hidden[1, 1:])), decimals=2)
            return reading("loss", Phrase("network.loss"), number, (SIDE.right, LAND.top - 20), 1)

        def scale() -> Iterator[Shape]:
            edges = np.linspace(LAND.bottom, LAND.top + 20, len(TINTS) + 1).tolist()
            for index, tint in enumerate(TINTS):
                yield Area(
                    "shade", Box(1724, edges[index + 1], 1756, edges[index]).outline(), tint, colour="curve"
                )
            for level, y in zip(LEVELS[1::2], edges[2::2], strict=True):
                yield Text(f"level{level}", Numeral(level), (1766, y), 34, middle=True, colour="curve")
            term = Term("network.landscape_label")
            yield Text("term", term, (MIDDLE, 120), 46, 0.5, fit=720, colour="curve")
            yield Text("across", Phrase("network.first_weight"), (LAND.centre[0] - 40, BELOW), 38, 0.5)
            yield Text("up", Phrase("network.second_weight"), (LAND.left - 50, LAND.top - 20), 38)

        self.add_plot("land", LAND, window, Axes("axes", grid=False), hidden=True)
        self.put("land.contours", lambda _: contours(), depth=BACK - 1)
        self.put("land.trail", trail, hidden=True)
        self.put(
            "land.ball", lambda d: [Ball("ball", point(d.weights.hidden[1, 1:]), colour="ball")], depth=BALL
        )
        self.put("legend.scale", scale())
        self.put("legend.loss", loss)
        self.put("count", lambda d: step_count(int(d.hopped), (SIDE.right, BELOW), 1), hidden=True)
        self.hide("legend")

    def _put_starts(self, trainings: Sequence[Training]) -> None:
        corners = ((90 + 445 * (n % 4), 200 + 370 * (n // 4)) for n in range(len(trainings)))
        views = [Viewport(Box(x, y, x + 405, y + 285), WINDOW) for x, y in corners]

        def boundaries(d: Reading) -> Iterator[Shape]:
            yield from step_count(int(d.raced), (SIDE.right, 110), 1)
            for index, (training, view) in enumerate(zip(trainings, views, strict=True)):
                grid, missed = _grid(training.at(int(d.raced)).total), training.missed(int(d.raced))
                yield from (replace(side, points=view.to_page(side.points)) for side in _sides(grid))
                yield Line(f"boundary{index}", view.to_page(grid.lines([0])[0]), 6, colour="ball")
                is_late = min(training.finish, d.raced + 1) > self.run.steps
                yield Line("late", view.box.outline(), 4, colour="curve", opacity=float(is_late))
                key, number = ("done", training.finish) if d.raced >= training.finish else ("wrong", missed)
                at, colour = (view.box.centre[0], view.box.bottom + 44), "curve" if is_late else "ink"
                parts = Phrase(f"network.{key}"), Numeral(number)
                yield from side_by_side(parts, at, 0.5, size=36, prefix=f"{key}{index} ", colour=colour)

        places = np.vstack([view.to_page(self.moons.x) for view in views])
        self.put("starts.runs", boundaries)
        self.put("starts.moons", class_dots(places, np.tile(self.moons.y, len(views)), 9), depth=BALL)
        self.hide("starts")


def _sides(grid: ContourGrid) -> Iterator[Area]:
    for band, tint, style in zip(grid.bands([0]), SIDES, CLASS_STYLES, strict=True):
        yield Area("side", band, tint, colour=style.colour)


def _grid(function: Callable[[Array], Array]) -> ContourGrid:
    return ContourGrid(Field(of=function), WINDOW)


def _probe(d: Reading) -> Point:
    """The point that is followed: across the first unit's line, and later across the boundary."""
    start, end = ((-1.6, -1.05), (1.6, -1.05)) if d.units < 2 else ((0.7, 0.2), (-0.4, -0.7))
    return between(start, end, d.probe)


def _mark(at: Point, size: float) -> Dot:
    return Dot("probe", at, size, "diamond", colour="run3")


def _nodes() -> Iterator[Shape]:
    for name, at in zip(("x_1", "x_2", "z"), (*INPUTS, OUTPUT), strict=True):
        yield Dot("node", at, 84, hollow=True)
        yield Text(name, Maths(name), at, 46, 0.5, True, (0, -4))


def _terms(unit: Array) -> str:
    """A unit's weighted sum, as maths."""
    bias, first, second = unit.tolist()
    return f"{first:g} x_1 {second:+g} x_2" + f" {bias:+g}" * bool(bias)


def _unit_boxes(count: float) -> list[Box]:
    """They shrink and close up as more are added."""
    height = float(np.interp(count, (1, 3), (200, 160)))
    places = OUTPUT[1] + 1.15 * height * (np.arange(np.ceil(count)) - max(count - 1, 0) / 2)
    return [Box.centred((MIDDLE, y), height * MAP.width / MAP.height, height) for y in places.tolist()]


def _on_wire(index: int, box: Box) -> Point:
    return box.right + 20, box.centre[1] + (-30, -38, 34)[index]


def _small_map(grid: ContourGrid, box: Box, shown: float) -> Iterator[Shape]:
    for band in _high_side(grid, 0.55 * shown, 8):
        yield replace(band, points=Viewport(box, WINDOW).to_page(band.points))
    yield Line("frame", box.outline(), 3, colour=UNIT, opacity=shown)


def _high_side(grid: ContourGrid, opacity: float, layers: int) -> Iterator[Area]:
    """Translucent layers, which deepen as smoothly as the unit rises."""
    for level in np.linspace(-0.9, 0.9, layers).tolist():
        yield Area("high", grid.bands([level])[1], colour=UNIT, opacity=opacity / layers)
