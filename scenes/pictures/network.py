"""Two moons and a decision boundary, beside the network that draws it, and then beside its loss landscape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames import ProbabilityMap, Style, class_dots
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.models import ModelLoss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    grow,
    mistakes,
    put_landscape,
    reading,
    step_count,
    take_steps,
)

MAP, SIDE = Box(150, 220, 1030, 840), Box(1180, 220, 1830, 840)
WINDOW = Window(-1.95, 1.95, -1.2, 1.2).with_equal_scales(MAP)
#: The fast-forward sign goes over this.
SIGN = MAP._replace(right=520)
MIDDLE, BELOW = 1480, 930
INPUTS, OUTPUT = ((1170, 440), (1170, 620)), (1790, 530)
UNIT = "run5"
#: The units that are placed by hand: the direction in which each rises, in degrees, and a point on its line.
BY_HAND = (-30, (-0.8, 0.3)), (-135, (0, 0)), (-30, (0.8, -0.3))
GAIN, VOTE = 4.0, 3.5


def count_wrong(loss: ModelLoss, parameters: Array) -> int:
    return int(np.sum((loss.predict(parameters, loss.training.x) > 0.5) != loss.training.y))


@dataclass(frozen=True, eq=False)
class Weights:
    """A network on the plot's own axes. Each row is a bias and then weights. `linear` takes tanh away."""

    hidden: Array
    output: Array
    linear: float = 0

    def unit(self, index: int, x: Array) -> Array:
        total = self.hidden[index, 0] + x @ self.hidden[index, 1:]
        return np.asarray((1 - self.linear) * np.tanh(total) + self.linear * total)

    def chances(self, x: Array) -> Array:
        score = self.output[0] + sum(w * self.unit(index, x) for index, w in enumerate(self.output[1:]))
        return np.asarray((1 + np.tanh(score / 2)) / 2)

    def unit_map(self, index: int) -> ProbabilityMap:
        reach = 1 + 7 * self.linear
        return ProbabilityMap(lambda x: (1 + self.unit(index, x) / reach) / 2, WINDOW)


class NetworkBoard(Board):
    """The network is set by hand until `scrambled` has turned it into the run's."""

    def __init__(self, flat: ModelLoss, straight: Trace, loss: ModelLoss, run: Trace) -> None:
        super().__init__()
        self.flat, self.straight, self.loss, self.run, self.runs = flat, straight, loss, run, (run,)
        growing = "fitted units joined third linear scrambled step"
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), turned=-80.0, shifted=0.7, is_network=False)
        self.derive("reached", lambda d: int(d.step))
        self.derive("weights", self._weights)
        self.derive("unit_maps", lambda d: [d.weights.unit_map(i) for i in range(int(np.ceil(d.units)))])
        self._put_map()
        self._put_diagram()
        self._put_words()
        self._put_landscape()

    @property
    def view(self) -> Viewport:
        return Viewport(MAP, WINDOW)

    def fit_the_line(self, seconds: float) -> Move:
        return take_steps(self, self.straight.steps, seconds, "fitted", 3, SIGN)

    def train(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=SIGN)

    def send_back(self, seconds: float) -> Move:
        """The gradient's colour spreads from the output back along the links."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for box in _unit_boxes(d.units):
                left, right = (box.left, box.centre[1]), (box.right, box.centre[1])
                for start, end, lag in ((OUTPUT, right, 0), *((left, at, 0.5) for at in INPUTS)):
                    if done := ramp(share, lag, lag + 0.5):
                        yield Arrow(
                            "back", start, between(start, end, done), 5, 44 * bool(lag), colour="slope"
                        )

        return grow(self, "diagram.back", draw, seconds, depth=1)

    def show_directions(self, seconds: float) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            tips = (0.8 * d.land.left * ease(share, 0, 0.5), 0), (0, 0.8 * d.land.top * ease(share, 0.5))
            yield from (Arrow("direction", (0, 0), tip, 6) for tip in tips)

        return grow(self, "land.directions", draw, seconds)

    def _weights(self, d: Reading) -> Weights:
        (biases, weights), (bias, votes) = self.loss.network.layers(self.run.points[d.reached])
        # The run's own weights are for standardised features.
        weights = weights / self.loss.training.x.std(axis=0)
        hidden = np.column_stack([biases - weights @ self.loss.training.x.mean(axis=0), weights])
        output = np.append(bias, votes)
        placed, chosen = hidden.copy(), np.zeros_like(output)
        for index, (degrees, through) in enumerate(BY_HAND):
            angle = np.radians(degrees + d.turned * (index == 0))
            rise = GAIN * np.array([np.cos(angle), np.sin(angle)])
            placed[index] = -rise @ through - GAIN * d.shifted * (index == 0), *rise
        chosen[:4] = VOTE * np.array([d.third - 1, 1, 1, d.third])
        share = d.scrambled
        return Weights((1 - share) * placed + share * hidden, (1 - share) * chosen + share * output, d.linear)

    def _put_map(self) -> None:
        moons = self.loss.training

        def chances(d: Reading, x: Array) -> Array:
            if d.is_network:
                return np.asarray(d.weights.chances(x))
            return self.flat.predict(self.straight.points[int(d.fitted)], x)

        def unit(d: Reading) -> Iterator[Shape]:
            yield from _high_side(d.unit_maps[0], 1.4)
            for sign, at, align in ((-1, (WINDOW.left, WINDOW.top), 0), (1, (0, WINDOW.bottom), 0.5)):
                words, offset = (
                    Phrase("network.level", level=sign),
                    (20 - 40 * align, 46 if sign < 0 else -20),
                )
                yield Text(f"side{sign}", words, at, 40, align, offset=offset, colour=UNIT)

        def lines(d: Reading) -> Iterator[Shape]:
            for index, unit_map in enumerate(d.unit_maps):
                shown = ramp(d.units, index, index + 1)
                yield replace(
                    unit_map.boundary(UNIT), name=f"line{index}", width=3, dashed=True, opacity=shown
                )

        def wrong(d: Reading) -> Iterator[Shape]:
            missed = moons.x[(chances(d, moons.x) > 0.5) != moons.y]
            return mistakes(self.view.to_page(missed), 30, Phrase("network.wrong"), MAP)

        self.derive("chances", lambda d: ProbabilityMap(partial(chances, d), WINDOW))
        self.add_plot("map", MAP, WINDOW, Axes("axes", Maths("x_1"), Maths("x_2"), grid=False))
        self.put("map.shading", lambda d: d.chances.shading(), depth=BACK - 1, hidden=True)
        self.put("map.unit", unit, depth=BACK - 1, hidden=True)
        self.put("map.lines", lines, hidden=True)
        self.put("map.boundary", lambda d: [d.chances.boundary()], depth=STEP, hidden=True)
        self.put("wrong", wrong, hidden=True)
        self.put("moons", class_dots(self.view.to_page(moons.x), moons.y, 16), depth=BALL)

    def _put_diagram(self) -> None:
        def links(d: Reading) -> Iterator[Shape]:
            for start, weight in zip(INPUTS, self.straight.points[int(d.fitted), 1:], strict=True):
                yield _link(start, OUTPUT, weight, 1 - ramp(d.units, 0, 0.4))
            for index, box in enumerate(_unit_boxes(d.units)):
                shown, y = ramp(d.units, index, index + 1), box.centre[1]
                for start, weight in zip(INPUTS, d.weights.hidden[index, 1:], strict=True):
                    yield _link(start, between(start, (box.left, y), shown), weight, shown)
                end = between((box.right, y), OUTPUT, d.joined)
                yield _link((box.right, y), end, d.weights.output[index + 1], shown * (d.joined > 0))

        def units(d: Reading) -> Iterator[Shape]:
            """Each is a small copy of the map."""
            for index, (box, unit_map) in enumerate(zip(_unit_boxes(d.units), d.unit_maps, strict=True)):
                shown, view = ramp(d.units, index + 0.5, index + 1), Viewport(box, WINDOW)
                for band in _high_side(unit_map, 3):
                    yield replace(band, points=view.to_page(band.points), opacity=shown)
                yield Line("frame", box.outline(), 3, colour=UNIT, opacity=shown)

        def nodes(d: Reading) -> Iterator[Shape]:
            for name, at in zip(("x_1", "x_2", "hat(y)"), (*INPUTS, OUTPUT), strict=True):
                yield Dot("node", at, 84, hollow=True)
                yield Text(name, Maths(name), at, 46, 0.5, True, (0, -4))
            if d.units:
                words = Term("network.unit_label") if d.units < 1.5 else Phrase("network.units")
                top, shown = _unit_boxes(d.units)[0].top, ramp(d.units, 0.5, 1)
                yield Text("name", words, (MIDDLE, top - 20), 40, 0.5, colour=UNIT, opacity=shown)

        self.put("diagram.links", links)
        self.put("diagram.units", units, depth=2)
        self.put("diagram.nodes", nodes, depth=NOTES)

    def _put_words(self) -> None:
        def progress(d: Reading) -> Iterator[Shape]:
            loss = Numeral(float(self.run.losses[d.reached]), decimals=3)
            yield from step_count(d.reached, (MAP.left, BELOW), 0)
            yield from reading("loss", Phrase("network.loss"), loss, (MAP.left + 200, BELOW))
            said = Phrase("network.line_loss", loss=self.straight.losses[-1])
            yield Text("line", said, (MAP.right, BELOW), 36, 1, colour="muted")

        total, weights = "w_1 x_1 + w_2 x_2 + b", int(self.loss.network.weight_mask().sum())
        size = Phrase("network.size", weights=weights, biases=self.loss.dimension - weights)
        for name, content, y, colour in (
            ("logistic", Phrase("network.logistic"), 320, "ink"),
            ("formula", Maths(f"h = tanh({total})"), BELOW - 40, UNIT),
            ("bare", Maths(f"h = {total}"), BELOW - 40, UNIT),
            ("size", size, BELOW - 40, "ink"),
            ("rule", Phrase("network.rule"), BELOW - 40, "slope"),
            ("name", Term("network.network_label"), 140, "ink"),
            ("term", Term("network.landscape_label"), 140, "curve"),
        ):
            self.put(name, Text(name, content, (MIDDLE, y), 46, 0.5, fit=720, colour=colour), hidden=True)
        at = SIDE.right + 10, OUTPUT[1] + 170
        self.put(
            "output", Text("name", Phrase("network.logistic"), at, 36, 1, fit=230, wrap=True), hidden=True
        )
        self.put("progress", progress, hidden=True)
        self.settle([self.fade_in("logistic")])

    def _put_landscape(self) -> None:
        plane = put_landscape(self, "land", SIDE, [self.run], [Style("ball", "circle")]).plane
        path = [point(place) for place in plane.project(self.run.points)]
        #: The parameters on the slice that lie under the ball, at each step.
        self.shadows = [plane.lift(*place) for place in path]

        def boundary(d: Reading) -> Iterator[Shape]:
            chances = ProbabilityMap(partial(self.loss.predict, self.shadows[d.reached]), WINDOW)
            yield chances.boundary("curve")

        def losses(d: Reading) -> Iterator[Shape]:
            for key, loss, at, colour in (
                ("real", self.run.losses[d.reached], (MAP.left, BELOW), "ball"),
                ("under", self.loss.value_at(self.shadows[d.reached]), (SIDE.left - 60, BELOW), "curve"),
            ):
                yield from reading(key, Phrase(f"network.{key}"), Numeral(loss, decimals=2), at, 0, colour)

        start = Text("name", Phrase("network.start"), path[0], 38, 0.5, offset=(0, -36), halo=True)
        self.put("land.start", (Dot("start", path[0], 24, hollow=True, colour="ball"), start), depth=STEP)
        self.put("map.shadow", boundary, depth=STEP - 1)
        self.put("both", losses)
        shares = Text("name", Phrase("network.shares"), (SIDE.right, BELOW), 34, 1, colour="muted")
        self.put("shares", shares)
        self.hide("land", "land.trail0", "land.start", "map.shadow", "both", "shares")


def _unit_boxes(count: float) -> list[Box]:
    """They shrink and close up as more are added."""
    height = float(np.interp(count, (1, 3, 5), (200, 160, 104)))
    places = OUTPUT[1] + 1.15 * height * (np.arange(np.ceil(count)) - max(count - 1, 0) / 2)
    return [Box.centred((MIDDLE, y), height * MAP.width / MAP.height, height) for y in places.tolist()]


def _high_side(unit_map: ProbabilityMap, strength: float) -> Iterator[Area]:
    for band in unit_map.shading((Style("paper", "circle"), Style(UNIT, "circle"))):
        if isinstance(band, Area) and band.colour == UNIT:
            yield replace(band, tint=strength * band.tint)


def _link(start: Point, end: Point, weight: float, opacity: float) -> Line:
    return Line("link", (start, end), 1.5 + min(1.3 * abs(weight), 8), colour="muted", opacity=opacity)
