"""The explicit feature map of the polynomial kernel."""

import math
from typing import Any, Self

import numpy as np
from scipy.special import gammaln
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import declare_parameters, validate_features
from .._core.types import Array, Floats
from ..io.storable import Storable

MAX_FEATURES = 1_000_000


def _fit_monomials(min_degree: int, max_degree: int, feature_count: int) -> Any:
    transformer = PolynomialFeatures((min_degree, max_degree), include_bias=min_degree == 0)
    return transformer.fit(np.zeros((1, feature_count)))


@declare_parameters
class PolynomialMap(Storable, TransformerMixin, BaseEstimator):
    """Weighted monomials h(x) that satisfy `h(x).h(z) = (gamma x.z + coef0)^degree`.

    A linear kernel method on these features is equivalent to the same method with the polynomial
    kernel.

    Parameters
    ----------
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : float, default=1.0
        The coefficient of the inner product. It must be positive.
    coef0 : float, default=1.0
        The non-negative constant term. With 0, only monomials of exactly `degree` are generated.

    Attributes
    ----------
    powers_ : ndarray of shape (n_monomials, n_features_in_)
        The exponent of each input column in each monomial.
    weights_ : ndarray of shape (n_monomials,)
        The factor that multiplies each monomial.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import svm
    >>> feature_map = svm.PolynomialMap(degree=2)
    >>> features = feature_map.fit_transform([[1.0, 2.0], [3.0, 4.0]])
    >>> feature_map.get_feature_names_out().tolist()
    ['1', 'x0', 'x1', 'x0^2', 'x0 x1', 'x1^2']
    >>> round(float(features[0] @ features[1]), 6)  # (1 * 3 + 2 * 4 + 1)^2
    144.0
    """

    degree: int = 3
    gamma: float = 1.0
    coef0: float = 1.0

    def fit(self, X: Any, y: Any = None) -> Self:
        """Enumerate the monomials of the columns of `X`, and compute their weights.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The numeric training data. The monomials depend only on its number of columns.
        y : None, optional
            Ignored. It is accepted for compatibility with scikit-learn.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        InputError
            If there are more than 1,000,000 monomials up to `degree`.
        """
        x = self._validate_input(X, reset=True)
        degree = input_validation.validate_integer("degree", self.degree, minimum=1)
        gamma = input_validation.validate_float("gamma", self.gamma, exclusive_minimum=0)
        coef0 = input_validation.validate_float("coef0", self.coef0, minimum=0)
        if (feature_count := math.comb(x.shape[1] + degree, degree)) > MAX_FEATURES:
            raise InputError(
                f"degree = {degree} gives {feature_count:,} features; the limit is "
                f"{MAX_FEATURES:,}. Use the polynomial kernel instead."
            )
        self.powers_ = powers = _fit_monomials(0 if coef0 else degree, degree, x.shape[1]).powers_
        constant_powers = degree - powers.sum(axis=1)
        multinomial = np.exp(
            gammaln(degree + 1) - gammaln(constant_powers + 1) - gammaln(powers + 1).sum(axis=1)
        )
        self.weights_ = np.sqrt(
            np.rint(multinomial) * gamma ** (degree - constant_powers) * coef0**constant_powers
        )
        return self

    def transform(self, X: Any) -> Floats:
        """Map each row to its weighted monomials.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_monomials)
            The features h(x).
        """
        check_is_fitted(self)
        return (
            np.asarray(self._monomials.transform(self._validate_input(X, reset=False)))
            * self.weights_
        )

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the names of the monomials, without their weights.

        Parameters
        ----------
        input_features : array-like of str, optional
            The names of the input columns. The default is `feature_names_in_`, or "x0", "x1", ...

        Returns
        -------
        ndarray of str
            One name per output column.
        """
        check_is_fitted(self)
        names = (
            getattr(self, "feature_names_in_", None) if input_features is None else input_features
        )
        return self._monomials.get_feature_names_out(names)

    @property
    def _monomials(self) -> Any:
        degrees = self.powers_.sum(axis=1)
        return _fit_monomials(int(degrees.min()), int(degrees.max()), self.n_features_in_)

    def _validate_input(self, X: Any, reset: bool) -> Floats:
        return validate_features(self, X, reset)
