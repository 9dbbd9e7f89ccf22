"""Every key, from the same table as the menus."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QVBoxLayout, QWidget

from ballbowl_gui import __version__
from ballbowl_gui.app.style import Style, px

_POINTER = {
    "Click": "Set the start",
    "Shift+click": "The selected ball's own start",
    "Drag": "Move the start, pan or orbit",
    "Wheel, pinch": "Zoom",
}
_COLUMNS = (("Play", "Pointer", "Help"), ("View", "Panels", "Export"), ("Edit", "Scene"), ("File",))


def _rows(menu: QMenu) -> dict[str, str]:
    native = QKeySequence.SequenceFormat.NativeText
    return {action.shortcut().toString(native): action.text() for action in menu.actions() if action.shortcuts()}


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, menus: dict[str, QMenu]) -> None:
        super().__init__(parent)
        self.setObjectName("keys")
        self.setWindowTitle(f"Keys – Ballbowl {__version__}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups = {title: _rows(menu) for title, menu in menus.items()} | {"Pointer": _POINTER}

        def group(title: str) -> str:
            style = f"color: {Style.theme.ball_inks[0]}; padding-top: 8px"
            heading = f'<tr><td colspan="2" style="{style}"><b>{title}</b></td></tr>'
            rows = (
                f"<tr><td><b>{escape(key)}</b>&nbsp;</td><td>{escape(text)}</td></tr>"
                for key, text in groups[title].items()
            )
            return heading + "".join(rows)

        cells = (
            f'<td valign="top"><table cellspacing="1">{"".join(map(group, titles))}</table></td>' for titles in _COLUMNS
        )
        self.text = QTextBrowser()
        self.text.setAccessibleName("The keys")
        self.text.setHtml(f'<table width="98%" cellspacing="6"><tr>{"".join(cells)}</tr></table>')
        QVBoxLayout(self).addWidget(self.text)
        self.resize(min(px(1200), parent.width() - 20), min(px(640), parent.height() - 20))
