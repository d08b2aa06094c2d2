"""Overruling the automatic choice for some clips, and making them again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bpy.types import Action, Scene

from ...core.clips import choose
from ...core.values import TakecutError
from ..blender.jobs import finish
from ..state import store
from ..state.store import Segmented
from . import library, watching
from .making import remake_clips


def set_choices(
    clips: Sequence[tuple[Segmented, Action]],
    choices: Callable[[Segmented, Action], Mapping[str, Any]],
    scene: Scene,
) -> None:
    """Store each clip's `choices`, as `core.clips.choose` takes them, or on a failure none.

    The clips that were ticked or playing are so afterwards too.
    """
    changed: dict[object, Segmented] = {}
    given = {_identity(action) for _, action in clips}
    for take, action in clips:
        if action.takecut_clip.is_mirrored and (*_identity(action)[:-1], False) in given:
            continue  # It shares its original's choices.
        take.source.check_editable()
        if not action.takecut_clip.recipe:
            raise TakecutError(f"'{action.name}' is from an older Takecut: make clips again first")
        found = changed.get(take.source, take).segmentation
        found = choose(found, [tuple(action.takecut_clip.choice)], **choices(take, action))
        changed[take.source] = replace(take, segmentation=found, revision=store.new_id())
    takes = list(changed.values())
    every = [(take, action) for take in takes for action in library.clips_of(take.source)]
    ticked = {_identity(action) for _, action in every if action.takecut_clip.is_ticked}
    playing = [(t, _identity(a)) for t, a in every if a == watching.watched(t.source.armature)]

    texts = dict.fromkeys(action.takecut_clip.recipe for _, action in clips)
    finish(remake_clips(texts, takes, scene))
    for take in takes:
        store.save_edit(take.source, take.segmentation)
        for action in library.clips_of(take.source):
            action.takecut_clip.is_ticked = _identity(action) in ticked
    for take, identity in playing:
        alike = [a for a in library.clips_of(take.source) if _identity(a)[:-1] == identity[:-1]]
        same = [action for action in alike if _identity(action) == identity]
        if alike:  # The newest: an edited clip stays beside the one that follows the choice.
            watching.watch(take.source.armature, (same or alike)[-1], scene)
        else:
            scene.use_preview_range = False


def _identity(action: Action) -> tuple[object, ...]:
    record = action.takecut_clip
    return record.take, record.slot, *library.identity(action)
