"""The cost of a search, and then a plot with no curve: only the losses and slopes that were worked out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gd_core import Optimizer, Trace, descend
from gd_core.frames import AIMED, Runner, Style, landed
from gd_core.frames.shapes import Area, Arrow, Dot, Dots, Line, Shape, Tangent, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import (
    NOTES,
    STEP,
    TRAIL,
    Move,
    Reading,
    box_result,
    ghost,
    grow,
    layout,
    side_by_side,
    sums,
)

#: How many values of each parameter a search would try.
TRIED = 10
# How many steps are worked out in full.
_WORKED = 2
_COUNTS = 1, 2, 3, 1_000_000
_LEFT, _RIGHT = layout.PANEL.left, layout.PANEL.right
_WIDE = layout.PLOT._replace(right=layout.RIGHT - 50)
# The middle of the room above the valley, when the plot fills the page.
_ABOVE = 1290
# A close-up is this many nudges wide.
_NUDGES_ACROSS = 2.4
_RIVALS = Style("run1", "diamond"), Style("muted", "square")


class FixedSteps(Optimizer):
    """It uses only the sign of the slope."""

    def step(self, slope: float, state: float, lr: float) -> tuple[float, float]:
        return -lr * float(np.sign(slope)), state


class FirstStepsBoard(CurveBoard):
    """`knob` is a value of x that is being read off, and `counted` the rows of cost.

    `rival` counts the steps of a fixed length, and `shrunk` the nudge's tenfold cuts.
    """

    def __init__(self, run: Trace, vertex: float) -> None:
        self.start = float(run.points[0, 0]), float(run.losses[0])
        self.bottom = vertex, run.objective.value(vertex)
        self.distance, self.drop = vertex - self.start[0], self.start[1] - self.bottom[1]
        self.first_nudge = self.distance / 3
        # The step at which the short fixed steps first pass the minimum, by half their length.
        self.crossing = 38
        self.fixed = [
            descend(run.objective, self.start[0], self.distance / (t - 0.5), t + 6, optimizer=FixedSteps())
            for t in (3, self.crossing)
        ]
        super().__init__(run, readouts=False)
        self.turn(plot=self._window(1.5, 1.5, 1.7))

    def compose(self) -> None:
        growing = "counted lifted rate named rival shrunk revealed"
        self.add_dials(knob=self.start[0], **dict.fromkeys(growing.split(), 0.0))
        self.put_ground("plot")
        names = (
            ("first_steps.parameter", Maths(self.notation.position), "ball"),
            ("first_steps.loss", self.notation.definition, "curve"),
        )
        for row, (key, symbol, colour) in enumerate(names):
            x, y = (_LEFT + _RIGHT) / 2, 270 + 320 * row
            self.put(f"names.word{row}", Text("word", Phrase(key), (x, y), 52, 0.5))
            was = Text("was", Phrase(f"{key}_was"), (x, y + 166), 42, 0.5, colour="muted")
            self.put(f"names.was{row}", was)
            self.put(f"names.symbol{row}", Text("symbol", symbol, (x, y + 90), 80, 0.5, colour=colour))
        self.put_loss_axes()
        self.put_runs()
        self.put("plot.probe", lambda d: _read_off(d, self.on_plot([d.knob])), depth=STEP)
        self.put("plot.stems", self._stems, depth=1)
        self.put("plot.felt", lambda d: _felt(self.runner(), d.step, _WORKED, 3), depth=TRAIL - 2)
        self.put("cost", self._cost)
        self.put("plot.zoom", self._zoom, hidden=True)
        self.hide("plot.ball0", "plot.trail0", "plot.felt")

    def slope_at(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def rise(self, nudge: float) -> float:
        return self.objective.value(self.start[0] + nudge) - self.start[1]

    def ratio(self, nudge: float) -> float:
        return self.rise(nudge) / nudge

    def fill_page(self, seconds: float = 1.0) -> Move:
        """The one view of every beat in which the ball steps."""
        return self.to(seconds, plot_box=_WIDE, plot=self._window(1.3, 0.85, 1.3))

    def make_way(self) -> Move:
        """Crop the view for the panel, and keep its scale."""
        window, share = self.view.window, self.box.width / _WIDE.width
        return self.to(0.8, plot_box=self.box, plot=replace(window, right=window.left + share * window.width))

    def name_the_method(self) -> Move:
        at = self.bottom[0] - self.distance / 4, self.start[1]
        name = Text("name", Term("first_steps.method"), at, 56, 0.5, offset=(-50, -40), fit=480)
        return self.reveal("plot.note_method", name, seconds=0.6)

    def read_the_loss(self) -> Move:
        label = Phrase("first_steps.guess", start=self.start[0], loss=self.start[1])
        name = Text("guess", label, self.start, 48, offset=(36, -24), colour="ball")
        return self.reveal(
            "plot.note_start", lambda d: (*_read_off(d, self.start), name), depth=STEP, seconds=1
        )

    def wonder(self) -> Move:
        """The lowest point could be anywhere."""
        places = [(-1.17, 0.45), (-0.55, 0.25), (-0.1, 0.75), (0.3, 0.15), (0.7, 0.55)]

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, (across, up) in enumerate(places):
                at = self.bottom[0] + across * self.distance, self.bottom[1] + up * self.drop
                shown = ramp(share * len(places), index, index + 1)
                yield Text(f"mark{index}", Maths("?"), at, 96, 0.5, True, colour="curve", opacity=shown)

        return grow(self, "plot.note_marks", draw, 2.0)

    def close_up(self, nudge: float) -> Window:
        """The window in which this nudge's triangle has the same size as any other's."""
        (x, y), fall = self.start, self.slope_at(self.start[0]) * nudge
        low = max(y + 1.12 * fall, self.bottom[1] - 0.15 * self.drop)
        return Window(x - 0.4 * nudge, x + (_NUDGES_ACROSS - 0.4) * nudge, low, y - 0.3 * fall)

    def draw_nudge(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            (x, y), nudge = self.start, self.first_nudge / 10**d.shrunk
            roomy = ease(nudge * _NUDGES_ACROSS / d.plot.width, 0.55, 0.9)
            corner, end = (x + nudge, y), (x + nudge, y + self.rise(nudge))
            across, down, said = ramp(share, 0, 0.5), ramp(share, 0.5, 1), float(f"{nudge:.1g}")
            yield Arrow("nudge", self.start, between(self.start, corner, across), 7)
            yield Arrow("rise", corner, between(corner, end, down), 7, 12, colour="curve")
            yield Dot("nudged", end, 26, colour="curve", opacity=ramp(down, 0.8, 1))
            parts, at = (Phrase("first_steps.nudge_label"), Numeral(said)), between(self.start, corner, 0.5)
            yield from side_by_side(parts, at, 0.5, size=46, offset=(0, -26), opacity=across * roomy)
            lines: list[Content] = [Phrase("first_steps.rise_label"), Numeral(self.rise(said), 5)]
            for line, content in enumerate(lines):
                at, offset = between(corner, end, 0.4), (24, 58 * line)
                yield Text(
                    f"rise{line}", content, at, 46, offset=offset, colour="curve", opacity=down * roomy
                )

        return grow(self, "plot.note_legs", draw, 2.0)

    def draw_secant(self) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            (x, y), nudge = self.start, self.first_nudge / 10**d.shrunk
            end = between(self.start, (x + nudge, y + self.rise(nudge)), share)
            yield Line("secant", (self.start, end), 8, colour="slope")

        return grow(self, "plot.note_secant", draw, 1.4, STEP - 1)

    def show_ratio(self) -> Move:
        """Define the slope, over the first row of a table."""
        words = {name: Phrase(f"first_steps.{name}_label") for name in ("slope", "rise", "nudge")}
        formula = Maths("slope({slope}) = display(frac(curve({rise}), {nudge}))", **words)
        self.put("ratios.formula", Text("formula", formula, (_LEFT, 270), 54, fit=_RIGHT - _LEFT))
        self.put("ratios.heads", _ratio_row(0, words["nudge"], words["slope"], Phrase("first_steps.change")))
        self.settle([self.add_ratio(0), self.fade_out("ratios")])
        return self.fade_in("ratios", seconds=1.0)

    def add_ratio(self, row: int) -> Move:
        nudge = self.first_nudge / 10**row
        cells = Numeral(nudge, 2), Numeral(self.ratio(nudge), 4), Numeral(self.rise(nudge), 5)
        return self.reveal(f"ratios.row{row}", _ratio_row(row + 1, *cells))

    def name_the_limit(self) -> Move:
        x = self.start[0]
        limit = Maths("f'({at}) = {limit}", at=x, limit=self.slope_at(x))
        middle = (_LEFT + _RIGHT) / 2
        shapes = (
            Line("rule", ((_LEFT, 700), (_RIGHT, 700)), 2),
            Text("term", Term("first_steps.derivative_term"), (middle, 768), 50, 0.5),
            Text("limit", limit, (middle, 846), 56, 0.5, colour="slope"),
        )
        return self.reveal("ratios.limit", shapes, seconds=0.8)

    def point_downhill(self, x: float, curvature: float) -> Move:
        at, slope = self.on_plot([x]), self.slope_at(x)
        way, inwards = "left" if slope > 0 else "right", -np.sign(slope)
        worked = Phrase(f"first_steps.slope_{way}", c=curvature, at=x, slope=slope)
        labels = (worked, "slope"), (Phrase(f"first_steps.go_{way}"), "ball")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("way", at, (x + inwards * share * self.distance / 3, at[1]), 8, colour="ball")
            if slope > 0:
                yield from (replace(shape, opacity=ramp(share, 0, 0.3)) for shape in ghost(at, slope))
            for line, (label, colour) in enumerate(labels):
                offset = 30 * inwards, 62 * line - 102
                yield Text(colour, label, at, 50, slope > 0, offset=offset, colour=colour, opacity=share)

        return grow(self, f"plot.note_{way}", draw, 1.6)

    def show_fixed_steps(self, index: int) -> Move:
        runner = Runner(self.fixed[index], style=_RIVALS[index])

        def draw(d: Reading) -> Iterator[Shape]:
            yield from _felt(runner, d.rival, 2 - 2 * index, 4 - 4 * index)
            yield from runner.slope(d.rival, d.view, 0.5 * ramp(d.rival, self.crossing, self.crossing - 2))
            yield from (*runner.stride(d.rival), *runner.ball(d.rival, d.view))
            lines = (
                (f"first_steps.try{index}", Numeral(runner.run.lr)),
                ("first_steps.taken", Numeral(landed(d.rival))),
            )
            for line, (key, number) in enumerate(lines):
                parts, at = (Phrase(key), number), (self.bottom[0] + self.distance / 6, self.start[1])
                yield from side_by_side(
                    parts,
                    at,
                    size=52,
                    align=0.5,
                    prefix=key,
                    offset=(0, 62 * line - 60),
                    colour=runner.colour,
                )

        self.turn(rival=0.0)
        return self.reveal("plot.note_rival", draw, depth=NOTES)

    def magnify(self, run: Trace, dial: str) -> Move:
        """The x axis round the bottom, enlarged, with the places that this run visits there."""
        (x, y), far, reach = self.bottom, self.distance, self.distance / 30
        ours = run is self.run
        foot = y + 0.43 * self.drop
        box = Window(x - 0.28 * far, x + 0.69 * far, foot, foot + 0.48 * self.drop)
        level, scale = box.bottom + 0.3 * box.height, 0.39 * box.width / reach
        colour, marker = self.styles[0] if ours else _RIVALS[1]
        words = Term("first_steps.converges_term", limit=x) if ours else Phrase("first_steps.stuck")

        def place(at: float, lift: float = 0) -> Point:
            return box.centre[0] + scale * (at - x), level + lift * box.height

        def draw(d: Reading) -> Iterator[Shape]:
            yield Area("paper", box.outline(), colour="paper")
            yield Line("frame", box.outline(), 3, colour="muted")
            yield Line("axis", (place(x - 1.1 * reach), place(x + 1.1 * reach)), 3, colour="muted")
            for side, corner in ((-1, box.left), (1, box.right)):
                yield Line("leader", ((corner, box.bottom), (x + side * reach, y)), 2, True, colour="muted")
            for tick in (x - reach, x, x + reach):
                yield Line("tick", (place(tick, -0.05), place(tick, 0.05)), 3, colour="muted")
                yield Text(f"at{tick}", Numeral(tick), place(tick), 36, 0.5, offset=(0, 54), colour="muted")
            xs = run.points[: landed(d[dial]) + 1, 0]
            if near := [place(at) for at in xs if abs(at - x) < reach]:
                yield Dots("visited", np.array(near), 16, marker, colour=colour)
                yield Dot("now", near[-1], 32, marker, colour=colour)
            if len(near) > 1 and not ours:
                ends = [place(at, 0.2) for at in xs[-2:]]
                yield from (Arrow(f"hop{way}", ends[way], ends[1 - way], colour=colour) for way in (0, 1))
            at, shown = place(x, 0.44), ramp(d[dial] - (26 if ours else self.crossing), 0, 2)
            fit = 0.92 * box.width * d.view.scale[0]
            yield Text("name", words, at, 48, 0.5, fit=fit, colour=colour, opacity=shown)

        return self.reveal("plot.note_lens", draw, depth=TRAIL - 1, seconds=0.8)

    def mark_hops(self) -> Move:
        """The two hops that the long steps will repeat."""
        (left, right), colour = sorted(Runner(self.fixed[0]).place(t) for t in (2, 3)), _RIVALS[0].colour
        ends = [(x, y + 0.14 * self.drop) for x, y in (left, right)]
        arrows = (Arrow(f"hop{way}", ends[way], ends[1 - way], colour=colour) for way in (0, 1))
        words = Phrase("first_steps.stuck")
        return self.reveal(
            "plot.note_hops", (*arrows, Text("name", words, ends[1], 48, offset=(24, 14), colour=colour))
        )

    def survey_slopes(self) -> Move:
        """The slopes at four places, and the step that the dial `rate` would make of each."""
        xs = np.linspace(self.start[0], self.bottom[0], 4).tolist()

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for index, x in enumerate(xs):
                at, slope = self.on_plot([x]), self.slope_at(x)
                drawn = ramp(share * len(xs), index, index + 1)
                yield Tangent(f"tangent{index}", at, slope, 130 * drawn, opacity=drawn)
                yield Arrow(f"step{index}", at, (x - d.rate * slope, at[1]), 6 - index, colour="ball")
                parts = Phrase("first_steps.step"), Numeral(abs(round(d.rate, 2) * slope), 2)
                shown = ramp(d.rate / self.run.lr, 0.95, 1)
                yield from side_by_side(
                    parts, at, size=46, offset=(16, -34), prefix=str(index), colour="ball", opacity=shown
                )
                if index:
                    yield Dot(f"place{index}", at, 20, hollow=True, colour="ball", opacity=drawn)
                label = Phrase("label.slope", slope=slope)
                yield Text(f"slope{index}", label, at, 44, 1, offset=(-28, 52), colour="slope", opacity=drawn)

        return grow(self, "plot.note_survey", draw, 3.0)

    def show_multiple(self) -> Move:
        return self.reveal("multiple.line", self._multiple(Maths("{lr}", lr=self.run.lr)), seconds=1.0)

    def name_the_rate(self) -> Move:
        """The number in the step's length turns into η."""
        number, letter = self._multiple(Maths("{lr}", lr=self.run.lr)), self._multiple(Maths("eta"))

        def draw(d: Reading) -> Iterator[Shape]:
            yield replace(letter, was=number, progress=d.named)
            parts = Term("first_steps.rate_term"), Numeral(round(d.rate, 2))
            yield from side_by_side(parts, (_ABOVE, 400), 0.5, size=54, opacity=d.named)

        self.put("multiple.line", draw)
        return self.to(1.4, named=1.0)

    def say_the_rule(self) -> Move:
        gloss = Text("gloss", Phrase("first_steps.gloss"), (_LEFT, 370), 52, fit=_RIGHT - _LEFT)
        return self.reveal("gloss", gloss, seconds=1.2)

    def show_rule(self) -> Move:
        return self._frame_rule("rule", Box(_LEFT, 165, _RIGHT, 280))

    def work_out(self, y: float) -> Move:
        """The arithmetic of the next step."""
        x, to = self.run.points[self.step : self.step + 2, 0].tolist()
        values = {"old": x, "lr": self.run.lr, "s": self.slope_at(x), "to": to}
        values["length"] = to - x
        lines = "ball({old}) - {lr} times slope({s:()})", '"" = ball({old}) + {length} = ball({to})'
        texts = (
            Text(f"line{row}", Maths(line, **values), (_LEFT + 10, y + 76 * row), 52, fit=580)
            for row, line in enumerate(lines)
        )
        return self.reveal("sum", texts, seconds=0.8)

    def show_table(self, formula: Maths) -> Move:
        """A row for each step that was worked out. `formula` gives the slopes."""
        run, top, name = self.run, 580, Phrase("first_steps.slope_label")
        columns: tuple[tuple[list[Content], str, float, Any], ...] = (
            ([Phrase("first_steps.taken")], "muted", _LEFT + 210, np.arange(run.steps + 1)),
            ([Maths(self.notation.position)], "ball", _RIGHT - 220, run.points[:, 0]),
            ([name, formula], "slope", _RIGHT, run.gradients[:, 0]),
        )

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("rule", ((_LEFT, top + 18), (_RIGHT, top + 18)), 2, colour="muted")
            for head, colour, edge, values in columns:
                yield from side_by_side(head, (edge, top), 1, size=46, prefix=colour, colour=colour)
                for step in range(min(d.reached, _WORKED) + 1):
                    number, y = Numeral(values[step].item(), 3), top + 78 + 70 * step
                    at = edge - 90 * (colour == "muted"), y
                    yield Text(f"{colour} {step}", number, at, 48, 1, fit=210, colour=colour)

        return self.reveal("table", draw)

    def mark_the_landing(self) -> Move:
        at = self.runner().place(1)
        foot = at[0], self.view.window.bottom
        name = Text("place", Numeral(at[0]), foot, 46, offset=(14, -20), colour="ball")
        return self.reveal("plot.note_landing", (Line("down", (at, foot), 3, True, colour="ball"), name))

    def count_steps(self) -> Move:
        def draw(d: Reading) -> Iterator[Shape]:
            parts = Phrase("first_steps.taken"), Numeral(d.reached)
            at = self.bottom[0] + self.distance / 6, self.start[1]
            return side_by_side(parts, at, 0.5, size=52, colour="ball")

        return self.reveal("plot.note_count", draw)

    def compare(self, seconds: float) -> Move:
        """The three runs on like number lines, step for step."""
        long, short = self.fixed
        stuck = [Phrase("first_steps.lane_stuck", away=run.lr / 2) for run in self.fixed]
        last = min(short.steps, self.run.steps)
        ours = Phrase("first_steps.lane_ours", away=abs(float(self.run.points[last, 0])))
        lanes = (
            (long, _RIVALS[0], 2, stuck[0]),
            (short, _RIVALS[1], self.crossing - 1, stuck[1]),
            (self.run, self.styles[0], last, ours),
        )

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            step, seen = int(ramp(share, 0.1, 1) * short.steps), ramp(share, 0, 0.1)
            zero, scale = 1460, 1280 / self.distance
            yield from side_by_side((Phrase("first_steps.taken"), Numeral(step)), (960, 200), 0.5, size=52)
            for lane, (run, (colour, marker), arrival, words) in enumerate(lanes):
                y = 390 + 225 * lane
                xs = zero + scale * run.points[: step + 1, 0]
                # The long steps go on alternating after their run ends.
                now = xs[-1 - max(step - run.steps, 0) % 2]
                yield Line(f"axis{lane}", ((130, y), (1790, y)), 3, colour="muted", opacity=seen)
                for x in self.start[0], self.bottom[0]:
                    at = zero + scale * x
                    yield Line(f"tick{lane}", ((at, y - 30), (at, y + 30)), 3, opacity=seen)
                    yield Text(f"at{lane} {x}", Numeral(x), (at, y + 68), 38, 0.5, opacity=seen)
                visited = np.column_stack([xs, np.full(len(xs), y)])
                yield Dots(f"visited{lane}", visited, 18, marker, colour=colour, opacity=seen)
                yield Dot(f"now{lane}", (now, y), 36, marker, colour=colour, opacity=seen)
                name = Phrase(
                    "first_steps.lane_rate" if run is self.run else "first_steps.lane_length", lr=run.lr
                )
                yield Text(f"name{lane}", name, (130, y - 56), 50, colour=colour, opacity=seen)
                over = zero, y - 56
                yield Text(f"result{lane}", words, over, 50, 0.5, colour=colour, opacity=step >= arrival)

        return grow(self, "lanes", draw, seconds)

    def start_afresh(self, run: Trace) -> Move:
        """The same view, with nothing in it but another run."""
        runner = Runner(run)

        def draw(d: Reading) -> Iterator[Shape]:
            yield from (*_felt(runner, d.rival, 0, 0), *runner.slope(d.rival, d.view, 0.4 * (1 - d.revealed)))
            yield from (*runner.stride(d.rival), *runner.ball(d.rival, d.view))

        self.turn(rival=0.0)
        self.put("plot.afresh", draw, depth=STEP, hidden=True)
        return self.fade_in("plot.axes", "plot.afresh")

    def mark_the_shoulder(self, run: Trace) -> Move:
        """It is where the steps first stop shrinking."""
        step = int((np.diff(abs(run.gradients[:, 0])) > 0).argmax())
        words, at = Phrase("first_steps.shoulder"), Runner(run).place(step)
        name = Text("name", words, at, 46, 0.6, offset=(0, 160), colour="slope")
        pointer = Arrow("pointer", (at[0], at[1] - 115 / self.view.scale[1]), at, 4, 22, colour="slope")
        return self.reveal("plot.note_shoulder", (name, pointer))

    def draw_the_curve(self, run: Trace) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(d.plot.left, d.plot.left + share * d.plot.width, 160)
            yield Line("curve", np.column_stack([xs, run.objective.values(xs)]), 8, colour="curve")

        return grow(self, "plot.curve", draw, 3.0, TRAIL - 3)

    def name_the_slope(self, formula: Maths) -> Move:
        rows = (
            (Phrase("first_steps.loss"), self.notation.definition),
            (Term("first_steps.derivative_term"), formula),
        )
        shapes = (
            text
            for parts, y, colour in zip(rows, (250, 330), ("curve", "slope"), strict=True)
            for text in side_by_side(parts, (1740, y), 1, size=56, prefix=colour, colour=colour)
        )
        return self.reveal("formula", tuple(shapes), seconds=0.8)

    def state_the_moral(self) -> Move:
        box = Box.centred((_ABOVE + 60, 300), 700, 150)
        name = Text("name", Term("first_steps.method"), (box.centre[0], box.bottom + 70), 52, 0.5)
        self.put("moral.paper", Area("paper", box.outline(), colour="paper"), depth=-1)
        self.put("moral.name", name)
        self.settle([self._frame_rule("moral.rule", box), self.fade_out("moral")])
        return self.fade_in("moral", seconds=1.0)

    def _frame_rule(self, name: str, box: Box) -> Move:
        return box_result(self, name, sums(self.run, 0, self.notation)[0].rule, box)

    def _multiple(self, rate: Maths) -> Text:
        words = {"length": Phrase("label.step_length"), "size": Phrase("first_steps.size_label")}
        formula = Maths(f"ball({{length}}) = {rate.text} times slope({{size}})", **words, **dict(rate.values))
        return Text("multiple", formula, (_ABOVE, 300), 56, 0.5, fit=920)

    def _window(self, left: float, right: float, up: float) -> Window:
        """It reaches left, right and up from the minimum, in units that are the start's."""
        (x, y), across = self.bottom, self.distance
        return Window(x - left * across, x + right * across, y - 0.15 * self.drop, y + up * self.drop)

    def _zoom(self, d: Reading) -> Iterator[Shape]:
        times = round(self.first_nudge * _NUDGES_ACROSS / d.plot.width)
        parts, at = (Phrase("first_steps.zoom"), Numeral(times)), (d.plot.left, d.plot.bottom)
        return side_by_side(parts, at, size=44, offset=(24, -24))

    def _tried(self) -> list[Point]:
        return [self.on_plot([x]) for x in self.bottom[0] + self.distance * np.linspace(-1.25, 1.25, TRIED)]

    def _stems(self, d: Reading) -> Iterator[Shape]:
        for index, at in enumerate(self._tried()):
            foot, share = (at[0], d.plot.bottom), ramp(d.counted * TRIED, index, index + 1)
            yield Line(f"stem{index}", (foot, between(foot, at, share)), 3, colour="curve")

    def _cost(self, d: Reading) -> Iterator[Shape]:
        """The tried values line up. The row is copied to make a sheet, and the sheet to make ten."""
        if not d.counted:
            return
        row = np.column_stack([np.arange(TRIED), np.zeros(TRIED)])
        tried = self.view.to_page(np.array(self._tried())) if d.lifted < 1 else row
        line = tried + d.lifted * (row * 17 + (520, 275) - tried)
        yield Dots("row", line[: int(d.counted * TRIED)], 24 - 11 * d.lifted, colour="curve")
        if share := ease(d.counted, 1, 2):
            sheet = np.vstack([row * 17 + (520, 275 + share * (55 + 17 * copy)) for copy in range(TRIED)])
            yield Dots("sheet", sheet, 13, colour="curve")
        if share := ease(d.counted, 2, 3):
            small = (sheet - (520, 330)) * (1 - 0.35 * share) + (520, 330)
            moves = [(135 * (copy % 5), 205 + 125 * (copy // 5)) for copy in range(TRIED)]
            yield Dots(
                "sheets",
                np.vstack([small + share * np.array(move) for move in moves]),
                13 - 4 * share,
                colour="curve",
            )
        shown = ramp(d.counted, 1.6, 2)
        yield Text(
            "key", Phrase("first_steps.dot", tried=TRIED), (720, 420), 42, colour="curve", opacity=shown
        )
        atoms, last = Phrase("first_steps.atoms"), ramp(d.counted, 3.6, 4)
        yield Text("atoms", atoms, (520, 864), 42, fit=740, colour="curve", opacity=last)
        tries: list[Content] = [Numeral(TRIED**count) for count in _COUNTS[:-1]]
        tries.append(Maths("{tried}^({count})", tried=TRIED, count=_COUNTS[-1]))
        columns: tuple[tuple[list[Content], float, str], ...] = (
            ([Phrase("first_steps.parameters"), *map(Numeral, _COUNTS)], 320, "ink"),
            ([Phrase("first_steps.tries"), *tries], 1520, "curve"),
        )
        for cells, x, colour in columns:
            for index, (cell, y) in enumerate(zip(cells, (215, 297, 428, 665, 872), strict=True)):
                shown = ramp(d.counted, index - 0.4, index) * ramp(d.lifted, 0.7, 1)
                yield Text(
                    f"{colour} {index}", cell, (x, y), 64 if index else 46, 0.5, colour=colour, opacity=shown
                )


def _read_off(d: Reading, at: Point) -> Iterator[Shape]:
    yield Line("level", ((at[0], d.plot.bottom), at, (d.plot.left, at[1])), 4, dashed=True, colour="ball")
    yield Dot("place", at, 36, colour="ball")


def _felt(runner: Runner, step: float, labelled: int, tangents: int) -> Iterator[Shape]:
    """All that a run knows: its places and first slopes. Its first strides stay, each with its length."""
    colour, places = runner.colour, [runner.place(index) for index in range(landed(step) + 1)]
    # Later tangents would run together, and look like the curve.
    for t, at in enumerate(places[:tangents]):
        yield Tangent(f"slope{t}", at, float(runner.run.gradients[t, 0]), 130, 6)
    # Places that would overlap the one before are left out.
    apart = places[:1]
    for at in places:
        if abs(at[0] - apart[-1][0]) > 0.075:
            apart.append(at)
    yield Dots("places", np.array(apart), 18, runner.marker, colour=colour)
    for index in range(min(labelled, int(step + 1 - AIMED))):
        start, end = runner.place(index), runner.stride_end(index)
        yield Arrow(f"stride{index}", start, end, colour=colour)
        yield Line(f"drop{index}", (end, runner.place(index + 1)), 3, dashed=True, colour=colour)
        length = Numeral(end[0] - start[0], 2)
        yield Text(f"length{index}", length, end, 44, middle=True, offset=(18, 0), colour=colour)


def _ratio_row(row: float, nudge: Content, slope: Content, *change: Content) -> list[Shape]:
    y = 460 + 70 * row
    return [
        Text(f"nudge{row}", nudge, (_LEFT + 10, y), 48, fit=200),
        *(Text(f"change{row}", cell, (_LEFT + 385, y), 48, 1, colour="curve") for cell in change),
        Text(f"slope{row}", slope, (_RIGHT - 10, y), 48, 1, colour="slope"),
    ]
