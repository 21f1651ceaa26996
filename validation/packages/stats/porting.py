"""The translation of the models in R's stats package."""

from pysml._rlang.syntax import Call

from ...porting.analysis.scopes import is_call
from ...porting.analysis.types import Form, ValueType, make_object_type
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import build_call_node
from ...porting.lowering.objects import (
    COUNT,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    TABLE,
    Arguments,
    ObjectClass,
    make_row_type,
)
from ...porting.lowering.registry import SPECIAL_FORMS, list_arguments
from ...porting.lowering.rules.models import (
    REGRESSION_FIELDS,
    describe_regression,
    lower_criteria,
    register_function,
    split_scatter_formula,
)
from . import CONTRASTS, FAMILIES

_LM_FIT_PARAMETERS = ("method", "singular.ok", "contrasts", "tol")
_CURVE = make_object_type("curve")


def _is_ignored_by_lm(name: str) -> bool:
    return not any(parameter.startswith(name) for parameter in _LM_FIT_PARAMETERS)


def _expand_loess_control(context: Context, node: Call) -> Call:
    pairs = []
    for keyword, argument in list_arguments(node):
        if keyword == "control" and is_call(argument, "loess.control"):
            pairs += [(key or "surface", setting) for key, setting in list_arguments(argument)]
        else:
            pairs.append((keyword, argument))
    return build_call_node(node.function, pairs)


def _infer_loess_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    newdata = arguments.get("newdata")
    if newdata and len(newdata.type.parts) > 1 and newdata.type.index == newdata.type.length:
        raise Unsupported("R returns an array for the result of expand.grid")
    if "se" in arguments and arguments["se"].type.constant is not False:
        return make_object_type("prediction")
    return make_row_type().make_nullable()


def _infer_anova_type(model: ValueType, arguments: Arguments) -> ValueType:
    if model.form is not Form.OBJECT:
        raise Unsupported("the model's class is unknown")
    return (
        make_object_type("anova.gam") if model.r_class == "gam" and len(arguments) == 1 else TABLE
    )


def infer_step_type(model: ValueType, arguments: Arguments) -> ValueType:
    """Return the type of a stepwise selection from `model`."""
    if model.r_class not in ("lm", "glm"):
        raise Unsupported("the model is not linear")
    return make_object_type(model.r_class)


def _register_criterion(name: str) -> None:
    register_function(name, f"stats.{name}", NUMBER)
    lower_one = SPECIAL_FORMS[name]
    SPECIAL_FORMS[name] = lambda context, node: (
        lower_criteria(context, node) or lower_one(context, node)
    )


register_function("lm", "stats.lm", make_object_type("lm"), _is_ignored_by_lm)
register_function(
    "glm", "stats.glm", make_object_type("glm"), lambda name: name in ("x", "y", "model")
)
register_function("loess", "stats.loess", make_object_type("loess"), rewrite=_expand_loess_control)
register_function(
    "smooth.spline",
    "stats.smooth_spline",
    make_object_type("smooth.spline"),
    rewrite=split_scatter_formula,
)
register_function("poly", "stats.poly", NAMED_NUMBER_MATRIX)
register_function("ksmooth", "stats.ksmooth", _CURVE)
register_function("anova", "stats.anova", _infer_anova_type)
register_function("step", "stats.step", infer_step_type)
for _name in ("AIC", "BIC"):
    _register_criterion(_name)
for _names, _result in (
    (FAMILIES, make_object_type("family")),
    (("logLik", "deviance", "sigma", "df.residual"), NUMBER),
    (("nobs",), COUNT),
    (("vcov", "confint", "model.matrix", *CONTRASTS), NAMED_NUMBER_MATRIX),
    (("hatvalues", "rstandard", "rstudent", "cooks.distance"), make_row_type().make_nullable()),
    (("extractAIC",), NUMBERS),
    (("drop1", "add1"), TABLE),
):
    for _name in _names:
        register_function(_name, f"stats.{_name.replace('.', '_')}", _result)

_SUMMARY_FIELDS = {"coefficients": NAMED_NUMBER_MATRIX}
OBJECT_CLASSES |= {
    "lm": describe_regression(
        "stats._linear_models.LM",
        "summary.lm",
        {
            n: REGRESSION_FIELDS[n]
            for n in ("coefficients", "residuals", "fitted.values", "rank", "df.residual")
        },
    ),
    "glm": describe_regression(
        "stats._linear_models.GLM", "summary.glm", REGRESSION_FIELDS | {"iter": COUNT}
    ),
    "summary.lm": ObjectClass(
        fields={
            **_SUMMARY_FIELDS,
            **dict.fromkeys(("r.squared", "adj.r.squared", "sigma"), NUMBER),
            "fstatistic": NAMED_NUMBERS,
            "residuals": make_row_type(),
        },
        methods={"coef": NAMED_NUMBER_MATRIX},
    ),
    "summary.glm": ObjectClass(
        fields={
            **_SUMMARY_FIELDS,
            **dict.fromkeys(("aic", "deviance", "null.deviance", "dispersion"), NUMBER),
            **dict.fromkeys(("df.null", "df.residual", "iter"), COUNT),
        },
        methods={"coef": NAMED_NUMBER_MATRIX},
    ),
    "loess": ObjectClass(
        "stats._loess.Loess",
        {
            **dict.fromkeys(("fitted", "residuals"), make_row_type()),
            **dict.fromkeys(("enp", "s", "trace.hat", "one.delta", "two.delta"), NUMBER),
            "n": COUNT,
            "y": NUMBERS,
        },
        {
            "predict": _infer_loess_prediction,
            "summary": make_object_type("summary.loess"),
            **dict.fromkeys(("fitted", "residuals"), make_row_type()),
        },
        lambda name: not "na.action".startswith(name),
    ),
    "smooth.spline": ObjectClass(
        "stats._smooth_spline.SmoothSpline",
        {
            **dict.fromkeys(("x", "y", "w", "yin", "lev"), NUMBERS),
            **dict.fromkeys(("df", "spar", "lambda", "cv.crit", "pen.crit"), NUMBER),
        },
        {
            "predict": _CURVE,
            **dict.fromkeys(("fitted", "residuals"), make_row_type().update(has_names=False)),
        },
    ),
}
