"""Edits to a typed surface. Each makes a new surface, which can be slow, and keeps what the user has set."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.maths.problems.framing import DEFAULT_REGION, Ranges, holds_minimum
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model import preparation
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.numbers import Number
from ballbowl_gui.model.scene import CLEARANCE, OPENING_VIEW, Scene
from ballbowl_gui.model.typed import Typed


@lru_cache(maxsize=1)
def _without_ranges(typed: Typed) -> Typed:
    """Kept, with its surface, from one keystroke to the next."""
    return replace(typed, ranges=Ranges())


def _unsaving(scene: Scene) -> Work[Scene]:
    """Saving spells out the ranges and the view. What only repeats a default is unset again, so that it can follow."""
    typed = scene.surface
    if not isinstance(typed, Typed) or typed.ranges == Ranges():
        return scene
    for entry in SURFACES.values():
        if typed.ranges == entry.region and entry.region != DEFAULT_REGION:
            return replace(scene, surface=replace(typed, ranges=Ranges(), home=entry.region))
    unset = replace(scene, surface=_without_ranges(typed))
    try:
        found = (yield from unset.surface.building()).own_region
    except InputError:  # it is defined only on a patch that the search misses
        return scene
    for axis in (0, 1):
        side = slice(2 * axis, 2 * axis + 2)
        if typed.ranges[side] in (DEFAULT_REGION[side], found[side]):
            typed = typed.with_range(axis, None)
    return replace(scene, surface=typed, view=None if scene.view == unset.whole_view else scene.view)


def is_view_chosen(scene: Scene) -> bool:
    """Whether it is the user's, rather than a default that was written out or held still."""
    return scene.view not in (None, OPENING_VIEW, scene.held_view, scene.landscape.region, scene.whole_view)


def _moving(scene: Scene, typed: Typed) -> Work[Scene]:
    """The start stays if the new surface is defined there."""
    moved = replace(scene, surface=typed)
    yield from preparation.preparing(moved)
    if not np.isfinite(moved.landscape.value(*moved.common_start)):
        moved = replace(moved, start=None)
    return preparation.adapted(moved)


def retyping(scene: Scene, formula: str, variables: tuple[str, ...] | None = None) -> Work[Scene]:
    """`scene` is as it was when typing began, so that nothing is lost on the way through a half-typed formula.

    `variables` are as for `Typed.rereading`.
    """
    loose = yield from _unsaving(scene)
    old = loose.surface
    before = old.as_typed() if isinstance(old, BuiltIn) else old if isinstance(old, Typed) else Typed(formula)
    typed = yield from before.rereading(formula, variables)
    moved = yield from _moving(loose, typed)
    if scene.equal_scales == replace(scene, equal_scales=None).has_equal_scales:
        moved = replace(moved, equal_scales=None)
    # A view of another kind of surface is kept only while it has something of this one to show.
    suits = isinstance(old, Typed) or not moved.problem.minima or holds_minimum(moved.region, moved.landscape)
    return moved if suits and is_view_chosen(scene) else replace(moved, view=None)


def setting_slider(scene: Scene, name: str, number: Number | None, is_drag: bool) -> Work[Scene]:
    """In a drag the picture would jump whenever the region moved. It holds still, and grows to keep the minimum."""
    if not isinstance(scene.surface, Typed):
        return scene
    typed = scene.surface.with_value(name, number)
    moved = replace(scene, surface=typed)
    yield from preparation.preparing(moved)
    if is_view_chosen(scene) or None not in scene.surface.ranges:
        return moved
    if not is_drag or (moved.landscape.region == scene.landscape.region and scene.view is None):
        return moved if scene.view != scene.held_view else replace(moved, view=None)
    moved = yield from _moving(replace(scene, start=scene.common_start), typed)
    minimum = moved.landscape.landmarks[:1] if moved.problem.minima else ()
    view = scene.region.grown_to(minimum, CLEARANCE).grown_to(moved.starts)
    return replace(moved, view=view, held_view=view)


def setting_range(scene: Scene, axis: int, ends: Point | None) -> Work[Scene]:
    if not isinstance(scene.surface, Typed):
        return scene
    moved = replace(scene, view=None, surface=scene.surface.with_range(axis, ends))
    yield from preparation.preparing(moved)
    return moved
