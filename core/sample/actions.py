"""The sample's actions. Each starts and ends standing at ease, so any two join."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from ..numeric.arrays import Floats

GRAVITY = 9.81
LEFT, RIGHT = 0, 1


@dataclass
class Controls:
    """The puppet's strings, as departures from standing at ease, in metres and degrees.

    Each is (frames, 2) for left and right. The trunk's are read from the left only.
    """

    travel: Floats
    rise: Floats
    sit_back: Floats
    lean: Floats
    twist: Floats
    foot_travel: Floats
    foot_lift: Floats
    heel_lift: Floats
    arm_forward: Floats
    arm_out: Floats
    arm_roll: Floats
    elbow: Floats

    @classmethod
    def at_ease(cls, frames: int) -> "Controls":
        return cls(*np.zeros((len(fields(cls)), frames, 2)))

    @classmethod
    def joined(cls, parts: Sequence["Controls"]) -> "Controls":
        """Play one after another, each from where the last one's feet stopped."""
        strings = {f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)}
        reached = np.cumsum([0, *(part.foot_travel[-1, LEFT] for part in parts[:-1])])
        before = np.repeat(reached, [len(part.travel) for part in parts])[:, None]
        strings["travel"] += before
        strings["foot_travel"] += before
        return cls(**strings)


@dataclass(frozen=True)
class Timing:
    """Each frame's time in an action, the times at which its moves meet, and the effort there."""

    seconds: Floats
    edges: Floats
    efforts: Floats

    @property
    def moves(self) -> int:
        return len(self.edges) - 1

    @property
    def phase(self) -> Floats:
        """(frames, 1): how many moves are done."""
        return self._between(np.arange(len(self.edges), dtype=float))

    @property
    def effort(self) -> Floats:
        return self._between(self.efforts)

    def _between(self, at_edges: Floats) -> Floats:
        return np.asarray(np.interp(self.seconds, self.edges, at_edges))[:, None]

    def fade(self, seconds: float) -> Floats:
        """(frames, 1): rises from 0 to 1 in the first `seconds`, and falls back in the last."""
        return _ease(np.minimum(self.seconds, self.edges[-1] - self.seconds) / seconds)[:, None]


def _ease(share: Floats) -> Floats:
    return np.asarray((1 - np.cos(np.pi * np.clip(share, 0, 1))) / 2)


def _gait(timing: Timing, *, stride: float, swing: float, vigour: float) -> Controls:
    """Strides of `stride` metres, in which each foot is in the air for the share `swing`."""
    c = Controls.at_ease(len(timing.seconds))
    phase, count, fade = timing.phase, timing.moves, timing.fade(0.6)
    grid = np.linspace(0, count, 50 * count + 1)
    path = np.cumsum(_ease(np.minimum(grid, count - grid) / (0.6 + 0.5 * vigour))) * stride / 50
    c.travel += np.interp(phase, grid, path)
    for foot in (LEFT, RIGHT):
        lifts = np.arange(count) + foot / 2
        landings = np.minimum(lifts + swing, count)
        # A foot lands where the hips will be in mid stance; at the end, beside the other.
        prints = np.concatenate(
            [[0], np.interp(landings + (1 - swing) / 2, grid, path)[:-1], path[-1:]]
        )
        step = np.maximum(np.searchsorted(lifts, phase[:, 0], side="right") - 1, 0)
        share = np.clip((phase[:, 0] - lifts[step]) / (landings - lifts)[step], 0, 1)
        c.foot_travel[:, foot] = prints[step] + np.diff(prints)[step] * _ease(
            share ** (1 + vigour / 4)
        )
        c.foot_lift[:, foot] = (0.06 + 0.17 * vigour) * np.sin(np.pi * share) ** 2
    c.heel_lift += 45 * _ease((c.travel - c.foot_travel) / 0.5)
    over_foot = np.cos(4 * np.pi * (phase - swing / 2))
    c.rise += fade * (-0.02 - 0.025 * vigour + (0.015 - 0.05 * vigour) * over_foot)
    sway = fade * timing.effort * np.sin(2 * np.pi * (phase - swing / 2))
    c.lean += fade * (3 + 9 * vigour)
    c.twist += 7 * sway
    c.arm_forward += (20 + 15 * vigour) * sway * [-1, 1]
    c.elbow += fade * (8 + 70 * vigour) + 0.3 * c.arm_forward
    return c


def _jump(timing: Timing) -> Controls:
    """Crouch, push off, fly, land and stand. In flight, the cubic is gravity's parabola."""
    c = Controls.at_ease(len(timing.seconds))
    lengths = np.diff(timing.edges)[:, None]
    keys = np.append(
        timing.edges[:-1, None] + lengths * [0, 0.25, 0.38, 0.66, 0.78], timing.edges[-1]
    )
    heights = np.append(timing.efforts[:-1, None] * [0, -0.2, 0, 0, -0.17], 0)
    speeds = np.append(GRAVITY * 0.28 * lengths / 2 * [0, 0, 1, -1, 0], 0)
    rise = CubicHermiteSpline(keys, heights, speeds)(timing.seconds)[:, None]
    arms = np.append(np.tile([0, -35, 50, 35, 20], timing.moves), 0)
    c.rise += rise
    c.foot_lift += np.maximum(rise, 0)
    c.sit_back += 0.4 * np.maximum(-rise, 0)
    c.lean += 150 * np.maximum(-rise, 0)
    c.arm_forward += CubicHermiteSpline(keys, arms, 0 * arms)(timing.seconds)[:, None]
    c.elbow += 0.6 * np.maximum(c.arm_forward, 0)
    return c


def _squat(timing: Timing) -> Controls:
    c = Controls.at_ease(len(timing.seconds))
    depth = timing.effort * np.sin(np.pi * timing.phase) ** 2
    c.rise -= 0.38 * depth
    c.sit_back += 0.17 * depth
    c.lean += 35 * depth
    c.arm_forward += 55 * timing.fade(0.7) + 60 * depth
    return c


def _wave(timing: Timing) -> Controls:
    c = Controls.at_ease(len(timing.seconds))
    raised = timing.fade(0.5) * [0, 1]
    swing = timing.effort * np.cos(2 * np.pi * timing.phase)
    c.arm_out += raised * (95 + 10 * swing)
    c.arm_roll += raised * 85
    c.elbow += raised * (55 + 30 * swing)
    return c


def _idle(timing: Timing) -> Controls:
    return Controls.at_ease(len(timing.seconds))


ACTIONS: Mapping[str, tuple[Callable[[Timing], Controls], float]] = {
    "walk": (partial(_gait, stride=1.25, swing=0.4, vigour=0), 1.12),
    "run": (partial(_gait, stride=2.0, swing=0.64, vigour=1), 0.74),
    "jump": (_jump, 1.45),
    "squat": (_squat, 2.2),
    "wave": (_wave, 0.75),
    "idle": (_idle, np.inf),
}
"""How to perform each action, and the seconds that one of its moves takes."""
