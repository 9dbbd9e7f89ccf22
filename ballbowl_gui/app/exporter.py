"""The Export menu's work, done between frames."""

from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from ballbowl_gui.app.document import Document
from ballbowl_gui.app.notices import Notices
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.stage import Stage
from ballbowl_gui.app.tasks import Tasks
from ballbowl_gui.export.request import Request


class Exporter:
    def __init__(self, stage: Stage, document: Document, player: Player, tasks: Tasks, notices: Notices) -> None:
        self._stage, self._document, self._player, self._tasks, self._notices = (
            stage,
            document,
            player,
            tasks,
            notices,
        )

    def _as_shown(self, suffix: str) -> Request:
        document, stage, step = self._document, self._stage, round(self._player.position)
        return Request(
            Path(f"ballbowl{suffix}"), document.lesson, document.index, step, theme=stage.theme.name, ghost=stage.ghost
        )

    def ask(self, suffix: str, every_scene: bool = False) -> None:
        from ballbowl_gui.app.dialogs.export import ExportDialog

        if self._player.playing:  # so that "this step" is the one on the screen
            self._player.toggle()
        ExportDialog(self._stage.window(), self._as_shown(suffix), every_scene, self.start).open()

    def start(self, request: Request) -> None:
        from ballbowl_gui.export.run import exporting

        def done(paths: list[Path]) -> None:
            self._notices.mention(f"Wrote {paths[0]}" + (f" and {len(paths) - 1} more" if paths[1:] else ""))

        self._tasks.start(f"export {request.path}", f"Exporting {request.path.name}", exporting(request), done)

    def copy(self) -> None:
        from ballbowl_gui.export.stills import picture

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._notices.mention("The picture is on the clipboard.")

        self._tasks.start("copy", "Copying", picture(self._as_shown(".png"), self._document.scene), done)
