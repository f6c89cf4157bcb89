"""Compiled things, kept between runs."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from privsieve.resources import storage
from privsieve.resources.folders import cache_folder

Loaded = TypeVar("Loaded")
_SUM = 32


def cached(
    name: str, make: Callable[[], bytes], load: Callable[[bytes], Loaded], misfit: type[Exception] = OSError
) -> Loaded:
    """A file that is missing or damaged, or that `load` refuses with `misfit`, is simply made again."""
    path = cache_folder() / name
    with suppress(OSError, misfit):
        stored = path.read_bytes()
        if hashlib.sha256(content := stored[_SUM:]).digest() == stored[:_SUM]:
            return load(content)
    content = make()
    with suppress(OSError), storage.create(str(path)) as sink:
        sink.write(hashlib.sha256(content).digest() + content)
    return load(content)
