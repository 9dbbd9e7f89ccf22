"""What a constraint or a lasso does to the end of a step."""

from typing import Any

import numpy as np

from ballbowl_gui.maths.engine.optimiser import Optimiser
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.wording import number, subscript, vector


def leaves_out_lasso(method: Optimiser[Any], problem: Problem) -> bool:
    """Whether the method's gradient is that of J's smooth part, with a proximal step to see to the rest."""
    return method.is_proximal and bool(problem.penalty.lasso)


def _zeros(step: Step) -> str:
    """Which coordinates have been set to 0."""
    (axes,) = np.nonzero((step.update.landing == 0) & (step.update.aim != 0))
    names = " and ".join(f"θ{subscript(axis + 1)}" for axis in axes.tolist())
    return f" That leaves {names} at exactly 0." if names else ""


def _aim_beat(step: Step) -> Beat:
    return Beat(Piece.AIM, f"With α = {step.size_text}, all of that would take the ball to {vector(step.update.aim)}.")


def _projection_beats(step: Step) -> list[Beat]:
    update = step.update
    if not update.correction.any():
        return [_aim_beat(step), Beat(Piece.PROX, "The constraint allows that point, so the projection leaves it.")]
    nearest = f"That breaks the constraint, so it is projected to the nearest allowed point, {vector(update.landing)}."
    return [_aim_beat(step), Beat(Piece.PROX, nearest + _zeros(step))]


def _shrinking_beats(step: Step) -> list[Beat]:
    penalty = step.run.problem.penalty
    shrinks = (
        f"The lasso's proximal step moves each weight αλ = {number(float(step.info.alpha) * penalty.lasso)} towards 0"
    )
    moved = f"{shrinks}, and never past it{', and then applies the constraint' if penalty.constraint else ''}."
    return [_aim_beat(step), Beat(Piece.PROX, moved + _zeros(step))]


PROJECTION = Part(Piece.PROX, _projection_beats, "proj")
SHRINKING = Part(Piece.PROX, _shrinking_beats, "prox")
"""The labels are the operators' names in a rule."""


def prox_part(method: Optimiser[Any], problem: Problem) -> Part | None:
    """What ends this method's steps on this problem, if anything does."""
    if leaves_out_lasso(method, problem):
        return SHRINKING
    return PROJECTION if problem.penalty.constraint and not method.why_not_on(problem) else None
