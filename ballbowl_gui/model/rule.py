"""A ball's rule as the card shows it: its method's LaTeX, with whatever its settings and its problem add."""

import re
from typing import Any

from ballbowl_gui.maths.optimisers.anatomy import parts_of
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.optimisers.parts.prox import leaves_out_lasso
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.theory.theorem import Extra

_GRADIENT = re.compile(r"\\nabla J(?:_\{\\mathrm\{(?P<kind>\w+)\}\})?(?:\((?:θ\^\{\(k\)\}|z)\))?")
_NEW_POINT = re.compile(r"(⟦step:θ[^⟧]*⟧ (?:=|\\leftarrow) )(.*?)(,\\quad|$)")
"""The assignment to θ, what it is given, and what follows."""


def _of_smooth_part(gradient: re.Match[str]) -> str:
    if gradient["kind"]:
        return gradient[0].replace(gradient["kind"], rf"smooth,\,{gradient['kind']}")
    return gradient[0].replace("J", r"J_{\mathrm{smooth}}")


def _altered_gradient(gradient: str, pieces: set[Piece], method: Method[Any]) -> str:
    """The line that says what g is."""
    latex = f"⟦gradient:{gradient}⟧"
    if Piece.CLIP in pieces:
        latex = rf"⟦clip:\mathrm{{clip}}_c⟧({latex})"
    if Piece.DECAY in pieces:
        strength = r"λ_{\mathrm{decay}}" if Extra.DAMPING in method.extras else "λ"
        latex += rf" + ⟦decay:{strength}\,{'z' if Piece.LOOK_AHEAD in pieces else 'θ'}⟧"
    return rf"g \leftarrow {latex}"


def rule_lines(method: Method[Any], problem: Problem) -> list[str]:
    """One line, after another that defines g if a clip or weight decay alters it. ⟦piece:…⟧ marks the terms."""
    parts = {part.piece: part for part in parts_of(method, problem)}
    latex = method.latex
    if leaves_out_lasso(method, problem):
        latex = _GRADIENT.sub(_of_smooth_part, latex)
    if prox := parts.get(Piece.PROX):
        operator = rf"⟦prox:\mathrm{{{prox.label}}}⟧"
        latex = _NEW_POINT.sub(lambda match: f"{match[1]}{operator}({match[2]}){match[3]}", latex)
    if not parts.keys() & {Piece.CLIP, Piece.DECAY}:
        return [latex]
    gradient = _GRADIENT.search(latex)
    return [_altered_gradient(gradient[0] if gradient else r"\nabla J", set(parts), method), _GRADIENT.sub("g", latex)]
