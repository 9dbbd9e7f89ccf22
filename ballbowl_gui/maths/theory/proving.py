"""Proves L, and μ or convexity, along a run: boxes are cut until their bounds are near the sampled curvatures."""

from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.intervals.arithmetic import Interval
from ballbowl_gui.maths.intervals.ranges import Obstacle
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.theory.cover import Cover, Pieces, sampled_curvatures
from ballbowl_gui.maths.theory.proof import CurvatureBounds, Proof, Route
from ballbowl_gui.maths.theory.segments import Segments, bundling
from ballbowl_gui.maths.wording import number_beside

_L_SLACK, _MU_SLACK = 0.03, 0.1
"""Cutting stops once a proved constant is within this share of the sampled one."""
_LATEST_START = 0.5
"""As a share of the run. A bound on only its last few steps would say nothing."""
_FLAT = 1e-9
"""A sampled curvature under this share of the greatest may be a rounded 0. It decides what is tried, not what holds."""
_SAMPLES = 5
_PINPOINT = 1e-3
"""An obstacle is named only if it is in a box that is this small a share of the problem's scale."""
_OBSTACLES = {
    Obstacle.KINK: "the steps meet a kink in the formula",
    Obstacle.POLE: "the steps meet a pole",
    Obstacle.EDGE: "the steps meet the edge of J's domain",
}


def _is_loose_above(pieces: Pieces, limit: float) -> Array:
    """Where a piece keeps L further than it need be from the sampled one, or has no bound at all."""
    seen = np.fmax.reduce(pieces.seen_greatest, initial=0)
    size = seen or -np.fmin.reduce(pieces.seen_least, initial=0)
    is_too_high = (pieces.greatest >= limit) & (seen < limit)
    return ~(pieces.greatest <= seen + _L_SLACK * size) | is_too_high


def _locating_obstacle(problem: Problem, segments: Segments) -> Work[Obstacle]:
    """The last on these segments. It is narrowed down to a point, as a wide box may only seem to hold one."""
    bundles = yield from bundling(segments)
    cover = Cover(problem, bundles)
    yield from cover.beginning()
    while True:
        cover.pieces = cover.pieces.where(cover.pieces.obstacle != Obstacle.NONE)
        if not cover.can_cut.any():
            break
        yield from cover.cutting(cover.can_cut)
    pieces, boxes = cover.pieces, cover.boxes
    is_small = cover.is_finest | (norm(boxes.high - boxes.low) < _PINPOINT * problem.domain.scale)
    if is_small.any():
        return Obstacle(pieces.obstacle[is_small][pieces.bundle[is_small].argmax()])
    if len(pieces.bundle):
        last = pieces.bundle.max()
        inner = segments.between(bundles.first.steps[last], bundles.last_steps[last])
        if 1 < len(inner.steps) < len(segments.steps):
            return (yield from _locating_obstacle(problem, inner))
    return Obstacle.NONE


def _finding_cause(problem: Problem, steps: Segments, pieces: Pieces, limit: float) -> Work[str]:
    """Why these steps, which the pieces cover, have no L under the limit."""
    if pieces.obstacle.any() and (obstacle := (yield from _locating_obstacle(problem, steps))):
        return _OBSTACLES[obstacle]
    if (pieces.seen_greatest >= limit).any():
        seen = float(np.nanmax(pieces.seen_greatest))
        return f"the curvature on the steps reaches {number_beside(seen, limit)}, too much for α"
    return "a proof would be too much work"


def _proving_smooth(problem: Problem, steps: Segments, limit: float) -> Work[Proof]:
    """L along the steps, from the earliest after which it stays under the limit."""
    bundles = yield from bundling(steps)
    cover, first_step = Cover(problem, bundles), 0
    latest_start = int(_LATEST_START * (steps.steps[-1] + 1))
    yield from cover.beginning()
    while True:
        pieces = cover.pieces
        is_hopeless = ~(pieces.greatest < limit) & ((pieces.seen_greatest >= limit) | ~cover.can_cut)
        if is_hopeless.any():
            last_steps = bundles.last_steps[pieces.bundle]
            first_step = int(last_steps[is_hopeless].max()) + 1
            if first_step > latest_start:
                late = pieces.where(last_steps >= latest_start)
                cause = yield from _finding_cause(problem, steps.since(latest_start), late, limit)
                return Proof(failure=f"No bound: {cause}.")
            cover.pieces = pieces = pieces.where(last_steps >= first_step)
        is_wanted = _is_loose_above(pieces, limit) & cover.can_cut
        if not is_wanted.any():
            mu, L = float(pieces.least.min()), max(0.0, float(pieces.greatest.max()))
            return Proof(CurvatureBounds(mu, L, steps.since(first_step)), first_step=first_step)
        yield from cover.cutting(is_wanted)


def _proving_convex(problem: Problem, chords: Segments, limit: float) -> Work[CurvatureBounds | None]:
    bundles = yield from bundling(chords)
    count = len(bundles.last_steps)
    shares = np.linspace(0, 1, _SAMPLES).repeat(count)
    seen = sampled_curvatures(problem, bundles, np.tile(np.arange(count), _SAMPLES), shares)
    seen_mu, flat = seen.least.min(), _FLAT * seen.greatest.max()
    if not seen_mu >= -flat:  # most surfaces end here, before any interval is worked out
        return None
    yield 0.0
    cover = Cover(problem, bundles)
    yield from cover.beginning()
    while True:
        seen_mu = min(seen_mu, cover.pieces.seen_least.min())
        if seen_mu < -flat:
            return None
        is_degenerate = seen_mu <= flat
        if is_degenerate:
            yield from cover.settling_convexity()
        wanted_mu = 0 if is_degenerate else (1 - _MU_SLACK) * seen_mu
        is_loose = ~(cover.pieces.least >= wanted_mu)
        if not is_degenerate:  # without a μ, no theorem reads the chords' L
            is_loose |= _is_loose_above(cover.pieces, limit)
        if not (is_loose & cover.can_cut).any():
            break
        yield from cover.cutting(is_loose & cover.can_cut)
    if not is_degenerate:
        yield from cover.settling_convexity()
    mu, L = float(cover.pieces.least.min()), float(cover.pieces.greatest.max())
    if not mu >= 0:
        return None
    return CurvatureBounds(0.0 if is_degenerate else mu, min(L, problem.function_class.smoothness or L), chords)


def proving_along(route: Route, outcome: Outcome, limit: float) -> Work[Proof]:
    """For a problem that has an enclosure. `limit` is the curvature at which the method's theorems fail."""
    problem = outcome.run.problem.smooth_part
    assert problem.enclosure
    yield 0.0
    proof = Proof.from_class(problem.function_class, limit) or (yield from _proving_smooth(problem, route.steps, limit))
    if not proof.smooth:
        return proof
    values = yield from problem.enclosure.bounding_value(Interval.point(outcome.points[[proof.first_step, -1]].T))
    widths = np.broadcast_to(values.high - values.low, 2)
    proof = replace(proof, value_rounding=float(widths.sum()), final_value_rounding=float(widths[-1]))
    if route.chords is None:
        return proof
    convex = yield from _proving_convex(problem, route.chords.since(proof.first_step), limit)
    return replace(proof, convex=convex)
