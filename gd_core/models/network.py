"""A neural network with one output, and its backpropagation. With no hidden layer it is a linear model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gd_core.objective import Array


@dataclass(frozen=True)
class Network:
    """Hidden units use tanh. The parameters are each layer's biases and then its weights, unit by unit."""

    inputs: int
    hidden: tuple[int, ...] = ()

    @property
    def widths(self) -> tuple[int, ...]:
        return (self.inputs, *self.hidden, 1)

    @property
    def size(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths))

    def layers(self, parameters: Array) -> Iterator[tuple[Array, Array]]:
        """Views of each layer's biases, and of its weights with a row for each unit."""
        end = 0
        for inputs, units in pairwise(self.widths):
            start, end = end, end + (inputs + 1) * units
            yield parameters[start : start + units], parameters[start + units : end].reshape(units, inputs)

    def weight_mask(self) -> Array:
        """1 for each weight, and 0 for each bias."""
        mask = np.zeros(self.size)
        for _, weights in self.layers(mask):
            weights[:] = 1
        return mask

    def start(self, seed: int = 0) -> Array:
        """Zeros for a linear model. Hidden units must start unlike each other, so theirs are Glorot's."""
        parameters, generator = np.zeros(self.size), np.random.default_rng(seed)
        for biases, weights in self.layers(parameters) if self.hidden else ():
            bound = math.sqrt(6 / sum(weights.shape))
            biases[:], weights[:] = (
                generator.uniform(-bound, bound, part.shape) for part in (biases, weights)
            )
        return parameters

    def forward(self, parameters: Array, inputs: Array) -> list[Array]:
        """The inputs and each layer's outputs, with a column for each example."""
        outputs = [inputs]
        for depth, (biases, weights) in enumerate(self.layers(parameters)):
            sums = weights @ outputs[-1]
            sums += biases[:, None]
            outputs.append(np.tanh(sums, out=sums) if depth < len(self.hidden) else sums)
        return outputs

    def backward(self, parameters: Array, outputs: list[Array], slopes: Array) -> Array:
        """The gradient, from `forward`'s outputs and the loss's derivative by each example's last output."""
        gradient, slopes = np.empty(self.size), slopes[None]
        layers = zip(self.layers(parameters), self.layers(gradient), outputs[:-1], strict=True)
        for (_, weights), (by_biases, by_weights), inputs in reversed(list(layers)):
            slopes.sum(axis=1, out=by_biases)
            np.matmul(slopes, inputs.T, out=by_weights)
            if inputs is not outputs[0]:
                # For one unit the product is an outer one, which broadcasting does faster.
                slopes = weights.T @ slopes if len(weights) > 1 else weights.T * slopes
                squares = np.square(inputs)
                slopes *= np.subtract(1, squares, out=squares)
        return gradient

    def gradient_change(
        self, parameters: Array, direction: Array, outputs: list[Array], slopes: Array, curvatures: Array
    ) -> Array:
        """The Hessian times a direction: `forward` and `backward`, with each line differentiated along it.

        `curvatures` is the loss's second derivative by each example's last output. d_ marks a derivative.
        """
        layers = list(zip(self.layers(parameters), self.layers(direction), outputs[:-1], strict=True))
        d_outputs: list[Array] = []
        for depth, ((_, weights), (d_biases, d_weights), inputs) in enumerate(layers):
            d_sums = d_weights @ inputs + d_biases[:, None] + (weights @ d_outputs[-1] if depth else 0)
            d_outputs.append(d_sums * (1 - outputs[depth + 1] ** 2) if depth < len(self.hidden) else d_sums)

        change, slopes, d_slopes = np.empty(self.size), slopes[None], curvatures * d_outputs.pop()
        for (by_biases, by_weights), layer in reversed(list(zip(self.layers(change), layers, strict=True))):
            (_, weights), (_, d_weights), inputs = layer
            by_biases[:], by_weights[:] = d_slopes.sum(axis=1), d_slopes @ inputs.T
            if d_outputs:
                d_inputs, gates, back = d_outputs.pop(), 1 - inputs * inputs, weights.T @ slopes
                by_weights += slopes @ d_inputs.T
                d_back = d_weights.T @ slopes + weights.T @ d_slopes
                slopes, d_slopes = back * gates, d_back * gates - 2 * back * inputs * d_inputs
        return change
