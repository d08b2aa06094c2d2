"""The sample's skeleton, and how its joints follow the controls. Y is up, Z forward and X left."""

from dataclasses import replace

import numpy as np

from ..formats.bvh import Bvh, Joint
from ..formats.bvh.value import POSITIONS
from ..numeric.arrays import Floats
from ..numeric.kinematics import euler_to_matrix
from .actions import LEFT, RIGHT, Controls

BONES = 21

_SIDES = ((LEFT, "Left", 1), (RIGHT, "Right", -1))
_THIGH = _SHIN = 0.43
_HIP = np.array([0.09, -0.06, 0])
_TOE = np.array([0, -0.07, 0.14])
_STANDING = 0.984  # the height of the hips, with the knees just unlocked
_TURNS = ("Zrotation", "Xrotation", "Yrotation")
_FRAMES_AT_ONCE = 4096


def perform(controls: Controls, fps: float, bones: int, random: np.random.Generator) -> Bvh:
    """Pose a skeleton of `bones` bones, which goes round a circle and sways a little."""
    rig = Bvh(_skeleton(bones - BONES), np.empty((0, 0)), float(fps), "sample")
    radius = random.uniform(4, 7) * random.choice([-1, 1])
    hertz, phases = random.uniform(0.1, 0.6, (2, 3, len(rig.joints), 3, 1))
    blocks = []
    for start in range(0, len(controls.travel), _FRAMES_AT_ONCE):
        frames = slice(start, start + _FRAMES_AT_ONCE)
        some = Controls(**{name: values[frames] for name, values in vars(controls).items()})
        seconds = (start + np.arange(len(some.travel))) / fps
        turns = (hertz * seconds + 2 * phases) % 1
        sway = 0.008 * np.sin(2 * np.pi * turns.astype(np.float32)).sum(axis=0)
        rotations = euler_to_matrix(np.moveaxis(sway, -1, 0))
        blocks.append(rig.posed(*_pose(rig, some, radius, rotations)).values)
    values = np.concatenate(blocks)
    values[:, 3:6] = np.unwrap(values[:, 3:6], period=360, axis=0)
    return replace(rig, values=np.round(values.astype(np.float64), 4))


def _skeleton(fingers: int) -> tuple[Joint, ...]:
    joints = [Joint("Hips", -1, channels=POSITIONS + _TURNS[::-1])]

    def chain(parent: int, *links: tuple[str, tuple[float, ...]]) -> int:
        for name, offset in links:
            joints.append(Joint(name, parent, tuple(map(float, offset)), _TURNS if name else ()))
            parent = len(joints) - 1
        return parent

    chest = chain(0, ("Spine", (0, 0.1, 0)), ("Chest", (0, 0.2, 0)))
    chain(chest, ("Neck", (0, 0.22, 0)), ("Head", (0, 0.09, 0.01)), ("", (0, 0.18, 0)))
    for index, side, x in _SIDES:
        hand = chain(
            chest,
            (f"{side}Shoulder", (0.04 * x, 0.17, 0)),
            (f"{side}Arm", (0.15 * x, 0, 0)),
            (f"{side}ForeArm", (0.29 * x, 0, 0)),
            (f"{side}Hand", (0.26 * x, 0, 0)),
        )
        count = (fingers + 1 - index) // 2
        for first in range(0, count, 3):
            names = [f"{side}Finger{number + 1}" for number in range(first, min(first + 3, count))]
            knuckle = (0.08 * x, 0, 0.07 * (first / count - 0.5))
            links = [(name, (0.025 * x, 0, 0)) for name in (*names[1:], "")]
            chain(hand, (names[0], knuckle), *links)
        if count == 0:
            chain(hand, ("", (0.15 * x, 0, 0)))
    for _, side, x in _SIDES:
        chain(
            0,
            (f"{side}UpLeg", tuple(_HIP * [x, 1, 1])),
            (f"{side}Leg", (0, -_THIGH, 0)),
            (f"{side}Foot", (0, -_SHIN, 0)),
            (f"{side}Toe", tuple(_TOE)),
            ("", (0, 0, 0.06)),
        )
    return tuple(joints)


def _pose(rig: Bvh, c: Controls, radius: float, rotations: Floats) -> tuple[Floats, Floats]:
    """Add the controls to `rotations`, each joint's sway. The legs reach for their footprints."""
    joint = {joint.name: index for index, joint in enumerate(rig.joints)}

    def add(name: str, turn: Floats) -> None:
        rotations[:, joint[name]] = turn @ rotations[:, joint[name]]

    facing, hips = _on_circle(c.travel[:, LEFT] - c.sit_back[:, LEFT], radius)
    hips[:, 1] = _STANDING + c.rise[:, LEFT]
    pelvis = rotations[:, 0] = facing @ _turn(0, c.lean[:, LEFT] / 2)
    add("Spine", _turn(0, c.lean[:, LEFT] / 2))
    add("Chest", _turn(1, c.twist[:, LEFT]))
    add("Neck", _turn(1, -c.twist[:, LEFT]) @ _turn(0, -c.lean[:, LEFT] / 2))
    for i, side, x in _SIDES:
        arm = _turn(0, -c.arm_forward[:, i]) @ _turn(2, x * (c.arm_out[:, i] - 82))
        add(f"{side}Arm", arm @ _turn(0, -c.arm_roll[:, i]))
        add(f"{side}ForeArm", _turn(1, -x * (c.elbow[:, i] + 12)))

        flat, toe = _on_circle(c.foot_travel[:, i], radius)
        toe += flat @ [0.1 * x, 0, _TOE[2]] + c.foot_lift[:, i, None] * [0, 1, 0]
        foot = flat @ _turn(0, c.heel_lift[:, i])
        reach = toe - foot @ _TOE - hips - pelvis @ (_HIP * [x, 1, 1])
        thigh, knee = _leg(np.einsum("fij,fi->fj", pelvis, reach))
        shin = pelvis @ thigh @ knee
        leg = (thigh, knee, shin.swapaxes(1, 2) @ foot, _turn(0, -c.heel_lift[:, i]))
        first = joint[f"{side}UpLeg"]
        rotations[:, first : first + 4] = np.stack(leg, axis=1)
    return rotations, np.broadcast_to(hips[:, None], rotations.shape[:-1])


def _leg(reach: Floats) -> tuple[Floats, Floats]:
    """Return the turns of hip and knee that put the ankle at `reach` (frames, 3) from the hip."""
    x, y, z = reach.T
    bend = np.degrees(np.arccos(np.minimum(np.linalg.norm(reach, axis=1) / (_THIGH + _SHIN), 1)))
    pitch, roll = np.degrees([np.arctan2(-z, np.hypot(x, y)), np.arctan2(x, -y)])
    return _turn(2, roll) @ _turn(0, pitch - bend), _turn(0, 2 * bend)


def _on_circle(travel: Floats, radius: float) -> tuple[Floats, Floats]:
    """Return the heading (frames, 3, 3) and the place (frames, 3) after `travel` metres."""
    angle = travel / radius
    place = radius * np.stack([1 - np.cos(angle), 0 * angle, np.sin(angle)], axis=1)
    return _turn(1, np.degrees(angle)), place


def _turn(axis: int, degrees: Floats) -> Floats:
    return euler_to_matrix(np.radians(degrees)[:, None] * np.eye(3)[axis])
