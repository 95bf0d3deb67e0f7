"""Checks what was asked for, and runs it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gd_core.cycles import OPENING_STEPS, near_return
from gd_core.errors import InputError
from gd_core.gradient_check import check_gradient, describe
from gd_core.line_search import LINE_SEARCHES, LineSearch
from gd_core.noise import NoisyGradient
from gd_core.objective import Objective, Point, PythonObjective, objective
from gd_core.optimizers import Optimizer, make_optimizer, with_weight_decay
from gd_core.schedules import CONSTANT, INVERSE_SQRT, SCHEDULES, Schedule
from gd_core.simulation import BatchGradient, Simulation
from gd_core.trace import Trace, checked_steps

Named = TypeVar("Named")


def descend(
    f: str | Callable[..., Any] | Objective,
    start: ArrayLike,
    lr: float,
    steps: int,
    *,
    optimizer: str | Optimizer = "gd",
    beta: float | None = None,
    weight_decay: float | None = None,
    decay: bool | Schedule = False,
    schedule: str | Schedule | None = None,
    warmup: int = 0,
    line_search: str | LineSearch | None = None,
    noise: float = 0.0,
    seed: int = 0,
    gradient: Callable[..., Any] | None = None,
    batches: BatchGradient | None = None,
) -> Trace:
    """Runs an optimiser on f, a formula or a Python function with its `gradient`.

    `decay=True` is the schedule "sqrt". A line search starts from the rate that the step would have had.
    For stochastic descent, `batches(t, *point)` gives the gradient that step t uses. The verdict also calls
    it past the last step.
    """
    target, rule = objective(f, gradient), with_weight_decay(make_optimizer(optimizer, beta), weight_decay)
    steps = checked_steps(steps, target.dimension)
    _check_size("The learning rate", lr)
    _check_size("The noise", noise)
    if batches is not None and not callable(batches):
        raise InputError(f"batches must be a function that gives each step's gradient, not {batches!r}.")
    if noise:
        batches = NoisyGradient(target, float(noise), _whole("The seed", seed), batches)
    rates, point = make_schedule(schedule, warmup, decay).lasting(steps), checked_start(target, start)
    searcher = search_for(rule, line_search)
    check_method(target, rule, rates, searcher)
    simulation = Simulation(target, rule, float(lr), rates, batches, point, line_search=searcher)
    if rule.is_memoryless and rates == CONSTANT and not (batches or searcher):
        opening = [tuple(row) for row in Trace.of(simulation, OPENING_STEPS).points.tolist()]
        if cycle := near_return(opening):
            simulation = replace(simulation, cycle=cycle)
    trace = Trace.of(simulation, steps)
    # The run may reach a piece of f that its start did not test.
    if isinstance(target, PythonObjective):
        check_gradient(target, [tuple(row) for row in trace.points[1 :: trace.steps // 4 + 1].tolist()])
    return trace


def make_schedule(schedule: str | Schedule | None, warmup: int = 0, decay: object = False) -> Schedule:
    if not (
        isinstance(decay, Schedule) or (isinstance(decay, np.bool_ | int | None) and decay in (None, 0, 1))
    ):
        raise InputError(
            f"decay is True or False, not {decay!r}: it makes the rate {INVERSE_SQRT.text('lr')}. "
            f"For another, give a schedule: {', '.join(SCHEDULES)}."
        )
    if decay and schedule not in (None, "sqrt"):
        raise InputError("decay is the schedule sqrt. Give it or another schedule, not both.")
    warmup = _whole("The warm-up", warmup)
    asked = schedule or (decay if isinstance(decay, Schedule) else INVERSE_SQRT if decay else CONSTANT)
    found = asked if isinstance(asked, Schedule) else _named("schedule", asked, SCHEDULES)
    return replace(found, warmup=warmup) if warmup > 1 else found


def search_for(rule: Optimizer, asked: str | LineSearch | None) -> LineSearch | None:
    """The line search that was asked for, or else the optimiser's own."""
    search = asked or rule.line_search or "none"
    return search if isinstance(search, LineSearch) else _named("line search", search, LINE_SEARCHES)


def check_method(f: Objective, rule: Optimizer, schedule: Schedule, search: LineSearch | None) -> None:
    """Refuses parts that have no meaning together."""
    if rule.most_parameters and f.dimension > rule.most_parameters:
        raise InputError(
            f"{rule.name} keeps a number for each pair of parameters, so its limit is "
            f"{rule.most_parameters:,} parameters, not {f.dimension:,}. Use cg, or a smaller model."
        )
    if search and not search.uses_rate and schedule != CONSTANT:
        what = "warm-up" if schedule.is_steady else "schedule"
        raise InputError(
            f"{name_search(rule, search)} finds each step's rate itself, so a {what} has no effect. "
            "Leave it out, or use a backtracking line search."
        )
    if search and not rule.line_search and not rule.uses_hessian:
        step, point, slopes = rule.stepper(f), (0.0,) * f.dimension, (1.0,) * f.dimension
        _, states = step(point, slopes, (rule.initial_state,) * f.dimension, 1.0)
        if any(step(point, slopes, states, 0.0)[0]):
            raise InputError(
                f"A line search scales the whole move, but {rule.name} moves even at a rate of 0. "
                "Keep the rate out of its state, or leave out the search."
            )


def name_search(rule: Optimizer, search: LineSearch) -> str:
    """A run's line search, to open a message."""
    whose = f" of {rule.name}" if search.name == rule.line_search else ""
    return f"The {search.name} line search{whose}"


def _whole(name: str, number: object) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < 0:
        raise InputError(f"{name} must be a whole number, 0 or more, not {number!r}.")
    return int(number)


def _named(kind: str, name: object, known: Mapping[str, Named]) -> Named:
    if (key := str(name).strip().lower()) not in known:
        raise InputError(f"Unknown {kind} {name!r}. Choose from {', '.join(known)}.")
    return known[key]


def _check_size(name: str, number: object) -> None:
    if isinstance(number, bool) or not isinstance(number, Real) or not 0 <= float(number) < math.inf:
        raise InputError(f"{name} must be a finite number, 0 or more, not {number!r}. Try 0.1.")


def checked_start(f: Objective, start: ArrayLike) -> Point:
    """The start as a tuple of floats, at which f and its gradient are finite."""
    try:
        point = tuple(np.asarray(start, dtype=float).ravel().tolist())
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The start must be a number for each variable, not {start!r}.") from None
    if len(point) != f.dimension:
        *others, last = f.variables
        others[3:] = ["…"] if len(others) > 5 else others[3:]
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
