"""Keeps each segmentation with its action, so that it goes wherever the action goes.

A record holds two documents in core's JSON format. `current` has the segments, and is all that a
correction rewrites. `found` has the bulk, which only Segment changes: every Detail, and the curves.
It lies on a hidden text block, because on the action it would make undo copy all the keys.
"""

import os
from dataclasses import dataclass, replace
from functools import lru_cache

import bpy
from bpy.props import FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Action, PropertyGroup, Text

from ...core import formats
from ...core.values import Segmentation, TakecutError, index_at
from ..blender import versions
from .source import TakeSource
from .timing import Clock, Grid

VERSION = 1


class TakecutRecord(PropertyGroup):
    """On an action, in `takecut`: what is known of the take in one slot."""

    version: IntProperty()
    slot: IntProperty(description="The slot's handle")
    fps: FloatProperty(description="The capture rate, or 0 where it is not known for sure")
    found: PointerProperty(type=Text)
    found_id: StringProperty(description="Changes whenever `found` does")
    current: StringProperty()
    current_id: StringProperty(description="Changes whenever `current` does")
    grid: StringProperty(description="The take's first action frame, step and length")
    fingerprint: StringProperty(description="Of the keys that were segmented")


@dataclass(frozen=True)
class Segmented:
    """A take and its segmentation.

    Attributes:
        revision: Differs between any two states of any segmentation, so it can key a cache.
    """

    source: TakeSource
    segmentation: Segmentation
    grid: Grid
    fingerprint: str
    revision: str

    @property
    def clock(self) -> Clock:
        return self.source.clock(self.grid)

    def index_at(self, scene_frame: int) -> int:
        """Return the index of the segment under the playhead, or else of the nearest one."""

        frame = self.clock.under(scene_frame)
        inside = min(max(frame, self.segmentation.start), self.segmentation.end - 1)
        return index_at(self.segmentation.segments, inside)

    def scene_range(self, index: int) -> tuple[int, int]:
        segment = self.segmentation.segments[index]
        return self.clock.scene_range(segment.start, segment.end)


def load(source: TakeSource) -> Segmented | None:
    record = _record(source.action, source.slot)
    if record is None or not record.current_id or source.borrowed:
        return None
    found, current = _parsed(record.found_id), _parsed(record.current_id)
    if not current:
        if not found:
            found.append(
                formats.from_json(record.found["json"] if record.found else record.current)
            )
        bulk = {"details": found[0].details, "curves": found[0].curves}
        current.append(replace(formats.from_json(record.current), **bulk))  # type: ignore[arg-type]
    first, step, frames = record.grid.split()
    grid = Grid(float(first), float(step), int(frames))
    return Segmented(source, current[0], grid, record.fingerprint, record.current_id)


def require(source: TakeSource) -> Segmented:
    segmented = load(source)
    if segmented is None:
        raise TakecutError(f"'{source.action.name}' is not segmented yet")
    return segmented


def save(source: TakeSource, segmentation: Segmentation, grid: Grid, fingerprint: str) -> Segmented:
    """Store a new result. A rig that had no action is given an empty one to hold it."""
    source = source.with_own_action()
    record = _ensure_record(source)
    _drop_found(record)
    record.found, record.found_id = bpy.data.texts.new(".takecut"), new_id()
    record.found.use_fake_user = False
    record.found["json"] = formats.to_json(
        segmentation
    )  # Blender takes minutes to write a long line.
    record.grid, record.fingerprint = f"{grid.first} {grid.step} {grid.frames}", fingerprint
    if not segmentation.fps_guessed:
        record.fps = segmentation.fps
    _parsed(record.found_id).append(segmentation)
    return save_edit(source, segmentation)


def save_edit(source: TakeSource, segmentation: Segmentation) -> Segmented:
    """Store a correction of the stored result."""

    record = _ensure_record(source)
    record.current = formats.to_json(replace(segmentation, details={}, curves={}))
    record.current_id = new_id()
    _parsed(record.current_id).append(segmentation)
    return require(source)


def forget(source: TakeSource) -> None:
    """Drop the segmentation. A known capture rate stays, since nothing else records it."""
    record = _record(source.action, source.slot)
    if record is None:
        return
    fps = record.fps
    _drop_found(record)
    source.action.takecut.remove(list(source.action.takecut).index(record))
    if fps:
        set_capture_rate(source, fps)


def capture_rate(source: TakeSource) -> float | None:
    record = _record(source.action, source.slot)
    return round(float(record.fps), 3) if record and record.fps else None


def set_capture_rate(source: TakeSource, fps: float) -> None:
    _ensure_record(source).fps = fps


def new_id() -> str:
    return os.urandom(12).hex()


@lru_cache(maxsize=512)  # two for each take of a library
def _parsed(text_id: str) -> list[Segmentation]:
    """Return the cache entry for a stored text, empty until parsed. Panels load on each redraw."""
    return []


def _record(action: Action, slot: versions.Slot) -> TakecutRecord | None:
    for record in action.takecut:
        if record.version > VERSION:
            raise TakecutError(f"'{action.name}' was segmented by a newer Takecut: update it")
        if versions.slot_with(action, record.slot) == slot:
            return record  # type: ignore[no-any-return]
    return None


def _drop_found(record: TakecutRecord) -> None:
    text, record.found = record.found, None
    if text and not text.users:  # A copy of the action may share it.
        bpy.data.texts.remove(text)


def _ensure_record(source: TakeSource) -> TakecutRecord:
    record: TakecutRecord = _record(source.action, source.slot) or source.action.takecut.add()
    record.version, record.slot = VERSION, versions.handle(source.slot)
    return record
