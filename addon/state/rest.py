"""Keeping the take as it was after a clip has been watched.

A clip may key channels that the take does not, such as a root bone's or a constraint's switch, and
Blender leaves a channel wherever it last played. But it resets those that any strip on a live track
names, even a muted strip. So one muted strip names them all; it never plays.
"""

from collections.abc import Collection

from bpy.types import Action, Constraint, Object, PoseBone

from ..blender import versions
from ..blender.keying import Channel

_NAME = "Takecut rest"


def default(channel: Channel) -> float:
    """Return a channel's value in the rest pose, which is what Blender resets it to."""
    path, index = channel
    ones = {"scale": (0, 1, 2), "rotation_quaternion": (0,), "rotation_axis_angle": (2,)}
    return float(index in ones.get(path.rpartition(".")[2], ()))


def held(armature: Object) -> set[Channel]:
    """Return the channels that go back to the rest pose whenever the take plays."""
    action = _action_on(armature)
    fcurves = versions.fcurves(action, versions.slots(action)[0]) if action else ()
    return {(fcurve.data_path, fcurve.array_index) for fcurve in fcurves}


def active_constraints(owner: Object | PoseBone) -> list[Constraint]:
    """Return the constraints that act in the take, though a clip that is watched has muted them."""

    def is_held(constraint: Constraint) -> bool:
        action = _action_on(owner.id_data)
        return bool(action and versions.has_fcurve(action, constraint.path_from_id("mute")))

    return [one for one in owner.constraints if one.enabled or is_held(one)]


def hold(armature: Object, channels: Collection[Channel]) -> None:
    """Add to the `held` channels."""
    if new := sorted(set(channels) - held(armature)):
        action = _action_on(armature) or _new_action(armature)
        add_curve = versions.curve_adder(action, versions.slots(action)[0])
        for channel in new:
            add_curve(*channel, _NAME).keyframe_points.insert(0, default(channel))


def _action_on(armature: Object) -> Action | None:
    tracks = armature.animation_data.nla_tracks if armature.animation_data else ()
    strips = (track.strips[0] for track in tracks if track.strips)
    return next((s.action for s in strips if s.action and s.action.takecut_clip.is_rest), None)


def _new_action(armature: Object) -> Action:
    action, slot = versions.new_action(_NAME, armature)
    action.takecut_clip.is_rest = True
    track = armature.animation_data.nla_tracks.new()
    strip = track.strips.new(_NAME, 0, action)
    versions.assign(strip, action, slot)
    track.name, track.select, strip.mute, strip.select = _NAME, False, True, False
    return action
