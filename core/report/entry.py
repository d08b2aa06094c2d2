"""What the report shows of one take, as the data that its script draws."""

import base64
import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..motion.limbs import CHANNELS
from ..numeric.arrays import Floats
from ..numeric.spans import spans_where
from ..values.curve import Curve
from ..values.segment import HOLD, Segments, by_class
from ..values.segmentation import Segmentation

Entry = dict[str, Any]

CUT_SECONDS = 1.0
"""How much the player shows on each side of a cut."""

_POSE_BYTES = 12_000_000
"""For all the takes of a report. A take past its share keeps only examples: see `_trimmed`."""
_EXAMPLE_POSES = 30
_CURVE_POINTS = 500_000
_BAND_CHANNELS, _BAND_POINTS, _BAND_MOVES = 3, 24, 50


def entry_of(
    segmentation: Segmentation, figure: str, notes: Sequence[str], takes: int = 1
) -> Entry:
    """Describe one of `takes` takes. `figure` is from `figure_of`. Excluded frames are left out."""
    s = segmentation
    actions, moves = s.included
    points = min(max(_CURVE_POINTS // takes, 200), 1200)
    return {
        "name": s.take,
        "fps": s.fps,
        "method": s.method,
        "level": s.level,
        "start": s.start,
        "end": s.end,
        "notes": list(notes),
        "actions": _rows(actions),
        "moves": _rows(moves),
        "figure": _trimmed(json.loads(figure), s, _POSE_BYTES // takes) if figure else None,
        "bands": _bands(s, moves),
        "curves": {n: _lines(s.curves[n], points) for n in ("warp", "features") if n in s.curves},
    }


def _rows(segments: Segments) -> list[tuple[int, int, str, float]]:
    """Confidence is rounded down, so that a doubtful cut stays doubtful."""
    return [(s.start, s.end, s.label, math.floor(100 * s.confidence) / 100) for s in segments]


def _trimmed(figure: Entry, segmentation: Segmentation, budget: int) -> Entry:
    """Add `spans`, the (first pose, count) of each stretch of the take that is kept.

    Over budget, those are an example of each class, and then the least confident cuts that fit.
    """
    data = np.frombuffer(base64.b64decode(figure["poses"]), np.uint8)
    poses = data.reshape(-1, 2 * len(figure["parents"]))
    step, (actions, moves) = figure["step"], segmentation.included
    kept = np.full(len(poses), poses.size <= budget)
    for segments in by_class((*actions, *moves)).values():
        longest = max(segments, key=lambda s: s.end - s.start)
        first, last = longest.start // step, longest.end // step + 1
        first = max(first, (first + last - _EXAMPLE_POSES) // 2)
        kept[first : min(last, first + _EXAMPLE_POSES)] = True
    reach = math.ceil(CUT_SECONDS * segmentation.fps / step) + 1
    room = max(budget // poses.shape[1] - int(kept.sum()), 0) // (2 * reach + 1)
    doubtful = (segmentation.segments[index] for index in segmentation.doubtful)
    for after in sorted(doubtful, key=lambda s: s.confidence)[:room]:
        cut = after.start // step
        kept[max(cut - reach, 0) : cut + reach + 1] = True
    spans = [(int(first), int(last - first)) for first, last in spans_where(kept)]
    return figure | {"spans": spans, "poses": _text(poses[kept])}


def _bands(segmentation: Segmentation, included: Segments) -> dict[str, Entry]:
    """Return the Gaussian process of each class of moves, on the channels that it moves most."""
    from ..gphsmm import posterior  # A batch with no report loads no numba in its main process.

    limbs = segmentation.motion_curve
    if limbs is None:
        return {}
    width = limbs.values.shape[1]
    names = (
        CHANNELS if "limbs" in segmentation.curves else [f"channel {i + 1}" for i in range(width)]
    )
    bands = {}
    for label, moves in by_class(included).items():
        examples = [limbs.between(move.start, move.end) for move in moves[:_BAND_MOVES]]
        length = int(np.median([len(example) for example in examples]))
        if label == HOLD or length < 3:
            continue
        thin = -(-length // _BAND_POINTS)
        typical = np.mean([e[:length] for e in examples if len(e) >= length], axis=0)
        channels = np.argsort(-typical.std(axis=0))[:_BAND_CHANNELS]
        mean, variance = posterior([example[:length:thin, channels] for example in examples])
        spread = 2 * np.sqrt(variance)
        bands[label] = {
            "moves": len(examples),
            "seconds": round(length * limbs.step / segmentation.fps, 2),
            "channels": [names[channel] for channel in channels],
            "lines": [
                _bytes(np.stack(three))
                for three in zip((mean - spread).T, mean.T, (mean + spread).T, strict=True)
            ],
        }
    return bands


def _lines(curve: Curve, points: int) -> Entry:
    """Thin a curve to about `points` samples, keeping its peaks."""
    values = np.nan_to_num(curve.values.reshape(len(curve.values), -1)[:, :3])
    thin = -(-len(values) // points)
    peaks = np.maximum.reduceat(values, np.arange(0, len(values), thin))
    start = curve.start + curve.step * (thin - 1) / 2
    return {"start": start, "step": curve.step * thin, "lines": _bytes(peaks.T)}


def _bytes(lines: Floats) -> list[str]:
    """Scale (lines, samples) together to 0..255: the page shows shapes, not units."""
    scaled = (lines - lines.min()) * 255 / max(float(np.ptp(lines)), 1e-12)
    return [_text(line) for line in np.rint(scaled).astype(np.uint8)]


def _text(data: Any) -> str:
    return base64.b64encode(data.tobytes()).decode()
