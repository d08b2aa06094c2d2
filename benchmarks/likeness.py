"""How well likeness carries across performers: vocabularies, and search.

TAKECUT_DATA=... python benchmarks/likeness.py [three_examples] [search] [search_time]

`search` describes each take with a model that never saw its subject, as in names.py.
"""

import csv
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from unittest.mock import patch

import numpy as np
from labelled import show, takes, truth
from measure import DATA, ROOT, chosen

import takecut
from takecut import TakecutError, Vocabulary
from takecut.formats import follow_csv
from takecut.naming.model import Model
from takecut.searching import Index
from training.evaluation import fold_of
from training.examples import subject_of

WAITING = ("idle", "hold", "t-pose")
DESCRIBED_AS = {
    "punch": r"punch|boxing",
    "kick": r"kick",
    "jump": r"jump|hop|leap",
    "throw": r"throw|pitch|toss",
}


@cache
def results(folder):
    return {path: takecut.segment(take) for path, take in takes(folder).items()}


def performer(path):
    """HDM05 and UTKinect name them. Bandai Namco does not, so each of its styles counts as one."""
    parts = path.stem.split("_")
    return parts[0] if parts[0][0] == "s" else parts[-2] if parts[0] != "HDM" else parts[1]


def taught(result, span):
    rows = f"start,end,label\n{span.start},{span.end},my {span.label}\n"
    return follow_csv(result, rows, "actions")


def three_examples(draws=6):
    """Teach three random spans of each kind, and name the spans of the kind's other performers."""
    found, spans = results("named"), defaultdict(list)
    for path in found:
        for span in truth(path, "named"):
            spans[span.label].append((path, span))
    kinds = {kind: some for kind, some in spans.items() if len(some) >= 4 and kind != "other"}
    shares = []
    for random in map(np.random.default_rng, range(draws)):
        examples, tests = [], {}
        for kind, some in kinds.items():
            people = sorted({performer(path) for path, _ in some})
            teachers = random.permutation(people)[: min(3, len(people) - 1)]
            pool = [pair for pair in some if performer(pair[0]) in teachers]
            picked = [pool[index] for index in random.permutation(len(pool))[:3]]
            examples += [taught(found[path], span) for path, span in picked]
            seen = {performer(path) for path, _ in picked}
            tests[kind] = [pair for pair in some if performer(pair[0]) not in seen]
        vocabulary = Vocabulary.learn(examples)
        named = cache(lambda path, vocabulary=vocabulary: vocabulary.apply(found[path]))
        for some in tests.values():
            verdicts = [verdict(span, named(path), vocabulary) for path, span in some]
            shares.append([verdicts.count(word) / len(some) for word in ("right", "wrong")])
    yield ("a vocabulary of three examples a kind: right, wrong", *np.mean(shares, axis=0))


def verdict(span, result, vocabulary):
    """Whether most of a span's movement has its own name, another known one, or neither."""
    frames = Counter(neither=1e-9)
    for move in result.moves:
        if move.label not in WAITING:
            known = "wrong" if move.label in vocabulary.names else "neither"
            said = "right" if move.label == f"my {span.label}" else known
            frames[said] += max(min(move.end, span.end) - max(move.start, span.start), 0)
    return frames.most_common(1)[0][0]


def search():
    """Among the first 20 takes for each word, the share whose description says that kind."""
    rows = list(csv.DictReader((DATA / "corpus" / "index.csv").read_text().splitlines()))
    parts, models = [], cache(lambda fold: Model.load(ROOT / "out" / "folds" / f"{fold}.npz"))
    for take, row in enumerate(rows):
        model = models(fold_of(subject_of(row["take"])))
        with (
            suppress(TakecutError),
            patch("takecut.matching.descriptions.shipped_model", lambda m=model: m),
            patch("takecut.naming.recognition.shipped_model", lambda m=model: m),
        ):
            parts.append(Index.of(takecut.segment(DATA / "corpus" / f"{row['take']}.bvh"), take))
    index = Index.joined(parts)
    for word, pattern in DESCRIBED_AS.items():
        first = list(dict.fromkeys(hit.take for hit in index.find(word)))[:20]
        said = [bool(re.search(pattern, rows[take]["description"].lower())) for take in first]
        yield (f"search for {word}: share of the first 20 takes so described", np.mean(said))


def search_time():
    """Whole processes, over the results of all of the corpus, beside making those results."""
    with tempfile.TemporaryDirectory() as out:
        for title, *arguments in (
            ("segmenting", "segment", DATA / "corpus", "--out", out),
            ("the first search, which builds the index", "find", out, "kick"),
            ("a later search by word", "find", out, "punches"),
            ("a later search by example", "find", out, "--like", "10_01:100-140"),
        ):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "takecut", *arguments], capture_output=True)
            yield (f"ten hours, {title}: seconds", time.perf_counter() - start)


if __name__ == "__main__":
    for part in chosen(three_examples, search, search_time):
        for figures in part():
            show(*figures)
