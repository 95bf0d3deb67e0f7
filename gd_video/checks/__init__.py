"""Checks on a scene: its computed frames, its pixels and its layout."""

from pathlib import Path

from manim import Scene

from gd_video.checks.audit import audit
from gd_video.checks.baseline import compare_with_baseline, update_baseline


def check(
    name: str, scene_class: type[Scene], baseline_dir: Path | None = None, update: bool = False
) -> list[str]:
    """Every fault in the layout, and every difference from the baseline. Only `update` writes one."""
    faults = audit(scene_class)
    if baseline_dir and update:
        update_baseline(scene_class, Path(baseline_dir, name))
    elif baseline_dir:
        faults += compare_with_baseline(scene_class, Path(baseline_dir, name))
    return [f"{name}: {fault}" for fault in faults]
