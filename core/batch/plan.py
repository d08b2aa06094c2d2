"""What a batch is asked to do, and the outcome for each take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from ..formats import SUFFIXES, read_take
from ..values.progress import Progress
from ..values.segmentation import Segmentation
from ..values.settings import Settings
from .process import python_worker

if TYPE_CHECKING:
    from ..matching.vocabulary import Vocabulary
    from ..values.take import Take

Stored = tuple["Take", Segmentation | None]
"""A file's take, and any result that the file holds, whose corrections must stay."""

Export = Callable[[Path, Segmentation, Path], str | None]
"""Given an input and its result, writes more files into a folder that stands for the output folder.

It may return a sentence for the user. Its `repr` must name all its options, since that is how a
later run tells that they changed.
"""


@runtime_checkable
class SetExport(Protocol):
    """An export whose files for one take may depend on the other takes."""

    def __call__(self, path: Path, segmentation: Segmentation, out: Path, /) -> str | None: ...

    @property
    def spans_takes(self) -> bool:
        """Whether they do, with these options."""

    def survey(self, path: Path, segmentation: Segmentation) -> str:
        """Return what `shares` must know of one take. A later run may use the text again."""

    def shares(self, surveys: Sequence[str]) -> list[Export]:
        """Return the export for each take."""


@runtime_checkable
class Joint(Protocol):
    """A take's share of a `SetExport`, if several takes are to go into one file."""

    @property
    def joint_name(self) -> str:
        """What the shares that go together have in common; empty if the take is on its own."""

    def join(self, takes: Sequence[tuple[Path, Segmentation]], out: Path, staged: Path) -> None:
        """Write the file into `staged`, from the parts that these takes have left in `out`."""


def read_file(path: Path, progress: Progress, fps: float | None, choice: str) -> Stored:
    """Read a file that holds one take and no result."""
    return read_take(path, progress, fps), None


@dataclass(frozen=True)
class Host:
    """The program that runs a batch: plain Python, unless Blender says otherwise.

    Attributes:
        worker: The command that starts another copy to share the work; empty if there is none.
        choice: Tells `read` which take is meant, in a file that has several.
    """

    suffixes: tuple[str, ...] = SUFFIXES
    read: Callable[[Path, Progress, float | None, str], Stored] = read_file
    worker: tuple[str, ...] = field(default_factory=python_worker)
    choice: str = ""


@dataclass(frozen=True)
class Plan:
    """The options of a batch. It is pickled on its way to each worker."""

    out: Path
    settings: Settings = field(default_factory=Settings)
    together: bool = False
    vocabulary: "Vocabulary | None" = None
    report: bool = False
    exports: tuple[Export, ...] = ()
    overwrite: bool = False
    jobs: int | None = None
    host: Host = field(default_factory=Host)


@dataclass(frozen=True)
class InputFile:
    """An input, the name of its outputs, and which performer, if it holds several."""

    path: Path
    name: str
    performer: int | None = None


@dataclass(frozen=True)
class Outcome:
    """The outcome for one input.

    Attributes:
        error: Why it failed; empty if it did not.
        resumed: An earlier run had finished it.
        notes: What was repaired or guessed, a sentence each.
    """

    source: InputFile
    error: str = ""
    resumed: bool = False
    seconds: float = 0.0
    segments: int = 0
    classes: int = 0
    notes: tuple[str, ...] = ()
