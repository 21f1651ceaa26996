"""Penalized additive models as scikit-learn estimators."""

from typing import Any, Literal, Self, overload

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..._core import input_validation
from ..._core.dataframes import Table, needs_encoding, to_dataframe
from ..._core.errors import InputError
from ..._core.estimator import (
    BinaryClassifierMixin,
    declare_parameters,
    reraise_as_input_error,
    validate_features,
    validate_regression_target,
)
from ..._core.factor import Factor
from ..._core.types import Floats
from ..._rlang.syntax import quote_name
from ...formula import NaAction, model_frame
from ...formula.terms import expand_formula
from ...io.storable import Storable
from ...linear.families import LINKS, Family
from ...linear.irls import Observations
from .design import build_design
from .fitting import fit_penalized_model
from .settings import PenalizedFitSettings
from .smooths import validate_finite_variable
from .specs import reject_small_bases, split_terms
from .term_tests import compute_smooth_test

_DEFAULT_K = 10
_PREFIX_ROW_COUNT = 100  # these rows usually have enough distinct values, which avoids a full sort


def _build_default_terms(table: Table) -> str:
    """Build a smooth per numeric column, with k limited by the distinct values and the rows."""
    max_k, terms = min(_DEFAULT_K, len(table) // (2 * len(table.names)) + 1), []
    for name in table.names:
        column, k = table[name], 0
        if not isinstance(column, Factor):
            has_enough_values = len(np.unique(column[:_PREFIX_ROW_COUNT])) >= max_k
            k = max_k if has_enough_values else min(max_k, len(np.unique(column)))
        terms.append(f"s({quote_name(name)}, k = {k})" if k >= 3 else quote_name(name))
    return " + ".join(terms)


@declare_parameters
class _BaseGAM(Storable, BaseEstimator):
    terms: str | None = None
    link: str | None = None
    method: str = "GCV.Cp"
    sp: Any = None
    select: bool = False
    gamma: float = 1.0
    knots: dict[str, Any] | None = None

    def _validate_table(self, X: Any, reset: bool) -> Table:
        with reraise_as_input_error():
            if needs_encoding(X):
                validate_data(self, X, reset=reset, skip_check_array=True)
                frame = to_dataframe(X)
            else:
                x = validate_features(self, X, reset)
                frame = to_dataframe(dict(enumerate(x.T)))
        return Table(frame.set_axis(self._get_column_names(), axis=1), "X")

    def _get_column_names(self) -> list[str]:
        default_names = [f"x{index}" for index in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", default_names))

    def _fit_model(self, table: Table, y: Floats, sample_weight: Any, family: Family) -> Self:
        weights = input_validation.validate_weights("sample_weight", sample_weight, len(y))
        if not (has_weight := weights > 0).all():
            table = Table(table.frame[has_weight], "X")
            y, weights = y[has_weight], weights[has_weight]
        if not isinstance(self.terms, str | None) or "~" in (self.terms or "").split("`")[0]:
            raise InputError("terms must be the right side of a formula, such as 's(x0) + x1'.")
        formula = f"~ {self.terms or _build_default_terms(table)}"
        terms, specs = split_terms(expand_formula(formula, table.names))
        reject_small_bases(specs)
        frame = model_frame(terms, table, None, NaAction.PASS, drop_unused_levels=True)
        offset = frame.predictors.sum_offsets(frame.variables)
        data = Observations(y, weights, np.zeros(len(y)) if offset is None else offset)
        input_validation.validate_finite(data.offset[:, None], ["the offset"])
        design, working = build_design(frame, specs, self.knots, self.select, weights)
        settings = PenalizedFitSettings(self.method, self.sp, self.gamma)
        fit = fit_penalized_model(design, working, data, weights, family, settings)
        self._family, self._model = family, fit
        self.coef_, self.sp_, self.scale_ = fit.coef, fit.sp, fit.scale
        self.criterion_, self.term_names_ = fit.score, list(design.term_columns)
        self.edf_ = np.array([fit.edf[columns].sum() for columns in design.term_columns.values()])
        return self

    @property
    def p_values_(self) -> dict[str, float]:
        """The approximate p-value of the hypothesis that a smooth is zero, by its label."""
        return {
            smooth.label: compute_smooth_test(self._model, index).p_value
            for index, smooth in enumerate(self._model.design.smooths)
        }

    def _predict_link_scale(
        self, X: Any, by_term: bool, return_std: bool
    ) -> Floats | tuple[Floats, Floats]:
        check_is_fitted(self)
        table, design = self._validate_table(X, reset=False), self._model.design
        predictors = design.parametric.predictors
        variables = predictors.evaluate_variables(table)
        for index, value in variables.items():
            validate_finite_variable(value, predictors.terms.variable_labels[index])
        groups = list(design.term_columns.values()) if by_term else [slice(None)]
        root = self._model.covariance_root if return_std else None
        values, errors = self._model.predict_column_groups(variables, len(table), groups, root)
        if not by_term:
            offset = predictors.sum_offsets(variables)
            values, errors = values[:, 0] + (0 if offset is None else offset), errors[:, 0]
        return (values, errors) if return_std else values

    @overload
    def predict_terms(self, X: Any, return_std: Literal[False] = False) -> Floats: ...
    @overload
    def predict_terms(self, X: Any, return_std: Literal[True]) -> tuple[Floats, Floats]: ...
    @overload
    def predict_terms(self, X: Any, return_std: bool) -> Floats | tuple[Floats, Floats]: ...
    def predict_terms(self, X: Any, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """Predict each term's contribution to the linear predictor.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to predict.
        return_std : bool, default=False
            Whether to return the Bayesian standard errors too.

        Returns
        -------
        terms : ndarray of shape (n_samples, n_terms)
            One column for each of `term_names_`. The intercept and any offset are not included.
        std : ndarray of shape (n_samples, n_terms)
            The standard errors. Only returned if `return_std` is True.
        """
        return self._predict_link_scale(X, True, return_std)

    @overload
    def predict_link(self, X: Any, return_std: Literal[False] = False) -> Floats: ...
    @overload
    def predict_link(self, X: Any, return_std: Literal[True]) -> tuple[Floats, Floats]: ...
    @overload
    def predict_link(self, X: Any, return_std: bool) -> Floats | tuple[Floats, Floats]: ...
    def predict_link(self, X: Any, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """Predict the linear predictor: the sum of the intercept, the terms and any offset.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to predict.
        return_std : bool, default=False
            Whether to return the Bayesian standard errors too.

        Returns
        -------
        eta : ndarray of shape (n_samples,)
            The predictions on the link scale.
        std : ndarray of shape (n_samples,)
            Their standard errors. Only returned if `return_std` is True.
        """
        return self._predict_link_scale(X, False, return_std)


@declare_parameters
class GAMRegressor(RegressorMixin, _BaseGAM):
    """Penalized additive model for a numeric response, as fitted by R's `mgcv::gam`.

    The link of the mean is a sum of penalized regression splines and parametric terms. The
    smoothing parameters are estimated from the data unless `sp` fixes them.

    Parameters
    ----------
    terms : str, optional
        The right side of a formula, such as `"s(age, k = 5) + education"`. The columns of an array
        are named `x0`, `x1` and so on. By default each numeric column gets a thin plate spline
        with k = 10, or less if it has few distinct values or there are few rows. Categorical
        columns, and those that allow no k of at least 3, are parametric terms.
    link : str, optional
        The link function. The families have these, with the default first: gaussian "identity",
        "log", "inverse"; binomial "logit", "probit", "cloglog", "log"; poisson "log", "sqrt",
        "identity"; Gamma "inverse", "log", "identity".
    method : {"GCV.Cp", "REML", "ML"}, default="GCV.Cp"
        The criterion that selects the smoothing parameters. "GCV.Cp" is generalized
        cross-validation if the scale is unknown, and UBRE if it is known. The others are the
        restricted and the ordinary marginal likelihood.
    sp : array-like of shape (n_penalties,), optional
        Fixed smoothing parameters. A negative entry is estimated, as all are by default.
    select : bool, default=False
        Whether to also penalize each smooth's null space, so that a term can shrink to zero.
    gamma : float, default=1.0
        Inflates the degrees of freedom in the criterion. Values above 1 give smoother fits.
    knots : dict, optional
        The knots by variable name. By default each basis selects them from the data.
    family : {"gaussian", "binomial", "poisson", "Gamma"}, default="gaussian"
        The distribution of the response. For "binomial" the response is a proportion.

    Attributes
    ----------
    coef_ : ndarray of shape (n_coefficients,)
        The parametric coefficients, starting with the intercept, and then those of each smooth.
    term_names_ : list of str
        The labels of the parametric terms, and then those of the smooths.
    edf_ : ndarray of shape (n_terms,)
        The effective degrees of freedom of each of `term_names_`.
    sp_ : ndarray of shape (n_penalties,)
        The smoothing parameters, both estimated and fixed.
    scale_ : float
        The dispersion, which is 1 for a binomial or Poisson response.
    criterion_ : float
        The minimized value of the criterion.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X`. Only defined if they are all strings.

    Examples
    --------
    >>> from pysml import additive, datasets
    >>> mcycle = datasets.load("mcycle")
    >>> model = additive.GAMRegressor(method="REML").fit(mcycle[["times"]], mcycle.accel)
    >>> model.term_names_
    ['s(times)']
    >>> model.edf_.round(2)
    array([8.62])
    """

    family: str = "gaussian"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Estimate the coefficients, and the smoothing parameters that `sp` does not fix.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The predictors. A data frame may have categorical and text columns.
        y : array-like of shape (n_samples,)
            The response.
        sample_weight : array-like of shape (n_samples,), optional
            Prior weights, which multiply each row's deviance. Rows of weight zero are dropped.

        Returns
        -------
        GAMRegressor
            The fitted estimator.

        Raises
        ------
        InputError
            If a variable has missing or infinite values, or `terms` cannot be built from `X`.
        """
        table, family = (
            self._validate_table(X, reset=True),
            Family.from_name(self.family, self.link),
        )
        return self._fit_model(
            table, validate_regression_target(y, len(table)), sample_weight, family
        )

    def predict(self, X: Any) -> Floats:
        """Predict the mean of the response.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples,)
            The inverse link of the linear predictor.
        """
        eta = self.predict_link(X)
        return LINKS[self._family.link].inverse_link(eta)


@declare_parameters
class GAMClassifier(BinaryClassifierMixin, _BaseGAM):
    """Penalized additive model for two classes, as fitted by R's binomial `mgcv::gam`.

    The link of the probability of `classes_[1]` is a sum of penalized regression splines and
    parametric terms. The smoothing parameters are estimated from the data unless `sp` fixes them.

    Parameters
    ----------
    terms : str, optional
        The right side of a formula, such as `"s(age, k = 5) + education"`. The columns of an array
        are named `x0`, `x1` and so on. By default each numeric column gets a thin plate spline
        with k = 10, or less if it has few distinct values or there are few rows. Categorical
        columns, and those that allow no k of at least 3, are parametric terms.
    link : {"logit", "probit", "cloglog", "log"}, optional
        The link function, by default "logit".
    method : {"GCV.Cp", "REML", "ML"}, default="GCV.Cp"
        The criterion that selects the smoothing parameters. "GCV.Cp" is generalized
        cross-validation if the scale is unknown, and UBRE if it is known. The others are the
        restricted and the ordinary marginal likelihood.
    sp : array-like of shape (n_penalties,), optional
        Fixed smoothing parameters. A negative entry is estimated, as all are by default.
    select : bool, default=False
        Whether to also penalize each smooth's null space, so that a term can shrink to zero.
    gamma : float, default=1.0
        Inflates the degrees of freedom in the criterion. Values above 1 give smoother fits.
    knots : dict, optional
        The knots by variable name. By default each basis selects them from the data.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    coef_ : ndarray of shape (n_coefficients,)
        The parametric coefficients, starting with the intercept, and then those of each smooth.
    term_names_ : list of str
        The labels of the parametric terms, and then those of the smooths.
    edf_ : ndarray of shape (n_terms,)
        The effective degrees of freedom of each of `term_names_`.
    sp_ : ndarray of shape (n_penalties,)
        The smoothing parameters, both estimated and fixed.
    scale_ : float
        The dispersion, which is 1 for a binomial or Poisson response.
    criterion_ : float
        The minimized value of the criterion.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X`. Only defined if they are all strings.

    Examples
    --------
    >>> from pysml import additive, datasets
    >>> cats = datasets.load("cats")
    >>> X = cats[["Bwt", "Hwt"]]
    >>> model = additive.GAMClassifier(terms="s(Bwt, k = 5) + Hwt").fit(X, cats.Sex)
    >>> model.term_names_
    ['Hwt', 's(Bwt)']
    >>> model.predict_proba(X.iloc[[0, -1]]).round(2)
    array([[0.81, 0.19],
           [0.  , 1.  ]])
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Estimate the coefficients, and the smoothing parameters that `sp` does not fix.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The predictors. A data frame may have categorical and text columns.
        y : array-like of shape (n_samples,)
            The class labels, with two distinct values.
        sample_weight : array-like of shape (n_samples,), optional
            Prior weights, which multiply each row's deviance. Rows of weight zero are dropped.

        Returns
        -------
        GAMClassifier
            The fitted estimator.

        Raises
        ------
        InputError
            If `y` does not have two classes, a variable has missing or infinite values, or
            `terms` cannot be built from `X`.
        """
        table, family = self._validate_table(X, reset=True), Family.from_name("binomial", self.link)
        return self._fit_model(
            table, (self._encode_signs(y, len(table)) + 1) / 2, sample_weight, family
        )

    def decision_function(self, X: Any) -> Floats:
        """Compute the linear predictor minus the link of the probability 0.5.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples,)
            Values that are positive where `classes_[1]` is the more probable class.
        """
        eta = self.predict_link(X)
        return eta - LINKS[self._family.link].link(np.array(0.5))

    def predict_proba(self, X: Any) -> Floats:
        """Predict the class probabilities.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            One column for each of `classes_`.
        """
        eta = self.predict_link(X)
        probability = np.minimum(LINKS[self._family.link].inverse_link(eta), 1)
        return np.column_stack([1 - probability, probability])
