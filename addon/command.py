"""Registers `blender -c takecut`. The command itself, in `batch`, loads only when it is run."""

import signal

import bpy

_handles: list[object] = []


def execute(arguments: list[str]) -> int:
    """Run the command with these arguments, and return its exit code."""
    from ..core.batch.process import tune_process
    from ..core.batch.workers import serve
    from ..core.cli import main
    from .batch import WORKER, BlenderCommand

    if arguments == [WORKER]:
        serve()
        return 0
    if bpy.app.binary_path:  # the bpy module lives in somebody else's process
        tune_process()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # Blender would only take note.
    return main(arguments, BlenderCommand())


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("takecut", execute))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
