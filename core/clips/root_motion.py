"""Telling a body's travel from its sway, and carrying the body along another path."""

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.rig import Poses
from ..values.errors import TakecutError
from .clip import Clip
from .ground import Path, Points, eased, rigid_fit
from .source import ClipSource

_SWAY_SECONDS = 0.5
"""The deviation of the Gaussian that smooths the sway of a stride out of the hips' path."""
_LEAN = 0.6
_TWIST = 1.0
"""How far, in leg lengths and radians, the hips can stray from their mean with the feet still."""
_STANDING_TRAVEL = 0.15
_STANDING_TURN = 0.3
"""A loop that ends this near its start, in leg lengths and radians, is meant to stay there."""
_UNSEEN_CREEP = 0.01
_LEAST_STRIDE = 0.4
"""In leg lengths. A loop that goes less far is on the spot, and has no course."""
_CURVE_DEGREES, _SHARP_DEGREES, _ROUND_DEGREES = 10, 25, 75
"""A loop is meant to curve if it turns by the second in a lap; or by the first, while the motion
round it keeps turning that way at about that pace, by the third in all."""
_DIAGONAL_DEGREES = 30
"""Travel further than this from ahead, behind and either side is diagonal."""
_MOST_SNAP_DEGREES = 35


def travel_of(source: ClipSource, clip: Clip) -> Path:
    """Return the path of a clip without its sway. The hips lie on it at both ends."""
    hips = source.hips.at(clip.frames)
    if clip.direction is not None:
        places = np.linspace(hips.places[0], hips.places[-1], len(hips.places))
        yaw = np.angle(places[-1] - places[0]) - np.radians(clip.direction)
        return Path(places, np.full(len(places), yaw))
    if clip.loop:
        return _arc(source, hips, clip.loop.start, clip.loop.end)
    # A squat or a twist moves the hips but not the body: to follow them would slide the feet.
    lean = np.abs(hips.places - hips.places.mean()).max() / (_LEAN * source.body.size)
    twist = np.abs(hips.yaws - hips.yaws.mean()).max() / _TWIST
    follow = float(np.clip(2 * max(lean, twist) - 1, 0, 1))
    deviation = _SWAY_SECONDS * source.fps / max(clip.frames[1] - clip.frames[0], 1e-3)
    places = _calm(hips.places, deviation, follow)
    yaws = _calm(hips.yaws + 0j, deviation, follow).real
    shares = eased(np.linspace(0, 1, len(yaws)))
    for junction, row, share in ((clip.entry, 0, 1 - shares), (clip.exit, -1, shares)):
        if junction:
            places = places + share * (junction.place - places[row])
            yaws = yaws + share * (junction.yaw - yaws[row])
    return Path(places, yaws)


def course_of(source: ClipSource, clip: Clip, room: tuple[int, int]) -> tuple[float | None, str]:
    """Return the `direction` to straighten a loop to, if any, and words to add to its name."""
    path = travel_of(source, clip)
    if not source.body.legs or path.length < _LEAST_STRIDE * source.body.size:
        return None, ""
    lap = np.degrees(path.yaws[-1] - path.yaws[0])
    start, end = source.within(*room)
    around = np.degrees(source.hips.yaws[end - 1] - source.hips.yaws[start]) * np.sign(lap)
    steady = abs(lap) * (end - start) / (clip.frames[-1] - clip.frames[0]) > around / 2
    if abs(lap) > (_CURVE_DEGREES if steady and around > _ROUND_DEGREES else _SHARP_DEGREES):
        return None, "curve left" if lap > 0 else "curve right"
    chord = (path.places[-1] - path.places[0]) * np.exp(-1j * path.yaws.mean())
    degrees = float(np.angle(chord, deg=True))
    if abs(degrees - 90 * round(degrees / 90)) < _DIAGONAL_DEGREES:
        return 90.0 * round(degrees / 90), ""
    return 45.0 * round(degrees / 45), "diagonal left" if degrees > 0 else "diagonal right"


def is_near_its_turn(source: ClipSource, clip: Clip) -> bool:
    """Tell whether a clip turns so nearly by its `turn` that the legs can hide the rest."""
    if clip.turn is None:
        return True
    yaws = travel_of(source, clip).yaws
    return bool(abs(np.degrees(yaws[-1] - yaws[0]) - clip.turn) < _MOST_SNAP_DEGREES)


def snapped(path: Path, clip: Clip) -> Path:
    """Bend a clip's path, step by step, so that it turns by exactly the clip's `turn`."""
    if clip.turn is None:
        return path
    missing = np.radians(clip.turn) - (path.yaws[-1] - path.yaws[0])
    extra = missing * eased(np.linspace(0, 1, len(path.yaws)))
    steps = np.diff(path.places) * np.exp(0.5j * (extra[1:] + extra[:-1]))
    return Path(path.places[0] + np.append(0, np.cumsum(steps)), path.yaws + extra)


def carry(source: ClipSource, poses: Poses, moves: Floats) -> None:
    """Change `poses` so that the whole body is moved by world matrices (frames, 4, 4).

    The highest joint that moves in the take does the carrying, be it the object, a root bone or
    the hips. A static root above it stays still, and controls beside it come along.
    """
    rig = source.rig
    chain = rig.chain(source.body.root)
    depth = next((depth for depth, joint in enumerate(chain) if source.moving[joint]), 0)
    while depth and not rig.slides[chain[depth]]:
        depth -= 1
    for joint in {chain[depth], *_hanging_from(source, chain[:depth])}:
        rig.place(poses, joint, moves @ rig.world(poses, joint))


def move_to_root_bone(source: ClipSource, poses: Poses, name: str, moves: Floats) -> None:
    """Change `poses` so that the named bone follows `moves` while the body stays as it is."""
    rig = source.rig
    chain = rig.chain(source.body.root)
    above = [rig.names[joint] for joint in chain[:-1]]
    if name not in above:
        choices = ", ".join(filter(None, above)) or "there is none"
        raise TakecutError(f"the root bone {name!r} must be above the hips: {choices}")
    *stage, root, below = chain[: above.index(name) + 2]
    if not (rig.slides[root] and rig.slides[below]):
        raise TakecutError(
            f"{name!r} and {rig.names[below]!r} must both be free to move: "
            "neither connected to its parent nor without position channels"
        )
    riders = {joint: rig.world(poses, joint) for joint in _hanging_from(source, [*stage, root])}
    opening = source.samples.at(slice(1))
    poses.rotations[:, stage] = opening.rotations[:, stage]
    poses.translations[:, stage] = opening.translations[:, stage]
    home = rig.world(opening, rig.parents[root])[0] @ rig.rests[root]
    home[:3, 3] = source.body.up * (home[:3, 3] @ source.body.up)
    rig.place(poses, root, moves @ home)
    for joint, world in riders.items():
        rig.place(poses, joint, world)


def _hanging_from(source: ClipSource, stage: list[int]) -> list[int]:
    """Return the joints that can move and hang from the world or from one of `stage`."""
    rig = source.rig
    children = (child for parent in (-1, *stage) for child in rig.children(parent))
    return [child for child in children if child not in stage and rig.slides[child]]


def _calm(values: Points, deviation: float, follow: float) -> Points:
    """Go from the first value to the last: straight, or following the smoothed values."""
    line = np.linspace(values[0], values[-1], len(values))
    # Mirrored through both ends, the smoothed detour is zero at each.
    detour = values - line
    mirrored = np.concatenate([detour, -detour[-2:0:-1]])
    gains = np.exp(-2 * (np.pi * deviation * np.fft.fftfreq(len(mirrored))) ** 2)
    return np.asarray(line + follow * np.fft.ifft(np.fft.fft(mirrored) * gains)[: len(values)])


def _arc(source: ClipSource, hips: Path, start: int, end: int) -> Path:
    """Return the steady arc that takes a loop's first pose as near as it can to its last."""
    first, last = source.ground.flatten(source.take.values[[start, end]])
    shift, turn = rigid_fit(first, last, source.body.weights, hips.yaws[-1] - hips.yaws[0])
    travel = shift + hips.places[0] * (np.exp(1j * turn) - 1)
    if abs(travel) < _STANDING_TRAVEL * source.body.size and abs(turn) < _STANDING_TURN:
        travel, turn = 0j, 0.0
        # A foot that never lifts can only slide back, so its creep must count as travel.
        down = source.planted[start : end + 1].all(axis=0)
        creeps = [last[foot] - first[foot] for foot in np.compress(down, source.body.feet)]
        if creeps and abs(np.mean(creeps)) > _UNSEEN_CREEP * source.body.size:
            travel = np.mean(creeps)
    shares = np.linspace(0, 1, len(hips.yaws))
    bent = 1e-6 < abs(turn) < np.pi
    along = np.expm1(1j * turn * shares) / np.expm1(1j * turn) if bent else shares
    yaws = turn * shares
    return Path(hips.places[0] + travel * along, yaws + np.mean(hips.yaws - yaws))
