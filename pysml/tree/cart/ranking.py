"""The list of the best splits of a node."""

from typing import Any

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array
from .records import UNDECIDED, Features, GrowingTree, Scratch


@jit_inline
def _is_better(split: Any, other: Any) -> bool:
    is_tie = split.improvement == other.improvement
    return split.feature < other.feature if is_tie else split.improvement > other.improvement


@jit_helper
def rank_split(splits: Array, count: int, max_count: int) -> int:
    """Insert the candidate `splits[max_count]` into the first `count`, and return the new count.

    The list is in descending order of improvement, and an earlier feature wins a tie.
    """
    index = count
    while index and _is_better(splits[max_count], splits[index - 1]):
        index -= 1
    if index == max_count:
        return count
    if index == 0 and count == max_count == 2:
        count = 0  # in R, a new best split replaces both entries of a full list of two
    count = min(count + 1, max_count)
    for target in range(count - 1, index, -1):
        splits[target] = splits[target - 1]
    splits[index] = splits[max_count]
    return count


@jit_helper
def commit_splits(tree: GrowingTree, features: Features, scratch: Scratch, count: int) -> None:
    """Append the `count` ranked splits to `tree`, with their level directions from `scratch`."""
    cursor = tree.cursor[0]
    for split in tree.splits[cursor.split_count : cursor.split_count + count]:
        split.level_offset = cursor.direction_count
        if split.direction == UNDECIDED:
            source = scratch.level_directions[split.feature]
            for level in range(features.level_counts[split.feature]):
                tree.level_directions[split.level_offset + level] = source[level]
            cursor.direction_count += features.level_counts[split.feature]
    cursor.split_count += count
