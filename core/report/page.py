"""Joining the takes' entries, the style and the script into one page."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from string import Template

from ..drawing.palette import RESTING, Colour, class_colours, ink_on, to_hex
from ..formats.documents import dump
from ..values.segmentation import DOUBTFUL
from .entry import CUT_SECONDS, Entry

# They share one scope. The last one runs the others.
_SCRIPTS = "data elements charts figure player takes search classes overview page"


def page_of(entries: Sequence[Entry], failures: Sequence[tuple[str, str]], *, shared: bool) -> str:
    """Return the report. `failures` are (file, cause); `shared` classes span the takes."""
    colours = [(label, to_hex(c), to_hex(ink_on(c))) for label, c in _colours(entries).items()]
    data = {
        "takes": entries,
        "failures": failures,
        "shared": shared,
        "colours": colours,
        "doubtful": DOUBTFUL,
        "cutSeconds": CUT_SECONDS,
    }
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split())
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" left, no name can end the element that holds the data.
        data=dump(data).replace("<", "\\u003c"),
    )


def _colours(entries: Sequence[Entry]) -> dict[str, Colour]:
    """Colour the classes, longest first. Once colours repeat, keep them apart within each take."""
    seconds: defaultdict[str, float] = defaultdict(float)
    takes: defaultdict[str, set[int]] = defaultdict(set)
    for index, entry in enumerate(entries):
        for start, end, label, _ in (*entry["actions"], *entry["moves"]):
            seconds[label] += (end - start) / entry["fps"]
            takes[label].add(index)
    colours = class_colours(sorted(seconds, key=lambda label: -seconds[label]))
    used_in: dict[Colour, set[int]] = {c: set() for c in colours.values() if c != RESTING}
    for label, colour in colours.items():
        if colour != RESTING:
            free = (c for c in (colour, *used_in) if used_in[c].isdisjoint(takes[label]))
            colours[label] = next(free, colour)
            used_in[colours[label]] |= takes[label]
    return colours


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")
