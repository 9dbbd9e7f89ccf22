"""Wrapped text. In a caption, what stands between dollar signs is typeset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.text import plain, printable, width_of
from ballbowl_gui.drawing.typeset import Formula, typeset

# As in Markdown, so that "$5 or $6" stays text.
_MATHS = re.compile(r"\$([^\s$](?:[^$]{0,200}[^\s$])?)\$(?![0-9])")
_MATHS_SIZE = 1.12
_Piece = str | Formula


@dataclass(frozen=True)
class Paragraph:
    lines: tuple[tuple[_Piece, ...], ...]
    size: int
    colour: str

    @property
    def leading(self) -> float:
        return 1.32 * self.size

    @property
    def height(self) -> float:
        return len(self.lines) * self.leading

    def draw(self, painter: QPainter, left: float, top: float) -> None:
        for row, line in enumerate(self.lines):
            x, middle = left, top + (row + 0.5) * self.leading
            for piece in line:
                if isinstance(piece, Formula):
                    piece.draw(painter, x, middle + 0.36 * self.size, _MATHS_SIZE * self.size)
                else:
                    indent = width_of(" ", self.size) * piece.startswith(" ")
                    plain(piece.strip(), self.size).draw(painter, x + indent, middle, self.colour)
                x += _width(piece, self.size)


def _width(piece: _Piece, size: int) -> float:
    return piece.width * _MATHS_SIZE * size if isinstance(piece, Formula) else width_of(piece, size)


def _pieces(text: str, colour: str, maths: bool, longest: int) -> Iterator[_Piece]:
    for index, part in enumerate(_MATHS.split(text) if maths else [text]):
        formula = typeset(rf"\textstyle {part}", colour) if index % 2 else None
        yield from ([formula] if formula else re.findall(rf" ?\S{{1,{longest}}}| ", f"${part}$" if index % 2 else part))


@lru_cache(maxsize=32)
def paragraph(text: str, size: int, colour: str, width: float, most_lines: int, maths: bool = False) -> Paragraph:
    lines: list[list[_Piece]] = []
    used = width
    for piece in _pieces(" ".join(printable(text).split()), colour, maths, max(1, int(width / size))):
        if not lines or (used + _width(piece, size) > width and piece not in set(".,;:")):
            if len(lines) == most_lines:
                lines[-1].append("…")
                break
            lines.append([])
            piece, used = piece.lstrip() if isinstance(piece, str) else piece, 0
        used += _width(piece, size)
        if isinstance(piece, str) and lines[-1] and isinstance(lines[-1][-1], str):
            lines[-1][-1] += piece
        else:
            lines[-1].append(piece)
    return Paragraph(tuple(map(tuple, lines)), size, colour)
