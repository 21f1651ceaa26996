"""Class probabilities from the probabilities of class pairs."""

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.types import Floats

COUPLERS = ("minpair", "pkpd")
_MIN_PROBABILITY = 1e-300
_ENTRIES_PER_BLOCK = 2**20


def couple_probabilities(
    pairwise: Floats, class_count: int, coupler: str = "minpair", r_coupling: bool = False
) -> Floats:
    """Return one column per class, given the probability of the first class of each pair.

    "minpair" solves the second method of Wu, Lin and Weng (2004) exactly. "pkpd" is the formula of
    Price, Knerr, Personnaz and Dreyfus (1995). `r_coupling` reproduces R's assignment of the
    columns of `pairwise` to the wrong pairs, which occurs with four or more classes.
    """
    if class_count == 2:
        return np.column_stack([pairwise[:, 0], 1 - pairwise[:, 0]])
    if class_count > 3 and not r_coupling:
        description = "R mixes up the class pairs in the probabilities of four or more classes."
        report_deviation(description, r_coupling=True)
    first, second = np.triu_indices(class_count, 1)
    upper = np.tril_indices(class_count, -1)[::-1] if r_coupling else (first, second)
    probabilities = np.empty((len(pairwise), class_count))
    block_rows = max(_ENTRIES_PER_BLOCK // class_count**2, 1)
    for start in range(0, len(pairwise), block_rows):
        block = pairwise[start : start + block_rows]
        wins = np.zeros((len(block), class_count, class_count))
        wins[:, *upper], wins[:, second, first] = block, 1 - block
        scores = _minimize_discrepancy(wins) if coupler == "minpair" else _invert_odds(wins)
        probabilities[start : start + block_rows] = scores / scores.sum(axis=1, keepdims=True)
    return probabilities


def _minimize_discrepancy(wins: Floats) -> Floats:
    """Minimize the sum of `(wins[j, i] p[i] - wins[i, j] p[j])**2` subject to `sum(p) = 1`."""
    class_count = wins.shape[1]
    system = np.ones((len(wins), class_count + 1, class_count + 1))
    system[:, :-1, :-1] = -wins * (1 - wins)
    system[:, range(class_count), range(class_count)] = (wins * wins).sum(axis=1)
    system[:, -1, -1] = 0
    return np.linalg.solve(system, np.eye(class_count + 1)[None, :, -1:])[:, :-1, 0]


def _invert_odds(wins: Floats) -> Floats:
    class_count = wins.shape[1]
    inverses = 1 / np.maximum(wins, _MIN_PROBABILITY)
    inverses[:, range(class_count), range(class_count)] = 0
    return 1 / (inverses.sum(axis=2) - (class_count - 2))
