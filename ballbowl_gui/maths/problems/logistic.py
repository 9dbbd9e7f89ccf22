"""Logistic regression."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import T, Work, in_background
from ballbowl_gui.maths.analysis.regularity import describe_minimum
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.formula.tree import ONE, apply
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.plane import Plane
from ballbowl_gui.maths.problem import Effort, FunctionClass, Minimum
from ballbowl_gui.maths.problems.regression import OBSERVED, SCORE, Loss, Regression, domain_around

_CACHED_NUMBERS = 65_536
"""Scores are computed this many at a time, which stay in the processor's cache."""
_MANY_ROWS = 20_000
_MOST_PICTURED_ROWS = 500
_MOST_NEWTON_STEPS, _ROUGH_STEPS = 100, 5


class _WeightedRows(NamedTuple):
    """Rows that each stand for a share of the data."""

    inputs: Array
    targets: Array
    shares: Array


def _merged(inputs: Array, targets: Array, keys: Array) -> _WeightedRows:
    """The mean of each group of rows that have equal keys and targets."""
    keys = np.vstack([keys, targets])
    order = np.lexsort(keys)
    firsts = np.flatnonzero(np.append(True, np.diff(keys[:, order]).any(axis=0)))
    counts = np.diff(firsts, append=len(order))
    means = np.add.reduceat(inputs[:, order], firsts, axis=1) / counts
    return _WeightedRows(means, targets[order[firsts]], counts / len(order))


def _at_each(theta: Array, rows: _WeightedRows, from_scores: Callable[[Array], Array]) -> Array:
    """`from_scores` takes scores shaped (point, row), and gives an array whose last axis is the point."""
    points = theta.reshape(len(theta), -1).T
    size = max(1, _CACHED_NUMBERS // len(rows.shares))
    chunks = [from_scores(points[first : first + size] @ rows.inputs) for first in range(0, max(1, len(points)), size)]
    joined = np.concatenate(chunks, axis=-1)
    return joined.reshape((*joined.shape[:-1], *theta.shape[1:]))[()]


class Logistic(Regression):
    """The loss is ln(1 + exp(−score)) for class 1, and ln(1 + exp(score)) for class 0. Make it with `fitting`."""

    def __init__(self, inputs: Array, targets: Array) -> None:
        super().__init__(inputs, targets, Loss(apply("softplus", (ONE - OBSERVED * 2) * SCORE)))
        self._distinct = _merged(inputs, targets, inputs)
        self._weighted_inputs = self._distinct.inputs * self._distinct.shares
        self.effort = Effort(rows=len(self._distinct.shares))
        self._smoothness = float(np.linalg.eigvalsh(self.moments)[-1]) / 4
        self._class = FunctionClass(convex=True, smoothness=self._smoothness, lipschitz=float(norm(inputs).mean()))
        self._minima: tuple[Minimum, ...] = ()

    def _mean_loss(self, theta: Array, rows: _WeightedRows) -> Array:
        return _at_each(theta, rows, lambda scores: self.loss.value((scores, rows.targets))[0] @ rows.shares)

    def value(self, theta: Array) -> Array:
        return self._mean_loss(theta, self._distinct)

    def gradient(self, theta: Array) -> Array:
        def from_scores(scores: Array) -> Array:
            (slopes,) = self.loss.slope((scores, self._distinct.targets))
            return self._weighted_inputs @ np.transpose(slopes)

        return _at_each(theta, self._distinct, from_scores)

    def hessian(self, theta: Array) -> Array:
        def from_scores(scores: Array) -> Array:
            (curvatures,) = self.loss.curvature((scores, self._distinct.targets))
            return ((np.expand_dims(curvatures, 1) * self._weighted_inputs) @ self._distinct.inputs.T).T

        return _at_each(theta, self._distinct, from_scores)

    @property
    def function_class(self) -> FunctionClass:
        return self._class

    @property
    def minima(self) -> tuple[Minimum, ...]:
        return self._minima

    def predict(self, scores: Array) -> Array:
        return 1 / (1 + np.exp(-scores))

    @property
    def safe_alpha(self) -> float:
        return 0.5 / (self._smoothness or 1.0)

    def solving(self, has_minimum: bool) -> Work[None]:
        """Newton's method, halving any step that goes uphill. J is convex, so this is the only minimum.

        With separable classes or collinear features there is no one minimum, and a few steps only show where
        the domain should be.
        """
        point = np.zeros(len(self.inputs))
        value = self.value(point)
        for turn in range(_MOST_NEWTON_STEPS if has_minimum else _ROUGH_STEPS):
            progress = turn / (turn + 4)
            yield progress
            hessian = self.hessian(point)
            yield progress
            move = np.linalg.lstsq(hessian, self.gradient(point), rcond=1e-16 if has_minimum else 1e-12)[0]
            yield progress
            while (lower := self.value(point - move)) > value * (1 + 1e-14):
                move = move / 2
                yield progress
            point, value = point - move, lower
            if abs(move).max() <= 1e-11 * abs(point).max():
                break
        self.domain = domain_around(point, self.moments, usual_score=1.0)
        yield 1.0
        if not has_minimum:
            return
        hessian = self.hessian(point)
        minimum = yield from _without_pause(partial(describe_minimum, self, point, hessian), self.rows)
        self._minima = (minimum,)

    @cached_property
    def _summary(self) -> _WeightedRows:
        """A few hundred rows that stand for them all."""
        has_one_feature = np.count_nonzero(np.ptp(self.inputs, axis=1)) == 1
        shares = np.linspace(0, 1, 120 if has_one_feature else 13)
        bins = []
        for feature in self.inputs:
            # Cut by rank for where the rows are dense, and by value for a long tail.
            cuts = np.append(np.quantile(feature, shares), feature.min() + np.ptp(feature) * shares**2)
            bins.append(np.searchsorted(np.sort(cuts), feature))
        return _merged(self.inputs, self.targets, np.array(bins))

    def value_on_grid(self, plane: Plane, xs: Array, ys: Array) -> Array:
        """From summarised rows on a coarse grid, as every row at every pixel would take minutes."""
        coarse_x, coarse_y = (np.linspace(axis[0], axis[-1], min(len(axis), 20 + len(axis) // 8)) for axis in (xs, ys))
        rows = self._distinct if self.effort.rows <= _MOST_PICTURED_ROWS else self._summary
        values = self._mean_loss(plane.lift(coarse_x[None, :], coarse_y[:, None]), rows)
        return _cubic_interpolation(len(coarse_y), len(ys)) @ values @ _cubic_interpolation(len(coarse_x), len(xs)).T


def _cubic_interpolation(knots: int, count: int) -> Array:
    """The matrix that interpolates evenly spaced values at `count` points, through the four nearest."""
    if knots == count:
        return np.eye(count)
    at = np.linspace(0, knots - 1, count)
    first = np.clip(at.astype(int) - 1, 0, knots - 4)
    matrix = np.zeros((count, knots))
    for i in range(4):
        weight = np.prod([(at - first - j) / (i - j) for j in range(4) if j != i], axis=0)
        matrix[np.arange(count), first + i] = weight
    return matrix


def _without_pause(call: Callable[[], T], rows: int) -> Work[T]:
    """A pass over many rows goes to the background, where numpy lets the window run."""
    if rows < _MANY_ROWS:
        return call()
    return (yield from in_background(call))


def refuse_separable(inputs: Array, targets: Array) -> None:
    """For two inputs. With every row, signed by its class, in one half-plane, the loss falls for ever."""
    signed = inputs / abs(inputs).max(axis=1, keepdims=True) * (2 * targets - 1)
    angles = np.sort(np.arctan2(*signed[:, signed.any(axis=0)]))
    if np.diff(angles, append=angles[0] + 2 * np.pi).max() >= np.pi - 1e-13:
        raise InputError(
            "the two classes are separable, but for any rows on the dividing line, so the logistic loss has no "
            "minimum: the weights would grow for ever, unless the surface had a ridge, a lasso or a constraint"
        )


def fitting(inputs: Array, targets: Array, has_minimum: bool = True) -> Work[Logistic]:
    problem = yield from _without_pause(partial(Logistic, inputs, targets), len(targets))
    yield from problem.solving(has_minimum)
    return problem
