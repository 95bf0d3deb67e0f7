"""Finds, reads and runs scene files. Only `load_scene` runs one, and so imports Manim."""

from __future__ import annotations

import ast
import runpy
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gd_core import InputError
from gd_video.sources.scene_imports import fresh_helpers

if TYPE_CHECKING:
    from manim import Scene


def course() -> dict[str, Path]:
    """The files of the built-in lessons by name, in teaching order."""
    package = import_module("gd_scenes")
    return {name: Path(package.__path__[0], f"{name}.py") for name in package.COURSE}


def parts() -> dict[str, tuple[str, ...]]:
    """The names of the lessons in each part of the course."""
    return dict(import_module("gd_scenes").PARTS)


def summary(path: Path) -> str:
    """The first line of the docstring of the file's first class."""
    classes = (node for node in _parsed(path).body if isinstance(node, ast.ClassDef))
    docstrings = (ast.get_docstring(node) or "" for node in classes)
    return next(docstrings, "").partition("\n")[0]


def load_scene(path: Path) -> type[Scene]:
    """Run the file, and return the one scene that it defines."""
    from manim import Scene

    _parsed(path)  # Gives a short message for a syntax error.
    name = f"gd_scene_{path.stem}"
    with nullcontext() if path in course().values() else fresh_helpers(path.resolve().parent):
        # Run, not imported: cached bytecode misses an edit of the same size within the same second.
        defined = runpy.run_path(str(path), run_name=name)
    classes = {kind for kind in defined.values() if isinstance(kind, type)}
    scenes = {kind for kind in classes if issubclass(kind, Scene) and kind.__module__ == name}
    leaves = scenes - {base for scene in scenes for base in scene.__mro__[1:]}
    if len(leaves) != 1:
        found = ", ".join(sorted(scene.__name__ for scene in leaves)) or "none"
        raise InputError(f"{path} must define one scene, a subclass of LectureScene, but has {found}.")
    return leaves.pop()


def files_named_in(path: Path) -> list[Path]:
    """The files that the scene's strings may name, from the working folder or from its own."""
    # What a file does when it is run as a script may well name its own output.
    statements = (node for node in _parsed(path).body if not ast.unparse(node).startswith("if __name__"))
    constants = (node.value for top in statements for node in ast.walk(top) if isinstance(node, ast.Constant))
    names = {value for value in constants if isinstance(value, str)}
    return [folder / name for name in names for folder in (Path(), path.parent)]


def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from None
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. Correct the Python there.") from None
