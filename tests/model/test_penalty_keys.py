"""A surface's ridge, lasso and constraint, in lessons and from Python."""

import numpy as np
import pytest

import ballbowl_gui as bb
from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.constraints import Diamond
from ballbowl_gui.maths.penalty import Penalty
from ballbowl_gui.maths.problems.formula import Derivatives
from ballbowl_gui.maths.problems.logistic import Logistic
from tests.helpers import PENGUINS, SPAM, built, lesson_text, numbers_of, outcome, read, scene, text_of

ALL = {"ridge": 0.25, "lasso": "1/8", "constraint": {"diamond": 0.75}}
SURFACES = [{"name": "himmelblau"}, {"formula": "(x-30)^2 + a*y^2"}, {"formula": "(x-3)^2"}, SPAM, PENGUINS]


@pytest.mark.parametrize("surface", SURFACES)
def test_saving_keeps_the_keys_the_minima_and_the_paths(surface):
    lesson = read(lesson_text(surface | ALL, "gd", "sgd", "adam", "newton", steps=20))
    text = text_of(lesson)
    (before,), (after,) = lesson.scenes, read(text).scenes
    assert after.surface.penalty == Penalty(0.25, 0.125, Diamond(0.75)) and '"1/8"' in text
    assert after.region == before.region
    assert numbers_of(after)["balls"] == numbers_of(before)["balls"]
    assert text_of(read(text)) == text


def test_a_slider_called_ridge_keeps_its_meaning_beside_a_ridge():
    surface = {"formula": "(x-1)^2 + ridge*y^2 + lasso*y", "parameters": {"ridge": 3, "lasso": 2}}
    for keys, expected in (({}, 17), ({"ridge": 10}, 17 + 40)):
        reopened = read(text_of(read(lesson_text(surface | keys)))).scenes[0]
        assert reopened.landscape.value(2, 2) == expected


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"ridge": -1}, "surface: ridge: must be at least 0"),
        ({"lasso": True}, "lasso: must be a number"),
        ({"lasso": float("nan")}, "lasso: must be a finite number"),
        ({"constraint": "disc"}, "constraint: must be a shape and its size, as in { box = 1 }"),
        ({"constraint": {"disk": 1}}, '"disk".*disc'),
        ({"constraint": {}}, "exactly one shape"),
        ({"constraint": {"box": 1, "disc": 1}}, "exactly one shape"),
        ({"constraint": {"box": 0}}, "box: must be above 0"),
        ({"constraint": {"box": [0, 1]}}, "box: must be a number"),
        ({"constraint": {"box": 1e-200}}, "box: must be at least"),
        ({"laso": 1}, '"laso".*lasso'),
    ],
)
@pytest.mark.parametrize("surface", [{"name": "bowl"}, {"formula": "x^2"}, PENGUINS])
def test_bad_keys_are_refused_by_name(surface, keys, words):
    with pytest.raises(InputError, match=words):
        scene(surface | keys)


def test_a_key_in_the_wrong_place_and_an_optimal_step_are_refused():
    with pytest.raises(InputError, match='belongs inside "surface"'):
        scene("bowl", ridge=1)
    with pytest.raises(InputError, match='belongs inside "surface"'):
        scene("bowl", {"method": "gd", "lasso": 1})
    with pytest.raises(InputError, match="with a lasso or a constraint"):
        scene({"name": "bowl", "lasso": 1}, {"method": "gd", "alpha": "optimal"})


@pytest.mark.parametrize("size", [1e-6, 1e9, 1e30])
@pytest.mark.parametrize("key", ["ridge", "lasso", "box", "disc", "diamond"])
@pytest.mark.parametrize("surface", [{"name": "rosenbrock"}, {"formula": "(x-2)^2 + (y-1)^2"}, SPAM])
def test_extreme_sizes_give_a_minimum_and_a_view(surface, key, size):
    made = scene(surface | ({key: size} if key in ("ridge", "lasso") else {"constraint": {key: size}}), steps=5)
    assert made.region.checked().holds(*made.problem.minima[0].point)
    assert numbers_of(made)["balls"][0]["status"] not in ("diverged", "stuck")


def test_a_set_across_which_j_hardly_changes_still_holds_its_ball():
    ball = outcome({"name": "rosenbrock", "constraint": {"box": 1e-12}})
    assert ball.points[-1][0] == 1e-12 and not ball.has_failed


def test_a_change_of_penalty_fits_and_compiles_nothing(monkeypatch):
    surfaces = [scene(each).surface for each in (SPAM, {"formula": "x^4 + sin(y) + y^2"})]
    monkeypatch.setattr(Logistic, "__init__", None)
    monkeypatch.setattr(Derivatives, "__init__", None)
    for surface in surfaces:
        for lasso in np.linspace(0.001, 0.01, 8):
            assert built(surface.with_penalty(Penalty(lasso=lasso))).problem.unpenalised is surface.landscape.problem


@pytest.mark.parametrize("keys", [{"ridge": 0.1}, {"lasso": 0.1}, {"constraint": {"disc": 2}}])
def test_separable_classes_have_a_minimum_once_they_have_a_penalty(tmp_path, keys):
    (tmp_path / "apart.csv").write_text("x,y\n-2,0\n-1,0\n1,1\n2,1\n")
    fit = {"data": "apart.csv", "model": "logistic", "features": ["x"], "target": "y"}
    with pytest.raises(InputError, match=r"separable.*a ridge"):
        read(lesson_text(fit), tmp_path)
    slope, intercept = read(lesson_text(fit | keys), tmp_path).scenes[0].problem.minima[0].point
    pull = (1 / (1 + np.exp(slope)) + 2 / (1 + np.exp(2 * slope))) / 2
    assert intercept == pytest.approx(0, abs=1e-14)
    assert (
        slope == pytest.approx(2) if "constraint" in keys else pull == pytest.approx(0.1 * slope ** ("ridge" in keys))
    )


def test_a_users_optimiser_may_project_and_is_stopped_if_it_does_not():
    def careful(problem, theta):
        while True:
            theta = problem.project(theta - 0.1 * problem.gradient(theta))
            yield theta

    def careless(problem, theta):
        while True:
            theta = theta - 0.1 * problem.gradient(theta)
            yield theta

    surface = {"formula": lambda x, y: (x - 3) ** 2 + (y - 4) ** 2, "constraint": {"disc": np.float64(1)}}
    kept, stopped = bb.scene(surface=surface, start=[-0.5, 0], balls=[careful, careless]).run().balls
    assert kept.status == "converged" and kept.points[-1] == pytest.approx([0.6, 0.8])
    assert stopped.status == "stuck" and "problem.project" in stopped.outcome
    assert np.hypot(*stopped.points.T).max() <= 1


def test_a_recorded_path_stops_where_it_would_leave_the_set():
    ball = {"method": "recorded", "points": [[0.5, 0], [0.9, 0], [1.2, 0]]}
    found = outcome({"name": "bowl", "constraint": {"box": 1}}, ball)
    assert (found.last, found.sentence) == (1, "step 2 breaks the constraint")
