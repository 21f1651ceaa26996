"""The conditions on the path to each leaf, merged per predictor."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..rpart._node_table import NodeTable
from ._split_labels import PredictorFormat


@dataclass(frozen=True)
class Condition:
    """An interval [`lower`, `upper`) of a numeric predictor, or some levels of a factor."""

    lower: float = -math.inf
    upper: float = math.inf
    level_indices: Sequence[int] | None = None


Rule = dict[str, Condition]


def collect_rules(
    nodes: NodeTable, predictors: PredictorFormat, intersect_levels: bool
) -> dict[int, Rule]:
    """Return the rule of each leaf by its index, in the order of the frame."""
    rules: dict[int, Rule] = {0: {}}
    for node, split in nodes.splits.items():
        rule = rules.pop(node)
        previous = rule.get(split.variable, Condition())
        for side, child in enumerate(nodes.children[node].tolist()):
            if split.level_indices:
                indices = split.level_indices[side]
                if intersect_levels:
                    indices = _intersect_levels(indices, previous.level_indices or indices)
                condition = Condition(level_indices=indices)
            elif side == split.lower_side:
                condition = replace(previous, upper=predictors.get_threshold(split))
            else:
                condition = replace(previous, lower=predictors.get_threshold(split))
            rules[child] = rule | {split.variable: condition}
    return dict(sorted(rules.items()))


def _intersect_levels(indices: list[int], allowed_indices: Sequence[int]) -> list[int]:
    common_indices = sorted(set(indices).intersection(allowed_indices))
    if common_indices != indices:
        report_deviation(
            "R's rule lists levels of an ordered factor that an earlier split excludes.",
            intersect_levels=False,
        )
    return common_indices


def order_variables(
    candidates: Sequence[str], rules: Sequence[Rule], first: Sequence[str]
) -> list[str]:
    """Return the predictors that `first` abbreviates, then the others by their number of rules.

    Ties keep the order of `candidates`.
    """
    counts = Counter(variable for rule in rules for variable in rule)
    variables = [variable for variable in candidates if variable in counts]
    leading_variables = []
    for prefix in first:
        matches = [name for name in variables if name.startswith(prefix)]
        if prefix not in variables and len(matches) != 1:
            raise InputError(
                f"varorder has {prefix!r}, which does not identify one of the predictors in the "
                f"rules: {quote_names(variables)}."
            )
        leading_variables.append(prefix if prefix in variables else matches[0])
    variables.sort(key=lambda variable: -counts[variable])
    return list(dict.fromkeys([*leading_variables, *variables]))
