"""Dials are a board's parameters. A layer is redrawn only when a dial that it read has changed."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from gd_core import InputError
from gd_core.geometry import Viewport
from gd_core.geometry.window import PAGE


class Reading:
    """The dials as one layer sees them: `d.step`, or `d["step"]`. `d.view` is the layer's own plot."""

    def __init__(self, dials: "Dials", plot: str | None = None) -> None:
        self._dials, self._plot = dials, plot
        self._seen: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        value = self._seen[name] = self._dials[name]
        return value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    @property
    def view(self) -> Viewport:
        return Viewport(self[f"{self._plot}_box"], self[self._plot]) if self._plot else PAGE

    def still_holds(self, dials: "Dials") -> bool:
        return all((now := dials[name]) is value or now == value for name, value in self._seen.items())


class Dials:
    """The dials at one moment. A derived dial is a function of the others, worked out once."""

    def __init__(self, values: Mapping[str, Any], derived: Mapping[str, Callable[[Reading], Any]]) -> None:
        self._values, self._derived = dict(values), derived

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            if name not in self._derived:
                raise no_such("dial", name, [*self._values, *self._derived])
            self._values[name] = self._derived[name](Reading(self))
        return self._values[name]


def no_such(kind: str, name: str, known: Iterable[str], mend: str = "") -> InputError:
    """The error for a misspelt name, which offers the nearest one that exists."""
    nearest = "".join(f" Did you mean {other!r}?" for other in get_close_matches(name, known, n=1, cutoff=0))
    return InputError(f"The board has no {kind} {name!r}.{nearest}{mend}")
