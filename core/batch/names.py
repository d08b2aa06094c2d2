"""Giving each input a name of its own in the output folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from ..formats.files import name_key, safe_name
from ..values.errors import TakecutError
from .ledger import Record, digest_of, path_from, real_path, records_in
from .plan import InputFile


def named(takes: Sequence[Path], out: Path) -> list[InputFile]:
    """An input keeps the name that it had in `out`, and never takes one that another input had."""
    files = {real_path(path): path for path in takes}
    records = records_in(out)
    earlier = {record.source: name for name, record in records.items()}
    names = {real: earlier[key] for real in files if (key := path_from(out, real)) in earlier}
    taken = set(map(name_key, names.values()))
    held = {name_key(name): record for name, record in records.items()}
    stems = Counter(name_key(safe_name(path.stem)) for path in files.values())
    siblings = Counter((real.parent, name_key(path.stem)) for real, path in files.items())
    for real, path in sorted(files.items()):
        if real in names:
            continue
        if siblings[real.parent, name_key(path.stem)] > 1:
            longer = f"{path.stem}-{path.suffix[1:]}"
        else:
            longer = f"{real.parent.name}-{path.stem}"
        for name in _candidates(safe_name(path.stem), safe_name(longer), stems):
            key = name_key(name)
            if key not in taken and (key not in held or _moved(held[key], real, out)):
                names[real] = name
                taken.add(key)
                break
    return [InputFile(path, names[real]) for real, path in files.items()]


def _candidates(stem: str, longer: str, stems: Counter[str]) -> Iterator[str]:
    if stems[name_key(stem)] == 1:
        yield stem
    for number in count(1):
        name = longer if number == 1 else f"{longer}-{number}"
        if name_key(name) not in stems:
            yield name


def _moved(record: Record, path: Path, out: Path) -> bool:
    """Whether `path` is the record's input, in a new place."""
    try:
        return not (out / record.source).exists() and record.digest == digest_of(path)
    except TakecutError:
        return False
