"""A defect of an R package: its text in the manual, its recorded example and its workarounds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from .case import Case, ComparisonContext, ModelAdapter, Workaround
from .case_data import CaseData
from .fit_call import FitCall
from .package_spec import PackageSpec


class Stage(Enum):
    """When a rewrite is applied to a fit that does not match."""

    # All of these apply together, because they leave every number unchanged.
    EQUIVALENT = auto()
    # Each is tried separately afterwards, because a changed number can break a tie differently.
    ALTERNATIVE = auto()
    # It applies after the R process has crashed.
    AFTER_CRASH = auto()
    # It gives the reference for pysml's default, where an argument reproduces R's result.
    CORRECTED_DEFAULT = auto()


@dataclass(frozen=True)
class Rewrite:
    """A change to R's side of any fit that avoids a defect. pysml's call stays as it is.

    Attributes
    ----------
    transform : callable
        Returns the changed call, or None if the defect cannot affect it.
    stage : Stage
        When the rewrite is applied.
    predicate : callable, optional
        A further condition on both results of the original call.
    is_complete : bool
        Whether a `CORRECTED_DEFAULT` rewrite avoids all other defects of the package too.
    """

    transform: Callable[[FitCall], FitCall | None]
    stage: Stage = Stage.EQUIVALENT
    predicate: Callable[[ComparisonContext], bool] | None = None
    is_complete: bool = False


@dataclass(frozen=True)
class Example:
    """A call that shows a defect, and R code that avoids it. Without that, pysml must reject it.

    `r_arguments` are passed to pysml in any case, to reproduce other defects than this one.
    """

    adapter: ModelAdapter
    data: CaseData
    call: str
    corrected_code: str | None = None
    r_arguments: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Defect:
    """A behavior of R that pysml does not reproduce by default.

    Attributes
    ----------
    case_name : str or None
        The recorded case that shows it. `example` defines the case, or else the package's `cases`.
    description : str
        What R does, as a Markdown sentence for the manual and the report.
    resolution : str
        What pysml does.
    example : Example, optional
        The definition of the case.
    r_arguments : mapping
        By R function, the arguments with which pysml reproduces R. They give a second case.
    rewrites : sequence of Rewrite
        How R avoids the defect in a user's fit or a random case.
    error_pattern : str, optional
        A regular expression for pysml's error, if it rejects such input. Random cases accept it.
    """

    case_name: str | None
    description: str
    resolution: str
    example: Example | None = None
    r_arguments: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    rewrites: Sequence[Rewrite] = ()
    error_pattern: str | None = None

    def build_cases(self) -> Iterator[Case]:
        """Yield the case for pysml's default, and the one for `r_arguments`."""
        if not (self.case_name and (example := self.example)):
            return
        case = Case(self.case_name, example.adapter, example.data, example.call)
        case = replace(case, r_arguments=example.r_arguments)
        if example.corrected_code is None:
            yield replace(
                case, rejection_reason=self.description, expected_error=self.error_pattern
            )
        else:
            yield replace(case, workaround=Workaround(self.description, example.corrected_code))
        if self.r_arguments:
            title = f"{example.adapter.title.partition(':')[0]}: R defects, on request"
            adapter = replace(example.adapter, title=title)
            name = f"{self.case_name}-as-in-r"
            yield replace(case, name=name, adapter=adapter, r_arguments=self.r_arguments)


def list_defects(spec: PackageSpec) -> list[Defect]:
    """Return the defects of the package that `spec` describes."""
    return spec.load_attribute("defects", "DEFECTS", [])
