"""A search for a step that meets the strong Wolfe conditions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import EPS, Numbers, Truths, choose, magnitude
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import LineSearch, Search
from ballbowl_gui.maths.engine.search.ray import BEYOND, Ray, Trial
from ballbowl_gui.maths.parameter import Parameter, hyperparameter

_C1 = Parameter(
    "c1", "Armijo", "c₁", 1e-4, (1e-6, 0.049), log=True, low=0, high=1, open_low=True, open_high=True, advanced=True
)
_C2 = Parameter("c2", "Curvature", "c₂", 0.9, (0.05, 0.99), low=0, high=1, open_low=True, open_high=True)
_GROWTH = 2
_MARGIN = 0.1
"""A trial keeps this share of the bracket away from each end, so that the bracket is sure to shrink."""


class _Bracket(NamedTuple):
    t: Numbers
    is_over: Truths
    low: Trial
    """It meets Armijo's condition, but J is still falling too steeply there."""
    high: Trial
    """J is higher there, rising, over Armijo's line or undefined."""
    c1: Numbers
    c2: Numbers
    """In a map each ball has its own."""


@dataclass(frozen=True)
class Wolfe(LineSearch[_Bracket]):
    """Accepts the first trial at which J has fallen enough, and its slope has flattened enough:

    J(θ + tp) ≤ J(θ) + c₁·t·g·p
    |∇J(θ + tp)·p| ≤ c₂·|g·p|

    From α, t doubles until it has gone too far. Then cubics narrow the bracket. If J is smooth, the bracket always
    holds an acceptable step: J less Armijo's line has a minimum in it, where J's slope is c₁·g·p.
    """

    c1: Numbers = hyperparameter(_C1)
    c2: Numbers = hyperparameter(_C2)

    kind = Search.WOLFE
    title = "Wolfe"

    def conflict(self) -> str:
        return "c1 must be less than c2, or there may be no step that meets both" if self.c1 >= self.c2 else ""

    def begin(self, problem: Oracle, ray: Ray, alpha: Numbers) -> _Bracket:
        return _Bracket(alpha, False, ray.start, BEYOND, self.c1, self.c2)

    def after(self, ray: Ray, progress: _Bracket, trial: Trial) -> _Bracket:
        t, _, low, high, c1, c2 = progress
        has_fallen = ray.meets_armijo(trial, c1)
        is_accepted = has_fallen & ((magnitude(trial.slope / ray.start.slope) <= c2) | ray.is_bottomless_at(trial))
        if is_accepted is np.True_:  # which is usual, and leaves nothing to work out
            return _Bracket(t, is_accepted, low, high, c1, c2)

        is_short = has_fallen & (trial.slope < 0) & (ray.rise(low, trial) <= 0)
        low, high = trial.where(is_short, low), high.where(is_short, trial)
        width = high.t - low.t
        share = (ray.cubic_minimum(low, high) - low.t) / width
        share = choose(
            share > _MARGIN, choose(share < 1 - _MARGIN, share, 1 - _MARGIN), choose(share > 0, _MARGIN, 0.5)
        )
        following = choose(width < np.inf, low.t + share * width, _GROWTH * t)
        has_closed = width <= ray.finest + 8 * EPS * t
        following = choose(has_closed, 0.0, following)
        return _Bracket(choose(is_accepted, t, following), is_accepted | has_closed, low, high, c1, c2)
