"""Options that are repeated go to the runs in order, and one that is given once serves all."""

from collections.abc import Sequence
from typing import Any

from gd_core import InputError


def paired(**lists: Sequence[Any]) -> list[tuple[Any, ...]]:
    """For each run, its value from each list."""
    lengths = {key: len(values) for key, values in lists.items() if len(values) > 1}
    if len(set(lengths.values())) > 1:
        counts = " and ".join(f"{length} of {key}" for key, length in lengths.items())
        raise InputError(f"Cannot pair up {counts}. Give as many of each, or one that serves all.")
    count = max(lengths.values(), default=1)
    return list(zip(*([*values] * (count // len(values)) for values in lists.values()), strict=True))
