"""What a picture shows at one moment, as pure data. Each function here returns shapes."""

from gd_core.frames.chart import Chart, distance_chart
from gd_core.frames.ground import shade
from gd_core.frames.scatter import rows_of, sticks
from gd_core.frames.step import AIMED, GRADIENT_LENGTH, LANDED, Runner, gradient_tip
from gd_core.frames.styles import STYLES, Style
from gd_core.pacing import landmark_steps, path_of
