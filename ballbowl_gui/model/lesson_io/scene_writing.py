"""Writes one scene as TOML that is pleasant to edit: a line for each key and for each ball."""

from dataclasses import replace

from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.keys.declaration import keys_of, written_keys
from ballbowl_gui.model.keys.readers import Toml, TomlTable
from ballbowl_gui.model.lesson_io.data_keys import data_keys
from ballbowl_gui.model.lesson_io.penalty_keys import penalty_keys
from ballbowl_gui.model.lesson_io.toml_values import toml_value
from ballbowl_gui.model.lesson_io.typed_keys import typed_keys
from ballbowl_gui.model.numbers import OPTIMAL, TUNED
from ballbowl_gui.model.preparation import spelled_out
from ballbowl_gui.model.scene import Lesson, Scene
from ballbowl_gui.model.surface_choice import SurfaceChoice
from ballbowl_gui.model.typed import Typed

_OTHER_DEFAULTS = {"notation": Lesson.notation, "intercept": True}


def unwritten_defaults(name: str) -> list[Toml]:
    """The values at which a key of this name is left out, unless the lesson's author wrote it."""
    defaults = [each.written_default for record in (Scene, Ball) for each in keys_of(record) if each.name == name]
    return [default for default in (*defaults, _OTHER_DEFAULTS.get(name)) if default is not None]


def _is_linked(surface: SurfaceChoice) -> bool:
    return isinstance(surface, Data) and surface.table.link is not None


def _as_saved(scene: Scene) -> Scene:
    """Defaults are spelled out, but not those that follow from a linked file, which may change or be private."""
    spelled = spelled_out(scene)
    if not _is_linked(scene.surface):
        return spelled
    balls = []
    for ball, spelled_ball in zip(scene.balls, spelled.balls, strict=True):
        follows_data = ball.given_value("alpha") in (None, TUNED) and spelled_ball.given_value("alpha") != OPTIMAL
        balls.append(spelled_ball.with_value("alpha", None) if follows_data else spelled_ball)
    return replace(spelled, balls=tuple(balls), view=scene.view, equal_scales=scene.equal_scales)


def _ball_keys(ball: Ball) -> TomlTable:
    """The method, then its numbers, then the rest."""
    given = dict(ball.given)
    numbers = {each.name: given[each.name] for each in ball.parameters if each.name in given}
    return {"method": ball.method} | numbers | written_keys(ball)


def _surface_keys(surface: SurfaceChoice, data_name: str) -> TomlTable:
    if isinstance(surface, BuiltIn):
        return {"name": surface.name, **dict(surface.given)}
    if isinstance(surface, Typed):
        return typed_keys(surface)
    assert isinstance(surface, Data)
    return data_keys(surface, data_name, _is_linked(surface))


def scene_as_text(scene: Scene, data_name: str) -> str:
    """`data_name` is what the lesson calls the scene's table, if it has one."""
    scene = _as_saved(scene)
    keys = written_keys(scene, scene.show)
    keys["surface"] = _surface_keys(scene.surface, data_name) | penalty_keys(scene.surface.penalty)
    del keys["balls"]  # they come last, a line each
    lines = [f"{key} = {toml_value(value)}" for key, value in keys.items()]
    balls = [f"  {toml_value(_ball_keys(ball))}," for ball in scene.balls]
    return "\n".join(["[[scene]]", *lines, "balls = [", *balls, "]", ""])
