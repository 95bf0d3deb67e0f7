"""The ground under recorded runs of one or two parameters, from a set number of calls of a costly f."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.geometry.contours import SPARSE, refined
from gd_core.geometry.framing import places_of
from gd_core.geometry.window import LARGEST, Array, Point, Window
from gd_core.objective import Objective
from gd_core.pacing import landmark_steps
from gd_core.progress import with_progress
from gd_core.trace import Trace

_CURVE_SAMPLES = 801
# A run whose loss ends higher has flown off if it goes this many times as far as it had gone at its lowest.
_FLOWN = 8
# A second window follows it up to this many times as far. In a wider one its first steps would be a dot.
_FOLLOWED = 20


class Patch(NamedTuple):
    """Heights on an even grid over a window, from its bottom row up."""

    window: Window
    heights: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey(Objective):
    """It stands in for f in a picture: a curve through samples, or patches of ground, the closest last."""

    samples: Array | None = field(default=None, repr=False)
    patches: tuple[Patch, ...] = field(default=(), repr=False)
    is_cheap = True

    def values(self, *arrays: ArrayLike) -> Array:
        from scipy.ndimage import map_coordinates

        if self.samples is not None:
            xs, heights = self.samples
            return np.asarray(np.interp(np.asarray(arrays[0], float), xs, heights, np.nan, np.nan))
        x, y = np.broadcast_arrays(*(np.asarray(array, float) for array in arrays))
        found = np.full(x.shape, np.nan)
        for window, heights in self.patches:
            shares = np.array([(y - window.bottom) / window.height, (x - window.left) / window.width])
            inside = (np.abs(shares - 0.5) < 0.501).all(axis=0)
            cells = shares[:, inside] * (np.array(heights.shape)[:, None] - 1)
            found[inside] = map_coordinates(heights, cells, order=1, mode="nearest")
        return found

    def value(self, *coords: float) -> float:
        return float(self.values(*coords))

    def gradient(self, *coords: float) -> tuple[float, ...]:
        return (np.nan,) * len(coords)


def survey_curve(runs: Sequence[Trace], spans: Sequence[Point]) -> Objective:
    """f across each span, and at the steps that stand for each run."""
    f = runs[0].objective
    visited = (run.points[landmark_steps(run.steps), 0] for run in runs)
    xs = np.unique(np.concatenate([*(np.linspace(*span, _CURVE_SAMPLES) for span in spans), *visited]))
    return _standing_for(f, samples=np.array([xs, _heights(f, xs[:, None])]))


def survey_map(f: Objective, windows: Sequence[Window]) -> Objective:
    """f over each window, which must come narrowest first."""
    patches = []
    for window in reversed(windows):
        across, up = (
            np.linspace(window.left, window.right, SPARSE[0]),
            np.linspace(window.bottom, window.top, SPARSE[1]),
        )
        heights = _heights(f, np.dstack(np.meshgrid(across, up)).reshape(-1, 2)).reshape(len(up), -1)
        finer = refined(heights)
        # Between samples a curve may dip below them all, and a loss that is never negative must not seem so.
        floor = 0 if heights.min() >= 0 else -LARGEST
        patches.append(Patch(window, heights.clip(-LARGEST, LARGEST) if finer is None else finer.clip(floor)))
    return _standing_for(f, patches=tuple(patches))


def span_round(runs: Sequence[Trace]) -> Point:
    """All of a curve that a window on these runs may show."""
    xs = places_of(runs)[:, 0]
    low, high = float(xs.min()), float(xs.max())
    reach = 1.4 * (high - low if high - low > 1e-9 * abs(low) else 2 * max(abs(low), 1))
    return low - reach, high + reach


def on_ground(run: Trace, ground: Objective) -> Trace:
    """The run as it is drawn, at the ground's own height wherever its recorded losses are not that."""
    if not run.losses_differ:
        return replace(run, objective=ground)
    heights = ground.values(*run.points.T)
    return replace(run, objective=ground, losses=np.where(np.isfinite(heights), heights, run.losses))


def last_calm_step(run: Trace) -> int:
    """The last step before the run flies off, beside which all that came before would be lost."""
    if run.losses[-1] <= run.losses[0]:
        return run.steps
    reach = _reach(run)
    calm = reach[max(int(run.losses.argmin()), int((reach > 0).argmax()))]
    return int(np.searchsorted(reach, 3 * calm, "right")) - 1 if reach[-1] > _FLOWN * calm else run.steps


def stages_of(runs: Sequence[Trace]) -> list[tuple[list[Trace], int]]:
    """For each of one or two windows, the parts of the runs that it must hold, and its last step.

    Runs that fly off leave the picture if any other stays in it. If none does, a second window follows them
    for a while.
    """
    last, calm = max(run.steps for run in runs), list(map(last_calm_step, runs))
    openings = [run.run_to(step) for run, step in zip(runs, calm, strict=True)]
    tame = [run for run, step in zip(runs, calm, strict=True) if step == run.steps]
    if not tame:
        followed = [run.run_to(_last_followed(run, step)) for run, step in zip(runs, calm, strict=True)]
        is_wider = _extent(followed) > 1.5 * _extent(openings)
        return [(openings, min(calm))] * is_wider + [(followed, last)]
    room = 2 * _extent([*tame, *(run.run_to(0) for run in runs)])
    return [([run if _extent([*tame, run]) <= room else run.run_to(0) for run in openings], last)]


def _reach(run: Trace) -> Array:
    """How far from its start the run has been, by each step."""
    return np.maximum.accumulate(np.abs(run.points - run.points[0]).max(axis=1))


def _last_followed(run: Trace, calm: int) -> int:
    reach = _reach(run)
    return int(np.searchsorted(reach, _FOLLOWED * reach[calm], "right")) - 1


def _extent(runs: Sequence[Trace]) -> float:
    return float(np.ptp(places_of(runs), axis=0).max())


def _heights(f: Objective, points: Array) -> Array:
    return np.array([f.value_at(point) for point in with_progress(points, "Finding the loss round the path")])


def _standing_for(f: Objective, samples: Array | None = None, patches: tuple[Patch, ...] = ()) -> Survey:
    return Survey(
        variables=f.variables, text=f.text, name=f.name, typst=f.typst, samples=samples, patches=patches
    )
