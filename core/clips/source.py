"""The take that clips are cut from, and what is measured on it, each thing when first needed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..motion.body import Body, find_body
from ..motion.repair import SPIKES_NOTE, leading_frames, repaired
from ..numeric.arrays import Bools, Floats
from ..numeric.rig import Poses, Rig
from ..values.take import Take
from .feet import find_planted
from .ground import Ground, Path
from .states import States
from .symmetry import find_symmetry

_FRAMES_AT_ONCE = 2048
_OPENING_FRAMES = 30
_SAMPLES = 200


@dataclass(frozen=True, eq=False)
class ClipSource:
    """A rig in motion.

    Attributes:
        frames: How many source frames there are.
        fps: The rate at which they were captured.
        poses: Returns the poses at any source frames.
        skeleton: The parents of the rig's first joints, if only those make the body.
        spikes: The frames at which `poses` has been mended.
        rest_axis: As in `Take`.
        positions: Returns the joints' positions in so many first frames, quicker than by `poses`.
        props: How many of the rig's last joints are things that the body holds.
    """

    rig: Rig
    frames: int
    fps: float
    poses: Callable[[Floats], Poses]
    skeleton: tuple[int, ...] = ()
    spikes: tuple[int, ...] = ()
    rest_axis: int | None = None
    positions: Callable[[int], Floats] | None = None
    props: int = 0

    def without_spikes(self, repairs: Iterable[str]) -> "ClipSource":
        """Return the source with its spikes bridged, if a result's `repairs` tell of any."""
        if not any(note.startswith(SPIKES_NOTE) for note in repairs):
            return self
        faulty = (self._take(self.frames).values != self.take.values).any(axis=(1, 2))
        faulty[: self.first_frame] = False
        good = np.flatnonzero(~faulty).astype(float)

        def poses(frames: Floats) -> Poses:
            mended = self.poses(frames).copy()
            rows = np.flatnonzero(faulty[frames.astype(int)] | faulty[np.ceil(frames).astype(int)])
            if len(rows):
                later = np.searchsorted(good, frames[rows])
                before, after = good.take([later - 1, later], mode="clip")
                shares = (frames[rows] - before) / (after - before).clip(1)
                ends = self.poses(before), self.poses(after)
                mended.put(rows, mended.at(rows).steadied(*ends, shares))
            return mended

        return replace(
            self, poses=poses, positions=None, spikes=tuple(np.flatnonzero(faulty).tolist())
        )

    def has_spike(self, frames: Floats) -> bool:
        """Tell whether any of these frames shows a mended pose, which cannot just be copied."""
        return bool(self.spikes and np.isin([np.floor(frames), np.ceil(frames)], self.spikes).any())

    @cached_property
    def take(self) -> Take:
        return repaired(self._take(self.frames))

    @cached_property
    def first_frame(self) -> int:
        """Where the motion starts, after any reference pose."""
        opening = self._take(min(self.frames, _OPENING_FRAMES))
        return leading_frames(opening, repaired(opening))

    @cached_property
    def body(self) -> Body:
        return find_body(replace(self.take, rest_axis=self.rest_axis))

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.body.up)

    @cached_property
    def hips(self) -> Path:
        """The point under the hips and the way they face, sway and all."""
        yaws = np.unwrap(np.angle(self.ground.flatten(self.body.forward)))
        return Path(self.ground.flatten(self.take.values[:, self.body.root]), yaws)

    @cached_property
    def planted(self) -> Bools:
        """(frames, 2): whether the left and the right foot are planted."""
        return find_planted(self.take, self.body)

    @cached_property
    def states(self) -> States:
        return States.of(self.take, self.body)

    @cached_property
    def samples(self) -> Poses:
        """Poses from all over the take, the first at `first_frame`."""
        return self.poses(self._sampled).copy()

    @property
    def _sampled(self) -> Floats:
        return np.linspace(self.first_frame, self.frames - 1, _SAMPLES).round()

    @cached_property
    def moving(self) -> Bools:
        """(joints,) whether each joint's own transform ever changes."""
        poses = self.samples
        turns = np.ptp(poses.rotations, axis=0).max(axis=(1, 2)) > 1e-4
        slides = np.ptp(poses.translations, axis=0).max(axis=1) > 1e-4 * self.body.size
        return np.asarray(turns | slides)

    def measure(self) -> None:
        """Work out all that threads may ask for. They must not call `poses`, nor race to it."""
        _ = self.planted, self.hips, self.states, self.moving, self.body.axes

    def within(self, start: int, end: int) -> tuple[int, int]:
        """Return the part of some source frames that holds motion, and at least one frame."""
        start = min(max(start, self.first_frame), self.frames - 1)
        return start, min(max(end, start + 1), self.frames)

    def side(self, mirrored: bool) -> "ClipSource":
        """Return this take, or its mirror image: the same frames with left and right swapped."""
        return self._mirror_image if mirrored else self

    @cached_property
    def _mirror_image(self) -> "ClipSource":
        rig, yaws = self.rig, self.hips.at(self._sampled).yaws
        symmetry = find_symmetry(rig, self.samples, self.body.root, self.ground, yaws, self.props)
        return replace(
            self, poses=lambda frames: symmetry.mirror(rig, self.poses(frames)), positions=None
        )

    def _take(self, frames: int) -> Take:
        parents = self.skeleton or self.rig.parents
        if self.positions:
            positions = self.positions(frames)
        else:
            positions = np.empty((frames, len(parents), 3), np.float32)
            for start in range(0, frames, _FRAMES_AT_ONCE):
                block = np.arange(start, min(start + _FRAMES_AT_ONCE, frames))
                positions[block] = self.rig.positions(self.poses(1.0 * block))[:, : len(parents)]
        return Take(positions, self.fps, parents, self.rig.names[: len(parents)])
