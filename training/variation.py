"""Draws examples as another performer, rig, capture system or cutter might have given them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from takecut.motion.features import SAMPLE_RATE, VELOCITY_SECONDS
from takecut.motion.limbs import CHEST, FEET, HANDS, KNEES, STANDING, points
from takecut.naming.inputs import CONTEXT_SECONDS, SHOULDERS, STEPS, mirrored, span_inputs
from takecut.naming.model import OTHER
from takecut.numeric.arrays import Floats, Ints
from takecut.numeric.smoothing import smoothed

from .examples import GENERATED, Example
from .mime import turned

_SHARES = {OTHER: 12, "walk": 3, "run": 1.5, "dance": 1.5, "punch": 2, "kick": 1.5, "jump": 2}
_SHARES |= {"throw": 2.5, "wave": 2.5, "pick up": 1.5, "reach": 1.5, "bow": 1.5, "lie down": 1.5}
_SHARES |= dict.fromkeys(("aim", "push", "push-up", "sit-up", "sweep", "wipe"), 0.6)
"""How often these kinds are drawn, against 1 for any other."""
_GENERATED_AS_SUBJECTS = 4
"""A kind's generated examples count as much as this many performers."""
_DECIDED_BY_ARMS = {"aim", "block", "catch", "clap", "drink", "punch", "reach", "shake hands"}
_DECIDED_BY_ARMS |= {"shrug", "stretch", "swing", "throw", "wave", "wipe"}
_DECIDED_BY_LEGS = {"climb", "hop", "kick", "kneel", "lunge", "run", "sit down", "stand up"}
_DECIDED_BY_LEGS |= {"walk", "walk backward"}
_OUTWARD = np.array([1, -1], dtype=np.float32)
_MARGIN = round(CONTEXT_SECONDS[-1] * SAMPLE_RATE) + 1
_HIPS = np.array([[0.1, 0, 0], [-0.1, 0, 0]], dtype=np.float32)
_TRAVEL = len(STANDING)


def chances(examples: Sequence[Example]) -> Floats:
    """Return how often to draw each example, so that no kind or performer swamps the others."""
    sizes = [(e.last - e.first) / e.rate / 4 if e.ongoing else 1.0 for e in examples]
    groups: defaultdict[tuple[str, int], float] = defaultdict(float)
    for example, size in zip(examples, sizes, strict=True):
        groups[example.kind, example.subject] += size
    weights = {
        group: _GENERATED_AS_SUBJECTS if group[1] == GENERATED else min(size / 6, 6) ** 0.5
        for group, size in groups.items()
    }
    weights[OTHER, GENERATED] *= 4  # most subjects have motion of no kind, but of few sorts
    totals: Counter[str] = Counter()
    for (kind, _), weight in weights.items():
        totals.update({kind: weight / _SHARES.get(kind, 1)})
    keys = [(example.kind, example.subject) for example in examples]
    odds = np.array(sizes) * [weights[key] / groups[key] / totals[key[0]] for key in keys]
    return np.asarray(odds / odds.sum())


def calm_motion(examples: Sequence[Example]) -> Floats:
    """Return one long "limbs" curve of real people who stand or sit upright, doing nothing much."""
    curves = [e.limbs[e.first : e.last] for e in examples if e.ongoing and e.kind == OTHER]
    calm = [
        curve
        for curve in curves
        if points(curve)[:, CHEST, 2].min() > 0.52 and points(curve)[:, FEET].std(0).max() < 0.18
    ]
    return np.concatenate(calm)


def varied_inputs(examples: Sequence[Example], calm: Floats, random: np.random.Generator) -> Floats:
    """Return the model's inputs for a fresh variation of each example. See `calm_motion`."""
    clips, known, whole = zip(*(_clip(example, random) for example in examples), strict=True)
    for example, clip in zip(examples, clips, strict=True):
        at = random.integers(len(calm) - len(clip))
        _lend_limbs(example.kind, clip, calm[at : at + len(clip)], random)
    lengths = np.array([len(clip) for clip in clips])
    ends = np.cumsum(lengths)
    limbs = _on_other_rigs(np.concatenate(clips), lengths, random)
    inputs = span_inputs(limbs, SAMPLE_RATE, ends - lengths + _MARGIN, ends - _MARGIN)

    # What comes before and after a whole move may be anything, or lie outside a short take.
    context = inputs[:, STEPS:].reshape(len(examples), 2, len(CONTEXT_SECONDS), -1).copy()
    seconds = np.array(known)
    dice = np.where(np.array(whole)[:, None], random.random(seconds.shape), 1)
    context[seconds[..., None] < CONTEXT_SECONDS] = 0
    context = np.where((dice < 0.15)[..., None, None], np.roll(context, 1, axis=0), context)
    context[(dice > 0.15) & (dice < 0.45)] = 0
    inputs[:, STEPS:] = context.reshape(len(examples), -1, inputs.shape[2])
    return inputs


def _clip(example: Example, random: np.random.Generator) -> tuple[Floats, list[float], bool]:
    """Cut the example a little wrongly, and play it at another speed, maybe mirrored.

    Returns:
        Its curve, with `_MARGIN` samples before and after; how many seconds of each margin are
        real; and whether it holds the whole move.
    """
    first, last, rate = float(example.first), float(example.last), example.rate
    length, whole = last - first, True
    if example.ongoing:
        shortest = 1.2 if example.kind in ("dance", "punch") else 0.6
        length = min(length, rate * np.exp(random.uniform(np.log(shortest), np.log(5))))
        first = random.uniform(first, last - length)
        last = first + length
    elif random.random() < 0.25 and length > rate:
        whole, part = False, max(length * random.uniform(0.35, 0.75), 0.7 * rate)
        first = random.uniform(first, last - part)
        last = first + part
    else:
        before, after = random.normal(0.02, 0.1, 2) * min(length, 3 * rate)
        first, last = first - before, last + after
    top = len(example.limbs) - 1
    first, last = max(first, 0), min(last, top + 1)
    speed = np.exp(random.normal(0, 0.14))
    step = speed * rate / SAMPLE_RATE
    places = np.arange(-_MARGIN, max(round((last - first) / step), 3) + _MARGIN) * step + first
    phase = ((places - first) / (last - first)).clip(0, 1)
    early, late = random.normal(0, 0.035, 2) * min(last - first, 2.5 * rate)  # uneven timing
    places += early * np.sin(np.pi * phase) + late * np.sin(2 * np.pi * phase) / 2
    places = places.clip(0, top - 1e-3)
    below = places.astype(int)
    share = (places - below).astype(np.float32)[:, None]
    clip = example.limbs[below] * (1 - share) + example.limbs[below + 1] * share
    size = random.uniform(0.85, 1.1)
    clip[:, :_TRAVEL] += (size - 1) * (clip[:, :_TRAVEL] - clip[_MARGIN, :_TRAVEL])
    clip[:, _TRAVEL:] *= speed * size
    known = [first / rate / speed, (top + 1 - last) / rate / speed]
    return mirrored(clip) if random.random() < 0.5 else clip, known, whole


def _lend_limbs(kind: str, clip: Floats, calm: Floats, random: np.random.Generator) -> None:
    """Now and then, replace the limbs that do not decide the kind with someone else's."""
    if random.random() > 0.35:
        return
    own, lent = points(clip), points(calm)
    if kind in _DECIDED_BY_ARMS:
        own[:, FEET.start : KNEES.stop] = lent[:, FEET.start : KNEES.stop]
        clip[:, _TRAVEL:] = calm[:, _TRAVEL:]
    elif kind in _DECIDED_BY_LEGS:
        own[:, HANDS] = own[:, CHEST, None] + lent[:, HANDS] - lent[:, CHEST, None]


def _on_other_rigs(limbs: Floats, lengths: Ints, random: np.random.Generator) -> Floats:
    """Give each clip in a row of clips its own rest pose, proportions, wobble and jitter."""

    def per_clip(values: Floats) -> Floats:
        return np.repeat(values.astype(np.float32), lengths, axis=0)

    def normal(spread: float, *shape: int) -> Floats:
        return per_clip(random.normal(0, spread, (len(lengths), *shape)))

    def sometimes(probability: float, most: float) -> Floats:
        chosen = random.random(len(lengths)) < probability
        return per_clip(chosen * random.uniform(0, most, len(lengths)))[:, None]

    def angle(degrees: float, *shape: int) -> Floats:
        return normal(np.radians(degrees), *shape)

    place = points(limbs)
    thighs: Floats = place[:, KNEES] - _HIPS
    shins: Floats = place[:, FEET] - place[:, KNEES]
    knee, spread = angle(6) - np.float32(0.06), angle(3, 1) * _OUTWARD
    thighs = turned(turned(thighs, 0, knee + angle(3)), 1, spread)
    shins = turned(turned(shins, 0, -knee), 1, spread)
    chest = turned(turned(place[:, CHEST], 0, angle(6)), 1, angle(2))
    arms: Floats = place[:, HANDS] - place[:, CHEST, None] - SHOULDERS
    arms = turned(arms, 0, angle(7, 1) + angle(4, 2))
    arms = turned(arms, 1, angle(6, 1) * _OUTWARD + angle(4, 2))
    arms = arms * np.exp(normal(0.06, 1, 1)) + normal(0.025, 2, 3)
    knees = _HIPS + thighs
    parts = [chest[:, None] + SHOULDERS + arms, knees + shins, knees, chest[:, None]]
    jitter = random.standard_normal(limbs.shape, dtype=np.float32)
    wobble = smoothed(jitter[::-1], 0.25 * SAMPLE_RATE) * 3.6
    # A depth camera loses the hips' heading and the legs for moments, most of all in a deep bend.
    lost = (np.abs(wobble[::-1, 1:2]) - 0.5 - 1.5 * chest[:, 2:]).clip(0) * sometimes(0.3, 1)
    veering = wobble[::-1, :1] * sometimes(0.3, 0.2) + lost * jitter[::-1, :1]
    heading = angle(10) + veering[:, 0]
    place = turned(np.concatenate(parts, axis=1), 2, heading)
    travel = limbs[:, _TRAVEL:] * np.exp(normal(0.1, 1))
    travel[:, :3] = turned(travel[:, :3], 2, heading)
    travel[:, 3] += np.gradient(veering[:, 0]) * (SAMPLE_RATE * VELOCITY_SECONDS)
    travel[:, :2] *= sometimes(0.1, 1) == 0  # game clips play on the spot

    varied = np.hstack([place.reshape(len(limbs), -1), travel])
    return np.asarray(
        varied + wobble * sometimes(0.85, 0.03) + jitter * (sometimes(0.3, 0.025) + 0.2 * lost)
    )
