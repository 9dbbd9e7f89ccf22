"""The named parts of a step. A method lists those that it has, and only they are drawn as arrows and told."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.engine.optimiser import StepInfo
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.update import Update, carried_move, fresh_move
from ballbowl_gui.maths.wording import subscript, vector


class Piece(StrEnum):
    """What can be drawn of a step. The values are the marks in a method's LaTeX."""

    TRUE_GRADIENT = "true"
    GRADIENT = "gradient"
    CARRIED = "carried"
    DIVISOR = "divisor"
    MODEL = "model"
    SEARCH = "search"
    STEP = "step"
    LANDING = "landing"


class Beat(NamedTuple):
    """One sentence of the walk-through."""

    piece: Piece
    """The term of the rule to light. It and the earlier beats' pieces are drawn."""
    sentence: str


class Part(NamedTuple):
    piece: Piece
    beats: Callable[[Run, Update, StepInfo], list[Beat]]
    label: str = ""
    """For its arrow, if that depends on the method."""


def _gradient_beats(run: Run, update: Update, info: StepInfo) -> list[Beat]:
    downhill = f"The gradient here is {vector(update.true_gradient)}. Downhill is the opposite way."
    if not run.sampling:
        return [Beat(Piece.GRADIENT, downhill)]
    source = f"A batch of {run.sampling.batch:,} gives" if run.problem.has_data else "With noise, the ball sees"
    sampled = f"{source} {vector(info.gradient)} instead: right on average."
    return [Beat(Piece.TRUE_GRADIENT, downhill), Beat(Piece.GRADIENT, sampled)]


def _carried_beats(run: Run, update: Update, info: StepInfo) -> list[Beat]:
    carried = carried_move(info)
    if not carried.any():
        return [Beat(Piece.CARRIED, "Nothing is carried over yet: the memory starts at zero.")]
    agreement = np.sign(carried) * np.sign(fresh_move(info))
    verbs = [{1: "adds to", -1: "cancels part of"}.get(each, "leaves") for each in agreement.tolist()]
    effect = f"{verbs[0]} the new push"
    if other := next((axis for axis, verb in enumerate(verbs) if verb != verbs[0]), None):
        effect = f"{verbs[0]} the push along θ₁ and {verbs[other]} it along θ{subscript(other + 1)}"
    return [Beat(Piece.CARRIED, f"Earlier steps carry over {vector(carried, 2)}, which {effect}.")]


def _divisor_beats(run: Run, update: Update, info: StepInfo) -> list[Beat]:
    assert info.direction.divisor is not None
    sides = vector(info.direction.divisor)
    return [Beat(Piece.DIVISOR, f"Each axis is divided by the side of its square of past gradients: {sides}.")]


def _model_beats(run: Run, update: Update, info: StepInfo) -> list[Beat]:
    return [Beat(Piece.MODEL, "The Hessian fits a quadratic model here, and H⁻¹ aims at its level point.")]


GRADIENT = Part(Piece.GRADIENT, _gradient_beats)
VELOCITY = Part(Piece.CARRIED, _carried_beats, "carried −αβv")
"""The direction must have `carried`."""
MEAN_GRADIENT = Part(Piece.CARRIED, _carried_beats, "carried")
SQUARED_GRADIENTS = Part(Piece.DIVISOR, _divisor_beats)
"""The direction must have a `divisor`, which is the root of some sum of squared gradients."""
QUADRATIC_MODEL = Part(Piece.MODEL, _model_beats)
