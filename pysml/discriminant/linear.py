"""Linear discriminant analysis (Ripley 1996, Pattern Recognition and Neural Networks, 2.4, 3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core.errors import InputError, quote_names
from .._core.householder_factor import compress_rows
from .._core.types import Floats, Ints
from .groups import apply_bayes_rule, center_by_class, iterate_blocks

_MIN_DETERMINANT_RATIO = 1e-10


@dataclass(frozen=True)
class LinearDiscriminant:
    """A fitted model. `scaling` maps a row to its discriminants, which have unit variance.

    `rank` is that of the covariance within classes.
    """

    prior: Floats
    counts: Ints
    means: Floats
    scaling: Floats
    singular_values: Floats
    rank: int

    def compute_scores(self, x: Floats, prior: Floats | None = None) -> Floats:
        """Compute the discriminants of `x`, centered at the mean under `prior`."""
        center = (self.prior if prior is None else prior) @ self.means
        scores = np.empty((len(x), self.scaling.shape[1]))
        for block in iterate_blocks(x):
            np.matmul(x[block] - center, self.scaling, out=scores[block])
        return scores

    def classify_scores(self, scores: Floats, prior: Floats | None = None) -> Floats:
        """Compute the posterior probabilities from the leading columns of `compute_scores`."""
        centroids = self.compute_scores(self.means, prior)[:, : scores.shape[1]]
        log_densities = centroids @ scores.T - 0.5 * (centroids**2).sum(axis=1)[:, None]
        return apply_bayes_rule(log_densities, self.prior if prior is None else prior)

    def compute_posterior(self, x: Floats, prior: Floats | None = None) -> Floats:
        """Compute the probability of each class, with one row per row of `x`."""
        return self.classify_scores(self.compute_scores(x, prior), prior)


def fit_lda(
    x: Floats,
    codes: Ints,
    prior: Floats | None = None,
    tol: float = 1e-4,
    is_mle: bool = False,
    column_names: Sequence[str] | None = None,
) -> LinearDiscriminant:
    """Fit the model to a finite `x`. Every class from 0 to the greatest of `codes` must occur."""
    counts, means, residuals = center_by_class(x, codes)
    prior = counts / len(x) if prior is None else prior
    degrees_of_freedom = len(x) - (0 if is_mle else len(counts))
    whitening = _compute_whitening(residuals, degrees_of_freedom, tol, column_names)
    weights = np.sqrt(len(x) * prior / max(len(counts) - (not is_mle), 1))
    # The rounding of the center can decide signs, so its product has R's memory order.
    centroids = weights[:, None] * ((means - np.asfortranarray(means).T @ prior) @ whitening)
    _, singular_values, directions = np.linalg.svd(centroids, full_matrices=False)
    is_kept = singular_values > tol * singular_values[0]
    if len(counts) < 2 or not is_kept.any():
        raise InputError("The group means are identical, so there is no discriminant.")
    scaling = whitening @ directions[is_kept].T
    rank = whitening.shape[1]
    return LinearDiscriminant(prior, counts, means, scaling, singular_values[is_kept], rank)


def _compute_whitening(
    residuals: Floats, degrees_of_freedom: int, tol: float, column_names: Sequence[str] | None
) -> Floats:
    """Compute a matrix that maps `residuals` to uncorrelated columns of unit variance.

    The signs of the discriminants depend on those of this decomposition, which equal R's.
    """
    rows = compress_rows(residuals)
    deviations = np.sqrt(np.einsum("ij,ij->j", rows, rows) / max(len(residuals) - 1, 1))
    if (constant := np.flatnonzero((deviations < tol) | (deviations == 0))).size:
        names = [column_names[index] if column_names else index for index in constant.tolist()]
        raise InputError(
            f"The variables {quote_names(names)} have a standard deviation below tol={tol:g}, so "
            "they count as constant within groups. Remove or rescale them."
        )
    standardized = rows / (deviations * np.sqrt(degrees_of_freedom))
    _, singular_values, directions = np.linalg.svd(standardized, full_matrices=False)
    is_kept = singular_values > tol
    if not is_kept.any():
        raise InputError(f"The variables have rank 0 at tol={tol:g}.")
    return directions[is_kept].T / singular_values[is_kept] / deviations[:, None]


def cross_validate_lda(
    x: Floats,
    codes: Ints,
    prior: Floats | None = None,
    tol: float = 1e-4,
    is_mle: bool = False,
    column_names: Sequence[str] | None = None,
) -> tuple[Floats, int]:
    """Return the leave-one-out posteriors under a fixed prior, and the rank within classes.

    Removing a row is a rank-one update of the covariance. A row gets NaN if that leaves its class
    empty or the covariance singular.
    """
    counts, means, residuals = center_by_class(x, codes)
    degrees_of_freedom = len(x) - (0 if is_mle else len(counts))
    whitening = _compute_whitening(residuals, degrees_of_freedom, tol, column_names)
    errors, centroids = residuals @ whitening, (means - means.mean(axis=0)) @ whitening
    own_distances, rows = np.einsum("ij,ij->i", errors, errors), np.arange(len(x))
    projections = centroids @ errors.T
    # `shifts` is the inner product of a row's error with its centroid minus each other centroid.
    shifts = projections[codes, rows] - projections
    separations = np.array([((centroids - point) ** 2).sum(axis=1) for point in centroids])
    distances = own_distances + 2 * shifts + separations[:, codes]
    with np.errstate(divide="ignore", invalid="ignore"):
        inflation = (counts / (counts - 1))[codes]
        determinant_ratios = 1 - inflation * own_distances / degrees_of_freedom
        gains = inflation / (degrees_of_freedom * determinant_ratios)
        distances += gains * (own_distances + shifts) ** 2
        distances[codes, rows] *= inflation**2
    distances[:, ~(determinant_ratios > _MIN_DETERMINANT_RATIO)] = np.nan
    log_densities = -0.5 * (degrees_of_freedom - 1) / degrees_of_freedom * distances
    posterior = apply_bayes_rule(log_densities, counts / len(x) if prior is None else prior)
    return posterior, whitening.shape[1]
