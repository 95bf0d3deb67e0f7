"""Verdicts for runs that are still on the move when the look ahead ends."""

import math

import numpy as np

from gd_core.record import Record
from gd_core.verdict.endings import (
    AT,
    NEARER,
    UNDECIDED,
    diverging,
    drawn_to,
    ends_in_jitter,
    never_settling,
    plateau,
    within,
)
from gd_core.verdict.flow import Flow, FlowEnd, falls_for_ever, gradient_flow, length
from gd_core.verdict.motion import Tail, lengths
from gd_core.verdict.outcome import Outcome, Verdict
from gd_core.verdict.stationary import PointKind, StationaryPoint, limit_of

_RECENT = 1000


def trend(trace: Record, ahead: Record) -> Outcome:
    f, start = trace.objective, trace.points[0]
    tail = Tail(ahead.points[trace.steps + (ahead.steps - trace.steps) // 4 :])
    swings_wider = tail.strides_grow and not tail.is_smooth
    if swings_wider and _unstable_far_out(ahead):
        return diverging(loss_falls=False)
    flow = gradient_flow(f, tail.points[-1] if tail.is_smooth else tail.points[-2:].mean(axis=0), start)
    limit = limit_of(f, flow, start)
    if limit and _will_reach(trace, ahead, tail, flow, limit):
        return drawn_to(trace, ahead, limit)
    if not (limit or f.known_minimum) and _will_escape(ahead, tail, flow):
        return diverging(loss_falls=not swings_wider)
    swings_on = limit and tail.swings and not _is_stable(ahead, tail, flow, limit)
    # Adadelta's jitter widens for ever, but only as the root of the number of steps.
    spreads = swings_wider and not ends_in_jitter(trace)
    if (tail.stays_put or swings_on) and not (_rate_falls(trace) or tail.is_smooth or spreads):
        return never_settling(trace, ahead, tail)
    return plateau(trace, ahead) or UNDECIDED


def noisy_trend(trace: Record, ahead: Record) -> Outcome:
    """The outcome of stochastic descent, which is converging until it is within its noise of the minimum."""
    f, start = trace.objective, trace.points[0]
    tail = Tail(ahead.points[trace.steps :])
    if tail.strides[-3:].min() > 10 * tail.strides[:3].max():
        rises = ahead.losses[-1] > ahead.losses[0]
        return diverging(loss_falls=False) if tail.strides_grow and rises else UNDECIDED
    limit = limit_of(f, gradient_flow(f, tail.centres[-1], start), start)
    if not limit or limit.kind is not PointKind.MINIMUM or not tail.strides.any():
        return UNDECIDED
    gap = length(trace.points[-1] - limit.point)
    later = lengths(tail.points[len(tail.points) // 2 :] - limit.point)
    if _rate_falls(trace) or gap > 1.5 * np.quantile(later, 0.95) or gap > 3 * tail.spread:
        return drawn_to(trace, ahead, limit)
    return Outcome(Verdict.OSCILLATING)


def _rate_falls(trace: Record) -> bool:
    return not trace.schedule.is_steady or trace.optimizer.rate_limit(1) == math.inf


def _goes_downhill(ahead: Record, flow: Flow) -> bool:
    """Whether the rule heads downhill. Newton does only where f curves up, and a user's rule may not."""
    if ahead.optimizer.uses_hessian:
        return bool(flow.curvatures.min() >= 0)
    return not math.isnan(ahead.optimizer.rate_limit(1))


def _creeps(ahead: Record) -> bool:
    """Whether its strides go downhill and barely change the slope, so it cannot leap or coast over a dip."""
    strides, slopes = np.diff(ahead.points[-_RECENT:], axis=0), ahead.gradients[-_RECENT:]
    downhill = ((strides * (slopes / lengths(slopes)[:, None])[:-1]).sum(axis=1) < 0).all()
    return bool(downhill and (lengths(np.diff(slopes, axis=0)) < 0.2 * lengths(slopes[1:])).all())


def _will_reach(trace: Record, ahead: Record, tail: Tail, flow: Flow, limit: StationaryPoint) -> bool:
    gap, stride = length(trace.points[-1] - limit.point), tail.strides[-1]
    if not stride:
        return limit.kind is PointKind.MINIMUM and within(tail.points, limit.point, AT, trace.points)
    room = length(tail.points[-1] - limit.point) > NEARER * stride
    approaches = _creeps(ahead) or (tail.drifts and room and not tail.is_smooth)
    calms = tail.strides_shrink and (approaches or not (tail.is_smooth and tail.drifts))
    if not _goes_downhill(ahead, flow):
        return calms and length(tail.points[-1] - limit.point) * NEARER < gap
    if _is_stable(ahead, tail, flow, limit):
        return approaches or calms
    # Where no rate would settle, it ends up jittering by about one stride.
    jitters = limit.kind is PointKind.MINIMUM and ahead.optimizer.rate_limit(limit.curvature) == 0
    return bool(jitters and approaches and stride * NEARER < gap)


def _will_escape(ahead: Record, tail: Tail, flow: Flow) -> bool:
    drift = tail.centres[-1] - tail.centres[-2]
    if not (_creeps(ahead) or (tail.drifts and drift @ ahead.gradients[-_RECENT:].mean(axis=0) < 0)):
        return False
    if not (_goes_downhill(ahead, flow) or tail.strides[-1] > tail.strides[0] / 2):
        return False
    # The flow cannot slide along a crease or through rounding noise, so there the run's own line must do.
    # Nor has a flow escaped that ends within one swing of its start, as it may on a level floor.
    stays_near = tail.swings and length(flow.points[-1] - flow.points[0]) < tail.strides[-1]
    return (flow.end is FlowEnd.ESCAPE and not stays_near) or falls_for_ever(
        ahead.objective, tail.centres[-1], drift
    )


def _is_stable(ahead: Record, tail: Tail, flow: Flow, limit: StationaryPoint) -> bool:
    """Whether the rate is, or will become, small enough for every curve between here and the limit."""
    calming = tail.strides_shrink and not tail.is_smooth
    if not ahead.schedule.is_steady and (calming or limit.curvature == math.inf):
        return True
    bound = ahead.optimizer.rate_limit(max(float(flow.curvatures.max()), limit.curvature))
    # Exactly at the limit a parabola swings for ever, but a curve that flattens outward still calms it.
    flattens = calming and tail.strides[-1] < 0.99 * tail.strides[0]
    return ahead.rate(ahead.steps) < bound * (1 + 1e-12 if flattens else 1 - 1e-12)


def _unstable_far_out(ahead: Record) -> bool:
    """Whether the rate is too large for f's curve all along the line that the run swings on."""
    f, (before, last) = ahead.objective, ahead.points[-2:]
    reaches = np.outer(4.0 ** np.arange(30), [1, -1]).ravel()
    hessians = [f.hessian(*point) for point in (last + np.outer(reaches, last - before)).tolist()]
    curvatures = [np.linalg.eigvalsh(hessian)[-1] for hessian in hessians if np.isfinite(hessian).all()]
    return is_unstable(ahead, min(curvatures, default=0))


def is_unstable(run: Record, curvature: float) -> bool:
    """Whether its rate is, for good, at or past the stability limit for this curvature."""
    return run.schedule.is_steady and 0 < run.optimizer.rate_limit(curvature) <= run.lr * (1 + 1e-12)
