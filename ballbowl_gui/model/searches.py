"""Which settings go with which line search: what a lesson is refused for, and what a change of search lets go."""

from collections.abc import Iterable
from dataclasses import replace

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.optimisers.descent import CLIP, WEIGHT_DECAY
from ballbowl_gui.maths.optimisers.method import ALPHA
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.model.ball import BATCH, NOISE, Ball

_NOISY = "a line search compares values of J, so it needs the exact gradient and can't have a batch"
_WHY_NOT_WITH_A_SEARCH = {
    BATCH.name: _NOISY,
    NOISE.name: _NOISY,
    CLIP.name: "a line search chooses the step's length itself, so there is nothing to clip",
    WEIGHT_DECAY.name: "a line search minimises J alone, so it would undo the decay; give the surface a ridge instead",
}
_SETS_THE_STEP = "a line search chooses each step's length itself, so it can't have a schedule"


def _listed(words: Iterable[str], joint: str) -> str:
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last


def _names_of_numbers(ball: Ball) -> set[str]:
    return {each.name for each in ball.parameters}


def check_search(ball: Ball, search: Search) -> None:
    offered = ball.declaration.searches
    if search in offered or (search is Search.NONE and not offered):
        return
    if offered:
        choices = _listed((f'"{each}"' for each in offered), "or")
        raise InputError(f"search: {ball.method}'s direction has no length of its own, so it needs {choices}")
    able = _listed((each.name for each in BUILT_IN if each.searches), "and")
    raise InputError(f"search: only {able} can have one, as it needs a direction that is sure to be downhill")


def check_numbers_suit_search(ball: Ball, names: Iterable[str]) -> None:
    """Raises for any of these that the method has only with another search, or only with none."""
    method = ball.declaration
    for name in (each for each in names if method.searches and each not in _names_of_numbers(ball)):
        if owners := [each for each in Search if name in _names_of_numbers(Ball("gd", search=each))]:
            if Search.NONE not in owners:
                raise InputError(
                    f"{name}: it is a setting of " + _listed((f'search = "{each}"' for each in owners), "or")
                )
            if method.search is not Search.NONE:
                raise InputError(f"{name}: {_WHY_NOT_WITH_A_SEARCH.get(name, _SETS_THE_STEP)}")


def with_search_changed(ball: Ball, search: Search) -> Ball:
    """It lets go of any setting that the new search has no place for, or gives another meaning to."""
    if search is ball.declaration.search:
        return ball
    changed = replace(ball, search=search, schedule=Decay.CONSTANT)
    kept = _names_of_numbers(changed) - {ALPHA.name, "c1"}
    return replace(changed, given=tuple((name, number) for name, number in ball.given if name in kept))
