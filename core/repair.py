"""Mend the faults that capture leaves in a take: lost values, spikes, a leading reference pose."""

from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats
from .errors import TakecutError
from .take import Take

_LONGEST_SPIKE_FRAMES = 5
_SPIKE_RATIO = 6.0
"""A spike's leap is this many times the frame-to-frame steps round it..."""
_SPIKE_SHARE = 0.05
"""...and at least this share of the extent of the body, or of the series' range."""


def repaired(take: Take, first_frame: int = 0) -> Take:
    """Return the take with each faulty frame bridged from its neighbours, and say so."""
    flat = take.values.reshape(take.frames, -1)
    notes = []
    if not np.isfinite(flat.sum()) and (lost := ~np.isfinite(flat)).any():
        if lost.all():
            raise TakecutError("every value in the take is missing")
        flat = _bridged(flat, lost)
        notes.append(f"Bridged missing values in {_listed(lost.max(axis=1), first_frame)}.")
    spikes = _spikes(flat, _extent(flat.reshape(take.values.shape)))
    if spikes.any() and not spikes.all():
        flat = _bridged(flat, np.broadcast_to(spikes[:, None], flat.shape))
        if spikes[0]:
            leading = int(np.argmin(spikes))
            notes.append(
                f"Ignored a leading reference pose in {_listed(spikes[:leading], first_frame)}."
            )
            spikes[:leading] = False
        if spikes.any():
            notes.append(f"Bridged spikes in {_listed(spikes, first_frame)}.")
    if not notes:
        return take
    return replace(take, values=flat.reshape(take.values.shape), repairs=(*take.repairs, *notes))


def _extent(values: Floats) -> float:
    some = values[:: max(1, len(values) // 200)]
    if values.ndim == 3:
        return float(np.median(np.ptp(some, axis=1).max(axis=1)))
    return float(np.subtract(*np.quantile(some, [0.95, 0.05], axis=0)).max())


def _spikes(flat: Floats, extent: float) -> Bools:
    """Mark short runs of frames that leap away and back, or that leap at either end of the take."""
    frames = len(flat)
    if frames < 8:  # too few to say what is usual
        return np.zeros(frames, dtype=bool)
    # In blocks, so that no copy of a long take is made. steps[i] leads from frame i to i + 1.
    blocks = (np.diff(flat[at : at + 2049], axis=0) for at in range(0, frames, 2048))
    steps = np.concatenate([np.abs(block).max(axis=1, initial=0) for block in blocks])
    large = np.flatnonzero(steps > _SPIKE_SHARE * extent)
    around = np.abs(large[:, None] + np.arange(-6, 7))
    around = np.minimum(around, 2 * (len(steps) - 1) - around)
    leaps = large[steps[large] > _SPIKE_RATIO * np.median(steps[around], axis=1)] + 1
    beside = np.pad(steps, 1)
    spikes = np.zeros(frames, dtype=bool)
    for index, start in enumerate(leaps):
        for end in leaps[index + 1 : index + 1 + _LONGEST_SPIKE_FRAMES]:
            # A real jab gathers speed, and takes time to stop.
            others = (beside[start - 1], beside[end + 1], *steps[start : end - 1])
            sudden = max(others) < steps[start - 1] / 3
            back = np.abs(flat[end] - flat[start - 1]).max() < steps[start - 1] / 2
            if end - start <= _LONGEST_SPIKE_FRAMES and sudden and back:
                spikes[start:end] = True
                break
    if len(leaps) and leaps[-1] == frames - 1 and not spikes[-2]:
        spikes[-1] = True
    if len(leaps) and leaps[0] <= _LONGEST_SPIKE_FRAMES and not spikes[leaps[0]]:
        spikes[: leaps[0]] = True
    # At a low rate the feet outpace the arms' leap out of a T-pose, so judge each value alone.
    opening = np.abs(np.diff(flat[:7], axis=0))
    usual = np.maximum(_SPIKE_RATIO * opening[1:].max(axis=0), _SPIKE_SHARE * extent)
    spikes[0] |= not spikes[1] and (opening[0] > usual).any()
    return spikes


def _bridged(flat: Floats, faulty: Bools) -> Floats:
    mended = flat.copy()
    for column in np.flatnonzero(faulty.any(axis=0)):
        bad, good = np.flatnonzero(faulty[:, column]), np.flatnonzero(~faulty[:, column])
        mended[bad, column] = np.interp(bad, good, flat[good, column]) if len(good) else 0
    return mended


def _listed(frames: Bools, first_frame: int) -> str:
    found = first_frame + np.flatnonzero(frames)
    if len(found) == 1:
        return f"frame {found[0]}"
    return f"{len(found)} frames from {found[0]} to {found[-1]}"
