"""Clips as BVH files: cut from a file, whose channels they keep, or made from matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from ..formats.bvh import Bvh, Joint, bvh_bytes
from ..formats.bvh.value import POSITIONS
from ..formats.files import write_atomically
from ..motion.repair import bridged_columns
from ..numeric.arrays import Floats, Ints
from ..numeric.kinematics import slerp
from ..numeric.rig import Poses, Rig
from ..numeric.threads import in_order
from ..values.progress import Progress, ignore
from ..values.segmentation import Segmentation
from .clip import Clip
from .facts import LIST_NAME, facts_of, list_text
from .plan import plan_clips
from .settings import ClipSettings
from .shaping import is_plain, shape_into
from .source import ClipSource

_CLIPS_IN_MEMORY = 128


def split_bvh(
    bvh: Bvh, segmentation: Segmentation, settings: ClipSettings | None = None
) -> dict[str, Bvh]:
    """Cut a BVH file into clips.

    Args:
        bvh: The file, from `read_bvh`.
        segmentation: Its result, with any choices for its clips.
        settings: Loops, root motion and the like. By default each clip gets what suits it.

    Returns:
        The clips by their names, which are distinct and safe as file names.

    Raises:
        TakecutError: Every segment is excluded, or the result is longer than the file.

    Example:
        >>> clips = split_bvh(bvh, found, ClipSettings(root_motion="in-place"))
    """
    settings = settings or ClipSettings()
    bvh = replace(bridged(bvh), fps=segmentation.fps)
    source = source_of(bvh).without_spikes(segmentation.repairs)
    clips = plan_clips(source, segmentation, settings)
    files = dict(cut_bvh(bvh, source, clips, settings))
    return {clip.name: files[clip] for clip in clips}


def cut_bvh(
    bvh: Bvh, source: ClipSource, clips: Sequence[Clip], settings: ClipSettings
) -> Iterator[tuple[Clip, Bvh]]:
    """Yield each planned clip with its file, in no particular order. `source` is `bvh`'s.

    Example:
        >>> files = dict(cut_bvh(bvh, source, plan_clips(source, found, settings), settings))
    """

    def named(clip: Clip, cut: Bvh) -> tuple[Clip, Bvh]:
        return clip, replace(cut, fps=clip.rate, name=clip.name, repairs=())

    changed = []
    for clip in clips:
        if is_plain(clip, settings) and not (
            (clip.frames % 1).any() or source.has_spike(clip.frames)
        ):
            yield named(clip, replace(bvh, values=_rows(bvh.values, clip.nearest)))
        else:
            changed.append(clip)

    def as_file(clip: Clip, poses: Poses) -> tuple[Clip, Bvh]:
        return named(clip, bvh.posed(poses.rotations, poses.translations))

    yield from shape_into(as_file, source, changed, settings)


def write_bvh_clips(
    bvh: Bvh, source: ClipSource, clips: Sequence[Clip], settings: ClipSettings, folder: Path
) -> None:
    """Write what `cut_bvh` gives into a folder, over any files of those names, and list it."""

    def write(cut: Bvh, _: Progress) -> None:
        write_atomically(folder / f"{cut.name}.bvh", bvh_bytes(cut))

    cuts = (cut for _, cut in cut_bvh(bvh, source, clips, settings))
    while some := list(islice(cuts, _CLIPS_IN_MEMORY)):
        list(in_order(write, some, ignore))
    entries = ({"file": f"{clip.name}.bvh", **facts_of(source, clip).as_dict()} for clip in clips)
    write_atomically(folder / LIST_NAME, list_text(entries))


def _rows(values: Floats, frames: Ints) -> Floats:
    """Copy nothing where the frames are all in a row."""
    in_a_row = (np.diff(frames) == 1).all()
    return values[frames[0] : frames[-1] + 1] if in_a_row else values[frames]


def source_of(bvh: Bvh) -> ClipSource:
    """Return a file with no lost values as something to cut clips from."""

    def rows(frames: Floats) -> tuple[Floats, Floats]:
        return replace(bvh, values=bvh.values[frames.astype(int)]).pose()

    def poses(frames: Floats) -> Poses:
        rotations, translations = rows(frames)
        if (shares := frames[:, None] % 1).any():
            next_rotations, next_translations = rows(np.ceil(frames))
            rotations = slerp(rotations, next_rotations, shares)
            translations = translations + shares[..., None] * (next_translations - translations)
        return Poses(rotations, translations, np.ones_like(translations))

    names = tuple(joint.name for joint in bvh.joints)
    slides = np.array([joint.slides for joint in bvh.joints])
    rig = Rig(bvh.parents, names, np.tile(np.eye(4), (len(names), 1, 1)), slides)
    return ClipSource(
        rig, bvh.frames, bvh.fps, poses, rest_axis=bvh.rest_axis, positions=bvh.positions
    )


def bvh_of(
    names: Sequence[str], parents: Sequence[int], rest: Floats, worlds: Floats, fps: float
) -> Bvh:
    """Return a file that puts every joint where these matrices do.

    Args:
        names: In depth-first order. A joint named "" becomes an End Site.
        parents: Each joint's parent, or -1.
        rest: (joints, 4, 4) world matrices of the rest pose.
        worlds: (frames, joints, 4, 4) world matrices.
        fps: The frames' rate.
    """
    top = np.less(parents, 0)[:, None]
    # A BVH joint has no axes of its own: it turns from the rest pose, about the world's.
    left, _, right = np.linalg.svd(worlds[..., :3, :3] @ np.linalg.pinv(rest[:, :3, :3]))
    turns = left @ right
    undo = np.where(top[..., None], np.eye(3), np.swapaxes(turns[:, parents], -1, -2))
    offsets = rest[:, :3, 3] - np.where(top, 0, rest[parents, :3, 3])
    steps = worlds[..., :3, 3] - np.where(top, 0, worlds[..., :3, 3][:, parents])
    translations = (undo @ steps[..., None])[..., 0]
    slides = np.abs(translations - offsets).max(axis=(0, 2)) > 1e-5 * np.ptp(rest[:, :3, 3])
    joints = []
    for joint, (name, parent) in enumerate(zip(names, parents, strict=True)):
        positions = POSITIONS if slides[joint] or parent < 0 else ()
        channels = (*positions, "Zrotation", "Xrotation", "Yrotation") if name else ()
        joints.append(Joint("_".join(name.split()), parent, tuple(offsets[joint]), channels))
    return Bvh(tuple(joints), np.empty((0, 0)), fps).posed(undo @ turns, translations)


def bridged(bvh: Bvh) -> Bvh:
    """Fill lost values from their neighbours, angles by the short way round."""
    if not np.isnan(bvh.values.min(initial=0)):
        return bvh
    lost = np.isnan(bvh.values)
    return replace(bvh, values=bridged_columns(bvh.values, lost, bvh.columns[:, 3:]))
