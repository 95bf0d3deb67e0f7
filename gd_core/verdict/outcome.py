"""What can be said of a run."""

from dataclasses import dataclass
from enum import StrEnum

from gd_core.objective import Point


class Verdict(StrEnum):
    LEFT_DOMAIN = "left_domain"
    DIVERGING = "diverging"
    OSCILLATING = "oscillating"
    SADDLE = "saddle"
    PLATEAU = "plateau"
    CONVERGED = "converged"
    CONVERGING = "converging"
    UNDECIDED = "undecided"


class Undefined(StrEnum):
    """What was undefined where a run left the domain."""

    VALUE = "value"
    SLOPE = "slope"
    HESSIAN = "hessian"  # singular or undefined, so Newton has no step
    STEP = "step"  # a user's own optimiser gave none


@dataclass(frozen=True)
class Outcome:
    """A verdict and the facts behind it. A field that does not apply is None or False."""

    verdict: Verdict
    limit: Point | None = None
    """The stationary point that the run is at or is drawn to."""
    is_maximum: bool = False
    """A saddle that curves down in every direction."""
    loss_falls: bool = False
    """Diverging with the loss falling for ever."""
    overflowed: bool = False
    """The run itself ended in overflow."""
    period: int | None = None
    """The length of the cycle that an oscillating run is in by its last step."""
    lower_ground: Point | None = None
    """A lower point beyond a plateau: the minimum there, if it has one."""
    undefined: Undefined | None = None
    """Why it left the domain."""
    foreseen: bool = False
    """The steps taken do not show this verdict yet, so a caption should speak of the future."""
