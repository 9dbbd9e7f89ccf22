"""Walking through a line search from the keyboard."""

from itertools import pairwise

from tests.helpers import bowl, lesson_text, read


def test_explaining_a_search_brings_up_the_slice_which_follows_the_beats(drive):
    app = drive(read(lesson_text(bowl(), {"method": "gd", "search": "backtracking"})))
    app.key("Space")
    app.settle()
    assert app.player.position == 0 and "slice" not in app.stage.figure.panels

    app.key("E")
    slices = []
    for _ in range(app.player.beat_count(0)):
        picture, box = app.picture(), app.stage.figure.panels["slice"].box
        corner, size = app.pixel(box.left, box.top), app.pixel(box.width, box.height)
        slices.append(picture.copy(corner.x(), corner.y(), size.x(), size.y()))
        app.key("Right")
    # The gradient and the aim; four trials, each of which changes it; the step and the landing.
    assert [one != other for one, other in pairwise(slices)] == [False, *[True] * 5, False]

    app.settle()
    assert app.player.position == 1 and "slice" not in app.stage.figure.panels
