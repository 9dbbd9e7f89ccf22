"""A line search as it is told, against trials that are judged here."""

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.optimize import rosen, rosen_der, rosen_hess

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.last_steps import error_ratios, last_clear_step
from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.parts.model import model_hessian
from tests.helpers import bowl, result
from tests.model.test_step_parts import near, numbers, rule, told


def step(ball, k):
    return step_of(ball.config.method, ball.outcome.run, k)


def trial_beats(ball, k):
    return [beat for beat in ball.beats(k) if beat.trials]


def test_backtracking_is_told_trial_by_trial():
    ball = result(bowl(), {"method": "gd", "search": "backtracking", "alpha": 0.76}, start=[1, 0])
    first, second, third, fourth = (beat.sentence for beat in trial_beats(ball, 0))
    assert numbers(first) == near(1, 0.76, 5 * 6.6**2 - 5) and "rises" in first and "over the line" in second
    assert numbers(third) == near(3, 0.19, 0.95, 1.9) and "falls" in third and "over the line" in third
    assert numbers(fourth) == near(4, 0.095, 4.9875, 0.95) and "accepted" in fourth
    assert told(ball, 0)["step"].endswith("With 4 trials, it cost 5 evaluations.")
    assert rule(ball) == [r"θ^(k+1)=θ^(k)-t\nablaJ(θ^(k))"]


@pytest.mark.parametrize("method", ["gd", "bfgs", "cg", "newton"])
@pytest.mark.parametrize("first_trial", [0.01, 7])
def test_each_of_wolfes_verdicts_is_right(method, first_trial):
    ball = result("rosenbrock", {"method": method, "search": "wolfe", "c2": 0.2, "alpha": first_trial}, steps=9)
    for k in range(ball.outcome.last):
        searched, theta = step(ball, k).searched, ball.outcome.points[k]
        p = (ball.outcome.points[k + 1] - theta) / searched.t
        start = rosen_der(theta) @ p

        def verdict(t, theta=theta, p=p, start=start):
            slope = rosen_der(theta + t * p) @ p
            if rosen(theta + t * p) > rosen(theta) + 1e-4 * t * start:
                return "over the line"
            return (
                "accepted" if abs(slope) <= -0.2 * start else "still too steep" if slope < 0 else "rising too steeply"
            )

        assert [each.verdict.value for each in searched.tried] == [verdict(each.t) for each in searched.tried]
        profile = finish(searched.profile(np.linspace(0, 2.3 * searched.t, 40)))
        assert profile.change == pytest.approx([rosen(theta + t * p) - rosen(theta) for t in profile.t])
        assert profile.is_acceptable.tolist() == [verdict(t) == "accepted" for t in profile.t]


@pytest.mark.parametrize("search", ["exact", "backtracking", "wolfe"])
@pytest.mark.parametrize("surface", ["rosenbrock", "rastrigin", "cone", "saddle", {"formula": "abs(x) + 3abs(y)"}])
def test_every_trial_is_told_once_in_order_and_in_few_beats(surface, search):
    ball = result(surface, {"method": "gd", "search": search}, steps=25)
    for k in range(ball.outcome.last):
        beats, searched = trial_beats(ball, k), step(ball, k).searched
        assert [each for beat in beats for each in beat.trials] == list(range(1, len(searched.trials) + 1))
        assert len(beats) <= 5 and not any("α" in beat.sentence for beat in ball.beats(k))
        assert bool(searched.accepted) == (searched.t > 0)


def test_an_undefined_trial_is_called_so():
    ball = result({"formula": "x - log(x)"}, {"method": "newton", "search": "backtracking"}, start=[4, 0])
    assert ["undefined" in beat.sentence for beat in trial_beats(ball, 0)] == [True, True, False]
    assert "at t = 1" in told(ball, 0)["model"]


def test_a_failed_search_is_told():
    ball = result({"formula": "3|x - y| + (x + y)^2/4"}, "coordinate", start=[1, 1], steps=99)
    words = told(ball, 98)
    assert ball.outcome.has_failed and "found no step" in words["step"] and "stays" in words["landing"]
    assert not any("accepted" in beat.sentence for beat in ball.beats(98))


def test_the_curve_is_smooth_where_the_values_have_run_out_of_digits():
    ball = result({"formula": "1 + x^2 + 5y^2"}, {"method": "gd", "search": "backtracking"}, start=[1e-9, 1e-9])
    profile = finish(step(ball, 0).searched.profile(np.linspace(0, 0.3, 9)))
    assert 1e18 * profile.change == pytest.approx((1 - 2 * profile.t) ** 2 + 5 * (1 - 10 * profile.t) ** 2 - 6)


def test_a_damped_model_is_level_where_the_full_step_ends():
    ball = result("rosenbrock", {"method": "newton", "damping": 30}, steps=3)
    theta, landing = ball.outcome.points[1:3]
    assert rosen_der(theta) + model_hessian(step(ball, 1)) @ (landing - theta) == pytest.approx([0, 0], abs=1e-9)
    assert "λ = 30" in told(ball, 1)["model"]


def test_bfgs_tells_how_its_curvatures_compare_with_the_true_ones():
    ball, indefinite = result("rosenbrock", "bfgs", steps=60), 0
    for k in range(1, last_clear_step(ball.outcome)):
        hessian, words = rosen_hess(ball.outcome.points[k]), told(ball, k)["learned"]
        if np.linalg.det(hessian) < 0:
            indefinite += 1
            assert "J curves down one way" in words
            continue
        ratios = eigh(np.linalg.inv(step(ball, k).info.direction.model), hessian)[0]
        said = numbers(words)[1:]
        assert [said[0], said[-1]] == pytest.approx(ratios, rel=0.051)
    assert indefinite and said == pytest.approx(np.ones(len(said)), abs=0.05)


def test_the_error_ratios_stop_before_rounding_decides_them():
    outcome = result("rosenbrock", "bfgs", steps=60).outcome
    ratios, errors = error_ratios(outcome), np.linalg.norm(outcome.points - 1, axis=1)
    assert ratios == pytest.approx(errors[1 : len(ratios) + 1] / errors[: len(ratios)], rel=1e-2)
    assert 30 < len(ratios) < 45 and ratios[-1] < 0.05
