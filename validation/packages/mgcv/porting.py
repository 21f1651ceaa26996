"""The translation of R's mgcv package."""

from pysml._rlang.syntax import Call

from ...porting import ir
from ...porting.analysis.types import NULL, ValueType, make_object_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import lower_interface_call
from ...porting.lowering.objects import (
    COUNT,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    TABLE,
    TEXT,
    Arguments,
    ObjectClass,
)
from ...porting.lowering.registry import SPECIAL_FORMS, register
from ...porting.lowering.rules.graphics import lower_plot_method
from ...porting.lowering.rules.models import (
    REGRESSION_FIELDS,
    describe_regression,
    lower_generic,
    register_function,
)


def _infer_concurvity(model: ValueType, arguments: Arguments) -> ValueType:
    is_full = "full" not in arguments or arguments["full"].type.constant is True
    return NAMED_NUMBER_MATRIX if is_full else make_object_type("concurvity")


def _build_drawing(context: Context, node: Call, path: str, axes: Expression) -> Expression:
    call = lower_interface_call(context, node, path, lambda name: True)
    if call.pairs[0][1].type.r_class != "gam":
        raise Unsupported("the model is not pysml's")
    return ir.build_general_call(path, [*call.pairs, ("ax", axes)])


@register(SPECIAL_FORMS, "mgcv::vis.gam")
def lower_vis_gam(context: Context, node: Call) -> Expression:
    return _build_drawing(context, node, "mgcv.vis_gam", ir.build_call("graphics.panel")).with_type(
        NULL
    )


@register(SPECIAL_FORMS, "mgcv::gam.check")
def lower_gam_check(context: Context, node: Call) -> Expression:
    axes = ir.build_call("graphics.panels", 4, together=True)
    return ir.build_call("print", _build_drawing(context, node, "mgcv.gam_check", axes)).with_type(
        NULL
    )


register_function("mgcv::gam", "mgcv.gam", make_object_type("gam"), lambda name: name == "trace")
register_function("mgcv::gam.control", "mgcv.gam_control", make_object_type("control"))
register_function("mgcv::gamSim", "mgcv.gamSim", TABLE)
register_function("mgcv::k.check", "mgcv.k_check", NAMED_NUMBER_MATRIX)
register_function("mgcv::concurvity", "mgcv.concurvity", _infer_concurvity)
SPECIAL_FORMS["mgcv::predict.gam"] = lower_generic
SPECIAL_FORMS["mgcv::plot.gam"] = lower_plot_method
OBJECT_CLASSES |= {
    "gam": describe_regression(
        "mgcv.GAM",
        "summary.gam",
        {
            **REGRESSION_FIELDS,
            **dict.fromkeys(("edf", "edf1", "sp"), NAMED_NUMBERS),
            **dict.fromkeys(("gcv.ubre", "sig2", "scale"), NUMBER),
            **dict.fromkeys(("Vp", "Ve"), NAMED_NUMBER_MATRIX),
            "method": TEXT,
        },
    ),
    "summary.gam": ObjectClass(
        fields={
            **dict.fromkeys(("p.table", "s.table"), NAMED_NUMBER_MATRIX),
            **dict.fromkeys(("r.sq", "dev.expl", "scale", "sp.criterion", "residual.df"), NUMBER),
            **dict.fromkeys(("edf", "s.pv"), NUMBERS),
            **dict.fromkeys(("p.coeff", "p.pv", "p.t", "se"), NAMED_NUMBERS),
            "n": COUNT,
        }
    ),
    "concurvity": ObjectClass(
        fields=dict.fromkeys(("worst", "observed", "estimate"), NAMED_NUMBER_MATRIX)
    ),
}
