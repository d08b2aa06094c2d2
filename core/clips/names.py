"""Clip names: from a template, unique, and safe in Blender and as file names."""

import re
from collections.abc import Iterable

from ..formats.files import name_key, safe_name
from ..values.errors import TakecutError

DEFAULT_TEMPLATE = "{take}_{class}_{number}{loop}"
MAX_BYTES = 63
"""The longest name that Blender's tracks, strips and older actions hold."""

_FIELD = re.compile(r"\{(take|class|number|loop)\}")


def check_template(template: str) -> None:
    """Refuse a template that is empty or names a field that does not exist."""
    if not template.strip() or {"{", "}"} & set(_FIELD.sub("", template)):
        raise TakecutError(
            f"the name template {template!r} must be text with any of "
            "{take}, {class}, {number} and {loop}"
        )


class Namer:
    """Hands out names, none twice, even on a file system that ignores case."""

    def __init__(self, template: str, take: str, taken: Iterable[str] = ()) -> None:
        self._template, self._take = template, take
        self._taken = {name_key(name) for name in taken}
        self._copies: dict[str, int] = {}

    def name(self, label: str, number: int, loop: bool) -> str:
        """Return the next clip's name; if that is taken, with "_2", "_3" and so on."""
        name = plain = self._fill(label, number, loop, "")
        while name_key(name) in self._taken:
            self._copies[plain] = self._copies.get(plain, 1) + 1
            name = self._fill(label, number, loop, f"_{self._copies[plain]}")
        self._taken.add(name_key(name))
        return name

    def _fill(self, label: str, number: int, loop: bool, ending: str) -> str:
        fields = {"number": f"{number:02}", "loop": "_loop" if loop else ""}
        room = MAX_BYTES - len(ending)
        # The take and the class give way first: the number is what tells clips apart.
        for length in range(MAX_BYTES, 0, -1):
            fields["take"] = "_".join(self._take[:length].split())
            fields["class"] = "_".join(label[:length].split())
            name = safe_name(_FIELD.sub(lambda field: fields[field[1]], self._template))
            if len(name.encode()) <= room:
                break
        return safe_name(name.encode()[:room].decode(errors="ignore")) + ending
