import time
from dataclasses import replace

import numpy as np
import pytest

import ballbowl_gui as bb
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.maths.theory.theorem import LineKind
from ballbowl_gui.model import tune_all
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.simulation import Simulation
from ballbowl_gui.model.tune_all import Change, Kept, tuning_all, with_verdicts
from tests.helpers import SPAM, bowl, result, scene


def verdict(*arguments, **keys):
    (only,) = finish(tuning_all(scene(*arguments, **keys)))
    return only


def outcomes(race):
    return [each.outcome for each in Simulation(race).finish().results()]


@pytest.mark.parametrize("L, mu, alpha", [(2, 1, 1e-12), (10, 1, 1e9), (100, 1, 0.001), (3e6, 1e5, 1)])
def test_gd_on_a_quadratic_gets_nearly_the_optimal_step(L, mu, alpha):
    formula = {"formula": f"{L / 2}(x - 1)^2 + {mu / 2}y^2"}
    found = verdict(formula, {"method": "gd", "alpha": alpha}, start=[2, 1], steps=5000)
    assert found.alpha == pytest.approx(2 / (mu + L), rel=0.03)
    assert found.alpha * 1.01 < 2 / L


def test_one_step_is_tuned_to_the_exact_search():
    gradient, hessian = np.array([10.0, 1.0]), np.diag([10.0, 1.0])
    exact = gradient @ gradient / (gradient @ hessian @ gradient)
    assert verdict(bowl(), "gd", start=[1, 1], steps=1).alpha == pytest.approx(exact, rel=0.012)


@pytest.mark.parametrize("surface, alpha", [("bowl", 1), ("quartic", 3)])
def test_newton_gets_the_step_that_lands_on_the_minimum(surface, alpha):
    assert verdict(surface, {"method": "newton", "alpha": 0.3}).alpha == pytest.approx(alpha, rel=0.005)


def test_a_lucky_landing_does_not_count():
    """From 1, any α = 1/n lands on the kink and stays there. Any other hops by α, so the least that arrives is best."""
    found = verdict({"formula": "abs(x)"}, {"method": "gd", "alpha": 0.37}, start=[1], steps=100)
    assert 1 / 92 < found.alpha < 1 / 50


@pytest.mark.parametrize(
    "surface",
    ["bowl", "cone", "himmelblau", "pits", {"formula": "(x + y)^2"}, {"name": "bowl", "lasso": 0.5}],
    ids=str,
)
def test_no_ball_ends_higher_than_it_did(surface):
    scheduled = [{"method": "gd", "schedule": "cosine"}, {"method": "adam", "warmup": 9, "clip": 1}]
    before = scene(surface, *(each.name for each in BUILT_IN if not each.default_batch), *scheduled, steps=50)
    verdicts = finish(tuning_all(before))
    assert sum(isinstance(each, Change) for each in verdicts) >= 5
    for old, new in zip(outcomes(before), outcomes(with_verdicts(before, verdicts)), strict=True):
        if not old.has_failed:
            assert not new.has_failed
            assert new.errors(Measure.VALUE)[-1] <= old.errors(Measure.VALUE)[-1] + 1e-11


def test_tuning_again_changes_nothing():
    first = scene("himmelblau", "gd", "adam", "rmsprop")
    tuned = with_verdicts(first, finish(tuning_all(first)))
    assert finish(tuning_all(tuned)) == [Kept.UNBEATEN] * 3


def test_a_noisy_ball_is_tuned_for_its_mean_and_not_for_one_seed():
    def mean_gap(alpha):
        theory = result("bowl", {"method": "sgd", "alpha": alpha}, steps=200).theory
        return theory.first(Measure.GAP, LineKind.MEAN).at(np.arange(180.0, 201)).mean()

    least = min(map(mean_gap, np.geomspace(0.004, 0.1, 30).tolist()))
    for seed in range(0, 1000, 100):
        assert mean_gap(verdict("bowl", "sgd", steps=200, seed=seed).alpha) < 1.15 * least


def test_an_averaging_ball_is_judged_by_its_average():
    def gap(alpha):
        return result("cone", {"method": "gd", "alpha": alpha, "average": "uniform"}).final_error

    found = verdict("cone", {"method": "gd", "alpha": 0.001, "average": "uniform"})
    assert gap(found.alpha) < 1.1 * min(map(gap, np.geomspace(0.01, 3, 30).tolist()))


def test_the_search_widens_for_a_ball_that_needs_a_huge_step():
    assert verdict("bowl", {"method": "gd", "clip": 1e-6}).alpha > 1e4


def test_no_ball_wins_by_leaping_off_the_plot_or_by_a_huge_first_trial():
    assert verdict("bowl", "adagrad").alpha < 3
    assert verdict("himmelblau", {"method": "gd", "search": "backtracking", "alpha": 1e-5}).alpha <= 1


def test_a_ball_is_not_tuned_to_fall_off_a_bottomless_surface():
    race = scene({"formula": "x^3 - 3x + y^2"}, {"method": "gd", "alpha": 0.001}, start=[2, 1])
    (ending,) = outcomes(with_verdicts(race, finish(tuning_all(race))))
    assert ending.status is Status.CONVERGED


def test_data_is_tuned():
    race = scene(SPAM, "gd", steps=30)
    (old,), (new,) = outcomes(race), outcomes(with_verdicts(race, finish(tuning_all(race))))
    assert new.errors(Measure.GAP)[-1] < 0.8 * old.errors(Measure.GAP)[-1]


@pytest.mark.parametrize(
    "surface, ball, reason",
    [
        ("bowl", {"method": "gd", "hidden": True}, Kept.HIDDEN),
        ("bowl", "cg", Kept.SELF_TUNING),
        ("rosenbrock", "bfgs", Kept.SELF_TUNING),
        ("rosenbrock", {"method": "newton", "search": "backtracking"}, Kept.SELF_TUNING),
        ("bowl", {"method": "recorded", "points": [[1, 1], [0, 0]]}, Kept.NO_STEP_SIZE),
        ("bowl", "newton", Kept.UNBEATEN),
        ({"formula": "x^2 - y^2"}, "gd", Kept.NO_MINIMUM),
        ({"name": "bowl", "constraint": {"box": 1}}, "newton", Kept.REFUSED),
    ],
)
def test_a_ball_that_is_left_alone_has_its_reason_in_the_report(surface, ball, reason):
    race = scene(surface, ball)
    verdicts = finish(tuning_all(race))
    assert verdicts == [reason] and with_verdicts(race, verdicts) == race
    assert f"Mine: {reason.value}." in tune_all.report(verdicts, ["Mine"], race, Notation.THETA)


def test_the_verdicts_depend_on_the_race_and_not_on_the_view():
    race = scene("bowl", "gd")
    assert tune_all.race_of(replace(race, loglog=True)) == tune_all.race_of(race)
    assert tune_all.race_of(replace(race, steps=7)) != tune_all.race_of(race)


def test_python_tunes_built_in_balls_and_a_users_own():
    def mine(problem, theta, rounds=1, lr=0.01):
        while True:
            theta = theta - lr * problem.gradient(theta)
            yield theta

    race = bb.scene("5x^2 + y^2/2", [mine, {"method": "gd", "alpha": 0.01}], start=[1, 1], steps=300)
    own, built_in = race.tuned().as_dict()["balls"]
    assert own["lr"] == built_in["alpha"] == pytest.approx(2 / 11, rel=0.02)
    assert race.as_dict()["balls"][1]["alpha"] == 0.01


def test_a_slow_optimiser_is_given_up(monkeypatch):
    @bb.optimiser
    def slow(problem, theta, alpha=0.01):
        while True:
            time.sleep(0.002)
            yield theta

    monkeypatch.setattr(tune_all, "USER_SECONDS", 0.2)
    assert verdict("bowl", "slow") is Kept.TOO_SLOW
