"""The names of compared runs, which say whatever differs between them."""

from collections.abc import Sequence
from functools import reduce

from gd_core.frames.text import Phrase, Verbatim
from gd_core.optimizers.base import SYMBOLS
from gd_core.trace import Trace
from gd_video.picture.notation import as_typed, optimizer_name


def run_names(runs: Sequence[Trace]) -> list[Phrase]:
    """Runs that would share a name are numbered."""
    if runs[0].is_recorded:
        return [Verbatim(run.label or str(number)) for number, run in enumerate(runs, 1)]
    parts = [_differences(run, runs) or [Phrase("name.rate", lr=as_typed(run.lr))] for run in runs]
    names = [reduce(lambda first, second: Phrase("name.both", first=first, second=second), p) for p in parts]
    return [
        Phrase("name.numbered", number=number, name=name) if names.count(name) > 1 else name
        for number, name in enumerate(names, 1)
    ]


def _differences(run: Trace, runs: Sequence[Trace]) -> list[Phrase]:
    parts = []
    mixed = any(other.optimizer.name != run.optimizer.name for other in runs)
    if mixed:
        parts.append(optimizer_name(run))
    # Newton's method is known without a rate.
    needs_no_rate = mixed and run.lr == run.optimizer.natural_rate and not run.decay
    if any((other.lr, other.schedule) != (run.lr, run.schedule) for other in runs) and not needs_no_rate:
        decays_alone = run.decay and not all(other.decay for other in runs)
        parts.append(Phrase("name.decay" if decays_alone else "name.rate", lr=as_typed(run.lr)))
    for key, value in run.optimizer.settings.items():
        peers = (other for other in runs if other.optimizer.name == run.optimizer.name)
        # Beside another optimiser, a name alone would stand for the default settings.
        unusual = mixed and key in SYMBOLS and value != getattr(type(run.optimizer), key, value)
        if unusual or any(other.settings.get(key) != value for other in peers):
            parts.append(Phrase("name.setting", name=Verbatim(SYMBOLS.get(key, key)), value=as_typed(value)))
    size = run.settings.get("batch")
    if any(other.settings.get("batch") != size for other in runs):
        parts.append(Phrase("name.batch", size=size) if size else Phrase("name.all_rows"))
    if any((other.points[0] != run.points[0]).any() for other in runs):
        start = tuple(map(as_typed, run.points[0].tolist()))
        parts.append(Phrase("name.start", start=start if len(start) > 1 else start[0]))
    return parts
