"""Which clips the sidebar lists, and which of them its buttons act on."""

from bpy.types import Action, Context, Object

from ..state.library import armatures_among
from .watching import clip_tracks, watched


def active_armature(context: Context) -> Object | None:
    active = context.object
    return active and (active.find_armature() or active)


def listed(context: Context) -> list[Action]:
    """Return the active armature's clips, or with All Takes the whole library's."""
    scene = context.scene
    objects = scene.objects if scene.takecut_clips.all_takes else [active_armature(context)]
    armatures = armatures_among(filter(None, objects))
    return [action for armature in armatures for _, action in clip_tracks(armature)]


def playing(context: Context) -> Action | None:
    armature = active_armature(context)
    return watched(armature) if armature else None


def picked(context: Context, clips: list[Action] | None = None) -> list[Action]:
    """Return the ticked ones among the `listed` clips, or else the one that plays."""
    ticked = [action for action in clips or listed(context) if action.takecut_clip.is_ticked]
    return ticked or list(filter(None, [playing(context)]))
