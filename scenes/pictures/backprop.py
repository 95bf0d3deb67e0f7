"""A model as a chain of links, with a nudge that travels forward and slopes that multiply backward."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core import Trace
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Viewport, Window, point
from gd_video import Board
from gd_video.picture import BACK, Move, Reading, extent, grow, side_by_side, step_count, take_steps

NAMES = "w_1", "z", "h", "hat(y)", "L"
RULES = "z = w_1 x", "h = tanh(z)", "hat(y) = w_2 h", "L = (hat(y) - y)^2"
SLOPES = "x", "1 - h^2", "w_2", "2(hat(y) - y)"
#: A nudge, and the width of a magnified graph.
NUDGE, CLOSE = 0.001, 0.0045
#: The long chain's slopes: from each weight into the chain, and from there along it.
OWN, ALONG = (5, 7, 6, 9), (3, 0.5, 4, 2)
#: The links of that chain, and of one that is only counted.
LINKS, MANY = len(ALONG), 1000
COLUMNS, MIDDLES = range(190, 1731, 385), range(382, 1538, 385)
CHAIN, BACKWARD, W2, BY_W2 = 296, 560, (1150, 178), (1080, 780)
BESIDE_THE_STEP, BESIDE_THE_CYCLE = Box(1100, 490, 1780, 870), Box(150, 220, 900, 860)


class Pass(NamedTuple):
    """The value at each node from w₁ to the loss, and the slope of each link between them."""

    values: tuple[float, ...]
    slopes: tuple[float, ...]


def forward(w1: float, w2: float, x: float, y: float) -> Pass:
    h = math.tanh(w1 * x)
    return Pass((w1, w1 * x, h, w2 * h, (w2 * h - y) ** 2), (x, 1 - h**2, w2, 2 * (w2 * h - y)))


def multiplications(links: int) -> tuple[int, int]:
    """With a weight at each link: those of a trip for each weight, and those of one trip backward."""
    return links + links * (links + 1) // 2, 2 * links


class ChainBoard(Board):
    """Most dials count the links that something has crossed. `weight` is the one that is nudged."""

    def __init__(self, run: Trace, x: float, y: float) -> None:
        super().__init__()
        self.run, self.runs, self.x, self.y = run, (run,), x, y
        self.flow = forward(*point(run.points[0]), x, y)
        nudged = (forward(*point(run.points[0] + move), x, y).values for move in NUDGE * np.eye(2))
        #: What a nudge of each weight does to each node. In the second, w₂ stands in the place of h.
        self.changes = [np.subtract(values, self.flow.values) / NUDGE for values in nudged]
        self.changes[1][2] = 1
        #: The first step at which the derivative by w₂ is positive.
        self.turning = int(np.argmax(run.gradients[:, 1] > 0))
        self.plots = [f"link{index}" for index in range(4)]
        counts = "framed built traced zoom passed trips column merged compared back branch"
        counts += " sketched missed taken cycled lifted checked"
        self.add_dials(**dict.fromkeys(counts.split(), 0.0), forward=-1.0, weight=0)
        for index, plot in enumerate(self.plots):
            self.add_plot(plot, _whole_box(index), partial(self._window, index), hidden=True)
            self.put(f"{plot}.axes", partial(_axes, index), depth=BACK)
            self.put(f"{plot}.graph", partial(self._graph, index))
        self.derive("now", lambda d: forward(*point(run.points[round(d.taken)]), x, y))
        self.add_plot(
            "fit",
            Box(150, 220, 1000, 840),
            Window(0, 3, -1.2, 1.4),
            Axes("axes", Maths("x"), Maths("hat(y)"), grid=False),
        )
        self.put("fit.curve", self._fit)
        self.put("model.rule", _text("rule", Maths("hat(y) = w_2 tanh(w_1 x)"), (1470, 250), 72, "ball"))
        z, axes = np.linspace(-3, 3, 60), Axes("axes", up=Maths("tanh"), grid=False)
        self.add_plot("squash", Box(1250, 600, 1720, 840), Window(-3, 3, -1.2, 1.2), axes)
        self.put("squash.curve", Line("curve", np.column_stack([z, np.tanh(z)])))
        weights = Maths("w_1 = {first}, quad w_2 = {second}", first=run.points[0, 0], second=run.points[0, 1])
        self.put("model.weights", _text("weights", weights, (1470, 350), 52))
        self.put("model.loss", _text("loss", Maths(RULES[3]), (1470, 460), 72, "curve"), hidden=True)
        self.put("formula", _formula, hidden=True)
        self.put("long.chain", _long_chain)
        self.put("long.tiles", _tiles)
        self.put("counts", _counts)
        self.put("same", _same, hidden=True)
        self.put("chain", self._chain)
        self.put("nudges", self._nudges)
        self.put("unit", _text("unit", Phrase("backprop.unit"), (90, 190), 42, "ball", align=0), hidden=True)
        self.put("turned", _turned(), hidden=True)
        check = Phrase("backprop.check", change=NUDGE * self.changes[0][4])
        self.put("check", _text("check", check, (1842, 216), 40, "curve", align=1), hidden=True)
        self.put("nudged", _nudged, depth=BACK, hidden=True)
        self.put("cycle", self._cycle, hidden=True)
        self.put("back", self._back)
        self.put("long.columns", _columns, depth=1, hidden=True)
        name = _text("name", Term("backprop.term"), (1830, 896), 44, "slope", align=1)
        self.put("backward", (name, Arrow("way", (1830, 836), (1570, 836), colour="slope")))
        self.put("rule", _chain_rule())
        self.put("shared", Line("frame", Box(1440, 798, 1634, 934).outline(), 5))
        self.hide("long", "counts", "chain", "nudges", "back", "backward", "rule", "shared")

    @property
    def view(self) -> Viewport:
        return self.read("link0").view

    def train(self, seconds: float) -> Move:
        return take_steps(self, self.run.steps, seconds, "taken", 1.5, BESIDE_THE_CYCLE)

    def name_the_forward_pass(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield (name := _text("name", Term("backprop.forward_pass"), (90, 190), 44, "ink", share, 0))
            yield Arrow("way", (left := extent(name).right + 30, 190), (left + 260 * share, 190))

        return grow(self, "onward", draw, 1.0)

    def look_closely(self, seconds: float) -> Move:
        return self.to(seconds, zoom=1.0, **{f"link{index}_box": _close_box(index) for index in range(4)})

    def show_slopes(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, slope in enumerate(self.flow.slopes):
                x, shown = MIDDLES[index], ramp(4 * share, index, index + 1)
                parts = Phrase("backprop.slope"), Maths(SLOPES[index])
                yield from side_by_side(
                    parts, (x, 840), 0.5, size=40, prefix=f"{index} ", opacity=shown, colour="slope"
                )
                yield _text(f"slope{index}", _number("", slope), (x, 892), 52, "slope", shown)

        return grow(self, "slopes", draw, seconds)

    def multiply(self, weight: int, seconds: float) -> Move:
        """A weight's derivative as a product, with each slope under its link."""
        values, slopes = self.flow
        factors, y = (values[2], slopes[3]) if weight else slopes, 900 - 68 * weight
        places = MIDDLES[-len(factors) :]
        parts = [(Maths(f"{_by(f'w_{weight + 1}')} ="), places[0] - 205, "slope")]
        for index, (factor, x) in enumerate(zip(factors, places, strict=True)):
            parts += [(Maths("times"), x - 192, "ink")] if index else []
            parts.append((_number("", factor, "()"), x, "slope"))
        parts.append((_number("=", self.run.gradients[0, weight]), 1755, "slope"))

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, (part, x, colour) in enumerate(parts):
                shown, at = ramp(len(parts) * share - index, 0, 1), (x, y - 140 * d.lifted)
                yield _text(f"part{index}", part, at, 48, colour, shown)

        return grow(self, f"product{weight}", draw, seconds)

    def check_a_box(self, seconds: float) -> Move:
        """Nudge the long chain's third value, and follow the change to the loss."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for k in range(2, LINKS + 1):
                change = Maths("{n:+.3f}", n=NUDGE * math.prod(ALONG[2:k]))
                shown = ramp(4 * share - k + 2, 0, 0.6)
                yield _text(f"change{k}", change, (_node_x(k, d), 226), 52, "ball", shown)
            shown, box = ramp(share, 0, 0.15), Box.centred((_node_x(2, d), 440), 186, 128)
            yield Line("box", box.outline(), 9, colour="ball", opacity=shown)
            words = Phrase("backprop.checked", first=ALONG[2], second=ALONG[3], change=math.prod(ALONG[2:]))
            yield _text("checked", words, (960, 820), 52, "ball", ramp(share, 0.75, 1))

        return grow(self, "meaning", draw, seconds)

    def write_the_step(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (old, new) in enumerate(self.run.points[:2].T.tolist()):
                rule = f"w_{index + 1} <- {{old}} - {{lr}} times slope({{g:()3}}) = ball({{new:.3f}})"
                line = Maths(rule, old=old, lr=self.run.lr, g=self.run.gradients[0, index], new=new)
                shown = ramp(2 * share, index, index + 1)
                yield _text(f"line{index}", line, (90, 560 + 90 * index), 52, shown=shown, align=0)

        fall = Phrase("backprop.fall", before=self.run.losses[0], after=self.run.losses[1])
        self.put("fall", _text("fall", fall, (90, 780), 52, "curve", align=0), hidden=True)
        return grow(self, "update", draw, 2.4)

    def _fit(self, d: Reading) -> Iterator[Shape]:
        """The model's curve, which glides from one step's weights to the next's."""
        w1, w2 = (np.interp(d.taken, range(self.run.steps + 1), way) for way in self.run.points.T)
        x, guess = np.linspace(0, 3 * d.sketched, 80), w2 * math.tanh(w1 * self.x)
        if d.taken:
            heights = self.run.points[0, 1] * np.tanh(self.run.points[0, 0] * x)
            yield Line("before", np.column_stack([x, heights]), 3, dashed=True, colour="muted")
            words, at = Phrase("backprop.before"), (x[16], heights[16])
            yield Text("start", words, at, 36, 0.5, offset=(-10, 56), colour="muted")
        points = np.column_stack([x, w2 * np.tanh(w1 * x)])
        yield Line("curve", points, 7, colour="ball", opacity=float(d.sketched > 0))
        error = (self.x, self.y), between((self.x, self.y), (self.x, guess), d.missed)
        yield Line("error", error, 6, colour="curve", opacity=float(d.missed > 0))
        yield Dot("target", (self.x, self.y), 28)
        yield Text("name", Phrase("backprop.target"), (self.x, self.y), 40, 0.5, offset=(0, -30))

    def _link(self, index: int, weight: int) -> tuple[float, Callable[[float], float]]:
        """A link's input, and its function. To a nudge of w₂, the third link is a function of w₂."""
        values, w2 = self.flow.values, float(self.run.points[0, 1])
        if index == 2:
            return (w2, lambda w: w * values[2]) if weight else (values[2], lambda h: w2 * h)
        functions = {0: lambda w: w * self.x, 1: math.tanh, 3: lambda guess: (guess - self.y) ** 2}
        return values[index], functions[index]

    def _window(self, index: int, d: Reading) -> Window:
        """The scales are equal, and close up they are the same for every link."""
        whole = Window.centred((self.y, 2) if index == 3 else (0, 0), 5, 5)
        at, f = self._link(index, d.weight)
        across, up = self.changes[d.weight][index : index + 2]
        centre = at + NUDGE * (across / 2 + math.copysign(0.45, across)), f(at) + NUDGE * up / 2
        return whole.towards(Window.centred(centre, CLOSE, CLOSE), d.zoom**2.5)

    def _graph(self, index: int, d: Reading) -> Iterator[Shape]:
        (at, f), window = self._link(index, d.weight), d.view.window
        inputs = np.linspace(window.left, window.left + d.traced * window.width, 60).tolist()
        yield Line("graph", np.array([(value, f(value)) for value in inputs]), colour="curve")
        yield Dot("point", (at, f(at)), 22, opacity=ramp(d.forward - index, 0.3, 0.7))
        yield Line("frame", window.outline(), 2, opacity=d.zoom / 2)
        across, shown = "w_2" if d.weight and index == 2 else NAMES[index], ramp(d.zoom, 0.9, 1)
        for name, at_edge, offset in (
            (across, (window.centre[0], window.bottom), (0, 22)),
            (NAMES[index + 1], (window.left, window.centre[1]), (-20, 0)),
        ):
            size, colour = (48, "ball") if name == "w_2" else (36, "muted")
            yield Text(name, Maths(name), at_edge, size, 0.5, True, offset, colour=colour, opacity=shown)

    def _chain(self, d: Reading) -> Iterator[Shape]:
        for index, (name, x) in enumerate(zip(NAMES, COLUMNS, strict=True)):
            shown, known = ramp(d.built - index, -0.4, 0), ramp(d.forward - index, -0.3, 0)
            yield from _node(name, (x, CHAIN), d.now.values[index], shown, known)
        for index, rule in enumerate(RULES):
            start, end = (COLUMNS[index] + 118, CHAIN), (COLUMNS[index + 1] - 118, CHAIN)
            drawn, flown = ramp(d.built - index, 0, 0.7), d.forward - index
            yield Arrow(f"link{index}", start, between(start, end, drawn), 5)
            yield _text(f"rule{index}", Maths(rule), (MIDDLES[index], CHAIN + 80), 42, shown=drawn)
            yield Dot("value", between(start, end, flown), 24, opacity=float(0 < flown < 1))
        shown = ramp(d.built, 2, 2.7)
        yield from _node("w_2", W2, d.now.slopes[2], shown, ramp(d.forward, -0.3, 0))
        yield Arrow("branch", (W2[0] + 24, W2[1] + 44), (COLUMNS[3] - 118, CHAIN - 26), 5, opacity=shown)

    def _cycle(self, d: Reading) -> Iterator[Shape]:
        """A step of training, as a loop with a pulse going round it."""
        step = round(d.taken)
        yield from step_count(step, (BESIDE_THE_CYCLE.right, BESIDE_THE_CYCLE.top), 1)
        for index in range(2):
            name, y = f"w_{index + 1}", 280 + 64 * index
            for label, value, at, colour in (
                (name, self.run.points[step, index], (1220, y), "ink"),
                (_by(name), self.run.gradients[step, index], (1220, y + 460), "slope"),
            ):
                parts = Maths(f"{label} ="), Numeral(float(value), decimals=2)
                yield from side_by_side(parts, at, 0.5, size=44, prefix=f"{label} ", colour=colour)
        parts = Maths("L ="), Numeral(float(self.run.losses[step]), decimals=2)
        yield from side_by_side(parts, (1715, 576), 0.5, size=44, prefix="L ", colour="curve")
        parts = Maths("h ="), Numeral(d.now.values[2], decimals=2)
        yield from side_by_side(parts, (1715, 508), 0.5, size=44, prefix="h ")
        legs = (
            (Box(1030, 220, 1410, 376), (1420, 310), (1700, 438), "ink", "onward", (1660, 300)),
            (Box(1590, 448, 1840, 606), (1700, 616), (1420, 746), "curve", "backward_name", (1670, 780)),
            (Box(1030, 680, 1410, 836), (1220, 670), (1220, 386), "slope", "downhill", (1130, 528)),
        )
        for index, (box, start, end, frame, key, at) in enumerate(legs):
            colour, flown = ("ink", "slope", "ball")[index], d.cycled - index
            yield Line("frame", box.outline(), 3.5, colour=frame)
            yield Arrow(f"leg{index}", start, end, 7, colour=colour)
            yield _text(key, Phrase(f"backprop.{key}"), at, 42, colour)
            yield Dot("pulse", between(start, end, flown), 34, colour=colour, opacity=float(0 < flown < 1))

    def _nudges(self, d: Reading) -> Iterator[Shape]:
        """Each link's output swings over to be the next one's input, and keeps its length."""
        changes, first, corner = self.changes[d.weight], 2 * d.weight, None
        labels = [_number("", change, "+") for change in changes]
        for index in range(first, min(math.ceil(d.passed), 4)):
            view, (at, f) = Viewport(_close_box(index), d[f"link{index}"]), self._link(index, d.weight)
            across, up = NUDGE * view.scale[0] * changes[index : index + 2]
            start, swung = point(view.to_page((at, f(at)))), ease(d.passed - index, 0, 0.55)
            tail, angle = between(corner or start, start, swung), math.pi / 2 * (1 - swung) * bool(corner)
            way = np.array((math.cos(angle), -math.sin(angle))) * (1 if corner else swung)
            yield Arrow(f"in{index}", tail, point(tail + across * way), 6, colour="ball")
            corner, risen = (start[0] + across, start[1]), ease(d.passed - index, 0.6, 1)
            yield Arrow(f"out{index}", corner, (corner[0], corner[1] - risen * up), 6, colour="ball")
            under = start[0] + across / 2 + math.copysign(36, across), start[1] + math.copysign(30, up)
            beside = corner[0] + math.copysign(16, across), corner[1] - 0.3 * up
            yield _text(f"from{index}", labels[index], under, 36, "ball", ramp(swung, 0.9, 1))
            clear = ramp(abs(d.passed - index - 1.25), 0.2, 0.25) if index < 3 else 1  # of the swinging arrow
            yield _text(f"to{index}", labels[index + 1], beside, 38, "ball", risen * clear, across < 0)

    def _back(self, d: Reading) -> Iterator[Shape]:
        """Under each node, the loss's derivative by it: the running product of the slopes to its right."""
        (values, slopes), total = d.now, 1.0
        yield from _derivative("L", (COLUMNS[4], BACKWARD), total, 1)
        for index in (3, 2, 1, 0):
            drawn, total, x = ramp(d.back + index - 3, 0, 1), total * slopes[index], MIDDLES[index]
            start, end = (x + 92, BACKWARD), (x - 92, BACKWARD)
            yield from _times(f"link{index}", start, end, slopes[index], (x, BACKWARD + 48), drawn)
            rule = between((x, CHAIN + 130), (x, BACKWARD - 46), ease(drawn, 0, 0.5))
            yield _text(f"rule{index}", Maths(SLOPES[index]), rule, 40, "slope", ramp(drawn, 0, 0.3))
            yield from _derivative(NAMES[index], (COLUMNS[index], BACKWARD), total, drawn)
        start, end = (COLUMNS[3] - 40, BACKWARD + 72), (BY_W2[0] + 102, BY_W2[1] - 20)
        yield from _times("branch", start, end, values[2], (COLUMNS[3] - 20, BY_W2[1] - 46), d.branch)
        yield _text("branch rule", Maths("h"), (COLUMNS[3] - 134, BY_W2[1] - 112), 40, "slope", d.branch)
        yield from _derivative("w_2", BY_W2, values[2] * slopes[3], d.branch)


def _formula(d: Reading) -> Iterator[Shape]:
    """The loss written out, with a frame round each result on the way to it."""
    parts = [Maths(part) for part in ("L =", "\\(", "w_2", "tanh \\(", "w_1 x", "\\)", "- thin y \\)^2")]
    spread = 56 * ease(d.framed, 0, 0.6)
    row = side_by_side(parts, (1000, 680), 0.5, size=84)
    gaps = np.cumsum((0, 0, -22, -10, -22, -22, -8)) + spread * np.arange(-3, 4)
    texts = [replace(text, at=(1000 + gap, 680)) for text, gap in zip(row, gaps.tolist(), strict=True)]
    yield from texts
    for index, (first, last) in enumerate(((4, 4), (3, 5), (2, 5), (1, 6))):
        right = extent(texts[last]).right + (44 if index == 2 else 20)
        box = Box(extent(texts[first]).left - 22, 600 - 24 * index, right, 765 + 54 * index)
        yield Line("frame", box.outline(), 3, colour="muted", opacity=ramp(d.framed - index, 0.4, 1))
        at = box.right - 32, box.bottom - 30
        yield _text(f"name{index}", Maths(NAMES[index + 1]), at, 46, shown=ramp(d.built - index, 0.4, 1))


def _chain_rule() -> Iterator[Shape]:
    """Each slope as a book would write it."""
    yield Text("name", Term("backprop.rule"), (90, 190), 56, middle=True, colour="slope")
    yield _text("equals", Maths("display((partial L) / (partial w_1)) ="), (MIDDLES[0] - 205, 570), 60)
    for index, x in enumerate(MIDDLES):
        slope = Maths(f"display((partial {NAMES[index + 1]}) / (partial {NAMES[index]}))")
        yield _text(f"link{index}", slope, (x, 570), 60)
        yield _text(f"times{index}", Maths("times"), (x - 192, 570), 48, shown=bool(index))


def _nudged(d: Reading) -> Iterator[Shape]:
    at = W2 if d.weight else (COLUMNS[0], CHAIN)
    yield Area("weight", Box.centred(at, 224, 76).outline(), 0.25, colour="ball")
    if d.weight:
        parts = Phrase("backprop.against"), Maths("h")
        yield from side_by_side(parts, (900, 590), 1, size=52, colour="slope")


def _axes(index: int, d: Reading) -> Iterator[Shape]:
    yield Axes("axes", up=Maths(NAMES[index + 1]))
    foot = d.view.window.centre[0], d.view.window.bottom
    yield Text("across", Maths(NAMES[index]), foot, 38, 0.5, offset=(0, 84), colour="muted")


def _long_chain(d: Reading) -> Iterator[Shape]:
    for k in range(LINKS):
        x, own, along = _node_x(k, d), *(Phrase("backprop.slope_of", n=slopes[k]) for slopes in (OWN, ALONG))
        # A slope's name goes when its multiplier has merged, and comes back where the checking nudge passes.
        named = 1 - ramp(d.merged - (LINKS - 1 - k), 0.6, 1)
        yield _text(f"w{k}", Maths(f"u_{k + 1}"), (x, 160), 44, shown=1 - d.checked)
        yield Arrow("own", (x, 190), (x, 264), 4, opacity=1 - d.checked)
        yield _text(f"own{k}", own, (x + 14, 212), 38, "slope", named, 0)
        yield Arrow("link", (x + 50, 300), (_node_x(k + 1, d) - 50, 300), 4)
        yield _text(f"along{k}", along, (_node_x(k + 0.5, d), 332), 38, "slope", named + d.checked * (k > 1))
        yield Line("node", Box.centred((x, 300), 88, 64).outline(), 3.5)
        yield _text(f"h{k}", Maths(f"a_{k + 1}"), (x, 300), 42)
    yield _text("loss", Maths("L"), (_node_x(LINKS, d), 300), 52, "curve")
    yield _text("key", Phrase("backprop.key"), (1840, 80), 38, "muted", align=1)


def _turned() -> Iterator[Shape]:
    """Marks on h and on the derivative whose sign it sets."""
    for box in (Box(1596, 464, 1834, 526), Box(1036, 762, 1404, 826)):
        yield Area("mark", box.outline(), 0.2, colour="ball")
    yield _text("why", Maths(f"{_by('w_2')} = h times {SLOPES[3]}"), (1030, 890), 48, "slope", align=0)


def _tiles(d: Reading) -> Iterator[Shape]:
    """A row of multiplications for each weight. From the right, each column's copies merge into one."""
    apart, begun = 1 - ramp(d.merged, 0, 0.3), ramp(d.merged, 0.3, 0.6)
    for k in range(LINKS):
        x, y, turn = _node_x(k, d), 404 + 80 * k, d.merged - (LINKS - 1 - k)
        if 0 < (gone := d.trips - k) < 1:
            head = between((x, 300), (_node_x(LINKS, d) - 40, 300), gone)
            yield Line("trip", ((x, 190), (x, 300), head), 16, colour="ball", opacity=0.3)
        moved, joined, running = ease(turn, 0, 0.7), ramp(turn, 0.6, 1), math.prod(ALONG[k:])
        for row in range(k, -1, -1):
            shown = ramp(d.trips - row, (k - row) / (LINKS - row), (k + 1 - row) / (LINKS - row))
            at, copy = (_node_x(k + 0.5, d), 404 + 80 * row * (1 - moved)), ramp(moved, 0.1, 0.6) * bool(row)
            yield _text(f"along {k} {row}", _number("times", ALONG[k]), at, 44, "slope", shown * (1 - copy))
        shown, result = ramp(gone, 0, 0.1), _number(f"{_by(f'u_{k + 1}')} =", OWN[k] * running)
        at = between((x, y), (x - 54, 538), moved)
        yield _text(f"own {k}", _number("times", OWN[k]), at, 44, "slope", shown)
        yield _text(f"nudge{k}", Maths("1"), (x - 58, y), 44, "ball", shown * apart)
        yield _text(f"trip{k}", result, (_node_x(LINKS, d), y), 44, "ink", ramp(gone, 0.9, 1) * apart, 0)
        yield Arrow("back", (_node_x(k + 1, d) - 95, 440), (x + 95, 440), 5, colour="slope", opacity=joined)
        yield from _derivative(f"a_{k + 1}", (x, 440), running, joined)
        yield Arrow("branch", (x, 506), (x, 574), 5, colour="slope", opacity=joined)
        yield from _derivative(f"u_{k + 1}", (x, 640), OWN[k] * running, ramp(turn, 0.75, 2))
    yield from _derivative("L", (_node_x(LINKS, d), 440), 1, begun)
    yield _text("itself", Phrase("backprop.itself"), (1840, 546), 34, "muted", ramp(d.merged, 0.8, 1), 1)


def _same(d: Reading) -> Iterator[Shape]:
    """Under each weight's derivative, what its own trip gave."""
    for k in range(LINKS):
        words = Phrase("backprop.same", n=round(OWN[k] * math.prod(ALONG[k:])))
        yield _text(f"same{k}", words, (_node_x(k, d), 750), 38, "muted")


def _columns(d: Reading) -> Iterator[Shape]:
    """A band over the copies of each slope."""
    for k in range(1, LINKS):
        band = Box(_node_x(k, d) + 88, 366, _node_x(k, d) + 216, 442 + 80 * k)
        yield Area("band", band.outline(), colour="slope", opacity=0.16 * ramp(d.column, k - 1, k))


def _counts(d: Reading) -> Iterator[Shape]:
    both, many = ramp(d.compared, 0.4, 1), ramp(d.compared, 1, 2)
    done = sum(round(ramp(d.trips - row, 0, 1) * (LINKS + 1 - row)) for row in range(LINKS))
    yield Line("rule", ((300, 796), (1180 + 380 * many, 796)), 2, colour="muted")
    yield _text("title", Phrase("backprop.count"), (300, 764), 40, "muted", align=0)
    yield _text("slow", Phrase("backprop.separately"), (300, 836), 46, align=0)
    yield _text("quick", Term("backprop.term"), (300, 902), 46, "slope", both, 0)
    for links, x, shown in ((LINKS, 1180, 1.0), (MANY, 1560, many)):
        slow, quick = multiplications(links)
        yield _text(f"of{links}", Phrase("backprop.weights", count=links), (x, 764), 40, "muted", shown, 1)
        yield _text(f"slow{links}", Numeral(slow if links == MANY else done), (x, 836), 52, "ink", shown, 1)
        yield _text(f"quick{links}", Numeral(quick), (x, 902), 52, "slope", shown * both, 1)


def _node_x(k: float, d: Reading) -> float:
    """The chain spreads into the room that the trips' results leave."""
    return 190 + (300 + 85 * ease(d.merged, 0.1, 0.6)) * k


def _node(name: str, at: Point, value: float, shown: float, known: float) -> Iterator[Shape]:
    colour = "curve" if name.startswith("L") else "ink"
    yield Line("node", Box.centred(at, 224, 76).outline(), 3.5, colour=colour, opacity=shown)
    yield _text(name, Maths(name), at, 44, colour, shown * (1 - ramp(known, 0, 0.5)))
    yield _text(f"{name} is", _number(f"{name} =", value), at, 40, colour, ramp(known, 0.5, 1))


def _derivative(name: str, at: Point, value: float, drawn: float) -> Iterator[Shape]:
    outline, shown = Box.centred(at, 186, 128).outline(), ramp(drawn, 0.6, 1)
    yield Area("fill", outline, 0.16 if name[0] in "wu" else 0.0, colour="slope", opacity=shown)
    yield Line("node", outline, 3.5, colour="slope", opacity=shown)
    yield _text(f"by {name}", Maths(_by(name)), (at[0], at[1] - 28), 40, "slope", shown)
    yield _text(f"by {name} is", _number("", value), (at[0], at[1] + 32), 46, "ink", shown)


def _times(name: str, start: Point, end: Point, slope: float, at: Point, drawn: float) -> Iterator[Shape]:
    yield Arrow(
        name, start, between(start, end, ramp(drawn, 0, 0.7)), colour="slope", opacity=ramp(drawn, 0.1, 0.2)
    )
    yield _text(f"{name} slope", _number("times", slope, "()"), at, 37, "slope", ramp(drawn, 0, 0.4))


def _whole_box(index: int) -> Box:
    return Box.centred((MIDDLES[index] + 14, 630), 276, 276)


def _close_box(index: int) -> Box:
    return Box.centred((MIDDLES[index], 578), 320, 320)


def _by(name: str) -> str:
    return f"partial L slash partial {name}"


def _number(before: str, value: float, style: str = "") -> Maths:
    """Two decimals, unless fewer are exact."""
    decimals = "" if math.isclose(value, round(value, 1)) else ".2f"
    return Maths(f"{before} {{n:{style}{decimals}}}".replace(":}", "}"), n=value)


def _text(
    name: str, text: Content, at: Point, size: int, colour: str = "ink", shown: float = 1, align: float = 0.5
) -> Text:
    return Text(name, text, at, size, align, middle=True, colour=colour, opacity=shown)
