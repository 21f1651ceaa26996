"""Fast upper bounds on the gain of the splits of a feature.

R's gains depend on the order of its sums, so the exact searches cannot be vectorized. A fold needs
only its best split, and runs the exact search only on the features that this bound leaves.

For every criterion, the bound is a sum of squares between the two sides, of `Criterion.scores`
with the weights `Criterion.masses`. For information and deviance it is the chi-squared statistic.
"""

import math

import numpy as np

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array, Floats
from .levels import LEVEL_SUM, LEVEL_WEIGHT, clear_level_sums
from .records import GINI, POISSON, SQUARED_ERROR, Criterion

# The rows of `Scratch.running_sums`. ROW_COUNTS is constant: 1, 2, 3, ...
ROW_COUNTS, _MASSES, _SCORES, _SEPARATIONS = range(4)
RUNNING_SUM_ROW_COUNT = 4
_NO_LABEL = -1.0


@jit_inline
def _get_term(criterion: Criterion, row: int, label: float, center: float) -> float:
    score = criterion.scores[row]
    term = score - center if label == _NO_LABEL else np.float64(score == label)
    return term if criterion.common_mass else term * criterion.masses[row]


@jit_helper
def _accumulate_scores(
    criterion: Criterion, rows: Array, label: float, center: float, out: Floats
) -> None:
    """Write the running sums of the centered scores, or of the indicator of class `label`."""
    total = 0.0
    for pair in range(len(rows) // 2):  # adding pairs halves the chain of dependent additions
        first, second = np.uint64(2 * pair), np.uint64(2 * pair + 1)
        first_term = _get_term(criterion, rows[first], label, center)
        out[first] = total + first_term
        total += first_term + _get_term(criterion, rows[second], label, center)
        out[second] = total
    if len(rows) % 2:
        out[len(rows) - 1] = total + _get_term(criterion, rows[-1], label, center)


@jit_helper
def _compute_scale(code: int, class_count: int, mean: float) -> float:
    """Return the factor of a sum of squares in the bound, for scores with this `mean`."""
    if code == SQUARED_ERROR:
        return 1.0
    if mean <= 0:
        return 0.0
    if code == POISSON:
        return 2 / mean
    if class_count == 2:  # the second class has the same deviations as the first
        return 2.0 if code == GINI else 1 / abs(mean * (1 - mean))
    return 1.0 if code == GINI else 1 / mean


@jit_inline
def _to_bits(value: float) -> int:
    """A maximum of integers is vectorized, and the bits of a magnitude have the same order."""
    return np.float64(abs(value)).view(np.int64)  # type: ignore[return-value]


@jit_helper
def _maximize_ratio(
    sums: Floats, masses: Floats, total_mass: float, mean: float, is_deviance: bool
) -> float:
    """Return the greatest squared deviation of the running `sums`, over both sides' `masses`."""
    max_bits = 0
    if is_deviance:
        # If no side falls short of its expected events by more than the fraction u, the gain is at
        # most the chi-squared statistic times 2 / (2 - u). `_compute_scale` has the factor 2.
        for index in range(len(sums)):
            left_mass, right_mass = masses[index], total_mass - masses[index]
            deviation = abs(sums[index] - mean * left_mass)
            expected = mean * (left_mass if left_mass < right_mass else right_mass)
            divisor = 2 * expected - (deviation if deviation < expected else expected)
            ratio = deviation * deviation * expected / (left_mass * right_mass * divisor)
            max_bits = max(max_bits, _to_bits(ratio))
    else:
        for index in range(len(sums)):
            deviation = sums[index] - mean * masses[index]
            ratio = deviation * deviation / (masses[index] * (total_mass - masses[index]))
            max_bits = max(max_bits, _to_bits(ratio))
    return np.int64(max_bits).view(np.float64)


@jit_inline
def _count_leading_ties(column: Floats, rows: Array) -> int:
    """Return the number of sorted `rows` that have the first one's value, by bisection."""
    low, high, value = 1, len(rows) if column[rows[1]] == column[rows[0]] else 1, column[rows[0]]
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if column[rows[middle]] == value else (low, middle)
    return low


@jit_helper
def bound_gain(
    criterion: Criterion,
    column: Floats,
    rows: Array,
    min_leaf_size: int,
    center: float,
    running_sums: Floats,
) -> float:
    """Bound the gain of every cut of the sorted `rows`, up to rounding.

    For squared error, `center` is near the mean, which avoids cancellation. Otherwise it is 0.
    """
    row_count, class_count = len(rows), len(criterion.loss)
    # No cut lies among the zeros of a sparse feature, where it would loosen the bound.
    min_left_size = max(min_leaf_size, _count_leading_ties(column, rows))
    if min_left_size > row_count - min_leaf_size:
        return 0.0
    masses = running_sums[ROW_COUNTS if criterion.common_mass else _MASSES]
    if not criterion.common_mass:
        total_mass = 0.0
        for index in range(row_count):
            total_mass += criterion.masses[rows[index]]
            masses[index] = total_mass
    total_mass, cuts = masses[row_count - 1], slice(min_left_size - 1, row_count - min_leaf_size)
    left_masses, left_sums = masses[cuts], running_sums[_SCORES][cuts]
    separations, max_ratio = running_sums[_SEPARATIONS][cuts], 0.0
    for component in range(class_count if class_count > 2 else 1):
        label = np.float64(component) if class_count else _NO_LABEL
        _accumulate_scores(criterion, rows, label, center, running_sums[_SCORES])
        mean = running_sums[_SCORES, row_count - 1] / total_mass
        scale = _compute_scale(criterion.code, class_count, mean)
        if class_count <= 2:
            is_deviance = criterion.code == POISSON
            if scale:
                max_ratio = _maximize_ratio(left_sums, left_masses, total_mass, mean, is_deviance)
                max_ratio *= scale
            break
        if component == 0:
            for index in range(len(separations)):
                separations[index] = 0.0
        for index in range(len(separations)):
            deviation = left_sums[index] - mean * left_masses[index]
            separations[index] += scale * deviation * deviation
    if class_count > 2:
        max_bits = 0
        for index in range(len(separations)):
            ratio = separations[index] / (left_masses[index] * (total_mass - left_masses[index]))
            max_bits = max(max_bits, _to_bits(ratio))
        max_ratio = np.int64(max_bits).view(np.float64)
    bound = max_ratio * total_mass * (criterion.common_mass or 1.0)
    return math.inf if math.isnan(bound) else bound


@jit_helper
def bound_level_gain(
    criterion: Criterion, column: Floats, rows: Array, center: float, sums: Floats
) -> float:
    """Bound the gain of every partition of a factor by that of a branch per level.

    `sums` is a workspace with a row per level.
    """
    class_count, total_mass = len(criterion.loss), 0.0
    clear_level_sums(sums)
    if class_count:
        for row in rows:
            label = np.uint32(criterion.y[row])
            sums[np.uint32(column[row]), LEVEL_SUM + label] += criterion.masses[row]
    else:
        for row in rows:
            code, mass = np.uint32(column[row]), criterion.masses[row]
            sums[code, LEVEL_WEIGHT] += mass
            sums[code, LEVEL_SUM] += (criterion.scores[row] - center) * mass
    for level in range(len(sums)):
        for component in range(class_count):
            sums[level, LEVEL_WEIGHT] += sums[level, LEVEL_SUM + component]
        total_mass += sums[level, LEVEL_WEIGHT]
    bound = 0.0
    for component in range(class_count if class_count > 2 else 1):
        mean, separation = 0.0, 0.0
        for level in range(len(sums)):
            mean += sums[level, LEVEL_SUM + component] / total_mass
        for level in range(len(sums)):
            level_mass = sums[level, LEVEL_WEIGHT]
            deviation = sums[level, LEVEL_SUM + component] - mean * level_mass
            separation += deviation * deviation / level_mass if level_mass else 0.0
        bound += separation * _compute_scale(criterion.code, class_count, mean)
    return math.inf if math.isnan(bound) else bound
