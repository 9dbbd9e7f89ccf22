"""The surface's ridge, lasso and constraint."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from ballbowl_gui.app.controls.fields import NumberControl
from ballbowl_gui.app.controls.parts import STRETCH, choice, column, describe, holder, label, row
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.style import px
from ballbowl_gui.app.surface_editor import SurfaceEditor
from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.constraints import SHAPES
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.penalty import LASSO, RADIUS, RIDGE
from ballbowl_gui.model import penalty_edits
from ballbowl_gui.model.numbers import OPTIMAL, Number, value_of


def _value(number: Number) -> float:
    if number == OPTIMAL:
        raise InputError("only a ball's numbers can be optimal")
    return value_of(number)


class PenaltyControls(QWidget):
    """Folded, it shows only what is on."""

    def __init__(self, document: Document, editor: SurfaceEditor) -> None:
        super().__init__()
        self._document, self._editor = document, editor
        self.ridge, self.lasso = (NumberControl(each, partial(self._set_strength, each)) for each in (RIDGE, LASSO))
        describe(self.ridge.slider, "Ridge λ: adds λ/2 times the sum of the squared weights. The left end is off")
        describe(self.lasso.slider, "Lasso λ: adds λ times the sum of the weights' sizes. The left end is off")
        titles = ["None", *map(str.capitalize, SHAPES)]
        self.shape = choice(
            "The set that the balls are kept in: where the ∞-, 2- or 1-norm is at most r", titles, self._pick_shape
        )
        self.shape.setFixedWidth(px(126))
        self.radius = NumberControl(RADIUS, self._set_radius)
        self._shape_row = holder(row(label("Constraint"), STRETCH, self.shape))
        self.setLayout(column(self.ridge, self.lasso, self._shape_row, self.radius))

    def _set(self, gesture: Hashable, **changes: Any) -> None:
        self._editor.edit(partial(penalty_edits.setting_penalty, is_drag=gesture is not None, **changes), gesture)

    def _set_strength(self, parameter: Parameter, number: Number | None, gesture: Hashable) -> None:
        """A logarithmic slider has no zero, so its left end stands for it."""
        control = self.ridge if parameter is RIDGE else self.lasso
        is_at_end = gesture is not None and control.slider.value() == 0
        self._set(gesture, **{parameter.name: 0.0 if number is None or is_at_end else _value(number)})

    def _set_radius(self, number: Number | None, gesture: Hashable) -> None:
        if constraint := self._document.scene.surface.penalty.constraint:
            self._set(gesture, constraint=None if number is None else type(constraint)(_value(number)))

    def _pick_shape(self, index: int) -> None:
        shape = [None, *SHAPES.values()][index]
        constraint = shape and penalty_edits.first_constraint(self._document.scene, shape)
        if not self.radius.field.attempt(lambda: self._set(None, constraint=constraint)):
            self._show_shape()

    def _show_shape(self) -> None:
        constraint = self._document.scene.surface.penalty.constraint
        self.shape.setCurrentIndex(1 + list(SHAPES).index(constraint.name) if constraint else 0)

    def refresh(self, is_unfolded: bool) -> None:
        scene = self._document.scene
        penalty, constraint = scene.surface.penalty, scene.surface.penalty.constraint
        strengths = {self.ridge: penalty.ridge, self.lasso: penalty.lasso}
        # One that has been slid to zero stays while it is in hand.
        shown = [each for each in strengths if is_unfolded or strengths[each] or each.slider.isSliderDown()]
        self.setVisible(bool(shown or constraint))
        if self.isHidden() or self._editor.is_busy:  # then a control is ahead of the scene
            return
        limits = penalty_edits.limits_for(scene.landscape)
        for control, ends in ((self.ridge, limits.ridge), (self.lasso, limits.lasso)):
            control.setVisible(control in shown)
            control.show_number(strengths[control], None, ends)
        self._shape_row.setVisible(bool(is_unfolded or constraint))
        self._show_shape()
        self.radius.setVisible(bool(constraint))
        if constraint:
            self.radius.show_number(constraint.radius, None, limits.radius)
