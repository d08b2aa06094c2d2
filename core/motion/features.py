"""A take as the segmenters see it: in the body's frame, in leg lengths, about 15 times a second.

This is also the one place that converts between seconds, samples and source frames.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.components import principal_axes, weighed_alike
from ..numeric.threads import both, in_blocks
from ..numeric.vectors import lengths
from ..values.curve import Curve
from ..values.draft import Constraints
from ..values.errors import GIVE_RATE, TakecutError
from ..values.joins import Joins
from ..values.take import Take
from .body import Body, find_body
from .joins import find_joins
from .limbs import POINTS, STANDING, limb_positions
from .locomotion import Locomotion
from .rate import rate_for

SAMPLE_RATE = 15.0
VELOCITY_SECONDS = 0.15
"""Velocities are multiplied by this, to be distances like the pose."""

_COMPONENTS = 16
_SERIES_SPREAD = 0.8
"""A series has no leg to measure by, so it is scaled to vary as a vigorous body does."""
_LEAST_MOTION = 1e-4
_FASTEST = 20.0
"""In leg lengths, or radians, a second. Anything faster is a splice between two recordings."""
_BLOCK_FRAMES = 2048
_FEWEST_SAMPLES_FOR_THREADS = 2000


@dataclass(frozen=True, eq=False)
class Motion:
    """A take's features. Sample i is the mean of frames `i * step` up to `(i + 1) * step`.

    Attributes:
        path: (frames, components) the pose's principal components. Distances are the root mean
            square over the body's joints.
        limb_path: (frames, channels) as `limbs.py` lays them out; for a series, its own columns.
        stride: (frames, 4) how far the root goes left, forward and up in each frame, and how far it
            turns left in radians. A series has no columns here.
        whole_body: It has legs, and no bones were singled out.
        travels: The root is among the bones looked at.
        notes: Why `fps` is not the rate that the take states, if it is not.
        world: (frames, coordinates) the joints' world positions, kept only if a method needs them.
        fixed_actions, fixed_moves: What every method must fit its cuts round.
        joins: Where a take with a skeleton breaks, or is frozen.
        locomotion: Where a whole body walks or runs.
    """

    path: Floats
    limb_path: Floats
    stride: Floats
    fps: float
    fps_guessed: bool = False
    body: Body | None = None
    whole_body: bool = False
    travels: bool = True
    wanted_rate: float = SAMPLE_RATE
    world: Floats | None = None
    fixed_actions: Constraints = Constraints()
    fixed_moves: Constraints = Constraints()
    joins: Joins = Joins()
    locomotion: Locomotion = Locomotion()
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, take: Take, bones: tuple[str, ...] = ()) -> "Motion":
        """Describe a take with no lost values, looking only at `bones` if any are named."""
        chosen = _chosen(take, bones)
        if max(take.parents, default=-1) < 0:  # a table, a prop, or loose markers
            if take.fps is None:
                raise TakecutError(f'it has no column "time" in seconds: {GIVE_RATE}')
            series = (take.values[:, chosen] if bones else take.values).reshape(take.frames, -1)
            return cls(_series_path(series), series, np.empty((take.frames, 0)), take.fps)
        body = find_body(take)
        long = take.frames > _BLOCK_FRAMES
        path, stride = both(
            lambda: _pose_path(take, body, chosen), lambda: _stride(take, body), at_once=long
        )
        travels = not bones or body.root in chosen
        _check_moves(np.ptp(path) + travels * np.abs(stride).sum())
        rate = rate_for(take, path, stride, is_person=body.upright and not bones)
        fps = rate.fps
        stride = stride.clip(-_FASTEST / fps, _FASTEST / fps)
        whole_body, timed = bool(body.legs and not bones), replace(take, fps=fps)
        joins = find_joins(timed, body)
        locomotion, limbs = both(
            lambda: Locomotion.of(timed, body, joins.pieces(take.frames) if whole_body else []),
            lambda: limb_positions(take, body) if body.legs else path,
            at_once=long,
        )
        motion = cls(path, limbs, stride, fps, rate.guessed, body, whole_body, travels)
        return replace(motion, joins=joins, locomotion=locomotion, notes=rate.notes)

    def at_rate(self, rate: float) -> "Motion":
        """Return the same motion with about `rate` samples a second, and never more than frames."""
        return replace(self, wanted_rate=rate)

    @property
    def frames(self) -> int:
        return len(self.path)

    @property
    def is_long(self) -> bool:
        """Whether its stages take long enough to gain from a thread each."""
        return self.samples > _FEWEST_SAMPLES_FOR_THREADS

    @cached_property
    def samples(self) -> int:
        return min(self.frames, max(2, round(self.frames / self.fps * self.wanted_rate)))

    @cached_property
    def step(self) -> float:
        """Frames a sample."""
        return max(1.0, min(self.fps / self.wanted_rate, self.frames / 2))

    @property
    def rate(self) -> float:
        """Samples a second."""
        return self.fps / self.step

    def frames_at(self, bounds: Floats | Ints) -> Ints:
        """Convert bounds between samples into bounds between frames."""
        frames = np.where(bounds >= self.samples, self.frames, np.rint(bounds * self.step))
        return np.clip(frames, 0, self.frames).astype(np.int64)

    def samples_at(self, frames: Ints) -> Ints:
        """Convert bounds between frames into the nearest bounds between samples."""
        bounds = np.where(frames >= self.frames, self.samples, np.rint(frames / self.step))
        return np.clip(bounds, 0, self.samples).astype(np.int64)

    def cut_prior(self, constraints: Constraints) -> Floats:
        """Return (samples + 1,): 1 at each required cut, -1 where none may be, and else 0."""
        prior = constraints.allow(self.frames_at(np.arange(self.samples + 1))) - 1.0
        prior[self.samples_at(np.array(constraints.cuts, dtype=np.int64))] = 1
        return prior

    def curve(self, values: Floats) -> Curve:
        """Place (samples, channels) on the frames that they describe."""
        return Curve(values, (self.step - 1) / 2, self.step)

    @cached_property
    def pose(self) -> Floats:
        """(samples, components)"""
        return self.sampled(self.path)

    @cached_property
    def travel(self) -> Floats:
        """(samples, 4) `stride` a second; zero unless the root is looked at."""
        return self.limbs[:, self.limb_path.shape[1] :] * (self.travels / VELOCITY_SECONDS)

    @cached_property
    def velocity(self) -> Floats:
        """(samples, components + 3) of the pose and the root, times `VELOCITY_SECONDS`."""
        return np.hstack([self.change(self.pose), self.travel[:, :3] * VELOCITY_SECONDS])

    @cached_property
    def limbs(self) -> Floats:
        """(samples, channels) `limb_path`, then `stride` a second times `VELOCITY_SECONDS`."""
        travel = self.sampled(self.stride) * (self.fps * VELOCITY_SECONDS)
        return np.hstack([self.sampled(self.limb_path), travel])

    @cached_property
    def posture(self) -> Floats:
        """(samples, channels) `pose`, with half the weight given to a whole body's limbs."""
        if not self.whole_body:
            return self.pose
        limbs = self.limbs[:, : len(STANDING)] / np.sqrt(len(POINTS))
        return np.asarray(np.hstack([limbs, self.pose]) / np.sqrt(2))

    def change(self, values: Floats) -> Floats:
        """Return the velocity of (samples, channels), times `VELOCITY_SECONDS`."""
        return np.asarray(np.gradient(values, axis=0) * (self.rate * VELOCITY_SECONDS))

    def sampled(self, values: Floats) -> Floats:
        """Average over each sample's span, counting the frames at its ends by their share."""
        edges = np.minimum(np.arange(self.samples + 1) * self.step, self.frames)
        whole = np.minimum(edges.astype(np.int64), self.frames - 1)
        sums = np.add.reduceat(values, whole, axis=0, dtype=np.float64)[:-1]
        sums[whole[1:] == whole[:-1]] = 0
        sums += np.diff(values[whole] * (edges - whole)[:, None], axis=0)
        return np.asarray(sums / np.diff(edges)[:, None])


def _chosen(take: Take, bones: tuple[str, ...]) -> list[int]:
    """The named joints or columns, and the far ends of the bones that start at those joints."""
    if missing := [bone for bone in bones if not bone or bone not in take.names]:
        kind = "bone" if take.has_skeleton else "column"
        raise TakecutError(f"the take has no {kind} named {missing[0]!r}")
    named = {index for index, name in enumerate(take.names) if name in bones}
    return sorted(named | {joint for joint, parent in enumerate(take.parents) if parent in named})


def _check_moves(amount: float) -> None:
    if not amount > _LEAST_MOTION:
        raise TakecutError("nothing moves in this take")


def _series_path(series: Floats) -> Floats:
    columns = weighed_alike(series)
    _check_moves(columns.shape[1])
    columns *= _SERIES_SPREAD / np.sqrt(columns.shape[1])
    few = columns.shape[1] <= _COMPONENTS
    return columns if few else columns @ principal_axes(columns, _COMPONENTS)


def _pose_path(take: Take, body: Body, chosen: list[int]) -> Floats:
    from ..numeric.product import product  # Reading stored results must not load numba.

    joints, size = np.flatnonzero(body.weights), body.size
    anchors, weights = np.full(len(joints), body.root), body.weights[joints]
    if chosen:
        # Each chosen chain is measured from where it hangs, and against its own size.
        tops: dict[int, int] = {}
        for joint in chosen:
            tops[joint] = tops.get(take.parents[joint], joint)
        joints, anchors = np.array(chosen), np.array(list(tops.values()))
        weights = (body.weights[joints] + 1e-6) / (body.weights[joints] + 1e-6).sum()
        reach = weights @ lengths(body.positions(take, 0, joints) - take.values[0, anchors])
        size = 2 * float(reach) or size
    scale, axes = np.repeat(np.sqrt(weights) / size, 3).astype(np.float32), body.axes

    def poses(frames: slice) -> Floats:
        local = body.positions(take, frames, joints)
        local -= take.values[frames].take(anchors, axis=1)
        local = local @ axes[frames]
        if not chosen:
            local[:, :, 2] -= local[:, :, 2].min(axis=1, keepdims=True)  # sitting lowers the body
        return np.asarray(local.reshape(len(local), -1) * scale)

    some = poses(slice(None, None, max(1, take.frames // 2000))).astype(np.float64)
    mean = some.mean(axis=0)
    basis = principal_axes(some - mean, _COMPONENTS)
    centre = mean.astype(np.float32)
    blocks = in_blocks(lambda b: product(poses(b) - centre, basis), take.frames, _BLOCK_FRAMES)
    return np.concatenate(blocks)


def _stride(take: Take, body: Body) -> Floats:
    root = take.values[:, body.root].astype(np.float64) / body.size
    travel = np.einsum("fi,fij->fj", np.gradient(root, axis=0), body.axes)
    turn = np.einsum("fi,fi->f", np.gradient(body.forward, axis=0), body.axes[:, :, 0])
    return np.column_stack([travel, turn])
