"""Base graphics."""

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Name, Node, deparse
from pysml.r.graphics._style import GRAPHICAL_PARAMETER_NAMES

from ... import ir
from ...analysis.scopes import DOTS, MISSING, get_string, is_call, iterate_calls
from ...analysis.types import NULL, Form, ValueType, make_object_type, make_type
from ...ir import Expression
from ..context import Context, Sink
from ..definitions import lower_callback
from ..delegation import build_closed_delegation, emit_r_setting
from ..errors import Unsupported
from ..interface_calls import build_call_node, lower_interface_call
from ..objects import COUNTS, NUMBERS, OBJECT_CLASSES, ObjectClass
from ..plotmath import lower_label
from ..registry import (
    SPECIAL_FORMS,
    STATEMENT_FORMS,
    list_arguments,
    list_parameters,
    load_function,
    match_call,
    register,
)
from ..statements import lower_plain_statement
from .models import get_receiver_type

DEVICE_FUNCTIONS = "pdf png jpeg svg postscript dev.off graphics.off dev.new"
DRAWING_FUNCTIONS = (
    "abline arrows axis box boxplot contour grid image legend lines matlines matplot matpoints "
    "mtext pairs persp plot.new plot.window points polygon qqline qqnorm rect rug segments "
    "symbols termplot text title barplot hist plot curve filled.contour qqplot stripchart"
)
_COLOR_FUNCTIONS = "adjustcolor gray grey hsv rgb"
_PALETTE_FUNCTIONS = (
    "colors colours gray.colors heat.colors palette rainbow terrain.colors topo.colors"
)
_DEVICE_SETTINGS = ("horizontal", "paper", "onefile", "family", "useDingbats", "pointsize")
_LABEL_FUNCTIONS = ("expression", "quote", "bquote", "substitute")
_PARAMETERS = ValueType(Form.NATIVE, r_class="par")
_RESULT_TYPES = {
    "hist": make_object_type("histogram"),
    "barplot": ValueType(Form.NATIVE),
    "par": _PARAMETERS,
    **dict.fromkeys(_PALETTE_FUNCTIONS.split(), make_type(Form.ARRAY, "character", False)),
    **dict.fromkeys(_COLOR_FUNCTIONS.split(), make_type(Form.VECTOR, "character", False)),
    "colorRampPalette": ValueType(Form.FUNCTION, r_class="builtin"),
}
# R's results of these are lists, which pysml does not return.
_VALUED_FUNCTIONS = ("boxplot", "persp", "qqnorm", "qqplot", "legend", "curve", "axis")
OBJECT_CLASSES["histogram"] = ObjectClass(
    fields={**dict.fromkeys(("breaks", "density", "mids"), NUMBERS), "counts": COUNTS}
)


def _lower_labels(context: Context, node: Call) -> Expression:
    """Return the text of a plotmath expression, or a list of several texts."""
    nodes, values = node.arguments, dict[str, Node]()
    if node.function == "substitute" and is_call(last := nodes[-1], "list"):
        nodes, values = nodes[:-1], dict(list_arguments(last))
    texts = [lower_label(context, item, values) for item in nodes]
    return texts[0] if len(texts) == 1 else ir.build_list(texts)


@register(SPECIAL_FORMS, "expression bquote")
def lower_label_variable(context: Context, node: Call) -> Expression:
    """A variable can hold the text of `node` if it is only an argument of native drawing calls."""
    root, facts = context.root_node, context.facts
    if not is_call(root, "<-") or root.arguments[1] is not node or context.plan.has_r_figures:
        raise Unsupported("the expression is R's")
    target, drawing_functions = root.arguments[0], DRAWING_FUNCTIONS.split()
    calls = (call for item in facts.program.statements for call in iterate_calls(item.node))
    label_count = sum(c.arguments.count(target) for c in calls if c.function in drawing_functions)
    if not isinstance(target, Name) or not 0 < label_count == facts.free_read_counts[target.name]:
        raise Unsupported("the expression is more than a label")
    return _lower_labels(context, node)


def _convert_labels(context: Context, node: Call) -> tuple[Call, dict[str, Expression]]:
    """Replace each plotmath argument with a name that stands for its text."""
    pairs, labels = list_arguments(node), dict[str, Expression]()
    for index, (keyword, argument) in enumerate(pairs):
        if not is_call(argument, *_LABEL_FUNCTIONS):
            continue
        labels[f"\0label{index}"] = _lower_labels(context, argument)
        pairs[index] = keyword, Name(f"\0label{index}")
    return build_call_node(node.function, pairs) if labels else node, labels


def build_graphics_call(context: Context, node: Call, name: str) -> Expression:
    """Lower `node` as a call of the function `name` of `pysml.r.graphics`."""

    def is_ignored(keyword: str) -> bool:
        """`lines` and `points` only warn of a name that is no graphical parameter."""
        if name in ("postscript", "svg", "pdf"):
            return keyword in _DEVICE_SETTINGS
        return (
            name in ("lines", "points") and to_python_name(keyword) not in GRAPHICAL_PARAMETER_NAMES
        )

    path, (node, labels) = f"graphics.{to_python_name(name)}", _convert_labels(context, node)
    with context.overlay_names(labels):
        call = lower_interface_call(context, node, path, is_ignored)
    if (
        any(value.type.form is Form.FOREIGN for _, value in call.pairs[:1])
        and len(call.arguments.keys() & {"x", "y"}) == 1
    ):
        raise Unsupported("the first argument may be an R object")
    return ir.build_general_call(path, call.pairs).with_type(_RESULT_TYPES.get(name, NULL))


@register(SPECIAL_FORMS, f"{DRAWING_FUNCTIONS} {DEVICE_FUNCTIONS} layout par colorRampPalette")
@register(SPECIAL_FORMS, f"{_COLOR_FUNCTIONS} {_PALETTE_FUNCTIONS}")
def lower_graphics(context: Context, node: Call) -> Expression:
    name = node.function.rpartition(":")[2]
    if name in _VALUED_FUNCTIONS and is_result_used(context, node):
        raise Unsupported("the script uses R's result")
    if name == "palette" and node.arguments and context.plan.has_r_figures:
        emit_r_setting(context, node)
    if name == "curve":
        return _lower_curve(context, node)
    if name in ("plot", "text"):
        node = _complete_method_keywords(context, node, name)
    if name in ("plot", "qqplot", "hist"):
        node = _add_axis_labels(context, node, 1 if name == "hist" else 2)
    return build_graphics_call(context, node, name)


def lower_plot_method(context: Context, node: Call) -> Expression:
    """Lower a call such as `plot.gbm(model)`, which names a method of `plot` or `text`."""
    generic, _, r_class = node.function.rpartition(":")[2].partition(".")
    if get_receiver_type(context, node).r_class != r_class:
        raise Unsupported("the model is not pysml's")
    node = _complete_method_keywords(context, node, generic)
    return build_graphics_call(context, _add_axis_labels(context, node, 2), generic)


def _complete_method_keywords(context: Context, node: Call, generic: str) -> Call:
    """Spell out each keyword that abbreviates one parameter of a model's `generic` method."""
    if not node.arguments or node.arguments[0] == Name(DOTS) or node.keywords[0] not in (None, "x"):
        return node
    path = OBJECT_CLASSES.get(get_receiver_type(context, node).r_class, ObjectClass()).path
    if not path or not hasattr(load_function(path), generic):
        return node
    parameters = list_parameters(f"{path}.{generic}")

    def complete_keyword(keyword: str) -> str:
        prefix = to_python_name(keyword) if keyword else "x"
        matches = [name for name in parameters if name.startswith(prefix)]
        is_complete = prefix in ("x", "y", *parameters, *GRAPHICAL_PARAMETER_NAMES)
        return keyword if is_complete or len(matches) != 1 else matches[0].replace("_", ".")

    pairs = [(complete_keyword(key), _unwrap_string(item)) for key, item in list_arguments(node)]
    return build_call_node(node.function, pairs)


def _unwrap_string(node: Node) -> Node:
    """Replace `c("a")` with `"a"`, because the options of a model's method are not lists."""
    if is_call(node, "c") and node.keywords == (None,) and get_string(node.arguments[0]):
        return node.arguments[0]
    return node


def is_result_used(context: Context, node: Call) -> bool:
    """Return whether the script may use the value of the drawing call `node`."""
    if node is context.discarded_node or node is context.root_node:
        return False
    if context.scope.parent:
        body = context.scope.definition.arguments[-1] if context.scope.definition else node
        assignments = (call for call in iterate_calls(body) if call.function == "<-")
        return any(call.arguments[1] is node for call in assignments)
    return not context.activation.overlays or is_call(context.root_node, "<-")


def _add_axis_labels(context: Context, node: Call, axis_count: int) -> Call:
    """R labels an axis with the expression that is plotted."""
    pairs, receiver = list_arguments(node), get_receiver_type(context, node)
    plotted = [item for keyword, item in pairs if keyword in ("", "x", "y") and item != Name(DOTS)]
    labels: dict[str, str] = {}
    if receiver.r_class == "density":
        labels = {"type": "l", "ylab": "Density"}
    elif receiver.r_class == "gbm":
        pairs = [
            ("i.var" if key in ("i", "i.v") or (k, key) == (1, "") else key, item)
            for k, (key, item) in enumerate(pairs)
        ]
    elif receiver.is_vector or (receiver.form is Form.NATIVE and len(plotted) > 1):
        keywords = ["xlab", "ylab"] if len(plotted) >= axis_count else ["ylab"]
        labels = dict(zip(keywords[:axis_count], map(deparse, plotted), strict=False))
    if Name(DOTS) not in node.arguments:
        pairs += [(key, Constant(text)) for key, text in labels.items() if key not in dict(pairs)]
    return build_call_node(node.function, pairs)


def _lower_curve(context: Context, node: Call) -> Expression:
    matched, others = match_call(node, "expr", DOTS)
    function = matched["expr"]
    if not isinstance(function, Name) or function == Name("x"):
        body = function
        function = context.synthesize(
            (id(node), "curve"), lambda: Call("function", (MISSING, body), ("x", None))
        )
    curve, _ = lower_callback(
        context, function, [make_type(Form.ARRAY, "double", False, is_finite=True)]
    )
    with context.overlay_names({"\0curve": curve}):
        return build_graphics_call(
            context, build_call_node("curve", [("", Name("\0curve")), *others]), "curve"
        )


@register(SPECIAL_FORMS, "quartz x11 X11 windows win.graph")
def lower_window(context: Context, node: Call) -> Expression:
    return ir.build_call("graphics.dev_new").with_type(NULL)


def is_parameter_query(node: Call) -> bool:
    """Return whether `node` reads parameters by name, as `par("usr")` does."""
    is_named = bool(node.arguments) and all(map(get_string, node.arguments))
    return node.function == "par" and is_named and not any(node.keywords)


@register(STATEMENT_FORMS, "par layout")
def lower_layout(context: Context, node: Call, sink: Sink) -> None:
    """The figures that R draws need the settings too. Each language saves its own."""
    is_native = id(node) not in context.plan.delegated_calls
    has_r_figures = context.plan.has_r_figures and not context.plan.is_native_only
    is_needed = context.scope.parent or id(context.root_node) not in context.plan.native_settings
    if has_r_figures and is_needed and is_native and not is_parameter_query(node):
        first = node.arguments[0] if node.keywords == (None,) else None
        saved = context.read_variable(first.name) if isinstance(first, Name) else None
        if saved and saved.type.r_class == _PARAMETERS.r_class:
            context.emit(ir.build_evaluation(build_closed_delegation(deparse(node), "run")))
        elif sink.kind == "assign":
            emit_r_setting(context, Call.from_arguments("<-", Name(sink.name), node))
        elif node.arguments:
            emit_r_setting(context, node)
    lower_plain_statement(context, node, sink)
