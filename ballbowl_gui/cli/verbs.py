"""What each verb of the command line does. Each imports only what it needs, as start-up time counts."""

import gc
import os
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ballbowl_gui.cli.arguments import WINDOW
from ballbowl_gui.errors import InputError, place
from ballbowl_gui.jobs import Job, T, Work, finish

if TYPE_CHECKING:
    from ballbowl_gui.model.scene import Lesson

_PROGRESS_SECONDS = 0.5


class _Opened(NamedTuple):
    """A lesson, its file, and the index of the chosen scene."""

    lesson: "Lesson"
    path: Path | None
    scene_index: int


def _may_read(lesson: Path, files: list[Path]) -> bool:
    from ballbowl_gui.platform import start_qt

    start_qt(headless=False)
    from ballbowl_gui.app.launch import may_read

    return may_read(lesson, files)


def _load_methods(arguments: Namespace) -> list[str]:
    """The names of the user's optimisers."""
    names = []
    for name in arguments.methods:
        from ballbowl_gui.maths.optimisers.user.loading import loading

        with redirect_stdout(sys.stderr):
            names += finish(loading(Path(name)))
    return names


def _open(arguments: Namespace) -> _Opened:
    """The window asks before it reads data outside the lesson's folder, and opens without the lesson if refused."""
    from ballbowl_gui.model.edits import with_methods_racing
    from ballbowl_gui.model.lesson_io.reading import build_from_file, lesson_path, parse_file
    from ballbowl_gui.model.scene import Lesson, opening_scene
    from ballbowl_gui.model.selection import check_step, scene_index

    methods = _load_methods(arguments)
    path = None if arguments.lesson is None else lesson_path(arguments.lesson)
    lesson = Lesson((with_methods_racing(opening_scene(), methods),))
    if path:
        parsed = finish(parse_file(path))
        if arguments.verb == WINDOW and parsed.files_outside and not _may_read(path, parsed.files_outside):
            return _Opened(lesson, None, 0)
        lesson = finish(build_from_file(parsed, path))
    with place(f"--scene {arguments.scene}"):
        index = 0 if arguments.scene is None else scene_index(lesson, arguments.scene)
    step = getattr(arguments, "at", None)
    if step is not None:
        with place(f"--at {step}"):
            check_step(lesson.scenes if getattr(arguments, "all", False) else [lesson.scenes[index]], step)
    return _Opened(lesson, path, index)


def _print(pieces: Iterable[str]) -> None:
    """A reader that stops early, as `head` does, is no error. A full disk is."""
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"the output can't be written: {error.strerror}") from None


def _list(arguments: Namespace) -> None:
    from ballbowl_gui.maths.optimisers.registry import METHODS
    from ballbowl_gui.maths.optimisers.searching import with_search
    from ballbowl_gui.maths.problems.catalogue import SURFACES
    from ballbowl_gui.model.lesson_io.reading import bundled_contents
    from ballbowl_gui.model.tables import BUNDLED_DATA, bundled_table

    _load_methods(arguments)
    lines = ["Lessons"]
    for path, title, scenes in bundled_contents():
        lines.append(f"  {path.stem:18}{title}")
        lines += [f"  {number:20}  {scene}" for number, scene in enumerate(scenes, 1)]
    lines += ["", "Surfaces"]
    for name, entry in SURFACES.items():
        parameters = ", ".join(each.name for each in entry.parameters)
        lines.append(f"  {name:18}{entry.title} ({parameters})" if parameters else f"  {name:18}{entry.title}")
    lines += ["", "Data sets", *(f"  {name:18}{', '.join(bundled_table(name).names)}" for name in BUNDLED_DATA)]
    lines += ["", "Methods"]
    for name, method in METHODS.items():
        numbers = with_search(method, None).hyperparameters
        lines.append(f"  {name:17} {method.title} ({', '.join(each.name for each in numbers if not each.optional)})")
    _print(f"{line}\n" for line in lines)


def _trace(arguments: Namespace) -> None:
    from ballbowl_gui.model import trace
    from ballbowl_gui.model.simulation import Simulation
    from ballbowl_gui.model.user_runs import finish_and_report

    lesson, _, index = _open(arguments)
    with redirect_stdout(sys.stderr):  # so that what a user's optimiser prints is no part of the trace
        simulation = finish_and_report(Simulation(lesson.scenes[index]))
    _print(trace.as_json(simulation) if arguments.json else trace.as_csv(simulation))


def _export_with_progress(work: Work[T]) -> T:
    """A terminal has one line that is rewritten. A log gets a line for each tenth."""
    job, tenths_shown = Job(work), -1
    try:
        while True:
            job.run_until(time.perf_counter() + _PROGRESS_SECONDS)
            if job.done:
                return job.result
            percent = int(100 * job.progress)
            if sys.stderr.isatty():
                print(f"Exporting: {percent}%", end="\r", file=sys.stderr)
            elif percent // 10 > tenths_shown:
                print(f"Exporting: {percent}%", file=sys.stderr)
                tenths_shown = percent // 10
    finally:
        job.cancel()


def _export(arguments: Namespace) -> None:
    from ballbowl_gui.export.request import Request, read_size
    from ballbowl_gui.model.user_runs import reported
    from ballbowl_gui.platform import start_qt

    lesson, lesson_path, index = _open(arguments)
    request = Request(
        Path(arguments.output),
        lesson,
        index=None if arguments.all else index,
        step=arguments.at,
        size=None if arguments.size is None else read_size(arguments.size),
        panel=arguments.panel,
        theme=arguments.theme,
        caption=not arguments.no_caption,
        lesson_path=lesson_path,
    ).checked()
    start_qt(headless=True)
    from ballbowl_gui.export.run import exporting

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a stopped export tidies up too
    with reported(request.scenes):
        written = _export_with_progress(exporting(request))
    _print(f"Wrote {path}".ljust(len("Exporting: 100% ")) + "\n" for path in written)  # covers the progress line


def _window(arguments: Namespace) -> None:
    from ballbowl_gui.platform import start_qt

    try:
        lesson, path, index = _open(arguments)
        application = start_qt(headless=False)
        from ballbowl_gui.app.launch import open_window

        window = open_window(lesson, path, index, arguments.at or 0, arguments.present)
        gc.freeze()
    finally:
        gc.enable()
    application.exec()
    window.deleteLater()


_VERBS = {"list": _list, "trace": _trace, "export": _export, WINDOW: _window}


def run(arguments: Namespace) -> None:
    if arguments.verb == WINDOW:
        gc.disable()  # until the window is open: start-up makes many lasting objects and little garbage
    import numpy as np

    # Overflow and 0/0 are outcomes that the engine reads from the numbers, not events to warn about.
    with np.errstate(all="ignore"):
        _VERBS[arguments.verb](arguments)
