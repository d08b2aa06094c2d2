"""Core's settings as Blender's properties. Blender has no None, so 0 stands for it."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...core.values import Option

_TITLES = {
    "gp-hsmm": "GP-HSMM",
    "ts-wmcs": "TS-WMCS",
    "in-place": "In Place",
    "best-overall": "Best Overall",
}


def property_of(option: Option, zero: str = "work it out from the take", **more: Any) -> Any:
    """Declare a property that cannot be animated. `zero` tells the user what 0 stands for."""
    default = option.default
    common = {
        "name": f"{option.label} (s)" if option.unit == "seconds" else option.label,
        "description": f"{option.help} (0: {zero})" if default is None else option.help,
        "options": set(),
        **more,
    }
    if option.choices:
        items = [(key, _TITLES.get(key, key.title()), text) for key, text in option.choices.items()]
        return EnumProperty(items=items, default=default, **common)
    if not option.limits:
        return (BoolProperty if option.kind is bool else StringProperty)(default=default, **common)
    low, high = option.limits
    if option.unit == "fps":
        common["step"] = 100  # In hundredths.
    declare = IntProperty if option.kind is int else FloatProperty
    return declare(default=default or 0, min=0 if default is None else low, max=high, **common)


def setting_of(option: Option, value: Any) -> Any:
    """Undo what a property does to a value: 0 for None, and single precision."""
    if isinstance(value, float):
        value = float(f"{value:.7g}")
    return (value or None) if option.default is None else value
