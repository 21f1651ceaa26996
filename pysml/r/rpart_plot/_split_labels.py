"""The conditions on the two branches of each split."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..._core import input_validation
from ..rpart._node_table import NodeTable, Split
from ._formatting import format_value, shorten_levels, shorten_names

# As in R, a cut point halfway between two printed values is shown as the greater.
_ROUNDING_BIAS = 1e-13


class PredictorFormat:
    """The cut points of `nodes`, and the shortened names and levels of `variables`."""

    def __init__(
        self, nodes: NodeTable, variables: Sequence[str], varlen: Any, faclen: Any, roundint: Any
    ) -> None:
        self.varlen = input_validation.validate_integer("varlen", varlen, -math.inf)
        self._faclen = input_validation.validate_integer("faclen", faclen, -math.inf)
        self._kinds = nodes.predictor_kinds
        self._rounds_integers = input_validation.validate_boolean("roundint", roundint)
        self.names = dict(zip(variables, shorten_names(variables, self.varlen), strict=True))
        self._levels = {
            variable: shorten_levels(nodes.levels[variable], self._faclen)
            for variable in variables
            if variable in nodes.levels
        }

    def join_levels(self, variable: str, indices: Sequence[int], separator: str) -> str:
        """Return the levels at `indices`. Single letters have no `separator`."""
        levels = self._levels[variable]
        return ("" if self._faclen == 1 else separator).join(levels[index] for index in indices)

    def is_indicator(self, variable: str) -> bool:
        """Return whether a split on `variable` is shown as equality with 0 or 1."""
        kind = self._kinds.get(variable)
        return kind == "logical" or (kind == "binary" and self._rounds_integers)

    def get_threshold(self, split: Split) -> float:
        """Return the cut point, rounded up if that is equivalent for the predictor's values."""
        is_integer = self._rounds_integers and self._kinds.get(split.variable) == "integer"
        return math.ceil(split.threshold) if is_integer else split.threshold


@dataclass(frozen=True)
class SplitFormat:
    """The arguments of `prp` for split labels."""

    predictors: PredictorFormat
    digits: int
    clip_facs: bool
    facsep: str
    eq: str
    lt: str
    ge: str

    def format_condition(self, split: Split, side: int, is_clipped: bool) -> str:
        """Return the condition for the child on `side`, without the name if `is_clipped`."""
        predictors = self.predictors
        name = "" if is_clipped else predictors.names[split.variable]
        if split.level_indices:
            text = predictors.join_levels(split.variable, split.level_indices[side], self.facsep)
            return text if is_clipped or self.clip_facs else name + self.eq + text
        is_lower = side == split.lower_side
        if predictors.is_indicator(split.variable):
            return f"{name}{self.eq}{int(not is_lower)}"
        threshold = predictors.get_threshold(split)
        threshold += _ROUNDING_BIAS * abs(threshold) * (threshold == split.threshold)
        return name + (self.lt if is_lower else self.ge) + format_value(threshold, self.digits)
