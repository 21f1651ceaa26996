"""Out-of-bag and test predictions, updated after every tree.

`leaves` has the node index of each row in the tree, or -1 if the tree does not predict the row.
"""

import numpy as np

from .._core.jit.decorators import jit_entry
from .._core.random.random_state import RRandomState
from .._core.types import Array, Floats, Ints
from .results import Evaluation
from .voting import add_votes, fill_classes

_SINGLE_TREE_OFFSETS = np.zeros(1, np.int64)


class MeanTracker:
    """The mean predictions of a regression forest, for the response minus `response_mean`."""

    def __init__(self, row_count: int, centered_y: Floats | None, response_mean: float) -> None:
        self._y, self._response_mean = centered_y, response_mean
        self._means, self._tree_counts = np.zeros(row_count), np.zeros(row_count, np.int64)
        self._errors: list[float] = []

    def add_tree(self, nodes: Array, leaves: Ints) -> None:
        y = self._means if self._y is None else self._y
        self._errors.append(_update_means(nodes, leaves, y, self._tree_counts, self._means))

    def fit_bias(self) -> Floats:
        """Return the intercept and slope of the regression of the response on the predictions."""
        means, y = self._select_predicted_rows()
        if not len(y):
            return np.full(2, np.nan)
        # If the predictions are constant, the order of this sum decides whether the slope is NaN.
        center = np.cumsum(means)[-1] / len(means)
        deviations = means - center
        with np.errstate(invalid="ignore", divide="ignore"):
            slope = deviations @ (y - y.mean()) / (deviations @ deviations)
        return np.array([y.mean() - slope * center, slope])

    def correct_last_error(self, coefficients: Floats) -> None:
        """Replace the error of the current forest by that of its bias-corrected predictions."""
        if self._y is not None and self._tree_counts.any():
            means, y = self._select_predicted_rows()
            self._errors[-1] = float(np.mean((y - coefficients[0] - coefficients[1] * means) ** 2))

    def build_evaluation(self, coefficients: Floats | None = None) -> Evaluation:
        intercept, slope = (0.0, 1.0) if coefficients is None else coefficients
        predictions = intercept + slope * self._means + self._response_mean
        predictions[self._tree_counts == 0] = np.nan
        errors = None if self._y is None else np.array(self._errors)
        return Evaluation(predictions, self._tree_counts, None, errors)

    def _select_predicted_rows(self) -> tuple[Floats, Floats]:
        assert self._y is not None
        is_predicted = self._tree_counts > 0
        return self._means[is_predicted], self._y[is_predicted]


class VoteTracker:
    """The votes of a classification forest. As in R, ties are broken anew after every tree."""

    def __init__(self, row_count: int, y: Ints | None, cutoffs: Floats, rng: RRandomState) -> None:
        self._y, self._cutoffs, self._rng = y, cutoffs, rng
        self._votes = np.zeros((row_count, len(cutoffs)), np.int64)
        self._classes, self._scores = np.empty(row_count, np.int64), np.empty(len(cutoffs))
        self._outcomes: list[Ints] = []

    def add_tree(self, nodes: Array, leaves: Ints) -> None:
        add_votes(nodes, _SINGLE_TREE_OFFSETS, leaves[None], self._votes)
        fill_classes(self._votes, self._cutoffs, self._scores, self._rng.state, self._classes)
        if self._y is not None:
            self._outcomes.append(np.zeros((len(self._cutoffs), 2), np.int64))
            _count_outcomes(self._classes, self._y, self._outcomes[-1])

    def build_evaluation(self) -> Evaluation:
        errors = None
        if self._y is not None:
            by_class = np.array(self._outcomes)
            outcomes = np.concatenate([by_class.sum(axis=1, keepdims=True), by_class], axis=1)
            with np.errstate(invalid="ignore"):
                errors = outcomes[:, :, 1] / outcomes.sum(axis=2)
        return Evaluation(self._classes, self._votes.sum(axis=1), self._votes, errors)


@jit_entry
def _update_means(nodes: Array, leaves: Ints, y: Floats, tree_counts: Ints, means: Floats) -> float:
    """Add the tree to the running `means`, and return their mean squared error."""
    squared_error, predicted_count = 0.0, 0
    for row in range(len(leaves)):
        is_new, count, mean = leaves[row] >= 0, tree_counts[row], means[row]
        updated = (count * mean + nodes[np.uint64(max(leaves[row], 0))].value) / (count + 1)
        # Multiplying by the flags avoids unpredictable branches.
        mean, count = updated * is_new + mean * (not is_new), count + is_new
        means[row], tree_counts[row] = mean, count
        squared_error += (y[row] - mean) * (y[row] - mean) * (count > 0)
        predicted_count += count > 0
    return squared_error / predicted_count


@jit_entry
def _count_outcomes(classes: Ints, y: Ints, out: Ints) -> None:
    """Count the correct and the wrong predictions of each true class."""
    for row in range(len(y)):
        out[np.uint64(y[row]), np.uint64(classes[row] != y[row])] += classes[row] >= 0
