"""Writes the tables of a scene's and a ball's keys into the manual. Run it as `python -m tests.key_tables`."""

import re
from pathlib import Path

from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.keys.declaration import keys_of
from ballbowl_gui.model.lesson_io.toml_values import toml_value
from ballbowl_gui.model.scene import Scene

MANUAL = Path(__file__).parents[1] / "docs" / "lesson-format.md"


def if_absent(declared):
    if declared.is_required:
        return "Required"
    if declared.key.if_absent:
        return declared.key.if_absent
    if declared.written_default in (None, "", ()):
        return "None"
    return f"`{toml_value(declared.written_default)}`"


def table_of(record):
    rows = [f"| `{each.name}` | {each.key.description} | {if_absent(each)} |\n" for each in keys_of(record)]
    return "".join(["| Key | Value | If absent |\n", "|---|---|---|\n", *rows])


def with_current_tables(manual):
    """Replaces the first table under each of the two headings."""
    for heading, record in (("## A scene\n", Scene), ("## A ball\n", Ball)):
        table = re.compile(r"(^\|.*\n)+", re.MULTILINE).search(manual, manual.index(heading))
        manual = manual[: table.start()] + table_of(record) + manual[table.end() :]
    return manual


if __name__ == "__main__":
    MANUAL.write_text(with_current_tables(MANUAL.read_text("utf-8")), "utf-8", newline="\n")
