"""Ridge, lasso and constraints: the steps, the minima and the outcomes, against closed forms and SciPy."""

import numpy as np
import pytest
from scipy.optimize import minimize

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.constraints import SHAPES
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.ensembles.basins import Fate, finding_ends
from ballbowl_gui.maths.penalty import Penalty
from ballbowl_gui.maths.problem import Domain
from ballbowl_gui.maths.problems.penalised import penalised
from ballbowl_gui.maths.problems.quadratic import Quadratic
from ballbowl_gui.maths.theory.theorem import LineKind
from tests.helpers import PENGUINS, SPAM, bowl, outcome, result, results, scene, typed

TILTED = "(x-2)^2 + 4(y-1)^2 + x*y"
ORDERS = {"box": np.inf, "disc": 2, "diamond": 1}
SEX = {"data": "penguins", "model": "logistic", "features": ["body_mass_g"], "target": "sex", "standardize": True}


def by_slsqp(value, gradient, lassos, shape=None, radius=None):
    """θ = u − v with u, v ≥ 0, which makes the lasso and all three sets smooth."""
    size = len(lassos)

    def joined(halves):
        return halves[:size] - halves[size:]

    def objective(halves):
        slope = gradient(joined(halves))
        return value(joined(halves)) + np.tile(lassos, 2) @ halves, np.append(lassos + slope, lassos - slope)

    room = {
        "box": lambda halves: radius - halves,
        "disc": lambda halves: radius**2 - joined(halves) @ joined(halves),
        "diamond": lambda halves: radius - halves.sum(),
    }
    found = minimize(
        objective,
        np.full(2 * size, 0.01),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * (2 * size),
        constraints=[{"type": "ineq", "fun": room[shape]}] if shape else [],
        options={"ftol": 1e-14, "maxiter": 1000},
    )
    assert not shape or np.min(room[shape](found.x)) > -1e-6
    return joined(found.x)


def random_penalty(rng, shape):
    ridge, lasso = rng.uniform(0, 1, 2) * rng.integers(0, 2, 2)
    constraint = shape and SHAPES[shape](rng.uniform(0.2, 2.5))
    return Penalty(ridge, lasso if shape else lasso + 0.3, constraint, has_intercept=bool(rng.integers(2)))


def places(landscape):
    return np.array(sorted(each.point.round(13).tolist() for each in landscape.problem.minima))


@pytest.mark.parametrize("shape", [None, *SHAPES])
@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_the_prox_solves_its_own_problem_for_one_ball_and_for_many(shape, dimension):
    rng = np.random.default_rng(dimension)
    for _ in range(8):
        penalty, points, size = random_penalty(rng, shape), 2 * rng.normal(size=(dimension, 3)), rng.uniform(0.1, 1)
        lassos = penalty.on_weights(size * penalty.lasso, points[:, 0]) * np.ones(dimension)
        for point, landing in zip(points.T, penalty.prox(points, size).T, strict=True):
            radius = shape and penalty.constraint.radius
            pull = (lambda at, to=point: (at - to) @ (at - to) / 2), (lambda at, to=point: at - to)
            assert landing == pytest.approx(by_slsqp(*pull, lassos, shape, radius), abs=1e-6)
            assert penalty.prox(point, size) == pytest.approx(landing, abs=1e-15)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dimension", [2, 4])
def test_a_point_from_very_far_lands_on_the_edge(shape, dimension):
    landing = SHAPES[shape](0.3).project(1e40 * np.arange(1.0, dimension + 1))
    assert np.linalg.norm(landing, ORDERS[shape]) == pytest.approx(0.3, rel=1e-15)


@pytest.mark.parametrize("shape", [None, *SHAPES])
@pytest.mark.parametrize("dimension", [2, 3, 12])
def test_a_quadratics_minimum_is_scipys_to_full_precision(shape, dimension):
    rng = np.random.default_rng(dimension)
    domain = Domain(np.full(dimension, -3.0), np.full(dimension, 3.0), 3.0)
    for _ in range(10):
        turn = np.linalg.qr(rng.normal(size=(dimension, dimension)))[0]
        hessian, centre = turn * 10 ** rng.uniform(-1.5, 1.5, dimension) @ turn.T, rng.normal(size=dimension)
        penalty = random_penalty(rng, shape)
        problem = penalised(Quadratic(hessian, centre, 0.0, domain), penalty, domain)
        weights = np.arange(dimension) < dimension - penalty.has_intercept
        ridges = penalty.ridge * weights

        def value(at, hessian=hessian, centre=centre, ridges=ridges):
            return ((at - centre) @ hessian @ (at - centre) + ridges @ at**2) / 2

        def gradient(at, hessian=hessian, centre=centre, ridges=ridges):
            return hessian @ (at - centre) + ridges * at

        expected = by_slsqp(value, gradient, penalty.lasso * weights, shape, shape and penalty.constraint.radius)
        (minimum,) = problem.minima
        assert minimum.point == pytest.approx(expected, abs=2e-5)
        assert (minimum.point[abs(expected) < 1e-10] == 0).all()
        assert problem.prox(minimum.point - 0.03 * gradient(minimum.point), 0.03) == pytest.approx(
            minimum.point, abs=1e-14
        )
        assert abs(problem.least_subgradient(minimum.point)).max() < 1e-12
        assert minimum.value == pytest.approx(value(minimum.point) + penalty.lasso * abs(minimum.point) @ weights)


@pytest.mark.parametrize("shape", [None, *SHAPES])
def test_the_least_subgradient_is_the_limit_of_a_short_proximal_step(shape):
    rng = np.random.default_rng(0)
    for _ in range(40):
        penalty, slopes = random_penalty(rng, shape), rng.normal(size=(3, 20))
        points = penalty.prox(rng.normal(size=(3, 20)), 1.0)
        expected = (points - penalty.prox(points - 1e-7 * slopes, 1e-7)) / 1e-7
        assert penalty.least_subgradient(points, slopes) == pytest.approx(expected, abs=1e-5)


ROOT_HALF = 0.5**0.5


@pytest.mark.parametrize(
    ("formula", "keys", "expected"),
    [
        ("x + y", {"constraint": {"disc": 1}}, [[-ROOT_HALF, -ROOT_HALF]]),
        ("3x + 4y", {"constraint": {"disc": 500}}, [[-300, -400]]),
        ("x + y", {"constraint": {"box": 2}}, [[-2, -2]]),
        ("x + 2y", {"constraint": {"diamond": 1}}, [[0, -1]]),
        ("x + y", {"ridge": 0.01}, [[-100, -100]]),
        ("x + y", {"lasso": 2}, [[0, 0]]),
        ("x + y", {"lasso": 0.5}, []),
        ("x^2 - y^2", {"constraint": {"box": 1}}, [[0, -1], [0, 1]]),
        ("x^2 - y^2", {"constraint": {"box": 1}, "lasso": 0.01}, [[0, -1], [0, 0], [0, 1]]),
        ("-x^2 - 0.7y^2", {"constraint": {"disc": 1}}, [[-1, 0], [1, 0]]),
        ("-x^2 - y^2", {"constraint": {"box": 1}}, [[-1, -1], [-1, 1], [1, -1], [1, 1]]),
        ("-x^2 - y^2", {"constraint": {"disc": 1}}, []),
        ("-x*y^2", {"constraint": {"box": 2}}, [[2, -2], [2, 2]]),
        ("x^3", {"constraint": {"disc": 1}}, [[-1]]),
        ("x^3 - 3x", {"constraint": {"box": 50}}, [[-50], [1]]),
        ("(x-0.3)^2 + (y+0.2)^2", {"constraint": {"diamond": 1}}, [[0.3, -0.2]]),
        ("(x-1)^2 + y^2", {"constraint": {"disc": 1}}, [[1, 0]]),
        ("(x-300)^2 + (y-400)^2", {"constraint": {"disc": 0.001}}, [[0.0006, 0.0008]]),
        ("(x-300)^2 + (y-200)^2", {"lasso": 500}, [[50, 0]]),
        ("|x-2| + |y-0.6|", {"constraint": {"disc": 1}}, [[0.8, 0.6]]),
        ("|x-2| + 2|y-0.3| + x^2", {"lasso": 0.2}, [[0.4, 0.3]]),
        ("|x-2| + |y-0.3|", {"ridge": 1}, [[1, 0.3]]),
        ("x - ln(x) + y^2", {"constraint": {"disc": 0.5}}, [[0.5, 0]]),
    ],
)
def test_minima_that_are_known_in_closed_form(formula, keys, expected):
    assert places(typed(formula, **keys)) == pytest.approx(np.array(expected), rel=1e-14, abs=2e-13)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("name", "radius"), [("himmelblau", 2.5), ("rosenbrock", 0.9), ("rastrigin", 1.3)])
def test_no_allowed_point_is_under_the_best_minimum_or_beside_and_under_any(name, radius, shape):
    problem = scene({"name": name, "constraint": {shape: radius}}).problem
    points = np.random.default_rng(0).uniform(-1.5, 1.5, (2, 100_000)) * radius
    points *= np.minimum(1, radius / np.linalg.norm(points, ORDERS[shape], axis=0))
    values = problem.value(points)
    assert problem.minima[0].value <= values.min() < problem.minima[0].value + 0.05
    for minimum in problem.minima:
        is_beside = np.hypot(*(points - minimum.point[:, None])) < 0.02
        assert minimum.value <= values[is_beside].min() + 1e-12


@pytest.mark.parametrize("fit", [SPAM, SEX])
@pytest.mark.parametrize("keys", [{"ridge": 0.05}, {"lasso": 0.02}, {"lasso": 0.01, "constraint": {"disc": 0.4}}])
def test_a_logistic_fit_is_scipys(fit, keys):
    landscape = scene(fit | keys).landscape
    inputs, signs = landscape.regression.inputs, 1 - 2 * landscape.regression.targets
    weights = np.array([1, fit is SPAM])
    ridges = keys.get("ridge", 0) * weights

    def value(at):
        return np.logaddexp(0, signs * (at @ inputs)).mean() + ridges @ at**2 / 2

    def gradient(at):
        return inputs @ (signs / (1 + np.exp(-signs * (at @ inputs)))) / len(signs) + ridges * at

    expected = by_slsqp(
        value, gradient, keys.get("lasso", 0) * weights, *next(iter(keys.get("constraint", {}).items()), ())
    )
    assert landscape.problem.minima[0].point == pytest.approx(expected, abs=1e-6)
    # Along an intercept, a ridge adds no curvature.
    assert landscape.problem.function_class.strong_convexity == (keys.get("ridge") if fit is SPAM else None)


@pytest.mark.parametrize(("ridge", "lasso"), [(50, 0), (0, 3000), (50, 3000), (0, 1e6)])
def test_a_line_is_shrunk_and_its_intercept_is_not(ridge, lasso):
    landscape = scene(PENGUINS | {"ridge": ridge, "lasso": lasso}).landscape
    x, y = landscape.design.features[0], landscape.design.target.values
    slope = max(np.cov(x, y, bias=True)[0, 1] - lasso, 0) / (x.var() + ridge)
    assert landscape.problem.minima[0].point == pytest.approx([slope, y.mean() - slope * x.mean()], rel=1e-10, abs=0)


def test_a_ridge_leaves_a_bowl_with_its_own_optimal_step():
    ball = result(bowl(10, 1, 30) | {"ridge": 2}, {"method": "gd", "alpha": "optimal"}, steps=20)
    assert ball.outcome.run.problem.bowl.curvature == pytest.approx((3, 12))
    assert ball.config.method.alpha == pytest.approx(2 / 15)
    bound = ball.theory.first(Measure.DISTANCE, LineKind.BOUND).at(np.arange(21.0))
    assert ball.outcome.errors(Measure.DISTANCE) == pytest.approx(bound)


def test_the_mean_line_of_sgd_under_a_ridge_is_the_mean_over_every_pair_of_rows():
    ball = result(PENGUINS | {"min_max": True, "ridge": 0.3}, {"method": "sgd", "alpha": 0.4}, steps=60)
    problem = ball.outcome.run.problem
    inputs, targets = problem.unpenalised.inputs[:, None], problem.unpenalised.targets
    points = np.zeros((2, 1))
    for _ in range(2):
        before = points[..., None]
        gradients = inputs * ((before * inputs).sum(axis=0) - targets) + np.reshape([0.3, 0], (2, 1, 1)) * before
        points = (before - 0.4 * gradients).reshape(2, -1)
    expected = problem.value(points).mean() - ball.outcome.minimum.value
    assert ball.theory.first(Measure.GAP, LineKind.MEAN).at(np.array([2.0])) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("keys", [{"lasso": 0.1}, {"constraint": {"disc": 1}}, {"constraint": {"disc": 9}}])
def test_nothing_claims_the_free_quadratics_facts(keys):
    ball = result({"formula": TILTED} | keys)
    assert ball.outcome.status is Status.CONVERGED
    claims = ball.outcome.run.problem.bowl, ball.stability_limit, ball.outcome.rate_at_rest
    assert claims == (None, None, None) and ball.outcome.minimum.curvature is None


def test_only_proximal_methods_reach_exact_zeros():
    balls = "gd", {"method": "sgd", "noise": 0.01}, "fista", "momentum"
    ends = [each.outcome.points[-1] for each in results({"formula": TILTED, "lasso": 3.6}, *balls)]
    assert [end[0] == 0 for end in ends] == [True, True, True, False]


@pytest.mark.parametrize(
    ("formula", "shape", "start", "status", "end"),
    [
        ("x + y", "disc", [0.5, 0], Status.CONVERGED, [-ROOT_HALF, -ROOT_HALF]),
        ("x + y", "box", [5, -7], Status.CONVERGED, [-1, -1]),
        ("x + y", "diamond", [0.2, 0], Status.SET_OF_MINIMA, [-0.4, -0.6]),
        ("x^2 - y^2", "box", [0.5, -0.1], Status.CONVERGED, [0, -1]),
        ("x^2 - y^2", "box", [0.5, 0], Status.SADDLE, [0, 0]),
        ("-x^2 - 0.5y^2", "disc", [0.1, 0.5], Status.CONVERGED, [1, 0]),
        ("-x^2 - 0.5y^2", "disc", [0, 0.5], Status.SADDLE, [0, 1]),
        ("-x^2 - y^2", "disc", [0.3, 0.4], Status.SET_OF_MINIMA, [0.6, 0.8]),
        ("-(x+0.1)^2", "box", [-0.5, 0], Status.CONVERGED, [-1]),
    ],
)
def test_where_projected_descent_ends_and_what_is_said_of_it(formula, shape, start, status, end):
    ball = outcome({"formula": formula, "constraint": {shape: 1}}, {"method": "gd", "alpha": 0.2}, start=start)
    assert (ball.status, ball.points[-1]) == (status, pytest.approx(end, abs=1e-9))
    assert ball.error_at(Measure.GRADIENT, ball.last) < 1e-9


def test_a_start_outside_keeps_its_own_value_and_is_projected_by_the_first_step():
    ball = outcome({"formula": "(x-3)^2 + y^2", "constraint": {"disc": 1}}, start=[3, 0])
    assert ball.points[:2].tolist() == [[3, 0], [1, 0]]
    assert ball.errors(Measure.GAP)[:2].tolist() == [-4, 0]
    assert np.isnan(ball.errors(Measure.LEAST_GRADIENT)[0]) and ball.sentence == "converged in 1 step"


def test_adagrads_rest_on_a_disc_is_not_taken_for_the_minimum():
    """Its scaled gradient is normal to the edge somewhere else."""
    ball = outcome({"formula": "x + 3y", "constraint": {"disc": 1}}, "adagrad", start=[0, 0])
    assert ball.points[-1] == pytest.approx([-ROOT_HALF, -ROOT_HALF], abs=1e-6)
    assert ball.status not in (Status.CONVERGED, Status.APPROACHING, Status.SADDLE, Status.PLATEAU)


@pytest.mark.parametrize("ball", ["newton", "cg", "bfgs", {"method": "gd", "search": "wolfe"}])
def test_a_method_that_cannot_keep_to_a_constraint_says_so_at_once(ball):
    found = result({"formula": TILTED, "constraint": {"box": 1}}, ball)
    problem, method = found.outcome.run.problem, found.config.method
    assert (found.outcome.status, found.outcome.last) == (Status.STUCK, 0)
    assert "constrain" in found.outcome.sentence == method.why_not_on(problem) in found.theory.sentence
    assert found.outcome.run.update(0) is None
    assert (finish(finding_ends(problem, found.config, np.zeros((2, 5)), 9)).where == Fate.DIVERGED).all()
    assert outcome({"formula": TILTED, "lasso": 0.1}, ball).last > 0


def test_basins_lead_to_the_minima_on_the_edge():
    ball = result({"formula": "-x^2 - 0.5y^2", "constraint": {"disc": 1}}, {"method": "gd", "alpha": 0.2})
    problem, starts = ball.outcome.run.problem, np.random.default_rng(0).uniform(-2, 2, (2, 300))
    where = finish(finding_ends(problem, ball.config, starts, 200)).where
    assert where.min() >= 0
    assert [problem.minima[each].point[0] for each in where] == pytest.approx(np.sign(starts[0]))
