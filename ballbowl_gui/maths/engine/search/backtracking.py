"""Backtracking."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers, Truths, choose, is_any
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import MOST_TRIALS, LineSearch, Search
from ballbowl_gui.maths.engine.search.ray import Ray, Trial
from ballbowl_gui.maths.linear_algebra import dot
from ballbowl_gui.maths.parameter import Parameter, hyperparameter

_C1 = Parameter("c1", "Armijo", "c₁", 0.1, (0.01, 0.49), low=0, high=1, open_low=True, open_high=True)
_SHRINK = Parameter("shrink", "Shrink by", "s", 0.5, (0.1, 0.9), low=0, high=1, open_low=True, open_high=True)
_USUAL_SHRINKAGE = 1_000


class _Shrinking(NamedTuple):
    t: Numbers
    is_over: Truths
    c1: Numbers
    shrink: Numbers
    """In a map each ball has its own."""


@dataclass(frozen=True)
class Backtracking(LineSearch[_Shrinking]):
    """From t = α, it multiplies t by `shrink` until J is defined and Armijo's condition holds:

    J(θ + tp) ≤ J(θ) + c₁·t·g·p
    """

    c1: Numbers = hyperparameter(_C1)
    shrink: Numbers = hyperparameter(_SHRINK)

    kind = Search.BACKTRACKING
    title = "backtracking"

    @property
    def relative_effort(self) -> int:  # type: ignore[override]
        shrink = max(float(np.max(self.shrink)), 0.5)
        return min(MOST_TRIALS, math.ceil(math.log(_USUAL_SHRINKAGE) / -math.log(shrink)))

    def begin(self, problem: Oracle, ray: Ray, alpha: Numbers) -> _Shrinking:
        return _Shrinking(alpha, False, self.c1, self.shrink)

    def evaluate(self, problem: Oracle, ray: Ray, progress: _Shrinking) -> tuple[Trial, Array | None]:
        """A value is enough, unless it is within rounding of Armijo's line."""
        t, point = progress.t, ray.point(progress.t)
        value = problem.value(point)
        if not is_any(abs(value - ray.start.value - progress.c1 * t * ray.start.slope) <= ray.rounding):
            return Trial(t, value, np.nan), None
        gradient = problem.gradient(point)
        return Trial(t, value, -dot(gradient, ray.direction)), gradient

    def after(self, ray: Ray, progress: _Shrinking, trial: Trial) -> _Shrinking:
        t, _, c1, shrink = progress
        is_accepted = ray.meets_armijo(trial, c1) & (trial.value > -np.inf)
        shorter = choose(t > ray.finest, t * shrink, 0.0)
        return _Shrinking(choose(is_accepted, t, shorter), is_accepted | (shorter == 0), c1, shrink)
