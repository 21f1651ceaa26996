"""Writing of data to R's .rds and .RData files."""

import gzip
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._core.errors import InputError
from .atomic_write import replace_on_success
from .r_encoding import encode_data
from .r_serializer import serialize_object, serialize_workspace


def write_rds(value: Any, path: Path, compress: bool = True) -> None:
    """Write `value` as R's `saveRDS` does."""
    _write_file(path, serialize_object(encode_data(value), xdr=True), compress)


def write_workspace(variables: Mapping[str, Any], path: Path, compress: bool = True) -> None:
    """Write `variables` as R's `save` does."""
    objects = {name: encode_data(value) for name, value in variables.items()}
    _write_file(path, serialize_workspace(objects), compress)


def _write_file(path: Path, content: bytes, compress: bool) -> None:
    try:
        with replace_on_success(path) as temporary_path:
            temporary_path.write_bytes(gzip.compress(content, 6, mtime=0) if compress else content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
