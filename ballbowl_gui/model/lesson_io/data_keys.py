"""The keys of a data surface, read and written."""

from collections.abc import Callable
from dataclasses import asdict, fields
from functools import partial

from ballbowl_gui.errors import InputError, quoted
from ballbowl_gui.jobs import Work
from ballbowl_gui.model.data import Data, Model, Scaling
from ballbowl_gui.model.keys.readers import (
    Reader,
    Toml,
    TomlTable,
    read_choice,
    read_keys,
    read_list,
    read_string,
    read_switch,
)
from ballbowl_gui.model.lesson_io.penalty_keys import PENALTY_KEYS
from ballbowl_gui.model.tables import Layout, Table

TableNamed = Callable[[str, Layout], Work[Table]]
"""Finds the table that a lesson names, and reads it by the stated parts of its layout."""


def _read_row(least: int, given: Toml) -> int:
    if isinstance(given, bool) or not isinstance(given, int) or given < least:
        raise InputError(f"must be a row's number, from {least}, not {quoted(given)}")
    return given


def _read_delimiter(given: Toml) -> str:
    if len(read_string(given)) != 1 or given.isalnum() or given in '"\r\n':
        raise InputError(f'must be one character, such as ",", ";", "\\t" or " ", not {quoted(given)}')
    return str(given)


def _read_decimal(given: Toml) -> str:
    if given not in (".", ","):
        raise InputError(f'must be "." or ",", not {quoted(given)}')
    return str(given)


DATA_KEYS: dict[str, Reader] = {
    "data": read_string,
    "model": partial(read_choice, "model", tuple(Model)),
    "features": partial(read_list, read_string, 1, 2),
    "target": read_string,
    "standardize": read_switch,
    "min_max": read_switch,
    "intercept": read_switch,
    "sheet": read_string,
    "delimiter": _read_delimiter,
    "header_row": partial(_read_row, 0),
    "first_row": partial(_read_row, 1),
    "last_row": partial(_read_row, 1),
    "decimal": _read_decimal,
    **PENALTY_KEYS,
}


def _check_intercept(feature_count: int, intercept: bool) -> None:
    """A surface has two parameters, so the number of features decides whether one of them is an intercept."""
    if feature_count == 1 and not intercept:
        raise InputError("intercept: one feature is always fitted with an intercept; remove this key")
    if feature_count == 2 and intercept:
        raise InputError(
            "two features and an intercept are three parameters, and a surface has two; write intercept = false"
        )


def read_data(surface: Toml, table_named: TableNamed) -> Work[Data]:
    found = read_keys(surface, DATA_KEYS, ["data", "model", "features", "target"])
    _check_intercept(len(found["features"]), found.get("intercept", True))
    standardize, min_max = found.get("standardize", False), found.get("min_max", False)
    if standardize and min_max:
        raise InputError("standardize and min_max are two ways to scale the features; keep one")
    stated = Layout(**{part.name: found.get(part.name) for part in fields(Layout)})
    table = yield from table_named(found["data"], stated)
    return Data(table, found["model"], found["features"], found["target"], standardize, min_max)


def data_keys(data: Data, name: str, linked: bool) -> TomlTable:
    """A linked file may grow, so only the stated parts of its layout are written, and never the worked-out ones."""
    columns = [*data.features, data.target]
    if not linked:  # a carried table has only the columns in use, so "Column 3" might no longer be the third
        columns = [data.table.names[data.table.index(column)] for column in columns]
    keys: TomlTable = {
        "data": name,
        "model": data.model,
        "features": columns[:-1],
        "target": columns[-1],
        "standardize": data.standardize,
    }
    if data.scaling is Scaling.MIN_MAX:
        keys["min_max"] = True
    if len(data.features) == 2:
        keys["intercept"] = False
    if linked:
        keys |= {part: value for part, value in asdict(data.table.stated).items() if value is not None}
    return keys
