"""A survey as JSON, so that a batch can keep it between runs. Reading it runs no code."""

import base64
import io
import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from ..numeric.rig import Poses
from ..values.clip_choice import ClipChoice
from ..values.errors import TakecutError
from ..values.joins import Joins
from ..values.segment import Kind
from .candidates import Candidate
from .clip import Clip
from .cycles import Cycle
from .loops import Loop
from .roles import Role
from .survey import Survey
from .timing import Timing

_TYPES = (Survey, Candidate, Clip, ClipChoice, Cycle, Joins, Kind, Loop, Poses, Role, Timing)


def packed(value: object) -> str:
    """Spell out dataclasses, enums, tuples, arrays and plain values, however they are nested."""
    return json.dumps(_pack(value), separators=(",", ":"))


def unpacked_survey(text: str) -> Survey:
    """Invert `packed` for a survey that this very release made, or raise `TakecutError`."""
    makers: dict[str, Any] = {kind.__name__: kind for kind in _TYPES}
    makers["tuple"] = lambda *items: items
    makers["array"] = lambda data: np.load(io.BytesIO(base64.b64decode(data)), allow_pickle=False)
    try:
        survey: Survey = json.loads(text, object_hook=lambda one: makers[one["type"]](*one["of"]))
    except (ValueError, LookupError, TypeError, EOFError, RecursionError):
        raise TakecutError("the stored survey of a take is damaged") from None
    return survey


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        np.save(file := io.BytesIO(), np.ascontiguousarray(value), allow_pickle=False)
        return {"type": "array", "of": [base64.b64encode(file.getvalue()).decode()]}
    if is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, tuple | Enum):
        parts = [value.value] if isinstance(value, Enum) else list(value)
    else:
        return value.item() if isinstance(value, np.generic) else value
    return {"type": type(value).__name__, "of": list(map(_pack, parts))}
