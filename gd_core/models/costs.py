"""Rough costs of training, in seconds on one core. They are counted and not timed, so choices repeat."""

from gd_core.models.loss import ModelBatches, ModelLoss
from gd_core.run_settings import RunSettings

# How many gradients a step of each line search takes.
_LOOKS = {"backtracking": 4, "exact": 20}


def step_seconds(settings: RunSettings) -> float:
    f, rule, batches = settings.f, settings.optimizer, settings.batches
    assert isinstance(f, ModelLoss)
    gradients = (_LOOKS.get(search.name, 4) if (search := settings.search) else 1) + bool(settings.noise)
    if rule.uses_hessian:
        gradients += 2 * f.dimension if f.network.hidden else 2 + f.dimension // 10
    # Rules with a natural rate work with a matrix, or at least with several whole vectors.
    seconds = 1e-5 + 1.5e-7 * f.dimension + 1e-8 * f.dimension**2 * bool(rule.natural_rate)
    if isinstance(batches, ModelBatches):
        seconds += f.gradient_seconds(batches.size)
    return seconds + gradients * f.gradient_seconds()
