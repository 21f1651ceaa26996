"""The translation of R's boot package."""

from pysml._rlang.syntax import Call, Name, Node

from ...porting import ir
from ...porting.analysis.scopes import DOTS, is_call
from ...porting.analysis.types import NATIVE, Form, Size, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.conversions import shift_integers, to_argument
from ...porting.lowering.definitions import lower_application, lower_callback
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import lower_interface_call
from ...porting.lowering.objects import COUNT, NUMBER, NUMBER_MATRIX, OBJECT_CLASSES, ObjectClass
from ...porting.lowering.registry import SPECIAL_FORMS, check_native, match_call, register
from ...porting.lowering.sizes import get_size

# R's parameters of `boot` that select another kind of bootstrap.
_OTHER_PARAMETERS = ("sim", "stype", "L", "m", "weights", "ran_gen", "mle", "simple")
_PARALLEL_KEYWORDS = ("parallel", "ncpus", "cl")


def _lower_operand(context: Context, node: Node) -> Expression:
    value = context.lower(node)
    check_native([value])
    if value.type.may_hold_handle():
        raise Unsupported("an argument may be an R object")
    return value


def _check_result(result: ValueType) -> None:
    if result.may_hold_handle():
        raise Unsupported("the function may return an R object")


@register(SPECIAL_FORMS, "boot::cv.glm")
def lower_cross_validation(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "data", "glmfit", "cost", "K")
    data, model = _lower_operand(context, matched["data"]), context.lower(matched["glmfit"])
    if model.type.r_class != "glm" and model.type.form is not Form.NATIVE:
        raise Unsupported("the model is not pysml's glm")
    options = {}
    if "cost" in matched:
        responses = make_type(Form.ARRAY, "double", length=context.symbols.create_size(1))
        options["cost"], result = lower_callback(context, matched["cost"], [responses, responses])
        _check_result(result)
    if "K" in matched:
        options["K"] = _lower_operand(context, matched["K"])
    return ir.build_call("boot.cv_glm", data, model, **options).with_type(
        make_object_type("cv.glm")
    )


def _lower_statistic(
    context: Context, function: Node, data: Expression, arguments: list[tuple[str, Node]]
) -> Expression:
    """Return a function of zero-based indices, which calls the script's with R's indices."""
    size = get_size(context, data) if data.type.form is not Form.NATIVE else None
    indices = make_type(Form.ARRAY, "integer", False, low=1, length=size, bound=size)
    (data_name, index_name), result = lower_application(
        context, function, [data.type, indices], arguments
    )
    _check_result(result.type)
    names = [data_name, index_name]
    if not is_call(function, "function"):
        names = [context.names.find_free_name(stem) for stem in ("data", "rows")]
    new_data, rows = map(ir.build_name, names)
    old_indices = ir.build_name(index_name)
    replacements = [
        (ir.build_name(data_name), new_data),
        (old_indices, ir.build_binary("+", rows, 1)),
        (ir.build_binary("-", old_indices, 1), rows),
        (ir.build_call("len", old_indices), ir.build_call("len", rows)),
    ]
    return ir.build_lambda(names, _substitute(result, replacements, index_name))


def _substitute(
    value: Expression, replacements: list[tuple[Expression, Expression]], index_name: str
) -> Expression:
    """Replace the outermost occurrences of each expression."""
    for old, new in replacements:
        if value == old:
            return new
    binds_names = value.operation in (ir.Operation.LAMBDA, ir.Operation.COMPREHENSION)
    if binds_names and index_name in value.detail:
        raise Unsupported("the statistic reuses the name of its indices")
    operands = tuple(_substitute(item, replacements, index_name) for item in value.operands)
    return ir.Expression(value.operation, value.detail, operands)


@register(SPECIAL_FORMS, "boot::boot")
def lower_bootstrap(context: Context, node: Call) -> Expression:
    parameters = (
        "data",
        "statistic",
        "R",
        *_OTHER_PARAMETERS[:2],
        "strata",
        *_OTHER_PARAMETERS[2:],
    )
    matched, dots = match_call(node, *parameters, DOTS)
    if matched.keys() & set(_OTHER_PARAMETERS) or Name(DOTS) in node.arguments:
        raise Unsupported("pysml has only the ordinary bootstrap")
    if any(keyword in _PARALLEL_KEYWORDS for keyword, _ in dots):
        raise Unsupported("R's workers have their own random streams")
    data = _lower_operand(context, matched["data"])
    if data.type.form in (Form.SCALAR, Form.LIST, Form.DICT):
        raise Unsupported("the data have no rows")
    statistic = _lower_statistic(context, matched["statistic"], data, dots)
    options = {
        name: _lower_operand(context, matched[name]) for name in ("R", "strata") if name in matched
    }
    return ir.build_call("boot.boot", data, statistic, **options).with_type(
        make_object_type("boot")
    )


@register(SPECIAL_FORMS, "boot::boot.ci")
def lower_intervals(context: Context, node: Call) -> Expression:
    call = lower_interface_call(context, node, "boot.boot_ci")
    pairs = list(call.pairs)
    if index := call.arguments.get("index"):
        position = next(k for k, (_, value) in enumerate(pairs) if value is index)
        original = context.lower(match_call(node, "boot_out", "conf", "type", "index")[0]["index"])
        if not original.type.is_number or original.type.low < 1:
            raise Unsupported("the index may be negative or a name")
        pairs[position] = pairs[position][0], to_argument(shift_integers(original, -1))
    return ir.build_general_call("boot.boot_ci", pairs).with_type(make_object_type("bootci"))


OBJECT_CLASSES |= {
    "cv.glm": ObjectClass(
        fields={"K": NUMBER, "delta": make_type(Form.ARRAY, "double", length=Size.from_constant(2))}
    ),
    "boot": ObjectClass(
        fields={"t0": make_type(Form.VECTOR, "double"), "t": NUMBER_MATRIX, "R": NUMBER}
    ),
    "bootci": ObjectClass(
        fields={
            **dict.fromkeys(("normal", "basic", "student", "percent", "bca"), NATIVE),
            "t0": NUMBER,
            "R": COUNT,
        }
    ),
}
