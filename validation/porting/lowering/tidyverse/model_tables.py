"""broom's tables of models and tests."""

from collections.abc import Iterable

from pysml._rlang.syntax import Call

from ...analysis.scopes import is_call, iterate_calls
from ...analysis.types import UNGROUPED, Form, Size, ValueType, make_type
from ...ir import Expression, build_general_call
from ..context import Context
from ..errors import Unsupported
from ..objects import narrow_to_model
from ..registry import SPECIAL_FORMS, list_parameters, match_call, register
from .calls import get_function_name
from .vector_calls import make_tibble_type

_TEST_COLUMNS = {
    "t test": ("estimate", "statistic", "p.value", "parameter", "conf.low", "conf.high"),
    "correlation test": ("estimate", "statistic", "p.value", "parameter"),
    "chi-squared test": ("statistic", "p.value", "parameter"),
}
_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
_CRITERIA = ("logLik", "AIC", "BIC", "deviance", "df.residual", "nobs")
_FIT_COLUMNS = {
    "lm": ("r.squared", "adj.r.squared", "sigma", "statistic", "p.value", "df", *_CRITERIA),
    "glm": ("null.deviance", "df.null", *_CRITERIA),
}
_DIAGNOSTICS = (".resid", ".hat", ".sigma", ".cooksd", ".std.resid")
# R's model frame has a matrix column for these, which a DataFrame cannot hold.
_MATRIX_FUNCTIONS = ("poly", "bs", "ns", "scale", "cbind")
_NUMBERS = make_type(Form.SERIES, "numeric")
_TEXTS = make_type(Form.SERIES, "character", False)
_Arguments = dict[str, Expression]


def _list_keys(name: str) -> str:
    """Several packages export the generic functions of the package generics."""
    return " ".join(
        f"{package}::{name}"
        for package in ("broom", "generics", "parsnip", "recipes", "rsample", "yardstick")
    )


def _lower_arguments(context: Context, node: Call) -> tuple[Expression, _Arguments]:
    """Return the call without its type, and the arguments."""
    function = f"broom.{get_function_name(node)}"
    matched, _ = match_call(node, *list_parameters(function))
    arguments = {name: context.lower(item) for name, item in matched.items()}
    if "x" not in arguments:
        raise Unsupported("there is no model")
    arguments["x"] = narrow_to_model(context, arguments["x"])
    if arguments["x"].type.form is not Form.OBJECT:
        raise Unsupported("the model's class is unknown")
    options = [(name, value) for name, value in arguments.items() if name != "x"]
    return build_general_call(function, [("", arguments["x"]), *options]), arguments


def _get_flag(arguments: _Arguments, name: str) -> bool:
    value = arguments[name].type.constant if name in arguments else False
    if not isinstance(value, bool):
        raise Unsupported(f"the columns depend on {name}")
    return value


def _make_open_type(context: Context, parts: dict[str, ValueType]) -> ValueType:
    """Return the type of a tibble that has the columns `parts`, and maybe others."""
    return make_tibble_type(context, parts).update(is_complete=False, width=None)


def _make_row_type(table: ValueType) -> ValueType:
    return table.update(length=Size.from_constant(1), index=Size.from_constant(1))


def _list_number_parts(names: Iterable[str]) -> dict[str, ValueType]:
    return dict.fromkeys(names, _NUMBERS)


def _infer_test_type(context: Context, arguments: _Arguments) -> ValueType:
    if len(arguments) > 1 or (names := _TEST_COLUMNS.get(arguments["x"].type.r_class)) is None:
        raise Unsupported("the class or an argument is not covered")
    return _make_row_type(_make_open_type(context, _list_number_parts(names) | {"method": _TEXTS}))


@register(SPECIAL_FORMS, _list_keys("tidy"))
def lower_tidy(context: Context, node: Call) -> Expression:
    call, arguments = _lower_arguments(context, node)
    r_class, names = arguments["x"].type.r_class, list(_COEFFICIENT_COLUMNS)
    if r_class not in ("lm", "glm", "gam", "summary.lm"):
        return call.with_type(_infer_test_type(context, arguments))
    if r_class == "gam" and not _get_flag(arguments, "parametric"):
        names[:2] = "edf", "ref.df"
    if r_class in ("gam", "summary.lm") and "exponentiate" in arguments:
        raise Unsupported("R's method does not exponentiate every table")
    if _get_flag(arguments, "conf_int"):
        if r_class != "lm":
            raise Unsupported("only lm has native confidence intervals")
        names += "conf.low", "conf.high"
    return call.with_type(make_tibble_type(context, {"term": _TEXTS} | _list_number_parts(names)))


@register(SPECIAL_FORMS, _list_keys("glance"))
def lower_glance(context: Context, node: Call) -> Expression:
    call, arguments = _lower_arguments(context, node)
    if (names := _FIT_COLUMNS.get(arguments["x"].type.r_class)) is None:
        return call.with_type(_infer_test_type(context, arguments))
    return call.with_type(_make_row_type(make_tibble_type(context, _list_number_parts(names))))


@register(SPECIAL_FORMS, _list_keys("augment"))
def lower_augment(context: Context, node: Call) -> Expression:
    """The column `.rownames` depends on the data, so the type is never complete."""
    call, arguments = _lower_arguments(context, node)
    model, rows = arguments["x"].type, arguments.get("newdata") or arguments.get("data")
    if model.r_class not in ("lm", "glm", "loess"):
        raise Unsupported("the class is not covered")
    if rows and (rows.type.may_hold_handle() or rows.type.grouping != UNGROUPED):
        raise Unsupported("the data may be an R object, or have groups")
    if rows is None and not _has_vector_variables(context, model):
        raise Unsupported("a variable of the model may be a matrix")
    names = [".fitted", *[".se.fit"] * _get_flag(arguments, "se_fit")]
    if "newdata" not in arguments:
        names += _DIAGNOSTICS[: 1 if model.r_class == "loess" else None]
    parts = dict(rows.type.parts) if rows and rows.type.form is Form.FRAME else {}
    parts.pop(".resid", None)
    return call.with_type(_make_open_type(context, parts | _list_number_parts(names)))


def _has_vector_variables(context: Context, model: ValueType) -> bool:
    """Return whether pysml can rebuild R's model frame for each call that fits `model`."""
    extra_columns = {"offset", "weights"} if model.r_class == "loess" else {"offset"}
    for origin in map(context.facts.nodes.get, model.origins):
        if not isinstance(origin, Call) or not extra_columns.isdisjoint(origin.keywords):
            return False
        formulas = [argument for argument in origin.arguments if is_call(argument, "~")]
        names = (call.function for formula in formulas for call in iterate_calls(formula))
        if not formulas or any(name.rpartition(":")[2] in _MATRIX_FUNCTIONS for name in names):
            return False
    return True
