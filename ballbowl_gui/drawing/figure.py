"""Makes the panels, and gathers their marks."""

from collections.abc import Callable
from dataclasses import replace

from ballbowl_gui.drawing import typeset
from ballbowl_gui.drawing.context import Moment, Panel, RenderContext, RenderOptions
from ballbowl_gui.drawing.layout import layout
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.caption import Caption, latex_of
from ballbowl_gui.drawing.panels.card import Card
from ballbowl_gui.drawing.panels.curves import measuring
from ballbowl_gui.drawing.panels.errors import ErrorPanel
from ballbowl_gui.drawing.panels.fit import FitPanel
from ballbowl_gui.drawing.panels.results import Results
from ballbowl_gui.drawing.panels.slice import slice_panel
from ballbowl_gui.drawing.panels.tuning import TuningPanel
from ballbowl_gui.drawing.placing import LabelAnchors
from ballbowl_gui.drawing.surface import contours
from ballbowl_gui.drawing.surface.panel import SurfacePanel
from ballbowl_gui.drawing.text import SMALL
from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.model.scene import MEASURES
from ballbowl_gui.model.simulation import Simulation

PRESENTING_HEIGHT = SMALL / 0.025
"""The figure's height in its own units when presenting, so that the smallest label is 2.5% of the screen."""
_PANELS: dict[str, Callable[[RenderContext, Box], Panel]] = {
    "surface": SurfacePanel,
    "fit": FitPanel,
    "slice": slice_panel,
    "map": TuningPanel,
    "card": Card,
    "results": Results,
    "caption": Caption,
}
"""Every kind but the error panels, which are named for their measures."""


def _panel(name: str, context: RenderContext, boxes: dict[str, Box]) -> Panel:
    if name in _PANELS:
        return _PANELS[name](context, boxes[name])
    lowest = [each for each in boxes if each in MEASURES][-1]
    return ErrorPanel(context, boxes[name], Measure(name), has_x_title=name == lowest)


def _filling_caches(name: str, context: RenderContext, box: Box) -> Work[None]:
    """Fills, a slice at a time, the caches that a panel reads as soon as it is made."""
    landscape = context.simulation.landscape
    if name in MEASURES:
        yield from measuring(context, Measure(name))
    elif name == "surface" and contours.is_costly(landscape):
        flat = SurfacePanel(replace(context, options=replace(context.options, tilt=0.0)), box)
        yield from contours.sampling(landscape, flat.region, context.options.draft)


class Figure:
    """The whole picture of one simulation. `previous` is the figure that it replaces."""

    def __init__(self, simulation: Simulation, options: RenderOptions, previous: "Figure | None" = None) -> None:
        self.simulation, self.options = simulation, options
        self._anchors: LabelAnchors = previous._anchors if previous and options.dragging else LabelAnchors()
        self.panels: dict[str, Panel] = {}
        if previous:
            previous.release()
        self._context: RenderContext | None = None
        self._latex = latex_of(simulation.scene, options)
        self.lacks_maths = False
        """Whether some of the caption's maths was not yet typeset when it was laid out."""

    @property
    def surface(self) -> SurfacePanel | None:
        panel = self.panels.get("surface")
        return panel if isinstance(panel, SurfacePanel) else None

    def marking(self, moment: Moment) -> Work[list[Mark]]:
        """The marks for what has been computed so far. The simulation must not be worked on meanwhile."""
        self.simulation.playhead = moment.position
        results = yield from self.simulation.summing_up(moment.position + 1)
        if ghost := self.options.ghost:
            yield from ghost.summing_up(ghost.horizon)
        if not self._context or self._context.results != results or (self.lacks_maths and self._maths_is_ready()):
            yield from self._laying_out(RenderContext(self.simulation, results, self.options, self._anchors))
        marks = []
        for panel in self.panels.values():
            marks += panel.marks(moment)
            yield 0.0
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        return finish(self.marking(moment))

    def _maths_is_ready(self) -> bool:
        return typeset.are_ready(self._latex)

    def _laying_out(self, context: RenderContext) -> Work[None]:
        for ball in context.visible_balls:
            _ = ball.result.theory  # kept once worked out, which can take a pass over the run
            yield 0.0
        lacks_maths = not self._maths_is_ready()
        boxes, panels = layout(context), {}
        yield 0.0
        for name, box in boxes.items():
            yield from _filling_caches(name, context, box)
            panels[name] = _panel(name, context, boxes)
            yield 0.0
            yield from panels[name].preparing()
        self.release()
        self._context, self.panels, self.lacks_maths = context, panels, lacks_maths

    def release(self) -> None:
        """Lets its runs be freed at once, when it is no longer wanted."""
        for panel in self.panels.values():
            panel.release()

    def finished_marks(self, moment: Moment) -> Work[list[Mark]]:
        """The marks once everything that they show has been computed."""
        yield from self.simulation.completing()
        if ghost := self.options.ghost:
            while ghost.reached < ghost.horizon:
                ghost.work_until(0)
                yield 0.0
        while not self._context and not self._maths_is_ready():
            typeset.catch_up()
            yield 0.0
        while True:
            misses = typeset.misses()
            marks = yield from self.marking(moment)
            if not self.simulation.busy and typeset.misses() == misses:
                return marks
            typeset.catch_up()
            yield from self.simulation.completing()
