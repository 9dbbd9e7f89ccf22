"""Reads one scene's keys. It is data from a stranger: every key is checked, and nothing is run."""

from dataclasses import replace

import numpy as np

from ballbowl_gui.errors import InputError, place, quoted
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import FrozenArray
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.recorded import RECORDED
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.model import preparation
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.keys.declaration import read_declared, readers_of
from ballbowl_gui.model.keys.readers import (
    Reader,
    Toml,
    as_given,
    number_readers,
    read_choice,
    read_keys,
    read_table,
    with_numbers,
)
from ballbowl_gui.model.lesson_io.data_keys import DATA_KEYS, TableNamed, read_data
from ballbowl_gui.model.lesson_io.penalty_keys import PENALTY_KEYS, read_penalty
from ballbowl_gui.model.lesson_io.typed_keys import TYPED_KEYS, read_typed, with_whole_starts
from ballbowl_gui.model.scene import Scene, View
from ballbowl_gui.model.searches import check_numbers_suit_search, check_search
from ballbowl_gui.model.surface_choice import SurfaceChoice

_MOST_VARIABLES = 2


def _numbers_of_any_method() -> dict[str, Reader]:
    balls = (Ball(method, search=search) for method in list(METHODS) for search in Search)
    return {each.name: as_given for ball in balls for each in ball.parameters}


def _read_search(ball: Ball, table: Toml) -> Search | None:
    if "search" not in table or "search" in number_readers(ball):  # which a user's own keyword may be
        return None
    search: Search = read_declared(Ball, {"method": ball.method, "search": table["search"]}, {"method": as_given})[
        "search"
    ]
    check_search(ball, search)
    return search


def _read_ball(table: Toml) -> Ball:
    if "method" not in read_table(table):
        read_declared(Ball, table, _numbers_of_any_method())  # raises, naming a misspelt key before a missing one
    bound = table["method"] if isinstance(table["method"], Method) else None  # only Python can give one
    method = bound.name if bound else read_declared(Ball, {"method": table["method"]})["method"]
    numbers: dict[str, Reader] = {}
    if method != RECORDED:
        bare = Ball(method, bound=bound)
        bare = replace(bare, search=_read_search(bare, table))
        numbers = number_readers(bare, allow_optimal=True)
        check_numbers_suit_search(bare, table)
    own_keys = readers_of(Ball).keys() - numbers.keys()
    is_users = bool(bound) or (method != RECORDED and not METHODS[method].is_built_in)
    for key in table:
        if key in PENALTY_KEYS and key not in numbers:
            raise InputError(f'{quoted(key)} is a key of the surface, so it belongs inside "surface"')
        if key not in own_keys and key not in numbers and (is_users or key in _numbers_of_any_method()):
            others = f"its numbers are {', '.join(numbers)}" if numbers else "it has no numbers to set"
            only = ", and only a keyword whose default is a number can be set" if is_users else ""
            raise InputError(f"{method} has no {quoted(key)}; {others}{only}")
    found = read_declared(Ball, table, numbers | {"method": lambda _: method})
    ball = Ball(**{key: value for key, value in found.items() if key in own_keys}, bound=bound)
    _check_recording(ball)
    return with_numbers(ball, found)


def _check_recording(ball: Ball) -> None:
    if ball.method != RECORDED:
        if ball.points or ball.evaluations or ball.recorded_from:
            raise InputError(f'only a ball with method = "{RECORDED}" has points, evaluations or recorded_from')
    elif ball.search:
        raise InputError("search: a recorded ball's steps are already taken, so it can't have one")
    elif not ball.points:
        raise InputError('the key "points" is missing')
    elif ball.points.shape[1] > _MOST_VARIABLES:
        raise InputError(f"points: each must have 1 or 2 numbers, not {ball.points.shape[1]:,}; is it transposed?")
    elif ball.evaluations and ball.evaluations.shape[0] != ball.points.shape[0]:
        raise InputError(f"evaluations: must have one entry for each of the {ball.points.shape[0]:,} points")


def _with_points_fitted(ball: Ball, dimension: int) -> Ball:
    """In one variable, points may have a second number, as a trace gives them. It is only where the ball is drawn."""
    if ball.points and ball.points.shape[1] == 2 and dimension == 1 and np.ptp(ball.points.array[:, 1]) == 0:
        x, y = ball.points.array[0].tolist()
        return replace(ball, start=(x, y), points=FrozenArray.of(ball.points.array[:, :1]))
    return ball


def _read_surface(table: Toml, table_named: TableNamed) -> Work[SurfaceChoice]:
    penalty = read_penalty(read_table(table))
    return (yield from _read_bare_surface(table, table_named)).with_penalty(penalty)


def _read_bare_surface(table: Toml, table_named: TableNamed) -> Work[SurfaceChoice]:
    if "data" in table:
        return (yield from read_data(table, table_named))
    if "formula" in table:
        return read_typed(table)
    if "name" not in table:
        numbers = [each.name for entry in SURFACES.values() for each in entry.parameters]
        read_keys(table, dict.fromkeys(["name", *TYPED_KEYS, *DATA_KEYS, *numbers], as_given))  # names a misspelt key
        raise InputError('it needs a "name", a "formula" or "data"')
    built_in = BuiltIn(read_choice("surface", SURFACES, table["name"]))
    return with_numbers(built_in, read_keys(table, {"name": as_given} | number_readers(built_in) | PENALTY_KEYS))


def read_scene(table: Toml, origin: int, table_named: TableNamed) -> Work[Scene]:
    """A scene that is ready to run. `origin` is its index in the file."""
    for key in read_table(table).keys() - readers_of(Scene).keys():
        if key in _numbers_of_any_method() or key == "method":
            raise InputError(f'{quoted(key)} is a key of a ball, so it belongs inside "balls"')
    if misplaced := sorted(table.keys() & PENALTY_KEYS.keys()):
        raise InputError(f'{quoted(misplaced[0])} is a key of the surface, so it belongs inside "surface"')
    found = read_declared(Scene, table)
    balls = []
    for number, ball in enumerate(found["balls"], 1):
        with place(f"ball {number}"):
            balls.append(_read_ball(ball))
    if found.get("selected", 0) >= len(balls):
        raise InputError(f"selected: there is no ball {found['selected'] + 1}")
    with place("surface"):
        surface = yield from _read_surface(found["surface"], table_named)
        dimension = (yield from surface.building()).problem.dimension
    if View.FIT in found.get("show", ()) and not isinstance(surface, Data):
        raise InputError('show: "fit" needs a data surface')
    found |= {"surface": surface, "balls": tuple(_with_points_fitted(ball, dimension) for ball in balls)}
    scene = with_whole_starts(Scene(**found, origin=origin))
    yield from preparation.preparing(scene)
    preparation.check(scene)
    return scene
