"""Edits to a surface's ridge, lasso and constraint, and the sizes of them that suit the surface."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.constraints import Constraint
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.model import preparation
from ballbowl_gui.model.formula_edits import is_view_chosen
from ballbowl_gui.model.scene import CLEARANCE, Scene

_SHORT_OF_MINIMUM, _PAST_START = 0.6, 1.1
"""A new set's r, over the size of the free minimum, or else of the start."""
_CENTRAL = 0.15
"""A minimum this near the origin, as a share of the view, can't be cut off by a set that is large enough to see."""


class Limits(NamedTuple):
    """The ends of each slider, from next to no effect to an overwhelming one."""

    ridge: tuple[float, float]
    lasso: tuple[float, float]
    radius: tuple[float, float]


def limits_for(landscape: Landscape) -> Limits:
    """They follow the bare surface, so that they hold still as the penalty changes."""
    bare = landscape.bare or landscape
    problem, stiffness = bare.problem, 1 / bare.defaults.alpha
    places = np.column_stack([np.zeros(problem.dimension), bare.plane.lift(*bare.defaults.start)])
    slope = float(np.nan_to_num(abs(problem.gradient(places)), posinf=0).max()) or stiffness * problem.domain.scale
    reach = float(np.abs([problem.domain.low, problem.domain.high]).max())
    stiffness, slope, reach = (rounded(min(max(each, 1e-20), 1e20), 1) for each in (stiffness, slope, reach))
    return Limits((stiffness / 1e4, 10 * stiffness), (slope / 1e3, 2 * slope), (reach / 50, 1.5 * reach))


def first_constraint(scene: Scene, shape: type[Constraint]) -> Constraint:
    """A change of shape keeps r. A new set cuts the minimum off, so that it matters, unless that is at its centre."""
    if old := scene.surface.penalty.constraint:
        return shape(old.radius)
    minima, view = scene.problem.minima, scene.region
    if minima and (size := float(shape.size(minima[0].point))) > _CENTRAL * min(view.size, scene.problem.domain.scale):
        radius = _SHORT_OF_MINIMUM * size
    else:
        radius = _PAST_START * float(shape.size(scene.landscape.plane.lift(*scene.common_start)))
        radius = min(max(radius, view.size / 2), 0.8 * view.size)
    return shape(rounded(min(max(radius, 1e-20), 1e20)))


def _penalising(scene: Scene, changes: dict[str, Any]) -> Work[Scene]:
    moved = replace(scene, surface=scene.surface.with_penalty(replace(scene.surface.penalty, **changes)))
    yield from preparation.preparing(moved)
    return preparation.adapted(moved)


def _held(scene: Scene, moved: Scene) -> Scene:
    """With the view and the start where they were."""
    if moved.common_start != scene.common_start:
        moved = replace(moved, start=scene.common_start)
    return moved if moved.region == scene.region else replace(moved, view=scene.region, held_view=scene.region)


def setting_penalty(scene: Scene, is_drag: bool, **changes: Any) -> Work[Scene]:
    """`changes` are to its fields. In a drag the view holds still, but grows to keep the minimum and the set."""
    moved = yield from _penalising(scene, changes)
    if is_view_chosen(scene):
        return _held(scene, moved) if is_drag else moved
    sights = moved.landscape.landmarks
    if not is_drag:
        shows_all = scene.view is not None and all(scene.view.holds(*each) for each in sights)
        is_same_region = moved.landscape.region == scene.landscape.region
        return moved if shows_all and is_same_region and scene.view != scene.held_view else replace(moved, view=None)
    moved = _held(scene, moved)
    view = moved.region.grown_to(sights, CLEARANCE / 2)
    return moved if view == moved.region else replace(moved, view=view, held_view=view)


def dragging_edge(scene: Scene, constraint: Constraint) -> Work[Scene]:
    """Nothing else moves, or the edge would slip from under the pointer."""
    return _held(scene, (yield from _penalising(scene, {"constraint": constraint})))
