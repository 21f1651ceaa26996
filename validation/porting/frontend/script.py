"""A user's .R, .Rmd or .qmd file."""

from dataclasses import dataclass
from pathlib import Path

from pysml import InputError

MAX_BYTES = 2**20
SUFFIXES = (".r", ".rmd", ".qmd")  # In lower case.


@dataclass(frozen=True)
class Script:
    """A file and its whole text, `code`. Only `parsing` separates a document's code from prose."""

    path: Path
    code: str

    @classmethod
    def read(cls, path: Path) -> "Script":
        """Read the file at `path`. This does not need R."""
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"{path} is not an .R, .Rmd or .qmd file.")
        return cls(path, read_text(path))

    @property
    def is_document(self) -> bool:
        """Whether it is an R Markdown or Quarto document."""
        return self.path.suffix.lower() != ".r"


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        if path.is_fifo():  # Reading it would wait for a writer.
            raise InputError(f"{path} is not a regular file.")
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than {limit:,} bytes.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}). Save it as that.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text: it has zero bytes. Save it as UTF-8.")
    return text
