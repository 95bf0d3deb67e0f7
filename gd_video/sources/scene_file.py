"""What a scene file says, found where possible without running it, since that imports Manim."""

from __future__ import annotations

import ast
import re
import runpy
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gd_core import InputError, Trace
from gd_video.sources.scene_imports import fresh_helpers

if TYPE_CHECKING:
    from manim import Scene

_NUMERICAL_PACKAGES = {"gd_core", "math", "numpy", "dataclasses"}
_ASSIGNMENT = ast.Assign | ast.AnnAssign


def course() -> dict[str, Path]:
    """The files of the built-in lessons by name, in teaching order."""
    package = import_module("gd_scenes")
    return {name: Path(package.__path__[0], f"{name}.py") for name in package.COURSE}


def summary(path: Path) -> str:
    """The first line of the scene's docstring."""
    docstrings = (ast.get_docstring(scene) or "" for scene, _ in _scenes(_parsed(path)))
    return next(docstrings, "").partition("\n")[0]


def load_scene(path: Path) -> type[Scene]:
    from manim import Scene

    _parsed(path)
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


def stated_runs(path: Path) -> tuple[Trace, ...]:
    """The runs that `construct` assigns in its opening statements, which use only gd_core and literals.

    Empty if only running the scene can tell what its runs are.
    """
    module = _parsed(path)
    scenes = list(_scenes(module))
    plain = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | _ASSIGNMENT
    if len(scenes) != 1 or not all(isinstance(node, plain) for node in _body(module)):
        return ()
    names: dict[str, Any] = {"__file__": str(path), "__name__": __name__}
    for node in filter(_is_numerical, _body(module)):
        _ran(node, path, names)

    runs: list[Trace] = []
    statements = _body(scenes[0][1])
    while statements and isinstance(statements[0], _ASSIGNMENT):
        before = dict(names)
        if not _ran(statements[0], path, names):
            break
        runs += _traces_in(value for name, value in names.items() if value is not before.get(name))
        del statements[0]
    descends_later = any(re.search(r"descend\(|\.continued\(", ast.unparse(node)) for node in statements)
    # A built-in lesson's later runs are asides; those of another scene may be its subject.
    return () if descends_later and path not in course().values() else tuple(dict.fromkeys(runs))


def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from None
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. Correct the Python there.") from None


def _scenes(module: ast.Module) -> Iterator[tuple[ast.ClassDef, ast.FunctionDef]]:
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name == "construct":
                    yield node, method


def _body(node: ast.Module | ast.FunctionDef) -> list[ast.stmt]:
    return node.body[0 if ast.get_docstring(node) is None else 1 :]


def _is_numerical(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] in _NUMERICAL_PACKAGES
    if isinstance(node, ast.Import):
        return all(alias.name.partition(".")[0] in _NUMERICAL_PACKAGES for alias in node.names)
    return True


def _ran(statement: ast.stmt, path: Path, names: dict[str, Any]) -> bool:
    """False if it needs a name that was left out, such as `self` or one of Manim's."""
    with suppress(NameError):
        exec(compile(ast.Module([statement], []), path, "exec"), names)
        return True
    return False


def _traces_in(values: Iterable[Any]) -> Iterator[Trace]:
    for value in values:
        if isinstance(value, Trace):
            yield value
        elif isinstance(value, list | tuple | dict):
            yield from _traces_in(value.values() if isinstance(value, dict) else value)
