"""LaTeX as vector outlines. It takes some 20 ms a formula, so the window asks for it between frames."""

import re
import warnings
from collections import OrderedDict
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZE = 24
_MOST_KEPT = 96
_MACROS = re.compile(r"\\(def|let|(re)?new|provide|Declare|href|includegraphics)")
_Request = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Formula:
    """Its lengths are for type of size 1."""

    renderer: QSvgRenderer
    width: float
    ascent: float
    height: float

    def draw(self, painter: QPainter, x: float, baseline: float, size: float) -> None:
        self.renderer.render(painter, QRectF(x, baseline - self.ascent * size, self.width * size, self.height * size))


_done: OrderedDict[_Request, Formula | None] = OrderedDict()
_waiting: dict[_Request, None] = {}


def _typeset(latex: str, colour: str) -> Formula | None:
    import ziamath

    ziamath.config.svg2 = False  # Qt can't draw SVG 2's symbols
    if len(latex) > 1_500 or _MACROS.search(latex):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            svg = ziamath.Latex(latex, size=_SIZE, color=colour).svg()
    except Exception:  # anyone's LaTeX can fail in any way, and is then shown as it was typed
        return None
    # Left unsaid, the outline comes out thick and black in SVG and PDF.
    svg = re.sub(r'fill="([^"]*)"', r'fill="\1" stroke="\1" stroke-width="0.25"', svg)
    renderer = QSvgRenderer(QByteArray(svg.encode("utf-8", "replace")))
    view = renderer.viewBoxF()
    if not (renderer.isValid() and 0 < view.height() < 8 * _SIZE):
        return None
    return Formula(renderer, view.width() / _SIZE, -view.top() / _SIZE, view.height() / _SIZE)


def typeset(latex: str, colour: str) -> Formula | None:
    """None if it is not LaTeX that we can set."""
    request = latex, colour
    if request not in _done:
        _done[request] = _typeset(*request)
        if len(_done) > _MOST_KEPT:
            _done.popitem(last=False)
    _done.move_to_end(request)
    _waiting.pop(request, None)
    return _done[request]


def typeset_soon(latex: str, colour: str) -> Formula | None:
    """None until `catch_up` has got to it."""
    if (latex, colour) not in _done:
        _waiting[latex, colour] = None
    return _done.get((latex, colour))


def has_begun() -> bool:
    return bool(_done)


def is_behind() -> bool:
    return bool(_waiting)


def catch_up() -> None:
    """Sets the formula that was asked for last."""
    if _waiting:
        typeset(*_waiting.popitem()[0])
