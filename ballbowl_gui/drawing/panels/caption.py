"""The scene's title and caption, or the walk-through's sentence. Long ones take more room, and then smaller type."""

from functools import cached_property
from typing import NamedTuple

from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.context import Moment, Panel, RenderContext, RenderOptions
from ballbowl_gui.drawing.inline_maths import latex_in
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.paragraph import Paragraph, paragraph
from ballbowl_gui.drawing.text import LABEL, SMALL, plain
from ballbowl_gui.errors import InputError, quoted
from ballbowl_gui.jobs import Work
from ballbowl_gui.model.scene import Scene

HINT = "Click to choose the start, or drag it. Space pauses; ? lists the keys."
PRESENTING_SIZE = 19
_USUAL_SIZE = 15
_LEAST_IN_WINDOW, _LEAST_IN_EXPORT = 11, 9
"""An export is read from nearer by, and 9 is still 17 pixels at 1920×1080."""
SHORT_SHARE, _LONG_SHARE, _MOST_SHARE = 1 / 3, 0.4, 0.5
"""Of the figure's height: what words may take under the surface alone, before their type shrinks, and at most."""
_TITLE_LARGER = 3
_TITLE_PADDING = 0.13
"""As a share of the title's size."""
_BEAT_LINES = 2
_COUNTER_WIDTH = 190
_RAGGED_EDGE = 12
"""Room for a hanging full stop or an ellipsis."""


class Words(NamedTuple):
    """A scene's title, caption and prompt, wrapped to a width."""

    title: Paragraph
    body: tuple[Paragraph, ...]
    has_title_row: bool
    """It may be needed for the counter or the walk-through, though the scene has no title."""
    least_body_height: float
    """Room for a walk-through's sentence, so that the plots hold still when it starts."""

    @property
    def title_height(self) -> float:
        if not self.has_title_row:
            return 0
        return max(self.title.height, self.title.leading) + _TITLE_PADDING * self.title.size

    @property
    def height(self) -> float:
        return self.title_height + max(sum(each.height for each in self.body), self.least_body_height)


def _texts(scene: Scene, options: RenderOptions) -> list[str]:
    """The caption, and under it any prompt."""
    if options.presenting or not options.interactive:
        return [scene.caption]
    if scene.prompt:
        return [scene.caption, f"Try: {scene.prompt}"]
    return [scene.caption] if scene.title or scene.caption else ["", HINT]


def latex_of(scene: Scene, options: RenderOptions) -> list[str]:
    """What has to be typeset for the scene's words to show whole."""
    return latex_in(*_texts(scene, options)) if options.caption else []


def _full_size(options: RenderOptions) -> int:
    return PRESENTING_SIZE if options.presenting else _USUAL_SIZE


def _title(text: str, context: RenderContext, size: int, width: float, most_lines: int | None = None) -> Paragraph:
    room = width - (_COUNTER_WIDTH if context.options.presenting else _RAGGED_EDGE)
    larger = _TITLE_LARGER if size >= SMALL else 0
    return paragraph(text, size + larger, context.theme.ink, room, most_lines, bold=True)


def _words_at(size: int, context: RenderContext, width: float) -> Words:
    scene, options, theme = context.scene, context.options, context.theme
    body = tuple(
        paragraph(text, size, colour, width - _RAGGED_EDGE, maths=True)
        for text, colour in zip(_texts(scene, options), (theme.ink, theme.quiet), strict=False)
    )
    has_title_row = bool(scene.title or options.in_walkthrough or (options.presenting and options.interactive))
    has_walkthrough = options.in_walkthrough or scene.explain is not None
    least_body_height = _BEAT_LINES * body[0].leading if has_walkthrough else 0
    return Words(_title(scene.title, context, size, width), body, has_title_row, least_body_height)


def _cut_short(words: Words, height: float) -> Words:
    """Each part that loses lines ends in an ellipsis."""
    words = words._replace(title=words.title.within(height / 3))
    height -= words.title_height
    body: list[Paragraph] = []
    for index, each in enumerate(words.body):
        kept_for_later = sum(later.first_lines(1).height for later in words.body[index + 1 :])
        body.append(each.within(height - kept_for_later))
        height -= body[-1].height
    return words._replace(body=tuple(body))


def is_short(context: RenderContext, width: float) -> bool:
    """Whether the words fit this width at full size without cramping the plots."""
    return _words_at(_full_size(context.options), context, width).height <= SHORT_SHARE * context.options.height


def fitted_words(context: RenderContext, width: float) -> Words:
    """In the largest type that has room. What has none even so is cut short in a window, and refused in an export."""
    options = context.options
    least = _LEAST_IN_WINDOW if options.interactive else _LEAST_IN_EXPORT
    for size in range(_full_size(options), least - 1, -1):
        words = _words_at(size, context, width)
        if words.height <= (_LONG_SHARE if size > SMALL else _MOST_SHARE) * options.height:
            return words
    if options.interactive:
        return _cut_short(words, _MOST_SHARE * options.height)
    raise InputError(
        f"the title and caption that begin {quoted((context.scene.title or context.scene.caption)[:30])} are too long "
        "to fit this picture in legible type; shorten them, choose a taller size, or export without the caption"
    )


class Caption(Panel):
    """The scene's words, or the walk-through's, with a step counter when presenting."""

    def __init__(self, context: RenderContext, box: Box) -> None:
        super().__init__(context, box)
        self.words = fitted_words(context, box.width)

    def _mark(self, words: Words) -> Mark:
        box = self.box

        def draw(painter: QPainter) -> Work[None]:
            yield from words.title.drawing(painter, box.left, box.top + _TITLE_PADDING * words.title.size / 2)
            top = box.top + words.title_height
            for each in words.body:
                yield from each.drawing(painter, box.left, top)
                top += each.height

        return Mark((words, box), box.inset(-4, -4, -4, -10), draw)

    @cached_property
    def _scene_mark(self) -> Mark:
        return self._mark(self.words)

    def _beat_mark(self, title: str, sentence: str) -> Mark:
        """One sentence of the walk-through, in smaller type if that is what it takes to fit."""
        context, size, width = self.context, self.words.body[0].size, self.box.width
        for smaller in range(size, min(size, _LEAST_IN_WINDOW) - 1, -1):
            body = paragraph(context.notated(sentence), smaller, self.theme.ink, width - _RAGGED_EDGE)
            if len(body.lines) <= _BEAT_LINES:
                break
        body = body.first_lines(_BEAT_LINES)
        return self._mark(self.words._replace(title=_title(title, context, size, width, 1), body=(body,)))

    def marks(self, moment: Moment) -> list[Mark]:
        options, ball, box = self.context.options, self.context.selected, self.box
        beats = ball.result.beats(moment.step) if moment.beat is not None else []
        marks = [self._scene_mark]
        if beats:
            index = min(moment.beat or 0, len(beats) - 1)
            title = f"{ball.label}, step {moment.step:,} to {moment.step + 1:,}: part {index + 1} of {len(beats)}"
            marks = [self._beat_mark(title, beats[index].sentence)]
        if options.presenting and options.interactive:
            counter = self.context.notated(f"k = {moment.readout_step:,}")
            if options.place:
                counter += f"  ·  {options.place}"
            middle = box.top + (self.words.title.leading + _TITLE_PADDING * self.words.title.size) / 2
            marks.append(plain(counter, LABEL).at(box.right, middle, self.theme.quiet, 1))
        return marks
