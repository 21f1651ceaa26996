"""Atomic replacement of a file."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replace_on_success(path: Path) -> Iterator[Path]:
    """Yield a temporary path, whose file replaces `path` if the block raises no exception."""
    temporary_path = path.with_name(f".{path.name}.{secrets.token_hex(8)}")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes) -> None:
    """Write `content` to `path`, and create its directory if necessary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replace_on_success(path) as temporary_path:
        temporary_path.write_bytes(content)
