"""A figure that is posed key by key, and gives its motion as a "limbs" curve."""

from typing import Self

import numpy as np
from scipy.interpolate import PchipInterpolator

from takecut.motion.features import SAMPLE_RATE, VELOCITY_SECONDS
from takecut.motion.limbs import ARM, TRUNK
from takecut.numeric.arrays import Floats

Range = float | tuple[float, float]
"""A number, or the bounds between which one is drawn."""

Point = tuple[Range, Range, Range]
"""(outward, forward, up)"""

LEAD_SECONDS = 1.2
"""The figure waits this long before its first key and after its last."""

_ANGLES = ("yaw", "pitch", "roll", "twist")
_NUMBERS = ("height", "ahead", "aside", "carry", *_ANGLES)
_POINTS = ("hand", "other_hand", "foot", "other_foot")
_SCATTER = {"hand": 0.07, "other_hand": 0.07, "foot": 0.02, "other_foot": 0.02}
_LEFT, _FORWARD, _UP = range(3)

HANGING: Point = ((0, 0.2), (0, 0.25), (-0.97, -0.88))
ON_HIP: Point = (0.05, 0.05, -0.7)
CLASPED: Point = (-0.2, (0.25, 0.5), (-0.8, -0.5))
GUARD: Point = ((-0.2, 0.05), (0.3, 0.55), (-0.25, 0.2))


class Mime:
    """Builds one right-handed move from key poses, each of which changes some of these:

    height, ahead, aside: Where the hips are, in leg lengths above the ankles' rest, forward and
        to the left.
    yaw: The hips' turn to the left, in degrees.
    pitch, roll, twist: The trunk's bend forward and to the right, and its turn to the left.
    carry: From 0 to 1, how far the arms tilt with the trunk.
    hand, other_hand, hands: From the shoulder, in arm lengths.
    foot, other_foot, feet: From below the standing hip, in leg lengths.
    """

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self._times = [0.0]
        self._keys: list[dict[str, Floats]] = [{name: np.zeros(1) for name in _NUMBERS}]
        self.start(height=(0.96, 1), pitch=(-4, 8), feet=((0, 0.1), (-0.06, 0.04), 0))
        self.start(hands=self.one_of(HANGING, HANGING, HANGING, HANGING, CLASPED, ON_HIP))

    def draw(self, value: Range) -> float:
        return self.random.uniform(*value) if isinstance(value, tuple) else value

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *points: Point) -> Point:
        return points[self.random.integers(len(points))]

    def repeats(self, least: int, most: int) -> range:
        return range(self.random.integers(least, most + 1))

    def start(self, **changes: Range | Point) -> Self:
        """Change the latest key; before any `to`, that is the pose from which the move starts."""
        for name, value in changes.items():
            both = {"hands": _POINTS[:2], "feet": _POINTS[2:]}.get(name, (name,))
            parts = value if isinstance(value, tuple) and len(value) == 3 else (value,)
            drawn = np.array([self.draw(part) for part in parts])
            for field in both:
                scatter = _SCATTER.get(field, 0) * self.random.standard_normal(len(drawn))
                self._keys[-1][field] = drawn + scatter
        return self

    def to(self, seconds: Range, **changes: Range | Point) -> Self:
        """Add a key this much later; with no changes, hold the pose."""
        self._times.append(self._times[-1] + self.draw(seconds))
        self._keys.append(dict(self._keys[-1]))
        return self.start(**changes)

    def back(self, seconds: Range) -> Self:
        """Return to the starting pose."""
        self.to(seconds)._keys[-1] = dict(self._keys[0])
        return self

    def limbs(self) -> Floats:
        """Return (samples, 25) at `SAMPLE_RATE`, with `LEAD_SECONDS` of waiting at each end."""
        fields = (*_NUMBERS, *_POINTS)
        keys = np.array([np.concatenate([key[name] for name in fields]) for key in self._keys])
        hands = keys[:, len(_NUMBERS) :][:, :6].reshape(-1, 2, 3)
        keys = np.hstack([keys, np.linalg.norm(hands, axis=2)])
        end = self._times[-1]
        times = np.array([-LEAD_SECONDS, *self._times, end + LEAD_SECONDS])
        path = PchipInterpolator(times, np.pad(keys, ((1, 1), (0, 0)), "edge"))
        return _posed(path(np.arange(times[0], times[-1], 1 / SAMPLE_RATE)))


def turned(vectors: Floats, axis: int, radians: Floats) -> Floats:
    """Turn (samples, ..., 3) about an axis, from the next axis towards the one after."""
    a, b = (axis + 1) % 3, (axis + 2) % 3
    radians = radians.reshape(radians.shape + (1,) * (vectors.ndim - 1 - radians.ndim))
    cos, sin = np.cos(radians), np.sin(radians)
    result = vectors.copy()
    result[..., a] = cos * vectors[..., a] - sin * vectors[..., b]
    result[..., b] = sin * vectors[..., a] + cos * vectors[..., b]
    return result


def _posed(values: Floats) -> Floats:
    height, ahead, aside, carry = values[:, :4].T
    yaw, pitch, roll, twist = np.radians(values[:, 4:8].T)
    sides = np.array([[1, 1, 1], [-1, 1, 1]])
    hands = values[:, 8:14].reshape(-1, 2, 3)[:, ::-1] * sides
    feet = values[:, 14:20].reshape(-1, 2, 3)[:, ::-1] * sides

    def tilted(vectors: Floats, share: Floats) -> Floats:
        return turned(turned(vectors, _FORWARD, -roll * share), _LEFT, -pitch * share)

    def facing(vectors: Floats) -> Floats:
        """From the room's axes to the hips'. (Left, forward, up) is a left-handed frame."""
        return turned(vectors, _UP, yaw)

    whole = np.ones(len(values))
    chest = tilted(np.tile([0, 0, TRUNK], (len(values), 1)), whole)
    shoulders = np.tile(sides * [0.2, 0, 0], (len(values), 1, 1))
    shoulders = chest[:, None] + tilted(turned(shoulders, _UP, -twist), whole)
    # A hand keeps its distance from the shoulder on the way between keys, and so moves in arcs.
    lengths = values[:, :19:-1, None].clip(0.25, 1)
    arms = ARM * lengths * hands / np.linalg.norm(hands, axis=2, keepdims=True)
    arms = tilted(facing(arms), carry)

    root, hips = np.column_stack([aside, ahead, height]), sides * [0.1, 0, 0]
    legs = facing(feet + hips - root[:, None]) - hips
    reach = np.linalg.norm(legs, axis=2, keepdims=True)
    along, reach = legs / reach, reach.clip(0.15, 0.998)
    bend = np.cross([1, 0, 0], along)
    bend /= np.linalg.norm(bend, axis=2, keepdims=True)
    knees = hips + along * reach / 2 + bend * np.sqrt(1 - reach**2) / 2
    places = np.concatenate([shoulders + arms, hips + along * reach, knees, chest[:, None]], axis=1)
    travel = np.column_stack([facing(np.gradient(root, axis=0)), np.gradient(yaw)])
    return np.hstack([places.reshape(len(values), -1), travel * SAMPLE_RATE * VELOCITY_SECONDS])
