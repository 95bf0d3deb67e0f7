"""The one animation that boards need: turning dials."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from manim import Animation, linear

from gd_core.frames.shapes import ease

if TYPE_CHECKING:
    from gd_video.picture.board import Board


class Move(Animation):
    """Turn each dial to its target. A target may be a function from progress (0 to 1) to the value."""

    def __init__(self, board: "Board", targets: Mapping[str, Any], seconds: float) -> None:
        super().__init__(board, run_time=seconds, rate_func=linear, suspend_mobject_updating=False)
        self.board, self.targets = board, targets
        self._paths: dict[str, Callable[[float], Any]] = {}

    def begin(self) -> None:
        # Animation.begin would copy the whole board, which a move has no use for.
        self._paths = {
            name: target if callable(target) else _towards(self.board.dials[name], target)
            for name, target in self.targets.items()
        }
        self.interpolate(0)

    def interpolate(self, alpha: float) -> None:
        progress = self.rate_func(min(max(alpha, 0), 1))
        self.board.turn(**{name: path(progress) for name, path in self._paths.items()})

    def update_mobjects(self, dt: float) -> None:
        """There are no copies to keep up to date."""


def steadily(start: float, end: float) -> Callable[[float], float]:
    """A target that is reached at a constant speed, where the default eases in and out."""
    return lambda progress: start * (1 - progress) + end * progress


def _towards(start: Any, end: Any) -> Callable[[float], Any]:
    if hasattr(start, "towards"):
        return lambda progress: start.towards(end, ease(progress))
    return lambda progress: steadily(start, end)(ease(progress))
