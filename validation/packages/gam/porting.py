"""The translation of R's gam package."""

from pysml._rlang.syntax import Call

from ...porting.analysis.types import make_object_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.interface_calls import build_call_node
from ...porting.lowering.objects import (
    NAMED_NUMBER_MATRIX,
    NUMBER,
    OBJECT_CLASSES,
    TABLE,
    ObjectClass,
)
from ...porting.lowering.registry import SPECIAL_FORMS, list_arguments, register
from ...porting.lowering.rules.graphics import build_graphics_call
from ...porting.lowering.rules.models import (
    REGRESSION_FIELDS,
    describe_regression,
    register_function,
)


def _drop_contrasts(context: Context, node: Call) -> Call:
    if "contrasts" in node.keywords:
        context.emit_comment("R's gam ignores its contrasts argument.")
    return build_call_node(node.function, [p for p in list_arguments(node) if p[0] != "contrasts"])


@register(SPECIAL_FORMS, "gam::plot.Gam")
def lower_plot(context: Context, node: Call) -> Expression:
    return build_graphics_call(context, node, "plot_terms")


register_function(
    "gam::gam", "gam.gam", make_object_type("Gam"), lambda name: name == "trace", _drop_contrasts
)
register_function("gam::gam.control", "gam.gam_control", make_object_type("control"))
OBJECT_CLASSES |= {
    "Gam": describe_regression(
        "gam.Gam", "summary.Gam", REGRESSION_FIELDS | {"smooth": NAMED_NUMBER_MATRIX}
    ),
    "summary.Gam": ObjectClass(
        fields={
            **dict.fromkeys(("aic", "deviance", "null.deviance", "dispersion"), NUMBER),
            **dict.fromkeys(("anova", "parametric.anova"), TABLE),
        }
    ),
}
