"""Adaptive optimisers on a steady slope and at its foot, with what each remembers of its gradients."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np

from gd_core import Trace
from gd_core.facts import root_of_squares, step_lengths, weights_of
from gd_core.frames import STYLES, Runner, Style, landed
from gd_core.frames.shapes import Area, Axes, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Window, joined, point, sample_graph
from gd_core.optimizers import Adam
from gd_core.turned_valley import Method, Valley, run_in
from gd_video import Board
from gd_video.picture import (
    BALL,
    TRAIL,
    Move,
    Panel,
    Pile,
    Reading,
    ValleyMap,
    compare_totals,
    extent,
    layout,
    optimizer_name,
    piled,
)

#: How many steps are taken one by one, and how many in the valley.
SLOW, IN_VALLEY = 5, 30
LEFT_BOX, RIGHT_BOX = Box(186, 182, 900, 510), Box(1080, 182, 1830, 510)
_STYLES = STYLES | {"uncorrected": Style("muted", "diamond")}
_BASELINE, _TOTAL_LEFT, _TALLEST = 840, 1300, 224


@dataclass(frozen=True)
class Uncorrected(Adam):
    """Adam without its bias correction."""

    equations = (*Adam.equations[:3], "u ← m/(√(s) + ε)", Adam.equations[4])


def lengths(run: Trace) -> Array:
    """Each step's length, in units of η."""
    return step_lengths(run) / run.lr


def averages(gradients: Array, beta: float) -> Array:
    """The fading average of the gradients, from 0 before the first step."""
    return np.array([weights_of(n, beta) @ gradients[:n] for n in range(len(gradients) + 1)])


def bounces(run: Trace) -> bool:
    """Whether its last steps go to and fro, each about η long."""
    steps = np.diff(run.points[-11:, 0]) / run.lr
    return bool((steps[1:] * steps[:-1] < 0).all() and (abs(steps) > 0.8).all())


def roots_in(valley: Valley, method: Method) -> Array:
    """Adam's corrected root for each parameter."""
    run = run_in(valley, method)
    beta = run.settings["beta2"]
    roots: Array = root_of_squares(run.gradients[:IN_VALLEY], beta) / np.sqrt(1 - beta**IN_VALLEY)
    return roots


class MemoryBoard(Board):
    """A run's step on the slope is the dial of its name. At the foot it is `foot_step`."""

    def __init__(self, steady: dict[str, Trace], valley: Valley) -> None:
        super().__init__()
        self.steady, self.runs = steady, (steady["adam"],)
        self.formulas = Panel(self, 7.5, 720)
        self.below_foot, self.summary = Panel(self, 10.3, layout.PLOT.left), Panel(self, 0, 1220)
        self.add_dials(count=1.0, side=_TALLEST / SLOW**0.5, corrected=0.0, foot_step=0.0, averaged=0.0)
        self.add_dials(**dict.fromkeys(steady, 0.0) | {"adagrad": 1.0})
        on_slope, on_chart = self._windows("adagrad", SLOW)
        self.add_plot("slope", LEFT_BOX, on_slope, Axes("axes", Maths("x"), Phrase("adam.slope"), grid=False))
        axes = Axes("axes", Phrase("readout.step"), Phrase("adam.lengths"), counts=True)
        self.add_plot("lengths", RIGHT_BOX, on_chart, axes)
        self.put("slope.curve", partial(_curve, steady["adam"]))
        for name, run in steady.items():
            self.put(f"slope.{name}", partial(_walk, run, name, name), depth=BALL, hidden=True)
            self.put(f"lengths.{name}", partial(self._series, name), hidden=True)
        self.map = ValleyMap(self, valley, layout.PLOT._replace(right=1120), hidden=True)
        self.settle([self.bring("adagrad"), *self.show_memory("adagrad")])

    def bring(self, *names: str, opacity: float = 1) -> Move:
        return self.fade_in(*(f"{plot}.{n}" for plot in ("slope", "lengths") for n in names), opacity=opacity)

    def frame_steps(self, name: str, steps: int) -> Move:
        """Fit the slope and the chart to so many steps of a run."""
        on_slope, on_chart = self._windows(name, steps)
        return self.to(1.0, slope=on_slope, lengths=on_chart)

    def enlarge_chart(self) -> None:
        run = self.steady["rmsprop"]
        top = 1.06 * float(lengths(run).max())
        window = Window(0, 1.04 * run.steps, -0.1 * top, top)
        self.turn(lengths=window, lengths_box=layout.PLOT._replace(right=RIGHT_BOX.right))

    def take_steps(self, name: str, last: int, seconds: float) -> Move:
        """At each step a square joins the total, and then the ball hops."""
        first = self.dials[name]

        def part(start: float, end: float, progress: float) -> float:
            whole, share = divmod(first + (last - first) * progress, 1)
            return float(whole + ramp(share, start, end))

        return self.to(seconds, count=partial(part, 0, 0.7), **{name: partial(part, 0.5, 1)})

    def make_room_for(self, squares: int) -> Move:
        """Draw the squares at the size at which a sum of so many fits."""
        return self.to(1.0, side=_TALLEST / squares**0.5)

    def show_memory(self, name: str) -> list[Move]:
        """A run's squares with their weights, and their total."""
        run, left = self.steady[name], layout.PLOT.left

        def squares(d: Reading) -> Iterator[Shape]:
            units = np.abs(run.gradients[:, 0] / run.gradients[0, 0])
            pile = Pile(units, (330, _BASELINE), _TOTAL_LEFT, d.side, run.settings.get("beta"))
            yield from pile.row(d.count, weighted=True)
            yield from pile.total(d.count)
            right, root = _TOTAL_LEFT + _TALLEST + 30, Numeral(pile.root(piled(d.count)), decimals=1)
            yield Text("each", Maths("g^2"), (left - 40, _BASELINE - 8), colour="slope")
            yield Text("weight", Phrase("adam.weight"), (left - 40, _BASELINE + 42), 34, colour="slope")
            yield Text("total", Phrase("adam.total"), (_TOTAL_LEFT, _BASELINE + 48), 36, colour="slope")
            yield Text("root", Maths("sqrt(s) thin approx"), (right, _BASELINE), colour="slope")
            yield Text("times", root, (right + 190, _BASELINE), align=1, colour="slope")
            yield Text("g", Maths("abs(g)"), (right + 198, _BASELINE), colour="slope")
            if d.side < _TALLEST / SLOW:
                yield Text("smaller", Phrase("adam.smaller"), (330, _BASELINE - 70), 34, colour="muted")

        label = Term("adam.rmsprop") if name == "rmsprop" else optimizer_name(run)
        return [self.reveal("memory", squares), self.head(label, _STYLES[name].colour)]

    def head(self, label: Phrase, colour: str) -> Move:
        """Name what the lower half of the page shows."""
        at = layout.PLOT.left - 40, layout.row(7.5)
        return self.reveal("head", Text("head", label, at, 44, colour=colour))

    def show_foot(self, run: Trace) -> list[Move]:
        """A run at the foot of the slope, beside a bar for each of its gradients."""
        name, steps = run.optimizer.name, run.steps

        def bars(d: Reading) -> Iterator[Shape]:
            met = run.gradients[: landed(d.foot_step), 0].tolist()
            outlines = [Window(n - 0.35, n + 0.35, 0, g).outline() for n, g in enumerate(met, 1)]
            yield Line("zero", ((0, 0), (steps + 1, 0)), 2, colour="muted")
            if outlines:
                yield Area("bars", joined(outlines), colour="slope", opacity=0.45)

        def ball(d: Reading) -> Iterator[Shape]:
            at = d.view.window.centre[0], d.view.window.top
            label = optimizer_name(run)
            yield Text("name", label, at, align=0.5, offset=(0, 44), colour=_STYLES[name].colour)
            yield from _walk(run, name, "foot_step", d)

        if not self.has("foot"):
            axes = Axes("axes", Maths("x"), Phrase("adam.foot"), grid=False)
            self.add_plot("foot", LEFT_BOX._replace(bottom=862), self.near_foot(run, 10), axes, hidden=True)
            axes = Axes("axes", Phrase("readout.step"), Phrase("adam.gradients"), grid=False, counts=True)
            window = Window(0, steps + 1, -1.35, 1.35)
            self.add_plot("gradients", RIGHT_BOX._replace(bottom=862), window, axes, hidden=True)
            self.put("foot.curve", partial(_curve, run))
        self.turn(foot_step=0.0, averaged=0.0)
        moves = self.reveal("foot.run", ball, depth=BALL), self.reveal("gradients.bars", bars)
        return [*moves, self.fade_in("foot", "gradients")]

    def lift_foot(self) -> Move:
        """Make room for formulas under the foot and its bars."""
        return self.to(
            0.8, foot_box=LEFT_BOX._replace(bottom=690), gradients_box=RIGHT_BOX._replace(bottom=690)
        )

    def show_correction(self, rule: str) -> list[Move]:
        after = Text("after", Phrase("adam.after"), (1310, layout.row(7.5)), 36, colour="muted")
        term = self.head(Term("adam.bias_correction"), "ink")
        return [term, self.formulas.write("hats", rule), self.reveal("after", after)]

    def near_foot(self, run: Trace, reach: float) -> Window:
        """The window that reaches this far to either side of where the run ends."""
        middle = float(run.points[-2:, 0].mean())
        lowest = run.objective.value(middle)
        return Window(
            middle - 1.08 * reach, middle + 1.08 * reach, lowest - 0.15 * reach, lowest + 1.2 * reach
        )

    def show_average(self, run: Trace, dial: str) -> Move:
        """Trace the average of a run's gradients as far as this dial."""
        means = averages(run.gradients[:-1, 0], self.steady["adam"].settings["beta"])

        def average(d: Reading) -> Iterator[Shape]:
            steps = np.append(np.arange(d[dial]), d[dial])
            points = np.column_stack([steps, np.interp(steps, np.arange(len(means)), means)])
            yield Line("average", points)
            yield Dot("latest", point(points[-1]), 18)
            yield Line("key", ((2, 1.22), (5, 1.22)))
            yield Text("name", Phrase("adam.mean"), (6, 1.22), 36, middle=True)

        return self.reveal("gradients.average", average, depth=TRAIL)

    def show_shortfall(self) -> Move:
        """Adam's two averages as bars, against the gradient that both should equal."""
        settings, left, length = self.steady["adam"].settings, 330, 1080

        def bars(d: Reading) -> Iterator[Shape]:
            whole, share = divmod(d.count, 1)
            m, s = ("hat(m)", "hat(s)") if d.corrected > 0.5 else ("m", "s")
            rows = (f"abs({m})", settings["beta"], 1, 796), (f"sqrt({s})", settings["beta2"], 0.5, 880)
            for symbol, beta, power, y in rows:
                before, after = ((1 - beta**n) ** power for n in (whole, whole + 1))
                size = before + (after - before) * ease(share)
                size += (1 - size) * d.corrected
                bar = Box(left, y - 44, left + length * size, y + 12)
                yield Text(symbol, Maths(symbol), (left - 24, y), 46, 1, colour="slope")
                yield Area("bar", bar.outline(), colour="slope", opacity=0.6)
                if d.corrected in (0, 1):
                    value = Numeral(1 if d.corrected else (1 - beta ** piled(d.count)) ** power, 2)
                    text = Text(f"{symbol} value", value, (bar.right + 16, y), colour="slope")
                    yield text
                    yield Text(f"{symbol} g", Maths("abs(g)"), (extent(text).right + 8, y), colour="slope")
            yield Line("true", ((left + length, 738), (left + length, 908)), 4, dashed=True)
            yield Text("true", Phrase("adam.true"), (left + length + 110, 838), 36)

        return self.reveal("memory", bars)

    def show_totals(self, method: Method) -> list[Move]:
        """Adam's run in the valley, beside its two totals."""
        scale = 300 / roots_in(self.read().valley, method).max()

        def totals(d: Reading) -> Iterator[Shape]:
            heading = Phrase("adam.totals", steps=IN_VALLEY)
            return compare_totals(roots_in(d.valley, method), scale, layout.PANEL.left, heading, "hat(s)")

        def name(d: Reading) -> Iterator[Shape]:
            label, right = Phrase("adam.in_valley", lr=method.lr), d.plot_box.right
            yield Text("name", label, (230, 162), 36, colour=_STYLES["adam"].colour)
            yield Text("label", Phrase("readout.step"), (right - 70, 162), 36, 1, colour="muted")
            yield Text("step", Numeral(d.reached), (right, 162), 36, 1, colour="muted")

        self.put("totals", totals, hidden=True)
        return [self.fade_in("plot", *self.map.put_run(method)), self.reveal("valley_name", name)]

    def show_counts(self, aligned: float, turned: float) -> list[Move]:
        lines = {
            "aligned": Phrase("adam.aligned", steps=aligned),
            "turned": Phrase("adam.turned", steps=turned),
        }
        return [self.summary.write(name, line, paragraph=name == "aligned") for name, line in lines.items()]

    def _windows(self, name: str, steps: int) -> tuple[Window, Window]:
        run = self.steady[name]
        start, end = run.points[[0, steps], 0].tolist()
        high, low = run.losses[[0, steps]].tolist()
        wide, tall, top = 0.12 * (end - start), 0.2 * (high - low), 1.8 * float(lengths(run)[:steps].max())
        on_slope = Window(start - wide / 2, end + wide, low - tall, high + tall)
        return on_slope, Window(0, 1.1 * steps, -0.2 * top, top)

    def _series(self, name: str, d: Reading) -> Iterator[Shape]:
        """A run's step lengths so far, and its name with the latest of them."""
        (colour, marker), taken = _STYLES[name], lengths(self.steady[name])[: landed(d[name])]
        above = sum(d[f"fade:lengths.{other}"] for other in takewhile(name.__ne__, self.steady))
        corner, y = (d.lengths.right, d.lengths.top), 34 + 46 * above
        label = Phrase(f"adam.name_{name}", **self.steady[name].settings)
        text = Text("name", label, corner, 36, 1, offset=(-110, y), halo=True, colour=colour)
        covered = extent(text, d.view)
        yield text
        yield Dot(
            "key", point(d.view.to_data((covered.left - 26, covered.centre[1]))), 20, marker, colour=colour
        )
        if len(taken):
            points = np.column_stack([np.arange(len(taken)) + 1, taken])
            yield Line("series", points, 4.5, colour=colour)
            yield Dots("steps", points if d.lengths.width < 20 else points[-1:], 18, marker, colour=colour)
            latest = Numeral(float(taken[-1]), decimals=2)
            yield Text("latest", latest, corner, 36, 1, offset=(-14, y), halo=True, colour=colour)


def _curve(run: Trace, d: Reading) -> Iterator[Shape]:
    yield Line("curve", sample_graph(run.objective.values, d.view.window), colour="curve")


def _walk(run: Trace, name: str, dial: str, d: Reading) -> Iterator[Shape]:
    runner = Runner(run, style=_STYLES[name])
    yield from runner.trail(landed(d[dial]), d.view)
    yield from runner.stride(d[dial])
    yield from runner.ball(d[dial], d.view)
