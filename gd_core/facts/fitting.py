"""What a caption may claim about a run that fits a line, and what slows the fit of any linear model."""

import numpy as np

from gd_core.data.dataset import Dataset
from gd_core.data.least_squares import LeastSquares
from gd_core.facts.runs import first_step_staying
from gd_core.geometry.window import Point
from gd_core.models import Features, ModelLoss
from gd_core.models.features import standard_scaling
from gd_core.objective import Array
from gd_core.trace import Trace
from gd_core.verdict import Verdict

# Contours this many times as long as they are wide are a sliver.
SLIVER = 6


def in_own_units(dataset: Dataset, line: Point) -> Point:
    """The same line's (b, w) for x as it was before it was standardised."""
    (b, w), (mean, deviation) = line, dataset.scaling or (0, 1)
    return b - w * mean / deviation, w / deviation


def has_fitted(run: Trace, best: LeastSquares) -> bool:
    """Whether the last line is as good as the best, to the eye."""
    return fitted_from(run, best) is not None


def fitted_from(run: Trace, best: LeastSquares) -> int | None:
    """The step from which the run's line is as good as the best, to the eye."""
    return first_step_staying(run.losses - best.loss <= _negligible(run, best))


def crawls(run: Trace, best: LeastSquares) -> bool:
    """Whether the run reaches the floor of a thin valley, and is then held up by its length.

    A rate too small to reach the floor is slow for a reason that standardising would not cure.
    """
    if best.elongation < SLIVER or run.verdict in (Verdict.DIVERGING, Verdict.LEFT_DOMAIN):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        owed_to_length = best.curvatures[0] / 2 * ((run.points - best.centre) @ best.valley_direction) ** 2
    on_floor = np.flatnonzero(owed_to_length >= (run.losses - best.loss) / 2)
    if not len(on_floor) or on_floor[0] == run.steps:
        return False
    later = min(int(on_floor[0]) + 50, run.steps)
    return bool(owed_to_length[later] > max(_negligible(run, best), owed_to_length[on_floor[0]] / 10))


def raw_elongation(f: ModelLoss) -> float:
    """About how thin a valley the raw terms make by their means and spreads alone, which scaling cures."""
    terms = Features(f.features.terms)(_some_rows(f))
    means, spreads = standard_scaling(terms)
    across = np.sqrt(1 + (means**2).sum() + (spreads**2).max())
    along = min(spreads.min(), 1 / np.sqrt(1 + ((means / spreads) ** 2).sum()))
    return float(across / along)


def needs_scaling(f: ModelLoss) -> bool:
    """Whether descent on the raw terms would take thousands of steps at any rate."""
    return not f.network.hidden and raw_elongation(f) >= 30


def is_sliver(f: ModelLoss) -> bool:
    """Whether the terms, as the model has them, make a sliver with the bias."""
    terms = f.features(_some_rows(f))
    return bool(np.linalg.cond(np.vstack([np.ones(terms.shape[1]), terms])) >= SLIVER)


def _some_rows(f: ModelLoss) -> Array:
    return f.training.x[:: len(f.training) * f.dimension // 2_000_000 + 1]


def _negligible(run: Trace, best: LeastSquares) -> float:
    """An excess loss that is small beside the data's own scatter, or with none beside the line's rise."""
    rise = best.w * best.w * best.x_variance
    return max(0.01 * best.loss, 1e-5 * rise) or 1e-6 * float(run.losses[0])
