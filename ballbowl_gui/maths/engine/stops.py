"""When a ball is out of the race, and why."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.problem import Problem

_DIVERGED = 1e8
"""In multiples of the problem's scale."""
_DIVERGED_FROM_START = 1e4
"""In multiples of its start, for a ball that begins far out."""
_HUGE_VALUE = 1e150
"""Its square is about to overflow."""


class Status(StrEnum):
    """The values are the names in traces."""

    ROLLING = "rolling"
    """The evidence shows none of the others."""
    APPROACHING = "approaching"
    CONVERGED = "converged"
    PASSING = "passing"
    """At a minimum for now, but it will leave."""
    CYCLING = "cycling"
    PLATEAU = "plateau"
    SADDLE = "saddle"
    SET_OF_MINIMA = "set_of_minima"
    HELD = "held"
    """At rest short of a minimum, where weight decay balances the slope."""
    FROZEN = "frozen"
    """Short of a minimum, with a schedule that has no steps left to speak of."""
    DIVERGED = "diverged"
    STUCK = "stuck"


@dataclass(frozen=True)
class Stop:
    status: Status
    sentence: str


def reach_of(problem: Problem, starts: Array) -> float:
    """A ball with a coordinate larger than this has diverged."""
    domain = problem.domain
    furthest = min(_DIVERGED_FROM_START * float(abs(starts).max()), _HUGE_VALUE)
    return max(_DIVERGED * domain.scale + float(abs(domain.centre).max()), furthest)


def in_play(theta: Array, reach: float) -> Array:
    """False once a ball has diverged or its position is undefined."""
    return np.all(abs(theta) <= reach, axis=0)


def diagnosis(problem: Problem, points: Array, why_undefined: Callable[[Problem, Array], str]) -> Stop:
    """For a path, given as rows, whose last point is the first that is out of play or has no finite value."""
    step, point = len(points) - 1, points[-1]
    is_in_play = in_play(point, reach_of(problem, points[0]))
    if step == 0:
        return Stop(Status.STUCK, "starts where there is no surface")
    # Overflow comes after something huge, or far out. Anything else is a hole in the mathematics.
    is_far = abs(point - problem.domain.centre).max() > problem.domain.scale
    is_calm = abs(problem.value(points[-2])) < _HUGE_VALUE and not is_far
    if is_in_play and (is_calm or np.isnan(problem.value(point))):
        return Stop(Status.STUCK, f"left the domain at step {step:,}")
    if is_calm and np.isnan(point).any():
        reason = why_undefined(problem, points[-2]) if np.isfinite(problem.gradient(points[-2])).all() else ""
        return Stop(Status.STUCK, reason or f"step {step:,} is undefined")
    return Stop(Status.DIVERGED, f"diverged at step {step:,}")
