"""The step card: the selected ball's rule, this step's numbers, and what the theory says."""

import re
from functools import cached_property

from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.context import Moment, Panel, RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.paragraph import Paragraph, paragraph
from ballbowl_gui.drawing.strokes import pen, solid
from ballbowl_gui.drawing.text import LABEL, SMALL, plain, rich, width_of
from ballbowl_gui.drawing.theme import mixed
from ballbowl_gui.drawing.typeset import Formula, typeset_soon
from ballbowl_gui.maths.analysis.last_steps import error_ratios
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.optimisers.parts.prox import prox_part
from ballbowl_gui.maths.theory.theorem import LineKind
from ballbowl_gui.maths.wording import number, vector
from ballbowl_gui.model.notation import listed, notated_rule, rule_letter
from ballbowl_gui.model.numbers import OPTIMAL
from ballbowl_gui.model.rule import rule_lines
from ballbowl_gui.model.walkthrough import step_wordings

_PAD = 12
_MOST_LINES = 4
_RULE_LINE, _RATIO_LINE = 28, 19
"""The heights of the two lines that only some balls have."""
_MOST_RATIOS = 6
_TERM = re.compile(r"⟦(\w+):([^⟧]*)⟧")
_LIT_BY = {
    Piece.CLASSICAL: Piece.GRADIENT,
    Piece.TRUE_GRADIENT: Piece.GRADIENT,
    Piece.SCHEDULE: Piece.STEP,
    Piece.AIM: Piece.STEP,
    Piece.LANDING: Piece.STEP,
}
"""These pieces have no term of their own."""
_OWNERS = {
    Measure.DISTANCE: "distance's",
    Measure.GAP: "gap's",
    Measure.AVERAGE_GAP: "average's",
    Measure.GRADIENT: "gradient's",
}
"""For a rate that is not that of the first panel's curve."""


def _has_unseen_bound(context: RenderContext) -> bool:
    """Whether the selected ball's only bound is on a panel that is off, and could be turned on."""
    theory, measure = context.selected.result.theory, Measure.LEAST_GRADIENT
    is_off = context.options.interactive and measure not in context.scene.panels
    return is_off and theory.has_bound and not theory.without(measure).has_bound


def _sentence(context: RenderContext, width: float) -> Paragraph:
    result, asides = context.selected.result, []
    if context.options.presenting:
        words = ""
    elif not result.outcome.done:
        words = "Computing the run…"
    elif not result.config.method.is_built_in:  # it may quote the user's own error message
        words = result.theory.sentence
    else:
        words = context.notated(result.theory.sentence)
        if _has_unseen_bound(context):
            asides.append("See the Panels menu.")
        if not context.scene.problem.bowl and OPTIMAL in dict(context.scene.ball.given).values():
            asides.append("“Optimal” is local.")
    while True:  # an aside is left out rather than cut off
        whole = paragraph(" ".join([words, *asides]), SMALL, context.theme.quiet, width - 2 * _PAD)
        if len(whole.lines) <= _MOST_LINES or not asides:
            return whole.first_lines(_MOST_LINES)
        asides.pop()


def _rule_lines(context: RenderContext) -> list[str]:
    return rule_lines(context.selected.result.config.method, context.scene.problem)


def _extra_rule_height(context: RenderContext) -> float:
    return _RULE_LINE * (len(_rule_lines(context)) - 1)


def _extra_height(context: RenderContext) -> float:
    """That of the lines above the sentence that only some balls have."""
    return _extra_rule_height(context) + (_RATIO_LINE if context.selected.result.config.method.is_superlinear else 0)


def card_height(context: RenderContext, width: float) -> float:
    sentence = _sentence(context, width)
    # Room is kept for what a proof will add, so that the panels don't jump when it arrives.
    lines = _MOST_LINES if context.selected.result.seeks_proof else max(2, len(sentence.lines))
    return 90 + _extra_height(context) + (lines * sentence.leading + 3 if sentence.lines else 0)


class Card(Panel):
    """Follows the selected ball."""

    @cached_property
    def _background(self) -> Mark:
        box, theme, result = self.box, self.theme, self.context.selected.result
        sentence, extra_height = _sentence(self.context, box.width), _extra_height(self.context)

        def draw(painter: QPainter) -> None:
            painter.setPen(pen(theme.rule, 1))
            painter.setBrush(solid(theme.panel))
            painter.drawRoundedRect(box.grown(-1).rect, 7, 7)
            rich(self._rates).draw(painter, box.right - _PAD, box.top + 18, theme.quiet, 1)
            sentence.draw(painter, box.left + _PAD, box.top + 85 + extra_height)

        return Mark((box, result, sentence, self._rates), box, draw)

    @cached_property
    def _rates(self) -> str:
        """As fully worded as the room beside the ball's name allows."""
        ball = self.context.selected
        measured, promised, measure = ball.result.rates(self.context.rate_measure)
        if measured is None or ball.result.config.method.is_superlinear:  # whose ratios are shown instead
            return ""
        line = ball.result.theory.first(measure)
        noun = measured.noun or ("final rate" if line and line.kind is LineKind.SLOPE else "rate")
        if measure != self.context.rate_measure:
            noun = f"{_OWNERS[measure]} {noun}"
        figures = f"{measured.figure} · theory {promised.figure}" if promised else measured.figure
        wordings = [f"measured {noun} {figures}", f"{noun} {figures}", figures]
        name = plain(f"{ball.label[:22]}, step {self.context.simulation.horizon:,}", LABEL, bold=True)
        room = self.box.width - 2 * _PAD - name.width - 8
        return self.context.notated(next((each for each in wordings if rich(each).width <= room), wordings[-1]))

    def _rule(self, lit: Piece | None) -> list[Mark]:
        """Or, for a method that isn't built in, where it came from."""
        theme, ball = self.theme, self.context.selected
        if provenance := ball.result.config.method.provenance:
            words = plain(provenance, LABEL, room=self.box.width - 2 * _PAD)
            return [words.at(self.box.left + _PAD, self.box.top + 46, theme.ink)]

        def term(match: re.Match[str]) -> str:
            return rf"{{\color{{{ball.style.ink}}}{match[2]}}}" if match[1] == lit else match[2]

        marks = []
        for row, line in enumerate(self._rule_lines):
            latex = notated_rule(_TERM.sub(term, line), self.context.options.notation, self.scene.variables)
            if formula := typeset_soon(latex, mixed(theme.quiet, theme.panel, 0.3) if lit else theme.ink):
                marks.append(self._formula_mark(formula, self.box.top + 26 + _RULE_LINE * row))
        return marks

    @cached_property
    def _rule_lines(self) -> list[str]:
        return _rule_lines(self.context)

    def _formula_mark(self, formula: Formula, top: float) -> Mark:
        size = min(19, (self.box.width - 2 * _PAD) / formula.width)
        box = Box(self.box.left + _PAD, top, self.box.right - 2, top + 38)
        return Mark((formula, box), box, lambda painter: formula.draw(painter, box.left, box.top + 26, size))

    @cached_property
    def _legend(self) -> str:
        """Says which of the user's variables each number belongs to, and what the rule's letter stands for."""
        variables = self.scene.variables
        if not variables:
            return ""
        names, letter = listed(variables), rule_letter(variables)
        return f"{names}: " if names.lstrip("(").startswith(letter) else f"{letter} = {names}: "

    def _numbers(self, k: int) -> str:
        outcome = self.context.selected.result.outcome
        k = min(k, outcome.last)
        here = self.context.notated(f"θ = {vector(outcome.points[k])}")
        if outcome.run.stop and k == outcome.last:
            is_short = self.context.selected.result.config.method.is_built_in  # the sentence below has it whole
            return f"{here}: {outcome.sentence}" if is_short else here
        if outcome.is_within_rounding(k):
            return self.context.notated("θ is at the minimum, to within rounding")
        update = outcome.run.update(k)
        if update is None:
            return here
        if update.info and update.info.trials and update.info.alpha == 0:
            return self.context.notated(f"t = 0: the ball stays at {vector(update.point)}")
        result = self.context.selected.result
        prox = prox_part(result.config.method, self.problem)
        for text in step_wordings(update, self._legend, result.telling_alphas, prox.label if prox else ""):
            if width_of(text, SMALL) <= self.box.width - 1.5 * _PAD:
                break
        return text

    @cached_property
    def _error_ratios(self) -> Array:
        return error_ratios(self.context.selected.result.outcome)

    def _ratios(self, k: int, middle: float) -> list[Mark]:
        """As many as fit of those up to this step's, which is in bold."""
        ball, left = self.context.selected, self.box.left + _PAD
        if not ball.result.config.method.is_superlinear:
            return []
        *earlier, latest = [number(each, 2) for each in self._error_ratios[: k + 1][-_MOST_RATIOS:]] or ["–"]
        name, last = self.context.notated("distance e_{k+1}/e_{k}:"), plain(latest, LABEL, bold=True)
        wordings = (rich("  ".join([name, *earlier[skipped:], ""])) for skipped in range(len(earlier) + 1))
        for before in wordings:
            if before.width + last.width <= self.box.width - 2 * _PAD:
                break
        return [before.at(left, middle, self.theme.quiet), last.at(left + before.width, middle, ball.style.ink)]

    def _lit_piece(self, moment: Moment) -> Piece | None:
        beats = [] if moment.beat is None else self.context.selected.result.beats(moment.readout_step)
        if not beats:
            return None
        piece = beats[min(moment.beat or 0, len(beats) - 1)].piece
        return _LIT_BY.get(piece, piece)

    def marks(self, moment: Moment) -> list[Mark]:
        ball, box, k = self.context.selected, self.box, moment.readout_step
        counter = f", step {min(k, ball.result.outcome.last):,}"
        room = box.width - 2 * _PAD - rich(self._rates).width - 8
        name = plain(ball.label, LABEL, True, max(30, room - width_of(counter, LABEL, True)))
        heading = plain(name.runs[0].text + counter, LABEL, True, room + 4)
        numbers = plain(self._numbers(k), SMALL, room=box.width - 1.5 * _PAD)
        middle = box.top + 74 + _RULE_LINE * (len(self._rule_lines) - 1)
        return [
            self._background,
            *self._rule(self._lit_piece(moment)),
            heading.at(box.left + _PAD, box.top + 18, ball.style.ink),
            numbers.at(box.left + _PAD, middle, self.theme.ink),
            *self._ratios(k, middle + _RATIO_LINE),
        ]
