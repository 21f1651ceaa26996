"""Decompression and format detection of an input file."""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple

from .._core.errors import InputError, quote_names, suggest_name
from ..io.compression import COMPRESSION_SUFFIXES, read_decompressed
from ..io.r_file import has_r_signature

_R_SUFFIXES = (".rds", ".rdata", ".rda")
_SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Source(NamedTuple):
    """A decompressed file. `suffix` is lowercase, and excludes any compression suffix."""

    path: Path
    content: bytes
    suffix: str

    @property
    def format(self) -> Literal["r", "spreadsheet", "text"]:
        if self.suffix in _R_SUFFIXES or has_r_signature(self.content):
            return "r"
        return "spreadsheet" if self.suffix in _SPREADSHEET_SUFFIXES else "text"

    @property
    def is_archive(self) -> bool:
        return self.format == "text" and self.content.startswith((b"PK\3\4", b"PK\5\6"))


def read_source(path: Path) -> Source:
    """Read and decompress `path`."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return Source(path, read_decompressed(path), _get_format_suffix(path.name))


def extract_text_file(archive: Source, name: str | None) -> Source:
    """Return the member `name` of a zip archive, or its only member."""
    path = archive.path
    try:
        with zipfile.ZipFile(BytesIO(archive.content)) as zip_file:
            members = [member for member in zip_file.namelist() if _is_data_member(member)]
            if name is not None and name not in members:
                raise InputError(f"{path} has no file {name!r}. {suggest_name(name, members)}")
            if name is None and len(members) != 1:
                cause = (
                    f"the files {quote_names(members)}. Choose one with name="
                    if members
                    else "no file"
                )
                raise InputError(f"{path} contains {cause}.")
            name = name or members[0]
            member = Source(path / name, zip_file.read(name), _get_format_suffix(name))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is a truncated or damaged zip archive ({error}).") from None
    except RuntimeError as error:  # Encryption, or an unsupported compression method.
        raise InputError(f"Cannot extract from {path}: {error}.") from None
    if member.format != "text" or name.lower().endswith(COMPRESSION_SUFFIXES):
        raise InputError(f"{name!r} in {path} is not a text file. Extract it first.")
    return member


def _is_data_member(name: str) -> bool:
    """Return whether `name` is neither a directory nor a hidden file, such as macOS metadata."""
    return not name.endswith("/") and not name.rpartition("/")[2].startswith(".")


def _get_format_suffix(name: str) -> str:
    """Return the format suffix. Unlike `Path.suffix`, this handles the file name ".RData"."""
    name = name.lower()
    if name.endswith(COMPRESSION_SUFFIXES):
        name = name.rpartition(".")[0]
    return "." + name.rpartition(".")[2] if "." in name else ""
