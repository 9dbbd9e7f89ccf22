"""The region, start and step sizes of a surface that has been given a penalty."""

from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import Work, sliced_in_background
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.constraints import Constraint
from ballbowl_gui.maths.defaults import StatedDefaults
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.penalty import Penalty
from ballbowl_gui.maths.problem import Domain, Problem
from ballbowl_gui.maths.problems.penalised import penalised
from ballbowl_gui.maths.region import Point, Region

_SMALL, _LARGE = 1 / 8, 3.0
"""Beside the surface's own region, a set that is smaller would be a speck, and one that is larger would make it one."""
_ROOM = 1.5
"""Half the side of a region that is made for a set, over r."""
_WELL_INSIDE, _TOO_NEAR = 0.9, 0.5
"""As shares of r: how far out a default start may be, and how near to a minimum."""
_HEAVY = 20_000
"""With more effort than this to one evaluation, a round of the search for minima would hold up a frame."""


def _reach(bare: Landscape) -> float:
    """How far the surface's own region goes from the origin."""
    return float(np.abs([bare.problem.domain.low, bare.problem.domain.high]).max())


def _takes_over(constraint: Constraint, bare: Landscape) -> bool:
    """Whether the surface's own region would show the set badly, and there is no call to keep it."""
    domain, radius = bare.problem.domain, constraint.radius
    is_apart = not constraint.holds(np.clip(0.0, domain.low, domain.high))
    if is_apart or radius < _SMALL * domain.half_widths.min():
        return True
    return radius > _reach(bare) and not bare.problem.minima


def _start(bare: Landscape, problem: Problem, region: Region) -> Point:
    """The surface's own if that is allowed. Otherwise it is drawn in, or if that spoils the race, across the set."""
    constraint, plane = problem.penalty.constraint, bare.plane
    x, y = bare.defaults.start
    if not region.bottom <= y <= region.top and plane.is_line:
        y = region.bottom + 0.6 * region.height
    theta = plane.lift(x, y)
    if not constraint or constraint.holds(theta):
        return x, y
    around = plane.lift(*constraint.outline(24)[:, 1::3])  # off the axes and the diagonals
    choices = _WELL_INSIDE * constraint.onto_edge(np.column_stack([theta, around]))
    room = np.full(choices.shape[1], np.inf)
    for minimum in problem.minima[:8]:
        room = np.minimum(room, norm(choices - minimum.point[:, None]))
    room = np.where(np.isfinite(problem.value(choices)), room, -1)
    chosen = 0 if room[0] >= _TOO_NEAR * constraint.radius else room.argmax()
    across, up = map(rounded, plane.project(choices[:, chosen]).tolist())
    return across, y if plane.is_line else up


def _stated(bare: Landscape, problem: Problem, region: Region) -> StatedDefaults:
    """A step size that the surface states is cut by as much as the ridge stiffens J."""

    def stiffened(alpha: float | None) -> float | None:
        ridge = problem.penalty.ridge
        return rounded(alpha / (1 + 2 * alpha * ridge)) if alpha and ridge else alpha

    own = bare.stated
    stated = replace(own, alpha=stiffened(own.alpha), stochastic_alpha=stiffened(own.stochastic_alpha))
    if region != bare.region:
        stated = replace(stated, step_length=None, alphas={})
    return replace(stated, start=_start(bare, problem, region))


def _landmarks(bare: Landscape, problem: Problem, region: Region) -> tuple[Point, ...]:
    """The best minimum, and the set unless showing all of it would crush the rest."""
    constraint, height = problem.penalty.constraint, region.centre[1]
    points = [each.point for each in problem.minima[:1]]
    is_squarish = 0.2 < region.width / region.height < 5
    if constraint and (is_squarish or bare.plane.is_line) and constraint.radius < _LARGE * _reach(bare):
        points += [np.full(problem.dimension, sign * constraint.radius) for sign in (-1, 1)]
    projected = (bare.plane.project(point, height).tolist() for point in points)
    return *((x, y) for x, y in projected), *(bare.landmarks if region == bare.region else ())


def penalising(bare: Landscape, penalty: Penalty) -> Work[Landscape]:
    """With its minima found."""
    constraint, domain, region = penalty.constraint, bare.problem.domain, bare.region
    if constraint and _takes_over(constraint, bare):
        half = _ROOM * constraint.radius
        corner = np.full(bare.problem.dimension, half)
        domain, region = Domain(-corner, corner, half), Region(-half, half, -half, half)
    problem = penalised(bare.problem, replace(penalty, has_intercept=bare.has_intercept), domain)
    is_heavy = problem.effort.formulas > 4 or problem.effort.total > _HEAVY
    yield from sliced_in_background(problem.finding_minima()) if is_heavy else problem.finding_minima()
    stated, landmarks = _stated(bare, problem, region), _landmarks(bare, problem, region)
    return Landscape(problem, bare.plane, region, stated, landmarks, bare)
