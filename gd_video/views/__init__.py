"""Boards: Manim mobjects that draw frames."""

from gd_video.views.board import Board
from gd_video.views.contour import ContourBoard
from gd_video.views.curve import CurveBoard
from gd_video.views.run_board import RunBoard
from gd_video.views.surface import SurfaceBoard

__all__ = ["Board", "ContourBoard", "CurveBoard", "RunBoard", "SurfaceBoard"]
