"""A function of two variables as a sheet over a floor, and what a camera sees of it.

A place on the floor is in pixels from its middle, with y downwards as on the flat plot. Heights are in the
same pixels, above the floor.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from gd_core.geometry.window import Array, Box, Point, Viewport, Window
from gd_core.objective import Objective

#: The sheet floats between these heights, so that the floor's contours show beneath it.
LOWEST, HIGHEST = 120.0, 480.0
# Columns and rows: where f is sampled, and the grid through which a camera sees those samples.
MESH = 161, 111
SWEEP = 80, 56
# Pixels: a ray that only grazes the ground gets through.
_GRAZE = 1.0
# The upright axis stops here, so that its own length is a float.
_LARGEST = 8e307


@dataclass(frozen=True)
class Camera:
    """A parallel projection. At azimuth 0 and elevation π/2 it shows the flat plot. `rise` scales heights."""

    azimuth: float
    elevation: float
    scale: float = 1.0
    centre: Point = (0, 0)
    rise: float = 1.0

    @cached_property
    def right(self) -> Array:
        return np.array((math.cos(self.azimuth), -math.sin(self.azimuth)))

    @cached_property
    def near(self) -> Array:
        """The way along the floor to the camera."""
        return np.array((math.sin(self.azimuth), math.cos(self.azimuth)))

    @property
    def climb(self) -> float:
        """The slope of a ray to the camera."""
        return math.tan(self.elevation) / max(self.rise, 1e-9)

    def to_page(self, places: Array, heights: ArrayLike = 0) -> Array:
        page: Array = places @ self._floor_to_page
        lift = np.multiply(heights, self.scale * self.rise * math.cos(self.elevation))
        # A column at a time: NumPy is slow to broadcast along an axis of two.
        page[..., 0] += self.centre[0]
        page[..., 1] += self.centre[1] - lift
        return page

    @cached_property
    def _floor_to_page(self) -> Array:
        return np.column_stack([self.scale * self.right, self.scale * math.sin(self.elevation) * self.near])


class HeightField:
    """A function's heights on a mesh over the floor.

    Where f is undefined the sheet lies on the floor, and a pole is cut off. Both count as `missing`.
    The values at `marks`, which are rows of (x, y, f), are never cut off if they lie in the window.
    """

    def __init__(
        self, objective: Objective, window: Window, size: Point, marks: Sequence[Array] = ()
    ) -> None:
        self.window, self.floor = window, Box.centred((0, 0), *size)
        self.plan = Viewport(self.floor, window)
        # A hair off round numbers, where a lone undefined point, as in sin(x)/x, would sink a shaft.
        across, down = (np.linspace(1e-6, 1 - 3e-6, count) for count in MESH)
        values = objective.values(
            window.left + across * window.width, window.top - down[:, None] * window.height
        )
        self.low, self.high = _range(values, [rows[window.holds(rows), 2] for rows in marks])
        self.missing = np.where((self.low <= values) & (values <= self.high), 0.0, 1.0)
        self.heights = np.nan_to_num(self.height_of(values.clip(self.low, self.high)))
        # Everything in a frame asks about the same azimuth.
        self._steepest = lru_cache(maxsize=4)(lambda azimuth: float(self.slopes_towards(azimuth).max()))

    def height_of(self, values: ArrayLike) -> Array:
        share: Array = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return LOWEST + (HIGHEST - LOWEST) * share

    @cached_property
    def slopes(self) -> Array:
        """The sheet's slope along the floor's x and y at each point of the mesh."""
        columns, rows = MESH
        steps = self.floor.height / (rows - 1), self.floor.width / (columns - 1)
        down, across = np.gradient(self.heights, *steps)
        return np.stack([across, down])

    def slopes_towards(self, azimuth: float) -> Array:
        return np.tensordot(Camera(azimuth, 0).near, self.slopes, 1)

    @cached_property
    def nearly_missing(self) -> Array:
        """`missing`, blurred, so that its edge is smooth where the mesh's is stepped."""
        blurred: Array = sliding_window_view(np.pad(self.missing, 2, "edge"), (5, 5)).mean(axis=(2, 3))
        return np.maximum(blurred, self.missing)

    def sample(self, field: Array, x: Array, y: Array) -> Array:
        """Between the points of the mesh, which are the last two axes of `field`. The edges run on."""
        columns, rows = MESH
        across = ((x / self.floor.width + 0.5) * (columns - 1)).clip(0, columns - 1 - 1e-9)
        down = ((y / self.floor.height + 0.5) * (rows - 1)).clip(0, rows - 1 - 1e-9)
        column, row = across.astype(np.intp), down.astype(np.intp)
        across, down, first = across - column, down - row, row * columns + column
        flat = field.reshape(*field.shape[:-2], -1)
        a, b, c, d = (flat.take(first + offset, axis=-1) for offset in (0, 1, columns, columns + 1))
        upper = a + (b - a) * across
        sampled: Array = upper + (c + (d - c) * across - upper) * down
        return sampled

    def ground(self, places: Array) -> Array:
        return self.sample(self.heights, places[..., 0], places[..., 1])

    def hidden(self, camera: Camera, places: Array, heights: Array, steps: int = 64) -> NDArray[np.bool_]:
        """Which points on or above the sheet it hides, found by marching their rays to the camera."""
        near, climb = camera.near, camera.climb
        if self._steepest(camera.azimuth) <= climb:
            return np.zeros(len(places), bool)
        reach = np.minimum(self._distance_to_edge(places, near), (HIGHEST - heights) / climb).clip(min=0)
        along = reach[:, None] * (np.arange(1, steps + 1) / steps) ** 1.5
        ground = self.sample(self.heights, places[:, :1] + along * near[0], places[:, 1:] + along * near[1])
        blocked: NDArray[np.bool_] = (ground > heights[:, None] + along * climb + _GRAZE).any(axis=1)
        return blocked

    def sweep(self, camera: Camera, fields: Array) -> tuple[Array, Array, NDArray[np.bool_]]:
        """The visible sheet as a grid of page points, the `fields` there, and which rows are its underside.

        Each column of the grid runs from the near edge away from the camera, so it is upright on the page.
        A point is seen only if it lies above or below all that come before it. Any other is moved onto the
        skyline that hides it, so hidden ground takes up no area, and nothing needs sorting.
        """
        columns, rows = SWEEP
        right, near = camera.right, camera.near
        corners = self.floor.outline()[:4] @ right
        middles = np.union1d(np.linspace(corners.min(), corners.max(), columns), corners)[:, None] * right
        nearest, farthest = self._distance_to_edge(middles, near), -self._distance_to_edge(middles, -near)
        places = middles + np.linspace(nearest, farthest, rows)[..., None] * near
        sampled = self.sample(np.concatenate([self.heights[None], fields]), places[..., 0], places[..., 1])
        top = camera.to_page(places, sampled[0])
        under = top.copy()
        top[..., 1], under[..., 1] = np.minimum.accumulate(top[..., 1]), np.maximum.accumulate(under[..., 1])
        shown = np.flatnonzero(np.diff(under[..., 1], axis=0).any(axis=1))
        back = np.arange(shown[-1] + 2 if len(shown) else 0)[::-1]
        values = np.concatenate([sampled[1:, back], sampled[1:]], axis=1)
        return np.concatenate([under[back], top]), values, np.arange(len(back) + rows) < len(back)

    def _distance_to_edge(self, places: Array, way: Array) -> Array:
        """How far a line may go this way before it leaves the floor."""
        across, down = (
            (half + 1e-9 - coordinates * np.sign(part)) / max(abs(part), 1e-15)
            for half, coordinates, part in zip(self.floor[2:], places.T, way.tolist(), strict=True)
        )
        distances: Array = np.minimum(across, down)
        return distances


def _range(values: Array, kept: list[Array]) -> Point:
    """From the least value to the greatest, unless a few run off to a pole."""
    kept = [heights.clip(-_LARGEST, _LARGEST) for heights in kept]
    known = np.concatenate([values[~np.isnan(values)].clip(-_LARGEST, _LARGEST), *kept])
    if not len(known):
        return 0, 1
    least, lower, upper, greatest = np.quantile(known, [0, 0.03, 0.97, 1]).tolist()
    spread = 2 * (upper - lower) or greatest - least
    ends = np.concatenate([[max(least, lower - spread), min(greatest, upper + spread)], *kept])
    low, high = float(ends.min()), float(ends.max())
    level = high - low <= 1e-12 * abs(high)
    return (low - (abs(low) or 1), high + (abs(high) or 1)) if level else (low, high)
