"""Comparing URLs and hosts as people write them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

_PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:]*)(?::\d*)?([^#]*)", re.IGNORECASE)


def split_url(url: str) -> tuple[str, str]:
    """The host, in lower-case ASCII, and the path with its query."""
    parts = _PARTS.match(url.strip())
    assert parts  # every group may be empty
    host = parts[1].lower().rstrip(".")
    if not host.isascii():
        with suppress(UnicodeError):
            host = host.encode("idna").decode()
    return host, parts[2] if parts[2].startswith("/") else f"/{parts[2]}"


def canonical_url(url: str) -> str:
    """Without what rarely changes the page: the scheme, `www.`, the port, a fragment, escapes, a closing slash."""
    host, path = split_url(url)
    return host.removeprefix("www.") + unquote(path).rstrip("/")


def host_and_parents(host: str) -> Iterator[str]:
    while host:
        yield host
        host = host.partition(".")[2]
