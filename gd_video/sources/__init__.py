"""From what a user names or types to runs and a scene. Only asking for the scene imports Manim."""

from gd_video.sources.source import Source, protect_inputs, resolve

__all__ = ["Source", "protect_inputs", "resolve"]
