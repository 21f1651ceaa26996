"""Running a case in pysml. The code that runs is the code that the report shows."""

import io
import signal
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from types import CodeType
from typing import Any

from pysml.r import base

from .call_translation import CallTranslation
from .case import Case, RunResult, Variables

_MAX_REPEATED_SECONDS = 0.2


def run_python(case: Case, variables: Variables, once: bool = False) -> tuple[RunResult, Any]:
    """Return the result of `case` and the call's value. pysml's exceptions propagate.

    Unless `once` is set, the call runs two or three times and its shortest time is reported, as in
    R, because the first run may load compiled code.
    """
    code, imported = _compile_call(case.translate_call())
    scope = variables | imported
    times: list[float] = []
    with (
        warnings.catch_warnings(record=True) as caught,
        redirect_stdout(io.StringIO()),
        _limit_time(case.timeout_seconds),
    ):
        warnings.simplefilter("always", UserWarning)
        try:
            while len(times) < (1 if once else 3 if sum(times) < _MAX_REPEATED_SECONDS else 2):
                case.seed_rng()
                start_time = time.perf_counter()
                model = eval(code, scope)
                times.append(time.perf_counter() - start_time)
            next_runif = base.runif(1)
        finally:
            base.set_seed(None, sample_kind="default")
        quantities = case.adapter.extract_quantities(model, variables, case.adapter.is_detailed)
    quantities["next_runif"] = next_runif
    if case.transform_quantities:
        quantities = case.transform_quantities(quantities)
    messages = tuple(dict.fromkeys(str(warning.message) for warning in caught))
    return RunResult(quantities, min(times), warnings=messages), model


@contextmanager
def _limit_time(timeout_seconds: float | None) -> Iterator[None]:
    """Raise TimeoutError after `timeout_seconds`. Compiled loops return to Python regularly."""

    def raise_timeout(*_: object) -> None:
        raise TimeoutError(f"The call did not finish within {timeout_seconds:g} seconds.")

    is_main_thread = threading.current_thread() is threading.main_thread()
    if timeout_seconds is None or not (is_main_thread and hasattr(signal, "setitimer")):
        yield
        return
    previous_handler = signal.signal(signal.SIGALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_REAL, timeout_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous_handler)


@lru_cache(maxsize=64)
def _compile_call(translation: CallTranslation) -> tuple[CodeType, dict[str, Any]]:
    imported: dict[str, Any] = {}
    for module, names in translation.imports.items():
        for name in names:
            exec(f"from {module} import {name}", imported)
    return compile(translation.source, "<call>", "eval"), imported
