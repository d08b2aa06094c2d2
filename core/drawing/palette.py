"""The colours of classes, shared by the plot, the report and the add-on's band."""

from collections.abc import Iterable

Colour = tuple[float, float, float]
"""Red, green and blue in sRGB, from 0 to 1."""

RESTING: Colour = (0.73, 0.73, 0.73)
"""Of the classes in `QUIET`, which should not catch the eye."""

QUIET = ("hold", "unlabelled")

# Okabe and Ito's colours, then the ones of Paul Tol's muted set that differ most from those. Both
# were designed to stay apart under colour blindness.
_HEX = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 f0e442 332288 882255 999933"
_BASE = [tuple(byte / 255 for byte in bytes.fromhex(code)) for code in _HEX.split()]
# Later rounds differ in lightness, which every kind of vision sees: (towards, share).
_ROUNDS = ((1.0, 0.0), (1.0, 0.5), (0.0, 0.4))


def class_colours(labels: Iterable[str]) -> dict[str, Colour]:
    """Give each label a colour, in order of appearance. They repeat after thirty classes."""
    distinct = dict.fromkeys(labels)
    lively = {label: index for index, label in enumerate(x for x in distinct if x not in QUIET)}
    return {label: _colour(lively[label]) if label in lively else RESTING for label in distinct}


def _colour(index: int) -> Colour:
    lap, base = divmod(index, len(_BASE))
    towards, share = _ROUNDS[lap % len(_ROUNDS)]
    red, green, blue = (value + share * (towards - value) for value in _BASE[base])
    return red, green, blue


def ink_on(colour: Colour) -> Colour:
    """Return black or white, whichever has more contrast with `colour`."""
    red, green, blue = (value**2.2 for value in colour)
    return (0, 0, 0) if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else (1, 1, 1)


def to_hex(colour: Colour) -> str:
    """Return the colour as a web page spells it."""
    return "#" + bytes(round(255 * value) for value in colour).hex()
