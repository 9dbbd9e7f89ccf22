"""Proved constants and their lines against closed forms, and the reasons for having none."""

import csv
import time

import numpy as np
import pytest

from ballbowl_gui.jobs import Job, finish
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.maths.theory import cover
from ballbowl_gui.maths.theory.proof import Route, outward_figure
from ballbowl_gui.maths.theory.proving import proving_along
from ballbowl_gui.maths.theory.segments import Segments, bundling
from ballbowl_gui.model import trace
from ballbowl_gui.model.simulation import Simulation
from tests.helpers import SPAM, bowl, numbers_of, result, scene
from tests.samples import LONG_FORMULA


def descent(formula, alpha, start, **keys):
    return result({"formula": formula}, {"method": "gd", "alpha": alpha}, start=start, **keys)


def bound_at(found, measure, k):
    return found.theory.first(measure, "bound").at(np.array([float(k)]))[0]


def bounded(found):
    return {line.measure for line in found.theory.lines if line.kind == "bound"}


@pytest.mark.parametrize("name", SURFACES.keys() - {"cone", "pointed-bowl"})
def test_at_its_defaults_gd_has_a_bound_on_every_smooth_surface(name):
    found = result(name)
    line, least = found.theory.first("least_gradient"), found.outcome.errors("least_gradient")
    assert line.kind == "bound" and (least[2:] <= line.at(np.arange(2.0, len(least)))).all()


@pytest.mark.parametrize(
    ("formula", "alpha", "start", "mu", "L"),
    [
        ("x^4 + y^4", 0.01, [1.5, -1], 0, 27),
        ("cosh(x) + y^2", 0.1, [2, 1], 1, np.cosh(2)),
        ("e^x - x + y^2/4", 0.2, [-2, 1], np.exp(-2), 1),
        ("sqrt(1 + x^2 + y^2)", 0.5, [1.2, -1.6], 5**-1.5, 1),
        ("(x + y)^4 + (x - y)^4", 0.005, [1, 0.5], 0, 54),
        ("ln(1 + exp(-x)) + ln(1 + exp(x))", 1, [2], 0.5 / np.cosh(1) ** 2, 0.5),
        ("x^2 + 2y^2 + abs(x - 3) + x", 0.1, [2, 1], 2, 4),
    ],
)
def test_the_constants_are_just_outside_the_true_ones(formula, alpha, start, mu, L):
    proof = descent(formula, alpha, start).proof
    assert proof.first_step == 0 and L * (1 - 1e-6) <= proof.smooth.L <= 1.04 * L
    assert 0.85 * mu <= proof.convex.mu <= mu
    assert not mu or L <= proof.convex.L <= 1.04 * L


def test_a_narrow_ridge_between_two_iterates_is_not_missed():
    # The first step goes from 2 to 1.6. At its middle the curvature is 2 + 2·1e-6/1e-6, and elsewhere all but 2.
    found = descent("x^2 - 1e-6exp(-(x - 1.8123)^2/1e-6)", 0.1, [2])
    assert 4 <= found.proof.smooth.L < 4.2 and found.proof.first_step == 0


def test_a_narrow_dent_in_convexity_is_not_missed_either():
    found = descent("x^2 + 1.01e-6exp(-(x - 0.8123)^2/1e-6)", 0.1, [2])
    assert found.proof.convex is None and bounded(found) == {"least_gradient"}


def test_convexity_has_no_tolerance():
    exact, dented = (descent(f"(x + y)^2 - {dent}cos(y - 3)", 0.1, [1, 0.5]) for dent in ("0", "1e-13"))
    assert exact.proof.convex.mu == 0
    chords = Route(*(each.segments for each in (exact.proof.smooth, exact.proof.convex)))
    assert finish(proving_along(chords, dented.outcome, 20)).convex is None


def test_the_distances_bound_allows_for_the_rounding_of_the_minimum():
    found = descent("sin(tanh(x)sigmoid(x)) + (x^2 + y^2)/3", 0.0371, [-0.03, -0.8], steps=3_000)
    assert 0 < found.outcome.error_at("distance", 3_000) <= bound_at(found, "distance", 3_000) < 1e-13


def test_the_least_gradients_bound_is_the_textbooks():
    on_bowl = result(bowl(10), {"method": "gd", "alpha": 0.1}, start=[1, 1])
    assert bound_at(on_bowl, "least_gradient", 25) == pytest.approx((5.5 / (25 * 0.1 * 0.5)) ** 0.5)
    assert on_bowl.proof is None and on_bowl.theory.first("least_gradient").open_ended
    on_data = result(SPAM, {"method": "gd", "alpha": 1.3})
    assert on_data.proof is None and "least_gradient" in bounded(on_data)
    # With no minimum J_low is the last value: J falls by α‖g‖² at each step, so the bound is met at the horizon.
    downhill = descent("3x + 4y", 0.1, [0, 0], steps=64)
    assert bound_at(downhill, "least_gradient", 64) == pytest.approx(5) and bound_at(
        downhill, "least_gradient", 16
    ) == pytest.approx(10)
    assert not downhill.theory.first("least_gradient").open_ended


@pytest.mark.parametrize(("alpha", "w"), [(0.05, 0), (0.125, 1)])
def test_the_convex_bound_is_the_one_whose_proof_stays_on_the_chords(alpha, w):
    found = descent("x^4 + y^4", alpha, [1, 0.5])  # L = 12
    assert bound_at(found, "gap", 7) == pytest.approx((1.25 / (2 * alpha) + w * 1.0625) / (7 + w), rel=1e-6)
    assert bounded(found) == {"gap", "least_gradient"} and "convex, with L = 12," in found.theory.sentence
    assert found.step_promising(1e-6) is None  # which would be past the horizon


@pytest.mark.parametrize(("alpha", "rho"), [(0.1, 0.8), (0.45, 0.8)])
def test_the_strongly_convex_bounds_take_the_slower_end(alpha, rho):
    found = descent("x^2 + 2y^2 + abs(x - 9) + x", alpha, [0.6, 0.8])  # μ = 2, L = 4 and R = 1
    assert bound_at(found, "distance", 10) == pytest.approx(rho**10)
    assert bound_at(found, "gap", 10) == pytest.approx(2 * rho**20)
    assert "μ = 2 and L = 4" in found.theory.sentence
    assert not any(line.open_ended for line in found.theory.lines if line.kind == "bound")


def test_a_first_step_that_is_too_long_is_left_out():
    found = result("rosenbrock")  # the curvature at the start is 1,506, and 2/α is 1,333
    assert found.proof.first_step == 1 and "k ≥ 1" in found.theory.sentence
    L, fall = found.proof.smooth.L, found.outcome.error_at("value", 1)
    assert np.isnan(bound_at(found, "least_gradient", 1))
    assert bound_at(found, "least_gradient", 5) == pytest.approx((fall / (4 * 0.0015 * (1 - 0.00075 * L))) ** 0.5)


@pytest.mark.parametrize(
    ("formula", "alpha", "start"),
    [
        ("1e12 + x/1000", 0.1, [1]),
        ("(1 - exp(-x^2)) - 1", 0.1, [6.5]),
        ("exp(-x)", 1e-3, [35]),
        ("(x - 1)/1e20 + y/1e25", 0.1, [1, 0]),
        ("(1 + x/1e20) - 1", 0.1, [0]),
    ],
)
def test_the_bound_holds_where_the_fall_in_j_is_lost_in_rounding(formula, alpha, start):
    found = descent(formula, alpha, start)
    assert bound_at(found, "least_gradient", 200) >= found.outcome.errors("least_gradient")[-1] > 0


@pytest.mark.parametrize(
    ("formula", "alpha", "start", "steps", "cause"),
    [
        ("abs(x) + y^2", 0.3, [1, 1], 200, "a kink"),
        ("abs(x) + y^2", 0.3, [1, 1], 20_000, "a kink"),
        ("x + abs(x)/2", 1e-3, [22], 20_000, "a kink"),
        ("max(x, -2x) + y^2", 0.3, [1, 1], 200, "a kink"),
        ("x^2 + sign(x)/10", 0.9, [1], 20, "a kink"),
        ("x + 0.001/x", 2, [1], 1, "a pole"),
        ("x + sqrt(x^2 - 0.01)/100", 2, [1], 1, "the edge of J's domain"),
        ("sqrt(1 + x^2)", 2.5, [1], 200, "reaches 1, too much for α"),
    ],
)
def test_with_no_proof_the_card_says_why(formula, alpha, start, steps, cause):
    found = descent(formula, alpha, start, steps=steps)
    assert not bounded(found) and cause in found.theory.sentence.partition("No bound: ")[2]


def test_it_gives_up_when_the_work_runs_out(monkeypatch):
    assert bounded(descent("sqrt(x^2 - 2x + 2)", 1.5, [1.9], steps=1))
    monkeypatch.setattr(cover, "_MOST_EFFORT", 0)
    found = descent("sqrt(x^2 - 2x + 2)", 1.5, [1.9], steps=1)
    assert not bounded(found) and found.theory.sentence.endswith("too much work.")


@pytest.mark.parametrize("ball", [{"batch": 1}, {"schedule": "1/k"}, {"method": "momentum"}, {"alpha": 1}])
def test_no_proof_is_sought_for_a_run_that_the_theorems_are_not_about(ball):
    found = result("himmelblau", {"method": "gd"} | ball)
    assert found.proof is None and not bounded(found) and "Seeking" not in found.theory.sentence


def test_until_the_proof_arrives_there_is_no_bound_and_no_verdict():
    simulation = Simulation(scene("rosenbrock"))
    simulation.work_until(float("inf"))
    (waiting,) = simulation.results()
    assert not bounded(waiting) and waiting.theory.sentence.endswith("Seeking a bound…")


def test_a_route_may_have_stray_segments():
    found = descent("x^4 + y^4", 0.01, [1, 0.5], steps=3)
    starts, ends, steps = Segments.along(found.outcome.points)
    trials = Segments(starts.repeat(2, axis=1), np.insert(ends, [0, 1, 2], [[-2], [0]], axis=1), steps.repeat(2))
    proof = finish(proving_along(Route(trials, None), found.outcome, np.inf))
    assert pytest.approx(12) == found.proof.smooth.L and pytest.approx(48) == proof.smooth.L


def test_the_boxes_hold_every_segment_of_a_long_path():
    rng = np.random.default_rng(0)
    segments = Segments.along(np.cumsum(rng.standard_cauchy((30_000, 3)), axis=0))
    bundles = finish(bundling(segments))
    near = rng.uniform(0, 0.8, 29_999)
    boxes = bundles.boxes(bundles.last_steps.searchsorted(segments.steps), near, near + 0.2)
    points = segments.starts + (near + rng.uniform(0, 0.2, 29_999)) * (segments.ends - segments.starts)
    assert len(bundles.last_steps) < 600 and ((boxes.low <= points) & (points <= boxes.high)).all()


@pytest.mark.parametrize(("surface", "steps"), [({"formula": LONG_FORMULA}, 200), ("quartic", 100_000)])
def test_a_large_proof_comes_in_short_slices(surface, steps):
    found = result(surface, steps=steps)
    job, slices = Job(found.config.method.proving(found.outcome)), []
    while not job.done:
        began = time.process_time()
        job.run_until(0)
        slices.append(time.process_time() - began)
    assert len(slices) > 8 and np.percentile(slices, 90) < 0.02


def test_a_printed_constant_is_still_a_bound():
    assert [outward_figure(80.51, True), outward_figure(80.59, False)] == ["80.6", "80.5"]
    assert [outward_figure(-0.01231, False), outward_figure(4 + 1e-14, True)] == ["−0.0124", "4"]


def test_a_trace_has_the_least_gradient_its_bound_and_the_constants():
    content = scene({"formula": "x^4 + y^4"}, {"method": "gd", "alpha": 0.05}, start=[1, 0.5], steps=9)
    (ball,) = numbers_of(content)["balls"]
    assert ball["least_gradient"] == np.minimum.accumulate(ball["gradient_norm"]).tolist()
    assert [(each["where"], each["first_step"], round(each["L"], 6)) for each in ball["proved"]] == [
        ("steps", 0, 12),
        ("chords", 0, 12),
    ]
    row = list(csv.reader("".join(trace.as_csv(Simulation(content).finish())).splitlines()))[5]
    assert float(row[-3]) == ball["least_gradient"][4] and row[-1] == "bound"
    assert float(row[-2]) == pytest.approx((1.0625 / (4 * 0.05 * 0.7)) ** 0.5)


@pytest.mark.parametrize(("formula", "alpha"), [("-abs(x)", 0.1), ("exp(-x)", 1_000)])
def test_a_ball_that_stands_still_takes_only_a_few_slices_to_prove(formula, alpha):
    found = result({"formula": formula}, {"method": "gd", "alpha": alpha}, start=[0], steps=1_000)
    assert len(list(found.config.method.proving(found.outcome))) < 60


def test_the_gaps_bound_allows_for_the_rounding_of_a_logarithm_near_zero():
    formula = "1.6ln(exp(0.3x - 0.3y - 1.4) + exp(0.6x + 0.9y - 1.2) + exp(-x))"
    found = result({"formula": formula}, {"method": "gd", "alpha": 0.295}, start=[1.06, -2.1], steps=1_500)
    line = found.theory.first("gap", "bound")
    assert (found.outcome.errors("gap") <= line.at(np.arange(1_501.0))).all() and line.at(np.array([1_500.0])) < 1e-12
