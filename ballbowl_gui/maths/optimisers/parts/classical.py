"""Nesterov's method as he wrote it, found in a ball that follows PyTorch's form of it.

With a constant α, the ball θ is the look-ahead point of a sequence x that the rule never names:

xₖ₊₁ = θₖ − αg
θₖ₊₁ = xₖ₊₁ + β(xₖ₊₁ − xₖ)
"""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.update import carried_move, fresh_move
from ballbowl_gui.maths.optimisers.parts.memory import VELOCITY
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.wording import number, vector


class ClassicalIterates(NamedTuple):
    """xₖ and xₖ₊₁, each as an offset from the ball."""

    latest: Array
    following: Array


def classical_iterates(step: Step) -> ClassicalIterates | None:
    """None where the two forms differ: with a schedule, a projection, or no momentum to tell xₖ by."""
    beta = step.hyperparameters["beta"]
    if step.has(Piece.SCHEDULE) or step.has(Piece.PROX) or beta == 0:
        return None
    following = fresh_move(step.info)
    latest = following - carried_move(step.info) / beta if step.k else np.zeros_like(following)
    return ClassicalIterates(latest, following)


def _standing_beats(step: Step) -> list[Beat]:
    iterates = classical_iterates(step)
    if iterates is None:
        return []
    where = f"it stands ahead of the classical iterate, {vector(step.update.point + iterates.latest)}"
    where = where if step.k else "at the start, it is also the classical iterate"
    return [Beat(Piece.CLASSICAL, f"In this form the ball itself is the look-ahead point: {where}.")]


def _overshoot_beats(step: Step) -> list[Beat]:
    iterates = classical_iterates(step)
    if iterates is None:
        return VELOCITY.beats(step)
    following, beta = vector(step.update.point + iterates.following), number(step.hyperparameters["beta"], 6)
    onward = f"The ball goes past it by β = {beta} times the move between the two"
    return [Beat(Piece.CARRIED, f"That push alone reaches the next classical iterate, {following}. {onward}.")]


CLASSICAL_ITERATE = Part(Piece.CLASSICAL, _standing_beats)
OVERSHOOT = Part(Piece.CARRIED, _overshoot_beats, "look ahead −αβv")
"""Both need a hyperparameter `beta`, and a direction whose `carried` is β times the new velocity."""
