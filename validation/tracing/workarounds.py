"""Selection of the rewrites that may avoid an R defect in a given fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pysml._core.deviations import Deviation

from ..core.case import ComparisonContext, Workaround
from ..core.defect import Defect, Rewrite, Stage, list_defects
from ..core.fit_call import FitCall
from ..core.package_spec import get_spec
from .traced_fit import TracedFit

_FACTOR_TEMPLATE = "train[] <- lapply(train, function(v) if (is.logical(v)) factor(v) else v)\n{}"
# A traced fit's text columns are factors already.
_UNSUPPORTED_TYPE = Defect(
    None,
    "R raises an error, but fits the call as shown here, with text and logicals as factors.",
    "",
    rewrites=[
        Rewrite(
            lambda call: call.wrap_code(_FACTOR_TEMPLATE) if "train" in call.variables else call,
            Stage.ALTERNATIVE,
            lambda context: not context.r,
        )
    ],
)


@dataclass(frozen=True)
class RewrittenCall:
    """A call for R, and the descriptions of the defects that it avoids."""

    call: FitCall
    descriptions: tuple[str, ...] = ()

    def apply_rewrite(self, defect: Defect, rewrite: Rewrite) -> "RewrittenCall | None":
        """Return the call after `rewrite`, or None if that does not apply."""
        if (call := rewrite.transform(self.call)) is None:
            return None
        descriptions = tuple(dict.fromkeys([*self.descriptions, defect.description]))
        return RewrittenCall(call, descriptions)

    def to_workaround(self) -> Workaround:
        """Return the form that the report shows."""
        return Workaround(" ".join(self.descriptions), self.call.to_code())


def iterate_rewritten_calls(
    fit: TracedFit, context: ComparisonContext | None
) -> Iterator[RewrittenCall]:
    """Yield the call after all equivalent rewrites, and then after each alternative as well."""
    rewritten = _apply_equivalent_rewrites(fit, context)
    if rewritten.descriptions:
        yield rewritten
    for defect, rewrite in _list_rewrites(fit, Stage.ALTERNATIVE):
        is_applicable = rewrite.predicate is None or (context and _has_defect(rewrite, context))
        if is_applicable and (alternative := rewritten.apply_rewrite(defect, rewrite)):
            yield alternative


def iterate_crash_workarounds(fit: TracedFit) -> Iterator[RewrittenCall]:
    """Yield the calls that may avoid a crash of the R process."""
    for defect, rewrite in _list_rewrites(fit, Stage.AFTER_CRASH):
        candidates = [_apply_equivalent_rewrites(fit, None), *iterate_rewritten_calls(fit, None)]
        yield from filter(None, (item.apply_rewrite(defect, rewrite) for item in candidates))


def iterate_corrected_defaults(
    fit: TracedFit,
    context: ComparisonContext,
    deviations: Sequence[Deviation],
    remark: str,
    reason: str,
) -> Iterator[RewrittenCall]:
    """Yield the R calls that may be the reference for pysml's default, given its `deviations`.

    `remark` describes the deviation, and `reason` also describes the fit's other defects.
    """
    original = RewrittenCall(fit.to_fit_call())
    for defect, rewrite in _list_rewrites(fit, Stage.CORRECTED_DEFAULT):
        names = {name for arguments in defect.r_arguments.values() for name in arguments}
        if rewrite.is_complete:
            if not fit.added_arguments and (call := rewrite.transform(original.call)):
                yield RewrittenCall(call, (reason,))
                return
        elif all(names & deviation.arguments.keys() for deviation in deviations):
            for item in (original, *iterate_rewritten_calls(fit, context)):
                if call := rewrite.transform(item.call):
                    yield RewrittenCall(call, (remark, *item.descriptions))


def _apply_equivalent_rewrites(fit: TracedFit, context: ComparisonContext | None) -> RewrittenCall:
    rewritten = RewrittenCall(fit.to_fit_call())
    for defect, rewrite in _list_rewrites(fit, Stage.EQUIVALENT):
        if context is None or _has_defect(rewrite, context):
            rewritten = rewritten.apply_rewrite(defect, rewrite) or rewritten
    return rewritten


def _has_defect(rewrite: Rewrite, context: ComparisonContext) -> bool:
    try:
        return rewrite.predicate is None or rewrite.predicate(context)
    except (LookupError, TypeError, ValueError):
        return False  # pysml's result is malformed, which no defect of R explains.


def _list_rewrites(fit: TracedFit, stage: Stage) -> list[tuple[Defect, Rewrite]]:
    defects = [_UNSUPPORTED_TYPE, *list_defects(get_spec(fit.adapter.package))]
    return [(d, rewrite) for d in defects for rewrite in d.rewrites if rewrite.stage is stage]
