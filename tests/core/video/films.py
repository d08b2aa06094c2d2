"""Small videos whose content is known."""

import numpy as np

from takecut.sample import sample_bvh

HEIGHT, WIDTH = 120, 160


def backdrop(seed=0):
    blocks = np.random.default_rng(seed).uniform(120, 200, (HEIGHT // 8, WIDTH // 8))
    return np.kron(blocks, np.ones((8, 8)))


def noisy(frames, levels=2.0):
    random = np.random.default_rng(0)
    for frame in frames:
        yield (frame + random.normal(0, levels, frame.shape)).clip(0, 255).astype(np.uint8)


def puppet(script, fps=25, seed=0):
    """Return the sample's frames, from a camera that follows its hips, and its truth."""
    bvh, truth = sample_bvh(seed, script, fps)
    take = bvh.take()
    joints = take.values - take.values[:, :1] * [1, 0, 1]
    places = joints @ np.array([[0, 35], [-50, 0], [0, 35]]) + [HEIGHT - 8, WIDTH / 2]
    along = np.linspace(0, 1, 24)[:, None, None]
    wall, frames = backdrop(), []
    for place in places:
        bones = along * place[1:] + (1 - along) * place[list(take.parents[1:])]
        rows, columns = np.rint(bones.reshape(-1, 2)).astype(int).T
        frame = wall.copy()
        for down, across in np.ndindex(5, 5):
            frame[(rows + down - 2).clip(0, HEIGHT - 1), columns + across - 2] = 30
        frames.append(frame)
    return list(noisy(frames)), truth


def write(path, frames, fps=25, kept=None):
    """`kept` are the numbers of the frames to write, each at its own time."""
    import av

    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", fps)
        stream.height, stream.width = frames[0].shape
        stream.bit_rate = 2_000_000
        for number in kept or range(len(frames)):
            frame = av.VideoFrame.from_ndarray(frames[number], "gray")
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
