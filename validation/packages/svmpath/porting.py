"""The translation of R's svmpath package."""

from ...porting import ir
from ...porting.analysis.types import ValueType, make_object_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.objects import (
    COUNTS,
    NUMBER_MATRIX,
    NUMBERS,
    OBJECT_CLASSES,
    TABLE,
    Arguments,
    ObjectClass,
)
from ...porting.lowering.rules.models import (
    register_function,
)


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    if "newx" not in arguments or getattr(arguments.get("type"), "detail", "function") == "alpha":
        raise Unsupported("R returns a list")
    return NUMBER_MATRIX.update(length=arguments["newx"].type.length)


def _convert_to_matrix(
    context: Context, prediction: Expression, arguments: Arguments
) -> Expression:
    """R returns a matrix for a single lambda too."""
    lambdas = arguments.get("lambda_") or arguments.get("lambda")
    if lambdas and lambdas.type.minimum_length > 1:
        return ir.build_call("np.asarray", prediction)
    return ir.build_call("np.column_stack", ir.build_list([prediction]))


register_function("svmpath::svmpath", "svmpath.svmpath", make_object_type("svmpath"))
for _name in ("poly.kernel", "radial.kernel"):
    register_function(f"svmpath::{_name}", f"svmpath.{_name.replace('.', '_')}", NUMBER_MATRIX)
OBJECT_CLASSES["svmpath"] = ObjectClass(
    "svmpath.SVMPathFit",
    {
        **dict.fromkeys(("lambda", "alpha0", "SumEps", "y"), NUMBERS),
        **dict.fromkeys(("Error", "Size.Elbow", "Step"), COUNTS),
        **dict.fromkeys(("alpha", "x"), NUMBER_MATRIX),
    },
    {"predict": _infer_prediction, "summary": TABLE},
    converters={"predict": _convert_to_matrix},
)
