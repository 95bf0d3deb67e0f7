"""The verdict, from running on past the last step."""

import math

import numpy as np

from gd_core.trace import Trace
from gd_core.verdict.outcome import Outcome, Undefined, Verdict


def judge(trace: Trace) -> Outcome:
    f = trace.objective
    if trace.stopped_early and trace.rejected_point is None:
        return Outcome(Verdict.LEFT_DOMAIN, undefined=Undefined.HESSIAN)
    if trace.rejected_point and math.isnan(f.value(*trace.rejected_point)):
        return Outcome(Verdict.LEFT_DOMAIN, undefined=Undefined.VALUE)
    ahead = trace.run_to(trace.steps + 5000)
    if ahead.rejected_point and math.isinf(f.value(*ahead.rejected_point)):
        falls = bool(ahead.losses[-1] < ahead.losses[0])
        return Outcome(Verdict.DIVERGING, loss_falls=falls, overflowed=trace.stopped_early)
    if ahead.stopped_early:
        return Outcome(Verdict.UNDECIDED)
    end, size = ahead.points[-1], np.ptp(ahead.points, axis=0).max()
    if np.abs(end - ahead.points[-2]).max() <= 1e-12 * size and np.linalg.eigvalsh(f.hessian(*end))[0] > 0:
        near = np.abs(end - trace.points[-1]).max() <= 1e-3 * size
        return Outcome(Verdict.CONVERGED if near else Verdict.CONVERGING, limit=tuple(end.tolist()))
    if np.abs(end - ahead.points[-3]).max() <= 1e-12 * size < np.abs(end - ahead.points[-2]).max():
        return Outcome(Verdict.OSCILLATING, period=2)
    return Outcome(Verdict.UNDECIDED)
