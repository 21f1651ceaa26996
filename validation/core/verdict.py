"""The verdict on a case, and the one rule that selects it."""

from dataclasses import dataclass, field
from enum import StrEnum

from .case import Case, ComparisonContext, IndependentReference, RunResult
from .comparison import Comparison, are_passing
from .r_runner import RReference


class Verdict(StrEnum):
    """The outcome of comparing pysml with R, from best to worst."""

    MATCH = "match"
    ILL_CONDITIONED = "ill-conditioned"
    R_DECLINES = "R declines"
    R_IS_OFF = "R is off"
    REFUSED = "refused"
    DIFFERS = "differs"
    ERROR = "error"

    @property
    def is_failure(self) -> bool:
        """Whether the verdict fails any run. A user's run also fails if a fit is refused."""
        return self in (Verdict.DIFFERS, Verdict.ERROR)

    @property
    def is_verified(self) -> bool:
        """Whether pysml returned a result and every quantity of it was confirmed."""
        return not self.is_failure and self is not Verdict.REFUSED


VERDICT_DEFINITIONS = {
    Verdict.MATCH: "Every quantity is within its tolerance of R's.",
    Verdict.ILL_CONDITIONED: (
        "R's own result moves under a rounding-level perturbation or a tighter tolerance, and "
        "every quantity of pysml's lies within ten times that movement."
    ),
    Verdict.R_DECLINES: (
        "R raises an error for an input that pysml accepts. R's fit of an equivalent input, or "
        "another independent reference, confirms every quantity."
    ),
    Verdict.R_IS_OFF: (
        "R's result is wrong. An independent reference confirms every quantity of pysml's."
    ),
    Verdict.REFUSED: "pysml rejects the input with the expected error, so nothing is compared.",
    Verdict.DIFFERS: "Any other result, such as a missing quantity or an unexpected rejection.",
    Verdict.ERROR: "pysml failed or timed out, R crashed or timed out, or a recording is stale.",
}


@dataclass(frozen=True)
class Evidence:
    """Everything that a verdict depends on.

    Attributes
    ----------
    comparisons : list of Comparison
        Every quantity against R's result as called. It is empty if either side raised an error.
    reference_comparisons : list of Comparison
        Every quantity against the independent reference, if there is one.
    checks : list of Comparison
        Conditions that need no reference, such as optimality.
    is_expected_rejection : bool
        Whether pysml raised the `InputError` that the case expects.
    """

    comparisons: list[Comparison] = field(default_factory=list)
    reference_comparisons: list[Comparison] = field(default_factory=list)
    checks: list[Comparison] = field(default_factory=list)
    is_expected_rejection: bool = False


def select_verdict(evidence: Evidence) -> Verdict:
    """Select the verdict. It is "differs" unless the evidence establishes another one."""
    direct, indirect = evidence.comparisons, evidence.reference_comparisons
    if evidence.is_expected_rejection:
        return Verdict.REFUSED
    if not are_passing(evidence.checks):
        return Verdict.DIFFERS
    if direct and are_passing(direct):
        return Verdict.MATCH
    covers_direct = {row.quantity for row in direct} <= {row.quantity for row in indirect}
    if indirect and covers_direct and are_passing(indirect):
        return Verdict.R_IS_OFF if direct else Verdict.R_DECLINES
    for rows in (direct, indirect if covers_direct else []):
        if rows and all(row.is_within_limit for row in rows):
            return Verdict.ILL_CONDITIONED
    return Verdict.DIFFERS


@dataclass(frozen=True)
class CaseResult:
    """An evaluated case. `independent` is the reference that `evidence` used instead of R."""

    case: Case
    verdict: Verdict
    reason: str = ""
    reference: RReference | None = None
    python: RunResult | None = None
    evidence: Evidence = field(default_factory=Evidence)
    context: ComparisonContext | None = None
    independent: IndependentReference | None = None

    @property
    def comparisons(self) -> list[Comparison]:
        """The comparisons with R's result as called."""
        return self.evidence.comparisons

    @property
    def checks(self) -> list[Comparison]:
        """The checks and comparisons that are independent of R's result as called."""
        return self.evidence.checks + self.evidence.reference_comparisons
