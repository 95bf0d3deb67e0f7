"""A run's table of steps, in a deck's language."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count

from gd_core import Trace
from gd_core.formula.names import plain_name
from gd_core.frames.text import Maths, Phrase, Verbatim, filled
from gd_core.numbers import digits_to_resolve, show
from gd_core.objective import Array, FormulaObjective, PythonObjective
from gd_core.table import Column, columns
from gd_video.picture import Notation, optimizer_name
from gd_video.text.words import Catalogue

_DIGITS = 6
_MOST_PARAMETERS = 3
_KINDS = ("point", "slope", "length", "loss", "validation", "rate")


@dataclass(frozen=True)
class StepTable:
    """A row is the step, the point, the slopes and the loss. `formula` and `rules` are Typst maths.

    `derived` is the columns that a student can work out: for data, only the point.
    """

    function: str
    formula: str | None
    rules: list[str]
    settings: str
    remark: str
    header: list[str]
    rows: list[list[str]]
    derived: list[int]


def step_table(run: Trace, steps: Sequence[int], words: Catalogue) -> StepTable:
    f, notation = run.objective, Notation(run.objective)
    # The first step comes too, since it decides the digits.
    found = columns(run, [0, min(1, run.steps), *steps], _MOST_PARAMETERS)
    shown = sorted(found, key=lambda column: _KINDS.index(column.kind))
    workable = ("point", "slope", "loss") if isinstance(f, FormulaObjective) else ("point",)
    has_rule = not run.is_recorded and f.dimension <= _MOST_PARAMETERS
    loss = words.say(Phrase("readout.loss"))
    return StepTable(
        function=f"{loss} = {f.text}" if f.typst or isinstance(f, PythonObjective) else loss,
        formula=notation.definition.text if f.typst else None,
        rules=_rules(run, notation.position, notation.slope) if has_rule else [],
        settings=words.say(_method(run)),
        remark=words.say(Phrase("deck.noise" if run.noise else "deck.batches")) if run.batches else "",
        header=[words.say(Phrase("readout.step")), *(words.say(_heading(c, f.dimension)) for c in shown)],
        rows=[
            [f"{step:,}", *cells]
            for step, *cells in zip(steps, *(_written(c.values) for c in shown), strict=True)
        ],
        derived=[place for place, column in enumerate(shown, 1) if has_rule and column.kind in workable],
    )


def _heading(column: Column, dimension: int) -> Phrase:
    if column.kind == "point":
        return Verbatim(plain_name(column.variable))
    key = "partial" if column.kind == "slope" and dimension > 1 else column.kind
    return Phrase("readout.loss" if key == "loss" else f"deck.{key}", variable=plain_name(column.variable))


def _method(run: Trace) -> Phrase:
    if run.is_recorded:
        return Verbatim(run.label) if run.label else Phrase("deck.recorded")
    rule = run.optimizer
    values = {"η": run.schedule.text(show(run.lr, _DIGITS))} if run.uses_its_rate else {}
    for name in ("beta", "beta2", "weight_decay"):
        if isinstance(setting := getattr(rule, name, None), float):
            values[rule.symbols[name]] = show(setting, _DIGITS)
    parts = [optimizer_name(run), *([Phrase(f"deck.{run.line_search.name}")] if run.line_search else [])]
    parts += [Verbatim(", ".join(f"{symbol} = {value}" for symbol, value in values.items()))] * bool(values)
    parts += [Phrase("deck.warmup", steps=run.schedule.warmup)] * bool(run.schedule.warmup)
    return reduce(lambda first, second: Phrase("deck.run", optimizer=first, settings=second), parts)


def _rules(run: Trace, position: str, slope: str) -> list[str]:
    """Without brackets, ∇f² would read as the gradient of a square."""
    rules = (working.rule.replace("({g})^", "(({g}))^") for working in (run.workings(0) if run.steps else ()))
    return [filled(Maths(rule, x=position, g=slope), str, str) for rule in rules]


def first_steps(run: Trace, most: int) -> range:
    return range(min(run.steps + 1, most))


def steps_between(run: Trace, start: int, end: int, most: int) -> list[int]:
    """The first few steps from `start`, and the one at `end`. A run that is over stays at its last."""
    last = min(end, run.steps)
    return [*range(start, last)[: most - 1], last]


def spread_steps(run: Trace, most: int) -> list[int]:
    """Every step if they fit. If not, the first few, then round numbers, and the last."""
    opening = range(min(most // 2, run.steps))
    strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
    stride = next(n for n in strides if len(opening) + _multiples(n, len(opening), run.steps) < most)
    return sorted({*opening, *range(0, run.steps, stride), run.steps})


def _multiples(stride: int, start: int, stop: int) -> int:
    return len(range(0, stop, stride)) - len(range(0, start, stride))


def _written(values: Array) -> list[str]:
    """All but the first two, with enough digits to tell those apart, however far from 0 they are."""
    start, after, *others = values.tolist()
    digits = (
        max(_DIGITS, digits_to_resolve(abs(start), abs(after - start))) if math.isfinite(after) else _DIGITS
    )
    return ["" if math.isnan(value) else show(value, digits) for value in others]
