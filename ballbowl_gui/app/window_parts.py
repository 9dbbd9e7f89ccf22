"""The parts of the window that commands act on."""

from typing import Protocol

from ballbowl_gui.app.controls.sidebar import Sidebar
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.exporter import Exporter
from ballbowl_gui.app.file_actions import FileActions
from ballbowl_gui.app.importer import Importer
from ballbowl_gui.app.notices import Notices
from ballbowl_gui.app.optimiser_files import OptimiserFiles
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.presenter import Presenter
from ballbowl_gui.app.stage import Stage
from ballbowl_gui.app.tuner import Tuner


class WindowParts(Protocol):
    document: Document
    player: Player
    stage: Stage
    notices: Notices
    presenter: Presenter
    file_actions: FileActions
    optimiser_files: OptimiserFiles
    importer: Importer
    exporter: Exporter
    tuner: Tuner

    def show_sidebar(self) -> Sidebar: ...
    def show_keys(self) -> None: ...
    def edit_caption(self) -> None: ...
    def toggle_theme(self) -> None: ...
    def close(self) -> bool: ...
