"""Gradient flow, which is descent with infinitely small steps. It stands in for runs too slow to follow."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gd_core.objective import Array, Objective

_MOST_STEPS = 500
# Downhill for this many times the size of the start counts as for ever.
_HORIZON = 1e25
# A limit is known to this fraction of the distance to it; _ROUGH is what rounding may leave instead.
_PRECISE, _ROUGH = 1e-8, 2e-3


class FlowEnd(Enum):
    REST = auto()  # at a stationary point
    CORNER = auto()  # stopped where the slope jumps: a corner, a pole or the edge of the domain
    ESCAPE = auto()  # downhill for ever
    LOST = auto()


@dataclass(frozen=True)
class Flow:
    """The path of the gradient flow, and why it ended."""

    end: FlowEnd
    points: Array
    slopes: Array  # the gradient's length at each point
    curvatures: Array  # the Hessian's eigenvalues at each point, ascending
    uncertainty: float  # how far the last point may be from the true end


def length(vector: Array) -> float:
    """The norm, without the overflow and underflow of squaring."""
    return math.hypot(*vector.tolist())


def slope_at(f: Objective, point: Array) -> Array:
    return np.array(f.gradient(*point.tolist()))


def rounding_error(point: Array) -> Array:
    """The distance, for each coordinate, that rounding hides."""
    return 4 * np.spacing(np.abs(point))


@dataclass(frozen=True)
class LocalQuadratic:
    """The second-order picture of f at a point, along the Hessian's own axes."""

    point: Array
    slope: Array
    curvatures: Array
    axes: Array  # columns
    components: Array  # the slope along each axis; zero if it is only rounding
    noise: Array  # how much of each component may be rounding

    @property
    def to_stationary(self) -> Array:
        """Newton's move along each axis."""
        return np.where(self.components == 0, 0, -self.components / self.curvatures)


def quadratic_at(f: Objective, point: Array) -> LocalQuadratic | None:
    """The Taylor expansion of f to second order, or None where a derivative is not finite."""
    slope, hessian = slope_at(f, point), f.hessian(*point.tolist())
    if not (np.isfinite(slope).all() and np.isfinite(hessian).all()):
        return None
    curvatures, axes = np.linalg.eigh(hessian)
    noise = np.abs(axes.T) @ (np.abs(hessian) @ rounding_error(point) + 1e-15 * np.abs(slope))
    components = axes.T @ slope
    return LocalQuadratic(
        point, slope, curvatures, axes, np.where(np.abs(components) > noise, components, 0), noise
    )


def gradient_flow(f: Objective, start: Array, origin: Array) -> Flow:
    """Integrates θ′ = −∇f from `start`. Distances are judged against the distance from `origin`.

    Each step solves the local quadratic exactly, so thin valleys cost no more than round ones.
    """
    here = quadratic_at(f, start)
    if here is None:
        return Flow(FlowEnd.LOST, start[None], np.full(1, np.nan), np.full((1, len(start)), np.nan), 0)
    seen, gaps = [here], []
    first_move = 1e-3 * length(start - origin) + 1e3 * length(rounding_error(start)) + 1e-30
    time = min(first_move / (length(here.slope) or 1), 1e300)

    def ended(end: FlowEnd, uncertainty: float = 0) -> Flow:
        points, curvatures = np.array([p.point for p in seen]), np.array([p.curvatures for p in seen])
        return Flow(end, points, np.array([length(p.slope) for p in seen]), curvatures, uncertainty)

    for _ in range(_MOST_STEPS):
        scale = max(length(here.point - origin), length(here.point - start))
        leaving = (here.curvatures < 0) & (here.components != 0)
        gaps.append(math.inf if leaving.any() else length(here.to_stationary))
        if gaps[-1] <= _PRECISE * scale:
            # On an endless tail the slope fades into rounding while the stationary point gets no nearer.
            faded = len(gaps) > 10 and min(gaps[-10:-1]) > _ROUGH * scale and gaps[-2] >= gaps[-10] / 2
            faded = faded and length(seen[-2].point - here.point) > _PRECISE * scale
            return ended(FlowEnd.ESCAPE if faded else FlowEnd.REST, gaps[-1])
        if leaving.any():
            time = min(time, -3 / float(here.curvatures[leaving].min()))
        while not (there := _advance(f, here, time)):
            time /= 4
            if time * length(here.slope) > 1e-3 * _PRECISE * scale + length(rounding_error(here.point)):
                continue
            if length(here.slope) > 1e-9 * max(length(p.slope) for p in seen[len(seen) // 4 :]) and _jumps(
                f, here, scale
            ):
                return ended(FlowEnd.CORNER, _PRECISE * scale)
            return ended(FlowEnd.REST if min(gaps[-20:]) < _ROUGH * scale else FlowEnd.LOST, min(gaps[-20:]))
        here, time = there, min(time * 2, 1e300)
        seen.append(here)
        if length(here.point - start) > _HORIZON * max(length(start), 1):
            return ended(FlowEnd.ESCAPE)
        if not 1e-200 < length(here.slope) < 1e200 and here.slope.any() and not gaps[-1] < _ROUGH * scale:
            break
    stride = seen[-1].point - seen[-2].point
    return ended(FlowEnd.ESCAPE if falls_for_ever(f, here.point, stride) else FlowEnd.LOST)


def _advance(f: Objective, here: LocalQuadratic, time: float) -> LocalQuadratic | None:
    """The point `time` later, unless the local quadratic is too poor a guide that far."""
    decay = np.clip(time * here.curvatures, -3, 700)
    reach = np.where(np.abs(decay) < 1e-9, time, -np.expm1(-decay) / here.curvatures)
    along = -reach * here.components
    move = here.axes @ along
    there = quadratic_at(f, here.point + move)
    if there is None:
        return None
    for part, slope in ((1.0, there.slope), (0.618, slope_at(f, here.point + 0.618 * move))):
        surprise = np.abs(here.axes.T @ (slope - here.slope) - part * here.curvatures * along)
        if not length(reach * np.maximum(surprise - here.noise - there.noise, 0)) <= 0.15 * length(along):
            return None
    return there


def _jumps(f: Objective, here: LocalQuadratic, scale: float) -> bool:
    """Whether the slope that stopped the flow is real. Rounding noise is dwarfed a little way back."""
    back = here.point + here.slope / length(here.slope) * 1e-2 * scale
    return not length(slope_at(f, back)) > 1e4 * length(here.slope)


def falls_for_ever(f: Objective, point: Array, stride: Array) -> bool:
    """Whether f never rises along a ray, as far as floats reach."""
    if not stride.any():
        return False
    evaluate, level = f.evaluator(), f.value(*point.tolist())
    direction = (stride / length(stride)).tolist()
    for probe in (point + np.outer(1.2 ** np.arange(900), stride)).tolist():
        value, *slope = evaluate(*probe)
        if math.isinf(value) or not all(map(math.isfinite, probe)):
            return value < 0 or level < -1e30
        rise = sum(g * d for g, d in zip(slope, direction, strict=True))
        if rise > 0 or not value <= level + 1e-12 * abs(level):
            return False
        level = value
    return True


def lowest_within(f: Objective, centre: Array, radius: float) -> Array | None:
    """A minimum well inside a ball, by the ellipsoid method, which corners do not stop."""
    size, point, frame = len(centre), centre, np.eye(len(centre)) * radius
    for _ in range(60 * size**2):
        slope = slope_at(f, point)
        if not np.isfinite(slope).all():
            return None
        cut = frame.T @ slope
        if not length(cut):
            break
        cut /= length(cut)
        point = point - frame @ cut / (size + 1)
        sideways = 2 / math.sqrt(3)
        frame = sideways * frame + (size / (size + 1) - sideways) * np.outer(frame @ cut, cut)
    return point if length(point - centre) < radius / 2 else None
