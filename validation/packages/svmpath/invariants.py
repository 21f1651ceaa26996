"""Forms of a path's quantities that are the same for every correct way of breaking a tie.

packages/svmpath.R has their twins.
"""

import numpy as np
import pandas as pd

from pysml._core.types import Floats, Ints

_TIE_TOLERANCE = 1e-9  # Rounding error decides the sign of a smaller decision value.


def find_first_duplicates(x: Floats, y: Floats) -> Ints:
    """Return, for each row, the index of the first row with the same predictors and label."""
    _, first_rows, groups = np.unique(
        np.column_stack([x, y]), return_index=True, return_inverse=True, axis=0
    )
    return first_rows[groups.ravel()]


def average_duplicates(alpha: Floats, first_duplicates: Ints) -> Floats:
    """Give duplicate rows their mean alpha, since the problem determines only their sum."""
    return pd.DataFrame(alpha).groupby(first_duplicates).transform("mean").to_numpy()


def mark_tied_classes(classes: Floats, decision_values: Floats) -> Floats:
    """Return `classes`, with 0 for the rows on the decision boundary."""
    return classes * (np.abs(decision_values) > _TIE_TOLERANCE)


def count_ties_as_errors(error_counts: Ints, margins: Floats) -> Ints:
    """Add the uncounted rows on the decision boundary to each count that `margins`, y f, allow."""
    lower, upper = ((margins < limit).sum(axis=0) for limit in (-_TIE_TOLERANCE, _TIE_TOLERANCE))
    return np.where((lower <= error_counts) & (error_counts <= upper), upper, error_counts)
