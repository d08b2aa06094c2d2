"""One edit to the active take, or to all the scene's takes together."""

from collections.abc import Callable

from bpy.types import Context

from ...core.values import Segmentation
from .. import views
from ..state.library import segmented_takes
from ..state.store import Segmented
from ..views import review


def takes_in_scope(context: Context, all_takes: bool) -> list[Segmented]:
    """Return the active take, if it is segmented, and with `all_takes` then the scene's others."""
    active = review.active()
    takes = [active] if active else []
    if all_takes:
        shared = [(take.source.action, take.source.slot) for take in takes]
        others = segmented_takes(context.scene)
        takes += [take for take in others if (take.source.action, take.source.slot) not in shared]
    return takes


def edit_takes(
    context: Context, all_takes: bool, edit: Callable[[Segmentation], Segmentation]
) -> list[Segmented]:
    """Apply `edit` to the takes in scope. If it refuses one, none is changed.

    Return the takes that it would have changed, but that are linked or in tweak or Edit Mode.
    """
    scene, active = context.scene, review.active()
    takes = takes_in_scope(context, all_takes)
    edited = [(take, edit(review.with_drags(take, scene))) for take in takes]
    changed = [(take, after) for take, after in edited if after != take.segmentation]
    for take, after in changed:
        if review.is_editable(take.source):
            is_active = active is not None and take.source == active.source
            views.commit(take.source, after, scene, add_views=is_active)
    return [take for take, _ in changed if not review.is_editable(take.source)]
