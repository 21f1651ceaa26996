"""A result of a script, with its counterpart in the port and the evidence on them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...core.comparison import Comparison
from ...core.tolerances import EXACT
from ...core.verdict import Evidence, Verdict, select_verdict
from .array_pairs import Item
from .snapshots import Step
from .units import Provenance


class Event(NamedTuple):
    """A value of one side. `key` is a variable's name, or an index in the step's outputs."""

    step_index: int
    step: Step
    key: str | int
    item: Item


@dataclass(frozen=True)
class Finding:
    """One value of the R script, its counterpart in the port, and the evidence on them.

    `evidence` is None if the value is exempt from comparison, and `exemption` then says why.
    """

    r: Event
    python: Event | None = None
    evidence: Evidence | None = None
    provenance: Provenance = field(default_factory=Provenance)
    exemption: str = ""

    @cached_property
    def verdict(self) -> Verdict | None:
        """The verdict, or None if the value is exempt from comparison."""
        return None if self.evidence is None else select_verdict(self.evidence)

    @property
    def name(self) -> str:
        """The variable's name, or a description of printed output."""
        return self.r.key if isinstance(self.r.key, str) else "printed output"


@dataclass(frozen=True)
class EffectFinding:
    """A file or the figures of the R statement at `step_index`.

    `problem` describes a difference. `sensitivity` describes one within R's own movement.
    """

    step_index: int
    name: str
    problem: str = ""
    sensitivity: str = ""

    @property
    def verdict(self) -> Verdict:
        """The verdict."""
        if self.problem:
            return Verdict.DIFFERS
        return Verdict.ILL_CONDITIONED if self.sensitivity else Verdict.MATCH


def build_failure(problem: str) -> Evidence:
    """Return the evidence for a difference that has no numbers."""
    return Evidence([Comparison("", EXACT, None, problem)])
