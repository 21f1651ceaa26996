"""The child process, which embeds R and passes it the requests on standard input.

It runs as a script and imports nothing of pysml, so that it starts quickly. A message is a pickled
pair of a kind and a content. Requests and replies are bytes in R's serialization format.
"""

import codecs
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

_OUTPUT_INTERVAL_SECONDS = 0.1
# rpy2 disables R's check of the C stack, so it must hold R's limit of 5000 nested calls.
_STACK_BYTES = 120 * 2**20


class Channel:
    """The pipes to the parent. R's standard streams are redirected, so R cannot corrupt them."""

    def __init__(self) -> None:
        self._incoming: IO[bytes] = os.fdopen(os.dup(0), "rb")
        self._outgoing: IO[bytes] = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(sys.stderr.fileno(), 1)
        self.contents: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.r_library: Any = None
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._output: IO[bytes] | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        threading.Thread(target=self._receive_messages, daemon=True).start()

    def send_message(self, kind: str | None, content: Any = None) -> None:
        """Send the pending standard output, and then the message unless `kind` is None."""
        with self._lock:
            if self._output and (text := self._decoder.decode(self._output.read())):
                pickle.dump(("stdout", text), self._outgoing)
            if kind:
                pickle.dump((kind, content), self._outgoing)
            self._outgoing.flush()

    def write_error(self, content: bytes) -> None:
        """Send text for `sys.stderr`. A fork of R, as in `mclapply`, must not use the pipe."""
        if os.getpid() == self._pid:
            self.send_message("stderr", content.decode("utf-8", "replace"))
        else:
            os.write(1, content)

    def capture_output(self) -> None:
        """Forward file descriptor 1, so that the output of C code and `system` stays in order."""
        descriptor, path = tempfile.mkstemp(prefix="stdout-")
        os.dup2(descriptor, 1)
        self._output = Path(path).open("rb", buffering=0)  # noqa: SIM115
        threading.Thread(target=self._poll_output, daemon=True).start()

    def _poll_output(self) -> None:
        while True:
            time.sleep(_OUTPUT_INTERVAL_SECONDS)
            self.send_message(None)

    def _receive_messages(self) -> None:
        """Queue each request. When the parent exits, kill R, even during a call."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, content = pickle.load(self._incoming)
                # A request cancels an interrupt that arrived after the previous reply.
                self._set_interrupt(kind == "interrupt")
                if kind != "interrupt":
                    self.contents.put(content)
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def _set_interrupt(self, is_pending: bool) -> None:
        if self.r_library is None:
            return
        flag = "UserBreak" if os.name == "nt" else "R_interrupts_pending"
        setattr(self.r_library, flag, int(is_pending))
        if is_pending and hasattr(signal, "pthread_kill"):  # Sys.sleep waits for the signal.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _raise_stack_limit() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= soft_limit < _STACK_BYTES:
            limit = _STACK_BYTES if hard_limit < 0 else min(_STACK_BYTES, hard_limit)
            resource.setrlimit(resource.RLIMIT_STACK, (limit, hard_limit))


def main() -> None:
    channel = Channel()
    _raise_stack_limit()

    import rpy2.rinterface as r
    from rpy2.rinterface_lib import callbacks, embedded, openrlib

    embedded.set_initoptions(("rpy2", "--quiet", "--no-save", "--no-restore", "--no-init-file"))
    r.initr(interactive=False)
    signal.signal(signal.SIGINT, lambda *_: None)
    channel.r_library = openrlib.rlib
    sources, forward_output = channel.contents.get()
    if forward_output:
        channel.capture_output()
        # rpy2 drops text that is invalid in this encoding, whereas Latin-1 preserves every byte.
        encoding = "latin-1" if hasattr(callbacks, "_CCHAR_ENCODING") else "utf-8"
        callbacks._CCHAR_ENCODING = encoding
        callbacks.consolewrite_print = lambda text: os.write(1, text.encode(encoding))
        callbacks.consolewrite_warnerror = lambda text: channel.write_error(text.encode(encoding))

    def read_bytes(raw_vector: Any) -> bytes:
        # rpy2 has a buffer interface for numeric vectors only.
        pointer = openrlib.rlib.RAW(raw_vector.__sexp__._cdata)
        return bytes(openrlib.ffi.buffer(pointer, len(raw_vector)))

    def receive_request() -> Any:
        return r.ByteSexpVector.from_memoryview(memoryview(channel.contents.get()))

    def exchange_messages(reply: Any) -> Any:
        channel.send_message("reply", read_bytes(reply))
        return receive_request()

    # This environment skips the global one, so a user's code cannot mask the functions in it.
    environment = r.evalr("new.env(parent = parent.env(globalenv()))")
    if forward_output:
        # R does not keep the Python function alive, so this variable must.
        environment["exchange_messages"] = _wrapper = r.rternalize(exchange_messages)
    for source in sources:
        handler = r.evalr(source, envir=environment)
    channel.send_message("reply", b"")
    while True:
        try:
            channel.send_message("reply", read_bytes(handler(receive_request())))
        except embedded.RRuntimeError as error:  # R jumped to the top level past every handler.
            channel.send_message("failure", str(error).strip() or "R aborted the evaluation.")


if __name__ == "__main__":
    main()
