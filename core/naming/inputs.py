"""What the model sees of a span: the body at even steps through it, and just before and after.

Everything comes from a "limbs" curve, so stored results can be read without their takes.
"""

import numpy as np

from ..motion.features import VELOCITY_SECONDS
from ..motion.limbs import CHEST, FEET, HANDS, STANDING, points
from ..numeric.arrays import Floats, Ints
from ..numeric.smoothing import smoothed
from ..numeric.vectors import lengths

STEPS = 20
"""Moments read inside a span, whatever its length."""

CONTEXT_SECONDS = np.array([0.2, 0.5, 1.0])
"""How long before and after a span the body is read too. This tells half a squat from sitting."""

SHOULDERS = np.array([[0.2, 0, 0], [-0.2, 0, 0]], dtype=np.float32)
"""About where the arms start, from the chest."""

_ACTIVITY_SECONDS = 0.3
_OPPOSITE_POINTS = (1, 0, 3, 2, 5, 4, 6)
_MIRROR_ORDER = [3 * point + axis for point in _OPPOSITE_POINTS for axis in range(3)]
_MIRROR_ORDER += range(len(STANDING), len(STANDING) + 4)
_MIRROR_SIGNS = np.array([-1, 1, 1] * 8 + [-1], dtype=np.float32)


def mirrored(limbs: Floats) -> Floats:
    """Return the "limbs" curve (samples, 25) of the same motion with left and right swapped."""
    return limbs[:, _MIRROR_ORDER] * _MIRROR_SIGNS


def span_inputs(limbs: Floats, rate: float, first: Ints, last: Ints) -> Floats:
    """Return (spans, moments, features) for samples `first` up to, but not including, `last`.

    The moments are the `STEPS` inside the span, then those before it, then those after it.
    A moment outside the curve is all zeros.
    """
    return inputs_at(sample_features(limbs, rate), rate, first, last)


def inputs_at(features: Floats, rate: float, first: Ints, last: Ints) -> Floats:
    """Return `span_inputs`, given the curve's `sample_features`."""
    reach = CONTEXT_SECONDS * rate
    inside = first[:, None] + (last - first - 1)[:, None] * np.linspace(0, 1, STEPS)
    moments = np.hstack([inside, first[:, None] - reach, last[:, None] - 1 + reach])
    known = (moments >= 0) & (moments <= len(features) - 1)
    before = moments.astype(np.int64).clip(0, len(features) - 2)
    share = (moments - before).astype(np.float32)[..., None]
    inputs = features[before]
    inputs += share * (features[before + 1] - inputs)
    inputs[..., 0] -= inputs[:, :1, 0].copy()  # the hips' height counts from the span's start
    inputs[..., 1] = np.log((last - first) / rate)[:, None]
    inputs[~known] = 0
    return np.asarray(inputs)


def sample_features(limbs: Floats, rate: float) -> Floats:
    """Return (samples, features). Column 0 is the hips' height; column 1 is left for the length."""
    limbs = limbs.astype(np.float32)
    travel = limbs[:, len(STANDING) :] / np.float32(VELOCITY_SECONDS)
    place = points(limbs).copy()
    hips = -place[:, FEET, 2].min(axis=1, keepdims=True)
    hand_heights = place[:, HANDS, 2] + hips
    place[:, HANDS] -= place[:, CHEST, None] + SHOULDERS
    velocity = np.gradient(place, axis=0) * np.float32(rate)
    ends = slice(HANDS.start, FEET.stop)
    extension, speed = lengths(place[:, ends]), lengths(velocity[:, ends])
    gaps = lengths(np.stack([limbs[:, 0:3] - limbs[:, 3:6], limbs[:, 6:9] - limbs[:, 9:12]], 1))
    rates = [
        velocity.reshape(len(limbs), -1),
        speed,
        smoothed(speed, _ACTIVITY_SECONDS * rate),
        np.gradient(extension, axis=0) * rate,
        travel,
        np.gradient(travel[:, 2:3], axis=0) * (rate * VELOCITY_SECONDS),
    ]
    columns = [
        np.cumsum(travel[:, 2:3], axis=0, dtype=np.float64) / rate,
        np.zeros_like(hips),
        np.ones_like(hips),
        place.reshape(len(limbs), -1),
        hips,
        hand_heights,
        extension,
        gaps,
        np.arcsinh(np.concatenate(rates, axis=1, dtype=np.float32)),  # impacts would dwarf the rest
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)
