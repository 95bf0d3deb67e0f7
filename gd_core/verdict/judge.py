"""The verdict, from running on past the last step and, where that is too slow, from the lie of the land."""

import math
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gd_core.objective import Array, Point
from gd_core.optimizers import Newton
from gd_core.trace import Trace
from gd_core.verdict.flow import Course, End, falls_for_ever, follow, grain, length
from gd_core.verdict.motion import Tail, has_fled, lengths, period_of
from gd_core.verdict.outcome import Outcome, Undefined, Verdict
from gd_core.verdict.stationary import Shape, Stationary, classify, end_of, lower_ground, polish

# Steps past the last. A batch may cost far more than a formula, so stochastic runs get fewer.
_LOOKS, _STOCHASTIC_LOOKS = (96, 512, 3000, 20_000), (96, 2048)
# As fractions of the way from the start: "at" a point is about a pixel off, "arrived" leaves no doubt.
_AT, _ARRIVED = 1e-3, 1e-5
_STAY = 16
# A run that will get this many times nearer a minimum is on its way there, even if it then jitters.
_NEARER = 20
# Ground is flat if it gets this many times steeper on the way down.
_STEEPER = 10

_UNDECIDED = Outcome(Verdict.UNDECIDED)


def judge(trace: Trace) -> Outcome:
    with np.errstate(all="ignore"):
        if trace.stopped_early:
            return _why_stopped(trace)
        if (one_more := trace.run_to(trace.steps + 1)).stopped_early and one_more.rejected_point is None:
            return _why_stopped(one_more)
        outcome, ahead = _look_ahead(trace)
        # After a long chaotic stretch, how a run ends is down to rounding. A twin run shows it.
        rises = np.diff(ahead.losses[trace.steps :]) > 1e-6 * np.ptp(ahead.losses)
        if outcome.verdict is not Verdict.CONVERGED and not trace.batches and rises.sum() > 8:
            twin, _ = _look_ahead(replace(trace, lr=trace.lr * (1 + 1e-13)))
            apart = length(np.subtract(outcome.limit or 0, twin.limit or 0).ravel())
            if twin.verdict is not outcome.verdict or apart > _AT * length(np.ptp(ahead.points, axis=0)):
                return _UNDECIDED
        return outcome


def _look_ahead(trace: Trace) -> tuple[Outcome, Trace]:
    ahead = trace
    for extra in _STOCHASTIC_LOOKS if trace.batches else _LOOKS:
        ahead = ahead.run_to(trace.steps + extra)
        if outcome := _arrival(trace, ahead) or _flight(trace, ahead) or _cycle(trace, ahead):
            return outcome, ahead
    return (_noisy_trend if trace.batches else _trend)(trace, ahead), ahead


def _why_stopped(run: Trace) -> Outcome:
    f, rejected = run.objective, run.rejected_point
    if rejected is None:
        why = Undefined.HESSIAN if isinstance(run.optimizer, Newton) else Undefined.STEP
    elif not all(map(math.isfinite, rejected)) or math.isinf(value := f.value(*rejected)):
        why = None
    elif math.isnan(value):
        why = Undefined.VALUE
    else:
        why = Undefined.SLOPE if any(map(math.isnan, f.gradient(*rejected))) else None
    # Far enough out, a Hessian rounds to zero and inf − inf looks undefined.
    if why and not has_fled(run.points, 100 if why is Undefined.HESSIAN else 1e30):
        return Outcome(Verdict.LEFT_DOMAIN, undefined=why)
    losses = [*run.losses[-3:].tolist(), *([f.value(*rejected)] if rejected and run.steps < 2 else [])]
    falls = losses[-1] < run.losses[0] and losses == sorted(losses, reverse=True)
    return Outcome(Verdict.DIVERGING, loss_falls=bool(falls), overflowed=True)


def _flight(trace: Trace, ahead: Trace) -> Outcome | None:
    """The look ahead overflows, leaves the domain, or slides on until the slope underflows."""
    if ahead.stopped_early:
        end = _why_stopped(ahead)
        if end.verdict is Verdict.DIVERGING:
            return _diverging(trace, end.loss_falls)
        return _plateau(trace, ahead) or _UNDECIDED
    return None


def _has_faded(run: Trace) -> bool:
    """Whether a slope sank to underflow while its coordinate was still on the move."""
    points, slopes = run.points[-30_000:], np.abs(run.gradients[-30_000:])
    moving = np.abs(np.diff(points, axis=0)) > 1e-6 * np.ptp(points, axis=0)
    return bool(((slopes[:-1] > 0) & (slopes[:-1] < 1e-290) & moving).sum() > 1)


def _diverging(trace: Trace, loss_falls: bool) -> Outcome:
    shown = trace.losses[-1] < trace.losses[0] if loss_falls else trace.losses[-1] > trace.losses[0]
    return Outcome(Verdict.DIVERGING, loss_falls=loss_falls, foreseen=not shown)


def _arrival(trace: Trace, ahead: Trace) -> Outcome | None:
    """The look ahead comes to rest. The stillest stretch is used: RMSProp and Adam later shake loose."""
    f, points = trace.objective, ahead.points
    if ahead.steps - trace.steps <= _STAY:
        return None
    strides = lengths(np.diff(points[trace.steps :], axis=0))
    begins = trace.steps + int(np.argmin(sliding_window_view(strides, _STAY).max(axis=1)))
    stay = points[begins : begins + _STAY]
    scale = length(stay[-1] - points[0])
    if length(np.ptp(stay, axis=0)) > 2 * _ARRIVED * scale + 100 * length(grain(stay[-1])):
        return None
    if _has_faded(ahead):
        return _diverging(trace, bool(ahead.losses[-1] < ahead.losses[0]))
    found = polish(f, stay[-1], scale + 1e7 * length(grain(stay[-1])))
    if found is None or not _within(stay, found[0], _ARRIVED, points[: begins + 1]):
        return None
    limit = classify(f, *found, scale)
    still = not np.ptp(points[-_STAY:], axis=0).any()
    if limit is None or (limit.shape is Shape.SHELF and not still):
        return _UNDECIDED if limit is None and still else None
    return _drawn_to(trace, ahead, limit, until=begins)


def _within(points: Array, limit: Array, fraction: float, history: Array) -> bool:
    """Whether each coordinate has covered all but a fraction of its own way to the limit."""
    whole = length(history[0] - limit)
    own = np.minimum(np.abs(history - limit).max(axis=0), whole)
    return bool((np.abs(points - limit) <= fraction * own + 1e-13 * whole + 4 * grain(limit)).all())


def _drawn_to(trace: Trace, ahead: Trace, limit: Stationary, until: int) -> Outcome:
    point, last, start = _point(limit.point), trace.points[-1], trace.points[0]
    if limit.shape is Shape.MINIMUM:
        # Passing through is not being there.
        stays = _within(ahead.points[trace.steps : until + 1], limit.point, 3 * _AT, trace.points)
        if stays and _within(last, limit.point, _AT, trace.points):
            return Outcome(Verdict.CONVERGED, limit=point)
        return _plateau(trace, ahead) or Outcome(Verdict.CONVERGING, limit=point)
    far = length(last - limit.point) > length(start - limit.point) / 2
    if limit.shape is Shape.SHELF:
        beyond = _point(lower_ground(trace.objective, limit, start))
        return Outcome(Verdict.PLATEAU, limit=point, lower_ground=beyond, foreseen=far)
    return Outcome(Verdict.SADDLE, limit=point, is_maximum=limit.shape is Shape.MAXIMUM, foreseen=far)


def _plateau(trace: Trace, ahead: Trace) -> Outcome | None:
    """The run ends in short strides, on ground that gets much steeper further down."""
    f, last = trace.objective, trace.points[-1]
    course = follow(f, last, trace.points[0])
    beyond = end_of(f, course, trace.points[0])
    if beyond is None or not course.slopes.max() > _STEEPER * course.slopes[0]:
        return None
    strides = lengths(np.diff(ahead.points[max(trace.steps - 1, 0) :], axis=0))
    stride, distance = strides[:2].max(initial=0), length(beyond.point - last)
    # Adam crosses flat ground at full speed: if the look ahead gets across, it must speed up to count.
    crosses = lengths(ahead.points[trace.steps :] - last).max() > distance / 2
    if stride > 0.03 * distance or (crosses and strides.max() < 3 * stride):
        return None
    return Outcome(Verdict.PLATEAU, lower_ground=_point(beyond.point))


def _cycle(trace: Trace, ahead: Trace) -> Outcome | None:
    recent = ahead.points[(trace.steps + ahead.steps) // 2 :]
    if trace.batches or trace.decay or not period_of(recent[-2000:], 1e-10):
        return None
    return _unsettled(trace, ahead, Tail(recent))


def _unsettled(trace: Trace, ahead: Trace, tail: Tail) -> Outcome:
    """The run never settles. It oscillates, unless it is still far off and the jitter will be slight."""
    f, start, centre = trace.objective, trace.points[0], tail.centres.mean(axis=0)
    spread = float(lengths(tail.points - centre).max())
    limit = end_of(f, follow(f, centre, start + spread * (centre == start)), start)
    if limit and not (limit.shape is Shape.MINIMUM and length(limit.point - centre) <= spread):
        limit = None
    if limit and length(trace.points[-1] - centre) > _NEARER * spread:
        return _drawn_to(trace, ahead, limit, until=ahead.steps)
    return _oscillating(trace, ahead)


def _oscillating(trace: Trace, ahead: Trace) -> Outcome:
    strides = np.diff(ahead.points[: trace.steps + 2], axis=0)
    turned = bool((np.sign(strides[1:]) * np.sign(strides[:-1]) < 0).any())
    period = period_of(ahead.points[trace.steps :][:96], _AT) if period_of(ahead.points[-96:], 1e-8) else None
    return Outcome(Verdict.OSCILLATING, period=period, foreseen=not turned)


def _trend(trace: Trace, ahead: Trace) -> Outcome:
    """The look ahead ended with the run still on the move, or stalled."""
    f, start, rule = trace.objective, trace.points[0], trace.optimizer
    tail = Tail(ahead.points[trace.steps + (ahead.steps - trace.steps) // 4 :])
    growing, shrinking, smooth = tail.strides_change(1), tail.strides_change(-1), tail.is_smooth
    if growing and not smooth and _unstable_far_out(ahead):
        return _diverging(trace, loss_falls=False)
    course = follow(f, tail.points[-1] if smooth else tail.points[-2:].mean(axis=0), start)
    limit = end_of(f, course, start)
    # Newton goes downhill only where f curves up, and nothing is known of a user's own rule.
    heads_down = not math.isnan(rule.rate_limit(1)) and not (
        isinstance(rule, Newton) and course.curvatures[:, 0].min() < 0
    )
    drift = tail.centres[-1] - tail.centres[-2]
    if tail.drifts and drift @ np.mean(ahead.gradients[-1000:], axis=0) < 0:
        slides = course.end is End.CORNER and not limit and falls_for_ever(f, tail.centres[-1], drift)
        if (slides or course.end is End.ESCAPE) and (heads_down or tail.strides[-1] > tail.strides[0] / 2):
            return _diverging(trace, loss_falls=True)
    if limit:
        gap = length(trace.points[-1] - limit.point)
        nearer = lengths(tail.points[-100:] - limit.point).max() * _NEARER < gap
        steady = _is_stable(ahead, course, limit, marginal=shrinking and not smooth)
        # Where the optimiser cannot settle, it jitters by about one stride.
        jitters = rule.rate_limit(limit.curvature) == 0 and tail.strides.max() * _NEARER < gap and tail.drifts
        if limit.shape is Shape.MINIMUM:
            follows = (steady and (smooth or shrinking or tail.drifts)) or jitters
            stalled_there = not tail.strides.any() and _within(tail.points, limit.point, _AT, trace.points)
            if (heads_down and follows) or (nearer and (smooth or shrinking)) or stalled_there:
                return _drawn_to(trace, ahead, limit, until=ahead.steps)
        elif (heads_down and steady and (smooth or shrinking)) or (nearer and shrinking):
            return _drawn_to(trace, ahead, limit, until=ahead.steps)
    slows = trace.decay or rule.rate_limit(1) == math.inf
    bounces_on = limit and not smooth and 0 < tail.strides.max() < 1.01 * tail.strides.min() and not growing
    if not slows and not smooth and not growing and (tail.stays_put or (bounces_on and not steady)):
        return _unsettled(trace, ahead, tail)
    return _plateau(trace, ahead) or _UNDECIDED


def _is_stable(ahead: Trace, course: Course, limit: Stationary, marginal: bool) -> bool:
    """Whether the rate is small enough for every curve between here and the limit."""
    bound = ahead.optimizer.rate_limit(max(float(course.curvatures.max()), limit.curvature))
    if ahead.decay and (marginal or limit.curvature == math.inf):
        return True
    return ahead.rate(ahead.steps) < bound * (
        1 + (1e-12 if marginal and course.curvatures.std(axis=0).any() else -1e-12)
    )


def _unstable_far_out(ahead: Trace) -> bool:
    """Whether the rate is too large for f's curve all along the line that the run swings on."""
    f, (before, last) = ahead.objective, ahead.points[-2:]
    reaches = np.outer(4.0 ** np.arange(30), [1, -1]).ravel()
    hessians = [f.hessian(*point) for point in (last + np.outer(reaches, last - before)).tolist()]
    curvatures = [np.linalg.eigvalsh(hessian)[-1] for hessian in hessians if np.isfinite(hessian).all()]
    bound = ahead.optimizer.rate_limit(min(curvatures, default=0))
    return not ahead.decay and 0 < bound <= ahead.lr


def _noisy_trend(trace: Trace, ahead: Trace) -> Outcome:
    """Stochastic descent is on its way until it is within its own noise of the minimum."""
    f, start, last = trace.objective, trace.points[0], trace.points[-1]
    tail = Tail(ahead.points[trace.steps :])
    limit = end_of(f, follow(f, tail.centres[-1], start), start)
    if not limit or limit.shape is not Shape.MINIMUM or not tail.strides.any():
        return _UNDECIDED
    if tail.strides[-3:].min() > 10 * tail.strides[:3].max():
        return _diverging(trace, loss_falls=False) if tail.strides_change(1) else _UNDECIDED
    gap, later = length(last - limit.point), lengths(tail.points[len(tail.points) // 2 :] - limit.point)
    slows = trace.decay or trace.optimizer.rate_limit(1) == math.inf
    if slows or gap > 1.5 * np.quantile(later, 0.95) or gap > 3 * tail.spread:
        return _drawn_to(trace, ahead, limit, until=ahead.steps)
    return Outcome(Verdict.OSCILLATING)


def _point(array: Array) -> Point:
    return tuple((array + 0.0).tolist())
