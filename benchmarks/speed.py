"""Every feature through every interface: seconds and peak memory, as Markdown tables.

    python benchmarks/speed.py [--blender BLENDER] [--only PATTERN] [--sizes SIZE...]

The takes are the sample at 120 fps, and the videos a drawing of it at 25 fps. A library is as long
as the take, in takes of 10 s. `python` times the best of three warm calls and `operator` one;
`takecut` and `blender -c` time a whole process, start-up, reading and segmenting included. The last
column is the most that ten times the frames or bones cost between neighbouring sizes, in time and
in memory. For the real window, see addon.py. Needs Linux and GNU time.
"""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent))  # Blender does not

from measure import timed

SIZES = {
    "10s": (10, 30),
    "1min": (60, 30),
    "10min": (600, 30),
    "1h": (3600, 30),
    "300bones": (60, 300),
}
"""Seconds and bones."""
MOST_IN_BLENDER_SECONDS = 600

COMMANDS = {
    "auto": "segment {take}",
    "gp-hsmm": "segment {take} --method gp-hsmm",
    "ts-wmcs": "segment {take} --method ts-wmcs",
    "clips": "segment {take} --split --loops none",
    "loops": "segment {take} --split --loops cyclic",
    "game set": "segment {take} --split",
    "mirror": "segment {take} --split --mirror",
    "vocabulary": "segment {take} --vocabulary {vocabulary}",
    "report": "segment {take} --report",
    "video": "segment {video}",
    "library export": "segment {library} --split",
    "search": "find {out} jump",
}
BLENDER_COMMANDS = COMMANDS | {
    "auto": "segment {take} --blend",
    "clips": "segment {take} --make-clips --loops none",
    "loops": "segment {take} --make-clips --loops cyclic",
    "game set": "segment {take} --export glb",
    "mirror": "segment {take} --export glb --mirror",
    "library export": "segment {library} --export glb",
    "evaluated clips": "segment {constrained} --export glb",
}

Figure = tuple[str, float, float]
"""A feature, its seconds, and the process's peak megabytes."""
Cells = dict[str, tuple[float, float]]
"""One feature's seconds and megabytes, by size."""
Calls = Iterator[tuple[str, Callable[[], object]]]


class Inputs:
    """A take, and the other inputs of its size. `found` holds the library's results."""

    def __init__(self, take: Path) -> None:
        self.take, self.video = take, take.with_suffix(".mp4")
        self.library, self.found = take.with_suffix(".library"), take.with_suffix(".found")
        self.constrained = take.with_suffix(".blend")
        self.vocabulary = take.with_name("vocabulary.json")


def make_inputs(folder: Path, size: str) -> Inputs:
    import takecut
    from takecut.formats.bvh import bvh_text
    from takecut.formats.vocabulary import vocabulary_to_json
    from takecut.sample import sample_bvh
    from tests.core.video import films

    (seconds, bones), inputs = SIZES[size], Inputs(folder / f"{size}.bvh")
    inputs.take.write_text(bvh_text(sample_bvh(7, fps=120, seconds=seconds, bones=bones)[0]))
    inputs.library.mkdir(exist_ok=True)
    for seed in range(seconds // 10):
        bvh, _ = sample_bvh(seed, fps=120, seconds=10, bones=bones)
        (inputs.library / f"day {seed}.bvh").write_text(bvh_text(bvh))
    segment = [sys.executable, "-m", "takecut", "segment", inputs.library, "--out", inputs.found]
    subprocess.run(segment, check=True, capture_output=True)
    if bones == 30:
        frames = list(films.puppet([("walk", 5), ("jump", 5), ("wave", 5)])[0])
        films.write(inputs.video, list(islice(cycle(frames), 25 * seconds)))
    known = takecut.Vocabulary.learn([takecut.segment(sample_bvh()[0].take())])
    inputs.vocabulary.write_text(vocabulary_to_json(known))
    return inputs


def python_calls(inputs: Inputs) -> Calls:
    import takecut
    from takecut import edits
    from takecut.clips.bvh import split_bvh
    from takecut.clips.settings import ClipSettings
    from takecut.formats import read_result, read_take
    from takecut.formats.bvh import bvh_text, read_bvh
    from takecut.formats.vocabulary import read_vocabulary
    from takecut.report.entry import entry_of
    from takecut.report.figure import figure_of
    from takecut.report.page import page_of

    yield "read", partial(read_take, inputs.take)
    take = read_take(inputs.take)
    for method in ("auto", "gp-hsmm", "ts-wmcs"):
        yield method, partial(takecut.segment, take, method=method)
    found = takecut.segment(take)
    yield "edits", lambda: edits.with_detail(edits.split(found, 101), 1)
    yield "vocabulary", lambda: read_vocabulary(inputs.vocabulary).apply(found)
    yield "report", lambda: page_of([entry_of(found, figure_of(take), ())], (), shared=False)
    if inputs.video.exists():
        yield "video", partial(takecut.segment, inputs.video)
    bvh = read_bvh(inputs.take)
    yield "clips", partial(split_bvh, bvh, found, ClipSettings(loops="none"))
    yield "loops", partial(split_bvh, bvh, found, ClipSettings(loops="cyclic"))
    yield "game set", partial(split_bvh, bvh, found)
    yield "mirror", partial(split_bvh, bvh, found, ClipSettings(mirror=True))
    clips = split_bvh(bvh, found, ClipSettings(loops="none"))
    yield "export", lambda: [len(bvh_text(clip)) for clip in clips.values()]
    results = list(map(read_result, inputs.found.glob("*.json")))
    yield "search", partial(takecut.search, results, "jump")


def operator_calls(inputs: Inputs) -> Calls:
    import bpy

    def afresh(importer: Callable[..., object]) -> None:
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
        importer(filepath=str(inputs.take))

    def edit() -> None:
        bpy.context.scene.frame_set(102)
        operators.split()

    operators, out = bpy.ops.takecut, tempfile.mkdtemp(dir=inputs.take.parent)
    yield "baseline: Blender's import", partial(afresh, bpy.ops.import_anim.bvh)
    yield "import and segment", partial(afresh, operators.import_and_segment)
    afresh(operators.import_and_segment)
    for method in ("gp-hsmm", "ts-wmcs", "auto"):
        yield method, partial(operators.segment, method=method, fps=120)
    yield "edits", edit
    yield "vocabulary", partial(operators.save_vocabulary, filepath=f"{out}/vocabulary.json")
    operators.segment(fps=120)
    yield "game set", partial(operators.make_clips, rate=30)
    yield "mirror", partial(operators.make_clips, rate=30, mirror=True)
    yield "loops", partial(operators.make_clips, loops="cyclic", rate=30)
    operators.make_clips(loops="none", rate=30)
    yield "clips", partial(operators.make_clips, loops="none", rate=30)
    operators.make_clips(loops="none", rate=30)
    for kind in ("glb", "fbx", "bvh"):
        yield f"export {kind}", partial(operators.export_clips, directory=out, kind=kind)
    operators.clear()
    bpy.context.object.animation_data.action = None  # Only the clips are left.
    gltf = partial(bpy.ops.export_scene.gltf, export_anim_single_armature=False)
    yield "baseline: Blender's glTF export", partial(gltf, filepath=f"{out}/own.glb")
    if inputs.video.exists():
        editor = bpy.context.scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        editor.active_strip = strips.new_movie("video", str(inputs.video), 1, 1)
        yield "video", operators.segment_video

    afresh(operators.import_and_segment)
    bpy.context.object.pose.bones["Head"].constraints.new("LIMIT_ROTATION").use_limit_x = True
    bpy.ops.wm.save_as_mainfile(filepath=str(inputs.constrained), copy=True, compress=False)
    yield "evaluated clips", partial(operators.make_clips, loops="auto", mirror=False, rate=30)

    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
    files = [{"name": path.name} for path in inputs.library.iterdir()]
    operators.import_and_segment(directory=str(inputs.library), files=files)
    yield "search", partial(operators.search, words="jump")
    yield (
        "library export",
        partial(operators.export_clips, directory=out, all_takes=True, kind="glb"),
    )


def time_calls(interface: str, only: str, warm_up: str, take: str) -> None:
    """Run in a process of its own, and print a line of JSON for each feature."""
    calls = python_calls if interface == "python" else operator_calls
    for path in (warm_up, take):
        for feature, call in calls(Inputs(Path(path))):
            if re.search(only, feature):
                Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
                seconds = min(timed(call) for _ in range(3 if interface == "python" else 1))
                peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
                print(json.dumps([feature, seconds, peak / 1000]) if path is take else "")


def calls_in(command: list[str]) -> Iterator[Figure]:
    lines = subprocess.check_output(command, text=True).splitlines()
    return (tuple(json.loads(line)) for line in lines if line.startswith('["'))


def processes(
    program: list[str], commands: dict[str, str], inputs: Inputs, only: str
) -> Iterator[Figure]:
    # GNU time reports the child's own peak; a fork of this process would inherit ours.
    measured = ["/usr/bin/time", "-f", "%e %M", *program]
    for feature in filter(partial(re.search, only), commands):
        if feature == "video" and not inputs.video.exists():
            continue
        with tempfile.TemporaryDirectory(dir=inputs.take.parent) as out:
            words = [word.format(**vars(inputs), out=out) for word in commands[feature].split()]
            if feature == "search":
                shutil.copytree(inputs.found, out, dirs_exist_ok=True)
            else:
                words += ["--out", out]
            run = subprocess.run([*measured, *words], capture_output=True, text=True, check=True)
            seconds, peak = run.stderr.split()[-2:]
            yield feature, float(seconds), int(peak) / 1000


def growth(cells: Cells) -> str:
    """Return the worst factors, in time and memory, scaled to ten times the input."""
    pairs = [*pairwise(size for size in SIZES if size != "300bones"), ("1min", "300bones")]
    steps = [
        [(more / less) ** (1 / tenfolds) for less, more in zip(cells[a], cells[b], strict=True)]
        for a, b in pairs
        if a in cells and b in cells
        for tenfolds in [math.log10(math.prod(SIZES[b]) / math.prod(SIZES[a]))]
    ]
    return ", ".join(f"{max(factors):.1f}" for factors in zip(*steps, strict=True))


def print_table(interface: str, rows: dict[str, Cells], sizes: list[str]) -> None:
    print(f"\n| {interface} | {' | '.join(sizes)} | Tenfold |\n{'|---' * (2 + len(sizes))}|")
    for feature, cells in rows.items():
        texts = ("{:.3g} ({:.0f})".format(*cells[size]) if size in cells else "" for size in sizes)
        print(f"| {feature} | {' | '.join(texts)} | {growth(cells)} |")


def main() -> None:
    from tests.window.executable import Blender

    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--blender")
    parser.add_argument("--only", default="")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    options = parser.parse_args()
    tables = defaultdict(lambda: defaultdict(dict))
    with tempfile.TemporaryDirectory() as folder:
        if options.blender:
            profile = Path(folder, "profile")
            profile.mkdir()
            Blender(options.blender, profile).install()
            os.environ["BLENDER_USER_RESOURCES"] = str(profile)
        small = make_inputs(Path(folder), "10s")
        for size in options.sizes:
            inputs = make_inputs(Path(folder), size)
            child = [options.only, str(small.take), str(inputs.take)]
            figures = {
                "python": calls_in([sys.executable, __file__, "--", "python", *child]),
                "takecut": processes(
                    [sys.executable, "-m", "takecut"], COMMANDS, inputs, options.only
                ),
            }
            if options.blender and SIZES[size][0] <= MOST_IN_BLENDER_SECONDS:
                headless = [options.blender, "-b", "--python-exit-code", "1", "-P", __file__]
                figures["operator"] = calls_in([*headless, "--", "operator", *child])
                command = [options.blender, "-c", "takecut"]
                figures["blender -c"] = processes(command, BLENDER_COMMANDS, inputs, options.only)
            for interface, some in figures.items():
                for feature, seconds, megabytes in some:
                    tables[interface][feature][size] = seconds, megabytes
                    print(size, interface, feature, f"{seconds:.3g} s", file=sys.stderr)
    for interface, rows in tables.items():
        print_table(interface, rows, options.sizes)


if __name__ == "__main__":
    if "--" in sys.argv:
        time_calls(*sys.argv[sys.argv.index("--") + 1 :])
    else:
        main()
