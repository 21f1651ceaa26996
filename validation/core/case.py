"""A case is data, a seed and one R call. Its adapter defines how the results are compared."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pysml.r import base

from .call_translation import CallTranslation
from .case_data import LIBRARIES, VARIABLE_NAMES, CaseData, Variables
from .comparison import Comparison, Quantities
from .perturbations import Perturbation
from .r_sources import collect_definitions, list_library_calls
from .report_blocks import Block
from .tolerances import EXACT, Tolerance

__all__ = [
    "Case",
    "ComparisonContext",
    "IndependentReference",
    "ModelAdapter",
    "RunResult",
    "Tolerances",
    "Variables",
    "Workaround",
]

Tolerances = dict[str, Tolerance]


@dataclass(frozen=True)
class RunResult:
    """The result of a call in R or in pysml: its quantities and time, or its error message."""

    quantities: Quantities = field(default_factory=dict)
    seconds: float | None = None
    error_message: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class ComparisonContext:
    """Both results of a case. `model` is the Python call's value; `r` is empty after an R error.

    `r_label` names `r` in the report, which may substitute an independent reference for it.
    """

    case: "Case"
    variables: Variables
    r: Quantities
    python: Quantities
    model: Any
    r_label: str = "R"

    @property
    def sides(self) -> dict[str, Quantities]:
        """R's and pysml's quantities, by the label that the report shows."""
        return {self.r_label: self.r, "pysml": self.python}


@dataclass(frozen=True)
class IndependentReference:
    """The expected value of every quantity, for a case in which R is wrong or raises an error.

    Attributes
    ----------
    description : str
        R's defect.
    quantities : dict
        Values that do not depend on the pysml code under test, with their units.
    checks : sequence of Comparison
        Certificates for any of pysml's values from which `quantities` were derived.
    perturbed_results : sequence of RunResult
        The reference's own results under perturbation.
    model_components : mapping
        The components that turn R's model into the reference's, as a nested list. `pysml check`
        runs a script with that model to verify the values that depend on it.
    """

    description: str
    quantities: Quantities
    checks: Sequence[Comparison] = ()
    perturbed_results: Sequence[RunResult] = ()
    model_components: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelAdapter:
    """The comparison of one type of result.

    Attributes
    ----------
    title : str
        The group of cases in the report.
    package : str
        The R package whose functions the call may use.
    model_type : str
        The suffix of the R function `extract_<model_type>`, the twin of `extract_quantities`.
    extract_quantities : callable
        Returns the quantities of a model, from the model, the variables and `is_detailed`.
    get_tolerances : callable
        Lists the required quantities, from the case alone. Any other quantity that either side
        returns is compared too, with `default_tolerance`.
    build_report : callable
        Returns the blocks of the case's section in the report.
    build_variables : callable
        Returns additional variables for both sides, such as a plotting grid.
    run_checks : callable
        Returns checks that are independent of R, such as optimality conditions. All must pass.
    compute_reference : callable
        Returns an `IndependentReference` if it can show that R is wrong, and None otherwise.
    get_fit_tolerances : callable
        Returns the tolerances that depend on the fit. They take precedence.
    default_tolerance : Tolerance
        The tolerance of the other quantities.
    perturbations : tuple of callable
        The changes that measure R's conditioning. Without any, no fit is ill-conditioned.
    is_detailed : bool
        Whether to include quantities that are expensive to compute, such as standard errors.
    unreported_quantities : tuple of str
        Large quantities that are compared, but whose values are not written to results.json.
    estimator_module : str, optional
        For a method that no R package has: the pysml module of its estimator. r_scripts/ defines
        an R function of the same name.
    """

    title: str
    package: str
    model_type: str
    extract_quantities: Callable[[Any, Variables, bool], Quantities]
    get_tolerances: Callable[["Case", Variables], Tolerances]
    build_report: Callable[[ComparisonContext], list[Block]]
    build_variables: Callable[["Case", Variables], Variables] = lambda case, variables: {}
    run_checks: Callable[[ComparisonContext], list[Comparison]] = lambda context: []
    compute_reference: Callable[[ComparisonContext], IndependentReference | None] = lambda _: None
    get_fit_tolerances: Callable[[ComparisonContext], Tolerances] = lambda context: {}
    default_tolerance: Tolerance = EXACT
    perturbations: tuple[Perturbation, ...] = ()
    is_detailed: bool = True
    unreported_quantities: tuple[str, ...] = ()
    estimator_module: str | None = None


@dataclass(frozen=True)
class Workaround:
    """R code that avoids the defect in `description`. pysml must match its result."""

    description: str
    code: str


@dataclass(frozen=True)
class Case:
    """One call on one data set.

    Attributes
    ----------
    name : str
        The specification's name, a slash, and a name that is unique within it.
    adapter : ModelAdapter
        The comparison of the call's result.
    data : CaseData
        The variables that the call uses.
    call : str
        The R call, from which the Python call is derived.
    seed : int
        The argument of `set.seed` on both sides.
    sample_kind : str
        The `sample.kind` of `set.seed`.
    workaround : Workaround, optional
        The reference if R's result for `call` is wrong.
    rejection_reason : str, optional
        Why pysml deliberately rejects this call, which R accepts.
    expected_error : str, optional
        A regular expression for the `InputError` that pysml must raise.
    is_ill_conditioned : bool
        Whether R also runs the adapter's perturbations, so that the case may pass as such.
    timeout_seconds : float, optional
        The time after which pysml's call is interrupted.
    transform_quantities : callable, optional
        Injects a fault into pysml's quantities, to test the comparison.
    r_arguments : mapping
        By R function, the arguments with which pysml reproduces a defect that its default avoids.
    """

    name: str
    adapter: ModelAdapter
    data: CaseData
    call: str
    seed: int = 1
    sample_kind: str = "Rejection"
    workaround: Workaround | None = None
    rejection_reason: str | None = None
    expected_error: str | None = None
    is_ill_conditioned: bool = False
    timeout_seconds: float | None = None
    transform_quantities: Callable[[Quantities], Quantities] | None = None
    r_arguments: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, hash=False)

    @property
    def accepts_result(self) -> bool:
        """Whether pysml may return a result instead of raising `expected_error`."""
        return False

    def build_variables(self) -> Variables:
        """Return the variables that both sides receive."""
        variables = self.data.build_variables()
        return variables | self.adapter.build_variables(self, variables)

    def seed_rng(self) -> None:
        """Set pysml's shared generator to R's state before the call."""
        base.set_seed(self.seed, sample_kind=self.sample_kind)

    def translate_call(self) -> CallTranslation:
        """Return the Python form of the call."""
        package, estimator_module = self.adapter.package, self.adapter.estimator_module
        return CallTranslation(
            self.call, package, VARIABLE_NAMES, self.r_arguments, estimator_module
        )

    def format_r_code(self) -> str:
        """Return an R script that reproduces the case in a fresh session."""
        lines = list_library_calls(self.adapter.package, self.call)
        lines += collect_definitions(self.call)
        seeding = f"set.seed({self._format_seed_arguments('sample.kind = ')})"
        return "\n".join([*lines, *self.data.r, seeding, f"m <- {self.call}"])

    def format_workaround_code(self) -> str | None:
        """Return the R script with the workaround instead of the call, or None without one."""
        if self.workaround is None:
            return None
        setup, code = self.format_r_code().rpartition(f"m <- {self.call}")[0], self.workaround.code
        definitions = [source for source in collect_definitions(code) if source not in setup]
        return setup + "\n".join([*definitions, code])

    def format_python_code(self) -> str:
        """Return a Python script that reproduces the case."""
        call, data_code = self.translate_call(), "\n".join(self.data.python)
        imports = [
            line for name, (_, line) in LIBRARIES.items() if re.search(rf"\b{name}\.", data_code)
        ]
        names_by_module = call.imports | {"pysml.r": call.imports["pysml.r"] | {"base"}}
        for module, names in names_by_module.items():
            imports += [f"from {module} import {', '.join(sorted(names))}"] if names else []
        seeding = f"base.set_seed({self._format_seed_arguments('sample_kind=')})"
        return "\n".join([*imports, *self.data.python, seeding, f"m = {call.source}"])

    def _format_seed_arguments(self, keyword: str) -> str:
        is_default = self.sample_kind == "Rejection"
        return str(self.seed) if is_default else f'{self.seed}, {keyword}"{self.sample_kind}"'
