"""Names that fit where Blender keeps only 63 bytes."""


def fit(name: str, size: int = 63) -> str:
    """Shorten a name in the middle, since its end holds the segment's number."""
    encoded = name.encode()
    if len(encoded) <= size:
        return name
    return (encoded[: size - 9] + "…".encode() + encoded[-6:]).decode(errors="ignore")


def unique(name: str, taken: set[str]) -> str:
    """Return a name that fits and is not yet taken, and take it."""
    candidate, copies = fit(name), 1
    while candidate in taken:
        copies += 1
        candidate = f"{fit(name, 56)} ({copies})"
    taken.add(candidate)
    return candidate
