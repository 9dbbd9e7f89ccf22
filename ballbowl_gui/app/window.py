"""The main window. It connects the app's parts, lays out the controls and keeps them up to date."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMainWindow, QWidget

from ballbowl_gui.app import preferences
from ballbowl_gui.app.controls.ball_list import BallList
from ballbowl_gui.app.controls.parts import discard
from ballbowl_gui.app.controls.sidebar import Sidebar
from ballbowl_gui.app.controls.surface_box import SurfaceBox
from ballbowl_gui.app.controls.toolbar import Toolbar
from ballbowl_gui.app.controls.transport import Transport
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.exporter import Exporter
from ballbowl_gui.app.file_actions import FileActions
from ballbowl_gui.app.frame_loop import FrameLoop
from ballbowl_gui.app.gestures import Gestures
from ballbowl_gui.app.importer import Importer
from ballbowl_gui.app.menus import Menus
from ballbowl_gui.app.notices import Notices
from ballbowl_gui.app.optimiser_files import OptimiserFiles
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.presenter import Presenter
from ballbowl_gui.app.stage import Stage
from ballbowl_gui.app.style import apply_style, zoom_for
from ballbowl_gui.app.surface_editor import SurfaceEditor
from ballbowl_gui.app.tasks import Tasks
from ballbowl_gui.drawing import typeset
from ballbowl_gui.drawing.theme import DARK, LIGHT
from ballbowl_gui.errors import InputError
from ballbowl_gui.model.tables import DATA_SUFFIXES
from ballbowl_gui.platform import return_free_memory

_FRAMES_BETWEEN_MEMORY_RETURNS = 100
"""Often enough to keep a long lecture's memory level, and seldom enough to cost nothing."""
_LONGEST_TITLE = 80


class Window(QMainWindow):
    """One open lesson: the stage, with the menus and the controls around it."""

    def __init__(self, document: Document, size: tuple[int, int] = (1280, 720)) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        document.setParent(self)
        self.document = document
        self.player = Player(document, self)
        self.frame_loop = FrameLoop(document, self.player, self)
        self.stage = Stage(document, self.player, self.frame_loop)
        self.stage.theme = preferences.theme()
        self.notices = Notices(self.stage)
        self.tasks = Tasks(self.frame_loop, self.notices)
        self.surface_editor = SurfaceEditor(document, self.tasks)
        self.gestures = Gestures(self.stage, document, self.player, self.frame_loop, self.surface_editor)
        self.file_actions = FileActions(self, document, self.tasks, self.notices)
        self.importer = Importer(self, document, self.player, self.tasks, self.notices)
        self.optimiser_files = OptimiserFiles(self, document, self.player, self.tasks, self.notices)
        self.exporter = Exporter(self.stage, document, self.player, self.tasks, self.notices)
        self.presenter = Presenter(document, self.player, self.stage, self.notices)
        self._are_controls_stale = True
        self._progress_shown: object = None
        """What the balls' rows and the counter were last updated for."""
        self._frame_count = 0
        self._controls_style: tuple[str, float] | None = None
        """The theme and the zoom that the controls were made for."""
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(self.stage, 1, 1)
        self._grid.setRowStretch(1, 1)
        self._grid.setColumnStretch(1, 1)
        body = QWidget()
        body.setLayout(self._grid)
        self.setCentralWidget(body)
        self.setFocusProxy(self.stage)
        self.resize(*size)
        apply_style(self.stage.theme, zoom_for(*size))
        self.menus = Menus(self, parts=self)
        self._restyle()
        self.stage.setFocus()
        document.changed.connect(self._note_change)
        document.scene_opened.connect(return_free_memory)
        self.frame_loop.frame_drawn.connect(self._note_frame)
        self.frame_loop.background_work.append(self._typeset_formulas)

    def _restyle(self, delete_old_now: bool = False) -> None:
        """Makes the controls anew if the theme or the zoom has changed. All that they show comes from the document.

        Deleting the old ones now saves restyling them, but is safe only if none of them is handling an event.
        """
        zoom = zoom_for(self.width(), self.height())
        if (self.stage.theme.name, zoom) == self._controls_style:
            return
        old = self._controls() if self._controls_style else ()
        self._controls_style = self.stage.theme.name, zoom
        were_hidden = [widget.isHidden() for widget in old] if old else [False, False, False]
        for widget in old:
            discard(widget)
            if delete_old_now:
                QCoreApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)
        apply_style(self.stage.theme, zoom)
        self._make_controls()
        for control, was_hidden in zip(self._controls(), were_hidden, strict=True):
            control.setHidden(was_hidden)
        self._note_change()
        self._update_controls()

    def _make_controls(self) -> None:
        document, actions, importer = self.document, self.menus.actions, self.importer
        surface = SurfaceBox(document, self.surface_editor, importer.set_surface, importer.open, importer.pick_columns)
        surface.preview.has_work.connect(self.frame_loop.wake)
        self.sidebar = Sidebar(document, surface, BallList(document, self.player, actions))
        self.toolbar = Toolbar(document, actions, self.menus.by_title, self.file_actions.open)
        self.transport = Transport(document, self.player, actions)
        self._grid.addWidget(self.toolbar, 0, 0, 1, 2)
        self._grid.addWidget(self.sidebar, 1, 0)
        self._grid.addWidget(self.transport, 2, 0, 1, 2)
        self.presenter.bars = [self.menuBar(), self.toolbar]
        self.presenter.controls = [self.sidebar, self.transport]

    def _controls(self) -> tuple[Toolbar, Sidebar, Transport]:
        return self.toolbar, self.sidebar, self.transport

    def _note_change(self) -> None:
        self._are_controls_stale = True
        self.menus.refresh()
        self.frame_loop.wake()

    def _note_frame(self) -> None:
        self._frame_count += 1
        if self._frame_count % _FRAMES_BETWEEN_MEMORY_RETURNS == 0:
            return_free_memory()
        self._update_controls()

    def _update_controls(self) -> None:
        """Brings the controls up to the frame just drawn."""
        step = self.player.moment.readout_step
        if self._are_controls_stale:
            self._are_controls_stale = False
            self._update_title()
            for control in self._controls():
                control.refresh()
            self._progress_shown = None
        # The rows and the counter move at the pace of the card's numbers, which can be read.
        progress = step, self.player.playing, self.player.simulation.results()
        if progress != self._progress_shown:
            self._progress_shown = progress
            self.sidebar.balls.show_step(step)
            self.transport.show_step(step)

    def _update_title(self) -> None:
        document = self.document
        name = document.lesson.title or (document.path.name if document.path else "Untitled")
        name = name[:_LONGEST_TITLE].replace("[*]", "")  # Qt puts its mark for unsaved work at [*]
        self.setWindowTitle(f"{name}[*] – Ballbowl")
        self.setWindowModified(document.is_unsaved)

    def _typeset_formulas(self, deadline: float) -> bool:
        """Background work: the figure's formulas and then the sidebar's, but none during a drag."""
        if self.stage.is_interacting():
            return False
        if typeset.is_behind():
            typeset.catch_up()
            return True
        return self.sidebar.isVisible() and self.sidebar.surface.preview.catch_up()

    def show_sidebar(self) -> Sidebar:
        if self.sidebar.isHidden():
            self.presenter.toggle_controls()
        return self.sidebar

    def toggle_theme(self) -> None:
        self.stage.theme = LIGHT if self.stage.theme is DARK else DARK
        preferences.set_theme(self.stage.theme)
        self._restyle(delete_old_now=True)

    def edit_caption(self) -> None:
        from ballbowl_gui.app.dialogs.caption import CaptionDialog

        CaptionDialog(self, self.document).open()

    def show_keys(self) -> None:
        from ballbowl_gui.app.dialogs.keys import KeysDialog

        KeysDialog(self, self.menus.by_title).open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        content = event.mimeData()
        has_file = any(url.isLocalFile() for url in content.urls())
        is_plain_text = content.hasText() and not content.hasUrls()
        event.setAccepted(has_file or is_plain_text)

    def dropEvent(self, event: QDropEvent) -> None:
        path = next((Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()), None)
        try:
            if path is None:
                self.importer.paste(event.mimeData().text())
            elif path.suffix.lower() in DATA_SUFFIXES:
                self.importer.open(path)
            elif path.suffix.lower() == ".py":  # a slip of the mouse must not run code
                raise InputError(f"to run {path.name}, choose it under File ▸ Load Your Optimisers")
            else:
                self.file_actions.open(path)
        except InputError as error:
            self.notices.show_error(error)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.exporter.may_quit(then=self.close) and self.file_actions.may_discard())
        if event.isAccepted():
            self.tasks.cancel_all()
            self.file_actions.close()
            self.frame_loop.stop()
