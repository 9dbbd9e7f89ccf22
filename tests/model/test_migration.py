"""Lessons that released versions saved. Never regenerate these fixtures: they stand for people's files."""

import json
import tomllib
from dataclasses import fields

import numpy as np
import pytest

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import finish
from ballbowl_gui.model.lesson_io.reading import read_lesson
from ballbowl_gui.model.scene import Lesson, Scene
from ballbowl_gui.model.simulation import Simulation
from tests.helpers import FIXTURES, SPAM, lesson_text, read, text_of


def results_of(scene):
    return Simulation(scene).finish().results()


def as_opened_and_as_saved_again(name):
    lesson = finish(read_lesson(FIXTURES / f"{name}.toml"))
    return lesson, read(text_of(lesson))


def test_the_format_1_file_with_every_key_gives_the_same_numbers_and_noise():
    ends = json.loads((FIXTURES / "every_key_format_1_ends.json").read_text())
    for lesson in as_opened_and_as_saved_again("every_key_format_1"):
        for scene, expected in zip(lesson.scenes, ends, strict=True):
            found = [each.path.points()[-1] for each in results_of(scene)]
            assert np.array(found) == pytest.approx(np.array(expected), rel=1e-9)


def test_every_key_of_format_1_reaches_the_scene():
    """Written afresh, so that nothing comes from the old text."""
    path = FIXTURES / "every_key_format_1.toml"
    lesson, document = finish(read_lesson(path)), tomllib.loads(path.read_text("utf-8"))
    assert document["scene"][0].keys() == {each.name for each in fields(Scene) if each.compare}
    document["format"] = 2
    document["scene"][1]["surface"]["variables"] = ["x", "y"]
    document["scene"][3]["surface"]["intercept"] = False
    assert tomllib.loads(text_of(Lesson(lesson.scenes, lesson.title, lesson.notation))) == document


@pytest.mark.parametrize("name", ["misread_format_1", "saved_format_2", "course_format_2"])
def test_a_saved_scene_keeps_the_meaning_that_its_author_saw(name):
    """Each end is θ and then J, as they were in the window that saved the file."""
    ends = json.loads((FIXTURES / f"{name}_ends.json").read_text())
    for lesson in as_opened_and_as_saved_again(name):
        for scene, expected in zip(lesson.scenes, ends, strict=True):
            found = [[*each.path.points()[-1], each.outcome.errors("value")[-1]] for each in results_of(scene)]
            assert np.array(found) == pytest.approx(np.array(expected), rel=1e-9), scene.surface


def test_a_scene_written_by_hand_means_what_it_says():
    text = lesson_text({"formula": "(log2 x - 1)^2 + y^2", "x": [0.5, 4], "y": [-1, 1]}, start=[1, 1], steps=9)
    (scene,) = read(text.replace("format = 2", "format = 1")).scenes
    assert scene.problem.minima[0].point == pytest.approx((2, 0))


def test_only_in_format_1_do_two_features_go_without_an_intercept_unsaid():
    unsaid = lesson_text({key: value for key, value in SPAM.items() if key != "intercept"})
    assert read(unsaid.replace("format = 2", "format = 1")) == read(lesson_text(SPAM))
    with pytest.raises(InputError, match="write intercept = false"):
        read(unsaid)
