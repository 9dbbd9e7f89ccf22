"""Shows how a formula was read, typeset, over as many lines as it needs."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ballbowl_gui.app.style import Style, px
from ballbowl_gui.drawing import typeset
from ballbowl_gui.drawing.typeset import Formula
from ballbowl_gui.maths.formula.printing import latex_terms
from ballbowl_gui.maths.formula.tree import Node
from ballbowl_gui.model.notation import notated

Definitions = tuple[tuple[str, Node], ...]
_MOST_TERMS = 12
_MOST_LINES = 4
_SIZE = 17


class Reading(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._wanted: tuple[Definitions, str, str] | None = None
        self._waiting: list[tuple[str, bool]] = []
        self._set: list[tuple[Formula, bool]] = []
        """Each term, and whether it opens a definition."""
        self._lines: list[list[Formula]] = []
        self.latex = ""
        self.setAccessibleName("The formula, as it was read")
        self.setFixedHeight(px(30))

    def show_definitions(self, definitions: Definitions, notation: str, is_nudge: bool) -> None:
        """During a drag or typing the old reading stays until the new is whole. Otherwise it would mislead."""
        if (definitions, notation, Style.theme.ink) != self._wanted:
            self._wanted, self._set, self._waiting = (definitions, notation, Style.theme.ink), [], []
            self._lines = self._lines if is_nudge else []
            self.update()

    def catch_up(self) -> bool:
        """Sets one more term, and says whether there was one."""
        if not self._wanted or (self._set and not self._waiting):
            return False
        definitions, notation, colour = self._wanted
        if not self._waiting:
            variables, terms = (notated("θ_1", notation), notated("θ_2", notation)), []
            for name, tree in definitions:
                first, *rest = latex_terms(tree, variables)
                terms += [(notated(f"{name} = ", notation) + first, True), *(("{}" + term, False) for term in rest)]
            self.latex = "".join(term for term, _ in terms)
            self._waiting = terms[:_MOST_TERMS] + [(r"\dots", False)] * (len(terms) > _MOST_TERMS)
        term, opens = self._waiting.pop(0)
        formula = (len(term) < 400 and typeset.typeset(term, colour)) or typeset.typeset(r"\dots", colour)
        self._set += [(formula, opens)] if formula else []
        if not self._waiting:
            self._arrange()
        return True

    def _arrange(self) -> None:
        room = max(self.width(), px(200)) / px(_SIZE - 2)
        self._lines = []
        for formula, opens in self._set:
            if opens or not self._lines or sum(each.width for each in self._lines[-1]) + formula.width > room:
                self._lines.append([])
            self._lines[-1].append(formula)
        self._lines = self._lines[:_MOST_LINES]
        self.setFixedHeight(max(px(30), round(sum(self._extent(line)[1] for line in self._lines) * self._size())))
        self.update()

    def _size(self) -> float:
        widest = max((sum(each.width for each in line) for line in self._lines), default=1)
        return min(px(_SIZE), self.width() / widest)

    def _extent(self, line: list[Formula]) -> tuple[float, float]:
        """Ascent and height."""
        ascent = max(each.ascent for each in line) + 0.1
        return ascent, ascent + max(each.height - each.ascent for each in line) + 0.1

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._size()
        top = (self.height() - size * sum(self._extent(line)[1] for line in self._lines)) / 2
        with QPainter(self) as painter:
            for line in self._lines:
                ascent, height = self._extent(line)
                x = (self.width() - size * sum(each.width for each in line)) / 2
                for formula in line:
                    formula.draw(painter, x, top + ascent * size, size)
                    x += formula.width * size
                top += height * size
