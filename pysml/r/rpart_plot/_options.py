"""The arguments that `prp` and `rpart_plot` take as keywords only."""

from typing import Any

from .._common.arguments import validate_argument_names
from ..graphics._style import GRAPHICAL_PARAMETER_NAMES

# fmt: off
_DEFAULTS: dict[str, Any] = {
    "nn": False, "ni": False, "yesno": 1, "branch": None, "uniform": True, "left": True,
    "xflip": False, "minbranch": 0.3, "clip_left_labs": None, "yes_text": "yes", "no_text": "no",
    "prefix": "", "suffix": "", "xsep": None, "under_percent": 2,
    "split_prefix": "", "split_suffix": "", "right_split_prefix": None, "right_split_suffix": None,
    "facsep": ",", "eq": " = ", "lt": " < ", "ge": " >= ", "pal_thresh": None,
    "box_col": None, "border_col": None, "split_col": None, "branch_col": None, "legend_x": None,
}
# These adjust R's spacing, fonts and decoration, which pysml's layout determines itself.
_IGNORED_NAMES = (
    "Fallen_yspace", "Margin", "accept_cex", "add_labs", "boxes_include_gap", "branch_fill",
    "branch_lty", "branch_lwd", "branch_tweak", "branch_type", "compress", "do_par", "fam_main",
    "gap", "leaf_round", "legend_cex", "legend_y", "max_auto_cex", "min_auto_cex",
    "min_branch_width", "min_inter_height", "nspace", "pal_node_fun", "round", "shadow_col",
    "shadow_offset", "shift_amounts", "snip", "snip_fun", "space", "trace", "xcompact",
    "xcompact_ratio", "ycompact", "ycompress", "ycompress_cex", "yesno_yshift", "yflip", "ygap",
    "yshift", "yspace", "under_cex", "under_col", "under_font", "under_ygap", "nn_col",
    "split_shadow_col", "split_shadow_offset",
    *(
        f"{element}_{name}"
        for element in ("nn", "split")
        for name in (
            "adj", "border_col", "box_col", "cex", "family", "font", "lty", "lwd", "round", "space",
            "yshift", "yspace",
        )
    ),
)
# fmt: on
KEYWORD_NAMES = (*_DEFAULTS, *_IGNORED_NAMES, *GRAPHICAL_PARAMETER_NAMES)


def resolve_options(function_name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Merge the `locals()` of a function with `**pars`, the `pars` and the other defaults."""
    declared = {name: value for name, value in arguments.items() if name != "pars"}
    validate_argument_names(function_name, arguments["pars"], [*declared, *KEYWORD_NAMES])
    return _DEFAULTS | declared | arguments["pars"]
