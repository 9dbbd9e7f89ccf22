"""Lays the panels out, and gathers their marks."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from ballbowl_gui.drawing import typeset
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.caption import Caption, caption_height
from ballbowl_gui.drawing.panels.card import Card, card_height
from ballbowl_gui.drawing.panels.errors import ErrorPanel
from ballbowl_gui.drawing.panels.fit import FitPanel
from ballbowl_gui.drawing.panels.results import Results, results_height
from ballbowl_gui.drawing.panels.slice import SlicePanel
from ballbowl_gui.drawing.panels.tuning import TuningPanel
from ballbowl_gui.drawing.setting import Moment, Panel, Setting, Sitting
from ballbowl_gui.drawing.surface.panel import SurfacePanel
from ballbowl_gui.drawing.text import SMALL
from ballbowl_gui.jobs import Work
from ballbowl_gui.model.scene import MEASURES, Scene
from ballbowl_gui.model.simulation import Simulation

PRESENTING_HEIGHT = SMALL / 0.025
"""The figure's height in its own units when presenting, so that the smallest label is 2.5% of the screen."""
_MARGIN, _GAP = 14, 10
_VIEW_HEIGHT, _ERRORS_HEIGHT = 200, 120
"""What each needs to be comfortable. The card gives way first, and an error panel only when it is squeezed."""
_Maker = Callable[[Sitting, Box], Panel]
_VIEWS: dict[str, _Maker] = {"fit": FitPanel, "slice": SlicePanel, "map": TuningPanel}
_OTHERS: dict[str, _Maker] = {"surface": SurfacePanel, "card": Card, "results": Results}


def measures_of(scene: Scene) -> list[str]:
    """With no minimum to measure to, the gradient norm and J stand in."""
    if scene.ground.minima:
        return list(dict.fromkeys(scene.panels))
    return ["gradient", "value"][: len(scene.panels)] if set(scene.panels) != {"value"} else ["value"]


def _maker(name: str, names_x: bool = True) -> _Maker:
    return _VIEWS.get(name) or _OTHERS.get(name) or partial(ErrorPanel, measure=name, names_x=names_x)


def _side_column(sitting: Sitting, column: Box, with_card: bool) -> dict[str, Box]:
    """The views that are on, then as many error panels as have room, then the card if it has room."""
    views = [view for view in _VIEWS if view in sitting.scene.show]
    measures = measures_of(sitting.scene)
    if views and sitting.scene.target and "gap" in measures:
        measures = ["gap"]
    measures = measures[: 1 if views else 2]
    card = card_height(sitting, column.width) + _GAP if with_card else 0
    if (
        column.height - card < len(views) * _VIEW_HEIGHT + _ERRORS_HEIGHT * bool(measures)
        and not sitting.setting.walking
    ):
        card = 0
    while len(measures) > (not views) and column.height - card < 0.7 * (
        len(views) * _VIEW_HEIGHT + len(measures) * _ERRORS_HEIGHT
    ):
        measures.pop()
    weights = {view: 1.1 if view == "fit" else 1.55 for view in views} | dict.fromkeys(measures, 1.0)
    room = column.height - card - _GAP * (len(weights) - 1) - 17 * bool(measures)
    boxes, top = {}, column.top
    for name, weight in weights.items():
        height = room * weight / sum(weights.values()) + 17 * (name in measures[-1:])
        boxes[name] = Box(column.left, top, column.right, top + max(height, 1))
        top += height + _GAP
    return boxes | ({"card": column._replace(top=column.bottom - card + _GAP)} if card else {})


def _layout(sitting: Sitting) -> dict[str, Box]:
    setting, scene = sitting.setting, sitting.scene
    page = Box(0, 0, setting.width, setting.height).inset(_MARGIN, _MARGIN - 4, _MARGIN, _MARGIN - 4)
    with_card = ((scene.card and not scene.results) or setting.walking) and not setting.only
    has_side = not setting.only and bool(scene.panels or _VIEWS.keys() & set(scene.show))
    split = page.right - min(max(0.42 * page.width, 385), 0.5 * page.width)
    boxes, bottom = {}, page.bottom
    if with_card and not has_side:
        boxes["card"] = Box(split, bottom - card_height(sitting, page.right - split), page.right, bottom)
    # A caption for a hall takes the whole width; otherwise it sits under the surface.
    wide = not boxes and (setting.presenting or scene.results or not has_side)
    right = page.right if wide else split - _GAP
    if setting.caption and (height := min(caption_height(sitting, right - page.left), page.height / 2)):
        boxes["caption"] = Box(page.left, bottom - height, right, bottom)
    bottom = min((box.top - 4 for box in boxes.values()), default=bottom)
    if scene.results and not setting.only:
        top = max(bottom - results_height(sitting), page.top + 60)
        boxes["results"] = Box(page.left, top, page.right, bottom)
        bottom = top - 4
    if not has_side:
        return {setting.only or "surface": page._replace(bottom=bottom)} | boxes
    side = _side_column(sitting, Box(split, page.top, page.right, bottom if wide else page.bottom), with_card)
    return {"surface": Box(page.left - 6, page.top, split - _GAP, bottom)} | side | boxes


class Figure:
    def __init__(self, simulation: Simulation, setting: Setting, previous: "Figure | None" = None) -> None:
        self.simulation, self.setting = simulation, setting
        self._places: dict[Hashable, Any] = previous._places if previous and setting.hurried else {}
        self.panels: dict[str, Panel] = {}
        if previous:
            previous.release()
        self._sitting: Sitting | None = None

    @property
    def surface(self) -> SurfacePanel | None:
        panel = self.panels.get("surface")
        return panel if isinstance(panel, SurfacePanel) else None

    def marks(self, moment: Moment) -> list[Mark]:
        self.simulation.playhead = moment.position
        results = self.simulation.results(moment.position + 1)
        if not self._sitting or self._sitting.results != results:
            self._sitting = sitting = Sitting(self.simulation, results, self.setting, self._places)
            self.release()
            boxes = _layout(sitting)
            last = [name for name in boxes if name in MEASURES][-1:]
            self.panels = {
                name: (Caption if name == "caption" else _maker(name, name in last))(sitting, box)
                for name, box in boxes.items()
            }
        return [mark for panel in self.panels.values() for mark in panel.marks(moment)]

    def release(self) -> None:
        for panel in self.panels.values():
            panel.release()

    def finished_marks(self, moment: Moment) -> Work[list[Mark]]:
        """The marks once everything that they show has been computed."""
        yield from self.simulation.completing()
        while True:
            marks = self.marks(moment)
            if not (self.simulation.busy or typeset.is_behind()):
                return marks
            typeset.catch_up()
            yield from self.simulation.completing()
