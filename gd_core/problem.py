"""All that a clip of a lecturer's own function or data has to show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gd_core.data.batches import Fit
from gd_core.models import Predictor
from gd_core.trace import Trace

View = Literal["contour", "surface"]
ChartKind = Literal["loss", "gap", "gradient"]


@dataclass(frozen=True)
class Problem:
    runs: tuple[Trace, ...]
    title: str | None = None
    #: Literal text that takes the place of a beat's caption or script, by the beat's key.
    captions: Mapping[str, str] = field(default_factory=dict)
    scripts: Mapping[str, str] = field(default_factory=dict)
    #: x from, x to, and perhaps y from, y to.
    window: tuple[float, ...] | None = None
    view: View = "contour"
    #: The quantity whose chart takes the main place.
    chart: ChartKind | None = None
    #: The rows that a straight line is fitted to.
    data: Fit | None = None
    #: For any other model, what each run predicts.
    predictors: tuple[Predictor, ...] = ()
    #: The runs are those of a rate that is too small, a good one and one too large, in that order.
    auto_rates: bool = False
    #: Which of "start", "lr" and "steps" were picked for the user. Their values are in the runs.
    chosen: tuple[str, ...] = ()
    #: The options that were given for a rate, although every run searches exactly.
    unused: tuple[str, ...] = ()
