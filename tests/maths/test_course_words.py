"""What is said of runs with the course's methods, where an easier sentence would be false."""

import numpy as np
import pytest

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths import wording
from tests.helpers import PENGUINS, lesson_text, outcome, read, result

BOYD = {"formula": "exp(x+3y-0.1) + exp(x-3y-0.1) + exp(-x-0.1)"}


def collinear(model, **penalty):
    surface = {"data": "t", "model": model, "features": ["a", "b"], "target": model, "intercept": False, **penalty}
    table = "a,b,linear,logistic\\n1,2,1,0\\n2,4,3,1\\n3,6,2,0\\n4,8,5,1"
    return read(lesson_text(surface) + f'[tables]\nt = "{table}"\n').scenes[0].problem


def test_a_ridge_singles_out_one_fit_to_collinear_features():
    rows, classes = np.outer([1, 2, 3, 4], [1, 2]), np.array([0, 1, 0, 1])
    best = np.linalg.solve(rows.T @ rows / 4 + np.eye(2), rows.T @ [1, 3, 2, 5] / 4)
    assert collinear("linear", ridge=1).bowl.point == pytest.approx(best)
    (minimum,) = collinear("logistic", ridge=0.1).minima
    slope = rows.T @ (1 / (1 + np.exp(-rows @ minimum.point)) - classes) / 4 + 0.1 * minimum.point
    assert slope == pytest.approx(0, abs=1e-12)
    with pytest.raises(InputError, match="without a ridge"):
        collinear("linear")


def test_weight_decay_is_not_blamed_for_what_the_constraint_does():
    surface = {"formula": "(x - 2)^2 + 3(y - 1)^2", "constraint": {"disc": 1}}
    found = result(surface, {"method": "lion", "weight_decay": 0.1}, start=[0, 0], steps=300)
    assert found.outcome.points[-1] == pytest.approx([0.5**0.5] * 2)
    assert found.outcome.status == "stuck" and "projection undoes" in found.theory.sentence


def test_a_curvature_that_is_too_much_is_the_one_that_was_met():
    found = result({"formula": "x^4 + 10y^2"}, {"method": "fista", "alpha": 0.06}, start=[1, 1], steps=30)
    assert "reaches 20, too much" in found.theory.sentence


def test_a_ball_that_drifts_along_a_set_of_minima_does_not_leave_it():
    found = outcome({"formula": "(x + y - 1)^2", "lasso": 1}, "fista", start=[0.3, -2], steps=400)
    assert found.points[-1].sum() == pytest.approx(0.5) and found.status != "passing"


def test_a_ball_that_is_still_warming_up_is_not_approaching():
    ball = {"method": "gd", "alpha": 0.15, "warmup": 100}
    short, long = (outcome({"formula": "x^2 + 10y^2"}, ball, start=[1, 0.7], steps=steps) for steps in (40, 400))
    assert (short.status, long.status) == ("rolling", "diverged")


def test_coordinate_descent_gives_the_real_reason_for_no_slope():
    assert "arrived without showing" in result(BOYD, "coordinate", start=[-1, 1], steps=30).theory.sentence
    unstable = {"method": "coordinate", "search": "none", "alpha": 1.2}
    assert "can't settle" in result({"formula": "x^2 + x y + y^2"}, unstable, start=[1, 1], steps=60).theory.sentence


def test_coordinate_descent_has_no_slope_across_rosenbrocks_valley_from_the_minimum():
    """The Hessian at (−1, 1) is the mirror image of that at (1, 1)."""
    found = result("rosenbrock", "coordinate", start=[-1.2, 1], steps=8)
    assert found.outcome.points[-1, 0] < -0.9 and found.theory.lines == ()


def test_coordinate_descent_finds_a_lassos_exact_zero():
    found = outcome({"formula": "(x - 2)^2 + 4(y - 1)^2 + x y", "lasso": 5}, "coordinate", start=[1, 0.5], steps=10)
    assert found.points[-1, 0] == 0 and found.points[-1, 1] == pytest.approx(3 / 8)
    assert found.error_at("gradient", 10) < 1e-12


def test_a_rate_just_under_1_is_not_printed_as_1():
    assert wording.rate(1 - 4e-11) == "(1 − 4e−11)"
    for surface in (PENGUINS, {"formula": "1e12x^2 + y^2"}):
        for search in ("exact", "backtracking"):
            theory = result(surface, {"method": "gd", "search": search}, steps=5).theory
            assert not theory.sentence.endswith(" 1.") and not any(line.text == "1^{k}" for line in theory.lines)
