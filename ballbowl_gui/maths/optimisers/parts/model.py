"""The quadratic model of J that a step aims by: the Hessian's, or one learned from earlier steps."""

import numpy as np

from ballbowl_gui.maths.analysis.curvatures import compared_curvatures
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.theory.theorem import Extra
from ballbowl_gui.maths.wording import number


def model_hessian(step: Step) -> Array:
    """H + λI"""
    hessian = step.run.problem.hessian(step.update.point)
    return hessian + step.hyperparameters.get(Extra.DAMPING.value, 0.0) * np.eye(len(hessian))


def _model_beats(step: Step) -> list[Beat]:
    sentence = "The Hessian fits a quadratic model here, and H⁻¹ aims at its level point"
    if damping := step.hyperparameters.get(Extra.DAMPING.value):
        added = f"Damping adds λ = {number(damping)} to each of the Hessian's curvatures"
        sentence = f"{added}, and (H + λI)⁻¹ aims at the level point of that model"
    return [Beat(Piece.MODEL, sentence + (", which is at t = 1." if step.searched else "."))]


def _learned_beats(step: Step) -> list[Beat]:
    B = step.info.direction.model
    assert B is not None
    source = "B has learned a model from the steps so far, whose bottom is at t = 1."
    if np.array_equal(B, np.eye(len(B))):
        source = "B is still I, a model of curvature 1 whose bottom is at t = 1."
    comparison = compared_curvatures(B, step.run.problem.hessian(step.update.point))
    return [Beat(Piece.LEARNED_MODEL, f"{source} {comparison.sentence}")]


QUADRATIC_MODEL = Part(Piece.MODEL, _model_beats)
LEARNED_MODEL = Part(Piece.LEARNED_MODEL, _learned_beats)
"""The direction must have a positive definite `model`, and its step must be found by a search."""
