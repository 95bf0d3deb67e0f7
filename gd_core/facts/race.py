"""Who did best among compared runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from gd_core.facts.runs import change, loss_at
from gd_core.numbers import show
from gd_core.trace import Trace


@dataclass(frozen=True)
class Race:
    """`arrivals` holds the step at which each run reached its goal, or None. Runs are named by index."""

    runs: Sequence[Trace]
    arrivals: Sequence[int | None]
    #: Losses that agree to this many digits look the same on screen.
    digits: int

    @property
    def finishers(self) -> list[tuple[int, int]]:
        """The step of each arrival and its run, the earliest first."""
        return sorted((step, index) for index, step in enumerate(self.arrivals) if step is not None)

    @property
    def losses(self) -> dict[int, float]:
        """The last losses. A run that stopped early is out of the race."""
        last = max(run.steps for run in self.runs)
        return {index: loss_at(run, last) for index, run in enumerate(self.runs) if run.steps == last}

    @property
    def lowest(self) -> int:
        return min(self.losses, key=self.losses.__getitem__)

    @property
    def fall(self) -> float:
        """How far the lowest run's loss has fallen."""
        return float(self.runs[self.lowest].losses[0]) - self.losses[self.lowest]

    @property
    def any_fell(self) -> bool:
        return any(change(loss_at(run, 0), loss_at(run, run.steps)) == "down" for run in self.runs)

    def level_with_lowest(self, share: float = 1e-9) -> list[int]:
        """The runs whose last loss looks like the lowest, or is above it by only this share of the fall."""
        least = self.losses[self.lowest]
        return [
            index
            for index, loss in self.losses.items()
            if loss - least <= share * abs(self.fall) or show(loss, self.digits) == show(least, self.digits)
        ]
