"""From segments to clips, for Blender's actions and for BVH files alike.

settings, choices   what the user can choose, for all clips and for each
source              the take that clips are cut from, and what is measured on it
survey              what one take offers: its `pieces`, and from `looping` their loops
plan                which of the takes' `candidates` become clips, and under which names
shaping             the clips' poses, from `root_motion`, `blend`, `transitions` and `symmetry`
facts               each clip's length, speed and foot plants, and the JSON list of them
pace                how fast a finished clip steps through its take
bvh, units          all of this for a BVH file, and the factor that brings one to life size
"""

from typing import TYPE_CHECKING

from ..values.clip_choice import ClipChoice
from ..values.lazy import lazy_names
from .choices import choose, reset_choices
from .names import other_side
from .settings import CLIP_OPTIONS, ClipSettings

if TYPE_CHECKING:
    from .bvh import bridged, bvh_of, cut_bvh, source_of, split_bvh, write_bvh_clips
    from .clip import Clip
    from .facts import (
        LIST_NAME,
        ClipFacts,
        facts_of,
        foot_plants,
        list_entries,
        list_text,
        speed_of,
    )
    from .pace import step_misfits
    from .packing import packed, unpacked_survey
    from .plan import Selection, plan_clips, plan_takes, select_clips
    from .shaping import is_plain, shape
    from .source import ClipSource
    from .survey import Survey, survey_take
    from .units import life_scale

__getattr__ = lazy_names(
    __name__,
    {
        ".bvh": "bridged bvh_of cut_bvh source_of split_bvh write_bvh_clips",
        ".clip": "Clip",
        ".facts": "LIST_NAME ClipFacts facts_of foot_plants list_entries list_text speed_of",
        ".pace": "step_misfits",
        ".packing": "packed unpacked_survey",
        ".plan": "Selection plan_clips plan_takes select_clips",
        ".shaping": "is_plain shape",
        ".source": "ClipSource",
        ".survey": "Survey survey_take",
        ".units": "life_scale",
    },
)
__all__ = [
    "CLIP_OPTIONS",
    "LIST_NAME",
    "Clip",
    "ClipChoice",
    "ClipFacts",
    "ClipSettings",
    "ClipSource",
    "Selection",
    "Survey",
    "bridged",
    "bvh_of",
    "choose",
    "cut_bvh",
    "facts_of",
    "foot_plants",
    "is_plain",
    "life_scale",
    "list_entries",
    "list_text",
    "other_side",
    "packed",
    "plan_clips",
    "plan_takes",
    "reset_choices",
    "select_clips",
    "shape",
    "source_of",
    "speed_of",
    "split_bvh",
    "step_misfits",
    "survey_take",
    "unpacked_survey",
    "write_bvh_clips",
]
