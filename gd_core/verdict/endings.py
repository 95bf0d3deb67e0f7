"""Once it is known where a run is going: the outcome, as seen from its own last step.

Throughout, `trace` is the run that was asked for, and `ahead` is the same run taken further.
"""

import numpy as np

from gd_core.objective import Array, Point
from gd_core.record import Record
from gd_core.verdict.flow import gradient_flow, length, rounding_error
from gd_core.verdict.motion import Tail, first_stay, lengths, period_of
from gd_core.verdict.outcome import Outcome, Verdict
from gd_core.verdict.stationary import PointKind, StationaryPoint, limit_of, lower_ground
from gd_core.verdict.visible import is_flat

UNDECIDED = Outcome(Verdict.UNDECIDED)
# A run is at a point with this fraction of the way left, which is about a pixel.
AT = 1e-3
# It has come to rest if it keeps still for this many steps.
STAY = 16
# A run that will get this many times nearer a minimum is on its way there, even if it then jitters.
NEARER = 20
# Ground is flat if it gets this many times steeper on the way down.
_STEEPER = 10


def within(points: Array, limit: Array, fraction: float, history: Array) -> bool:
    """Whether each coordinate has covered all but a fraction of its own way to the limit."""
    whole = length(history[0] - limit)
    own = np.minimum(np.abs(history - limit).max(axis=0), whole)
    return bool((np.abs(points - limit) <= fraction * own + 1e-13 * whole + 4 * rounding_error(limit)).all())


def diverging(loss_falls: bool) -> Outcome:
    return Outcome(Verdict.DIVERGING, loss_falls=loss_falls)


def ends_in_jitter(trace: Record) -> bool:
    """Whether its rule keeps it moving about a minimum, as Adam does at a steady rate."""
    return trace.optimizer.rate_limit(1) == 0 and trace.schedule.is_steady and not trace.line_search


def drawn_to(trace: Record, ahead: Record, limit: StationaryPoint) -> Outcome:
    """The outcome when `ahead` ends at the limit, or on its way there."""
    point, last, start = _point(limit.point), trace.points[-1], trace.points[0]
    if limit.kind is PointKind.SHELF:
        beyond = _point(lower_ground(trace.objective, limit, start))
        return Outcome(Verdict.PLATEAU, limit=point, lower_ground=beyond)
    if limit.kind is not PointKind.MINIMUM:
        return Outcome(Verdict.SADDLE, limit=point, is_maximum=limit.kind is PointKind.MAXIMUM)
    # Passing through is not being there.
    stays = within(ahead.points[trace.steps :], limit.point, 3 * AT, trace.points)
    if stays and within(last, limit.point, AT, trace.points):
        return Outcome(Verdict.CONVERGED, limit=point)
    gaps = lengths(trace.points - limit.point)
    # A rate that is still rising can throw it out again after only a few steps' rest.
    reach = lengths(ahead.points[trace.steps :] - limit.point).max()
    rest = 2 if trace.schedule.warmup and NEARER * reach > gaps[0] else STAY
    if ends_in_jitter(trace) and first_stay(gaps, AT * gaps[0] / 10, rest):
        return _oscillating(trace, ahead)  # it had arrived, and has shaken loose
    return plateau(trace, ahead) or Outcome(Verdict.CONVERGING, limit=point)


def plateau(trace: Record, ahead: Record) -> Outcome | None:
    """The outcome if the run ends in short strides, on ground that gets much steeper further down."""
    f, last = trace.objective, trace.points[-1]
    flow = gradient_flow(f, last, trace.points[0])
    if not flow.slopes.max() > _STEEPER * flow.slopes[0]:
        return None
    if (beyond := limit_of(f, flow, trace.points[0])) is None or not is_flat(trace, beyond.point):
        return None
    strides = lengths(np.diff(ahead.points[max(trace.steps - 1, 0) :], axis=0))
    stride, distance = strides[:2].max(initial=0), length(beyond.point - last)
    # Adam crosses flat ground at full speed: if the look ahead gets across, it must speed up to count.
    crosses = lengths(ahead.points[trace.steps :] - last).max() > distance / 2
    if stride > 0.03 * distance or (crosses and strides.max() < 3 * stride):
        return None
    return Outcome(Verdict.PLATEAU, lower_ground=_point(beyond.point))


def never_settling(trace: Record, ahead: Record, tail: Tail) -> Outcome:
    """The outcome of a run that never settles: oscillating, unless it is far off and the jitter is slight."""
    f, start, centre = trace.objective, trace.points[0], tail.centres.mean(axis=0)
    spread = float(lengths(tail.points - centre).max())
    if length(trace.points[-1] - centre) > NEARER * spread:
        limit = limit_of(f, gradient_flow(f, centre, start), start)
        if limit and limit.kind is PointKind.MINIMUM and length(limit.point - centre) <= spread:
            return drawn_to(trace, ahead, limit)
    return _oscillating(trace, ahead)


def _oscillating(trace: Record, ahead: Record) -> Outcome:
    period = period_of(ahead.points[trace.steps :][:96], AT) if period_of(ahead.points[-96:], 1e-8) else None
    return Outcome(Verdict.OSCILLATING, period=period)


def _point(array: Array) -> Point:
    return tuple((array + 0.0).tolist())
