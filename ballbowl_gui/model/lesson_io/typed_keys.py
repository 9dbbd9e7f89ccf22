"""The keys of a typed surface, read and written."""

from dataclasses import replace
from functools import partial

from ballbowl_gui.errors import InputError, place
from ballbowl_gui.maths.formula.names import canonical_name
from ballbowl_gui.maths.problems.framing import Ranges
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model.keys.escapes import formula_as_typed
from ballbowl_gui.model.keys.readers import (
    Reader,
    Toml,
    TomlTable,
    number_readers,
    read_keys,
    read_list,
    read_pair,
    read_string,
    read_table,
)
from ballbowl_gui.model.lesson_io.penalty_keys import PENALTY_KEYS
from ballbowl_gui.model.scene import Scene
from ballbowl_gui.model.typed import SLIDER_DEFAULT, Typed


def _read_formula(given: Toml) -> str:
    return formula_as_typed(read_string(given))


def _read_range(given: Toml) -> Point:
    ends = read_pair(given)
    Region(*ends, *ends).checked()
    return ends


TYPED_KEYS: dict[str, Reader] = {
    "formula": _read_formula,
    "variables": partial(read_list, read_string, 1, 2),
    "x": _read_range,
    "y": _read_range,
    "parameters": read_table,
    **PENALTY_KEYS,
}


def read_typed(table: Toml) -> Typed:
    found = read_keys(table, TYPED_KEYS)
    given = {canonical_name(name) or name: number for name, number in found.get("parameters", {}).items()}
    unset = (None, None)
    ranges = Ranges(*found.get("x", unset), *found.get("y", unset))
    sliders = tuple((name, SLIDER_DEFAULT) for name in sorted(given))
    typed = Typed(found["formula"], ranges, found.get("variables", ()), given=sliders)
    try:
        readers = number_readers(typed)
    except InputError as error:
        where = "" if error.position is None else f"character {error.position + 1}: "
        raise InputError(f"formula: {where}{error}") from None
    with place("parameters"):
        return replace(typed, given=tuple(sorted(read_keys(given, readers).items())))


def with_whole_starts(scene: Scene) -> Scene:
    """In one dimension a start may be one number. The second only says where the ball is drawn."""

    def whole(start: tuple[float, ...] | None) -> Point | None:
        if not start:
            return None
        if len(start) == 2:
            return start[0], start[1]
        if scene.problem.dimension != 1:
            raise InputError("start: must have exactly 2 entries, not 1, as this surface has two variables")
        return start[0], 0.0

    balls = []
    for number, ball in enumerate(scene.balls, 1):
        with place(f"ball {number}"):
            balls.append(replace(ball, start=whole(ball.start)))
    return replace(scene, start=whole(scene.start), balls=tuple(balls))


def typed_keys(typed: Typed) -> TomlTable:
    """What is not set is left out."""
    keys: TomlTable = {"formula": typed.formula}
    if typed.variables:
        keys["variables"] = typed.variables
    for key, ends in (("x", typed.ranges[:2]), ("y", typed.ranges[2:])):
        if None not in ends:
            keys[key] = ends
    if typed.given:
        keys["parameters"] = dict(typed.given)
    return keys
