"""What the balls are called."""

import math
from collections.abc import Mapping
from typing import Any

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay, Schedule
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.problem import Minimum, Problem
from ballbowl_gui.maths.theory.theorem import Extra
from ballbowl_gui.model.notation import Notation, notated
from ballbowl_gui.model.scene import Scene

_SCHEDULES = {Decay.CONSTANT: "", Decay.INVERSE_ROOT: "1/√k", Decay.STEP: "halving"}
"""Where the name in lessons won't do."""
_EXTRAS = {Extra.CLIP: "clipped", Extra.WEIGHT_DECAY: "weight decay", Extra.DAMPING: "damped"}


def _search_word(method: Method[Any]) -> str:
    return {Search.NONE: "fixed step", Search.WOLFE: "Wolfe"}.get(method.search, method.search.value)


def _has_other_search(method: Method[Any]) -> bool:
    return bool(method.searches) and method.search is not method.searches[0]


def _schedule(method: Method[Any]) -> Schedule:
    return method.step_rule if isinstance(method.step_rule, Schedule) else Schedule(Decay.CONSTANT, delay=1)


def _features(config: RunConfig) -> list[str]:
    """A word for each thing that a ball may have or lack. It is empty where this one lacks it."""
    method, schedule = config.method, _schedule(config.method)
    return [
        _SCHEDULES.get(schedule.decay, schedule.decay.value),
        "warm-up" if schedule.warmup > 1 else "",
        *(word if extra in method.extras else "" for extra, word in _EXTRAS.items()),
    ]


def _numbers(config: RunConfig, twins: list[RunConfig], minimum: Minimum | None) -> list[str]:
    """Each has the digits that set it apart from its twins', and from any limit that it is near."""
    method, schedule, traits = config.method, _schedule(config.method), []
    for each in method.hyperparameters:
        others = [twin.method.hyperparameter_values.get(each.name, math.nan) for twin in twins]
        others += method.telling_values(each.name, minimum)
        traits.append(f"{each.symbol} = {wording.number_among(method.value_of(each.name), others)}")
    return [
        *traits,
        f"batch {config.sampling.batch if config.sampling else 'all'}",
        f"from {wording.number_among(config.start[0], [twin.start[0] for twin in twins])}",
        f"d = {wording.number_among(schedule.delay, [_schedule(twin.method).delay for twin in twins])}",
        f"w = {schedule.warmup}",
    ]


def _by_numbers(configs: list[RunConfig], problem: Problem) -> list[str]:
    """By the first in which they all differ, or else by counting. A lone ball needs nothing."""
    if len(configs) == 1:
        return [""]
    best = problem.minima[0] if problem.minima else None
    for trait in zip(*(_numbers(config, configs, best) for config in configs), strict=False):
        if len(set(trait)) == len(configs):
            return list(trait)
    return [str(number) for number in range(1, len(configs) + 1)]


def _by_features(configs: list[RunConfig]) -> list[str]:
    """By those that they don't all share. A search that is not the method's own is named in any case."""
    methods = [config.method for config in configs]
    is_search_telling = len({method.search for method in methods}) > 1
    searches = [
        _search_word(each) if _has_other_search(each) or (is_search_telling and each.search is not Search.NONE) else ""
        for each in methods
    ]
    telling = [words for words in zip(*map(_features, configs), strict=True) if len(set(words)) > 1]
    if len(configs) == 1:  # beside AdamW, "Adam" alone would hide the point
        telling = [(_EXTRAS[Extra.WEIGHT_DECAY],)] if Extra.WEIGHT_DECAY in methods[0].extras else []
    return [" + ".join(filter(None, words)) for words in zip(searches, *telling, strict=True)]


def _indices_by_value(values: Mapping[int, str]) -> dict[str, list[int]]:
    indices: dict[str, list[int]] = {}
    for index, value in values.items():
        indices.setdefault(value, []).append(index)
    return indices


def _told_apart(configs: list[RunConfig], problem: Problem) -> list[str]:
    """What follows the title, for each of the balls that share one."""
    traits = _by_features(configs)
    for features, alike in _indices_by_value(dict(enumerate(traits))).items():
        for index, numbers in zip(alike, _by_numbers([configs[each] for each in alike], problem), strict=True):
            traits[index] = f"{features} {numbers}".strip()
    return traits


def labels_of(scene: Scene, configs: list[RunConfig], notation: Notation) -> list[str]:
    """A ball with no label has its method's title, and something more if that method races itself."""
    labels = [ball.label or config.method.title for ball, config in zip(scene.balls, configs, strict=True)]
    unlabelled = {index: labels[index] for index, ball in enumerate(scene.balls) if not ball.label}
    for title, twins in _indices_by_value(unlabelled).items():
        for index, trait in zip(twins, _told_apart([configs[index] for index in twins], scene.problem), strict=True):
            if trait:
                labels[index] = f"{title} {notated(trait, notation) if configs[index].method.is_built_in else trait}"
    return labels


def marked(label: str, config: RunConfig) -> str:
    """As the picture has it. The mark comes first, where cutting a long label short can't lose it."""
    mark = config.method.mark
    return label if label.startswith(mark) else f"{mark}: {label}"
