"""What kind of point a run rests on. Only slopes are compared, so adding a constant to f changes nothing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gd_core.objective import Array, Objective
from gd_core.verdict.flow import (
    Flow,
    FlowEnd,
    LocalQuadratic,
    gradient_flow,
    length,
    lowest_within,
    quadratic_at,
    rounding_error,
    slope_at,
)

_RING = 24
_UP, _FLAT, _DOWN = 1, 0, -1


class PointKind(Enum):
    MINIMUM = auto()
    SADDLE = auto()
    MAXIMUM = auto()
    SHELF = auto()  # an inflection, or level ground, with a way down on one side


@dataclass(frozen=True)
class StationaryPoint:
    point: Array
    kind: PointKind
    curvature: float  # the largest; infinite at a corner
    way_down: Array | None = None  # a point just off a shelf


def refine(f: Objective, point: Array, scale: float) -> tuple[Array, float] | None:
    """The stationary point that `point` is all but on, by Newton's method, and how far off it may be."""
    for _ in range(8):
        if not slope_at(f, point).any():
            return point, 0.0
        here = quadratic_at(f, point)
        if here is None or not (gap := length(here.to_stationary)) <= 1e-3 * scale:
            return None
        point = point + here.axes @ here.to_stationary
        if gap <= 1e-14 * scale:
            break
    return (point, gap) if gap <= 1e-6 * scale else None


def limit_of(f: Objective, flow: Flow, origin: Array) -> StationaryPoint | None:
    """The point where a flow stops, if it is stationary or a minimum at a corner."""
    point = flow.points[-1]
    scale = max(length(point - origin), length(point - flow.points[0]))
    if flow.end is FlowEnd.REST:
        point, uncertainty = refine(f, point, scale) or (point, flow.uncertainty)
        return classify(f, point, uncertainty, scale)
    if flow.end is FlowEnd.CORNER and len(point) <= 2:
        for radius in scale * 10.0 ** np.arange(-3, 5):
            if (lowest := lowest_within(f, point, radius)) is not None:
                found = classify(f, lowest, 1e-9 * radius, scale, corner=True)
                return found if found and found.kind is PointKind.MINIMUM else None
    return None


def classify(
    f: Objective, point: Array, uncertainty: float, scale: float, corner: bool = False
) -> StationaryPoint | None:
    """The kind of stationary point within about `uncertainty` of `point`, or None if it cannot be told.

    `scale` is its distance from where the run began.
    """
    point = _tidied(f, point, 100 * uncertainty + 1e-13 * scale, corner)
    if not math.isfinite(f.value(*point.tolist())):
        return None
    here = None if corner else quadratic_at(f, point)
    nearest = 100 * uncertainty + 1e3 * length(rounding_error(point))
    firm = _firm_curvatures(f, here, nearest + 1e-6 * scale) if here else []
    curvature = float(here.curvatures[-1]) if here else math.inf
    if len(firm) == len(point):
        kind = (
            PointKind.MINIMUM if min(firm) > 0 else PointKind.MAXIMUM if max(firm) < 0 else PointKind.SADDLE
        )
        return StationaryPoint(point, kind, curvature)
    if firm and firm[0] < 0:
        return StationaryPoint(point, PointKind.SADDLE, curvature)
    if len(point) > 2:
        return None  # there are too many directions to try

    # Curvature does not settle it, so walk away in each direction: along the valley floor if there is one.
    if here and firm:
        walks = [_along_valley(f, here, side) for side in (1, -1)]
    else:
        walks = [_along_ray(f, point, direction) for direction in _directions(len(point))]
    sides = [_side(walk, nearest + (1e-4 * scale or 1e-20)) for walk in walks]
    signs = [sign for sign, _ in sides]
    if None in signs:
        return None
    if _DOWN not in signs:
        return (
            _level_ground(f, point, curvature)
            if _FLAT in signs and not firm
            else StationaryPoint(point, PointKind.MINIMUM, curvature)
        )
    if set(signs) == {_DOWN}:
        return StationaryPoint(point, PointKind.SADDLE if firm else PointKind.MAXIMUM, curvature)
    slopes_down = sum(signs[i] == _DOWN != signs[i - 1] for i in range(len(signs)))
    if slopes_down > 1:
        return StationaryPoint(point, PointKind.SADDLE, curvature)
    downs = [place for sign, place in sides if sign == _DOWN]
    return StationaryPoint(
        point, PointKind.SHELF, curvature, min(downs, key=lambda p: length(p - np.mean(downs, axis=0)))
    )


def lower_ground(f: Objective, shelf: StationaryPoint, origin: Array) -> Array:
    """The minimum beyond a shelf, or failing that a lower point about as far off as the run began."""
    assert shelf.way_down is not None
    flow = gradient_flow(f, shelf.way_down, shelf.point)
    if beyond := limit_of(f, flow, shelf.point):
        return beyond.point
    distances = np.linalg.norm(flow.points - shelf.point, axis=1)
    lower: Array = flow.points[np.argmin(np.abs(distances - (length(origin - shelf.point) or 1)))]
    return lower


def _tidied(f: Objective, point: Array, uncertainty: float, corner: bool) -> Array:
    """The roundest point within the uncertainty, if it is as good: a caption should say 0, not 3e-17."""
    if not 0 < uncertainty < math.inf:
        return point
    digits = -math.ceil(math.log10(uncertainty))
    tidy = np.array([round(x, digits) + 0.0 for x in point.tolist()])
    return tidy if corner or length(slope_at(f, tidy)) <= length(slope_at(f, point)) else point


def _directions(dimension: int) -> Array:
    if dimension == 1:
        return np.array([[1.0], [-1.0]])
    angles = np.arange(_RING) * math.tau / _RING
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(15)


def _firm_curvatures(f: Objective, here: LocalQuadratic, distance: float) -> list[float]:
    """The curvatures that the slopes on both sides bear out. One that vanishes at the point is not firm."""
    firm = []
    distance += 1e-20
    for curvature, axis in zip(here.curvatures.tolist(), here.axes.T, strict=True):
        sides = [(slope_at(f, here.point + d * axis) - here.slope) @ axis / d for d in (distance, -distance)]
        resolved = abs(curvature) > 1e-14 * np.abs(here.curvatures).max()
        if resolved and all(abs(side - curvature) < abs(curvature) / 4 for side in sides):
            firm.append(curvature)
    return firm


# A distance -> the point that far along, and the slope outward there.
_Walk = Callable[[float], tuple[Array, float]]


def _along_ray(f: Objective, point: Array, direction: Array) -> _Walk:
    def walk(distance: float) -> tuple[Array, float]:
        place = point + distance * direction
        slope = slope_at(f, place)
        outward = float(slope @ direction)
        return place, 0.0 if abs(outward) < 1e-9 * length(slope) else outward

    return walk


def _along_valley(f: Objective, here: LocalQuadratic, side: int) -> _Walk:
    floor, wall = side * here.axes[:, 0], here.axes[:, 1]

    def walk(distance: float) -> tuple[Array, float]:
        place = here.point + distance * floor
        for _ in range(6):
            place = place - wall * (slope_at(f, place) @ wall) / here.curvatures[1]
        there = quadratic_at(f, place)
        if there is None:
            return place, math.nan
        # What is left of the wall's slope leaks into the floor's.
        doubt = 100 * (there.noise[0] + abs(there.slope @ wall) * distance / (length(place) + distance))
        outward = float(there.slope @ floor)
        if abs(there.slope @ wall) > 1e-6 * here.curvatures[1] * distance + 100 * there.noise[1]:
            return place, math.nan
        return place, outward if abs(outward) > doubt else 0.0

    return walk


def _side(walk: _Walk, distance: float) -> tuple[int | None, Array]:
    """The first sign that the outward slope keeps for long enough not to be rounding. None at a pole."""
    run: list[float] = []
    for attempt in range(130):
        place, outward = walk(distance)
        if not math.isfinite(outward):
            return (_FLAT if attempt else _UP), place
        run = [*run, outward] if run and (outward > 0) == (run[0] > 0) else [outward]
        if not outward:
            run = []
        elif len(run) == 7:
            # Beside a pole the slope falls off at least as fast as 1/distance.
            return (None if run[-1] / run[0] < 1.5**-5 else _UP if outward > 0 else _DOWN), place
        distance *= 1.5 if run else 2
    return _FLAT, place


def _level_ground(f: Objective, point: Array, curvature: float) -> StationaryPoint | None:
    """Classifies level ground: a shelf if any ray finds lower ground, else a minimum, unless by underflow."""
    every = 1 if f.is_cheap else 8
    distances = 1.03 ** np.arange(-700, 1000, every)
    rays = point + distances[:, None, None] * _directions(len(point))
    heights = f.values(*np.moveaxis(rays, -1, 0)) - (level := f.value(*point.tolist()))
    lower = np.argwhere(heights < -1e-14 * abs(level))
    if len(lower):
        ray = lower[0][1]
        depths = np.where(heights[:, ray] < 0, heights[:, ray], 0)[lower[0][0] :][: 25 // every]
        return StationaryPoint(point, PointKind.SHELF, curvature, rays[lower[0][0] + np.argmin(depths), ray])
    higher = np.argwhere(heights > 0)
    if len(higher):
        flat, sloped = point, rays[tuple(higher[0])]
        for _ in range(50):
            middle = (flat + sloped) / 2
            flat, sloped = (flat, middle) if slope_at(f, middle).any() else (middle, sloped)
        if 0 < length(slope_at(f, sloped)) < 1e-280:
            return None
    return StationaryPoint(point, PointKind.MINIMUM, curvature)
