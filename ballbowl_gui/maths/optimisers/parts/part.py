"""What a part of a step is, and what it is given to tell its story from."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.trials import Searched
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.optimiser import StepInfo
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.update import Update
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.theory.theorem import Extra
from ballbowl_gui.maths.wording import number_among


class Piece(StrEnum):
    """What can be drawn of a step. The values are the marks in a method's LaTeX."""

    LOOK_AHEAD = "look_ahead"
    CLASSICAL = "classical"
    """The iterate that a ball is ahead of, if the ball is itself a look-ahead point."""
    TRUE_GRADIENT = "true"
    GRADIENT = "gradient"
    CLIP = "clip"
    DECAY = "decay"
    """Weight decay that is added to the gradient."""
    AXIS = "axis"
    CARRIED = "carried"
    DIVISOR = "divisor"
    SIGN = "sign"
    PULL = "pull"
    """Weight decay that is added to the step."""
    MODEL = "model"
    LEARNED_MODEL = "learned"
    SEARCH = "search"
    SCHEDULE = "schedule"
    AIM = "aim"
    PROX = "prox"
    STEP = "step"
    LANDING = "landing"


class Beat(NamedTuple):
    """One sentence of the walk-through."""

    piece: Piece
    """The term of the rule to light. It and the earlier beats' pieces are drawn."""
    sentence: str
    trials: range = range(0)
    """The numbers of the search's trials that it speaks of."""


class Part(NamedTuple):
    piece: Piece
    beats: Callable[["Step"], list[Beat]]
    label: str = ""
    """For its arrow, if that depends on the method."""


@dataclass(frozen=True, eq=False)
class Step:
    """The step from iterate k, of a method that tells its steps."""

    run: Run
    k: int
    update: Update
    info: StepInfo
    hyperparameters: Mapping[str, float]
    """Those that are on."""
    parts: tuple[Part, ...]
    telling_alphas: Collection[float] = ()
    """α is printed on its true side of each of these."""

    def has(self, piece: Piece) -> bool:
        return any(part.piece is piece for part in self.parts)

    @cached_property
    def searched(self) -> Searched | None:
        return Searched.of(self.run.problem, self.update, self.hyperparameters)

    @property
    def clipped_gradient(self) -> Array:
        """After any clip, and before any weight decay."""
        gradient, clip = self.info.sampled_gradient, self.hyperparameters.get(Extra.CLIP.value, np.inf)
        return gradient * (clip / norm(gradient)) if norm(gradient) > clip else gradient

    @property
    def size_text(self) -> str:
        """This step's α, or the t that its search found."""
        return number_among(float(self.info.alpha), self.telling_alphas)
