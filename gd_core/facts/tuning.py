"""A fair race: each optimiser tries the same learning rates, and keeps its best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import descend
from gd_core.geometry.window import Array
from gd_core.objective import objective
from gd_core.trace import Trace


@dataclass(frozen=True)
class Trials:
    """`runs` has a row for each optimiser, and a column for each rate."""

    runs: tuple[tuple[Trace, ...], ...]

    @classmethod
    def of(
        cls, f: str, start: ArrayLike, steps: int, *, optimizers: Sequence[str], rates: Sequence[float]
    ) -> "Trials":
        target = objective(f)
        return cls(
            tuple(
                tuple(descend(target, start, lr, steps, optimizer=name) for lr in rates)
                for name in optimizers
            )
        )

    @cached_property
    def scores(self) -> Array:
        """Each run's last loss, or infinity if it failed: it stopped early, or ended above its start."""
        return np.array([[_score(run) for run in row] for row in self.runs])

    @property
    def best(self) -> tuple[Trace, ...]:
        return tuple(row[column] for row, column in zip(self.runs, self.scores.argmin(axis=1), strict=True))

    @cached_property
    def grades(self) -> Array:
        """0 for the start's loss, 1 for the lowest of all, NaN if failed. By powers of ten if it can be."""
        scores, first = self.scores, float(self.runs[0][0].losses[0])
        heights = np.append(np.where(np.isfinite(scores), scores, np.nan), first)
        heights = np.log10(heights) if np.nanmin(heights) > 0 else heights
        drops = heights[-1] - heights[:-1]
        grades: Array = (drops / (np.nanmax(drops, initial=0) or 1)).reshape(scores.shape)
        return grades

    def upset(self) -> dict[int, Trace]:
        """The two best columns that different optimisers win, with their winners; empty if one wins all."""
        scores, first_wins = self.scores, dict[int, int]()
        for column in scores.min(axis=0).argsort(kind="stable").tolist():
            if np.isfinite(scores[:, column]).any():
                first_wins.setdefault(int(scores[:, column].argmin()), column)
        pairs = list(first_wins.items())[:2]
        return {column: self.runs[row][column] for row, column in pairs} if len(pairs) == 2 else {}


def leader(runs: Sequence[Trace]) -> int:
    """The index of the run that ends lowest."""
    return int(np.argmin([_score(run) for run in runs]))


def _score(run: Trace) -> float:
    return np.inf if run.stopped_early or run.losses[-1] > run.losses[0] else float(run.losses[-1])
