"""Quadratic discriminant analysis: a normal distribution with its own covariance for each class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core.errors import InputError
from .._core.householder_factor import compute_triangular_factor
from .._core.mahalanobis import compute_squared_distances
from .._core.types import Floats, Ints
from .groups import apply_bayes_rule, center_by_class

_RANK_TOLERANCE = 1e-7  # that of R's `qr`
_MIN_DETERMINANT_RATIO = 1e-10  # R's floor, for a row whose removal makes a covariance singular


@dataclass(frozen=True)
class QuadraticDiscriminant:
    """A fitted model. `scaling[code]` is upper triangular, and whitens the rows of that class."""

    prior: Floats
    counts: Ints
    means: Floats
    scaling: Floats
    log_determinants: Floats

    def compute_distances(self, x: Floats) -> Floats:
        """Compute the squared Mahalanobis distances, with one row per class."""
        return compute_squared_distances(x, self.means, self.scaling)

    def compute_posterior(self, x: Floats, prior: Floats | None = None) -> Floats:
        """Compute the probability of each class, with one row per row of `x`."""
        log_densities = -0.5 * (self.compute_distances(x) + self.log_determinants[:, None])
        return apply_bayes_rule(log_densities, self.prior if prior is None else prior)


def fit_qda(
    x: Floats,
    codes: Ints,
    prior: Floats | None = None,
    is_mle: bool = False,
    class_names: Sequence[str] | None = None,
) -> QuadraticDiscriminant:
    """Fit the model to a finite `x`. Every class from 0 to the greatest of `codes` must occur."""
    from scipy.linalg import lapack

    counts, means, residuals = center_by_class(x, codes)
    names, column_count = class_names or range(len(counts)), x.shape[1]
    if counts.min() <= column_count:
        raise InputError(
            f"The group {names[int(counts.argmin())]!r} is too small for qda: it has "
            f"{counts.min()} rows, and {column_count} variables need {column_count + 1}."
        )
    scaling, log_determinants = np.empty((len(counts), column_count, column_count)), []
    for code, count in enumerate(counts):
        factor = compute_triangular_factor(residuals.compress(codes == code, axis=0))
        factor /= np.sqrt(count - (not is_mle))
        diagonal = np.abs(factor.diagonal())
        if (diagonal <= _RANK_TOLERANCE * np.sqrt((factor**2).sum(axis=0))).any():
            raise InputError(
                f"Rank deficiency in the group {names[code]!r}: its variables are collinear."
            )
        scaling[code] = lapack.dtrtri(factor)[0]
        log_determinants.append(2 * np.log(diagonal).sum())
    prior = counts / len(x) if prior is None else prior
    return QuadraticDiscriminant(prior, counts, means, scaling, np.array(log_determinants))


def cross_validate_qda(
    model: QuadraticDiscriminant, x: Floats, codes: Ints, is_mle: bool = False
) -> Floats:
    """Compute the leave-one-out posteriors of the training rows, under the model's prior.

    Removing a row is a rank-one update of the covariance of its class.
    """
    distances, rows = model.compute_distances(x), np.arange(len(x))
    deviances = distances + model.log_determinants[:, None]
    own_distances, counts = distances[codes, rows], model.counts[codes]
    degrees_of_freedom, inflation = counts - (not is_mle), counts / (counts - 1)
    shrinkage = (degrees_of_freedom - 1) / degrees_of_freedom
    ratios = np.maximum(1 - inflation * own_distances / degrees_of_freedom, _MIN_DETERMINANT_RATIO)
    with np.errstate(divide="ignore"):
        log_determinant_changes = np.log(ratios) - x.shape[1] * np.log(shrinkage)
    deviances[codes, rows] = (
        own_distances * inflation**2 * shrinkage / ratios
        + model.log_determinants[codes]
        + log_determinant_changes
    )
    return apply_bayes_rule(-0.5 * deviances, model.prior)
