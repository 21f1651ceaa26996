"""The model that `ksvm` returns."""

from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.types import Array, Bools, Floats
from ...svm.ksvm.coupling import COUPLERS
from ...svm.ksvm.model import KSVMModel
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import find_incomplete_rows, read_matrix
from .._common.row_selection import reindex_with_missing
from ._fields import KSVMFields
from ._format import format_model, render_model
from ._kernel_matrix import KernelMatrix

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier, FrozenOutlierDetector, FrozenRegressor

PREDICTION_TYPES = ("response", "probabilities", "votes", "decision")


class KSVM(KSVMFields):
    """Fitted support vector machine, with the slots of R's `ksvm` object as attributes.

    Instances come from `ksvm` or `pysml.io.load_model`; the constructor is internal. A classifier
    has one decision function per pair of classes, in the order (1, 2), (1, 3), ..., (2, 3), ...,
    which is positive for the second class. Its `alpha`, `alphaindex`, `xmatrix` and `coef()` are
    lists with one item per pair.

    Parameters
    ----------
    kcall : str
        The fitting call in R syntax.
    model : KSVMModel
        The solver's result and the scaling of the data.
    training : object
        The row selection and the transformer of new data.
    response : object
        The fitted response and its levels.
    scaled_columns : ndarray of bool
        Whether each column is standardized.
    param : dict
        The hyperparameters of the SVM type.
    cross : float
        The cross-validation error.

    Attributes
    ----------
    kcall : str
        The fitting call in R syntax.
    param : dict
        Those of "C", "nu" and "epsilon" that R reports for the SVM type.
    cross : float
        The mean of the folds' error rates, or the cross-validated mean squared error in the unit of
        the response. As in R, it is -1 without cross-validation.
    """

    @property
    def fitted(self) -> pd.Series | None:
        """The predictions for the fitted rows in the unit of the response, or None."""
        return None if self._fitted is None else self._get_fitted_values()

    def coef(self) -> Floats | list[Floats]:
        """Return the signed dual coefficients of the support vectors in `alphaindex`.

        Returns
        -------
        ndarray or list of ndarray
            The coefficients, in scaled units. A classifier has one array per class pair.
        """
        return self._select_form([coefs for _, coefs in self._list_terms()])

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        coupler: str = "minpair",
        r_coupling: bool = False,
    ) -> pd.Series | pd.DataFrame:
        """Predict responses, class probabilities, votes or decision values.

        `kernlab.predict` returns the same numbers in the shapes that R has.

        Parameters
        ----------
        newdata : DataFrame, array-like or KernelMatrix, optional
            The rows to predict. For a model of a kernel matrix, they are kernel values with one
            column for each of `SVindex`. The default is the training data, for `type="response"`.
        type : {"response", "probabilities", "votes", "decision"}, default="response"
            The result. "probabilities" needs a classifier with `prob_model=True`. A regression
            returns its predictions for every other type.
        coupler : {"minpair", "pkpd"}, default="minpair"
            The method that combines the probabilities of class pairs.
        r_coupling : bool, default=False
            Whether to reproduce R's wrong probabilities of four or more classes.

        Returns
        -------
        Series or DataFrame
            One row per row of `newdata`, which is missing if a predictor is. A response is a
            Series. The other types have a column per level, class or decision function.
        """
        kind = input_validation.match_option("type", type, PREDICTION_TYPES)
        coupler = input_validation.match_option("coupler", coupler, COUPLERS)
        r_coupling = input_validation.validate_boolean("r_coupling", r_coupling)
        if newdata is None:
            if kind != "response":
                raise InputError(f"type={kind!r} needs newdata.")
            return self._get_fitted_values()
        model, x, is_complete, index = self._read_rows(newdata)
        if kind == "probabilities":
            probabilities = model.predict_probabilities(x, coupler, r_coupling)
            values: Any = pd.DataFrame(probabilities, columns=self._list_class_names())
            if len(model.classes) < len(self.lev):
                values = values.reindex(columns=list(self.lev), fill_value=0.0)
        elif kind == "decision" and not model.svm_type.is_regression:
            values = pd.DataFrame(model.compute_decision_values(x), None, self._list_functions())
        elif kind == "votes" and model.svm_type.is_classification:
            votes = model.count_votes(model.compute_decision_values(x))
            values = pd.DataFrame(votes, columns=self._list_class_names())
        else:
            values = self._to_series(model.predict(x), None)
        return reindex_with_missing(values, is_complete, index)

    def to_estimator(self) -> "FrozenClassifier | FrozenOutlierDetector | FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Returns
        -------
        FrozenClassifier, FrozenOutlierDetector or FrozenRegressor
            A classifier, a regressor, or for "one-svc" an outlier detector.
        """
        from .._common.frozen_estimators import FrozenRegressor
        from ._estimators import FrozenKSVMClassifier, FrozenKSVMOutlierDetector

        if self._model.svm_type.is_regression:
            return FrozenRegressor(self, {})
        if (classes := self._response.classes) is None:
            return FrozenKSVMOutlierDetector(self, {})
        labels = [classes.categories[code] for code in self._model.classes]
        return FrozenKSVMClassifier(self, {}, labels, self._model.sigmoids is not None)

    @reject_unknown_arguments
    def plot(
        self,
        data: Any = None,
        grid: int = 50,
        slice: dict[str, float] | None = None,
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        ax: Any = None,
    ) -> Any:
        """Plot the decision values of a two-class model, with the support vectors filled.

        As in R, the first predictor is on the vertical axis.

        Parameters
        ----------
        data : DataFrame or array-like, optional
            The training data. By default, only the support vectors are drawn.
        grid : int, default=50
            The number of prediction points along each axis, from 2 to 2000.
        slice : dict, optional
            The values of all columns of the design matrix except for the two that are axes.
        xlim, ylim : tuple of float, optional
            The axis limits. By default, the axes cover the data.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, a new figure is created.

        Returns
        -------
        matplotlib.axes.Axes
            The axes with the plot.
        """
        from ._plot import plot_ksvm

        return plot_ksvm(self, data, grid, slice or {}, (xlim, ylim), ax)

    def _read_rows(self, newdata: Any) -> tuple[KSVMModel, Floats, Bools, pd.Index]:
        """Return the model for `newdata`, its complete rows, their mask, and all row labels."""
        model = self._model
        if model.kernel is None or isinstance(newdata, KernelMatrix):
            model = replace(model, kernel=None, x_scaling=None)
            x, index = read_matrix(np.asarray(newdata), "newdata")
            index = newdata.index if isinstance(newdata, pd.DataFrame) else index
            if x.shape[1] != self.nSV:
                raise InputError(
                    f"newdata needs one column of kernel values for each of the {self.nSV} support "
                    f"vectors, but has {x.shape[1]}. Select the columns SVindex."
                )
            input_validation.validate_finite(x, ["newdata"] * self.nSV, allow_missing=True)
        else:
            x, index = self._transformer(newdata.toarray() if is_sparse(newdata) else newdata)
        is_complete = ~find_incomplete_rows(x)
        return model, x if is_complete.all() else x[is_complete], is_complete, index

    def _get_fitted_values(self) -> pd.Series:
        if (values := self._fitted) is None:
            raise InputError("The model was fitted with fit=False. Pass newdata to predict.")
        if self._model.svm_type.is_regression:
            values = self._model.convert_decisions(values[:, None])
        return self._rows.restore_excluded_rows(self._to_series(values.copy(), self._rows.labels))

    def _to_series(self, predictions: Array, index: pd.Index | None) -> pd.Series:
        if (classes := self._response.classes) is None:
            return pd.Series(predictions, index)
        if self._response.is_numeric:
            return pd.Series(self.lev[predictions], index)
        return pd.Series(replace(classes, codes=predictions).to_pandas(), index)

    def _list_class_names(self) -> list[str]:
        classes = self._response.classes
        return [] if classes is None else [classes.levels[code] for code in self._model.classes]

    def _list_functions(self) -> list[str]:
        """Name each decision function after its positive and its negative class."""
        pairs = combinations(self._list_class_names(), 2)
        return [f"{second}/{first}" for first, second in pairs] or ["decision"]

    def _format_text(self) -> str:
        return format_model(self)

    def _repr_html_(self) -> str:
        return render_model(self, self._list_functions())
