"""The band in the Timeline, Dope Sheet and NLA editors: actions above their moves.

Its shapes are built once for each revision, in source frames, and a matrix puts them in place. A
redraw does work only for the few segments that are wide enough to show a name.
"""

from dataclasses import dataclass

import blf
import gpu
import numpy as np
from bpy.types import Context, Region
from gpu.types import GPUBatch
from gpu_extras.batch import batch_for_shader

from ...core import Curve
from ...core.drawing import Colour, ink_on
from ...core.numeric import Floats
from ...core.values import LevelCorrections, Segments
from ..state.store import Segmented
from .look import look_of

# In pixels at an interface scale of 1.
_MARKERS, _SCRUBBER, _SCROLLBAR = 42, 23, 16
_CHOSEN_ROW, _OTHER_ROW, _CURVE_ROW = 20, 15, 36
_NAMED_WIDTH, _DIVIDED_WIDTH, _FLAG, _PADDING = 26, 4, 5, 5

_TIGHTEST = 0.7
_EXCLUDED_ALPHA = 0.25
_BLACK, _WHITE = (0.0, 0.0, 0.0, 0.85), (1.0, 1.0, 1.0, 1.0)
_FONT = 0


@dataclass(frozen=True, eq=False)
class _Row:
    """One level. Its batches run from 0 to 1 in y."""

    bounds: Floats
    texts: list[tuple[str, Colour]]
    boxes: GPUBatch
    cuts: GPUBatch


@dataclass(frozen=True, eq=False)
class _Shapes:
    revision: str
    actions: _Row
    moves: _Row
    doubtful: Floats
    curve: GPUBatch | None


@dataclass(frozen=True)
class _Strip:
    """Where a row is drawn: source frame f lies at pixel `origin + stretch * f`."""

    origin: float
    stretch: float
    bottom: float
    height: float
    width: int
    scale: float

    def pixels(self, source_frames: Floats) -> Floats:
        return self.origin + self.stretch * source_frames

    def draw(self, batch: GPUBatch, colour: tuple[float, ...] | None = None) -> None:
        with gpu.matrix.push_pop():
            gpu.matrix.translate((self.origin, self.bottom))
            gpu.matrix.scale((self.stretch, self.height))
            batch.draw(_shader(colour))


_latest: list[_Shapes] = []


def draw(segmented: Segmented, context: Context) -> None:
    shapes, region, scale = (
        _shapes_of(segmented),
        context.region,
        context.preferences.system.ui_scale,
    )
    by_actions = segmented.segmentation.level == "actions"
    rows = [(shapes.moves, not by_actions), (shapes.actions, by_actions)]
    marked = context.space_data.show_markers and context.scene.timeline_markers
    top, bottom = region.height - _SCRUBBER * scale, (_MARKERS if marked else _SCROLLBAR) * scale
    squeeze = min((top - bottom) / (_CHOSEN_ROW + _OTHER_ROW), scale)
    is_low = squeeze < _TIGHTEST * scale
    if is_low:  # There is room for the chosen level only.
        rows, squeeze = [row for row in rows if row[1]], _TIGHTEST * scale
        bottom = min(bottom, top - _CHOSEN_ROW * squeeze)
    heights = [round((_CHOSEN_ROW if chosen else _OTHER_ROW) * squeeze) for _, chosen in rows]
    curve_bottom = bottom + sum(heights) + 2
    if context.area.type == "NLA_EDITOR":  # Its top rows hold no strips; its bottom ones may.
        bottom = top - sum(heights)
        curve_bottom = bottom - _CURVE_ROW * scale - 2
    origin, stretch = _to_pixels(segmented, region)

    gpu.state.blend_set("ALPHA")
    for (row, chosen), height in zip(rows, heights, strict=True):
        strip = _Strip(origin, stretch, round(bottom), height - 1, region.width, scale)
        _draw_row(row, strip, context)
        if chosen:
            index = segmented.index_at(context.scene.frame_current)
            _draw_outline(row.bounds[index : index + 2], strip)
            _draw_flags(shapes.doubtful, strip)
        bottom += height
    if shapes.curve and context.scene.takecut.show_curve and not is_low:
        strip = _Strip(origin, stretch, curve_bottom, _CURVE_ROW * scale, region.width, scale)
        strip.draw(shapes.curve, (*context.preferences.themes[0].view_3d.object_active, 1.0))
    gpu.state.blend_set("NONE")


def forget() -> None:
    """Free the batches while there is still a GPU context to free them in."""
    _latest.clear()


def _to_pixels(segmented: Segmented, region: Region) -> tuple[float, float]:
    left, right = (region.view2d.region_to_view(x, 0)[0] for x in (0, region.width))
    clock, pixels_a_frame = segmented.clock, region.width / (right - left)
    return (clock.scene_frame(0) - left) * pixels_a_frame, clock.step * pixels_a_frame


def _shader(colour: tuple[float, ...] | None) -> gpu.types.GPUShader:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR" if colour else "FLAT_COLOR")
    if colour:
        shader.uniform_float("color", colour)
    return shader


def _batch(kind: str, x: Floats, y: Floats, **colours: Floats) -> GPUBatch:
    points = np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2).astype(np.float32)
    return batch_for_shader(_shader(None if colours else _WHITE), kind, {"pos": points, **colours})


def _draw_row(row: _Row, strip: _Strip, context: Context) -> None:
    strip.draw(row.boxes)
    x = strip.pixels(row.bounds)
    if abs(x[-1] - x[0]) > _DIVIDED_WIDTH * len(x):
        strip.draw(row.cuts, _BLACK)
    points = context.preferences.ui_styles[0].widget.points * strip.scale
    size = min(points, 0.8 * strip.height)
    if size < 0.6 * points:
        return
    x = np.clip(x, 0, strip.width)
    padding, baseline = _PADDING * strip.scale, round(strip.bottom + strip.height / 2 - 0.36 * size)
    blf.size(_FONT, size)
    blf.enable(_FONT, blf.CLIPPING)
    for index in np.flatnonzero(np.abs(np.diff(x)) > _NAMED_WIDTH * strip.scale).tolist():
        left, right = sorted(x[index : index + 2].tolist())
        text, ink = row.texts[index]
        blf.clipping(_FONT, left, -1e4, right - 2, 1e4)
        blf.color(_FONT, *ink, 1)
        blf.position(_FONT, round(left + padding), baseline, 0)
        blf.draw(_FONT, text)
    blf.disable(_FONT, blf.CLIPPING)
    gpu.state.blend_set("ALPHA")  # Drawing text turns it off.


def _draw_outline(bounds: Floats, strip: _Strip) -> None:
    x = np.clip(strip.pixels(bounds), -2, strip.width + 2)[[0, 1, 1, 0, 0]]
    y = strip.bottom + 0.5 + (strip.height - 1) * np.array([0.0, 0, 1, 1, 0])
    _batch("LINE_STRIP", x, y).draw(_shader(_WHITE))


def _draw_flags(doubtful: Floats, strip: _Strip) -> None:
    """A notch of black and white, which shows on any class's colour and to any eye."""
    x = strip.pixels(doubtful)
    x = x[(x >= 0) & (x <= strip.width), None]
    for colour, size in ((_BLACK, _FLAG + 2), (_WHITE, _FLAG)) if len(x) else ():
        across, down = size * strip.scale * np.array([[-1.0, 1, 0], [0, 0, 1.4]])
        _batch("TRIS", x + across, strip.bottom + strip.height - down).draw(_shader(colour))


def _shapes_of(segmented: Segmented) -> _Shapes:
    if not _latest or _latest[0].revision != segmented.revision:
        found, look = segmented.segmentation, look_of(segmented)
        actions, moves = (
            _row(
                getattr(found, level),
                getattr(found.corrections, level),
                look.names if level == found.level else (),
                look.colours,
            )
            for level in ("actions", "moves")
        )
        curve = _curve(found.curves["warp"]) if "warp" in found.curves else None
        doubtful = np.array([found.segments[index].start for index in found.doubtful], float)
        _latest[:] = [_Shapes(segmented.revision, actions, moves, doubtful, curve)]
    return _latest[0]


def _row(
    segments: Segments,
    corrections: LevelCorrections,
    names: tuple[str, ...],
    colours: dict[str, Colour],
) -> _Row:
    bounds = np.array([*(segment.start for segment in segments), segments[-1].end], np.float64)
    inks = {label: ink_on(colour) for label, colour in colours.items()}
    texts = [
        (name, (0.7, 0.7, 0.7) if corrections.excludes(segment) else inks[segment.label])
        for name, segment in zip(names or [s.label for s in segments], segments, strict=True)
    ]
    fills = np.array(
        [(*colours[s.label], _EXCLUDED_ALPHA if corrections.excludes(s) else 1) for s in segments],
        np.float32,
    )
    corners = np.arange(len(segments))[:, None] + [0, 1, 1, 0, 1, 0]
    heights = np.array([0.0, 0, 1, 0, 1, 1])
    boxes = _batch("TRIS", bounds[corners], heights, color=np.repeat(fills, 6, axis=0))
    cuts = _batch("LINES", bounds[:, None], np.array([0.0, 1]))
    return _Row(bounds, texts, boxes, cuts)


def _curve(curve: Curve) -> GPUBatch:
    values = curve.values[:, 0]
    return _batch(
        "LINE_STRIP", curve.source_frames, (values - values.min()) / (np.ptp(values) or 1)
    )
