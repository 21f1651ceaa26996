"""The recorded cases of `knn`, `knn.cv` and `knn1`."""

from ...core.case import Case
from ...core.case_data import CaseData, use_dataset, use_mixture
from .adapters import build_vote_adapter

_VOTES = build_vote_adapter("class: nearest neighbours")
DEFECTIVE = build_vote_adapter("class: R defects")
_INVALID_INPUT = build_vote_adapter("class: invalid input")


def _use_matrices(data: CaseData, response: str, *predictors: str) -> CaseData:
    selected = data.select_columns(response, *predictors) if predictors else data
    return selected.split_rows().to_matrix(response)


_MIXTURE = _use_matrices(use_mixture(), "y")
_IRIS = _use_matrices(use_dataset("iris"), "Species")
# The values have one decimal, so many distances are tied up to rounding.
_CATS = _use_matrices(use_dataset("cats"), "Sex", "Bwt")
_SEPALS = _use_matrices(use_dataset("iris"), "Species", "Sepal.Length", "Sepal.Width")
_SEATS = _use_matrices(use_dataset("Carseats"), "ShelveLoc", "Education", "Age")
_AUTO = _use_matrices(use_dataset("Auto"), "cylinders", "weight", "year")
_SPAM = _use_matrices(use_dataset("spam").take_every(3), "type")
_LOYALTY = _use_matrices(use_dataset("OJ"), "Purchase", "LoyalCH")  # large enough for a k-d tree
_GAPS = _use_matrices(use_dataset("iris").insert_missing("Sepal.Width", 7), "Species")

_CALLS = {
    "mixture": (_MIXTURE, "knn(x, new, y, k = 15, prob = TRUE)"),
    "default": (_IRIS, "knn(x, new, y)"),
    "tied-votes": (_MIXTURE, "knn(x, new, y, k = 2)"),
    "exact-ties": (_SEATS, "knn(x, new, y, k = 4, prob = TRUE)"),
    "inexact-ties": (_SEPALS, "knn(x, new, y, k = 1, prob = TRUE)"),
    "one-variable": (_CATS, "knn(x, new, y, k = 9, prob = TRUE)"),
    "numeric-classes": (_AUTO, "knn(x, new, y, k = 5, prob = TRUE)"),
    "many-variables": (_SPAM, "knn(x, new, y, k = 6, prob = TRUE)"),
    "many-rows": (_LOYALTY, "knn(x, new, y, k = 4, prob = TRUE)"),
    "minimum-vote": (_SEATS, "knn(x, new, y, k = 5, l = 3, prob = TRUE)"),
    "exactly-k": (_SEATS, "knn(x, new, y, k = 5, prob = TRUE, use.all = FALSE)"),
    "k-exceeds-rows": (_IRIS, "knn(x, new, y, k = 200, prob = TRUE)"),
    "leave-one-out": (_SEPALS, "knn.cv(x, y, k = 3, prob = TRUE)"),
    "leave-one-out-many-rows": (_LOYALTY, "knn.cv(x, y, k = 2, prob = TRUE)"),
    "leave-one-out-exactly-k": (_CATS, "knn.cv(x, y, k = 7, l = 5, use.all = FALSE)"),
    "knn1": (_MIXTURE, "knn1(x, new, y)"),
    "knn1-ties": (_SEATS, "knn1(x, new, y)"),
}
_INVALID_CALLS = {
    "missing": (_GAPS, "knn(x, new, y)", "Missing values"),
    "no-neighbors": (_IRIS, "knn(x, new, y, k = 0)", "k must be at least 1"),
    "wrong-length": (_IRIS, "knn(new, x, y)", "but cl has 113 values"),
}

CASES = [
    *(Case(f"class/{name}", _VOTES, *example) for name, example in _CALLS.items()),
    *(
        Case(f"class/{name}", _INVALID_INPUT, data, call, expected_error=error)
        for name, (data, call, error) in _INVALID_CALLS.items()
    ),
]
