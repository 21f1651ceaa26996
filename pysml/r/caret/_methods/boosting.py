"""The method "gbm"."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...._core.dataframes import Column
from ...._core.factor import Factor
from ...._core.input_validation import validate_integer, validate_weights
from ...._core.jit.decorators import to_jit_array
from ...._core.random.random_state import get_shared_rng
from ...._core.types import Floats, Ints
from ...._rlang.names import to_python_name
from ....boosting.distributions import Distribution
from ....boosting.gradient_boosting import fit_ensemble, validate_parameters
from ....boosting.training_data import BoostingData
from ... import gbm
from .._interface import (
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    expand_grid,
    find_finite_matrix,
    to_overall_table,
)

_SHARED_PARAMETERS = ["shrinkage", "interaction.depth", "n.minobsinnode"]
_DEFAULT_BAG_FRACTION = 0.5


def _convert_responses(responses: Floats, classes: Any, settings: Settings) -> Prediction:
    """`responses` has a column for each of `classes`, or the probability of the first of two."""
    if settings.classes is None:
        return Prediction(responses[:, 0])
    if classes is None:
        probabilities = np.column_stack([responses, 1 - responses])
        codes = (responses[:, 0] < 0.5).astype(np.int64)
    else:
        probabilities = settings.expand_probabilities(responses, settings.find_codes(classes))
        codes = probabilities.argmax(axis=1)
    return Prediction(np.where(np.isnan(responses).all(axis=1), -1, codes), probabilities)


def _predict_stages(
    model: gbm.GBM, x: pd.DataFrame, tree_counts: list[int], settings: Settings
) -> list[Prediction]:
    responses = model.predict(x, tree_counts, type="response").to_numpy()
    stages = np.split(responses, len(tree_counts), axis=1)
    return [_convert_responses(stage, model.classes, settings) for stage in stages]


def _encode_outcome(y: Column) -> tuple[Any, str]:
    """Return the response and its default distribution. The first of two classes is the event."""
    if not isinstance(y, Factor):
        return y, "gaussian"
    if len(y.categories) == 2:
        return (y.codes == 0) * 1.0, "bernoulli"
    return y.to_pandas(), "multinomial"


def _prepare_arrays(training: Sample, x: pd.DataFrame, settings: Settings) -> GroupEvaluator | None:
    """Return an evaluator that encodes the rows once, or None if a fit needs the R interface."""
    y, distribution_name = _encode_outcome(training.y)
    options = {k: v for k, v in settings.options.items() if k != "allow_divergence"}
    if distribution_name == "multinomial" or options.pop("verbose", True) is not False or options:
        return None
    training_x, test_x = find_finite_matrix(training.x), find_finite_matrix(x)
    if training_x is None or test_x is None:
        return None
    distribution = Distribution.from_name(distribution_name, None, None)
    level_counts, row_count = np.zeros(x.shape[1], np.int64), len(y)
    weights = np.array(validate_weights("weights", training.weights, row_count))
    columns, test_columns = to_jit_array(training_x.T, float), to_jit_array(test_x.T, float)
    data = BoostingData(columns, level_counts, y, weights, np.zeros(row_count), row_count)

    def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
        parameters = validate_parameters(
            distribution,
            level_counts,
            var_monotone=None,
            interaction_depth=group[0]["interaction.depth"],
            n_minobsinnode=group[0]["n.minobsinnode"],
            shrinkage=group[0]["shrinkage"],
            bag_fraction=_DEFAULT_BAG_FRACTION,
        )
        counts = [validate_integer("n_trees", item["n.trees"], minimum=1) for item in group]
        result = fit_ensemble(data, parameters, counts[0], get_shared_rng())
        stages = result.ensemble.predict_stages(test_columns, result.initial_value, sorted(counts))
        responses = (distribution.apply_inverse_link(links.copy()).T for links in stages)
        response_by_count = dict(zip(sorted(counts), responses, strict=True))
        return [_convert_responses(response_by_count[count], None, settings) for count in counts]

    return evaluate_group


class _Boosting(Method):
    label = "Stochastic Gradient Boosting"
    parameter_labels = {  # noqa: RUF012
        "n.trees": "# Boosting Iterations",
        "interaction.depth": "Max Tree Depth",
        "shrinkage": "Shrinkage",
        "n.minobsinnode": "Min. Terminal Node Size",
    }
    complexity_keys = ("n.trees", "interaction.depth", "shrinkage")
    reserved_options = ("w", "offset", *map(to_python_name, parameter_labels))
    importance_options = ("numTrees",)
    uses_weights = handles_missing_values = True

    def get_fit_function(self) -> Callable[..., Any]:
        return gbm.gbm_fit

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        steps = np.arange(1, length + 1)
        varied = {"interaction.depth": steps, "n.trees": 50.0 * steps}
        return expand_grid(**varied, **{"shrinkage": 0.1, "n.minobsinnode": 10.0})

    def group_candidates(self, grid: pd.DataFrame) -> tuple[pd.DataFrame, list[Ints]]:
        if len(grid) == 1:
            return super().group_candidates(grid)
        labels = np.unique(grid[_SHARED_PARAMETERS].to_numpy(), axis=0, return_inverse=True)[1]
        tree_counts, groups = grid["n.trees"].to_numpy(), []
        for label in range(labels.max() + 1):
            rows = np.flatnonzero(labels.ravel() == label)
            longest = tree_counts[rows].argmax()
            groups.append(np.append(rows[longest], np.delete(rows, longest)))
        return grid[[*_SHARED_PARAMETERS, "n.trees"]], groups

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        y, distribution = _encode_outcome(sample.y)
        parameters = {to_python_name(name): value for name, value in candidate.items()}
        options: dict[str, Any] = {"distribution": distribution} | parameters | settings.options
        return gbm.gbm_fit(sample.x, y, w=sample.weights, **options)

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        return _predict_stages(model, x, [model.n_trees], settings)[0]

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        """Score every resample as R does, even if its fit diverges."""

        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            model = self.fit_model(training, group[0], settings.add_options(allow_divergence=True))
            return _predict_stages(model, x, [int(item["n.trees"]) for item in group], settings)

        return _prepare_arrays(training, x, settings) or evaluate_group

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        return _compute_influence(model, **options)


def _compute_influence(model: gbm.GBM, numTrees: int | None = None) -> pd.DataFrame:
    return to_overall_table(gbm.relative_influence(model, numTrees or model.n_trees))


METHODS = {"gbm": _Boosting()}
