"""Rough costs of training, in seconds on one core. They are counted and not timed, so choices repeat."""

from gd_core.models.loss import ModelBatches, ModelLoss
from gd_core.run_settings import RunSettings

# How many gradients a step of each line search takes.
_LOOKS = {"backtracking": 4, "exact": 20}


def gradient_seconds(f: ModelLoss, rows: int | None = None) -> float:
    """For the loss and its gradient on so many rows, or on all."""
    if f.is_cheap and rows is None:
        return 1e-5 + 1e-9 * f.dimension**2
    network = f.network
    a_row = 3e-8 * bool(f.training.classes) + 6e-9 * sum(network.hidden) + 2e-10 * network.size
    return 1.2e-5 * len(network.widths) + 5e-8 * network.size + a_row * (rows or len(f.training))


def step_seconds(settings: RunSettings) -> float:
    f, rule, batches = settings.f, settings.optimizer, settings.batches
    assert isinstance(f, ModelLoss)
    gradients = (_LOOKS.get(search.name, 4) if (search := settings.search) else 1) + bool(settings.noise)
    if rule.uses_hessian:
        gradients += 2 * f.dimension if f.network.hidden else 2 + f.dimension // 10
    # Rules with a natural rate work with a matrix, or at least with several whole vectors.
    seconds = 1e-5 + 1.5e-7 * f.dimension + 1e-8 * f.dimension**2 * bool(rule.natural_rate)
    if isinstance(batches, ModelBatches):
        seconds += gradient_seconds(f, batches.size)
    return seconds + gradients * gradient_seconds(f)
