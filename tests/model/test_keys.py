import tomllib
from dataclasses import dataclass, fields, replace
from typing import Annotated

import pytest

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.keys.declaration import Key, keys_of, read_declared, written_keys
from ballbowl_gui.model.keys.readers import read_switch, read_text
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.scene import Lesson, Scene, View, panel_names
from tests.helpers import PENGUINS, lesson_text, read, scene, text_of
from tests.key_tables import MANUAL, table_of, with_current_tables


def test_the_manual_has_the_declared_keys():
    manual = MANUAL.read_text("utf-8")
    assert manual == with_current_tables(manual), "run `python -m tests.key_tables` to bring the manual up to date"


@pytest.mark.parametrize(("record", "not_keys"), [(Scene, {"held_view", "origin"}), (Ball, {"given", "bound"})])
def test_no_field_goes_unsaved_by_mistake(record, not_keys):
    assert {each.name for each in fields(record)} - {each.name for each in keys_of(record)} == not_keys


@dataclass(frozen=True)
class Note:
    text: Annotated[str, Key("What it says", read_text)]
    pinned: Annotated[bool, Key("Whether it stays", read_switch)] = False


def test_one_declaration_reads_writes_and_documents_a_key():
    assert read_declared(Note, {"text": "a", "pinned": True}) == {"text": "a", "pinned": True}
    with pytest.raises(InputError, match="pinned: must be true or false"):
        read_declared(Note, {"text": "a", "pinned": 1})
    with pytest.raises(InputError, match='the key "text" is missing'):
        read_declared(Note, {})
    assert written_keys(Note("a")) == {"text": "a"}
    assert written_keys(Note("a", pinned=True)) == {"text": "a", "pinned": True}
    assert table_of(Note).endswith("| `text` | What it says | Required |\n| `pinned` | Whether it stays | `false` |\n")


def test_keys_are_saved_in_order_and_with_the_numbers_of_the_views_shown():
    shown = scene("bowl", "gd", "adam", prompt="Try", title="T", selected=2, show=["slice", "3d"], zoom=2, card=False)
    (saved,) = tomllib.loads(text_of(Lesson((shown,))))["scene"]
    assert " ".join(saved) == (
        "title prompt surface start steps speed seed selected view equal_scales show zoom card "
        "azimuth elevation delta balls"
    )
    assert (shown.selected, saved["selected"], saved["show"]) == (1, 2, ["3d", "slice"])


def test_a_default_that_the_author_wrote_stays():
    lesson = read(
        'notation = "theta"\n' + lesson_text("bowl", {"method": "gd", "hidden": False}, selected=1, card=True)
    )
    saved = tomllib.loads(text_of(replace(lesson, scenes=(replace(lesson.scenes[0], steps=7),))))
    (keys,) = saved["scene"]
    assert (saved["notation"], keys["selected"], keys["card"], keys["balls"][0]["hidden"]) == ("theta", 1, True, False)


def test_names_are_read_as_enums():
    lesson = read('notation = "X"\n' + lesson_text(show=["3D"], panels=["value"]))
    assert lesson.notation is Notation.X
    assert lesson.scenes[0].show[0] is View.THREE_D and lesson.scenes[0].panels[0] is Measure.VALUE


def test_a_scene_offers_only_the_panels_that_it_can_draw():
    assert (
        " ".join(panel_names(scene(PENGUINS)))
        == "surface distance gap gradient value least_gradient fit slice map card results"
    )
    assert (
        " ".join(panel_names(scene({"formula": "x + y"})))
        == "surface gradient value least_gradient slice map card results"
    )
