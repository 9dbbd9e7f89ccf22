"""Turns marks into pixels, redoing only what differs from the last frame."""

import math
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from PySide6.QtGui import QColor, QImage, QPainter

from ballbowl_gui.drawing.marks import Box, Growing, Mark
from ballbowl_gui.jobs import Work

Pixels = tuple[int, int, int, int]
"""Left, top, right and bottom, the last two excluded."""
_STRIDE = 128
_SNAPSHOT_EVERY = 0.04
"""Seconds of drawing, so that going back in a long run never costs much more than this."""
_SNAPSHOT_BYTES = 10_000_000


@dataclass(slots=True, eq=False)
class _Layer:
    image: QImage
    step: int = 0
    effort: float = 0.0
    snapshots: list[tuple[int, float, QImage]] = field(default_factory=list)


def _merged(rectangles: list[Pixels]) -> list[Pixels]:
    """Joins any two whose common box wastes little, since each costs a pass over the marks."""
    kept: list[Pixels] = []
    for left, top, right, bottom in rectangles:
        for index in range(len(kept) - 1, -1, -1):
            l, t, r, b = kept[index]
            if l - 16 < right and left - 16 < r and t - 16 < bottom and top - 16 < b:
                union = min(l, left), min(t, top), max(r, right), max(b, bottom)
                apart = (r - l) * (b - t) + (right - left) * (bottom - top)
                if (union[2] - union[0]) * (union[3] - union[1]) <= apart + 6_000:
                    left, top, right, bottom = union
                    del kept[index]
        kept.append((left, top, right, bottom))
    return kept


class Compositor:
    """`frame` always equals what a new compositor would draw from the same marks, unless `lagging`."""

    def __init__(self, width: int, height: int, scale: float, paper: str) -> None:
        self.frame = QImage(width, height, QImage.Format.Format_RGB32)
        self.scale, self.paper = scale, paper
        self.lagging = False
        self._layers: dict[Hashable, _Layer] = {}
        self._shown: dict[tuple[_Layer, int, int], Pixels] | None = None

    def show(self, marks: list[Mark], patience: float = math.inf) -> list[Pixels]:
        """Returns the parts of the frame that changed. A long trail stops short after `patience` seconds."""
        scale, known, before = self.scale, self._layers, self._shown
        self._layers, self._shown, self.lagging = {}, {}, False
        dirty: list[Pixels] = []
        placed = []
        for mark in marks:
            x, y = round(mark.box.left * scale), round(mark.box.top * scale)
            layer = known.get(mark.key) or self._layers.get(mark.key) or self._rasterised(mark, x, y)
            self._layers[mark.key] = layer
            image = layer.image
            reach = x + image.width()
            area = (x, y, reach if mark.reveal is None else min(reach, round(mark.reveal * scale)), y + image.height())
            if mark.growth and layer.step != mark.growth[1]:
                dirty += self._grow(layer, area, *mark.growth, time.perf_counter() + patience)
            identity = (layer, x, y)
            old = before.pop(identity, None) if before else None
            if old is None:
                dirty.append(area)
            elif old[2] != area[2]:
                dirty.append((min(old[2], area[2]), y, max(old[2], area[2]), area[3]))
            self._shown[identity] = area
            placed.append((layer.image, *area))
        whole = (0, 0, self.frame.width(), self.frame.height())
        dirty = [whole] if before is None else _merged([r for r in (*dirty, *before.values()) if r[2] > r[0]])
        self._paint(placed, dirty)
        return dirty

    def showing(self, marks: list[Mark]) -> Work[list[Pixels]]:
        """`show`, as work that goes on until nothing lags."""
        changed = self.show(marks, 0.02)
        while self.lagging:
            yield 0.0
            changed = _merged(changed + self.show(marks, 0.02))
        return changed

    def _paint(self, placed: list[tuple[QImage, int, int, int, int]], dirty: list[Pixels]) -> None:
        paper = QColor(self.paper)
        with QPainter(self.frame) as painter:
            for left, top, right, bottom in dirty:
                painter.fillRect(left, top, right - left, bottom - top, paper)
                for image, x, y, r, b in placed:
                    if x < right and left < r and y < bottom and top < b and x < r:
                        l, t = max(left, x), max(top, y)
                        painter.drawImage(l, t, image, l - x, t - y, min(right, r) - l, min(bottom, b) - t)

    @contextmanager
    def _painting(self, image: QImage, x: float, y: float) -> Iterator[QPainter]:
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-x, -y)
            painter.scale(self.scale, self.scale)
            yield painter

    def _rasterised(self, mark: Mark, x: float, y: float) -> _Layer:
        box, scale = mark.box, self.scale
        width, height = (max(1, round(length * scale + 1e-4)) for length in (box.width, box.height))
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        if not mark.growth:
            with self._painting(image, *((0, 0) if mark.movable else (x, y))) as painter:
                mark.draw(painter)
        return _Layer(image)

    def _grow(self, layer: _Layer, area: Pixels, picture: Growing, goal: int, deadline: float) -> list[Pixels]:
        dirty = []
        earlier = [each for each in layer.snapshots if each[0] <= goal]
        if goal < layer.step or (earlier and earlier[-1][0] > layer.step):
            layer.step, layer.effort = earlier[-1][:2] if earlier else (0, 0.0)
            if earlier:
                layer.image = earlier[-1][2].copy()
            else:
                layer.image.fill(0)
            dirty.append(area)
        while layer.step < goal:
            began, last = time.perf_counter(), min(goal, layer.step + _STRIDE)
            with self._painting(layer.image, *area[:2]) as painter:
                inked = picture.draw_steps(painter, layer.step, last)
            now = time.perf_counter()
            layer.step, layer.effort = last, layer.effort + now - began
            dirty += [self._pixels(inked)] if inked else []
            self._remember(layer)
            if now > deadline:
                break
        self.lagging |= layer.step < goal
        return dirty

    def _remember(self, layer: _Layer) -> None:
        snapshots = layer.snapshots
        step, effort = snapshots[-1][:2] if snapshots else (0, 0.0)
        room = _SNAPSHOT_BYTES // layer.image.sizeInBytes()
        if room and layer.step > step and layer.effort - effort > _SNAPSHOT_EVERY:
            snapshots.append((layer.step, layer.effort, layer.image.copy()))
            if len(snapshots) > room:
                efforts = [0.0, *(each[1] for each in snapshots)]
                del snapshots[min(range(room), key=lambda i: efforts[i + 2] - efforts[i])]

    def _pixels(self, box: Box) -> Pixels:
        left, top, right, bottom = (edge * self.scale for edge in box)
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
