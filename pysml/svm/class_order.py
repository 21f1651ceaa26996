"""Conversion from the solver's class order, which is by first appearance, to sorted order."""

from itertools import combinations

import numpy as np

from .._core.types import Floats, Ints
from .fitted_model import SVMModel


def map_class_pairs(solver_classes: Ints) -> tuple[Ints, Ints]:
    """Return the solver's column and sign for each class pair, in `classes_` order.

    `solver_classes` lists the class codes in order of first appearance in `y`.
    """
    class_count = len(solver_classes)
    solver_pairs = combinations(range(class_count), 2)
    column_by_pair = {pair: column for column, pair in enumerate(solver_pairs)}
    pairs = list(combinations(np.argsort(solver_classes).tolist(), 2))
    columns = np.array([column_by_pair[min(i, j), max(i, j)] for i, j in pairs])
    signs = np.array([1 if i < j else -1 for i, j in pairs])
    # In binary problems, scikit-learn's positive decision value means `classes_[1]`.
    return columns, -signs if class_count == 2 else signs


def sort_support_vectors(svm: SVMModel, pair_signs: Ints) -> tuple[Ints, Ints, Floats]:
    """Return scikit-learn's `support_`, `n_support_` and `dual_coef_` for the classifier `svm`.

    `pair_signs` is the second result of `map_class_pairs`.
    """
    class_count = len(svm.classes)
    solver_indices = np.argsort(svm.classes)
    signs = np.zeros((class_count, class_count), np.int64)
    signs[np.triu_indices(class_count, 1)] = pair_signs
    signs = signs + signs.T
    # Each support vector has one coefficient per other class, so both layouts skip its own class.
    support_classes = np.repeat(svm.classes, svm.support_counts)[:, None]
    other_classes = np.arange(class_count - 1) + (np.arange(class_count - 1) >= support_classes)
    other_indices = solver_indices[other_classes]
    columns = other_indices - (other_indices > solver_indices[support_classes])
    coefs = np.take_along_axis(svm.coefs, columns, axis=1) * signs[support_classes, other_classes]
    order = np.argsort(support_classes[:, 0], kind="stable")
    return svm.support[order], svm.support_counts[solver_indices], coefs[order].T
