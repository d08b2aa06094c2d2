"""Mend the faults that capture leaves in a take: lost values, spikes, a leading reference pose.

A table's angles that wrap round are made continuous too.
"""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.threads import in_blocks
from ..values.errors import TakecutError
from ..values.take import Take

SPIKES_NOTE = "Ignored spikes"

_LONGEST_SPIKE_FRAMES = 5
_SPIKE_RATIO = 6.0
"""A spike's leap is this many times the frame-to-frame steps round it..."""
_SPIKE_SHARE = 0.05
"""...and at least this share of the extent of the body, or of the series' range."""
_COLUMN_RATIO = 10.0
"""No column of a series counts for more than this many times the median one."""
_CONTEXT_FRAMES = 6
_BLOCK_FRAMES = 2048


def repaired(take: Take, first_frame: int = 0) -> Take:
    """Return the take with each faulty frame bridged from its neighbours, and say so."""
    flat = take.values.reshape(take.frames, -1)
    notes = []
    if not take.has_skeleton and (periods := _wrapping(flat)):
        flat = flat.copy()
        for column, period in periods.items():
            seen = np.isfinite(flat[:, column])
            flat[seen, column] = np.unwrap(flat[seen, column], period=period)
        names = (take.names[c] if take.names else f"column {c + 1}" for c in periods)
        notes.append(f"Unwrapped the angles in {', '.join(names)}.")
    if (lost := _lost(take)) is not None:
        flat = bridged_columns(flat, lost)
        for joint in np.flatnonzero(lost[:, ::3].min(axis=0)) if take.has_skeleton else ():
            joints = flat.reshape(take.values.shape)
            joints[:, joint] = joints[:, max(take.parents[joint], 0)]  # never seen
        notes.append(f"Bridged missing values in {_listed(lost.max(axis=1), first_frame)}.")
    if take.frames > _CONTEXT_FRAMES + 1:
        judged = flat if take.has_skeleton else _evened(flat)
        least = _SPIKE_SHARE * _extent(judged.reshape(take.values.shape))
        steps = _steps(judged)
        leaps = _leaps(steps, least)
        spikes = _spikes(judged, steps, leaps)
        leading = np.arange(take.frames) < _reference_frames(judged, leaps, spikes, least)
        for faulty, note in (
            (leading, "Ignored a leading reference pose"),
            (spikes, SPIKES_NOTE),
        ):
            if faulty.any():
                flat = bridged_columns(flat, np.broadcast_to(faulty[:, None], flat.shape))
                notes.append(f"{note} in {_listed(faulty, first_frame)}.")
    if not notes:
        return take
    return replace(take, values=flat.reshape(take.values.shape), repairs=(*take.repairs, *notes))


def leading_frames(take: Take, mended: Take) -> int:
    """Return how many frames come before the motion, given what `repaired` made of the take."""
    before, after = (
        one.values[:_CONTEXT_FRAMES].reshape(-1, one.values[0].size) for one in (take, mended)
    )
    return int(np.argmax(((before == after) | np.isnan(before)).all(axis=1)))


def _wrapping(series: Floats) -> dict[int, float]:
    """Return the period of each column of angles that wraps round."""
    lowest, highest = np.fmin.reduce(series), np.fmax.reduce(series)
    periods = {}
    for period in (360, 2 * np.pi):
        low, high = lowest / period, highest / period
        one_turn = ((low > -0.501) & (high < 0.501)) | ((low > -0.001) & (high < 1.001))
        for column in np.flatnonzero(one_turn & (high - low > 0.9)).tolist():
            if _runs_on(series[np.isfinite(series[:, column]), column] / period):
                periods[column] = period
    return periods


def _runs_on(turns: Floats) -> bool:
    """Whether all leaps are about a turn, and the motion keeps its pace across them.

    A switch, or a sensor that drops out, leaps from standing still.
    """
    steps = np.diff(turns)
    leaping = np.abs(steps) > 0.25
    leaps, paces = np.flatnonzero(leaping), np.abs(steps - steps.round())
    if not len(leaps) or paces.max() > 0.25:
        return False
    smooth = np.where(leaping, 0, paces)
    beside = smooth.take(leaps + np.array([[-1], [1]]), mode="clip").max(axis=0)
    return bool(paces[leaps].mean() < 2 * beside.mean())


def _lost(take: Take) -> Bools | None:
    """Return (frames, values) that are no numbers, or lie in a frame of nothing but zeros."""
    flat = take.values.reshape(take.frames, -1)
    blank = np.flatnonzero((flat[:, -1] == 0) & take.has_skeleton)
    blank = blank[~flat[blank].any(axis=1)]
    if np.isfinite(flat.sum()) and (len(blank) == 0 or len(take.parents) == 1):
        return None
    lost: Bools = ~np.isfinite(flat)
    lost[blank] = True
    if lost.all():
        raise TakecutError("every value in the take is missing")
    return lost if lost.any() else None


def _evened(series: Floats) -> Floats:
    """Shrink the columns whose unit makes them dwarf the others, and so hide their faults."""
    spreads = np.subtract(*np.quantile(series[:: max(1, len(series) // 200)], [0.95, 0.05], axis=0))
    varying = spreads[spreads > 0]
    if not len(varying):
        return series
    largest = _COLUMN_RATIO * np.quantile(varying, 0.5, method="lower")
    return np.asarray(series / np.maximum(spreads / largest, 1))


def _extent(values: Floats) -> float:
    some = values[:: max(1, len(values) // 200)]
    if values.ndim == 3 and values.shape[1] > 1:
        return float(np.median(np.ptp(some.swapaxes(0, 1).copy(), axis=0).max(axis=1)))
    return float(np.subtract(*np.quantile(some, [0.95, 0.05], axis=0)).max())


def _steps(flat: Floats) -> Floats:
    """Return (frames - 1,) the most that any value changes. In blocks, to copy no long take."""

    def of(block: slice) -> Floats:
        steps = np.diff(flat[block.start : block.stop + 1], axis=0)
        return np.asarray(np.abs(steps, out=steps).max(axis=1, initial=0))

    return np.concatenate(in_blocks(of, len(flat), _BLOCK_FRAMES))


def _leaps(steps: Floats, least: float) -> Ints:
    """Return the frames that are reached by a step far larger than those round it."""
    large = np.flatnonzero(steps > least)
    around = np.abs(large[:, None] + np.arange(-_CONTEXT_FRAMES, _CONTEXT_FRAMES + 1))
    around = np.minimum(around, 2 * (len(steps) - 1) - around)
    return np.asarray(large[steps[large] > _SPIKE_RATIO * np.median(steps[around], axis=1)] + 1)


def _spikes(flat: Floats, steps: Floats, leaps: Ints) -> Bools:
    """Mark the short runs of frames that leap away and back, and a last frame that leaps."""
    into = np.pad(steps, 1)  # into[i] leads to frame i
    spikes = np.zeros(len(flat), dtype=bool)
    for index, start in enumerate(leaps):
        for end in leaps[index + 1 : index + 1 + _LONGEST_SPIKE_FRAMES]:
            if end - start > _LONGEST_SPIKE_FRAMES:
                break
            # A real jab gathers speed, and takes time to stop.
            sudden = max(into[start - 1], *into[start + 1 : end], into[end + 1]) < into[start] / 3
            if sudden and np.abs(flat[end] - flat[start - 1]).max() < into[start] / 2:
                spikes[start:end] = True
                break
    spikes[-1] = len(flat) - 1 in leaps and not spikes[-2]
    return spikes


def _reference_frames(flat: Floats, leaps: Ints, spikes: Bools, least: float) -> int:
    """Return how many frames come before a leap at the very start."""
    if len(leaps) and leaps[0] <= _LONGEST_SPIKE_FRAMES:
        return 0 if spikes[leaps[0]] else int(leaps[0])
    # At a low rate the feet outpace the arms' leap out of a T-pose, so judge each value alone.
    first, *next_ones = np.abs(np.diff(flat[: _CONTEXT_FRAMES + 1], axis=0))
    return int((first > np.maximum(_SPIKE_RATIO * np.max(next_ones, axis=0), least)).any())


def bridged_columns(flat: Floats, faulty: Bools, angles: Container[int] = ()) -> Floats:
    """Fill faulty values from their column's neighbours; `angles`, in degrees, the short way."""
    mended = flat.copy()
    for column in np.flatnonzero(faulty.any(axis=0)):
        bad, good = np.flatnonzero(faulty[:, column]), np.flatnonzero(~faulty[:, column])
        known = flat[good, column]
        if column in angles:
            known = np.unwrap(known, period=360)
        mended[bad, column] = np.interp(bad, good, known) if len(good) else 0
    return mended


def _listed(frames: Bools, first_frame: int) -> str:
    found = first_frame + np.flatnonzero(frames)
    if len(found) == 1:
        return f"frame {found[0]}"
    return f"{len(found)} frames from {found[0]} to {found[-1]}"
