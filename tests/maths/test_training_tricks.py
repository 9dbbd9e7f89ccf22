"""Schedules, warm-up, clipping, weight decay, AdamW and Lion, against the rules written out in plain numpy."""

import os

import numpy as np
import pytest

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.maths.theory.theorem import LineKind
from tests.helpers import PENGUINS, bowl, outcome, paths_over_seeds, read, result, scene, text_of

HESSIAN, MINIMUM = np.array([[4.0, 1.0], [1.0, 2.0]]), np.array([2.0, -1.0])
OFF_CENTRE = {"formula": "2(x - 2)^2 + (x - 2)(y + 1) + (y + 1)^2"}
START = [-1.0, 1.5]
RACES = int(os.environ.get("BALLBOWL_EXAMPLES", "60"))


def step_size(ball, k):
    d = ball.get("delay", 1)
    factors = {
        "constant": 1,
        "1/k": 1 / (1 + k / d),
        "1/sqrt(k)": (1 + k / d) ** -0.5,
        "cosine": (1 + np.cos(np.pi * min(k, d) / d)) / 2,
        "step": 0.5 ** (k // d),
    }
    return ball["alpha"] * factors[ball.get("schedule", "constant")] * min(1, (k + 1) / ball.get("warmup", 1))


def plain_path(ball, steps):
    name, decay = ball["method"], ball.get("weight_decay", 0)
    theta, m, s, path = np.array(START), 0, 0, [START]
    for k in range(steps):
        g = HESSIAN @ (theta - MINIMUM)
        if np.linalg.norm(g) > ball.get("clip", np.inf):
            g = g * ball["clip"] / np.linalg.norm(g)
        p = g = g if name in ("adamw", "lion") else g + decay * theta
        if name == "momentum":
            p = m = 0.9 * m + g
        elif name == "newton":
            p = np.linalg.solve(HESSIAN, g)
        elif name in ("adagrad", "rmsprop"):
            s = s + g**2 if name == "adagrad" else 0.9 * s + 0.1 * g**2
            p = g / np.sqrt(s + 1e-8)
        elif name in ("adam", "adamw"):
            m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
            p = m / (1 - 0.9 ** (k + 1)) / (np.sqrt(s / (1 - 0.999 ** (k + 1))) + 1e-8)
        elif name == "lion":
            p, m = np.sign(0.9 * m + 0.1 * g), 0.99 * m + 0.01 * g
        theta = theta - step_size(ball, k) * (p + decay * theta if name in ("adamw", "lion") else p)
        path.append(theta)
    return np.array(path)


def random_steps(rng):
    keys = {"schedule": str(rng.choice(["constant", "constant", "1/k", "1/sqrt(k)", "cosine", "step"]))}
    keys["delay"] = int(rng.choice([3, 12, 60, 500]))
    return keys | ({"warmup": int(rng.choice([5, 40, 400]))} if rng.random() < 0.4 else {})


def random_ball(rng):
    name = str(rng.choice(["gd", "momentum", "newton", "adagrad", "rmsprop", "adam", "adamw", "lion"]))
    ball = {"method": name, "alpha": float(10 ** rng.uniform(-1.7, -0.3)), **random_steps(rng)}
    if rng.random() < 0.5 or name == "adamw":
        ball["weight_decay"] = float(10 ** rng.uniform(-2, 0.3))
    return ball | ({"clip": float(10 ** rng.uniform(-1, 1))} if rng.random() < 0.3 else {})


@pytest.mark.parametrize("seed", range(RACES))
def test_a_random_ball_follows_its_rule_and_all_that_is_said_of_it_is_true(seed):
    ball, steps = random_ball(np.random.default_rng(seed)), 200
    found = result(OFF_CENTRE, ball, start=START, steps=steps)
    ending, sentence, path = found.outcome, found.theory.sentence, plain_path(ball, 5 * steps)
    assert ending.points[:25] == pytest.approx(path[:25], abs=1e-7)
    errors = np.linalg.norm(path - MINIMUM, axis=1)
    assert ending.status is not Status.STUCK
    if ending.status is Status.CONVERGED:
        assert errors[steps:].max() < 1.1e-6 or ball["method"] in (
            "rmsprop",
            "adam",
            "adamw",
        )  # rounding sets bursts off
    if ending.status in (Status.HELD, Status.FROZEN):
        assert np.linalg.norm(path[ending.since :] - path[steps], axis=1).max() < 0.021 * errors[steps]
        assert ball.get("weight_decay") if ending.status is Status.HELD else ball["schedule"] in ("cosine", "step")
    if ending.status is Status.APPROACHING:
        assert not ball.get("weight_decay")
    if "for ever" in sentence:
        assert np.allclose(abs(np.diff(path[-50:], axis=0)), ball["alpha"])
    if "shrinking." in sentence:
        assert step_size(ball, steps) < step_size(ball, 0)
    if len(ball) > 4 or ball["schedule"] != "constant":
        assert not found.theory.lines and found.stability_limit is None


@pytest.mark.parametrize("name", ["gd", "momentum", "adagrad", "newton", "fista"])
def test_weight_decay_holds_a_ball_at_the_ridged_minimum(name):
    found = result(OFF_CENTRE, {"method": name, "weight_decay": 0.5}, start=START, steps=3000)
    ridged = np.linalg.solve(HESSIAN + 0.5 * np.eye(2), HESSIAN @ MINIMUM)
    assert found.outcome.points[-1] == pytest.approx(ridged)
    assert found.outcome.status is Status.HELD and not found.outcome.has_failed
    assert "weight decay" in found.outcome.sentence and "J + λ‖θ‖²/2" in found.theory.sentence
    assert found.outcome.rate_at_rest is None


@pytest.mark.parametrize("name", ["adamw", "lion"])
def test_a_decoupled_decay_holds_a_ball_within_one_over_lambda(name):
    ending = outcome({"formula": "(x - 3)^2"}, {"method": name, "alpha": 0.1, "weight_decay": 1}, start=[1], steps=300)
    assert ending.points[-1] == pytest.approx([1], abs=1e-3) and ending.status is Status.HELD


def test_a_decay_towards_the_minimum_itself_holds_nothing_back():
    assert outcome("bowl", {"method": "gd", "weight_decay": 0.5}, steps=300).status is Status.CONVERGED


def test_a_ball_that_is_merely_slow_is_not_held():
    assert outcome(OFF_CENTRE, {"method": "gd", "alpha": 1e-9, "weight_decay": 0.5}).status is Status.ROLLING


@pytest.mark.parametrize("schedule, delay, since", [("cosine", 20, 20), ("step", 3, 30)])
def test_a_schedule_that_runs_out_freezes_its_ball(schedule, delay, since):
    ending = outcome("bowl", {"method": "gd", "alpha": 0.02, "schedule": schedule, "delay": delay}, steps=400)
    assert (ending.status, ending.since) == (Status.FROZEN, since) and not ending.has_failed


def test_a_ball_is_not_called_settled_while_its_warm_up_has_yet_to_unsettle_it():
    ball = {"method": "gd", "alpha": 1.5, "warmup": 400}
    assert outcome(bowl(2, 2), ball, steps=120).status is Status.PASSING


@pytest.mark.parametrize("name", ["gd", "nesterov", "adagrad", "rmsprop", "newton", "fista", "coordinate"])
@pytest.mark.parametrize("trick, word", [({"clip": 0.5}, "clip"), ({"weight_decay": 0.01}, "weight decay")])
def test_the_card_names_the_trick_that_leaves_a_ball_with_no_line(name, trick, word):
    search = {"search": "none"} if name == "coordinate" else {}
    for surface in ("bowl", {"name": "bowl", "lasso": 0.1}):
        theory = result(surface, {"method": name, **trick, **search}, steps=12).theory
        assert not theory.lines and (word in theory.sentence or "lasso" in theory.sentence)


@pytest.mark.parametrize("seed", range(RACES // 2))
def test_an_averages_lines_hold_under_any_schedule(seed):
    rng = np.random.default_rng(seed)
    ball = {"method": "gd", "alpha": float(10 ** rng.uniform(-2, -0.7)), **random_steps(rng)}
    ball["average"] = str(rng.choice(["uniform", "weighted"]))
    found = result(str(rng.choice(["bowl", "cone", "pointed-bowl", "soft-floor"])), ball, steps=150)
    gaps = found.outcome.errors(Measure.AVERAGE_GAP)[1:]
    lines = [line for line in found.theory.lines if line.measure is Measure.AVERAGE_GAP]
    assert lines or ball["schedule"] in ("cosine", "step")
    for line in lines:
        heights = line.at(np.arange(1.0, 151))
        assert heights == pytest.approx(gaps) if line.kind is LineKind.EXACT else (gaps <= heights).all()


@pytest.mark.parametrize("name", ["sgd", "momentum"])
@pytest.mark.parametrize(
    "steps, ending",
    [
        ({"schedule": "cosine", "delay": 30, "warmup": 8}, "finite sum"),
        ({"schedule": "step", "delay": 10}, "finite sum"),
        ({"warmup": 100}, "levels off"),
        ({"warmup": 10, "schedule": "1/k"}, "no floor"),
    ],
)
def test_a_noisy_balls_mean_is_exact_under_any_schedule(name, steps, ending):
    found = result("bowl", {"method": name, "alpha": 0.04, "batch": 1, "noise": 2, **steps}, steps=40)
    paths, line = paths_over_seeds(found, 4000), found.theory.first(Measure.DISTANCE, LineKind.MEAN)
    measured = [np.sqrt((paths[k] ** 2).sum(axis=0).mean()) for k in range(1, 41)]
    assert line.at(np.arange(1.0, 41)) == pytest.approx(measured, rel=0.04)
    assert ending in found.theory.sentence


def test_the_floor_after_a_long_warm_up_is_that_of_the_whole_step():
    warm, plain = (result("bowl", {"method": "sgd", **keys}).theory.sentence for keys in ({"warmup": 5000}, {}))
    assert warm == plain


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("name", ["adamw", "lion"])
def test_the_defaults_bring_a_ball_most_of_the_way(name, surface):
    ending = outcome(surface, name)
    errors = ending.errors(Measure.DISTANCE)
    assert not ending.has_failed and errors[-10:].min() < errors[0] / 3


def test_the_default_decay_lets_a_ball_reach_a_far_minimum():
    found = result(PENGUINS, "adamw")
    assert 0 < found.config.method.weight_decay * abs(found.outcome.minimum.point).max() < 0.2


def test_a_cosine_ends_at_the_horizon_by_default_and_is_saved_so():
    lesson = read(
        'format = 2\n[[scene]]\nsurface = {name = "bowl"}\nsteps = 70\nballs = [{method = "gd", schedule = "cosine"}]'
    )
    (saved,) = read(text_of(lesson)).scenes[0].balls
    assert saved.given_value("delay") == 70 and saved.given_value("warmup") is None


def test_a_warm_up_of_one_step_or_none_leaves_the_theory():
    for warmup in (0, 1):
        assert result("bowl", {"method": "gd", "warmup": warmup}).theory.has_bound
    assert scene("bowl", {"method": "gd", "warmup": 2}).ball.given_value("warmup") == 2
