"""A scene file's own modules, which must be read afresh whenever the scene is."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

# A scene may lie in a checkout of one of these, or beside the script that is running.
_KEPT = {"__main__", "__mp_main__", "gd_core", "gd_scenes", "gd_video", "manim"}
# What the last scene added to sys.path. It stays until the next, since `construct` may import too.
_added_paths: list[str] = []


@contextmanager
def fresh_helpers(folder: Path) -> Iterator[None]:
    """Let the scene that is run in this block import its neighbours, as they now stand on disk."""
    _forget_modules_in({folder, Path.cwd(), *(Path(entry).resolve() for entry in _added_paths)})
    # Another scene's folder may have a module of the same name.
    sys.path[:] = [entry for entry in sys.path if entry not in _added_paths]
    before = set(sys.path)
    if str(folder) not in before:
        sys.path.append(str(folder))
    try:
        yield
    finally:
        _added_paths[:] = [
            entry for entry in sys.path if entry not in before and not _holds_packages(Path(entry))
        ]


def _forget_modules_in(folders: set[Path]) -> None:
    folders = {folder for folder in folders if not _holds_packages(folder)}
    modules = dict(sys.modules)
    own = {name for name, module in modules.items() if "." not in name and _home(module) in folders} - _KEPT
    for name, module in modules.items():
        if name.partition(".")[0] in own:
            del sys.modules[name]
            # Cached bytecode misses an edit of the same size within the same second.
            if (source := getattr(module, "__file__", None) or "").endswith(".py"):
                with suppress(OSError):
                    Path(cache_from_source(source)).unlink()
    importlib.invalidate_caches()


def _holds_packages(folder: Path) -> bool:
    """Whether pip has installed into the folder. Packages such as NumPy cannot be imported twice."""
    return any(folder.glob("*.dist-info"))


def _home(module: ModuleType) -> Path | None:
    """The folder from which a top-level package, or a module written in Python, was imported."""
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or ()), None)
    if place is None and (spec.origin or "").endswith(".py"):
        place = spec.origin
    return Path(place).parent.resolve() if place else None
