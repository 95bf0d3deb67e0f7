"""The optimisers and schedules that the options ask for."""

from itertools import cycle

from gd_core import InputError, Optimizer
from gd_core.descent import make_schedule
from gd_core.optimizers import make_optimizer, with_weight_decay
from gd_core.schedules import Schedule
from gd_video.sources.options import Options
from gd_video.sources.pairing import paired


def optimizers_from(options: Options) -> list[Optimizer]:
    names = ["gd" if options.batch and str(name).lower() == "sgd" else name for name in options.optimizer]
    names = names if len(names) > 1 else names * max(len(options.beta), len(options.weight_decay), 1)
    rules = list(map(make_optimizer, names))
    betas, decays = _dealt("beta", options.beta, rules), _dealt("weight_decay", options.weight_decay, rules)
    return [
        with_weight_decay(make_optimizer(name, betas.get(i)), decays.get(i)) for i, name in enumerate(names)
    ]


def _dealt(setting: str, values: list[float], rules: list[Optimizer]) -> dict[int, float]:
    """The values go, in order, to the optimisers that have this setting. If none has, it is refused."""
    takers = [index for index, rule in enumerate(rules) if hasattr(rule, setting)]
    if takers and len(values) not in (0, 1, len(takers)):
        raise InputError(
            f"Cannot pair up {len(values)} of {setting} and {len(takers)} of optimizer that can take one. "
            f"Name the optimiser again for each {setting}."
        )
    return dict(zip(takers or [0], cycle(values)))


def schedules_from(options: Options) -> list[Schedule]:
    pairs = paired(schedule=options.schedule or [None], warmup=options.warmup or [0])
    return [make_schedule(name, warmup, options.decay) for name, warmup in pairs]
