"""From segments to clips, for Blender's actions and for BVH files alike.

settings     what the user can choose
source       the take that clips are cut from, and what is measured on it
plan         which segments become clips, at which source frames, under which names
shaping      the clips' poses, from `root_motion` and `blend`
bvh          all of this for a BVH file
"""

from typing import TYPE_CHECKING

from ..values.lazy import lazy_names
from .settings import CLIP_OPTIONS, ClipSettings

if TYPE_CHECKING:
    from .bvh import bridged, bvh_of, split_bvh
    from .plan import Clip, plan_clips
    from .shaping import foot_plants, is_plain, shape, speed_of
    from .source import ClipSource

__getattr__ = lazy_names(
    __name__,
    {
        ".bvh": "bridged bvh_of split_bvh",
        ".plan": "Clip plan_clips",
        ".shaping": "foot_plants is_plain shape speed_of",
        ".source": "ClipSource",
    },
)
__all__ = [
    "CLIP_OPTIONS",
    "Clip",
    "ClipSettings",
    "ClipSource",
    "bridged",
    "bvh_of",
    "foot_plants",
    "is_plain",
    "plan_clips",
    "shape",
    "speed_of",
    "split_bvh",
]
