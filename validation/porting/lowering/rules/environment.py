"""Packages, data sets, files, options and the script's own variables."""

from collections.abc import Collection

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Constant, Name, Node

from ... import ir
from ...analysis.descriptions import infer_table_type
from ...analysis.scopes import DOTS, get_parameters, get_string, is_call, iterate_calls
from ...analysis.state import Binding
from ...analysis.types import FOREIGN, NULL, Form, ValueType, make_type
from ...frontend.trace import Description
from ...ir import Action, Expression
from ..columns import get_column
from ..context import Context, Sink
from ..conversions import COLUMN, NONE, build_constant, shift_integers, to_array, to_int
from ..data_sets import lower_data_set
from ..delegation import delegate_expression, emit_r_setting
from ..errors import NotDelegable, Unsupported
from ..expressions import lower_helper_call
from ..function_bodies import build_missing_test
from ..function_calls import convert_keywords
from ..masks import BOOLEAN
from ..registry import (
    RULES,
    SPECIAL_FORMS,
    STATEMENT_FORMS,
    CallSite,
    build_variadic_pairs,
    list_arguments,
    list_parameters,
    lower_dots,
    match_call,
    register,
)
from ..s3 import infer_dispatch_type
from ..statements import emit_assignment, emit_value

_READERS = ("read.csv", "read.csv2", "read.delim", "read.table")
_PYTHON_TYPES: dict[str | None, str] = {
    "double": "float",
    "integer": "int",
    "character": "str",
    "factor": "str",
    "logical": "bool",
}
_MAX_CHECKED_COLUMNS = 12
_NATIVE_OPTIONS = ("digits", "scipen")
_PREVIOUS_OPTIONS = ValueType(Form.NATIVE, r_class="options")
_LAYOUT_OPTIONS = ("width", "warn", "max.print", "useFancyQuotes", "show.signif.stars", "repos")


@register(SPECIAL_FORMS, "install.packages gc View fix ? help flush.console Sys.sleep detach")
@register(SPECIAL_FORMS, "txtProgressBar setTxtProgressBar q quit tibble::view")
@register(SPECIAL_FORMS, "help.search help.start vignette browseVignettes RSiteSearch warnings")
def lower_no_operation(context: Context, node: Call) -> Expression:
    return NONE


@register(SPECIAL_FORMS, "library require")
def lower_library(context: Context, node: Call) -> Expression:
    """The port's R session attaches the script's packages when it starts."""
    if context.trace.has_random_draws and node is context.root_node:
        raise Unsupported("the package draws random numbers when it is attached")
    return NONE if node is context.root_node or node.function == "library" else build_constant(True)


@register(SPECIAL_FORMS, "close")
def lower_close(context: Context, node: Call) -> Expression:
    if context.lower(node.arguments[0]).type.form is not Form.NULL:
        raise Unsupported("the connection is in R")
    return NONE


def _list_named_variables(node: Call) -> list[str]:
    """Return the arguments without a keyword that are names or strings."""
    arguments = (item for keyword, item in list_arguments(node) if not keyword)
    names = (item.name if isinstance(item, Name) else get_string(item) for item in arguments)
    return list(filter(None, names))


@register(STATEMENT_FORMS, "rm remove")
def lower_remove(context: Context, node: Call, sink: Sink) -> None:
    """Python keeps the variables, but later code must not find them."""
    names = _list_named_variables(node)
    if dict(list_arguments(node)).get("list") == Call.from_arguments("ls"):
        names = [name for name, binding in context.state.items() if not binding.is_attached]
    for name in names if node is context.root_node else ():
        context.state.pop(name, None)
    emit_value(context, NONE, sink)


@register(STATEMENT_FORMS, "data")
def lower_data(context: Context, node: Call, sink: Sink) -> None:
    data_sets = context.trace.data_sets
    candidates = dict.fromkeys([*_list_named_variables(node), *context.trace.variables])
    names = [name for name in candidates if name in data_sets]
    if context.scope.parent or not (names or not context.trace.has_run):
        raise NotDelegable("the data sets are unknown")
    for name in names:
        emit_assignment(context, name, lower_data_set(context, data_sets[name]))
    emit_value(context, NONE, sink)


@register(STATEMENT_FORMS, "attach")
def lower_attach(context: Context, node: Call, sink: Sink) -> None:
    """Each column that the script goes on to use becomes a variable."""
    value = context.lower(node.arguments[0])
    if node is not context.root_node or not value.is_name:
        raise NotDelegable("the attached value is no variable")
    for name in context.trace.attached_names:
        if name in context.state and not context.state[name].is_attached:
            continue
        column = ir.build_call("base.get_element", value, name).with_type(value.type.generalize())
        if value.type.form is Form.HANDLE:
            column = delegate_expression(
                context, Call.from_arguments("$", node.arguments[0], Name(name))
            )
        elif name in value.type.parts and value.type.form is Form.FRAME:
            column = get_column(context, value, name)
            column = column if column.type.r_class == COLUMN else to_array(column)
        target = context.bind_variable(name, column)
        context.state[name] = Binding(context.state[name].type, is_attached=True)
        context.emit(ir.Statement(Action.LOAD, None, (target, column)))


@register(SPECIAL_FORMS, "options")
def lower_options(context: Context, node: Call) -> Expression:
    """The port's R session starts with the constant options that precede its first use."""
    first = node.arguments[0] if node.keywords == (None,) else None
    previous = context.read_variable(first.name) if isinstance(first, Name) else None
    if previous and previous.type.r_class == _PREVIOUS_OPTIONS.r_class:
        if context.has_called_r:
            emit_r_setting(context, node)
        return ir.build_call("base.options", previous).with_type(_PREVIOUS_OPTIONS)
    is_initial = is_initial_setting(context.root_node, node) and not context.has_called_r
    values = {k: context.lower(n) for k, n in list_arguments(node) if k in _NATIVE_OPTIONS}
    has_only_known = set(node.keywords) <= {*_NATIVE_OPTIONS, *_LAYOUT_OPTIONS}
    if not (values or is_initial or (has_only_known and not context.has_called_r)):
        raise Unsupported("the options are R's")
    if not is_initial and (context.has_called_r or not has_only_known):
        emit_r_setting(context, node)
    return ir.build_call("base.options", **values).with_type(_PREVIOUS_OPTIONS) if values else NONE


def is_initial_setting(statement: Node | None, call: Node) -> bool:
    """Return whether `statement` is, or assigns, the `call` of `options` with named constants."""
    value = statement.arguments[1] if is_call(statement, "<-") else statement
    if value is not call or not is_call(call, "options"):
        return False
    return all(key and isinstance(item, Constant) for key, item in list_arguments(call))


@register(RULES, " ".join(_READERS))
def lower_read_table(site: CallSite) -> Expression:
    context = site.context
    options = {to_python_name(key): value for key, value in site.dots} | site.arguments
    if any(name not in list_parameters("base.read_table") for name in options):
        raise Unsupported("an argument is not covered")
    if row_names := options.get("row_names"):
        if row_names.type.is_count:
            options["row_names"] = shift_integers(to_int(row_names), -1)
        elif row_names.type.element != "character" or not row_names.type.is_scalar:
            raise Unsupported("the row names are no column")
    result_type = ValueType(Form.FRAME)
    if table := find_traced_table(context, _READERS):
        result_type, options["column_types"] = declare_column_types(context, table)
    file = [("", options.pop("file"))] if "file" in options else []
    return ir.build_general_call(site.helper, [*file, *options.items()]).with_type(result_type)


def find_traced_table(context: Context, readers: Collection[str]) -> Description | None:
    """Return the table that the statement read, if it reads only one, and that has rows."""
    root, tables = context.root_node, context.trace.tables
    if root is None or context.scope.parent or len(tables) != 1:
        return None
    reader_count = sum(call.function.rpartition("::")[2] in readers for call in iterate_calls(root))
    return tables[0] if reader_count == 1 and tables[0].is_data and tables[0].dim[0] else None


def declare_column_types(context: Context, table: Description) -> tuple[ValueType, Expression]:
    """Return the type of `table`, and the argument `column_types` that checks it."""
    frame = infer_table_type(table, context.symbols)
    is_narrow = len(frame.parts) <= _MAX_CHECKED_COLUMNS
    checked = {
        name: ir.build_name(_PYTHON_TYPES[part.element])
        for name, part in frame.parts.items()
        if part.element in _PYTHON_TYPES and (is_narrow or name in context.facts.mentioned_names)
    }
    # Nothing is assumed about a column that is not checked.
    unchecked = dict.fromkeys(frame.parts.keys() - checked.keys(), ValueType(Form.SERIES))
    return frame.update(parts={**frame.parts, **unchecked}), ir.build_dict(checked)


@register(SPECIAL_FORMS, "saveRDS")
def lower_save_rds(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "object", "file")
    value, file = context.lower(matched["object"]), context.lower(matched["file"])
    if value.type.may_hold_handle() or value.type.form in (Form.FUNCTION, Form.FORMULA):
        raise Unsupported("the object is R's")
    context.saved_types[file.detail if file.is_literal else None] = value.type.update(
        origins=frozenset()
    )
    return ir.build_call("base.saveRDS", value, file).with_type(NULL)


@register(SPECIAL_FORMS, "save")
def lower_save(context: Context, node: Call) -> Expression:
    matched, variables = match_call(node, DOTS, "file")
    names = [item.name for key, item in variables if isinstance(item, Name) and not key]
    if "file" not in matched or not names or len(names) < len(variables):
        raise Unsupported("the call has further arguments")
    values = [(name, context.lower(Name(name))) for name in names]
    if any(v.type.may_hold_handle() or v.type.collect_origins() for _, v in values):
        raise Unsupported("a variable is no data")
    pairs = build_variadic_pairs(values, list_parameters("base.save"))
    file = context.lower(matched["file"])
    return ir.build_general_call("base.save", [*pairs, ("file", file)]).with_type(NULL)


@register(SPECIAL_FORMS, "readRDS")
def lower_read_rds(context: Context, node: Call) -> Expression:
    file = context.lower(match_call(node, "file")[0]["file"])
    saved_type = context.saved_types.get(file.detail if file.is_literal else None)
    if saved_type is None and context.handle_node is node:
        raise Unsupported("the file holds an R object")
    is_model = saved_type is not None and saved_type.form is Form.OBJECT
    result_type = (
        ValueType(Form.OBJECT, r_class=saved_type.r_class, item=saved_type.item)
        if saved_type and is_model
        else FOREIGN
    )
    return ir.build_call("base.readRDS", file).with_type(result_type)


@register(SPECIAL_FORMS, "setwd")
def lower_setwd(context: Context, node: Call) -> Expression:
    return ir.build_call("chdir", context.lower(node.arguments[0])).with_type(NULL)


@register(RULES, "getwd file.exists dir.exists file.path")
def lower_path(site: CallSite) -> Expression:
    is_scalar = all(value.type.is_scalar for value in (*site.values, *site.arguments.values()))
    if site.name.endswith("exists"):
        return site.call_helper(BOOLEAN.to_form(Form.VECTOR).update(is_numpy=False))
    return site.call_helper(
        make_type(Form.SCALAR if is_scalar else Form.VECTOR, "character", False)
    )


@register(SPECIAL_FORMS, "missing")
def lower_missing(context: Context, node: Call) -> Expression:
    parameter = node.arguments[0]
    if not isinstance(parameter, Name) or context.scope.definition is None:
        raise NotDelegable("it tests no parameter")
    return build_missing_test(context, parameter.name).with_type(BOOLEAN.update(is_numpy=False))


@register(SPECIAL_FORMS, "match.arg")
def lower_match_arg(context: Context, node: Call) -> Expression:
    definition, parameter = context.scope.definition, node.arguments[0]
    if len(node.arguments) > 1:
        return lower_helper_call(context, node, "match.arg")
    if definition is None or not isinstance(parameter, Name):
        raise NotDelegable("it matches no parameter")
    choices = context.lower(get_parameters(definition)[parameter.name])
    call = ir.build_call("base.match_arg", context.lower(parameter), choices)
    return call.with_type(make_type(Form.SCALAR, "character", False))


@register(SPECIAL_FORMS, "UseMethod NextMethod")
def lower_use_method(context: Context, node: Call) -> Expression:
    definition = context.scope.definition
    if definition is None or len(node.arguments) > 1:
        raise NotDelegable("it dispatches on another object")
    owners = [
        n
        for n, items in context.facts.effects.definitions.items()
        if any(d is definition for d in items)
    ]
    if node.function == "UseMethod":
        labels = [get_string(node.arguments[0])]
    else:
        labels = [*context.facts.s3_methods.get(owners[0] if owners else "", [None])]
    if labels[0] is None:
        raise NotDelegable("the generic is unknown")
    arguments = [
        (name * (index > 0 and name != "..."), Name(name))
        for index, name in enumerate(get_parameters(definition))
    ]
    pairs = convert_keywords(lower_dots(context, arguments))
    try:
        result_type = infer_dispatch_type(context, labels[0], (value for _, value in pairs))
    except Unsupported as error:
        raise NotDelegable(str(error)) from None
    helper = "base.use_method" if node.function == "UseMethod" else "base.next_method"
    default = [("default_method", ir.build_name("print"))] * (labels[0] == "print")
    call = ir.build_general_call(helper, [*(("", label) for label in labels), *pairs, *default])
    return call.with_type(result_type).as_view(*(value for _, value in pairs))


@register(SPECIAL_FORMS, "Sys.time proc.time")
def lower_clock(context: Context, node: Call) -> Expression:
    if node.function == "proc.time" or not context.facts.called_names.isdisjoint(
        ("difftime", "format")
    ):
        raise Unsupported("the script uses R's class of the time")
    return ir.build_call("perf_counter").with_type(
        make_type(Form.SCALAR, "double", False, is_numpy=False)
    )


@register(STATEMENT_FORMS, "system.time")
def lower_system_time(context: Context, node: Call, sink: Sink) -> None:
    if sink.kind in ("assign", "return"):
        raise Unsupported("the script uses R's result")
    start = ir.build_name(context.get_temporary_name(node, "start_time"))
    context.emit(ir.build_assignment(start, ir.build_call("perf_counter")))
    context.lower_statement(node.arguments[0])
    elapsed = ir.build_binary("-", ir.build_call("perf_counter"), start)
    emit_value(context, elapsed if sink.kind == "print" else NONE, sink)


@register(SPECIAL_FORMS, "I")
def lower_as_is(context: Context, node: Call) -> Expression:
    value = context.lower(node.arguments[0])
    if not value.type.is_vector:
        raise Unsupported("the value would stay one column")
    return value
