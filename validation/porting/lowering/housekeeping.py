"""The statements that only install packages or configure knitr, which a port does not need."""

from pysml._rlang.syntax import Call, Name, Node

from ..analysis.scopes import is_call, iterate_calls
from .context import Context
from .expressions import find_function_variable

_KNITR_SETTINGS = ("opts_chunk", "opts_knit", "opts_hooks", "opts_template", "knit_hooks")
_PACKAGE_FUNCTIONS = {
    *("library", "require", "p_load", "install.packages", "update.packages"),
    *("install_github", "install_version", "install_cran"),
}
_PACKAGE_QUERIES = {"require", "requireNamespace", "installed.packages", "system.file"}
_WRAPPERS = ("invisible", "suppressMessages", "suppressWarnings", "suppressPackageStartupMessages")
_CONDITION_FUNCTIONS = {
    *("!", "(", "[", "%in%", "==", "||", "&&", "|", "&", "c", "all", "any"),
    *("is.element", "nzchar", "rownames", "row.names", *_WRAPPERS, *_PACKAGE_QUERIES),
}


def is_housekeeping(context: Context, node: Node, is_printed: bool) -> bool:
    """Return whether the statement `node` needs no code. The R session attaches the packages."""
    if not isinstance(node, Call):
        return False
    if not node.function:
        return _is_knitr_setting(node)
    name, arguments = _get_bare_name(node.function), node.arguments
    if name in _PACKAGE_FUNCTIONS:
        # Attaching a package may draw random numbers.
        has_draws = context.trace.has_random_draws and not context.scope.parent
        return not (has_draws or find_function_variable(context, node.function))
    if name in ("lapply", "sapply", "walk") and len(arguments) > 1:
        is_silent = name == "walk" or not is_printed
        return is_silent and arguments[1] in (Name("library"), Name("require"))
    if name == "if":
        return _is_package_query(arguments[0]) and _are_housekeeping(context, arguments[1:])
    return False


def _are_housekeeping(context: Context, nodes: tuple[Node, ...]) -> bool:
    return all(
        _are_housekeeping(context, node.arguments)
        if is_call(node, "{", *_WRAPPERS)
        else is_housekeeping(context, node, is_printed=True)
        for node in nodes
    )


def _get_bare_name(function: str) -> str:
    return function.rpartition(":")[2]


def _is_knitr_setting(node: Call) -> bool:
    """Of knitr's settings, only the working directory affects what the code computes."""
    callee = node.arguments[0]
    if not is_call(callee, "$") or "root.dir" in node.keywords:
        return False
    owner, method = (_get_bare_name(getattr(item, "name", "")) for item in callee.arguments)
    return owner in _KNITR_SETTINGS and method == "set"


def _is_package_query(condition: Node) -> bool:
    names = {_get_bare_name(call.function) for call in iterate_calls(condition)}
    return names <= _CONDITION_FUNCTIONS and not names.isdisjoint(_PACKAGE_QUERIES)
