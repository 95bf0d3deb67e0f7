"""Axes as paths: ticks on the border, which glide and cross-fade while the window moves."""

from collections.abc import Callable, Iterator

import numpy as np

from gd_core.frames.shapes import SMALL, Axes, Text, ease, ramp
from gd_core.geometry import Viewport, Window, linear_ticks
from gd_core.geometry.lines import segments_of
from gd_core.geometry.ticks import Ticks, degree_ticks, log_ticks
from gd_core.geometry.window import PAGE
from gd_video.picture.paint import paint
from gd_video.picture.paint_text import extent, text_paths
from gd_video.picture.paths import StyledPath, straight
from gd_video.text.typeset import set_number

_UNIT = float("nan")
_DEEP_ZOOM = 3.5


@paint.register
def _axes(axes: Axes, view: Viewport) -> Iterator[StyledPath]:
    left, top, right, bottom = box = view.box

    def across(window: Window) -> tuple[Ticks, float]:
        if axes.degrees:
            return degree_ticks(window.left, window.right), window.width
        return linear_ticks(
            window.left, window.right, box.width, upright=False, whole=axes.counts
        ), window.width

    def up(window: Window) -> tuple[Ticks, float]:
        if axes.log:
            return log_ticks(window.bottom, window.top, box.height), window.height
        return linear_ticks(window.bottom, window.top, box.height, upright=True), window.height

    def label(name: str, text: str, x: float, y: float, align: float, opacity: float) -> StyledPath:
        setting = set_number(text)
        path = setting.outlines[None] * SMALL + np.array((x - align * setting.width * SMALL, y))
        return StyledPath(f"{axes.name}.{name}", path, "muted", opacity, kind="text", font_size=SMALL)

    def rule(start: tuple[float, float], end: tuple[float, float], opacity: float) -> StyledPath:
        colour = "grid" if axes.grid else "muted"
        return StyledPath(
            f"{axes.name}.grid", straight(np.array([[start, end]])), colour, opacity, 2, kind="faint"
        )

    unit_left = left
    if axes.up:
        title = Text(
            f"{axes.name}.up", axes.up, (left - 60, top - 20), 34, colour="muted", fit=box.width + 60
        )
        unit_left = extent(title).right + 20
        yield from text_paths(title, PAGE)
    if axes.across:
        title = Text(f"{axes.name}.across", axes.across, (right + 14, bottom + 2), 38, colour="muted")
        if extent(title).width > 62:
            title = Text(title.name, axes.across, (right - 8, bottom - 14), 34, 1, colour="muted", halo=True)
        yield from text_paths(title, PAGE)
    for value, text, opacity in _fading(view.window, across):
        if value is _UNIT:
            yield label("unit_x", text, right, bottom + 80, 1, opacity)
            continue
        x = float(view.to_page((value, 0))[0])
        if opacity := opacity * ramp(min(x - left, right - x), -12, -0.01):
            yield rule((x, top if axes.grid else bottom + 8), (x, bottom), opacity)
            yield label(f"x {text}", text, x, bottom + 42, 0.5, opacity)
    for value, text, opacity in _fading(view.window, up):
        if value is _UNIT:
            yield label("unit_y", text, unit_left, top - 20, 0, opacity)
            continue
        y = float(view.to_page((0, value))[1])
        if opacity := opacity * ramp(min(y - top, bottom - y), -3, -0.01):
            yield rule((left, y), (right if axes.grid else left - 8, y), opacity)
            yield label(f"y {text}", text, left - 14, y + 10, 1, opacity)
    border = np.array([(left, top), (left, bottom), (right, bottom)], float)
    yield StyledPath(f"{axes.name}.border", straight(segments_of(border)), "muted", width=2)


def _fading(
    window: Window, ticks_in: Callable[[Window], tuple[Ticks, float]]
) -> Iterator[tuple[float, str, float]]:
    """Each tick's value, label and opacity. The axis's unit comes as a tick whose value is _UNIT."""

    def entries(ticks: Ticks) -> list[tuple[float, str]]:
        return [*ticks.labels, *([(_UNIT, ticks.unit)] if ticks.unit else [])]

    if window.glide is None:
        yield from ((value, text, 1.0) for value, text in entries(ticks_in(window)[0]))
        return
    start, end, progress = window.glide
    (old, old_span), (new, new_span) = ticks_in(start), ticks_in(end)
    if max(old_span / new_span, new_span / old_span) > _DEEP_ZOOM:
        # Neither end's ticks would last. Those of the moment dim as they are about to be replaced.
        nearby = [
            entries(ticks_in(start.towards(end, progress + shift))[0]) for shift in (-0.04, -0.02, 0.02, 0.04)
        ]
        dimming = 0.18 * ramp(min(progress, 1 - progress), 0, 0.1)
        for tick in entries(ticks_in(window)[0]):
            yield *tick, 1 - dimming * sum(tick not in others for others in nearby)
        return
    span = old_span ** (1 - progress) * new_span**progress
    # Labels that the zoom has pressed together go before they touch.
    leaving = (1 - ease(progress, 0.2, 0.5)) * ramp(old_span / span, 0.5, 0.8)
    arriving = ease(progress, 0.5, 0.8) * ramp(new_span / span, 0.5, 0.8)
    before, after = entries(old), entries(new)
    yield from ((*tick, 1.0 if tick in after else leaving) for tick in before if leaving or tick in after)
    yield from ((*tick, arriving) for tick in after if arriving and tick not in before)
