"""Decides, once and from evidence, how a run ends. All that is said of the ball comes from that one `Outcome`.

The path and the method's stability settle most cases at once. The rest are confirmed by running on past the horizon.
"""

from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis import restraints
from ballbowl_gui.maths.analysis.destination import finding_destination
from ballbowl_gui.maths.analysis.ground import Ground, ground_at, is_peak, is_stranded, may_curve_away
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome, tolerance
from ballbowl_gui.maths.analysis.periods import LONGEST_PERIOD, Orbit, final_orbit
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.search.line_search import steps_to_rest
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.linear_algebra import extreme_eigenvalues, norm
from ballbowl_gui.maths.problem import Minimum
from ballbowl_gui.maths.wording import counted, number

SETTLED_POINTS = 3
"""A ball that is in one place for fewer may be only passing through."""
_LEAST_TREND = 8
"""The fewest steps over which a ball is seen to approach, if the run has so many."""
_CLOSED = 1e-14
"""Laps that differ by this share of their width differ only by rounding."""
_JAMMED = 1e-12
"""As a share of the scale, the longest step that is put down to rounding."""
_SEQUEL_FACTOR = 9
"""A look-ahead makes the run ten times as long, unless that is more than the two limits allow."""
_MOST_SEQUEL_STEPS, _MOST_SEQUEL_ROWS = 20_000, 10_000_000


def _first_of_last_stretch(holds: Array) -> int:
    """The step from which something is true to the end."""
    (breaks,) = np.nonzero(~holds)
    return int(breaks[-1]) + 1 if len(breaks) else 0


def _rest_since(run: Run, point: Array, within: float, fewest: int = SETTLED_POINTS) -> int | None:
    """The step from which the ball is at this point, if it is. A method that ends or sticks there has stayed."""
    since = _first_of_last_stretch(norm((run.points - point).T) < within)
    return since if run.last + 1 - since >= (1 if run.has_ended or run.stop else fewest) else None


def _at_minimum_since(outcome: Outcome) -> int | None:
    """Where the run can be carried on to see whether it stays, one iterate there is enough."""
    if outcome.minimum is None:
        return None
    fewest = SETTLED_POINTS if _has_no_sequel(outcome.run) else 1
    return _rest_since(outcome.run, outcome.minimum.point, outcome.tolerance, fewest)


def _stall(run: Run, minimum: Minimum) -> float:
    """How far out a ball is that is nearly there, yet back on a point where it has just been."""
    tail = run.points[-LONGEST_PERIOD:]
    (visits,) = np.nonzero((tail[:-1] == tail[-1]).all(axis=1))
    level = float(norm((tail[visits[-1] :] - minimum.point).T).max()) if len(visits) else 0.0
    return level if level < 1e-8 * norm(minimum.point) else 0.0


def _drift(run: Run, minimum: Minimum, rate: float | None) -> float:
    """For a ball that is nearly there: each step rounds θ, and a slow ball remembers about 1/(1 − ρ) of its steps."""
    if rate is None or rate >= 1 or norm(run.points[-1] - minimum.point) > tolerance(run.problem):
        return 0.0
    return float(EPS / 4 * norm(minimum.point) * min(run.last, 1 / (1 - rate)))


def _undecided(run: Run, minimum: Minimum | None) -> Outcome:
    """With all that is known before a status is chosen."""
    sentence = f"ended after {counted(run.last, 'step')}" if run.has_ended else "rolling"
    outcome = Outcome(run, run.last, True, minimum, sentence=sentence)
    if minimum is None:
        return outcome
    rate = None
    update = None if run.stop or run.sampling else run.update(run.last)
    if minimum.hessian is not None and update and update.info:
        rate = restraints.lasting_rate(run, run.optimiser.rate_at_rest(minimum.hessian, update.info))
    return replace(outcome, stall=max(_stall(run, minimum), _drift(run, minimum, rate)), rate_at_rest=rate)


def _arrived(outcome: Outcome, since: int) -> Outcome:
    minimum, known = outcome.minimum, outcome.run.problem.minima
    assert minimum
    excess = minimum.value - known[0].value if known else 0.0
    status, sentence = Status.CONVERGED, f"converged in {counted(since, 'step')}"
    if not minimum.is_isolated:
        status, sentence = Status.SET_OF_MINIMA, "on a set of minima"
    elif excess > max(1e-9 * abs(minimum.value), 1e3 * minimum.gap_floor, 1e-13):
        sentence = f"local minimum, {number(excess, 2)} above the best"
    return replace(outcome, status=status, since=since, sentence=sentence)


def _has_no_sequel(run: Run) -> bool:
    """Its path is all the evidence that there can be. A user's code is never run past the horizon."""
    return run.repeats_exactly or run.has_ended or run.stop is not None or not run.optimiser.tells_steps


def _must_stay(outcome: Outcome) -> bool:
    """At a stable minimum, an error can grow for a while by about 1/(1 − ρ) before it dies away."""
    if _has_no_sequel(outcome.run):
        return True
    if outcome.run.optimiser.never_climbs and outcome.minimum and outcome.minimum.curvature:
        mu, L = outcome.minimum.curvature  # it can't leave the ellipse that it is on
        return bool(2 * outcome.error_at(Measure.DISTANCE, outcome.last) * np.sqrt(L / mu) < outcome.tolerance)
    if not outcome.can_settle:
        return False
    assert outcome.rate_at_rest is not None
    latest = outcome.errors(Measure.DISTANCE, slice(outcome.last - 1, outcome.last + 1)).max()
    return bool(2 * latest < (1 - outcome.rate_at_rest) * outcome.tolerance)


def _cycling(outcome: Outcome, orbit: Orbit, is_lasting: bool = True) -> Outcome:
    since = _first_of_last_stretch(orbit.is_followed(outcome.points, -(outcome.last + 1)))
    sentence = f"in {'a' if is_lasting else 'an unstable'} cycle of period {orbit.period}"
    cycling = replace(outcome, status=Status.CYCLING, since=since, sentence=sentence)
    return replace(cycling, period=orbit.period, is_captured=is_lasting)


def _swings_as_on_a_quadratic(outcome: Outcome, widest: Array) -> bool:
    """Whether the minimum's Hessian predicts the gradient at the ball's widest swing, and on the opposite side."""
    minimum = outcome.minimum
    assert minimum and minimum.hessian is not None
    offsets = np.outer(widest - minimum.point, [1, 0.5, -0.5, -1])
    predicted = minimum.hessian @ offsets
    errors = norm(outcome.run.problem.gradient(minimum.point[:, None] + offsets) - predicted)
    return bool((errors <= norm(predicted) / 4 + outcome.floor(Measure.GRADIENT)).all())


def _heads_for_its_minimum(outcome: Outcome, errors: Array) -> bool:
    """It gets closer on every step, the next included, and is neither passing by nor bound for a saddle."""
    run, minimum = outcome.run, outcome.minimum
    assert minimum
    update = run.update(run.last)
    following = norm(update.landing - minimum.point) if update else 0.0
    recent = min(run.last, _LEAST_TREND)
    is_passing_by = errors[-1 - recent] - errors[-1] < norm(run.points[-1 - recent] - run.points[-1]) / 2
    least, greatest = extreme_eigenvalues(run.problem.hessian(run.points[-1]))
    curves_down = least < -1e-9 * abs(greatest)
    return bool((np.diff(np.append(errors, following)) < 0).all() and not (is_passing_by or curves_down))


def _approaching(outcome: Outcome) -> Work[Outcome | None]:
    """Where the Hessian is in charge, a stable ball may swing, so long as its swings shrink."""
    run = outcome.run
    if outcome.minimum is None or run.sampling or run.has_ended or outcome.can_settle is False or run.last < 1:
        return None
    if restraints.is_pulled_off(outcome) or restraints.is_warming_up(run) or _may_rest_elsewhere(run):
        return None
    window = slice(max(0, run.last - max(_LEAST_TREND, run.last // 4)), run.last + 1)
    errors = outcome.errors(Measure.DISTANCE, window)
    half = len(errors) // 2
    widest = run.points[window][half + errors[half:].argmax()]
    approaching = replace(outcome, status=Status.APPROACHING, since=run.last, sentence="still approaching")
    is_near = outcome.can_settle and outcome.is_in_quadratic_range
    yield 0.0  # on data, each of these tests takes several passes over the rows
    if is_near and _swings_as_on_a_quadratic(outcome, widest):
        return replace(approaching, is_captured=True) if errors[half:].max() < errors[:half].max() else None
    yield 0.0
    return approaching if _heads_for_its_minimum(outcome, errors) else None


def _search_fails_since(run: Run) -> int | None:
    """Jammed in a crease, a ball may go on taking steps whose gain is only rounding."""
    jitter = _JAMMED * run.problem.domain.scale if run.problem.has_kinks else 0.0
    since = _first_of_last_stretch(norm(np.diff(run.points, axis=0).T) <= jitter)
    return since if run.last - since >= steps_to_rest(run.problem.dimension) else None


def _may_rest_elsewhere(run: Run) -> bool:
    """A search can jam in a crease, and a projection can undo any step but a plain gradient's."""
    if run.optimiser.never_climbs:
        return run.problem.has_kinks
    return run.problem.has_prox and not run.optimiser.is_proximal


def _halted_short(outcome: Outcome) -> Outcome | None:
    """For a ball that is at no minimum, yet hardly moves."""
    run, problem, end = outcome.run, outcome.run.problem, outcome.points[-1]
    latest = outcome.points[-SETTLED_POINTS:, :, None]
    since = _rest_since(run, end, tolerance(problem))
    frozen = restraints.frozen(outcome)
    if since is None and not (run.last and is_stranded(problem, latest, run.steps)[0]):
        return frozen
    (ground,) = ground_at(problem, end[:, None])
    is_false_bottom = ground == Ground.BOTTOM and outcome.minimum is None and may_curve_away(problem, end[:, None])[0]
    if (ground == Ground.SADDLE or is_false_bottom) and since is not None:
        best = problem.minima[0] if problem.minima else None
        sentence = "at a maximum" if is_peak(problem, end) else "at a saddle"
        return Outcome(run, run.last, True, best, Status.SADDLE, since, sentence)
    if ground == Ground.PLATEAU:
        since = _rest_since(run, end, 0.01 * problem.domain.half_widths.min()) or 0
        return replace(outcome, status=Status.PLATEAU, since=since, sentence="stranded on a plateau")
    if frozen:
        return frozen
    if run.optimiser.never_climbs and (since := _search_fails_since(run)) is not None:
        return replace(outcome, status=Status.STUCK, since=since, sentence=f"search fails at step {since:,}")
    since = _first_of_last_stretch((outcome.points == end).all(axis=1))
    if run.last - since >= max(SETTLED_POINTS, run.last // 4) and not run.has_ended:
        return replace(outcome, status=Status.STUCK, since=since, sentence=f"stopped moving at step {since:,}")
    return None


def _stopped(run: Run, best: Minimum | None) -> Work[Outcome]:
    """A rule that has no step to take from a minimum, as Newton's has none from a singular one, has still arrived."""
    assert run.stop
    if run.stop.status is Status.STUCK and run.optimiser.tells_steps and np.isfinite(run.values(slice(-1, None))[0]):
        outcome = _undecided(run, (yield from finding_destination(run.problem, run.points[-1])))
        if (since := _at_minimum_since(outcome)) is not None:
            return _arrived(outcome, since)
    return Outcome(run, run.last, True, best, run.stop.status, run.last, run.stop.sentence)


def classifying(run: Run) -> Work[Outcome]:
    """What only a look-ahead can show is left for `confirming`."""
    best = run.problem.minima[0] if run.problem.minima else None
    if run.stop:
        return (yield from _stopped(run, best))
    if not run.done:
        return Outcome(run, run.last, False, best)
    outcome = _undecided(run, (yield from finding_destination(run.problem, run.points[-1])))
    yield 0.0
    since = _at_minimum_since(outcome)
    if since is None:
        if restraints.is_balanced(outcome):
            return restraints.held(outcome) if _has_no_sequel(run) else outcome
        if halted := _halted_short(outcome):
            return halted
        orbit = None if run.sampling else final_orbit(run.points, outcome.tolerance)
        if orbit and orbit.is_exact and _has_no_sequel(run):
            return _cycling(outcome, orbit)
    elif _must_stay(outcome):
        return _arrived(outcome, since)
    return (yield from _approaching(outcome)) or outcome


def _sequel_length(run: Run) -> int:
    effort = run.problem.step_effort(run.sampling)
    return min(_SEQUEL_FACTOR * run.steps, _MOST_SEQUEL_STEPS // effort.formulas, _MOST_SEQUEL_ROWS // effort.rows)


def _confirming_arrival(outcome: Outcome, minimum: Minimum, since: int) -> Work[Outcome]:
    for points in outcome.run.sequel(_sequel_length(outcome.run)):
        if (norm((points - minimum.point).T) >= outcome.tolerance).any():
            if (
                not minimum.is_isolated
                and (outcome.run.problem.value(points.T) <= minimum.value + minimum.gap_floor).all()
            ):
                return outcome  # it only drifts along its set of minima
            return replace(outcome, status=Status.PASSING, since=since, sentence="passing through")
        yield 0.0
    return _arrived(outcome, since)


def _confirming_cycle(outcome: Outcome, orbit: Orbit) -> Work[Outcome]:
    """The ball must keep to the cycle, and its laps must close up. Those of a slow spiral or drift never do."""
    tail, taken, latest = outcome.points, 0, None
    for points in outcome.run.sequel(_sequel_length(outcome.run)):
        if not orbit.is_followed(points, taken).all():
            return _cycling(outcome, orbit, is_lasting=False) if orbit.is_exact else outcome
        tail, taken = np.vstack([tail[-3 * orbit.period :], points]), taken + len(points)
        latest = final_orbit(tail, outcome.tolerance)
        if latest and latest.mismatch < _CLOSED:
            break
        yield 0.0
    has_closed = latest and latest.period == orbit.period and latest.mismatch < max(orbit.mismatch / 100, 1e-9)
    return _cycling(outcome, orbit) if has_closed else outcome


def confirming(outcome: Outcome) -> Work[Outcome]:
    """Runs on past the horizon, if the ball seems to be at a minimum, held or in a cycle and nothing yet proves it."""
    run, minimum = outcome.run, outcome.minimum
    if outcome.status not in (Status.ROLLING, Status.APPROACHING) or _has_no_sequel(run):
        return outcome
    if minimum and (since := _at_minimum_since(outcome)) is not None:
        return (yield from _confirming_arrival(outcome, minimum, since))
    if restraints.is_balanced(outcome):
        return (yield from restraints.confirming_hold(outcome, _sequel_length(run)))
    if not run.sampling and (orbit := final_orbit(run.points, outcome.tolerance)):
        return (yield from _confirming_cycle(outcome, orbit))
    return outcome
