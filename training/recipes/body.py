"""Key poses of the moves that the legs or the trunk lead, on the feet or on a chair."""

from ..mime import CLASPED, GUARD, HANGING, ON_HIP, Mime, Point
from .arms import fighting_stance

_AHEAD: Point = ((-0.15, 0.1), (0.75, 0.97), (-0.35, 0.15))
_BEHIND_HEAD: Point = (-0.1, -0.05, 0.4)
_BALANCING: Point = ((0.2, 0.7), (-0.3, 0.5), (-0.8, -0.2))


def kick(m: Mime) -> None:
    if m.chance(0.5):
        fighting_stance(m)
    sideways, up = m.chance(0.3), m.draw((0.3, 1.2))
    hands = m.one_of(GUARD, _BALANCING, HANGING)
    if sideways or m.chance(0.65):
        m.to((0.25, 0.6), foot=(0.1 * sideways, (0, 0.3), (0.3, 0.6)), hands=hands, height=0.95)
    else:
        m.to((0.3, 0.6), foot=(0, (-0.6, -0.3), (0.1, 0.4)), hands=hands, pitch=(0, 15))
    m.to((0.13, 0.3), foot=((-0.15, 0.15), 0.95, up), pitch=(-25, 10), other_hand=hands)
    if sideways:
        m.start(yaw=(40, 100), roll=(-45, -10), pitch=(-5, 20))
    m.to((0.15, 0.35), foot=(0, (0.1, 0.35), (0.15, 0.5))).back((0.3, 0.7))


def jump(m: Mime) -> None:
    far = m.draw((0, 1.2)) * m.chance(0.4)
    rise, dip = m.draw((0.12, 0.5)), m.draw((0.62, 0.88))
    flight = (2 * rise / 11.5) ** 0.5
    swings = m.chance(0.6)
    m.to((0.25, 0.6), height=dip, pitch=(1 - dip) * m.draw((40, 140)), ahead=-0.05)
    if swings:
        m.start(hands=(0.1, (-0.6, 0), -0.75))
    m.to((0.15, 0.25), height=1.03, pitch=5, ahead=far / 5)
    m.to(flight, height=1 + rise, ahead=far / 2, feet=(0.03, far / 2, rise * m.draw((0.8, 1.4))))
    if swings:
        m.start(hands=(0.15, 0.55, (-0.6, 0.8)))
    m.to(flight, height=0.99, ahead=0.85 * far, feet=(0.03, far, 0))
    m.to((0.12, 0.25), height=dip + 0.05, pitch=(5, 30), hands=(0.1, 0.3, -0.8))
    m.to((0.25, 0.6), height=0.97, pitch=3, ahead=far, hands=HANGING)


def jumping_jack(m: Mime) -> None:
    beat, top = m.draw((0.22, 0.33)), m.draw((-0.2, 0.5))
    m.start(hands=HANGING, feet=(0, 0, 0), height=0.9)
    for _ in m.repeats(1, 3):
        m.to(beat, height=(1.03, 1.15), feet=(0.15, 0, 0.1), hands=(0.95, 0.1, 0))
        m.to(beat, height=(0.8, 0.9), feet=((0.2, 0.4), 0, 0), hands=(top, 0.1, 0.85))
        m.to(beat, height=(1.03, 1.15), feet=(0.15, 0, 0.1), hands=(0.95, 0.1, 0)).back(beat)


def run_in_place(m: Mime) -> None:
    beat, lift, heel = m.draw((0.14, 0.21)), m.draw((0.1, 0.5)), m.draw((-0.4, 0.2))
    forward: Point = (-0.05, (0.4, 0.55), (-0.45, -0.15))
    backward: Point = (0.05, (0.05, 0.3), -0.55)
    low, bounce = m.draw((0.88, 0.96)), m.draw((0.05, 0.14))
    m.start(hands=backward)
    for index in m.repeats(2, 10):
        lead, rest = ("other_", "") if index % 2 else ("", "other_")
        raised: dict[str, Point] = {f"{lead}foot": (0, heel, lift), f"{rest}foot": (0, 0, 0)}
        m.to(beat, height=low, **raised, **{f"{rest}hand": forward, f"{lead}hand": backward})
        m.to(beat, height=low + bounce, feet=(0, heel / 3, lift / 3))


def squat(m: Mime) -> None:
    m.start(feet=((0, 0.22), 0, 0))
    hands = m.one_of(_AHEAD, _AHEAD, _AHEAD, GUARD, ON_HIP, _BEHIND_HEAD, (0.9, 0.2, -0.1))
    if m.chance(0.4):
        m.start(hands=hands)
    low, pitch = m.draw((0.25, 0.68)), m.draw((5, 45))
    for _ in m.repeats(1, 1 if m.chance(0.8) else 3):
        m.to((0.5, 1.3), height=low, ahead=(-0.28, -0.05), pitch=pitch, hands=hands)
        m.to((0.01, 0.4)).back((0.5, 1.2))


def lunge(m: Mime) -> None:
    step, hands = m.draw((0.7, 1.15)), m.one_of(ON_HIP, HANGING, GUARD, CLASPED)
    if m.chance(0.25):
        m.to((0.3, 0.5), foot=(step / 2, 0, 0.12), aside=-step / 4)
        m.to((0.4, 0.8), foot=(step, 0.1, 0), aside=-0.75 * step, height=(0.55, 0.72))
        m.start(hands=hands, pitch=(10, 35)).to((0.05, 0.5))
        m.to((0.4, 0.7), foot=(step / 2, 0, 0.12), aside=-step / 4, height=0.9)
    else:
        step *= 1 if m.chance(0.75) else -1
        m.to((0.3, 0.55), foot=(0, step / 2, 0.15), ahead=step / 5)
        m.to((0.5, 0.9), foot=(0, step, 0), ahead=0.55 * step, height=(0.48, 0.7), pitch=(-3, 20))
        m.start(hands=hands).to((0.05, 0.5))
        m.to((0.4, 0.8), foot=(0, step / 2, 0.12), ahead=step / 5, height=0.9)
    m.back((0.3, 0.6))


def duck(m: Mime) -> None:
    if m.chance(0.4):
        fighting_stance(m)
    m.to((0.25, 0.55), height=(0.45, 0.8), pitch=(35, 75), roll=(-25, 25), ahead=(-0.2, 0))
    m.start(carry=(0.5, 1), hands=m.one_of(GUARD, (-0.15, 0.25, 0.4)), twist=(-25, 25))
    m.to((0.05, 1.2)).back((0.35, 1))


def pick_up(m: Mime) -> None:
    low = m.draw((0.3, 0.92))
    if m.chance(0.4):
        m.start(hand=(0, 0.45, -0.55))
    m.to((0.6, 1.4), height=low, pitch=20 + 75 * low + m.draw((0, 22)), ahead=(-0.2, 0))
    m.start(hands=((-0.15, 0.1), (0.1, 0.45), -0.92))
    if m.chance(0.7):
        knee: Point = (0.05, (-0.3, 0.1), (-0.6, -0.35))
        m.start(other_hand=m.one_of(knee, (0.2, -0.7, -0.3)), twist=(5, 35), roll=(0, 15))
    step = m.draw((0.15, 0.5)) * m.chance(0.5)
    m.start(**{"foot" if m.chance(0.5) else "other_foot": (0.05, step, 0)})
    m.to((0.05, 0.6)).back((0.6, 1.4))
    if m.chance(0.5):
        m.start(hand=(0, 0.45, (-0.7, -0.3)))


def bow(m: Mime) -> None:
    pitch = m.draw((18, 95))
    m.start(feet=((-0.04, 0.2 if m.chance(0.3) else 0.06), 0, 0), pitch=(-5, 15))
    m.to((0.35, 1.5), pitch=pitch, ahead=-pitch / 500, height=(0.87, 1), carry=(0.6, 1))
    style = m.draw((0, 1))
    if style < 0.5:
        m.start(hands=((-0.15, 0.25), (-0.2, 0.5), (-0.95, -0.7)))
    elif style < 0.75:  # a hand on the chest, and the other behind or swept out
        m.start(hand=(-0.4, 0.25, (-0.55, -0.2)))
        m.start(other_hand=m.one_of((-0.2, -0.3, -0.6), (0.8, -0.2, -0.4), HANGING))
        if m.chance(0.4):
            m.start(foot=(-0.1, (-0.45, -0.2), 0.03), height=(0.8, 0.93))
    m.to((0.05, 1.5)).back((0.5, 1.5))


def twist(m: Mime) -> None:
    m.start(feet=((0.05, 0.2), 0, 0))
    out, forward, up = m.draw((0, 0.9)), m.draw((0.2, 0.4)), m.draw((-0.4, 0.1))
    beat, hips = m.draw((0.5, 1.1)), m.draw((10, 40))
    m.start(hands=(out, forward, up))
    for index in m.repeats(2, 5):
        way = (-1) ** index
        front, back = ("hand", "other_hand")[::way]
        swung: dict[str, Point] = {
            front: (-forward, out + 0.15, up),
            back: (forward + 0.15, -out, up),
        }
        m.to(beat, twist=way * m.draw((35, 55)), yaw=way * hips, **swung)


def sit_down(m: Mime) -> None:
    seat, back = m.draw((0.42, 0.72)), m.draw((-0.55, -0.3))
    hands = m.one_of(HANGING, (0, 0.45, -0.7), (0.2, -0.2, -0.9))
    m.to((0.5, 1), height=seat + 0.12, ahead=0.65 * back, pitch=(15, 50), hands=hands)
    m.to((0.25, 0.5), height=seat, ahead=back)
    m.to((0.3, 0.8), pitch=(-15, 15), hands=((-0.15, 0.1), (0.3, 0.6), -0.7))


RECIPES = {
    "kick": kick,
    "jump": jump,
    "jumping jack": jumping_jack,
    "run in place": run_in_place,
    "squat": squat,
    "lunge": lunge,
    "duck": duck,
    "pick up": pick_up,
    "bow": bow,
    "twist": twist,
    "sit down": sit_down,
}
