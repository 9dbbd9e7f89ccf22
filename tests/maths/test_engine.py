import json

import numpy as np
import pytest

from ballbowl_gui.maths import rng
from ballbowl_gui.maths.engine.update import carried_move, decay_move, fresh_move
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.optimisers.registry import METHODS
from tests.helpers import FIXTURES, PENGUINS, bowl, outcome, results

CASES = json.loads((FIXTURES / "optax_paths.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['surface']['name']}-{case['ball']['method']}")
def test_paths_match_optax(case):
    found = outcome(case["surface"], case["ball"], start=case["start"], steps=len(case["points"]) - 1)
    assert found.points == pytest.approx(np.array(case["points"]), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    ("schedule", "factor"), [("1/k", lambda k: 1 / (1 + k / 3)), ("1/sqrt(k)", lambda k: (1 + k / 3) ** -0.5)]
)
def test_schedules(schedule, factor):
    found = outcome(bowl(1, 1), {"method": "gd", "alpha": 0.5, "schedule": schedule, "delay": 3}, steps=9)
    assert found.points[1:, 0] == pytest.approx(np.cumprod(1 - 0.5 * factor(np.arange(9))))


@pytest.mark.parametrize("k", [1, 2, 513, 700])
def test_averages(k):
    uniform, weighted = (
        each.outcome.run
        for each in results("cone", *({"method": "gd", "average": a} for a in ("uniform", "weighted")), steps=700)
    )
    before = uniform.points[:k]
    assert uniform.average_points[k] == pytest.approx(before.mean(axis=0))
    assert weighted.average_points[k] == pytest.approx(2 * np.arange(1, k + 1) @ before / (k * (k + 1)))


@pytest.mark.parametrize("surface", ["bowl", PENGUINS], ids=["formula", "data"])
def test_luck_depends_on_the_seed_and_step_alone(surface):
    alone = outcome(surface, "sgd", steps=50, seed=4).points
    crowded = results(surface, {"method": "adam", "batch": 3}, "sgd", steps=3_000, seed=4)[1].outcome.points
    assert (crowded[:51] == alone).all()
    assert (outcome(surface, "sgd", steps=50, seed=5).points[1:] != alone[1:]).any()


def test_balls_share_their_luck_and_a_batch_divides_the_noise():
    one, four = results(
        bowl(1, 1), *({"method": "sgd", "alpha": 1, "noise": 2, "batch": b} for b in (1, 4)), steps=4_000
    )
    kicks = one.outcome.points[1:]
    assert four.outcome.points[1:] == pytest.approx(kicks / 2)
    assert np.cov(kicks.T) == pytest.approx(4 * np.eye(2), abs=0.25)
    assert abs(np.corrcoef(kicks[1:, 0], kicks[:-1, 0])[0, 1]) < 0.05


def test_uniform_draws_are_uniform_across_seeds_and_steps():
    counts = np.histogram(rng.uniforms(np.arange(100), range(100), 10), bins=20, range=(0, 1))[0]
    assert ((counts - 5_000) ** 2 / 5_000).sum() < 44  # χ² with 19 degrees of freedom, p = 0.001


@pytest.mark.parametrize(
    ("surface", "ball", "start", "status", "sentence"),
    [
        ("bowl", {"method": "gd", "alpha": "2/11"}, [1, 1], "converged", "converged in 71 steps"),
        ("bowl", {"method": "gd", "alpha": 1e-9}, [1, 1], "approaching", "still approaching"),
        ("bowl", {"method": "gd", "alpha": 0.2}, [1, 1], "cycling", "in a cycle of period 2"),
        ("bowl", {"method": "gd", "alpha": 1.1}, [1, 1], "diverged", "diverged at step 9"),
        ("bowl", {"method": "momentum", "alpha": 1e308}, [1, 1], "diverged", "diverged at step 1"),
        ("exponential", {"method": "newton"}, [-7, 0], "diverged", "diverged at step 1"),
        ("double-well", {"method": "gd", "alpha": 0.1}, [1.9, 1], "converged", "local minimum, 0.33 above the best"),
        ("double-well", {"method": "newton"}, [0.4, 1], "saddle", "at a saddle"),
        ("himmelblau", {"method": "newton"}, [-0.3, -0.9], "saddle", "at a maximum"),
        ("quartic", {"method": "newton"}, [1, 0], "stuck", "Hessian is singular"),
        ("cone", {"method": "newton"}, [0.3, 0.4], "stuck", "Hessian is singular"),
        ({"formula": "ln x + y^2"}, {"method": "gd", "alpha": 2}, [1, 1], "stuck", "left the domain at step 1"),
        ({"formula": "sqrt(x) + y^2"}, {"method": "gd"}, [-1, 1], "stuck", "starts where there is no surface"),
        ({"formula": "(x-y)^2"}, {"method": "gd", "alpha": 0.2}, [1, 0], "set_of_minima", "on a set of minima"),
        ({"formula": "-e^(-x^2-y^2)"}, {"method": "gd", "alpha": 0.2}, [9, 9], "plateau", "stranded on a plateau"),
    ],
)
def test_outcomes(surface, ball, start, status, sentence):
    found = outcome(surface, ball, start=start, steps=200)
    assert (found.status, found.sentence) == (status, sentence)
    assert np.isfinite(found.points).all()
    assert (len(found.points) == 201) == (status not in ("diverged", "stuck"))


def test_errors_are_measured_to_the_minimum_where_the_ball_ends():
    assert outcome("double-well", "gd").minimum.point.tolist() == [1, 0]
    beyond = outcome("rastrigin", "gd", start=[7.1, 0.1])
    assert beyond.status == "converged" and beyond.minimum.point == pytest.approx((6.9643, 0), abs=1e-3)


def test_a_formula_in_x_alone_leaves_y_where_it_is():
    noisy, newton = results({"formula": "(x-1)^4"}, "sgd", "newton", start=[2, 0.5], steps=9)
    assert (noisy.path.points()[:, 1] == 0.5).all()
    assert newton.outcome.errors("distance") == pytest.approx((2 / 3) ** np.arange(10))


@pytest.mark.parametrize("steps", [40, 12_000])
@pytest.mark.parametrize("method", METHODS)
def test_a_step_taken_apart_is_the_step_that_was_taken(method, steps):
    run = outcome("rosenbrock", method, steps=steps).run
    for k in (0, 1, 17, steps - 9):
        step = run.update(k)
        assert (step.landing == run.points[k + 1]).all()
        carried = carried_move(step.info) if METHODS[method].has_part(Piece.CARRIED) else 0
        pushes = fresh_move(step.info) + carried + decay_move(step.info)
        assert step.origin + pushes == pytest.approx(step.landing, abs=1e-15)
