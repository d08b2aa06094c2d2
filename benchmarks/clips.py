"""Seams, slide, straightness and mirror images of clips from the real takes in $TAKECUT_DATA.

    python benchmarks/clips.py [seams] [courses] [game_set] [one_offs] [mirrors]

Each figure is measured on the joint positions of finished clips. Lengths are in percent of body
height, and a seam's is an RMS over the joints.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import pairwise
from pathlib import Path

import numpy as np
from labelled import truth
from measure import DATA, chosen

import takecut
from takecut import edits
from takecut.clips import Clip, ClipSettings, ClipSource, bridged, facts_of, shape, source_of
from takecut.clips.loops import seam_error
from takecut.clips.names import other_side
from takecut.clips.plan import plan_clips, plan_takes
from takecut.clips.roles import named_turn
from takecut.clips.root_motion import travel_of
from takecut.formats.bvh import read_bvh
from takecut.numeric.arrays import Floats
from takecut.numeric.spans import spans_where
from takecut.values.segment import Segment
from takecut.values.segmentation import Segmentation
from takecut.values.settings import Level

CYCLIC = ("walk", "jog", "jumpjack")
RATES = (24, 30, 60, None)
WAYS = {"": 0, "strafe left": 90, "backward": 180, "strafe right": -90}
Rows = Iterator[tuple]


@cache
def sources(folder: str) -> dict[Path, ClipSource]:
    return {p: source_of(bridged(read_bvh(p))) for p in sorted((DATA / folder).glob("*.bvh"))}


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


def positions(source: ClipSource, clip: Clip, **changes) -> Floats:
    """Return a clip's joint positions in percent of body height."""
    [(_, poses)] = shape(source, [replace(clip, **changes)], ClipSettings())
    return source.rig.positions(poses) * 100 / source.body.height


def captured(source: ClipSource, clip: Clip) -> Floats:
    return source.rig.positions(source.poses(clip.frames)) * 100 / source.body.height


def seam_ratios(loop: Floats) -> tuple[float, float]:
    """Play a loop's frames but the last, round and round, and compare the seam with the rest."""
    cycle = loop[:-1]
    steps = cycle - np.roll(cycle, 1, axis=0)
    pose, velocity = (
        np.sqrt(np.square(values).sum(axis=2).mean(axis=1))
        for values in (steps, np.roll(steps, -1, axis=0) - steps)
    )
    return pose[0] / np.quantile(pose[1:], 0.95), velocity[0] / np.quantile(velocity[1:], 0.95)


def added_slide(source: ClipSource, clip: Clip) -> Floats:
    """Return how far blending shifts an ankle, and a toe's tip, along the ground in one plant."""
    after = positions(source, clip, root_motion="keep")
    # Put a turned loop's second lap back where it was captured.
    if clip.phase:
        start, end = source.ground.matrices(travel_of(source, clip))[[0, -1]]
        back = start @ np.linalg.inv(end)
        lap = after[-clip.phase - 1 : -1] @ back[:3, :3].T + back[:3, 3] * 100 / source.body.height
        after = np.concatenate([lap, after[: -clip.phase]])
    return slide(source, clip, after, turning=False)


def slide(source: ClipSource, clip: Clip, after: Floats, turning: bool) -> Floats:
    """Compare each footprint with the captured one. With `turning`, it may be turned as a whole."""
    worst, both = np.zeros(2), source.ground.flatten(np.array([captured(source, clip), after]))
    for foot, leg in zip(source.planted[clip.nearest].T, source.body.legs or (), strict=True):
        for start, end in spans_where(foot):
            was, now = both[:, start:end, [leg.end, leg.tip]]
            if turning:
                fit = np.sum(np.conj(was - was.mean()) * (now - now.mean()))
                was = was * fit / abs(fit)
            worst = np.maximum(worst, np.abs((now - was)[:, None] - (now - was)).max(axis=(0, 1)))
    return worst


def turn_of(source: ClipSource, joints: Floats) -> float:
    """Return by how many degrees the line through the hip joints turns, first frame to last."""
    left, right = (joints[:, leg.base] for leg in source.body.legs)
    yaws = np.unwrap(np.angle(source.ground.flatten(left - right)))
    return float(np.degrees(yaws[-1] - yaws[0]))


def course_errors(source: ClipSource, clip: Clip, named: float) -> tuple[float, float]:
    """Return by how many degrees a re-origined loop's travel misses `named`, and its net turn."""
    joints = positions(source, clip, root_motion="re-origin")
    travel = source.ground.flatten(joints[-1, source.body.root] - joints[0, source.body.root])
    veer = np.angle(travel * np.exp(-1j * np.radians(named)), deg=True)
    return abs(veer), abs(turn_of(source, joints))


def starts_on_left(source: ClipSource, clip: Clip) -> bool:
    """Tell whether the left foot stays put, and the right swings, in a loop's first fifth."""
    joints = source.ground.flatten(positions(source, clip, root_motion="re-origin"))
    left, right = np.abs(joints[len(joints) // 5] - joints[0])[list(source.body.feet)]
    return bool(left < right / 2)


def seam_figures(source: ClipSource, clip: Clip) -> list[float]:
    (start, end), percent = clip.span, 100 * source.body.size / source.body.height
    end = min(end, source.frames - 1)
    whole = Clip("", 0, "", np.arange(start, end, 1.0), clip.rate, root_motion="in-place")
    hips = source.ground.flatten(positions(source, whole)[:, source.body.root])
    return [
        percent * seam_error(source, start, end),
        percent * clip.loop.error,
        *seam_ratios(positions(source, clip, root_motion="in-place")),
        *added_slide(source, clip),
        abs(hips[-1] - hips[0]),
        np.abs(hips).max(),
    ]


def seams() -> Rows:
    """The labelled walks, jogs and jumping jacks: as whole actions, and round each single cycle."""
    for level in ("actions", "moves"):
        tables, shares = [], []
        for rate in RATES:
            clips = [
                (source, clip)
                for path, source in sources("actions").items()
                for clip in plan_clips(
                    source, labelled(path, source, level), ClipSettings(rate=rate, loops="cyclic")
                )
            ]
            tables.append(np.array([seam_figures(*pair) for pair in clips if pair[1].loop]))
            shares.append(len(tables[-1]))
        middle, worst = np.median(np.concatenate(tables), axis=0), np.vstack(tables).max(axis=0)
        over = np.max([(table[:, 4:6] > 1).sum(axis=0) for table in tables], axis=0)
        yield f"{level}: loops found, of", min(shares), len(clips)
        yield f"{level}: median seam at the segment's ends, after the search", *middle[:2]
        yield f"{level}: worst step at the seam in pose, in velocity", *worst[2:4]
        yield f"{level}: worst added slide of an ankle, of a toe", *worst[4:6]
        yield f"{level}: loops that slide over 1% at an ankle, at a toe", *over
        yield f"{level}: in place, the hips' worst drift, furthest from the origin", *worst[6:]


def gait_rows(title: str, loops: Sequence[tuple[ClipSource, Clip]]) -> Rows:
    straight = [(source, clip) for source, clip in loops if clip.direction is not None]
    curved = [clip for _, clip in loops if " curve " in clip.label]
    errors = [
        course_errors(s, c, c.direction if "diagonal" in c.label else WAYS[c.kind.manner])
        for s, c in straight
    ]
    slides = np.array([added_slide(*pair) for pair in straight])
    yield f"{title}: gait loops, straight, named as curves", len(loops), len(straight), len(curved)
    yield f"{title}: worst degrees off course, of net turn", *np.max(errors, axis=0)
    yield f"{title}: worst added slide of an ankle, of a toe", *slides.max(axis=0)
    yield (
        f"{title}: share that start on the left foot",
        np.mean([starts_on_left(*p) for p in straight]),
    )


def is_gait_loop(clip: Clip) -> bool:
    return bool(clip.loop) and clip.kind.name in ("walk", "run") and clip.kind.manner in WAYS


def courses() -> Rows:
    """The gait loops that the defaults give, each take on its own."""
    for folder in ("actions", "locomotion"):
        loops = [
            (source, clip)
            for source, found in segmented(folder)
            for clip in plan_clips(source, found, ClipSettings(rate=30))
            if is_gait_loop(clip)
        ]
        yield from gait_rows(folder, loops)


@cache
def segmented(folder: str) -> list[tuple[ClipSource, Segmentation]]:
    takes = sources(folder).items()
    return [(source, takecut.segment(replace(source.take, name=p.stem))) for p, source in takes]


def meeting_error(source: ClipSource, pose: Floats, loop: Floats) -> float:
    """Return the furthest that a joint is from the loop's, once the two are laid on each other."""
    ours, theirs = (source.ground.flatten(one - one.mean(axis=0)) for one in (pose, loop))
    fit = np.sum(np.conj(ours) * theirs)
    heights = (pose - loop) @ source.body.up
    return float(np.hypot(np.abs(ours * fit / abs(fit) - theirs), heights).max())


def game_set() -> Rows:
    """The 30 takes of `locomotion` as one set, with the defaults."""
    takes = segmented("locomotion")
    planned = zip(takes, plan_takes(takes, ClipSettings()), strict=True)
    clips = [(source, clip) for (source, _), some in planned for clip in some]
    joints = {clip.name: positions(source, clip) for source, clip in clips}
    kinds = Counter(clip.kind.event or (clip.loop and str(clip.kind)) for _, clip in clips)
    wanted = ("idle", "walk", "run", "walk backward", "run backward")
    yield "clips, distinct names", len(clips), len(joints)
    yield f"loops: {', '.join(wanted)}", *(kinds[kind] for kind in wanted)
    yield "starts, stops, turns", kinds["start"], kinds["stop"], kinds["turn"]
    for title, events in (("starts and stops", ("start", "stop")), ("turns", ("turn",))):
        some = [(source, clip) for source, clip in clips if clip.kind.event in events]
        ends = [
            (source, joints[clip.name][row], junction, clip.rate)
            for source, clip in some
            for row, junction, event in ((0, clip.entry, "start"), (-1, clip.exit, "stop"))
            if clip.kind.event != event
        ]
        errors = [
            meeting_error(source, pose, joints[junction.loop][round(junction.seconds * rate)])
            for source, pose, junction, rate in ends
            if junction
        ]
        opening = sum(bool(junction and not junction.seconds) for _, _, junction, _ in ends)
        slides = [slide(source, clip, joints[clip.name], turning=True) for source, clip in some]
        misses = [abs(facts_of(s, c).turn - named_turn(c.kind)) for s, c in some]
        yield (
            f"{title}: ends, that meet a loop, at its first frame",
            len(ends),
            len(errors),
            opening,
        )
        yield f"{title}: worst distance from the loop's pose", max(errors)
        yield (
            f"{title}: median, worst added slide",
            np.median(np.max(slides, axis=1)),
            np.max(slides),
        )
        yield f"{title}: worst degrees from the named angle", max(misses)
    whole = [(s, c) for s, c in clips if c.entry and c.exit and c.entry.seconds == c.exit.seconds]
    misses = [abs(turn_of(s, joints[c.name]) - named_turn(c.kind)) for s, c in whole]
    yield "turns from one pose to the same: the hips' worst degrees from the angle", max(misses)


def one_offs() -> Rows:
    """What the defaults make of the labelled moves and the waits in `shoots`."""
    kept, looped, waits = [], [], []
    for path, (source, found) in zip(sources("shoots"), segmented("shoots"), strict=True):
        whole, in_loop, waiting = np.zeros((3, source.frames), bool)
        waiting[:] = True
        for clip in plan_clips(source, found, ClipSettings()):
            (in_loop if clip.loop else whole)[clip.nearest[0] : clip.nearest[-1] + 1] = True
        for move in truth(path, "clips"):
            waiting[move.start : move.end] = False
            if move.label != "other":
                kept.append(whole[move.start : move.end].mean())
                looped.append(in_loop[move.start : move.end].mean() > 0.5)
        waits += whole[waiting].tolist()
    yield (
        "labelled moves, their mean share of frames in clips that do not loop",
        len(kept),
        np.mean(kept),
    )
    yield "labelled moves that are mostly in a loop", sum(looped)
    yield "share of the waiting frames in clips that do not loop", np.mean(waits)


def mirrors() -> Rows:
    """Every BVH rig: mirrored, written as BVH channels, read as a new take, and mirrored again."""
    paths = [*sources("rigs"), next(iter(sources("locomotion"))), next(iter(sources("actions")))]
    once, twice, wrong = [], [], 0
    for path in paths:
        bvh = bridged(read_bvh(path))
        source = source_of(replace(bvh, values=bvh.values[:600]))
        frames, scale = np.arange(float(source.frames)), 100 / source.body.height
        poses = source.side(True).poses(frames)
        image = source_of(bvh.posed(poses.rotations, poses.translations))
        was, now, back = (
            source.rig.positions(one.poses(frames)) * scale
            for one in (source, image, image.side(True))
        )
        twice.append(np.linalg.norm(back - was, axis=2).max())
        # The bones' names, which Takecut does not read, say where each joint should now be.
        names, left = source.rig.names, source.ground.left
        reflected = was - 2 * (was @ left)[..., None] * left
        errors = [
            np.linalg.norm(now[:, joint] - reflected[:, names.index(partner)], axis=1).mean()
            for joint, name in enumerate(names)
            if name and (partner := named_partner(name, names))
        ]
        once.append(np.mean(errors))
        wrong += max(errors) > 5
    yield "rigs, with a joint over 5% from its named partner's reflection", len(paths), wrong
    yield "a rig's mean distance from that reflection: median, worst", np.median(once), max(once)
    yield "mirrored twice: the furthest that a joint is from where it was", max(twice)


def named_partner(name: str, names: Sequence[str]) -> str:
    initial = name[0].translate(str.maketrans("lrLR", "rlRL")) + name[1:]
    return next((n for n in (other_side(name), initial) if n != name and n in names), name)


if __name__ == "__main__":
    for part in chosen(seams, courses, game_set, one_offs, mirrors):
        for title, *figures in part():
            print(f"{title}: {', '.join(f'{figure:.3g}' for figure in figures)}", flush=True)
