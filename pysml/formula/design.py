"""R's model matrix: its contrasts, column order and column names."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._core.dataframes import Table
from .._core.errors import InputError, suggest_name
from .._core.factor import Factor
from .._core.types import Floats, Ints
from .._rlang.syntax import quote_name
from .contrasts import (
    Contrasts,
    build_degree_suffixes,
    build_polynomial_contrasts,
    read_contrasts,
    read_stored_contrasts,
)
from .frame import Predictors
from .terms import Term
from .values import MatrixValue, Value, to_factor

MAX_COLUMNS = 200_000
MAX_ENTRIES = 2**31


@dataclass(frozen=True)
class Design:
    """The specification of a model matrix.

    `coding` has a pair (variable index, uses contrasts) for each variable of each term. A factor
    that does not use contrasts has one dummy column per level. `contrasts` maps a variable index
    to the contrasts that replace R's default for that factor.
    """

    predictors: Predictors
    intercept: bool
    coding: tuple[tuple[tuple[int, bool], ...], ...]
    contrasts: dict[int, Contrasts] | None = None

    @classmethod
    def from_predictors(
        cls, predictors: Predictors, intercept: bool | None = None, contrasts: Any = None
    ) -> "Design":
        """Build the design. `contrasts` maps a factor name to an input of `read_contrasts`."""
        terms = predictors.terms
        intercept = terms.intercept if intercept is None else intercept
        replaces_intercept = not intercept
        coding = []
        for term_index, term in enumerate(terms.terms):
            variables = []
            for variable in term:
                template = predictors.templates[variable]
                uses_contrasts = False
                if isinstance(template, Factor):
                    _validate_level_count(template, terms.variable_labels[variable])
                    uses_contrasts = not replaces_intercept and _has_marginal_term(
                        term, variable, terms.terms[:term_index]
                    )
                    replaces_intercept = False
                variables.append((variable, uses_contrasts))
            coding.append(tuple(variables))
        contrast_variables = {variable for term in coding for variable, uses in term if uses}
        selected = _select_contrasts(predictors, contrasts, contrast_variables)
        design = cls(predictors, intercept, tuple(coding), selected)
        if sum(design.term_column_counts) > MAX_COLUMNS:
            raise InputError(f"The formula expands to more than {MAX_COLUMNS:,} columns.")
        return design

    @cached_property
    def term_column_counts(self) -> list[int]:
        return [math.prod(len(self._get_suffixes(*part)) for part in term) for term in self.coding]

    def _get_suffixes(self, variable: int, uses_contrasts: bool) -> tuple[str, ...]:
        if uses_contrasts and self.contrasts and variable in self.contrasts:
            return self.contrasts[variable].suffixes
        return _get_default_suffixes(self.predictors.templates[variable], uses_contrasts)

    def encode_variable(self, variable: int, value: Value, uses_contrasts: bool) -> Floats:
        """Compute the columns that one variable contributes to a term."""
        if uses_contrasts and self.contrasts and variable in self.contrasts:
            return self.contrasts[variable].encode_factor(to_factor(value))
        return encode_with_default_contrasts(value, uses_contrasts)

    @cached_property
    def assign(self) -> Ints:
        """The one-based term index of each column, with 0 for the intercept."""
        column_counts = [self.intercept, *self.term_column_counts]
        return np.repeat(np.arange(len(column_counts)), column_counts)

    @cached_property
    def names(self) -> list[str]:
        labels = self.predictors.terms.variable_labels
        names = ["(Intercept)"] if self.intercept else []
        for term in self.coding:
            parts = [[labels[v] + suffix for suffix in self._get_suffixes(v, c)] for v, c in term]
            names += [":".join(name[::-1]) for name in itertools.product(*parts[::-1])]
        return names

    def build_matrix(self, variables: dict[int, Value], row_count: int) -> Floats:
        """Build the model matrix. A missing value gives NaN in the columns of its terms."""
        validate_design_size(row_count, len(self.assign))
        out = np.empty((row_count, len(self.assign)))
        start = int(self.intercept)
        out[:, :start] = 1
        for term, column_count in zip(self.coding, self.term_column_counts, strict=True):
            blocks = [
                self.encode_variable(v, variables[v], uses_contrasts) for v, uses_contrasts in term
            ]
            out[:, start : start + column_count] = compute_row_products(blocks)
            start += column_count
        return out

    def transform(self, table: Table) -> Floats:
        """Evaluate the predictors on `table`, and build their model matrix."""
        variables = self.predictors.evaluate_variables(table, self.predictors.terms.used_indices)
        return self.build_matrix(variables, len(table))


def validate_design_size(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_ENTRIES:
        raise InputError(
            f"A design of {row_count:,} rows and {column_count:,} columns exceeds the "
            f"limit of {MAX_ENTRIES:,} entries. Is an identifier column used as a factor?"
        )


def compute_row_products(blocks: list[Floats]) -> Floats:
    """Compute the row-wise Kronecker product of `blocks`, with the first block varying fastest."""
    product, *others = blocks
    for block in others:
        pairs = block[:, :, None] * product[:, None, :]
        product = pairs.reshape(len(block), pairs.shape[1] * pairs.shape[2])
    return product


def _select_contrasts(
    predictors: Predictors, requested: Any, contrast_variables: set[int]
) -> dict[int, Contrasts]:
    """Return the `requested` contrasts, and the stored ones of the other `contrast_variables`."""
    if not isinstance(requested, Mapping | None):
        raise InputError(
            "contrasts must be a dict by factor name, such as {'g': 'contr.sum'}, "
            f"not {type(requested).__name__}."
        )
    labels, selected = predictors.terms.variable_labels, {}
    for name, specification in (requested or {}).items():
        variables = {labels[variable]: variable for variable in predictors.templates}
        variable = variables.get(quote_name(str(name)), variables.get(name))
        if variable is None:
            raise InputError(
                f"contrasts has {name!r}, which is not a predictor. {suggest_name(name, variables)}"
            )
        if not isinstance(template := predictors.templates[variable], Factor):
            raise InputError(f"contrasts has {name!r}, which is numeric and not a factor.")
        if specification is not None:
            selected[variable] = read_contrasts(specification, template, labels[variable])
    for variable in sorted(contrast_variables - selected.keys()):
        stored = read_stored_contrasts(to_factor(predictors.templates[variable]), labels[variable])
        if stored is not None:
            selected[variable] = stored
    return selected


def _validate_level_count(factor: Factor, label: str) -> None:
    if len(factor.levels) < 2:
        raise InputError(f"The factor {label} has fewer than two levels. Remove it.")


def _has_marginal_term(term: Term, variable: int, earlier_terms: tuple[Term, ...]) -> bool:
    """Return whether `term` without `variable` is empty or contained in one of `earlier_terms`.

    In that case the factor `variable` is coded by contrasts, otherwise by all of its dummies.
    """
    margin = set(term) - {variable}
    return not margin or any(margin.issubset(other) for other in earlier_terms)


def _get_default_suffixes(value: Value, uses_contrasts: bool) -> tuple[str, ...]:
    if isinstance(value, MatrixValue):
        return value.names if len(value.names) > 1 else ("",)
    if not isinstance(value, Factor):
        return ("",)
    if uses_contrasts and value.kind == "ordered":
        return build_degree_suffixes(len(value.levels))
    return value.levels[uses_contrasts:]


def encode_with_default_contrasts(value: Value, uses_contrasts: bool) -> Floats:
    """Encode `value` as columns: polynomial contrasts if it is ordered, otherwise treatment."""
    if isinstance(value, MatrixValue):
        return value.values
    if not isinstance(value, Factor):
        return value[:, None]
    level_count = len(value.levels)
    if uses_contrasts and value.kind == "ordered":
        return build_polynomial_contrasts(value.levels).encode_factor(value)
    columns = (value.codes[:, None] == np.arange(uses_contrasts, level_count)).astype(np.float64)
    columns[value.codes < 0] = np.nan
    return columns
