"""Cox's partial likelihood, with Breslow's approximation for ties.

Rows are in order of decreasing time, so a row's risk set is all rows up to the end of its tie
group. The last bit of a gradient or step can resolve a tie between splits, so without tied times
each sum is rounded as in R.
"""

import math

from .._core.jit.decorators import jit_helper
from .._core.types import Array, Floats
from .linear_system import solve_by_inversion
from .losses import Response


@jit_helper
def _find_tie_end(times: Floats, rows: Array, begin: int) -> int:
    end = begin + 1
    while end < len(rows) and times[rows[end]] == times[rows[begin]]:
        end += 1
    return end


@jit_helper
def fill_cox_gradient(response: Response, f: Floats, rows: Array, risks: Floats, z: Floats) -> None:
    """Store the martingale residuals in `z`, and each row's exp(f) in `risks`."""
    risk_sum = hazard = 0.0
    for row in rows:
        risks[row] = math.exp(f[row] + response.offset[row])
        risk_sum += response.weights[row] * risks[row]
        z[row] = risk_sum
    ascending_rows, begin = rows[::-1], 0
    while begin < len(rows):
        end = _find_tie_end(response.times, ascending_rows, begin)
        risk_sum = z[ascending_rows[begin]]
        for row in ascending_rows[begin:end]:
            if response.y[row] and response.weights[row]:
                hazard += response.weights[row] / risk_sum
        for row in ascending_rows[begin:end]:
            z[row] = response.y[row] - risks[row] * hazard
        begin = end


@jit_helper
def compute_cox_deviance(response: Response, f: Floats, weights: Floats, first_row: int) -> float:
    """Return -2 log partial likelihood per event, for the rows from `first_row` with `weights`."""
    risk_sum = log_likelihood = event_weight = tied_event_weight = 0.0
    for index in range(len(weights)):
        row, weight = first_row + index, weights[index]
        if weight:
            link = f[row] + response.offset[row]
            risk_sum += weight * math.exp(link)
            if response.y[row]:
                log_likelihood += weight * link
                tied_event_weight += weight
        is_tie_end = index == len(weights) - 1 or response.times[row + 1] != response.times[row]
        if is_tie_end and tied_event_weight:
            log_likelihood -= tied_event_weight * math.log(risk_sum)
            event_weight, tied_event_weight = event_weight + tied_event_weight, 0.0
    return -2 * log_likelihood / event_weight


@jit_helper
def compute_cox_steps(
    response: Response, risks: Floats, rows: Array, group_by_row: Array, matrices: Floats
) -> None:
    """Compute one joint Newton step for the groups, with the last fixed at 0 and -1 excluded.

    `matrices` is three square matrices with a row per group. The steps are stored in
    `matrices[0, 0]`.
    """
    unknown_count, risk_sum, begin = matrices.shape[1] - 1, 0.0, 0
    for k in range(unknown_count + 1):
        matrices[0, k, :] = matrices[1, k, :] = matrices[2, k, :] = 0.0
    # The system has one unknown less than there are groups, so each matrix has an unused row.
    information, score = matrices[1], matrices[1, unknown_count]
    group_risks = matrices[2, unknown_count]
    while begin < len(rows):
        end = _find_tie_end(response.times, rows, begin)
        for row in rows[begin:end]:
            if group_by_row[row] >= 0 and response.weights[row]:
                group_risks[group_by_row[row]] += response.weights[row] * risks[row]
                risk_sum += response.weights[row] * risks[row]
        for row in rows[begin:end]:
            group, weight = group_by_row[row], response.weights[row]
            for k in range(unknown_count if group >= 0 and weight and response.y[row] else 0):
                fraction = group_risks[k] / risk_sum
                weighted_fraction = weight * group_risks[k] / risk_sum
                score[k] += weight * ((group == k) - fraction)
                information[k, k] += weighted_fraction * (1 - fraction)
                for m in range(k):
                    information[k, m] -= weighted_fraction * group_risks[m] / risk_sum
                    information[m, k] = information[k, m]
        begin = end
    solve_by_inversion(information, score, matrices[2], matrices[0, 0], unknown_count)
