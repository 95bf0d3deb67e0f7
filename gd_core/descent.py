"""Checks what was asked for, and runs it."""

import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_core.cycles import OPENING_STEPS, near_return
from gd_core.errors import InputError
from gd_core.gradient_check import check_gradient, describe
from gd_core.objective import Objective, Point, PythonObjective, objective
from gd_core.optimizers import GD, Newton, Optimizer, make_optimizer
from gd_core.trace import Batches, Trace, checked_steps


def descend(
    f: str | Callable[..., Any] | Objective,
    start: ArrayLike,
    lr: float,
    steps: int,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    decay: bool = False,
    gradient: Callable[..., Any] | None = None,
    batches: Batches | None = None,
) -> Trace:
    """Runs an optimiser on f, a formula or a Python function with its `gradient`.

    `decay` makes the rate lr/√(t + 1). For stochastic descent, `batches(t, *point)` gives the gradient that
    step t uses. It must depend on its arguments alone: the verdict also calls it past the last step.
    """
    target, rule, steps = objective(f, gradient), make_optimizer(optimizer, beta), checked_steps(steps)
    if isinstance(lr, bool) or not isinstance(lr, Real) or not 0 <= lr < math.inf:
        raise InputError(f"The learning rate must be a finite number, 0 or more, not {lr!r}. Try 0.1.")
    if not (isinstance(decay, bool | np.bool_ | int | None) and decay in (None, 0, 1)):
        raise InputError(
            f"decay is True or False, not {decay!r}: it makes the rate lr/√(t + 1). "
            "For another schedule, write an optimiser that counts its steps."
        )
    if batches is not None and not callable(batches):
        raise InputError(f"batches must be a function that gives each step's gradient, not {batches!r}.")
    point = checked_start(target, start)
    slopes = batches(0, *point) if batches else target.gradient(*point)
    first_row = np.array([[*point, target.value(*point), *slopes]], dtype=float)
    states = (rule.initial_state,) * target.dimension
    trace = Trace(target, rule, float(lr), bool(decay), batches, 0, None, first_row, (states,))
    # These rules have no memory, so a run that comes back to a point goes round again.
    if type(rule) in (GD, Newton) and not (decay or batches):
        opening = [tuple(row) for row in trace.run_to(OPENING_STEPS).points.tolist()]
        trace = replace(trace, _cycle=near_return(opening))
    trace = trace.run_to(steps)
    # The run may reach a piece of f that its start did not test.
    if isinstance(target, PythonObjective):
        check_gradient(target, [tuple(row) for row in trace.points[1 :: trace.steps // 4 + 1].tolist()])
    return trace


def checked_start(f: Objective, start: ArrayLike) -> Point:
    """The start as a tuple of floats, at which f and its gradient are finite."""
    try:
        point = tuple(np.asarray(start, dtype=float).ravel().tolist())
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The start must be a number for each variable, not {start!r}.") from None
    if len(point) != f.dimension:
        wanted = f"two numbers, for {' and '.join(f.variables)}" if f.dimension > 1 else "one number"
        raise InputError(f"The start needs {wanted}, but has {len(point)}.")
    if not all(map(math.isfinite, point)):
        raise InputError(f"The start must be finite, not {describe(point)}.")
    if isinstance(f, PythonObjective):
        check_gradient(f, [point])
    with np.errstate(all="ignore"):
        value, slopes = f.value(*point), f.gradient(*point)
    if math.isnan(value):
        raise InputError(
            f"The start {describe(point)} is outside the domain of {f.text}. Start where it is defined."
        )
    if any(map(math.isnan, slopes)) and math.isfinite(value):
        raise InputError(
            f"The slope of {f.text} is undefined at the start {describe(point)}. Start beside it."
        )
    if not all(map(math.isfinite, (value, *slopes))):
        raise InputError(f"{f.text} overflows at the start {describe(point)}. Start where it is smaller.")
    return point
