"""The scene's title and caption, or the walk-through's sentence."""

from functools import cached_property
from typing import NamedTuple

from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.marks import Mark
from ballbowl_gui.drawing.paragraph import Paragraph, paragraph
from ballbowl_gui.drawing.setting import Moment, Panel, Sitting
from ballbowl_gui.drawing.text import LABEL, plain
from ballbowl_gui.model.walkthrough import beats_of

HINT = "Click to choose the start, or drag it. Space pauses; ? lists the keys."
PRESENTING_SIZE = 19


class _Words(NamedTuple):
    title_size: int
    """0 if there is no title row."""
    paragraphs: list[Paragraph]

    @property
    def title_height(self) -> float:
        return 1.45 * self.title_size


def _words(sitting: Sitting, width: float) -> _Words:
    scene, setting, theme = sitting.scene, sitting.setting, sitting.theme
    size = PRESENTING_SIZE if setting.presenting else 15
    paragraphs = [paragraph(scene.caption, size, theme.ink, width - 12, 5, maths=True)]
    if setting.interactive and not setting.presenting:
        prompt = f"Try: {scene.prompt}" if scene.prompt else "" if scene.title or scene.caption else HINT
        paragraphs.append(paragraph(prompt, size, theme.quiet, width - 12, 2, maths=True))
    has_title = scene.title or setting.walking or (setting.presenting and setting.interactive)
    return _Words(size + 3 if has_title else 0, paragraphs)


def caption_height(sitting: Sitting, width: float) -> float:
    words = _words(sitting, width)
    body = sum(each.height for each in words.paragraphs)
    walks = sitting.setting.walking or sitting.scene.explain is not None
    return words.title_height + max(body, 2 * words.paragraphs[0].leading if walks else 0)


class Caption(Panel):
    @cached_property
    def _words(self) -> _Words:
        return _words(self.sitting, self.box.width)

    def _mark(self, title: str, paragraphs: list[Paragraph]) -> Mark:
        words, box = self._words, self.box
        heading = plain(title, words.title_size or LABEL, True, box.width - 190 * self.sitting.setting.presenting)

        def draw(painter: QPainter) -> None:
            heading.draw(painter, box.left, box.top + words.title_height / 2, self.theme.ink)
            top = box.top + words.title_height
            for each in paragraphs:
                each.draw(painter, box.left, top)
                top += each.height

        return Mark((heading, tuple(paragraphs), box), box.inset(-4, -4, -4, -10), draw)

    @cached_property
    def _standing(self) -> Mark:
        return self._mark(self.scene.title, self._words.paragraphs)

    def marks(self, moment: Moment) -> list[Mark]:
        setting, racer, box = self.sitting.setting, self.sitting.selected, self.box
        beats = beats_of(racer.result.outcome.run, moment.step) if moment.beat is not None else []
        marks = [self._standing]
        if beats:
            index, size = min(moment.beat or 0, len(beats) - 1), self._words.paragraphs[0].size
            sentence = paragraph(self.sitting.said(beats[index].sentence), size, self.theme.ink, box.width - 12, 2)
            title = f"{racer.label}, step {moment.step:,} to {moment.step + 1:,}: part {index + 1} of {len(beats)}"
            marks = [self._mark(title, [sentence])]
        if setting.presenting and setting.interactive:
            counter = self.sitting.said(f"k = {moment.readout_step:,}") + (setting.place and f"  ·  {setting.place}")
            marks.append(
                plain(counter, LABEL).at(box.right, box.top + self._words.title_height / 2, self.theme.quiet, 1)
            )
        return marks
