"""Adding animations to a binary glTF file that holds a character."""

import json
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.kinematics import continuous_quaternions, matrix_to_quaternion
from .documents import dump

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_FLOAT = 5126
_STILL = 1e-6
"""A channel that changes by less, for its size, is keyed at its ends only."""

Document = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Animation:
    """One clip, with `fps` frames a second.

    Attributes:
        matrices: (frames, nodes, 4, 4) place each node in its parent's space.
        weights: (frames,) by the name of a mesh's node, then by that of its morph target.
        extras: Plain values for the engine.
    """

    name: str
    fps: float
    matrices: Floats
    weights: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)
    extras: Mapping[str, object] = field(default_factory=dict)


def with_animations(
    glb: bytes, names: Sequence[str], parents: Sequence[int], animations: Iterable[Animation]
) -> bytes:
    """Return the file with these animations, which all move one tree of its nodes.

    Args:
        names: Of the tree's nodes, from the top down.
        parents: Each one's parent in the tree, or -1 for the top.
    """
    length, _ = _CHUNK.unpack_from(glb, _HEADER.size)
    start = _HEADER.size + _CHUNK.size
    document = json.loads(glb[start : start + length])
    binary = bytearray(glb[start + length + _CHUNK.size :])
    nodes = _find_nodes(document, names, parents)
    document["animations"] = [_encoded(one, nodes, document, binary) for one in animations]
    document["buffers"] = [{"byteLength": len(binary)}]
    text = dump(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = _CHUNK.pack(len(text), b"JSON"), text, _CHUNK.pack(len(binary), b"BIN\0"), binary
    return b"".join([_HEADER.pack(b"glTF", 2, _HEADER.size + sum(map(len, chunks))), *chunks])


def _find_nodes(document: Document, names: Sequence[str], parents: Sequence[int]) -> list[int]:
    """Look each up below its parent, since a bone may share its name with an object."""
    nodes = document["nodes"]
    found: list[int] = []
    for name, parent in zip(names, parents, strict=True):
        among = nodes[found[parent]]["children"] if parent >= 0 else _top_down(document)
        found.append(next(n for n in among if nodes[n]["name"] == name and "mesh" not in nodes[n]))
    return found


def _top_down(document: Document) -> list[int]:
    order: list[int] = list(document["scenes"][0]["nodes"])
    for node in order:
        order.extend(document["nodes"][node].get("children", ()))
    return order


def _encoded(
    animation: Animation, nodes: list[int], document: Document, binary: bytearray
) -> Document:
    """Add an animation's numbers to `document` and `binary`, and return its entry."""

    def accessor(values: Floats, **more: object) -> int:
        views, accessors = (document.setdefault(key, []) for key in ("bufferViews", "accessors"))
        data = values.astype("<f4").tobytes()
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary.extend(data)
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        about = {"componentType": _FLOAT, "count": len(values), "type": kind, **more}
        accessors.append({"bufferView": len(views) - 1, **about})
        return len(accessors) - 1

    times = (np.arange(len(animation.matrices)) / animation.fps).astype(np.float32)
    ends = np.unique([0, len(times) - 1])
    every, at_ends = (accessor(some, min=[0], max=[times[-1]]) for some in (times, times[ends]))
    samplers: list[Document] = []
    channels = []
    for path, values in _channels(animation.matrices):
        still = np.ptp(values, axis=0).max(axis=1) <= _STILL * np.abs(values).max(axis=(0, 2))
        for node, own, is_still in zip(nodes, values.swapaxes(0, 1), still, strict=True):
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            keys, output = (at_ends, own[ends]) if is_still else (every, own)
            samplers.append({"input": keys, "output": accessor(output)})
    for node, weights in _morphs(animation, document):
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": "weights"}})
        samplers.append({"input": every, "output": accessor(weights.ravel())})
    extras = {"extras": dict(animation.extras)} if animation.extras else {}
    return {"name": animation.name, "channels": channels, "samplers": samplers, **extras}


def _morphs(animation: Animation, document: Document) -> Iterator[tuple[int, Floats]]:
    """Yield each morphing node with its (frames, targets), in the order of the file's targets."""
    for index, node in enumerate(document["nodes"]):
        if "mesh" in node and (weights := animation.weights.get(node["name"])):
            targets = document["meshes"][node["mesh"]].get("extras", {}).get("targetNames")
            if targets:
                yield index, np.stack([weights[target] for target in targets], axis=1)


def _channels(matrices: Floats) -> Iterator[tuple[str, Floats]]:
    linear = matrices[..., :3, :3]
    scales = np.linalg.norm(linear, axis=-2).clip(1e-20)
    scales[np.linalg.det(linear) < 0] *= -1
    quaternions = continuous_quaternions(matrix_to_quaternion(linear / scales[..., None, :]))
    yield "translation", matrices[..., :3, 3]
    yield "rotation", np.roll(quaternions, -1, axis=-1)  # glTF puts w last
    yield "scale", scales
