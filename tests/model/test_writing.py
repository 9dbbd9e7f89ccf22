import errno
import os
import subprocess
import sys
import time
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.maths.region import Region
from ballbowl_gui.model import tables
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.lesson_io.reading import BUNDLED_LESSONS, read_lesson
from ballbowl_gui.model.lesson_io.saving import saving
from ballbowl_gui.model.preparation import spelled_out
from ballbowl_gui.model.scene import MEASURES, Lesson, Scene, opening_scene
from ballbowl_gui.model.typed import Typed
from tests.helpers import FIXTURES, bundled, numbers_of, read, text_of

words = st.text(st.characters(exclude_categories=["Cs"]), max_size=20)
points = st.tuples(st.floats(-2, 2), st.floats(-2, 2))
balls = st.builds(
    Ball,
    st.sampled_from(list(METHODS)),
    words,
    st.none() | points,
    schedule=st.sampled_from(Decay),
    average=st.sampled_from([None, *Average]),
    hidden=st.booleans(),
    given=st.sampled_from([(), (("alpha", "2/11"),), (("alpha", "tuned"),)])
    | st.floats(1e-9, 9).map(lambda a: (("alpha", a),)),
).map(lambda ball: ball if ball.declaration.step_rule else replace(ball, schedule=Decay.CONSTANT))
penguins = Data(tables.bundled_table("penguins"), "linear", ("bill_length_mm",), "body_mass_g")
scenes = st.builds(
    Scene,
    st.sampled_from([*map(BuiltIn, SURFACES), Typed("α x^2 + cos y", Region(-1.0, 2.0, 0.0, 5.0)), penguins]),
    st.lists(balls, min_size=1, max_size=3).map(tuple),
    title=words,
    caption=words,
    start=st.none() | points,
    steps=st.integers(1, 20),
    speed=st.none() | st.floats(0.1, 1e4),
    seed=st.integers(0, 2**53 - 1),
    view=st.none() | points.map(lambda corner: Region(corner[0], 3.0, corner[1], 2.5)),
    show=st.sampled_from([(), ("3d", "swarm"), ("slice",)]),
    azimuth=st.floats(-180, 180),
    panels=st.lists(st.sampled_from(MEASURES), max_size=2).map(tuple),
    loglog=st.booleans(),
    target=st.none() | st.floats(1e-12, 1e3),
)


@given(st.lists(scenes, min_size=1, max_size=2), words, st.sampled_from(["theta", "x"]))
def test_a_saved_lesson_reopens_the_same(scenes, title, notation):
    text = text_of(Lesson(tuple(scenes), title, notation))
    reopened = read(text)
    assert reopened == Lesson(tuple(map(spelled_out, scenes)), title, notation)
    assert list(map(numbers_of, reopened.scenes)) == list(map(numbers_of, scenes))
    assert text_of(reopened) == text


def test_saving_leaves_nothing_to_a_default():
    (saved,) = tomllib.loads(text_of(Lesson((opening_scene(),))))["scene"]
    assert saved["surface"] == {"name": "bowl", "lambda1": 10, "lambda2": 1, "rotation": 0}
    assert saved.keys() >= {"start", "steps", "speed", "seed", "view"}
    assert saved["balls"][3].keys() == {"method", "alpha", "rho", "epsilon"}
    assert saved["balls"][4].keys() == {"method", "alpha", "batch", "noise"}


@pytest.mark.parametrize("header", ["x,y,other", "it'''s,\"a,b\",other", "2019,2020,other"])
def test_a_lesson_carries_the_columns_that_it_uses(header, tmp_path):
    table = finish(tables.from_carried("spam", f"{header}\n1,2.5,secret\n2,,secret\n3,6.125,secret\n4,7,secret\n"))
    scene = replace(opening_scene(), surface=Data(table, "linear", table.names[:1], table.names[1]), steps=5)
    finish(saving(Lesson((scene, scene)), tmp_path / "lesson.toml"))
    assert "secret" not in (tmp_path / "lesson.toml").read_text()
    assert numbers_of(finish(read_lesson(tmp_path / "lesson.toml")).scenes[1]) == numbers_of(scene)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, code):
    path = tmp_path / "lesson.toml"
    path.write_text("old")

    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=os.strerror(code)):
        finish(saving(Lesson((opening_scene(),)), path))
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_bundled_lesson_is_never_overwritten():
    with pytest.raises(InputError, match="bundled"):
        finish(saving(Lesson((opening_scene(),)), BUNDLED_LESSONS["balls-and-bowls"]))


_SAVES_FOR_EVER = """
import sys, pathlib
from ballbowl_gui.jobs import finish
from ballbowl_gui.model.lesson_io import saving
from tests.helpers import bundled
while True:
    finish(saving.saving(bundled("rates-and-newton"), pathlib.Path(sys.argv[1])))
    print(flush=True)
"""


@pytest.mark.parametrize("attempt", range(int(os.environ.get("BALLBOWL_KILLS", "3"))))
def test_a_kill_during_a_save_loses_nothing(tmp_path, attempt):
    path = tmp_path / "lesson.toml"
    command = [sys.executable, "-c", _SAVES_FOR_EVER, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=FIXTURES.parents[1]) as saver:
        saver.stdout.readline()
        deadline = time.monotonic() + 5
        while len(os.listdir(tmp_path)) == 1 and time.monotonic() < deadline:
            pass  # until the next save has its draft open
        saver.kill()
    assert len(finish(read_lesson(path)).scenes) == len(bundled("rates-and-newton").scenes)
