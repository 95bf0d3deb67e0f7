"""Sequences of beats that lessons share. Each chooses its captions from the runs."""

from gd_video.stories.compare import compare, first_steps
from gd_video.stories.endings import title_for
from gd_video.stories.factor import (
    BECOMES,
    FACTOR_FORM,
    SLOPE_FORM,
    derive_factor,
    factor_maths,
    factor_values,
    state_factor,
)
from gd_video.stories.fit import ending, show_best
from gd_video.stories.own import require
from gd_video.stories.running import make_room, open_chart, retrace, run_on, run_to_end
from gd_video.stories.staging import cut_to, flatten_onto, hand_over
from gd_video.stories.steps import (
    explain_step,
    find_slope,
    introduce,
    land,
    look_across,
    more_steps,
    point_downhill,
    predict,
    read_slope,
    show_mirror,
    work_out,
)
from gd_video.stories.verdict import explain_factor, give_growth, give_verdict, verdict_caption
