"""Where things go: windows, ticks, sampling, clipping, contours and room for labels."""

from gd_core.geometry.contours import ContourGrid
from gd_core.geometry.framing import contour_window, window_on
from gd_core.geometry.lines import joined
from gd_core.geometry.relief import Camera
from gd_core.geometry.sampling import sample_graph
from gd_core.geometry.ticks import linear_ticks, round_step
from gd_core.geometry.window import Array, Box, Point, Viewport, Window, point
