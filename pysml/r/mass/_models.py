"""The fitted models of `lda` and `qda`."""

import re
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import format_level
from ..._core.html_display import render_html
from ..._core.number_format import format_numbers
from ..._core.types import Array, Floats
from ...discriminant.linear import LinearDiscriminant
from ...discriminant.quadratic import QuadraticDiscriminant
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_named_vector
from .._common.formatting import Printable, format_table
from ._data import Groups, Predictors, TrainingRows, read_prior


def build_prediction(posterior: Floats, index: pd.Index, groups: Groups) -> SimpleNamespace:
    """Label `posterior`, and select the classes with the shared generator."""
    return SimpleNamespace(
        class_=groups.draw_classes(posterior),
        posterior=pd.DataFrame(posterior, index, _build_labels(*groups.names).view(), copy=False),
    )


def _name_discriminants(columns: Floats) -> pd.Index:
    return _build_labels(*(f"LD{index + 1}" for index in range(columns.shape[1]))).view()


@lru_cache(maxsize=64)
def _build_labels(*names: str) -> pd.Index:
    """Building an index of strings takes longer than a small prediction. Callers take a view."""
    return pd.Index(names)


class _DiscriminantModel(Printable):
    """The fields that both models have. One that R saved has no training `rows`."""

    _TITLE = ""

    def __init__(
        self,
        call: str,
        fit: LinearDiscriminant | QuadraticDiscriminant,
        predictors: Predictors,
        groups: Groups,
        rows: TrainingRows | None,
    ) -> None:
        self.call = call
        self._fit: Any = fit
        self._predictors, self._groups, self._rows = predictors, groups, rows

    @property
    def prior(self) -> pd.Series:
        """The prior probability of each group that has rows."""
        return pd.Series(self._fit.prior, self._groups.names, copy=True)

    @property
    def counts(self) -> pd.Series:
        """The number of training rows in each such group."""
        return pd.Series(self._fit.counts, self._groups.names, copy=True)

    @property
    def means(self) -> pd.DataFrame:
        """The mean of each variable, with one row per group."""
        names = self._predictors.names or [str(i + 1) for i in range(self._predictors.count)]
        return pd.DataFrame(self._fit.means, self._groups.names, names, copy=True)

    @property
    def lev(self) -> Array:
        """The levels of the response, including those without rows."""
        return np.array([*map(format_level, self._groups.categories)], object)

    @property
    def N(self) -> int:
        """The number of training rows."""
        return int(self._fit.counts.sum())

    def to_estimator(self) -> Any:
        """Wrap the model as a fitted scikit-learn classifier.

        Returns
        -------
        classifier
            An estimator whose `predict` takes the first of tied classes, and draws nothing.
        """
        from ._estimator import FrozenDiscriminant

        return FrozenDiscriminant(self, {}, self._groups.labels, True)

    def _get_training_rows(self) -> TrainingRows:
        if self._rows is None:
            raise InputError("R does not store the training rows in the model. Pass newdata.")
        return self._rows

    def _read_arguments(
        self, newdata: Any, prior: Any, method: str, match_names: bool
    ) -> tuple[Floats, pd.Index, Floats | None]:
        """Return the matrix, the row labels and the prior for a prediction."""
        input_validation.match_option("method", method, ["plug-in"])
        match_names = input_validation.validate_boolean("match_names", match_names)
        prior = None if prior is None else read_prior(prior, self._groups.names, match_names)
        if newdata is None:
            rows = self._get_training_rows()
            return rows.x, rows.labels, prior
        return *self._predictors.read_rows(newdata, match_names), prior

    def _list_tables(self) -> dict[str, pd.Series | pd.DataFrame]:
        return {"Prior probabilities of groups": self.prior, "Group means": self.means}

    def _format_text(self) -> str:
        call = re.sub(r"^([\w:]+\()(formula|x) = ", r"\1", self.call)  # as R prints it
        sections = [f"Call:\n{call}\n"]
        sections += [f"{title}:\n{_format_values(t)}" for title, t in self._list_tables().items()]
        return "\n".join(sections)

    def _repr_html_(self) -> str:
        return render_html(self._TITLE, {"Call": self.call, "Rows": self.N}, self._list_tables())


def _format_values(table: pd.Series | pd.DataFrame) -> str:
    if isinstance(table, pd.Series):
        return format_named_vector(table, 7)
    columns = [[str(name), *format_numbers(values)] for name, values in table.items()]
    if isinstance(table.index, pd.RangeIndex):
        width = len(f"[{len(table)},]")
        return format_table(columns, [f"[{row + 1},]".rjust(width) for row in table.index])
    return format_table(columns, list(table.index))


class LDA(_DiscriminantModel):
    """A linear discriminant analysis, as `lda` returns it. It prints as in R.

    Parameters
    ----------
    call : str
        The call in R's syntax, which is also an attribute.
    fit, predictors, groups, rows : object
        The internal state, which the fitting function supplies.
    """

    _TITLE = "Linear discriminant analysis"

    @property
    def scaling(self) -> pd.DataFrame:
        """The coefficients of the discriminants, which have unit variance within groups."""
        names = _name_discriminants(self._fit.scaling)
        return pd.DataFrame(self._fit.scaling, self._predictors.names, names, copy=True)

    @property
    def svd(self) -> Floats:
        """The ratio of each discriminant's standard deviations between and within groups."""
        return self._fit.singular_values.copy()

    def coef(self) -> pd.DataFrame:
        """Return the coefficients of the discriminants.

        Returns
        -------
        DataFrame
            The field `scaling`.
        """
        return self.scaling

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        prior: Any = None,
        dimen: int | None = None,
        method: str = "plug-in",
        *,
        match_names: bool = True,
    ) -> SimpleNamespace:
        """Classify rows. As in R, nearly tied probabilities draw from the shared generator.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The rows. The default is the training rows.
        prior : array-like or mapping, optional
            Another prior than the model's.
        dimen : int, optional
            The number of discriminants to use. The default is all.
        method : {"plug-in"}, default="plug-in"
            The treatment of the estimated parameters.
        match_names : bool, default=True
            Whether a reordered `prior`, and the reordered columns for a model without a formula,
            are matched by name. R matches them by position.

        Returns
        -------
        SimpleNamespace
            The Categorical `class_`, and the data frames `posterior` and `x`, the discriminants.
            They are missing for an incomplete row.
        """
        x, index, prior = self._read_arguments(newdata, prior, method, match_names)
        scores = self._fit.compute_scores(x, prior)[:, : self._count_dimensions(dimen)]
        prediction = build_prediction(self._fit.classify_scores(scores, prior), index, self._groups)
        prediction.x = pd.DataFrame(scores, index, _name_discriminants(scores), copy=False)
        return prediction

    @reject_unknown_arguments
    def plot(
        self,
        cex: float = 0.7,
        dimen: int | None = None,
        xlab: str = "LD1",
        ylab: str = "LD2",
        main: str | None = None,
        *,
        ax: Any = None,
    ) -> Any:
        """Plot the discriminants of the training rows.

        One discriminant gives a histogram for each group, two give a scatter plot of the group
        names, and more give a matrix of such plots.

        Parameters
        ----------
        cex : float, default=0.7
            The relative size of the group names.
        dimen : int, optional
            The number of discriminants. The default is all.
        xlab : str, default="LD1"
            The label of the x axis, for two discriminants.
        ylab : str, default="LD2"
            The label of the y axis, for two discriminants.
        main : str, optional
            The title.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. Several panels are inset in them.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        from ...plots.discriminants import draw_discriminants

        rows, group_count = self._get_training_rows(), len(self._fit.counts)
        scores = self._fit.compute_scores(rows.x, np.full(group_count, 1 / group_count))
        scores = scores[:, : self._count_dimensions(dimen)]
        size = input_validation.validate_float("cex", cex, exclusive_minimum=0)
        titles = (xlab, ylab, main or "")
        return draw_discriminants(scores, rows.codes, self._groups.names, size, titles, ax)

    def _count_dimensions(self, dimen: int | None) -> int | None:
        return None if dimen is None else input_validation.validate_integer("dimen", dimen, 1)

    def _list_tables(self) -> dict[str, pd.Series | pd.DataFrame]:
        tables, scaling, squares = super()._list_tables(), self.scaling, self.svd**2
        tables["Coefficients of linear discriminants"] = scaling
        if len(squares) > 1:
            proportions = (squares / squares.sum()).round(4)
            tables["Proportion of trace"] = pd.Series(proportions, scaling.columns)
        return tables


class QDA(_DiscriminantModel):
    """A quadratic discriminant analysis, as `qda` returns it. It prints as in R.

    Parameters
    ----------
    call : str
        The call in R's syntax, which is also an attribute.
    fit, predictors, groups, rows : object
        The internal state, which the fitting function supplies.
    """

    _TITLE = "Quadratic discriminant analysis"

    @property
    def scaling(self) -> Floats:
        """The triangular matrices that whiten each group, with shape (p, p, groups)."""
        return self._fit.scaling.transpose(1, 2, 0).copy()

    @property
    def ldet(self) -> Floats:
        """The logarithm of the determinant of each group's covariance."""
        return self._fit.log_determinants.copy()

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        prior: Any = None,
        method: str = "plug-in",
        *,
        match_names: bool = True,
    ) -> SimpleNamespace:
        """Classify rows. As in R, nearly tied probabilities draw from the shared generator.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The rows. The default is the training rows.
        prior : array-like or mapping, optional
            Another prior than the model's.
        method : {"plug-in"}, default="plug-in"
            The treatment of the estimated parameters.
        match_names : bool, default=True
            Whether a reordered `prior`, and the reordered columns for a model without a formula,
            are matched by name. R matches them by position.

        Returns
        -------
        SimpleNamespace
            The Categorical `class_` and the data frame `posterior`. They are missing for an
            incomplete row.
        """
        x, index, prior = self._read_arguments(newdata, prior, method, match_names)
        return build_prediction(self._fit.compute_posterior(x, prior), index, self._groups)
