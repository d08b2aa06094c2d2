"""Showing one take of a library alone, and bringing back all that this hid or changed.

The other takes are disabled in viewports, since Blender goes on animating what is merely hidden.
An object that Takecut disabled is marked `takecut_hidden`, and no other is ever enabled.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import bpy
from bpy.props import BoolProperty, IntVectorProperty
from bpy.types import Context, Object, Scene

from ...core.values import TakecutError
from .. import views
from ..state import store
from ..state.library import armatures_among
from ..state.source import shown_source
from . import framing, markers, playhead, review

PROPERTIES = (
    (Object, "takecut_hidden", BoolProperty(override={"LIBRARY_OVERRIDABLE"}, options={"HIDDEN"})),
    # The scene's range before a take was shown alone, and the range that the take gave it.
    (Scene, "takecut_own_range", IntVectorProperty(size=2, options={"HIDDEN"})),
    (Scene, "takecut_take_range", IntVectorProperty(size=2, options={"HIDDEN"})),
)


def check_can_switch(context: Context) -> None:
    if context.scene.library:
        raise TakecutError(f"'{context.scene.name}' is linked from a library: make it local first")
    if context.scene.is_nla_tweakmode:
        raise TakecutError("leave NLA tweak mode first")
    if context.mode not in ("OBJECT", "POSE"):
        raise TakecutError("go to Object Mode or Pose Mode first")


def show_alone(context: Context, armature: Object, fit_range: bool = True) -> None:
    """Make a take the active one, and hide the scene's other takes and their markers."""
    check_can_switch(context)
    scene, before = context.scene, review.active()
    _check_in_view_layer(context, armature)
    was_looping = before is not None and playhead.is_looping(before, scene)
    for dragged in review.dragged_takes(scene):
        review.settle(dragged, scene)
    others = [other for other in armatures_among(scene.objects) if other != armature]
    own = _with_meshes(scene, [armature])
    reveal(own)
    activate(context, armature)
    hide(_with_meshes(scene, others) - own)
    # Its own markers are written afresh too, since alone they need not start with its name.
    for one in (armature, *others):
        markers.remove(scene, markers.key_in(scene, one))
    markers.remove_orphans(scene)
    _write_markers(armature, scene)
    if fit_range and (segmented := review.segmented_or_none(armature)):
        first, last = framing.extent([segmented])
        _borrow_range(scene, first, last)
        if was_looping:
            playhead.loop(scene, *segmented.scene_range(0))
        scene.frame_current = first
        framing.frame_in_editors(scene, first, last)


def show_all(scene: Scene) -> None:
    """Bring back the hidden takes, every take's markers, and the scene's own range."""
    reveal(scene.objects)
    for armature in armatures_among(scene.objects):
        if not markers.key_in(scene, armature):
            _write_markers(armature, scene)
    if has_takes_range(scene):
        framing.set_range(scene, *scene.takecut_own_range)
    scene.property_unset("takecut_take_range")


def is_on(scene: Scene) -> bool:
    """Whether `show_all` has anything to bring back."""
    borrowed = scene.is_property_set("takecut_take_range")
    return borrowed or any(one.takecut_hidden for one in scene.objects)


def has_takes_range(scene: Scene) -> bool:
    """Whether the scene's range is the one that `show_alone` set, and not the user's."""
    unchanged = tuple(scene.takecut_take_range) == (scene.frame_start, scene.frame_end)
    return bool(scene.is_property_set("takecut_take_range") and unchanged)


def activate(context: Context, armature: Object) -> None:
    """Select only this armature and make it active. Pose Mode passes on to it."""
    objects, posing = context.view_layer.objects, context.mode == "POSE"
    if posing and objects.active != armature:
        bpy.ops.object.mode_set(mode="OBJECT")
    for selected in list(objects.selected):
        selected.select_set(False)
    armature.select_set(True)
    objects.active = armature
    if posing and armature.visible_get() and not armature.library:
        bpy.ops.object.mode_set(mode="POSE")


def hide(objects: Iterable[Object]) -> None:
    for one in objects:
        if not (one.hide_viewport or one.library or _visibility_is_driven(one)):
            one.takecut_hidden = one.hide_viewport = True


def reveal(objects: Iterable[Object]) -> None:
    for one in [one for one in objects if one.takecut_hidden]:
        one.hide_viewport = False
        one.property_unset("takecut_hidden")


def release_if_revealed(one: Object) -> None:
    """An object that the user has enabled again is theirs, should they disable it later."""
    if one.takecut_hidden and not one.hide_viewport:
        one.property_unset("takecut_hidden")


def show_everything() -> None:
    """Run `show_all` in every scene, since its button goes when the add-on is disabled."""
    for scene in bpy.data.scenes:
        if not scene.library and is_on(scene):
            show_all(scene)


def _check_in_view_layer(context: Context, armature: Object) -> None:
    context.view_layer.update()
    if armature not in context.view_layer.objects.values():
        raise TakecutError(f"'{armature.name}' is in a collection that this view layer excludes")


def _with_meshes(scene: Scene, armatures: Sequence[Object]) -> set[Object]:
    """Return the armatures, and the meshes that they deform or carry."""
    rigs = set(armatures)

    def rig_of(mesh: Object) -> Object | None:
        carrier = mesh.parent
        while carrier and carrier.type != "ARMATURE":
            carrier = carrier.parent
        return mesh.find_armature() or carrier

    return rigs | {one for one in scene.objects if one.type == "MESH" and rig_of(one) in rigs}


def _visibility_is_driven(one: Object) -> bool:
    return bool(one.animation_data and one.animation_data.drivers.find("hide_viewport"))


def _write_markers(armature: Object, scene: Scene) -> None:
    with suppress(TakecutError):  # One take that cannot be read must not keep the others hidden.
        if source := shown_source(armature):
            views.write_markers(store.require(source), scene)


def _borrow_range(scene: Scene, first: int, last: int) -> None:
    if not has_takes_range(scene):
        scene.takecut_own_range = scene.frame_start, scene.frame_end
    framing.set_range(scene, first, last)
    scene.takecut_take_range = scene.frame_start, scene.frame_end
