"""The nodes of an rpart model as arrays, for its plots and rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.types import Floats, Ints

# The codes of `csplit` for the levels that go left and right.
_LEFT_CODE, _RIGHT_CODE = 1, 3


@dataclass(frozen=True)
class Split:
    """The primary split of a node.

    Attributes
    ----------
    variable : str
        The predictor.
    threshold : float
        The cut point of a numeric predictor.
    lower_side : int
        The child of the values below `threshold`: 0 for the left and 1 for the right.
    level_indices : pair of lists of int, optional
        For a factor, the levels that go left and those that go right.
    """

    variable: str
    threshold: float = np.nan
    lower_side: int = 0
    level_indices: tuple[list[int], list[int]] | None = None


@dataclass(frozen=True)
class NodeTable:
    """One element per node, in the order of the model's frame.

    `values` are 1-based class codes if there are `class_names`. `splits` has the inner nodes only.
    `details` is the frame's `yval2`, or None for a regression tree. `predictor_kinds` tells whether
    each predictor is "logical", "binary", "integer" or "other".
    """

    numbers: Ints
    children: Ints
    splits: Mapping[int, Split]
    row_counts: Ints
    weights: Floats
    deviances: Floats
    values: Floats
    details: Any
    method: str
    class_names: Sequence[str]
    levels: Mapping[str, Sequence[str]]
    predictor_kinds: Mapping[str, str]
    response_name: str

    @classmethod
    def from_model(cls, model: Any) -> "NodeTable":
        frame = model.frame
        numbers = frame.index.to_numpy().astype(np.int64)
        index_by_number = {number: index for index, number in enumerate(numbers.tolist())}
        children = np.array(
            [[index_by_number.get(2 * n + side, -1) for side in (0, 1)] for n in index_by_number]
        )
        return cls(
            numbers,
            children,
            _read_splits(model, children[:, 0] > 0),
            frame["n"].to_numpy(),
            frame["wt"].to_numpy(),
            frame["dev"].to_numpy(),
            frame["yval"].to_numpy(),
            model.yval2,
            model.method,
            model.ylevels or (),
            model.xlevels,
            model._predictor_kinds,
            model.terms.variable_labels[0],
        )

    @property
    def split_variables(self) -> list[str]:
        """The predictors of the splits, in order of first use."""
        return list(dict.fromkeys(split.variable for split in self.splits.values()))

    @property
    def class_counts(self) -> Floats:
        """The weight of each class, of shape (node_count, class_count)."""
        return np.asarray(self.details[:, 1 : self.details.shape[1] // 2])

    @property
    def probabilities(self) -> Floats:
        """The probability of each class, of shape (node_count, class_count)."""
        return np.asarray(self.details[:, self.details.shape[1] // 2 : -1])

    @property
    def event_counts(self) -> Floats:
        return np.asarray(self.details[:, 1])

    @property
    def class_indices(self) -> Ints:
        return self.values.astype(np.int64) - 1

    def compute_heights(self, min_branch: float) -> Floats:
        """Return heights that fall by the deviance that each split removes.

        A branch to another split has at least `min_branch` times the mean length.
        """
        parents = list(self.splits)
        lengths = self.deviances[parents] - self.deviances[self.children[parents]].sum(axis=1)
        min_length, heights = min_branch * lengths.sum() / max(len(parents), 1), 0 * self.weights
        for parent, length in zip(parents, lengths, strict=True):
            pair = self.children[parent]
            has_subtree = any(child in self.splits for child in pair)
            heights[pair] = heights[parent] - max(length, min_length * has_subtree)
        return heights


def _read_splits(model: Any, is_inner: Any) -> dict[int, Split]:
    """Return the primary splits. In `model.splits`, competitors and surrogates follow each."""
    if not is_inner.any():
        return {}
    frame, table, splits = model.frame, model.splits, {}
    row_counts = (is_inner + frame["ncompete"] + frame["nsurrogate"]).to_numpy()
    rows = (np.cumsum(row_counts) - row_counts)[is_inner]
    primary = table[["ncat", "index"]].to_numpy()[rows]
    variables, directions = frame["var"].to_numpy(), np.asarray(model.csplit)
    for node, (level_count, index) in zip(np.flatnonzero(is_inner).tolist(), primary, strict=True):
        if level_count < 2:
            splits[node] = Split(variables[node], float(index), int(level_count > 0))
        else:
            codes = directions[int(index) - 1, : int(level_count)]
            left, right = (np.flatnonzero(codes == c).tolist() for c in (_LEFT_CODE, _RIGHT_CODE))
            splits[node] = Split(variables[node], level_indices=(left, right))
    return splits
