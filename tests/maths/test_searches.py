"""Line searches, checked by functions and derivatives that the app never sees."""

import os
import re
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.engine.search.line_search import MOST_TRIALS, Search
from ballbowl_gui.maths.engine.walker import Checkpoint, Walker
from ballbowl_gui.maths.ensembles.ensemble import Ensemble
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.optimisers.searching import with_search
from ballbowl_gui.maths.problems.catalogue import SURFACES
from tests.helpers import PENGUINS, SPAM, bowl, numbers_of, outcome, outcome_of, read, result, results, scene
from tests.maths.test_core import finished, quadratic

RUNS = int(os.environ.get("BALLBOWL_EXAMPLES", "120"))
DIRECTIONS = ["gd", "newton", "cg", "bfgs", "coordinate"]
SEARCHES = ["exact", "backtracking", "wolfe"]
EVERY_PAIR = [{"method": method, "search": search} for method in DIRECTIONS for search in SEARCHES]
SMOOTH = {
    "(1 - x)^2 + 100(y - x^2)^2": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    "(x^2 + y - 11)^2 + (x + y^2 - 7)^2": lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
    "exp(x+3y-0.1) + exp(x-3y-0.1) + exp(-x-0.1)": lambda x, y: (
        np.exp(x + 3 * y - 0.1) + np.exp(x - 3 * y - 0.1) + np.exp(-x - 0.1)
    ),
    "x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)": lambda x, y: (
        x**2 + y**2 - 10 * np.cos(2 * np.pi * x) - 10 * np.cos(2 * np.pi * y)
    ),
    "sin(3x) + cos(2y) + (x^2 + x y + y^2)/5": lambda x, y: np.sin(3 * x) + np.cos(2 * y) + (x**2 + x * y + y**2) / 5,
}


def slope(J, point, along):
    """By a complex step, which is exact to rounding."""
    return J(*(point + 1e-30j * along)).imag / 1e-30


def random_steps(search, numbers):
    """Each step of many runs that is well clear of rounding: the ball, J, where it starts, its move and its trials."""
    rng = np.random.default_rng(5)
    for _ in range(RUNS):
        formula = str(rng.choice(list(SMOOTH)))
        ball = {"method": str(rng.choice(DIRECTIONS)), "search": search, "alpha": 10 ** rng.uniform(-2, 1)}
        ball |= numbers(rng)
        surface = {"formula": formula, "x": [-4, 4], "y": [-4, 4]}
        found = outcome(surface, ball, start=rng.uniform(-2, 2, 2).tolist(), steps=12)
        for step in range(found.last):
            point, move = found.points[step], found.points[step + 1] - found.points[step]
            if abs(slope(SMOOTH[formula], point, move)) > 1e-6:
                yield ball, SMOOTH[formula], point, move, found.run.update(step).info


def test_every_wolfe_step_meets_both_conditions():
    def numbers(rng):
        c2 = rng.choice([0.9, 0.5, 0.1, 0.01])
        return {"c1": float(c2 * rng.choice([1e-4, 0.1, 0.5])), "c2": float(c2)}

    counts = Counter()
    for ball, J, point, move, info in random_steps("wolfe", numbers):
        promised = slope(J, point, move)
        assert promised < 0 and J(*(point + move)) - J(*point) <= ball["c1"] * promised + 1e-12
        assert abs(slope(J, point + move, move)) <= ball["c2"] * abs(promised) * (1 + 1e-7)
        counts[np.sign(info.alpha - ball["alpha"])] += 1
    assert min(counts[-1], counts[0], counts[1]) > RUNS / 10  # shortened, taken as it was, and lengthened


def test_backtracking_takes_the_first_trial_under_armijos_line():
    def numbers(rng):
        return {"c1": rng.uniform(0.01, 0.6), "shrink": rng.uniform(0.1, 0.9)}

    rejections = 0
    for ball, J, point, move, info in random_steps("backtracking", numbers):
        tried = [trial.t for trial in info.trials[1:]]
        assert tried == pytest.approx(ball["alpha"] * ball["shrink"] ** np.arange(len(tried)))
        *rejected, accepted = (
            J(*(point + share * move)) - J(*point) - ball["c1"] * share * slope(J, point, move)
            for share in np.array(tried) / info.alpha
        )
        assert accepted <= 1e-12 and not any(excess < -1e-12 for excess in rejected)
        rejections += len(rejected)
    assert rejections > RUNS


def test_an_exact_search_stops_at_the_first_dip():
    count = 0
    for _, J, point, move, _ in random_steps("exact", lambda rng: {}):
        slopes = slope(J, point[:, None] + np.linspace(0, 1, 2_001) * move[:, None], move[:, None])
        assert abs(slopes[-1]) < 1e-7 * abs(slopes).max()
        assert slopes[:-1].max() < 0.01 * abs(slopes).max()  # it may step over the merest wrinkle
        count += 1
    assert count > 3 * RUNS


def backtracked_runs(name):
    """For each, the gradients and the moves of its first steps, as rows."""
    formula = "sin(3x) + cos(2y) + (x^2 + x y + y^2)/5"
    for start in np.random.default_rng(6).uniform(-2, 2, (40, 2)).tolist():
        points = outcome({"formula": formula}, {"method": name, "search": "backtracking"}, start=start, steps=4).points
        gradients = [[slope(SMOOTH[formula], point, axis) for axis in np.eye(2)] for point in points[:-1]]
        yield np.array(gradients), np.diff(points, axis=0)


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_conjugate_gradient_restarts_when_beta_is_negative_or_its_direction_is_uphill():
    restarts = Counter()
    for gradients, moves in backtracked_runs("cg"):
        p = -gradients[0]
        for old, g, move in zip(gradients[:-1], gradients[1:], moves[1:], strict=True):
            beta = g @ (g - old) / (old @ old)
            p = -g + max(beta, 0) * p
            restarts.update(negative=int(beta < 0), uphill=int(g @ p >= 0))
            p = p if g @ p < 0 else -g
            assert unit(move) == pytest.approx(unit(p), abs=1e-7)
    assert min(restarts["negative"], restarts["uphill"]) > 0


def test_bfgs_learns_nothing_from_a_step_that_curves_downward():
    skipped = 0
    for gradients, moves in backtracked_runs("bfgs"):
        B = np.eye(2)
        for s, y, g, move in zip(moves[:-1], np.diff(gradients, axis=0), gradients[1:], moves[1:], strict=True):
            if s @ y > 0:
                side = np.eye(2) - np.outer(s, y) / (s @ y)
                B = side @ B @ side.T + np.outer(s, s) / (s @ y)
            skipped += s @ y <= 0
            assert unit(move) == pytest.approx(unit(-B @ g), abs=1e-7)
    assert skipped > 0


def test_an_exact_search_does_not_settle_for_a_first_trial_that_is_lost_in_rounding():
    surface, ball = {"formula": "(x - 200)^2 + 5(y - 70)^2"}, {"method": "gd", "search": "exact", "alpha": 1e-5}
    assert outcome(surface, ball, start=[201, 70.2], steps=150).error_at("distance", 150) < 1e-12


def test_exact_steps_turn_right_angles():
    moves = np.diff(
        outcome(bowl(12, 1, 25), {"method": "gd", "search": "exact"}, start=[1, 0.3], steps=9).points, axis=0
    )
    units = moves / np.linalg.norm(moves, axis=1, keepdims=True)
    assert (units[1:] * units[:-1]).sum(axis=1) == pytest.approx(0, abs=1e-11)


@pytest.mark.parametrize("name", ["cg", "bfgs"])
@pytest.mark.parametrize("dimension", [1, 2, 5, 12])
def test_a_quadratic_takes_as_many_steps_as_it_has_dimensions(name, dimension):
    problem, hessian, best = quadratic(dimension)
    run = finished(problem, with_search(METHODS[name], Search.EXACT), np.linspace(2, 3, dimension), dimension + 1)
    errors = np.linalg.norm(run.points - best, axis=1)
    assert errors[dimension] < 1e-10 and errors[dimension - 1] > 1e-6
    if name == "bfgs":
        assert run.update(dimension).info.direction.model @ hessian == pytest.approx(np.eye(dimension), abs=1e-7)


@pytest.mark.parametrize("ball", [each for each in EVERY_PAIR if each["method"] in ("newton", "cg", "bfgs")], ids=str)
@pytest.mark.parametrize("formula", list(SMOOTH)[:3])
def test_it_ends_where_scipy_does(ball, formula):
    start = [2.5, 2.4] if "11" in formula else [-1.2, 1]
    theirs = optimize.minimize(lambda at: SMOOTH[formula](*at), start, method="Nelder-Mead", tol=1e-13).x
    found = outcome({"formula": formula, "x": [-4, 4], "y": [-4, 4]}, ball, start=start, steps=2_000)
    assert found.status == "converged" and found.points[-1] == pytest.approx(theirs, abs=1e-6)


def test_bfgs_is_about_as_thrifty_as_scipys():
    theirs = optimize.minimize(optimize.rosen, [-1.2, 1], jac=optimize.rosen_der, method="BFGS", tol=1e-8)
    found = result("rosenbrock", "bfgs", start=[-1.2, 1], steps=100)
    steps = int(np.argmax(found.outcome.errors("gradient") < 1e-8))
    assert 0 < steps < 1.3 * theirs.nit and found.evaluations_at(float(steps)) < 1.5 * theirs.nfev


@pytest.mark.parametrize("ball", EVERY_PAIR, ids=str)
def test_a_searching_run_equals_its_copy(ball):
    """Or its map would be begun again on every frame."""
    config = result("bowl", ball, steps=1).config
    assert "nan" not in repr(config) and deepcopy(config) == config


def test_every_trial_is_counted():
    # By hand, on 5x² + y²/2 from (1, 1): 1, 1/2 and 1/4 fail, and 1/8 passes. Before them come J and its gradient.
    found = result("bowl", {"method": "gd", "search": "backtracking"}, start=[1, 1], steps=3)
    assert found.outcome.points[1].tolist() == [-0.25, 0.875] and found.evaluations_at(1.0) == 5


class Watched:
    def __init__(self, problem):
        self.problem, self.calls = problem, Counter()

    def __getattr__(self, name):
        found = getattr(self.problem, name)
        if name not in ("value", "gradient", "value_and_gradient", "hessian"):
            return found
        return lambda theta: self.calls.update([name]) or found(theta)


@pytest.mark.parametrize("ball", EVERY_PAIR, ids=str)
def test_the_count_is_of_the_passes_over_the_rows(ball):
    found = result(SPAM, ball, steps=4)
    watched = Watched(found.outcome.run.problem)
    list(Walker(watched, found.config.method, None, Checkpoint(0, np.zeros(2))).walk(4))
    passes = watched.calls.total() + watched.calls["hessian"]  # which reads each row twice
    assert found.evaluations_at(4.0) == passes * 4_601 and passes > 4


CONVERGING = [
    {"formula": "x^2 + 3y^2 + x y + 1e9"},
    {"formula": "1e12((x - 1)^2 + 3(y - 2)^2)"},
    {"formula": "2 - cos(x - 0.3) - cos(y + 0.2) + x^2 + y^2"},
    {"formula": "3x + y - log(1 - x^2) - log(1 - y^2)"},
    {"formula": "x^2/2 - log(x + 2)"},
    PENGUINS | {"min_max": True},
    PENGUINS | {"model": "logistic", "features": ["body_mass_g"], "target": "sex", "standardize": True},
]


@pytest.mark.parametrize("surface", CONVERGING, ids=str)
def test_a_ball_that_has_converged_stays_so(surface):
    """Even where J's values ran out of digits long before."""
    for found in results(surface, *EVERY_PAIR, start=[0.5, -0.4], steps=3_000):
        assert (found.outcome.status, found.outcome.last) == ("converged", 3_000), found.config
        assert found.outcome.error_at("distance", 3_000) < 1e-10 * found.outcome.run.problem.domain.scale


@pytest.mark.parametrize("name", SURFACES)
def test_no_search_lets_j_rise(name):
    for found in results(name, *EVERY_PAIR, steps=60):
        values = found.outcome.errors("value")
        assert np.diff(values).max(initial=0) <= 1e-13 * (1 + abs(values).max()), found.config


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_that_finds_no_step_says_so(search):
    """On a slanting crease, each axis is uphill both ways."""
    found = outcome({"formula": "3|x - y| + (x + y)^2/4"}, {"method": "coordinate", "search": search}, start=[1, 1])
    assert (found.status, found.sentence) == ("stuck", "search fails at step 0") and (found.points == 1).all()


def test_a_search_gives_up_after_so_many_trials():
    found = result("bowl", {"method": "gd", "search": "backtracking", "shrink": 0.9999}, start=[1, 1], steps=100_000)
    assert found.outcome.sentence == "search fails at step 0" and found.evaluations_at(1.0) == 1 + MOST_TRIALS
    assert found.theory.lines == ()


@pytest.mark.parametrize("search", ["exact", "wolfe"])
def test_a_slope_with_no_end_is_divergence(search):
    assert outcome({"formula": "x + 2y"}, {"method": "gd", "search": search}).sentence == "diverged at step 1"


def test_a_search_keeps_newton_inside_a_barrier():
    barrier = {"formula": "8x + y - log(1 - x^2) - log(1 - y^2)"}
    pure, damped = results(barrier, "newton", {"method": "newton", "search": "backtracking"}, start=[0, 0])
    assert pure.outcome.sentence == "left the domain at step 1" and damped.outcome.status == "converged"
    sizes = [damped.outcome.run.update(step).info.alpha for step in range(damped.outcome.since)]
    since = damped.milestone.step
    assert sizes[since - 1] < 1 and set(sizes[since:]) == {1} and f"From k = {since} " in damped.theory.sentence


def test_the_manuals_example_shows_what_it_is_for():
    manual = (Path(__file__).parents[2] / "docs" / "methods.md").read_text("utf-8")
    (example,) = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    balls = numbers_of(read(example).scenes[0])["balls"]
    assert [(each["search"], each["status"]) for each in balls] == [
        ("backtracking", "converged"),
        ("none", "stuck"),
        ("wolfe", "converged"),
    ]


def test_newton_says_when_its_step_is_uphill_and_what_would_cure_it():
    surface, ball = {"formula": "x^4 - 3x^2 + y^2"}, {"method": "newton", "search": "backtracking"}
    found = result(surface, ball, start=[0.25, 0])
    assert found.outcome.sentence == "Newton's step is uphill" and "damping over 5.25" in found.theory.sentence
    assert outcome(surface, ball | {"damping": 5.3}, start=[0.25, 0]).status == "converged"


@pytest.mark.parametrize("ball", EVERY_PAIR, ids=str)
def test_a_swarm_takes_the_steps_that_each_ball_would(ball):
    config, problem = result("himmelblau", ball, steps=4).config, scene("himmelblau").problem
    starts, alphas = np.random.default_rng(3).uniform(-4, 4, (2, 25)), np.geomspace(0.01, 3, 25)
    together = {}
    finish(Ensemble(problem, config, starts.copy(), values={"alpha": alphas}).racing(4, together.__setitem__, 0))
    for index, alpha in enumerate(alphas):
        alone = finished(problem, config.method.tuned({"alpha": alpha}), starts[:, index], 4)
        expected = [np.nan] * 2 if alone.stop else alone.points[4]
        assert together[4][:, index] == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_a_swarm_that_waits_for_its_axis_is_not_taken_to_be_at_rest():
    found, together = result("bowl", "coordinate", start=[0, 1], steps=4), {}
    ensemble = Ensemble(found.outcome.run.problem, found.config, np.array([[0.0] * 9_000, [1.0] * 9_000]))
    finish(ensemble.racing(4, together.__setitem__, 0))
    assert [together[step][1].max() for step in (1, 2, 3, 4)] == [1, 0, 0, 0]


def test_coordinate_descent_in_many_dimensions_is_gauss_seidel():
    problem, hessian, best = quadratic(6)
    theta = np.ones(6)
    run = finished(problem, with_search(METHODS["coordinate"], None), theta, 600)
    for sweep in range(1, 4):
        theta = np.linalg.solve(np.tril(hessian), hessian @ best - np.triu(hessian, 1) @ theta)
        assert run.points[6 * sweep] == pytest.approx(theta)
    assert outcome_of(run).status == "converged"


@pytest.mark.parametrize(
    ("ball", "reason"),
    [
        ({"method": "adam", "search": "exact"}, "only gd, newton, coordinate, cg and bfgs"),
        ({"method": "sgd", "search": "wolfe"}, "only gd, newton"),
        ({"method": "cg", "search": "none"}, 'needs "exact", "wolfe" or "backtracking"'),
        ({"method": "gd", "search": "armijo"}, "backtracking"),
        ({"method": "gd", "search": "exact", "batch": 4}, "can't have a batch"),
        ({"method": "bfgs", "batch": 4}, "can't have a batch"),
        ({"method": "gd", "search": "wolfe", "schedule": "1/k"}, "line search chooses its own steps"),
        ({"method": "gd", "search": "wolfe", "clip": 1}, "nothing to clip"),
        ({"method": "cg", "weight_decay": 0.1}, "ridge instead"),
        ({"method": "gd", "c1": 0.1}, 'search = "backtracking" or search = "wolfe"'),
        ({"method": "bfgs", "shrink": 0.1}, 'setting of search = "backtracking"'),
        ({"method": "bfgs", "c1": 0.5, "c2": 0.4}, "c1 must be less than c2"),
        ({"method": "gd", "search": "backtracking", "shrink": 1}, "must be below 1"),
        ({"method": "gd", "search": "exact", "alpha": "optimal"}, 'no "optimal" value'),
        ({"method": "gd", "damping": 1}, 'gd has no "damping"'),
    ],
    ids=str,
)
def test_a_combination_that_makes_no_sense_is_refused_with_the_reason(ball, reason):
    with pytest.raises(InputError) as refusal:
        scene("bowl", ball)
    assert reason in str(refusal.value)
