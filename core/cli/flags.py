"""Command-line flags made from settings as `core` declares them."""

import argparse
import glob
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..formats.files import encoded, reading, write_atomically
from ..values.errors import TakecutError
from ..values.options import Option


def flag_of(name: str) -> str:
    """Return `--min-seconds` for `min_seconds`."""
    return "--" + name.replace("_", "-")


def add_flags(
    group: "argparse._ActionsContainer",
    options: Mapping[str, Option],
    renamed: Mapping[str, str] | None = None,
) -> None:
    """Add a flag for each option. `renamed` gives some flags other names."""
    for name, option in options.items():
        how: dict[str, Any]
        if option.kind is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif option.kind is tuple:
            how = {"nargs": "+", "metavar": "NAME"}
        elif option.choices:
            how = {"choices": list(option.choices)}
        else:
            metavar = "S" if option.unit == "seconds" else "TEXT" if option.kind is str else "N"
            how = {"type": option.kind, "metavar": metavar}
        flag = flag_of((renamed or {}).get(name, name))
        group.add_argument(flag, dest=name, default=option.default, help=_help(option), **how)


def without_choice(option: Option, choice: str) -> Option:
    """Return the option less a choice that makes no sense without a window."""
    return replace(option, choices={k: v for k, v in option.choices.items() if k != choice})


def values_of(parsed: argparse.Namespace, options: Mapping[str, Option]) -> dict[str, Any]:
    """Return the keyword arguments for the settings' class."""
    return {name: getattr(parsed, name) for name in options}


def above_zero(kind: Callable[[str], float]) -> Callable[[str], float]:
    """Return an argparse type for a positive number."""

    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise argparse.ArgumentTypeError(f"must be above zero, not {text}")
        return value

    return number


def expanded(paths: Iterable[Path]) -> list[Path]:
    """Match patterns such as `*.bvh`, which Windows' shells leave to the program."""
    names = (
        name
        for path in map(str, paths)
        for name in (not os.path.lexists(path) and sorted(glob.glob(path))) or [path]  # noqa: PTH207
    )
    return list(map(Path, names))


def add_overwrite(parser: "argparse._ActionsContainer", what: str) -> None:
    parser.add_argument("--overwrite", action="store_true", help=f"Replace {what}")


def write_new(path: Path, content: str | bytes, *, overwrite: bool) -> None:
    """Write a file, but not over a different one unless asked to."""
    content = encoded(content) if isinstance(content, str) else content
    with reading(path):
        differs = path.is_file() and path.read_bytes().splitlines() != content.splitlines()
    if differs and not overwrite:
        raise TakecutError(f"{path} exists; move it, or pass --overwrite")
    write_atomically(path, content)


def _help(option: Option) -> str:
    parts = [option.help, *(f"{choice}: {about}" for choice, about in option.choices.items())]
    if option.methods:
        parts.append(f"For {' and '.join(option.methods)}")
    if option.default not in (None, (), ""):
        parts.append(f"Default: {option.default}")
    return ". ".join(parts).replace("%", "%%")
