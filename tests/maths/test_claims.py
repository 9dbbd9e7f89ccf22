"""Every claim that the app makes in words, checked against a longer run and against a formula that it never sees.

`BALLBOWL_EXAMPLES=5000 pytest tests/maths/test_claims.py` runs it at length.
"""

import os
from collections import Counter
from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.rates import RateKind
from ballbowl_gui.maths.ensembles.basins import Fate, finding_ends
from tests.helpers import result
from tests.maths.random_races import FIRST_COURSE_SEED, HALF_WIDTH, random_race

RACES = int(os.environ.get("BALLBOWL_EXAMPLES", "400"))
ANGLES = np.linspace(0, 2 * np.pi, 20_001)


def ring(point, radius):
    return point[:, None] + radius * np.array([np.cos(ANGLES), np.sin(ANGLES)])[: len(point)]


def least_rise(J, point, radius):
    """In units of J's rounding, so that under −1 is really lower."""
    return (J(*ring(point, radius)) - J(*point)).min() / (1e-13 * (1 + abs(J(*point))) * (1 + abs(point).max()))


def hessian_of(J, point, h=1e-4):
    steps = h * np.eye(len(point))
    corners = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
    rows = [[sum(w * J(*(point + i * a + j * b)) for i, j, w in corners) for a in steps] for b in steps]
    return np.array(rows) / (4 * h * h)


def spectral_radius(ball, curvatures):
    """Of one step's matrix on (error, velocity), written out from the update rule."""
    alpha, beta = ball["alpha"], ball.get("beta", 0)
    radii = []
    for curvature in curvatures:
        velocity = np.array([curvature, beta])
        direction = np.array([curvature, 0]) + beta * velocity if ball["method"] == "nesterov" else velocity
        radii.append(abs(np.linalg.eigvals([np.array([1, 0]) - alpha * direction, velocity])).max())
    return max(radii)


class Claims:
    """Each `check_` method returns whether it had a claim to check."""

    def __init__(self, seed):
        self.race = race = random_race(seed)
        self.found = result(race.surface, race.ball, start=race.start, steps=race.steps)
        self.outcome, self.note = self.found.outcome, self.found.theory.sentence
        self.problem, self.end = self.outcome.run.problem, self.outcome.points[-1]
        longer = self.found.config.run(self.problem, 10 * race.steps)
        while not longer.done:
            longer.extend()
        self.longer, self.later = longer, longer.points[self.outcome.last :]
        self.target = self.outcome.minimum.point if self.outcome.minimum else None

    def distances(self, points):
        return np.linalg.norm(points - self.target, axis=1)

    def check_a_minimum_has_no_lower_neighbour(self):
        minima = [*self.problem.minima[:5], *([self.outcome.minimum] if self.outcome.minimum else [])]
        for minimum in minima:
            assert least_rise(self.race.J, minimum.point, 1e-5) > -1, minimum.point
        return bool(minima)

    def check_converged_stays(self):
        if self.outcome.status not in ("converged", "set_of_minima"):
            return False
        distances, since = self.distances(self.longer.points), self.outcome.since
        assert distances[since:].max() < 1.001e-6
        assert since == 0 or distances[since - 1] > 0.999e-6
        return True

    def check_a_set_of_minima_goes_on(self):
        if not (self.outcome.minimum and not self.outcome.minimum.is_isolated):
            return False
        rises = self.race.J(*ring(self.target, 0.01)) - self.race.J(*self.target)
        assert rises.min() <= 1e-3 * rises.max() + 1e-12
        return True

    def check_passing_through_leaves(self):
        if self.outcome.status != "passing":
            return False
        distances = self.distances(self.later)
        assert distances[0] < 1e-6 < distances.max()
        return True

    def check_approaching_gets_closer(self):
        if self.outcome.status != "approaching":
            return False
        distances = self.distances(self.later)
        assert distances[1:].min() < max(distances[0], 1e-12)
        return True

    def check_more_steps_would_help(self):
        if "more steps." not in self.note:
            return False
        distances = self.distances(self.later)
        assert distances[-1] < max(distances[0], 1e-12)
        return True

    def check_a_cycle_has_its_period(self):
        if self.outcome.status != "cycling":
            return False
        if "unstable" in self.outcome.sentence:
            assert abs(self.later[:: self.outcome.period] - self.end).max() > 1e-6
            return True
        period, tail = self.outcome.period, self.longer.points[-2 * self.outcome.period :]
        width = np.ptp(tail, axis=0).max()
        assert width > 0.8 * np.ptp(self.outcome.points[-period:], axis=0).max()
        assert abs(tail[period:] - tail[:period]).max() < 1e-3 * width
        assert all(abs(tail[shift:] - tail[:-shift]).max() > 1e-3 * width for shift in range(1, period))
        return True

    def check_a_plateau_holds_the_ball(self):
        if self.outcome.status != "plateau":
            return False
        assert abs(self.later - self.end).max() < 0.1 * HALF_WIDTH
        assert np.ptp(self.race.J(*ring(self.end, 1e-3))) < 1e-5
        return True

    def check_a_saddle_is_level_with_a_way_down(self):
        if self.outcome.status != "saddle":
            return False
        around = self.race.J(*ring(self.end, 1e-6))
        assert np.ptp(around) < 1e-8 or self.problem.has_kinks
        curves_down = np.linalg.eigvalsh(hessian_of(self.race.J, self.end))[0] < -1e-3
        assert curves_down or least_rise(self.race.J, self.end, 0.03) < -1
        return True

    def check_diverged_is_far_away(self):
        if self.outcome.status != "diverged":
            return False
        last = self.outcome.run.points_taken[-1]
        assert not (abs(last).max() < 1e6 and np.isfinite(self.race.J(*last)))
        assert not self.note.startswith("Stable")
        return True

    def check_a_stated_instability_holds(self):
        if not ("can't settle" in self.note or self.note.startswith(("Unstable", "Never settles"))):
            return False
        ball = self.race.ball
        assert self.outcome.status != "converged"
        if "for any α" in self.note:
            curvatures = np.linalg.eigvalsh(hessian_of(self.race.J, self.target))
            alphas = np.linspace(0, 4 / curvatures[-1], 200)[1:]
            assert all(spectral_radius(ball | {"alpha": each}, curvatures) > 1 - 1e-6 for each in alphas)
        if ball["method"] != "newton":
            assert spectral_radius(ball, np.linalg.eigvalsh(hessian_of(self.race.J, self.target))) > 1 - 1e-4
        if "α is past" in self.note:
            assert (
                spectral_radius(
                    ball | {"alpha": ball["alpha"] * 1.01}, np.linalg.eigvalsh(hessian_of(self.race.J, self.target))
                )
                > 1
            )
        return True

    def check_the_red_range_has_no_settled_ball(self):
        limit = self.found.stability_limit
        if limit is None or self.race.ball["alpha"] < limit:
            return False
        assert self.outcome.status not in ("converged", "approaching")
        return True

    def check_a_stated_kink_or_singular_hessian_is_there(self):
        def slope(radius):
            return (self.race.J(*ring(self.target, radius)).max() - self.race.J(*self.target)) / radius

        if "is a kink" in self.note:
            assert slope(1e-7) > 0.5 * slope(1e-5) > 1e-4
        elif "singular Hessian" in self.note and abs(self.target).max() < 100:  # further out, differences are too rough
            assert slope(1e-6) < 1e-3 and abs(np.linalg.eigvalsh(hessian_of(self.race.J, self.target))[0]) < 1e-4
        else:
            return False
        return True

    def check_a_measured_factor_is_in_the_data(self):
        """Some stretch of the run, of at least a sixth of its steps above rounding, changes at about that rate."""
        rate = self.found.rates("distance").measured
        if not (rate and rate.kind is RateKind.FACTOR and self.outcome.minimum and abs(rate.value - 1) > 0.02):
            return False
        errors = self.distances(self.outcome.points)
        errors = errors[: np.flatnonzero(errors > 1e-13).max(initial=0) + 2]
        if len(errors) < 8 or rate.value == 0:
            return False
        lengths = range(len(errors) // 6, len(errors))
        speeds = np.concatenate([np.log(errors[n:] / errors[:-n]) / n for n in lengths]) / np.log(rate.value)
        assert (abs(speeds - 1) < 0.3).any()
        return True

    def check_a_measured_order_is_possible(self):
        rate = self.found.rates("gap").measured
        if not (rate and rate.kind is RateKind.ORDER):
            return False
        assert 1.4 < rate.value < 4.2
        return True

    def check_a_swarm_says_the_same(self):
        config, status = replace(self.found.config, average=None), self.outcome.status
        (fate,) = finish(finding_ends(self.problem, config, self.outcome.points[:1].T, self.race.steps)).where
        is_marked = self.outcome.minimum in self.problem.minima
        at_minimum = self.problem.minima.index(self.outcome.minimum) if is_marked else Fate.OTHER_MINIMUM
        expected = {
            "converged": at_minimum,
            "set_of_minima": at_minimum,
            "saddle": Fate.SADDLE,
            "plateau": Fate.PLATEAU,
        }
        if status in expected:
            assert fate == expected[status]
        if fate in (Fate.SADDLE, Fate.PLATEAU):
            assert status == fate_name(fate)
        assert (fate == Fate.DIVERGED) == bool(self.outcome.has_failed and self.outcome.run.stop)
        return True


def fate_name(fate):
    return Fate(fate).name.lower()


CHECKS = [name for name in vars(Claims) if name.startswith("check_")]


def test_every_claim_holds():
    checked, failures = Counter(), []
    for seed in (*range(RACES), *range(FIRST_COURSE_SEED, FIRST_COURSE_SEED + RACES // 4)):
        claims = Claims(seed)
        for name in CHECKS:
            try:
                checked[name] += getattr(claims, name)()
            except AssertionError:
                failures.append((seed, name, claims.outcome.sentence, claims.note))
    assert not failures
    assert min(checked[name] for name in CHECKS) >= RACES // 400, "some claim was hardly ever made"
