"""The three kinds of response, with the validation of their parameters."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.extended_sum import compute_column_sums
from ..._core.jit.decorators import to_jit_array
from ..._core.types import Bools, Floats, Ints
from .records import GINI, INFORMATION, POISSON, SQUARED_ERROR, Criterion

SPLIT_RULES = ("gini", "information")
ERROR_RULES = ("deviance", "sqrt")
_PRIOR_TOLERANCE = 1e-8
_MASS_TOLERANCE = 1e-12  # the default priors give masses that differ only by rounding


def sum_in_order(values: Floats) -> float:
    """Sum `values` from first to last in float64, unlike numpy's pairwise `sum`."""
    return values.cumsum()[-1] if len(values) else np.float64(0)


@dataclass(frozen=True)
class Response:
    """The response and the weights. Subclasses add the parameters of one method."""

    y: Floats
    weights: Floats

    def build_criterion(self) -> Criterion:
        """Return the criterion of the tree on all rows."""
        y, weights = to_jit_array(self.y, np.float64), to_jit_array(self.weights, np.float64)
        empty = np.empty(0)
        return Criterion(
            code=SQUARED_ERROR,
            y=y,
            weights=weights,
            is_weighted=bool((weights != 1).any()),
            exposure=empty,
            risk_factors=empty,
            split_factors=empty,
            loss=np.empty((0, 0)),
            prior_events=0.0,
            prior_exposure=0.0,
            scores=y,
            **_describe_masses(weights),
        )


def _describe_masses(masses: Floats) -> dict[str, Any]:
    greatest = float(masses.max())
    is_common = greatest - masses.min() <= _MASS_TOLERANCE * greatest
    return {"masses": masses, "common_mass": greatest if is_common else 0.0}


@dataclass(frozen=True)
class ClassResponse(Response):
    """Zero-based class codes. `loss` is indexed by the true and the predicted class."""

    prior: Floats
    loss: Floats
    split_rule: str

    def sum_class_weights(self) -> Floats:
        return _sum_class_weights(self.y.astype(np.int64), self.weights, len(self.prior))

    def build_criterion(self) -> Criterion:
        codes = self.y.astype(np.int64)
        frequencies = np.bincount(codes, self.weights, len(self.prior))
        frequencies /= sum_in_order(self.weights)
        weighted_loss = self.loss * self.prior[:, None]
        altered_prior, total_loss = weighted_loss.cumsum(1)[:, -1], weighted_loss.cumsum()[-1]
        is_observed = frequencies > 0
        risk_factors = self.prior / np.where(is_observed, frequencies, 1)
        split_factors = altered_prior / np.where(is_observed, (total_loss or 1) * frequencies, 1)
        return (
            super()
            .build_criterion()
            ._replace(
                code=GINI if self.split_rule == "gini" else INFORMATION,
                risk_factors=risk_factors,
                split_factors=split_factors,
                loss=to_jit_array(self.loss, np.float64),
                **_describe_masses(split_factors.take(codes) * self.weights),
            )
        )


@dataclass(frozen=True)
class RateResponse(Response):
    """Event counts. `shrink` is the coefficient of variation of the gamma prior of the rates."""

    exposure: Floats
    shrink: float
    error_rule: str

    def build_criterion(self) -> Criterion:
        criterion = (
            super()
            .build_criterion()
            ._replace(
                code=POISSON,
                exposure=to_jit_array(self.exposure, np.float64),
                scores=self.y / self.exposure,
                **_describe_masses(self.exposure * self.weights),
            )
        )
        return self.estimate_prior(criterion, np.ones(len(self.y), bool))

    def estimate_prior(self, criterion: Criterion, is_training: Bools) -> Criterion:
        """Return `criterion` with a prior whose mean is the rate of the rows with `is_training`."""
        if not self.shrink:
            return criterion
        events = sum_in_order((self.y * self.weights)[is_training])
        exposure = sum_in_order(criterion.masses[is_training])
        prior_events = 1 / (self.shrink * self.shrink)
        prior_exposure = float(prior_events / (events / exposure)) if events else np.inf
        return criterion._replace(prior_events=prior_events, prior_exposure=prior_exposure)


def build_numeric_response(y: Floats, weights: Floats) -> Response:
    input_validation.validate_magnitudes(y[:, None], ["the response"])
    return Response(y, weights)


def _sum_class_weights(codes: Ints, weights: Floats, class_count: int) -> Floats:
    """Return the weight of each class, rounded as by R's `sum`."""
    if (weights == 1).all():
        return np.bincount(codes, minlength=class_count).astype(np.float64)
    return np.array([compute_column_sums(weights[codes == code]) for code in range(class_count)])


def _round_weights(weights: Floats) -> Floats:
    """Round `weights` up to multiples of a power of two, so that all their sums are exact.

    Otherwise the running weight of an exhausted class can be negative, and has no logarithm.
    """
    unit = np.ldexp(1.0, max(int(np.ceil(np.log2(weights.max() * len(weights)))) - 52, -1074))
    rounded = np.ceil(weights / unit) * unit
    if (rounded != weights).any():
        report_deviation(
            "With fractional weights, R's information rule can overlook the best split.",
            legacy_information=True,
        )
    return rounded


def build_class_response(
    codes: Ints,
    weights: Floats,
    class_count: int,
    prior: Any,
    loss: Any,
    split_rule: str,
    legacy_information: bool = False,
) -> ClassResponse:
    """Validate `prior` and `loss`. By default they are the class frequencies and the 0-1 loss."""
    input_validation.validate_class_count(class_count)
    if split_rule == "information" and not legacy_information:
        input_validation.validate_magnitudes(weights[:, None], ["the weights"], power=2)
        weights = _round_weights(weights)
    if prior is None:
        totals = _sum_class_weights(codes, weights, class_count)
        is_integer = (totals == totals.round()).all()
        prior = totals / (totals.sum() if is_integer else compute_column_sums(totals))
    return ClassResponse(
        codes.astype(np.float64),
        weights,
        _validate_prior(prior, class_count),
        1 - np.eye(class_count) if loss is None else _validate_loss(loss, class_count),
        split_rule,
    )


def _validate_prior(prior: Any, class_count: int) -> Floats:
    values = np.array(input_validation.to_float_array("prior", prior)).ravel()
    if len(values) != class_count:
        raise InputError(f"prior has {len(values)} values, but there are {class_count} classes.")
    if not ((values >= 0).all() and abs(values.sum() - 1) < _PRIOR_TOLERANCE):
        raise InputError(f"prior must be non-negative and sum to 1, but is {values.tolist()}.")
    return values


def _validate_loss(loss: Any, class_count: int) -> Floats:
    values = input_validation.to_float_array("loss", loss)
    if values.shape not in ((class_count, class_count), (class_count**2,)):
        raise InputError(
            f"loss has shape {values.shape}, but needs a row and a column for each of the "
            f"{class_count} classes."
        )
    matrix = np.array(values.reshape(class_count, class_count, order="F"), order="C")
    if not (np.isfinite(matrix) & (matrix >= 0)).all() or matrix.diagonal().any():
        raise InputError("loss must be finite and non-negative, with 0 on the diagonal.")
    if not matrix.any(axis=1).all():
        raise InputError("loss has a row of zeros, so errors on that class would cost nothing.")
    return matrix


def build_rate_response(
    events: Floats, exposure: Floats, weights: Floats, shrink: Any, error_rule: str
) -> RateResponse:
    """Validate the counts and `shrink`, whose default is 1 for "deviance" and 0 for "sqrt"."""
    columns = np.column_stack([events, exposure])
    input_validation.validate_magnitudes(columns, ["the response", "the exposure"])
    if (events < 0).any():
        raise InputError("A poisson tree needs event counts, but the response has negative values.")
    if (exposure <= 0).any():
        raise InputError("The exposure, the first column of the response, must be positive.")
    shrink = float(error_rule == "deviance") if shrink is None else shrink
    shrink = input_validation.validate_float("shrink", shrink, minimum=0, maximum=1e100)
    if 0 < shrink < 1e-100:
        raise InputError(f"shrink must be 0 or at least 1e-100, not {shrink:g}.")
    return RateResponse(events, weights, exposure, shrink, error_rule)
