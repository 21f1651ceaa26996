"""Tables, images and palettes."""

from pysml._rlang.syntax import Call, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call, iterate_calls
from ...analysis.types import NATIVE, NULL, Form, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import to_argument
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..masks import BOOLEAN
from ..registry import SPECIAL_FORMS, check_native, get_function_key, match_call, register

_KABLE_PARAMETERS = ("x", "format", "digits", "row_names", "col_names", "align", "caption")
# These only change the markup of HTML or LaTeX.
_MARKUP_OPTIONS = {"booktabs", "escape", "label", "linesep", "longtable", "position", "table.attr"}
_TABLE_FUNCTIONS = "knitr::kable kableExtra::kable kableExtra::kbl"
_STYLE_FUNCTIONS = (
    "kable_styling kable_classic kable_classic_2 kable_minimal kable_paper kable_material "
    "column_spec row_spec scroll_box"
)
_STYLE_KEYS = [f"kableExtra::{name}" for name in _STYLE_FUNCTIONS.split()]


@register(SPECIAL_FORMS, " ".join([_TABLE_FUNCTIONS, *_STYLE_KEYS]))
def lower_kable(context: Context, node: Call) -> Expression:
    """A table that is only displayed becomes Markdown, whatever its format and style are in R."""
    if not _is_displayed(context, node):
        raise Unsupported("the script uses the table's markup")
    table: Node = node
    while _get_key(context, table) in _STYLE_KEYS and isinstance(table, Call) and table.arguments:
        table = table.arguments[0]
    if not isinstance(table, Call) or _get_key(context, table) not in _TABLE_FUNCTIONS.split():
        raise Unsupported("the table is made elsewhere")
    matched, others = match_call(table, *_KABLE_PARAMETERS, DOTS)
    if "x" not in matched or not {keyword for keyword, _ in others} <= _MARKUP_OPTIONS:
        raise Unsupported("kable has an argument that pysml lacks")
    data = context.lower(matched["x"])
    names = [name for name in _KABLE_PARAMETERS[2:] if name in matched]
    options = {name: to_argument(context.lower(matched[name])) for name in names}
    check_native([data, *options.values()])
    return ir.build_call("knitr.kable", data, **options).with_type(NATIVE)


@register(SPECIAL_FORMS, "knitr::include_graphics")
def lower_include_graphics(context: Context, node: Call) -> Expression:
    if not _is_displayed(context, node):
        raise Unsupported("the script uses the paths")
    matched, _ = match_call(node, "path", "auto_pdf", "dpi", "rel_path")
    path = to_argument(context.lower(matched["path"]))
    return ir.build_call("knitr.include_graphics", path).with_type(NULL)


@register(SPECIAL_FORMS, "knitr::is_html_output knitr::is_latex_output")
def lower_output_query(context: Context, node: Call) -> Expression:
    if not set(node.keywords) <= {"excludes"}:
        raise Unsupported("the call names a format")
    function = f"knitr.{node.function.rpartition(':')[2]}"
    return ir.build_call(function).with_type(BOOLEAN.update(is_numpy=False))


@register(SPECIAL_FORMS, "RColorBrewer::brewer.pal")
def lower_brewer_palette(context: Context, node: Call) -> Expression:
    call = lower_helper_call(context, node, "RColorBrewer::brewer.pal", "rcolorbrewer.brewer_pal")
    length = context.symbols.create_size(3)
    return call.with_type(make_type(Form.ARRAY, "character", False, length=length))


def _get_key(context: Context, node: Node) -> str:
    return get_function_key(context, node.function) if isinstance(node, Call) else ""


def _is_displayed(context: Context, node: Call) -> bool:
    """Return whether `node` is the value of a top-level statement, or an argument of `print`."""
    root = context.scope.definition or context.root_node
    if root is None:
        return False
    printed = [c.arguments[0] for c in iterate_calls(root) if is_call(c, "print") and c.arguments]
    candidates = printed if context.scope.parent else [root, *printed]
    for candidate in candidates:  # The list grows.
        if is_call(candidate, "if"):
            candidates += candidate.arguments[1:]
        elif is_call(candidate, "{", "("):
            candidates += candidate.arguments[-1:]
    return any(candidate is node for candidate in candidates)
