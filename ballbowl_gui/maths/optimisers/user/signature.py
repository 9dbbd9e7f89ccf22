"""Reads a user's function: whether it can be an optimiser, and which of its keywords become sliders."""

import inspect
import math
from collections.abc import Callable
from numbers import Integral, Real

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.optimisers.recorded import RECORDED
from ballbowl_gui.maths.optimisers.registry import RESERVED_NAMES
from ballbowl_gui.maths.parameter import Parameter

_BALL_KEYS = frozenset(["method", "label", "start", "schedule", "average", "hidden", "points", "evaluations"])
STEP_SIZES = frozenset(["alpha", "lr", "eta", "step", "step_size", "stepsize", "learning_rate"])
"""These are never counts, even with a default such as 1."""
_DECAYS = ("beta", "rho", "momentum", "decay", "gamma", "mu", "b1", "b2")
"""With a default between ½ and 1, a name that begins so is a share of something."""
_SAFEGUARDS = frozenset(["eps", "epsilon", "tol", "tolerance"])
_SLIDER_REACH = 30
"""A slider runs from its default over this to its default times this."""
_LARGEST_WHOLE = 2**53


def _parameter(name: str, default: float, is_whole: bool) -> Parameter:
    is_share = name.startswith(_DECAYS) and 0.5 <= default < 1
    size = min(max(abs(default), 1e-100), 1e100)  # so that the slider's ends neither overflow nor vanish
    if is_whole:
        slider: tuple[float, float] = min(default, 1), max(10, 10 * size)
    elif is_share:
        slider = 0, max(0.99, default)
    elif default > 0:
        slider = size / _SLIDER_REACH, size * _SLIDER_REACH
    elif default < 0:
        slider = -3 * size, 3 * size
    else:
        slider = 0, 1
    is_log = default > 0 and not is_share
    limit = _LARGEST_WHOLE if is_whole else math.inf
    return Parameter(
        name, "", name, default, slider, is_log, -limit, limit, whole=is_whole, advanced=name in _SAFEGUARDS
    )


def _checked_name(function: Callable[..., object]) -> str:
    name: str = getattr(function, "__name__", "")
    if not (inspect.isroutine(function) and name.isidentifier()):
        raise InputError("an optimiser is a function made with def; it may use any class of yours")
    if name.casefold() in (RECORDED, *RESERVED_NAMES):
        raise InputError(f'"{name}" is the name of a built-in method; call yours something else, such as my_{name}')
    return name


def hyperparameters_of(function: Callable[..., object]) -> tuple[Parameter, ...]:
    """One for each keyword whose default is a number. Other keywords keep their defaults."""
    name, signature = _checked_name(function), inspect.signature(function)
    if not inspect.isgeneratorfunction(inspect.unwrap(function)):
        raise InputError(f"{name} has no yield; an optimiser yields each new theta, as in `while True: …; yield theta`")
    try:
        signature.bind("problem", "theta")
    except TypeError:
        raise InputError(f"{name} must take (problem, theta), and then only keywords that have defaults") from None
    if list(signature.parameters)[1:2] == ["problem"]:
        raise InputError(f"{name} must take (problem, theta), in that order")
    found = []
    for keyword in list(signature.parameters.values())[2:]:
        default = keyword.default
        if isinstance(default, bool) or not isinstance(default, Real) or not math.isfinite(default):
            continue
        if keyword.name in _BALL_KEYS:
            raise InputError(f'{name}: "{keyword.name}" is a key that every ball has, so give the keyword another name')
        is_real = keyword.annotation in (float, "float") or keyword.name in STEP_SIZES
        is_whole = isinstance(default, Integral) and not is_real
        found.append(_parameter(keyword.name, int(float(default)) if is_whole else float(default), is_whole))
    return tuple(found)
