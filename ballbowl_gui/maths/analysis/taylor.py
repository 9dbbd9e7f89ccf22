"""J along the line of one step, and its first two Taylor approximations."""

from dataclasses import dataclass

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import EPS, Array, FloatOrArray
from ballbowl_gui.maths.engine.update import Update
from ballbowl_gui.maths.problem import Problem

_ROWS_AT_ONCE = 250_000
_JUST_AHEAD = 1e-9
"""In steps."""


def in_slices(places: Array, problem: Problem) -> list[Array]:
    """So that J can be worked out at each lot without a pause."""
    return np.array_split(places, min(len(places), 1 + len(places) * problem.effort.rows // _ROWS_AT_ONCE))


@dataclass(frozen=True)
class Slice:
    """δ is in steps, so the next iterate is at 1. Heights are changes from J at the current one."""

    problem: Problem
    point: Array
    move: Array
    value: float
    slope: float
    curvature: float

    @classmethod
    def along(cls, problem: Problem, update: Update) -> "Slice | None":
        """None if the ball does not move, or J has no Taylor series there."""
        point, move = update.point, update.move
        gradient = update.true_gradient
        if problem.has_prox:  # a lasso has a kink at 0, and the slope that counts is that on the step's side
            gradient = problem.gradient(np.where(point == 0, _JUST_AHEAD * move, point))
        elif update.origin is not point:
            gradient = problem.gradient(point)
        value, slope = float(problem.value(point)), float(gradient @ move)
        curvature = float(move @ problem.hessian(point) @ move)
        if not (move.any() and np.isfinite([value, slope, curvature]).all()):
            return None
        return cls(problem, point, move, value, slope, curvature)

    @property
    def rounding(self) -> float:
        return 64 * EPS * (abs(self.value) + abs(self.slope) + abs(self.curvature))

    def change(self, delta: float) -> float:
        return float(self.problem.value(self.point + delta * self.move)) - self.value

    def changes(self, deltas: Array) -> Work[Array]:
        values = []
        for some in in_slices(deltas, self.problem):
            values.append(self.problem.value(self.point[:, None] + some * self.move[:, None]))
            yield 0.0
        return np.concatenate(values) - self.value

    def tangent(self, delta: FloatOrArray) -> FloatOrArray:
        return self.slope * delta

    def parabola(self, delta: FloatOrArray) -> FloatOrArray:
        return self.tangent(delta) + self.curvature * delta * delta / 2
