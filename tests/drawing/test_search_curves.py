"""A searching ball's curves: against evaluations, and with the step from which Newton's is whole."""

from xml.etree import ElementTree

import numpy as np
import pytest

from ballbowl_gui.drawing.theme import LIGHT
from tests.drawing.pictures import Picture
from tests.helpers import scene

pytestmark = pytest.mark.usefixtures("qapp")
NEWTON = LIGHT.balls[7]


def damped_newton_errors():
    """On √(1 + x²) from 6, with the usual backtracking. Also the first step from which all are whole."""
    x, errors, since = 6.0, [6.0], 0
    while errors[-1] > 1e-5:
        move, t = x * (1 + x * x), 1.0
        while np.hypot(1, x - t * move) > np.hypot(1, x) - 0.1 * t * move * x / np.hypot(1, x):
            t, since = t / 2, len(errors)
        x -= t * move
        errors.append(abs(x))
    return errors, since


def centre_of(group):
    a, _, _, d, e, f = map(float, group.get("transform").removeprefix("matrix(").removesuffix(")").split(","))
    return a * float(group[0].get("cx")) + e, d * float(group[0].get("cy")) + f


def test_the_first_full_step_is_ringed_once_the_ball_is_there(tmp_path):
    content = scene({"formula": "sqrt(1 + x^2)"}, {"method": "newton", "search": "backtracking"}, start=[6], steps=12)
    errors, since = damped_newton_errors()
    drawn, words = Picture(tmp_path, content, "distance"), f"full steps from k = {since}"
    assert since > 0 and words in drawn.words
    circles = ElementTree.parse(tmp_path / "panel.svg").findall(".//{*}circle/..")
    centres = [centre_of(group) for group in circles if group.get("stroke") == NEWTON and group.get("fill") == "none"]
    assert np.array(centres) == pytest.approx(np.array([drawn.place(since, errors[since])]), abs=0.1)
    assert words not in Picture(tmp_path, content, "distance", step=since - 1).words


def test_the_evaluations_axis_has_every_trial(tmp_path):
    ball = {"method": "gd", "search": "backtracking"}
    drawn = Picture(tmp_path, scene("bowl", ball, start=[1, 1], steps=2, evaluations=True), "gap")
    # By hand: J and its gradient at the start, and four trials; then a gradient, and four more.
    assert drawn.x.value(drawn.longest(LIGHT.balls[0])[:, 0]) == pytest.approx([0, 5, 10], abs=0.01)
    assert "evaluations" in drawn.words


def test_a_ball_that_has_arrived_is_not_charged_for_the_rest_of_the_horizon(tmp_path):
    """Newton lands in one step, for three evaluations. GD's 20 steps cost 20."""
    drawn = Picture(tmp_path, scene("bowl", "gd", "newton", steps=20, evaluations=True), "distance")
    assert drawn.x.ticks[-1].value == 20 and drawn.x.value(drawn.longest(NEWTON)[:, 0]).max() <= 3
