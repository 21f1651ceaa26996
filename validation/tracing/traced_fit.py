"""A fit that r_scripts/tracing.R recorded, as a case."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from pysml import InputError
from pysml._core.random.random_state import get_shared_rng
from pysml._core.types import Floats
from pysml.io.r_conversion import read_r_values

from ..bridge import RError, RSession
from ..core.call_translation import CallTranslation
from ..core.case import Case, RunResult, Variables
from ..core.case_data import CaseData
from ..core.fit_call import FitCall
from .fit_adapter import FitAdapter, get_fit_adapter

_NA_INTEGER = -(2**31)  # A word of the RNG state can have the bits of R's integer NA.
_STRING_OR_LONG_NUMBER = re.compile(
    r"""("(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)|(?<![\w.])\d+\.\d{12,}(?:e[+-]\d+)?"""
)
# The harness adds these to a fit's inputs; the user's call does not refer to them.
AUXILIARY_INPUTS = ("new", "is_subset_defined")


@dataclass(frozen=True)
class TracedFit(Case):
    """A self-contained call of a fitting function, with its data and R's result.

    Attributes
    ----------
    line : int
        The line of the user's script, or 0 for a generated fit.
    inputs : dict
        The variables of the call.
    r_result : RunResult
        R's result. It has no `error_message` if R returned a model, even without quantities.
    random_state : ndarray, optional
        R's `.Random.seed` before the fit, if the fit drew random numbers.
    ignored_arguments : tuple of str
        The arguments that R ignores, which the call omits.
    continued_fit_index : int, optional
        The index of the fit whose model the call receives as `object`.
    unsupported_reason : str, optional
        The feature that pysml lacks for this fit.
    tracing_error : str, optional
        The error that prevented recording the fit.
    workaround_call : FitCall, optional
        The call of `workaround`, with its variables.
    """

    adapter: FitAdapter
    # A user's call may need a feature that pysml lacks, so any rejection is "refused".
    rejection_reason: str | None = ""
    expected_error: str | None = ""
    line: int = 0
    inputs: Variables = field(default_factory=dict)
    r_result: RunResult = field(default_factory=RunResult)
    random_state: Floats | None = None
    ignored_arguments: tuple[str, ...] = ()
    continued_fit_index: int | None = None
    unsupported_reason: str | None = None
    tracing_error: str | None = None
    workaround_call: FitCall | None = None

    @property
    def accepts_result(self) -> bool:
        return True

    @property
    def function_name(self) -> str:
        """The name of the fitting function."""
        return self.call.partition("(")[0]

    @property
    def added_arguments(self) -> Mapping[str, Any]:
        """The arguments that only the Python call receives."""
        return self.r_arguments.get(self.function_name, {})

    def build_variables(self) -> Variables:
        return self.inputs

    def seed_rng(self) -> None:
        super().seed_rng()
        if self.random_state is not None:
            restore_random_state(self.random_state)

    def translate_call(self) -> CallTranslation:
        if self.r_arguments:
            return CallTranslation(self.call, self.adapter.package, self.inputs, self.r_arguments)
        return _translate_cached(self.call, self.adapter.package, tuple(self.inputs))

    def add_r_arguments(self, arguments: Mapping[str, Any]) -> Self:
        """Return the fit with further arguments for the Python call."""
        merged = {**self.added_arguments, **arguments}
        return replace(self, r_arguments={self.function_name: merged})

    def to_fit_call(self) -> FitCall:
        """Return the call in a form that can be rewritten."""
        return FitCall.from_code(self.call, self.inputs)

    def run_in_r(self, session: RSession, call: FitCall | None = None) -> RunResult:
        """Fit `call`, by default the original one, from this fit's RNG state."""
        variables = call.variables if call else self.inputs
        try:
            quantities = session.call(
                "run_fit",
                package=self.adapter.package,
                model_type=self.adapter.model_type,
                code=call.to_code() if call else self.call,
                variables={name: value for name, value in variables.items() if name != "object"},
                random_state=self.random_state,
            )
        except RError as error:
            return RunResult(error_message=str(error))
        return RunResult(quantities)

    def format_r_code(self) -> str:
        if self.data.r:
            return super().format_r_code()
        return f"{self._format_input_comment()}m <- {self.call}"

    def format_python_code(self) -> str:
        try:
            if self.unsupported_reason or self.tracing_error:
                raise InputError(self.unsupported_reason or self.tracing_error)
            if self.data.python:
                return super().format_python_code()
            return f"{self._format_input_comment()}m = {self.translate_call().source}"
        except InputError as error:
            return f"# This call has no Python equivalent. {' '.join(str(error).split())}"

    def _format_input_comment(self) -> str:
        names = [name for name in self.inputs if name not in AUXILIARY_INPUTS]
        names += ["the RNG state"] * (self.random_state is not None)
        return f"# As at line {self.line} of the script: {', '.join(names)}.\n" if names else ""


@lru_cache(maxsize=64)
def _translate_cached(call: str, package: str, variables: tuple[str, ...]) -> CallTranslation:
    return CallTranslation(call, package, variables)


def restore_random_state(random_state: Floats) -> None:
    """Set pysml's shared generator to R's `.Random.seed`."""
    kind_code, index, *words = np.nan_to_num(random_state, nan=_NA_INTEGER).astype(np.int64)
    rng = get_shared_rng()
    rng.state[:] = np.array([*words, index]).astype(np.uint32)
    rng.rounding = bool(kind_code // 10000 == 0)


def fetch_fits(session: RSession) -> list[TracedFit]:
    """Stop tracing, and return the traced fits in order."""
    path = Path(session.call("save_traced_fits")[0])
    content = read_r_values(path, keep_names=False)
    path.unlink()
    return [_parse_fit(record, content["values"]) for record in content["fits"]]


def _shorten_numbers(call: str) -> str:
    """R deparses exactly only with 17 digits, so it writes 0.4 as 0.40000000000000002."""
    return _STRING_OR_LONG_NUMBER.sub(lambda match: match[1] or repr(float(match[0])), call)


def _parse_fit(record: dict[str, Any], values: list[Any]) -> TracedFit:
    def get_scalar(name: str) -> Any:
        return record[name].item() if name in record else None

    line, function = int(get_scalar("line")), get_scalar("function_name")
    random_state, continued_number = record.get("random_state"), get_scalar("continued_fit")
    r_result = RunResult(record.get("quantities", {}), get_scalar("seconds"))
    unsupported_reason, tracing_error = map(get_scalar, ("unsupported_reason", "tracing_error"))
    if not get_scalar("has_model"):
        r_result = RunResult(error_message="The fit failed.")
        # Invalid arguments that stop R can stop the tracer too.
        unsupported_reason, tracing_error = unsupported_reason or tracing_error, None
    return TracedFit(
        f"line {line}: {function}",
        get_fit_adapter(get_scalar("package"), function),
        CaseData(),
        _shorten_numbers(get_scalar("call") or f"{function}(...)"),
        line=line,
        inputs={name: values[index[0] - 1] for name, index in record.get("variables", {}).items()},
        r_result=r_result,
        random_state=None if random_state is None else np.nan_to_num(random_state, nan=_NA_INTEGER),
        ignored_arguments=tuple(record.get("ignored_arguments", ())),
        continued_fit_index=continued_number and continued_number - 1,
        unsupported_reason=unsupported_reason,
        tracing_error=tracing_error,
    )
