from dataclasses import dataclass, replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from ballbowl_gui.app.controls.fields import NumberControl, read_pair
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ALPHA
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.typed import Typed
from tests.app.file_steps import dialog
from tests.helpers import EDGES, scene


def warnings(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel, "warning") if each.isVisible())


def pick(app, combo, text):
    combo.setCurrentText(text)
    combo.activated.emit(combo.findText(text))
    app.settle()


@pytest.mark.parametrize(("text", "value"), [("2/11", 2 / 11), ("0,05", 0.05), ("1e-3", 1e-3), ("500", 500)])
def test_a_field_takes_exact_values(drive, text, value):
    app = drive()
    app.type_into(app.window.sidebar.balls.controls.parameter_controls["alpha"].field, text)
    assert app.player.simulation.configs[0].method.alpha == value


@pytest.mark.parametrize("text", ["1, -2.5", "(1,-2.5)", "1; -2,5", "1 -2.5", "1,0, -2,5", "[2/2, -5/2]"])
def test_a_start_can_be_typed(text):
    assert read_pair(text) == (1, -2.5)


@pytest.mark.parametrize(("text", "words"), [("abc", "not a number"), ("-1", "above 0"), ("nan", "not a number")])
def test_bad_input_gets_a_sentence_and_the_scene_stays(drive, text, words):
    app = drive()
    before, control = app.scene, app.window.sidebar.balls.controls.parameter_controls["alpha"]
    app.type_into(control.field, text)
    assert app.scene is before and words in warnings(control)
    app.type_into(control.field, "0.1")
    assert not warnings(control)


@pytest.mark.parametrize("how", ["click", "key"])
def test_a_half_typed_number_goes_to_the_ball_that_it_was_typed_for(drive, how):
    app = drive(scene("bowl", "gd", "gd"))
    balls = app.window.sidebar.balls
    field = balls.controls.parameter_controls["alpha"].field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.03")
    app.click(balls.rows[1].summary) if how == "click" else app.key("Down")
    assert app.scene.selected == 1 and [ball.given_value("alpha") for ball in app.scene.balls] == [0.03, None]


def test_a_slider_redraws_live_at_the_same_playhead_as_one_edit(drive):
    app = drive()
    app.player.seek(12)
    before, slider = app.picture(), app.window.sidebar.balls.controls.parameter_controls["alpha"].slider
    assert 0 < slider.best < slider.unstable < 1
    app.drag(slider, QPoint(30, 8), QPoint(60, 8), QPoint(90, 8))
    assert app.player.position == 12 and app.player.simulation.configs[0].method.alpha < 0.1 and app.picture() != before
    app.key("Ctrl+Z")
    assert app.picture() == before and not app.document.can_undo


@pytest.mark.parametrize("method", EDGES)
def test_the_sliders_red_range_begins_at_the_methods_own_edge(drive, method):
    edge = EDGES[method](0.5) / 10
    app = drive(scene("bowl", {"method": method, "beta": 0.5}))
    controls = app.window.sidebar.balls.controls
    alpha = controls.parameter_controls["alpha"]
    for share, warning in ((0.97, ""), (1.03, f"diverges past α = {edge:g}")):
        app.type_into(alpha.field, f"{share * edge:.6f}")
        assert warnings(controls) == warning
        assert (alpha.slider.value() / alpha.slider.maximum() > alpha.slider.unstable) == (share > 1)


def test_the_red_range_blames_beta_when_no_alpha_is_stable(drive):
    app = drive(scene("bowl", {"method": "momentum", "alpha": 0.1}))
    controls = app.window.sidebar.balls.controls
    app.type_into(controls.parameter_controls["beta"].field, "1.05")
    assert warnings(controls) == "no α is stable with this β"
    assert controls.parameter_controls["alpha"].slider.unstable <= 0


def test_the_red_range_is_that_of_the_balls_own_minimum(drive):
    """The double well's curvatures are 1.5 at its shallow minimum and 2.5 at its deep one."""
    app = drive(scene("double-well", {"method": "gd", "alpha": 1}, start=[1.3, 0.5]))
    app.key("End")
    balls = app.window.sidebar.balls
    assert balls.rows[0].summary.status.startswith("local minimum") and not warnings(balls.controls)
    app.click(app.stage, app.at(-1.05, 0.2))
    app.click(balls.controls.more)
    assert warnings(balls.controls) == "can't settle past α = 0.8"


def test_a_row_claims_nothing_during_a_drag_that_only_a_look_ahead_can_show(drive):
    app = drive(scene("bowl", "rmsprop", start=[-0.7, 1.3], steps=30))
    app.key("End")
    summary = app.window.sidebar.balls.rows[0].summary
    assert summary.status == "passing through"
    app.document.edit(replace(app.scene, start=(-0.701, 1.3)), gesture="drag")
    app.frame()
    app.frame()
    assert summary.status.startswith("rolling")
    app.settle()
    assert summary.status == "passing through"


def test_optimal_stays_optimal_while_kappa_moves(drive):
    app = drive(scene("bowl", "momentum"))
    app.click(app.window.sidebar.balls.controls.optimal)
    app.type_into(app.window.sidebar.surface.parameter_controls["lambda1"].field, "100")
    method = app.player.simulation.configs[0].method
    assert (method.alpha, method.beta) == pytest.approx((4 / 121, 81 / 121))
    app.click(app.window.sidebar.balls.controls.optimal)
    assert app.scene.ball.given_value("beta") == pytest.approx(81 / 121)


def test_the_opening_race_suits_every_surface(drive):
    app = drive()
    for name, entry in SURFACES.items():
        pick(app, app.window.sidebar.surface.picker, entry.title)
        assert app.scene.surface == BuiltIn(name)
        assert not any(each.outcome.run.stop for each in app.player.simulation.results()[:5])


def test_adding_duplicating_hiding_and_removing_balls(drive):
    app = drive(scene("bowl", "gd"))
    balls = app.window.sidebar.balls
    app.key("Ctrl+B")
    adam = next(action for action in balls.menu.actions() if action.text() == "Adam")
    QTest.mouseClick(balls.menu, Qt.MouseButton.LeftButton, pos=balls.menu.actionGeometry(adam).center())
    app.activate()
    app.key("D")
    app.type_into(balls.controls.parameter_controls["alpha"].field, "0.5")
    assert app.player.simulation.labels() == ["GD", "Adam α = 0.075", "Adam α = 0.5"]
    assert len({row.summary.ball_style for row in balls.rows}) == 3
    app.click(balls.rows[1].summary)
    app.click(balls.rows[0].eye)
    app.key("Del")
    assert [(ball.method, ball.hidden) for ball in app.scene.balls] == [("gd", True), ("adam", False)]


def assert_lists_are_whole(app, owner, count):
    boxes = [each for each in owner.findChildren(QComboBox) if each.isVisible()]
    assert len(boxes) == count
    for box in boxes:
        app.click(box)
        view = box.view()
        assert view.isVisible()
        for index in range(box.count()):
            place = view.visualRect(view.model().index(index, 0))
            assert view.viewport().rect().contains(place), box.itemText(index)
            assert place.width() > view.fontMetrics().horizontalAdvance(box.itemText(index)), box.itemText(index)
        QTest.keyClick(view, Qt.Key.Key_Escape)


def test_drop_down_lists_show_every_choice_in_full(drive):
    app = drive()
    app.click(app.window.sidebar.balls.controls.more)
    assert_lists_are_whole(app, app.window, count=4)
    app.activate()
    QApplication.clipboard().setText("hours spent revising in the week before,score\n1,3\n2,4\n3,7\n")
    app.key("Ctrl+V")
    app.settle()
    assert_lists_are_whole(app, dialog(app), count=7)


def test_a_new_method_gets_its_controls_with_no_other_edit(drive, monkeypatch):
    @dataclass(frozen=True)
    class Soft(DescentMethod[None]):
        limit: float = hyperparameter(Parameter("limit", "Limit", "c", 2.0, (0.1, 10), log=True, low=0, open_low=True))
        name, title, latex = "soft", "Soft", "θ"

        def init(self, problem, theta):
            return None

        def direction(self, problem, theta, gradient, state):
            return Direction(gradient / (1 + abs(gradient) / self.limit)), None

        def default_alpha(self, defaults):
            return 0.1

    monkeypatch.setitem(METHODS, "soft", Soft())
    app = drive(scene("bowl", "soft", show=["map", "arrows", "basins"]))
    app.type_into(app.window.sidebar.balls.controls.parameter_controls["limit"].field, "10")
    assert app.player.simulation.finish().results()[0].outcome.points[1] == pytest.approx((0.5, 1 - 0.1 / 1.1))
    assert app.stage.figure.panels["map"].axes.y[:2] == (0.1, 10)


def test_the_contours_follow_a_formula_as_it_is_typed(drive):
    app = drive()
    box = app.window.sidebar.surface
    app.key("F")
    assert box.formula.text() == "(10x^2 + y^2)/2"
    for character in "a sin x cos(y) + (x":
        QTest.keyClicks(box.formula, character)
        app.frame(0.05)
    assert box.formula.text() == "a sin x cos(y) + (x" and "never closed" in warnings(box)
    assert app.scene.surface.formula == "a sin x cos(y)"
    QTest.keyClicks(box.formula, "-1)^2")
    app.settle()
    assert not warnings(box) and r"\operatorname{sin}" in box.preview.latex
    app.type_into(box.parameter_controls["a"].field, "0")
    assert isinstance(app.scene.surface, Typed) and app.scene.problem.minima[0].point[0] == 1
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.scene.surface == BuiltIn("bowl")


def test_with_no_minimum_the_panels_show_the_gradient(drive):
    assert list(drive(scene({"formula": "x^2 - y^2"})).stage.figure.panels)[1:3] == ["gradient", "value"]


def test_the_horizon_and_speed_can_be_typed_within_their_limits(drive):
    app = drive()
    transport = app.window.transport
    app.type_into(transport.horizon, "100001")
    assert "at most 100,000" in warnings(transport) and app.scene.horizon == 60
    app.type_into(transport.horizon, "1,000")
    app.type_into(transport.speed, "0,5")
    assert (app.scene.horizon, app.scene.pace) == (1_000, 0.5)


@pytest.mark.parametrize(("value", "limit", "text"), [(0.199996, 0.2, "0.199996"), (1.998e-4, 2e-4, "1.998e-4")])
def test_a_field_does_not_round_its_value_onto_a_limit(qapp, value, limit, text):
    control = NumberControl(ALPHA, lambda number, gesture: None)
    control.show_number(value, "optimal", beside=[limit])
    assert control.field.text() == text
