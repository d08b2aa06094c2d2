"""Seams, foot slide and drift of the loops in $TAKECUT_DATA/actions.

    python benchmarks/clips.py [--each]

Loops are searched in each labelled walk, jog and jumping jack: in the whole action, and round each
single cycle. Lengths are in percent of body height, and a seam's is an RMS over the joints.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from pathlib import Path

import numpy as np
from labelled import truth
from measure import DATA

from takecut import edits
from takecut.clips.bvh import source_of
from takecut.clips.loops import seam_error
from takecut.clips.plan import Clip, plan_clips
from takecut.clips.root_motion import travel_of
from takecut.clips.settings import ClipSettings
from takecut.clips.shaping import shape
from takecut.clips.source import ClipSource
from takecut.formats.bvh import read_bvh
from takecut.numeric.arrays import Floats
from takecut.values.segment import Segment
from takecut.values.segmentation import Segmentation
from takecut.values.settings import Level

CYCLIC = ("walk", "jog", "jumpjack")


@dataclass(frozen=True)
class Figures:
    """One loop. `pose` and `velocity` are the seam's step over the 95th percentile inside."""

    at_boundaries: float
    searched: float
    pose: float
    velocity: float
    ankle_slide: float
    toe_slide: float
    drift: float
    stray: float


def labelled(path: Path, source: ClipSource, level: Level) -> Segmentation:
    """Return the published actions, with the labelled cycles as the only moves not excluded."""

    def tiled(given: Sequence[Segment], cuts: set[int]) -> tuple[Segment, ...]:
        wanted = {(s.start, s.end): s for s in given if s.label.lower() in CYCLIC}
        spans = pairwise(sorted(cuts))
        return tuple(wanted.get(span, Segment(*span, "other")) for span in spans)

    actions, cycles = truth(path), truth(path, "cycles")
    cuts = {0, *(frame for s in actions for frame in (s.start, s.end))}
    moves = tiled(cycles, cuts | {frame for s in cycles for frame in (s.start, s.end)})
    found = Segmentation(path.stem, source.fps, tiled(actions, cuts), moves, level)
    others = (index for index, segment in enumerate(found.segments) if segment.label == "other")
    return reduce(edits.exclude, others, found)


def positions(source: ClipSource, clip: Clip, settings: ClipSettings) -> Floats:
    """Return a clip's joint positions in percent of body height."""
    [(_, poses)] = shape(source, [clip], settings)
    return source.rig.positions(poses) * 100 / source.body.height


def seam_ratios(loop: Floats) -> tuple[float, float]:
    """Play a loop's frames but the last, round and round, and compare the seam with the rest."""
    cycle = loop[:-1]
    steps = cycle - np.roll(cycle, 1, axis=0)
    pose, velocity = (
        np.sqrt(np.square(values).sum(axis=2).mean(axis=1))
        for values in (steps, np.roll(steps, -1, axis=0) - steps)
    )
    return pose[0] / np.quantile(pose[1:], 0.95), velocity[0] / np.quantile(velocity[1:], 0.95)


def added_slide(source: ClipSource, clip: Clip, settings: ClipSettings) -> Floats:
    """Return how far blending shifts an ankle, and a toe's tip, along the ground in one plant."""
    before = positions(source, replace(clip, phase=0), replace(settings, blend=False))
    after = positions(source, clip, settings)
    frames = clip.frames.round().astype(int)
    # Put a turned loop's second lap back where it was captured.
    if clip.phase:
        start, end = source.ground.matrices(travel_of(source, clip))[[0, -1]]
        back = start @ np.linalg.inv(end)
        lap = after[-clip.phase - 1 : -1] @ back[:3, :3].T + back[:3, 3] * 100 / source.body.height
        after = np.concatenate([lap, after[: -clip.phase]])
    planted, worst = source.planted[frames], np.zeros(2)
    for foot, leg in zip(planted.T, source.body.legs or (), strict=True):
        shifts = source.ground.flatten((after - before)[:, [leg.end, leg.tip]])
        for run in np.split(np.arange(len(foot)), np.flatnonzero(np.diff(foot)) + 1):
            if foot[run[0]]:
                worst = np.maximum(worst, np.abs(shifts[run, None] - shifts[run]).max(axis=(0, 1)))
    return worst


def measure(source: ClipSource, segment: Segment, clip: Clip, settings: ClipSettings) -> Figures:
    assert clip.loop
    percent = 100 * source.body.size / source.body.height
    end = min(segment.end, source.frames - 1)
    in_place = replace(settings, root_motion="in-place")
    whole = replace(clip, frames=np.arange(segment.start, end, 1.0), loop=None, phase=0)
    hips = source.ground.flatten(positions(source, whole, in_place)[:, source.body.root])
    return Figures(
        percent * seam_error(source.take, source.body, segment.start, end),
        percent * clip.loop.error,
        *seam_ratios(positions(source, clip, in_place)),
        *added_slide(source, clip, settings),
        abs(hips[-1] - hips[0]),
        np.abs(hips).max(),
    )


def loops(folder: Path, level: Level, rate: float | None) -> Iterator[tuple[Clip, Figures | None]]:
    settings = ClipSettings(rate=rate, loops="cyclic")
    for path in sorted(folder.glob("*.bvh")):
        source = source_of(read_bvh(path))
        segmentation = labelled(path, source, level)
        for clip in plan_clips(source, segmentation, settings):
            segment = segmentation.segments[clip.index]
            yield clip, measure(source, segment, clip, settings) if clip.loop else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", action="store_true", help="print every loop")
    options = parser.parse_args()
    folder = DATA / "actions"
    print("level, rate: loops; median seam at the boundaries -> searched; then the worst of each")
    levels: tuple[Level, ...] = ("actions", "moves")
    for level in levels:
        for rate in (24, 30, 60, None):
            results = list(loops(folder, level, rate))
            table = np.array([list(vars(figures).values()) for _, figures in results if figures])
            middle, worst = np.median(table, axis=0), table.max(axis=0)
            print(
                f"{level:8}{rate or 'source':>7}: {len(table)} of {len(results)};"
                f" seam {middle[0]:.1f}% -> {middle[1]:.1f}%; pose step {worst[2]:.2f},"
                f" velocity step {worst[3]:.2f} (over 1: {(table[:, 2:4] > 1).any(axis=1).sum()}),"
                f" slide of ankles {worst[4]:.2f}% (over 1%: {(table[:, 4] > 1).sum()}),"
                f" of toes {worst[5]:.2f}% (over 1%: {(table[:, 5] > 1).sum()}),"
                f" in place: drift {worst[6]:.3f}%, stray {worst[7]:.0f}% (median {middle[7]:.0f}%)"
            )
            for clip, figures in results if options.each else ():
                values = np.round(list(vars(figures).values()), 2) if figures else "no loop"
                print(f"    {clip.name:28}{values} {clip.loop}")


if __name__ == "__main__":
    main()
