"""Key poses of the moves that go to the floor or stay on it."""

from ..mime import HANGING, Mime, Point

_PROPPING: Point = ((0, 0.2), (0, 0.3), -0.93)
_FLAILING: Point = ((0.2, 0.8), (-0.2, 0.7), (-0.5, 0.5))


def _on_back(m: Mime, at: float) -> None:
    m.start(height=0.05, ahead=at, pitch=(-92, -80), roll=0, twist=0, carry=1)
    m.start(feet=((0, 0.15), at + m.draw((0.7, 1)), 0.02), hands=((0.1, 0.6), 0.05, -0.85))


def _on_front(m: Mime, at: float) -> None:
    m.start(height=0.06, ahead=at, pitch=(78, 92), roll=0, twist=0, carry=1)
    m.start(feet=((0, 0.12), at - 0.98, 0.06), hands=((0.2, 0.5), 0.15, (-0.6, 0.6)))


def lie_down(m: Mime) -> None:
    m.to((0.8, 1.5), height=(0.3, 0.5), pitch=(25, 65), hands=_PROPPING, ahead=-0.1)
    if m.chance(0.65):
        m.start(roll=(0, 25), twist=(-30, 0))
        m.to((0.6, 1.2), height=0.08, ahead=-0.45, pitch=(-20, 25), hand=(0.3, -0.4, -0.85))
        m.to((0.4, 1.2), feet=(0.03, (0.15, 0.5), 0.02), pitch=(-40, 0), hands=(0.2, -0.3, -0.75))
        _on_back(m.to((0.8, 1.6)), -0.45)
    else:
        m.to((0.6, 1.2), height=0.47, ahead=0.25, pitch=(65, 85), feet=(0.03, -0.25, 0.03))
        m.to((0.5, 1.2), height=0.3, ahead=0.45, feet=(0.03, -0.45, 0.03))
        _on_front(m.to((0.6, 1.4)), 0.5)
    m.to((0.1, 0.6))


def fall(m: Mime) -> None:
    way = 1 if m.chance(0.45) else -1
    m.to((0.2, 0.7), height=(0.75, 0.92), ahead=0.2 * way, pitch=way * m.draw((0, 30)))
    m.start(hands=_FLAILING, foot=(0.05, way * m.draw((0, 0.4)), (0, 0.2)), yaw=(-25, 25))
    if way > 0 and m.chance(0.5):  # to the knees first
        m.to((0.25, 0.5), height=0.48, ahead=0.45, feet=(0.03, 0, 0.03)).to((0.01, 0.4))
    m.to((0.25, 0.45), height=(0.1, 0.3), ahead=0.7 * way, pitch=way * m.draw((35, 75)))
    m.start(roll=(-25, 25), hands=_FLAILING)
    (_on_front if way > 0 else _on_back)(m.to((0.15, 0.3)), 0.9 * way)
    if way < 0:
        m.start(feet=(0.1, -0.1, (0, 0.6)))
    m.to((0.2, 0.6), feet=(0.1, -0.05, 0.03))


def kneel(m: Mime) -> None:
    m.to((0.4, 0.8), foot=(0, (-0.65, -0.45), 0.05), ahead=-0.15, height=0.85, pitch=(5, 25))
    m.to((0.5, 1.1), height=0.47, ahead=-0.25, foot=(0, -0.72, 0.03), other_foot=(0, 0.2, 0))
    m.start(hands=m.one_of(HANGING, (0, 0.5, -0.65)))
    if m.chance(0.4):
        m.to((0.5, 1), other_foot=(0, -0.72, 0.03))
    m.to((0.2, 0.5), pitch=(0, 15))


def push_up(m: Mime) -> None:
    m.start(height=(0.3, 0.42), pitch=(65, 78), hands=_PROPPING, feet=(0, -0.93, 0.05))
    for _ in m.repeats(1, 3):
        m.to((0.5, 1.2), height=(0.1, 0.18), pitch=(82, 90), hands=(0.25, -0.1, (-0.45, -0.25)))
        m.back((0.5, 1.1))


def sit_up(m: Mime) -> None:
    _on_back(m, 0)
    m.start(feet=(0.03, (0.5, 0.85), 0), hands=m.one_of((-0.1, 0, 0.4), (-0.35, 0.25, -0.1)))
    for _ in m.repeats(1, 3):
        m.to((0.6, 1.3), pitch=(-45, 20)).to((0.01, 0.3)).back((0.6, 1.3))


def crawl(m: Mime) -> None:
    stride, beat, height = m.draw((0.15, 0.35)), m.draw((0.35, 0.8)), m.draw((0.35, 0.52))
    m.start(height=height, pitch=(68, 92), hands=_PROPPING, feet=(0.03, -0.5, 0.03))
    for index in m.repeats(3, 7):
        lead, rest = ("other_", "") if index % 2 else ("", "other_")
        ahead = stride * (index + 1)
        limbs: dict[str, Point] = {
            f"{lead}foot": (0.03, ahead - 0.5 + stride / 2, 0.03),
            f"{rest}hand": (0.1, 0.15 + stride, -0.85),
            f"{lead}hand": (0.1, 0.15 - stride, -0.85),
        }
        m.to(beat, ahead=ahead, **limbs)


RECIPES = {
    "lie down": lie_down,
    "fall": fall,
    "kneel": kneel,
    "push-up": push_up,
    "sit-up": sit_up,
    "crawl": crawl,
}
