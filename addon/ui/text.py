"""How much text fits in the sidebar. Blender neither wraps a label nor tells its width."""

from bpy.types import Context

_LETTER_PIXELS = 6.2


def letters_across(context: Context, less_pixels: int) -> int:
    """Return about how many letters fit across the region, less so many pixels."""
    pixels = context.region.width / context.preferences.system.ui_scale - less_pixels
    return max(int(pixels / _LETTER_PIXELS), 12)


def ending(name: str, letters: int) -> str:
    """Shorten a name at its start: a shoot's names mostly differ in their ends."""
    return name if len(name) <= letters else f"…{name[1 - letters :]}"
