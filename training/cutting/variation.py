"""Other performances of an example: at another pace, with pauses, on other rigs and sensors."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from takecut.auto.measures import RATE, Moments, blurred, rows_at, velocity
from takecut.motion.limbs import STANDING
from takecut.numeric.arrays import Floats
from takecut.numeric.vectors import lengths

from .examples import MOVE, Example

_FINE = 4
"""Time is warped on a grid this many times finer than the moments."""


def ease(share: Floats) -> Floats:
    """The path of least jerk from 0 to 1."""
    share = np.clip(share, 0, 1)
    return share**3 * (10 - 15 * share + 6 * share**2)


def between(random: Generator, low: float, high: float) -> float:
    """Draw evenly on a log scale."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def drift(random: Generator, count: int, channels: int, seconds: float) -> Floats:
    """Return (count, channels) of smooth noise, of about unit size, that changes in this time."""
    places = np.arange(count) / (2 * seconds * RATE) + random.random()
    knots = random.standard_normal((int(places[-1]) + 3, channels))
    return rows_at(knots, np.floor(places) + ease(places % 1))


def body_speed(moments: Moments) -> Floats:
    return lengths(velocity(blurred(moments.pose, 0.07))) + lengths(moments.travel[:, :3]) / 2


def retimed(random: Generator, example: Example) -> Example:
    """Change the pace, wait after some moves, and pause at the top of some."""
    moments, grid = example.moments, np.arange(_FINE * (len(example.moments) - 1) + 1) / _FINE
    stays = np.exp(0.12 * drift(random, len(grid), 1, 3)[:, 0]) * between(random, 0.72, 1.4) / _FINE
    for at, seconds in _pauses(random, example):
        stays += 0.2 * np.exp(-0.5 * (grid - at) ** 2)  # slow into it, and out
        stays[at * _FINE] += seconds * RATE
    left = np.cumsum(stays)
    reached = left - stays
    knots = np.column_stack([reached, left]).ravel(), (grid[:, None] + [-0.1, 0.1]).ravel()
    source = np.interp(np.arange(int(reached[-1]) + 1), *knots)
    marks = []
    for mark in example.marks:
        first, last = (
            np.clip(round(at) * _FINE, 0, len(grid) - 1) for at in (mark.start, mark.end)
        )
        start, end = left[first] if first else 0, reached[last]
        period = mark.period * (end - start) * _FINE / max(last - first, 1)
        marks.append(replace(mark, start=start, end=end, period=period))
    travel = rows_at(moments.travel, source) * np.gradient(source)[:, None]
    limbs = None if moments.limbs is None else rows_at(moments.limbs, source)
    return Example(example.take, Moments(rows_at(moments.pose, source), travel, limbs), marks)


def _pauses(random: Generator, example: Example) -> list[tuple[int, float]]:
    """Return the moment and the seconds of each pause to add."""
    moments, speed, pauses = example.moments, body_speed(example.moments), []
    pausing, waiting = random.choice([0, 0, 0.3, 0.9]), random.choice([0, 0, 0.4, 0.9])
    pause, wait = between(random, 0.3, 2.5), between(random, 0.3, 3)
    for mark in example.marks:
        start, end = round(mark.start), min(round(mark.end), len(moments) - 1)
        if mark.kind != MOVE or end - start < 5:
            continue
        if random.random() < waiting and speed[end] < 0.45:
            pauses.append((end, wait * between(random, 0.6, 1.6)))
        pose = moments.pose[start : end + 1]
        away = np.minimum(lengths(pose - pose[0]), lengths(pose - pose[-1]))
        top = start + int(away.argmax())
        returns = lengths(pose[0] - pose[-1]) < away.max() / 2
        slows = speed[top] < speed[start:end].max() / 2
        grounded = np.abs(moments.travel[start:end, 2]).max() < 1.3
        if random.random() < pausing and returns and slows and grounded and end - start < 70:
            pauses.append((top, pause * between(random, 0.7, 1.4)))
    return pauses


def excerpt(random: Generator, example: Example, most: int) -> Example:
    """Take at most so many moments, now and then played backwards."""
    count, m = len(example.moments), example.moments
    if random.random() < 0.15:
        last, limbs = count - 1, None if m.limbs is None else m.limbs[::-1]
        marks = [replace(one, start=last - one.end, end=last - one.start) for one in example.marks]
        example = Example(example.take, Moments(m.pose[::-1], -m.travel[::-1], limbs), marks)
    if count > most:
        first = int(random.integers(count - most + 1))
        return example.cropped(first, first + most)
    if count > 60 and random.random() < 0.4:
        head, tail = (int(random.integers(count // 4)) for _ in range(2))
        return example.cropped(head, count - tail)
    return example


def recaptured(random: Generator, moments: Moments, speed: Floats) -> Moments:
    """Change the build, add a sensor's noise, and now and then hide the limbs or the root."""
    count, channels = len(moments), len(STANDING)
    noise = drift(random, count, channels, 0.6) * between(random, 0.001, 0.012)
    if random.random() < 0.35:  # a depth camera: jitter in bursts, and more of it in motion
        bursts = np.exp(drift(random, count, channels // 3, 0.4) * random.uniform(0.3, 1))
        bursts *= 1 + random.uniform(0, 3) * speed.clip(max=1)[:, None]
        jitter = random.standard_normal(noise.shape) + drift(random, count, channels, 0.1)
        noise += (jitter * bursts.repeat(3, axis=1) * between(random, 0.002, 0.02)).clip(-0.4, 0.4)
    size, components = between(random, 0.75, 1.3), moments.pose.shape[1]
    mixing = random.standard_normal((channels, components)) * 0.3 / np.sqrt(components)
    pose = moments.pose * size + noise @ mixing
    travel = moments.travel * size + velocity(noise[:, 6:10]) * [0.3, 0.3, 0.2, 1.5]
    rig = random.random()
    if rig < 0.08:  # a table, which is scaled to vary as a vigorous body does
        return Moments(pose * between(random, 1, 4), 0 * travel, None)
    travel *= random.random() > 0.07
    if rig < 0.22 or moments.limbs is None:
        return Moments(pose, travel, None)
    limbs = STANDING + (moments.limbs - STANDING) * between(random, 0.85, 1.15)
    return Moments(pose, travel, limbs + noise + 0.03 * random.standard_normal(channels))
