"""What is said of a run, on inputs whose truth is known in closed form."""

import numpy as np
import pytest

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.classification import classifying
from ballbowl_gui.maths.analysis.rates import RateKind, measured_order, supported_factor
from ballbowl_gui.maths.ensembles.basins import Fate, finding_ends
from ballbowl_gui.maths.ensembles.tuning import measuring_rates
from ballbowl_gui.model.simulation import Simulation
from tests.helpers import bowl, outcome, read, result, scene

ACKLEY = {
    "formula": "-20exp(-0.2sqrt(0.5(x^2+y^2)))-exp(0.5(cos(2pi*x)+cos(2pi*y)))+e+20",
    "x": [-5, 5],
    "y": [-5, 5],
}


def gd(alpha, **keys):
    return {"method": "gd", "alpha": alpha, **keys}


def fates(found, starts):
    problem, run = found.outcome.run.problem, found.outcome.run
    return finish(finding_ends(problem, found.config, np.array(starts, dtype=float).T, run.steps)).where


def test_a_kink_elsewhere_hides_no_minimum():
    found = result(ACKLEY, gd(0.01), start=[3.1, 2.1], steps=200)
    assert len(found.outcome.run.problem.minima) == 11 * 11
    assert found.outcome.status == "converged" and found.outcome.minimum.curvature
    assert found.outcome.minimum.value == pytest.approx(7.96, abs=0.005)
    assert (fates(found, np.random.default_rng(0).uniform(-4.9, 4.9, (300, 2))) >= 0).all()

    beside = outcome({"formula": "(x^2-1)^2+0.3abs(x+1)"}, gd(0.02), start=[1.7], steps=300)
    assert beside.minimum.point == pytest.approx([max(np.roots([4, 0, -4, 0.3]))])
    assert beside.sentence == "local minimum, 0.59 above the best"


def test_a_ball_is_measured_to_its_own_minimum_outside_the_region():
    found = result({"formula": "x cos(x)", "x": [-5, 5]}, {"method": "newton", "alpha": 0.5}, start=[9], steps=10)
    (x,) = found.outcome.minimum.point
    assert x == pytest.approx(9.529334, abs=1e-6) and x * np.tan(x) == pytest.approx(1)
    assert found.outcome.status == "approaching" and found.outcome.errors("distance")[-1] < 0.0005
    rates = finish(measuring_rates(found.outcome.run.problem, found.config, {"alpha": np.array([0.5, 0.3])}, 25))
    assert rates == pytest.approx([0.5, 0.7], abs=0.01)
    assert fates(result({"formula": "x cos(x)", "x": [-5, 5]}, "newton", steps=20), [[9]]) == [Fate.OTHER_MINIMUM]


@pytest.mark.parametrize("unit", [1e-9, 1e-4, 1, 1e6])
@pytest.mark.parametrize(
    ("formula", "is_regular"),
    [
        ("(x - 1)^2 + (Y - 1)^2", True),
        ("cosh(x - 1) + (Y - 1)^2 + (x - 1)(Y - 1)/2", True),
        ("(x - 1)^2 + (Y - 1)^4", False),
        ("(x - 1)^2 + abs(Y - 1)", False),
    ],
)
def test_regularity_does_not_depend_on_units(formula, is_regular, unit):
    surface = {"formula": formula.replace("Y", f"(y/{unit:.9f})"), "x": [-2, 3], "y": [-2 * unit, 3 * unit]}
    (minimum,) = scene(surface).problem.minima
    assert (minimum.curvature is not None) == is_regular
    assert minimum.point / [1, unit] == pytest.approx([1, 1], abs=1e-4)
    if is_regular:
        assert outcome(surface, "newton", start=[0.5, 0.2 * unit], steps=12).status == "converged"


def test_a_smooth_minimum_is_not_called_a_kink_for_the_way_it_is_written():
    found = result({"formula": "-cos(sqrt(x^2+y^2))"}, gd(0.3), start=[1, 1], steps=100)
    assert found.outcome.minimum.curvature == pytest.approx((1, 1))
    assert found.theory.first("distance", "slope").rate.value == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("abs(x) + y^2", "is a kink"),
        ("x^4 + y^2", "has a singular Hessian"),
        ("abs(x)^3 + y^2", "has a singular Hessian"),
        ("abs(x)^1.5 + y^2", "has no Hessian"),
        ("x^2 + 9relu(x)^2 + y^2", "has no Hessian"),
        ("(x + y)^2", "one of a whole set"),
    ],
)
def test_an_irregular_minimum_is_named_for_what_it_is(formula, words):
    assert words in result({"formula": formula}, {"method": "momentum", "alpha": 0.01}, start=[1, 0.5]).theory.sentence


@pytest.mark.parametrize(
    ("formula", "ball", "start"),
    [("-exp(-x^2-y^2)", gd(100), [1, 0.5]), ("-cos(x)cos(y)exp(-(x-3)^2-(y-3)^2)", gd(5), [-1.5, 0.5])],
)
def test_a_ball_on_a_plateau_is_stranded_and_its_step_size_is_not_blamed(formula, ball, start):
    found = result({"formula": formula}, ball, start=start, steps=50)
    assert found.outcome.status == "plateau" and fates(found, [start]) == [Fate.PLATEAU]
    assert "plateau" in found.theory.sentence and "can't settle" not in found.theory.sentence
    assert found.rates("distance").measured is None


def test_a_fit_of_zero_still_has_room_to_converge():
    text = """format = 1
    [tables]
    t = "a,y\\n-1,1\\n0,-2\\n1,1"
    [[scene]]
    surface = { data = "t", model = "linear", features = ["a"], target = "y" }
    balls = [{ method = "gd", alpha = 0.5, start = [1, 1] }]"""
    (found,) = Simulation(read(text).scenes[0]).finish().results()
    assert found.outcome.status == "converged" and found.outcome.points[-1] == pytest.approx([0, 0], abs=1e-9)


def test_a_far_start_has_not_diverged():
    assert outcome(bowl(1), gd(0.5), start=[1e9, 0], steps=100).sentence == "converged in 50 steps"


def test_newton_has_arrived_when_it_has_no_step_from_a_minimum():
    found = result({"formula": "(x*y-1)^2"}, "newton", start=[1.2, 0.5], steps=50)
    assert found.outcome.status == "set_of_minima" and found.outcome.points[-1].prod() == pytest.approx(1)
    assert fates(found, [[1.2, 0.5]]) == [Fate.OTHER_MINIMUM]
    assert outcome("quartic", "newton", steps=2_000).status == "converged"


@pytest.mark.parametrize("formula", ["(x+y)^2", "x^2+2xy+y^2"])
def test_the_rate_towards_a_line_of_minima(formula):
    found = result({"formula": formula}, gd(0.1), start=[1, 0.5], steps=200)
    assert found.outcome.status == "set_of_minima"
    for measure in ("distance", "gradient"):
        assert found.rates(measure).measured.value == pytest.approx(1 - 0.1 * 4, abs=1e-3)


def test_a_damped_newton_step_on_a_power():
    found = result("quartic", {"method": "newton", "alpha": 0.5}, steps=100)
    assert found.theory.first("distance").rate.value == pytest.approx(5 / 6)


def test_the_rounding_floor_grows_in_a_slanting_valley():
    formula = (
        "38.898113117394558*x^2-158.92703633293985*x*y+162.33430128646802*y^2+4122.1335182133744*x-8421.0485414626291*y"
    )
    found = result(
        {"formula": formula}, {"method": "newton", "alpha": 0.2165620342673691}, start=[-1.37, -0.06], steps=400
    )
    errors, floor = found.outcome.errors("distance"), found.outcome.floor("distance")
    assert 1e-10 < errors[200:].max() < floor < 1e-7
    assert found.rates("distance").measured.value == pytest.approx(0.783, abs=1e-3)


def test_newtons_order_where_the_hessian_is_not_lipschitz():
    measured, promised, _ = result({"formula": "x^2+abs(x)^2.5"}, "newton", start=[1], steps=20).rates("distance")
    assert (promised.value, promised.or_better) == (1.5, False) and measured.value == pytest.approx(1.5, abs=0.02)
    smooth_enough = result({"formula": "x^2+abs(x)^3"}, "newton", start=[1], steps=20)
    assert smooth_enough.rates("distance").texts[1] == "order ≥2"


def test_a_rate_or_order_that_the_data_cannot_support_is_a_dash():
    assert result("rosenbrock", "newton", steps=20).rates("gap").texts[0] == "–"
    k = np.arange(200.0)
    assert np.isnan(supported_factor(0.5 ** np.minimum(k, 9) * 0.9999**k + 0.9**k, 1e-16))  # it falls, then crawls
    assert np.isnan(supported_factor(0.5 ** (1.5 ** k[:16]), 1e-300))
    assert supported_factor(0.9**k, 1e-16) == pytest.approx(0.9)
    assert measured_order(0.5 ** (2.0 ** k[:6]), 1e-16) == pytest.approx(2)
    assert np.isnan(measured_order(np.array([1, 0.1, 0.2, 1e-3, 1e-5]), 1e-16))


def test_a_power_law_is_measured_as_one():
    rate = result({"formula": "x^4"}, {"method": "momentum", "alpha": 0.1, "beta": 0.1}, start=[1], steps=2_000)
    measured = rate.rates("distance").measured
    assert (measured.kind, measured.value) == (RateKind.POWER, pytest.approx(-0.5, abs=0.02))


def test_heavy_balls_known_cycle_of_period_three():
    surface = {"formula": "12.5x^2 - 12relu(x-1)^2 + 12relu(x-2)^2", "x": [-4, 4]}
    found = result(surface, {"method": "momentum", "alpha": "1/9", "beta": "4/9"}, start=[3.3], steps=1_000)
    assert (found.outcome.status, found.outcome.period) == ("cycling", 3)
    assert sorted(found.outcome.points[-3:, 0]) == pytest.approx(np.array([-2208, 792, 2592]) / 1225)
    assert "Try more steps" not in found.theory.sentence


def test_a_slowly_dying_oscillation_is_no_cycle():
    assert outcome(bowl(1), gd(1.99999), start=[1, 1], steps=100).status == "approaching"


def test_beta_is_blamed_when_it_is_the_cause():
    found = result("exponential", {"method": "momentum", "alpha": 0.01, "beta": 1.0}, steps=100)
    assert "β = 1 is too large" in found.theory.sentence and found.stability_limit == 0
    assert result("bowl", {"method": "momentum", "alpha": 0.1, "beta": 1.05}).stability_limit == 0
    nesterov = result("bowl", {"method": "nesterov", "alpha": 0.1, "beta": 1.0}, steps=400)
    assert nesterov.outcome.status == "converged" and nesterov.stability_limit == pytest.approx(4 / 30)


def test_the_stability_limit_is_that_of_the_balls_own_minimum_and_the_curvatures_that_it_feels():
    assert result("double-well", gd(1.0), start=[1.3, 0.5], steps=100).stability_limit == pytest.approx(2 / 1.5)
    assert result("bowl", gd(0.5), start=[0, 1]).stability_limit == pytest.approx(2)


def test_rmsprop_at_the_minimum_is_passing_through_unless_rounding_parks_it():
    passing = result("bowl", "rmsprop", start=[-0.7, 1.3], steps=30)
    assert passing.outcome.errors("distance")[-1] < 1e-6 and passing.outcome.status == "passing"
    assert finish(classifying(passing.outcome.run)).status == "rolling"  # until the look-ahead, nothing is claimed
    longer = outcome("bowl", "rmsprop", start=[-0.7, 1.3], steps=300)
    assert (longer.sentence_at(30), longer.sentence_at(300)) == ("passing through", "in a cycle of period 2")

    for steps in (100, 400):
        parked = result({"formula": "(x-1)^2+(y-1)^2"}, {"method": "rmsprop", "alpha": 0.01}, start=[0, 0], steps=steps)
        assert parked.theory.lines == ()
    assert parked.outcome.status == "converged" and "parked" in parked.theory.sentence


def test_a_swinging_ball_that_is_within_the_tolerance_for_a_moment_has_not_converged():
    ball = {"method": "momentum", "alpha": 0.001, "beta": 0.99}
    errors = outcome(bowl(1), ball, start=[1, 0], steps=4_000).errors("distance")
    is_in = errors < 1e-6
    step = 2 + int(np.flatnonzero(is_in[:-2] & is_in[1:-1] & is_in[2:])[0])
    assert not is_in[step:].all() and outcome(bowl(1), ball, start=[1, 0], steps=step).status == "passing"


def test_a_comparison_says_which_measure_its_rates_are_of():
    assert result("cone", gd(0.1, average="uniform")).rates("distance").measure == "average_gap"
    assert result({"formula": "x + y^2"}, "adam").rates("distance").measure == "gradient"
    assert result("bowl", "gd").rates("distance").measure == "distance"


def test_a_ball_that_gets_closer_on_its_way_to_a_saddle_is_not_approaching():
    found = outcome("saddle", gd(0.01), start=[6, 1e-300], steps=20)
    assert (np.diff(found.errors("distance")) < 0).all() and found.status == "rolling"


def test_a_ball_that_is_gathering_speed_on_a_plateau_is_not_stranded():
    """RMSProp is flung out, and crawls only until it has forgotten the steep slope that did it."""
    surface, ball = {"formula": "-exp(-2x^2)", "x": [-3, 3]}, {"method": "rmsprop", "alpha": 1.05}
    early, later = (outcome(surface, ball, start=[0.5], steps=steps) for steps in (20, 200))
    assert abs(early.points[-1] - early.points[-2]) < 1e-4 and abs(later.points[20:]).min() < 1
    assert early.status != "plateau"


def test_no_minimum_is_marked_on_a_crease_that_slopes_ever_so_gently():
    formula = "-exp(-2(x - 0.53)^2 - 2(y + 0.27)^2) + 0.34abs(0.8x + 0.6y + 0.12)"
    (minimum,) = scene({"formula": formula, "x": [-3, 3], "y": [-3, 3]}).problem.minima
    assert minimum.point == pytest.approx([0.461, -0.322], abs=1e-3)


GRIEWANK = {"formula": "1+(x^2+y^2)/4000-cos(x)cos(y/sqrt(2))", "x": [-600, 600], "y": [-600, 600]}
LEVY = {"formula": "sin(3pi x)^2+(x-1)^2*(1+sin(3pi y)^2)+(y-1)^2*(1+sin(2pi y)^2)", "x": [-10, 10], "y": [-10, 10]}


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov"])
@pytest.mark.parametrize(
    ("surface", "start", "minimum"),
    [(GRIEWANK, [300, 400], [301.435, 399.449]), (LEVY, [-3.2, -1.2], [-2.947, -1.342])],
)
def test_ripples_far_finer_than_the_region_each_have_their_minimum(surface, start, minimum, method):
    assert outcome(surface, method, start=start).minimum.point == pytest.approx(minimum, abs=1e-3)


@pytest.mark.parametrize(
    ("surface", "ball", "start", "sentence"),
    [
        (GRIEWANK, "newton", [300.7, 396.2], "at a maximum"),
        (GRIEWANK, "newton", [100, 100], "at a saddle"),
        ("max(0, 1 - x)", gd(0.3), [-1], "on a set of minima"),
        ("abs(x-1) + abs(x-2) + abs(x-3) + abs(x-4)", "gd", [0], "on a set of minima"),
        ("relu(x)", "gd", [1], "on a set of minima"),
        ("(y - x^2)(y - 2x^2)", gd(0.1), [0, 1], "at a saddle"),
        ("(y - x^2)(y - 3x^2)", gd(0.1), [0, 1], "at a saddle"),
        ("1 - x^4", "gd", [0], "at a maximum"),
        ("-sqrt(x^2 + y^2)", "gd", [0, 0], "at a maximum"),
        ("x^3", "gd", [0], "at a saddle"),
    ],
)
def test_textbook_cases_of_a_ball_at_rest(surface, ball, start, sentence):
    found = result({"formula": surface} if isinstance(surface, str) else surface, ball, start=start)
    assert found.outcome.sentence == sentence
    assert fates(found, [start]) == [Fate.OTHER_MINIMUM if "minima" in sentence else Fate.SADDLE]


def test_a_cycle_that_rounding_will_end_is_called_unstable():
    """Newton's step on √(1 + x²) is x ← −x³."""
    found = result({"formula": "sqrt(1 + x^2)"}, "newton", start=[1], steps=10)
    assert found.outcome.sentence == "in an unstable cycle of period 2" and "won't end" not in found.theory.sentence


def test_a_ball_that_lands_on_its_last_step_has_converged():
    assert outcome("bowl", "newton", steps=1).sentence == "converged in 1 step"


def test_a_final_gap_is_never_negative_by_rounding():
    camel = {"formula": "(4-2.1x^2+x^4/3)x^2+x y+(-4+4y^2)y^2", "x": [-3, 3], "y": [-2, 2]}
    assert 0 <= result(camel, gd(0.02), start=[1.5, 0.5]).final_error < 1e-14


def test_the_floor_covers_the_rounding_that_a_slow_ball_gathers():
    ball, start = gd(2.970930966100834), [1.835792480950598, -1.7337480537016747]
    found = result({"formula": "-y + (x^2 + y^2)/3"}, ball, start=start, steps=1_500)
    excess = found.outcome.errors("distance") - found.theory.first("distance").at(np.arange(1_501.0)) * (1 + 1e-9)
    assert found.outcome.minimum.distance_floor < excess.max() < found.outcome.floor("distance") < 1e-13


@pytest.mark.parametrize(
    ("formula", "ball"),
    [("exp(-x) + y^2", "newton"), ("exp(-x) + y^2", "coordinate"), ("exp(y - x) + (x + y)^2", "cg")],
)
def test_a_tail_that_has_run_out_of_digits_is_no_minimum(formula, ball):
    found = outcome({"formula": formula}, ball, steps=1_000)
    assert found.points[-1, 0] > 15 and found.minimum is None and found.status in ("stuck", "rolling")


def test_beales_endless_valley_is_no_saddle():
    ball, start = {"method": "gd", "search": "exact"}, [-1243.81523, 1.00079623]
    found = result("beale", ball, start=start, steps=50)
    assert found.outcome.status != "saddle" and fates(found, [start]) == [Fate.UNSETTLED]


@pytest.mark.parametrize("search", ["backtracking", "wolfe"])
def test_a_search_that_jams_in_a_crease_is_not_approaching(search):
    for steps, statuses in ((6, ("rolling", "stuck")), (200, ("stuck",))):
        found = outcome({"formula": "|x| + 3|y|"}, {"method": "gd", "search": search}, start=[1, 0.5], steps=steps)
        assert found.points[-1, 0] > 0.4 and found.status in statuses


def test_a_step_that_the_projection_undoes_is_the_reason_given():
    """Lion's step is along a diagonal, which points straight out of a disc at (√½, √½)."""
    surface = {"formula": "(x - 2)^2 + 4(y - 1)^2 + x y", "constraint": {"disc": 1}}
    found = result(surface, "lion", steps=2_000)
    assert found.outcome.points[-1] == pytest.approx([0.5**0.5] * 2) and "projection undoes" in found.theory.sentence
