import pytest

import ballbowl_gui as bb
from ballbowl_gui.drawing.theme import THEMES, ball_styles
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.model.simulation import Simulation
from tests.helpers import scene


@pytest.mark.parametrize(
    "method, balls, labels",
    [
        ("gd", [{"search": "exact"}], ["GD exact"]),
        ("bfgs", [{}], ["BFGS"]),
        ("coordinate", [{"search": "none"}], ["Coordinate fixed step"]),
        ("bfgs", [{}, {"search": "exact"}], ["BFGS Wolfe", "BFGS exact"]),
        ("gd", [{}, {"search": "exact"}, {"schedule": "cosine"}], ["GD", "GD exact", "GD cosine"]),
        ("gd", [{"clip": 1}, {"weight_decay": 1}, {"warmup": 5}], ["GD clipped", "GD weight decay", "GD warm-up"]),
        ("gd", [{"clip": 1}, {"clip": 2}, {}], ["GD clipped c = 1", "GD clipped c = 2", "GD"]),
        ("gd", [{"schedule": "step", "delay": 5}, {"schedule": "step", "delay": 9}], ["GD d = 5", "GD d = 9"]),
        ("gd", [{"warmup": 5}, {"warmup": 9}], ["GD w = 5", "GD w = 9"]),
        ("gd", [{"search": "wolfe"}, {"search": "wolfe", "c2": 0.1}], ["GD Wolfe c₂ = 0.9", "GD Wolfe c₂ = 0.1"]),
        ("newton", [{}, {"damping": 1}], ["Newton", "Newton damped"]),
        ("adamw", [{}, {"weight_decay": 0.5}], ["AdamW λ = 0.01", "AdamW λ = 0.5"]),
        ("gd", [{}, {}], ["GD 1", "GD 2"]),
    ],
)
def test_twins_are_told_apart_by_what_differs(method, balls, labels):
    assert Simulation(scene("bowl", *({"method": method, **ball} for ball in balls))).labels() == labels


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_each_method_has_a_colour_and_a_shape_of_its_own(theme):
    styles = ball_styles(scene("bowl", *(each.name for each in BUILT_IN)), theme)
    assert len({each.colour for each in styles}) == len({each.shape for each in styles}) == len(BUILT_IN)


def test_a_users_optimiser_looks_the_same_whatever_its_name():
    @bb.optimiser
    def lion(problem, theta):
        yield theta

    @bb.optimiser
    def mine(problem, theta):
        yield theta

    first, second = (ball_styles(scene("bowl", "gd", name), THEMES["light"]) for name in ("lion", "mine"))
    assert first == second
