"""Each parameter's own learning rate under Adagrad, as numbers and as a chart."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core import Trace
from gd_core.facts import tidy
from gd_core.frames import landmark_steps
from gd_core.frames.shapes import FORMULA, Arrow, Axes, Dot, Line, Shape, Text, between
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Window, point
from gd_video.picture import Move, Reading, RunBoard, equals, layout, optimizer_name


def own_rates(run: Trace) -> Array:
    """Row t is Adagrad's η/√Σg² for each parameter, in the step from t. Its tiny ε is left out."""
    rates: Array = run.lr / np.hypot.accumulate(np.abs(run.gradients))
    return rates


def first_rate(board: RunBoard, axis: int) -> Maths:
    run, symbol = board.run, board.objective.symbols[axis]
    text = symbol + " : quad display({lr} / sqrt(slope({g:()})^2)) = ball({rate:3})"
    return Maths(text, lr=run.lr, g=run.gradients[0, axis], rate=own_rates(run)[0, axis])


def first_step(board: RunBoard, axis: int) -> Maths:
    """The first step's length along one axis, as its rate times its slope's size."""
    rate, g = own_rates(board.run)[0, axis], abs(board.run.gradients[0, axis])
    symbol = board.objective.symbols[axis]
    text = f"{symbol} : quad ball({{rate:3}}) dot slope({{g}}) {equals([rate])} {{length}}"
    return Maths(text, rate=rate, g=g, length=tidy(rate * g, board.run.lr))


def show_legs(board: RunBoard) -> Iterator[Move]:
    """The first step as its two sides, each with its length."""
    start, end = board.runner().place(0), board.runner().place(1)
    corner = end[0], start[1]
    yield board.reveal("plot.note_legs", Line("legs", (start, corner, end), 4, dashed=True))
    for name, ends, nudge in (("along", (start, corner), (0, -30)), ("across", (corner, end), (40, 0))):
        length = Numeral(tidy(math.dist(*ends), board.run.lr))
        yield board.note(name, length, between(*ends, 0.5), nudge=nudge)


def mark_fall(board: RunBoard) -> Move:
    """How far the first parameter's rate has fallen from where it began."""
    first, last = own_rates(board.run)[[0, -1], 0].tolist()
    level = Line("first", ((0, first), (board.last, first)), 3, dashed=True, colour="muted")
    fall = Arrow("fall", (board.last, first), (board.last, last), gap=12, colour="ball")
    return board.reveal("rates.fall", [level, fall])


def show_rates(board: RunBoard) -> Move:
    """The first run's two rates against the step, with the second run's single one for scale."""
    rates, plain, last = own_rates(board.run), board.runs[1], board.last
    top = 1.15 * max(float(rates.max()), plain.lr)

    def curves(d: Reading) -> Iterator[Shape]:
        steps = landmark_steps(last)
        steps = np.append(steps[steps < d.reached], min(d.reached, last))
        for axis, symbol in enumerate(board.objective.symbols):
            points = np.column_stack([steps, rates[steps, axis]])
            yield Line(f"rate{axis}", points, 4.5, colour="ball")
            yield Dot(f"latest{axis}", point(points[-1]), 17, colour="ball")
            yield Text(
                f"name{axis}", Maths(symbol), point(points[-1]), FORMULA, offset=(16, 4), colour="ball"
            )

    box = layout.CHART._replace(top=layout.row(5.4))
    axes, name = Axes("axes", up=Phrase("adagrad.rates"), counts=True), optimizer_name(plain)
    board.add_plot("rates", box, Window(-0.04 * last, 1.16 * last, -0.06 * top, top), axes, hidden=True)
    level = Line("rate", ((0, plain.lr), (last, plain.lr)), 4, dashed=True, colour="run1")
    label = Text("name", name, (last / 2, plain.lr), 32, 0.5, offset=(0, -32), colour="run1")
    board.put("rates.plain", [level, label])
    board.put("rates.curves", curves)
    return board.fade_in("rates")
