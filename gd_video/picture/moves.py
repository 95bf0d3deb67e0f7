"""The one animation that boards need: turning dials."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from gd_core.frames.shapes import ease


class HasDials(Protocol):
    dials: dict[str, Any]

    def turn(self, **dials: Any) -> None: ...


class Move:
    """Turns each dial to its target. A target may be a function from progress (0 to 1) to the value."""

    def __init__(self, board: HasDials, targets: Mapping[str, Any], seconds: float) -> None:
        self.board, self.targets, self.run_time = board, targets, seconds
        self._paths: dict[str, Callable[[float], Any]] = {}

    def begin(self) -> None:
        self._paths = {
            name: target if callable(target) else _towards(self.board.dials[name], target)
            for name, target in self.targets.items()
        }
        self.interpolate(0)

    def interpolate(self, alpha: float) -> None:
        self.board.turn(**{name: path(alpha) for name, path in self._paths.items()})


def steadily(start: float, end: float) -> Callable[[float], float]:
    """A target that is reached at a constant speed, where the default eases in and out."""
    return lambda progress: start * (1 - progress) + end * progress


def _towards(start: Any, end: Any) -> Callable[[float], Any]:
    if hasattr(start, "towards"):
        return lambda progress: start.towards(end, ease(progress))
    return lambda progress: steadily(start, end)(ease(progress))
