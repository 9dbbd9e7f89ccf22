"""Reads a column's cells as numbers in any common spelling, or as two classes."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ballbowl_gui.errors import InputError, quoted
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.basics import Array
from ballbowl_gui.model.numbers import as_typed

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "-", "--", "–", "—", ".", "missing"}
_TIDY = str.maketrans("−", "-", "$€£¥")


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{grouping} \xa0\u202f'’][0-9]{{3}})+|[0-9]+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", \xa0\u202f'’"), ",": str.maketrans(",", ".", ". \xa0\u202f'’")}


@dataclass(frozen=True)
class Column:
    values: Array
    """NaN where a value is missing."""
    classes: tuple[str, ...] = ()
    """For a column of words: the one that is 0, then the one that is 1."""

    def texts(self, rows: slice) -> list[str]:
        return [
            "" if math.isnan(value) else self.classes[int(value)] if self.classes else as_typed(value)
            for value in self.values[rows].tolist()
        ]


def _marks(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number."""
    tidy = cell.translate(_TIDY).strip()
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(tidy)]


def is_number(cell: str) -> bool:
    return bool(_marks(cell))


def kind_of(cell: str) -> str:
    return "missing" if cell.strip().casefold() in _MISSING else "number" if is_number(cell) else "text"


def looks_numeric(cells: Sequence[str]) -> bool:
    kinds = [kind_of(cell) for cell in cells]
    return kinds.count("number") > kinds.count("text")


def decimal_mark(cells: Iterable[str]) -> str:
    """What the cells that can be read only one way agree on, or ""."""
    seen = {marks[0] for cell in cells if len(marks := _marks(cell)) == 1}
    return seen.pop() if len(seen) == 1 else ""


def _classes(cells: list[str]) -> Column:
    spelt = {cell: " ".join(unicodedata.normalize("NFKC", cell).split()) for cell in set(cells)}
    words = {word.casefold(): word for word in sorted(spelt.values()) if word.casefold() not in _MISSING}
    if len(words) > 2:
        examples = ", ".join(map(quoted, list(words.values())[:3]))
        raise InputError(f"holds {len(words):,} different words ({examples}), not numbers or two classes")
    order = sorted(words)
    code = {cell: order.index(key) if (key := word.casefold()) in words else np.nan for cell, word in spelt.items()}
    return Column(np.array([code[cell] for cell in cells], dtype=float), tuple(words[key] for key in order))


def _number(cell: str, mark: str, row: int) -> float:
    tidy = cell.translate(_TIDY).strip()
    marks = [mark] if mark and _SPELLINGS[mark].fullmatch(tidy) else _marks(cell)
    if not marks and kind_of(cell) == "missing":
        return math.nan
    readings = {float(tidy.translate(_TO_PLAIN[each])) for each in marks}
    if len(readings) > 1:
        options = " or ".join(map(as_typed, sorted(readings)))
        problem = f"is ambiguous: it could be {options}. Save it with decimal points and no thousands marks"
    elif not readings or not math.isfinite(max(readings)) or abs(max(readings)) > 1e50:
        problem = "is too large" if readings else "is not a number"
    elif mark and mark not in marks:
        problem = f'mixes decimal marks: the other numbers use "{mark}"'
    else:
        return readings.pop()
    raise InputError(f"{quoted(cell)} in data row {row:,} {problem}")


def read(cells: list[str], file_mark: str) -> Work[Column]:
    sample = [cell for cell in cells[:: max(1, len(cells) // 500)] if kind_of(cell) != "missing"]
    if sample and not looks_numeric(sample):
        return _classes(cells)
    mark = decimal_mark(sample) or file_mark
    values = np.empty(len(cells))
    for first in range(0, len(cells), 2_000):
        block = cells[first : first + 2_000]
        values[first : first + 2_000] = [_number(cell, mark, row) for row, cell in enumerate(block, first + 1)]
        yield first / len(cells)
    return Column(values)
