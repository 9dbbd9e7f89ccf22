"""The app's own words are written in θ, J, α and k.

A lesson may ask for x, f, η and t instead, and a typed formula brings its own names for the coordinates.
A search's step t, a look-ahead point z and a direction p give way to any other use of their letters.
"""

import re
from enum import StrEnum
from functools import lru_cache

from ballbowl_gui.maths.formula.names import split_name
from ballbowl_gui.maths.wording import subscript


class Notation(StrEnum):
    """Which letters a lesson uses."""

    THETA = "theta"
    """θ, J, α and k"""
    X = "x"
    """x, f, η and t"""


_LETTERS = {"θ": "x", "α": "η", "J": "f", "k": "t", "ᵏ": "ᵗ"}
_POINT = r"θ_\{[12]\}|θ[₁₂*]|\(θ\)"
_STAND_INS = {"t": "tγτσ", "z": "zywu", "p": "pdqr"}
"""The letters that each may be written as, best first."""
_GIVING_WAY = r"(?<![A-Za-z'’])[tzp](?![A-Za-z'’])"
_SYMBOL = re.compile(
    rf"{_POINT}|[θαᵏ]|(?<![A-Za-z])J(?![A-Za-z])|(?:(?<![A-Za-z])|(?<=\+ c))k(?![A-Za-z])|{_GIVING_WAY}"
)
_RULE_LETTERS = set("αβρεηJfHgkmstv")
"""What the methods' rules already use, in either notation."""


def as_text(name: str) -> str:
    """A variable as plain text shows it: θ₀ for θ0."""
    stem, index = split_name(name)
    return stem + subscript(index) if index.isdecimal() else name


def _as_rich_text(name: str) -> str:
    stem, index = split_name(name)
    return f"{stem}_{{{index}}}" if index else name


def _vector_letter(variables: tuple[str, ...]) -> str | None:
    """The user's own letter for the whole point: w for w1 and w2, but none for u and v."""
    first, *others = (split_name(name).letter for name in variables)
    return first if len(first) == 1 and first not in _RULE_LETTERS and others in ([], [first]) else None


def listed(variables: tuple[str, ...], mark: str = "") -> str:
    """As in (u, v), or u if it is alone."""
    inner = ", ".join(as_text(name) + mark for name in variables)
    return f"({inner})" if len(variables) > 1 else inner


@lru_cache(maxsize=16)
def _stand_ins(notation: Notation, variables: tuple[str, ...]) -> dict[str, str]:
    taken = {split_name(name).letter for name in variables}
    taken |= {rule_letter(variables)} if variables else set()
    taken |= set(_LETTERS.values()) if notation == Notation.X else set()
    return {letter: next(each for each in choices if each not in taken) for letter, choices in _STAND_INS.items()}


@lru_cache(maxsize=16)
def _spellings(notation: Notation, variables: tuple[str, ...]) -> dict[str, str]:
    """What each of the other matches of `_SYMBOL` becomes."""
    letters = _LETTERS if notation == Notation.X else {letter: letter for letter in _LETTERS}
    if not variables:
        vector = letters["θ"]
        names: tuple[str, ...] = (f"{vector}1", f"{vector}2")
    else:
        own_letter = _vector_letter(variables) if len(variables) > 1 else None
        vector = own_letter or listed(variables)
        names = (*variables, "")  # one variable leaves the other axis nameless
    is_list = vector.startswith("(")
    return letters | {
        "θ": vector,
        "θ*": listed(variables, "*") if is_list else f"{vector}*",
        "(θ)": vector if is_list else f"({vector})",
        "θ₁": as_text(names[0]),
        "θ₂": as_text(names[1]),
        "θ_{1}": _as_rich_text(names[0]),
        "θ_{2}": _as_rich_text(names[1]),
    }


def notated(text: str, notation: Notation, variables: tuple[str, ...] = ()) -> str:
    """Never for a user's own text. Their `variables` go in for θ, θ₁ and θ₂, and are never changed themselves."""
    if notation == Notation.THETA and not variables:
        return text
    spellings = _spellings(notation, variables) | _stand_ins(notation, variables)
    return _SYMBOL.sub(lambda match: spellings[match.group()], text)


def rule_letter(variables: tuple[str, ...]) -> str:
    """A rule needs one letter for the point. If the user has none it is θ in either notation, as x may be theirs."""
    return _vector_letter(variables) or ("z" if "θ" in variables else "θ")


def notated_rule(latex: str, notation: Notation, variables: tuple[str, ...]) -> str:
    spellings = _spellings(notation, (rule_letter(variables),) if variables else ()) | _stand_ins(notation, variables)
    return _SYMBOL.sub(lambda match: spellings[match.group()], latex)
