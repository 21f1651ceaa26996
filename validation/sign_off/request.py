"""The arguments of `pysml compare`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pysml import InputError


@dataclass(frozen=True)
class Request:
    """What to compare: the R `call` or the saved `model`, on the tables `data` and `newdata`.

    Each name selects an object in its file. `reader_options` are those of `datasets.read`.
    """

    call: str | None
    data: str | None
    newdata: str | None
    model: Path | None
    data_name: str | None
    newdata_name: str | None
    model_name: str | None
    reader_options: dict[str, Any]
    output_directory: Path
    seed: int

    def get_source(self, role: str) -> str | None:
        """Return the file or data set of the table `role`, which is "train" or "new"."""
        return self.data if role == "train" else self.newdata

    def get_options(self, role: str) -> dict[str, Any]:
        """Return the arguments of `datasets.read` for the table `role`."""
        name = self.data_name if role == "train" else self.newdata_name
        return self.reader_options | ({} if name is None else {"name": name})

    @contextmanager
    def attribute_errors(self, role: str) -> Iterator[None]:
        """Make the reader's errors for held-out rows name their file and its option."""
        try:
            yield
        except InputError as error:
            if role == "train":
                raise
            message = str(error).replace(" name=", " --newdata-name")
            raise InputError(f"--newdata {self.newdata}: {message}") from None
