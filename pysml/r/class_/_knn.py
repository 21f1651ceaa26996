"""Nearest-neighbour classifiers, which break ties with the shared generator."""

import warnings
from types import SimpleNamespace
from typing import Any

import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import to_column
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats
from ...neighbors import voting
from .._common.arguments import reject_unknown_arguments
from .._common.class_encoding import decode_classes, encode_classes
from .._common.new_rows import get_column_names, read_dense_matrix, read_new_rows


@reject_unknown_arguments
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
    *,
    match_names: bool = True,
) -> Any:
    """Classify each test row by a vote of its nearest training rows, in Euclidean distance.

    Squared distances are tied if they differ by a factor of at most 1.0001. Tied votes are broken
    with the shared generator.

    Parameters
    ----------
    train : array-like or DataFrame of shape (n, p)
        The training rows. They are not standardized.
    test : array-like or DataFrame of shape (m, p)
        The rows to classify. A vector is one row.
    cl : array-like of shape (n,)
        The classes of the training rows.
    k : int, default=1
        The number of neighbours.
    l : int, default=0
        If positive, the class is missing where more than ``k - l`` neighbours dissent.
    prob : bool, default=False
        Whether to return the winner's proportion of the votes too.
    use_all : bool, default=True
        Whether all rows that are tied with the k-th one vote, or exactly `k` rows.
    match_names : bool, default=True
        Whether the columns of `test` are matched by name if they are those of `train` in another
        order. R matches them by position.

    Returns
    -------
    Categorical or SimpleNamespace
        The classes. With `prob`, an object with the classes `fit` and the proportions `prob`.

    Examples
    --------
    >>> from pysml.r import class_
    >>> result = class_.knn([[0], [1], [2], [9]], [[0.2], [7]], [*"aabb"], k=3, prob=True)
    >>> list(result.fit), result.prob.round(2).tolist()
    (['a', 'b'], [0.67, 0.67])
    """
    x, classes = _read_training_rows(train, cl)
    queries = _read_test_rows(test, train, x, match_names)
    return _classify_rows(x, classes, queries, k, l, prob, use_all)


@reject_unknown_arguments
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> Any:
    """Classify each training row by `knn` on all the other rows.

    Parameters
    ----------
    train : array-like or DataFrame of shape (n, p)
        The rows.
    cl : array-like of shape (n,)
        Their classes.
    k : int, default=1
        The number of neighbours.
    l : int, default=0
        If positive, the class is missing where more than ``k - l`` neighbours dissent.
    prob : bool, default=False
        Whether to return the winner's proportion of the votes too.
    use_all : bool, default=True
        Whether all rows that are tied with the k-th one vote, or exactly `k` rows.

    Returns
    -------
    Categorical or SimpleNamespace
        The result of `knn`.

    Examples
    --------
    >>> from pysml.r import class_
    >>> list(class_.knn_cv([[0], [1], [3], [9]], [*"aabb"]))
    ['a', 'a', 'a', 'b']
    """
    x, classes = _read_training_rows(train, cl)
    if len(x) < 2:
        raise InputError("train has one row, but leaving one out needs at least two.")
    return _classify_rows(x, classes, None, k, l, prob, use_all)


@reject_unknown_arguments
def knn1(train: Any, test: Any, cl: Any, *, match_names: bool = True) -> pd.Categorical:
    """Classify each test row by its nearest training row.

    It differs from `knn` with ``k=1`` only in the treatment of ties.

    Parameters
    ----------
    train : array-like or DataFrame of shape (n, p)
        The training rows.
    test : array-like or DataFrame of shape (m, p)
        The rows to classify. A vector is one row.
    cl : array-like of shape (n,)
        The classes of the training rows.
    match_names : bool, default=True
        Whether reordered columns of `test` are matched by name. R matches them by position.

    Returns
    -------
    Categorical
        The classes.

    Examples
    --------
    >>> from pysml.r import class_
    >>> list(class_.knn1([[0], [9]], [[2], [7]], ["a", "b"]))
    ['a', 'b']
    """
    x, classes = _read_training_rows(train, cl)
    queries, class_count = _read_test_rows(test, train, x, match_names), len(classes.categories)
    codes = voting.classify_by_nearest(x, classes.codes, class_count, queries, get_shared_rng())
    return decode_classes(codes, classes.categories)


def _read_training_rows(train: Any, cl: Any) -> tuple[Floats, Factor]:
    x, classes = read_dense_matrix(train, "train")[0], encode_classes(to_column(cl, "cl"))
    if not x.size:
        raise InputError(f"The data are empty: train has the shape {x.shape}.")
    if len(classes) != len(x):
        raise InputError(f"train has {len(x)} rows, but cl has {len(classes)} values.")
    if classes.codes.min() < 0:
        raise InputError("Missing values (NaN) in 'cl'. Remove or replace them.")
    input_validation.validate_magnitudes(x.reshape(-1, 1, order="A"), ["train"])
    return x, classes


def _read_test_rows(test: Any, train: Any, x: Floats, match_names: bool) -> Floats:
    match_names = input_validation.validate_boolean("match_names", match_names)
    queries = read_new_rows(test, "test", x.shape[1], get_column_names(train), match_names)[0]
    input_validation.validate_magnitudes(queries.reshape(-1, 1, order="A"), ["test"])
    return queries


def _classify_rows(
    x: Floats,
    classes: Factor,
    queries: Floats | None,
    k: int,
    min_votes: int,
    prob: bool,
    use_all: bool,
) -> Any:
    k = input_validation.validate_integer("k", k, 1)
    min_votes = input_validation.validate_integer("l", min_votes, 0, 2**31 - 1)
    has_proportions = input_validation.validate_boolean("prob", prob)
    if k > (row_count := len(x) - (queries is None)):
        warnings.warn(f"k={k} exceeds the {row_count} training rows, so all vote.", stacklevel=4)
        k = row_count
    problem, rng = (x, classes.codes, len(classes.categories), queries), get_shared_rng()
    if input_validation.validate_boolean("use_all", use_all):
        votes = voting.count_votes(*problem, [k])[0]
        codes, proportions = voting.select_winners(votes, k, min_votes, rng)
    else:
        codes, proportions = voting.classify_by_exact_count(*problem, k, min_votes, rng)
    labels = decode_classes(codes, classes.categories)
    return SimpleNamespace(fit=labels, prob=proportions) if has_proportions else labels
