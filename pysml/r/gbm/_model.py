"""The fitted model, with gbm's fields and methods."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.types import Floats, Ints
from ...boosting.boosting_loop import OUT_OF_BAG, TRAINING, VALIDATION
from ...boosting.cross_validation import CrossValidationResult
from ...boosting.gradient_boosting import BoostingParameters, BoostingResult
from ...boosting.losses import HUBERIZED, QUANTILE, TDIST
from ...boosting.partial_dependence import build_grid, compute_deciles
from ...boosting.training_data import BoostingData
from ...formula import Terms
from ...tree.tree_ensemble import TreeEnsemble
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import build_newdata_table
from .._common.formatting import Printable, PrintedFrame, format_data_frame
from ._data import ModelInputs, resolve_predictor_indices
from ._trees import TreeFrames, list_factor_splits

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor


class GBM(Printable):
    """A fitted gradient boosting model, with the fields of R's gbm object.

    `gbm`, `gbm_fit`, `gbm_more` and `pysml.io.load_model` return it. The constructor is internal.
    A field that R omits is None.

    Parameters
    ----------
    result : BoostingResult
        The trees, error curves and fitted values.
    settings : BoostingParameters
        The parameters of the fit.
    inputs : ModelInputs
        The predictor encoder, row labels and original response.
    sample : BoostingData
        The encoded data.
    classes : Factor or None
        The response of a multinomial model.

    Attributes
    ----------
    initF : float
        The initial constant, on the link scale.
    distribution : types.SimpleNamespace
        The `name` of the loss, with `alpha` for quantile or `df` for tdist.
    shrinkage : float
        The learning rate.
    bag_fraction : float
        Fraction of the training rows in each bag.
    interaction_depth : int
        Maximum number of splits per tree.
    n_minobsinnode : int
        Minimum number of rows on each side of a split.
    nTrain : int
        Number of training rows. Any later rows are validation rows.
    train_fraction : float
        Fraction of the rows that are training rows.
    var_names : list of str
        Names of the predictors.
    var_type : ndarray of int
        Number of levels of each unordered factor, and 0 for every other predictor.
    var_monotone : ndarray of int
        Monotonicity constraint of each predictor: -1, 0 or 1.
    response_name : str
        Name of the response.
    classes : list of str or None
        The classes of a multinomial model.
    num_classes : int
        Number of classes of a multinomial model, and otherwise 1.
    cv_folds : int
        Number of cross-validation folds, or 0.
    cv_error : ndarray or None
        Cross-validated deviance of each iteration.
    cv_fitted : pandas.Series, pandas.DataFrame or None
        Held-out prediction of each training row at the iteration that minimizes `cv_error`, on
        the link scale and without any offset.
    call : str or None
        The call of `gbm`, in R's syntax.
    Terms : Terms or None
        The terms of the formula.
    verbose : bool
        Whether the fit printed its errors, which is the default for `gbm_more`.
    """

    _has_offset_argument = False
    _class_labels: tuple[Any, ...] | None = None

    def __init__(
        self,
        result: BoostingResult,
        settings: BoostingParameters,
        inputs: ModelInputs,
        sample: BoostingData,
        classes: Factor | None,
    ) -> None:
        self._result, self._settings, self._encoder = result, settings, inputs.encoder
        self._index = inputs.index
        self._checksum: int | None = 0  # None for a model that R saved
        self._sample: BoostingData | None = sample
        self._has_offset_argument = inputs.offset is not None and not self._has_offset_term
        loss = settings.distribution
        options = {QUANTILE: {"alpha": loss.parameter}, TDIST: {"df": loss.parameter}}
        self.distribution = SimpleNamespace(name=loss.name, **options.get(loss.loss_code, {}))
        self.initF, self.shrinkage = result.initial_value, settings.shrinkage
        self.bag_fraction, self.var_monotone = settings.bag_fraction, settings.monotone_signs
        self.interaction_depth, self.n_minobsinnode = settings.max_splits, settings.min_leaf_size
        self.nTrain = sample.training_count
        self.train_fraction = sample.training_count / len(sample.y)
        self.var_names, self.var_type = inputs.encoder.names, sample.level_counts
        self.response_name, self.num_classes = inputs.response_name, sample.output_count
        self.classes = None if classes is None else list(classes.levels)
        response = inputs.y if classes is None else classes
        self._class_labels = response.categories if isinstance(response, Factor) else None
        self.call: str | None = None
        self.Terms: Terms | None = None
        self.cv_folds, self.verbose = 0, False
        self.cv_error: Floats | None = None
        self.cv_fitted: Any = None
        self._var_levels: list[Any] | None = None

    def _add_cross_validation(
        self, cv_result: CrossValidationResult, fold_data: BoostingData
    ) -> None:
        self.cv_folds = len(cv_result.fold_results)
        self.cv_error = self._select_iteration_errors(cv_result.errors)
        if np.isnan(self.cv_error).all():
            raise InputError("A held-out fold has no event or no weight. Decrease cv_folds.")
        best_iteration = int(np.nanargmin(self.cv_error)) + 1
        self.cv_fitted = self._label_predictions(
            cv_result.predict_held_out(fold_data.x, best_iteration), self._index[: self.nTrain]
        )

    def _discard_data(self) -> None:
        assert self._sample
        self._var_levels = self.var_levels
        self._checksum = self._sample.compute_checksum()
        self._sample = None

    def _select_iteration_errors(self, errors: Floats) -> Floats:
        """Return one value per iteration from `errors`, whose first is for the initial value."""
        return errors[:-1] if self._settings.has_lagged_errors else errors[1:]

    @property
    def _has_offset_term(self) -> bool:
        return bool(self._encoder.predictors.terms.offsets)

    @property
    def _has_validation_rows(self) -> bool:
        return self.nTrain < len(self._index)

    def _label_predictions(self, f: Floats, index: pd.Index) -> pd.Series | pd.DataFrame:
        if self.classes is None:
            return pd.Series(f[0], index)
        return pd.DataFrame(f.T, index, self.classes)

    @property
    def n_trees(self) -> int:
        """The number of iterations."""
        return len(self._result.ensemble)

    @property
    def fit(self) -> pd.Series | pd.DataFrame:
        """The fitted value of every row of the data, on the link scale and without any offset."""
        return self._label_predictions(self._result.f, self._index)

    @property
    def estimator(self) -> pd.DataFrame | None:
        """The class probabilities of every row for multinomial, and otherwise None."""
        if self.classes is None:
            return None
        probabilities = self._settings.distribution.apply_inverse_link(self._result.f)
        return self._label_predictions(probabilities, self._index)

    @property
    def train_error(self) -> Floats:
        """The mean deviance of the training rows, per iteration."""
        return self._select_iteration_errors(self._result.curves[:, TRAINING])

    @property
    def valid_error(self) -> Floats:
        """The mean deviance of the validation rows, per iteration; NaN if there are none."""
        return self._select_iteration_errors(self._result.curves[:, VALIDATION])

    @property
    def oobag_improve(self) -> Floats:
        """Each iteration's decrease in the loss of the training rows outside its bag.

        For bernoulli, poisson and coxph it is the gain in log-likelihood, half that in deviance.
        """
        return self._result.curves[1:, OUT_OF_BAG]

    @property
    def trees(self) -> Sequence[pd.DataFrame]:
        """The trees in the format of `pretty_gbm_tree`, with zero-based indices."""
        return TreeFrames(self._result.ensemble)

    @property
    def c_splits(self) -> list[Ints]:
        """The direction of each level in each factor split: -1 for left and 1 for right."""
        return list_factor_splits(self._result.ensemble)

    @property
    def var_levels(self) -> list[Any]:
        """The levels of each factor, and the 0%, 10%, ..., 100% quantiles of other predictors."""
        if self._var_levels is None:
            assert self._sample
            self._var_levels = [
                compute_deciles(column) if factor is None else list(factor.levels)
                for factor, column in zip(self._encoder.factors, self._sample.x, strict=True)
            ]
        return self._var_levels

    def _find_best_iteration(self) -> int:
        """Return the best iteration by validation, or else by cross-validation, or the last."""
        errors = self.valid_error if self._has_validation_rows else self.cv_error
        if errors is None or np.isnan(errors).all():
            return self.n_trees
        return int(np.nanargmin(errors)) + 1

    def _validate_tree_counts(
        self, n_trees: Any, minimum: int = 1, clip_n_trees: bool = False
    ) -> list[int]:
        counts = [
            input_validation.validate_integer("n_trees", count, minimum)
            for count in np.ravel(n_trees)
        ]
        if not counts:
            raise InputError("n_trees is empty.")
        if (
            not input_validation.validate_boolean("clip_n_trees", clip_n_trees)
            and max(counts) > self.n_trees
        ):
            report_deviation("R lowers n.trees to the number fitted.", clip_n_trees=True)
            raise InputError(
                f"n_trees is {max(counts)}, but the model has only {self.n_trees} trees. "
                "Decrease n_trees, or add trees with gbm_more."
            )
        return [min(count, self.n_trees) for count in counts]

    def _validate_tree_count(self, n_trees: Any, clip_n_trees: bool = False) -> int:
        if np.size(n_trees) != 1:
            raise InputError("n_trees must be a single number.")
        n_trees = self.n_trees if n_trees is None else n_trees
        return self._validate_tree_counts(n_trees, clip_n_trees=clip_n_trees)[0]

    def _select_trees(self, n_trees: Any) -> TreeEnsemble:
        """Return the first `n_trees` iterations, or all if it is None."""
        return self._result.ensemble.truncate_iterations(self._validate_tree_count(n_trees))

    def _compute_influence(self, n_trees: int | None = None) -> pd.Series:
        """Return each predictor's total gain, by default up to the best iteration."""
        ensemble = self._select_trees(self._find_best_iteration() if n_trees is None else n_trees)
        return pd.Series(ensemble.compute_influence(), self.var_names)

    def _compute_offset(
        self, newdata: Any, row_count: int, include_offset: bool | None, offset: Any
    ) -> Floats | None:
        """Return the offset that `predict` adds to the link, if any."""
        if include_offset is None and (self._has_offset_term or self._has_offset_argument):
            report_deviation("R omits the offset from predictions.", include_offset=False)
            raise InputError(
                "The model has an offset, so predict needs include_offset. With True, predictions "
                "include it and are comparable with the response. With False, they are those at "
                "an offset of 0, as in R: for offset(log(exposure)), rates per unit of exposure."
            )
        is_included = include_offset is not None and input_validation.validate_boolean(
            "include_offset", include_offset
        )
        needs_values = is_included and self._has_offset_argument and newdata is not None
        if needs_values != (offset is not None):
            raise InputError(
                "offset, with a value per row of newdata, is required exactly when "
                "include_offset=True and the model comes from gbm_fit(offset=...)."
            )
        if needs_values:
            values = np.ravel(input_validation.to_float_array("offset", offset))
            if len(values) != row_count:
                raise InputError(f"newdata has {row_count} rows, but offset has {len(values)}.")
            return values
        if not is_included:
            return None
        if newdata is None:
            assert self._sample
            return self._sample.offset
        predictors = self._encoder.predictors
        table = build_newdata_table(newdata, predictors.terms)
        return predictors.sum_offsets(
            predictors.evaluate_variables(table, predictors.terms.offsets)
        )

    def _encode_newdata(self, newdata: Any) -> tuple[Floats, pd.Index]:
        """Return the encoded predictors and row labels of `newdata`, or of the stored data."""
        if newdata is not None:
            table = build_newdata_table(newdata, self._encoder.predictors.terms)
            return self._encoder.encode_table(table), table.frame.index
        if self._sample is None:
            raise InputError("The model has keep_data=False, so pass newdata.")
        return self._sample.x, self._index

    @overload
    def predict(
        self,
        newdata: Any = ...,
        n_trees: int | None = ...,
        type: str = ...,
        single_tree: bool = ...,
        *,
        include_offset: bool | None = ...,
        offset: Any = ...,
        clip_n_trees: bool = ...,
    ) -> pd.Series | pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        n_trees: Sequence[int] | Ints = ...,
        type: str = ...,
        single_tree: bool = ...,
        *,
        include_offset: bool | None = ...,
        offset: Any = ...,
        clip_n_trees: bool = ...,
    ) -> pd.DataFrame: ...

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        n_trees: Any = None,
        type: str = "link",
        single_tree: bool = False,
        *,
        include_offset: bool | None = None,
        offset: Any = None,
        clip_n_trees: bool = False,
    ) -> pd.Series | pd.DataFrame:
        """Predict from the first `n_trees` iterations.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The predictors. The default is the data of the fit. A factor level that was not in
            those data is treated as missing.
        n_trees : int or sequence of int, optional
            Number of iterations, or several numbers. The default minimizes the validation error,
            or else the cross-validation error; without either it is all iterations.
        type : {"link", "response"}, default="link"
            The scale. "response" gives probabilities for bernoulli, adaboost and multinomial, and
            mean counts for poisson. For the other distributions the scales are equal.
        single_tree : bool, default=False
            Whether to return only the contribution of iteration `n_trees`.
        include_offset : bool, optional
            Required if the model has an offset. True adds it to the link, and False omits it, as
            R does.
        offset : array-like, optional
            The offset of each row of `newdata`, for `include_offset=True` after `gbm_fit`.
        clip_n_trees : bool, default=False
            Whether to reduce an `n_trees` above the number of fitted iterations to that number, as
            R does, instead of raising an error.

        Returns
        -------
        pandas.Series or pandas.DataFrame
            The predictions, with the row labels of the data. A data frame has a column per class
            for multinomial, per element of a sequence `n_trees`, or per combination of the two.

        Raises
        ------
        InputError
            If `n_trees` exceeds the number of iterations, or the model has an offset and
            `include_offset` is None.
        """
        is_response = (
            input_validation.match_option("type", type, ("link", "response")) == "response"
        )
        counts = self._validate_tree_counts(
            self._find_best_iteration() if n_trees is None else n_trees,
            int(single_tree),
            clip_n_trees,
        )
        x, index = self._encode_newdata(newdata)
        ensemble, sorted_counts = self._result.ensemble, sorted(set(counts))
        if input_validation.validate_boolean("single_tree", single_tree):
            if include_offset or offset is not None:
                raise InputError("single_tree=True returns one tree's values, without an offset.")
            fits = {count: np.zeros((ensemble.output_count, x.shape[1])) for count in sorted_counts}
            for count, out in fits.items():
                ensemble.add_predictions(out, x, count - 1, count)
        else:
            offset = self._compute_offset(newdata, len(index), include_offset, offset)
            stages = ensemble.predict_stages(x, self.initF, sorted_counts)
            fits = {
                count: f.copy() if offset is None else f + offset
                for count, f in zip(sorted_counts, stages, strict=True)
            }
        if is_response:
            distribution = self._settings.distribution
            fits = {count: distribution.apply_inverse_link(f) for count, f in fits.items()}
        if np.ndim(n_trees) == 0:
            return self._label_predictions(fits[counts[0]], index)
        columns = (
            counts if self.classes is None else pd.MultiIndex.from_product([counts, self.classes])
        )
        return pd.DataFrame(np.concatenate([fits[count] for count in counts]).T, index, columns)

    @reject_unknown_arguments
    def summary(
        self,
        cBars: int | None = None,
        n_trees: int | None = None,
        plotit: bool = True,
        order: bool = True,
        normalize: bool = True,
        ax: Any = None,
        *,
        clip_n_trees: bool = False,
    ) -> pd.DataFrame:
        """Compute and plot each predictor's relative influence, the total gain of its splits.

        Parameters
        ----------
        cBars : int, optional
            Number of bars to plot, from the first row of the result. The default is all, and 0
            means 10.
        n_trees : int, optional
            Number of iterations to include. The default is all.
        plotit : bool, default=True
            Whether to draw a bar chart.
        order : bool, default=True
            Whether to sort the predictors by decreasing influence.
        normalize : bool, default=True
            Whether to scale the influence to a sum of 100.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default a new figure is created.
        clip_n_trees : bool, default=False
            Whether to reduce an `n_trees` above the number of fitted iterations to that number, as
            R does, instead of raising an error.

        Returns
        -------
        pandas.DataFrame
            A row per predictor, with its name in `var` and its influence in `rel_inf`.
        """
        influence = self._compute_influence(self._validate_tree_count(n_trees, clip_n_trees))
        if input_validation.validate_boolean("order", order):
            influence = influence.sort_values(ascending=False, kind="stable")
        if input_validation.validate_boolean("normalize", normalize):
            influence = 100 * influence / (influence.sum() or 1.0)
        if input_validation.validate_boolean("plotit", plotit):
            from ...plots.boosting import draw_influence

            bar_count = (
                None if cBars is None else input_validation.validate_integer("cBars", cBars) or 10
            )
            draw_influence(influence[:bar_count], ax)
        table = pd.DataFrame({"var": influence.index, "rel_inf": influence})
        return PrintedFrame.from_frame(
            table,
            format_data_frame(table.rename(columns={"rel_inf": "rel.inf"}), list(table.index)),
        )

    @overload
    def plot(
        self,
        i_var: Any = ...,
        n_trees: int | None = ...,
        continuous_resolution: int = ...,
        return_grid: Literal[False] = ...,
        type: str = ...,
        contour: bool = ...,
        ax: Any = ...,
        *,
        clip_n_trees: bool = ...,
    ) -> "Axes": ...

    @overload
    def plot(
        self,
        i_var: Any = ...,
        n_trees: int | None = ...,
        continuous_resolution: int = ...,
        return_grid: Literal[True] = ...,
        type: str = ...,
        contour: bool = ...,
        ax: Any = ...,
        *,
        clip_n_trees: bool = ...,
    ) -> pd.DataFrame: ...

    @reject_unknown_arguments
    def plot(
        self,
        i_var: Any = 0,
        n_trees: int | None = None,
        continuous_resolution: int = 100,
        return_grid: bool = False,
        type: str = "link",
        contour: bool = False,
        ax: Any = None,
        *,
        clip_n_trees: bool = False,
    ) -> "Axes | pd.DataFrame":
        """Plot the partial dependence of the fit on one or two predictors.

        The other predictors are averaged over by Friedman's weighted tree traversal.

        Parameters
        ----------
        i_var : str, int or sequence of these, default=0
            Names or zero-based indices of the predictors. A plot takes at most two, or one for
            multinomial; `return_grid=True` takes any number.
        n_trees : int, optional
            Number of iterations to include. The default is all.
        continuous_resolution : int, default=100
            Number of equally spaced grid points across the range of each numeric predictor.
        return_grid : bool, default=False
            Whether to return the values instead of plotting them.
        type : {"link", "response"}, default="link"
            The scale, as in `predict`. The inverse link is applied after averaging.
        contour : bool, default=False
            Whether to add contour lines to the heat map of two numeric predictors.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default a new figure is created.
        clip_n_trees : bool, default=False
            Whether to reduce an `n_trees` above the number of fitted iterations to that number, as
            R does, instead of raising an error.

        Returns
        -------
        matplotlib.axes.Axes or pandas.DataFrame
            The axes. With `return_grid`, a row per grid point, with the first predictor varying
            fastest, and the values in the column `y` or in a column per class.
        """
        iteration_count = self._validate_tree_count(n_trees, clip_n_trees)
        features = resolve_predictor_indices(i_var, self.var_names)
        grid = self._build_dependence_frame(features, iteration_count, continuous_resolution, type)
        if input_validation.validate_boolean("return_grid", return_grid):
            return grid
        if len(features) > (1 if self.classes else 2):
            raise InputError("i_var has too many predictors for a plot. Use return_grid=True.")
        from ...plots.boosting import draw_partial_dependence

        return draw_partial_dependence(grid, len(features), contour, ax)

    def _build_dependence_frame(
        self, features: list[int], iteration_count: int, resolution: int, scale: str
    ) -> pd.DataFrame:
        point_count = input_validation.validate_integer(
            "continuous_resolution", resolution, minimum=2
        )
        factors = [self._encoder.factors[j] for j in features]
        axes = [
            np.linspace(self.var_levels[j][0], self.var_levels[j][-1], point_count)
            if factor is None
            else np.arange(len(self.var_levels[j]), dtype=float)
            for j, factor in zip(features, factors, strict=True)
        ]
        grid, ensemble = build_grid(axes), self._select_trees(iteration_count)
        f = ensemble.compute_partial_dependence(features, grid, self.initF)
        if input_validation.match_option("type", scale, ("link", "response")) == "response":
            f = self._settings.distribution.apply_inverse_link(f)
        columns = [
            axis if factor is None else pd.Categorical.from_codes(axis.astype(int), factor.levels)
            for axis, factor in zip(grid, factors, strict=True)
        ]
        names = [*(self.var_names[j] for j in features), *(self.classes or ["y"])]
        return pd.DataFrame(dict(enumerate([*columns, *f]))).set_axis(names, axis=1)

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Returns
        -------
        FrozenClassifier or FrozenRegressor
            A classifier or a regressor, at the default `n_trees` of `predict` and with any
            offset included. For coxph it predicts the log relative hazard.
        """
        from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor

        if self._has_offset_argument:
            raise InputError(
                "An estimator receives only X, so it cannot take the offset of gbm_fit. "
                "Fit with gbm and an offset() term."
            )
        distribution, options = self._settings.distribution, {"include_offset": True}
        if self.classes is None and not distribution.is_binary:
            return FrozenRegressor(self, options | {"type": "response"})
        labels = list(self._class_labels or self.classes or (0, 1))
        return FrozenClassifier(self, options, labels, distribution.loss_code != HUBERIZED)

    def _format_iteration_log(self, first_iteration: int) -> str:
        """Return the table that R prints during a fit, from the zero-based `first_iteration`."""
        lines = ["Iter   TrainDeviance   ValidDeviance   StepSize   Improve"]
        training_errors, validation_errors = self.train_error, self.valid_error
        for k in range(first_iteration, self.n_trees):
            if k < first_iteration + 10 or (k + 1) % 20 == 0 or k + 1 == self.n_trees:
                errors = f"{training_errors[k]:13.4f} {validation_errors[k]:15.4f}"
                step = f"{self.shrinkage:10.4f} {self.oobag_improve[k]:9.4f}"
                lines.append(f"{k + 1:6d} {errors} {step}")
        return "\n".join(lines) + "\n"

    def _find_best_iterations(self) -> dict[str, int]:
        """Return the best iteration by each held-out error that the model has, under R's label."""
        iterations = {}
        if self.cv_error is not None:
            iterations["cross-validation"] = int(np.nanargmin(self.cv_error)) + 1
        if self._has_validation_rows:
            iterations["test-set"] = self._find_best_iteration()
        return iterations

    def _format_text(self) -> str:
        lines = [self.call] if self.call else []
        lines.append(f"A gradient boosted model with {self.distribution.name} loss function.")
        lines.append(f"{self.n_trees} iterations were performed.")
        for label, iteration in self._find_best_iterations().items():
            lines.append(f"The best {label} iteration was {iteration}.")
        lines.append(
            f"There were {len(self.var_names)} predictors of which "
            f"{np.count_nonzero(self._compute_influence())} had non-zero influence."
        )
        return "\n".join(lines) + "\n"

    def _repr_html_(self) -> str:
        properties: dict[str, Any] = {"Call": self.call} if self.call else {}
        properties |= {
            "Response": self.response_name,
            **{
                "Distribution" if key == "name" else key: value
                for key, value in vars(self.distribution).items()
            },
            "Training rows": self.nTrain,
            "Iterations": self.n_trees,
            "Interaction depth": self.interaction_depth,
            "Shrinkage": self.shrinkage,
        }
        for label, iteration in self._find_best_iterations().items():
            properties[f"Best {label} iteration"] = iteration
        iteration_count = self._find_best_iteration()
        influence = self.summary(n_trees=iteration_count, plotit=False)["rel_inf"]
        caption = f"Relative influence (%) in the first {iteration_count} iterations"
        return render_html("Gradient boosting model", properties, {caption: influence})
