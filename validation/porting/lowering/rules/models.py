"""Fitting functions, and the generic functions of fitted models."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Name, Node, deparse

from ... import ir
from ...analysis.scopes import DOTS, is_call
from ...analysis.types import NATIVE, Form, ValueType, make_object_type
from ...ir import Expression
from ..context import Context
from ..conversions import unwrap_fit
from ..delegation import pair_with_r_fit
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..formulas import lower_formula
from ..interface_calls import InterfaceCall, build_call_node, infer_rows, lower_interface_call
from ..objects import (
    COUNT,
    FLAG,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    ROWS,
    Arguments,
    ObjectClass,
    ResultRule,
    bind_rows,
    convert_class_labels,
    make_row_type,
    narrow_to_model,
    tag_matrix,
)
from ..registry import SPECIAL_FORMS, list_arguments, match_call, register

FORMULA = ValueType(Form.FORMULA)
_GENERIC_NAMES = {"coefficients": "coef", "fitted.values": "fitted", "resid": "residuals"}
_FUNCTION_GENERICS = ("coef", "fitted", "residuals")
# These change the design matrix or the rows of every later fit.
_MODEL_OPTIONS = {"contrasts", "na.action"}
# R's methods use these arguments, which pysml's lack. They ignore any other unknown argument.
_EFFECTIVE_ARGUMENTS = (
    *("na.action", "scale", "df", "pred.var", "weights", "rankdeficient", "tol", "dispersion"),
    *("terms", "exclude", "unconditional", "iterms.type", "correlation", "freq"),
)
REGRESSION_FIELDS = {
    "coefficients": NAMED_NUMBERS,
    **dict.fromkeys(("fitted.values", "residuals", "linear.predictors", "y"), make_row_type()),
    **dict.fromkeys(("deviance", "null.deviance", "aic", "df.residual"), NUMBER),
    **dict.fromkeys(("rank", "df.null"), COUNT),
    "converged": FLAG,
}


def register_function(
    key: str,
    path: str,
    result: ResultRule,
    is_ignored: Callable[[str], bool] = lambda keyword: False,
    rewrite: Callable[[Context, Call], Call] = lambda context, node: node,
) -> None:
    """Translate the R function `key` to the function `path` in `pysml.r`.

    `rewrite` converts the arguments that pysml spells in another way.
    """

    def lower_call(context: Context, node: Call) -> Expression:
        if not _MODEL_OPTIONS.isdisjoint(context.facts.option_names):
            raise Unsupported("the script sets R's options for models")
        call = lower_interface_call(context, rewrite(context, node), path, is_ignored)
        if any(value.type.form is Form.FOREIGN for _, value in call.pairs[:1]):
            raise Unsupported("the first argument may be an R object")
        result_type = _infer_result_type(context, call, result)
        if result_type.form is Form.OBJECT:
            arrays = (v for v in call.arguments.values() if v.type.form is not Form.FRAME)
            context.mark_shared(frozenset(name for value in arrays for name in value.aliases))
        return tag_matrix(ir.build_general_call(path, call.pairs).with_type(result_type))

    SPECIAL_FORMS[key] = lower_call


def _infer_result_type(context: Context, call: InterfaceCall, result: ResultRule) -> ValueType:
    types = (value.type for _, value in call.pairs)
    first = next((item for item in types if item.form is not Form.FUNCTION), NATIVE)
    declared = result(first, call.arguments) if callable(result) else result
    rows = call.model_input.rows if call.model_input else infer_rows(first)
    if "subset" in call.arguments:
        rows = rows.make_nullable()
    if declared.form is not Form.OBJECT:
        return bind_rows(context, declared, first if first.form is Form.OBJECT else rows)
    return _attach_rows(declared, rows).update(item=_infer_response_type(call))


def _attach_rows(model: ValueType, rows: ValueType) -> ValueType:
    return model.update(length=rows.length, index=rows.index, is_nullable=rows.is_nullable)


def _infer_response_type(call: InterfaceCall) -> ValueType | None:
    """With the argument `type`, a model may predict other values than its response has."""
    if call.model_input:
        response, is_computed = call.model_input.response, call.model_input.is_response_computed
    else:
        is_computed = False
        response = call.arguments["y"].type if "y" in call.arguments else None
    if response is None or "type" in call.arguments:
        return None
    has_text_labels = response.element in ("factor", "character") and not is_computed
    return ValueType(Form.SERIES, response.element, has_text_labels=has_text_labels)


def lower_method_call(
    context: Context, node: Call, generic: str, owner: Expression, arguments: list[tuple[str, Node]]
) -> Expression:
    """Lower the `generic` of the pysml object `owner`."""
    object_class = OBJECT_CLASSES.get(owner.type.r_class, ObjectClass())
    if generic not in object_class.methods:
        raise Unsupported(f"pysml has no {generic} for {owner.type.r_class}")
    if generic in _FUNCTION_GENERICS:
        pairs = [
            (to_python_name(key) if key else "", context.lower(item)) for key, item in arguments
        ]
        values, call = dict(pairs), ir.build_general_call(generic, [("", owner), *pairs])
    else:
        path = f"{object_class.path}.{generic}"
        lowered = lower_interface_call(
            context, build_call_node(generic, arguments), path, object_class.ignores_argument
        )
        values = lowered.arguments
        call = ir.build_general_call(ir.build_attribute(owner, generic), lowered.pairs)
    if converter := object_class.converters.get(generic):
        call = converter(context, call, values)
    rule = object_class.methods[generic]
    result_type = rule(owner.type, values) if callable(rule) else rule
    rows = infer_rows(values["newdata"].type) if "newdata" in values else owner.type
    if result_type.form is Form.OBJECT:
        parts = {name: bind_rows(context, part, rows) for name, part in result_type.parts.items()}
        result_type = _attach_rows(result_type, rows).update(parts=parts)
        result_type = result_type.update(item=result_type.item or owner.type.item)
        value = unwrap_fit(pair_with_r_fit(context, node, call.with_type(result_type)))
        return convert_class_labels(value, owner.type.item)
    bound_type = bind_rows(context, result_type, rows)
    # A prediction is NA for an incomplete row, except that `svm` omits the row.
    keeps_rows = generic == "predict" and owner.type.r_class != "svm" and "newdata" in values
    if keeps_rows and result_type.length:
        index = rows.index if bound_type.form is Form.SERIES else None
        bound_type = bound_type.update(length=rows.length, index=index)
    return convert_class_labels(tag_matrix(call.with_type(bound_type)), owner.type.item)


def split_receiver(node: Call) -> tuple[Node, list[tuple[str, Node]]]:
    """Return the object on which a generic function dispatches, and the other arguments."""
    arguments = list_arguments(node)
    keywords = [keyword for keyword, _ in arguments]
    keyword = next((key for key in ("object", "x", "") if key in keywords), None)
    if keyword is None or arguments[keywords.index(keyword)][1] == Name(DOTS):
        raise Unsupported(f"{node.function} has no object")
    index = keywords.index("" if keyword == "x" and keywords[0] == "" else keyword)
    return arguments[index][1], arguments[:index] + arguments[index + 1 :]


def get_receiver_type(context: Context, node: Call) -> ValueType:
    with context.collect_block():
        return context.lower(split_receiver(node)[0]).type


@register(SPECIAL_FORMS, "predict predict.lm predict.glm")
@register(SPECIAL_FORMS, "coef coefficients fitted fitted.values residuals resid")
@register(SPECIAL_FORMS, "summary Matrix::summary")
def lower_generic(context: Context, node: Call) -> Expression:
    name = node.function.rpartition(":")[2]
    generic = _GENERIC_NAMES.get(name, name.partition(".")[0])
    receiver, arguments = split_receiver(node)
    owner = context.lower(receiver)
    owner = owner if generic == "summary" else narrow_to_model(context, owner)
    if owner.type.form is Form.OBJECT:
        return lower_method_call(context, node, generic, owner, arguments)
    may_be_model = owner.type.form is Form.NATIVE and owner.type.origins
    if generic != "summary" or owner.type.may_hold_handle() or may_be_model:
        raise Unsupported("the object's class is unknown")
    if owner.type.form in (Form.LIST, Form.DICT):
        raise Unsupported("the summary of a list describes R's types")
    return lower_helper_call(context, node, "summary")


@register(SPECIAL_FORMS, "~")
def lower_tilde(context: Context, node: Call) -> Expression:
    return lower_formula(context, node)


@register(SPECIAL_FORMS, "as.formula formula")
def lower_as_formula(context: Context, node: Call) -> Expression:
    (argument,) = match_call(node, "x")[0].values()
    value = context.lower(argument)
    if value.type.form is Form.FORMULA:
        return value
    if value.type.form is Form.OBJECT:
        return ir.build_call("stats.formula", value).with_type(FORMULA)
    if value.type.element != "character":
        raise Unsupported("the argument is no string")
    text = value if value.type.is_scalar else ir.build_call("base.as_scalar", value)
    return replace(text, type=FORMULA, items=None)


@register(SPECIAL_FORMS, "reformulate")
def lower_reformulate(context: Context, node: Call) -> Expression:
    return lower_helper_call(context, node, "reformulate").with_type(FORMULA)


@register(SPECIAL_FORMS, "update")
def lower_update(context: Context, node: Call) -> Expression:
    """Write out the model's own call with the changes, as R does."""
    matched, changes = match_call(node, "object", "formula_", DOTS)
    value = context.lower(matched["object"])
    if value.type.form is Form.FORMULA and "formula_" in matched and not changes:
        new_formula = context.lower(matched["formula_"])
        return ir.build_call("stats.update_formula", value, new_formula).with_type(FORMULA)
    original = _find_model_call(context, value.type)
    if not all(keyword for keyword, _ in changes):
        raise Unsupported("a new argument has no keyword")
    (keyword, formula), *others = list_arguments(original)
    if not (is_call(formula, "~") and is_call(matched.get("formula_", formula), "~")):
        raise Unsupported("the formula is not written out")
    if "formula_" in matched:
        formula = _update_formula(formula, matched["formula_"])
    if "data" in dict(changes) and not all(key for key, _ in others):
        raise Unsupported("the original data has no keyword")
    pairs = [
        (keyword, formula),
        *(pair for pair in others if pair[0] not in dict(changes)),
        *changes,
    ]
    updated = context.synthesize(
        (id(node), "update"), lambda: build_call_node(original.function, pairs)
    )
    result = context.lower(updated)
    return result.with_type(result.type.update(origins=frozenset()))


def _find_model_call(context: Context, model: ValueType) -> Call:
    if model.form is Form.OBJECT and len(model.origins) == 1:
        (origin,) = model.origins
        call = context.facts.synthetic_nodes.get((origin, "update"))
        if isinstance(call := call or context.facts.nodes.get(origin), Call):
            return call
    raise Unsupported("the model's call is unknown")


def _update_formula(old: Call, new: Node) -> Node:
    """A dot in `new` stands for that side of `old`."""
    assert isinstance(new, Call)
    response = (
        _replace_dots(new.arguments[0], old.arguments[0])
        if len(new.arguments) == 2
        else old.arguments[0]
    )
    return Call.from_arguments("~", response, _replace_dots(new.arguments[-1], old.arguments[-1]))


def _replace_dots(node: Node, replacement: Node) -> Node:
    if not isinstance(node, Call):
        return replacement if node == Name(".") else node
    arguments = tuple(_replace_dots(argument, replacement) for argument in node.arguments)
    return Call(node.function, arguments, node.keywords)


def lower_criteria(context: Context, node: Call) -> Expression | None:
    """Lower `AIC(a, b)`, a table that is labeled with the arguments' text."""
    if len(node.arguments) < 2 or any(node.keywords):
        return None
    models = {deparse(argument): context.lower(argument) for argument in node.arguments}
    if any(model.type.form is not Form.OBJECT for model in models.values()):
        raise Unsupported("a model is an R object")
    table = ir.build_call(
        "stats.criteria", ir.build_name(f"stats.{node.function}"), ir.build_dict(models)
    )
    return table.with_type(ValueType(Form.FRAME))


def split_scatter_formula(context: Context, node: Call) -> Call:
    """Replace a first argument `y ~ x` with `x, y`."""
    (_, first), *others = list_arguments(node)
    if not is_call(first, "~") or len(first.arguments) != 2:
        return node
    return build_call_node(
        node.function, [("", first.arguments[1]), ("", first.arguments[0]), *others]
    )


def _infer_regression_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    options = {
        name: arguments[name].type.constant
        for name in ("se_fit", "interval", "type")
        if name in arguments
    }
    if None in options.values():
        raise Unsupported("the form of the prediction is not constant")
    has_terms = str(options.get("type")).startswith(("te", "lp", "it"))
    is_matrix = has_terms or options.get("interval", "none") != "none"
    if options.get("se_fit"):
        return make_object_type("matrix prediction" if is_matrix else "prediction")
    return NAMED_NUMBER_MATRIX.update(length=ROWS) if is_matrix else make_row_type()


def _is_ignored_by_predict(keyword: str) -> bool:
    return not any(name.startswith(keyword) for name in _EFFECTIVE_ARGUMENTS)


def describe_regression(
    path: str, summary_class: str, fields: Mapping[str, ValueType]
) -> ObjectClass:
    """Return the description of a class with the methods of `lm`."""
    methods: dict[str, ResultRule] = {
        "predict": _infer_regression_prediction,
        "summary": make_object_type(summary_class),
        "coef": NAMED_NUMBERS,
        **dict.fromkeys(("fitted", "residuals"), make_row_type()),
    }
    return ObjectClass(path, fields, methods, _is_ignored_by_predict)


OBJECT_CLASSES |= {
    "curve": ObjectClass(fields=dict.fromkeys(("x", "y"), NUMBERS)),
    "prediction": ObjectClass(
        fields={
            **dict.fromkeys(("fit", "se.fit"), make_row_type().make_nullable()),
            **dict.fromkeys(("df", "residual.scale"), NUMBER),
        }
    ),
    "matrix prediction": ObjectClass(fields={"fit": NAMED_NUMBER_MATRIX}),
}
