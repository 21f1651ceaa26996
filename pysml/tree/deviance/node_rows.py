"""Compiled passes over the rows of one node: its statistics, and its partition into children.

A node owns the columns `start` to `stop` of `order`, the array from `TreeData.sort_rows`.
"""

import math

import numpy as np

from ..._core.jit.decorators import jit_entry
from ..._core.types import Array, Floats, Ints


@jit_entry
def summarize_node(
    y: Floats,
    weights: Floats,
    rows: Array,
    node_index: int,
    row_nodes: Ints,
    row_deviances: Floats,
    class_statistics: Floats,
) -> tuple[float, float, float]:
    """Return the weight, mean and deviance of `rows`, and record each row's node and deviance.

    The first row of `class_statistics` receives the weight of each class. The second is workspace.
    """
    class_weights, log_probabilities = class_statistics[0], class_statistics[1]
    has_classes = len(class_weights) > 0
    for k in range(len(class_weights)):
        class_weights[k] = 0.0
    weight = total = deviance = 0.0
    for row in rows:
        row_nodes[row] = node_index
        weight += weights[row]
        total += weights[row] * y[row]
        if has_classes:
            class_weights[int(y[row])] += weights[row]
    mean = total / weight
    for k in range(len(class_weights)):
        log_probabilities[k] = math.log(class_weights[k] / weight) if weight > 0 else 0.0
    for row in rows:
        if has_classes:
            row_deviances[row] = -2 * weights[row] * log_probabilities[int(y[row])]
        else:
            row_deviances[row] = weights[row] * (y[row] - mean) * (y[row] - mean)
        deviance += row_deviances[row]
    return weight, mean, deviance


@jit_entry
def partition_node(
    column: Floats,
    cut: float,
    left_levels: int,
    order: Array,
    start: int,
    stop: int,
    directions: Array,
    buffer: Array,
) -> tuple[int, int]:
    """Reorder a node's rows stably into its left and right child, and return the sizes of both.

    A row goes left if its level is among the bits of `left_levels` or, if that is 0, if its value
    is at most `cut`. A row with a missing value is in neither child.
    """
    for row in order[-1, start:stop]:
        value = column[row]
        if math.isnan(value):
            directions[row] = 2
        elif left_levels:
            directions[row] = 1 - ((left_levels >> int(value)) & 1)
        else:
            directions[row] = value > cut
    left_count = right_count = 0
    for index in range(len(order)):
        rows = order[index, start:stop]
        left_count = right_count = 0
        for i in range(len(rows)):  # writing to both sides avoids an unpredictable branch
            row = rows[i]
            rows[np.uint64(left_count)] = buffer[np.uint64(right_count)] = row
            left_count += directions[row] == 0
            right_count += directions[row] == 1
        for i in range(right_count):
            rows[left_count + i] = buffer[i]
    return left_count, right_count
