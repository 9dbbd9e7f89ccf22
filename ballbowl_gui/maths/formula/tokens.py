"""Splits a formula, as typed or pasted from Python, LaTeX or a slide, into the grammar's tokens."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ballbowl_gui.errors import MAX_FORMULA_LENGTH, MAX_FORMULA_NESTING, InputError, unknown
from ballbowl_gui.maths.formula.vocabulary import ALIASES, FUNCTIONS, GREEK


class Token(NamedTuple):
    kind: str
    text: str
    position: int


_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ", "0123456789+-()xy")
_FRACTIONS = {"½": "1/2", "⅓": "1/3", "¼": "1/4", "¾": "3/4"}
_SIGNS = {
    "_PLUS": r"\+",
    "_MINUS": "[-−–—]",
    "_POWER": r"\^|\*\*",
    "_TIMES": r"[*·⋅×∗•]|\\cdot|\\times",
    "_DIVIDE": r"[/÷∕]|\\div",
    "_OPEN": r"[(\[{]|\\\{",
    "_CLOSE": r"[)\]}]|\\\}",
    "_COMMA": ",",
    "_BAR": r"\||\\[lr]?vert",
    "_DEGREES": "°",
    "_ROOT": "√",
    "_FRAC": r"\\[dt]?frac",
    "_NTH_ROOT": r"\\sqrt(?=\s*\[)",
}
_PATTERN = re.compile(
    r"(?P<skip>\s+|\$|\\[,;:! ()\[\]]|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-z])"
    r"|(?:np|numpy|math|jnp|torch)\.(?=[a-z]))"
    r"|\\(?:operatorname|mathrm|text)\{(?P<upright>[A-Za-z]+)\}"
    r"|(?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-−+]?[0-9]+)?)"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ]+)|(?P<fraction>[½⅓¼¾])|"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SIGNS.items())
    + r"|(?P<word>\\?[A-Za-zΑ-Ωα-ωϑ]+)"
)
_INDEX = re.compile(r"_\{([0-9]+)\}|_?([0-9]+)(?![0-9.])|([₀-₉]+)|\[([01])\]")
_LOG_BASE = re.compile(r"_?\{?(10|2|1p)\}?(?=\s*(?:\(|\\left))|_\{?(10|2)\}?|(₁₀|₂)")
_HEADING = re.compile(r"[\s$]*[A-Za-z]\w*\s*(?:(?:\\left)?\([^=]*\))?\s*:?=")
_WORDS = re.compile("|".join(sorted([*FUNCTIONS, *ALIASES, *GREEK], key=len, reverse=True)) + "|.", re.I)
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_ENDS_VALUE = ("NUMBER", "NAME", "_CLOSE", "_ABS_CLOSE", "_DEGREES")


def _word(text: str, start: int, end: int, inner: str | None = None) -> tuple[list[Token], int]:
    """A run of letters such as `xsiny` or `theta_1`, and where it ends."""
    word = inner or text[start:end].lstrip("\\")
    tokens = []
    for part in _WORDS.finditer(word):
        at, spelt = start + part.start(), part.group().lower()
        spelt = ALIASES.get(spelt, spelt)
        if spelt in FUNCTIONS:
            tokens.append(Token("FUNCTION", spelt, at))
        else:
            tokens.append(Token("NAME", GREEK.get(spelt, spelt if spelt in "xy" else part.group()), at))
    # `ax` is a product, but `foo(x)` and `sinn(x)` are slips that a product would hide.
    strays = [token for token in tokens if token.kind == "NAME" and token.text not in "xyπ"]
    called = text[end:].lstrip().startswith(("(", "\\left"))
    after_function = any(token.kind == "FUNCTION" for token in tokens[:-1]) and tokens[-1] in strays
    if len(tokens) > 1 and (text[start] == "\\" or len(strays) > 2 or (called and (len(strays) > 1 or after_function))):
        raise InputError(str(unknown("function", word, FUNCTIONS)), start)
    last = tokens[-1]
    if word.lower().endswith("log") and (suffix := _LOG_BASE.match(text, end)):
        tokens[-1] = last._replace(text="log" + suffix[suffix.lastindex or 0].translate(_SUBSCRIPTS))
        return tokens, suffix.end()
    if last.kind == "NAME" and last.text not in "eπ" and (suffix := _INDEX.match(text, end)):
        # x[0] counts from zero, as in Python.
        index = str(int(suffix[4]) + 1) if suffix[4] else suffix[suffix.lastindex or 0]
        tokens[-1] = last._replace(text=last.text + index.translate(_SUBSCRIPTS))
        return tokens, suffix.end()
    return tokens, end


def _bracketed(text: str, position: int) -> list[Token]:
    return [token._replace(position=position) for token in _scan(f"({text})", 0)]


def _scan(text: str, at: int) -> Iterator[Token]:
    while at < len(text):
        match = _PATTERN.match(text, at)
        if not match:
            raise InputError(f"{text[at]!r} has no meaning in a formula", at)
        kind, end = match.lastgroup or "", match.end()
        if kind in ("word", "upright"):
            tokens, end = _word(text, at, end, match["upright"])
            yield from tokens
        elif kind == "raised":
            yield Token("_POWER", "^", at)
            yield from _bracketed(match.group().translate(_SUPERSCRIPTS), at)
        elif kind == "fraction":
            yield from _bracketed(_FRACTIONS[match.group()], at)
        elif kind == "_FRAC" and (digits := re.match(r"\s*([0-9])([0-9])", text[end:])):
            yield from _bracketed(f"{digits[1]}/{digits[2]}", at)
            end += digits.end()
        elif kind != "skip":
            yield Token(kind, match.group().replace("−", "-"), at)
        at = end


def _bar_closes(tokens: list[Token], index: int, open_bars: int) -> bool:
    """For a bar that follows a value inside |…|. In |y - 2|x|| the second bar opens another pair."""
    if index + 1 == len(tokens) or tokens[index + 1].kind not in ("NAME", "FUNCTION"):
        return True
    bars = [i for i in range(index + 1, len(tokens)) if tokens[i].kind == "_BAR"]
    return not (tokens[index - 1].kind == "NUMBER" and len(bars) > open_bars and _ends_value(tokens, bars[0]))


def _ends_value(tokens: list[Token], index: int) -> bool:
    return index > 0 and tokens[index - 1].kind in _ENDS_VALUE


def _pair_up(tokens: list[Token]) -> None:
    """Checks brackets, and tells opening bars from closing ones."""
    opened: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind == "_BAR":
            inside = bool(opened) and opened[-1].kind == "_BAR"
            bars = sum(each.kind == "_BAR" for each in opened)
            closes = inside and _ends_value(tokens, index) and _bar_closes(tokens, index, bars)
            tokens[index] = token._replace(kind="_ABS_CLOSE" if closes else "_ABS_OPEN")
            opened = opened[:-1] if closes else [*opened, token]
        elif token.kind == "_OPEN":
            opened.append(token)
        elif token.kind == "_CLOSE":
            if not opened or _PAIRS.get(opened.pop().text[-1]) != token.text[-1]:
                raise InputError(f"this {token.text} has no partner before it", token.position)
        elif token.kind == "NUMBER" and index and tokens[index - 1].kind == "NUMBER":
            raise InputError("two numbers need an operator between them", token.position)
        if len(opened) > MAX_FORMULA_NESTING:
            raise InputError(f"brackets may nest {MAX_FORMULA_NESTING} levels deep at most", token.position)
    if opened:
        raise InputError(f"this {opened[-1].text} is never closed", opened[-1].position)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_FORMULA_LENGTH:
        message = f"a formula may have {MAX_FORMULA_LENGTH:,} characters, and this has {len(text):,}"
        raise InputError(message, MAX_FORMULA_LENGTH)
    # Slides and PDFs hold italic letters such as 𝑥; each becomes its one plain letter.
    text = "".join(unicodedata.normalize("NFKC", c)[0] if ord(c) > 0xFF00 else c for c in text)
    heading = _HEADING.match(text)
    tokens = list(_scan(text, heading.end() if heading else 0))
    _pair_up(tokens)
    return tokens
