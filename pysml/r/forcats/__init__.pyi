from ._level_order import as_factor, fct_infreq, fct_inorder, fct_relevel, fct_reorder, fct_rev
from ._level_values import fct_collapse, fct_count, fct_drop, fct_na_value_to_level, fct_recode
from ._lumping import fct_lump, fct_lump_lowfreq, fct_lump_min, fct_lump_n, fct_lump_prop, fct_other

__all__ = [
    "as_factor",
    "fct_collapse",
    "fct_count",
    "fct_drop",
    "fct_infreq",
    "fct_inorder",
    "fct_lump",
    "fct_lump_lowfreq",
    "fct_lump_min",
    "fct_lump_n",
    "fct_lump_prop",
    "fct_na_value_to_level",
    "fct_other",
    "fct_recode",
    "fct_relevel",
    "fct_reorder",
    "fct_rev",
]
