"""The 3-D view, with no OpenGL: each column of the picture scans the surface from front to back."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.fast_paths import image_of
from ballbowl_gui.drawing.pixels import channels, packed
from ballbowl_gui.drawing.strokes import draw_segments, joined, pen
from ballbowl_gui.drawing.surface.basins import Tint
from ballbowl_gui.drawing.surface.contours import contours_of
from ballbowl_gui.drawing.surface.feasible_set import shade_of
from ballbowl_gui.drawing.surface.flat import Flat, Projected
from ballbowl_gui.drawing.theme import Theme, mixed
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array, FloatOrArray
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model.scene import Scene

_TALLNESS = 0.42
"""The highest point's height, as a share of the plot's shorter side."""
_PLINTH = 0.04
"""How far the walls go below the lowest point, as a share of that height."""
_STEEP_RATIO = 9
"""Heights are compressed if their whole range is this many times that of their lower half."""
_PIECE_LENGTH = 12
"""A segment is cut into pieces about this long, so that it lies on the surface."""
_MOST_COLUMNS = 1_400
"""A wider picture is stretched from this many, which bounds its cost."""
_SAMPLES_AT_ONCE = 50_000
"""Few enough to fit the processor's cache."""


class Camera(NamedTuple):
    """A parallel projection."""

    cos: float
    sin: float
    """Of the azimuth."""
    depth_rise: float
    height_rise: float
    """How far up the page a unit of depth goes, and a unit of height."""
    scale: float
    origin_row: float


class _Scan(NamedTuple):
    """Samples from the surface's front edge to its back, down each column of these arrays."""

    u: Array
    v: Array
    """Shares of the way across the region."""
    depth: Array
    rows: Array
    """Where each is drawn."""


class Terrain:
    """Heights from 0 to 1 on a grid over a region."""

    def __init__(self, values: Array, outside: Array | None = None) -> None:
        self.outside = outside
        """Where a constraint forbids, if there is one."""
        self.undefined = np.isnan(values)
        defined = values[~self.undefined]
        ranked = np.sort(defined[::7]) if len(defined) else np.zeros(1)
        low, foot, quarter, middle, high = ranked[(np.array([0, 0.02, 0.25, 0.5, 1]) * (len(ranked) - 1)).astype(int)]
        self.is_compressed = bool(high - low > _STEEP_RATIO * (middle - foot) > 0)
        heights = values if len(defined) else np.zeros_like(values)
        if self.is_compressed:
            linear_range = (quarter - foot) / 2 or middle - foot
            heights = np.arcsinh((values - foot) / linear_range)
        heights = (heights - np.nanmin(heights)) / (np.nanmax(heights) - np.nanmin(heights))
        self.heights = np.nan_to_num(heights).astype(np.float32)

    def at(self, u: FloatOrArray, v: FloatOrArray) -> FloatOrArray:
        """Interpolated, for shares u and v of the way across the region."""
        side, flat = len(self.heights), self.heights.ravel()
        x, y = (np.fmin(np.fmax(share * (side - 1), 0), side - 1.001) for share in (u, v))
        column, row = np.floor(x), np.floor(y)
        index, across = (row * side + column).astype(np.intp), x - column
        near, far = flat[index], flat[index + side]
        near, far = near + (flat[index + 1] - near) * across, far + (flat[index + side + 1] - far) * across
        return near + (far - near) * (y - row)

    @cached_property
    def light(self) -> Array:
        """How much brighter than a level surface each point is, under a fixed lamp."""
        dv, du = np.gradient(self.heights * (_TALLNESS * len(self.heights)))
        return (0.5 * du - 0.25 * dv + 0.83) / np.sqrt(1 + du * du + dv * dv) - 0.83


@lru_cache(maxsize=2)
def _terrain_of(landscape: Landscape, region: Region, draft: bool) -> Terrain:
    values, constraint = contours_of(landscape, region, draft).values, landscape.problem.penalty.constraint
    if not constraint:
        return Terrain(values)
    xs, ys = region.axes(len(values))
    return Terrain(values, ~constraint.holds(landscape.plane.lift(xs[None, :], ys[:, None])))


@lru_cache(maxsize=2)
def _texture(terrain: Terrain, theme: Theme, tint: Tint | None) -> Array:
    """The lit colour of each point of the terrain."""
    low, high = channels(theme.surface_low), channels(mixed(theme.surface_high, theme.contour, 0.35))
    colours = low + (high - low) * np.sqrt(terrain.heights)[..., None]
    if tint:
        cells = np.arange(len(colours)) * len(tint.colours) // len(colours)
        colours = tint.colours[cells[:, None], cells]
    if terrain.outside is not None:
        shade = shade_of(theme)
        colours = colours + (channels(shade.name()) - colours) * shade.alphaF() * terrain.outside[..., None]
    lit = colours + terrain.light[..., None] * (0.3 * colours + 12)
    return packed(np.where(terrain.undefined[..., None], channels(theme.rule), lit))


@dataclass(frozen=True)
class Relief(Flat):
    """Parallel projection. At azimuth 0 and elevation 90° it is the flat view."""

    terrain: Terrain
    azimuth: float
    elevation: float
    magnify: float

    @cached_property
    def _camera(self) -> Camera:
        """It fits the whole surface into the box, and then magnifies it."""
        cos, sin = math.cos(math.radians(self.azimuth)), math.sin(math.radians(self.azimuth))
        width, height = self.box.width, self.box.height
        lean = math.sin(math.radians(self.elevation))
        lift = math.cos(math.radians(self.elevation)) * _TALLNESS * min(width, height)
        every = len(self.terrain.heights) // 16
        coarse = self.terrain.heights[::every, ::every]
        shares = np.linspace(-0.5, 0.5, len(coarse))
        depth = (shares * width * sin + shares[:, None] * height * cos) * lean
        low, high = depth.min() - _PLINTH * lift, (depth + coarse * lift).max()
        scale = self.magnify * min(width / (width * abs(cos) + height * abs(sin)), height / (high - low))
        return Camera(cos, sin, lean, lift, float(scale), float(self.box.centre[1] + scale * (low + high) / 2))

    def _turned(self, x: FloatOrArray, y: FloatOrArray) -> tuple[FloatOrArray, FloatOrArray, FloatOrArray]:
        """Across, depth and height."""
        cos, sin = self._camera.cos, self._camera.sin
        left, right, bottom, top = self.region
        u, v = (x - left) / (right - left), (y - bottom) / (top - bottom)
        east, north = (u - 0.5) * self.box.width, (v - 0.5) * self.box.height
        return east * cos - north * sin, east * sin + north * cos, self.terrain.at(u, v)

    def _row(self, depth: FloatOrArray, height: FloatOrArray) -> FloatOrArray:
        """The figure's y."""
        camera = self._camera
        return camera.origin_row - camera.scale * camera.depth_rise * depth - camera.scale * camera.height_rise * height

    def project(self, x: FloatOrArray, y: FloatOrArray) -> tuple[FloatOrArray, FloatOrArray]:
        across, depth, height = self._turned(x, y)
        return self.box.centre[0] + self._camera.scale * across, self._row(depth, height)

    def offset(self, dx: float, dy: float) -> Point:
        cos, sin, scale = self._camera.cos, self._camera.sin, self._camera.scale
        east, north = dx * self.zoom[0], dy * self.zoom[1]
        return scale * (east * cos - north * sin), -scale * self._camera.depth_rise * (east * sin + north * cos)

    def _scan(self, columns: Array, count: int) -> _Scan:
        """Takes `count` samples for each of these x of the figure."""
        cos, sin, scale = self._camera.cos, self._camera.sin, self._camera.scale
        across = (columns - self.box.centre[0]) / scale
        half = np.array([[self.box.width / 2], [self.box.height / 2]])
        slope, start = np.array([[sin + 1e-12], [cos + 1e-12]]), np.array([across * cos, -across * sin])
        crossings = np.array([(-half - start) / slope, (half - start) / slope])
        front, back = crossings.min(axis=0).max(axis=0), crossings.max(axis=0).min(axis=0)
        front = np.where(front < back, front, np.nan)
        depth = (front + (back - front) * np.linspace(0, 1, count)[:, None]).astype(np.float32)
        u = (depth * sin + start[0].astype(np.float32)) / self.box.width + 0.5
        v = (depth * cos + start[1].astype(np.float32)) / self.box.height + 0.5
        return _Scan(u, v, depth, self._row(depth, self.terrain.at(u, v)))

    @cached_property
    def _skyline(self) -> tuple[Array, Array]:
        """For each column, the depths of the front and back edges, and the highest row drawn up to each sample."""
        scan = self._scan(np.linspace(self.box.left, self.box.right, 200), 90)
        return scan.depth[[0, -1]], np.minimum.accumulate(scan.rows, axis=0)

    def hidden(self, x: FloatOrArray, y: FloatOrArray) -> Array:
        across, depth, height = self._turned(x, y)
        (front, back), skyline = self._skyline
        count, width = skyline.shape
        share = 0.5 + self._camera.scale * across / self.box.width
        column = np.rint(np.fmin(np.fmax(share, 0), 1) * (width - 1)).astype(np.intp)
        before = (depth - front[column]) / (back[column] - front[column]) * (count - 1) - 1
        sample = np.fmin(np.fmax(before, 0), count - 1).astype(np.intp)
        return (before > 0) & (self._row(depth, height) > skyline[sample, column] + 2)

    def project_segments(self, segments: Array) -> Projected:
        whole, owners = self.inside(segments)
        along = whole[:, 2:] - whole[:, :2]
        cuts = (np.hypot(*(along * self.zoom).T) // _PIECE_LENGTH).astype(int) + 1
        each = np.repeat(np.arange(len(whole)), cuts)
        part = np.arange(len(each)) - np.repeat(np.cumsum(cuts) - cuts, cuts)
        shares = (part[:, None] + (0, 1)) / cuts[each, None]
        x, y = (whole[each, axis, None] + shares * along[each, axis, None] for axis in (0, 1))
        drawn = np.empty((len(each), 4))
        drawn[:, ::2], drawn[:, 1::2] = self.project(x, y)
        return Projected(drawn, owners[each], self.hidden(x[:, 1], y[:, 1]))

    def pick(self, across: float, up: float) -> Point | None:
        u, v, _, rows = (part[:, 0].astype(float) for part in self._scan(np.array([across]), 2_000))
        (past,) = np.nonzero(rows <= up)
        if not self.box.holds(across, up) or not len(past) or past[0] == 0:
            return None
        pair = [past[0], past[0] - 1]
        axes = self.axes
        return axes.x.value(np.interp(up, rows[pair], u[pair])), axes.y.value(np.interp(up, rows[pair], v[pair]))

    def _strip(self, columns: Array, height: int, count: int, texture: Array, wall: Array) -> Array:
        """The pixels of some columns."""
        u, v, depth, rows = self._scan(columns, count)
        side, sky = len(texture) - 1, np.zeros(len(columns), np.uint32)
        cells = np.rint(np.fmax(v, 0) * side) * (side + 1) + np.rint(np.fmax(u, 0) * side)
        surface = texture.take(cells.astype(np.intp), mode="clip")
        facing = np.where((v[0] < 1e-4) | (v[0] > 1 - 1e-4), 1.04, 0.92)
        colours = np.vstack([sky, packed(wall * facing[:, None]), surface[1:], sky])
        # From the bottom up, each sample paints from the skyline so far to its own row.
        tops = np.minimum.accumulate(np.vstack([self._row(depth[0], np.full_like(depth[0], -_PLINTH)), rows]), axis=0)
        filled = np.fmin(np.fmax((self.box.bottom - tops) * (height / self.box.height), 0), height)
        runs: Array = np.diff((filled + 0.5).astype(np.intp), axis=0, prepend=0, append=height)
        return np.repeat(colours.T.ravel(), runs.T.ravel()).reshape(len(columns), height).T[::-1]

    def drawing_surface(self, painter: QPainter, theme: Theme, tint: Tint | None, draft: bool) -> Work[None]:
        density = 0.5 if draft else min(painter.deviceTransform().m11(), _MOST_COLUMNS / self.box.width)
        width, height = (max(2, round(length * density)) for length in (self.box.width, self.box.height))
        columns, count = self.box.left + (np.arange(width) + 0.5) * self.box.width / width, 130 if draft else 420
        texture, wall = _texture(self.terrain, theme, tint), channels(mixed(theme.surface_high, theme.contour, 0.25))
        pixels, stride = np.empty((height, width), np.uint32), _SAMPLES_AT_ONCE // count
        for strip in (slice(first, first + stride) for first in range(0, width, stride)):
            yield 0.0
            pixels[:, strip] = self._strip(columns[strip], height, count, texture, wall)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not draft)
        painter.drawImage(self.box.rect, image_of(pixels))

    def draw_rim(self, painter: QPainter, theme: Theme) -> None:
        """The surface's edge, where it can be seen."""
        left, right, bottom, top = self.region
        pieces, _, hidden = self.project_segments(
            joined(np.array([left, right, right, left, left]), np.array([bottom, bottom, top, top, bottom]))
        )
        draw_segments(painter, pieces[~hidden], pen(theme.contour, 1.4))

    def axis_ends(self) -> list[Point]:
        """Where to name θ₁ and θ₂: below the middle of the nearer edge along each."""
        cos, sin, scale = self._camera.cos, self._camera.sin, self._camera.scale
        spots = []
        for east, north in ((0, -math.copysign(0.56, cos)), (-math.copysign(0.56, sin), 0)):
            east, north = east * self.box.width, north * self.box.height
            row = self._row(east * sin + north * cos, -_PLINTH)
            spots.append((self.box.centre[0] + scale * (east * cos - north * sin), float(row)))
        return spots


def tilted(flat: Flat, scene: Scene, tilt: float, draft: bool) -> Relief:
    """The view that is this share of the way from the flat one to the scene's 3-D camera."""
    shortest_turn = (scene.azimuth + 180) % 360 - 180
    return Relief(
        flat.box,
        flat.region,
        _terrain_of(scene.landscape, flat.region, draft),
        azimuth=shortest_turn * tilt,
        elevation=90 + (scene.elevation - 90) * tilt,
        magnify=1 + (scene.zoom - 1) * tilt,
    )
