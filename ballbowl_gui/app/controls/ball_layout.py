"""Which controls the selected ball has."""

from collections.abc import Collection
from typing import NamedTuple

from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.model import hyperparameters
from ballbowl_gui.model.ball import BATCH
from ballbowl_gui.model.scene import Scene


class Layout(NamedTuple):
    """The controls are made anew only when this changes."""

    parameters: tuple[Parameter, ...]
    is_unfolded: bool
    searches: tuple[Search, ...]
    """Empty if there is no chooser for them."""
    has_schedule: bool
    has_start: bool


def layout_for(scene: Scene, is_unfolded: bool, shown: Collection[Parameter] = ()) -> Layout:
    """Folding hides nothing optional that is on. One that is `shown` stays when it is switched off, as in mid-drag."""
    ball, method = scene.ball, scene.ball.declaration

    def is_shown(parameter: Parameter) -> bool:
        if parameter is BATCH:
            return is_unfolded or bool(method.default_batch)
        if parameter.optional:
            is_on = hyperparameters.resolved(parameter, ball, scene) != parameter.default
            return is_unfolded or is_on or parameter in shown
        is_folded_away = parameter.advanced and not is_unfolded and parameter is not ball.delay_parameter
        return hyperparameters.has_effect(parameter, ball, scene) and not is_folded_away

    return Layout(
        tuple(filter(is_shown, ball.parameters)),
        is_unfolded,
        searches=method.searches if is_unfolded or method.search is not Search.NONE else (),
        has_schedule=bool(method.step_rule) and (is_unfolded or ball.schedule is not Decay.CONSTANT),
        has_start=method.fixed_start is None,
    )
