"""What a caption may claim about a run that fits a line, and what slows the fit of any linear model."""

import numpy as np

from gd_core.data.dataset import Dataset
from gd_core.data.least_squares import LeastSquares
from gd_core.facts.runs import first_step_staying
from gd_core.geometry.window import Point
from gd_core.models import ModelLoss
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


def differ_in_scale(f: ModelLoss) -> bool:
    """Whether the features' means and spreads alone make a sliver. The bias's own feature is always 1."""
    terms = _some_terms(f)
    spreads = terms.std(axis=1)[np.ptp(terms, axis=1) > 0]
    sizes = np.append(np.sqrt((terms**2).mean(axis=1)), 1)
    is_off_centre = np.abs(terms.mean(axis=1)) > SLIVER / 2 * terms.std(axis=1)
    return bool(sizes.max() >= SLIVER * spreads.min(initial=1) or is_off_centre.any())


def are_correlated(f: ModelLoss) -> bool:
    """Whether features that are standardised already still make a sliver."""
    return bool(np.linalg.cond(_some_terms(f)) >= SLIVER)


def _some_terms(f: ModelLoss) -> Array:
    return f.features(f.training.x[:: len(f.training) // 5000 + 1])


def _negligible(run: Trace, best: LeastSquares) -> float:
    """An excess loss that is small beside the data's own scatter, or with none beside the line's rise."""
    rise = best.w * best.w * best.x_variance
    return max(0.01 * best.loss, 1e-5 * rise) or 1e-6 * float(run.losses[0])
