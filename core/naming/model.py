"""The trained model: how likely each kind is for any span of a person's "limbs" curve."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.threads import both
from ..values.curve import Curve
from .inputs import STEPS, inputs_at, mirrored, sample_features

WEIGHTS = Path(__file__).with_name("model.npz")

OTHER = "other"
"""The model's answer for motion of no kind that it knows."""

WINDOW, STRIDE, PARTS = 4, 2, 3
"""The second layer reads `WINDOW` moments at every `STRIDE`, and is averaged over `PARTS` parts."""

_BATCH = 128


@dataclass(frozen=True, eq=False)
class Reading:
    """What the model makes of some spans. Mirroring the motion changes neither array.

    Attributes:
        probabilities: (spans, kinds) in the order of `Model.kinds`; each row sums to 1.
        embeddings: (spans, 128) unit vectors. The dot product of two says how alike the spans are.
    """

    probabilities: Floats
    embeddings: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """A small convolutional network over the moments of a span.

    Attributes:
        kinds: What it can name, without sides; `OTHER` is among them.
        arrays: The "weight" and "bias" of the layers "moment", "window", "span" and "kind".
        product: Multiplies two matrices. Numpy's own suits a few spans, since it needs no numba.
    """

    kinds: tuple[str, ...]
    arrays: Mapping[str, Floats]
    product: Callable[[Floats, Floats], Floats] = np.matmul

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path, allow_pickle=False) as file:
            arrays = {name: np.asfortranarray(array) for name, array in file.items()}
        return cls(tuple(arrays.pop("kinds").tolist()), arrays)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"kinds": np.array(self.kinds), **self.arrays}
        np.savez(path, **arrays)

    def read(self, limbs: Curve, fps: float, spans: Iterable[tuple[int, int]]) -> Reading:
        """Describe spans of a person's motion.

        Args:
            limbs: A result's "limbs" curve.
            fps: The take's capture rate.
            spans: (start, end) in source frames, the end excluded. They may overlap.

        Returns:
            The kinds' probabilities and an embedding for each span.

        Example:
            >>> model, spans = shipped_model(), [(m.start, m.end) for m in result.moves]
            >>> reading = model.read(result.curves["limbs"], result.fps, spans)
            >>> model.kinds[reading.probabilities[0].argmax()]
            'kick'
        """
        samples = [limbs.span(start, end) for start, end in spans]
        first = np.array([span.start for span in samples], dtype=np.int64)
        last = np.array([span.stop for span in samples], dtype=np.int64).clip(max=len(limbs.values))
        rate = fps / limbs.step

        def hidden_of(values: Floats) -> Floats:
            features = sample_features(values, rate)
            hidden = np.empty((len(samples), len(self.arrays["span.bias"])))
            for at in range(0, len(samples), _BATCH):
                some = slice(at, at + _BATCH)
                hidden[some] = self._hidden(inputs_at(features, rate, first[some], last[some]))
            return hidden

        plain, flipped = both(
            lambda: hidden_of(limbs.values),
            lambda: hidden_of(mirrored(limbs.values)),
            at_once=len(samples) > _BATCH,
        )
        hidden = (plain + flipped) / 2
        scores = self._layer("kind", hidden)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        lengths = np.linalg.norm(hidden, axis=1, keepdims=True).clip(1e-9)
        return Reading(odds / odds.sum(axis=1, keepdims=True), hidden / lengths)

    def _hidden(self, inputs: Floats) -> Floats:
        count = len(inputs)
        moments = self._layer("moment", inputs).clip(0)
        runs = np.arange(0, STEPS - WINDOW + 1, STRIDE)[:, None] + np.arange(WINDOW)
        in_windows = moments.take(runs, axis=1).reshape(count, len(runs), -1)
        windows = self._layer("window", in_windows).clip(0)
        parts = windows.reshape(count, PARTS, -1, windows.shape[2]).mean(axis=2)
        context = moments[:, STEPS:].reshape(count, 2, -1, moments.shape[2]).mean(axis=2)
        pooled = [windows.max(axis=1), parts.reshape(count, -1), context.reshape(count, -1)]
        return self._layer("span", np.hstack(pooled)).clip(0)

    def _layer(self, name: str, values: Floats) -> Floats:
        flat = self.product(values.reshape(-1, values.shape[-1]), self.arrays[f"{name}.weight"].T)
        bias = self.arrays[f"{name}.bias"]
        return np.asarray(flat + bias).reshape(*values.shape[:-1], len(bias))


@cache
def shipped_model() -> Model:
    """Return the model that comes with Takecut."""
    return Model.load(WEIGHTS)
