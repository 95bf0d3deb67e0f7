"""What captions may claim, each worked out from the runs themselves."""

from gd_core.facts.basins import Basins
from gd_core.facts.fitting import has_fitted
from gd_core.facts.landscape import features
from gd_core.facts.runs import (
    Parabola,
    change,
    first_step_staying,
    first_step_within,
    parabola_of,
    step_lengths,
    tidy,
    trend,
)
