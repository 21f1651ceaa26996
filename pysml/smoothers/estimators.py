"""The smoothers as scikit-learn regressors."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import (
    clear_fitted_attributes,
    declare_parameters,
    validate_features,
    validate_regression_target,
)
from .._core.types import Floats
from ..io.storable import Storable
from .local_regression import LocalRegression
from .neighbor_average import CUTOFF_BY_WEIGHTING, NeighborAverage
from .spline import SplineFit, fit_spline
from .spline_data import SplineData, UniqueValues


def _is_finite_float_array(values: Any, ndim: int) -> bool:
    """Return whether `values` can skip scikit-learn's checks, which cost as much as a small fit."""
    is_float_array = type(values) is np.ndarray and values.dtype == np.float64
    return bool(
        is_float_array and values.ndim == ndim and values.size and np.isfinite(values).all()
    )


class _BaseSmoother(Storable, RegressorMixin, BaseEstimator):
    def _validate_training_data(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[Floats, Floats, Floats]:
        x = validate_features(self, X, reset=True, skip_check_array=_is_finite_float_array(X, 2))
        weights = input_validation.validate_weights("sample_weight", sample_weight, len(x))
        is_valid_target = _is_finite_float_array(y, 1) and len(y) == len(x)
        target = y if is_valid_target else validate_regression_target(y, len(x))
        input_validation.validate_magnitudes(target[:, None], ["y"])
        return x.copy(), target.copy(), weights

    def _validate_new_data(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_features(self, X, reset=False)


@declare_parameters
class LocalAverage(_BaseSmoother):
    """Regression by the weighted mean response of the training rows near each point.

    It accepts any number of features. Distances are Euclidean and in the units of X, so the
    features should be on comparable scales.

    Parameters
    ----------
    t : float, array-like or "loo", default="loo"
        The radius of the neighborhood. A larger radius gives a smoother fit. Among several radii,
        the one with the smallest leave-one-out error is selected. "loo" searches an increasing
        geometric sequence that starts below the median nearest-neighbor distance.
    weights : {"box", "exponential"}, default="box"
        The weight of a training row as a function of its distance. "box" gives equal weight to
        the rows within `t`. "exponential" is `exp(-distance / t)`, truncated at `30 * t`.

    Attributes
    ----------
    t_ : float
        The radius used for prediction.
    ts_ : ndarray of shape (n_radii,)
        The candidate radii. It is not set if `t` is a single number.
    loo_errors_ : ndarray of shape (n_radii,)
        The weighted mean squared leave-one-out error for each of `ts_`. A row without neighbors is
        predicted by the mean of the other rows.
    n_features_in_ : int
        The number of features in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names in `fit`, if X had column names that are all strings.

    Examples
    --------
    >>> from pysml import datasets, smoothers
    >>> mcycle = datasets.load("mcycle")
    >>> X, y = mcycle[["times"]], mcycle.accel
    >>> model = smoothers.LocalAverage(t=[1, 2, 4]).fit(X, y)
    >>> model.t_
    1.0
    >>> print(model.predict(X[60:62]).round(1))
    [-108.9 -118.1]
    """

    t: Any = "loo"
    weights: str = "box"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Store the training rows, and select the radius unless `t` is a single number.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training features.
        y : array-like of shape (n_samples,)
            The response.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights, which multiply the distance weights. By default all are 1.

        Returns
        -------
        LocalAverage
            The fitted estimator.
        """
        clear_fitted_attributes(self)
        x, target, weights = self._validate_training_data(X, y, sample_weight)
        input_validation.validate_magnitudes(x, ["X"] * x.shape[1])
        weighting = input_validation.match_exact_option(
            "weights", self.weights, [*CUTOFF_BY_WEIGHTING]
        )
        row_mask = weights > 0
        self._average = NeighborAverage(x[row_mask], target[row_mask], weights[row_mask], weighting)
        if np.ndim(self.t) == 0 and not isinstance(self.t, str):
            self.t_ = input_validation.validate_float("t", self.t, exclusive_minimum=0)
            return self
        if np.count_nonzero(weights) < 2:
            raise InputError(
                "Selecting t by leave-one-out needs at least two rows with a positive weight, not "
                "one sample."
            )
        if isinstance(self.t, str):
            input_validation.match_exact_option("t", self.t, ["loo"])
            errors = self._average.search_radius()
        else:
            radii = input_validation.validate_positive_floats("t", self.t)
            errors = {radius: self._average.compute_loo_error(radius) for radius in radii}
        self.ts_, self.loo_errors_ = np.array(list(errors)), np.array(list(errors.values()))
        self.t_ = float(self.ts_[self.loo_errors_.argmin()])
        return self

    def predict(self, X: Any) -> Floats:
        """Compute the local mean response at each row of X.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The points at which to predict.

        Returns
        -------
        ndarray of shape (n_samples,)
            The local means, with NaN where the neighborhood is empty.
        """
        x = self._validate_new_data(X)
        return self._average.compute_means(x, self.t_)


@declare_parameters
class SmoothingSpline(_BaseSmoother):
    """Cubic smoothing spline of one feature, equivalent to R's `smooth.spline`.

    The spline f minimizes the weighted residual sum of squares plus `alpha` times the integral of
    its squared second derivative, with the feature scaled to [0, 1]. Specify at most one of `df`,
    `spar` and `alpha`. Without any, the smoothness minimizes `criterion`.

    Parameters
    ----------
    df : float, optional
        The effective degrees of freedom, which is the trace of the smoother matrix. It ranges from
        2, a straight line, to the number of distinct feature values, if there are enough knots.
    spar : float, optional
        R's scale-free smoothing parameter, from -2.5 to 4. The logarithm of `alpha` increases
        linearly with it.
    alpha : float, optional
        The positive multiplier of the roughness penalty, which R calls lambda.
    criterion : {"gcv", "loo"}, default="gcv"
        Generalized or leave-one-out cross-validation.
    all_knots : bool, default=False
        Whether every distinct feature value is a knot.
    n_knots : int, optional
        The number of knots, at least 4. It cannot be combined with `all_knots`. The default is
        R's: all distinct values if there are fewer than 50, and then a slowly growing subset.
    spar_tol : float, default=1e-4
        The absolute tolerance on `spar` in the search for `df` or for the minimum of `criterion`.

    Attributes
    ----------
    df_ : float
        The effective degrees of freedom of the fit.
    alpha_ : float
        The multiplier of the roughness penalty.
    spar_ : float
        R's smoothing parameter, or NaN if `alpha` was specified.
    score_ : float
        The value of `criterion` at the fit.
    n_features_in_ : int
        The number of features in `fit`, which is 1.
    feature_names_in_ : ndarray of shape (1,)
        The feature name in `fit`, if X had a column name that is a string.

    Examples
    --------
    >>> from pysml import datasets, smoothers
    >>> mcycle = datasets.load("mcycle")
    >>> X, y = mcycle[["times"]], mcycle.accel
    >>> model = smoothers.SmoothingSpline().fit(X, y)
    >>> round(model.df_, 2)
    12.21
    >>> print(model.predict(X[60:62]).round(1))
    [-113.2 -115.3]
    """

    df: float | None = None
    spar: float | None = None
    alpha: float | None = None
    criterion: str = "gcv"
    all_knots: bool = False
    n_knots: int | None = None
    spar_tol: float = 1e-4

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the smoothing spline.

        Parameters
        ----------
        X : array-like of shape (n_samples, 1)
            The training feature, with at least four distinct values.
        y : array-like of shape (n_samples,)
            The response.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights, by default all 1. As in R, the positive weights are scaled to a
            mean of 1, so a weight of 2 is not equivalent to a repeated row.

        Returns
        -------
        SmoothingSpline
            The fitted estimator.

        Raises
        ------
        InputError
            If X has several columns or too few distinct values, or if the knots do not allow `df`.
        """
        x, target, weights = self._validate_training_data(X, y, sample_weight)
        if x.shape[1] > 1:
            raise InputError(f"A smoothing spline takes one column, but X has {x.shape[1]}.")
        fit = self._compute_fit(SplineData(UniqueValues(x[:, 0]), target, weights))
        self._curve, self.df_, self.score_ = fit.curve, float(fit.leverages.sum()), fit.score
        self.spar_, self.alpha_ = fit.spar, fit.lambda_
        return self

    def _compute_fit(self, data: SplineData, fixed_lambda: float | None = None) -> SplineFit:
        """Fit `data` without modifying self. `fixed_lambda` overrides `df`, `spar` and `alpha`."""
        df, spar, alpha = (
            (None, None, fixed_lambda) if fixed_lambda else (self.df, self.spar, self.alpha)
        )
        criterion = input_validation.match_exact_option("criterion", self.criterion, ("gcv", "loo"))
        return fit_spline(
            data,
            df=df,
            spar=spar,
            lambda_=alpha,
            leave_one_out=criterion == "loo",
            all_knots=self.all_knots,
            knot_count=self.n_knots,
            spar_tol=input_validation.validate_float(
                "spar_tol", self.spar_tol, exclusive_minimum=0
            ),
        )

    def predict(self, X: Any, derivative: int = 0) -> Floats:
        """Evaluate the spline or one of its derivatives.

        Parameters
        ----------
        X : array-like of shape (n_samples, 1)
            The points at which to predict. Outside the training range the spline is linear.
        derivative : int, default=0
            The order of the derivative, from 0 to 3.

        Returns
        -------
        ndarray of shape (n_samples,)
            The value at each row of X.
        """
        x = self._validate_new_data(X)
        return self._curve(
            x[:, 0], input_validation.validate_integer("derivative", derivative, maximum=3)
        )


@declare_parameters
class Loess(_BaseSmoother):
    """Local polynomial regression on one to four features, equivalent to R's `loess`.

    The value at a point is that of a polynomial fitted to the nearest training rows, with tricube
    weights that decrease with distance.

    Parameters
    ----------
    span : float, default=0.75
        The fraction of the training rows in each local fit, in (0, 1]. A larger span gives a
        smoother fit.
    degree : {0, 1, 2}, default=2
        The degree of the local polynomials.
    family : {"gaussian", "symmetric"}, default="gaussian"
        "gaussian" fits by least squares. "symmetric" is robust to outliers: it iteratively
        downweights large residuals with the bisquare function, and needs at least 7 rows.
    surface : {"interpolate", "direct"}, default="interpolate"
        "interpolate" fits at the vertices of a k-d tree and interpolates between them. "direct"
        fits at every point, which is slower but can extrapolate.
    normalize : bool, default=True
        Whether to divide each feature by its 10% trimmed standard deviation, if there are several.

    Attributes
    ----------
    n_samples_fit_ : int
        The number of training rows.
    n_features_in_ : int
        The number of features in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names in `fit`, if X had column names that are all strings.

    Examples
    --------
    >>> from pysml import datasets, smoothers
    >>> mcycle = datasets.load("mcycle")
    >>> X, y = mcycle[["times"]], mcycle.accel
    >>> model = smoothers.Loess(span=0.3).fit(X, y)
    >>> print(model.predict(X[60:62]).round(1))
    [-115.  -119.9]
    """

    span: float = 0.75
    degree: int = 2
    family: str = "gaussian"
    surface: str = "interpolate"
    normalize: bool = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the local regression.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training features, at most four.
        y : array-like of shape (n_samples,)
            The response.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights, by default all 1. As in R, `span` counts rows regardless of their
            weights.

        Returns
        -------
        Loess
            The fitted estimator.

        Raises
        ------
        InputError
            If a feature is constant, or if `span` includes too few distinct rows for `degree`.
        """
        x, target, weights = self._validate_training_data(X, y, sample_weight)
        self._fit = LocalRegression(x, target, weights=weights, **self.get_params())
        self.n_samples_fit_ = len(x)
        return self

    def predict(self, X: Any) -> Floats:
        """Evaluate the fitted surface.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The points at which to predict.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predictions. Outside the training range they are NaN, unless `surface="direct"`.
        """
        x = self._validate_new_data(X)
        return self._fit.predict(x)
