"""The ridge's, lasso's and constraint's controls, and the feasible set's picture, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ballbowl_gui.app.controls.surface_box import SurfaceBox
from ballbowl_gui.app.dialogs.columns import ColumnsDialog
from ballbowl_gui.maths.constraints import Box, Disc
from ballbowl_gui.maths.penalty import Penalty
from tests.helpers import PENGUINS, scene

TILTED = {"formula": "(x-2)^2 + 4(y-1)^2 + x*y"}
IN_A_DISC = TILTED | {"constraint": {"disc": 1}}


def surface_box(app):
    return app.window.findChild(SurfaceBox)


def pick(app, chooser, text):
    chooser.showPopup()
    chooser.view().setCurrentIndex(chooser.model().index(chooser.findText(text), 0))
    QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
    app.activate()
    app.settle()


def along(slider, share):
    return QPoint(round(slider.x_at(share)), slider.height() // 2)


def lightness(app, x, y):
    return app.picture().pixelColor(app.at(x, y)).lightness()


def test_the_controls_are_under_more_and_what_is_on_stays_out(drive):
    app = drive()
    box = surface_box(app)
    controls = box.penalty
    assert not controls.isVisible()
    app.click(box._more)
    app.type_into(controls.ridge.field, "1/2")
    pick(app, controls.shape, "Disc")
    app.click(box._more)
    app.settle()
    assert [each.isVisible() for each in (controls.ridge, controls.lasso, controls.radius)] == [True, False, True]
    assert app.scene.problem.smooth_part.bowl.curvature == (1.5, 10.5) and "0.25" in box.preview.latex
    radius = app.scene.surface.penalty.constraint.radius
    assert app.scene.region.holds(-radius, -radius) and app.scene.region.holds(radius, radius)
    pick(app, controls.shape, "Box")
    assert app.scene.surface.penalty == Penalty(0.5, 0, Box(radius))
    app.type_into(controls.radius.field, "-1")
    assert app.scene.surface.penalty.constraint == Box(radius)
    pick(app, controls.shape, "None")
    app.type_into(controls.ridge.field, "")
    assert not controls.isVisible() and not app.scene.surface.penalty


def test_a_lasso_is_slid_to_an_exact_zero_and_off_again_as_one_edit(drive):
    app = drive(scene(TILTED | {"lasso": 0.1}))
    slider = surface_box(app).penalty.lasso.slider
    app.drag(slider, along(slider, 0.5), along(slider, 1), release=False)
    app.settle()
    assert app.scene.problem.minima[0].point.tolist() == [0, 0]
    QTest.mouseMove(slider, along(slider, 0))
    app.settle()
    assert not app.scene.surface.penalty and slider.isVisible()
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=along(slider, 0))
    app.key("Ctrl+Z")
    assert app.scene.surface.penalty == Penalty(lasso=0.1) and not app.document.can_undo


@pytest.mark.parametrize("show", [[], ["3d"]])
def test_the_edge_is_dragged_as_one_edit_and_nothing_else_moves(drive, show):
    app = drive(scene(IN_A_DISC, show=show))
    before = app.scene
    app.drag(app.stage, app.at(0.6, -0.8), app.at(0.9, -1.2), app.at(0.3, -0.4))
    app.settle()
    radius = app.scene.surface.penalty.constraint.radius
    assert radius == pytest.approx(0.5, abs=0.03)
    assert np.hypot(*app.scene.problem.minima[0].point) == pytest.approx(radius)
    assert (app.scene.region, app.scene.common_start) == (before.region, before.common_start)
    assert app.scene.azimuth == before.azimuth
    app.key("Ctrl+Z")
    assert app.scene == before and not app.document.can_undo


def test_the_edge_has_a_cursor_and_a_click_on_it_still_sets_the_start(drive):
    app = drive(scene(IN_A_DISC))
    for point, cursor in (((-1, 0), Qt.CursorShape.SizeHorCursor), ((0, 0), Qt.CursorShape.CrossCursor)):
        QTest.mouseMove(app.stage, app.at(*point))
        assert app.stage.cursor().shape() == cursor
    app.click(app.stage, app.at(-0.6, -0.8))
    assert app.scene.start == pytest.approx((-0.6, -0.8), abs=0.02)
    assert app.scene.surface.penalty.constraint == Disc(1)


@pytest.mark.parametrize("formula", [TILTED["formula"], "(x-2)^2"])
@pytest.mark.parametrize("show", [[], ["3d"]])
def test_only_the_outside_is_shaded(drive, formula, show):
    view = {"x": [-2, 2], "y": [-2, 2]}
    small, large = (
        drive(scene({"formula": formula, "constraint": {"box": radius}}, show=show, view=view, start=[0.9, 0.9]))
        for radius in (1, 1.9)
    )
    outside, inside = (lightness(small, x, -0.53) - lightness(large, x, -0.53) for x in (-1.47, -0.47))
    assert outside < -12 < inside


def test_a_view_that_is_zoomed_in_on_the_edge_is_shaded_on_the_right_side(drive):
    app = drive(scene(IN_A_DISC, view={"x": [-0.6 - 1e-6, -0.6 + 1e-6], "y": [-0.8 - 1e-6, -0.8 + 1e-6]}))
    assert lightness(app, -0.6 - 7e-7, -0.8 + 4e-7) < lightness(app, -0.6 - 5e-7, -0.8 + 5e-7) - 12


def test_the_penalty_follows_formulas_and_is_dropped_for_data(drive):
    app = drive(scene({"name": "bowl", "lasso": 0.2, "constraint": {"box": 1}}))
    box, penalty = surface_box(app), app.scene.surface.penalty
    pick(app, box.picker, "Rosenbrock")
    app.click(box._edit)
    app.type_into(box.formula, "(x-3)^2 + y^2")
    app.settle()
    assert app.scene.surface.penalty == penalty and app.scene.problem.minima[0].point.tolist() == [1, 0]
    pick(app, box.picker, "Data: spam")
    assert not app.scene.surface.penalty


def test_the_penalty_outlasts_scaling_and_other_columns_and_the_words_are_true(drive):
    app = drive(scene(PENGUINS | {"lasso": 1e6}))
    box = surface_box(app)
    app.click(box.standardize, QPoint(8, box.standardize.height() // 2))
    app.settle()
    assert app.scene.surface.standardize and app.scene.surface.penalty == Penalty(lasso=1e6)
    app.click(box._edit)
    app.settle()
    dialog = app.window.findChild(ColumnsDialog)
    dialog.first.setCurrentText("bill_length_mm")
    dialog.first.activated.emit(dialog.first.currentIndex())
    app.settle()
    assert "Best fit with the penalty: 0·bill_length_mm + 4202" in dialog.summary.text()
    app.click(dialog.confirm)
    app.settle()
    assert app.scene.surface.features == ("bill_length_mm",) and app.scene.surface.penalty == Penalty(lasso=1e6)


@pytest.mark.parametrize("ball", ["newton", "bfgs", "gd", "sgd", "adam"])
@pytest.mark.parametrize("start", [[0.1, 0.2], [1.5, 1.5]])
def test_every_view_plays_for_any_ball_from_inside_or_outside(drive, ball, start):
    show = ["arrows", "slice", "map", "swarm", "basins", "proof"]
    keys = {"start": start, "steps": 8, "swarm": 100, "band": True, "results": True, "target": 0.01}
    app = drive(scene(IN_A_DISC | {"lasso": 0.1}, ball, show=show, panels=["gap", "gradient"], **keys))
    first = app.picture()
    app.key("End")
    assert app.picture() != first
    app.key("Home", "E", "Right", "Right")
    app.settle()
    assert not app.window.notices.isVisible()
