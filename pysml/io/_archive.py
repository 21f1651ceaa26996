"""The file format of a state: a zip archive of model.json and one .npy member per array."""

import io
import json
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from .._core.errors import InputError
from ._state import OPAQUE
from .atomic_write import replace_on_success

FORMAT_VERSION = 1
_FORMAT_NAME = "pysml model"
_MANIFEST = "model.json"
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError)


def write_archive(state: Any, path: Path) -> None:
    """Write `state` to `path`. If that fails, an existing file is unchanged."""
    arrays: dict[int, tuple[str, Any]] = {}
    manifest = {
        "format": _FORMAT_NAME,
        "format_version": FORMAT_VERSION,
        "pysml_version": version("pysml-r"),
        "state": _extract_arrays(state, arrays, "model"),
    }
    with (
        replace_on_success(path) as temporary_path,
        zipfile.ZipFile(temporary_path, "w") as archive,
    ):
        text = json.dumps(manifest, allow_nan=False, separators=(",", ":"))
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(name), content.getbuffer(), zipfile.ZIP_DEFLATED, 1)


def read_archive(path: Path) -> Any:
    """Return the state in `path`."""
    try:
        with zipfile.ZipFile(path) as archive:
            if _MANIFEST not in archive.namelist():
                raise InputError(
                    f"{path} is a zip archive, but not a model: it has no {_MANIFEST}."
                )
            manifest = json.loads(archive.read(_MANIFEST))
            _validate_format(manifest, path)
            return _insert_arrays(manifest["state"], archive, {})
    except InputError:
        raise
    except _READ_ERRORS as error:
        raise InputError(f"{path} is truncated or damaged: {error}.") from None


def _validate_format(manifest: Any, path: Path) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT_NAME:
        raise InputError(f"{path} was not written by save_model: {_MANIFEST} has another format.")
    if manifest["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {manifest['format_version']}, from pysml "
            f"{manifest.get('pysml_version')}, but this release reads version {FORMAT_VERSION}. "
            "Upgrade pysml."
        )


def _extract_arrays(node: Any, arrays: dict[int, tuple[str, Any]], location: str) -> Any:
    """Replace each array by a reference to its member. `location` is for error messages."""
    if isinstance(node, np.ndarray):
        name = arrays.setdefault(id(node), (f"arrays/{len(arrays)}.npy", node))[0]
        return {"type": "array", "member": name}
    if isinstance(node, list):
        return [_extract_arrays(item, arrays, location) for item in node]
    if not isinstance(node, dict):
        return node
    if node["type"] == OPAQUE:
        raise InputError(
            f"save_model cannot store {location}, which holds a {type(node['value']).__name__} "
            "that is not a pysml type: loading it would execute code. Use pickle for this model."
        )
    if "fields" not in node:
        return {name: _extract_arrays(part, arrays, location) for name, part in node.items()}
    fields = node["fields"].items()
    return node | {
        "fields": {
            name: _extract_arrays(part, arrays, f"{location}.{name}") for name, part in fields
        }
    }


def _insert_arrays(node: Any, archive: zipfile.ZipFile, arrays: dict[str, Any]) -> Any:
    if isinstance(node, list):
        return [_insert_arrays(item, archive, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    if node.keys() != {"type", "member"}:
        return {name: _insert_arrays(part, archive, arrays) for name, part in node.items()}
    if (name := node["member"]) not in arrays:
        # Reading the entire member first verifies its checksum.
        arrays[name] = np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
    return arrays[name]
