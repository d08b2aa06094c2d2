"""Steps that are no bout of travel: a turn on the spot, a sidestep, or an animal's gallop."""

import numpy as np

from ...values.segment import Kind
from .bout import FASTEST_WALK
from .steps import LEAST_STANDING, Steps
from .track import Track
from .turns import LEAST_TURN_DEGREES, turning

_SPOT, _SHORTEST_SIDESTEP = 1.0, 0.3
"""In leg lengths of the hips' travel: the most for a turn on the spot; the least for a sidestep."""
_LEAD = 0.2
"""Each foot of a sidestep outruns the other by this share of the way."""
_DODGE_SPEED = 0.5
"""In leg lengths a second. A sidestep this quick, and off its spot, may fling the arms about."""


def footwork(track: Track, steps: Steps, start: int, end: int) -> Kind | None:
    """Name these frames if all that they hold is a turn on the spot, a sidestep or a gallop."""
    advance = track.advance[end] - track.advance[start]
    if track.on_all_fours and np.quantile(track.speed[start:end], 0.2) > FASTEST_WALK:
        return Kind("run")  # the hind feet go together, so there are no steps
    own = steps[slice(*np.searchsorted(steps.middles, [start, end]))]
    if not len(own) or track.standing[start:end].min() < LEAST_STANDING:
        return None
    calm = track.has_calm_hands(start, end)
    degrees = float(np.degrees(track.heading[end - 1] - track.heading[start]))
    if abs(degrees) > LEAST_TURN_DEGREES:
        on_the_spot = (
            calm
            and own.plain.all()
            and len(own) > 1
            and abs(track.place[end - 1] - track.place[start]) < _SPOT
        )
        return turning(Kind("turn"), degrees) if on_the_spot else None
    # In a jump to the side the feet go together; in a sidestep each in turn takes the lead.
    in_turn = min(own.leads.max(), -own.leads.min()) > _LEAD * abs(advance.imag)
    least = _SHORTEST_SIDESTEP if calm else max(_SPOT, _DODGE_SPEED * (end - start) / track.fps)
    if in_turn and abs(advance.imag) > max(least, 1.5 * abs(advance.real)):
        return Kind("sidestep", side="left" if advance.imag > 0 else "right")
    return None
