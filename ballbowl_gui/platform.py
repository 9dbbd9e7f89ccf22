"""What differs between systems. Above all: starts Qt, or says what is lacking where Qt itself would abort."""

import ctypes
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ballbowl_gui.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

APT_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 "
    "libxcb-xfixes0 libxcb-xkb1"
)
_DNF_PACKAGES = (
    "libglvnd-egl libglvnd-glx glib2 dbus-libs fontconfig libX11-xcb libxkbcommon-x11 xcb-util-cursor "
    "xcb-util-image xcb-util-keysyms xcb-util-renderutil xcb-util-wm"
)
_NO_WINDOW = "Run it from a desktop, or over `ssh -X`. `ballbowl export` and `ballbowl trace` need no display."


def missing_library(plugin: str) -> str | None:
    """The loader's complaint, if this Qt platform plug-in can't be loaded on Linux."""
    spec = importlib.util.find_spec("PySide6")
    path = Path(spec.origin or "").parent / f"Qt/plugins/platforms/libq{plugin}.so" if spec else None
    try:
        if sys.platform == "linux" and path and path.exists():
            ctypes.CDLL(str(path))
    except OSError as error:
        return str(error).split(":")[0]
    return None


@cache
def _trimmer() -> Callable[[int], object] | None:
    return getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def return_free_memory() -> None:
    """glibc keeps what big pictures have freed, and a long lecture would look like a leak."""
    if trim := _trimmer():
        trim(0)


def _check_linux() -> None:
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if not (chosen or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(f"there is no display to open a window on. {_NO_WINDOW}")
    on_x = chosen == "xcb" or not (chosen or os.environ.get("WAYLAND_DISPLAY"))
    if library := missing_library("xcb" if on_x else "offscreen"):
        raise InputError(
            f"Qt needs the system library {library}. Install it, with the others that Qt needs:\n"
            f"  Debian, Ubuntu: sudo apt-get install {APT_PACKAGES}\n"
            f"  Fedora: sudo dnf install {_DNF_PACKAGES}"
        )


def start_qt(headless: bool) -> "QApplication":
    if headless:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "linux":
        _check_linux()
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    def on_message(kind: QtMsgType, context: Any, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            where = os.environ.get("QT_QPA_PLATFORM") or os.environ.get("DISPLAY") or "this desktop"
            print(f"ballbowl: the display ({where}) can't be opened. {_NO_WINDOW}", file=sys.stderr, flush=True)
            os._exit(2)  # Qt aborts as soon as this returns

    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    previous = qInstallMessageHandler(on_message)
    application = QApplication(["ballbowl"])
    qInstallMessageHandler(previous)
    application.setApplicationName("Ballbowl")
    return application
