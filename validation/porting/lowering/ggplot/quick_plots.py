"""`qplot` as the sum of ggplot2's other functions that it stands for."""

from pysml._rlang.syntax import Call, Constant, Name, Node

from ...analysis.scopes import DOTS, get_string, is_call
from ...analysis.types import NULL
from ..context import Context
from ..errors import Unsupported
from ..interface_calls import build_call_node
from .arguments import NULL_NODE, match_arguments, standardize_name

_MAPPED_NAMES = (
    *("x", "y", "color", "fill", "alpha", "size", "shape", "linetype", "linewidth", "group"),
    *("label", "sample", "weight", "z", "xmin", "xmax", "ymin", "ymax", "xend", "yend"),
)
_COMPONENTS = {"xlim": "xlim", "ylim": "ylim", "main": "ggtitle", "xlab": "xlab", "ylab": "ylab"}
_OWNERS = {
    **dict.fromkeys(("method", "formula", "se", "span"), ("smooth",)),
    **dict.fromkeys(("bins", "binwidth"), ("histogram", "freqpoly", "contour")),
}
_DISCRETE_ELEMENTS = ("character", "factor", "logical")


def _build_call(name: str, *arguments: Node, **keywords: Node) -> Call:
    pairs = [*(("", item) for item in arguments), *keywords.items()]
    return build_call_node(f"ggplot2::{name}", pairs)


def expand_quick_plot(context: Context, node: Call) -> tuple[Node, ...]:
    """Return the terms of the plot, starting with the call of `ggplot`."""
    matched = match_arguments(node, "x", "y", DOTS)
    arguments = {standardize_name(key): item for key, item in matched.items() if item != NULL_NODE}
    data = {"data": arguments.pop("data")} if "data" in arguments else {}
    if "y" in arguments and "geom" not in arguments:
        arguments.setdefault("x", Call.from_arguments("seq_along", arguments["y"]))
    geom_names = _list_geoms(context, arguments, data.get("data"))

    def build_terms() -> Call:
        names = [
            name
            for name in _MAPPED_NAMES
            if name in arguments and not is_call(arguments[name], "I")
        ]
        mapping = _build_call("aes", **{name: arguments.pop(name) for name in names})
        components = _extract_components(arguments)
        constants = {k: v.arguments[0] if is_call(v, "I") else v for k, v in arguments.items()}
        layers = [_build_layer(name, constants) for name in geom_names]
        return Call.from_arguments(
            "+", _build_call("ggplot", **data, mapping=mapping), *layers, *components
        )

    return context.synthesize((id(node), "qplot", *geom_names), build_terms).arguments


def _build_layer(geom_name: str, constants: dict[str, Node]) -> Call:
    """Every layer receives all `constants`, and ignores the parameters of the other geoms."""
    own = {k: v for k, v in constants.items() if geom_name in _OWNERS.get(k, (geom_name,))}
    return _build_call(f"geom_{geom_name}", **own)


def _list_geoms(context: Context, arguments: dict[str, Node], data: Node | None) -> list[str]:
    """Remove `geom` from `arguments`, and return its names."""
    geom = arguments.pop("geom", Constant("auto"))
    names = [get_string(item) for item in (geom.arguments if is_call(geom, "c") else [geom])]
    if not all(names) or not arguments.keys() & {"x", "sample"}:
        raise Unsupported("the geoms are not written out, or x is missing")
    if "sample" in arguments or "y" in arguments:
        default = "qq" if "sample" in arguments else "point"
    else:
        default = "bar" if _is_discrete(context, arguments["x"], data) else "histogram"
    return [default if name == "auto" else str(name) for name in names]


def _is_discrete(context: Context, node: Node, data: Node | None) -> bool:
    """If the type is unknown, `geom_histogram` raises an error for levels."""
    if is_call(node, "factor", "as.factor", "cut"):
        return True
    with context.collect_block():
        columns = (context.lower(data).type if data else NULL).parts
        if isinstance(node, Name) and node.name in columns:
            return columns[node.name].element in _DISCRETE_ELEMENTS
        return data is None and context.lower(node).type.element in _DISCRETE_ELEMENTS


def _extract_components(arguments: dict[str, Node]) -> list[Call]:
    """Remove from `arguments` those that stand for facets, scales and titles."""
    components = [
        _build_call(function, arguments.pop(name))
        for name, function in _COMPONENTS.items()
        if name in arguments
    ]
    if ratio := arguments.pop("asp", None):
        components.append(_build_call("theme", **{"aspect.ratio": ratio}))
    if facets := arguments.pop("facets", None):
        is_grid = is_call(facets, "~") and len(facets.arguments) == 2
        components.append(_build_call("facet_grid" if is_grid else "facet_wrap", facets))
    if axes := get_string(arguments.get("log")):
        del arguments["log"]
        components[:0] = [_build_call(f"scale_{axis}_log10") for axis in axes]
    return components
