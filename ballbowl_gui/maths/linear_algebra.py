"""Vectors of shape (d, *batch) and matrices of shape (d, d, *batch).

For d = 2 there are closed forms, since LAPACK takes microseconds over each of a swarm's tiny matrices.
"""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array

SINGULAR = 1e-14
"""A matrix is singular if, scaled to a unit diagonal, its smallest eigenvalue is under this share of its largest."""
_NUDGE = 1e-100
"""Added to a scaled diagonal, so that a wholly flat direction stands still while the others are solved."""


class Extremes(NamedTuple):
    """A symmetric matrix's least and greatest eigenvalues."""

    least: Array
    greatest: Array


def like(vector: Array, theta: Array) -> Array:
    """One vector, shaped so that it combines with every member of a batch."""
    return vector if theta.ndim == 1 else vector.reshape(-1, *[1] * (theta.ndim - 1))


def identity_like(theta: Array) -> Array:
    """Shaped (d, d, *batch). It can't be written to."""
    size = len(theta)
    return np.broadcast_to(np.eye(size).reshape(size, size, *[1] * (theta.ndim - 1)), (size, *theta.shape))


def norm(vectors: Array) -> Array:
    if len(vectors) == 1:
        return abs(vectors[0])
    if len(vectors) == 2:
        return np.hypot(vectors[0], vectors[1])
    return np.linalg.norm(vectors, axis=0)


def dot(first: Array, second: Array) -> Array:
    """Of each pair of vectors."""
    if len(first) == 2:
        return first[0] * second[0] + first[1] * second[1]
    return first @ second if first.ndim == 1 else np.einsum("i...,i...->...", first, second)


def product(matrix: Array, vectors: Array) -> Array:
    """One matrix times each vector. Written out for d = 2, so that it rounds alike on every processor."""
    if len(vectors) == 2:
        return like(matrix[:, 0], vectors) * vectors[0] + like(matrix[:, 1], vectors) * vectors[1]
    return np.tensordot(matrix, vectors, 1)


def products(matrices: Array, vectors: Array) -> Array:
    """Each matrix times its own vector."""
    if matrices.ndim == 2 and vectors.ndim == 1:
        return matrices.dot(vectors)
    return np.einsum("ij...,j...->i...", matrices, vectors)


def _for_lapack(matrices: Array) -> tuple[Array, Array]:
    """With the batch first, and zeros in place of any matrix that isn't finite; then which ones were."""
    stacked = np.moveaxis(matrices, (0, 1), (-2, -1))
    is_finite = np.asarray(np.isfinite(stacked).all(axis=(-2, -1)))
    return np.where(is_finite[..., None, None], stacked, 0.0), is_finite


def extreme_eigenvalues(symmetric: Array) -> Extremes:
    if len(symmetric) == 1:
        return Extremes(symmetric[0, 0], symmetric[0, 0])
    if len(symmetric) == 2:
        a, b, c = symmetric[0, 0], symmetric[0, 1], symmetric[1, 1]
        middle, spread = (a + c) / 2, np.hypot((a - c) / 2, b)
        return Extremes(middle - spread, middle + spread)
    stacked, is_finite = _for_lapack(symmetric)
    values = np.where(is_finite[..., None], np.linalg.eigvalsh(stacked), np.nan)
    return Extremes(values[..., 0], values[..., -1])


def eigen(symmetric: Array) -> tuple[Array, Array]:
    """Eigenvalues shaped (d, *batch), least first, and eigenvectors as columns. A matrix that isn't finite is zero."""
    values, vectors = np.linalg.eigh(_for_lapack(symmetric)[0])
    return np.moveaxis(values, -1, 0), np.moveaxis(vectors, (-2, -1), (0, 1))


def _equilibrated(symmetric: Array) -> tuple[Array, Array]:
    """Scaled to a unit diagonal, which takes out the units of θ; then what each row and column was divided by."""
    roots = np.sqrt(abs(np.einsum("ii...->i...", symmetric)))
    roots = np.where(roots > 0, roots, 1.0)
    return symmetric / roots / roots[:, None], roots


def is_positive_definite(symmetric: Array) -> Array:
    """Beyond rounding, whatever the units of θ."""
    least, greatest = extreme_eigenvalues(_equilibrated(symmetric)[0])
    return least > SINGULAR * greatest


def solve_symmetric(symmetric: Array, vectors: Array) -> Array:
    """A⁻¹v, or NaN where A is singular. A need not be positive definite."""
    if len(symmetric) == 2:
        a, b, c = symmetric[0, 0], symmetric[0, 1], symmetric[1, 1]
        largest = abs(a + c) / 2 + np.hypot((a - c) / 2, b)
        a, b, c = a / largest, b / largest, c / largest
        determinant = a * c - b * b
        divisor = np.where(abs(determinant) > 4 * SINGULAR * b * b, determinant * largest, np.nan)
        return np.array([c * vectors[0] - b * vectors[1], a * vectors[1] - b * vectors[0]]) / divisor
    if len(symmetric) == 1:
        return vectors / np.where((symmetric[0] != 0) & np.isfinite(symmetric[0]), symmetric[0], np.nan)
    scaled, roots = _equilibrated(symmetric)
    values, directions = eigen(scaled)
    is_regular = abs(values).min(axis=0) > SINGULAR * abs(values).max(axis=0)
    along = products(directions.swapaxes(0, 1), vectors / roots) / values
    return np.where(is_regular, products(directions, along) / roots, np.nan)


def solve_loosely(matrices: Array, vectors: Array) -> Array:
    """A⁻¹v for any square A, with no move along a direction in which A is wholly flat."""
    if len(matrices) > 2:
        stacked, is_finite = _for_lapack(matrices)
        return np.where(is_finite, np.einsum("...ij,j...->i...", np.linalg.pinv(stacked), vectors), np.nan)
    if len(matrices) == 1:
        return vectors / matrices[0]
    scale = abs(matrices).sum(axis=(0, 1))
    (a, b), (c, d) = matrices / scale
    a, d = a + _NUDGE, d + _NUDGE
    return np.array([d * vectors[0] - b * vectors[1], a * vectors[1] - c * vectors[0]]) / ((a * d - b * c) * scale)


def compass(dimension: int, angles: Array) -> Array:
    """Directions to probe in, as columns: at these angles in the plane of each axis and the next.

    On a line they are the angles' cosines.
    """
    if dimension == 1:
        return np.cos(angles)[None, :]
    directions = np.zeros((dimension, dimension - 1, len(angles)))
    for axis in range(dimension - 1):
        directions[axis, axis], directions[axis + 1, axis] = np.cos(angles), np.sin(angles)
    return directions.reshape(dimension, -1)
