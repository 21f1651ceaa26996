"""The interface of R's class package: nearest-neighbour classification."""

from ._knn import knn, knn1, knn_cv

__all__ = ["knn", "knn1", "knn_cv"]
