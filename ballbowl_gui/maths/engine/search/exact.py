"""Exact search."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import EPS, Numbers, Truths, choose, least_of, magnitude
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import LineSearch, Search
from ballbowl_gui.maths.engine.search.ray import BEYOND, Ray, Trial
from ballbowl_gui.maths.linear_algebra import dot, like

_STRIDES_ACROSS = 64
"""Unless J is known to be convex, it takes this many trials to cross the domain, so as not to step over a dip."""
_GROWTH, _MOST_GROWTH = 4, 1_000
"""What t is multiplied by while J goes on falling: with no dip in sight, and at most."""
_LIKE_A_PARABOLA = 0.4
"""A parabola falls to its dip by half of what its tangent promises."""


class _Bracket(NamedTuple):
    t: Numbers
    is_over: Truths
    low: Trial
    """The furthest at which J is still falling."""
    high: Trial
    """The nearest at which it is rising, higher or undefined."""
    latest: Trial
    older_move: Numbers
    """How far apart the two trials before this one were."""
    stride: Numbers


def _stride(problem: Oracle, ray: Ray) -> Numbers:
    if problem.is_convex:
        return np.inf
    across = ray.direction / like(problem.domain.half_widths, ray.direction)
    return 2 / (_STRIDES_ACROSS * dot(across, across) ** 0.5)


def _next_trial(ray: Ray, before: _Bracket, trial: Trial, low: Trial, high: Trial, finest: Numbers) -> Numbers:
    """The dip of the cubic through the last two trials, if that is inside the bracket and they are closing in."""
    guess = ray.cubic_minimum(before.latest, trial)
    # A guess that hardly differs would tell nothing new. One just across the minimum closes the bracket.
    guess = choose(abs(guess - trial.t) < finest, trial.t + choose(trial.t == low.t, finest, -finest), guess)
    is_usable = (low.t < guess) & (guess < high.t) & (abs(guess - trial.t) <= before.older_move / 2)
    guess = choose(is_usable, guess, choose(high.t < np.inf, (low.t + high.t) / 2, _GROWTH * low.t))
    # Once across the domain the strides lengthen, or a slope with no end would take for ever.
    stride = choose(low.t < _STRIDES_ACROSS * before.stride, before.stride, low.t / 2)
    return least_of(guess, least_of(low.t + stride, _MOST_GROWTH * trial.t))


@dataclass(frozen=True)
class Exact(LineSearch[_Bracket]):
    """Finds the first local minimum along the ray, to rounding, by bracketing a change in the sign of J's slope."""

    kind = Search.EXACT
    title = "exact"
    relative_effort = 30

    def begin(self, problem: Oracle, ray: Ray, alpha: Numbers) -> _Bracket:
        stride = _stride(problem, ray)
        return _Bracket(least_of(alpha, stride), False, ray.start, BEYOND, ray.start, np.inf, stride)

    def after(self, ray: Ray, progress: _Bracket, trial: Trial) -> _Bracket:
        t, start = trial.t, ray.start
        finest = 2 * ray.finest + 16 * EPS * t
        is_lower = ray.rise(progress.low, trial) <= 0
        # On a parabola, the slope that is left says how far off the minimum is.
        is_level = t * magnitude(trial.slope) <= finest * (trial.slope - start.slope)
        is_level = (is_level & ray.meets_armijo(trial, _LIKE_A_PARABOLA)) | (trial.slope == 0)
        is_accepted = is_lower & (is_level | ray.is_bottomless_at(trial))
        if is_accepted is np.True_:  # there is nothing left to work out
            return _Bracket(t, is_accepted, *progress[2:])

        is_short = is_lower & (trial.slope < 0)
        low, high = trial.where(is_short, progress.low), progress.high.where(is_short, trial)
        has_closed = high.t - low.t <= 1.5 * finest
        following = choose(has_closed, low.t, _next_trial(ray, progress, trial, low, high, finest))
        move = choose(progress.latest.t == 0, np.inf, magnitude(t - progress.latest.t))
        following = choose(is_accepted, t, following)
        return _Bracket(following, is_accepted | has_closed, low, high, trial, move, progress.stride)
