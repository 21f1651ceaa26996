"""The harness's R session, which calls the functions in r_scripts/."""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any, Self

from pysml._core.r_json import EncodedValue, decode_value, encode_value
from pysml.interop import RError
from pysml.interop._process import RProcess, read_r_source

from .messages import deserialize_response, serialize_request

DEFAULT_TIMEOUT_SECONDS = 120.0
_HANDLER_SOURCE = """
list2env(as.list(environment(dispatch_call)), globalenv())
function(bytes) {
  request <- unserialize(bytes)
  serialize(dispatch_call(request[[1]], request[[2]]), NULL, xdr = FALSE, version = 2)
}
"""


class RSession:
    """An R process, which starts at the first call. Each call has `timeout_seconds` to finish.

    `launcher` is a prefix of the process's command, such as that of a sandbox. `directory` is its
    working directory and TMPDIR; by default it is a new one, which `close` deletes.
    """

    def __init__(
        self,
        timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
        *,
        launcher: Sequence[str] = (),
        directory: Path | None = None,
    ) -> None:
        self.timeout_seconds = timeout_seconds
        self._launcher, self._directory = tuple(launcher), directory
        self._process: RProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, function: str, /, **arguments: Any) -> Any:
        """Call a function defined in r_scripts/."""
        return decode_value(self.call_encoded(function, **arguments))

    def call_encoded(self, function: str, /, **arguments: Any) -> EncodedValue | None:
        request = serialize_request(function, encode_value(arguments))
        if self._process is None or not self._process.is_open:
            self._process = RProcess(
                _read_sources(), launcher=self._launcher, directory=self._directory
            )
        try:
            self._process.send_request(request)
            reply = self._process.receive_reply(self.timeout_seconds)
        except BaseException:  # After Ctrl-C too, or a late reply would answer the next call.
            self.close()
            raise
        value, error = deserialize_response(reply)
        if error is not None:
            raise RError(error)
        return value

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()


def _read_sources() -> list[str]:
    root = Path(str(resources.files("pysml_validation.r_scripts")))
    # The top-level scripts define the functions that the others call when they load.
    patterns = ("*.R", "packages/*.R", "porting/*.R")
    scripts = [path.read_text("utf-8") for name in patterns for path in sorted(root.glob(name))]
    return [read_r_source("conversion.R"), *scripts, _HANDLER_SOURCE]
