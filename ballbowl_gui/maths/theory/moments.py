"""The second moments of a noisy ball's state on a quadratic. They obey a linear recurrence of their own.

The state x is the error e in the Hessian's eigenbasis; then the velocity v, if there is one; then a constant 1, so that
E[xxᵀ] holds the mean too. With y = (x, g), a step is x ← Py for a matrix P = P₀ + αP₁. So E[xxᵀ] ← P·E[yyᵀ]·Pᵀ, and
E[yyᵀ] is linear in E[xxᵀ], as g is He plus a noise whose mean is zero and whose covariance is linear in xxᵀ.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.problem import Problem, Sampling
from ballbowl_gui.maths.problems.least_squares import LeastSquares
from ballbowl_gui.maths.theory.recurrences import Mixture


class Moments(NamedTuple):
    """z ← (T₀ + αT₁ + α²T₂)z, where z is the upper triangle of E[xxᵀ], row by row. Its last entry is the constant."""

    coefficients: Array
    """T₀, T₁ and T₂, stacked."""
    first: Array
    """z at the start."""
    squares: Array
    """Where in z the error's mean square along each eigenvector is."""
    curvatures: Array

    def _transitions(self, alphas: Array) -> Array:
        """A matrix for each α."""
        return np.tensordot(np.vander(alphas, 3, increasing=True), self.coefficients, axes=1)

    def _errors(self, squares: Array) -> dict[Measure, Array]:
        """The root mean square distance and the mean gap."""
        squares = np.maximum(squares, 0)
        return {Measure.DISTANCE: np.sqrt(squares.sum(axis=-1)), Measure.GAP: squares @ self.curvatures / 2}

    def _block_products(self, blocks: Array) -> Array:
        """For each row of step sizes, the matrix that takes all of its steps."""
        products = self._transitions(blocks[:, 0])
        for alphas in blocks.T[1:]:
            products = self._transitions(alphas) @ products
        return products

    def errors_along(self, alphas: Array) -> dict[Measure, Array]:
        """At the start and after each step. The n steps go in √n blocks side by side, so the loops stay short."""
        length = math.isqrt(len(alphas)) + 1
        blocks = np.resize(alphas, (length, length))
        distinct = blocks[:1] if (alphas == alphas[0]).all() else blocks
        products = self._block_products(distinct)
        starts = [self.first]
        for block in range(length - 1):
            starts.append(products[block % len(products)] @ starts[-1])
        states, squares = np.array(starts), []
        for alpha in blocks.T[:, :, None]:
            squares.append(states[:, self.squares])
            constant, linear, square = states @ self.coefficients.mT
            states = constant + alpha * (linear + alpha * square)
        return self._errors(np.stack(squares, axis=1).reshape(length**2, -1)[: len(alphas) + 1])

    def growth(self, alpha: float) -> float:
        """The spectral radius at a constant α. The moments are stable if it is under 1."""
        transition = self._transitions(np.array([alpha]))[0, :-1, :-1]
        return float(abs(np.linalg.eigvals(transition)).max()) if np.isfinite(transition).all() else math.inf

    def errors_at_rest(self, alpha: float) -> dict[Measure, Array]:
        """At the fixed point of a constant α, which must be stable."""
        transition = self._transitions(np.array([alpha]))[0, :-1]
        at_rest = np.linalg.solve(np.eye(len(transition)) - transition[:, :-1], transition[:, -1])
        return self._errors(at_rest[self.squares])


def _outer(columns: Array) -> Array:
    """Each column's outer product with itself, flattened."""
    return (columns[:, None] * columns).reshape(-1, columns.shape[1])


def _covariance(problem: Problem, noise: float, eigenvectors: Array, gradient: Array) -> Array:
    """That of one sample's gradient, as a matrix from xxᵀ flattened. `gradient` is the matrix from x to He."""
    (dimension, size), fit = gradient.shape, problem.unpenalised
    if not isinstance(fit, LeastSquares):
        constant = np.eye(size * size)[-1]
        return np.float64(noise) ** 2 * np.outer(np.eye(dimension), constant)
    # A row u, whose residual at the minimum is r, has the gradient u(u·e + r). A ridge adds the same to every row's.
    assert problem.bowl
    inputs, residuals = eigenvectors.T @ fit.inputs, np.zeros((size, fit.rows))
    residuals[:dimension], residuals[-1] = inputs, problem.bowl.point @ fit.inputs - fit.targets
    mean = inputs @ residuals.T / fit.rows if problem.penalty else gradient
    covariance: Array = _outer(inputs) @ _outer(residuals).T / fit.rows - np.kron(mean, mean)
    return covariance


def _step_matrices(dimension: int, mixture: Mixture) -> tuple[Array, Array]:
    """P₀ and P₁."""
    size = mixture.state_size(dimension) + 1
    state, gradient = np.split(np.eye(size + dimension), [size])
    fixed, per_alpha = state.copy(), np.zeros_like(state)
    per_alpha[:dimension] = -mixture.gradient * gradient
    if mixture.velocity:
        velocity = state[dimension:-1]
        fixed[dimension:-1] = mixture.beta * velocity + gradient
        per_alpha[:dimension] -= mixture.velocity * velocity
    return fixed, per_alpha


@lru_cache(maxsize=4)
def _coefficients(problem: Problem, batch: int, noise: float, mixture: Mixture) -> Array:
    """They are kept, as dragging the start or α leaves them as they are."""
    assert problem.bowl
    curvatures, eigenvectors = np.linalg.eigh(problem.hessian(problem.bowl.point))
    dimension = problem.dimension
    fixed, per_alpha = _step_matrices(dimension, mixture)
    size = len(fixed)

    gradient = curvatures[:, None] * np.eye(dimension, size)
    mean_y, noise_in_y = np.vstack([np.eye(size), gradient]), np.eye(size + dimension)[:, size:]
    covariance = _covariance(problem, noise, eigenvectors, gradient) / batch
    second_moment_of_y = np.kron(mean_y, mean_y) + np.kron(noise_in_y, noise_in_y) @ covariance
    by_power = [
        np.kron(fixed, fixed),
        np.kron(fixed, per_alpha) + np.kron(per_alpha, fixed),
        np.kron(per_alpha, per_alpha),
    ]
    flattened = np.array(by_power) @ second_moment_of_y

    # xxᵀ is symmetric, so an entry above the diagonal stands for its mirror image too.
    i, j = np.triu_indices(size)
    upper_rows = flattened[:, i * size + j]
    return upper_rows[..., i * size + j] + np.where(i == j, 0, upper_rows[..., j * size + i])


def moments_of(problem: Problem, sampling: Sampling, mixture: Mixture, start: Array) -> Moments:
    """The problem must be a positive definite quadratic."""
    assert problem.bowl
    curvatures, eigenvectors = np.linalg.eigh(problem.hessian(problem.bowl.point))
    dimension, coefficients = problem.dimension, _coefficients(problem, sampling.batch, sampling.noise, mixture)
    x = np.zeros(mixture.state_size(dimension) + 1)
    i, j = np.triu_indices(len(x))
    x[:dimension], x[-1] = (start - problem.bowl.point) @ eigenvectors, 1
    return Moments(coefficients, x[i] * x[j], np.flatnonzero(i == j)[:dimension], curvatures)
