"""J along the ray that a search looks down. Each number is one ball's, or an array with an entry for each of many."""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import EPS, Array, Numbers, Truths, choose, magnitude
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.linear_algebra import dot

_NEAR_ZERO = 1e-4
"""Floats get ever finer towards zero. A θ under this share of the scale counts as having no finer digits."""
_SNAP = 32
"""In last digits of θ. An exact search closes in on a crease to within so many."""
_OUT_OF_PLAY = 1e9
"""In multiples of the scale and of θ. It is past the distance at which a ball has diverged."""


class Trial(NamedTuple):
    t: Numbers
    value: Numbers
    slope: Numbers
    """dJ/dt, or NaN if the search didn't need it."""

    def where(self, is_kept: Truths, other: "Trial") -> "Trial":
        if type(is_kept) is not np.ndarray:
            return self if is_kept else other
        return Trial(*(choose(is_kept, mine, theirs) for mine, theirs in zip(self, other, strict=True)))


BEYOND = Trial(np.inf, np.nan, np.nan)
"""The far end of a bracket that has none yet."""


class Ray(NamedTuple):
    theta: Array
    direction: Array
    start: Trial
    finest: Numbers
    """The t that moves θ by its last digit."""
    furthest: Numbers
    """If J still falls at this t, it is taken to fall for ever."""
    rounding: Numbers
    """How far out a difference of two values may be."""

    @classmethod
    def of(cls, problem: Oracle, theta: Array, value: Numbers, gradient: Array, direction: Array) -> "Ray":
        squared_length = dot(direction, direction)
        scale = problem.domain.scale / squared_length**0.5
        sizes = abs(theta)
        size_of_theta = dot(sizes, abs(direction)) / squared_length
        size_of_terms = magnitude(value) + dot(sizes, abs(gradient))  # J moves with θ's last digit too
        return cls(
            theta,
            direction,
            start=Trial(0.0, value, -dot(gradient, direction)),
            finest=EPS * (size_of_theta + _NEAR_ZERO * scale),
            furthest=_OUT_OF_PLAY * (size_of_theta + scale),
            rounding=16 * EPS * size_of_terms + 2 * problem.value_rounding,
        )

    def point(self, t: Numbers) -> Array:
        return self.theta - t * self.direction

    def snapped(self, point: Array) -> Array:
        """With 0 for any coordinate that the search can't tell from it. That is where a lasso's creases are."""
        return np.where(abs(point) < _SNAP * self.finest * abs(self.direction), 0.0, point)

    def rise(self, first: Trial, second: Trial) -> Array:
        """How much higher J is at the second.

        Near a minimum J's values run out of digits long before its slopes do. So where the trapezium rule on the
        slopes agrees with the values to within their rounding, it is the one that is believed.
        """
        by_values = second.value - first.value
        by_slopes = (second.t - first.t) * (first.slope + second.slope) / 2
        return choose(magnitude(by_values - by_slopes) <= self.rounding, by_slopes, by_values)

    def meets_armijo(self, trial: Trial, c1: Numbers) -> Array:
        """Whether J has fallen by at least this share of what the tangent promises."""
        return self.rise(self.start, trial) <= c1 * trial.t * self.start.slope

    def is_bottomless_at(self, trial: Trial) -> Truths:
        """For a trial at which J has fallen. A step to there ends the run."""
        return (trial.t > self.furthest) | (trial.value == -np.inf)

    def cubic_minimum(self, first: Trial, second: Trial) -> Array:
        """The t at the dip of the cubic that has both trials' values and slopes. NaN if it has none."""
        width = second.t - first.t
        bend = first.slope + second.slope - 3 * self.rise(first, second) / width
        root = (bend * bend - first.slope * second.slope) ** 0.5 * choose(width > 0, 1.0, -1.0)
        return second.t - width * (second.slope + root - bend) / (second.slope - first.slope + 2 * root)
