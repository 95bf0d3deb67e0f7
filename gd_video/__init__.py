"""Teaching videos about gradient descent."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gd_video.clip import animate
    from gd_video.mobject import Board, ContourBoard, CurveBoard, FitBoard, SurfaceBoard
    from gd_video.scene import LectureScene

__all__ = ["Board", "ContourBoard", "CurveBoard", "FitBoard", "LectureScene", "SurfaceBoard", "animate"]

# Imported on first use, since importing Manim takes longer than most commands do.
_HOMES = dict.fromkeys(__all__, "mobject") | {"LectureScene": "scene", "animate": "clip"}

# Hidden from mypy, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
