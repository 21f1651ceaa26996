"""Conversion of a formula and data to the rows, the predictors and the response of a tree."""

from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.elementwise import apply_unary
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Bools, Floats, Ints
from ..._rlang.syntax import Call, Name
from ...formula import ModelFrame, NaAction, model_frame
from ...formula.evaluate import evaluate_column
from ...formula.values import (
    MatrixValue,
    Value,
    find_missing_rows,
    is_categorical,
    to_factor,
    to_numeric,
)
from ...tree.cart import methods
from ...tree.cart.cross_validation import assign_folds
from ...tree.cart.survival import rescale_survival_times
from ...tree.encoding import FeatureEncoder
from .._common.arguments import parse_options
from .._common.data_arguments import (
    evaluate_row_argument,
    read_formula_data,
    select_fitted_weights,
)
from .._common.row_selection import RowSelection

METHODS = ("anova", "poisson", "class", "exp")
na_rpart = "rpart"


@dataclass(frozen=True)
class ModelInputs:
    """The fitted rows, with a response that is not yet converted for a method."""

    encoder: FeatureEncoder
    x: Floats
    y: Value
    weights: Floats
    offset: Floats | None
    rows: RowSelection

    @classmethod
    def from_formula(
        cls, formula: str, data: Any, weights: Any, subset: Any, na_action: Any
    ) -> "ModelInputs":
        table = read_formula_data(data)
        all_weights = evaluate_row_argument("weights", weights, table)
        if isinstance(na_action, str) and na_action in (na_rpart, "na.rpart", "na_rpart"):
            frame = _build_default_frame(formula, table, subset, all_weights is not None)
            na_action = NaAction.OMIT
        else:
            frame = model_frame(formula, table, subset, na_action, weights=all_weights)
        response, encoder = frame.require_response(), FeatureEncoder(frame.predictors)
        if missing_count := np.count_nonzero(find_missing_rows(response)):
            raise InputError(f"The response is missing in {missing_count} rows. Remove those rows.")
        return cls(
            encoder,
            encoder.encode_variables(frame.variables),
            response,
            select_fitted_weights(all_weights, frame),
            frame.predictors.sum_offsets(frame.variables),
            RowSelection.from_model_frame(frame, table, na_action),
        )

    @property
    def is_survival(self) -> bool:
        response = self.encoder.predictors.terms.response
        return isinstance(response, Call) and response.function.rpartition("::")[2] == "Surv"

    def resolve_method(self, method: Any) -> str:
        if method is not None:
            return input_validation.match_option("method", method, METHODS)
        if is_categorical(self.y):
            return "class"
        if self.is_survival:
            return "exp"
        return "poisson" if _count_columns(self.y) > 1 else "anova"

    def build_response(
        self, method: str, parms: Any, legacy_information: bool
    ) -> tuple[methods.Response, Factor | None]:
        """Return the response for `method`, and for "class" a template with all its levels."""
        if self.offset is not None:
            input_validation.validate_finite(self.offset[:, None], ["the offset"])
        column_count = _count_columns(self.y)
        if column_count > (2 if method in ("poisson", "exp") else 1):
            raise InputError(f'method="{method}" cannot fit a response of {column_count} columns.')
        if method == "class":
            return self._build_class_response(parms, legacy_information)
        if method == "anova":
            # As in R, "anova" and "poisson" fit the level codes of a factor, from 1.
            y = self._get_numbers() - (0.0 if self.offset is None else self.offset)
            return methods.build_numeric_response(y, self.weights), None
        return self._build_rate_response(method, parms), None

    def _get_numbers(self) -> Floats:
        if isinstance(self.y, Factor) and self.y.kind == "character":
            raise InputError('The response is text, so it needs method="class".')
        if is_categorical(self.y):
            return to_factor(self.y).codes.astype(np.float64) + 1
        return to_numeric(self.y)

    def _build_class_response(
        self, parms: Any, legacy_information: bool
    ) -> tuple[methods.Response, Factor]:
        if self.offset is not None:
            raise InputError('method="class" does not accept an offset.')
        classes = to_factor(self.y)
        classes = classes if is_categorical(classes) else classes.drop_unused_levels()
        options = _parse_parms(parms, ("prior", "loss", "split"))
        split_rule = _match_rule("split", options.get("split"), methods.SPLIT_RULES)
        # As in R, the levels after the last observed one are not classes of the fit.
        class_count = int(classes.codes.max()) + 1
        if class_count == 1:
            raise InputError(f"The response has only one class, {classes.levels[0]!r}.")
        prior, loss = options.get("prior"), options.get("loss")
        if set(by_level := _read_named_values(prior)) == set(classes.levels):
            prior = _order_named_prior(by_level, classes.levels)
        response = methods.build_class_response(
            classes.codes, self.weights, class_count, prior, loss, split_rule, legacy_information
        )
        return response, classes[:0]

    def _build_rate_response(self, method: str, parms: Any) -> methods.Response:
        if method == "exp" and not self.is_survival:
            raise InputError('method="exp" requires a Surv(time, event) response.')
        if isinstance(self.y, MatrixValue) and _count_columns(self.y) == 2:
            exposure, events = np.array(self.y.values.T)
        else:
            exposure, events = np.ones(len(self.y)), self._get_numbers()
        if method == "exp":
            exposure = rescale_survival_times(exposure, events)
        if self.offset is not None:
            exposure = exposure * apply_unary("exp", self.offset)
        options = _parse_parms(parms, ("method", "shrink"))
        error_rule = _match_rule("method", options.get("method"), methods.ERROR_RULES)
        return methods.build_rate_response(
            events, exposure, self.weights, options.get("shrink"), error_rule
        )


def _read_named_values(values: Any) -> dict[str, Any]:
    return {str(key): value for key, value in values.items()} if hasattr(values, "items") else {}


def _order_named_prior(by_level: dict[str, Any], levels: tuple[str, ...]) -> list[Any]:
    if tuple(by_level) != levels:
        raise InputError(
            f"prior names the classes in the order {list(by_level)}, but R assigns its values by "
            f"position. List them in the order of the levels, {list(levels)}."
        )
    return list(by_level.values())


def _count_columns(value: Value) -> int:
    return len(value.names) if isinstance(value, MatrixValue) else 1


def _build_default_frame(formula: str, table: Table, subset: Any, has_weights: bool) -> ModelFrame:
    """Drop the rows that lack the response, or that lack every other variable and a weight."""
    frame = model_frame(formula, table, subset, NaAction.PASS)
    row_mask = ~find_missing_rows(frame.require_response())
    if not has_weights and frame.variables:
        row_mask &= _find_informative_rows(frame)
    if row_mask.all():
        return frame
    if not row_mask.any():
        raise InputError("No rows remain: each lacks the response, or all the predictors.")
    selected = model_frame(formula, table, frame.subset_indices[row_mask], NaAction.PASS)
    return replace(selected, subset_indices=frame.subset_indices, row_mask=row_mask)


def _find_informative_rows(frame: ModelFrame) -> Bools:
    """Find the rows with a value in any variable, including those that the formula subtracts."""
    has_value = np.zeros(len(frame.subset_indices), bool)
    for index, node in list(enumerate(frame.predictors.terms.variables))[1:]:
        if index in frame.variables:
            has_value |= ~find_missing_rows(frame.variables[index])
        elif isinstance(node, Name):
            has_value |= frame.table.get_series(node.name).notna().to_numpy()[frame.subset_indices]
        else:
            values = evaluate_column(node, frame.table, {})
            has_value |= ~find_missing_rows(values)[frame.subset_indices]
        if has_value.all():
            break
    return has_value


def _parse_parms(parms: Any, names: tuple[str, ...]) -> dict[str, Any]:
    """Convert `parms` to a dict. As in R, its keys may be abbreviated."""
    if isinstance(parms, SimpleNamespace):
        parms = vars(parms)
    options = parse_options("parms", parms.to_dict() if hasattr(parms, "to_dict") else parms)
    return {
        input_validation.match_option("element of parms", key, names): value
        for key, value in options.items()
    }


def _match_rule(name: str, value: Any, rules: tuple[str, ...]) -> str:
    """Match a rule by name, or by the number under which the field `parms` stores it."""
    if value is None:
        return rules[0]
    if isinstance(value, str):
        return input_validation.match_option(name, value, rules)
    return rules[input_validation.validate_integer(name, value, 1, len(rules)) - 1]


def resolve_folds(xval: Any, rows: RowSelection) -> Ints | None:
    """Return the fold of each fitted row. Labels may include the rows with missing values."""
    if np.ndim(xval) == 1 and len(xval) == len(rows.row_mask) > 1:
        xval = np.asarray(xval)[rows.row_mask]
    return assign_folds(xval, int(np.count_nonzero(rows.row_mask)), get_shared_rng())
