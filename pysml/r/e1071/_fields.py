"""The fields of R's `svm` object, derived from a fitted SVM."""

from dataclasses import replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.scaling import Scaling
from ..._core.types import Array, Bools, Floats
from ...svm.cross_validation import (
    FoldPredictions,
    score_classification_folds,
    score_regression_folds,
)
from ...svm.dual_problem import SVMType
from ...svm.scaled_model import ScaledSVMModel
from .._common.formatting import Printable
from .._common.training_data import TrainingData


class SVMFields(Printable):
    """The state of an `SVM`, which the formatting and plotting functions read.

    `SVM` documents the parameters and the fields.
    """

    # With na.exclude, R saves a classifier's fitted classes without their decision values.
    _r_predictions: Array | None = None

    def __init__(
        self,
        call: str,
        model: ScaledSVMModel,
        training: TrainingData,
        classes: Factor | None,
        class_weights: Floats,
        scaled: Bools,
        is_calibrated: bool,
    ) -> None:
        svm, design = model.svm, training.transformer.design
        parameters, kernel = svm.parameters, svm.parameters.kernel
        self._model, self._reader, self._rows = model, training.transformer, training.rows
        self._classes = None if classes is None else classes[:0]
        self._class_weights = class_weights
        self.call = call
        self.type, self.kernel = int(parameters.svm_type), kernel.kind
        self.cost, self.nu, self.epsilon = parameters.cost, parameters.nu, parameters.epsilon
        self.degree, self.gamma, self.coef0 = kernel.degree, kernel.gamma, kernel.coef0
        self.sparse, self.scaled = is_sparse(training.x), scaled
        self.nclasses = len(svm.classes) or 2
        self.levels = None if classes is None else list(classes.levels)
        self.tot_nSV = len(svm.support)
        self.nSV = np.zeros(2, int) if classes is None else svm.support_counts
        self.labels = np.zeros(2, int) if classes is None else svm.classes + 1
        self.index = training.rows.fitted_indices[svm.support]
        self.rho, self.coefs = svm.rho, svm.coefs
        self.compprob = is_calibrated
        sigmoid_parameters = (
            np.zeros((1, 2)) if svm.sigmoid_parameters is None else svm.sigmoid_parameters
        )
        self.probA = sigmoid_parameters[:, 0] if is_calibrated else None
        self.probB = sigmoid_parameters[:, 1] if is_calibrated else None
        self.sigma = (svm.sigma or 0.0) if is_calibrated else None
        self.na_action = training.rows.omitted_indices
        self.terms = design and design.predictors.terms
        self.xlevels = design and design.predictors.xlevels
        self.accuracies: Floats | None = None
        self.MSE: Floats | None = None
        self.tot_accuracy: float | None = None
        self.tot_MSE: float | None = None
        self.scorrcoeff: float | None = None
        self._training_decisions: Floats | None = None
        self._target: Array | None = None

    def _set_cross_validation(self, folds: FoldPredictions) -> None:
        if self._svm_type.is_regression:
            scores = score_regression_folds(folds, self._model.y_scaling)
            self.MSE, self.tot_MSE, self.scorrcoeff = scores
        else:
            self.accuracies, self.tot_accuracy = score_classification_folds(folds, self._svm_type)

    def _set_fitted_values(self, decisions: Floats, target: Array) -> None:
        self._training_decisions = decisions
        self._target = target

    @property
    def _svm_type(self) -> SVMType:
        return self._model.svm.parameters.svm_type

    @property
    def _response(self) -> Floats | None:
        return self._target if self._svm_type.is_regression else None

    @property
    def _tube_half_width(self) -> float | None:
        """The value of `epsilon` in response units, or None except for eps-regression.

        nu-regression estimates its own tube width, which R does not store.
        """
        if self._svm_type is not SVMType.EPS_REGRESSION:
            return None
        return self.epsilon * (self.y_scale.scaled_scale if self.y_scale else 1)

    @cached_property
    def SV(self) -> Any:
        """The scaled support vectors: a DataFrame, or a sparse matrix if the data were sparse."""
        vectors = self._model.svm.support_vectors
        if self.sparse:
            return vectors
        return pd.DataFrame(vectors, self._rows.index.take(self.index), self._reader.names)

    @cached_property
    def x_scale(self) -> SimpleNamespace | None:
        """The `scaled_center` and `scaled_scale` of the scaled columns, or None."""
        scaling = self._model.x_scaling
        if scaling is None:
            return None
        center, scale = (
            pd.Series(values, self._reader.names) for values in (scaling.center, scaling.scale)
        )
        return SimpleNamespace(scaled_center=center[self.scaled], scaled_scale=scale[self.scaled])

    @cached_property
    def y_scale(self) -> SimpleNamespace | None:
        """The `scaled_center` and `scaled_scale` of the response, or None if it is unscaled."""
        scaling: Scaling | None = self._model.y_scaling
        if scaling is None:
            return None
        return SimpleNamespace(scaled_center=scaling.center[0], scaled_scale=scaling.scale[0])

    @cached_property
    def fitted(self) -> pd.Series | None:
        """The predictions for the training rows, or None with `fitted=False`."""
        if self._r_predictions is not None:
            return self._to_series(self._r_predictions, self._rows.labels)
        if self._training_decisions is None:
            return None
        return self._to_series(
            self._model.predict_from_decisions(self._training_decisions), self._rows.labels
        )

    @cached_property
    def decision_values(self) -> pd.DataFrame | None:
        """The decision values of the training rows. In column "A/B", positive favors A."""
        if self._training_decisions is None:
            return None
        return pd.DataFrame(self._training_decisions, self._rows.labels, self._get_pair_names())

    @cached_property
    def residuals(self) -> pd.Series | None:
        """The response minus `fitted` for a regression, and None otherwise."""
        return (
            None if self._response is None or self.fitted is None else self._response - self.fitted
        )

    def _get_fitted_values(self) -> pd.Series:
        """Implement the generic `fitted`, which restores the rows that `na_exclude` removed."""
        if self.fitted is None:
            raise InputError("The model was fitted with fitted=False. Pass the data to predict.")
        return self._rows.restore_excluded_rows(self.fitted)

    def _get_residuals(self) -> pd.Series:
        """Implement the generic `residuals`, which restores the rows that `na_exclude` removed."""
        if not self._svm_type.is_regression:
            raise InputError("Only a regression has residuals.")
        self._get_fitted_values()  # raises InputError if the model has no fitted values
        return self._rows.restore_excluded_rows(self.residuals)

    def _to_series(self, predictions: Array, index: pd.Index | None) -> pd.Series:
        if self._classes is not None:
            return pd.Series(replace(self._classes, codes=predictions).to_pandas(), index)
        return pd.Series(predictions, index)

    def _get_pair_names(self) -> list[str]:
        if self._classes is None:
            return ["/"]
        svm = self._model.svm
        names = [self._classes.levels[code] for code in svm.classes]
        return [f"{names[i]}/{names[j]}" for i, j in zip(*svm.pairs, strict=True)]
