"""How the learning rate changes from step to step, whatever the optimiser."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from gd_core.formula import parse
from gd_core.formula.printing import to_typst_as_written
from gd_core.formula.program import compile_terms
from gd_core.formula.tree import Variable
from gd_core.objective import Point
from gd_core.optimizers.base import States, StepFunction

#: (step number, point, gradient, states) -> ((next point, next states), the rate that was used).
#: Whatever chooses the rate, or alters the gradient or the move, can wrap a rule into one of these.
Update = Callable[[int, Point, Point, States], tuple[tuple[Point, States], float]]


@dataclass(frozen=True)
class Schedule:
    """The rate of step t, counted from 0, as a formula in t and the given rate η."""

    formula: str

    def rate(self, lr: float, t: int) -> float:
        return _compiled(self.formula)(lr, t)

    def wrap(self, stepper: StepFunction, lr: float) -> Update:
        if self == CONSTANT:
            return lambda t, point, slopes, states: (stepper(point, slopes, states, lr), lr)
        rate = _compiled(self.formula)
        return lambda t, point, slopes, states: (stepper(point, slopes, states, now := rate(lr, t)), now)

    def text(self, lr: str) -> str:
        return self.formula.replace("η", lr)

    @property
    def typst(self) -> str:
        """Typst maths, with the placeholder {lr} for η."""
        tree = parse(self.formula).tree
        return to_typst_as_written(
            tree, lambda node: "{lr}" if node == Variable("η") else None, stacked=False
        )


@lru_cache
def _compiled(formula: str) -> Callable[[float, int], float]:
    term = parse(formula, ("η", "t")).term
    return compile_terms((term.graph.variable(0), term.graph.variable(1)), term)


CONSTANT = Schedule("η")
INVERSE_SQRT = Schedule("η/√(t+1)")
