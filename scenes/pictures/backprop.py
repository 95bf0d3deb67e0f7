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
from gd_video.picture import BACK, Move, Reading, box_result, extent, grow, side_by_side

NAMES = "w_1", "z", "h", "hat(y)", "L"
RULES = "z = w_1 x", "h = tanh(z)", "hat(y) = w_2 h", "L = (hat(y) - y)^2"
SLOPES = "x", "1 - h^2", "w_2", "2(hat(y) - y)"
NUDGE = 0.001
_TANH = Window(-3.75, 3.75, -1.3, 1.3)
#: The long chain's slopes: from each weight into the chain, and from there along it.
OWN, ALONG = (2, 5, 3, 6, 4), (3, 0.5, 4, 1.5, 2)
#: The links of that chain, and of one that is only counted.
LINKS, MANY = len(ALONG), 1000
COLUMNS, MIDDLES = range(190, 1731, 385), range(382, 1538, 385)
CHAIN, BACKWARD, W2, BY_W2 = 296, 580, (1150, 178), (1080, 790)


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
        self.plots = [f"link{index}" for index in range(4)]
        counts = "framed built traced alone zoom passed trips column merged compared back branch routes"
        self.add_dials(**dict.fromkeys(counts.split(), 0.0), forward=-1.0, weight=0)
        for index, plot in enumerate(self.plots):
            self.add_plot(plot, _whole_box(index), partial(self._window, index), hidden=True)
            self.put(f"{plot}.axes", partial(_axes, index), depth=BACK)
            self.put(f"{plot}.graph", partial(self._graph, index))
        model = Phrase("backprop.model"), Maths("hat(y) = w_2 tanh(w_1 x)")
        self.put("model", list(side_by_side(model, (960, 320), 0.5, size=76)))
        self.put("formula", _formula)
        self.put("long.chain", _long_chain())
        self.put("long.tiles", _tiles)
        self.put("long.counts", _counts)
        self.put("chain", self._chain)
        self.put("nudges", self._nudges)
        self.put("back", self._back)
        self.put("column", _column)
        self.put("rule", _text("name", Term("backprop.rule"), (960, 900), 50))
        self.put("shared", Line("frame", Box(1440, 782, 1634, 934).outline(), 5))
        self.hide("long", "chain", "nudges", "back", "column", "rule", "shared")

    @property
    def view(self) -> Viewport:
        return self.read("link0").view

    def single_out_tanh(self, alone: bool) -> Move:
        box = Box(440, 470, 1480, 830) if alone else _whole_box(1)
        return self.to(0.9, alone=float(alone), link1_box=box)

    def sweep_tanh(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for level in (-1, 1):
                yield Line("limit", ((-4, level), (4, level)), 3, dashed=True, colour="muted")
            yield Dot("point", (z := 7 * share - 3.5, math.tanh(z)), 28)

        return grow(self, "link1.sweep", draw, seconds)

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
                yield _text(f"name{index}", Phrase("backprop.slope"), (x, 812), 38, "slope", shown)
                yield _text(
                    f"slope{index}", _number(f"{SLOPES[index]} =", slope), (x, 872), 44, "slope", shown
                )

        return grow(self, "slopes", draw, seconds)

    def multiply(self, weight: int, seconds: float) -> Move:
        """A weight's derivative as a product, with each slope under its link."""
        values, slopes = self.flow
        factors, y = (values[2], slopes[3]) if weight else slopes, 820 + 76 * weight
        places = MIDDLES[-len(factors) :]
        parts = [(Maths(f"{_by(f'w_{weight + 1}')} ="), places[0] - 175 - 25 * weight, "slope")]
        for index, (factor, x) in enumerate(zip(factors, places, strict=True)):
            parts += [(Maths("times"), x - 192, "ink")] if index else []
            parts.append((_number("", factor, "()"), x, "slope"))
        parts.append((_number("=", self.run.gradients[0, weight]), 1755, "slope"))

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (part, x, colour) in enumerate(parts):
                yield _text(f"part{index}", part, (x, y), 48, colour, ramp(len(parts) * share - index, 0, 1))

        return grow(self, f"product{weight}", draw, seconds)

    def write_the_step(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (old, new) in enumerate(self.run.points.T.tolist()):
                rule = f"w_{index + 1} <- {{old}} - {{lr}} times slope({{g:()3}}) = ball({{new:.3f}})"
                line = Maths(rule, old=old, lr=self.run.lr, g=self.run.gradients[0, index], new=new)
                shown = ramp(3 * share, index, index + 1)
                yield _text(f"line{index}", line, (90, 740 + 72 * index), 48, shown=shown, align=0)
            fall = Phrase("backprop.fall", before=self.run.losses[0], after=self.run.losses[1])
            yield _text("fall", fall, (90, 890), 48, "curve", ramp(3 * share, 2, 3), 0)

        return grow(self, "step", draw, 3.6)

    def draw_the_fork(self, other: Point, seconds: float) -> Move:
        """With two examples, w₁ has two routes to their mean loss."""
        flows = self.flow, forward(*point(self.run.points[0]), *other)
        slopes, left, right = [math.prod(flow.slopes) for flow in flows], (300, 430), (1620, 430)

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield from _node("w_1", left, 0, ramp(share, 0, 0.2), 0)
            yield from _node("L", right, 0, ramp(share, 0.8, 1), 0)
            mean = Maths("L = (L_1 + L_2) slash 2")
            yield _text("mean", mean, (right[0] + 30, 530), 42, "curve", ramp(share, 0.8, 1))
            for n, (x, y) in enumerate(((self.x, self.y), other)):
                side, shown, taken = 2 * n - 1, ramp(share, 0.3, 0.5), ramp(d.routes - n, 0, 0.6)
                level, edge = 430 + 170 * side, 430 + 20 * side
                yield from _node(f"L_{n + 1}", (960, level), 0, shown, 0)
                words = Phrase("backprop.loss_on", x=x, y=y)
                yield _text(f"example{n}", words, (960, level + 76 * side), 40, "muted", shown)
                legs = ((420, edge), (840, level), slopes[n]), ((1080, level), (1500, edge), 0.5)
                for leg, (start, end, slope) in enumerate(legs):
                    yield Arrow("leg", start, between(start, end, ramp(2 * share - leg, 0, 0.8)), 5)
                    at = 610 + 700 * leg, 430 + 150 * side
                    yield _text(f"slope{n}{leg}", _number("times", slope), at, 46, "slope", taken)
            rule = _by("w_1") + " = {first:.2f} times 0.5 + {second:.2f} times 0.5 = {n:.2f}"
            total = Maths(rule, first=slopes[0], second=slopes[1], n=sum(slopes) / 2)
            yield _text("total", total, (960, 840), 58, "slope", ramp(d.routes, 2, 2.6))

        return grow(self, "fork", draw, seconds)

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("backprop.result"), Box(85, 795, 900, 915))

    def _link(self, index: int, weight: int) -> tuple[float, Callable[[float], float]]:
        """A link's input, and its function. To a nudge of w₂, the third link is a function of w₂."""
        values, w2 = self.flow.values, float(self.run.points[0, 1])
        if index == 2:
            return (w2, lambda w: w * values[2]) if weight else (values[2], lambda h: w2 * h)
        functions = {0: lambda w: w * self.x, 1: math.tanh, 3: lambda guess: (guess - self.y) ** 2}
        return values[index], functions[index]

    def _window(self, index: int, d: Reading) -> Window:
        """The scales are equal, and close up they are the same for every link."""
        whole = Window.centred((self.y, 2) if index == 3 else (0, 0), 5, 5).towards(_TANH, d.alone)
        at, f = self._link(index, d.weight)
        across, up = self.changes[d.weight][index : index + 2]
        centre = at + NUDGE * (across / 2 + math.copysign(0.45, across)), f(at) + NUDGE * up / 2
        return whole.towards(Window.centred(centre, 4.5 * NUDGE, 4.5 * NUDGE), d.zoom**2.5)

    def _graph(self, index: int, d: Reading) -> Iterator[Shape]:
        (at, f), window = self._link(index, d.weight), d.view.window
        inputs = np.linspace(window.left, window.left + d.traced * window.width, 60).tolist()
        yield Line("graph", np.array([(value, f(value)) for value in inputs]), colour="curve")
        yield Dot("point", (at, f(at)), 22, opacity=ramp(d.forward - index, 0.3, 0.7))
        yield Line("frame", window.outline(), 2, opacity=d.zoom / 2)

    def _chain(self, d: Reading) -> Iterator[Shape]:
        for index, (name, x) in enumerate(zip(NAMES, COLUMNS, strict=True)):
            shown, known = ramp(d.built - index, -0.4, 0), ramp(d.forward - index, -0.3, 0)
            yield from _node(name, (x, CHAIN), self.flow.values[index], shown, known)
        for index, rule in enumerate(RULES):
            start, end = (COLUMNS[index] + 118, CHAIN), (COLUMNS[index + 1] - 118, CHAIN)
            drawn, flown = ramp(d.built - index, 0, 0.7), d.forward - index
            yield Arrow(f"link{index}", start, between(start, end, drawn), 5)
            yield _text(f"rule{index}", Maths(rule), (MIDDLES[index], CHAIN + 80), 42, shown=drawn)
            yield Dot("value", between(start, end, flown), 24, opacity=float(0 < flown < 1))
        shown = ramp(d.built, 2, 2.7)
        yield from _node("w_2", W2, self.run.points[0, 1], shown, ramp(d.forward, -0.3, 0))
        yield Arrow("branch", (W2[0] + 24, W2[1] + 44), (COLUMNS[3] - 118, CHAIN - 26), 5, opacity=shown)

    def _nudges(self, d: Reading) -> Iterator[Shape]:
        """Each link's output swings over to be the next one's input, and keeps its length."""
        yield _text("unit", Phrase("backprop.unit"), (90, 168), 40, "ball", align=0)
        changes, first, corner = self.changes[d.weight], 2 * d.weight, None
        labels = [_number("", change, "+") for change in changes]
        yield _text("graph", Phrase("backprop.against"), (992, 452), 36, "muted", d.weight, 0)
        for index in range(first, 5):
            tag = (W2[0] - 160, W2[1]) if d.weight and index == first else (COLUMNS[index], CHAIN - 68)
            shown = ramp(d.passed - index, *((0, 0.3) if index == first else (-0.2, 0)))
            yield _text(f"node{index}", labels[index], tag, 44, "ball", shown)
        for index in range(first, min(math.ceil(d.passed), 4)):
            view, (at, f) = Viewport(_close_box(index), d[f"link{index}"]), self._link(index, d.weight)
            across, up = NUDGE * view.scale[0] * changes[index : index + 2]
            start, swung = point(view.to_page((at, f(at)))), ease(d.passed - index, 0, 0.55)
            tail, angle = between(corner or start, start, swung), math.pi / 2 * (1 - swung) * bool(corner)
            way = np.array((math.cos(angle), -math.sin(angle))) * (1 if corner else swung)
            yield Arrow(f"in{index}", tail, point(tail + across * way), 6, colour="ball")
            corner, risen = (start[0] + across, start[1]), ease(d.passed - index, 0.6, 1)
            yield Arrow(f"out{index}", corner, (corner[0], corner[1] - risen * up), 6, colour="ball")
            under = start[0] + across / 2 + math.copysign(26, across), start[1] + math.copysign(34, up)
            beside = corner[0] + math.copysign(16, across), corner[1] - 0.3 * up
            yield _text(f"from{index}", labels[index], under, 34, "ball", ramp(swung, 0.9, 1))
            yield _text(f"to{index}", labels[index + 1], beside, 34, "ball", risen, across < 0)

    def _back(self, d: Reading) -> Iterator[Shape]:
        """Under each node, the loss's derivative by it: the running product of the slopes to its right."""
        (values, slopes), total = self.flow, 1.0
        yield from _derivative("L", (COLUMNS[4], BACKWARD), total, 1)
        for index in (3, 2, 1, 0):
            drawn, total, x = ramp(d.back + index - 3, 0, 1), total * slopes[index], MIDDLES[index]
            start, end = (x + 92, BACKWARD), (x - 92, BACKWARD)
            drop = (x, CHAIN + 120), (x, BACKWARD - 90)
            yield Line("drop", drop, 3, dashed=True, colour="slope", opacity=0.6 * drawn)
            yield from _times(f"link{index}", start, end, slopes[index], (x, BACKWARD - 50), drawn)
            yield from _derivative(NAMES[index], (COLUMNS[index], BACKWARD), total, drawn)
        start, end = (COLUMNS[3] - 40, BACKWARD + 72), (BY_W2[0] + 102, BY_W2[1] - 20)
        yield from _times("branch", start, end, values[2], (COLUMNS[3], BY_W2[1] - 50), d.branch)
        yield from _derivative("w_2", BY_W2, values[2] * slopes[3], d.branch)
        yield _text("name", Term("backprop.term"), (1830, 896), 44, "slope", align=1)
        yield Arrow("way", (1830, 836), (1570, 836), colour="slope")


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


def _axes(index: int, d: Reading) -> Iterator[Shape]:
    yield Axes("axes", up=Maths(NAMES[index + 1]))
    foot = d.view.window.centre[0], d.view.window.bottom
    yield Text("across", Maths(NAMES[index]), foot, 38, 0.5, offset=(0, 84), colour="muted")


def _long_chain() -> Iterator[Shape]:
    for k in range(LINKS):
        x = _node_x(k)
        yield _text(f"w{k}", Maths(f"w_{k + 1}"), (x, 160), 42)
        yield Arrow("own", (x, 192), (x, 274), 4)
        yield _text(f"own{k}", Numeral(OWN[k]), (x - 30, 224), 40, "slope")
        yield Arrow("link", (x + 40, 300), (_node_x(k + 1) - 40, 300), 4)
        yield _text(f"along{k}", Numeral(ALONG[k]), (x + 128, 266), 40, "slope")
        yield Line("node", Box.centred((x, 300), 72, 46).outline(), 3.5)
    yield _text("loss", Maths("L"), (_node_x(LINKS), 300), 52, "curve")
    yield _text("key", Phrase("backprop.key"), (1840, 224), 38, "slope", align=1)


def _tiles(d: Reading) -> Iterator[Shape]:
    """A row of multiplications for each weight. From the right, each column's copies merge into one."""
    apart = 1 - ramp(d.merged, 0, 0.3)
    for k in range(LINKS):
        x, y, turn = _node_x(k), 384 + 70 * k, d.merged - (LINKS - 1 - k)
        end = between((x, y), (_node_x(LINKS) - 20, y), ramp(d.trips - k, 0, 1))
        yield Arrow("trip", (x, y), end, 4, colour="muted", opacity=apart)
        moved, joined, running = ease(turn, 0, 0.7), ramp(turn, 0.6, 1), math.prod(ALONG[k:])
        for row in range(k, -1, -1):
            shown = ramp(d.trips - row, (k - row) / (LINKS - row), (k + 1 - row) / (LINKS - row))
            at, copy = (x + 128, 384 + 70 * row * (1 - moved)), ramp(moved, 0.1, 0.8) * bool(row)
            yield from _tile(f"along {k} {row}", ALONG[k], at, 0.22, shown * (1 - copy))
        shown, result = ramp(d.trips - k, 0, 0.1), _number(f"{_by(f'w_{k + 1}')} =", OWN[k] * running)
        yield from _tile(f"own {k}", OWN[k], between((x, y), (x, 490), moved), 0.06, shown)
        yield _text(f"nudge{k}", Maths("+1"), (x - 92, y), 40, "ball", shown * apart)
        yield _text(
            f"trip{k}", result, (_node_x(LINKS), y), 40, "slope", ramp(d.trips - k, 0.9, 1) * apart, 0
        )
        yield Arrow("back", (x + 78, 384), (x + 30, 384), 5, colour="slope", opacity=joined)
        yield Line("onward", ((x + 178, 384), (x + 226, 384)), 5, colour="slope", opacity=joined)
        yield _text(f"running{k}", Numeral(running), (x, 384), 46, shown=joined)
        yield Arrow("branch", (x, 414), (x, 460), 5, colour="slope", opacity=joined)
        yield from _derivative(f"w_{k + 1}", (x, 610), OWN[k] * running, ramp(turn, 0.75, 2))
    yield _text("one", Numeral(1), (_node_x(LINKS), 384), 46, shown=ramp(d.merged, 0.3, 0.6))
    yield _text("start", Phrase("backprop.start"), (1600, 384), 38, "slope", ramp(d.merged, 0.3, 0.6), 0)


def _column(d: Reading) -> Iterator[Shape]:
    x = _node_x(d.column) + 128
    yield Line("frame", Box(x - 60, 346, x + 60, 422 + 70 * d.column).outline(), 6)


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


def _node_x(k: float) -> float:
    return 260 + 256 * k


def _tile(name: str, slope: float, at: Point, tint: float, shown: float) -> Iterator[Shape]:
    outline = Box.centred(at, 102, 56).outline()
    yield Area("tile", outline, tint, colour="slope", opacity=shown)
    yield Line("edge", outline, 2, colour="slope", opacity=shown)
    yield _text(name, _number("times", slope), at, 36, shown=shown)


def _node(name: str, at: Point, value: float, shown: float, known: float) -> Iterator[Shape]:
    colour = "curve" if name.startswith("L") else "ink"
    yield Line("node", Box.centred(at, 224, 76).outline(), 3.5, colour=colour, opacity=shown)
    yield _text(name, Maths(name), at, 44, colour, shown * (1 - ramp(known, 0, 0.5)))
    yield _text(f"{name} is", _number(f"{name} =", value), at, 40, colour, ramp(known, 0.5, 1))


def _derivative(name: str, at: Point, value: float, drawn: float) -> Iterator[Shape]:
    outline, shown = Box.centred(at, 186, 128).outline(), ramp(drawn, 0.6, 1)
    yield Area("fill", outline, 0.16 if name.startswith("w") else 0.0, colour="slope", opacity=shown)
    yield Line("node", outline, 3.5, colour="slope", opacity=shown)
    yield _text(f"by {name}", Maths(_by(name)), (at[0], at[1] - 28), 40, "slope", shown)
    yield _text(f"by {name} is", _number("", value), (at[0], at[1] + 32), 46, "ink", shown)


def _times(name: str, start: Point, end: Point, slope: float, at: Point, drawn: float) -> Iterator[Shape]:
    yield Arrow(name, start, between(start, end, ramp(drawn, 0, 0.7)), colour="slope")
    yield _text(f"{name} slope", _number("times", slope, "()"), at, 40, "slope", ramp(drawn, 0, 0.4))


def _whole_box(index: int) -> Box:
    return Box.centred((MIDDLES[index] + 14, 630), 276, 276)


def _close_box(index: int) -> Box:
    return Box.centred((MIDDLES[index], 594), 350, 350)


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
