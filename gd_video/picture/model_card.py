"""A model and its loss, as they are introduced in the panel."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from gd_core.frames.shapes import FORMULA, SMALL, Dot, Dots, Line, Shape, Text, ramp
from gd_core.frames.styles import Style
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term, Verbatim
from gd_core.geometry import Array, Box, joined, point
from gd_core.models import ModelLoss
from gd_video.picture.layout import RIGHT
from gd_video.picture.notation import as_typed
from gd_video.picture.plot_labels import NAME_SIZE, shortened

LEFT = 1200
_DIAGRAM = Box(LEFT + 50, 190, RIGHT - 50, 460)
_MOST_UNITS, _MOST_LAYERS, _MOST_NAMED = 7, 8, 3


def model_card(f: ModelLoss, share: float = 1.0) -> Iterator[Shape]:
    """The formula or the network, drawn up to a share, and then its number of parameters."""
    count = Term("model.count", count=f.dimension)
    if f.network.hidden:
        yield from _network(f.network.widths, ramp(share, 0, 0.85))
        yield replace(_line("count", count, 590), opacity=ramp(share, 0.85, 1))
        return
    total = _weighted_sum(f.features.terms)
    if f.training.classes:
        squashed = Maths("ball(hat(y)) = sigma(z) = tall(1, 1 + e^(-z))")
        lines = [_line("sum", Maths(f"z = {total}"), 215), _line("sigmoid", squashed, 320)]
    else:
        lines = [_line("sum", Maths(f"ball(hat(y)) = {total}"), 215)]
    top = lines[-1].at[1] + (100 if f.training.classes else 75)
    for row, words in enumerate(_symbols(f)):
        lines.append(replace(_line(f"name{row}", words, top + 46 * row), size=NAME_SIZE, colour="muted"))
    lines.append(_line("count", count, lines[-1].at[1] + 72))
    for index, line in enumerate(lines):
        yield replace(line, opacity=ramp(share * len(lines), index, index + 1))


def loss_formula(f: ModelLoss, top: float) -> list[Text]:
    mean, total = f"tall(1, {'2 n' if f.half and not f.training.classes else 'n'})", "sum_i"
    if not f.training.classes:
        return [_line("loss", Maths(f"curve(L) = {mean} {total} (ball(hat(y)_i) - y_i)^2"), top)]
    rest = Maths("+ thin (1 - y_i) ln(1 - ball(hat(y)_i)) \\]")
    return [
        _line("loss", Maths(f"curve(L) = - {mean} {total} \\[ y_i ln ball(hat(y)_i)"), top),
        _line("rest", rest, top + 75, indent=190),
    ]


def penalty_formula(models: Sequence[ModelLoss], y: float) -> Text:
    term = "+ thin tall(lambda, 2) sum_j w_j^2"
    if len({f.l2 for f in models}) > 1:
        return _line("penalty", Maths(term), y, indent=40)
    return _line("penalty", Maths(term + ", quad lambda = {l2}", l2=as_typed(models[0].l2)), y, indent=40)


def row_losses(styles: Sequence[Style], share: float) -> Iterator[Shape]:
    """The cross-entropy of one row of each class, against the probability that is predicted for class 1."""
    right = np.geomspace(1, 0.01, 80)[: round(80 * share)]
    for label, (colour, _) in enumerate(styles):
        yield Line("loss", np.column_stack([right if label else 1 - right, -np.log(right)]), colour=colour)
        name, at = Maths(f"y = {label}"), (0.12 if label else 0.88, 2.9)
        yield Text(f"class{label}", name, at, 36, 1 - label, colour=colour, opacity=ramp(share, 0.5, 0.8))


def _line(name: str, content: Content, y: float, indent: float = 0) -> Text:
    return Text(name, content, (LEFT + indent, y), FORMULA, fit=RIGHT - LEFT - indent)


def _weighted_sum(terms: Sequence[tuple[int, ...]]) -> str:
    is_one_column = terms[-1][0] == 0

    def written(index: int) -> str:
        factors = (
            ("x" if is_one_column else f"x_({column + 1})") + f"^({power})" * (power > 1)
            for column, power in Counter(terms[index]).items()
        )
        return " ".join(["w" if len(terms) == 1 else f"w_({index + 1})", *factors])

    if len(terms) <= 3:
        return " + ".join(["b", *map(written, range(len(terms)))])
    return " + ".join(["b", written(0), written(1), "dots.c", written(len(terms) - 1)])


def _symbols(f: ModelLoss) -> Iterator[Phrase]:
    """What each letter stands for."""
    names, room = f.training.x_names, RIGHT - LEFT

    def meaning(symbol: str, name: Verbatim) -> Phrase:
        return Phrase("model.symbol", symbol=Verbatim(symbol), name=name)

    listed = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    for subscript, name in zip("₁₂₃₄", listed, strict=False):
        if name not in ("x", f"x{'₁₂₃₄'.index(subscript) + 1}"):
            yield shortened(name, room, partial(meaning, "x" + subscript * (len(names) > 1)))
    if len(listed) < len(names):
        yield Phrase("model.features", count=len(names))
    if f.features.scaling:
        yield Phrase("model.standardised")


def _network(widths: Sequence[int], share: float) -> Iterator[Shape]:
    """Layers from left to right, each with its width. A large network has dots for what is left out."""
    shown = list(widths) if len(widths) <= _MOST_LAYERS else [*widths[: _MOST_LAYERS - 3], 0, *widths[-2:]]
    across = np.linspace(_DIAGRAM.left, _DIAGRAM.right, len(shown)).tolist()
    layers = [_units(x, width) for x, width in zip(across, shown, strict=True)]
    reached = share * (len(layers) - 0.5)
    for depth, (before, after) in enumerate(pairwise(layers)):
        grown = ramp(reached, depth + 0.5, depth + 1.3)
        wires = joined(np.array([a, a + (b - a) * grown]) for a in before for b in after)
        yield Line("weights", wires, 2, colour="ball", opacity=0.6 * bool(grown))
    for depth, (x, width, units) in enumerate(zip(across, shown, layers, strict=True)):
        opacity, middle = ramp(reached, depth, depth + 0.5), _DIAGRAM.centre[1]
        yield from (Dot("unit", point(at), 32, hollow=True, opacity=opacity) for at in units)
        if len(units) != width or not width:
            offsets = np.outer((-11, 0, 11), (0, 1) if width else (1, 0))
            yield Dots("more", np.add(offsets, (x, middle)), 6, opacity=opacity)
        if width:
            at = x, _DIAGRAM.bottom + 58
            yield Text(f"width{depth}", Numeral(width), at, SMALL, 0.5, colour="muted", opacity=opacity)


def _units(x: float, width: int) -> Array:
    count = min(width, _MOST_UNITS)
    gap = min(_DIAGRAM.height / max(count - 1, 1), 90)
    rows = np.arange(count) - (count - 1) / 2
    rows = rows if count == width else rows[rows != 0]
    return np.column_stack([np.full(len(rows), x), _DIAGRAM.centre[1] + gap * rows])
