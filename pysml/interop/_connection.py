"""The protocol between Python and server.R: requests, replies and nested callbacks."""

import contextlib
import io
import itertools
import sys
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._core.errors import InputError
from ..io.r_encoding import build_strings
from ..io.r_objects import RList, RValue, RVector
from ..io.r_serializer import serialize_object
from ._cache import TransferCache
from ._codec import Codec, ComponentError
from ._errors import RCrash, RError, RWarning
from ._handles import PairRegistry
from ._process import RProcess, read_r_source, unserialize_reply
from ._random import SeedSynchronizer

_INTERRUPT_TIMEOUT_SECONDS = 3.0
_UNSHARED_GENERATOR_WARNING = (
    "R now uses a random number generator that pysml lacks. Its state stays in R and "
    "base.set_seed still seeds it, but numbers drawn in Python no longer equal R's."
)
_Reply = dict[str, Any]


class Connection:
    """One R process with its handles, callbacks and generator state."""

    def __init__(self, pairs: PairRegistry, timeout_seconds: float | None) -> None:
        sources = [read_r_source(name) for name in ("conversion.R", "figures.R", "server.R")]
        self.process = RProcess(sources, forward_output=True)
        self.timeout_seconds = timeout_seconds
        self.released_handles: list[str] = []
        self.may_have_new_figures = False
        self._codec = Codec(self, pairs)
        self._cache = TransferCache(self.released_handles)
        self._seeds = SeedSynchronizer()
        self._lock = threading.RLock()
        self._exception_keys = map(str, itertools.count())

    def execute_action(
        self, action: str, arguments: dict[str, Any], *, is_isolated: bool = False
    ) -> Any:
        """Execute an action of server.R and return its value.

        With `is_isolated`, output and warnings are discarded and the RNG state is restored.
        """
        with self._lock:
            if not self.process.is_open:
                raise RCrash("The R process that held this object has exited.")
            payload = self._serialize_arguments(arguments)
            exceptions: dict[str, BaseException] = {}
            with self._isolate_effects() if is_isolated else contextlib.nullcontext():
                reply = self._await_result(action, payload, exceptions, is_isolated)
            value = self._codec.decode_value(reply.get("value"))
        if not is_isolated:
            for message in reply["warnings"].values:
                _issue_warning(_decode_text(message))
        status = reply["status"].values[0]
        if status == "value":
            return value
        if status == "interrupt":
            raise exceptions.pop("abort", KeyboardInterrupt())
        if reply["exception"] is not None and reply["exception"].values[0] in exceptions:
            raise exceptions.pop(reply["exception"].values[0])
        raise _build_error(reply)

    @contextlib.contextmanager
    def _isolate_effects(self) -> Iterator[None]:
        with self._seeds.preserve_state(), contextlib.redirect_stdout(io.StringIO()):
            yield

    def _serialize_arguments(self, arguments: dict[str, Any]) -> bytes:
        try:
            encoded: Any = self._codec.encode_value(arguments)
        except ComponentError as error:
            name, *keys = error.path[1:] if error.path[0] == "variables" else error.path
            location = name + "".join(f"[{key!r}]" for key in keys)
            raise InputError(f"Cannot pass {location} to R. {error}") from None
        if "variables" in arguments:
            self._cache.replace_large_values(encoded["variables"])
        return serialize_object(encoded)

    def _await_result(
        self, action: str, payload: bytes, exceptions: dict[str, BaseException], is_isolated: bool
    ) -> _Reply:
        """Send a request and answer R's callbacks, whose errors are added to `exceptions`."""
        try:
            while True:
                self._send_request(action, payload, is_isolated)
                reply = self._receive_reply(exceptions, is_isolated)
                if reply["status"].values[0] != "callback":
                    break
                action, payload = self._execute_callback(reply, exceptions)
        except RError:
            raise
        except BaseException:
            self.process.close()  # Otherwise a late reply would answer the next request.
            raise
        if "abort" in exceptions:
            reply["status"] = build_strings(["interrupt"])
        return reply

    def _send_request(self, action: str, payload: bytes, is_isolated: bool) -> None:
        released = [self.released_handles.pop() for _ in range(len(self.released_handles))]
        request: dict[str, RValue] = {
            "action": build_strings([action]),
            "arguments": RVector("raw", np.frombuffer(payload, np.uint8)),
            "seed": RVector("integer", self._seeds.export_seed()),
            "shares_seed": RVector("logical", np.array([not is_isolated])),
            "released_handles": build_strings(released),
            "cache_entries": self._cache.take_unsent_entries(),
        }
        with contextlib.suppress(FileNotFoundError):
            request["directory"] = build_strings([str(Path.cwd())])
        self.process.send_request(serialize_object(RList.from_mapping(request)))

    def _receive_reply(self, exceptions: dict[str, BaseException], is_isolated: bool) -> _Reply:
        try:
            timeout = _INTERRUPT_TIMEOUT_SECONDS if "abort" in exceptions else self.timeout_seconds
            content = self.process.receive_reply(timeout, is_isolated)
        except (RCrash, RError):
            if "abort" in exceptions:
                raise exceptions["abort"] from None
            raise
        except BaseException as error:  # Ctrl-C, or an error in `sys.stdout.write`.
            if "abort" in exceptions:
                raise
            exceptions["abort"] = error
            self.process.send_interrupt()
            return self._receive_reply(exceptions, is_isolated=True)
        message = unserialize_reply(content)
        reply = dict(zip(message.names, message.values, strict=True))
        self.may_have_new_figures = bool(reply["has_figures"].values[0])
        for key in reply["released_callbacks"].values:
            if reply.get("key") is None or key != reply["key"].values[0]:
                self._codec.callbacks.pop(key, None)
        has_seed = isinstance(reply.get("seed"), RVector)
        if has_seed and self._seeds.import_seed(reply["seed"].values):
            messages = [*getattr(reply.get("warnings"), "values", ()), _UNSHARED_GENERATOR_WARNING]
            reply["warnings"] = build_strings(messages)
        return reply

    def _execute_callback(
        self, call: _Reply, exceptions: dict[str, BaseException]
    ) -> tuple[str, bytes]:
        """Return the action and the payload with which R resumes."""
        try:
            bound, extra = map(self._codec.decode_value, (call["bound"], call["extra"]))
            if "abort" not in exceptions:
                callback = self._codec.callbacks[call["key"].values[0]]
                value = callback.call_function(bound, extra, call["supplied_names"].values.tolist())
                return "return", self._serialize_arguments({"value": value})
        except Exception as error:
            if not self.process.is_open:
                raise
            key = next(self._exception_keys)
            exceptions[key] = error
            message = str(error).replace("\0", "")
            return "raise", self._serialize_arguments({"message": message, "exception": key})
        except BaseException as error:  # R's `try` must not catch Ctrl-C or `sys.exit`.
            exceptions["abort"] = error
        return "abort", serialize_object(None)


def _decode_text(text: str | bytes | None) -> str:
    return text.decode("utf-8", "replace") if isinstance(text, bytes) else str(text)


def _build_error(reply: _Reply) -> RError:
    error = RError(_decode_text(reply["message"].values[0]))
    # An error outside any function has the server's own call to `eval`.
    if reply["call"] is not None and not (call := str(reply["call"].values[0])).startswith("eval("):
        error.add_note(f"In R's call: {call.strip()}")
    return error


def _issue_warning(message: str) -> None:
    """Attribute the warning to the first caller outside this package."""
    frame: Any = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RWarning, stacklevel=level)
