"""Boards: Manim mobjects that draw frames."""

from gd_video.picture.board import Board
from gd_video.picture.contour import ContourBoard
from gd_video.picture.curve import CurveBoard
from gd_video.picture.run_board import RunBoard
from gd_video.picture.surface import SurfaceBoard

__all__ = ["Board", "ContourBoard", "CurveBoard", "RunBoard", "SurfaceBoard"]
