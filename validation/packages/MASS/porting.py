"""The translation of R's MASS package."""

from pysml._rlang.syntax import Call

from ...porting.analysis.types import Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.expressions import lower_helper_call
from ...porting.lowering.objects import (
    COUNT,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBERS,
    OBJECT_CLASSES,
    Arguments,
    ObjectClass,
    ResultRule,
)
from ...porting.lowering.registry import RULES, SPECIAL_FORMS, CallSite, register
from ...porting.lowering.rules.models import register_function
from ...porting.lowering.sizes import infer_size
from ..stats.porting import infer_step_type


@register(SPECIAL_FORMS, "MASS::mvrnorm MASS::ginv")
def lower_mass_call(context: Context, node: Call) -> Expression:
    name = node.function.rpartition(":")[2]
    return lower_helper_call(context, node, f"MASS::{name}", f"mass.{name}")


@register(RULES, "MASS::mvrnorm")
def lower_mvrnorm(site: CallSite) -> Expression:
    """One draw is a vector, and names come from `mu` or `Sigma`."""
    count, mean, covariance = map(site.arguments.get, ("n", "mu", "Sigma"))
    if not (count and mean and covariance and count.type.low > 1) or (
        mean.type.form,
        covariance.type.form,
    ) != (Form.ARRAY, Form.MATRIX):
        return site.call_helper()
    length = infer_size(site.context, count)
    return site.call_helper(
        make_type(
            Form.MATRIX,
            "double",
            mean.type.is_nullable,
            is_finite=True,
            length=length,
            width=mean.type.length,
        )
    )


def _validate_method(arguments: Arguments, *methods: str) -> None:
    prefix = arguments["method"].type.constant if "method" in arguments else methods[0]
    if not (isinstance(prefix, str) and any(name.startswith(prefix) for name in methods)):
        raise Unsupported(f"pysml has only the method {' or '.join(methods)}")


def _build_fit_rule(r_class: str) -> ResultRule:
    def infer_fit(first: ValueType, arguments: Arguments) -> ValueType:
        _validate_method(arguments, "moment", "mle")
        is_validated = arguments["CV"].type.constant if "CV" in arguments else False
        if not isinstance(is_validated, bool):
            raise Unsupported("the form of the result is not constant")
        return make_object_type("discriminant classes" if is_validated else r_class)

    return infer_fit


def _build_prediction_rule(r_class: str) -> ResultRule:
    def infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
        _validate_method(arguments, "plug-in")
        return make_object_type(r_class)

    return infer_prediction


register_function("MASS::stepAIC", "mass.stepAIC", infer_step_type)
register_function("MASS::lda", "mass.lda", _build_fit_rule("lda"))
register_function("MASS::qda", "mass.qda", _build_fit_rule("qda"))

_CLASSIFICATION_FIELDS = {
    "class": make_type(Form.ARRAY, "factor"),
    "posterior": NAMED_NUMBER_MATRIX,
}
_MODEL_FIELDS = {
    "prior": NAMED_NUMBERS,
    "counts": make_type(Form.SERIES, "integer", False, has_names=True),
    "means": NAMED_NUMBER_MATRIX,
    "lev": make_type(Form.ARRAY, "character", False),
    "N": COUNT,
}
OBJECT_CLASSES |= {
    "lda": ObjectClass(
        "mass.LDA",
        _MODEL_FIELDS | {"scaling": NAMED_NUMBER_MATRIX, "svd": NUMBERS},
        {"predict": _build_prediction_rule("lda prediction"), "coef": NAMED_NUMBER_MATRIX},
        lambda name: True,
    ),
    "qda": ObjectClass(
        "mass.QDA",
        _MODEL_FIELDS | {"ldet": NUMBERS},
        {"predict": _build_prediction_rule("discriminant classes")},
        lambda name: True,
    ),
    "discriminant classes": ObjectClass(fields=_CLASSIFICATION_FIELDS),
    "lda prediction": ObjectClass(fields=_CLASSIFICATION_FIELDS | {"x": NAMED_NUMBER_MATRIX}),
}
