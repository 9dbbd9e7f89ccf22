"""A line search, trial by trial."""

from collections import Counter
from collections.abc import Sequence

from ballbowl_gui.maths.analysis.trials import Searched, Tried, Verdict
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.wording import counted, number, number_beside, vector

_MOST_TOLD = 5
"""Of more trials than this, those in the middle share one sentence."""
_TOLD_OF_EXACT = 3
_COINCIDING = 0.01
"""As a share of the step. A trial this near to it can't be told apart from it in a picture."""


def _aim(searched: Searched) -> str:
    """What the search is looking for."""
    start = f"By the gradient, J's slope this way is {number(searched.slope)}."
    if searched.c1 is None:
        return f"{start} An exact search seeks the first t at which J stops falling."
    if searched.c2 is None:
        share = f"J must fall by at least c₁ = {number(searched.c1, 6)} of what that slope promises"
        return f"{start} To be under Armijo's line, {share}."
    within = f"±{number(-searched.c2 * searched.slope)}, or c₂ = {number(searched.c2, 6)} of that"
    return f"{start} A step must be under Armijo's line, with a slope within {within}."


def _fall(change: float, other: float = 0.0) -> str:
    if change == 0:
        return "J doesn't change"
    return f"J {'falls' if change < 0 else 'rises'} by {number_beside(abs(change), abs(other))}"


def _against_the_line(searched: Searched, trial: Tried) -> str:
    assert searched.c1 is not None
    needed = searched.c1 * trial.t * searched.slope
    if trial.change >= 0 and trial.verdict is Verdict.OVER_THE_LINE:
        return f"{_fall(trial.change)}, so it is over the line"
    asked = number_beside(-needed, -trial.change)
    if trial.verdict is Verdict.OVER_THE_LINE:
        return f"{_fall(trial.change, needed)}, short of the {asked} asked, so it is over the line"
    return f"{_fall(trial.change, needed)}, and only {asked} is asked"


def _against_the_limit(searched: Searched, trial: Tried) -> str:
    assert searched.c2 is not None
    limit = -searched.c2 * searched.slope
    side = "within" if trial.verdict is Verdict.ACCEPTED else "outside"
    slope = number_beside(trial.slope, limit if trial.slope > 0 else -limit)
    return f"its slope, {slope}, is {side} ±{number_beside(limit, abs(trial.slope))}"


def _acceptance(searched: Searched, trial: Tried) -> str:
    if searched.c1 is not None and searched.c2 is None:
        return f"{_against_the_line(searched, trial)}. It is under the line, and is accepted"
    if searched.is_bottomless:
        return "J seems to fall for ever, so the search gives up here"
    if searched.c1 is None:
        return "J stops falling there, so it is accepted"
    return f"it is under the line, and {_against_the_limit(searched, trial)}. It is accepted"


def _finding(searched: Searched, trial: Tried) -> str:
    match trial.verdict:
        case Verdict.ACCEPTED:
            return _acceptance(searched, trial)
        case Verdict.UNDEFINED:
            return "J is undefined or infinite there, so it is too far"
        case Verdict.TOO_SHORT:
            return "it is within the rounding of θ, and too short to count as a step"
        case Verdict.NO_SLOPE:
            return "J has no slope there to judge by"
        case Verdict.OVER_THE_LINE:
            return _against_the_line(searched, trial)
        case Verdict.STEEP:
            return f"it is under the line, but {_against_the_limit(searched, trial)}. J still falls too steeply"
        case Verdict.RISING_STEEPLY:
            return f"it is under the line, but {_against_the_limit(searched, trial)}. J is rising too steeply"
        case Verdict.FALLING:
            return f"J is still falling there, with slope {number(trial.slope)}"
        case Verdict.RISING:
            return f"J is rising there, with slope {number(trial.slope)}, so it is too far"
        case Verdict.HIGHER:
            return "J is higher than it was nearer by, so there is a dip before it"


def _beat(sentence: str, trials: Sequence[Tried]) -> Beat:
    return Beat(Piece.SEARCH, sentence, range(trials[0].number, trials[-1].number + 1))


def _one(searched: Searched, trial: Tried) -> Beat:
    return _beat(f"Trial {trial.number:,}, t = {number(trial.t)}: {_finding(searched, trial)}.", [trial])


def _named(trials: Sequence[Tried]) -> str:
    return f"Trials {trials[0].number:,} {'and' if len(trials) == 2 else 'to'} {trials[-1].number:,}"


def _rejections(trials: Sequence[Tried]) -> Beat:
    counts = Counter(each.verdict.value for each in trials)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
    reasons = reasons if len(counts) > 1 else f"each is {trials[0].verdict.value}"
    span = f"from t = {number(trials[0].t)} to {number(trials[-1].t)}"
    return _beat(f"{_named(trials)}, {span}, are rejected too: {reasons}.", trials)


def _exact_beats(searched: Searched) -> list[Beat]:
    """For one that found its step. Its later trials only add digits."""
    tried = searched.tried
    told = 0
    while told < _TOLD_OF_EXACT and abs(tried[told].t - searched.t) > _COINCIDING * searched.t:
        told += 1
    if len(tried) - told == 1:
        return [_one(searched, each) for each in tried]
    ending = f"close in on t = {number(searched.t)}, where J stops falling"
    if searched.is_bottomless:
        ending = f"go on to t = {number(searched.t)}. J seems to fall for ever, so the search gives up there"
    return [*(_one(searched, each) for each in tried[:told]), _beat(f"{_named(tried[told:])} {ending}.", tried[told:])]


def _trial_beats(searched: Searched) -> list[Beat]:
    tried = searched.tried
    if searched.c1 is None and searched.accepted:
        return _exact_beats(searched)
    if len(tried) <= _MOST_TOLD:
        return [_one(searched, each) for each in tried]
    first, last = ([_one(searched, each) for each in some] for some in (tried[:2], tried[-2:]))
    return [*first, _rejections(tried[2:-2]), *last]


def _search_beats(step: Step) -> list[Beat]:
    searched = step.searched
    assert searched
    if not searched.tried:
        why = "J has no finite slope" if not searched.slope > -float("inf") else "J doesn't slope downhill"
        return [Beat(Piece.SEARCH, f"{why} along this direction, so the search has nothing to try.")]
    return [Beat(Piece.SEARCH, _aim(searched)), *_trial_beats(searched)]


def search_summary(step: Step) -> str:
    """What came of the search, and what the whole step cost."""
    searched = step.searched
    assert searched
    before, after = (int(step.run.evaluations.at(k)) for k in (step.k, step.k + 1))
    cost = f"With {counted(len(searched.tried), 'trial')}, it cost {counted(after - before, 'evaluation')}."
    if searched.accepted:
        return f"So t = {step.size_text}, which makes a step of {vector(step.update.move)}. {cost}"
    return f"The search has found no step, so t = 0. {cost}"


SEARCH = Part(Piece.SEARCH, _search_beats)
