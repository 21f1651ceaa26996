"""The terms that can be dropped from or added to a model without violating marginality."""

from typing import Any

from ..._core.errors import InputError, quote_names
from ...formula.terms import expand_formula
from ._formulas import update_formula

# By the set of its variables, the label of each term of a formula, in R's order.
TermLabels = dict[frozenset[str], str]


def list_terms(formula: str) -> TermLabels:
    """List the terms of a formula without dots."""
    terms = expand_formula(formula, ())
    keys = (frozenset(terms.variable_labels[index] for index in term) for term in terms.terms)
    return dict(zip(keys, terms.labels, strict=True))


def list_scope_terms(model_formula: str, scope: Any) -> TermLabels:
    """List the terms of `scope`: a formula in which "." is `model_formula`, a model, or None."""
    return {} if scope is None else list_terms(update_formula(model_formula, scope))


def find_droppable_terms(current: TermLabels, lower: TermLabels) -> list[str]:
    """Return the labels of the `current` terms that are neither in `lower` nor in another term."""
    if absent := [label for key, label in lower.items() if key not in current]:
        raise InputError(f"The lower scope has {quote_names(absent)}, which the model lacks.")
    return [
        label
        for key, label in current.items()
        if key not in lower and not any(key < other for other in current)
    ]


def find_addable_terms(current: TermLabels, upper: TermLabels) -> list[str]:
    """Return the labels of the new terms of `upper` that contain no other new term."""
    if upper and (absent := [label for key, label in current.items() if key not in upper]):
        raise InputError(f"The model has {quote_names(absent)}, which the upper scope lacks.")
    candidates = [key for key in upper if key not in current]
    return [upper[key] for key in candidates if not any(other < key for other in candidates)]
