"""The tables and figures of a case, against R's result and against the independent reference."""

from dataclasses import replace

from ..core.case import ComparisonContext
from ..core.report_blocks import Block, Picture, Table
from ..core.verdict import CaseResult, Verdict


def build_case_blocks(result: CaseResult) -> list[Block]:
    """Return the adapter's blocks. The reference replaces a result that R lacks."""
    context, independent = result.context, result.independent
    if context is None:
        return []
    problems: list[str] = []
    blocks = _try_building(result, context, problems) if context.r else []
    if independent and independent.quantities:
        substituted = replace(context, r=independent.quantities, r_label="reference")
        candidates = _try_building(result, substituted, problems)
        # Beside R's own blocks, the evidence table already has the reference's numbers.
        blocks += [
            _label_as_reference(block)
            for block in candidates
            if not blocks or isinstance(block, Picture)
        ]
    if problems and not blocks:
        return [Table("Side by side", [], [], f"The two results cannot be aligned: {problems[0]}")]
    return blocks


def _try_building(
    result: CaseResult, context: ComparisonContext, problems: list[str]
) -> list[Block]:
    try:
        return list(result.case.adapter.build_report(context))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        if result.verdict is Verdict.MATCH:
            raise
        # A side may lack a quantity or have another shape, which the comparisons report.
        problems.append(str(error))
        return []


def _label_as_reference(block: Block) -> Block:
    title = f"{block.title}, against the reference"
    if isinstance(block, Table):
        header = ["reference" if name == "R" else name for name in block.header]
        return replace(block, title=title, header=header)
    return replace(block, title=title)
