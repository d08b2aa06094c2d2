"""Clip names: from a template, unique, and safe in Blender and as file names."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from ..formats.files import name_key, safe_name
from ..values.errors import TakecutError

DEFAULT_TEMPLATE = "{take}_{class}_{number}{loop}"
MAX_BYTES = 63
"""The longest name that Blender's tracks, strips and older actions hold."""

_FIELD = re.compile(r"\{(take|class|number|loop)\}")
_SIDE = re.compile(r"((?<![a-zA-Z])(left|right|LEFT|RIGHT)|Left|Right)(?![a-z])|(?<=[._])[LRlr]\Z")
_OTHER_SIDE = {"left": "right", "right": "left", "l": "r", "r": "l"}


def check_template(template: str) -> None:
    """Refuse a template that is empty or names a field that does not exist."""
    if not template.strip() or {"{", "}"} & set(_FIELD.sub("", template)):
        raise TakecutError(
            f"the name template {template!r} must be text with any of "
            "{take}, {class}, {number} and {loop}"
        )


def other_side(text: str) -> str:
    """Swap left and right in a name, as words or as the suffixes L and R; keep their case."""

    def swap(side: re.Match[str]) -> str:
        word = _OTHER_SIDE[side[0].lower()]
        return word.upper() if side[0].isupper() else word.title() if side[0].istitle() else word

    return _SIDE.sub(swap, text)


def mirrored_name(name: str, space: str = " ") -> str:
    """Return the name of the other side's clip, which ends in "mirrored" if it names no side."""
    return swapped if (swapped := other_side(name)) != name else f"{name}{space}mirrored"


class Namer:
    """Hands out names, none twice, even on a file system that ignores case."""

    def __init__(self, template: str, taken: Iterable[str] = ()) -> None:
        self._template = template
        self._taken = {name_key(name) for name in taken}
        self._copies: dict[str, int] = {}

    def name(self, take: str, label: str, number: int, loop: bool) -> str:
        """Return the next clip's name; if that is taken, with "_2", "_3" and so on."""
        return self._unique(partial(self._fill, take, label, number, loop))

    def own(self, name: str) -> str:
        """Return a name of the user's, changed only as far as it must be."""
        return self._unique(lambda room: name)

    def _unique(self, fill: Callable[[int], str]) -> str:
        def ending_in(ending: str) -> str:
            room = MAX_BYTES - len(ending)
            return safe_name(safe_name(fill(room)).encode()[:room].decode(errors="ignore")) + ending

        name = plain = ending_in("")
        while name_key(name) in self._taken:
            self._copies[plain] = self._copies.get(plain, 1) + 1
            name = ending_in(f"_{self._copies[plain]}")
        self._taken.add(name_key(name))
        return name

    def _fill(self, take: str, label: str, number: int, loop: bool, room: int) -> str:
        fields = {"number": f"{number:02}", "loop": "_loop" if loop else ""}
        # The take gives way first, then the class: the number is what tells clips apart.
        for length in range(MAX_BYTES, 0, -1):
            fields["take"] = "_".join(take[:length].split())
            fields["class"] = "_".join(label[: 3 * length].split())
            name = safe_name(_FIELD.sub(lambda field: fields[field[1]], self._template))
            if len(name.encode()) <= room:
                break
        return name
