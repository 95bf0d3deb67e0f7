"""Plain descent in a thin valley, which momentum and Adagrad each set out to mend."""

import numpy as np

from gd_core.facts.runs import first_step_within
from gd_core.trace import Trace
from gd_core.verdict import Verdict


def zigzags_and_crawls(run: Trace) -> bool:
    """Whether it turns back across the second axis at every step, and creeps one way along the first."""
    if run.objective.dimension != 2 or run.steps < 10 or run.outcome.limit is None:
        return False
    along, across = np.diff(run.points[:11], axis=0).T
    creeps = (along[1:] * along[:-1] > 0).all() and abs(along[0]) < abs(across[0]) / 2
    return bool(creeps and (across[1:] * across[:-1] < 0).all())


def steps_to_settle(run: Trace, distance: float) -> int | None:
    """The step from which it stays this close to a minimum, even if that is past the steps shown."""
    longer = run.continued(max(run.steps, 3000))
    return first_step_within(longer, distance) if longer.verdict == Verdict.CONVERGED else None
