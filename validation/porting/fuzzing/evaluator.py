"""The evaluation of one program: port it once, and compare it with R on each data set."""

import tempfile
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Self

from ...bridge import RSession
from ..compiler import Translation, translate_program
from ..lowering.facts import ProgramFacts
from ..lowering.plan import Plan
from .data_sets import generate_data_sets
from .generator import DATA_FILE, generate_program
from .limits import COLUMN_NAMES_LIMIT, find_limit
from .pipeline_generator import generate_pipelines
from .python_runs import Port
from .r_runs import TracedProgram, run_variant, trace_program


@dataclass(frozen=True)
class Case:
    """A program, and the text of each data set by name. It is ported on the first data set."""

    statements: Sequence[str]
    data_sets: Mapping[str, str]


@dataclass(frozen=True)
class Failure:
    """`data_set` is None if the translation itself failed."""

    message: str
    statement_index: int | None = None
    data_set: str | None = None


@dataclass(frozen=True)
class Outcome:
    """The result of a case.

    Attributes
    ----------
    case : Case
        The case without the statements that fail in R on the first data set.
    port : sequence of str
        The imports, and then the translation of each statement.
    compared_count : int
        The number of statements that agreed with R, summed over the data sets.
    limits : tuple of str
        For each run that ended at a difference which a documented limit explains, that limit.
    """

    case: Case
    port: Sequence[str] = ()
    failure: Failure | None = None
    compared_count: int = 0
    limits: tuple[str, ...] = ()


def generate_case(seed: int, index: int, has_pipelines: bool = False) -> Case:
    """Return the case `index` of `seed`, which does not depend on the other cases."""
    random = Random(f"{seed}/{index}")
    statements = generate_pipelines(random) if has_pipelines else generate_program(random)
    return Case(statements, generate_data_sets(random))


class Evaluator:
    """Evaluates cases in one R process. With `checks_types`, ports check their static types."""

    def __init__(self, checks_types: bool = False) -> None:
        self._checks_types = checks_types
        self._session = RSession()
        self._directory = tempfile.TemporaryDirectory(prefix="pysml-fuzz-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()
        self._directory.cleanup()

    def evaluate_case(self, case: Case) -> Outcome:
        directories = self._write_data_sets(case)
        traced = trace_program(self._session, case.statements, list(directories.values()))
        case = replace(case, statements=[item.source for item in traced.program.statements])
        try:
            facts = ProgramFacts(traced.program, traced.trace)
            translation = translate_program(facts, Plan())
            port = Port(facts, translation, self._checks_types)
        except Exception:
            return Outcome(case, failure=Failure(f"The compiler fails. {traceback.format_exc(-3)}"))
        outcome = Outcome(case, [translation.header, *translation.texts])
        if failure := _find_translation_failure(translation):
            return replace(outcome, failure=failure)
        return self._compare_runs(outcome, traced, port, directories)

    def reduce_failure(self, outcome: Outcome) -> Outcome:
        """Remove each statement without which the case still fails on the same data set."""
        assert outcome.failure
        data_set = outcome.failure.data_set
        for index in reversed(range(1, len(outcome.case.statements))):
            statements = [s for k, s in enumerate(outcome.case.statements) if k != index]
            reduced = self.evaluate_case(replace(outcome.case, statements=statements))
            if reduced.failure and reduced.failure.data_set == data_set:
                outcome = reduced
        return outcome

    def _write_data_sets(self, case: Case) -> dict[str, Path]:
        directories = {name: Path(self._directory.name, name) for name in case.data_sets}
        for name, directory in directories.items():
            directory.mkdir(exist_ok=True)
            (directory / DATA_FILE).write_text(case.data_sets[name], "utf-8")
        return directories

    def _compare_runs(
        self, outcome: Outcome, traced: TracedProgram, port: Port, directories: Mapping[str, Path]
    ) -> Outcome:
        program = traced.program
        for (name, directory), states in zip(directories.items(), traced.runs, strict=True):
            mismatch = port.find_mismatch(directory, states)
            compared_count = mismatch.statement_index if mismatch else len(states)
            outcome = replace(outcome, compared_count=outcome.compared_count + compared_count)
            if mismatch is None:
                continue
            limit = find_limit(self._session, program, directory, states, mismatch)
            if limit == COLUMN_NAMES_LIMIT:
                # This limit changes no element, so the port must equal R's run under it.
                erased = run_variant(
                    self._session, program, directory, "run_with_erasure", erasure="column_names"
                )
                if remaining := port.find_mismatch(directory, erased):
                    mismatch = remaining
                    limit = find_limit(self._session, program, directory, states, mismatch, limit)
            if not limit:
                message = ": ".join(filter(None, (mismatch.subject, mismatch.message)))
                return replace(outcome, failure=Failure(message, mismatch.statement_index, name))
            outcome = replace(outcome, limits=(*outcome.limits, limit))
        return outcome


def _find_translation_failure(translation: Translation) -> Failure | None:
    for index, reason in translation.untranslated_reasons.items():
        return Failure(f"The statement is untranslated: {reason}.", index)
    if translation.delegated_indices:
        return Failure("The statement is delegated to R.", min(translation.delegated_indices))
    return None
