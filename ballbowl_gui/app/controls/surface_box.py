"""Choosing the surface, typing its formula, and moving its parameters."""

import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from ballbowl_gui.app.controls.fields import Field, NumberControl, PairControl
from ballbowl_gui.app.controls.formula_field import FormulaField
from ballbowl_gui.app.controls.formula_preview import FormulaPreview
from ballbowl_gui.app.controls.parts import (
    STRETCH,
    button,
    checkbox,
    choice,
    column,
    describe,
    discard,
    holder,
    label,
    row,
)
from ballbowl_gui.app.controls.penalty_controls import PenaltyControls
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.surface_editor import SurfaceEditor
from ballbowl_gui.errors import InputError
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.penalty import NO_PENALTY
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model import edits, formula_edits
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data, Model, Scaling
from ballbowl_gui.model.notation import as_text
from ballbowl_gui.model.numbers import OPTIMAL, Number, value_of
from ballbowl_gui.model.surface_choice import SurfaceChoice
from ballbowl_gui.model.tables import bundled_table
from ballbowl_gui.model.typed import Typed


class _Example(NamedTuple):
    """A fit to one of the bundled tables."""

    table: str
    model: Model
    features: tuple[str, ...]
    target: str
    scaling: Scaling = Scaling.NONE

    def as_surface(self) -> Data:
        return Data(bundled_table(self.table), self.model, self.features, self.target).with_scaling(self.scaling)

    def matches(self, data: Data) -> bool:
        """However its features are scaled."""
        is_same_fit = (data.model, data.features, data.target) == (self.model, self.features, self.target)
        return is_same_fit and data.table.is_bundled and data.table.name == self.table


_EXAMPLES = {
    "Data: penguins' mass": _Example("penguins", Model.LINEAR, ("flipper_length_mm",), "body_mass_g", Scaling.MIN_MAX),
    "Data: penguins' sex": _Example("penguins", Model.LOGISTIC, ("body_mass_g",), "sex", Scaling.STANDARD),
    "Data: spam": _Example("spam", Model.LOGISTIC, ("you", "remove"), "type"),
}
_FORMULA, _OPEN_DATA = "Formula…", "Your own data…"
_MOST_SLIDERS = 12
"""More would push the balls out of reach and be slow to make, so a list picks one of the rest at a time."""


class SurfaceBox(QWidget):
    """The top of the sidebar. The controls of the surface's parameters are made anew when those change."""

    def __init__(
        self,
        document: Document,
        editor: SurfaceEditor,
        set_surface: Callable[[SurfaceChoice], None],
        open_data: Callable[[], None],
        pick_columns: Callable[[], None],
    ):
        super().__init__()
        self._document, self._editor = document, editor
        self._set_surface = set_surface
        self._open_data = open_data
        self._pick_columns = pick_columns
        self._is_editing = False
        """Whether a built-in surface's formula is open in the field."""
        self._is_unfolded = False
        self._was_busy = False
        self._are_variables_unclear = False
        self._other_slider = 0
        """Which is shown, of the parameters past the first `_MOST_SLIDERS`."""
        self._built_for: object = None
        self._body: QWidget | None = None
        self._refreshers: list[Callable[[], None]] = []
        self.parameter_controls: dict[str, NumberControl] = {}
        titles = [*(entry.title for entry in SURFACES.values()), _FORMULA, *_EXAMPLES, _OPEN_DATA]
        self.picker = choice("The surface", titles, self._pick)
        self.preview = FormulaPreview()
        self.message = label(kind="warning", wrap=True)
        self.formula = FormulaField(editor, self.message)
        self.formula.error_shown.connect(self._offer_variables)
        self.formula.typing_undone.connect(self.refresh)
        message = label(kind="warning", wrap=True)
        description = "The formula's variables, in order, as in w, b. Its other letters are sliders. Empty for a guess"
        self.variables = Field(description, self._set_variables, message, 126)
        self.variables.takes_spaces = True
        self._variables_row = holder(column(row(label("Variables"), STRETCH, self.variables), message, spacing=0))
        self._edit = button("Edit", "Edit the formula, or choose other columns", self._edit_surface, "link")
        self._more = button("More", "Show or hide the surface's other settings", self._toggle_more, "link")
        self.start = PairControl("Start", "Where the balls start: two numbers", self._set_start)
        self.penalty = PenaltyControls(document, editor)
        self._column = column(
            row(label("SURFACE", "heading"), STRETCH, self._edit, self._more),
            *(self.picker, self.formula, self.message, self.preview, self._variables_row, self.penalty, self.start),
        )
        self.setLayout(self._column)
        document.scene_opened.connect(self._stop_editing)
        editor.busy_changed.connect(self._show_progress)

    def _stop_editing(self) -> None:
        self._is_editing = False

    def _pick(self, index: int) -> None:
        self._is_editing = False
        title = self.picker.itemText(index)
        if index < len(SURFACES):
            old = self._document.scene.surface  # a penalty that suits data is in the data's own units
            self._set_surface(
                BuiltIn(list(SURFACES)[index], penalty=NO_PENALTY if isinstance(old, Data) else old.penalty)
            )
        elif title in _EXAMPLES:
            self._set_surface(_EXAMPLES[title].as_surface())
        elif title == _FORMULA:
            self.edit_formula()
        else:
            self._open_data()
        self.refresh()

    def _edit_surface(self) -> None:
        if isinstance(self._document.scene.surface, Data):
            self._pick_columns()
        else:
            self.edit_formula()

    def edit_formula(self) -> None:
        if isinstance(self._document.scene.surface, Data):
            self._set_surface(Typed("x^2 + 10y^2"))
        self._is_editing = True
        self.refresh()
        self.formula.setFocus()
        self.formula.selectAll()

    def _show_progress(self) -> None:
        is_busy = self._editor.is_busy
        has_finished = self._was_busy and not is_busy
        self._was_busy = is_busy
        self.preview.dim(is_busy)
        if has_finished:
            self.refresh()

    def _offer_variables(self, error: InputError) -> None:
        """A doubt about the variables is settled in their field, so it comes out from under More."""
        self._are_variables_unclear = "variables" in str(error)
        self._show_variables()

    def _show_variables(self) -> None:
        surface = self._document.scene.surface
        if not self.formula.isModified():
            self._are_variables_unclear = False
        self._variables_row.setVisible(
            self._are_variables_unclear or (self._is_unfolded and isinstance(surface, Typed))
        )
        if self._are_variables_unclear:
            self.variables.show_text("")
        elif isinstance(surface, Typed) and not self._editor.is_busy:
            self.variables.show_text(", ".join(surface.reading.variables))

    def _set_variables(self, text: str) -> None:
        names = tuple(name for name in re.split(r"[,;\s]+", text) if name)
        if len(names) > 2:
            raise InputError("name one or two variables, as in w, b")
        self.formula.reread(names)

    def _toggle_more(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.refresh()

    def _set_start(self, point: Point | None) -> None:
        self._document.edit(edits.with_start_typed(self._document.scene, None, point))

    def _set_number(self, parameter: Parameter, number: Number | None, gesture: Hashable) -> None:
        if number == OPTIMAL:
            raise InputError("only a ball's numbers can be optimal")
        scene = self._document.scene
        if isinstance(scene.surface, Typed):
            is_drag = gesture is not None
            change = partial(formula_edits.setting_slider, name=parameter.name, number=number, is_drag=is_drag)
            self._editor.edit(change, gesture)
            return
        if parameter.per and number is not None:  # it is shown as a multiple of another, as κ is
            number = parameter.checked(value_of(number) * (scene.surface.values()[parameter.per] or 1))
        self._document.edit(replace(scene, surface=scene.surface.with_value(parameter.name, number)), gesture)

    def _set_range(self, axis: int, ends: Point | None) -> None:
        self._editor.edit(partial(formula_edits.setting_range, axis=axis, ends=ends))

    def _number_control(self, parameter: Parameter, is_typed: bool) -> QWidget:
        control = NumberControl(
            parameter if is_typed else replace(parameter, symbol=""), partial(self._set_number, parameter)
        )

        def refresh() -> None:
            if self._editor.is_busy:  # the control is ahead of the scene
                return
            surface = self._document.scene.surface
            values = surface.values()
            unit = values.get(parameter.per) or 1
            control.show_number(
                values[parameter.name] / unit, surface.given_value(parameter.name) if unit == 1 else None
            )

        self.parameter_controls[parameter.name] = control
        self._refreshers.append(refresh)
        return control

    def _other_sliders(self, parameters: list[Parameter]) -> list[QWidget]:
        def pick(index: int) -> None:
            self._other_slider = index
            self.refresh()

        if not parameters:
            return []
        index = min(self._other_slider, len(parameters) - 1)
        self.others = choice("Which other slider to show", [each.symbol for each in parameters], pick, "chip")
        self.others.setCurrentIndex(index)
        heading = holder(row(label(f"{len(parameters)} more"), STRETCH, self.others))
        return [heading, self._number_control(parameters[index], is_typed=True)]

    def _range_control(self, axis: int) -> QWidget:
        name = as_text(self._document.scene.variables[axis])
        description = f"The lowest and highest {name} to search for minima. Empty to have them found"
        control = PairControl(f"Range of {name}", description, partial(self._set_range, axis))
        self._refreshers.append(
            lambda: control.show_pair(self._document.scene.landscape.own_region[2 * axis : 2 * axis + 2])
        )
        return control

    def _data_controls(self, data: Data) -> list[QWidget]:
        problem, design = data.landscape.problem, data.landscape.design
        kappa, best = label(), label(kind="quiet", wrap=True)

        def current() -> Data:
            """The same fit, with its penalty as it is now."""
            surface = self._document.scene.surface
            return surface if isinstance(surface, Data) else data

        def refresh() -> None:
            kappa.setText(f"κ = {wording.number(current().kappa)}")
            best.setText(f"Best{current().proviso}: {current().best_equation}")

        self._refreshers.append(refresh)
        description = "Divide each feature by its standard deviation, and centre it if there is an intercept"
        self.standardize = checkbox("Standardize", description, data.standardize)
        self.standardize.clicked.connect(
            lambda on: self._set_surface(current().with_scaling(Scaling.STANDARD if on else Scaling.NONE))
        )
        scaled = f" on {' and '.join(data.features)} ({data.scaling.value})" if data.scaling is Scaling.MIN_MAX else ""
        fit = f"{data.model} fit of {data.target}{scaled}"
        dropped = f"; {design.dropped:,} with a missing value dropped" if design.dropped else ""
        return [
            label(f"{data.table.name}: {fit}. {problem.rows:,} rows{dropped}.", wrap=True),
            holder(row(self.standardize, STRETCH, kappa)),
            best,
        ]

    def _rebuild(self, surface: SurfaceChoice) -> None:
        self._refreshers, self.parameter_controls = [], {}
        is_typed = isinstance(surface, Typed)
        shown = [each for each in surface.parameters if self._is_unfolded or not each.advanced]
        widgets = [self._number_control(each, is_typed) for each in shown[:_MOST_SLIDERS]]
        widgets += self._other_sliders(shown[_MOST_SLIDERS:])
        if self._is_unfolded:
            widgets += [self._range_control(axis) for axis in range(len(self._document.scene.variables))]
        if isinstance(surface, Data):
            widgets += self._data_controls(surface)
        discard(self._body)
        self._body = holder(column(*widgets))
        self._column.insertWidget(self._column.indexOf(self.penalty), self._body)
        self._more.setText("Less" if self._is_unfolded else "More")

    def refresh(self) -> None:
        scene = self._document.scene
        surface, is_data = scene.surface, isinstance(scene.surface, Data)
        controls = surface.with_penalty(NO_PENALTY) if is_data else surface.parameters
        key = type(surface), controls, scene.variables, self._is_unfolded, self._other_slider
        if key != self._built_for:
            self._built_for = key
            self._rebuild(surface)
        for refresh in self._refreshers:
            refresh()
        self.penalty.refresh(self._is_unfolded)
        self.picker.setCurrentIndex(self._index_of(surface))
        self.start.show_point(scene.common_start, scene.landscape.plane.is_line)
        shows_field = isinstance(surface, Typed) or (self._is_editing and not is_data)
        self.formula.setVisible(shows_field)
        self.preview.setVisible(not is_data)
        self._edit.setVisible(not shows_field)
        if not shows_field:
            self.message.hide()
        if isinstance(surface, BuiltIn | Typed):
            (name, tree), *parts = surface.definitions
            definitions = (name, surface.penalty.added_to(tree, scene.problem.dimension)), *parts
            self.preview.show_definitions(
                definitions, self._document.lesson.notation, scene.variables, self._document.gesture is not None
            )
            if shows_field:
                self._show_formula(surface if isinstance(surface, Typed) else surface.as_typed())
        self._show_variables()

    def _show_formula(self, typed: Typed) -> None:
        names = typed.reading.variables
        self.formula.show_text(typed.formula)
        describe(self.formula, f"The formula, in {' and '.join(map(as_text, names))}")

    def _index_of(self, surface: SurfaceChoice) -> int:
        if isinstance(surface, BuiltIn):
            return list(SURFACES).index(surface.name)
        if isinstance(surface, Typed):
            return self.picker.findText(_FORMULA)
        assert isinstance(surface, Data)
        title = next((title for title, example in _EXAMPLES.items() if example.matches(surface)), _OPEN_DATA)
        return self.picker.findText(title)
