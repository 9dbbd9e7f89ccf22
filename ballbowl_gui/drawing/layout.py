"""Decides which panels there is room for, and gives each its box."""

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.panels.caption import SHORT_SHARE, fitted_words, is_short
from ballbowl_gui.drawing.panels.card import card_height
from ballbowl_gui.drawing.panels.errors import X_TITLE_HEIGHT
from ballbowl_gui.drawing.panels.results import results_height
from ballbowl_gui.maths.analysis.measures import Measure

_MARGIN, _GAP = 14, 10
_VIEW_WEIGHTS = {"fit": 1.1, "slice": 1.55, "map": 1.55}
"""The views that go in the side column, with their heights against an error panel's."""
_SEARCH_WEIGHT, _SEARCH_EXTRA = 2.6, 40
"""A search's slice has more to show: its own weight, and the further height that it needs."""
_VIEW_HEIGHT, _ERRORS_HEIGHT = 200, 120
"""What each needs to be comfortable. The card gives way first, and an error panel only when it is squeezed."""
_SQUEEZED = 0.7
"""As a share of the comfortable height."""
_COLUMN_SHARE, _COLUMN_WIDTH = 0.42, 385
"""The side column takes the larger of these, up to half of the page."""


def _measures_of(context: RenderContext) -> list[Measure]:
    """With no minimum to measure to, the gradient norm and J stand in."""
    asked = [Measure(name) for name in context.scene.panels]
    if context.has_minimum or set(asked) == {Measure.VALUE}:
        return list(dict.fromkeys(asked))
    if Measure.LEAST_GRADIENT in asked:
        return list(dict.fromkeys(Measure.VALUE if each in (Measure.DISTANCE, Measure.GAP) else each for each in asked))
    return [Measure.GRADIENT, Measure.VALUE][: len(asked)]


def _comfortable_height(views: int, error_panels: int) -> float:
    return views * _VIEW_HEIGHT + error_panels * _ERRORS_HEIGHT


def _tells_a_search(context: RenderContext) -> bool:
    """Its walk-through speaks of what only the slice shows, so that takes the side column for the while."""
    return context.options.in_walkthrough and context.selected.searches


def _side_column(context: RenderContext, column: Box, with_card: bool, is_cramped: bool) -> dict[str, Box]:
    """The views that are on, then as many error panels as have room, then the card if it has room.

    Where a long caption cramps the column, the card gives way to the second error panel too.
    """
    views = [view for view in _VIEW_WEIGHTS if view in context.scene.show]
    measures = _measures_of(context)
    if views and context.scene.target and Measure.GAP in measures:
        measures = [Measure.GAP]
    if _tells_a_search(context):
        views, measures = ["slice"], []
    fewest, most = (0, 1) if views else (1, 2)
    measures = measures[:most]

    card = card_height(context, column.width) + _GAP if with_card else 0
    ahead_of_card = measures if is_cramped else measures[:1]
    shows_search = "slice" in views and context.selected.searches
    has_room_for_card = column.height - card - (_SEARCH_EXTRA if shows_search else 0) >= _comfortable_height(
        len(views), len(ahead_of_card)
    )
    if not (has_room_for_card or context.options.in_walkthrough):
        card = 0
    while len(measures) > fewest and column.height - card < _SQUEEZED * _comfortable_height(len(views), len(measures)):
        measures.pop()

    weights = {name: _VIEW_WEIGHTS.get(name, 1.0) for name in (*views, *measures)}
    if shows_search:
        weights["slice"] = _SEARCH_WEIGHT
    room = column.height - card - _GAP * (len(weights) - 1) - (X_TITLE_HEIGHT if measures else 0)
    boxes, top = {}, column.top
    for name, weight in weights.items():
        height = room * weight / sum(weights.values())
        if measures and name == measures[-1]:
            height += X_TITLE_HEIGHT
        boxes[name] = Box(column.left, top, column.right, top + max(height, 1))
        top += height + _GAP
    if card:
        boxes["card"] = column._replace(top=column.bottom - card + _GAP)
    return boxes


def layout(context: RenderContext) -> dict[str, Box]:
    """Each panel's box by its name, in the order in which they are drawn."""
    options, scene = context.options, context.scene
    page = Box(0, 0, options.width, options.height).inset(_MARGIN, _MARGIN - 4, _MARGIN, _MARGIN - 4)
    wants_card = (scene.card and not scene.results) or options.in_walkthrough
    with_card = wants_card and not options.only
    has_views = bool(_VIEW_WEIGHTS.keys() & set(scene.show)) or _tells_a_search(context)
    has_side = not options.only and (bool(scene.panels) or has_views)
    split = page.right - min(max(_COLUMN_SHARE * page.width, _COLUMN_WIDTH), page.width / 2)
    card_is_below = with_card and not has_side

    # What runs along the foot of the page comes first, and the plots take the rest.
    boxes = {}
    # A long caption, or one for a hall, takes the whole width; otherwise it sits under the surface.
    is_wide = not card_is_below and (options.presenting or scene.results or not has_side)
    if options.caption:
        is_wide = is_wide or not is_short(context, split - _GAP - page.left)
        right = page.right if is_wide else split - _GAP
        if height := fitted_words(context, right - page.left).height:
            boxes["caption"] = Box(page.left, page.bottom - height, right, page.bottom)
    if card_is_below:
        bottom = boxes["caption"].top - 4 if is_wide else page.bottom
        boxes["card"] = Box(split, bottom - card_height(context, page.right - split), page.right, bottom)
    bottom = min((box.top - 4 for box in boxes.values()), default=page.bottom)
    if scene.results and not options.only:
        top = max(bottom - results_height(context), page.top + 60)
        boxes["results"] = Box(page.left, top, page.right, bottom)
        bottom = top - 4

    if not has_side:
        return {options.only or "surface": page._replace(bottom=bottom)} | boxes
    column = Box(split, page.top, page.right, bottom if is_wide else page.bottom)
    is_cramped = "caption" in boxes and boxes["caption"].height > SHORT_SHARE * options.height
    side = _side_column(context, column, with_card, is_cramped)
    return {"surface": Box(page.left - 6, page.top, split - _GAP, bottom)} | side | boxes
