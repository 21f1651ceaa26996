"""The structured dtype in which all trees store their nodes."""

import numpy as np


def build_record_dtype(integer_fields: str, float_fields: str) -> np.dtype:
    """Return a structured dtype of int64 and then float64 fields, named in two strings."""
    fields = [(name, np.int64) for name in integer_fields.split()]
    return np.dtype(fields + [(name, np.float64) for name in float_fields.split()], align=True)


# A leaf has `feature` -1. The left, right and missing children of a split are consecutive, from
# index `first_child` relative to the root. For an unordered factor, `threshold` is the offset of
# its levels in `category_directions`, where 0 means left and 1 means right.
# Models store this dtype, so a change to it needs a migration in `io._schemas.boosting`.
NODE_DTYPE = build_record_dtype("feature first_child row_count", "threshold gain weight value")
