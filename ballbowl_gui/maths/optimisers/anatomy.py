"""All the parts of a ball's step: those that its method declares, and those that its settings and its problem add."""

from collections.abc import Collection
from typing import Any

from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.step_rules import Schedule
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.parts import Part, Step
from ballbowl_gui.maths.optimisers.parts.prox import prox_part
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.theory.theorem import Extra

_TRICKS = {Extra.CLIP: parts.CLIP, Extra.WEIGHT_DECAY: parts.WEIGHT_DECAY}


def parts_of(method: Method[Any], problem: Problem) -> tuple[Part, ...]:
    """In the order in which they act."""
    found = []
    for part in method.parts:
        found.append(part)
        if part is parts.GRADIENT:
            found += [trick for extra, trick in _TRICKS.items() if extra in method.extras]
    if isinstance(method.step_rule, Schedule):
        found.append(parts.SCHEDULE)
    if ending := prox_part(method, problem):
        found.append(ending)
    return tuple(found)


def step_of(method: Method[Any], run: Run, k: int, telling_alphas: Collection[float] = ()) -> Step | None:
    """The step from iterate k. None if the method can't say what went into it."""
    update = run.update(k)
    if update is None or update.info is None:
        return None
    all_parts = parts_of(method, run.problem)
    return Step(run, k, update, update.info, method.hyperparameter_values, all_parts, telling_alphas)
