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
from gd_core.optimizers import Optimizer, make_optimizer
from gd_core.schedules import CONSTANT, INVERSE_SQRT, Schedule
from gd_core.simulation import BatchGradient, Simulation
from gd_core.trace import Trace, checked_steps


def descend(
    f: str | Callable[..., Any] | Objective,
    start: ArrayLike,
    lr: float,
    steps: int,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    decay: bool | Schedule = False,
    gradient: Callable[..., Any] | None = None,
    batches: BatchGradient | None = None,
) -> Trace:
    """Runs an optimiser on f, a formula or a Python function with its `gradient`.

    `decay` is a Schedule for the rate, or True for INVERSE_SQRT. For stochastic descent, `batches(t, *point)`
    gives the gradient that step t uses. The verdict also calls it past the last step.
    """
    target, rule = objective(f, gradient), make_optimizer(optimizer, beta)
    steps = checked_steps(steps, target.dimension)
    if isinstance(lr, bool) or not isinstance(lr, Real) or not 0 <= lr < math.inf:
        raise InputError(f"The learning rate must be a finite number, 0 or more, not {lr!r}. Try 0.1.")
    if batches is not None and not callable(batches):
        raise InputError(f"batches must be a function that gives each step's gradient, not {batches!r}.")
    schedule, point = _schedule(decay), checked_start(target, start)
    simulation = Simulation(target, rule, float(lr), schedule, batches, point)
    if rule.is_memoryless and schedule == CONSTANT and not batches:
        opening = [tuple(row) for row in Trace.of(simulation, OPENING_STEPS).points.tolist()]
        if cycle := near_return(opening):
            simulation = replace(simulation, cycle=cycle)
    trace = Trace.of(simulation, steps)
    # The run may reach a piece of f that its start did not test.
    if isinstance(target, PythonObjective):
        check_gradient(target, [tuple(row) for row in trace.points[1 :: trace.steps // 4 + 1].tolist()])
    return trace


def _schedule(decay: object) -> Schedule:
    if isinstance(decay, Schedule):
        return decay
    if not (isinstance(decay, bool | np.bool_ | int | None) and decay in (None, 0, 1)):
        raise InputError(
            f"decay is True or False, not {decay!r}: it makes the rate {INVERSE_SQRT.text('lr')}. "
            "For another schedule, write an optimiser that counts its steps."
        )
    return INVERSE_SQRT if decay else CONSTANT


def checked_start(f: Objective, start: ArrayLike) -> Point:
    """The start as a tuple of floats, at which f and its gradient are finite."""
    try:
        point = tuple(np.asarray(start, dtype=float).ravel().tolist())
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The start must be a number for each variable, not {start!r}.") from None
    if len(point) != f.dimension:
        *others, last = f.variables
        count = "two" if f.dimension == 2 else f.dimension
        wanted = f"{count} numbers, for {', '.join(others)} and {last}" if others else "one number"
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
