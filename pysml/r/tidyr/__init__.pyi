from ._combinations import complete, crossing, expand, expand_grid
from ._longer import gather, pivot_longer
from ._missing_values import drop_na, fill, replace_na
from ._nesting import nest, unnest
from ._text_columns import separate, unite
from ._wider import pivot_wider, spread

__all__ = [
    "complete",
    "crossing",
    "drop_na",
    "expand",
    "expand_grid",
    "fill",
    "gather",
    "nest",
    "pivot_longer",
    "pivot_wider",
    "replace_na",
    "separate",
    "spread",
    "unite",
    "unnest",
]
