"""A model's loss from its rows and its settings, within the limits."""

import math
from collections.abc import Sequence

import numpy as np

from gd_core.data.samples import Samples
from gd_core.errors import InputError
from gd_core.formula.names import plain_name
from gd_core.models.features import Features
from gd_core.models.loss import LinearLoss, ModelLoss
from gd_core.models.network import Network
from gd_core.models.optimum import is_affordable
from gd_core.trace import MAX_NUMBERS

MAX_PARAMETERS = 10_000
MAX_DEGREE = 100
# As for a cell of a file: the loss squares a term, and Adam squares that again.
_MOST_DIGITS = 50


def model_loss(
    training: Samples,
    validation: Samples | None = None,
    *,
    hidden: Sequence[int] = (),
    degree: int = 1,
    standardize: bool = False,
    l2: float = 0.0,
    half: bool = False,
) -> ModelLoss:
    """The loss of a linear model, of logistic regression if the rows have classes, or of a network.

    A network's tanh units work only near 0, so its features and a numeric target are always standardised.
    """
    if half and training.classes:
        raise InputError("--half halves a squared error, but classes have the cross-entropy. Leave it out.")
    if not 1 <= degree <= MAX_DEGREE:
        raise InputError(f"The degree must be 1 or more, and the limit is {MAX_DEGREE}, not {degree:g}.")
    network = Network(Features.count(training.x.shape[1], degree), tuple(hidden))
    _check_size(network, len(training) + len(validation or ()))
    for samples in filter(None, (training, validation)) if degree > 1 else ():
        _check_powers(samples, degree)

    y, scales_y = training.y, bool(hidden) and not training.classes
    weights = ["w"] if network.inputs == 1 else [f"w{i + 1}" for i in range(network.inputs)]
    names = [f"θ{i + 1}" for i in range(network.size)] if hidden else ["b", *weights]
    error = "cross-entropy" if training.classes else f"{'half the ' * half}mean squared error"
    is_reduced = not (hidden or training.classes) and is_affordable(len(training), network.size)
    return (LinearLoss if is_reduced else ModelLoss)(
        variables=tuple(map(plain_name, names)),
        name="L",
        text=error + f" + ({l2:.15g}/2)‖w‖²" * bool(l2),
        training=training,
        validation=validation,
        features=Features.of(training.x, degree, standardize=standardize or bool(hidden)),
        network=network,
        l2=l2,
        half=half,
        output_scaling=(float(y.mean()), float(y.std()) or 1.0) if scales_y else (0.0, 1.0),
    )


def _check_size(network: Network, rows: int) -> None:
    if network.size > MAX_PARAMETERS:
        count = f"{network.size:,}" if network.size < 10**12 else "over a trillion"
        mend = "fewer hidden units or features" if network.hidden else "a lower degree, or fewer features"
        raise InputError(
            f"This model has {count} parameters, but the limit is {MAX_PARAMETERS:,}. Use {mend}."
        )
    if rows * sum(network.widths[:-1]) > MAX_NUMBERS:
        raise InputError(
            f"On {rows:,} rows this model would hold more than {MAX_NUMBERS:,} numbers, "
            "which is the limit. Use a sample of the rows, or a smaller model."
        )


def _check_powers(samples: Samples, degree: int) -> None:
    sizes = np.abs(samples.x).max(axis=0)
    if degree * (digits := math.log10(sizes.max() or 1)) > _MOST_DIGITS:
        raise InputError(
            f"{samples.x_names[sizes.argmax()]} reaches {sizes.max():g}, so the loss overflows at degree "
            f"{degree}. Use a degree of {max(int(_MOST_DIGITS / digits), 1)} or less, or a larger unit."
        )
