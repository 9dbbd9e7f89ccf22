"""A row for each ball, saying how it fares. The selected row opens to show its controls."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy, QWidget

from ballbowl_gui.app.command_names import Actions, CommandName
from ballbowl_gui.app.controls.add_menu import AddMenu
from ballbowl_gui.app.controls.ball_controls import BallControls
from ballbowl_gui.app.controls.ball_layout import Layout, layout_for
from ballbowl_gui.app.controls.parts import STRETCH, button, column, describe, discard, finish_typing, label, row
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.style import Style, icon, px
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.strokes import solid
from ballbowl_gui.drawing.text import plain
from ballbowl_gui.drawing.theme import BallStyle, ball_styles
from ballbowl_gui.model.result import Result


class BallSummary(QAbstractButton):
    """A ball's marker, name and status. Clicking it selects the ball."""

    def __init__(self) -> None:
        super().__init__()
        self.ball_style = BallStyle("#000000", "#000000", "circle")
        self.name, self.status, self.is_alarming = "", "", False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def sizeHint(self) -> QSize:
        return QSize(px(100), px(33))

    def show_ball(self, style: BallStyle, name: str, status: str, alarming: bool) -> None:
        if (style, name, status) != (self.ball_style, self.name, self.status):
            self.ball_style, self.name, self.status, self.is_alarming = style, name, status, alarming
            describe(self, f"{name[:80]}: {status}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, zoom = Style.theme, Style.zoom or 1
        room = self.width() / zoom - 22
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), solid(theme.grid if self.hasFocus() else theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            draw_marker(painter, 9, 16.5, self.ball_style, 6, theme.paper)
            plain(self.name, 13, True, room - 44).draw(painter, 22, 8.5, theme.ink)
            plain(self.status, 12, room=room).draw(
                painter, 22, 24.5, theme.warning if self.is_alarming else theme.quiet
            )


class BallRow(QFrame):
    def __init__(self, document: Document, index: int, remove: QAction) -> None:
        super().__init__()
        self.setObjectName("ball")
        self._document, self._index = document, index
        self.summary = BallSummary()
        self.summary.pressed.connect(finish_typing)
        self.summary.clicked.connect(lambda: document.select(index))
        self.eye = button("", "Hide or show this ball (H)", self._toggle_hidden, "link")
        self.remove = button("", "Remove this ball (Delete)", remove.trigger, "link")
        # Beside the name only, so that the status has the whole width.
        self.summary.setLayout(column(row(STRETCH, self.remove, self.eye, spacing=0), STRETCH))
        for each in (self.eye, self.remove):
            each.setFixedSize(px(22), px(18))
        self.column = column(self.summary, spacing=3)
        self.column.setContentsMargins(px(7), px(3), px(7), px(3))
        self.setLayout(self.column)
        self._state: Hashable = None

    def _toggle_hidden(self) -> None:
        scene = self._document.scene
        ball = scene.balls[self._index]
        self._document.edit(scene.with_ball(replace(ball, hidden=not ball.hidden), self._index))

    def show_state(self, selected: bool, hidden: bool, removable: bool) -> None:
        if (selected, hidden, removable) != self._state:
            self._state = selected, hidden, removable
            self.eye.setIcon(icon("hidden" if hidden else "shown", Style.theme.quiet))
            self.remove.setIcon(icon("remove", Style.theme.quiet))
            self.remove.setVisible(selected and removable)
            self.column.setContentsMargins(px(7), px(3), px(7), px(6 if selected else 3))
            self.setObjectName("chosen" if selected else "ball")
            self.style().polish(self)
            self.update()


class BallList(QWidget):
    unfolded = Signal()

    def __init__(self, document: Document, player: Player, commands: Actions) -> None:
        super().__init__()
        self._document, self._player, self._commands = document, player, commands
        self.rows: list[BallRow] = []
        self.controls: BallControls | None = None
        self._subject: Hashable = None
        self._selected = 0
        self._layout: Layout | None = None
        """What the controls were last refreshed for."""
        self._limit_shown_for: Result | None = None
        self._is_unfolded = False
        self._styles: list[BallStyle] = []
        self.add = button("+ Add", "Add a ball (Ctrl+B)", kind="link")
        self.menu = AddMenu(self, document, commands)
        self.add.setMenu(self.menu)
        self._column = column(row(label("BALLS", "heading"), STRETCH, self.add), spacing=3)
        self.setLayout(self._column)

    def offer_methods(self) -> None:
        self.menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def _toggle_fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.refresh()
        self.show_step(self._player.moment.readout_step)
        if self._is_unfolded:
            self.unfolded.emit()

    def refresh(self) -> None:
        scene, simulation = self._document.scene, self._player.simulation
        config, self._styles = simulation.configs[scene.selected], ball_styles(scene, Style.theme)
        subject = self._document.index, scene.selected, scene.ball.method, self._is_unfolded
        shown = self._layout.parameters if self._layout and subject == self._subject else ()
        layout = layout_for(scene, self._is_unfolded, shown)
        while len(self.rows) < len(scene.balls):
            self.rows.append(BallRow(self._document, len(self.rows), self._commands[CommandName.REMOVE_BALL]))
            self._column.addWidget(self.rows[-1])
        for index, ball_row in enumerate(self.rows):
            ball_row.setVisible(index < len(scene.balls))
            if index < len(scene.balls):
                ball_row.show_state(index == scene.selected, scene.balls[index].hidden, len(scene.balls) > 1)
        self._limit_shown_for = None
        is_stale = (scene.selected, layout) != (self._selected, self._layout)
        self._subject, self._selected, self._layout = subject, scene.selected, layout
        if is_stale or not self.controls:
            discard(self.controls)
            self.controls = BallControls(self._document, layout, self._commands, self._toggle_fold)
            self.rows[scene.selected].column.addWidget(self.controls)
        self.controls.refresh(
            config, self._styles[scene.selected], simulation.labels(self._document.lesson.notation)[scene.selected]
        )

    def show_step(self, step: int) -> None:
        simulation = self._player.simulation
        names, results = simulation.labels(self._document.lesson.notation), simulation.results(step)
        for ball_row, style, name, result in zip(self.rows, self._styles, names, results, strict=False):
            outcome = result.outcome
            ball_row.summary.show_ball(
                style, name, outcome.sentence_at(step), outcome.has_failed and step >= outcome.since
            )
        selected = results[simulation.scene.selected]
        if self.controls and selected is not self._limit_shown_for:
            self._limit_shown_for = selected
            self.controls.show_stability_limit(selected)
