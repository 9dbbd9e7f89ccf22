"""A scene, as Python users hold it."""

import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from ballbowl_gui.api import exports, saving, window
from ballbowl_gui.api.exports import Clip, ExportOptions, Picture
from ballbowl_gui.api.process import ignoring_float_errors
from ballbowl_gui.api.values import Keys, PathLike, path_of, scene_keys, with_methods, without_data_frame
from ballbowl_gui.errors import InputError, quoted
from ballbowl_gui.jobs import finish
from ballbowl_gui.model import scene as model
from ballbowl_gui.model.files import is_same_file
from ballbowl_gui.model.lesson_io.reading import FORMAT, ParsedLesson, build
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.simulation import Simulation
from ballbowl_gui.model.source import Source
from ballbowl_gui.model.trace import Trace, traced
from ballbowl_gui.model.tune_all import Change, tuning_all
from ballbowl_gui.model.user_runs import finish_and_report

_PICTURE_SIZE, _CLIP_SIZE = (1280, 720), (960, 540)
"""Inline. Both are stored in the notebook, so they are smaller than an export."""


class Scene:
    """A surface and the balls that race over it. Make one with `scene`, or take one from a lesson. It never changes."""

    def __init__(self, scene: model.Scene, keys: Keys, context: ParsedLesson, path: Path | None) -> None:
        """`keys` is what `scene` was read from, `context` the lesson around those keys, and `path` its file."""
        self._scene, self._keys, self._context, self._path = scene, keys, context, path
        self._alone = model.Lesson((scene,), notation=context.document.get("notation", Notation.THETA))

    @property
    def title(self) -> str:
        return self._scene.title

    def as_dict(self) -> dict[str, Any]:
        """The scene's keys as a lesson file has them. A surface's function has become its formula."""
        return copy.deepcopy(self._keys)

    @ignoring_float_errors
    def replace(self, **keys: object) -> "Scene":
        """A new scene with these keys changed. None puts a key back to its default."""
        context = replace(self._context, folder=Path.cwd()) if "surface" in keys else self._context
        if "balls" in keys:
            keys = {"selected": None} | keys  # the old one may be gone
        return _read(self._keys | keys, context, self._path)

    @ignoring_float_errors
    def tuned(self) -> "Scene":
        """A new scene in which each ball has its best step size for this horizon, as the window's Tune All gives it."""
        pairs = zip(self._keys["balls"], finish(tuning_all(self._scene)), strict=True)
        balls = [ball | {it.name: it.alpha} if isinstance(it, Change) else ball for ball, it in pairs]
        return _read(self._keys | {"balls": balls}, self._context, self._path)

    @ignoring_float_errors
    def run(self) -> Trace:
        """Runs every ball to the last step. The arrays have the names that `ballbowl trace --json` uses."""
        return traced(finish_and_report(Simulation(self._scene)))

    @ignoring_float_errors
    def export(self, path: PathLike, **options: Unpack[ExportOptions]) -> Path:
        """Writes a .png, .svg, .pdf, .gif, .mp4 or .csv file, and needs no display.

        The options are those of `ballbowl export`: at=STEP, size=(W, H), panel=NAME, theme="dark" and caption=False.
        """
        (written,) = exports.export(path_of(path), self._alone, 0, self._path, options)
        return written

    @ignoring_float_errors
    def picture(self, **options: Unpack[ExportOptions]) -> Picture:
        """A still for a notebook, with the options of `export`."""
        options.setdefault("size", _PICTURE_SIZE)
        return Picture(exports.exported_bytes(".png", self._alone, options))

    @ignoring_float_errors
    def clip(self, **options: Unpack[ExportOptions]) -> Clip:
        """An animation for a notebook, at the scene's own speed, with the options of `export`."""
        options.setdefault("size", _CLIP_SIZE)
        return Clip(exports.exported_bytes(".gif", self._alone, options))

    @ignoring_float_errors
    def show(self, *, at: int = 0, present: bool = False) -> None:
        """Opens the window, playing from step `at`, and returns when it is closed."""
        window.show(self._alone, None, 0, at, present)

    @ignoring_float_errors
    def save(self, path: PathLike) -> Path:
        """Writes a lesson file that holds this one scene."""
        file = path_of(path)
        if self._path and is_same_file(file, self._path) and len(self._context.document["scene"]) > 1:
            raise InputError(f"{file.name} has other scenes, which would be lost; save this one under another name")
        return saving.save(self._alone, file)

    def _repr_png_(self) -> bytes:
        return self.picture().png

    @ignoring_float_errors
    def __repr__(self) -> str:
        surface = self._keys["surface"]
        named = surface.get("name") or surface.get("formula") or surface.get("data")
        title = f" {quoted(self.title)}" if self.title else ""
        methods = ", ".join(ball.method for ball in self._scene.balls)
        return f"<Scene{title}: {methods} on {quoted(named)} for {self._scene.horizon:,} steps>"


def _read(given: Keys, context: ParsedLesson, path: Path | None) -> Scene:
    """Through the lesson reader, as the only scene of its lesson."""
    given, tables = without_data_frame(given)
    context = replace(context, source=replace(context.source, tables={**context.source.tables, **tables}))
    keys = scene_keys(given)
    try:
        (only,) = finish(build(replace(context, document=context.document | {"scene": [with_methods(keys)]}))).scenes
    except InputError as error:
        raise InputError(str(error).removeprefix("scene 1: "), error.position) from None
    return Scene(only, keys, context, path)


@ignoring_float_errors
def scene(surface: object = None, balls: object = None, **keys: object) -> Scene:
    """Makes a scene from the keys that it would have in a lesson file, such as start, steps, seed and title.

    surface: a built-in's name, a formula, a numpy function, or a dict of a surface's keys.
    balls: a list, in which each is a method's name or a dict such as {"method": "gd", "alpha": 0.1}.

    Bad input raises InputError.
    """
    context = ParsedLesson({"format": FORMAT}, Source(), Path.cwd())
    return _read({"surface": surface, "balls": balls, **keys}, context, None)
