"""Whether an action's keys have changed since they were segmented.

Reading every key again takes too long for a redraw, so it is done a slice at a time after Blender
reports a change, and the panel shows the last answer.
"""

import time
from dataclasses import dataclass

from ..blender import versions
from ..blender.keying import checksum_of, points_of
from .source import TakeSource
from .store import Segmented

_SLICE_SECONDS = 0.015


@dataclass
class _Check:
    """The sum so far over an action's first `curves` curves, and the last finished fingerprint."""

    curves: int = 0
    checksum: int = 0
    finished: bool = False
    fingerprint: str | None = None


_checks: dict[tuple[int, int], _Check] = {}


def is_out_of_date(segmented: Segmented) -> bool:
    check = _check_of(segmented.source)
    return check.fingerprint not in (None, segmented.fingerprint)


def advance(source: TakeSource) -> bool:
    """Read some more keys. Return whether there were any to read."""
    check = _check_of(source)
    if check.finished:
        return False
    deadline = time.perf_counter() + _SLICE_SECONDS
    for fcurve in source.fingerprinted[check.curves :]:
        check.checksum += checksum_of(points_of(fcurve))
        check.curves += 1
        if time.perf_counter() > deadline:
            return True
    check.finished, check.fingerprint = True, str(check.checksum)
    return True


def restart(action_uid: int) -> None:
    """Restart the check of the action with this `session_uid`."""
    for key, check in _checks.items():
        if key[0] == action_uid:
            _checks[key] = _Check(fingerprint=check.fingerprint)


def forget() -> None:
    _checks.clear()


def _check_of(source: TakeSource) -> _Check:
    return _checks.setdefault((source.action.session_uid, versions.handle(source.slot)), _Check())
