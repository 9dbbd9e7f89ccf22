"""Edits that change several things about a scene at once."""

from dataclasses import replace

from ballbowl_gui.errors import MAX_BALLS, InputError
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.scene import OPENING_VIEW, Scene, View
from ballbowl_gui.model.surface_choice import SurfaceChoice


def on_surface(scene: Scene, surface: SurfaceChoice) -> Scene:
    """The same balls on another surface, with its start, view, horizon and speed. Corrected data keeps the rest."""
    old, balls = scene.surface, tuple(replace(ball, start=None) for ball in scene.balls)
    moved = replace(scene, surface=surface, balls=balls, start=None, view=None, equal_scales=None, target=None)
    if isinstance(surface, Data) and isinstance(old, Data) and surface.table.source == old.table.source:
        if surface == old:
            return scene
        is_same_fit = replace(old, table=surface.table) == surface
        return replace(scene, surface=surface, view=None) if is_same_fit else moved
    return replace(moved, steps=None, speed=None, explain=None).showing(View.FIT, isinstance(surface, Data))


def _with_start(scene: Scene, owner: int | None, point: Point | None) -> Scene:
    if owner is None:
        return replace(scene, start=point)
    return scene.with_ball(replace(scene.balls[owner], start=point), owner)


def with_start_pointed_at(scene: Scene, owner: int | None, point: Point) -> Scene:
    """`owner` is the ball whose own start it is, if it is not the common one. The view holds still."""
    moved = _with_start(scene, owner, point)
    return moved if moved.region == scene.region else replace(moved, view=scene.region, held_view=scene.region)


def with_start_typed(scene: Scene, owner: int | None, point: Point | None) -> Scene:
    """The view grows, if it must, to show it."""
    moved = _with_start(scene, owner, point)
    if scene.view is None or scene.view == scene.held_view:
        return replace(moved, view=None)
    if scene.view.holds(*(point or moved.common_start)):
        return moved
    view = scene.view.grown_to([point or moved.common_start])
    return replace(moved, view=view, held_view=view if scene.view in (OPENING_VIEW, scene.whole_view) else None)


def with_ball_added(scene: Scene, ball: Ball) -> Scene:
    if len(scene.balls) >= MAX_BALLS:
        raise InputError(f"a scene may have {MAX_BALLS} balls at most")
    return replace(scene, balls=(*scene.balls, ball), selected=len(scene.balls))


def with_methods_racing(scene: Scene, methods: list[str]) -> Scene:
    """With a ball for each of these methods that has none, as far as there is room."""
    racing = {ball.method for ball in scene.balls}
    for method in [each for each in methods if each not in racing][: MAX_BALLS - len(scene.balls)]:
        scene = with_ball_added(scene, Ball(method))
    return scene


def without_ball(scene: Scene) -> Scene:
    """Without the selected ball, unless it is the only one."""
    balls = scene.balls[: scene.selected] + scene.balls[scene.selected + 1 :]
    return replace(scene, balls=balls, selected=min(scene.selected, len(balls) - 1)) if balls else scene


def with_panel(scene: Scene, measure: Measure, on: bool) -> Scene:
    """There is room for two, so a third takes the place of the first."""
    others = tuple(each for each in scene.panels if each != measure)
    panels = (*others[-1:], measure) if on else others
    return replace(scene, panels=tuple(sorted(panels, key=lambda each: each != Measure.DISTANCE)))


def with_target(scene: Scene, on: bool) -> Scene:
    """It starts at 0.01, or at a hundredth of the first gap where that is far from 1."""
    if not on:
        return replace(scene, target=None)
    minima = scene.problem.minima
    gap = float(scene.landscape.value(*scene.common_start)) - minima[0].value if minima else 1.0
    target = rounded(gap / 100, 1) if 1e-200 < gap < 0.05 or 1e3 < gap < 1e200 else 0.01
    panels = scene.panels if Measure.GAP in scene.panels else (Measure.GAP, *scene.panels[:1])
    return replace(scene, target=target, panels=panels)
