"""The words that go with a step's arrows and spots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.text import LABEL, draw_tag, rich, tag_size
from ballbowl_gui.maths.arrays import Array

_GAPS = (8, 26)
_FAR_COST = 30
"""A label stands further off only to avoid covering this much."""


class Label(NamedTuple):
    words: str
    colour: str
    spots: Sequence[Array]
    """The places on the screen that it may stand beside, best first."""


def draw_labels(
    painter: QPainter, context: RenderContext, labels: list[Label], room: Box, taken: list[Box], shafts: Array
) -> None:
    ink = placing.spread_along(shafts, 120)
    for words, colour, spots in labels:
        text = rich(context.notated(words), LABEL, bold=True)
        places = [(gap, spot, side) for gap in _GAPS for spot in spots for side in placing.SIDES]
        candidates = [placing.beside(spot.tolist(), tag_size(text), gap, side) for gap, spot, side in places]
        penalties = np.array([0 if gap == _GAPS[0] else _FAR_COST for gap, _, _ in places])
        taken.append(candidates[placing.clearest(candidates, room, taken, ink, penalties)].moved_into(room))
        draw_tag(painter, taken[-1], text, colour, context.theme)
