"""`blender -c takecut segment`: core's batch, with the inputs and outputs that need Blender."""

import argparse
import tomllib
from contextlib import suppress
from functools import partial
from pathlib import Path

import bpy

from ...core.cli import Command, Export, Host
from ...core.clips import ClipSettings
from ...core.formats import BLENDER_SUFFIXES, SUFFIXES
from ..clips.settings import ClipRequest
from . import WORKER
from .opening import read_input
from .saving import BlenderOutputs, SplitAnything


def _factor(text: str) -> float:
    with suppress(ValueError):
        if 1e-4 <= float(text) <= 1e6:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number from 0.0001 to 1000000, not {text!r}")


class BlenderCommand(Command):
    """Also reads FBX, glTF and .blend files, saves .blend files, and exports clips."""

    program = "blender -c takecut"
    suffixes = (*SUFFIXES, *BLENDER_SUFFIXES)

    def version(self) -> str:
        manifest = Path(__file__).parents[2] / "blender_manifest.toml"
        return str(tomllib.loads(manifest.read_text(encoding="utf-8"))["version"])

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.epilog = None
        add = parser.add_argument_group("in Blender").add_argument
        switch = partial(add, action="store_true")
        add("--action", default="", metavar="NAME", help="Which one, in a file that has several")
        scale_help = "Scale BVH files by this (default: a person in another unit gets life size)"
        add("--scale", type=_factor, metavar="FACTOR", help=scale_help)
        # `blend` is taken: it is the clips' seam blend.
        switch("--blend", dest="save", help="Save each take as a .blend, with markers and strips")
        switch("--make-clips", help="Save the .blend with an action for each clip too")
        add("--export", choices=("glb", "fbx"), help="Export the clips: a file for each skeleton")
        for unit in ("take", "clip"):
            text = f"Export a file for each {unit} instead"
            add(f"--file-per-{unit}", dest="file_per", action="store_const", const=unit, help=text)

    def host(self, options: argparse.Namespace) -> Host:
        blender, extension = bpy.app.binary_path, __name__.rpartition(".addon.")[0]
        worker = (blender, "--addons", extension, "--command", "takecut", WORKER)
        # The bpy module has no executable to start, so it works alone.
        return Host(self.suffixes, read_input, worker if blender else (), options.action)

    def exports(self, options: argparse.Namespace, clips: ClipSettings) -> list[Export]:
        outputs = BlenderOutputs(
            action=options.action,
            clips=ClipRequest(clips),
            blend=options.save or options.make_clips,
            blend_clips=options.make_clips,
            export=options.export or "",
            file_per=options.file_per or "skeleton",
            scale=options.scale,
        )
        exports: list[Export] = [outputs] if outputs.blend or outputs.export else []
        # The split goes first: an export adds to its list of clips.
        return [SplitAnything(clips, action=options.action), *exports] if options.split else exports
