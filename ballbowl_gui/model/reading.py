"""Reads a lesson file, format 1. It is data from a stranger: every key is checked, and nothing is run."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ballbowl_gui.errors import MAX_BALLS, MAX_SCENES, InputError, place, quoted, unknown
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.basics import Parameter, Point, Region
from ballbowl_gui.maths.catalogue import SURFACES
from ballbowl_gui.maths.engine import AVERAGES, SCHEDULES
from ballbowl_gui.maths.formula.parse import parse
from ballbowl_gui.maths.methods import METHODS
from ballbowl_gui.maths.regression import MODELS
from ballbowl_gui.model import scene as keys
from ballbowl_gui.model import settings, tables
from ballbowl_gui.model.files import read_bytes
from ballbowl_gui.model.numbers import OPTIMAL, read_number, value_of
from ballbowl_gui.model.scene import Ball, Lesson, Scene
from ballbowl_gui.model.surfaces import DEFAULT_REGION, BuiltIn, Data, HasNumbers, SurfaceChoice, Typed, making
from ballbowl_gui.resources import bundled

FORMAT = 1
BUNDLED_LESSONS = bundled("lessons", ".toml")
MAX_TEXT = 2_000
_Reader = Callable[[Any], Any]
_Holder = TypeVar("_Holder", bound=HasNumbers)


def _typed(kind: type, description: str, given: Any) -> Any:
    if not isinstance(given, kind):
        raise InputError(f"must be {description}, not {quoted(given)}")
    return given


_switch = partial(_typed, bool, "true or false")
_table = partial(_typed, dict, "a table, as in { key = value }")
_string = partial(_typed, str, "text in quotes")


def _text(given: Any) -> str:
    if len(_string(given)) > MAX_TEXT:
        raise InputError(f"may have {MAX_TEXT:,} characters at most")
    return str(given)


def _real(parameter: Parameter, given: Any) -> float:
    return parameter.checked(value_of(read_number(parameter, given)))


def _one_of(kind: str, known: Collection[str], given: Any) -> str:
    spelt = _string(given).strip().lower()
    if spelt not in known:
        raise unknown(kind, given, known)
    return str(spelt)


def _list(reader: _Reader, least: int, most: int, given: Any) -> tuple[Any, ...]:
    if not least <= len(_typed(list, "a list in [brackets]", given)) <= most:
        count = f"exactly {least}" if least == most else f"between {least} and {most:,}"
        raise InputError(f"must have {count} entries, not {len(given):,}")
    return tuple(map(reader, given))


_pair: Callable[[Any], Point] = partial(_list, partial(_real, keys.COORDINATE), 2, 2)


def _read(table: Any, readers: Mapping[str, _Reader], required: Collection[str] = ()) -> dict[str, Any]:
    found = {}
    for key in _table(table):
        if key not in readers:
            raise unknown("key", key, readers)
    for key in required:
        if key not in table:
            raise InputError(f'the key "{key}" is missing')
    for key, given in table.items():
        with place(key):
            found[key] = readers[key](given)
    return found


def _kept(given: Any) -> Any:
    return given


def _number_readers(holder: HasNumbers) -> dict[str, _Reader]:
    def reader(parameter: Parameter, given: Any) -> Any:
        asks_best = isinstance(holder, Ball) and isinstance(given, str) and given.strip().lower() == OPTIMAL
        return OPTIMAL if asks_best else read_number(parameter, given)

    return {each.name: partial(reader, each) for each in holder.parameters}


def _with_numbers(holder: _Holder, found: dict[str, Any]) -> _Holder:
    for parameter in holder.parameters:
        holder = holder.with_number(parameter.name, found.get(parameter.name))
    return holder


_BALL_OPTIONS: dict[str, _Reader] = {
    "method": partial(_one_of, "method", METHODS),
    "label": _text,
    "start": _pair,
    "schedule": partial(_one_of, "schedule", SCHEDULES),
    "average": partial(_one_of, "average", AVERAGES),
    "hidden": _switch,
}


def _ball(table: Any) -> Ball:
    if "method" not in _table(table):
        others = {each.name: _kept for name in METHODS for each in Ball(name).parameters}
        _read(table, _BALL_OPTIONS | others, ["method"])
    bare = Ball(**_read({"method": table["method"]}, _BALL_OPTIONS))
    numbers = _number_readers(bare)
    for key in table.keys() - numbers.keys():
        if any(key == each.name for name in METHODS for each in Ball(name).parameters):
            raise InputError(f'{bare.method} has no "{key}"; its numbers are {", ".join(numbers)}')
    found = _read(table, _BALL_OPTIONS | numbers)
    return _with_numbers(Ball(**{key: found[key] for key in found.keys() & _BALL_OPTIONS.keys()}), found)


def _region(found: dict[str, Any]) -> Region:
    return Region(*found.get("x", DEFAULT_REGION[:2]), *found.get("y", DEFAULT_REGION[2:])).checked()


def _view(table: Any) -> Region:
    return _region(_read(table, {"x": _pair, "y": _pair}, "xy"))


def _formula(given: Any) -> str:
    try:
        parse(_string(given))
    except InputError as error:
        where = "" if error.position is None else f"character {error.position + 1}: "
        raise InputError(f"{where}{error}") from None
    return str(given)


_TYPED_KEYS: dict[str, _Reader] = {"formula": _formula, "x": _pair, "y": _pair, "parameters": _table}
_DATA_KEYS: dict[str, _Reader] = {
    "data": _string,
    "model": partial(_one_of, "model", MODELS),
    "features": partial(_list, _string, 1, 2),
    "target": _string,
    "standardize": _switch,
}


def _surface(table: Any, table_named: Callable[[str], Work[tables.Table]]) -> Work[SurfaceChoice]:
    if "data" in _table(table):
        found = _read(table, _DATA_KEYS, ["model", "features", "target"])
        return Data((yield from table_named(found.pop("data"))), **found)
    if "formula" in table:
        found = _read(table, _TYPED_KEYS)
        typed = Typed(found["formula"], _region(found))
        with place("parameters"):
            return _with_numbers(typed, _read(found.get("parameters", {}), _number_readers(typed)))
    if "name" not in table:
        others = {each.name: _kept for entry in SURFACES.values() for each in entry.parameters}
        _read(table, dict.fromkeys(["name", *_TYPED_KEYS, *_DATA_KEYS], _kept) | others)
        raise InputError('it needs a "name", a "formula" or "data"')
    built_in = BuiltIn(_one_of("surface", SURFACES, table["name"]))
    return _with_numbers(built_in, _read(table, {"name": _kept} | _number_readers(built_in)))


def _shown(given: Any) -> tuple[str, ...]:
    views = _list(partial(_one_of, "view", keys.VIEWS), 0, 20, given)
    return tuple(view for view in keys.VIEWS if view in views)


_SCENE_KEYS: dict[str, _Reader] = {
    "surface": _kept,
    "balls": partial(_list, _kept, 1, MAX_BALLS),
    "start": _pair,
    "view": _view,
    "show": _shown,
    "panels": partial(_list, partial(_one_of, "panel", keys.MEASURES), 0, 2),
    "selected": partial(_real, Parameter("", "", "", low=1, high=MAX_BALLS, whole=True)),
    "explain": partial(_real, Parameter("", "", "", low=0, high=keys.STEPS.high, whole=True)),
    **dict.fromkeys(["title", "caption", "prompt"], _text),
    **dict.fromkeys(["azimuth", "delta"], partial(_real, keys.COORDINATE)),
    **{
        each.name: partial(_real, each)
        for each in (keys.STEPS, keys.SPEED, keys.SEED, keys.SWARM, keys.TARGET, keys.ELEVATION, keys.ZOOM)
    },
    **dict.fromkeys(["equal_scales", "loglog", "evaluations", "selected_theory_only", "band"], _switch),
    **dict.fromkeys(["results", "card", "tangent", "parabola"], _switch),
}


def _scene(table: Any, table_named: Callable[[str], Work[tables.Table]]) -> Work[Scene]:
    found = _read(table, _SCENE_KEYS, ["surface", "balls"])
    balls = []
    for number, ball in enumerate(found["balls"], 1):
        with place(f"ball {number}"):
            balls.append(_ball(ball))
    if found.get("selected", 1) > len(balls):
        raise InputError(f"selected: there is no ball {found['selected']}")
    with place("surface"):
        surface = yield from _surface(found["surface"], table_named)
        yield from making(surface)
    if "fit" in found.get("show", ()) and not isinstance(surface, Data):
        raise InputError('show: "fit" needs a data surface')
    found |= {"surface": surface, "balls": tuple(balls), "selected": found.get("selected", 1) - 1}
    scene = Scene(**found)
    settings.check(scene)
    return scene


def _format(given: Any) -> None:
    if isinstance(given, bool) or not isinstance(given, int) or given < 1:
        raise InputError(f"must be {FORMAT}, not {quoted(given)}")
    if given > FORMAT:
        raise InputError(f"{given} is newer than this Ballbowl, which reads format {FORMAT}; please upgrade")


_LESSON_KEYS: dict[str, _Reader] = {
    "format": _format,
    "title": _text,
    "notation": partial(_one_of, "notation", keys.NOTATIONS),
    "tables": _table,
    "scene": partial(_list, _kept, 1, MAX_SCENES),
}


def _hint(text: str, complaint: str) -> str:
    """For what a word processor slips into a line, which the eye can't see."""
    match = re.search(r"at line ([0-9]+)", complaint)
    line = text.split("\n")[int(match[1]) - 1] if match else ""
    suspects = {"\xa0": "a no-break space", "“": 'a curly quotation mark in place of "'}
    return "".join(f"; that line holds {name}" for character, name in suspects.items() if character in line)


def lesson_from_text(text: str, folder: Path) -> Work[Lesson]:
    """Paths to data are relative to `folder`."""
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error}{_hint(text, str(error))}") from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply") from None
    # A newer format may have new keys, so it is named before any of them is.
    _read({key: document[key] for key in document.keys() & {"format"}}, _LESSON_KEYS)
    found = _read(document, _LESSON_KEYS, ["format", "scene"])
    carried, loaded = found.get("tables", {}), dict[str, tables.Table]()

    def table_named(name: str) -> Work[tables.Table]:
        if name not in loaded and name in carried:
            with place(f"table {quoted(name)}"):
                loaded[name] = yield from tables.from_text(name, _string(carried[name]), plain=True)
        elif name not in loaded and name not in tables.BUNDLED_DATA:
            loaded[name] = yield from tables.from_file(folder / name.replace("\\", "/"))
        return loaded.get(name) or tables.bundled_table(name)

    scenes = []
    for number, table in enumerate(found["scene"], 1):
        with place(f"scene {number}"):
            scenes.append((yield from _scene(table, table_named)))
        yield number / len(found["scene"])
    return Lesson(tuple(scenes), found.get("title", ""), found.get("notation", "theta"))


def bundled_contents() -> list[tuple[Path, str, list[str]]]:
    """Each bundled lesson's file, title and scene titles, without making its surfaces."""
    documents = {path: tomllib.loads(path.read_text("utf-8")) for path in BUNDLED_LESSONS.values()}
    return [(path, each["title"], [scene["title"] for scene in each["scene"]]) for path, each in documents.items()]


def is_bundled(path: Path) -> bool:
    return path.resolve() in (each.resolve() for each in BUNDLED_LESSONS.values())


def lesson_path(name: str) -> Path:
    """A path, or a bundled lesson's name."""
    path = Path(name)
    if name in BUNDLED_LESSONS and not path.is_file():
        return BUNDLED_LESSONS[name]
    if not (path.suffix or len(path.parts) != 1 or len(name) > 100 or path.exists()):
        raise InputError(f"{name}: no such file, and {unknown('bundled lesson', name, BUNDLED_LESSONS)}")
    return path


def read_lesson(path: Path) -> Work[Lesson]:
    with place(str(path)):
        try:
            text = read_bytes(path).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError("a lesson must be saved as UTF-8 text, and this has another encoding") from None
        return (yield from lesson_from_text(text, path.parent))
