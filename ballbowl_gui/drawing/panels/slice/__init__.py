"""The slice: J along one line through the selected ball."""

from ballbowl_gui.drawing.context import Panel, RenderContext
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.panels.slice.search import SearchSlice
from ballbowl_gui.drawing.panels.slice.taylor import TaylorSlice


def slice_panel(context: RenderContext, box: Box) -> Panel:
    return (SearchSlice if context.selected.searches else TaylorSlice)(context, box)
