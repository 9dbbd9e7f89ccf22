"""The app's own words are written in θ, J, α and k. A lesson may ask for x, f, η and t instead."""

import re

_LETTERS = {"θ": "x", "α": "η", "J": "f", "k": "t", "ᵏ": "ᵗ"}
_SYMBOL = re.compile(r"[θαᵏ]|(?<![A-Za-z])J(?![A-Za-z])|(?:(?<![A-Za-z])|(?<=\+ c))k(?![A-Za-z])")


def notated(text: str, notation: str) -> str:
    """Never for a user's own text."""
    return text if notation == "theta" else _SYMBOL.sub(lambda match: _LETTERS[match.group()], text)
