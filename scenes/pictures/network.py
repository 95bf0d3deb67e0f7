"""Two moons and a decision boundary, beside the network that draws it; its loss landscape; other starts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import CLASS_STYLES, ProbabilityMap, Style, class_dots
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.models import ModelLoss, Samples, model_loss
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
#: The units that are placed by hand: each one's bias and two weights.
BY_HAND = np.array([(3.0, 3, -2), (0, -3, -3), (-3, 3, -2)])
#: A place in each region that their lines make. The last two regions come with the third unit.
REGIONS = np.array([(-0.55, -1.1), (-1.6, 0.95), (-0.68, 1.24), (0.75, 0.75), (1.6, -0.9), (0.8, -1.25)])


def count_wrong(loss: ModelLoss, parameters: Array) -> int:
    return int(np.sum((loss.predict(parameters, loss.training.x) > 0.5) != loss.training.y))


@dataclass(frozen=True, eq=False)
class Attempts:
    """One network, trained from several random starts."""

    loss: ModelLoss
    runs: tuple[Trace, ...]

    @property
    def wrong(self) -> list[int]:
        return [count_wrong(self.loss, run.points[-1]) for run in self.runs]


@cache
def attempts(moons: Samples, units: int, starts: int, lr: float, steps: int) -> Attempts:
    loss = model_loss(moons, hidden=(units,))
    runs = (descend(loss, loss.network.start(seed), lr, steps, optimizer="adam") for seed in range(starts))
    return Attempts(loss, tuple(runs))


class Weights:
    """A network on the plot's own axes. Each row is a bias and then weights. `linear` takes tanh away."""

    def __init__(self, hidden: Array, output: Array, linear: float) -> None:
        self.hidden, self.output, self.linear = hidden, output, linear
        self._maps: dict[int | None, ProbabilityMap] = {}

    def unit(self, index: int, x: Array) -> Array:
        total = self.hidden[index, 0] + x @ self.hidden[index, 1:]
        return np.asarray((1 - self.linear) * np.tanh(total) + self.linear * total)

    def total(self, x: Array) -> Array:
        return np.asarray(self.output[0] + sum(w * self.unit(i, x) for i, w in enumerate(self.output[1:])))

    def chances(self, x: Array) -> Array:
        return np.asarray((1 + np.tanh(self.total(x) / 2)) / 2)

    def map_of(self, unit: int | None = None) -> ProbabilityMap:
        """The whole network's map, or one unit's, whose high side is class 0. Each is traced once."""
        if unit not in self._maps:
            predict = self.chances if unit is None else partial(_lowness, self.hidden[unit])
            self._maps[unit] = ProbabilityMap(predict, WINDOW)
        return self._maps[unit]


class NetworkBoard(Board):
    """The network is set by hand until `scrambled` has turned it into the run's."""

    def __init__(self, flat: ModelLoss, straight: Trace, run: Trace, few: Attempts, more: Attempts) -> None:
        super().__init__()
        self.flat, self.straight, self.loss, self.run, self.runs = flat, straight, few.loss, run, (run,)
        self.few = few
        self._latest: dict[tuple[float, ...], Weights] = {}
        growing = "fitted units third linear scrambled step"
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), turned=-80.0, shifted=3.0, is_network=False)
        self.derive("reached", lambda d: int(d.step))
        self.derive("weights", self._weights)
        self.derive("unit_maps", lambda d: [d.weights.map_of(i) for i in range(int(np.ceil(d.units)))])
        self._put_map()
        self._put_diagram()
        self._put_words()
        self._put_landscape()
        self._put_starts("few", few)
        self._put_starts("more", more)

    @property
    def view(self) -> Viewport:
        return Viewport(MAP, WINDOW)

    def fit_the_line(self, seconds: float) -> Move:
        return take_steps(self, self.straight.steps, seconds, "fitted", 3, SIGN)

    def train(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=SIGN)

    def train_each(self, name: str, seconds: float) -> Move:
        return take_steps(
            self, self.run.steps, seconds, f"{name}_step", box=SIDE._replace(top=230, right=1710)
        )

    def add_up(self, seconds: float) -> Move:
        """Write z in each region in turn."""
        places = REGIONS[: 2 * round(self.dials["units"])]
        totals = self.read().weights.total(places)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (at, total) in enumerate(zip(places, totals.tolist(), strict=True)):
                words, shown = Phrase("network.sum", level=round(total)), _in_turn(share, index, len(places))
                colour = CLASS_STYLES[total > 0].colour
                yield Text(f"sum{index}", words, point(at), 40, 0.5, True, colour=colour, opacity=shown)

        return grow(self, "map.sums", draw, seconds)

    def write_out(self, seconds: float) -> Move:
        """A line for each unit and one for their sum. The dial `linear` takes tanh out of them."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, unit in enumerate(BY_HAND):
                start, terms, at = f"h_{index + 1} =", _terms(unit), (SIDE.left, 340 + 100 * index)
                line = Text(f"unit{index}", Maths(f"{start} tanh({terms})"), at, 52, colour=UNIT)
                if d.linear:
                    line = replace(
                        line, content=Maths(f"{start} {terms}"), was=line, progress=ramp(d.linear, 0, 0.5)
                    )
                yield replace(line, opacity=_in_turn(share, index, 4))
            at = SIDE.left + 24, 670
            yield Text("sum", Maths("z = h_1 + h_2 + h_3"), at, 52, opacity=_in_turn(share, 3, 4))

        return grow(self, "written", draw, seconds)

    def mark_votes_against(self, seconds: float) -> Move:
        """Point out each unit that has a negative weight."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            against = np.flatnonzero(d.weights.output[1:] < 0).tolist()
            for turn, index in enumerate(against):
                box, shown = _unit_boxes(d.units)[index], _in_turn(share, turn, len(against))
                yield Line(f"frame{index}", box.outline(), 9, opacity=shown)
                at, words = (box.right + 16, box.centre[1] + 70), Phrase("network.against")
                yield Text(f"name{index}", words, at, 34, opacity=shown * (turn == len(against) - 1), fit=250)

        return grow(self, "diagram.against", draw, seconds, depth=3)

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

    def _weights(self, d: Reading) -> Weights:
        """It stays the same object while its dials stand still, so that no map is drawn again."""
        dials = d.reached, d.turned, d.shifted, d.third, d.scrambled, d.linear
        if dials not in self._latest:
            self._latest = {dials: self._new_weights(d)}
        return self._latest[dials]

    def _new_weights(self, d: Reading) -> Weights:
        (biases, weights), (bias, votes) = self.loss.network.layers(self.run.points[d.reached])
        # The run's own weights are for standardised features.
        weights = weights / self.loss.training.x.std(axis=0)
        hidden = np.column_stack([biases - weights @ self.loss.training.x.mean(axis=0), weights])
        output = np.append(bias, votes)
        placed, chosen = BY_HAND.copy(), np.array([d.third - 1, 1, 1, d.third])
        cos, sin = np.cos(np.radians(d.turned)), np.sin(np.radians(d.turned))
        placed[0] = placed[0, 0] - d.shifted, *np.array([(cos, -sin), (sin, cos)]) @ placed[0, 1:]
        share = d.scrambled
        return Weights((1 - share) * placed + share * hidden, (1 - share) * chosen + share * output, d.linear)

    def _put_map(self) -> None:
        moons = self.loss.training

        def chances(d: Reading, x: Array) -> Array:
            if d.is_network:
                return np.asarray(d.weights.chances(x))
            return self.flat.predict(self.straight.points[int(d.fitted)], x)

        def high(d: Reading) -> Iterator[Shape]:
            """The units' shadings are translucent, so that their overlap shows."""
            for index, unit_map in enumerate(d.unit_maps):
                for band in _high_side(unit_map, 1):
                    yield replace(band, tint=1, opacity=band.tint * ramp(d.units, index, index + 1))

        def sides(_: Reading) -> Iterator[Shape]:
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

        def whole_map(d: Reading) -> ProbabilityMap:
            weights: Weights = d.weights
            return weights.map_of() if d.is_network else ProbabilityMap(partial(chances, d), WINDOW)

        self.derive("chances", whole_map)
        self.add_plot("map", MAP, WINDOW, Axes("axes", Maths("x_1"), Maths("x_2"), grid=False))
        self.put("map.shading", lambda d: _shading(d.chances), depth=BACK - 1, hidden=True)
        self.put("map.high", high, depth=BACK - 1, hidden=True)
        self.put("map.sides", sides, hidden=True)
        self.put("map.lines", lines, hidden=True)
        self.put("map.boundary", lambda d: [d.chances.boundary()], depth=STEP, hidden=True)
        self.put("wrong", wrong, hidden=True)
        self.put("moons", class_dots(self.view.to_page(moons.x), moons.y, 16), depth=BALL)
        self.put("key", class_key((Phrase("network.dots"), Phrase("network.triangles")), (320, BELOW + 8)))

    def _put_diagram(self) -> None:
        def links(d: Reading) -> Iterator[Shape]:
            for start, weight in zip(INPUTS, self.straight.points[int(d.fitted), 1:], strict=True):
                yield _link(start, OUTPUT, weight, 1 - ramp(d.units, 0, 0.4))
            for index, box in enumerate(_unit_boxes(d.units)):
                shown, y = ramp(d.units, index, index + 1), box.centre[1]
                for start, weight in zip(INPUTS, d.weights.hidden[index, 1:], strict=True):
                    yield _link(start, between(start, (box.left, y), shown), weight, shown)
                yield _link((box.right, y), OUTPUT, 1, shown)

        def votes(d: Reading) -> Iterator[Shape]:
            """Each weight has the colour of the class that its unit votes for."""
            for index, box in enumerate(_unit_boxes(d.units)):
                start, weight = (box.right, box.centre[1]), float(d.weights.output[index + 1])
                colour, shown = CLASS_STYLES[weight >= 0].colour, ramp(d.units, index + 0.5, index + 1)
                yield replace(_link(start, OUTPUT, weight, shown), colour=colour)
                at = start[0] + 66, start[1] + float(np.interp(start[1] - OUTPUT[1], (0, 90), (-28, 12)))
                number = Numeral(weight, decimals=1)
                yield Text(f"vote{index}", number, at, 38, 0.5, True, colour=colour, opacity=shown)

        def units(d: Reading) -> Iterator[Shape]:
            """Each is a small copy of the map."""
            for index, (box, unit_map) in enumerate(zip(_unit_boxes(d.units), d.unit_maps, strict=True)):
                shown, view = ramp(d.units, index + 0.5, index + 1), Viewport(box, WINDOW)
                for band in _high_side(unit_map, 3):
                    yield replace(band, points=view.to_page(band.points), opacity=shown)
                yield Line("frame", box.outline(), 3, colour=UNIT, opacity=shown)
                name, at = Maths(f"h_{index + 1}"), (box.left + 12, box.top + 40)
                yield Text(f"name{index}", name, at, 38, halo=True, opacity=shown * ramp(d.units, 1, 2))

        def nodes(d: Reading) -> Iterator[Shape]:
            for name, at in zip(("x_1", "x_2", "hat(y)"), (*INPUTS, OUTPUT), strict=True):
                yield Dot("node", at, 84, hollow=True)
                yield Text(name, Maths(name), at, 46, 0.5, True, (0, -4))
            if d.units:
                words = Term("network.unit_label") if d.units < 1.5 else Phrase("network.units")
                top, shown = _unit_boxes(d.units)[0].top, ramp(d.units, 0.5, 1)
                yield Text("name", words, (MIDDLE, top - 20), 40, 0.5, colour=UNIT, opacity=shown)

        self.put("diagram.links", links)
        self.put("diagram.votes", votes, depth=0.5, hidden=True)
        self.put("diagram.units", units, depth=2)
        self.put("diagram.nodes", nodes, depth=NOTES)

    def _put_words(self) -> None:
        def progress(d: Reading) -> Iterator[Shape]:
            loss = Numeral(float(self.run.losses[d.reached]), decimals=2)
            yield from step_count(d.reached, (SIDE.left + 60, BELOW - 40), 0)
            yield from reading("loss", Phrase("network.loss"), loss, (MIDDLE + 40, BELOW - 40))

        total, weights = "w_1 x_1 + w_2 x_2 + b", int(self.loss.network.weight_mask().sum())
        size = Phrase("network.size", weights=weights, biases=self.loss.dimension - weights)
        for name, content, y, colour in (
            ("logistic", Phrase("network.logistic"), 320, "ink"),
            ("formula", Maths(f"h = tanh({total})"), BELOW - 40, UNIT),
            ("two", Maths("z = h_1 + h_2 - 1"), BELOW - 40, "ink"),
            ("three", Maths("z = h_1 + h_2 + h_3"), BELOW - 40, "ink"),
            ("size", size, BELOW - 40, "ink"),
            ("settings", Phrase("network.settings", lr=self.run.lr), 140, "muted"),
            ("name", Term("network.network_label"), 140, "ink"),
        ):
            self.put(name, Text(name, content, (MIDDLE, y), 46, 0.5, fit=720, colour=colour), hidden=True)
        at = SIDE.right + 10, OUTPUT[1] + 230
        self.put(
            "output", Text("name", Phrase("network.logistic"), at, 36, 1, fit=230, wrap=True), hidden=True
        )
        merged = Maths(f"z = {_terms(BY_HAND.sum(axis=0))}")
        self.put("merged", Text("sum", merged, (SIDE.left + 24, 770), 52, colour="ball"), hidden=True)
        self.put("progress", progress, hidden=True)
        self.settle([self.fade_in("logistic")])

    def _put_landscape(self) -> None:
        plane = put_landscape(self, "land", SIDE, [self.run], [Style("ball", "circle")]).plane
        start = point(plane.project(self.run.points)[0])
        name = Text("name", Phrase("network.start"), start, 38, 0.5, offset=(0, -36), halo=True)
        self.put("land.start", (Dot("start", start, 24, hollow=True, colour="ball"), name), depth=STEP)
        self.put("land.axes", Axes("axes", up=Phrase("network.up"), grid=False), depth=BACK)
        across = Text("across", Phrase("network.across"), (SIDE.centre[0], BELOW), 34, 0.5, colour="muted")
        shadow = Text("shadow", Phrase("network.shadow"), (SIDE.right, SIDE.top - 20), 34, 1, colour="ball")
        term = Text("term", Term("network.landscape_label"), (MIDDLE, 120), 46, 0.5, fit=720, colour="curve")
        self.put("term", (term, across))
        self.put("shadow", shadow)
        self.hide("land", "land.signs", "land.trail0", "land.start", "term", "shadow")

    def _put_starts(self, name: str, tried: Attempts) -> None:
        """A small map for each start, on two lines."""
        moons, across = tried.loss.training, (len(tried.runs) + 1) // 2
        pitch, places = 1680 / across, (divmod(index, across) for index in range(len(tried.runs)))
        width = min(380, pitch - 20)
        size = width, width * MAP.height / MAP.width
        boxes = [Box.centred((120 + pitch * (x + 0.5), 376 + 362 * y), *size) for y, x in places]
        views = [Viewport(box, WINDOW) for box in boxes]

        def boundaries(d: Reading) -> Iterator[Shape]:
            step = int(d[f"{name}_step"])
            yield from step_count(step, (960, 210))
            for index, (run, box, view) in enumerate(zip(tried.runs, boxes, views, strict=True)):
                line = ProbabilityMap(partial(tried.loss.predict, run.points[step]), WINDOW).boundary()
                yield replace(line, name=f"boundary{index}", points=view.to_page(line.points), width=5)
                wrong, at = count_wrong(tried.loss, run.points[step]), (box.centre[0], box.bottom + 40)
                colour = "curve" if wrong else "muted"
                yield from reading(f"wrong{index}", Phrase("network.missed"), Numeral(wrong), at, 0.5, colour)

        title = Phrase("network.row", units=tried.loss.network.hidden[0])
        frames = (Line("frame", box.outline(), 2, colour="muted") for box in boxes)
        dots = (dot for view in views for dot in class_dots(view.to_page(moons.x), moons.y, 9))
        self.add_dials(**{f"{name}_step": 0.0})
        self.put(f"{name}.maps", (Text("name", title, (boxes[0].left, 210), 44, colour=UNIT), *frames, *dots))
        self.put(f"{name}.boundaries", boundaries)
        self.hide(name)


def _lowness(unit: Array, x: Array) -> Array:
    return np.asarray((1 - np.tanh(unit[0] + x @ unit[1:])) / 2)


def _in_turn(share: float, index: int, count: int) -> float:
    return ramp(share * count, index, index + 1)


def _terms(unit: Array) -> str:
    """A unit's weighted sum, as maths."""
    bias, first, second = unit.tolist()
    return f"{first:g} x_1 {second:+g} x_2" + f" {bias:+g}" * bool(bias)


def _shading(chances: ProbabilityMap) -> Iterator[Area]:
    """The faintest band is deepened, since a vote of one is only 73% sure."""
    return (
        replace(band, tint=0.08 + 0.6 * band.tint) for band in chances.shading() if isinstance(band, Area)
    )


def _unit_boxes(count: float) -> list[Box]:
    """They shrink and close up as more are added."""
    height = float(np.interp(count, (1, 3), (200, 160)))
    places = OUTPUT[1] + 1.15 * height * (np.arange(np.ceil(count)) - max(count - 1, 0) / 2)
    return [Box.centred((MIDDLE, y), height * MAP.width / MAP.height, height) for y in places.tolist()]


def _high_side(unit_map: ProbabilityMap, strength: float) -> Iterator[Area]:
    """Its bands come first, so the rest need not be traced."""
    for band in unit_map.shading((Style(UNIT, "circle"), Style("paper", "circle"))):
        if not isinstance(band, Area) or band.colour != UNIT:
            return
        yield replace(band, tint=strength * band.tint)


def _link(start: Point, end: Point, weight: float, opacity: float) -> Line:
    return Line("link", (start, end), 1.5 + min(1.3 * abs(weight), 8), colour="muted", opacity=opacity)
