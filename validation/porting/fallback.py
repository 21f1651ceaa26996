"""Delegation of the statements whose native translation fails its verification."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from .backend.source import map_lines_to_origins
from .compiler import Translation
from .ir import Action, Operation, iterate_expressions
from .lowering.facts import ProgramFacts
from .lowering.ggplot.plots import describe_missing_plotnine
from .lowering.plan import Plan, list_function_ids
from .verify.check_result import CheckResult

_COMPUTATIONS = (Operation.CALL, Operation.BINARY, Operation.UNARY, Operation.SUBSCRIPT)


class Fallback:
    """Widens the part of the port that runs in R, one step for each failure.

    `reasons` has, by statement index, the first failure of its native translation.
    """

    def __init__(self, facts: ProgramFacts, plan: Plan) -> None:
        self._facts, self._plan = facts, plan
        self.reasons: dict[int, str] = {}

    def delegate_errors(
        self,
        result: CheckResult,
        translation: Translation,
        texts: Sequence[str],
        first_lines: Sequence[int],
    ) -> bool:
        """Delegate the statements that raise an error, and return whether the plan changed."""
        failed_indices, has_changed = set[int](), False
        for step in (step for step in result.python_steps if step.error_message):
            index = max(bisect_right(first_lines, step.line) - 1, 0)
            sources = (
                result.provenances[index].statement_indices
                if index < len(result.provenances)
                else set()
            )
            # A later error may only follow from an earlier one.
            if failed_indices.isdisjoint([index, *sources]):
                origins = [
                    _find_origin(line, translation, texts, first_lines) for line in step.error_lines
                ]
                reason = f"its native translation fails with {step.error_message}"
                has_changed |= self._delegate_statement(
                    index, [*filter(None, reversed(origins))], reason
                )
            failed_indices.add(index)
        return has_changed

    def delegate_differences(self, result: CheckResult, translation: Translation) -> bool:
        """Delegate the first statements that differ, and return whether the plan changed.

        If such a statement runs in R already, its inputs differ in a way that is not compared,
        such as in their last bits, so the statements that compute them are delegated.
        """
        roots = result.list_root_differences() or sorted(result.differing_indices)[:1]
        reason, has_changed = "its native translation gives another result", False
        for index in roots:
            if self._is_native(index, translation) and self._delegate_statement(index, [], reason):
                has_changed = True
            elif not any(step.error_message for step in result.python_steps):
                has_changed |= self._delegate_inputs(index, result, translation)
        return has_changed

    def delegate_failed_fits(self, result: CheckResult) -> bool:
        """Delegate the statements with a fit that pysml does not reproduce."""
        indices = _list_fitting_indices(result, result.replayed.list_failed_lines())
        return self._delegate_statements(indices, "pysml does not reproduce its fit")

    def delegate_refused_fits(self, result: CheckResult) -> bool:
        """Delegate the statements with a fit that pysml refuses. The port need not have run."""
        changes = [
            self._delegate_statements(
                _list_fitting_indices(result, [fit.line]), f"pysml refuses its fit. {fit.reason}"
            )
            for fit in result.replayed.refused_fits.values()
        ]
        return any(changes)

    def list_reasons(self) -> dict[int, str]:
        """Return, by statement index, why it runs in R although a rule translates it."""
        errors = (self._plan.internal_errors or {}).items()
        reasons = describe_missing_plotnine(self._facts) | self.reasons
        return reasons | {k: f"pysml has an internal error, {text}" for k, text in errors}

    def _is_native(self, index: int, translation: Translation) -> bool:
        """Return whether Python computes any part of the statement."""
        function_ids = list_function_ids(self._facts, self._facts.program.statements[index].node)
        if index in translation.delegated_indices:
            statements = (s for s in translation.blocks[index] if s.action is not Action.LOAD)
            calls = (e for e in iterate_expressions(statements) if e.operation in _COMPUTATIONS)
            return any(calls) or not function_ids <= self._plan.delegated_functions
        return True

    def _delegate_inputs(self, index: int, result: CheckResult, translation: Translation) -> bool:
        """Delegate the last native assignments of the statement's variables, or all sources."""
        facts, steps = self._facts, result.run.steps
        sources = [k for k in result.provenances[index].statement_indices if k != index]
        names = facts.effects.list_reachable_names(facts.program.statements[index].node)
        last_sources = {name: k for k in sources for name in steps[k].variables if name in names}
        reason = f"line {steps[index].line} needs R's own value"
        for candidates in (set(last_sources.values()), sources):
            native_indices = [k for k in sorted(candidates) if self._is_native(k, translation)]
            if self._delegate_statements(native_indices, reason):
                return True
        return False

    def _delegate_statements(self, indices: Iterable[int], reason: str) -> bool:
        changes = [self._delegate_statement(index, [], reason) for index in indices]
        return any(changes)

    def _delegate_statement(self, index: int, inner_ids: list[int], reason: str) -> bool:
        """Delegate the innermost statement that is still native, or else the functions it uses."""
        plan, node = self._plan, self._facts.program.statements[index].node
        decision_count = plan.count_decisions()
        pending_ids = [k for k in (*inner_ids, id(node)) if k not in plan.delegated_statements]
        plan.delegated_statements.update(pending_ids[:1])
        if not (pending_ids and inner_ids):
            plan.delegated_functions.update(list_function_ids(self._facts, node))
        has_changed = plan.count_decisions() != decision_count
        if has_changed:
            self.reasons.setdefault(index, reason)
        return has_changed


def _list_fitting_indices(result: CheckResult, lines: Sequence[int | None]) -> list[int]:
    steps = enumerate(result.run.steps)
    return [index for index, step in steps if step.line in lines and step.model_classes]


def _find_origin(
    line: int, translation: Translation, texts: Sequence[str], first_lines: Sequence[int]
) -> int | None:
    index = max(bisect_right(first_lines, line) - 1, 0)
    origins = map_lines_to_origins(translation.blocks[index], texts[index])
    return origins.get(line - first_lines[index] + 1)
