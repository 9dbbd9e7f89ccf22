"""Saving over a lesson that someone wrote by hand: comments, links and other people's changes."""

import os
import re
import sys
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import finish
from ballbowl_gui.model import edits, tables
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.lesson_io.reading import parse_file, read_lesson
from ballbowl_gui.model.lesson_io.saving import ChangedElsewhere, saving
from ballbowl_gui.model.preparation import spelled_out
from ballbowl_gui.model.scene import opening_scene
from ballbowl_gui.model.source import Source
from tests.helpers import bundled, lesson_text, numbers_of, read, text_of
from tests.lesson_samples import COMMENTED, LAYOUTS, MARKS, PRICES, STRANGER

needs_symlinks = pytest.mark.skipif(sys.platform == "win32", reason="making one takes a privilege there")
LINE = {"model": "linear", "features": ["area"], "target": "price"}


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "d.csv").write_text(PRICES)
    (tmp_path / "mine.toml").write_text(COMMENTED)
    return tmp_path / "mine.toml"


def opened(path):
    return finish(read_lesson(path))


def with_scenes(lesson, *scenes):
    return replace(lesson, scenes=scenes)


def numbered_comments(text):
    return sorted(re.findall(r"# [0-9]+.*", text))


def test_comments_and_spelling_stay_where_they_were(mine):
    lesson = opened(mine)
    finish(saving(with_scenes(lesson, replace(lesson.scenes[0], start=(0.5, 1.0)), lesson.scenes[1]), mine))
    text = mine.read_text()
    assert text.startswith('# My notes: week 3, do not show scene 2 before the quiz\nformat = 2\ntitle = "Mine"\n\n')
    assert "\nstart = [0.5, 1]   # chosen so the zigzag is visible\n" in text
    assert '\n\n# [[scene]]\n# title = "Draft kept for next year"\n[[scene]]\ntitle = "Two"\n' in text
    assert '{ method = "gd", alpha = "2/11" }' in text


CHANGES = [
    lambda scene: replace(scene, title='# "new" [[scene]]', caption="two\nlines \x1b"),
    lambda scene: replace(scene, start=(0.25, -1.0)),
    lambda scene: replace(scene, target=None, loglog=not scene.loglog),
    lambda scene: replace(scene, selected=(scene.selected + 1) % len(scene.balls)),
    lambda scene: scene.with_ball_value("alpha", 0.0123),
    lambda scene: scene.with_ball_changed(label="Mine", hidden=True),
    lambda scene: edits.with_ball_added(scene, Ball("adam")),
    lambda scene: edits.with_ball_added(scene, scene.ball),
    edits.without_ball,
    lambda scene: edits.on_surface(scene, BuiltIn("himmelblau")),
    lambda scene: edits.on_surface(scene, BuiltIn("bowl")),
    lambda scene: scene.showing("3d"),
]


@given(
    st.sampled_from(list(LAYOUTS.values())),
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(CHANGES)), max_size=6),
    st.sampled_from([(0, 1), (1, 0), (0, 0, 1), (1, 2, 0)]),
)
def test_any_edit_in_any_layout_keeps_every_comment_and_reopens_the_same(written, changes, order):
    lesson = read(written)
    scenes = [*lesson.scenes, opening_scene()]
    for index, change in changes:
        scenes[index] = change(scenes[index])
    edited = with_scenes(lesson, *(scenes[index] for index in order))
    text = text_of(edited)
    reopened = read(text)
    assert reopened == with_scenes(lesson, *map(spelled_out, edited.scenes))
    assert numbered_comments(text) == numbered_comments(written)
    assert reopened.source.tables == lesson.source.tables
    assert text_of(reopened) == text


def test_a_comment_follows_its_scene_and_its_ball():
    lesson = read(LAYOUTS["inline tables"])
    first, second = lesson.scenes
    first = edits.without_ball(replace(first, selected=1)).with_ball_changed(label="Fast")
    text = text_of(with_scenes(lesson, second, first))
    assert '# 13 about the second\n[[scene]]\ntitle = "Two"' in text and text.index('"Two"') < text.index('"One"')
    assert '# 3 about the first\n[[scene]]  # 4\ntitle = "One"' in text
    assert '"1/20" },  # 9 slow' in text and re.search(r'"Fast" },? +# 11 fast', text)
    assert "loglog = false  # 6" in text and "lambda1 = 1e1" in text and '1,  # 14\n  "1/2",' in text


def test_a_comment_stays_on_the_header_below_it():
    text = text_of(read(LAYOUTS["headers"].replace("[[ scene ]]", "[[scene]]")))
    assert "  # 1\n  [scene.surface]  # 2\n" in text and "  # 3\n  [[scene.balls]]\n" in text


def test_the_notes_around_a_deleted_scene_stay(mine):
    lesson = opened(mine)
    for kept in lesson.scenes:
        text = text_of(with_scenes(lesson, kept), mine.parent)
        assert '# title = "Draft kept for next year"' in text and "# My notes" in text
        assert [scene.title for scene in read(text, mine.parent).scenes] == [kept.title]


@pytest.mark.parametrize("name", ["balls-and-bowls", "rates-and-newton"])
def test_a_bundled_lesson_is_copied_whole(name):
    lesson = bundled(name)
    text = text_of(lesson)
    assert read(text).scenes == tuple(map(spelled_out, lesson.scenes))
    assert text.split("\n")[0] == lesson.source.text.split("\n")[0]


def test_windows_line_ends_stay(mine):
    mine.write_bytes(COMMENTED.replace("\n", "\r\n").encode("utf-8-sig"))
    finish(saving(opened(mine), mine))
    assert mine.read_bytes().count(b"\n") == mine.read_bytes().count(b"\r\n") > 20


@pytest.mark.parametrize(("place", "link"), [("mine.toml", "d.csv"), ("sub/copy.toml", "../d.csv")])
def test_linked_data_stays_linked_and_its_later_edits_are_seen(mine, place, link):
    path = mine.parent / place
    path.parent.mkdir(exist_ok=True)
    finish(saving(opened(mine), path))
    document = tomllib.loads(path.read_text())
    assert document["scene"][1]["surface"]["data"] == link and "tables" not in document
    (mine.parent / "d.csv").write_text("area,price\n0,5000\n2,9000\n")
    scene = opened(path).scenes[1]
    assert scene.problem.minima[0].point == pytest.approx((2000, 7000)) and scene.region.holds(2000, 7000)


def test_a_link_is_not_hidden_by_a_carried_or_bundled_table_of_its_name(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "penguins").write_text(PRICES)
    (tmp_path / "d.csv").write_text(PRICES)
    first, second = (read(lesson_text(LINE | {"data": name}), tmp_path / "sub") for name in ("../penguins", "../d.csv"))
    pasted = Data(finish(tables.from_text("d.csv", "a,b\n1,2\n2,5\n4,4\n")), "linear", ("a",), "b")
    lesson = with_scenes(first, replace(first.scenes[0], surface=pasted), *first.scenes, *second.scenes)
    reopened = read(text_of(lesson, tmp_path), tmp_path)
    assert [each.surface.table.link for each in reopened.scenes] == [None, "./penguins", "d.csv"]
    assert list(map(numbers_of, reopened.scenes)) == list(map(numbers_of, lesson.scenes))


def test_a_stated_layout_is_saved_with_its_link(tmp_path):
    (tmp_path / "d.csv").write_text("area;price\n1;1,200\n2;1,500\n3;1,800\n9;9\n")
    lesson = read(lesson_text(LINE | {"data": "d.csv", "decimal": ".", "last_row": 4}), tmp_path)
    scene = read(text_of(replace(lesson, source=Source()), tmp_path), tmp_path).scenes[0]
    assert scene.problem.minima[0].point == pytest.approx((300, 900))


def test_nothing_of_a_linked_file_gets_into_the_lesson(tmp_path):
    """Not even its fit, by way of the default view and step size."""
    saved = []
    for marks in (MARKS, "student,id,mark\na,5,1\nb,7,300\nc,20,2\nd,400,9\n"):
        (tmp_path / "private").mkdir(exist_ok=True)
        (tmp_path / "dl").mkdir(exist_ok=True)
        (tmp_path / "private" / "marks.csv").write_text(marks)
        written = STRANGER.replace("standardize = true", "standardize = false")
        saved.append(text_of(read(written, tmp_path / "dl"), tmp_path / "dl"))
    assert saved[0] == saved[1] and "1021" not in saved[0]


@needs_symlinks
def test_files_outside_the_folder_are_named_however_they_are_reached(tmp_path):
    folder, secret = tmp_path / "dl", tmp_path / "dl-private" / "marks.csv"
    (folder / "data").mkdir(parents=True)
    (folder / "innocent.csv").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    outside = ["../dl-private/marks.csv", "data\\..\\..\\dl-private\\marks.csv", str(secret), "innocent.csv"]
    inside = ["d.csv", "data/d.csv", "data/../d.csv", "penguins", "\0"]
    for link in [*outside, "door/marks.csv", *inside]:
        (folder / "a.toml").write_text(lesson_text(LINE | {"data": link}))
        assert finish(parse_file(folder / "a.toml")).files_outside == ([] if link in inside else [secret]), link


CARRYING = lesson_text(LINE | {"data": "own"}) + f"\n# From the survey\n[tables]\nown = '''\n{PRICES}'''  # all of it\n"
CARRYING += 'draft = "a,b\\n1,2\\n"\n'


def test_a_carried_table_keeps_its_unused_columns_until_its_last_scene_goes():
    lesson = read(CARRYING)
    pasted = Data(finish(tables.from_text("own", "a,b,c\n1,2,7\n2,5,7\n4,4,7\n")), "linear", ("a",), "b")
    added = replace(opening_scene(), surface=pasted)
    both = text_of(with_scenes(lesson, added, *lesson.scenes))
    assert tomllib.loads(both)["tables"] == {"own": PRICES, "draft": "a,b\n1,2\n", "own copy": "a,b\n1,2\n2,5\n4,4\n"}
    assert "# From the survey\n[tables]" in both and "'''  # all of it" in both
    assert tomllib.loads(text_of(with_scenes(lesson, opening_scene())))["tables"] == {"draft": "a,b\n1,2\n"}


def test_a_long_carried_table_reads_as_toml_says():
    rows = "area,price\n" + "".join(f"{n},{3 * n + 1}\n" for n in range(20_000))
    text = lesson_text(LINE | {"data": "own"}) + f"[tables]\nown = '''\n{rows}'''\nother = '''{rows}it's'''''\n"
    assert read(text).source.tables == tomllib.loads(text)["tables"]


def test_a_change_made_while_saving_is_not_overwritten(mine):
    lesson = opened(mine)
    work = saving(lesson, mine, lesson.source.digest)
    next(work)
    before = mine.stat()
    mine.write_text(COMMENTED.replace("week 3", "week 4"))
    os.utime(mine, ns=(before.st_atime_ns, before.st_mtime_ns))  # neither its size nor its time gives it away
    with pytest.raises(ChangedElsewhere):
        finish(work)
    assert "week 4" in mine.read_text() and len(os.listdir(mine.parent)) == 2


def test_a_file_that_has_gone_is_simply_saved_again(mine):
    lesson = opened(mine)
    mine.unlink()
    assert finish(saving(lesson, mine, lesson.source.digest)) == opened(mine).source.digest


def test_a_lesson_is_never_saved_over_its_data(mine):
    with pytest.raises(InputError, match="this lesson's data"):
        finish(saving(opened(mine), mine.with_name("d.csv")))


@needs_symlinks
def test_saving_through_a_symbolic_link_changes_the_real_file(mine):
    link = mine.with_name("link.toml")
    link.symlink_to(mine)
    finish(saving(replace(opened(link), title="New"), link))
    assert link.is_symlink() and opened(mine).title == "New"
