"""scikit-learn's SVM for the same call, with R's defaults added one at a time."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import svm

from pysml._core.dataframes import is_sparse
from pysml._core.types import Array, Matrix
from pysml.svm.dual_problem import SVMType

_ESTIMATORS = (svm.SVC, svm.NuSVC, svm.OneClassSVM, svm.SVR, svm.NuSVR)
_KERNELS = ("linear", "poly", "rbf", "sigmoid")
# On unscaled data scikit-learn can run for hours.
MAX_ITERATIONS = 200_000


@dataclass(frozen=True)
class SklearnFit:
    """One fit. `predictions` covers the training rows and then the complete test rows."""

    settings: str
    support_count: int
    predictions: Array


def fit_sklearn_variants(
    model: Any, argument_names: Collection[str], weights: Any, x: Matrix, y: Array, new: Matrix
) -> list[SklearnFit]:
    """Fit with only the arguments that the R call names, and then add each of R's defaults."""
    svm_type, scaling = SVMType(model.type), model._model
    estimator = _ESTIMATORS[svm_type](kernel=_KERNELS[model.kernel], max_iter=MAX_ITERATIONS)
    options = {"C": model.cost, "nu": model.nu, "epsilon": model.epsilon, "class_weight": weights}
    options |= {"degree": model.degree, "coef0": model.coef0, "gamma": model.gamma}
    if "gamma" not in argument_names:
        del options["gamma"]
    estimator.set_params(**{k: v for k, v in options.items() if k in estimator.get_params()})
    fits = [_fit_estimator("its defaults", estimator, x, y, new)]
    if scaling.x_scaling:
        x, new = scaling.x_scaling.transform(x), scaling.x_scaling.transform(new)
        fits.append(_fit_estimator("+ columns scaled as in R", estimator, x, y, new))
    if "gamma" not in argument_names and model.kernel:
        estimator.set_params(gamma=model.gamma)
        name = "+ gamma set to 1 / columns" if model.gamma == 1 / x.shape[1] else "+ R's gamma"
        fits.append(_fit_estimator(name, estimator, x, y, new))
    if scaling.y_scaling:
        fit = _fit_estimator("+ response scaled", estimator, x, scaling.y_scaling.transform(y), new)
        fits.append(
            SklearnFit(
                fit.settings,
                fit.support_count,
                scaling.y_scaling.inverse_transform(fit.predictions),
            )
        )
    return fits


def _fit_estimator(settings: str, estimator: Any, x: Matrix, y: Array, new: Matrix) -> SklearnFit:
    x, new = _cast_indices(x), _cast_indices(new)
    try:
        with warnings.catch_warnings(action="ignore"):
            estimator.fit(x, y)
    except ValueError:  # The coefficients overflowed.
        return SklearnFit(f"{settings} (failed)", 0, np.full(x.shape[0] + new.shape[0], np.nan))
    predictions = np.concatenate([estimator.predict(x), estimator.predict(new)])
    if np.max(estimator.n_iter_) >= MAX_ITERATIONS:
        settings += f" (stopped at {MAX_ITERATIONS:,} iterations)"
    is_one_class = isinstance(estimator, svm.OneClassSVM)
    return SklearnFit(
        settings, len(estimator.support_), predictions > 0 if is_one_class else predictions
    )


def _cast_indices(x: Matrix) -> Matrix:
    """Cast the indices of a sparse matrix to the 32 bits that scikit-learn's SVMs require."""
    if not is_sparse(x):
        return x
    return type(x)((x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32)), x.shape)
