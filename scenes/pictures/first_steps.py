"""A curve that is known only near its ball, the cost of knowing more, and a table of the steps."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core import Trace
from gd_core.facts import Parabola
from gd_core.frames import TANGENT_LENGTH
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Tangent, Text, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term, Verbatim
from gd_core.geometry import Box, Window, sample_graph
from gd_video import CurveBoard
from gd_video.picture import BACK, STEP, Gauge, Move, Reading, band, grow, layout

#: How many values of each parameter a search would try.
TRIED = 10
_MILLION = 1_000_000
# The lattice of values on the page: its first corner, and a stride along each of its three edges.
_CORNER, _EDGES = (1330, 545), np.array([(33, 0), (16, -11), (0, -30)])
_PITCH, _MOST_ROWS = 50, 10
_UNDER_NAME, _UNDER_ARITHMETIC = 2.4, 4
_COUNT_RIGHT = layout.PANEL.left + 66
_COLUMN = (layout.PANEL.right - _COUNT_RIGHT) / 3


class FirstStepsBoard(CurveBoard):
    """The dial `reach` is how far beyond the ball the curve is known, and `counted` is the rows of cost."""

    def __init__(self, run: Trace, parabola: Parabola) -> None:
        self.start, vertex = float(run.points[0, 0]), parabola.vertex
        self.distance = vertex - self.start
        self.first_nudge = self.distance / 3
        self.bottom = vertex, run.objective.value(vertex)
        low, depth = self.bottom[1], float(run.losses[0]) - self.bottom[1]
        sides = vertex - 1.5 * self.distance, vertex + 1.5 * self.distance
        super().__init__(run, window=(*sides, low - 0.15 * depth, low + 1.7 * depth), readouts=False)
        self.whole = self.view.window
        self.near_side = Window(
            vertex - 1.3 * self.distance, vertex + 0.65 * self.distance, low - 0.12 * depth, low + 1.3 * depth
        )

    def compose(self) -> None:
        self.add_dials(reach=2.6 * self.distance, counted=0.0, nudge=self.first_nudge / 100, rate=0.0)
        self.add_dials(table_row=_UNDER_ARITHMETIC)
        self.put("plot.ground", self._known_curve)
        self.put("plot.fog", self._fog, depth=BACK + 1)
        self.put("plot.note_tried", self._tried, depth=1)
        self.put("cost", _cost)
        across = Phrase("first_steps.parameter_axis", name=Verbatim(self.objective.variables[0]))
        self.put("plot.axes", Axes("axes", across, Phrase("readout.loss")), depth=BACK)
        self.put_runs()
        self.hide("plot.ball0", "plot.trail0")
        self.turn(plot_box=self.box._replace(right=layout.RIGHT - 20))

    def try_values(self) -> Move:
        return self.to(3.0, counted=1.0)

    def show_guess(self) -> list[Move]:
        x, loss = self.runner().place(0)
        gauges = (
            Gauge(Phrase("first_steps.guess_gauge"), lambda _: Numeral(x), "ball"),
            Gauge(Phrase("first_steps.loss_gauge"), lambda _: Numeral(loss), "curve"),
        )
        return [self.fade_in("plot.ball0", "plot.trail0"), self.panel.show_gauges("guess", *gauges)]

    def hide_curve(self) -> Move:
        return self.to(2.6, reach=self.first_nudge)

    def turn_to_near_side(self) -> Move:
        self.keep_window(self.near_side)
        return self.to(1.4, plot=self.near_side, reach=self.first_nudge / 2)

    def show_curve(self) -> Move:
        return self.to(3.0, reach=2.6 * self.distance, plot=self.whole)

    def rise(self, nudge: float) -> float:
        return self.objective.value(self.start + nudge) - self.objective.value(self.start)

    def ratio(self, nudge: float) -> float:
        return self.rise(nudge) / nudge

    def show_nudge(self) -> list[Move]:
        x, y = self.runner().place(0)

        def legs(d: Reading) -> Iterator[Shape]:
            corner, end = (x + d.nudge, y), (x + d.nudge, y + self.rise(d.nudge))
            yield Line("nudge", ((x, y), corner), 5)
            yield Line("rise", (corner, end), 5, dashed=True, colour="curve")
            yield Dot("nudged", end, 20, colour="curve")

        gauges = (
            Gauge(Phrase("first_steps.nudge_gauge"), lambda d: Numeral(d.nudge, 3)),
            Gauge(Phrase("first_steps.rise_gauge"), lambda d: Numeral(self.rise(d.nudge), 3), "curve"),
            Gauge(Phrase("first_steps.ratio_gauge"), lambda d: Numeral(self.ratio(d.nudge), 3), "slope"),
        )
        return [
            self.reveal("plot.note_legs", legs, depth=STEP),
            self.panel.show_gauges("nudge", *gauges, paragraph=True),
        ]

    def draw_secant(self) -> Move:
        def secant(d: Reading, share: float) -> Iterator[Shape]:
            # It reaches the nudged point, and has the tangent's length by the time that it is the tangent.
            length = TANGENT_LENGTH * (1 + 0.6 * d.nudge / self.first_nudge)
            yield Tangent("secant", self.runner().place(0), self.ratio(d.nudge), share * length)

        return grow(self, "plot.note_secant", secant, 1.2, STEP - 1)

    def shrink_nudge(self) -> Move:
        return self.to(3.6, nudge=self.first_nudge / 100)

    def show_rate(self) -> list[Move]:
        """Show the first step at whatever learning rate the dial `rate` gives."""
        (x, y), slope = self.runner().place(0), float(self.run.gradients[0, 0])
        gauges = (
            Gauge(Term("first_steps.rate_term"), lambda d: Numeral(d.rate, 2)),
            Gauge(Phrase("first_steps.step_gauge"), lambda d: Numeral(-d.rate * slope, 2), "ball"),
        )

        def stride(d: Reading) -> Iterator[Shape]:
            yield Arrow("stride", (x, y), (x - d.rate * slope, y), colour="ball")

        return [
            self.reveal("plot.note_rate", stride, depth=STEP),
            self.panel.show_gauges("rate", *gauges, paragraph=True),
        ]

    def show_table(self) -> Move:
        return self.reveal("table", self._table)

    def raise_table(self) -> Move:
        """Give the table the room that the arithmetic had."""
        return self.to(0.6, table_row=_UNDER_NAME)

    def _known(self, d: Reading) -> tuple[float, float]:
        xs = d.runs[0].points[:, 0]
        furthest = float(np.interp(d.step, np.arange(len(xs)), xs))
        return max(self.start - d.reach, d.plot.left), min(furthest + d.reach, d.plot.right)

    def _known_curve(self, d: Reading) -> Iterator[Shape]:
        left, right = self._known(d)
        known = replace(d.plot, left=left, right=right)
        yield Line("curve", sample_graph(self.objective.values, known), colour="curve")

    def _fog(self, d: Reading) -> Iterator[Shape]:
        left, right = self._known(d)
        yield replace(band(d.plot, d.plot.left, left, "muted", 0.14), name="behind")
        yield replace(band(d.plot, right, d.plot.right, "muted", 0.14), name="ahead")
        room = ramp((d.plot.right - right) / d.plot.width, 0.17, 0.22)
        words, corner = Phrase("first_steps.unknown"), (d.plot.right, d.plot.top)
        yield Text("unknown", words, corner, 38, 1, offset=(-18, 48), colour="muted", opacity=room)

    def _tried(self, d: Reading) -> Iterator[Shape]:
        xs = self.bottom[0] + self.distance * np.linspace(-1.25, 0.9, TRIED)
        for index, x in enumerate(xs.tolist()):
            if share := ramp(d.counted * TRIED, index, index + 1):
                top = x, d.plot.bottom + share * (self.objective.value(x) - d.plot.bottom)
                yield Line(f"stem{index}", ((x, d.plot.bottom), top), 3, colour="curve", opacity=0.5)
                yield Dot(f"value{index}", top, 20, colour="curve")
        best = min(xs.tolist(), key=self.objective.value)
        at, opacity = (best, self.objective.value(best)), ramp(d.counted, 0.9, 1)
        yield Dot("best", at, 30, colour="ink", opacity=opacity)
        yield Text("name", Phrase("first_steps.best"), at, align=0.5, offset=(10, -44), opacity=opacity)

    def _table(self, d: Reading) -> Iterator[Shape]:
        """A row for each step so far. When it is full, it keeps every second or third step."""
        run, write = d.runs[0], self.notation
        columns = (
            (write.position, "ball", run.points[:, 0]),
            (write.slope, "slope", run.gradients[:, 0]),
            (write.loss, "curve", run.losses),
        )
        top, left, right = layout.row(d.table_row), layout.PANEL.left, layout.PANEL.right
        steps = [*range(0, d.reached, math.ceil(d.reached / _MOST_ROWS) or 1), d.reached]
        latest = top + 8 + _PITCH * len(steps)
        highlight = Box(left - 10, latest - 38, right + 10, latest + 12)
        yield Area("latest", highlight.outline(), colour="ball", tint=0.1)
        yield Line("rule", ((left, top + 16), (right, top + 16)), 2, colour="muted")
        yield Text("step", Phrase("readout.step"), (left, top), colour="muted")
        for line, step in enumerate(steps, 1):
            at = _COUNT_RIGHT, top + 8 + _PITCH * line
            yield Text(f"step{step}", Numeral(step), at, align=1, fit=66, colour="muted")
        for place, (label, colour, values) in enumerate(columns, 1):
            edge = _COUNT_RIGHT + _COLUMN * place
            yield Text(label, Maths(label), (edge, top), align=1, colour=colour)
            for line, step in enumerate(steps, 1):
                number, at = Numeral(float(values[step]), decimals=3), (edge, top + 8 + _PITCH * line)
                yield Text(f"{label} {step}", number, at, align=1, fit=_COLUMN - 10, colour=colour)


def _cost(d: Reading) -> Iterator[Shape]:
    """The values that a search must try, as a row that spreads into a sheet and a block, and their count."""
    if not d.counted:
        return
    spread = np.array([ramp(d.counted, edge, edge + 1) for edge in range(3)])
    sizes = [int(spread[0] * TRIED), *(TRIED if share else 1 for share in spread[1:])]
    lattice = np.indices(sizes).reshape(3, -1).T * (1, *spread[1:])
    yield Dots("lattice", _CORNER + lattice @ _EDGES, 16 - 5 * spread[1] - 4 * spread[2], colour="curve")
    rows: list[tuple[Content, Content]] = [
        (Phrase("first_steps.parameters"), Phrase("first_steps.values")),
        *((Numeral(count), Numeral(TRIED**count)) for count in (1, 2, 3)),
        (Numeral(_MILLION), Maths("{tried}^({count})", tried=TRIED, count=_MILLION)),
    ]
    for row, (parameters, values) in enumerate(rows):
        y, opacity = 630 + 58 * row, ramp(d.counted, row - 0.4, row) if row else ramp(d.counted, 0, 0.2)
        yield Text(f"parameters{row}", parameters, (layout.PANEL.left + 30, y), opacity=opacity)
        yield Text(f"values{row}", values, (layout.PANEL.right, y), align=1, colour="curve", opacity=opacity)
