"""The core in more dimensions than the window offers, and with methods that it has never heard of."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths import linear_algebra, rng
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.engine.evaluations import EvaluationCounts
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.step_rules import StepRule
from ballbowl_gui.maths.ensembles.ensemble import Ensemble
from ballbowl_gui.maths.formula.tree import apply, variables
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.registry import BUILT_IN, METHODS
from ballbowl_gui.maths.plane import Plane, coordinate_plane
from ballbowl_gui.maths.problem import Domain, Sampling
from ballbowl_gui.maths.problems import logistic
from ballbowl_gui.maths.problems.formula import Derivatives, FormulaProblem
from ballbowl_gui.maths.problems.least_squares import LeastSquares
from ballbowl_gui.maths.problems.quadratic import Quadratic
from ballbowl_gui.maths.region import Region
from ballbowl_gui.maths.theory.theorem import LineKind
from ballbowl_gui.model.walkthrough import beats_of
from tests.helpers import outcome_of, result

NAMES = [method.name for method in BUILT_IN]


def cube(dimension, half=2.0):
    return Domain(np.full(dimension, -half), np.full(dimension, half), half)


def quadratic(dimension, seed=0, kind=Quadratic):
    """With eigenvalues from 1 to 10, turned at random. Also its Hessian and its minimum."""
    random = np.random.default_rng(seed)
    turn = np.linalg.qr(random.normal(size=(dimension, dimension))).Q
    hessian = turn * np.geomspace(1, 10, dimension) @ turn.T
    hessian, best = (hessian + hessian.T) / 2, random.uniform(-1, 1, dimension)
    return kind(hessian, best, 3.0, cube(dimension)), hessian, best


def finished(problem, method, start, steps, sampling=None):
    run = Run(problem, method, np.asarray(start, dtype=float), steps, sampling)
    while not run.done:
        run.extend()
    return run


def textbook_path(name, gradient, hessian, theta, alpha, steps):
    """Each rule as its paper has it, with the usual defaults."""
    path, v, s = [theta], 0, 0
    for k in range(1, steps + 1):
        g = gradient(theta)
        v = 0.9 * v + (0.1 if name == "adam" else 1) * g
        s = {"adagrad": s + g**2, "rmsprop": 0.9 * s + 0.1 * g**2}.get(name, 0.999 * s + 0.001 * g**2)
        direction = {
            "gd": g,
            "momentum": v,
            "nesterov": g + 0.9 * v,
            "adagrad": g / np.sqrt(s + 1e-8),
            "rmsprop": g / np.sqrt(s + 1e-8),
            "adam": v / (1 - 0.9**k) / (np.sqrt(s / (1 - 0.999**k)) + 1e-8),
            "newton": np.linalg.solve(hessian, g),
        }[name]
        theta = theta - alpha * direction
        path.append(theta)
    return np.array(path)


@pytest.mark.parametrize("dimension", [1, 3, 40])
@pytest.mark.parametrize("name", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton"])
def test_every_rule_in_any_dimension(name, dimension):
    problem, hessian, best = quadratic(dimension)
    start = np.linspace(2, 3, dimension)
    run = finished(problem, METHODS[name].tuned({"alpha": 0.03}), start, 25)
    assert run.points == pytest.approx(textbook_path(name, lambda at: hessian @ (at - best), hessian, start, 0.03, 25))
    assert run.evaluations.at(25) == 25 * (1 + dimension if name == "newton" else 1)


@given(
    st.sampled_from(["gd", "momentum", "nesterov", "newton"]),
    st.integers(1, 9),
    st.floats(0.01, 0.25),
    st.integers(0, 99),
)
def test_the_quadratic_bounds_hold_in_any_dimension(name, dimension, alpha, seed):
    problem, _, _ = quadratic(dimension, seed)
    method = METHODS[name].tuned({"alpha": np.float64(alpha)})
    outcome = outcome_of(finished(problem, method, np.full(dimension, 1.5), 80))
    bounds = [line for line in method.theory(outcome).lines if line.kind is LineKind.BOUND]
    also = {Measure.LEAST_GRADIENT} if name == "gd" and alpha * problem.bowl.curvature.L < 2 else set()
    assert {line.measure for line in bounds} == {Measure.DISTANCE, Measure.GAP} | also
    for line in bounds:
        ceiling = line.at(np.arange(outcome.last + 1.0)) * (1 + 1e-7) + outcome.floor(line.measure)
        first = 1 if line.measure in also else 0  # 1/√k begins after a step
        assert (outcome.errors(line.measure) <= ceiling)[first:].all()


def regression_rows(dimension, rows=300):
    random = np.random.default_rng(1)
    inputs = np.vstack([random.normal(size=(dimension - 1, rows)), np.ones(rows)])
    return inputs, np.linspace(-1, 1, dimension) @ inputs + random.normal(size=rows)


@pytest.mark.parametrize("problem", [quadratic(3)[0], LeastSquares(*regression_rows(4))], ids=["noise", "rows"])
def test_sgds_exact_mean_in_more_dimensions(problem):
    config = RunConfig(METHODS["sgd"].tuned({"alpha": 0.08}), (1.0,) * problem.dimension, Sampling(2, 1.5, 0))
    outcome = outcome_of(finished(problem, config.method, config.start, 30, config.sampling))
    paths = {}
    ensemble = Ensemble(problem, config, np.ones((problem.dimension, 9_000)), seeds=np.arange(9_000))
    finish(ensemble.racing(30, paths.__setitem__, 0))
    line = config.method.theory(outcome).first(Measure.GAP)
    for step in (1, 8, 30):
        mean = (problem.value(paths[step]) - outcome.minimum.value).mean()
        assert line.at(np.array([float(step)])) == pytest.approx([mean], rel=0.04)


def test_rmsprops_floor_grows_as_the_root_of_the_dimension():
    problem = Quadratic(np.diag([1.0, 2, 3, 4]), np.zeros(4), 0.0, cube(4))
    method = METHODS["rmsprop"].tuned({"alpha": 0.1})
    outcome = outcome_of(finished(problem, method, [1, -0.7, 0.6, 0.9], 2_000))
    assert outcome.error_at(Measure.DISTANCE, 2_000) == pytest.approx(0.1, rel=1e-3)
    assert method.theory(outcome).first(Measure.DISTANCE).at(np.zeros(1)) == pytest.approx([0.1])


def test_logistic_regression_on_many_columns():
    inputs, scores = regression_rows(5)
    targets = (scores > 0).astype(float)
    problem, theta = finish(logistic.fitting(inputs, targets)), np.linspace(0.3, -0.4, 5)
    chance = 1 / (1 + np.exp(-theta @ inputs))
    assert problem.value(theta) == pytest.approx(-np.mean(np.log(np.where(targets, chance, 1 - chance))))
    assert problem.gradient(theta) == pytest.approx(inputs @ (chance - targets) / 300)
    assert problem.hessian(theta) == pytest.approx(inputs * chance * (1 - chance) @ inputs.T / 300)
    assert inputs @ (1 / (1 + np.exp(-problem.minima[0].point @ inputs)) - targets) == pytest.approx(0, abs=1e-9)


def three_variable_problem():
    x, y, z = variables(3)
    return FormulaProblem(Derivatives((x**2 - 1) ** 2 + (y - x) ** 2 + apply("cosh", z - 0.5), 3), cube(3))


def test_a_formula_in_three_variables_has_its_minima_and_its_saddle():
    problem = three_variable_problem()
    found = sorted(each.point.tolist() for each in problem.minima)
    assert np.array(found) == pytest.approx(np.array([[-1, -1, 0.5], [1, 1, 0.5]]), abs=1e-12)
    newton = METHODS["newton"].tuned({"alpha": 1.0})
    assert outcome_of(finished(problem, newton, [0.1, 0.3, 1], 30)).sentence == "at a saddle"
    assert outcome_of(finished(problem, newton, [1.4, 0.3, 1], 30)).status == "converged"


def test_a_minimum_on_three_kinks():
    x, y, z = variables(3)
    tree = apply("abs", x - 1 / 3) + apply("abs", y + x) * 2 + apply("abs", z - 1 / 7)
    (minimum,) = FormulaProblem(Derivatives(tree, 3), cube(3)).minima
    assert minimum.point == pytest.approx([1 / 3, -1 / 3, 1 / 7], abs=1e-14) and minimum.curvature is None


@pytest.mark.parametrize("problem", [three_variable_problem(), quadratic(3)[0], LeastSquares(*regression_rows(3))])
def test_a_batch_of_any_shape_gives_what_each_point_does(problem):
    theta = np.random.default_rng(2).normal(size=(3, 4, 5))
    for function in (problem.value, problem.gradient, problem.hessian):
        assert function(theta)[..., 1, 3] == pytest.approx(function(theta[:, 1, 3]))


@pytest.mark.parametrize("name", NAMES)
def test_an_ensemble_member_is_the_single_ball_in_three_dimensions(name):
    problem, starts = three_variable_problem(), np.random.default_rng(3).uniform(0.8, 1.6, (3, 7))
    sampling = Sampling(1, 0.3, 5) if METHODS[name].default_batch else None
    alphas, paths = np.linspace(0.01, 0.03, 7), {}
    ensemble = Ensemble(problem, RunConfig(METHODS[name], (), sampling), starts, values={"alpha": alphas})
    finish(ensemble.racing(12, paths.__setitem__, 0))
    alone = finished(problem, METHODS[name].tuned({"alpha": alphas[4]}), starts[:, 4], 12, sampling)
    assert paths[12][:, 4] == pytest.approx(alone.points[12])


@pytest.mark.parametrize("dimension", [1, 2, 3, 6])
def test_the_closed_forms_agree_with_lapack(dimension):
    random = np.random.default_rng(4)
    square, vectors = random.normal(size=(9, dimension, dimension)), random.normal(size=(dimension, 9))
    symmetric = square + square.transpose(0, 2, 1)
    expected = np.linalg.solve(symmetric, vectors.T[..., None])[..., 0].T
    assert linear_algebra.solve_symmetric(symmetric.T, vectors) == pytest.approx(expected)
    assert linear_algebra.solve_loosely(symmetric.T, vectors) == pytest.approx(expected)
    assert np.array(linear_algebra.extreme_eigenvalues(symmetric.T)) == pytest.approx(
        np.linalg.eigvalsh(symmetric).T[[0, -1]]
    )
    assert np.isnan(linear_algebra.solve_symmetric(np.diag(np.arange(dimension) + 0.0), vectors[:, 0])).all()


def test_noise_is_white_in_any_dimension_and_keeps_its_first_coordinates():
    draws = rng.normals(7, range(20_000), 5)
    assert np.cov(draws.T) == pytest.approx(np.eye(5), abs=0.04)
    assert (draws[:, :2] == rng.normals(7, range(20_000), 2)).all()


def test_an_oblique_plane_shows_j_on_itself():
    problem, hessian, best = quadratic(6)
    directions = np.linalg.eigh(hessian).eigenvectors[:, [0, -1]].T
    plane = Plane(best, directions)
    xs, ys = np.array([-1.0, 0.5, 2]), np.array([0.25, 3.0])
    sampled = Landscape(problem, plane, Region(-2, 2, -2, 2)).sample(xs, ys)
    assert sampled == pytest.approx(3 + (xs[None, :] ** 2 + 10 * ys[:, None] ** 2) / 2)
    off_plane = np.linalg.eigh(hessian).eigenvectors[:, 2]
    assert plane.project(plane.lift(0.5, 3.0) + off_plane) == pytest.approx([0.5, 3.0])
    assert plane.restrict(hessian) == pytest.approx(np.diag([1, 10]))
    assert coordinate_plane(1).project(np.array([[4.0, 5.0]]), height=9).tolist() == [[4, 5], [9, 9]]


@dataclass(frozen=True)
class Backtracking(StepRule):
    """For one ball."""

    def size(self, problem, theta, gradient, direction, alpha):
        value = problem.value(theta)
        while problem.value(theta - alpha * direction) > value - 0.1 * alpha * gradient @ direction:
            alpha /= 2
        return alpha


def test_a_line_search_is_a_step_rule_whose_trials_are_counted_and_which_has_no_constant_step_bound():
    problem = Quadratic(np.diag([10.0, 1.0]), np.zeros(2), 0.0, cube(2))
    method = METHODS["gd"].tuned({"alpha": 1.0}).with_step_rule(Backtracking())
    run = finished(problem, method, [1, 1], 20)
    # By hand: 1, 1/2 and 1/4 fail, and 1/8 passes. That is a gradient, J here, and four trials.
    assert run.points[1].tolist() == [-0.25, 0.875] and run.evaluations.at(1) == 6
    assert len(set(np.diff(run.evaluations.at(np.arange(21))))) > 1
    assert run.update(0).info.alpha == 1 / 8
    assert method.theory(outcome_of(run)).lines == ()


class InABox(Quadratic):
    def project(self, theta):
        return np.clip(theta, -0.1, 0.1)

    def prox(self, theta, size):
        return self.project(theta)


@pytest.mark.parametrize("name", ["gd", "adam"])
def test_a_problems_prox_follows_every_step(name):
    problem = InABox(np.diag([1.0, 2, 3]), np.array([1, -1, 0.05]), 0.0, cube(3))
    run = finished(problem, METHODS[name].tuned({"alpha": 0.02}), np.zeros(3), 600)
    assert abs(run.points).max() == 0.1 and run.points[-1] == pytest.approx([0.1, -0.1, 0.05], abs=1e-6)


class Previous(NamedTuple):
    theta: np.ndarray
    gradient: np.ndarray


@dataclass(frozen=True)
class BarzilaiBorwein(DescentMethod[Previous]):
    """It couples the coordinates, remembers θ, and has a divisor, yet is no adaptive method."""

    name = title = "bb"

    def init(self, problem, theta):
        return Previous(theta - 1, problem.gradient(theta - 1))

    def direction(self, problem, theta, gradient, state):
        s, y = theta - state.theta, gradient - state.gradient
        divisor = np.ones_like(theta) * (s * y).sum(axis=0) / (s * s).sum(axis=0)
        return Direction(gradient / divisor, divisor=divisor), Previous(theta, gradient)

    def default_alpha(self, defaults):
        return 1.0


def test_a_new_method_gets_no_theory_or_narration_that_it_does_not_declare(monkeypatch):
    monkeypatch.setitem(METHODS, "bb", BarzilaiBorwein())
    found = result("bowl", "bb", start=[1, 2], steps=6)
    assert found.outcome.points[1] == pytest.approx([1 - 10 / 5.5, 2 - 2 / 5.5])
    assert found.theory.lines == () and "no theorem about this method" in found.theory.sentence
    assert [beat.piece for beat in beats_of(found.config.method, found.outcome.run, 2)] == ["step", "landing"]


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=9), min_size=1, max_size=6))
def test_evaluation_counts_are_exact_however_they_arrive(slices):
    counts, totals = EvaluationCounts(presumed_cost=1), [0]
    for costs in slices:
        new = totals[-1] + np.cumsum(costs)
        counts.add(new)
        totals += new.tolist()
    assert counts.at(np.arange(len(totals))).tolist() == totals


def test_the_manuals_example_of_a_new_method_works(monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], names)  # noqa: S102 - the project's own manual
    monkeypatch.setitem(METHODS, "soft", names["SoftSign"]())
    found = result("bowl", {"method": "soft", "alpha": 0.1, "softness": 10}, start=[1, 1])
    assert found.outcome.points[1] == pytest.approx([0.95, 1 - 0.1 / 11])
    assert found.theory.sentence.startswith("No coordinate moves")


@pytest.mark.parametrize("name", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "newton"])
def test_a_run_that_skips_its_repeats_is_the_run_that_computes_them(name, monkeypatch):
    quick = result("himmelblau", name, steps=4_000).outcome.run
    monkeypatch.setattr(type(METHODS[name]), "ignores_step_count", False)
    whole = result("himmelblau", name, steps=4_000).outcome.run
    assert quick._cycle and not whole._cycle
    assert (quick.points == whole.points).all()
    assert (quick.evaluations.at(np.arange(4_001)) == whole.evaluations.at(np.arange(4_001))).all()
    for step in (3_999, 4_000, 17, 2_345):
        assert (quick.update(step).info.direction.vector == whole.update(step).info.direction.vector).all()


def test_a_ball_that_passes_through_its_old_place_with_another_velocity_is_in_no_cycle():
    run = result({"formula": "x^2/2"}, {"method": "momentum", "alpha": 1, "beta": 1}, start=[1], steps=12).outcome.run
    assert run.points[:, 0].tolist() == [1, 0, -1, -1, 0, 1] * 2 + [1]
