"""Random formulas, starts and settings. Each formula is also a numpy function, which the app never sees."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

# Each term is a function of u and v, which are x and y turned and shifted.
BOWLS = {
    "u^2 + 4v^2": lambda u, v: u**2 + 4 * v**2,
    "u^2/2 + v^2/20": lambda u, v: u**2 / 2 + v**2 / 20,
    "u^4 + v^2": lambda u, v: u**4 + v**2,
    "(u^2 + v^2)^2": lambda u, v: (u**2 + v**2) ** 2,
    "(1 - u)^2 + 5(v - u^2)^2": lambda u, v: (1 - u) ** 2 + 5 * (v - u**2) ** 2,
    "(u^2 - 1)^2 + v^2": lambda u, v: (u**2 - 1) ** 2 + v**2,
    "cosh(u) + cosh(v)": lambda u, v: np.cosh(u) + np.cosh(v),
    "sqrt(1 + u^2 + v^2)": lambda u, v: np.sqrt(1 + u**2 + v**2),
    "ln(1 + u^2 + 3v^2)": lambda u, v: np.log(1 + u**2 + 3 * v**2),
    "-exp(-2u^2 - 2v^2)": lambda u, v: -np.exp(-2 * u**2 - 2 * v**2),
    "tanh(u^2 + v^2)": lambda u, v: np.tanh(u**2 + v**2),
    "u^2": lambda u, v: u**2,
    "(u*v - 1)^2": lambda u, v: (u * v - 1) ** 2,
    "(u^2 + v^2 - 1)^2": lambda u, v: (u**2 + v**2 - 1) ** 2,
    "relu(u)^2 + relu(v)^2": lambda u, v: np.maximum(u, 0) ** 2 + np.maximum(v, 0) ** 2,
    "abs(u) + v^2": lambda u, v: abs(u) + v**2,
    "sqrt(u^2 + v^2)": lambda u, v: np.sqrt(u**2 + v**2),
    "-cos(sqrt(u^2 + v^2))": lambda u, v: -np.cos(np.sqrt(u**2 + v**2)),
    "u^2 - v^2": lambda u, v: u**2 - v**2,
    "u^2 + exp(-v)": lambda u, v: u**2 + np.exp(-v),
    "sin(u) + cos(v)": lambda u, v: np.sin(u) + np.cos(v),
}
DETAILS = {
    "sin(3u)": lambda u, v: np.sin(3 * u),
    "cos(2u)*cos(3v)": lambda u, v: np.cos(2 * u) * np.cos(3 * v),
    "-exp(-8u^2 - 8v^2)": lambda u, v: -np.exp(-8 * u**2 - 8 * v**2),
    "abs(u)": lambda u, v: abs(u),
    "max(u, v)": lambda u, v: np.maximum(u, v),
    "u": lambda u, v: u,
    "u^3/3": lambda u, v: u**3 / 3,
    "softplus(3u)": lambda u, v: np.logaddexp(0, 3 * u),
    "(u^2 + v^2)": lambda u, v: u**2 + v**2,
}
HALF_WIDTH = 3
FIRST_COURSE_SEED = 1_000_000
"""Seeds from here on give the methods of `_course_ball`."""


class Race(NamedTuple):
    surface: dict
    J: Callable
    ball: dict
    start: list
    steps: int


def _term(rng, terms, weight):
    text = str(rng.choice(list(terms)))
    function = terms[text]
    c, s = (1, 0) if rng.random() < 0.4 else [(0.8, 0.6), (0.28, 0.96)][rng.integers(2)]
    a, b = (0, 0) if rng.random() < 0.4 else rng.uniform(-1, 1, 2).round(2)
    letters = {"u": f"({c}*x + {s}*y + ({a}))", "v": f"({c}*y - {s}*x + ({b}))"}
    written = text.replace("relu", "@").translate(str.maketrans(letters)).replace("@", "relu")
    written = written.replace(f"softpl{letters['u']}s", "softplus")
    return f"{weight}*({written})", lambda x, y: weight * function(c * x + s * y + a, c * y - s * x + b)


def _ball(rng):
    method = str(
        rng.choice(["gd", "gd", "gd", "momentum", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton"])
    )
    ball = {"method": method, "alpha": float(10 ** rng.uniform(-2.3, 0.4))}
    if method == "newton":
        ball["alpha"] = float(rng.choice([1, 1, 1, 0.5, 0.2, 1.5, 2.1]))
    if method in ("momentum", "nesterov"):
        ball["beta"] = float(rng.choice([0.3, 0.5, 0.9, 0.9, 0.97, 1.0, 1.03]))
    if rng.random() < 0.08:
        ball |= {"schedule": str(rng.choice(["1/k", "1/sqrt(k)"])), "delay": 20}
    if method != "newton" and rng.random() < 0.05:
        ball |= {"batch": 1, "noise": float(10 ** rng.uniform(-8, 0))}
    return ball


def _course_ball(rng):
    """One with a line search, or damping, or FISTA."""
    method = str(rng.choice(["gd", "gd", "newton", "newton", "cg", "bfgs", "bfgs", "coordinate", "fista"]))
    ball = {"method": method, "alpha": float(10 ** rng.uniform(-2, 0.4))}
    if method == "newton" and rng.random() < 0.5:
        ball["damping"] = float(10 ** rng.uniform(-2, 1))
    if method in ("cg", "bfgs", "gd") or (method != "fista" and rng.random() < 0.7):
        ball["search"] = str(rng.choice(["exact", "backtracking", "wolfe"]))
        ball["alpha"] = float(rng.choice([1, 1, 1, 0.1, 10]))
    elif method == "coordinate":
        ball["search"] = "none"
    return ball


def random_race(seed):
    rng = np.random.default_rng(seed)
    terms = [_term(rng, BOWLS, 1)]
    terms += [_term(rng, DETAILS, round(rng.uniform(0.05, 0.8), 2)) for _ in range(rng.choice([0, 0, 1, 2]))]
    ranges = {axis: [-HALF_WIDTH, HALF_WIDTH] for axis in "xy"}
    surface = {"formula": " + ".join(text for text, _ in terms) + " + 0*y", **ranges}
    start = rng.uniform(-1, 1, 2) * (HALF_WIDTH if rng.random() < 0.85 else 3 * HALF_WIDTH)
    if rng.random() < 0.15:
        start = start.round() * [1, 0]

    def J(x, y=0.0):
        return sum(function(x, y) for _, function in terms)

    ball = _ball(rng) if seed < FIRST_COURSE_SEED else _course_ball(rng)
    return Race(surface, J, ball, start.tolist(), int(rng.choice([10, 40, 100, 100, 300])))
