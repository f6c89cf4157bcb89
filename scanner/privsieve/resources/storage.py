"""Files by local path or fsspec URL, and writes that appear whole or not at all."""

import hashlib
import io
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import unquote

from privsieve.core.errors import UsageError, missing_extra
from privsieve.core.signatures import is_web
from privsieve.resources.folders import cache_folder
from privsieve.resources.remote import BLOCK, Blocks, RemoteFile, patiently
from privsieve.resources.web import WebFile

NO_STAMP = "none"
"""The stamp of a file on a store that tells nothing but its size."""
_EXTRA_OF = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs"}
_READ_BUFFER = 2**16
_WRITE_BUFFER = 2**17
_WRITE_PIECE = 2**18
"""It is hashed while in a core's cache. Larger writes also take huge pages, which a virtual machine is slow to get."""


def is_local(url: str) -> bool:
    return "://" not in url


def is_signed(url: str) -> bool:
    """Whether it has a query, which makes it one file and no pattern."""
    return is_web(url) and "?" in url


def base_name(url: str) -> str:
    if is_web(url):
        url = unquote(url.partition("?")[0])
    return url.rpartition("/")[2]


def normalise(url: str | os.PathLike[str]) -> str:
    """An absolute local path, or a URL without a closing slash."""
    text = os.fspath(url).removeprefix("file://")
    if is_local(text):
        return os.path.abspath(os.path.expanduser(text))
    return text if is_signed(text) else text.rstrip("/")


def filesystem(url: str) -> tuple[Any, str]:
    """The fsspec file system for a URL, and the path within it."""
    import fsspec

    if is_local(url):
        return fsspec.filesystem("file"), url
    try:
        if is_signed(url):
            # A signature covers the URL as it is spelled.
            return fsspec.filesystem("http", encoded=url.isascii() and " " not in url), url
        # Other processes write here too, so a cached listing would be wrong.
        return cast(tuple[Any, str], fsspec.url_to_fs(url, use_listings_cache=False))
    except (ImportError, ValueError) as error:
        scheme = url.partition("://")[0]
        if isinstance(error, ImportError) and scheme in _EXTRA_OF:
            raise missing_extra(f"opening {scheme}:// URLs", _EXTRA_OF[scheme]) from None
        raise UsageError(f"cannot open {scheme}:// URLs: {error}") from None


def open_read(url: str) -> BinaryIO:
    if is_local(url):
        return open(url, "rb", buffering=_READ_BUFFER)
    size, version = stamp(url)
    blocks = (_latest_blocks if size > BLOCK and version.startswith("etag:") else _blocks)(url, size, version)
    return cast(BinaryIO, io.BufferedReader(RemoteFile(blocks), _READ_BUFFER))


def _blocks(url: str, size: int, version: str) -> Blocks:
    system, path = filesystem(url)
    return Blocks(size, WebFile(system, path).fetch if is_web(url) else partial(_fetch, system, path))


def _fetch(system: Any, path: str, start: int, end: int) -> bytes:
    return cast(bytes, system.cat_file(path, start=start, end=end))


@lru_cache(maxsize=2)
def _latest_blocks(url: str, size: int, version: str) -> Blocks:
    """A file that is opened again, and has not changed, is not fetched again."""
    return _blocks(url, size, version)


def read_bytes(url: str) -> bytes:
    if not is_local(url) and not is_web(url):
        # In one request, so that a file which is being replaced, such as a lease, comes whole.
        system, path = filesystem(url)
        return cast(bytes, patiently(partial(system.cat_file, path)))
    with open_read(url) as source:
        return source.read()


def local_path(url: str) -> Path:
    """For a small file that is read by its path. One on a store is copied to the cache, under its content's name."""
    if is_local(url):
        return Path(url)
    try:
        content = read_bytes(url)
    except OSError as error:
        raise UsageError(f"cannot read {url}: {error.strerror or 'not found'}") from None
    copy = cache_folder() / "fetched" / hashlib.sha256(content).hexdigest()[:32] / base_name(url)
    copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with create(str(copy)) as sink:
        sink.write(content)
    return copy


def sha256(url: str) -> str:
    with open_read(url) as source:
        return hashlib.file_digest(source, "sha256").hexdigest()  # type: ignore[call-overload, no-any-return]


def exists(url: str) -> bool:
    if is_local(url):
        return os.path.exists(url)
    system, path = filesystem(url)
    if is_web(url):
        with suppress(FileNotFoundError):
            return bool(stamp(url))
        return False
    return bool(patiently(partial(system.exists, path)))


def stamp(url: str) -> tuple[int, str]:
    """A file's size, and a string that changes whenever its content may have."""
    if is_local(url):
        status = os.stat(url)
        # The change time catches an edit that restored the modification time.
        return status.st_size, f"time:{status.st_mtime_ns}:{status.st_ctime_ns}"
    system, path = filesystem(url)
    return stamp_from_listing(patiently(WebFile(system, path).info if is_web(url) else partial(system.info, path)))


def stamp_from_listing(info: dict[str, Any]) -> tuple[int, str]:
    for name in ("ETag", "etag", "md5Hash", "blob_id"):
        if info.get(name):
            return info["size"], f"etag:{info[name]}"
    changed = next((info[name] for name in ("mtime", "LastModified", "updated", "created") if info.get(name)), None)
    return info["size"], f"time:{changed}" if changed else NO_STAMP


def names_below(url: str, follow_links: bool = False) -> list[str]:
    """The relative names of all files below a folder, sorted; none if it does not exist."""
    if is_local(url):
        walk = os.walk(url, followlinks=follow_links)
        paths = (os.path.join(folder, name) for folder, _, names in walk for name in names)
        return sorted(path[len(url) :].lstrip(os.sep).replace(os.sep, "/") for path in paths)
    system, root = filesystem(url)
    found = patiently(partial(system.find, root))
    return sorted(path[len(root) + 1 :] for path in found if not path.endswith("/") and path != root)


def remove(url: str) -> None:
    """Delete a file or a whole folder, if it exists."""
    with suppress(FileNotFoundError):
        if is_local(url):
            (shutil.rmtree if os.path.isdir(url) and not os.path.islink(url) else os.unlink)(url)
            return
        # fsspec's rm() expands wildcards, and file names may hold them.
        system, path = filesystem(url)
        for file in [f"{path}/{name}" for name in names_below(url)] or [path]:
            system.rm_file(file)


class _Hashing(io.FileIO):
    def __init__(self, path: Path, update: Callable[[memoryview], None]) -> None:
        super().__init__(path, "wb")
        self._update = update

    def write(self, content: Any) -> int:
        written = super().write(piece := memoryview(content)[:_WRITE_PIECE])
        self._update(piece[:written])
        return written

    def seekable(self) -> bool:
        return False


class Staging:
    """Files written under temporary names, which move into place when the `with` block succeeds.

    `scratch` must be on the destination's file system, so that the move is a rename. Object stores
    have no atomic rename but do have an atomic upload, so their files are drafted on local disk.
    """

    def __init__(self, scratch: str) -> None:
        self._folder = Path(scratch if is_local(scratch) else tempfile.gettempdir())
        self.drafts: dict[str, Path] = {}
        """By destination URL, the temporary file."""
        self.hashes: dict[str, Any] = {}

    def create(self, url: str) -> BinaryIO:
        return open(self._draft_for(url), "wb", buffering=_WRITE_BUFFER)

    def create_hashed(self, url: str) -> BinaryIO:
        """It is written from start to end, so that `hashes` has its SHA-256 without another read."""
        self.hashes[url] = hashlib.sha256()
        return io.BufferedWriter(_Hashing(self._draft_for(url), self.hashes[url].update), _WRITE_BUFFER)

    def _draft_for(self, url: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        # A task may run twice at once, so each attempt has names of its own.
        self.drafts[url] = self._folder / f"privsieve-{uuid.uuid4().hex}"
        return self.drafts[url]

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                for url, draft in self.drafts.items():
                    _move(draft, url)
        finally:
            for draft in self.drafts.values():
                draft.unlink(missing_ok=True)


def _move(draft: Path, url: str) -> None:
    if is_local(url):
        os.makedirs(os.path.dirname(url), exist_ok=True)
        os.replace(draft, url)
    else:
        system, path = filesystem(url)
        patiently(partial(system.put_file, str(draft), path))


@contextmanager
def create(url: str, scratch: str | None = None) -> Iterator[BinaryIO]:
    """Write one file whole or not at all. Without `scratch`, the draft lies beside it."""
    url = normalise(url)
    with Staging(scratch or url.rpartition("/")[0]) as staging, staging.create(url) as sink:
        yield sink
