"""Whether a run's own steps show its verdict, or only the look-ahead does."""

import numpy as np

from gd_core.objective import Array
from gd_core.record import Record
from gd_core.verdict.flow import length
from gd_core.verdict.motion import lengths
from gd_core.verdict.outcome import Outcome, Verdict

# A distance under this share of the whole path looks like none.
_SLIGHT = 0.03


def is_visible(trace: Record, outcome: Outcome) -> bool:
    match outcome.verdict:
        case Verdict.DIVERGING if not trace.stopped_early:
            return _runs_downhill(trace) if outcome.loss_falls else _climbs(trace)
        case Verdict.OSCILLATING:
            return _keeps_turning(trace)
        case Verdict.SADDLE:
            first, last = lengths(trace.points[[0, -1]] - np.array(outcome.limit))
            return bool(last <= _SLIGHT * first)
        case Verdict.PLATEAU:
            return _crawls(trace, np.array(outcome.lower_ground))
        case Verdict.CONVERGING if trace.steps:
            first, before, last = lengths(trace.points[[0, -2, -1]] - np.array(outcome.limit))
            return bool(last < min(first, before) and trace.losses[-1] < trace.losses[0])
    return outcome.verdict is not Verdict.CONVERGING


def is_flat(trace: Record, lower_ground: Array) -> bool:
    """Whether the last slope is gentle beside the slopes behind the ball, or the mean slope ahead of it."""
    slopes = lengths(trace.gradients)
    fall = trace.losses[-1] - trace.objective.value(*lower_ground.tolist())
    return bool(
        slopes[-1] <= slopes.max() / 5 or slopes[-1] * length(lower_ground - trace.points[-1]) < 0.15 * fall
    )


def _crawls(trace: Record, lower_ground: Array) -> bool:
    last_step = length(trace.points[-1] - trace.points[-2:][0])
    return is_flat(trace, lower_ground) and last_step <= _SLIGHT * length(lower_ground - trace.points[0])


def _climbs(trace: Record) -> bool:
    losses = trace.losses
    return bool(losses[-1] - losses[0] > 1e-12 * abs(losses[0]) and losses[-3:].max() == losses.max())


def _runs_downhill(trace: Record) -> bool:
    """Whether the loss is falling, and the ball is neither slowing down nor all but still."""
    if trace.steps < 2 or trace.losses[-1] >= trace.losses[:-1].min():
        return False
    steps = lengths(np.diff(trace.points, axis=0))
    lately = length(trace.points[-1] - trace.points[trace.steps // 2])
    return bool(steps[-1] >= 0.99 * steps[-2] and lately >= 0.2 * length(np.ptp(trace.points, axis=0)))


def _keeps_turning(trace: Record) -> bool:
    """Whether the ball turns back in the run's second half, in swings that show and do not die down."""
    moves = np.diff(trace.points[-max(trace.steps // 2, 2) - 1 :], axis=0)
    turning = (np.sign(moves[1:]) * np.sign(moves[:-1]) < 0).any(axis=0)
    if not turning.any():
        return False
    earlier, later = (lengths(part).max() for part in np.array_split(moves * turning, 2))
    return bool(later > earlier / 2 and later > 0.005 * length(np.ptp(trace.points, axis=0)))
