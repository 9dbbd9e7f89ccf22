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

_GAP_COSTS = {8: 0, 26: 12, 46: 60}
"""How far off a label may stand, and how much it must avoid covering to go that far."""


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
        places = [(gap, spot, side) for gap in _GAP_COSTS for spot in spots for side in placing.SIDES]
        candidates = [placing.beside(spot.tolist(), tag_size(text), gap, side) for gap, spot, side in places]
        penalties = np.array([_GAP_COSTS[gap] for gap, _, _ in places])
        taken.append(candidates[placing.clearest(candidates, room, taken, ink, penalties)].moved_into(room))
        draw_tag(painter, taken[-1], text, colour, context.theme)
