"""Paths that were computed by optax, or by the textbook rule written out in numpy."""

import json

import numpy as np
import pytest

from tests.helpers import FIXTURES, outcome

CASES = json.loads((FIXTURES / "method_paths.json").read_text("utf-8"))


def _name(case):
    (ball,) = case["scene"]["balls"]
    keys = [*ball, *case["scene"]["surface"].get("constraint", ())]
    return "-".join([ball["method"], *(str(ball[key]) if key == "search" else key for key in keys[1:])])


@pytest.mark.parametrize("case", CASES, ids=_name)
def test_path_matches(case):
    scene = dict(case["scene"])
    run = outcome(scene.pop("surface"), *scene.pop("balls"), **scene)
    assert run.points == pytest.approx(np.array(case["points"]), abs=1e-11)
