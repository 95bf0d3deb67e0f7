"""A run's table of steps, in a deck's language."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from gd_core import Trace
from gd_core.formula.names import plain_name
from gd_core.frames.text import Maths, Phrase, filled
from gd_core.numbers import digits_to_resolve, show
from gd_core.objective import Array, FormulaObjective
from gd_video.picture import Notation, optimizer_name
from gd_video.text.words import Catalogue

_DIGITS = 6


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
    names = [plain_name(name) for name in f.variables]
    slopes = [Phrase("deck.partial" if f.dimension > 1 else "deck.slope", variable=name) for name in names]
    header = [words.say(Phrase("readout.step")), *names, *map(words.say, (*slopes, Phrase("readout.loss")))]
    columns = [_written(values, steps) for values in (*run.points.T, *run.gradients.T, run.losses)]
    return StepTable(
        function=f"{header[-1]} = {f.text}",
        formula=notation.definition.text if f.typst else None,
        rules=_rules(run, notation.position, notation.slope),
        settings=words.say(Phrase("deck.run", optimizer=optimizer_name(run), settings=_settings(run))),
        remark=words.say(Phrase("deck.batches")) if run.batches else "",
        header=header,
        rows=[[f"{step:,}", *cells] for step, *cells in zip(steps, *columns, strict=True)],
        derived=list(range(1, len(header) if isinstance(f, FormulaObjective) else 1 + f.dimension)),
    )


def _settings(run: Trace) -> str:
    rule = run.optimizer
    values = {"η": run.schedule.text(show(run.lr, _DIGITS))}
    for name in ("beta", "beta2"):
        if isinstance(beta := getattr(rule, name, None), float):
            values[rule.symbols[name]] = show(beta, _DIGITS)
    return ", ".join(f"{symbol} = {value}" for symbol, value in values.items())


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


def _written(values: Array, steps: Sequence[int]) -> list[str]:
    """With enough digits to show the first step, however far from 0 it is taken."""
    start, after = values[[0, min(1, len(values) - 1)]].tolist()
    digits = max(_DIGITS, digits_to_resolve(abs(start), abs(after - start)))
    return [show(value, digits) for value in values[list(steps)].tolist()]
