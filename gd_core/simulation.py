"""Takes an optimiser's steps. Each is taken once and kept, so even a rule with noise has one future."""

import math
import pickle
import struct
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

import numpy as np

from gd_core.line_search import LineSearch, Searcher
from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import Optimizer, States, StepFunction
from gd_core.schedules import Schedule, Update

#: (step number, *point) -> the gradient that this step uses.
BatchGradient = Callable[..., Sequence[float]]

_BLOCK = 512
#: With more parameters than this, a run keeps only the optimiser's latest states.
MANY_PARAMETERS = 100


class StateHistory:
    """An optimiser's states after each step. Full blocks are pickled, which takes a fifth of the memory."""

    def __init__(self, states: list[States], blocks: Sequence[bytes | list[States]] = ()) -> None:
        self._latest, self._blocks = states, list(blocks)

    def __getitem__(self, t: int) -> States:
        return self._block(t // _BLOCK)[t % _BLOCK]

    def extend(self, states: Iterable[States]) -> None:
        self._latest += states
        while len(self._latest) > _BLOCK:
            self._blocks.append(block := self._latest[:_BLOCK])
            del self._latest[:_BLOCK]
            with suppress(pickle.PicklingError, AttributeError, TypeError):  # a user's state may be anything
                self._blocks[-1] = pickle.dumps(block)

    def up_to(self, t: int) -> "StateHistory":
        return StateHistory(self._block(t // _BLOCK)[: t % _BLOCK + 1], self._blocks[: t // _BLOCK])

    def _block(self, number: int) -> list[States]:
        block = self._latest if number == len(self._blocks) else self._blocks[number]
        return pickle.loads(block) if isinstance(block, bytes) else block


@dataclass(eq=False)
class Simulation:
    """A run that can go on. It stops for good before a point whose loss or gradient is not finite."""

    objective: Objective
    optimizer: Optimizer
    lr: float
    schedule: Schedule
    batches: BatchGradient | None
    start: Point
    #: A step that lands on the first of these points, by rounding alone, is taken to land on the second.
    cycle: tuple[Point, Point] | None = None
    line_search: LineSearch | None = None

    def __post_init__(self) -> None:
        f, start = self.objective, self.start
        slopes = self.batches(0, *start) if self.batches else f.gradient(*start)
        self._rows = np.array([[*start, f.value(*start), *slopes, 0]], dtype=float)
        self._steps = 0
        self._searcher = self.line_search and Searcher(self.line_search, f)
        self._states: States = (self.optimizer.initial_state,) * f.dimension
        is_small = f.dimension <= MANY_PARAMETERS and not self.optimizer.has_large_state
        self._history = StateHistory([self._states]) if is_small else None
        self._replayed = 0, self._states
        #: The point that it stopped before, which is nan if the step itself was undefined.
        self.stopped_before: Point | None = None

    def rows(self, steps: int) -> Array:
        """For the start and each step: the point, its loss, its gradient, and the rate that led there."""
        if steps > self._steps and not self.stopped_before:
            self._make_room(steps)
            update, block = self._update(), _BLOCK if len(self.start) <= MANY_PARAMETERS else 8
            with np.errstate(all="ignore"):
                while steps > self._steps and not self.stopped_before:
                    self._take_steps(update, min(steps, self._steps + block))
        rows = self._rows[: min(steps, self._steps) + 1]
        rows.flags.writeable = False
        return rows

    def state(self, step: int) -> States:
        """The optimiser's states after that many steps. Those that were not kept come from the record."""
        if self._history:
            return self._history[step]
        if step == self._steps + bool(self.stopped_before):
            return self._states
        size, stepper = self.objective.dimension, self._stepper()
        done, states = self._replayed
        if done > step:
            done, states = 0, (self.optimizer.initial_state,) * size
        with np.errstate(all="ignore"):
            for t in range(done, step):
                row, rate = tuple(self._rows[t].tolist()), float(self._rows[t + 1, -1])
                _, states = stepper(row[:size], row[size + 1 : -1], states, rate)
        self._replayed = step, states
        return states

    def branch(self, step: int, lr: float) -> "Simulation":
        """A run that is this one up to that step, and has another rate from there on."""
        other = copy(self)
        other.lr, other.stopped_before = lr, None
        other._rows, other._steps, other._states = self._rows[: step + 1], step, self.state(step)
        other._history, other._searcher = self._history and self._history.up_to(step), copy(self._searcher)
        other._replayed = step, other._states
        return other

    def _make_room(self, steps: int) -> None:
        if steps >= len(self._rows):
            # The spare rows let a long run look ahead without being copied.
            rows = np.zeros((steps + steps // 32 + 1, self._rows.shape[1]))
            rows[: self._steps + 1] = self._rows[: self._steps + 1]
            self._rows = rows

    def _update(self) -> Update:
        if self._searcher:
            return self._searcher.wrap(self._stepper(), self.schedule, self.lr)
        return self.schedule.wrap(self._stepper(), self.lr)

    def _stepper(self) -> StepFunction:
        stepper = self.optimizer.stepper(self.objective)
        if self.cycle is None:
            return stepper
        rounded, exact = self.cycle

        def in_cycle(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            point, states = stepper(point, slopes, states, lr)
            return exact if point == rounded else point, states

        return in_cycle

    def _take_steps(self, update: Update, steps: int) -> None:
        evaluate, batches, isfinite = self.objective.evaluator(), self.batches, math.isfinite
        size, last = self.objective.dimension, tuple(self._rows[self._steps].tolist())
        point, slopes, states = last[:size], last[size + 1 : -1], self._states
        numbers, history = list[float](), deque[States](maxlen=None if self._history else 0)
        for t in range(self._steps, steps):
            try:
                (point, states), rate = update(t, point, slopes, states)
            except (ArithmeticError, ValueError):  # a user's own rule has no next step
                self.stopped_before = (math.nan,) * size
                history.append(states)
                break
            history.append(states)
            found = evaluate(*point)
            if batches:
                found = (found[0], *map(float, batches(t + 1, *point)))
            row, slopes = point + found, found[1:]
            if not isfinite(sum(row)) and not all(map(isfinite, row)):
                self.stopped_before = tuple(map(float, point))
                break
            numbers += row
            numbers.append(rate)
        # Packing is the quickest way from a list of floats to an array.
        added = np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers)).reshape(-1, len(last))
        self._rows[self._steps + 1 :][: len(added)] = added
        self._steps, self._states = self._steps + len(added), states
        if self._history:
            self._history.extend(history)
