"""Encoding of predictors as a float array of shape (feature_count, row_count).

A factor is encoded as its zero-based level codes, and a missing value as NaN.
"""

from dataclasses import dataclass

import numpy as np

from .._core.dataframes import Table
from .._core.errors import InputError
from .._core.factor import Factor
from .._core.types import Floats, Ints
from ..formula import Predictors
from ..formula.values import MatrixValue, Value, is_categorical, to_numeric

MAX_LEVELS = 1024


@dataclass(frozen=True)
class FeatureEncoder:
    """Encodes predictors for trees. A level absent from the training data becomes missing."""

    predictors: Predictors

    def __post_init__(self) -> None:
        terms = self.predictors.terms
        if not terms.terms:
            raise InputError("There are no predictors.")
        for term, label in zip(terms.terms, terms.labels, strict=True):
            template = self.predictors.templates[term[0]]
            if len(term) > 1 or (isinstance(template, MatrixValue) and len(template.names) > 1):
                raise InputError(
                    "Trees require single columns, and model interactions without a term. "
                    f"Remove the term {label}."
                )
            if isinstance(template, Factor) and len(template.levels) > MAX_LEVELS:
                raise InputError(
                    f"{label} has {len(template.levels):,} levels; the limit is {MAX_LEVELS:,}."
                )

    @property
    def names(self) -> list[str]:
        return self.predictors.terms.labels

    @property
    def factors(self) -> list[Factor | None]:
        """The template of each feature that is a factor, and None for each numeric feature."""
        templates = (self.predictors.templates[term[0]] for term in self.predictors.terms.terms)
        return [
            template if isinstance(template, Factor) and is_categorical(template) else None
            for template in templates
        ]

    @property
    def level_counts(self) -> Ints:
        """The number of levels of each unordered factor, and 0 for every other feature."""
        return np.array(
            [
                len(factor.levels) if factor is not None and factor.kind != "ordered" else 0
                for factor in self.factors
            ]
        )

    def encode_variables(self, variables: dict[int, Value]) -> Floats:
        terms = self.predictors.terms.terms
        return np.array([_encode_column(variables[term[0]]) for term in terms])

    def encode_table(self, table: Table) -> Floats:
        return self.encode_variables(
            self.predictors.evaluate_variables(
                table, self.predictors.terms.used_indices, allow_new_levels=True
            )
        )


def _encode_column(value: Value) -> Floats:
    if isinstance(value, Factor):
        return np.where(value.codes < 0, np.nan, value.codes)
    return to_numeric(value)
