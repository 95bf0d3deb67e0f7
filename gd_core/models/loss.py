"""A model's loss on its training rows, as a function of its parameters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.data.batches import BatchOrder
from gd_core.data.samples import Samples
from gd_core.models.features import Features, standard_scaling
from gd_core.models.network import Network
from gd_core.models.optimum import (
    Optimum,
    is_affordable,
    linear_optimum,
    logistic_optimum,
    reduced_system,
    weighted_products,
)
from gd_core.models.predictor import Predictor
from gd_core.objective import Array, Objective, Point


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

    @property
    def separable(self) -> bool:
        """Whether this is logistic regression that has no minimum, since its features separate the classes.

        Some rows may lie on the boundary itself. With L2 there is always a minimum, so this is false.
        """
        return bool(self.training.classes and not self.l2 and self._optimum.separable)

    @property
    def least_loss(self) -> float | None:
        """The loss at the minimum. None for a network, for separable classes, or for a very large model."""
        return self._optimum.loss

    @property
    def known_minimum(self) -> Point | None:
        return self._optimum.point

    @property
    def is_slow(self) -> bool:
        # Each of a network's Hessians costs about two gradients for every parameter.
        return bool(self.network.hidden) or self.gradient_seconds() > 3e-4

    def gradient_seconds(self, rows: int | None = None) -> float:
        """The rough cost of `evaluate` on so many rows, or on all."""
        if self.is_cheap and rows is None:
            return 1e-5 + 1e-9 * self.dimension**2
        network = self.network
        a_row = 3e-8 * bool(self.training.classes) + 6e-9 * sum(network.hidden) + 2e-10 * network.size
        return 1.2e-5 * len(network.widths) + 5e-8 * network.size + a_row * (rows or len(self.training))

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
        parameters = np.array(coords, dtype=float)
        with np.errstate(all="ignore"):
            if self.network.hidden:
                rows = np.array(list(map(self.hessian_times(parameters), np.eye(self.dimension))))
                symmetric: Array = (rows + rows.T) / 2
                return symmetric
            curvatures = self._curvatures(self.network.forward(parameters, self._inputs))
            hessian = np.diag(self._penalties)
            hessian[1:, 1:] += weighted_products(self._inputs, curvatures)
            hessian[0] = hessian[:, 0] = np.append(curvatures.sum(), self._inputs @ curvatures)
            return hessian

    def hessian_times(self, parameters: Array) -> Callable[[Array], Array]:
        """The function that multiplies a direction by the Hessian, for the cost of about two gradients."""
        outputs = self.network.forward(parameters, self._inputs)
        slopes, curvatures = self._errors(outputs, self.training.y)[1], self._curvatures(outputs)
        return lambda direction: (
            self.network.gradient_change(parameters, direction, outputs, slopes, curvatures)
            + self._penalties * direction
        )

    @cached_property
    def _optimum(self) -> Optimum:
        if self.network.hidden or not is_affordable(len(self.training), self.dimension):
            return Optimum()
        found = self._solve()
        if found.point or self.features.degree == 1:
            return found
        if self.l2 or self.features.degree > 20:
            return Optimum()
        # Powers of a column far from 0, such as years, are dependent to within rounding. Those of the centred
        # column make the same curves and, up to about this degree, are not.
        mean, deviation = standard_scaling(self.training.x.T)
        centred = replace(self.training, x=(self.training.x - mean.T) / deviation.T)
        twin = replace(self, training=centred, features=Features(self.features.terms))
        return twin._solve()._replace(point=None)

    def _solve(self) -> Optimum:
        return logistic_optimum(self._inputs, self.training.y, self._penalties)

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

    def _curvatures(self, outputs: list[Array]) -> Array:
        """The mean loss's second derivative by each row's output."""
        scores = self._scores(outputs)
        if self.training.classes:
            curvatures: Array = np.exp(-np.logaddexp(0, scores) - np.logaddexp(0, -scores))
            return curvatures / len(scores)
        return np.full(len(scores), (1 if self.half else 2) * self.output_scaling[1] ** 2 / len(scores))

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
        return reduced_system(self._inputs, self.training.y, self._penalties, 0.5 if self.half else 1)

    def _solve(self) -> Optimum:
        return linear_optimum(*self._system)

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
