"""The contract between the steps and the formats."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, Literal

from privsieve.core.batch import Batch
from privsieve.core.records import Record


@dataclass(frozen=True)
class InputFile:
    url: str
    name: str
    """The path relative to its input folder, with forward slashes."""
    size: int
    stamp: str
    opener: Callable[[], BinaryIO] | None = field(default=None, compare=False)
    """Opens it in place of the storage, so that one read can serve another purpose too."""


@dataclass(frozen=True)
class Shard:
    """One unit of work: a file, a file with the companions that follow its rows, or a batch of loose files."""

    name: str
    """Unique in the job and safe to show. Tables and receipts are filed under it."""
    format: str
    files: tuple[InputFile, ...] = field(repr=False)
    stays_as_it_is: bool = False
    """It is published without being written again, so its residue is scanned too."""
    source: str | None = None
    """The name of the job's source that it belongs to."""
    is_skimmed: bool = False
    """Only its first records are wanted, so small chunks are best."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


class Chunk(ABC):
    """Consecutive rows of a shard. They are parsed only as far as someone asks."""

    rows: range
    left_out: Sequence[str] = ()
    """A reason for each thing among them that takes no row and is not carried over, such as a WARC request."""
    rows_are_lines = False
    """Row 0 is line 1 of the file, and so on up to here, so that `Format.line_numbers` need not read it."""

    @abstractmethod
    def batch(self) -> Batch: ...

    @abstractmethod
    def record(self, row: int) -> Record:
        """For a row that can be read."""


Changes = Mapping[int, Record | None]
"""By row, a record with the same parts in the same order and new values, or None for a row that is left out."""

Reviser = Callable[[Chunk], Changes]
"""A writer shows it every chunk in order, and copies the bytes of the rows that it does not change."""

CreateOutput = Callable[[str], BinaryIO]
"""Opens an output file, given its name: an `InputFile.name`, or a name revised as part of a record."""


@dataclass(frozen=True, kw_only=True)
class Format:
    """What a format can do. Nothing outside its own module asks which format it is."""

    claim: Callable[[list[InputFile]], list[tuple[str, tuple[InputFile, ...]]]]
    """The name and files of each shard that it makes of these files. The rest are offered to the next format."""
    read: Callable[[Shard], Iterator[Chunk]]
    """Every row, from 0 without gaps. A file's own strings, such as column names, come first as row -1.

    It raises UnreadableShard for damage that hides later rows.
    """
    write: Callable[[Shard, Reviser, CreateOutput], None]
    """Reads the shard once, in the chunks that `read` gives, and writes it again in the same format."""
    media_type: str
    loads_as: Literal["rows", "images"] | None = None
    """How Hugging Face `datasets` loads it, if it does."""
    loose: bool = False
    """Each file's path is a part of a record, and is scanned and changed with it."""
    may_lack_header: bool = False
    """What is read as its header may really be its first record."""
    origin: Callable[[Record], tuple[str, int]] | None = None
    """Where records are pieces of text files: the name of a record's file, and the line at which it starts."""
    line_numbers: Callable[[Shard], Iterator[int]] = lambda shard: iter(())
    """By row, its line in the file as an editor shows it, if there are such lines."""
    unscanned: Callable[[Shard], str | None] = lambda shard: None
    """What the file holds that is neither scanned nor released."""
    residue: Callable[[Shard], Iterable[tuple[str, str]]] = lambda shard: ()
    """The strings that `read` does not give and `write` leaves behind, each after the path of its field."""


def shard_per_file(
    wanted: Callable[[str], bool],
) -> Callable[[list[InputFile]], list[tuple[str, tuple[InputFile, ...]]]]:
    """The usual `claim`: each file whose name is wanted is a shard."""
    return lambda files: [(file.name, (file,)) for file in files if wanted(file.name)]
