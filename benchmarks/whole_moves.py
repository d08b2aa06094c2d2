"""How often `auto` cuts a move as an animator would: whole, and no more.

    TAKECUT_DATA=... python benchmarks/whole_moves.py [shoots] [gestures] [amid_motion] [left_out]

The networks have learnt from `shoots`, so `left_out` is the fairer figure.
"""

from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from labelled import move_ious, show, takes, truth
from measure import chosen

import takecut
from takecut import Segment, Segmentation, Take
from takecut.auto.scoring import read_networks
from takecut.values.segmentation import DOUBTFUL
from training.cutting.examples import fold_of

Segmenter = Callable[[Take], Segmentation]

WAITING = ("idle", "hold", "t-pose")
LEAST_OVERLAP = 0.7
SLACK_SECONDS = 0.2
MISLABELLED = (
    *("P1_2_10_p04", "P2_1_10_p12", "P2_1_7A_p07", "P2_1_7_p12", "P2_2_7_p09"),
    *("P3_1_7A_p10", "P3_1_7_p13", "P3_2_10A_p11", "P3_2_5A_p11", "P3_2_7_p02"),
)
"""In these takes of `whole`, each labelled core is the wait between two gestures."""


def _moves(result: Segmentation) -> list[Segment]:
    return [move for move in result.moves if move.kind.name not in WAITING]


def _shared(span: Segment, start: float, end: float) -> float:
    return max(0, min(span.end, end) - max(span.start, start))


def _iou(a: Segment, b: Segment) -> float:
    return _shared(a, b.start, b.end) / (max(a.end, b.end) - min(a.start, b.start))


def shoots(segment: Segmenter = takecut.segment):
    """A move is right if it overlaps a labelled one by 70%. One amid `other` is not judged."""
    right, wrong, labelled = [], [], 0
    for path, take in takes("shoots").items():
        rows = truth(path, "clips")
        spans, other = ([r for r in rows if (r.label == "other") == side] for side in (False, True))
        labelled += len(spans)
        for move in _moves(segment(take)):
            if any(_iou(span, move) >= LEAST_OVERLAP for span in spans):
                right.append(move.confidence)
            elif (
                2 * sum(_shared(row, move.start, move.end) for row in other) < move.end - move.start
            ):
                wrong.append(move.confidence)
    yield ("shoots: F of the moves", 2 * len(right) / (labelled + len(right) + len(wrong)))
    yield ("shoots: AUC of their confidence", np.mean(np.c_[wrong] < right))
    flagged = (np.mean(np.less(side, DOUBTFUL)) for side in (wrong, right))
    yield ("shoots: flagged as doubtful, of wrong, of right", *flagged)


def gestures():
    """A move is right if it holds one gesture's core, and touches no other."""
    counts = {path: _whole(path, takecut.segment(take)) for path, take in takes("whole").items()}
    sound = [count for path, count in counts.items() if path.stem not in MISLABELLED]
    sums = (np.sum(some, axis=0) for some in (list(counts.values()), sound))
    yield (
        "whole: F of the moves, and without the mislabelled takes",
        *(2 * a / b for a, b in sums),
    )


def _whole(path: Path, result: Segmentation) -> tuple[int, int]:
    """Return the moves that are right, and the count of moves and cores together."""
    cores, slack = truth(path, "cores"), SLACK_SECONDS * result.fps
    scored = cores[0].start - result.fps, cores[-1].end + result.fps
    moves, left = [move for move in _moves(result) if _shared(move, *scored)], set(cores)
    for move in moves:
        reach = move.start - slack, move.end + slack
        touched = [core for core in left if _shared(core, *reach)]
        if len(touched) == 1 and reach[0] <= touched[0].start and touched[0].end <= reach[1]:
            left.remove(touched[0])
    return len(cores) - len(left), len(cores) + len(moves)


def amid_motion(segment: Segmenter = takecut.segment):
    ious = [move_ious(path, segment(take).moves) for path, take in takes("free-moves").items()]
    yield ("free-moves: IoU", np.concatenate(ious).mean())


def unseen(take: Take) -> Segmentation:
    """Cut a CMU trial with only the network that never saw its subject."""
    networks = [read_networks()[fold_of(take.name)]]
    with patch("takecut.auto.method.read_networks", lambda: networks):
        return takecut.segment(take)


def left_out():
    for title, *figures in (*shoots(unseen), *amid_motion(unseen)):
        yield (f"subjects left out, {title}", *figures)


if __name__ == "__main__":
    for part in chosen(shoots, gestures, amid_motion, left_out):
        for row in part():
            show(*row)
