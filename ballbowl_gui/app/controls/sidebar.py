"""The left column: the surface, then the balls."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QScrollArea

from ballbowl_gui.app.controls.ball_list import BallList
from ballbowl_gui.app.controls.fields import NumberControl
from ballbowl_gui.app.controls.parts import STRETCH, column, holder
from ballbowl_gui.app.controls.surface_box import SurfaceBox
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.style import px
from ballbowl_gui.model.numbers import Number, value_of
from ballbowl_gui.model.scene import SWARM, Scene, View
from ballbowl_gui.model.studies import swarm_size


class Sidebar(QScrollArea):
    """Scrolls to keep the selected ball in view."""

    def __init__(self, document: Document, surface: SurfaceBox, balls: BallList) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._document, self.surface, self.balls = document, surface, balls
        self.swarm = NumberControl(SWARM, self._set_swarm)
        self._selected = 0
        layout = column(surface, self.swarm, balls, STRETCH, spacing=8)
        layout.setContentsMargins(px(10), px(7), px(10), px(4))
        self.setWidget(holder(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(px(268))
        balls.unfolded.connect(self._reveal_soon)

    def _set_swarm(self, number: Number | None, gesture: Hashable) -> None:
        self._document.edit(replace(self._document.scene, swarm=int(value_of(number or Scene.swarm))), gesture)

    def refresh(self) -> None:
        scene = self._document.scene
        self.surface.refresh()
        self.balls.refresh()
        self.swarm.setVisible(View.SWARM in scene.show)
        self.swarm.show_number(swarm_size(scene), swarm_size(scene))
        if scene.selected != self._selected:
            self._selected = scene.selected
            self._reveal_soon()

    def _reveal_soon(self) -> None:
        QTimer.singleShot(0, self, self._reveal_selected)  # once its controls have been shown

    def _reveal_selected(self) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.ensureWidgetVisible(self.balls.rows[self._selected], 0, px(20))
