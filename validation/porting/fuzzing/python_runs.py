"""The runs of a port in this process, compared with R's after each statement."""

import io
import pickle
import signal
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

from pysml._rlang.containers import S3_METHODS
from pysml.r import base

from ..analysis.scopes import list_loop_variables
from ..compiler import Translation
from ..lowering.facts import ProgramFacts
from .r_runs import State
from .type_checks import CHECK_FUNCTION, TypeChecker, TypeViolation
from .values import Value, convert_value, find_difference, is_equal_output

OUTPUT = "the output"
_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Mismatch:
    """The first difference of a run. `subject` is a variable, `OUTPUT`, or None for an error."""

    statement_index: int
    subject: str | None
    message: str


class Port:
    """A compiled translation. With `checks_types`, it also checks its static types."""

    def __init__(self, facts: ProgramFacts, translation: Translation, checks_types: bool) -> None:
        self._names, self._checker = facts.names, TypeChecker()
        texts = translation.texts
        if checks_types:
            texts = list(map(self._checker.write_block, translation.blocks))
        self._header = compile(translation.header, "port.py", "exec")
        self._codes: list[CodeType] = [compile(text, "port.py", "exec") for text in texts]
        # A loop variable that nothing else reads may count from 0.
        nodes = (statement.node for statement in facts.program.statements)
        loop_names = (name for node in nodes for name in list_loop_variables(node))
        self._label_list_names = facts.label_list_names
        self._ignored_names = {name for name in loop_names if facts.free_read_counts[name] <= 0}

    def find_mismatch(self, directory: Path, states: Sequence[State]) -> Mismatch | None:
        """Run one statement in `directory` for each of R's `states`, and compare."""
        namespace: dict[str, Any] = {CHECK_FUNCTION: self._checker.check_value}
        compared: dict[str, tuple[Value, bytes | None]] = {}
        self._checker.start_run()
        with _isolate_run(directory) as output:
            exec(self._header, namespace)
            for index, (code, state) in enumerate(zip(self._codes, states, strict=False)):
                try:
                    exec(code, namespace)
                    differences = self._iterate_differences(namespace, state, compared)
                    difference = next(differences, None)
                except (Exception, TypeViolation) as error:
                    return Mismatch(index, None, f"{type(error).__name__}: {error}")
                if difference:
                    return Mismatch(index, *difference)
                if not is_equal_output(state.output, text := output.getvalue()):
                    return Mismatch(index, OUTPUT, f"{state.output!r} in R, {text!r} in Python")
                output.seek(0)
                output.truncate()
        return None

    def _iterate_differences(
        self,
        namespace: Mapping[str, Any],
        state: State,
        compared: dict[str, tuple[Value, bytes | None]],
    ) -> Iterator[tuple[str, str]]:
        """`compared` has the pairs that were equal earlier, so that only changes take time."""
        for name, expected in state.variables.items():
            if name in self._ignored_names:
                continue
            if self._names[name] not in namespace:
                yield name, "Python lacks the variable"
            actual = namespace[self._names[name]]
            if name in self._label_list_names:
                actual = base.as_character(actual)
            pair = expected, _serialize_value(actual)
            if pair[1] is None or compared.get(name) != pair:
                compared[name] = pair
                if difference := find_difference(expected, convert_value(actual)):
                    yield name, difference


def _serialize_value(value: Any) -> bytes | None:
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):  # It has a function.
        return None


def _raise_timeout(*_: object) -> NoReturn:
    raise TimeoutError(f"The port did not finish within {_TIMEOUT_SECONDS} seconds.")


@contextmanager
def _isolate_run(directory: Path) -> Iterator[io.StringIO]:
    """Give the run the initial state of R's, and yield its output."""
    base.set_seed(1)
    methods = dict(S3_METHODS)
    handler = signal.signal(signal.SIGVTALRM, _raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TIMEOUT_SECONDS, 1)
    try:
        with (
            chdir(directory),
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(io.StringIO()) as output,
        ):
            yield output
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
        S3_METHODS.clear()
        S3_METHODS.update(methods)
