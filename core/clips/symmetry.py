"""Which joint mirrors which, and how their axes correspond: found without bone names.

A joint's reflection C takes its own axes to its partner's, so that C @ offset of each child is the
offset of that child's partner. Where the rest pose is symmetric, one plane gives them all. Where it
is not, as in rigs whose bones all lie along one axis, C is a change of axes that the bones and the
mean pose agree with.
"""

from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.kinematics import axis_angle_to_matrix, forward_kinematics
from ..numeric.rig import Poses, Rig
from ..values.errors import TakecutError
from .ground import Ground

_AXES = np.array(
    [np.eye(3)[list(p)] * s for p in permutations(range(3)) for s in product((1, -1), repeat=3)]
)
_REFLECTIONS = _AXES[np.linalg.det(_AXES) < 0]
_SYMMETRIC_REST = 0.12
"""In a symmetric rest, bones miss their partners by at most this share of their length."""
_SYMMETRIC_RIG = 0.2
"""The same for any rig that is mirrored, once each bone is turned to fit."""
_LIMB_SHARE = 0.08
"""A branch with this share of all the bones' length is a limb, a trunk or a tail."""
_SAME_PLACE = 0.01
"""As a share of the length of all the bones from a joint down."""
_TWINS = 1.0
"""Two limbs that are less unlike in their lengths and joints may be a pair."""
_BONES_OVER_POSE, _AXES_OVER_POSE = 30.0, 1.0
"""A miss of the bones is certain evidence; one of the mean pose may be the performer's habit."""
_POINTS_DIRECTIONS = 0.1
"""Without axes a bone's direction depends on the pose, so it only decides between equal lengths."""
_MOST_POSE_MISS = 4.0
"""The squared difference between two rotations that are a quarter turn apart."""


@dataclass(frozen=True, eq=False)
class Symmetry:
    """How a rig mirrors.

    Attributes:
        partners: (joints,) the joint on the other side, or the joint itself.
        reflections: (joints + 1, 3, 3) from each joint's axes to its partner's; last, the world's.
        lone: (joints,) whether a joint is on one side only, such as a prop's, and keeps its pose.
    """

    partners: Ints
    reflections: Floats
    lone: Bools

    def mirror(self, rig: Rig, poses: Poses) -> Poses:
        """Return the poses' mirror image. Mirroring that gives them back."""
        others, rests = self.partners, rig.rests[:, :3]
        own, above = self.reflections[:-1], self.reflections[list(rig.parents)]
        into = np.linalg.inv(rests[..., :3]) @ np.swapaxes(above, 1, 2) @ rests[others, :, :3]
        rotations = into @ poses.rotations[:, others] @ own
        # What the rests leave over, where they are not quite symmetric.
        over = np.swapaxes(above, 1, 2) @ rests[others, :, 3:] - rests[..., 3:]
        shifts = (
            into @ poses.translations[:, others, :, None] + np.linalg.inv(rests[..., :3]) @ over
        )
        slides = (rig.slides & rig.slides[others] & ~self.lone)[:, None]
        scales = poses.scales[:, others[:, None], np.abs(own).argmax(axis=1)]
        return Poses(
            np.where(self.lone[:, None, None], poses.rotations, rotations),
            np.where(slides, shifts[..., 0], poses.translations),
            np.where(self.lone[:, None], poses.scales, scales),
        )


def find_symmetry(
    rig: Rig, poses: Poses, root: int, ground: Ground, yaws: Floats, props: int = 0
) -> Symmetry:
    """Work out how a rig mirrors, such that the world's left turns round.

    Args:
        rig: The rig.
        poses: Some of its poses, from all over a take.
        root: The hips.
        ground: The world's axes.
        yaws: The way that each of the poses faces.
        props: So many of the last joints are props, which stay as they are held.

    Raises:
        TakecutError: The rig's two sides differ.
    """
    if props:
        own, count = slice(-props), len(rig.parents)
        bare = Rig(rig.parents[own], rig.names[own], rig.rests[own], rig.slides[own])
        found = find_symmetry(bare, poses.at((slice(None), own)), root, ground, yaws)
        return Symmetry(
            np.append(found.partners, np.arange(count - props, count)),
            np.pad(found.reflections, ((0, props), (0, 0), (0, 0)), "edge"),
            np.append(found.lone, np.ones(props, bool)),
        )
    world = np.eye(3) - 2 * np.outer(ground.left, ground.left)
    if not np.ptp(poses.rotations, axis=0).any() and rig.slides[rig.subtree(root)[1:2]].all():
        points = _Points(rig, poses, root)
        paired = points.matched(points.plane(), one_plane=True)[0]
        return replace(paired, reflections=np.broadcast_to(world, paired.reflections.shape))
    bones = _Bones(rig, poses, root, ground.up, axis_angle_to_matrix(ground.up, yaws) @ ground.left)
    symmetry, miss, pose_miss = bones.matched(world, one_plane=True)
    if miss > _SYMMETRIC_REST or pose_miss > _MOST_POSE_MISS:
        symmetry, miss, _ = bones.matched(world, one_plane=False)
    if miss > _SYMMETRIC_RIG:
        raise TakecutError("this rig cannot be mirrored: its left and right sides differ")
    return symmetry


class _Bones:
    """What the search needs of a rig. Vectors are in the axes of each joint's parent."""

    def __init__(self, rig: Rig, poses: Poses, root: int, up: Floats, lefts: Floats) -> None:
        self._rig, self._root, count = rig, root, len(rig.parents)
        turns, shifts = rig.rests[:, :3, :3], rig.rests[:, :3, 3]
        self._children = [rig.children(joint) for joint in (*range(count), -1)]
        self._means = _nearest_orthogonal(turns @ poses.rotations.mean(axis=0), 1)
        at_rest = forward_kinematics(rig.parents, turns[None], shifts)[0][0]
        self._rests = _nearest_orthogonal(at_rest, 1)
        # A BVH file has its offsets in the poses, and Blender in the rests.
        usual = np.einsum("jab,jb->ja", turns, np.median(poses.translations, axis=0))
        self._offsets = shifts if shifts.any() else usual
        spans = shifts if shifts.any() else poses.translations
        self._lengths = np.median(np.linalg.norm(spans, axis=-1).reshape(-1, count), axis=0)
        self._levers, self._sizes = self._offsets.copy(), self._lengths.copy()
        self._counts = np.ones(count)
        for joint in reversed(range(count)):
            below = self._children[joint]
            self._sizes[joint] += self._sizes[below].sum()
            self._counts[joint] += self._counts[below].sum()
            # One that starts where its parent or a sibling does shows its side by the bones below.
            others = [one for one in self._children[rig.parents[joint]] if one != joint]
            gaps = np.vstack([self._offsets[others], np.zeros(3)]) - self._offsets[joint]
            if np.linalg.norm(gaps, axis=1).min() <= _SAME_PLACE * self._sizes[joint]:
                self._levers[joint] += self._means[joint] @ self._levers[below].sum(axis=0)
        hips = rig.world(poses, root)[:, :3, :3]
        hips = hips / np.linalg.norm(hips, axis=1, keepdims=True)
        self._up, self._left = np.mean(up @ hips, axis=0), np.mean(lefts[:, None] @ hips, axis=0)[0]

    def matched(self, world: Floats, one_plane: bool) -> tuple[Symmetry, float, float]:
        """Match the joints from the top down, and return by how much bones and mean pose miss."""
        parents, count = self._rig.parents, len(self._rig.parents)
        partners, lone = np.arange(count), np.zeros(count, bool)
        exact, rough = (np.tile(world, (count + 1, 1, 1)) for _ in range(2))
        stage, body = self._rig.chain(self._root)[:-1], set(self._rig.subtree(self._root))
        misses, lengths, pose_misses = 0.0, 1e-30, [0.0]
        self._pair(-1, -1, world, partners, lone)
        for joint in range(count):
            other, parent = int(partners[joint]), parents[joint]
            if other < joint or lone[joint]:
                lone[self._children[joint]] |= lone[joint]
                continue
            plane = self._rests[parents[other]] @ rough[parent] @ self._rests[parent].T
            options = self._options(joint, other, world if parent < 0 else plane, one_plane)
            posed = self._means[other].T @ rough[parent] @ self._means[joint]
            pose_costs = np.square(options - posed).sum(axis=(1, 2))
            best = 0 if joint in stage else self._best(joint, other, options, pose_costs)
            rough[other], rough[joint] = options[best].T, options[best]
            pairs = self._pair(joint, other, options[best], partners, lone)
            exact[joint] = options[best]
            central = self._sizes[[a for a, b in pairs if a == b and joint in body]]
            if np.sum(central > _LIMB_SHARE * self._sizes[self._root]) > 2:  # a trunk and a tail
                misses = np.inf
            if joint in body and not self._ends_in_tip(joint):
                ours, theirs = (self._offsets[[pair[side] for pair in pairs]] for side in (0, 1))
                weight = 1e-3 * np.square(ours).sum() + 1e-12
                exact[joint] = _nearest_orthogonal(theirs.T @ ours + weight * options[best], -1)
                judged = options[best] if one_plane else exact[joint]
                misses += np.linalg.norm(ours @ judged.T - theirs, axis=1).sum()
                lengths += np.linalg.norm(ours, axis=1).sum()
                pose_misses += [float(pose_costs[best])] * (other != joint and bool(pairs))
            exact[other] = exact[joint].T
        lost = sum(np.linalg.norm(self._offsets[j]) for j in body if lone[j])
        miss = (misses + lost) / (lengths + lost)
        return Symmetry(partners, exact, lone), float(miss), float(np.quantile(pose_misses, 0.9))

    def _ends_in_tip(self, joint: int) -> bool:
        """Exporters make up End Sites and bones' tails, often the same on both sides."""
        return not any(self._rig.names[child] for child in self._children[joint])

    def _options(self, joint: int, other: int, plane: Floats, one_plane: bool) -> Floats:
        """Return the reflections to try: first the parent's plane, given in the rest's world."""
        planes = plane[None]
        if joint == self._root or not one_plane:
            planes = np.concatenate([planes, _REFLECTIONS])
        options = self._rests[other].T @ planes @ self._rests[joint]
        if joint == self._root or not one_plane:
            options = np.concatenate([options, _REFLECTIONS])
        if other == joint:  # it must be its own inverse
            options = options[np.abs(options - np.swapaxes(options, 1, 2)).max(axis=(1, 2)) < 1e-3]
        return np.asarray(options)

    def _best(self, joint: int, other: int, options: Floats, pose_costs: Floats) -> int:
        costs = pose_costs
        if joint == self._root:  # its mean pose is only where the performer happened to face
            misses = np.array([options @ self._up - self._up, options @ self._left + self._left])
            costs = _AXES_OVER_POSE * np.square(misses).sum(axis=(0, 2))
        if self._children[joint] and self._children[other]:
            gaps = self._gaps(joint, other, options).min(axis=2)
            if self._ends_in_tip(joint):
                gaps = np.minimum(gaps, self._gaps(joint, other, -options).min(axis=2))
            sizes = self._sizes[self._children[joint]] + 1e-30
            costs = costs + _BONES_OVER_POSE * gaps @ sizes / sizes.sum()
        return int(np.argmin(costs + 1e-3 * (np.arange(len(options)) > 0)))

    def _gaps(self, joint: int, other: int, options: Floats) -> Floats:
        """Return (options, children, other's children): how badly each pair would match."""
        ours, theirs = self._children[joint], self._children[other]
        reflected = np.einsum("oab,cb->oca", options, self._levers[ours])[:, :, None]
        scale = np.square(reflected).sum(axis=3) + np.square(self._levers[theirs]).sum(axis=1)
        gaps = 2 * np.square(reflected - self._levers[theirs]).sum(axis=3) / (scale + 1e-30)
        amounts = np.log(
            np.array([self._sizes, self._lengths + self._sizes / 10, self._counts]) + 1e-12
        )
        unlike = 3 * np.abs(amounts[:, ours, None] - amounts[:, None, theirs]).sum(axis=0)
        if joint == other:
            np.fill_diagonal(unlike, _TWINS)
        return self._combined(gaps, unlike, joint == other)

    def _combined(self, gaps: Floats, unlike: Floats, is_central: bool) -> Floats:
        """Weigh the misses in direction against those in length."""
        if is_central:  # a limb that has a twin is no likelier to mirror itself than that
            np.fill_diagonal(unlike, unlike.min(axis=1, initial=_TWINS))
        return gaps + unlike

    def _pair(
        self, joint: int, other: int, reflection: Floats, partners: Ints, lone: Bools
    ) -> list[tuple[int, int]]:
        """Give the two joints' children their partners, the surest first, and return the pairs."""
        ours, theirs = self._children[joint], self._children[other]
        free, pairs = {*ours, *theirs}, []
        gaps = self._gaps(joint, other, reflection[None])[0]
        for child in set(ours) & set(self._rig.chain(self._root)):
            gaps[ours.index(child), ours.index(child)] = -1  # the way to the hips is no bone
        for row, column in zip(*np.unravel_index(np.argsort(gaps, None), gaps.shape), strict=True):
            a, b = ours[row], theirs[column]
            if {a, b} <= free:
                free -= {a, b}
                partners[a], partners[b] = b, a
                pairs += [(a, b), (b, a)] if joint == other and a != b else [(a, b)]
        lone[list(free)] = True
        return pairs


class _Points(_Bones):
    """Joints that only slide. They have no axes, and the body may face any way or roll over.

    So each pose is turned to fit the first, and the plane is found from their usual shape.
    """

    def __init__(self, rig: Rig, poses: Poses, root: int) -> None:
        places = rig.positions(poses)
        bones = places - places[:, list(rig.parents)]
        bones[:, [not name for name in rig.names]] = bones[:, rig.chain(root)] = 0
        bones = bones @ _nearest_orthogonal(np.swapaxes(bones, 1, 2) @ bones[0], 1)
        plain = replace(rig, rests=np.broadcast_to(np.eye(4), rig.rests.shape))
        shapes = Poses(np.broadcast_to(np.eye(3), poses.rotations.shape), bones, poses.scales)
        super().__init__(plain, shapes, root, np.zeros(3), np.zeros((1, 3)))

    def plane(self) -> Floats:
        """Return the reflection that swaps two siblings and best fits all the other forks."""
        forks = [joint for joint in self._rig.subtree(self._root) if len(self._children[joint]) > 1]
        pairs = [pair for joint in forks for pair in combinations(self._children[joint], 2)]
        normals = np.array([(1, 0, 0), *(self._levers[a] - self._levers[b] for a, b in pairs)])
        normals = normals[normals.any(axis=1)]
        normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        options = np.eye(3) - 2 * normals[:, :, None] * normals[:, None]
        depths, costs = [len(self._rig.chain(joint)) for joint in forks], np.zeros(len(options))
        for joint, depth in zip(forks, depths, strict=True):
            peers = (other for other, at in zip(forks, depths, strict=True) if at == depth)
            gaps = np.concatenate([self._gaps(joint, other, options) for other in peers], axis=2)
            costs += gaps.min(axis=2) @ self._sizes[self._children[joint]]
        return np.asarray(options[costs.argmin()])

    def _combined(self, gaps: Floats, unlike: Floats, is_central: bool) -> Floats:
        return _POINTS_DIRECTIONS * gaps + unlike


def _nearest_orthogonal(matrices: Floats, determinant: int) -> Floats:
    """Return the rotations, or with -1 the reflections, that are nearest to (..., 3, 3)."""
    left, _, right = np.linalg.svd(matrices.astype(float))
    left[..., 2] *= determinant * np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)
