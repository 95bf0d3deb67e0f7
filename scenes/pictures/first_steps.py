"""The bike rides, the cost of a search, a close-up of the slope, fixed steps, and a table of steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gd_core import Optimizer, Trace, descend
from gd_core.frames import AIMED, Runner, Style, landed
from gd_core.frames.shapes import (
    FORMULA,
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ramp,
)
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, sample_graph
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    NOTES,
    STEP,
    Move,
    Reading,
    box_result,
    gauge,
    ghost,
    grow,
    layout,
    side_by_side,
    sums,
)

#: How many values of each parameter a search would try, and how many steps are worked out in full.
TRIED, WORKED = 10, 3
#: The distances and times of the rides in the lesson on the loss.
DISTANCES, TIMES = np.array([(2, 4, 6, 8), (4, 14, 14, 28)])
_COUNTS = 1, 2, 3, 1_000_000
_TRIES: list[Content] = [
    *(Numeral(TRIED**count) for count in _COUNTS[:-1]),
    Maths("{tried}^({count})", tried=TRIED, count=_COUNTS[-1]),
]
_LEFT, _RIGHT = layout.PANEL.left, layout.PANEL.right
# The lattice of values on the page: its first corner, and a stride along each of its three edges.
_CORNER, _EDGES = (1330, 545), np.array([(33, 0), (16, -11), (0, -30)])
_RULE = Box(_LEFT, 165, _RIGHT, 280)
_RULE_IN_VALLEY = Box.centred((990, 290), 620, 130)
_TABLE_TOP, _PITCH = 580, 50
_RIVAL = Style("run1", "diamond")
# A close-up is this many nudges wide.
_NUDGES_ACROSS = 2.4


class FixedSteps(Optimizer):
    """It uses only the sign of the slope."""

    def step(self, slope: float, state: float, lr: float) -> tuple[float, float]:
        return -lr * float(np.sign(slope)), state


class FirstStepsBoard(CurveBoard):
    """`counted` is the rows of cost, `seen` the curve's opacity, and `rival` a second run's step.

    `knob` turns the rides' parameter to either side of its best, and `extra` adds a term to the loss.
    """

    def __init__(self, run: Trace, vertex: float) -> None:
        self.start = float(run.points[0, 0]), float(run.losses[0])
        self.bottom = vertex, run.objective.value(vertex)
        self.distance, self.drop = vertex - self.start[0], self.start[1] - self.bottom[1]
        self.first_nudge = self.distance / 3
        f, x = run.objective, self.start[0]
        self.fixed = [
            descend(f, x, self.distance / parts, steps, optimizer=FixedSteps())
            for parts, steps in ((2.5, 7), (37.5, 38))
        ]
        # How close the short steps get, and the step at which the run is first closer than that.
        self.gap = abs(float(self.fixed[1].points[-1, 0]) - vertex)
        self.near = int(np.argmax(np.abs(run.points[:, 0] - vertex) < self.gap))
        self.awkward = descend(f"{f.text} + exp({f.variables[0]} - ({vertex}))", x, run.lr, 200)
        self.whole = _window(self.bottom, self.distance, self.drop)
        self.near_side = _window(self.bottom, self.distance, self.drop, (1.35, 0.65, 1.2))
        super().__init__(run, readouts=False)
        self.turn(plot=self.whole)

    def compose(self) -> None:
        self.add_dials(knob=-1.0, counted=0.0, seen=1.0, extra=0.0, rate=0.0, rival=0.0)
        self.put("plot.ground", self._ground)
        self.put("plot.axes", _named_axes(self.notation.position, self.notation.loss), depth=BACK)
        self.put_runs()
        self.put("plot.note_tried", self._tried, depth=1)
        self.put("plot.lengths", lambda d: _lengths(self.runner(), d.step, WORKED), depth=STEP - 1)
        self.put("cost", _cost)
        self.put("table", self._table)
        self._put_rides()
        self.hide("plot", "plot.ball0", "plot.trail0", "table")

    @property
    def awkward_slope(self) -> Maths:
        x, value = self.start[0], self.awkward.gradients[0, 0]
        text = "f'({x}) = {plain} + e^({power}) approx {value:3}"
        return Maths(text, x=x, plain=self.slope_at(x), power=-self.distance, value=value)

    def slope_at(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def rise(self, nudge: float) -> float:
        return self.objective.value(self.start[0] + nudge) - self.start[1]

    def ratio(self, nudge: float) -> float:
        return self.rise(nudge) / nudge

    def fill_page(self) -> Move:
        return self.to(1.0, plot_box=self.box._replace(right=layout.RIGHT - 50))

    def head_valley(self, row: float, content: Content, colour: str = "ink") -> Move:
        """Write a line in the room at the top of the valley."""
        at, offset = (self.view.window.centre[0], self.view.window.top), (0, 70 + 64 * row)
        text = Text("line", content, at, 46, 0.5, offset=offset, halo=True, colour=colour)
        return self.reveal(f"plot.note_line{row}", text, seconds=0.6)

    def show_new_names(self) -> Move:
        rows = (
            ("first_steps.parameter", f"w -> {self.notation.position}", "ball"),
            ("readout.loss", f"L(w) -> {self.notation.loss}", "curve"),
        )
        shapes: list[Shape] = []
        for row, (key, change, colour) in enumerate(rows):
            x, y = (_LEFT + _RIGHT) / 2, 330 + 260 * row
            shapes.append(Text(key, Phrase(key), (x, y), 48, 0.5))
            shapes.append(Text(colour, Maths(change), (x, y + 90), 72, 0.5, colour=colour))
        return self.reveal("names", shapes)

    def read_the_loss(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            foot = self.start[0], d.plot.bottom
            end = between(self.start, (d.plot.left, self.start[1]), ramp(share, 0.6, 1))
            corner = between(foot, self.start, ramp(share, 0, 0.6))
            yield Line("level", (foot, corner, end)[: 2 + (share > 0.6)], 4, dashed=True, colour="ball")
            label = Phrase("first_steps.guess", start=self.start[0], loss=self.start[1])
            yield Text("guess", label, self.start, 44, offset=(40, 0), colour="ball", opacity=share)

        return grow(self, "plot.note_start", draw, 1.4)

    def dim_curve(self) -> list[Move]:
        return [self.head_valley(0.5, Phrase("first_steps.unseen"), "curve"), self.to(1.4, seen=0.45)]

    def close_up(self, nudge: float) -> Window:
        """The window in which this nudge's triangle has the same size as any other's."""
        (x, y), fall = self.start, self.slope_at(self.start[0]) * nudge
        return Window(x - 0.4 * nudge, x + (_NUDGES_ACROSS - 0.4) * nudge, y + 1.12 * fall, y - 0.4 * fall)

    def draw_nudge(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            (x, y), nudge = self.start, d.plot.width / _NUDGES_ACROSS
            corner, end = (x + nudge, y), (x + nudge, y + self.rise(nudge))
            across, down = ramp(share, 0, 0.5), ramp(share, 0.5, 1)
            yield Arrow("nudge", self.start, between(self.start, corner, across), 5)
            yield Arrow("rise", corner, between(corner, end, down), 5, 12, colour="curve")
            yield Dot("nudged", end, 24, colour="curve", opacity=ramp(down, 0.8, 1))
            parts = Phrase("first_steps.nudge_label"), Numeral(nudge, 2)
            for part in side_by_side(parts, between(self.start, corner, 0.5), 0.5):
                yield replace(part, offset=(part.offset[0], -26), opacity=across)
            lines: list[Content] = [Phrase("first_steps.rise_label"), Numeral(self.rise(nudge), 3)]
            for line, content in enumerate(lines):
                at, offset = between(corner, end, 0.4), (24, 52 * line)
                yield Text(f"rise{line}", content, at, offset=offset, colour="curve", opacity=down)

        return grow(self, "plot.note_legs", draw, 1.4)

    def draw_secant(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Tangent("secant", self.start, self.ratio(d.plot.width / _NUDGES_ACROSS), 1500 * share, 5)

        return grow(self, "plot.note_secant", draw, 1.0, STEP - 1)

    def show_ratio(self) -> Move:
        """Define the slope, over a table that gains a row for each tenfold shrinking of the nudge."""
        words = {name: Phrase(f"first_steps.{name}_label") for name in ("slope", "rise", "nudge")}
        formula = Maths("slope({slope}) = display(frac(curve({rise}), {nudge}))", **words)
        self.put("ratios.formula", Text("formula", formula, (_LEFT, 270), 50, fit=_RIGHT - _LEFT))
        self.put("ratios.heads", _ratio_row(0, words["nudge"], words["slope"]))

        def rows(d: Reading) -> Iterator[Shape]:
            shrunk = np.log10(self.first_nudge * _NUDGES_ACROSS / d.plot.width)
            for row, nudge in enumerate(self.first_nudge / 10 ** np.arange(3)):
                shown = d["fade:ratios.limit"] > 0 or shrunk > row - 0.01
                yield from _ratio_row(row + 1, Numeral(nudge, 2), Numeral(self.ratio(nudge), 3)) * bool(shown)

        limit = Maths("f'({x}) = {limit}", x=self.start[0], limit=self.slope_at(self.start[0]))
        self.put("ratios.limit", _ratio_row(4.4, Maths("-> 0"), limit), hidden=True)
        self.put("ratios.rows", rows)
        self.hide("ratios")
        return self.fade_in("ratios")

    def show_limit(self) -> Move:
        return self.fade_in("ratios.limit")

    def slide_ghost(self, to: float) -> Move:
        """Slide a hollow ball and its tangent along the curve."""

        def draw(_: Reading, share: float) -> Iterable[Shape]:
            x = self.start[0] + share * (to - self.start[0])
            return ghost(self.on_plot([x]), self.slope_at(x))

        return grow(self, "plot.note_ghost", draw, 2.0)

    def ask_for_minimum(self) -> Move:
        at, label = Runner(self.awkward).place(self.awkward.steps), Phrase("first_steps.where")
        name = Text("name", label, at, 44, 0.5, offset=(0, 68))
        return self.reveal("plot.note_where", (*ghost(at, 0), name), depth=STEP)

    def point_downhill(self, x: float) -> Move:
        at, slope = self.on_plot([x]), self.slope_at(x)
        way, inwards = "left" if slope > 0 else "right", -np.sign(slope)
        labels = (Phrase("label.slope", slope=slope), "slope"), (Phrase(f"first_steps.go_{way}"), "ball")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("way", at, (x + inwards * share * self.distance / 2, at[1]), colour="ball")
            for line, (label, colour) in enumerate(labels):
                offset = 30 * inwards, 56 * line - 96
                yield Text(colour, label, at, 44, slope > 0, offset=offset, colour=colour, opacity=share)

        return grow(self, f"plot.note_{way}", draw, 1.2, STEP - 1)

    def show_long_steps(self) -> Move:
        runner = Runner(self.fixed[0])

        def draw(d: Reading) -> Iterator[Shape]:
            yield from _tally(runner.run, d)
            yield from _lengths(runner, d.rival, 2)
            label, opacity = Phrase("first_steps.stuck"), ramp(d.rival, 3.5, 4)
            yield Text(
                "stuck", label, self.bottom, 44, 0.5, offset=(0, 56), colour=runner.colour, opacity=opacity
            )
            if d.rival > 3:
                for start, end in ((2, 3), (3, 2)):
                    yield Arrow(
                        f"to{end}", runner.place(start), runner.place(end), gap=12, colour=runner.colour
                    )

        return self._show_rival(runner, draw)

    def show_short_steps(self) -> Move:
        return self._show_rival(Runner(self.fixed[1]), lambda d: _tally(self.fixed[1], d))

    def show_other_start(self) -> Move:
        run = descend(self.objective, self.bottom[0] + 1.2 * self.distance, self.run.lr, self.last)
        label, at = Phrase("first_steps.other_start"), self.on_plot(run.points[0].tolist())
        name = Text("name", label, at, align=1, offset=(-30, -24), colour=_RIVAL.colour)
        return self._show_rival(Runner(run, style=_RIVAL), lambda _: [name])

    def survey_slopes(self) -> Move:
        """Show the slope at a few places, and the step that the dial `rate` would make of each."""
        xs = self.bottom[0] + self.distance * np.arange(-3, 2) / 3

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, x in enumerate(xs.tolist()):
                at, slope, drawn = (
                    self.on_plot([x]),
                    self.slope_at(x),
                    ramp(share * len(xs), index, index + 1),
                )
                yield Tangent(f"tangent{index}", at, slope, 150 * drawn, opacity=drawn)
                yield Arrow(f"step{index}", at, (x - d.rate * slope, at[1]), colour="ball")
                length, middle = Numeral(abs(d.rate * slope), 2), (x - d.rate * slope / 2, at[1])
                if d.rate and slope:
                    offset = -14 * np.sign(slope), -28
                    yield Text(f"length{index}", length, middle, align=0.5, offset=offset, colour="ball")
                yield Dot(f"place{index}", at, 16, colour="ball", opacity=drawn)
                label, side = Phrase("label.slope", slope=slope), np.sign(slope)
                offset, align = (20 * side, 40 if side else 52), (1 - side) / 2
                yield Text(
                    f"slope{index}", label, at, 36, align, offset=offset, colour="slope", opacity=drawn
                )

        return grow(self, "plot.note_survey", draw, 2.6)

    def show_rule(self) -> list[Move]:
        self.panel.headers["rule"] = 2.15
        return [self.frame_rule(_RULE), self.write("gloss", Phrase("first_steps.gloss"))]

    def frame_rule(self, box: Box = _RULE_IN_VALLEY) -> Move:
        return box_result(self, "rule", sums(self.run, 0, self.notation)[0].rule, box)

    def show_rate(self) -> Move:
        def draw(d: Reading, top: float) -> Iterable[Shape]:
            return gauge("rate", Term("first_steps.rate_term"), Numeral(d.rate, 2), (_LEFT, top))

        return self.panel.show("rate", draw, paragraph=True)

    def name_method(self) -> Move:
        at = self.bottom[0] - 0.1 * self.distance, self.start[1] + 0.1 * self.drop
        name = Text("name", Term("first_steps.method"), at, 48, 0.5, halo=True)
        meaning = Text("meaning", Phrase("first_steps.meaning"), at, 40, 0.5, offset=(0, 56), halo=True)
        return self.reveal("plot.note_method", (name, meaning))

    def count_slopes(self) -> Move:
        """The table of tries again, and its answer beside it."""

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            counts, rows = [*map(Numeral, _COUNTS)], len(_COUNTS)
            yield from _column("first_steps.parameters", counts, (560, 290), 60, 8 * share * rows, "ink")
            yield from _column("first_steps.tries", _TRIES, (1060, 290), 60, 8 * share * rows, "curve")
            yield from _column("first_steps.slopes", counts, (1640, 290), 60, share * rows, "slope")

        return grow(self, "slopes", draw, 3.0)

    def _put_rides(self) -> None:
        """The rides beside their loss, which is framed so that it lies exactly on this lesson's curve."""

        def losses(ws: Array) -> Array:
            return np.asarray(((np.outer(ws, DISTANCES) - TIMES) ** 2).mean(axis=1))

        best, reach = float(DISTANCES @ TIMES / (DISTANCES @ DISTANCES)), 0.8
        lowest, high = losses(np.array([best, best + reach])).tolist()
        window = _window((best, lowest), reach, high - lowest)
        self.derive("w", lambda d: best + reach * d.knob)
        self.add_plot("model", self.box, window, _named_axes("w", "L(w)"))
        self.put("model.curve", Line("curve", sample_graph(losses, window), colour="curve"))
        self.put("model.ball", lambda d: [Ball("ball", (d.w, losses(d.w).item()), colour="ball")], depth=STEP)

        far = 1.12 * DISTANCES.max()
        axes = Axes("axes", Phrase("first_steps.distance"), Phrase("first_steps.time"))
        self.add_plot("rides", Box(1340, 330, 1830, 862), Window(0, far, 0, far * (best + reach)), axes)
        self.put("rides.line", lambda d: [Line("line", ((0, 0), (far, d.w * far)), colour="ball")])
        self.put("rides.rows", Dots("rows", np.column_stack([DISTANCES, TIMES]), 22), depth=1)
        self.put("formula", Text("model", Phrase("first_steps.formula"), (1560, 220), 48, 0.5, colour="ball"))

    def _ground(self, d: Reading) -> Iterator[Shape]:
        def heights(xs: Array) -> Array:
            plain = self.objective.values(xs)
            return np.asarray(plain + d.extra * (self.awkward.objective.values(xs) - plain))

        yield Line("curve", sample_graph(heights, d.plot), colour="curve", opacity=d.seen)

    def _show_rival(self, runner: Runner, labels: Callable[[Reading], Iterable[Shape]]) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            yield from (*runner.trail(landed(d.rival), d.view), *runner.stride(d.rival), *labels(d))
            yield from runner.ball(d.rival, d.view)

        self.turn(rival=0.0)
        return self.reveal("plot.note_rival", draw, depth=NOTES)

    def _tried(self, d: Reading) -> Iterator[Shape]:
        xs = self.bottom[0] + self.distance * np.linspace(-1.25, 0.85, TRIED)
        for index, x in enumerate(xs.tolist()):
            if share := ramp(d.counted * TRIED, index, index + 1):
                foot = x, d.plot.bottom
                top = between(foot, self.on_plot([x]), share)
                yield Line(f"stem{index}", (foot, top), 3, colour="curve", opacity=0.5)
                yield Dot(f"value{index}", top, 20, colour="curve")

    def _table(self, d: Reading) -> Iterator[Shape]:
        """A row for each step that was worked out, and one for the latest."""
        run, steps = self.run, [*range(min(d.reached, WORKED + 1)), d.reached]
        baselines = [_TABLE_TOP + 8 + _PITCH * (min(step, WORKED + 2) + 1) for step in steps]
        if d.reached > WORKED + 1:
            yield Text("more", Maths("dots.v"), (_LEFT + 50, baselines[-1] - _PITCH), 32, colour="muted")
        latest = Box(_LEFT - 10, baselines[-1] - 38, _RIGHT + 10, baselines[-1] + 12)
        yield Area("latest", latest.outline(), colour="ball", tint=0.1)
        yield Line("rule", ((_LEFT, _TABLE_TOP + 16), (_RIGHT, _TABLE_TOP + 16)), 2, colour="muted")
        columns: tuple[tuple[Content, str, Any], ...] = (
            (Phrase("readout.step"), "muted", np.arange(run.steps + 1)),
            (Maths(self.notation.position), "ball", run.points[:, 0]),
            (Phrase("first_steps.slope_label"), "slope", run.gradients[:, 0]),
            (Phrase("readout.loss"), "curve", run.losses),
        )
        for edge, (label, colour, values) in zip(np.linspace(_LEFT + 70, _RIGHT, 4), columns, strict=True):
            yield Text(colour, label, (edge, _TABLE_TOP), align=1, colour=colour)
            for step, y in zip(steps, baselines, strict=True):
                number = Numeral(values[step].item(), decimals=3)
                yield Text(f"{colour} {step}", number, (edge, y), align=1, fit=160, colour=colour)


def _window(
    bottom: Point, distance: float, drop: float, reach: tuple[float, float, float] = (1.5, 1.5, 1.7)
) -> Window:
    """It reaches left, right and up from the minimum, in units of the start's distance and height."""
    (x, y), (left, right, up) = bottom, reach
    return Window(x - left * distance, x + right * distance, y - 0.15 * drop, y + up * drop)


def _named_axes(parameter: str, loss: str) -> Axes:
    across = Maths(f"{{name}} med {parameter}", name=Phrase("first_steps.parameter"))
    return Axes("axes", across, Maths(f"{{name}} med {loss}", name=Phrase("readout.loss")))


def _tally(run: Trace, d: Reading) -> Iterator[Shape]:
    """The fixed length of a run's steps, and how many it has taken."""
    lines = ("label.step_length", Numeral(run.lr)), ("first_steps.taken", Numeral(landed(d.rival)))
    for line, (key, number) in enumerate(lines):
        for part in side_by_side((Phrase(key), number), (d.plot.centre[0], d.plot.top), size=52):
            yield replace(part, name=f"{key} {part.name}", offset=(part.offset[0] + 120, 90 + 72 * line))


def _lengths(runner: Runner, step: float, most: int) -> Iterator[Shape]:
    """The first strides stay once they have been drawn, each with its length."""
    for index in range(min(most, int(step + 1 - AIMED))):
        start, end, colour = runner.place(index), runner.stride_end(index), runner.colour
        yield Arrow(f"stride{index}", start, end, colour=colour)
        length = Numeral(end[0] - start[0], 2)
        yield Text(f"length{index}", length, end, FORMULA, middle=True, offset=(18, 0), colour=colour)


def _ratio_row(row: float, nudge: Content, slope: Content) -> list[Shape]:
    y = 460 + 70 * row
    return [
        Text(f"nudge{row}", nudge, (_LEFT + 30, y), 46),
        Text(f"slope{row}", slope, (_RIGHT - 30, y), 46, 1, colour="slope"),
    ]


def _cost(d: Reading) -> Iterator[Shape]:
    """The values that a search must try, as a row that spreads into a sheet and a block, and their count."""
    spread = np.array([ramp(d.counted, edge, edge + 1) for edge in range(3)])
    sizes = [int(spread[0] * TRIED), *(TRIED if share else 1 for share in spread[1:])]
    lattice = np.indices(sizes).reshape(3, -1).T * (1, *spread[1:])
    yield Dots("lattice", _CORNER + lattice @ _EDGES, 16 - 5 * spread[1] - 4 * spread[2], colour="curve")
    counts = [*map(Numeral, _COUNTS)]
    yield from _column("first_steps.parameters", counts, (_LEFT + 230, 630), 40, d.counted, "ink")
    yield from _column("first_steps.tries", _TRIES, (_RIGHT - 30, 630), 40, d.counted, "curve")


def _column(
    title: str, cells: Iterable[Content], corner: Point, size: float, rows: float, colour: str
) -> Iterator[Shape]:
    """The first rows of a table's column, whose title ends at `corner`."""
    for row, cell in enumerate([Phrase(title), *cells]):
        at, opacity = (corner[0], corner[1] + (3 * size - 62) * row), ramp(rows, row - 0.4, row)
        yield Text(f"{title} {row}", cell, at, size, 1, colour=colour, opacity=opacity * bool(rows))
