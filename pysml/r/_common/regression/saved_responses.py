"""Readers for the family and the response data of an lm, glm or gam that R saved."""

from typing import Any

import numpy as np

from ...._core.factor import Factor
from ....formula import Terms
from ....formula.values import MatrixValue, Value, to_numeric
from ....io.r_fields import RModelFields, read_names
from ....linear.families import LINKS, LINKS_BY_FAMILY, Family
from ....linear.irls import Observations
from ..saved_models import MissingField, read_optional_numbers, read_row_selection
from .response_data import ResponseData

_ROW_FIELDS = ("residuals", "fitted.values", "y", "linear.predictors", "prior.weights", "weights")


def read_family(model: RModelFields) -> Family:
    """Read the field `family`, and reject an unsupported family or link."""
    model.require_field("family")
    fields = model.read_list("family")
    family, link = fields.read_strings("family")[0], fields.read_strings("link")[0]
    if link not in LINKS_BY_FAMILY.get(family, ()):
        model.raise_conversion_error(
            f"pysml does not have the family {family!r} with the link {link!r}"
        )
    return Family(family, link)


def read_response_data(
    model: RModelFields,
    terms: Terms,
    family: Family,
    response: Value | None,
    fitted_count: int | None = None,
) -> ResponseData:
    """Read the rows, response, weights and offset. `response` comes from the model frame.

    An absent field becomes a `MissingField`. `fitted_count` is the number of fitted rows. It is
    required if that number is not the rank plus the residual degrees of freedom.
    """
    vectors = [model.require_field(name) for name in _ROW_FIELDS if name in model]
    row_count = len(vectors[0]) if vectors else None  # type: ignore[arg-type]
    if row_count is None and response is not None:
        row_count = len(response)
    weights_name = "prior.weights" if "family" in model else "weights"
    weights = read_optional_numbers(model, weights_name, row_count)
    offset = read_optional_numbers(model, "offset", row_count)
    if row_count is not None:
        # An lm stores only explicit weights, but a glm always has `prior.weights`.
        weights = weights if "weights" in model or "family" in model else np.ones(row_count)
        offset = offset if "offset" in model or terms.offsets else np.zeros(row_count)
    if weights_name in model and (weights < 0).any():
        model.raise_conversion_error(f"its field {weights_name!r} has negative values")
    counts = response.values.sum(axis=1) if isinstance(response, MatrixValue) else None
    y = _read_response(model, family, response, row_count)
    observations = Observations(y, weights, offset, counts)
    trials = counts if counts is not None and (counts > 1).any() else weights
    is_binary = isinstance(response, Factor) and len(response.categories) == 2
    classes = response.categories if isinstance(response, Factor) and is_binary else None
    if not isinstance(weights, MissingField):
        fitted_count = None
    elif fitted_count is None:
        fitted_count = model.read_integer("rank") + model.read_integer("df.residual")
    labels = read_names(vectors[0]) if vectors else []
    rows = read_row_selection(model, labels, row_count or fitted_count or 0)
    return ResponseData(terms, rows, observations, trials, family, classes, fitted_count)


def _read_response(
    model: RModelFields, family: Family, response: Value | None, row_count: int | None
) -> Any:
    if "y" in model:
        return model.read_numbers("y", row_count)
    if isinstance(response, MatrixValue):
        totals = response.values.sum(axis=1)
        return response.values[:, 0] / np.where(totals, totals, 1)
    if response is not None:
        return (response.codes > 0) * 1.0 if isinstance(response, Factor) else to_numeric(response)
    if "residuals" not in model or "fitted.values" not in model:
        return MissingField("response")
    link, means = LINKS[family.link], model.read_numbers("fitted.values", row_count)
    y = means + model.read_numbers("residuals", row_count) * link.mean_derivative(link.link(means))
    if family.family in ("binomial", "poisson"):  # a rounding error could make a zero negative
        return np.where(np.abs(y - np.rint(y)) < 1e-9, np.abs(np.rint(y)), y)
    return y
