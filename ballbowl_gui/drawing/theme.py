"""Colours, and which ball gets which."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QColor

from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.model.scene import Scene


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str
    panel: str
    ink: str
    quiet: str
    rule: str
    grid: str
    accent: str
    warning: str
    surface_low: str
    surface_high: str
    contour: str
    balls: tuple[str, ...]
    """Okabe and Ito's eight, in the order of the methods, and then three for further balls."""
    ball_inks: tuple[str, ...]
    """The same hues with enough contrast for text."""
    later_balls: tuple[str, ...]
    """For the methods after the first eight. Each has enough contrast for text."""


_FURTHER = ("#7241b8", "#b01845", "#7b5232")
LIGHT = Theme(
    name="light",
    paper="#ffffff",
    panel="#f4f6f9",
    ink="#1b2330",
    quiet="#596475",
    rule="#d3d9e2",
    grid="#e9ecf1",
    accent="#2456c7",
    warning="#b3261e",
    surface_low="#fdfdf6",
    surface_high="#c3d1df",
    contour="#8b9db4",
    balls=("#0072b2", "#d55e00", "#56b4e9", "#009e73", "#cc79a7", "#a89a00", "#e69f00", "#14181f", *_FURTHER),
    ball_inks=("#00659f", "#b84f00", "#1a77ab", "#007a58", "#a84a80", "#786e00", "#986500", "#14181f", *_FURTHER),
    later_balls=(*_FURTHER, "#c016c9", "#0b6470", "#4d7f00"),
)
_BRIGHT = (
    "#3d9be0",
    "#f4772b",
    "#9bd7fa",
    "#1fc596",
    "#e294c0",
    "#f0e442",
    "#f5b52e",
    "#f2f4f8",
    "#b08cf5",
    "#ff6f91",
    "#c9a27e",
)
DARK = Theme(
    name="dark",
    paper="#12161d",
    panel="#1b212b",
    ink="#e9edf3",
    quiet="#a3aebe",
    rule="#394352",
    grid="#242c38",
    accent="#4f83f1",
    warning="#ff8f85",
    surface_low="#10141b",
    surface_high="#303e52",
    contour="#566983",
    balls=_BRIGHT,
    ball_inks=("#62b2ee", "#fb9150", *_BRIGHT[2:]),
    later_balls=(*_BRIGHT[-3:], "#f25cff", "#35e3ea", "#93dc3c"),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
SHAPES = ("circle", "square", "pentagon", "triangle", "diamond", "cross", "wedge", "star")
_LATER_SHAPES = ("bar", "sparkle", "dome", "hourglass", "burst", "tripod")


class BallStyle(NamedTuple):
    colour: str
    ink: str
    shape: str


def mixed(first: str, second: str, share: float) -> str:
    """The colour this share of the way from the first to the second."""
    a, b = (int(colour[1:], 16).to_bytes(3) for colour in (first, second))
    return "#" + bytes(round(p + (q - p) * share) for p, q in zip(a, b, strict=True)).hex()


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


_SPARE_SLOTS = (0, 1, 3, 4, 6, 7, 2, 5, *range(len(SHAPES), 64))
"""The most distinct first. When the colours come round again, they have other shapes."""


def _style(slot: int, theme: Theme) -> BallStyle:
    colour = slot % len(theme.balls)
    return BallStyle(theme.balls[colour], theme.ball_inks[colour], SHAPES[slot % len(SHAPES)])


def _method_style(slot: int, theme: Theme) -> BallStyle:
    """That of the built-in method with this index."""
    later = slot - len(SHAPES)
    if not 0 <= later < len(_LATER_SHAPES):
        return _style(slot, theme)
    return BallStyle(theme.later_balls[later], theme.later_balls[later], _LATER_SHAPES[later])


def ball_styles(scene: Scene, theme: Theme) -> list[BallStyle]:
    """Each built-in method has its own style. Its second ball, and any other ball, takes the first that is free."""
    names = {ball.method for ball in scene.balls if ball.declaration.is_built_in}
    unclaimed = {method.name: slot for slot, method in enumerate(BUILT_IN) if method.name in names}
    spare = iter([slot for slot in _SPARE_SLOTS if slot not in unclaimed.values()])
    return [
        _method_style(unclaimed.pop(ball.method), theme) if ball.method in unclaimed else _style(next(spare), theme)
        for ball in scene.balls
    ]
