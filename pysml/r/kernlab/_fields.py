"""The slots of a `ksvm` model."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..._core.scaling import Scaling
from ..._core.types import Array, Bools, Floats, Ints
from ..._rlang.containers import Matrix
from ...svm.dual_problem import SVMType
from ...svm.ksvm.model import KSVMModel
from .._common.formatting import Printable
from .._common.training_data import TrainingData
from ..base import make_names
from ._kernels import Kernel
from ._response import TYPE_NAMES, Response


class KSVMFields(Printable):
    """The state of a `KSVM`, and the slots that derive from it."""

    def __init__(
        self,
        kcall: str,
        model: KSVMModel,
        training: TrainingData,
        response: Response,
        scaled_columns: Bools,
        param: dict[str, float],
        cross: float,
    ) -> None:
        self.kcall, self.param, self.cross = kcall, param, cross
        self._model, self._response, self._scaled_columns = model, response, scaled_columns
        self._transformer, self._rows = training.transformer, training.rows
        # Class codes, inlier flags, or a regression's predictions in the scale of `ymatrix`.
        self._fitted: Array | None = None

    @property
    def type(self) -> str:
        """The SVM type, such as "C-svc"."""
        return TYPE_NAMES[self._model.svm_type]

    @property
    def kernelf(self) -> Kernel | None:
        """The kernel, or None if the input was a kernel matrix."""
        return None if self._model.kernel is None else Kernel(self._model.kernel)

    @property
    def SVindex(self) -> Ints:
        """The sorted 0-based indices of the support vectors among the fitted rows."""
        return self._model.support.copy()

    @property
    def nSV(self) -> int:
        """The number of support vectors."""
        return len(self._model.support)

    @property
    def b(self) -> Floats:
        """The negative intercept of each decision function."""
        return self._model.offsets.copy()

    @property
    def obj(self) -> Floats:
        """The dual objective of each decision function."""
        return self._model.objectives.copy()

    @property
    def alphaindex(self) -> Ints | list[Ints]:
        """The 0-based indices of each decision function's support vectors."""
        return self._select_form([self._model.support[rows] for rows, _ in self._list_terms()])

    @property
    def alpha(self) -> Floats | list[Floats]:
        """The dual variables. As in R, they are the signed coefficients except for "C-svc"."""
        is_unsigned = self._model.svm_type is SVMType.C_CLASSIFICATION
        terms = self._list_terms()
        return self._select_form([np.abs(coefs) if is_unsigned else coefs for _, coefs in terms])

    @property
    def xmatrix(self) -> pd.DataFrame | list[pd.DataFrame]:
        """The scaled support vectors of each decision function. Empty for a kernel matrix."""
        if self._model.kernel is None:
            return Matrix(np.empty((0, 0)))
        vectors, labels = self._model.vectors, self._rows.labels[self._model.support]
        names = self._get_column_names()
        frames = [Matrix(vectors[rows], labels[rows], names) for rows, _ in self._list_terms()]
        return self._select_form(frames)

    @property
    def ymatrix(self) -> Array:
        """The response: 1-based level codes, class numbers, or a regression's scaled values."""
        target, classes = self._response.target, self._response.classes
        if classes is None:
            return target[:1].copy() if self._model.svm_type is SVMType.ONE_CLASS else target.copy()
        return self.lev[target] if self._response.is_numeric else target + 1

    @property
    def lev(self) -> Array:
        """The levels of the response, or its sorted distinct values."""
        if (classes := self._response.classes) is None:
            return np.unique(self.ymatrix) if self._model.svm_type.is_regression else np.empty(0)
        is_numeric = self._response.is_numeric
        return np.array(classes.categories) if is_numeric else np.array(classes.levels, object)

    @property
    def nclass(self) -> int:
        """The number of distinct values of the response."""
        return len(np.unique(self._response.target))

    @property
    def prior(self) -> list[dict[str, int] | None]:
        """For each class pair, the row counts of its second and its first class."""
        if self._response.classes is None:
            return [None]
        counts = np.unique_counts(self._response.target).counts.tolist()
        return [{"prior1": second, "prior0": first} for first, second in combinations(counts, 2)]

    @property
    def error(self) -> float | None:
        """The training error rate, or the mean squared error in the scale of `ymatrix`."""
        if self._fitted is None:
            return None
        if self._model.svm_type.is_regression:
            return float(np.mean((self._fitted - self._response.target) ** 2))
        return 1 - float(np.mean(self._fitted == self._response.target))

    @property
    def prob_model(self) -> list[Any]:
        """Platt's `A` and `B` for each class pair, a regression's Laplace width, or None."""
        if self._model.sigmoids is None:
            return [self._model.laplace_width]
        return [{"A": slope, "B": offset} for slope, offset in self._model.sigmoids.tolist()]

    @property
    def scaling(self) -> dict[str, Any] | None:
        """The flags "scaled", with the centers and divisors in "x.scale" and "y.scale"."""
        x_scaling, y_scaling = self._model.x_scaling, self._model.y_scaling
        if x_scaling is None and y_scaling is None:
            return None
        columns = self._scaled_columns & np.isfinite(x_scaling.scale if x_scaling else 0)
        names = np.array(self._get_column_names(), object)[columns]
        return {
            "scaled": columns,
            "x.scale": x_scaling and _describe_scaling(x_scaling, columns, names),
            "y.scale": y_scaling and _describe_scaling(y_scaling, np.array([True]), []),
        }

    def _get_column_names(self) -> list[str]:
        """R passes the predictors through a data frame if there is a response."""
        names = self._transformer.names
        return names if self._model.svm_type is SVMType.ONE_CLASS else list(make_names(names, True))

    def _list_terms(self) -> list[tuple[Ints, Floats]]:
        """Return each decision function's indices into `SVindex`, and its coefficients."""
        model = self._model
        rows, columns = np.nonzero(model.coefs)
        expansions = model.expansion_indices[rows, columns]
        order = np.argsort(expansions, kind="stable")
        boundaries = np.cumsum(np.bincount(expansions, minlength=len(model.offsets)))[:-1]
        coefs = model.coefs[rows, columns]
        return [(rows[part], coefs[part]) for part in np.split(order, boundaries)]

    def _select_form(self, items: list[Any]) -> Any:
        """A classifier has a list with one item per class pair, and other types the only item."""
        return items if self._model.svm_type.is_classification else items[0]


def _describe_scaling(scaling: Scaling, columns: Bools, names: Any) -> dict[str, Any]:
    parts = {"scaled:center": scaling.center[columns], "scaled:scale": scaling.scale[columns]}
    return {key: pd.Series(part, names) if len(names) > 1 else part for key, part in parts.items()}
