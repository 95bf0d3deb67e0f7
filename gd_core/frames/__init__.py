"""What a picture shows at one moment, as pure data. Each function here returns shapes."""

from gd_core.frames.chart import Chart, distance_chart
from gd_core.frames.even_contours import EvenContours
from gd_core.frames.ground import contours, graph, shade
from gd_core.frames.hops import bold_hops
from gd_core.frames.noise import cloud, cloud_radius
from gd_core.frames.predictions import CLASS_STYLES, class_dots, sample_dots
from gd_core.frames.raised_bowl import RaisedBowl
from gd_core.frames.scatter import data_window, line_across, row_dots, rows_of, sticks
from gd_core.frames.slices import Slice, right_angle, round_contour
from gd_core.frames.step import AIMED, LANDED, Runner, gradient_tip, landed
from gd_core.frames.styles import STYLES, Style, styles_of
from gd_core.frames.surface import Sight
from gd_core.pacing import path_of
