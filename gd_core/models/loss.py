"""A model's loss on its training rows, as a function of its parameters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.data.batches import BatchOrder
from gd_core.data.samples import Samples
from gd_core.errors import InputError
from gd_core.formula.names import plain_name
from gd_core.models.features import Features
from gd_core.models.network import Network
from gd_core.models.predictor import Predictor
from gd_core.objective import Array, Objective, Point
from gd_core.trace import MAX_NUMBERS

MAX_PARAMETERS = 10_000


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelLoss(Objective):
    """The mean squared error, or `half` of it, or for classes the mean cross-entropy; plus (l2/2)‖w‖²."""

    training: Samples
    validation: Samples | None
    features: Features
    network: Network
    l2: float
    half: bool
    #: The prediction is the first of these, plus the second times the network's output.
    output_scaling: tuple[float, float]

    @property
    def predictor(self) -> Predictor:
        return Predictor(self.training, self.predict, self.validation)

    def predict(self, parameters: Array, x: Array) -> Array:
        """y for each row of x or, with classes, the probability of class 1."""
        scores = self._scores(self.network.forward(parameters, self.features(x)))
        return np.exp(-np.logaddexp(0, -scores)) if self.training.classes else scores

    def validation_losses(self, points: Iterable[Array]) -> Array | None:
        return self.losses_on(self.validation, points) if self.validation else None

    def losses_on(self, samples: Samples, points: Iterable[Array]) -> Array:
        """The loss on these rows, without the penalty, for each row of parameters."""
        inputs = self.features(samples.x)
        with np.errstate(all="ignore"):
            return np.array([self._errors(self.network.forward(p, inputs), samples.y)[0] for p in points])

    def evaluate(self, parameters: Array, rows: NDArray[np.intp] | None = None) -> tuple[float, Array]:
        """The loss and its gradient, on some of the training rows or on all."""
        chosen = slice(None) if rows is None else rows
        with np.errstate(all="ignore"):
            outputs = self.network.forward(parameters, self._inputs[:, chosen])
            loss, slopes = self._errors(outputs, self.training.y[chosen])
            return self._penalised(parameters, loss, self.network.backward(parameters, outputs, slopes))

    def value_at(self, vector: Array) -> float:
        with np.errstate(all="ignore"):
            loss, _ = self._errors(self.network.forward(vector, self._inputs), self.training.y)
            return self._penalised(vector, loss, vector)[0]

    def value(self, *coords: float) -> float:
        return self.value_at(np.array(coords, dtype=float))

    def gradient(self, *coords: float) -> Point:
        return self.evaluator()(*coords)[1:]

    def evaluator(self) -> Callable[..., Point]:
        def evaluated(*coords: float) -> Point:
            loss, gradient = self.evaluate(np.array(coords, dtype=float))
            return (loss, *gradient.tolist())

        return evaluated

    def hessian(self, *coords: float) -> Array:
        if self.network.hidden:
            return super().hessian(*coords)
        design = np.vstack([np.ones(len(self.training)), self._inputs])
        scores = np.array(coords) @ design
        curvatures = np.exp(-np.logaddexp(0, scores) - np.logaddexp(0, -scores))
        hessian: Array = (design * curvatures) @ design.T / len(scores) + np.diag(self._penalties)
        return hessian

    @cached_property
    def _inputs(self) -> Array:
        return self.features(self.training.x)

    @cached_property
    def _penalties(self) -> Array:
        return self.l2 * self.network.weight_mask()

    def _scores(self, outputs: list[Array]) -> Array:
        shift, scale = self.output_scaling
        scores: Array = shift + scale * outputs[-1][0]
        return scores

    def _errors(self, outputs: list[Array], y: Array) -> tuple[float, Array]:
        """The mean loss, and its derivative by each row's output."""
        scores = self._scores(outputs)
        if self.training.classes:
            # Written so that a confident answer loses no digits, whether it is right or wrong.
            signs = 2 * y - 1
            losses = np.logaddexp(0, -signs * scores)
            return float(losses.mean()), signs * np.expm1(-losses) / len(y)
        errors, weight = scores - y, (0.5 if self.half else 1) / len(y)
        return weight * float(errors @ errors), 2 * weight * self.output_scaling[1] * errors

    def _penalised(self, parameters: Array, loss: float, gradient: Array) -> tuple[float, Array]:
        if not self.l2:
            return loss, gradient
        pull = self._penalties * parameters
        return loss + float(pull @ parameters) / 2, gradient + pull


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearLoss(ModelLoss):
    """A linear model's loss is ‖Rθ − c‖² for a small matrix R, so its cost does not grow with the rows."""

    is_cheap = True

    @cached_property
    def _system(self) -> tuple[Array, Array]:
        rows = np.vstack([np.ones(len(self.training)), self._inputs, self.training.y]).T
        reduced = np.linalg.qr(rows, mode="r") * np.sqrt((0.5 if self.half else 1) / len(rows))
        if self.l2:
            reduced = np.vstack([reduced, np.diag(np.sqrt(np.append(self._penalties, 0) / 2))[1:-1]])
        return reduced[:, :-1], reduced[:, -1]

    @cached_property
    def known_minimum(self) -> Point | None:
        matrix, target = self._system
        # Columns are scaled first, so that features in very different units do not look dependent.
        sizes = np.linalg.norm(matrix, axis=0).clip(min=1e-300)
        best, _, rank, _ = np.linalg.lstsq(matrix / sizes, target, rcond=1e-12)
        return tuple((best / sizes).tolist()) if rank == self.dimension else None

    def evaluate(self, parameters: Array, rows: NDArray[np.intp] | None = None) -> tuple[float, Array]:
        if rows is not None:
            return super().evaluate(parameters, rows)
        matrix, target = self._system
        with np.errstate(all="ignore"):
            errors = matrix @ parameters - target
            return float(errors @ errors), 2 * errors @ matrix

    def value_at(self, vector: Array) -> float:
        return self.evaluate(vector)[0]

    def values(self, *arrays: ArrayLike) -> Array:
        matrix, target = self._system
        with np.errstate(all="ignore"):
            errors = np.stack(np.broadcast_arrays(*arrays), axis=-1) @ matrix.T - target
            return np.asarray((errors * errors).sum(axis=-1))

    def hessian(self, *coords: float) -> Array:
        return 2 * self._system[0].T @ self._system[0]


class ModelBatches(BatchOrder):
    """A model's gradient on each step's mini-batch. Pass an instance to `descend` as `batches`."""

    def __init__(self, loss: ModelLoss, size: int, seed: int = 0) -> None:
        super().__init__(len(loss.training), size, seed)
        self.loss = loss

    def __call__(self, step: int, *point: float) -> list[float]:
        slopes: list[float] = self.loss.evaluate(np.array(point), self.rows(step))[1].tolist()
        return slopes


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
    network = Network(Features.count(training.x.shape[1], degree), tuple(hidden))
    if network.size > MAX_PARAMETERS:
        raise InputError(
            f"This model has {network.size:,} parameters, but the limit is {MAX_PARAMETERS:,}. "
            "Use fewer hidden units, or a lower degree."
        )
    if len(training) * sum(network.widths[:-1]) > MAX_NUMBERS:
        raise InputError(
            f"On {len(training):,} rows this model would hold more than {MAX_NUMBERS:,} numbers, "
            "which is the limit. Use a sample of the rows, or a smaller model."
        )
    y, scales_y = training.y, bool(hidden) and not training.classes
    weights = ["w"] if network.inputs == 1 else [f"w{i + 1}" for i in range(network.inputs)]
    names = [f"θ{i + 1}" for i in range(network.size)] if hidden else ["b", *weights]
    error = "cross-entropy" if training.classes else f"{'half the ' * half}mean squared error"
    return (ModelLoss if hidden or training.classes else LinearLoss)(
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
