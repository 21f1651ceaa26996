"""The public interface to R."""

import contextlib
import itertools
import threading
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeVar

from .._core.errors import InputError, quote_names
from ._connection import Connection
from ._errors import RCrash, RError, RUnavailable
from ._figures import Figure, display_figures, get_ipython_shell, is_notebook
from ._handles import PairRegistry, RObject
from ._variables import resolve_variable_names

_Native = TypeVar("_Native")
_sessions: "weakref.WeakValueDictionary[int, RSession]" = weakref.WeakValueDictionary()
_session_numbers = itertools.count()


class RSession:
    """An R process that exchanges data, random number state and figures with Python.

    R starts at the first call, and stops at `close`, at the end of a `with` block or when Python
    exits. It needs R and rpy2.

    Parameters
    ----------
    packages : iterable of str, default=()
        The R packages to attach, in order.
    options : mapping, optional
        The arguments of R's `options`.
    timeout_seconds : float, optional
        The time after which a call stops R and raises `RCrash`. By default there is no limit.
    """

    def __init__(
        self,
        packages: Iterable[str] = (),
        options: Mapping[str, Any] | None = None,
        timeout_seconds: float | None = None,
    ) -> None:
        self._packages = [packages] if isinstance(packages, str) else list(packages)
        if not all(isinstance(name, str) and name for name in self._packages):
            raise InputError(f"packages must be names of R packages, not {packages!r}.")
        if timeout_seconds is not None and not timeout_seconds > 0:
            raise InputError(f"timeout_seconds must be positive, not {timeout_seconds!r}.")
        self._options, self._timeout_seconds = dict(options or {}), timeout_seconds
        self._connection: Connection | None = None
        self._start_count = 0
        self._start_lock = threading.RLock()
        self._pairs = PairRegistry()
        self._evaluated_code: dict[str, None] = {}
        self._pages: dict[tuple[int, str], Figure] = {}
        self._shown_pages: dict[tuple[int, str], Figure] = {}
        _sessions[next(_session_numbers)] = self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def evaluate(self, code: str, /, **variables: Any) -> Any:
        """Evaluate R code in a new environment and return its last value.

        Parameters
        ----------
        code : str
            The R code.
        **variables
            The variables of that environment. They are also assigned in the global environment.
            The keyword `test_x` binds `test.x` if `code` uses only that spelling.

        Returns
        -------
        object
            A Python value for data, and an `RObject` for anything else.
        """
        return self._execute_code("evaluate", code, variables)

    def run(self, code: str, /, **variables: Any) -> None:
        """Run R code in the global environment, and print each visible value as R's console does.

        Parameters
        ----------
        code : str
            The R code.
        **variables
            Global variables to assign first, as in `evaluate`.
        """
        self._execute_code("run", code, variables)

    def evaluate_copy(self, code: str, /, **variables: Any) -> RObject:
        """Evaluate R code without output, figures or a change of the random number state.

        Parameters
        ----------
        code : str
            The R code.
        **variables
            The variables, as in `evaluate`.

        Returns
        -------
        RObject
            A handle to the last value, even if that is data.
        """
        return self._execute_code("evaluate_copy", code, variables, is_isolated=True)

    def pair(self, handle: RObject, native: _Native) -> _Native:
        """Make R receive `handle` wherever the object `native` is passed to it.

        Parameters
        ----------
        handle : RObject
            The R object, usually from `evaluate_copy`.
        native : object
            Its equivalent in Python, such as a fitted model. It is recognized by identity.

        Returns
        -------
        object
            `native`.
        """
        if not isinstance(handle, RObject):
            raise InputError(f"handle must be an RObject, not a {type(handle).__name__}.")
        # Python shares equal constants, so their identity does not identify a variable.
        if native is not None and not isinstance(native, int | float | str):
            self._pairs.add_pair(handle, native)
        return native

    @property
    def evaluated_code(self) -> list[str]:
        """The distinct code strings that the session has received, in order of first use."""
        return list(self._evaluated_code)

    @property
    def figures(self) -> list[Figure]:
        """All pages that R has drawn, including the current one."""
        self._collect_pages()
        return [self._pages[key] for key in sorted(self._pages)]

    def show(self) -> None:
        """Display the pages that are new or have changed since the last call."""
        self._collect_pages()
        keys = [
            key for key in sorted(self._pages) if self._shown_pages.get(key) != self._pages[key]
        ]
        self._shown_pages = dict(self._pages)
        display_figures([self._pages[key] for key in keys])

    def close(self) -> None:
        """Stop R. Handles become invalid, `figures` remains, and a later call starts a new R."""
        if self._connection is None:
            return
        try:
            with contextlib.suppress(RCrash, RError):
                self._collect_pages()
        finally:
            self._connection.process.close()
            self._connection = None

    def _execute_code(
        self, action: str, code: str, variables: dict[str, Any], is_isolated: bool = False
    ) -> Any:
        if not isinstance(code, str):
            raise InputError(f"code must be a string of R code, not a {type(code).__name__}.")
        connection = self._get_connection()
        self._evaluated_code[code] = None
        arguments = {"code": code, "variables": resolve_variable_names(code, variables)}
        return connection.execute_action(action, arguments, is_isolated=is_isolated)

    def _get_connection(self) -> Connection:
        with self._start_lock:
            if self._connection is None or not self._connection.process.is_open:
                self._connection = self._start_r()
                self._start_count += 1
                if self._start_count == 1 and is_notebook():
                    _show_after_each_cell(self)
            return self._connection

    def _start_r(self) -> Connection:
        try:
            connection = Connection(self._pairs, timeout_seconds=None)
        except RUnavailable as error:
            hint = f"\n{_suggest_installation(self._packages)}" if self._packages else ""
            raise RUnavailable(f"This call needs R. {error}{hint}") from None
        try:
            arguments = {"packages": self._packages, "settings": self._options}
            if missing := connection.execute_action("start", arguments, is_isolated=True):
                subject = "packages {} are" if missing[1:] else "package {} is"
                raise RUnavailable(
                    f"The R {subject.format(quote_names(missing, len(missing)))} not installed. "
                    + _suggest_installation(missing)
                )
        except BaseException:
            connection.process.close()
            raise
        connection.timeout_seconds = self._timeout_seconds
        return connection

    def _collect_pages(self) -> None:
        connection = self._connection
        if connection and connection.process.is_open and connection.may_have_new_figures:
            pages = connection.execute_action("collect_pages", {}, is_isolated=True)
            connection.may_have_new_figures = False
            for name, png in dict(pages).items():
                self._pages[self._start_count, name] = Figure(png)


def _suggest_installation(packages: list[str]) -> str:
    names = ", ".join(f'"{name}"' for name in packages)
    return f"In R, run: install.packages({f'c({names})' if packages[1:] else names})"


def _show_after_each_cell(session: RSession) -> None:
    reference = weakref.ref(session)

    def show_figures() -> None:
        if live_session := reference():
            live_session.show()

    get_ipython_shell().events.register("post_execute", show_figures)


def list_sessions() -> list[RSession]:
    """List the sessions that exist in this Python process.

    Returns
    -------
    list of RSession
        The sessions in order of creation, whether or not R is running.
    """
    return list(_sessions.values())


def apply_function(code: str, handle: RObject, /, *arguments: Any) -> Any:
    """Call an R function on a handle, without output, figures or changes to the session.

    Parameters
    ----------
    code : str
        R code whose value is a function, such as "coef" or "function(x) x$lambda".
    handle : RObject
        The first argument, which selects the session.
    *arguments
        Further positional arguments.

    Returns
    -------
    object
        The function's value, converted as by `RSession.evaluate`.
    """
    if not isinstance(handle, RObject):
        raise InputError(f"handle must be an RObject, not a {type(handle).__name__}.")
    request = {"code": code, "arguments": [handle, *arguments]}
    return handle._owner.execute_action("apply", request, is_isolated=True)
