"""What the arrows, the walk-through and the card say of a step, against calculations made here."""

import re

import numpy as np
import pytest

from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.parts.prox import prox_part
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.model.notation import Notation, notated, notated_rule
from ballbowl_gui.model.rule import rule_lines
from ballbowl_gui.model.step_shapes import shapes_of
from ballbowl_gui.model.walkthrough import step_wordings
from tests.helpers import PENGUINS, bowl, result

H = np.array([10.0, 1.0])
NUMBER = r"−?[0-9.]*[0-9](?:e−?[0-9]+)?"


def numbers(text):
    return [float(each.replace("−", "-")) for each in re.findall(NUMBER, text)]


def near(*values):
    """To the three digits that are printed."""
    return pytest.approx(np.hstack(values), rel=5.1e-3)


def told(ball, k):
    return {beat.piece: beat.sentence for beat in ball.beats(k)}


def shapes(ball, k):
    run = ball.outcome.run
    return shapes_of(run.update(k), step_of(ball.config.method, run, k))


def rule(ball):
    lines = rule_lines(ball.config.method, ball.outcome.run.problem)
    return [re.sub(r"⟦\w+:|⟧|\\,|\\mathrm|[{} ]", "", line).replace(r"\leftarrow", "←") for line in lines]


def soft(theta, by):
    return np.sign(theta) * np.maximum(abs(theta) - by, 0)


def random_ball(method, rng):
    """With a random choice of all that it can be given, and the operator that ends its steps."""
    ball, surface, operator = {"method": method.name}, {"formula": "2(x - 1)^2 + (y + 0.4)^2 + x y + cos(2x)/4"}, {}
    search = rng.choice([each.value for each in method.searches] or ["none"])
    if method.searches:
        ball["search"] = str(search)
    if search == "none":
        options = {"clip": rng.uniform(0.3, 4), "weight_decay": rng.uniform(0.1, 1), "warmup": 4}
        options["schedule"] = str(rng.choice(["cosine", "step", "1/k"]))
        options |= {"batch": 2} if method.takes_batches else {}
        ball |= {key: value for key, value in options.items() if rng.random() < 0.45}
    if rng.random() < 0.4:
        surface["lasso"] = 0.7
        if method.name in ("gd", "sgd", "fista"):
            operator["lasso"] = 0.7
    if search == "none" and method.name != "newton" and rng.random() < 0.5:
        surface["constraint"], operator["disc"] = {"disc": 0.6}, 0.6
    return result(surface, ball, start=rng.uniform(-0.4, 0.4, 2).tolist(), steps=7), operator


@pytest.mark.parametrize("method", BUILT_IN, ids=lambda method: method.name)
def test_whatever_the_settings_the_arrows_add_up_and_the_cards_equation_holds(method):
    rng = np.random.default_rng(list(method.name.encode()))
    for _ in range(8):
        ball, operator = random_ball(method, rng)
        run, prox = ball.outcome.run, prox_part(ball.config.method, ball.outcome.run.problem)
        for k in range(run.last):
            *parts, step = shapes(ball, k).arrows
            assert (step.vector == run.points[k + 1] - run.points[k]).all()
            tip = np.zeros(2)
            for arrow in (chain := [each for each in parts if each.to_scale and not each.is_aside]):
                assert tip == pytest.approx(np.zeros(2) if arrow.tail is None else arrow.tail, abs=1e-14)
                tip = tip + arrow.vector
            assert not chain or tip == pytest.approx(step.vector, abs=1e-14)

            equation = next(step_wordings(run.update(k), "", (), prox.label if prox else ""))
            if "=" not in equation or "×" in equation:
                continue
            after, before, size, direction = np.split(numbers(equation), [2, 4, 5])
            landing = before - size * direction
            if "pro" in equation:
                landing = soft(landing, size * operator.get("lasso", 0))
                landing *= min(1, operator.get("disc", np.inf) / (np.linalg.norm(landing) or 1))
            slack = 0.011 * (abs(before) + abs(size * direction)).max()
            assert after == pytest.approx(landing, abs=slack), equation
            assert after == near(run.points[k + 1])


def test_a_clip_and_a_decay_are_told_in_the_order_in_which_they_act():
    ball = result(bowl(), {"method": "gd", "alpha": 0.1, "clip": 2, "weight_decay": 0.5}, start=[0.6, -3])
    theta = np.array([0.6, -3])
    raw = H * theta
    clipped = 2 * raw / np.linalg.norm(raw)
    words, drawn = told(ball, 0), shapes(ball, 0)
    assert list(words) == ["gradient", "clip", "decay", "step", "landing"]
    assert numbers(words["gradient"]) == near(raw)
    assert numbers(words["clip"]) == near(np.linalg.norm(raw), 2, clipped)
    assert numbers(words["decay"]) == near(0.5, theta / 2, clipped + theta / 2, 0)
    arrows = {each.piece: each for each in drawn.arrows}
    assert arrows["gradient"].is_aside and arrows["gradient"].vector == pytest.approx(-0.1 * raw)
    assert arrows["decay"].vector == pytest.approx(-0.05 * theta)
    assert drawn.rings[0].radius == pytest.approx(np.linalg.norm(arrows["clip"].vector)) == 0.2
    assert rule(ball) == [r"g←clip_c(\nablaJ(θ^(k)))+λθ", "θ^(k+1)=θ^(k)-αg"]


def test_a_clip_that_is_not_reached_says_so():
    ball = result(bowl(), {"method": "gd", "clip": 50})
    assert "leaves it alone" in told(ball, 0)["clip"]
    assert not any(each.is_aside for each in shapes(ball, 0).arrows)


def test_a_plain_ball_has_none_of_the_parts_that_settings_add():
    ball = result(bowl(), "gd")
    assert list(told(ball, 0)) == ["gradient", "step", "landing"]
    assert rule(ball) == [r"θ^(k+1)=θ^(k)-α\nablaJ(θ^(k))"]


def test_lion_tells_its_blend_its_sign_and_its_pull():
    ball = result(bowl(), {"method": "lion", "alpha": 0.3, "weight_decay": 0.5}, start=[0.2, -3])
    first, second = ball.outcome.points[:2]
    blend = 0.9 * 0.01 * H * first + 0.1 * H * second
    words = told(ball, 1)
    assert numbers(words["sign"]) == near(blend, np.sign(blend))
    assert numbers(words["pull"]) == near(0, -0.15 * second)
    arrows = {each.piece: each.vector for each in shapes(ball, 1).arrows}
    assert arrows["sign"] == pytest.approx(-0.3 * np.sign(blend)) and arrows["pull"] == pytest.approx(-0.15 * second)


def test_adamws_decay_stays_out_of_its_gradient_and_its_push():
    ball = result(bowl(), {"method": "adamw", "alpha": 0.2, "weight_decay": 0.5}, start=[0.5, -3])
    words = told(ball, 0)
    assert "decay" not in words and numbers(words["pull"]) == near(0, -0.05, 0.3)
    (push,) = (each for each in shapes(ball, 0).arrows if each.label == "push")
    assert push.vector == pytest.approx([-0.2, 0.2]) and len(rule(ball)) == 1


@pytest.mark.parametrize(
    ("keys", "k", "factors"),
    [
        ({"schedule": "cosine", "delay": 10}, 3, [(1 + np.cos(0.3 * np.pi)) / 2]),
        ({"schedule": "step", "delay": 2}, 5, [0.25]),
        ({"warmup": 8}, 2, [3, 8]),
        ({"warmup": 8, "schedule": "1/k", "delay": 4}, 2, [3, 8, 2 / 3]),
        ({"warmup": 2}, 5, []),
    ],
)
def test_a_schedules_factor_is_told(keys, k, factors):
    ball = result(bowl(), {"method": "gd", "alpha": 0.1, **keys})
    assert numbers(told(ball, k)["schedule"]) == near(0.1, factors)


def test_a_proximal_step_tells_the_point_before_it_and_its_exact_zero():
    ball = result({**bowl(), "lasso": 2}, {"method": "gd", "alpha": 0.09}, start=[0.5, 2])
    words, aim = told(ball, 0), np.array([0.5, 2]) * (1 - 0.09 * H)
    assert "Leaving out the lasso" in words["gradient"] and numbers(words["gradient"]) == near(5, 2)
    assert numbers(words["aim"]) == near(0.09, aim)
    assert "αλ = 0.18 " in words["prox"] and words["prox"].endswith("leaves θ₁ at exactly 0.")
    assert shapes(ball, 0).spots[0].offset == pytest.approx(aim - [0.5, 2])
    assert rule(ball) == [r"θ^(k+1)=prox(θ^(k)-α\nablaJ_smooth(θ^(k)))"]


def test_a_method_that_takes_a_subgradient_has_no_proximal_step():
    ball = result({**bowl(), "lasso": 2}, "momentum", start=[0.5, 2])
    assert numbers(told(ball, 0)["gradient"]) == near(7, 4)
    assert "prox" not in told(ball, 0) and "pro" not in rule(ball)[0]


def test_a_noisy_proximal_balls_true_gradient_leaves_out_the_lasso_too():
    ball = result({**bowl(), "lasso": 2}, "sgd", start=[0.5, 2])
    assert numbers(told(ball, 0)["true"]) == near(5, 2)


def test_a_projection_lands_on_the_edge_that_is_drawn():
    surface = {"formula": "(x - 3)^2 + (y - 4)^2", "constraint": {"disc": 1}}
    ball = result(surface, {"method": "momentum", "alpha": 0.25}, start=[0, 0])
    assert numbers(told(ball, 0)["aim"]) == near(0.25, 1.5, 2) and numbers(told(ball, 0)["prox"]) == near(0.6, 0.8)
    assert np.hypot(*shapes(ball, 0).guides[0].offsets) == pytest.approx(1)
    assert rule(ball)[0].endswith("θ←proj(θ-αv)")


def test_the_lasso_is_not_said_to_move_an_intercept():
    ball = result({**PENGUINS, "lasso": 0.1}, "gd", steps=3)
    assert "each weight" in told(ball, 1)["prox"] and ball.outcome.run.update(1).correction[-1] == 0


@pytest.mark.parametrize("k", [2, 5])
def test_fista_takes_its_gradient_and_its_step_from_z(k):
    ball = result(bowl(), {"method": "fista", "alpha": 0.05})
    points, taus = ball.outcome.points, [1.0]
    for _ in range(k):
        taus.append((1 + np.sqrt(1 + 4 * taus[-1] ** 2)) / 2)
    beta = (taus[k - 1] - 1) / taus[k]
    z = points[k] + beta * (points[k] - points[k - 1])
    assert numbers(told(ball, k)["look_ahead"]) == near(beta, z)
    assert numbers(told(ball, k)["gradient"]) == near(H * z)
    assert numbers(next(step_wordings(ball.outcome.run.update(k), "", ()))) == near(points[k + 1], z, 0.05, H * z)
    assert "the ball itself" in told(ball, 1)["look_ahead"]


def test_nesterovs_ball_is_the_look_ahead_point_of_the_classical_form():
    ball = result(bowl(), {"method": "nesterov", "alpha": 0.05, "beta": 0.8})
    iterate = ahead = np.ones(2)
    for k in range(6):
        following = ahead - 0.05 * H * ahead
        spots = [ahead + each.offset for each in shapes(ball, k).spots]
        assert ball.outcome.points[k] == pytest.approx(ahead)
        assert np.array(spots) == pytest.approx(np.array([iterate, following] if k else [following]))
        assert numbers(told(ball, k)["carried"]) == near(following, 0.8)
        iterate, ahead = following, following + 0.8 * (following - iterate)


@pytest.mark.parametrize(
    ("surface", "keys"),
    [(bowl(), {"schedule": "1/k"}), (bowl(), {"beta": 0}), ({**bowl(), "constraint": {"box": 2}}, {})],
)
def test_nesterov_claims_no_classical_iterate_where_the_two_forms_differ(surface, keys):
    ball = result(surface, {"method": "nesterov", **keys})
    assert not any("classical" in each for each in told(ball, 3).values())


def test_conjugate_gradient_tells_its_beta_and_its_restarts():
    ball, kinds = result("rosenbrock", {"method": "cg", "search": "wolfe"}, steps=30), set()
    gradients = ball.outcome.run.problem.gradient(ball.outcome.points.T).T
    p = -gradients[0]
    for k in range(1, 30):
        g, last = gradients[k], gradients[k - 1]
        beta, words = g @ (g - last) / (last @ last), told(ball, k)["carried"]
        kind = "not positive" if beta <= 0 else "adds" if g @ (beta * p - g) < 0 else "not lead downhill"
        p = beta * p - g if kind == "adds" else -g
        assert kind in words and numbers(words) == near(beta, p if kind == "adds" else 0)
        kinds.add(kind)
    assert len(kinds) == 3


def test_coordinate_descent_says_whose_turn_it_is():
    ball = result(bowl(), {"method": "coordinate", "search": "none", "alpha": 0.05}, start=[2, 3])
    assert "θ₁'s turn, and its entry of the gradient is 20." in told(ball, 0)["axis"]
    assert "θ₂'s turn, and its entry of the gradient is 3." in told(ball, 1)["axis"]


@pytest.mark.parametrize(
    ("notation", "variables", "words"),
    [
        (Notation.THETA, (), "It can't: t = 1 at step k, from z along p"),
        (Notation.X, (), "It can't: γ = 1 at step t, from z along p"),
        (Notation.THETA, ("t", "z"), "It can't: γ = 1 at step k, from y along p"),
        (Notation.THETA, ("p", "θ"), "It can't: t = 1 at step k, from y along d"),
    ],
)
def test_no_letter_has_two_meanings(notation, variables, words):
    text = "It can't: t = 1 at step k, from z along p"
    assert notated(text, notation, variables) == notated_rule(text, notation, variables) == words
