"""The import dialog: a file's layout over a preview of its rows, and pickers for the columns and the model."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QComboBox, QGridLayout, QListView, QPushButton, QWidget

from ballbowl_gui.app.controls.parts import choice, label, say
from ballbowl_gui.app.dialogs.base import FormDialog
from ballbowl_gui.app.dialogs.layout_bar import LayoutBar
from ballbowl_gui.app.dialogs.table_preview import TablePreview
from ballbowl_gui.app.notices import as_sentence
from ballbowl_gui.app.style import px
from ballbowl_gui.app.tasks import Tasks
from ballbowl_gui.app.topics import Topic
from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import T, Work
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.penalty import NO_PENALTY
from ballbowl_gui.model import tables
from ballbowl_gui.model.data import Data, Model, Scaling
from ballbowl_gui.model.first_fit import first_fit, model_for, scaling_for
from ballbowl_gui.model.tables import Layout, Table

_NO_SECOND_FEATURE = "an intercept"
_ROW_IN_MESSAGE = re.compile(r"in row ([0-9][0-9,]*)")
_LESSON_KEY = re.compile(r" \((header_row|first_row|last_row|decimal)\)")
"""A message names the key that settles it in a lesson. Here the field above does."""


class _Draft(NamedTuple):
    """A table as it has been read, and the fit to offer, if there can be one."""

    table: Table
    data: Data | None


class ColumnsDialog(FormDialog):
    """Reads and fits again at each change, and hands the accepted fit to `use`. `current` is the scene's own."""

    def __init__(
        self, parent: QWidget, tasks: Tasks, table: Table, current: Data | None, use: Callable[[Data], None]
    ) -> None:
        super().__init__(parent, f"Fit {table.name}", "Roll on it", 760)
        self._tasks, self._use, self._table = tasks, use, table
        self._data = self._in_use = current
        self._penalty = current.penalty if current else NO_PENALTY
        self._is_scaling_chosen = current is not None
        self.layout_bar = LayoutBar(table, self._read_again)
        self.preview = TablePreview()
        self.target = choice("The column to predict", [], self._pick_target)
        self.first = choice("The first feature", [], self._pick_feature)
        self.second = choice("The second feature", [], self._fit)
        self.model = choice("The model", [each.value for each in Model], self._pick_feature)
        scalings = [scaling.value for scaling in Scaling]
        effect = "and with a penalty the best fit too" if self._penalty else "but not the best fit"
        self.scaling = choice(f"Scaling changes κ and so the race, {effect}", scalings, self._pick_scaling)
        self.summary = label(wrap=True)
        self._arrange()
        self.finished.connect(self._stop_work)
        self._start(Topic.LAYOUT, "Reading", self._with_columns(table), self._show_table)

    def _arrange(self) -> None:
        pickers = QGridLayout()
        pickers.setHorizontalSpacing(px(10))
        pickers.setVerticalSpacing(px(2))
        titled = {
            "Predict": (self.target, 4),
            "From": (self.first, 4),
            "And": (self.second, 4),
            "Model": (self.model, 2),
            "Features": (self.scaling, 4),
        }
        for position, (title, (picker, stretch)) in enumerate(titled.items()):
            pickers.addWidget(label(title, "quiet"), 0, position)
            pickers.addWidget(picker, 1, position)
            pickers.setColumnStretch(position, stretch)
            if isinstance(view := picker.view(), QListView):
                view.setUniformItemSizes(True)  # or a list of thousands measures each one
        self.column.insertWidget(0, self.layout_bar)
        self.column.insertWidget(1, self.preview, 1)
        self.column.insertLayout(2, pickers)
        self.column.insertWidget(3, self.summary)
        self.column.setSpacing(px(10))
        for button in self.findChildren(QPushButton):  # or Enter would cancel while the other button is disabled
            button.setAutoDefault(button is self.confirm)
        self.layout_bar.setVisible(not self._table.is_carried)
        for text in (self.summary, self.message):  # they take turns, and the dialog keeps its size
            text.setMinimumHeight(2 * px(18))

    def _stop_work(self) -> None:
        self._tasks.cancel(Topic.LAYOUT)
        self._tasks.cancel(Topic.FIT)

    def _start(self, topic: Topic, title: str, work: Work[T], done: Callable[[T], None]) -> None:
        self._stop_work()
        self.confirm.setEnabled(False)
        say(self.message, "")
        say(self.summary, f"{title}…")
        self._enable_pickers(topic is Topic.FIT)
        self._tasks.start(topic, title, work, done, self._show_problem)

    def _enable_pickers(self, enabled: bool) -> None:
        for picker in (self.target, self.first, self.second, self.model, self.scaling):
            picker.setEnabled(enabled)

    def _read_again(self) -> None:
        self._start(Topic.LAYOUT, "Reading", self._redrafting(self.layout_bar.stated), self._show_table)

    def _redrafting(self, stated: Layout) -> Work[_Draft]:
        table = yield from tables.redraft(self._table, stated)
        return (yield from self._with_columns(table))

    def _with_columns(self, table: Table) -> Work[_Draft]:
        """The columns chosen so far, if the table still has them, and otherwise a first guess."""
        if len(table.names) < 2:
            return _Draft(table, None)
        if self._data:
            try:
                *features, target = (
                    table.names[table.index(each)] for each in (*self._data.features, self._data.target)
                )
                return _Draft(table, replace(self._data, table=table, features=tuple(features), target=target))
            except InputError:
                self._is_scaling_chosen = False
        guess = yield from first_fit(table)
        return _Draft(table, guess)

    def _show_table(self, draft: _Draft) -> None:
        table, data = draft
        is_in_use = self._in_use is not None and table == self._in_use.table
        doubt = None if is_in_use else table.doubt
        self._table = table
        self.layout_bar.show_detected(table.layout)
        self.preview.show_table(table, doubt.row if doubt else None)
        self._show_choice(data)
        if doubt:
            self._show_message(InputError(doubt.message))
        else:
            self._fit()

    def _show_choice(self, data: Data | None) -> None:
        names = list(self._table.names)
        _set_options(self.target, names)
        _set_options(self.first, names)
        _set_options(self.second, [_NO_SECOND_FEATURE, *names])
        if data:
            self.target.setCurrentIndex(names.index(data.target))
            self.first.setCurrentIndex(names.index(data.features[0]))
            self.second.setCurrentIndex(1 + names.index(data.features[1]) if len(data.features) == 2 else 0)
            self.model.setCurrentText(data.model)
            self.scaling.setCurrentText(data.scaling.value)

    def _pick_target(self, index: int) -> None:
        self.model.setCurrentText(model_for(self._table, index))
        self._pick_feature()

    def _pick_feature(self, _: object = None) -> None:
        if not self._is_scaling_chosen:
            scaling = scaling_for(self._table, self.first.currentIndex(), Model(self.model.currentText()))
            self.scaling.setCurrentText(scaling.value)
        self._fit()

    def _pick_scaling(self, _: object) -> None:
        self._is_scaling_chosen = True
        self._fit()

    def _fit(self, _: object = None) -> None:
        features = [self.first.currentText()]
        if self.second.currentIndex() > 0:
            features.append(self.second.currentText())
        data = Data(self._table, Model(self.model.currentText()), tuple(features), self.target.currentText())
        self._data = data.with_penalty(self._penalty).with_scaling(Scaling(self.scaling.currentText()))
        self._start(Topic.FIT, "Fitting", self._data.building(), self._show_fit)

    def _show_fit(self, surface: Landscape) -> None:
        assert self._data
        dropped = self._data.landscape.design.dropped
        missing = f", {dropped:,} dropped for a missing value" if dropped else ""
        counts = f"{surface.problem.rows:,} rows used{missing}. κ = {wording.number(self._data.kappa)}."
        say(self.summary, f"{counts}\nBest fit{self._data.proviso}: {self._data.best_equation}")
        self.preview.mark_row(None)
        self.confirm.setEnabled(True)

    def _show_problem(self, error: InputError) -> None:
        named = _ROW_IN_MESSAGE.search(str(error))
        self.preview.mark_row(int(named[1].replace(",", "")) if named else None)
        self._show_message(error)

    def _show_message(self, error: InputError) -> None:
        say(self.summary, "")
        say(self.message, _LESSON_KEY.sub("", as_sentence(error)))

    def accept(self) -> None:
        if self.confirm.isEnabled() and self._data:
            self._use(self._data)
            super().accept()


def _set_options(picker: QComboBox, options: list[str]) -> None:
    picker.setModel(QStringListModel(options, picker))  # many times quicker than adding thousands of items
