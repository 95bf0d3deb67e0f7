"""What an optimiser is: a pure update rule with explicit state, which can show its arithmetic."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat
from operator import add
from types import MappingProxyType
from typing import Any, ClassVar

from gd_core.objective import Objective, Point

States = tuple[Any, ...]
#: (point, gradient, each coordinate's state, rate) -> (next point, next states)
StepFunction = Callable[[Point, Point, States, float], tuple[Point, States]]
Value = float | Point

#: How settings are written.
SYMBOLS = {"beta": "β", "beta2": "β₂", "eps": "ε", "weight_decay": "λ"}


@dataclass(frozen=True)
class Working:
    """One line of a step's arithmetic, as Typst maths.

    `rule` is in symbols, with {x} for the position's and {g} for the gradient's. `numbers` is the same line
    with a placeholder for each of `values`, and its right side comes to `values[result]`. A value is a
    float, or a tuple with a float for each coordinate.
    """

    rule: str
    numbers: str
    result: str
    values: Mapping[str, Value]

    def __deepcopy__(self, memo: object) -> "Working":
        return self


@dataclass(frozen=True)
class Step:
    """All that one step knew and did. `before` and `after` hold each coordinate's state."""

    objective: Objective
    point: Point
    gradient: Point
    lr: float
    before: States
    after: States
    next_point: Point

    def working(self, rule: str, numbers: str, result: str = "next", **values: Value) -> Working:
        """A line that may also use the values x, g, lr and next."""
        known = {"x": self.point, "g": self.gradient, "lr": self.lr, "next": self.next_point, **values}
        used = {name: value for name, value in known.items() if name == result or f"{{{name}}}" in numbers}
        return Working(rule, numbers, result, MappingProxyType(used))


def numeric_attributes(rule: object) -> dict[str, float]:
    return {
        name: value
        for name, value in getattr(rule, "__dict__", {}).items()
        if isinstance(value, int | float) and math.isfinite(value) and not name.startswith("_")
    }


class Optimizer:
    """Subclass this and define `step`."""

    #: The step is −ηg and nothing else.
    is_plain: ClassVar[bool] = False
    #: The step depends on the point alone, so a run that comes back to a point goes round again.
    is_memoryless: ClassVar[bool] = False
    #: It heads for the nearest stationary point of any kind, and has no step where the Hessian is singular.
    uses_hessian: ClassVar[bool] = False
    #: The rate that the method is meant for, whatever the function.
    natural_rate: ClassVar[float | None] = None
    #: The name of the line search that it brings, if any.
    line_search: ClassVar[str | None] = None
    #: Its state is too large to keep for every step, so an earlier one is worked out again when it is wanted.
    has_large_state: ClassVar[bool] = False
    #: The most parameters that it can take, if its state grows faster than they do.
    most_parameters: ClassVar[int | None] = None
    symbols: ClassVar[dict[str, str]] = SYMBOLS

    def __init_subclass__(cls) -> None:
        """A subclass that changes the step does not inherit what was true only of the old step."""
        for name in ("workings", "rate_limit", "is_plain", "is_memoryless"):
            changes = {"step", "stepper"} if name == "workings" else {"step", "stepper", "equations"}
            nearest = next(vars(c) for c in cls.__mro__ if vars(c).keys() & {name, *changes})
            if name not in nearest:
                setattr(cls, name, getattr(Optimizer, name))

    @property
    def initial_state(self) -> Any:
        """Each coordinate's state before the first step. A class attribute will do."""
        return 0.0

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def settings(self) -> dict[str, float]:
        """Its numeric attributes, such as beta, by which compared runs are told apart."""
        return numeric_attributes(self)

    def step(self, slope: float, state: Any, lr: float, /) -> tuple[float, Any]:
        """One coordinate's move and new state. Plain floats are tens of times faster than tiny arrays."""
        raise NotImplementedError

    def stepper(self, f: Objective) -> StepFunction:
        """The step on whole points. Override it for a rule that couples the coordinates."""
        step = self.step

        def on_a_line(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            move, state = step(slopes[0], states[0], lr)
            return (point[0] + move,), (state,)

        def in_a_plane(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            across, first = step(slopes[0], states[0], lr)
            up, second = step(slopes[1], states[1], lr)
            return (point[0] + across, point[1] + up), (first, second)

        def in_space(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            moves, states = zip(*map(step, slopes, states, repeat(lr)), strict=True)
            return tuple(map(add, point, moves)), states

        # The first two do the same as the third, in half the time.
        return {1: on_a_line, 2: in_a_plane}.get(f.dimension, in_space)

    def rate_limit(self, curvature: float) -> float:
        """The rate below which it settles in a minimum of this curvature; nan if that is not known."""
        return math.nan

    def workings(self, step: Step) -> tuple[Working, ...]:
        """The step's arithmetic: at most four short lines, the last giving the new position."""
        move = tuple(after - before for before, after in zip(step.point, step.next_point, strict=True))
        return (
            step.working("ball({x}) <- ball({x}) + ball(Delta {x})", "ball({x}) + ball({move})", move=move),
        )
