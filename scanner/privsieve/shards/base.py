"""The contract between the stages and the format modules."""

import enum
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple, Protocol

from privsieve.records import Broken, LeftOut, Record


class InputFile(NamedTuple):
    url: str
    name: str
    """The path relative to its input folder, with forward slashes."""
    size: int
    stamp: str


@dataclass(frozen=True)
class Shard:
    """One unit of work: a file, a file with the companions that follow its rows, or a batch of loose files."""

    name: str
    """Unique in the job and safe to show. Tables and receipts are filed under it."""
    format: str
    """The module of `privsieve.shards` that reads it."""
    files: tuple[InputFile, ...] = field(repr=False)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


class Fate(enum.Enum):
    KEEP = "keep"
    """Copy the record's bytes."""
    DROP = "drop"
    """Leave it out. Broken records have this fate."""
    REVISE = "revise"


class Reviser(Protocol):
    """Tells a writer what to do with each row. Writers ask `fate` once for every row, in order."""

    def fate(self, row: int) -> Fate: ...

    def revise(self, record: Record) -> Record | None:
        """For a row to revise: the same parts in the same order with new values, or None to drop it."""

    def revise_many(self, records: Sequence[Record]) -> list[Record | None]:
        """The same for several rows, in less time."""
        return list(map(self.revise, records))

    def revise_header(self, header: Record) -> Record:
        """Clean what a format's `header` function gave. A header is never dropped."""


def shard_per_file(files: list[InputFile], format: str, wanted: Callable[[str], bool]) -> list[Shard]:
    """The usual `claim`: each file whose name is wanted is a shard."""
    return [Shard(file.name, format, (file,)) for file in files if wanted(file.name)]


CreateOutput = Callable[[str], BinaryIO]
"""Opens an output file, given its name: an `InputFile.name`, or a name revised as part of a record."""


class Format(Protocol):
    """What each format module offers.

    A format whose files hold strings outside their rows also has `header(shard) -> Record`.
    """

    def claim(self, files: list[InputFile]) -> list[Shard]:
        """The shards that this format makes of one input's files; the rest is offered to the next format."""

    def read(self, shard: Shard) -> Iterator[Record | Broken | LeftOut]:
        """Every row, numbered from 0 without gaps. Raises UnreadableShard for damage that hides later rows."""

    def write(self, shard: Shard, reviser: Reviser, create: CreateOutput) -> None:
        """Write the shard again in the same format. A record given to `revise` equals the one `read` gave."""
