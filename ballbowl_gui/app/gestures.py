"""Turns clicks, drags, the wheel and pinches on the stage into new scenes.

A spot is a position in the figure's units, and a point is one on the surface.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QGestureEvent, QPinchGesture

from ballbowl_gui.app.document import Document
from ballbowl_gui.app.frame_loop import FrameLoop
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.stage import Stage
from ballbowl_gui.app.surface_editor import SurfaceEditor
from ballbowl_gui.drawing.context import Drag
from ballbowl_gui.drawing.surface.panel import HANDLE, Start, SurfacePanel
from ballbowl_gui.drawing.surface.relief import Relief
from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.penalty import RADIUS
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model import studies
from ballbowl_gui.model.edits import with_start_pointed_at
from ballbowl_gui.model.penalty_edits import dragging_edge
from ballbowl_gui.model.scene import ELEVATION, ZOOM, Scene

_CLICK_SLACK = 4
"""A press that moves no further than this is a click."""
_HANDLE_SLACK = 4
"""How far outside the start's handle it can still be grabbed."""
_SMALLEST_SET = 4
"""A constraint can be dragged down to this half-width, and no further."""
_AZIMUTH_DEGREES, _ELEVATION_DEGREES = 0.4, 0.3
"""For each unit dragged."""
_ZOOM_PER_NOTCH = 1.2
_ANGLE_PER_NOTCH = 120
"""Of an ordinary wheel, in Qt's eighths of a degree."""
_MOST_NOTCHES = 10
"""In one event, so that a flick of a free wheel doesn't lose the picture."""
_WHEEL_PAUSE_SECONDS = 0.6
"""Turns of the wheel closer together than this are one edit."""


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _rounded_point(point: Point, region: Region) -> Point:
    """Rounded to well under a pixel, so that the start reads and saves tidily."""
    x, y = point
    return _rounded(x, region.right - region.left), _rounded(y, region.top - region.bottom)


def _rounded(value: float, span: float) -> float:
    decimals = 3 - math.floor(math.log10(span / 2))
    return round(float(value), decimals) + 0.0  # adding zero turns −0.0 into 0.0


def _resizing_cursor(panel: SurfacePanel, spot: Point) -> Qt.CursorShape:
    """A double arrow that points away from the set's centre."""
    shapes, (x, y) = Qt.CursorShape, panel.view.spot(0.0, 0.0)
    by_bearing = shapes.SizeHorCursor, shapes.SizeFDiagCursor, shapes.SizeVerCursor, shapes.SizeBDiagCursor
    bearing = 0.0 if panel.landscape.plane.is_line else math.atan2(spot[1] - y, spot[0] - x)
    return by_bearing[round(4 * bearing / math.pi) % 4]


class Gestures(QObject):
    """Watches the stage's pointer events. Each drag, or run of wheel turns, is one edit."""

    def __init__(
        self, stage: Stage, document: Document, player: Player, frame_loop: FrameLoop, editor: SurfaceEditor
    ) -> None:
        super().__init__(stage)
        self._stage, self._document, self._player = stage, document, player
        self._frame_loop, self._editor = frame_loop, editor
        self._drag: Drag | None = None
        self._resize: Callable[[float, float], None] | None = None
        """A drag of the constraint's edge. Each move makes a new surface, which goes through the editor."""
        self._click_spot: Point | None = None
        """Until the pointer moves away from here, the press may be a click on the surface."""
        self._gesture = object()
        self._expected_scene: Scene | None = None
        """The scene as this gesture last left it."""
        self._moves_start = False
        self._last_zoom_time = -math.inf
        stage.setMouseTracking(True)
        stage.grabGesture(Qt.GestureType.PinchGesture)
        stage.installEventFilter(self)
        document.changed.connect(self._drop_stale_drag)

    def _drop_stale_drag(self) -> None:
        """Ends a drag if something else, such as a key, has changed the scene that it was editing."""
        if self._drag and self._document.scene is not self._expected_scene:
            self._end_drag()
        if self._resize and self._document.gesture is not self._gesture:
            self._end_drag()

    def _end_drag(self) -> None:
        self._drag = self._resize = self._click_spot = None
        self._player.shows_whole_run = False

    def _spot(self, position: QPointF) -> Point:
        return position.x() / self._stage.scale, position.y() / self._stage.scale

    def _surface_at(self, spot: Point) -> SurfacePanel | None:
        panel = self._stage.figure.surface if self._stage.figure else None
        return panel if panel and panel.view.box.holds(*spot) else None

    def _edit(self, scene: Scene) -> None:
        self._expected_scene = scene
        self._document.edit(scene, self._gesture)
        self._expected_scene = self._document.scene

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent) and not self._stage.blank:
            spot, left = self._spot(event.position()), event.button() == Qt.MouseButton.LeftButton
            if kind == QEvent.Type.MouseMove:
                self._move(spot)
            elif left and kind == QEvent.Type.MouseButtonRelease:
                self._release(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            elif left:
                self._press(spot)
        elif isinstance(event, QWheelEvent):
            notches = _clamped(event.angleDelta().y() / _ANGLE_PER_NOTCH, -_MOST_NOTCHES, _MOST_NOTCHES)
            self._zoom(self._spot(event.position()), _ZOOM_PER_NOTCH**notches)
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(self._spot(event.position()), 1 + event.value())
            return True
        elif isinstance(event, QGestureEvent):
            pinch = event.gesture(Qt.GestureType.PinchGesture)
            if isinstance(pinch, QPinchGesture):
                self._zoom(self._spot(self._stage.mapFromGlobal(pinch.centerPoint())), pinch.scaleFactor())
        elif kind == QEvent.Type.Leave and self._stage.hover:
            self._stage.hover = None
            self._frame_loop.wake()
        return False

    def _start_at(self, spot: Point) -> Start | None:
        panel = self._surface_at(spot)
        if not panel:
            return None
        return next((start for start in panel.starts if math.dist(start.spot, spot) <= HANDLE + _HANDLE_SLACK), None)

    def _is_on_edge(self, spot: Point) -> bool:
        panel = self._surface_at(spot)
        if not (panel and panel.feasible_set):
            return False
        return bool(panel.handle and panel.handle.knob.holds(*spot)) or panel.feasible_set.is_on_edge(spot)

    def _panel_drag(self, spot: Point) -> Drag | None:
        """The drag that a side panel offers here, such as moving the target."""
        panels = self._stage.figure.panels.values() if self._stage.figure else ()
        for panel in panels:
            if panel.box.holds(*spot) and (drag := panel.grab(*spot)):
                return drag
        return None

    def _press(self, spot: Point) -> None:
        if not self._stage.figure or self._stage.figure.simulation.scene is not self._document.scene:
            self._frame_loop.tick()  # act on the picture of the scene as it is now
        self._gesture = object()
        self._expected_scene = self._document.scene
        self._stage.hover = None
        panel, start = self._surface_at(spot), self._start_at(spot)
        self._click_spot = spot if panel else None
        self._moves_start = start is not None
        if panel and start:
            self._drag = self._move_start(panel, start, spot)
        elif panel and self._is_on_edge(spot):
            self._resize = self._move_edge(panel, spot)
        elif panel:
            self._drag = self._orbit(spot) if isinstance(panel.view, Relief) else self._pan(panel, spot)
        elif drag := self._panel_drag(spot):
            self._drag = drag
            self._edit(drag(*spot))

    def _move_start(self, panel: SurfacePanel, start: Start, pressed: Point) -> Drag:
        def drag(x: float, y: float) -> Scene:
            box, scene = panel.view.box, self._document.scene
            x, y = x + start.spot[0] - pressed[0], y + start.spot[1] - pressed[1]
            point = panel.view.pick(_clamped(x, box.left + 1, box.right - 1), _clamped(y, box.top + 1, box.bottom - 1))
            return with_start_pointed_at(scene, start.owner, _rounded_point(point, panel.region)) if point else scene

        return drag

    def _move_edge(self, panel: SurfacePanel, pressed: Point) -> Callable[[float, float], None]:
        feasible, view = panel.feasible_set, panel.view
        assert feasible
        first, grabbed = feasible.constraint, view.pick(*pressed)
        offset = first.radius - feasible.size_at(grabbed) if grabbed else 0.0
        smallest = min(_SMALLEST_SET / max(view.zoom), first.radius)

        def resize(x: float, y: float) -> None:
            box = view.box
            point = view.pick(_clamped(x, box.left + 1, box.right - 1), _clamped(y, box.top + 1, box.bottom - 1))
            if not point:
                return
            radius = max(feasible.size_at(point) + offset, smallest)
            digits = max(2, math.ceil(math.log10(radius * max(view.zoom))) + 1)  # to under a pixel
            with suppress(InputError):  # as far as a lesson could say
                constraint = type(first)(RADIUS.checked(rounded(radius, digits)))
                self._editor.edit(partial(dragging_edge, constraint=constraint), self._gesture)

        return resize

    def _pan(self, panel: SurfacePanel, pressed: Point) -> Drag:
        scene = self._document.scene
        x_scale, y_scale = panel.view.zoom

        def drag(x: float, y: float) -> Scene:
            dx, dy = (pressed[0] - x) / x_scale, (y - pressed[1]) / y_scale
            left, right, bottom, top = scene.region
            with suppress(InputError):  # as far as can be drawn
                return replace(scene, view=Region(left + dx, right + dx, bottom + dy, top + dy).checked())
            return scene

        return drag

    def _orbit(self, pressed: Point) -> Drag:
        scene = self._document.scene

        def drag(x: float, y: float) -> Scene:
            azimuth = scene.azimuth + _AZIMUTH_DEGREES * (x - pressed[0])
            elevation = scene.elevation + _ELEVATION_DEGREES * (y - pressed[1])
            return replace(
                scene,
                azimuth=round((azimuth + 180) % 360 - 180, 1),
                elevation=round(_clamped(elevation, ELEVATION.low, ELEVATION.high), 1),
            )

        return drag

    def _move(self, spot: Point) -> None:
        if not (self._drag or self._resize):
            self._hover(spot)
        elif not self._click_spot or math.dist(spot, self._click_spot) > _CLICK_SLACK:
            self._click_spot = None
            self._player.shows_whole_run = self._moves_start
            if self._resize:
                self._resize(*spot)
            elif self._drag:
                self._edit(self._drag(*spot))

    def _hover(self, spot: Point) -> None:
        panel = self._surface_at(spot)
        if self._start_at(spot):
            cursor = Qt.CursorShape.OpenHandCursor
        elif panel and self._is_on_edge(spot):
            cursor = _resizing_cursor(panel, spot)
        elif panel:
            cursor = Qt.CursorShape.CrossCursor
        elif self._panel_drag(spot):
            cursor = Qt.CursorShape.PointingHandCursor
        else:
            cursor = Qt.CursorShape.ArrowCursor
        if cursor != self._stage.cursor().shape():
            self._stage.setCursor(cursor)
        if panel or self._stage.hover:
            self._stage.hover = spot if panel else None
            if self._frame_loop.is_idle:
                self._frame_loop.wake()

    def _release(self, shift: bool) -> None:
        has_set_start = False
        if self._click_spot and (shift or not self._moves_start):
            has_set_start = self._click(self._click_spot, shift)
        if has_set_start or (self._drag and self._moves_start):
            self._player.replay()
        self._end_drag()
        self._document.end_gesture()

    def _click(self, spot: Point, shift: bool) -> bool:
        """Puts a start here. Returns False if the click missed the surface."""
        panel, scene = self._surface_at(spot), self._document.scene
        point = panel.view.pick(*spot) if panel else None
        if not (panel and point):
            return False
        shows_basins = "basins" in scene.show
        if shows_basins:  # a basin's colour is that of its cell's centre, so that is where the ball drops
            point = studies.basin_centre(self._player.simulation, panel.region, point)
        else:
            point = _rounded_point(point, panel.region)
        # The shared start is no use if no ball has it, or if the basins are those of a ball with its own.
        is_shared_start_idle = all(ball.start for ball in scene.balls) or (shows_basins and bool(scene.ball.start))
        owner = scene.selected if shift or is_shared_start_idle else None
        self._edit(with_start_pointed_at(scene, owner, point))
        return True

    def _zoom(self, spot: Point, factor: float) -> None:
        panel, scene, now = self._surface_at(spot), self._document.scene, self._player.clock()
        if not panel or self._drag or self._resize or not factor > 0:
            return
        if now - self._last_zoom_time > _WHEEL_PAUSE_SECONDS:
            self._gesture = object()
        self._last_zoom_time = now
        if "3d" in scene.show:
            self._edit(replace(scene, zoom=round(_clamped(scene.zoom * factor, ZOOM.low, ZOOM.high), 3)))
            return
        with suppress(InputError):  # as far in or out as can be drawn
            region = scene.region.scaled(1 / factor, panel.view.axes.values_at(*spot))
            self._edit(replace(scene, view=region.checked()))
