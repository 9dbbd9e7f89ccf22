"""One update told beat by beat, from the parts that the ball's step has and the values that it really used."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.trials import Tried
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.update import Update
from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.parts import Beat, Piece, Step
from ballbowl_gui.maths.optimisers.parts.search import search_summary
from ballbowl_gui.maths.wording import number, number_among, number_beside, vector


class Told(NamedTuple):
    """How far a walk-through has got. The defaults are for a picture that has none, and shows everything."""

    pieces: frozenset[Piece] | None = None
    last_trial: float = math.inf
    trials: range = range(0)
    """The numbers of those that the present beat speaks of."""

    def shows(self, piece: Piece) -> bool:
        return self.pieces is None or piece in self.pieces

    def among(self, tried: Sequence[Tried]) -> list[Tried]:
        """The trials that it has reached."""
        return [each for each in tried if each.number <= self.last_trial]


def told_by(beats_from: Callable[[int], list[Beat]], k: int, beat: int | None) -> Told:
    """Up to this beat of the step from iterate k."""
    beats = [] if beat is None else beats_from(k)[: beat + 1]
    if not beats:
        return Told()
    last_trial = max((each.trials[-1] for each in beats if each.trials), default=0)
    return Told(frozenset(each.piece for each in beats), last_trial, beats[-1].trials)


def _summary(step: Step) -> str:
    if step.searched:
        return search_summary(step)
    if step.has(Piece.PROX):  # whose beats have given α
        return f"All of that makes a step of {vector(step.update.move)}."
    return f"With α = {step.size_text}, all of that makes a step of {vector(step.update.move)}."


def _landing(run: Run, k: int, update: Update) -> str:
    before, after = run.values(slice(k, k + 2))
    if update.info and update.info.trials and not update.move.any():
        return f"The ball stays at {vector(update.landing)}, where J is {number(before)}."
    change = f"from {number_beside(before, after)} to {number_beside(after, before)}"
    return f"The ball lands at {vector(update.landing)}, and J goes {change}."


def beats_of(method: Method[Any], run: Run, k: int, telling_alphas: Collection[float] = ()) -> list[Beat]:
    """Empty if no step is taken from iterate k. α is printed on its true side of each of `telling_alphas`."""
    update = run.update(k) if k < run.last else None
    if update is None:
        return []
    if step := step_of(method, run, k, telling_alphas):
        beats = [beat for part in step.parts for beat in part.beats(step)]
        beats.append(Beat(Piece.STEP, _summary(step)))
    else:
        beats = [Beat(Piece.STEP, f"The ball takes a step of {vector(update.move)}.")]
    return [*beats, Beat(Piece.LANDING, _landing(run, k, update))]


def _equation(update: Update, telling_alphas: Collection[float], operator: str, vectors: Array, digits: int) -> str:
    after, before, direction = (vector(each, digits) for each in vectors)
    if update.info is None:
        return f"{before} moves by {direction}"
    if direction.startswith("−"):
        direction = f"({direction})"
    move = f"{number_among(float(update.info.alpha), telling_alphas, max(digits, 2))}·{direction}"
    if operator and update.correction.any():
        return f"{after} = {operator}({before} − {move})"
    # An equation whose two points round alike would look false.
    return f"{after} = {before} − {move}" if after != before else f"{before} moves by −{move}"


def step_wordings(update: Update, legend: str, telling_alphas: Collection[float], operator: str = "") -> Iterator[str]:
    """The update in numbers, after the legend, and then ever more briefly.

    It starts from the look-ahead point, if there is one. `operator` names any projection or proximal step.
    """
    vectors = np.array([update.landing, update.origin, update.info.direction.vector if update.info else update.move])
    # Near zero a common power of ten leaves room for the digits.
    largest = float(abs(vectors[:2]).max())
    power = math.floor(math.log10(largest)) if 1e-300 < largest < 1e-3 else 0
    vectors = vectors / 10.0**power
    scale = f", all ×1e{number(power)}" if power else ""
    equation = partial(_equation, update, telling_alphas, operator)
    yield legend + equation(vectors, 3) + scale
    yield legend + equation(vectors, 2) + scale
    # Failing that, a coordinate that is negligible beside another is rounded to 0.
    tidied = np.where(abs(vectors) < 1e-4 * abs(vectors).max(axis=1, keepdims=True), 0, vectors)
    yield legend + equation(tidied, 2) + scale
    yield equation(tidied, 2) + scale
    yield equation(tidied, 1) + scale
