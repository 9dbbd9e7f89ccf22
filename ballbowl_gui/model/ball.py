"""One optimiser in a scene, as it is written. Its keys are declared as a scene's are."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

from ballbowl_gui.errors import MAX_ROWS, MAX_STEPS, InputError
from ballbowl_gui.maths.arrays import FrozenArray
from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.recorded import RECORDED, Recorded, RecordedFrom
from ballbowl_gui.maths.optimisers.registry import BUILT_IN, METHODS
from ballbowl_gui.maths.optimisers.searching import with_search
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model.keys.declaration import Key, listed_options
from ballbowl_gui.model.keys.readers import (
    Toml,
    read_choice,
    read_start,
    read_switch,
    read_text,
)
from ballbowl_gui.model.keys.recorded import read_evaluations, read_origin, read_points, written_array, written_origin
from ballbowl_gui.model.numbers import HasParameters

BATCH = Parameter("batch", "Batch size", "b", None, (1, 256), True, 1, MAX_ROWS, whole=True, advanced=True)
NOISE = Parameter("noise", "Noise", "σ", None, (0.01, 100), log=True, low=0, advanced=True)
DELAY = Parameter("delay", "Schedule delay", "d", 1.0, (0.5, 500), log=True, low=0, open_low=True, advanced=True)
_DELAYS = {
    Decay.COSINE: replace(DELAY, label="Reaches 0 at step"),
    Decay.STEP: replace(DELAY, label="Steps per halving"),
}
"""What d means to the schedules in which it is no delay. Their default follows the horizon."""
WARMUP = Parameter(
    "warmup", "Warm-up steps", "w", 0, (2, 100), True, 0, MAX_STEPS, whole=True, advanced=True, optional=True
)


def _read_method(given: Toml) -> str:
    try:
        return read_choice("method", [*METHODS, RECORDED], given)
    except InputError as error:
        if not isinstance(given, str):
            raise
        raise InputError(f"{error} (your own must be loaded first: --methods FILE.py, or @bb.optimiser)") from None


@dataclass(frozen=True)
class Ball(HasParameters):
    """One optimiser in a scene. Its numbers, such as `alpha`, are keys too: see `parameters`."""

    method: Annotated[
        str,
        Key(
            f"One of {listed_options([*(each.name for each in BUILT_IN), RECORDED])}, or [your own](optimisers.md)",
            _read_method,
        ),
    ]
    label: Annotated[str, Key("Its name in the picture", read_text, if_absent="The method's name")] = ""
    start: Annotated[Point | None, Key("A start of its own", read_start, if_absent="The scene's")] = None
    search: Annotated[
        Search | None,
        Key(
            f"How each step's length is found: {listed_options(Search)}",
            partial(read_choice, "search", tuple(Search)),
            if_absent="The method's own",
        ),
    ] = None
    schedule: Annotated[
        Decay, Key(f"How the step size falls: {listed_options(Decay)}", partial(read_choice, "schedule", tuple(Decay)))
    ] = Decay.CONSTANT
    average: Annotated[
        Average | None,
        Key(f"Also averages the iterates: {listed_options(Average)}", partial(read_choice, "average", tuple(Average))),
    ] = None
    hidden: Annotated[bool, Key("Whether it is left out of the picture", read_switch)] = False
    recorded_from: Annotated[
        RecordedFrom | None,
        Key(
            "For a recorded ball: the `method` and `settings` that made it, and why it `stopped`",
            read_origin,
            written_origin,
        ),
    ] = None
    points: Annotated[
        FrozenArray | None,
        Key("A recorded ball's path, as `[[x, y], …]`, with the start first", read_points, written_array),
    ] = None
    evaluations: Annotated[
        FrozenArray | None,
        Key("Its running total of evaluations at each point", read_evaluations, written_array, "One gradient a step"),
    ] = None

    bound: Method[Any] | None = None
    """From Python, the very function that it was given, whatever its name has since come to mean. It is not a key."""

    @property
    def declaration(self) -> Method[Any]:
        """Its method and search, with no hyperparameter set yet."""
        if self.points:
            return Recorded(self.points, self.evaluations, self.recorded_from)
        return with_search(self.bound or METHODS[self.method], self.search)

    @property
    def delay_parameter(self) -> Parameter:
        return _DELAYS.get(self.schedule, DELAY)

    def with_schedule(self, schedule: Decay) -> "Ball":
        """It lets go of its d if the new schedule gives that another meaning."""
        changed = replace(self, schedule=schedule)
        return changed if changed.delay_parameter is self.delay_parameter else changed.with_value(DELAY.name, None)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        method = self.declaration
        sampling = (BATCH, NOISE) if method.takes_batches else ()
        schedule = (self.delay_parameter, WARMUP) if method.step_rule else ()
        return *method.hyperparameters, *sampling, *schedule
