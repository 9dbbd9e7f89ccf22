"""A key of a lesson is declared once, on the dataclass field that holds its value:

    loglog: Annotated[bool, Key("Whether the panels' step axis is logarithmic", read_switch)] = False

The field gives the key's name and default. Reading, saving and the tables of docs/lesson-format.md all follow from it.
"""

from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Any, NamedTuple

from ballbowl_gui.model.keys.readers import Reader, Toml, as_given, read_keys


@dataclass(frozen=True)
class Key:
    """How one key is described, read and written. Saving leaves it out when it has its default, unless told here."""

    description: str
    """One line of Markdown, for the manual."""
    read: Reader
    """Checks the file's value, and returns the field's."""
    write: Callable[[Any], Toml] = as_given
    """From the field's value back to the file's."""
    if_absent: str = ""
    """What a default of None stands for, for the manual."""
    always_written: bool = False
    written_with: str | None = None
    """It is written whenever this view is shown, as every number that shapes the picture is spelled out."""


def listed_options(names: Iterable[str]) -> str:
    """As the manual lists them."""
    return ", ".join(f'`"{name}"`' for name in names)


class DeclaredKey(NamedTuple):
    """A key, with the name and default of its field."""

    name: str
    default: object
    key: Key

    @property
    def is_required(self) -> bool:
        return self.default is MISSING

    @property
    def written_default(self) -> Toml:
        """The default as a file would have it, or None if a file can't say it."""
        return None if self.is_required or self.default is None else self.key.write(self.default)


@cache
def keys_of(record: type) -> tuple[DeclaredKey, ...]:
    """The keys that a dataclass declares, in the order in which they are written."""
    return tuple(
        DeclaredKey(each.name, each.default, annotation)
        for each in fields(record)
        for annotation in getattr(each.type, "__metadata__", ())
        if isinstance(annotation, Key)
    )


def readers_of(record: type) -> dict[str, Reader]:
    return {each.name: each.key.read for each in keys_of(record)}


def read_declared(record: type, table: Toml, others: dict[str, Reader] | None = None) -> dict[str, Any]:
    """The checked values of a table that may hold the record's keys and any `others`."""
    required = [each.name for each in keys_of(record) if each.is_required]
    return read_keys(table, readers_of(record) | (others or {}), required)


def written_keys(record: object, shown_views: tuple[str, ...] = ()) -> dict[str, Toml]:
    """What saving writes of a record. Keys that are written only because their view is shown come last."""
    written, for_views = {}, {}
    for name, default, key in keys_of(type(record)):  # type: ignore[arg-type]
        value = getattr(record, name)
        if key.always_written or value != default:
            written[name] = key.write(value)
        elif key.written_with in shown_views:
            for_views[name] = key.write(value)
    return written | for_views
