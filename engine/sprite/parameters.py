"""The kinds of coefficient that a block can hold, each with its prior and its step."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
_LEARNING_RATE = 0.1
_MIN_LOG_SHARE = -20.0
_SPARSITY = 0.01  # ρ, of the indicators' Dirichlet prior


class Fixed:
    """Observed or given. `raw` is what a step moves; `value` is what the model multiplies."""

    learned = False

    def __init__(self, raw: Array) -> None:
        self.raw: Array = np.array(raw, np.float32)

    @property
    def value(self) -> Array:
        return self.value_at(self.raw)

    def value_at(self, raw: Array) -> Array:
        return raw


class Free(Fixed):
    """Learned by AdaGrad under a Gaussian prior. A `late` one waits until the topics have taken shape."""

    learned = True

    def __init__(self, raw: Array, *, mean: float = 0.0, prior_std: float = 10.0, late: bool = False) -> None:
        super().__init__(raw)
        self.mean = mean
        self.prior_std = prior_std
        self.late = late
        self._squares = np.full_like(self.raw, 1e-8)

    def gradient(self, value_gradient: Array) -> Array:
        """The log posterior's gradient in `raw`, from the likelihood's in `value`."""
        return value_gradient - (self.raw - self.mean) / self.prior_std**2

    def step(self, value_gradient: Array, anneal_weight: float) -> None:
        gradient = self.gradient(value_gradient)
        self.raw += gradient * self._rates(gradient)

    def _rates(self, gradient: Array) -> Array:
        self._squares += gradient * gradient
        return _LEARNING_RATE / np.sqrt(self._squares)


class Positive(Free):
    """Stored, and given its prior, as a logarithm."""

    def value_at(self, raw: Array) -> Array:
        return np.exp(raw)

    def gradient(self, value_gradient: Array) -> Array:
        return super().gradient(value_gradient * self.value)


class Excess(Free):
    """A positive weight, less its prior's median. The bias holds that part, so it need not move when this starts."""

    def value_at(self, raw: Array) -> Array:
        return np.exp(raw) - math.exp(self.mean)

    def gradient(self, value_gradient: Array) -> Array:
        return super().gradient(value_gradient * np.exp(self.raw))


class Scales(Positive):
    """δ̂ or β̂, as topic × component. A topic whose row of `attached` is false has 0, and so no part in any parent.

    Every document or term pulls the same way, to let α or ω escape its own prior. So this prior narrows as they grow
    in number.
    """

    def __init__(self, topics: int, components: int, median: float, rows: int) -> None:
        mean = math.log(median)
        super().__init__(np.full((topics, components), mean), mean=mean, prior_std=rows**-0.5, late=True)
        self.attached = np.ones((topics, 1), bool)

    def value_at(self, raw: Array) -> Array:
        return np.exp(raw) * self.attached


class Shares(Positive):
    """Each row is positive and sums to 1. Weights free to grow would let ω escape its prior.

    A row's `tied` entries stay equal. Otherwise one parent adapts to the topic, and the steps give it the whole.
    """

    def __init__(self, topics: int, components: int) -> None:
        super().__init__(np.zeros((topics, components)), prior_std=1, late=True)
        self.tied = np.zeros((topics, components), bool)

    def step(self, value_gradient: Array, anneal_weight: float) -> None:
        super().step(value_gradient, anneal_weight)
        means = (self.raw * self.tied).sum(axis=1) / np.maximum(self.tied.sum(axis=1), 1)
        np.copyto(self.raw, means[:, None], where=self.tied)

    def value_at(self, raw: Array) -> Array:
        weights = np.exp(raw)
        return weights / weights.sum(axis=1, keepdims=True)

    def gradient(self, value_gradient: Array) -> Array:
        return super().gradient(value_gradient - (value_gradient * self.value).sum(axis=1, keepdims=True))


class Sparse(Free):
    """Under a Laplace prior whose scale is `prior_std`, by soft-thresholding, so that it has exact zeros."""

    def step(self, value_gradient: Array, anneal_weight: float) -> None:
        rates = self._rates(value_gradient)
        moved = self.raw + value_gradient * rates
        self.raw = np.sign(moved) * np.maximum(np.abs(moved) - rates / self.prior_std, 0)


class Indicator(Free):
    """Each row is a soft choice of one column, under a Dirichlet(ρ < 1) prior that `anneal_weight` sharpens."""

    def __init__(self, shares: Array) -> None:
        super().__init__(shares, late=True)

    def step(self, value_gradient: Array, anneal_weight: float) -> None:
        if not anneal_weight:
            return
        stepped = self._stepped(self.raw, value_gradient, anneal_weight)
        # No parent loses its last child.
        deserted = np.setdiff1d(self.raw.argmax(axis=1), stepped.argmax(axis=1))
        while len(deserted):
            kept = np.isin(self.raw.argmax(axis=1), deserted)
            stepped[kept] = self.raw[kept]
            deserted = np.setdiff1d(self.raw.argmax(axis=1), stepped.argmax(axis=1))
        self.raw = stepped

    def _stepped(self, shares: Array, value_gradient: Array, anneal_weight: float) -> Array:
        """An exponentiated-gradient step over the last axis, at a rate set by the likelihood alone."""
        value_gradient = value_gradient - value_gradient.mean(axis=-1, keepdims=True)
        self._squares += (value_gradient**2).mean(axis=-1).reshape(len(shares), -1)
        rates = _LEARNING_RATE / np.sqrt(self._squares).reshape(*shares.shape[:-1], -1)
        step = rates * (value_gradient + anneal_weight * (_SPARSITY - 1) / shares)
        logs = np.log(shares) + np.maximum(step - step.max(axis=-1, keepdims=True), -1)
        stepped = np.exp(np.maximum(logs - logs.max(axis=-1, keepdims=True), _MIN_LOG_SHARE))
        return stepped / stepped.sum(axis=-1, keepdims=True)


class Binary(Indicator):
    """Each entry is a soft choice between 1 and 0."""

    def step(self, value_gradient: Array, anneal_weight: float) -> None:
        if anneal_weight:
            both = np.stack([self.raw, 1 - self.raw], -1)
            gradients = np.stack([value_gradient, np.zeros_like(value_gradient)], -1)
            # A switch moves a whole topic, so the likelihood holds it far harder than it holds a parent.
            self.raw = self._stepped(both, gradients, anneal_weight**2)[..., 0].clip(1e-6, 1 - 1e-6)
