"""The translation of a traced program to Python text, without running anything."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from . import ir
from .analysis.scopes import is_call, iterate_calls, list_assigned_names
from .backend.marks import format_untranslated
from .backend.source import SourceWriter, format_imports
from .frontend.trace import StatementTrace
from .ir import Action, Operation
from .lowering.delegation import build_closed_delegation, has_delegation
from .lowering.facts import ProgramFacts
from .lowering.figures import list_pages
from .lowering.plan import Plan
from .lowering.program import lower_program
from .lowering.registry import list_arguments
from .lowering.rules.environment import is_initial_setting

_KNITR_SETUP = "knitr::render_markdown()"  # As in documents.R.
_KNITR_USE = re.compile(r"knitr|kable|kbl|is_(html|latex)_output")
_QUALIFIER = re.compile(r"(?<![\w.])([A-Za-z][\w.]*):::?[\w.`]|\bpackage *= *[\"']([\w.]+)")
Block = Sequence[ir.Statement]
Link = Callable[[list[list[ir.Statement]]], tuple[Block, list[list[ir.Statement]]]]


@dataclass(frozen=True)
class Translation:
    """A port before it is formatted and laid out.

    Attributes
    ----------
    blocks, texts : list
        For each statement, its IR and its source code.
    untranslated_reasons : dict
        By index, why a statement is left as a comment.
    files : dict
        By name, the data sets that must be saved beside the port.
    r_fit_indices : frozenset of int
        The statements whose fits, if they have any, are all made in R.
    r_packages : tuple of str
        The R packages that the port attaches, or that its delegated code names.
    """

    header: str
    blocks: list[Block]
    texts: list[str]
    footer: str
    delegated_indices: set[int]
    untranslated_reasons: dict[int, str]
    files: dict[str, bytes]
    r_fit_indices: frozenset[int] = frozenset()
    r_packages: tuple[str, ...] = ()


def translate_program(facts: ProgramFacts, plan: Plan, link: Link | None = None) -> Translation:
    """Translate every statement, natively unless `plan` or the lowering decides otherwise.

    `link` receives the statements' IR, and returns imports and the IR without their definitions.
    """
    lowered = lower_program(facts, plan)
    imports, linked_blocks = link(lowered.blocks) if link else ((), lowered.blocks)
    lowered = replace(lowered, blocks=linked_blocks)
    reasons = dict(lowered.reasons)
    if plan.is_native_only:
        reasons = _omit_delegated_statements(facts, _remove_unused_loads(lowered.blocks), reasons)
    blocks = _remove_unused_loads([[] if k in reasons else b for k, b in enumerate(lowered.blocks)])
    writer, texts = SourceWriter(facts.session_name), []
    for index, block in enumerate(blocks):
        try:
            lines = [*writer.write_block(lowered.comments[index]), *writer.write_block(block)]
            compile("\n".join(lines), "port", "exec")
        except Exception as error:
            if plan.delegate_after_error(facts, index, error):
                return translate_program(facts, plan, link)
            lines, blocks[index] = [], []
            reasons[index] = f"pysml has an internal error, {error!r}"
        if index in reasons:
            lines += _format_omitted_statement(facts, index, reasons[index])
        texts.append("\n".join(lines))
    reasons = {index: reason for index, reason in reasons.items() if _is_required(facts, index)}
    running = {index: block for index, block in enumerate(blocks) if _may_run(facts, index)}
    delegated_indices = {index for index, block in running.items() if has_delegation(block)}
    code = [statement for block in running.values() for statement in block]
    packages = _list_attached_packages(facts, code) if delegated_indices else []
    setup = [_build_session(facts, min(delegated_indices), packages)] if delegated_indices else []
    if _needs_knitr_state(facts, code):
        setup.append(ir.build_evaluation(build_closed_delegation(_KNITR_SETUP, "run")))
    header_parts = [format_imports([*imports, *setup, *code])]
    header_parts += ("\n".join(writer.write_block(block)) for block in (imports, setup))
    literals = {item.detail for item in ir.iterate_expressions(code) if item.is_literal}
    return Translation(
        "\n\n".join(filter(None, header_parts)),
        blocks,
        texts,
        "\n".join(writer.write_block(_build_footer(facts, plan, code))),
        delegated_indices,
        reasons,
        {name: content for name, content in lowered.data_files.items() if name in literals},
        lowered.r_fit_indices,
        tuple(dict.fromkeys([*packages, *_list_named_packages([*setup, *code])])),
    )


def _format_omitted_statement(facts: ProgramFacts, index: int, reason: str) -> list[str]:
    statement = facts.program.statements[index]
    if _is_required(facts, index):
        return format_untranslated(statement, reason)
    return [f"# {line}" for line in statement.source.splitlines()]


def _build_footer(facts: ProgramFacts, plan: Plan, code: Block) -> Block:
    """Return the statements that show the figures."""
    names = {item.detail for item in ir.iterate_expressions(code) if item.is_name}
    owners = ["graphics"] if "graphics" in names else []
    if plan.has_r_figures and has_delegation(code):
        owners.append(facts.session_name)
    return [ir.build_evaluation(ir.build_call(f"{owner}.show")) for owner in owners]


def _needs_knitr_state(facts: ProgramFacts, code: Block) -> bool:
    """Return whether delegated code may ask knitr for the format of the document."""
    is_document = any(item.chunk_index is not None for item in facts.program.statements)
    return is_document and any(map(_KNITR_USE.search, _list_delegated_code(code)))


def _is_required(facts: ProgramFacts, index: int) -> bool:
    """A port needs no translation of an exercise, or of a chunk that demonstrates an error."""
    return _may_run(facts, index) and not facts.trace.statements[index].is_error_expected


def _may_run(facts: ProgramFacts, index: int) -> bool:
    trace = facts.trace.statements[index]
    return trace.has_run or bool(trace.error_message or facts.program.statements[index].condition)


def _remove_unused_loads(blocks: Sequence[Block]) -> list[Block]:
    """Remove each load of a data set or attached column that the port never reads."""
    code = [statement for block in blocks for statement in block]
    others = (statement for statement in code if statement.action is not Action.LOAD)
    read_names = (item.detail for item in ir.iterate_expressions(others) if item.is_name)
    names = {name for name in read_names if not isinstance(name, ir.ColumnName)}
    for statement in reversed(code):
        if statement.action is Action.LOAD and statement.expressions[0].detail in names:
            names |= {
                item.detail for item in statement.expressions[1].iterate_tree() if item.is_name
            }
    return [
        [s for s in block if s.action is not Action.LOAD or s.expressions[0].detail in names]
        for block in blocks
    ]


def _list_delegated_code(code: Block) -> list[str]:
    expressions = ir.iterate_expressions(code)
    return [item.detail.code for item in expressions if item.operation is Operation.DELEGATION]


def _list_named_packages(code: Block) -> list[str]:
    matches = (match for text in _list_delegated_code(code) for match in _QUALIFIER.finditer(text))
    return [match[1] or match[2] for match in matches]


def _list_attached_packages(facts: ProgramFacts, code: Block) -> list[str]:
    """Omit the packages from which the script takes only data sets, which Python then holds."""
    trace = facts.trace
    packages = [name for item in trace.statements for name in item.attached_packages]
    if any(re.search(r"\b(data|get|eval|source)\(", text) for text in _list_delegated_code(code)):
        return list(dict.fromkeys(packages))
    providers = {data.package for item in trace.statements for data in item.data_sets.values()}
    omitted = providers.intersection(trace.passive_packages) - {*trace.function_packages.values()}
    return [name for name in dict.fromkeys(packages) if name not in omitted]


def _build_session(facts: ProgramFacts, first_index: int, packages: list[str]) -> ir.Statement:
    """`first_index` is that of the first delegated statement."""
    traces = facts.trace.statements
    options = {
        keyword: getattr(value, "value", None)
        for statement, trace in zip(facts.program.statements[:first_index], traces, strict=False)
        for call in iterate_calls(statement.node)
        if trace.has_run and is_initial_setting(statement.node, call)
        for keyword, value in list_arguments(call)
    }
    arguments = {
        "packages": ir.build_list(packages),
        "options": ir.build_dict(options),
    }
    session = ir.build_call(
        "interop.RSession", **{k: v for k, v in arguments.items() if v.operands}
    )
    return ir.build_assignment(ir.build_name(facts.session_name), session)


def _omit_delegated_statements(
    facts: ProgramFacts, blocks: Sequence[Block], reasons: dict[int, str]
) -> dict[int, str]:
    """Add the statements that need R, and those that need their variables, figures or draws."""
    reasons, traces = dict(reasons), facts.trace.statements
    lost_lines: dict[str, int] = {}
    pages = {index: f"the figure {page[0]}" for page in list_pages(traces) for index in page}
    for index, statement in enumerate(facts.program.statements):
        trace: StatementTrace = traces[index]
        effects = [pages[index]] if index in pages else []
        effects += ["the random numbers"] * trace.has_random_draws
        needed = [*facts.effects.list_reachable_names(statement.node), *effects]
        if is_call(statement.node, "set.seed"):
            lost_lines.pop("the random numbers", None)
        if lost := next((name for name in needed if name in lost_lines), None):
            subject = "the figure" if lost.startswith("the figure ") else lost
            reasons.setdefault(index, f"it needs {subject} from line {lost_lines[lost]}")
        elif has_delegation(blocks[index]):
            reasons.setdefault(index, "it needs R")
        loads = (s.expressions[0].detail for s in blocks[index] if s.action is Action.LOAD)
        changed = [*trace.variables, *list_assigned_names(statement.node), *loads, *effects]
        for name in [*changed, *trace.attached_names]:
            if index in reasons and not trace.error_message:
                lost_lines[name] = statement.first_line
            else:
                lost_lines.pop(name, None)
    return reasons
