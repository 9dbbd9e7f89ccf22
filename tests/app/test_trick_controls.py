"""A ball's search, schedule and optional numbers, the Add menu, and Tune All."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import ballbowl_gui as bb
from ballbowl_gui.app.topics import Topic
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from tests.helpers import scene

IN_A_BOX = {"name": "bowl", "constraint": {"box": 1}}


def controls(app):
    return app.window.sidebar.balls.controls


def numbers(app):
    return controls(app).parameter_controls


def unfolded(app):
    app.click(controls(app).more)
    app.settle()
    return app


def choose(app, chooser, text):
    app.click(chooser)
    view = chooser.view()
    spot = view.visualRect(chooser.model().index(chooser.findText(text), 0)).center()
    QTest.mouseMove(view.viewport(), spot)
    if view.currentIndex().data() == text:
        QTest.keyClick(view, Qt.Key.Key_Return)
    chooser.hidePopup()
    app.activate()
    app.settle()


def along(slider, share):
    return QPoint(round(slider.x_at(share)), slider.height() // 2)


def add_menu(app):
    app.key("Ctrl+B")
    menu = app.window.sidebar.balls.menu
    return menu, {action.text(): action for action in menu.actions() if action.text()}


def test_the_first_screen_has_nothing_new(drive):
    app = drive()
    assert list(numbers(app)) == ["alpha"]
    assert not controls(app).search.isVisible() and not controls(app).schedule.isVisible()


def test_a_search_brings_its_own_numbers_and_takes_the_others_away(drive):
    app = unfolded(drive(scene("bowl", {"method": "gd", "clip": 1, "schedule": "cosine"})))
    choose(app, controls(app).search, "backtracking")
    assert list(numbers(app)) == ["alpha", "c1", "shrink"] and not controls(app).schedule.isVisible()
    assert numbers(app)["alpha"].field.text() == "1" and not controls(app).optimal.isVisible()
    app.click(controls(app).more)
    app.settle()
    assert controls(app).search.isVisible() and app.window.sidebar.balls.rows[0].summary.name == "GD backtracking"


def test_a_method_with_no_search_is_offered_none(drive):
    assert not controls(unfolded(drive(scene("bowl", "adam")))).search.isVisible()


def test_a_search_that_cannot_run_here_cannot_be_chosen(drive):
    app = unfolded(drive(scene(IN_A_BOX, "gd")))
    choose(app, controls(app).search, "exact")
    assert app.scene.ball.declaration.search is Search.NONE
    assert "constrain" in controls(app).search.model().item(1).toolTip()


def test_d_says_what_it_means_and_starts_afresh_for_another_schedule(drive):
    app = unfolded(drive(scene("bowl", {"method": "gd", "schedule": "1/k", "delay": 3}, steps=80)))
    choose(app, controls(app).schedule, "1/sqrt(k)")
    assert numbers(app)["delay"].field.text() == "3"
    choose(app, controls(app).schedule, "cosine")
    assert (numbers(app)["delay"].title.text(), numbers(app)["delay"].field.text()) == ("Reaches 0 at step d", "80")


@pytest.mark.parametrize("name, off_end", [("clip", 1), ("weight_decay", 0), ("damping", 0), ("warmup", 0)])
def test_an_optional_number_is_switched_on_and_off(drive, name, off_end):
    app = unfolded(drive(scene("bowl", "newton")))
    control = numbers(app)[name]
    assert (control.field.text(), control.field.placeholderText()) == ("", "off")
    app.click(control.slider, along(control.slider, 0.5))
    assert app.scene.ball.given_value(name) == float(control.field.text()) > 0

    app.click(controls(app).more)
    app.settle()
    control = numbers(app)[name]
    assert list(numbers(app)) == ["alpha", name]
    app.drag(control.slider, *(along(control.slider, share) for share in (0.5, off_end, 0.4, off_end)))
    assert app.scene.ball.given_value(name) is None and control.field.text() == "" and control.isVisible()

    control.slider.setFocus()
    inwards, outwards = ("Left", "Right") if off_end else ("Right", "Left")
    app.key(inwards)
    assert app.scene.ball.given_value(name)
    app.key(outwards)
    assert app.scene.ball.given_value(name) is None
    for word in ("", "off"):
        app.type_into(control.field, "3")
        assert app.scene.ball.given_value(name) == 3
        app.type_into(control.field, word)
        assert app.scene.ball.given_value(name) is None


@pytest.mark.parametrize("keys", [{"clip": 1}, {"weight_decay": 1}, {"warmup": 9}, {"schedule": "step"}], ids=str)
def test_a_trick_takes_away_the_marks_of_the_plain_method(drive, keys):
    app = drive(scene("bowl", {"method": "gd", **keys}))
    slider = numbers(app)["alpha"].slider
    assert slider.best is None and slider.unstable is None and not controls(app).optimal.isVisible()


def test_unfolding_scrolls_the_whole_card_into_view(drive):
    app = unfolded(drive())
    assert not controls(app).more.visibleRegion().isEmpty()
    assert not numbers(app)["alpha"].visibleRegion().isEmpty()


def test_the_add_menu_has_every_method_and_adds_a_searching_ball(drive):
    app = drive()
    menu, actions = add_menu(app)
    assert {each.title for each in BUILT_IN} <= actions.keys() and menu.height() < 680
    app.click(menu, menu.actionGeometry(actions["Newton, backtracking"]).center())
    assert (app.scene.ball.method, app.scene.ball.search) == ("newton", Search.BACKTRACKING)


def test_the_add_menu_greys_out_what_cannot_run_and_lists_a_stand_in(drive):
    @bb.optimiser
    def lion(problem, theta):
        yield theta

    menu, actions = add_menu(drive(scene(IN_A_BOX, "gd")))
    menu.close()
    assert "lion" in actions and "Lion" not in actions
    assert actions["Adam"].isEnabled() and not actions["BFGS"].isEnabled()
    assert "constrain" in actions["BFGS"].toolTip()


def test_tune_all_is_one_undo_step_and_says_what_it_did(drive):
    app = drive()
    before = app.scene
    app.key("Shift+T")
    app.settle()
    alpha = app.scene.balls[3].given_value("alpha")
    assert f"RMSProp → {alpha}" in app.window.notices.shown[Topic.TUNE].label.text()
    app.key("Ctrl+Z")
    assert app.scene == before and not app.document.can_undo and Topic.TUNE not in app.window.notices.shown


def test_tuning_outlasts_a_change_of_view_but_not_of_the_race(drive):
    app = drive(scene("rosenbrock", "adam", "lion", "sgd", steps=20_000))
    app.key("Shift+T", "L", "Down")
    assert "%" in app.window.notices.shown[Topic.TUNE].label.text()
    app.key("N")
    assert Topic.TUNE not in app.window.tasks.running
    app.settle()
    assert not any(ball.given for ball in app.scene.balls)
