import numpy as np
import pytest
from numpy import cos, exp, log, pi, sinh, sqrt

from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.model.ball import Ball
from tests.helpers import PENGUINS, SPAM, bowl, results, scene, typed


def valley(x, y):
    q = (x * x + y * y) / 0.16
    q = q if q.real < 1 else 1
    return 50 * x * x + 0.005 * y * y + 4 * q * (3 - 3 * q + q * q)


def bump(x, y, at, width):
    return exp(-((x - at) ** 2 + y * y) / width)


# Written again in numpy, so that a complex step gives derivatives that owe nothing to ours.
TRUTH = {
    "bowl": lambda x, y: (10 * x * x + y * y) / 2,
    "valley": valley,
    "cone": lambda x, y: (2 * sqrt(x * x + y * y) + x) / 3,
    "soft-floor": lambda x, y: (log(1 + 1e-5 * sinh(4 * x) ** 2) + log(1 + 1e-5 * sinh(4 * y) ** 2)) / 16,
    "pointed-bowl": lambda x, y: (2 * sqrt(x * x + y * y) + x) / 3 + (x * x + y * y) / 2,
    "quartic": lambda x, y: (x**4 + y**4) / 4,
    "exponential": lambda x, y: exp(x) - x + exp(y) - y - 2,
    "hyperbolic": lambda x, y: sqrt(1 + x * x) + sqrt(1 + y * y) - 2,
    "double-well": lambda x, y: (x + 1) ** 2 * (3 * x * x - 7 * x + 5) / 12 + y * y / 2,
    "saddle": lambda x, y: x * x - y * y + y**4 / 4,
    "pits": lambda x, y: x * x + y * y - 2 * bump(x, y, 1, 0.2) - 4 * bump(x, y, -1, 0.2),
    "hills": lambda x, y: x * x + y * y + 5 * bump(x, y, -1, 0.3) + 2 * bump(x, y, 1, 0.3),
    "plateau": lambda x, y: 1 - exp(-2 * (x * x + y * y)) + 0.01 * (x * x + y * y),
    "rosenbrock": lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
    "himmelblau": lambda x, y: (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2,
    "beale": lambda x, y: (1.5 - x + x * y) ** 2 + (2.25 - x + x * y * y) ** 2 + (2.625 - x + x * y**3) ** 2,
    "rastrigin": lambda x, y: 20 + x * x + y * y - 10 * cos(2 * pi * x) - 10 * cos(2 * pi * y),
}


def complex_step(f, x, y):
    return np.array([f(x + 1e-30j, y + 0j).imag, f(x + 0j, y + 1e-30j).imag]) * 1e30


@pytest.mark.parametrize("name", SURFACES)
def test_value_gradient_and_hessian(name):
    surface, f, h = scene(name).landscape, TRUTH[name], 1e-6
    for x, y in np.random.default_rng(0).uniform(-0.7, 0.7, (20, 2)) * surface.region.size:
        point = np.array([x, y])
        assert surface.value(x, y) == pytest.approx(f(x, y), rel=1e-11, abs=1e-14)
        assert surface.problem.gradient(point) == pytest.approx(complex_step(f, x, y), rel=1e-10, abs=1e-13)
        rows = [(complex_step(f, x + a, y + b) - complex_step(f, x - a, y - b)) / (2 * h) for a, b in np.eye(2) * h]
        assert surface.problem.hessian(point) == pytest.approx(np.array(rows), rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("name", [name for name, entry in SURFACES.items() if entry.function_class.convex])
def test_declared_facts_hold(name):
    problem = scene(name).problem
    facts, points = problem.function_class, np.random.default_rng(1).uniform(-6, 6, (2, 20_000))
    low, high = np.linalg.eigvalsh(problem.hessian(points).T).T
    assert low.min() >= (facts.strong_convexity or 0) - 1e-9
    assert high.max() <= (facts.smoothness or np.inf) + 1e-12
    assert np.hypot(*problem.gradient(points)).max() <= (facts.lipschitz or np.inf) + 1e-12


MINIMA = {
    **dict.fromkeys(["bowl", "valley", "cone", "soft-floor", "pointed-bowl", "quartic"], ((0, 0),)),
    **dict.fromkeys(["exponential", "hyperbolic", "plateau"], ((0, 0),)),
    "double-well": [(-1, 0), (1, 0)],
    "saddle": [(0, -sqrt(2)), (0, sqrt(2))],
    "rosenbrock": [(1, 1)],
    "beale": [(3, 0.5)],
    "himmelblau": [(-3.779310, -3.283186), (-2.805118, 3.131313), (3, 2), (3.584428, -1.848127)],
}


@pytest.mark.parametrize("name", MINIMA)
def test_the_known_minima_are_found(name):
    found = sorted(minimum.point.tolist() for minimum in scene(name).problem.minima)
    assert np.array(found) == pytest.approx(np.array(MINIMA[name]), abs=1e-6 if name == "himmelblau" else 1e-15)


def test_minima_are_sorted_by_value():
    values = [minimum.value for minimum in scene("rastrigin").problem.minima]
    assert len(values) == 81 and values == sorted(values) and values[0] == 0


@pytest.mark.parametrize(
    ("formula", "point"),
    [
        ("|x|+|y|", (0, 0)),
        ("|x-1/7| + (y-1/3)^2 + 1", (1 / 7, 1 / 3)),
        ("10|x-y| + (x+y-2/3)^2", (1 / 3, 1 / 3)),
        ("max(x,y) + x^2 + y^2", (-0.25, -0.25)),
        ("sqrt((x-1/3)^2 + (y-0.7)^2)", (1 / 3, 0.7)),
        ("max(|x-1/3|, |y+x|, 2x-y)", (2 / 15, 1 / 15)),
        ("|1-x| + 10|y-x^2|", (1, 1)),
        ("(x-1/7)^4 + (y-1)^6 + 1", (1 / 7, 1)),
        ("x ln x + y^2", (1 / np.e, 0)),
        ("x^3 - 3x", (1,)),
        ("(x-5)^2 + y^2", (5, 0)),
    ],
)
def test_typed_minima_to_full_precision(formula, point):
    (minimum,) = typed(formula).problem.minima
    assert minimum.point == pytest.approx(point, abs=1e-14)


@pytest.mark.parametrize(
    "formula",
    ["x^2-y^2", "x^3+y^2", "x+y", "5", "(x-y)^2", "|x-y|", "(x^2+y^2-1)^2", "e^x+y^2", "ln(x^2+y^2)", "tan(xy)"],
)
def test_saddles_troughs_and_poles_are_no_minima(formula):
    assert typed(formula).problem.minima == ()


@pytest.mark.parametrize(
    ("formula", "curvature"),
    [
        ("x^2+10y^2", (2, 20)),
        ("(x-y)^2+(x+y-1)^2/2", (2, 4)),
        ("3x^2 - x", (6, 6)),
        ("x^2+y^2+|x|", None),
        ("x^2+y^4", None),
        ("xy", None),
    ],
)
def test_only_a_positive_definite_quadratic_is_a_bowl(formula, curvature):
    found = typed(formula).problem.bowl
    assert (found and found.curvature) == (curvature and pytest.approx(curvature))


def test_the_bowl_turns_by_degrees():
    surface = scene(bowl(10, 1, 30)).landscape
    assert surface.value(*np.array([cos(pi / 6), 0.5])) == pytest.approx(5)


@pytest.mark.parametrize(
    "surface",
    [
        *SURFACES,
        *(bowl(1e6, 1e-2, 20), PENGUINS, PENGUINS | {"standardize": True}, SPAM),
        PENGUINS | {"model": "logistic", "features": ["body_mass_g"], "target": "sex"},
        *({"formula": each} for each in ("x^2-y^2", "x^6+y^6", "e^(3x)+e^(-x)+y^2", "-x^4-y^2", "1000|x|+|y|", "x")),
    ],
    ids=str,
)
def test_no_default_first_order_ball_diverges(surface):
    """A line search is left out, as it follows a slope that has no end all the way."""
    methods = [name for name in METHODS if name != "newton" and Ball(name).declaration.search == "none"]
    assert [each.outcome.run.stop for each in results(surface, *methods)] == [None] * len(methods)
