"""Key poses of the moves that the arms lead."""

from ..mime import CLASPED, GUARD, HANGING, Mime, Point

_AT_CHEST: Point = (-0.2, (0.3, 0.5), (-0.45, -0.15))
_AT_MOUTH: Point = (-0.25, (0.2, 0.35), (0.1, 0.35))


def fighting_stance(m: Mime) -> None:
    front = m.draw((0.1, 0.35)) * (1 if m.chance(0.6) else -1)
    m.start(height=(0.84, 0.95), pitch=(0, 15), hands=GUARD, yaw=-front * m.draw((0, 140)))
    m.start(foot=((0, 0.15), -front, 0), other_foot=((0, 0.15), front, 0))


def punch(m: Mime) -> None:
    if m.chance(0.65):
        fighting_stance(m)
    elif m.chance(0.6):
        m.start(hands=(0.05, (0.1, 0.35), (-0.6, -0.3)))
    from_rest, style = m.chance(0.4), m.draw((0, 1))
    for index in m.repeats(1, 1 if m.chance(0.75) else 4):
        hand, turn = ("other_hand", -1) if index % 2 else ("hand", 1)
        if from_rest:
            wound: Point = ((0, 0.2), (0, 0.3), (-0.45, 0))
            m.to((0.2, 0.6), twist=-turn * m.draw((0, 25)), **{hand: wound})
        if style < 0.7:  # straight
            target: Point = ((-0.4, 0.2), (0.88, 1), (-0.2, 0.3))
        elif style < 0.88:  # hook
            m.to((0.12, 0.2), **{hand: (0.55, 0.45, 0)})
            target = (-0.4, 0.6, 0.1)
        else:  # uppercut
            m.to((0.12, 0.2), **{hand: (0, 0.45, -0.55)})
            target = (-0.25, 0.6, 0.4)
        m.to((0.12, 0.28), twist=turn * m.draw((10, 45)), **{hand: target})
        m.start(yaw=turn * m.draw((-10, 35)), pitch=(0, 20), ahead=(0, 0.15))
        m.to((0.01, 0.25 if from_rest else 0.08))
        if from_rest:
            m.to((0.2, 0.35), **{hand: GUARD})
        m.back((0.2, 0.5))


def block(m: Mime) -> None:
    if m.chance(0.6):
        fighting_stance(m)
    else:
        m.start(hands=m.one_of(GUARD, _AT_CHEST, HANGING))
    if m.chance(0.5):
        m.to((0.2, 0.4), hands=GUARD, other_foot=(0.05, (0.1, 0.5), 0), ahead=(0, 0.2))
    high: Point = ((-0.35, 0), (0.3, 0.5), (0.4, 0.7))
    if m.chance(0.3):
        m.to((0.2, 0.4), hands=(-0.25, 0.35, (0.25, 0.5)), pitch=(0, 20), height=(0.82, 0.93))
    else:
        m.to((0.2, 0.4), hand=(-0.35, 0.35, (-0.4, 0)), twist=(0, 20))
        m.to((0.15, 0.35), hand=m.one_of(high, high, (0.2, 0.5, 0.2)), twist=(-15, 15))
        if m.chance(0.5):
            m.start(foot=(0.05, (-0.5, 0), 0), ahead=(-0.2, 0), height=(0.85, 0.93))
    m.to((0.15, 0.6)).back((0.35, 0.8))


def throw(m: Mime) -> None:
    if m.chance(0.4):
        m.start(hands=m.one_of(_AT_CHEST, CLASPED))
    style, step = m.draw((0, 1)), m.draw((0, 0.45))
    if style < 0.2:  # an easy toss from beside the head
        m.to((0.4, 0.9), hand=((0.1, 0.4), (-0.2, 0.25), (0.2, 0.6)), twist=(-25, 0)).to(
            (0.01, 0.3)
        )
        m.to((0.15, 0.35), hand=((-0.1, 0.2), (0.8, 0.95), (0, 0.45)), twist=(5, 25), pitch=(0, 15))
        m.to((0.2, 0.4), hand=(0, 0.7, -0.6))
    elif style < 0.55:  # overarm
        m.to((0.3, 0.6), hand=(0.25, 0.25, (-0.1, 0.3)), twist=(-20, 0))
        m.to((0.25, 0.6), hand=((0.2, 0.7), (-0.65, -0.05), (0.15, 0.6)), twist=(-45, -10))
        m.start(yaw=(-50, 0), pitch=(-15, 3), other_foot=(0.05, step, 0))
        m.start(other_hand=m.one_of(HANGING, _AT_CHEST, (0, 0.8, -0.1)))
        m.to((0.12, 0.28), hand=((0, 0.35), (0.35, 0.65), (0.45, 0.8)), twist=(0, 15), yaw=(-5, 10))
        m.to((0.12, 0.25), hand=((-0.4, 0.1), (0.7, 0.9), (-0.6, 0.15)), twist=(10, 40))
        m.start(pitch=(3, 35), ahead=step / 2, other_hand=HANGING, height=(0.87, 0.96))
    elif style < 0.68:  # underarm
        m.to((0.4, 0.8), hand=(0.15, (-0.65, -0.1), -0.75), pitch=(5, 25), height=(0.85, 0.96))
        m.to((0.25, 0.45), hand=(0, 0.85, (-0.35, 0.35)), pitch=(0, 10), height=0.96)
        m.start(other_foot=(0.05, step, 0), ahead=step / 2)
    elif style < 0.92:  # a shot at a basket, or a throw-in
        m.to((0.3, 0.7), hands=_AT_CHEST, height=(0.75, 0.93), pitch=(5, 20))
        m.to((0.3, 0.6), hands=(-0.15, (-0.2, 0.35), (0.35, 0.65)), pitch=(-12, 3))
        m.to((0.15, 0.3), hands=(-0.1, (0.35, 0.7), (0.65, 0.9)), height=(0.98, 1.15))
        if m.chance(0.5):
            m.start(other_hand=(0, 0.45, (0.2, 0.6)))
        m.to((0.2, 0.5), hands=(0, (0.55, 0.8), (0, 0.7)), height=0.93, pitch=(0, 15))
    else:  # from the chest
        m.to((0.3, 0.7), hands=(-0.1, 0.3, -0.2), height=(0.87, 0.96))
        m.to((0.15, 0.3), hands=(-0.05, 0.92, (0, 0.35)), pitch=(5, 15), ahead=step / 2)
    m.back((0.5, 1))


def catch(m: Mime) -> None:
    if m.chance(0.4):
        m.start(hands=(0, 0.45, -0.55))
    m.to((0.3, 0.6), hands=(-0.05, (0.55, 0.75), (-0.4, 0.35))).to((0.01, 0.4))
    m.start(hands=(-0.2, (0.6, 0.75), (-0.3, 0.3)))
    m.to((0.2, 0.4), hands=_AT_CHEST, height=(0.88, 0.96), pitch=(0, 12))
    m.to((0.2, 0.5), hands=(-0.2, 0.4, -0.5))


def swing(m: Mime) -> None:
    """A sword, axe, bat or racket: the arm sweeps far, and across the body or down."""
    both = m.chance(0.6)
    if m.chance(0.6):
        fighting_stance(m)
        m.start(hands=(-0.25, 0.55, (-0.6, -0.2)))

    def grip(seconds: tuple[float, float], out: float, forward: float, up: float) -> Mime:
        m.to(seconds, hand=(out - 0.25 * both, forward, up))
        return m.start(other_hand=(-out - 0.25, forward, up)) if both else m

    side = m.draw((0.3, 0.8)) * (1 if m.chance(0.7) else -1)
    if both and m.chance(0.4):
        side /= 5
    up = m.draw((0.5, 0.8) if abs(side) < 0.3 else (-0.2, 0.7))
    grip((0.4, 1), side, 0.1, up).start(twist=-60 * side, yaw=-25 * side, pitch=(-8, 8))
    grip((0.15, 0.3), 0, 0.9, up / 3 - 0.1).start(twist=0, yaw=0, ahead=(0, 0.2))
    grip((0.12, 0.3), -side, 0.5, -up).start(twist=60 * side, yaw=30 * side, pitch=(5, 35))
    m.start(height=(0.8, 0.95)).to((0.01, 0.3)).back((0.5, 1))


def aim(m: Mime) -> None:
    m.to((0.4, 1.2), twist=(-15, 15))
    style = m.draw((0, 1))
    if style < 0.35:  # pistol, with its recoil
        up = m.draw((0, 0.25))
        m.start(hands=(-0.3, 0.9, up)).to((0.2, 0.8))
        for _ in m.repeats(0, 2):
            m.to(0.1, hands=(-0.3, 0.8, up + 0.15)).to((0.2, 0.5), hands=(-0.3, 0.9, up))
    else:  # rifle or bow
        out = m.draw((-0.2, 0.9))
        m.start(other_hand=(out, 0.85 - out / 2, (-0.1, 0.2)), twist=(-50, -15))
        if style > 0.7:
            m.start(hand=(-0.5, 0.55, 0.05)).to((0.5, 1.2))
        m.start(hand=(-0.15, 0.3, (-0.1, 0.2)))
    m.to((0.3, 0.8) if style < 0.2 else (1, 3)).back((0.5, 1.2))


def reach(m: Mime) -> None:
    up = m.draw((-0.35, 0.95))
    level = (1 - up**2) ** 0.5
    out = level * m.draw((-0.3, 0.6))
    hand, pace = "hands" if m.chance(0.15) else "hand", m.draw((0.6, 1.1))
    m.to(pace * 0.45, **{hand: (out / 2, 0.5, up / 2 - 0.35)})
    m.to(pace * m.draw((0.4, 0.7)), twist=(0, 25), **{hand: (out, (level**2 - out**2) ** 0.5, up)})
    m.start(pitch=(-8, 8) if up > 0.5 else (0, 35), ahead=(0, 0.2), height=(0.95, 1.05))
    if m.chance(0.3):
        step = m.draw((0.2, 0.5))
        m.start(other_foot=(0.03, step, 0), ahead=0.7 * step, height=0.95)
    m.to(pace**3 * m.draw((0.05, 0.6))).to(
        pace * 0.55, pitch=5, twist=0, **{hand: (0, 0.45, up / 2 - 0.4)}
    )
    if m.chance(0.7):
        m.back((0.3, 0.6))


def drink(m: Mime) -> None:
    if m.chance(0.6):
        m.start(hand=(-0.1, 0.5, -0.5))
    m.to((0.6, 1.3), hand=_AT_MOUTH).to((0.6, 2.5), hand=(-0.25, 0.28, (0.25, 0.5)), pitch=(-12, 0))
    m.back((0.6, 1.3))


def wave(m: Mime) -> None:
    hand = "hands" if m.chance(0.35) else "hand"
    high = m.chance(0.5)
    out, forward = m.draw((0.05, 0.55)), m.draw((0.1, 0.6))
    up = m.draw((0.5, 0.9) if high else (-0.25, 0.45))
    size = m.draw((0.12, 0.5) if high else (0.03, 0.28))
    beat = m.draw((0.13, 0.3)) + size * m.draw((0.1, 0.7))
    sway, together = m.draw((0, 30)) * size, hand == "hands" and m.chance(0.25)
    m.to((0.3, 0.7), pitch=(-8, 20), twist=(-20, 20), **{hand: (out, forward, up)})
    m.start(roll=(-10, 10), carry=(0, 1))
    for index in m.repeats(3, 12):
        way = (-1) ** index
        m.to(beat, roll=way * sway, **{hand: (out + way * size, forward, up - way * size * out)})
        if together:
            m.start(other_hand=(out - way * size, forward, up + way * size * out))
    m.back((0.4, 0.9))


def clap(m: Mime) -> None:
    forward, up = m.draw((0.4, 0.65)), m.draw((-0.45, 0.15))
    wide, beat = m.draw((-0.12, 0.3)), m.draw((0.12, 0.3))
    m.to((0.3, 0.6), hands=(wide, forward, up))
    for _ in m.repeats(2, 8):
        m.to(beat, hands=(-0.28, forward, up)).to(beat, hands=(wide, forward, up))
    m.back((0.4, 0.7))


def shrug(m: Mime) -> None:
    m.to((0.3, 0.6), hands=((0.25, 0.55), (0.25, 0.5), (-0.55, -0.2)), pitch=(-6, 3))
    m.to((0.1, 0.7)).back((0.3, 0.7))


def shake_hands(m: Mime) -> None:
    forward, up = m.draw((0.55, 0.8)), m.draw((-0.6, -0.3))
    m.to((0.5, 1), hand=(-0.2, forward, up), pitch=(3, 18), twist=(0, 20), ahead=(0, 0.15))
    size, beat = m.draw((0.04, 0.13)), m.draw((0.13, 0.25))
    for index in m.repeats(4, 10):
        m.to(beat, hand=(-0.2, forward, up + size * (-1) ** index))
    m.back((0.5, 1))


def stretch(m: Mime) -> None:
    m.to((0.6, 1.2), hands=m.one_of((0.2, 0.3, 0.1), (0.9, 0.1, 0)))
    m.to((0.6, 1.3), hands=((-0.2, 0.5), (-0.1, 0.2), 0.92), pitch=(-15, 0))
    m.to((0.7, 2), roll=(-10, 10)).to((0.6, 1.2), hands=((0.5, 0.9), 0, 0)).back((0.5, 1))


RECIPES = {
    "punch": punch,
    "block": block,
    "throw": throw,
    "catch": catch,
    "swing": swing,
    "aim": aim,
    "reach": reach,
    "drink": drink,
    "wave": wave,
    "clap": clap,
    "shrug": shrug,
    "shake hands": shake_hands,
    "stretch": stretch,
}
