"""What a class looks like, in terms that hold across takes, performers and rigs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..motion.features import VELOCITY_SECONDS
from ..motion.limbs import CHEST, FEET, HANDS, KNEES, STANDING, points
from ..numeric.arrays import Floats, Ints
from ..numeric.clustering import relative_distances
from ..values.errors import TakecutError
from ..values.segment import HOLD, Segment, by_class
from ..values.segmentation import Segmentation
from ..values.settings import Level
from .descriptions import EMBEDDING, Excerpt, described, is_person, is_unknown, main_moves

SAME_CLASS = 0.23
"""Two signatures closer than this, by `Points.distances`, are of one class."""

MODEL_SHARE = 0.6
"""The model's weight in a distance between two people's motion: a geometric mean of two..."""
SAME_DESCRIPTION = 0.235
"""...in which the descriptions' cosine distance equals `SAME_CLASS` at this value."""
STYLE_SHARE = 0.4
"""The model's weight where style must count: in linking, and between motions of no known kind."""

_LEG_WEIGHT, _CHEST_WEIGHT, _TRAVEL_WEIGHT = 1.25, 2.0, 3.0
"""Hands go furthest, and differ most between performers."""
_MEAN_WEIGHT = 0.35
_FLOOR = 0.03
_LEAST_SIZE = 0.25
_MOST_CHANNELS = 256

Space = tuple[str, int]
"""The name and the width of a motion curve. Only curves of one space can be compared."""


@dataclass(frozen=True, eq=False)
class Signature:
    """The `means` (2, n) and `covariances` (2, n, n) of position, then of velocity.

    For a person, `description` is the naming model's embedding of the moves in `excerpts`.
    """

    seconds: float
    means: Floats
    covariances: Floats
    description: Floats | None = None
    excerpts: tuple[Excerpt, ...] = ()


class TakeFeatures:
    """A segmented take's motion, from which signatures are taken.

    Attributes:
        values: (samples, 2, n) position and velocity.
    """

    def __init__(self, segmentation: Segmentation) -> None:
        if (curve := segmentation.motion_curve) is None:
            raise TakecutError(f"{segmentation.take}: holds no motion to compare; segment it again")
        if curve.values.shape[1] > _MOST_CHANNELS:
            raise TakecutError(
                f"{segmentation.take}: past {_MOST_CHANNELS} columns, takes cannot be compared"
            )
        name = next(name for name, kept in segmentation.curves.items() if kept is curve)
        self._segmentation = segmentation
        self.curve, self.rate = curve, segmentation.fps / curve.step
        self.space: Space = name, curve.values.shape[1]
        position = curve.values.astype(np.float64)
        velocity = np.gradient(position, axis=0) * (self.rate * VELOCITY_SECONDS)
        if name == "limbs":
            size = len(STANDING)
            velocity[:, size : size + 3] = _TRAVEL_WEIGHT * position[:, size : size + 3]
            position[:, size:] = 0
            for values in (position, velocity):
                limbs = points(values)
                limbs[:, HANDS] -= limbs[:, CHEST, None]
                limbs[:, FEET.start : KNEES.stop] *= _LEG_WEIGHT
                limbs[:, CHEST] *= _CHEST_WEIGHT
            position, velocity = position[:, :-1], velocity[:, :-1]
        self.values = np.stack([position, velocity], axis=1)

    def signature(self, spans: Iterable[tuple[int, int]]) -> Signature:
        """Describe these ranges of source frames, taken together."""
        values = np.concatenate([self.values[self.curve.span(*span)] for span in spans])
        means = values.mean(axis=0)
        centred = (values - means).transpose(1, 0, 2)
        covariances = centred.transpose(0, 2, 1) @ centred / len(values)
        return Signature(len(values) / self.rate, means, covariances)

    def signatures(self, groups: Sequence[Sequence[Segment]]) -> list[Signature]:
        """Describe each group of segments; for a person, by the naming model too."""
        take = self._segmentation
        plain = [self.signature((s.start, s.end) for s in group) for group in groups]
        if not (groups and is_person(take)):
            return plain
        moves = [main_moves(take, group) for group in groups]
        return [
            replace(
                one,
                description=description,
                excerpts=tuple(Excerpt.of(self.curve, take.fps, span) for span in spans),
            )
            for one, description, spans in zip(plain, described(take, moves), moves, strict=True)
        ]

    def classes(self) -> dict[Level, dict[str, Signature]]:
        """Describe each class, without its excluded frames.

        A move that shares an action's name goes with the action.
        """
        actions, moves = map(by_class, self._segmentation.included)
        moves = {label: some for label, some in moves.items() if label not in (HOLD, *actions)}
        found = iter(self.signatures([*actions.values(), *moves.values()]))
        return {
            "actions": dict(zip(actions, found, strict=False)),
            "moves": dict(zip(moves, found, strict=True)),
        }


@dataclass(frozen=True, eq=False)
class Points:
    """Signatures as points, in the one space in which Takecut judges likeness.

    Attributes:
        places, sizes: (signatures, dimensions) and (signatures,), for `relative_distances`.
        descriptions: (signatures, dimensions), zero where there is none.
    """

    places: Floats
    sizes: Floats
    descriptions: Floats

    def __getitem__(self, rows: Ints) -> "Points":
        return Points(self.places[rows], self.sizes[rows], self.descriptions[rows])

    def distances(self, others: "Points", model_share: float = MODEL_SHARE) -> Floats:
        """Return (ours, others). The statistics separate styles; the model ignores style."""
        measured = relative_distances(self.places, self.sizes, others.places, others.sizes)
        apart = (1 - self.descriptions @ others.descriptions.T).clip(0)
        both = np.outer(self.descriptions.any(axis=1), others.descriptions.any(axis=1))
        unknown = np.outer(is_unknown(self.descriptions), is_unknown(others.descriptions))
        share = np.where(unknown, STYLE_SHARE, model_share) * both
        return np.asarray(
            measured ** (1 - share) * (apart * SAME_CLASS / SAME_DESCRIPTION) ** share
        )


def units(space: Space, signatures: Sequence[Signature]) -> Floats:
    """Return (n,) what to divide each channel by: for a series, its standard deviation."""
    means = np.array([signature.means[0] for signature in signatures])
    if space[0] == "limbs":
        return np.ones(means.shape[1])
    within = np.mean([signature.covariances[0].diagonal() for signature in signatures], axis=0)
    return np.asarray(np.sqrt((within + means.var(axis=0)) * means.shape[1]) + 1e-12)


def embedded(signatures: Sequence[Signature], unit: Floats) -> Points:
    """Return the signatures as points, each channel in its `unit`.

    The fourth root of a covariance says which ways the body moves more than how far it goes.
    """
    means = np.array([signature.means for signature in signatures]) / unit
    covariances = np.array([signature.covariances for signature in signatures])
    variances, axes = np.linalg.eigh(covariances / np.outer(unit, unit))
    roots = (variances.clip(0) + _FLOOR**2) ** 0.25 - _FLOOR**0.5
    shapes = (axes * roots[..., None, :]) @ axes.swapaxes(-1, -2)
    rows, columns = np.triu_indices(len(unit))
    halves = shapes[..., rows, columns] * np.where(rows == columns, 1, np.sqrt(2))
    places = np.concatenate([_MEAN_WEIGHT * means, halves], axis=2).reshape(len(means), -1)
    descriptions = [
        np.zeros(EMBEDDING) if s.description is None else s.description for s in signatures
    ]
    return Points(places, np.square(roots).sum(axis=(1, 2)) + _LEAST_SIZE, np.array(descriptions))
