"""Sequences of beats that lessons share. Each chooses its captions from the runs."""

from gd_video.stories.compare import compare, first_steps
from gd_video.stories.endings import title_for
from gd_video.stories.factor import (
    BECOMES,
    FACTOR_FORM,
    SLOPE_FORM,
    derive_factor,
    factor_maths,
    state_factor,
)
from gd_video.stories.fit import ending, show_best
from gd_video.stories.own import require
from gd_video.stories.running import make_room, open_chart, run_on, run_to_end
from gd_video.stories.staging import cut_to, hand_over, open_in_relief
from gd_video.stories.steps import (
    explain_step,
    introduce,
    land,
    look_across,
    more_steps,
    predict,
    read_slope,
    show_mirror,
    work_out,
)
from gd_video.stories.valley import (
    VALLEY_NEAR,
    ValleyBoard,
    back_to_start,
    count_steps,
    rejoin,
    require_valley,
    show_plain_descent,
)
from gd_video.stories.verdict import explain_factor, give_growth, give_verdict, verdict_caption
