"""The cells of the table of rules, in which each predictor has its own columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..._core.deviations import report_deviation
from ..._core.number_format import format_numbers
from ._rule_conditions import Condition, Rule
from ._split_labels import PredictorFormat

# A condition's cells: the name, the operator, a value, "to", and a second value.
_Cells = tuple[str, str, str, str, str]
_SHIFT_DECIMALS = 8
_MAX_RELATIVE_SHIFT = 1e-14


@dataclass(frozen=True)
class RuleFormat:
    """The arguments of `rpart_rules` for conditions."""

    predictors: PredictorFormat
    digits: int
    clip_facs: bool
    facsep: str
    eq: str
    lt: str
    ge: str
    shift_cut_points: bool

    def format_variable(self, variable: str, rules: Sequence[Rule]) -> list[_Cells | None]:
        """Return the cells of `variable` in each of `rules`, or None where it has no condition."""
        conditions = [rule[variable] for rule in rules if variable in rule]
        bounds = [x for item in conditions for x in (item.lower, item.upper) if math.isfinite(x)]
        text_by_bound = dict(zip(bounds, self._format_bounds(bounds), strict=True))
        has_intervals = any(math.isfinite(item.upper - item.lower) for item in conditions)
        return [
            self._format_condition(variable, rule[variable], text_by_bound, has_intervals)
            if variable in rule
            else None
            for rule in rules
        ]

    def _format_bounds(self, bounds: list[float]) -> list[str]:
        """R adds a small constant so that ties round up, which changes a bound near zero."""
        shift = 10.0 ** -(self.digits + _SHIFT_DECIMALS)
        r_texts = format_numbers((bound + shift for bound in bounds), self.digits)
        if self.shift_cut_points:
            return r_texts
        shifted = (bound + min(shift, _MAX_RELATIVE_SHIFT * abs(bound)) for bound in bounds)
        texts = format_numbers(shifted, self.digits)
        if texts != r_texts:
            report_deviation("R adds a constant to the cut points of rules.", shift_cut_points=True)
        return texts

    def _format_condition(
        self, variable: str, condition: Condition, texts: dict[float, str], has_intervals: bool
    ) -> _Cells:
        name = self.predictors.names[variable]
        if condition.level_indices is not None:
            text = self.predictors.join_levels(variable, condition.level_indices, self.facsep)
            return ("", "", text, "", "") if self.clip_facs else (name, self.eq, text, "", "")
        lower, upper = texts.get(condition.lower), texts.get(condition.upper)
        if self.predictors.is_indicator(variable):
            if self.clip_facs:
                return (name if lower else f"not {name}").ljust(len(name) + 4), "", "", "", ""
            return name, self.eq, "1" if lower else "0", "", ""
        if lower and upper:
            return name, self.eq, lower, "to", upper
        if lower:
            return (
                (name, self.ge, "", "", lower) if has_intervals else (name, self.ge, lower, "", "")
            )
        return name, self.lt, upper or "", "", ""


def arrange_columns(
    cells_by_variable: Sequence[Sequence[_Cells | None]], conjunction: str
) -> list[list[str]]:
    """Return the non-empty columns, with `conjunction` between the conditions of each rule."""
    columns: list[list[str]] = []
    started_rules: set[int] = set()
    for cells in cells_by_variable:
        rows = [
            (conjunction * (index in started_rules), *row) if row else ("",) * 6
            for index, row in enumerate(cells)
        ]
        started_rules |= {index for index, row in enumerate(cells) if row}
        columns += [list(column) for column in zip(*rows, strict=True) if any(column)]
    return columns
