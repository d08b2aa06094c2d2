"""How a setting is declared: once, with all that a flag, a panel and a check need to know."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from .errors import TakecutError


@dataclass(frozen=True)
class Option:
    """What an interface needs to offer one setting.

    Attributes:
        default: None where Takecut works the value out.
        methods: Those that the setting matters to; all of them if empty.
    """

    default: Any
    label: str
    help: str
    kind: type[int] | type[float] | type[str] | type[tuple[str, ...]]
    unit: str = ""
    limits: tuple[float, float] | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    methods: tuple[str, ...] = ()

    def applies_to(self, method: str) -> bool:
        return not self.methods or method in self.methods


def setting(default: object, *about: Any, **more: Any) -> Any:
    """Declare a dataclass field, with the arguments of its `Option`."""
    return field(default=default, metadata={"option": Option(default, *about, **more)})


def options_of(settings: Any) -> Mapping[str, Option]:
    """Return the option of each field of a dataclass that was declared with `setting`."""
    return {declared.name: declared.metadata["option"] for declared in fields(settings)}


def check_values(settings: Any) -> None:
    """Refuse a value that is not among its option's choices, or is outside its limits."""
    for name, option in options_of(settings).items():
        value = getattr(settings, name)
        if value is None and option.default is None:
            continue
        if option.choices and value not in option.choices:
            raise TakecutError(f"{name} must be one of {', '.join(option.choices)}, not {value!r}")
        if option.limits:
            low, high = option.limits
            kind, words = (Integral, "a whole number") if option.kind is int else (Real, "a number")
            if not (isinstance(value, kind) and low <= float(value) <= high):
                raise TakecutError(f"{name} must be {words} from {low} to {high}, not {value!r}")
