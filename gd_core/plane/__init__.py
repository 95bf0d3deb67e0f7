"""Runs of any number of parameters on a plane, and their loss there."""

from gd_core.plane.principal import Plane

__all__ = ["Plane"]
