"""The parent's end of an R child process: start-up, messages, interrupts and termination."""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..io.r_file import parse_r_file
from . import _installation
from ._errors import RCrash, RError, RUnavailable

_STARTUP_TIMEOUT_SECONDS = 120.0
# R's quotes, messages and order of levels follow the locale, and results must not.
_LOCALE = {"LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8", "LANGUAGE": "en"}


def read_r_source(name: str) -> str:
    """Return the text of an R file of this package."""
    return Path(__file__).with_name(name).read_text("utf-8")


def unserialize_reply(content: bytes) -> Any:
    """Return the object in a reply, which R's `serialize` wrote."""
    return parse_r_file(content, Path("The reply from R"), None).value


class RProcess:
    """A child process that embeds R and passes each request to an R function.

    Parameters
    ----------
    sources : sequence of str
        R code, evaluated in order in a private environment. The last value is the request handler,
        which maps a raw vector to a raw vector.
    forward_output : bool
        Whether R's console output is written to `sys.stdout` and `sys.stderr`, or only logged.
    launcher : sequence of str
        A prefix of the command, such as that of a sandbox.
    directory : Path, optional
        The working directory and TMPDIR. By default it is a new one, which `close` deletes.
    """

    def __init__(
        self,
        sources: Sequence[str],
        *,
        forward_output: bool = False,
        launcher: Sequence[str] = (),
        directory: Path | None = None,
    ) -> None:
        if problem := _installation.diagnose_installation():
            raise RUnavailable(problem)
        self.directory = Path(directory or tempfile.mkdtemp(prefix="pysml-")).absolute()
        owned_directory = None if directory else self.directory
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._parent_pid = os.getpid()
        paths = {"PATH": _installation.get_search_path(), "TMPDIR": str(self.directory)}
        try:
            self._child = subprocess.Popen(
                [*launcher, sys.executable, "-P", str(Path(__file__).with_name("_worker.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=self.directory,
                env=os.environ | _LOCALE | paths,
                start_new_session=True,
            )
        except OSError as error:
            _release_files(self._log, owned_directory)
            raise RUnavailable(f"The R process could not be started: {error}") from None
        self._finalizer = weakref.finalize(
            self, _terminate_child, self._child, self._parent_pid, self._log, owned_directory
        )
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(
            target=_queue_messages, args=(self._child.stdout, self._messages), daemon=True
        ).start()
        try:
            self._send_message("start", (list(sources), forward_output))
            self.receive_reply(_STARTUP_TIMEOUT_SECONDS)
        except BaseException as error:
            self.close()
            if isinstance(error, RCrash):
                repair = _installation.suggest_repair(str(error))
                raise RUnavailable(f"rpy2 could not start R. {error} {repair}") from None
            raise

    @property
    def is_open(self) -> bool:
        """Whether requests can be sent. A forked Python process does not share its parent's R."""
        return self._finalizer.alive and os.getpid() == self._parent_pid

    def close(self) -> None:
        """Kill R and its child processes, and delete the temporary directory."""
        self._finalizer()

    def send_request(self, request: bytes) -> None:
        """Pass `request` to the handler, or to the pending call of `exchange_messages`."""
        self._send_message("request", request)

    def send_interrupt(self) -> None:
        """Signal an interrupt in R. The pending request still gets a reply."""
        self._send_message("interrupt", None)

    def receive_reply(self, timeout_seconds: float | None, discard_output: bool = False) -> bytes:
        """Wait for the next reply. After a timeout or a crash, close the process."""
        deadline = None if timeout_seconds is None else time.monotonic() + timeout_seconds
        while True:
            remaining = None if deadline is None else deadline - time.monotonic()
            try:
                if remaining is not None and remaining < 0:
                    raise queue.Empty
                kind, content = self._messages.get(timeout=remaining)
            except queue.Empty:
                self.close()
                raise RCrash(f"R did not finish within {timeout_seconds:g} seconds.") from None
            if kind == "reply":
                return content
            if kind == "failure":
                raise RError(content)
            if kind == "exit":
                cause = self._read_exit_cause()
                self.close()
                raise RCrash(f"The R process died. {cause}".strip())
            if not discard_output and (stream := getattr(sys, kind)):
                stream.write(content)

    def _read_exit_cause(self) -> str:
        """Return the signal that Python's fault handler logged, or else the log's last line."""
        if self._log.closed:
            return ""
        self._log.seek(0)
        log = self._log.read().decode("utf-8", "replace").strip()
        _, marker, report = log.rpartition("Fatal Python error: ")
        return report.partition("\n")[0] if marker else log.rpartition("\n")[2]

    def _send_message(self, kind: str, content: Any) -> None:
        if not self.is_open:
            raise RCrash("The R process has been closed.")
        assert self._child.stdin
        try:
            pickle.dump((kind, content), self._child.stdin)
            self._child.stdin.flush()
        except BrokenPipeError:
            pass  # `receive_reply` reports the crash.
        except BaseException:
            self.close()  # A partial message would corrupt the pipe.
            raise


def _queue_messages(pipe: IO[bytes], messages: "queue.SimpleQueue[Any]") -> None:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.put(_MessageUnpickler(pipe).load())
    messages.put(("exit", None))


class _MessageUnpickler(pickle.Unpickler):
    """Accepts only built-in values, so that a sandboxed child cannot run code in the parent."""

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"A message refers to {module}.{name}.")


def _terminate_child(
    child: "subprocess.Popen[bytes]", parent_pid: int, log: IO[bytes], directory: Path | None
) -> None:
    if os.getpid() != parent_pid:
        return
    if hasattr(os, "killpg"):  # This also kills R's child processes.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
    with suppress(BrokenPipeError):
        assert child.stdin
        child.stdin.close()
    _release_files(log, directory)


def _release_files(log: IO[bytes], directory: Path | None) -> None:
    log.close()
    if directory:
        shutil.rmtree(directory, ignore_errors=True)
