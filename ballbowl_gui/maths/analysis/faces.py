"""Newton's method where a lasso or a constraint holds a point. Points are columns.

A face is a piece of the space on which J is smooth: some coordinates are pinned, at zero or at a wall, the others keep
their signs, and the point may be held on the constraint's edge.
"""

from functools import cached_property

import numpy as np

from ballbowl_gui.maths.analysis.descent import downhill_newton_steps
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.constraints import Contact
from ballbowl_gui.maths.linear_algebra import dot, norm, products
from ballbowl_gui.maths.penalty import Penalty

ALL_HELD = -np.inf
"""The margin of the face that lets go of nothing."""


class Face:
    """That of each point, which keeps only what the slope presses on by more than `margin`.

    `slope` and `hessian` are those of J's smooth part.
    """

    def __init__(self, penalty: Penalty, points: Array, slope: Array, hessian: Array, margin: float) -> None:
        self._penalty, self._points = penalty, points
        constraint, lasso = penalty.constraint, penalty.on_weights(penalty.lasso, points)
        is_zero = points == 0
        self._signs = np.sign(np.where(is_zero, -slope, points))
        contact = Contact()
        if constraint:
            contact = constraint.contact(points, penalty.with_lasso(points, slope), self._signs, margin)
        self._has_crease = np.greater(lasso, 0) | bool(constraint and constraint.has_creases_on_axes)
        is_gripped = is_zero & self._has_crease & (lasso + contact.grip - abs(slope) > margin)
        self._is_free = ~(is_gripped | contact.pinned)
        normal = contact.normal * self._is_free
        length = norm(normal)
        self._normal = normal / np.where(length > 0, length, 1)
        self._gradient = self._along(slope + lasso * self._signs)
        self._hessian = hessian + np.eye(len(points))[..., None] * contact.bend

    def _along(self, vectors: Array) -> Array:
        return vectors * self._is_free - self._normal * dot(self._normal, vectors)

    @property
    def is_corner(self) -> Array:
        """Whether there is no way to move on it."""
        return self._is_free.sum(axis=0) == self._normal.any(axis=0)

    @cached_property
    def hessian(self) -> Array:
        """J's along the face. Across it, it is given a curvature as large, so that it can be inverted."""
        normal, free = self._normal, self._is_free
        hessian = self._hessian * free * free[:, None]
        pushed = products(hessian, normal)
        pushed = pushed - normal * dot(normal, pushed) / 2
        hessian = hessian - normal[:, None] * pushed - pushed[:, None] * normal
        largest = abs(hessian).max(axis=(0, 1))
        across = np.eye(len(free))[..., None] * ~free + normal[:, None] * normal
        return hessian + across * np.where((largest > 0) & ~self.is_corner, largest, 1 + largest)

    @cached_property
    def newton_move(self) -> Array:
        """Downhill. Where J is flat along the face, it is very long."""
        return self._along(downhill_newton_steps(self._gradient, self.hessian))

    def share_to_end(self, moves: Array) -> Array:
        """How much of each move can be made before it meets a crease or the edge, and a hair more. At most 1."""
        points, constraint = self._points, self._penalty.constraint
        shares = np.where(self._has_crease & (points * moves < 0), -points / moves, np.inf).min(axis=0)
        if constraint:
            to_edge = constraint.share_to_edge(points, moves)
            shares = np.where(to_edge > 1e-12, np.minimum(shares, to_edge), shares)
        return np.minimum(shares * (1 + 1e-12), 1)

    def landings(self, moves: Array) -> Array:
        """Where moves shaped (d, trial, point) end, if they stop at creases and are projected."""
        ends = self._points[:, None] + moves
        has_crossed = (self._signs * self._has_crease)[:, None] * ends < 0
        return self._penalty.project(np.where(has_crossed, 0.0, ends))
