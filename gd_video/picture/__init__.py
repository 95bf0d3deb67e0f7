"""Boards and their parts: shapes go in and paths come out. Nothing here imports Manim.

These are the names that a lesson's own picture is built from. The boards themselves come from `gd_video`.
"""

from gd_video.picture.annotations import grow
from gd_video.picture.arithmetic import equals, sums
from gd_video.picture.bowl import (
    GENTLE,
    STEEP,
    about,
    descent,
    in_heading,
    put_goal,
    put_level_bowl,
    reframe,
    worked_ratio,
)
from gd_video.picture.dials import Reading
from gd_video.picture.fit import Places
from gd_video.picture.growth_chart import GrowthChart
from gd_video.picture.guides import band, box_result, ghost, upright
from gd_video.picture.layers import BACK, BALL, NOTES, STEP, TRAIL
from gd_video.picture.model_marks import UprightAxis, class_key, mistakes, put_loss_chart, reading, step_count
from gd_video.picture.moves import Move, steadily
from gd_video.picture.noisy_maps import NoisyMaps
from gd_video.picture.notation import Notation, optimizer_name, rate_of
from gd_video.picture.paint_text import extent
from gd_video.picture.panel import Gauge
from gd_video.picture.plot_pair import LEFT_PLOT, RIGHT_PLOT, WIDE_PLOT, gauge_below, write_below
from gd_video.picture.run_board import RunBoard
from gd_video.picture.squares import tiled_square
from gd_video.picture.stepping import rewind, take_steps
from gd_video.picture.text_row import gauge, live_rate, side_by_side
