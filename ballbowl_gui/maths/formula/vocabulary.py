"""The functions and letters that a formula may use."""

import inspect
from collections.abc import Callable
from functools import reduce

from ballbowl_gui.maths.formula.tree import ONE, ZERO, Node, constant, node

TWO = constant(2)


def _plain(op: str) -> Callable[..., Node]:
    return lambda u: node(op, u)


def _of_many(op: str) -> Callable[..., Node]:
    return lambda u, v, *more: reduce(lambda a, b: node(op, a, b), (u, v, *more))


_PLAIN = "sin cos tan sinh cosh tanh arcsin arccos arctan exp ln sqrt abs sign sigmoid softplus"
FUNCTIONS: dict[str, Callable[..., Node]] = {
    **{op: _plain(op) for op in _PLAIN.split()},
    "max": _of_many("max"),
    "min": _of_many("min"),
    "log10": lambda u: node("div", node("ln", u), node("ln", constant(10))),
    "log2": lambda u: node("div", node("ln", u), node("ln", TWO)),
    "log1p": lambda u: node("ln", node("add", ONE, u)),
    "sec": lambda u: node("div", ONE, node("cos", u)),
    "csc": lambda u: node("div", ONE, node("sin", u)),
    "cot": lambda u: node("div", ONE, node("tan", u)),
    "relu": lambda u: node("max", u, ZERO),
    "square": lambda u: node("pow", u, TWO),
    "pow": lambda u, v: node("pow", u, v),
    "hypot": lambda u, v: node("sqrt", node("add", node("pow", u, TWO), node("pow", v, TWO))),
}
ALIASES = {
    "log": "ln",
    "maximum": "max",
    "minimum": "min",
    "absolute": "abs",
    "fabs": "abs",
    "power": "pow",
    "sgn": "sign",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
}
GREEK = {
    "pi": "π",
    "theta": "θ",
    "ϑ": "θ",
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ε",
    "eta": "η",
    "kappa": "κ",
    "lambda": "λ",
    "mu": "μ",
    "rho": "ρ",
    "sigma": "σ",
    "phi": "φ",
    "omega": "ω",
}


def takes(function: str, count: int) -> bool:
    try:
        inspect.signature(FUNCTIONS[function]).bind(*range(count))
    except TypeError:
        return False
    return True
