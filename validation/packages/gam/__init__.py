"""R's gam package: additive models by backfitting."""

from pysml._rlang.syntax import Call, Constant, Node

from ...core.package_spec import PackageSpec, PortingSpec
from .tolerances import BACKFITTING


def _has_backfitting_term(node: Node) -> bool:
    """Return whether `node` contains `lo`, or an `s` with df or spar, which mgcv does not have."""
    if not isinstance(node, Call):
        return False
    pairs = zip(node.keywords, node.arguments, strict=True)
    has_df = any(k in ("df", "spar") or (not k and isinstance(v, Constant)) for k, v in pairs)
    is_smoother = node.function == "lo" or (node.function == "s" and has_df)
    return is_smoother or any(map(_has_backfitting_term, node.arguments))


SPEC = PackageSpec(
    "gam",
    position=80,
    fit_functions=("gam",),
    matches_call=_has_backfitting_term,
    porting=PortingSpec(
        drawing_functions=("plot.Gam",),
        compared_fields={
            "Gam": ("fitted.values", "deviance"),
            "summary.Gam": ("deviance", "aic", "anova", "parametric.anova"),
        },
        downstream_tolerances={"Gam": BACKFITTING},
        corrected_functions={"summary.Gam": "summarize_gam_with_upper_tails"},
    ),
)
