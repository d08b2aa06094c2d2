"""How often moves get the right name, a wrong one, or a plain one.

TAKECUT_DATA=... python benchmarks/names.py [other_studios] [shoots] [plain_time] [cost]

`shoots` and `plain_time` cut and name each take with models that never saw its subject. The naming
models are in out/folds after `python -m training`.
"""

import csv
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
import whole_moves
from labelled import Results, show, takes, truth
from measure import DATA, ROOT, chosen
from whole_moves import WAITING

import takecut
from takecut import Segment, Segmentation, Take
from takecut.auto.method import find
from takecut.formats import read_take
from takecut.motion.features import Motion
from takecut.naming.classes import name_classes
from takecut.naming.model import Model, shipped_model
from takecut.naming.recognition import PLAIN, recognised
from takecut.values.progress import ignore
from takecut.values.settings import Settings
from training.evaluation import fold_of
from training.examples import subject_of

_ALSO_RIGHT = {"jump": "hop"}
_LEFT_OUT = r"human subject|nursery rhyme|vacation|pantomime|^unknown$|^$"


def verdict(span: Segment, moves: tuple[Segment, ...]) -> str:
    """Return what most of a labelled span's movement is called: right, plain or wrong."""
    frames = Counter(plain=1e-9)
    for move in moves:
        if move.kind.name not in WAITING:
            frames[_judged(span.label, move)] += max(_overlap(span, move), 0)
    return frames.most_common(1)[0][0]


def _judged(label: str, move: Segment) -> str:
    backward = "backward" in move.kind.manner
    if label == move.kind.name + " backward" * backward or _ALSO_RIGHT.get(label) == move.kind.name:
        return "right"
    return "plain" if move.kind.name in PLAIN else "wrong"


def _overlap(a: Segment, b: Segment) -> int:
    return min(a.end, b.end) - max(a.start, b.start)


def _labelled(path: Path, suffix: str) -> list[Segment]:
    return [span for span in truth(path, suffix) if span.label not in ("other", "unlabelled")]


def by_kind(results: Results, suffix: str) -> dict[str, tuple[float, float]]:
    """Return the shares named right and wrong, for each kind with four spans or more."""
    verdicts = defaultdict(list)
    for path, result in results.items():
        for span in _labelled(path, suffix):
            verdicts[span.label].append(verdict(span, result.moves))
    return {
        kind: (said.count("right") / len(said), said.count("wrong") / len(said))
        for kind, said in sorted(verdicts.items())
        if len(said) >= 4
    }


def unseen(take: Take) -> Segmentation:
    """Segment a CMU trial, with a cutter and a naming model that never saw its subject."""
    model = Model.load(ROOT / "out" / "folds" / f"{fold_of(subject_of(take.name))}.npz")
    with patch("takecut.naming.recognition.shipped_model", lambda: model):
        return whole_moves.unseen(take)


def other_studios():
    shares = by_kind({p: takecut.segment(take) for p, take in takes("named").items()}, "named")
    yield from ((f"named, {kind}: right, wrong", *both) for kind, both in shares.items())
    yield ("named: right, wrong", *np.mean(list(shares.values()), axis=0))


def shoots(segment=unseen):
    results = {path: segment(take) for path, take in takes("shoots").items()}
    ready = [
        any(
            _judged(span.label, move) == "right"
            and _overlap(span, move)
            >= 0.7 * (max(span.end, move.end) - min(span.start, move.start))
            for move in result.moves
        )
        for path, result in results.items()
        for span in _labelled(path, "clips")
    ]
    shares = by_kind(results, "clips")
    yield from ((f"shoots, {kind}: right, wrong", *both) for kind, both in shares.items())
    yield ("shoots: ready, right, wrong", np.mean(ready), *np.mean(list(shares.values()), axis=0))


def plain_time(every=5):
    """Over every fifth trial of the corpus, leaving out pantomime and undescribed trials."""
    rows = csv.DictReader((DATA / "corpus" / "index.csv").read_text("utf-8").splitlines())
    described = [row for row in rows if not re.search(_LEFT_OUT, row["description"].lower())]
    seconds = Counter()
    for row in described[::every]:
        result = unseen(read_take(DATA / "corpus" / f"{row['take']}.bvh"))
        for move in result.moves:
            seconds[move.kind.name] += (move.end - move.start) / result.fps
    plain = sum(seconds[name] for name in PLAIN)
    yield (
        "corpus: hours, share under a plain name",
        seconds.total() / 3600,
        plain / seconds.total(),
    )


def cost():
    motions = [Motion.of(take) for take in takes("actions").values()]
    drafts = [find([motion], Settings(), ignore) for motion in motions]
    minutes = sum(motion.frames / motion.fps for motion in motions) / 60
    shipped_model()

    def seconds(job):
        start = time.process_time()
        for motion, [draft] in zip(motions, drafts, strict=True):
            job(motion, draft)
        return (time.process_time() - start) / minutes

    whole = seconds(lambda motion, draft: name_classes([motion], [draft], split=True))
    model = seconds(
        lambda motion, draft: recognised(motion, [m for _, m in draft.details.values()])
    )
    yield ("CPU seconds a minute at all Details: the model, all of naming", model, whole)


if __name__ == "__main__":
    for part in chosen(other_studios, shoots, plain_time, cost):
        for figures in part():
            show(*figures)
