"""Registers `blender -c takecut`. The command itself loads only when it is run."""

import signal

import bpy

WORKER = "worker"
"""The argument with which one Blender starts another to share its batch."""

_handles: list[object] = []


def execute(arguments: list[str]) -> int:
    """Run the command with these arguments, and return its exit code."""
    from ...core import cli

    if arguments == [WORKER]:
        cli.serve()
        return 0
    if bpy.app.binary_path:  # the bpy module lives in somebody else's process
        cli.tune_process()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # Blender would only take note.
    from .command import BlenderCommand  # It loads numpy, so the process is tuned first.

    return cli.main(arguments, BlenderCommand())


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("takecut", execute))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
