"""A job's output folders: where tables and receipts lie, and how they are written."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO

from privsieve.core.versions import digest
from privsieve.resources import storage
from privsieve.version import __version__

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

RECEIPT_VERSION = 1
SCRATCH = ".partial"
WHOLE_CORPUS = "reduce"
"""The receipts of steps that depend on every shard."""


@dataclass(frozen=True)
class Workspace:
    """Paths only, so tasks can carry it. Both folders may be fsspec URLs."""

    out: str
    audit: str

    @classmethod
    def at(cls, out: str | os.PathLike[str], audit: str | os.PathLike[str] | None = None) -> Workspace:
        folder = storage.normalise(out)
        return cls(folder, storage.normalise(audit) if audit else f"{folder}/audit")

    @property
    def release(self) -> str:
        return f"{self.out}/release"

    def create(self, name: str) -> AbstractContextManager[BinaryIO]:
        """Write a file below the audit folder, whole or not at all."""
        return storage.create(f"{self.audit}/{name}", f"{self.audit}/{SCRATCH}")

    def release_staging(self) -> storage.Staging:
        return storage.Staging(f"{self.out}/{SCRATCH}")

    def table_url(self, table: str, name: str) -> str:
        """`table` is a folder such as `findings`; `name` is usually a shard's."""
        return f"{self.audit}/{table}/{name}.parquet"

    @contextmanager
    def table_writer(self, table: str, name: str, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
        import pyarrow.parquet as pq

        with (
            self.create(f"{table}/{name}.parquet") as sink,
            pq.ParquetWriter(sink, schema, compression="zstd", use_dictionary=False) as writer,
        ):
            yield writer

    def write_table(self, table: str, name: str, content: pa.Table) -> None:
        with self.table_writer(table, name, content.schema) as writer:
            writer.write_table(content)

    def read_table(self, table: str, name: str, columns: list[str] | None = None) -> pa.Table:
        with self._open_table(table, name) as file:
            return file.read(columns, use_threads=False)

    def table_batches(self, table: str, name: str, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        """A table in pieces, for one that may not fit in memory."""
        with self._open_table(table, name) as file:
            yield from file.iter_batches(8192, columns=columns, use_threads=False)

    @contextmanager
    def _open_table(self, table: str, name: str) -> Iterator[Any]:
        import pyarrow.parquet as pq

        with storage.open_read(self.table_url(table, name)) as source:
            # Arrow would read ahead in a thread. If that lets go of the file while Python exits, the process aborts.
            yield pq.ParquetFile(source, pre_buffer=False)

    def prune(self, folder: str, keep: Collection[str], suffix: str = ".parquet") -> None:
        """Delete what a step stored in an audit folder for names other than these."""
        for name in storage.names_below(f"{self.audit}/{folder}"):
            if name.endswith(suffix) and name.removesuffix(suffix) not in keep:
                storage.remove(f"{self.audit}/{folder}/{name}")

    def prune_receipts(self, step: str, keep: Collection[str]) -> None:
        self.prune(f"receipts/{step}", keep, ".json")

    def read_receipt(self, step: str, name: str) -> dict[str, Any] | None:
        """A step's last receipt, whatever it was made from; None if there is none that can be read."""
        with suppress(FileNotFoundError, ValueError):
            receipt: dict[str, Any] = json.loads(storage.read_bytes(self._receipt_url(step, name)))
            if receipt.get("version") == RECEIPT_VERSION:
                return receipt
        return None

    def once(
        self,
        step: str,
        name: str,
        made_from: Mapping[str, Any],
        outputs: Sequence[str],
        work: Callable[[], dict[str, Any]],
    ) -> dict[str, Any]:
        """A step's result, which `work` makes unless it can be recalled. `outputs` are the URLs that `work` writes."""
        result = self.recall(step, name, made_from, outputs)
        if result is None:
            self.forget(step, name)
            result = work()
            self.remember(step, name, made_from, result, outputs)
        return result

    def recall(
        self, step: str, name: str, made_from: Mapping[str, Any], outputs: Sequence[str] = ()
    ) -> dict[str, Any] | None:
        """A step's stored result, if this version made it from exactly this plain data and its outputs are intact."""
        receipt = self.read_receipt(step, name)
        if receipt and receipt["tool"] == __version__ and digest(receipt["made_from"]) == digest(made_from):
            with suppress(FileNotFoundError):
                if receipt.get("outputs") == _content_of(outputs):
                    return dict(receipt["result"])
        return None

    def forget(self, step: str, name: str) -> None:
        """Call before redoing a step, so that a kill cannot leave new files under an old receipt."""
        storage.remove(self._receipt_url(step, name))

    def remember(
        self, step: str, name: str, made_from: Mapping[str, Any], result: Mapping[str, Any], outputs: Sequence[str] = ()
    ) -> None:
        """Write a step's receipt, once its files are in place."""
        receipt = {"version": RECEIPT_VERSION, "tool": __version__, "made_from": made_from, "result": result}
        receipt["outputs"] = _content_of(outputs)
        with self.create(f"receipts/{step}/{name}.json") as sink:
            sink.write(json.dumps(receipt).encode())

    def _receipt_url(self, step: str, name: str) -> str:
        return f"{self.audit}/receipts/{step}/{name}.json"


def _content_of(urls: Sequence[str]) -> str:
    return digest([storage.sha256(url) for url in urls])
