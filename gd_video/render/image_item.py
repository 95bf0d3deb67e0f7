"""Draws an ImageMobject as Manim does, but touches only the pixels that it covers."""

from functools import cached_property

import numpy as np
from manim.mobject.types.image_mobject import AbstractImageMobject
from PIL import Image

from gd_video.render.rects import Pixels, Rect
from gd_video.render.view_transform import ViewTransform


class ImageItem:
    """A display item for an image, which is warped once to where it lies."""

    def __init__(self, mobject: AbstractImageMobject, view: ViewTransform) -> None:
        self.rect: Rect | None = None
        if not view.bounds(mobject.points):
            return
        corners = view.camera.points_to_subpixel_coords(mobject, mobject.points)
        (left, top), (right, bottom) = corners.min(axis=0).astype(int), corners.max(axis=0).astype(int)
        self._place = Rect(int(left), int(top), int(right), int(bottom))
        self._corners, self._resampling = corners - (left, top), mobject.resampling_algorithm
        self._image = Image.fromarray(mobject.get_pixel_array().copy())
        sides = corners[[1, 3, 2, 0]] - corners[[0, 1, 3, 2]]
        longest = np.hypot(*sides.T).argmax()
        (x0, y0), (x1, y1) = sides[longest], sides[longest - 1]
        # As in Manim, an image thinner than half a pixel is not drawn.
        if self._place.area and abs(x0 * y1 - x1 * y0) >= 0.5 * np.hypot(x0, y0):
            self.rect = view.frame.covering(*self._place)

    @cached_property
    def _warped(self) -> Image.Image:
        width, height = self._image.size
        sources = [(0, 0), (width, 0), (0, height), (width, height)]
        equations: list[list[float]] = []
        for (x, y), (u, v) in zip(self._corners, sources, strict=True):
            equations += [x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]
        size = self._place.right - self._place.left, self._place.bottom - self._place.top
        try:
            warp = np.linalg.solve(equations, np.ravel(sources)).tolist()
        except np.linalg.LinAlgError:
            return Image.new("RGBA", size)
        return self._image.transform(size, Image.Transform.PERSPECTIVE, warp, self._resampling)

    def draw(self, pixels: Pixels, rect: Rect) -> None:
        x, y = self._place[:2]
        part = self._warped.crop((rect.left - x, rect.top - y, rect.right - x, rect.bottom - y))
        pixels[rect.slices] = Image.alpha_composite(Image.fromarray(pixels[rect.slices]), part)
