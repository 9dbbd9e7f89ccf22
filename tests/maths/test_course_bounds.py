"""The bounds for line searches, damping, proximal steps and FISTA: their formulas, and that no run exceeds one."""

import os
from collections import Counter

import numpy as np
import pytest

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.optimisers.searching import with_search
from ballbowl_gui.maths.problem import Domain
from ballbowl_gui.maths.problems.quadratic import Quadratic
from tests.helpers import PENGUINS, SPAM, bowl, outcome_of, result
from tests.maths.random_formulas import any_formula, convex_formula
from tests.maths.test_core import finished
from tests.maths.test_proved_bounds import assert_constants_hold

RUNS = int(os.environ.get("BALLBOWL_EXAMPLES", "300"))
K = np.arange(1.0, 9)
BOYD = {"formula": "exp(x+3y-0.1) + exp(x-3y-0.1) + exp(-x-0.1)"}


def exceeded(outcome, theory):
    """The bounds that it has, and those of them that it goes over."""
    lines = [line for line in theory.lines if line.kind == "bound"]
    steps = np.arange(outcome.last + 1.0)
    over = [
        each.measure
        for each in lines
        if (outcome.errors(each.measure) > each.at(steps) * (1 + 1e-9) + outcome.floor(each.measure)).any()
    ]
    return lines, over


@pytest.mark.parametrize(
    ("ball", "gap"),
    [
        ({"method": "gd", "search": "exact"}, 8.5 * (15 / 17) ** (2 * K)),
        ({"method": "cg"}, 4 * 8.5 * (3 / 5) ** (2 * K)),
        ({"method": "gd", "search": "backtracking", "c1": 0.3, "shrink": 0.8}, 8.5 * (1 - 0.6 * 1.6 * 0.7 / 16) ** K),
        ({"method": "gd", "search": "backtracking", "alpha": 0.01}, 8.5 * (1 - 0.2 * 0.01) ** K),
        ({"method": "newton", "damping": 3}, 8.5 * (3 / 4) ** (2 * K)),
        ({"method": "fista", "alpha": 1 / 16}, 2 * 2 * 16 / (K + 1) ** 2),
    ],
    ids=lambda each: str(each) if isinstance(each, dict) else "",
)
def test_the_line_is_the_textbooks(ball, gap):
    line = result(bowl(16, 1), ball, start=[1, 1], steps=8).theory.first("gap")
    assert line.kind == "bound" and line.at(K) == pytest.approx(gap)


def test_exact_searchs_bound_is_met_from_the_worst_start():
    found = result(bowl(16, 1), {"method": "gd", "search": "exact"}, start=[1 / 16, 1], steps=8)
    assert found.outcome.errors("gap")[1:] == pytest.approx(found.theory.first("gap").at(K))


def test_coordinate_descents_slope_is_the_correlation():
    found = result({"formula": "x^2 + 1.6x y + y^2"}, "coordinate", start=[1, 1], steps=60)
    assert found.theory.first("distance").rate.value == pytest.approx(0.8) == pytest.approx(found.factor, rel=1e-3)


@pytest.mark.parametrize(
    ("surface", "ball", "reason"),
    [
        ("bowl", "bfgs", "eₖ₊₁/eₖ heads for 0"),
        ("bowl", {"method": "cg", "search": "wolfe"}, "with an exact search"),
        (BOYD, "cg", "only on a quadratic"),
        ("bowl", {"method": "gd", "search": "wolfe"}, "no theorem"),
        ("bowl", {"method": "gd", "search": "backtracking", "c1": 0.5}, "c₁ < ½"),
        ("rosenbrock", {"method": "gd", "search": "exact"}, "strongly convex"),
        ("quartic", {"method": "gd", "search": "backtracking"}, "singular Hessian"),
        ("bowl", {"method": "fista", "alpha": 0.1001}, "1/L = 0.1."),
        ("bowl", {"method": "fista", "clip": 0.1}, "plain method"),
        ("rosenbrock", "fista", "No bound"),
    ],
    ids=str,
)
def test_no_line_without_the_hypotheses(surface, ball, reason):
    theory = result(surface, ball, steps=60).theory
    assert theory.lines == () and reason in theory.sentence


def test_backtrackings_proof_covers_its_rejected_trials():
    found = result(BOYD, {"method": "gd", "search": "backtracking"}, start=[-1, 0.6], steps=20)
    update = found.outcome.run.update(found.proof.first_step)
    rejected = update.point - update.info.trials[-2].t * update.info.gradient
    assert len(update.info.trials) > 2 and found.proof.smooth.segments.ends[:, 0] == pytest.approx(rejected)
    assert found.theory.first("gap").kind == "bound"


def test_fistas_proof_covers_its_look_ahead_points():
    found = result(BOYD, {"method": "fista", "alpha": 0.02}, start=[-1, 0.6], steps=30)
    ahead = np.array([found.outcome.run.update(step).info.look_ahead for step in range(30)])
    assert pytest.approx(ahead) == found.proof.smooth.segments.starts.T
    assert pytest.approx(ahead.repeat(2, axis=0)) == found.proof.convex.segments.starts.T
    assert found.theory.first("gap").rate.value == -2


def random_method(rng, L):
    search = {"alpha": 10 ** rng.uniform(-2, 2) / L}
    backtracking = search | {"c1": rng.uniform(0.001, 0.499), "shrink": rng.uniform(0.05, 0.95)}
    name, kind, values = [
        ("gd", Search.EXACT, search),
        ("gd", Search.BACKTRACKING, backtracking),
        ("fista", Search.NONE, {"alpha": rng.choice([1, rng.uniform(0.05, 1)]) / L}),
        ("cg", Search.EXACT, search),
        ("newton", Search.NONE, {"alpha": rng.uniform(0.1, 1.9), "damping": L * 10 ** rng.uniform(-3, 1)}),
    ][rng.integers(5)]
    return name, kind, {key: float(value) for key, value in values.items()}


def test_no_bound_is_exceeded_on_a_quadratic_in_any_dimension():
    rng = np.random.default_rng(7)
    for number in range(RUNS):
        dimension, L = int(rng.integers(2, 12)), 10 ** rng.uniform(-3, 4)
        curvatures = L * np.append(1, 10 ** rng.uniform(-rng.uniform(0.1, 4), 0, dimension - 1))
        turn = np.linalg.qr(rng.normal(size=(dimension, dimension))).Q
        hessian, best = turn * curvatures @ turn.T, rng.normal(size=dimension) * rng.choice([0, 1, 100])
        problem = Quadratic((hessian + hessian.T) / 2, best, rng.choice([0, 1e3]), Domain(best - 2, best + 2, 2.0))
        name, search, values = random_method(rng, L)
        method = with_search(METHODS[name], search).tuned(values)
        outcome = outcome_of(finished(problem, method, best + rng.normal(size=dimension), int(rng.choice([5, 150]))))
        lines, over = exceeded(outcome, method.theory(outcome))
        assert lines and not over, (number, method)


def test_no_bound_is_exceeded_on_a_formula():
    rng, counts = np.random.default_rng(8), Counter()
    for number in range(RUNS):
        formula = any_formula(rng) if rng.random() < 0.2 else convex_formula(rng, spoilt=rng.random() < 0.2)
        name, search, values = random_method(rng, L=10 ** rng.uniform(0, 2))
        ball = {"method": "gd" if name == "cg" else name, "search": search.value, **values}
        keys = {"start": rng.uniform(-2.5, 2.5, 2).tolist(), "steps": int(rng.choice([1, 5, 40, 200]))}
        try:
            found = result({"formula": formula, "variables": ["x", "y"]}, ball, **keys)
        except InputError:  # such as a formula that is undefined everywhere
            continue
        story = number, formula, ball, keys
        lines, over = exceeded(found.outcome, found.theory)
        assert not over, story
        counts[ball["method"], ball["search"]] += bool(lines)
        for bounds in (found.proof.smooth, found.proof.convex) if found.proof else ():
            if bounds and bounds.segments:
                assert_constants_hold(found.outcome.run.problem, bounds, rng, story)
    print(f"Of {RUNS:,} runs, these had a bound: {dict(counts)}")
    assert min(counts["gd", "exact"], counts["gd", "backtracking"], counts["fista", "none"]) > RUNS / 50


@pytest.mark.parametrize("penalty", [{"lasso": 0.5}, {"constraint": {"disc": 1}}], ids=str)
def test_the_proximal_lines_are_the_textbooks(penalty):
    surface = {"formula": "(x - 3)^2/2 + 2y^2", **penalty}
    R = np.hypot(2.5 if "lasso" in penalty else 1, 0.5)
    gd, fista = (result(surface, {"method": name, "alpha": 0.25}, start=[0, 0.5], steps=8) for name in ("gd", "fista"))
    assert gd.theory.first("gap").at(K) == pytest.approx(R**2 / (2 * 0.25 * K))
    assert gd.theory.first("distance").at(K) == pytest.approx(R * 0.75**K)
    assert fista.theory.first("gap").at(K) == pytest.approx(2 * R**2 / (0.25 * (K + 1) ** 2))
    assert "no theorem" in result(surface, "momentum").theory.sentence


def test_a_long_step_from_outside_the_set_has_its_bound_from_the_first_point_inside():
    surface = {"formula": "((x - 1.2)^2 + y^2)/2", "constraint": {"box": 1}}
    found = result(surface, {"method": "gd", "alpha": 1.9}, start=[1.6, 0], steps=8)
    lines, over = exceeded(found.outcome, found.theory)
    assert lines and not over and np.isnan(found.theory.first("gap").at(K[:1]))


def random_penalty(rng):
    penalty = {"ridge": 10 ** rng.uniform(-2, 0)} if rng.random() < 0.25 else {}
    if rng.random() < 0.5:
        penalty["lasso"] = 10 ** rng.uniform(-2, 1)
    if "lasso" not in penalty or rng.random() < 0.3:
        penalty["constraint"] = {str(rng.choice(["box", "disc", "diamond"])): rng.uniform(0.2, 2.5)}
    return penalty


def random_surface(rng):
    if rng.random() < 0.2:
        return [PENGUINS | {"min_max": True}, SPAM][rng.integers(2)]
    a, b, c, d, e = rng.uniform(-2, 2, 5).round(2)
    quadratic = f"({a}*x + ({b})*y - ({c}))^2 + {abs(d) * rng.integers(2)}*(y - ({e}))^2"
    formula = quadratic if rng.random() < 0.4 else convex_formula(rng, spoilt=rng.random() < 0.2)
    return {"formula": formula, "variables": ["x", "y"]}


def test_no_bound_is_exceeded_with_a_lasso_or_a_constraint():
    rng, counts = np.random.default_rng(9), Counter()
    for number in range(RUNS // 2):
        surface, name = random_surface(rng) | random_penalty(rng), str(rng.choice(["gd", "fista"]))
        keys = {"start": rng.uniform(-2.5, 2.5, 2).tolist(), "steps": int(rng.choice([1, 5, 40, 200]))}
        try:
            usual = result(surface, name, steps=1).config.method.alpha
        except InputError:
            continue
        ball = {"method": name, "alpha": float(usual * 10 ** rng.uniform(-1, 0.4))}
        found = result(surface, ball, **keys)
        lines, over = exceeded(found.outcome, found.theory)
        assert not over, (number, surface, ball, keys)
        counts.update((name, each.measure.value) for each in lines)
    print(f"Of {RUNS // 2:,} runs, these had a bound: {dict(counts)}")
    assert min(counts["gd", "gap"], counts["gd", "distance"], counts["fista", "gap"]) > RUNS / 20
