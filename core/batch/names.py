"""Giving each input a name of its own in the output folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from ..formats.bvh.performers import count_performers, performers_name
from ..formats.files import name_key, safe_name
from ..values.errors import TakecutError
from .ledger import Record, digest_of, path_from, real_path, records_in
from .plan import InputFile


def named(takes: Sequence[Path], out: Path) -> list[InputFile]:
    """A take keeps the name that it had in `out`, and never gets one that another take had.

    Each performer in a file is a take.
    """
    files = {real_path(path): path for path in takes}
    counts = {real: count_performers(path) for real, path in files.items()}
    wanted = [(real, number) for real in files for number in range(1, counts[real] + 1)]
    records = records_in(out)
    earlier = {(record.source, record.performer): name for name, record in records.items()}
    keys = {(real, number): (path_from(out, real), number) for real, number in wanted}
    names = {take: earlier[key] for take, key in keys.items() if key in earlier}
    taken = set(map(name_key, names.values()))
    held = {name_key(name): record for name, record in records.items()}
    stems = Counter(name_key(safe_name(path.stem)) for path in files.values())
    siblings = Counter((real.parent, name_key(path.stem)) for real, path in files.items())
    for real, number in sorted(keys.keys() - names.keys()):
        path = files[real]
        if number > 1:
            longer = performers_name(names[real, 1], number)
        elif siblings[real.parent, name_key(path.stem)] > 1:
            longer = f"{path.stem}-{path.suffix[1:]}"
        else:
            longer = f"{real.parent.name}-{path.stem}"
        short = [safe_name(path.stem)] if number == 1 else []
        for name in _candidates(short, safe_name(longer), stems):
            key = name_key(name)
            if key not in taken and (key not in held or _moved(held[key], real, number, out)):
                names[real, number] = name
                taken.add(key)
                break
    return [
        InputFile(files[real], names[real, number], number if counts[real] > 1 else None)
        for real, number in wanted
    ]


def _candidates(short: list[str], longer: str, stems: Counter[str]) -> Iterator[str]:
    yield from (stem for stem in short if stems[name_key(stem)] == 1)
    for number in count(1):
        name = longer if number == 1 else f"{longer}-{number}"
        if name_key(name) not in stems:
            yield name


def _moved(record: Record, path: Path, performer: int, out: Path) -> bool:
    """Whether this is the record's take, in a new place."""
    if record.performer != performer:
        return False
    try:
        return not (out / record.source).exists() and record.digest == digest_of(path)
    except TakecutError:
        return False
