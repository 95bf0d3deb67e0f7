"""How a problem and its runs are written on screen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.frames.text import Maths, Phrase, Precise, Verbatim
from gd_core.geometry.window import Window
from gd_core.numbers import DIGITS, digits_to_resolve
from gd_core.objective import Objective
from gd_core.optimizers import OPTIMIZERS
from gd_core.trace import Trace


@dataclass(frozen=True)
class Notation:
    """Symbols as Typst maths, and numbers with enough digits to tell one step from the next."""

    objective: Objective
    digits: int = DIGITS
    loss_digits: int = DIGITS

    @classmethod
    def of(cls, runs: Sequence[Trace], window: Window) -> "Notation":
        def needed(values: np.ndarray, span: float) -> int:
            first_step = float(np.abs(values[min(1, len(values) - 1)] - values[0]).max())
            return digits_to_resolve(float(np.abs(values[0]).max()), min(first_step or span, span / 10))

        span = window.height if runs[0].objective.dimension == 1 else np.inf
        places = max(needed(run.points, window.width) for run in runs)
        return cls(runs[0].objective, places, max(needed(run.losses, span) for run in runs))

    @property
    def position(self) -> str:
        symbols = self.objective.symbols
        return symbols[0] if len(symbols) == 1 else f"({', '.join(symbols)})"

    @property
    def loss(self) -> str:
        return (
            f"{self.objective.name}({self.position})"
            if self.objective.dimension == 1
            else self.objective.name
        )

    @property
    def slope(self) -> str:
        name = self.objective.name
        return f"{name}'({self.position})" if self.objective.dimension == 1 else f"nabla {name}"

    @property
    def definition(self) -> Maths | Phrase:
        f = self.objective
        return Maths(f"{f.name}({', '.join(f.symbols)}) = {f.typst}") if f.typst else Verbatim(f.text)

    def iterate(self, step: int) -> str:
        """x₃, unless the position's symbol has a subscript of its own or is a pair."""
        plain = self.objective.dimension == 1 and "_" not in self.position
        return f"{self.position}_({step})" if plain else self.position

    def place(self, coordinates: Sequence[float] | np.ndarray) -> Precise | tuple[Precise, ...]:
        numbers = tuple(Precise(float(x), self.digits) for x in coordinates)
        return numbers[0] if len(numbers) == 1 else numbers

    def height(self, loss: float) -> Precise:
        return Precise(float(loss), self.loss_digits)


def rate_of(run: Trace) -> Maths:
    return Maths(
        "eta = {lr} slash sqrt(t + 1)" if run.decay else "eta = {lr}",
        lr=Precise(run.lr, 6) if _typed(run.lr) else run.lr,
    )


def run_names(runs: Sequence[Trace]) -> list[Phrase]:
    """Each run named by what sets it apart from the others."""
    rates, optimizers, starts = (
        len({key(run) for run in runs}) > 1
        for key in (lambda r: (r.lr, r.decay), lambda r: r.optimizer.name, lambda r: tuple(r.points[0]))
    )
    decays = len({run.decay for run in runs}) > 1
    names = []
    for run in runs:
        start = tuple(run.points[0].tolist())
        parts = [optimizer_name(run)] * optimizers
        # Newton's method is known without a rate.
        plain_newton = optimizers and run.optimizer.name == "newton" and run.lr == 1 and not run.decay
        parts += [Phrase("name.decay" if run.decay and decays else "name.rate", lr=run.lr)] * (
            (rates and not plain_newton) or not (optimizers or starts)
        )
        parts += [Phrase("name.start", start=start if len(start) > 1 else start[0])] * starts
        name = parts[0]
        for part in parts[1:]:
            name = Phrase("name.both", first=name, second=part)
        names.append(name)
    return names


def optimizer_name(run: Trace) -> Phrase:
    built_in = run.optimizer.name in OPTIMIZERS
    return Phrase(f"optimizer.{run.optimizer.name}") if built_in else Verbatim(run.optimizer.name)


def _typed(number: float) -> bool:
    """Whether it is short enough to have been typed, and so should be shown whole."""
    return float(f"{number:.6g}") == number
