"""The data and fits on which each statement of a script depends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from pysml._rlang.syntax import Call, Constant, Name, Node

from ...core.package_spec import list_specs
from ...core.tolerances import LINEAR_ALGEBRA, PORT
from ...tracing.traced_fit import AUXILIARY_INPUTS, TracedFit
from ..analysis.scopes import iterate_nodes
from ..frontend.program import Statement
from .python_snapshots import take_snapshot
from .snapshots import Snapshot, Step
from .units import Provenance, ShiftedColumn, list_shifted_columns

_DOWNSTREAM_TOLERANCES = {
    r_class: tolerance
    for spec in list_specs()
    for r_class, tolerance in spec.porting.downstream_tolerances.items()
}
_CLOCK_FUNCTIONS = ("Sys.time", "proc.time", "system.time")
# Each one costs a pass over every compared value, and a wide matrix can have thousands.
_MAX_SHIFTED_COLUMNS = 64


def list_provenances(
    statements: Sequence[Statement], steps: Sequence[Step], fits: Sequence[TracedFit]
) -> list[Provenance]:
    """Return the provenance of each step's values."""
    fit_inputs: dict[int, list[Snapshot]] = {}
    for fit in {fit.name: fit for fit in reversed(fits)}.values():
        inputs = (value for name, value in fit.inputs.items() if name not in AUXILIARY_INPUTS)
        fit_inputs.setdefault(fit.line, []).extend(map(take_snapshot, inputs))
    provenances: list[Provenance] = []
    for index, (parent_indices, names) in enumerate(_iterate_dependencies(statements, steps)):
        step, parents = steps[index], [provenances[k] for k in parent_indices]
        mask = 1 << index
        for parent in parents:
            mask |= parent.statement_mask
        tolerances = [LINEAR_ALGEBRA, *(parent.tolerance for parent in parents)]
        tolerances += [_DOWNSTREAM_TOLERANCES.get(name, PORT) for name in step.model_classes]
        provenance = Provenance(
            mask,
            max(tolerances, key=lambda tolerance: tolerance.limit),
            has_fit=bool(step.model_classes) or any(parent.has_fit for parent in parents),
            reads_clock=not names.isdisjoint(_CLOCK_FUNCTIONS)
            or any(parent.reads_clock for parent in parents),
        )
        data = list(fit_inputs.get(step.line, ()))
        # Results of fits can be almost equal, like the AIC of similar models, and are not data.
        if not provenance.has_fit:
            values = [*step.variables.values(), *(out.value for out in step.outputs)]
            data += [value for value in values if value and not value.is_r_object]
        columns = [*map(list_shifted_columns, data), *(p.shifted_columns for p in parents)]
        provenances.append(replace(provenance, shifted_columns=_select_most_shifted(columns)))
    return provenances


def _select_most_shifted(groups: Iterable[Iterable[ShiftedColumn]]) -> tuple[ShiftedColumn, ...]:
    columns = {column for group in groups for column in group}
    ranked = sorted(columns, key=lambda c: (c.standard_deviation / abs(c.lower), c))
    return tuple(sorted(ranked[:_MAX_SHIFTED_COLUMNS]))


def _iterate_dependencies(
    statements: Sequence[Statement], steps: Sequence[Step]
) -> Iterator[tuple[set[int], set[str]]]:
    """Yield for each step the indices of the statements whose variables it reads, and the names."""
    assignment_indices: dict[str, int] = {}
    function_reads: dict[str, set[str]] = {}
    attach_indices: set[int] = set()
    for index, (statement, step) in enumerate(zip(statements, steps, strict=False)):
        own_names = _list_mentioned_names(statement.node)
        names = _expand_function_reads(own_names, function_reads)
        parents = {assignment_indices[name] for name in names if name in assignment_indices}
        yield parents | attach_indices, names
        for name in step.variables:
            assignment_indices[name] = index
            function_reads[name] = own_names if "function" in own_names else set()
        if "attach" in own_names:
            attach_indices = {index}


def _list_mentioned_names(root: Node) -> set[str]:
    """Return the variables and functions. Strings count, as `get` and `do.call` accept them."""
    names, target_ids = set(), set()
    for node in iterate_nodes(root):
        if isinstance(node, Call):
            names.add(node.function.rpartition("::")[2])
            if node.function in ("<-", "<<-", "for"):
                target_ids.add(id(node.arguments[0]))
        elif isinstance(node, Name) and id(node) not in target_ids:
            names.add(node.name)
        elif isinstance(node, Constant) and isinstance(node.value, str):
            names.add(node.value)
    return names


def _expand_function_reads(names: set[str], function_reads: Mapping[str, set[str]]) -> set[str]:
    """Add the global variables that the functions among `names` read when they are called."""
    expanded, pending = set(names), list(names)
    while pending:
        added = function_reads.get(pending.pop(), set()) - expanded
        expanded |= added
        pending += added
    return expanded
