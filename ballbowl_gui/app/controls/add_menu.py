"""The menu of balls that can be added, by family."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from ballbowl_gui.app.command_names import Actions, CommandName
from ballbowl_gui.app.controls.parts import label, menu_text
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.notices import as_sentence
from ballbowl_gui.app.style import px
from ballbowl_gui.errors import MAX_BALLS
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers.method import Family
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.model import edits
from ballbowl_gui.model.ball import Ball

_READY_MADE = {
    "GD, exact search": Ball("gd", search=Search.EXACT),
    "GD, backtracking": Ball("gd", search=Search.BACKTRACKING),
    "Newton, backtracking": Ball("newton", search=Search.BACKTRACKING),
}
"""Textbooks treat these as methods in their own right."""


def _entries() -> dict[Family, list[tuple[str, Ball]]]:
    """A ready-made ball follows its method. A family with no method is left out."""
    entries: dict[Family, list[tuple[str, Ball]]] = {family: [] for family in Family}
    for name, method in METHODS.items():
        variants = [(title, ball) for title, ball in _READY_MADE.items() if ball.method == name]
        entries[method.family] += [(method.title, Ball(name)), *variants]
    return {family: balls for family, balls in entries.items() if balls}


class AddMenu(QMenu):
    def __init__(self, parent: QWidget, document: Document, commands: Actions) -> None:
        super().__init__(parent)
        self._document, self._commands = document, commands
        self.setToolTipsVisible(True)
        self.aboutToShow.connect(self._fill)

    def _add_heading(self, title: str) -> None:
        """Qt's own sections lose their titles in some styles."""
        heading, action = label(title.upper(), "heading"), QWidgetAction(self)
        heading.setContentsMargins(px(8), px(6), px(8), px(1))
        action.setDefaultWidget(heading)
        action.setEnabled(False)
        self.addAction(action)

    def _fill(self) -> None:
        self.clear()
        scene = self._document.scene
        for family, entries in _entries().items():
            self._add_heading(family.value)
            for title, ball in entries:
                action = self.addAction(menu_text(title), partial(self._add, ball))
                refusal = ball.declaration.why_not_on(scene.problem)
                action.setEnabled(len(scene.balls) < MAX_BALLS and not refusal)
                action.setToolTip(refusal and as_sentence(refusal))
        self.addSeparator()
        self.addActions([self._commands[CommandName.DUPLICATE_BALL], self._commands[CommandName.TUNE_ALL]])

    def _add(self, ball: Ball) -> None:
        self._document.edit(edits.with_ball_added(self._document.scene, ball))
