"""The library: the segmented takes of a file or a scene."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import bpy
from bpy.types import Object, Scene

from ...core.values import TakecutError
from . import store
from .source import find_source, shown_source
from .store import Segmented


def segmented_takes(scene: Scene | None = None) -> list[Segmented]:
    """Return the segmented takes of a scene, or of the whole file, hidden ones included.

    They come in the order of their armatures' names. A take that several armatures play comes
    once, and one that cannot be read, such as a newer Takecut's, is left out. A take counts
    even while another action, such as a clip, is assigned over its strips.
    """
    objects = scene.objects if scene else (o for o in bpy.data.objects if o.users_scene)
    takes: dict[object, Segmented] = {}
    for armature in armatures_among(objects):
        with suppress(TakecutError):
            for source in (find_source(armature), shown_source(armature)):
                if source and (take := store.load(source)):
                    takes.setdefault((source.action, source.slot), take)
    return list(takes.values())


def armatures_among(objects: Iterable[Object]) -> list[Object]:
    """Return those that show or play a segmented action, by name. It parses nothing."""
    armatures = (o for o in objects if o.type == "ARMATURE" and _has_result(o))
    return sorted(armatures, key=lambda armature: _natural_order(armature.name))


@lru_cache(maxsize=1024)
def _natural_order(name: str) -> str:
    """Put "take 9" before "take 10", as the Outliner does."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())


def _has_result(armature: Object) -> bool:
    animation = armature.animation_data
    if animation is None:
        return False
    if armature.takecut_action:
        return True
    in_strips = (strip.action for track in animation.nla_tracks for strip in track.strips)
    actions = filter(None, (animation.action, *in_strips))
    return any(record.current_id for action in actions for record in action.takecut)
