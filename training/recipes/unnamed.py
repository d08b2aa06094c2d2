"""Key poses of moves that have no name, so that the model learns not to give them one."""

import numpy as np

from takecut.naming.model import OTHER

from ..mime import CLASPED, GUARD, HANGING, ON_HIP, Mime, Point
from .arms import fighting_stance


def gesture(m: Mime) -> None:
    """Hands to the hips or head, folded arms, talking, shifting weight."""
    folded: Point = (-0.4, 0.3, -0.35)
    at_head: Point = (-0.1, (-0.15, 0.1), 0.45)
    behind: Point = (-0.1, -0.35, -0.75)
    talking: Point = ((-0.2, 0.3), (0.3, 0.6), (-0.7, -0.3))
    sideways: Point = (0.95, (-0.1, 0.2), (-0.4, 0.1))
    places: tuple[Point, ...] = (
        ON_HIP,
        CLASPED,
        HANGING,
        GUARD,
        folded,
        at_head,
        behind,
        talking,
        sideways,
    )
    if m.chance(0.2):
        fighting_stance(m)
        places = (GUARD,)
    elif m.chance(0.4):
        m.start(hands=m.one_of(*places))
    for _ in m.repeats(1, 3):
        hand = "hand" if m.chance(0.5) else "hands"
        m.to((0.4, 1.2), twist=(-15, 15), aside=(-0.08, 0.08), **{hand: m.one_of(*places)})
        m.start(roll=(-30, 30) if m.chance(0.15) else 0).to((0.01, 0.6))


def arm_circles(m: Mime) -> None:
    hand, way = "hands" if m.chance(0.6) else "hand", 1 if m.chance(0.5) else -1
    radius, beat = m.draw((0.3, 0.97)), m.draw((0.12, 0.3))
    for index in m.repeats(7, 20):
        angle = way * index * np.pi / 3
        place = ((1 - radius**2) ** 0.5, radius * np.sin(angle), -radius * np.cos(angle))
        m.to(beat if index else 0.4, **{hand: place})


def raised_arms(m: Mime) -> None:
    """Out to the sides and down again, or lifted and left there."""
    up = m.draw((-0.3, 0.7))
    m.to((0.4, 1), **{"hands" if m.chance(0.7) else "hand": ((1 - up**2) ** 0.5, (0, 0.2), up)})
    if m.chance(0.7):
        m.to((0.01, 0.5)).back((0.4, 1))


def knee_lifts(m: Mime) -> None:
    hands, beat = m.one_of(GUARD, ON_HIP, HANGING), m.draw((0.35, 0.9))
    for index in m.repeats(1, 4):
        foot = "other_foot" if index % 2 else "foot"
        m.to(beat, hands=hands, pitch=(-5, 25), **{foot: (0, (-0.3, 0.3), (0.3, 0.6))})
        m.to((0.01, 0.3)).to(beat, pitch=0, **{foot: (0, 0, 0)})


def side_bend(m: Mime) -> None:
    m.start(feet=((0, 0.25), 0, 0))
    m.to((0.6, 1.3), roll=(20, 55), aside=(0, 0.15), carry=(0.5, 1))
    m.start(other_hand=m.one_of(ON_HIP, HANGING, (-0.1, 0.1, 0.9))).back((0.6, 1.3))


def wait(m: Mime) -> None:
    """In a crouch, or bent over: the posture of a kind, without its movement."""
    m.start(height=(0.4, 0.95), pitch=(0, 70), ahead=(-0.3, 0), hands=m.one_of(GUARD, HANGING))
    m.start(foot=(0.05, (-0.4, 0.2), 0)).to((2, 3), twist=(-10, 10))


def unnamed(m: Mime) -> None:
    recipes = (gesture, gesture, gesture, arm_circles, raised_arms, knee_lifts, side_bend, wait)
    recipes[m.random.integers(len(recipes))](m)


RECIPES = {OTHER: unnamed}
