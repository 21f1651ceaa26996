"""The compiled merge of two classes' sorted scores."""

from .._core.jit.decorators import jit_entry
from .._core.types import Floats


@jit_entry
def count_scores_above(
    positives: Floats,
    negatives: Floats,
    cutoffs: Floats,
    true_positives: Floats,
    false_positives: Floats,
) -> int:
    """Fill the outputs from index 1 with each distinct score, descending, and its counts.

    `positives` and `negatives` are ascending and have no NaN. Return the number of entries.
    """
    positive_index, negative_index, size = len(positives), len(negatives), 1
    while positive_index or negative_index:
        if positive_index and negative_index:
            cutoff = max(positives[positive_index - 1], negatives[negative_index - 1])
        else:
            cutoff = (
                positives[positive_index - 1] if positive_index else negatives[negative_index - 1]
            )
        while positive_index and positives[positive_index - 1] == cutoff:
            positive_index -= 1
        while negative_index and negatives[negative_index - 1] == cutoff:
            negative_index -= 1
        cutoffs[size] = cutoff
        true_positives[size] = len(positives) - positive_index
        false_positives[size] = len(negatives) - negative_index
        size += 1
    return size
