"""Contrast matrices, which encode a factor as columns (Chambers and Hastie 1992, chapter 2)."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._core import input_validation
from .._core.errors import InputError, quote_names
from .._core.factor import Factor, format_level
from .._core.types import Floats
from .polynomials import MAX_HOUSEHOLDER_POINTS, OrthogonalPolynomials, orthonormalize_powers


@dataclass(frozen=True)
class Contrasts:
    """A contrast `matrix` with one row per level. If `names` is None, the columns are numbered."""

    matrix: Floats
    names: tuple[str, ...] | None = None

    @property
    def suffixes(self) -> tuple[str, ...]:
        return self.names or tuple(str(index + 1) for index in range(self.matrix.shape[1]))

    def encode_factor(self, factor: Factor) -> Floats:
        """Return the matrix row for each element of `factor`, with NaN for missing values."""
        columns = self.matrix[factor.codes]
        columns[factor.codes < 0] = np.nan
        return columns


def build_treatment_contrasts(levels: Sequence[str], base_index: int = 0) -> Contrasts:
    names = (*levels[:base_index], *levels[base_index + 1 :])
    return Contrasts(np.delete(np.eye(len(levels)), base_index, axis=1), names)


def build_sum_contrasts(levels: Sequence[str]) -> Contrasts:
    return Contrasts(np.vstack([np.eye(len(levels) - 1), -np.ones(len(levels) - 1)]))


def build_helmert_contrasts(levels: Sequence[str]) -> Contrasts:
    n = len(levels)
    return Contrasts((np.diag(np.arange(n)) - np.triu(np.ones((n, n)), 1))[:, 1:])


def build_polynomial_contrasts(levels: Sequence[str], scores: Floats | None = None) -> Contrasts:
    level_count = len(levels)
    if scores is None:
        if level_count <= MAX_HOUSEHOLDER_POINTS:
            matrix = orthonormalize_powers(level_count)[:, 1:].copy()
            return Contrasts(matrix, build_degree_suffixes(level_count))
        scores = np.arange(level_count, dtype=np.float64) - (level_count - 1) / 2
    polynomials = OrthogonalPolynomials.from_points(scores, level_count - 1)
    return Contrasts(polynomials(scores), build_degree_suffixes(level_count))


def build_degree_suffixes(level_count: int) -> tuple[str, ...]:
    """Return R's column suffixes for polynomial contrasts: .L, .Q, .C, ^4 and so on."""
    higher_degrees = (f"^{degree}" for degree in range(4, level_count))
    return (".L", ".Q", ".C", *higher_degrees)[: level_count - 1]


CONTRAST_BUILDERS: dict[str, Callable[[Sequence[str]], Contrasts]] = {
    "contr.treatment": build_treatment_contrasts,
    "contr.SAS": lambda levels: build_treatment_contrasts(levels, len(levels) - 1),
    "contr.sum": build_sum_contrasts,
    "contr.helmert": build_helmert_contrasts,
    "contr.poly": build_polynomial_contrasts,
}


def read_contrasts(specification: Any, factor: Factor, label: str) -> Contrasts:
    """Build the contrasts of `factor`, whose name in error messages is `label`.

    `specification` is the name of a contrast function, a function of the levels, a matrix, a vector
    or a mapping with the keys "matrix" and "names".
    """
    levels, argument_name = factor.levels, f"contrasts for {label}"
    if isinstance(specification, str):
        name = specification.removeprefix("stats::").replace("_", ".")
        input_validation.match_exact_option(argument_name, name, list(CONTRAST_BUILDERS))
        return CONTRAST_BUILDERS[name](levels)
    source: Any = specification(list(levels)) if callable(specification) else specification
    names = None
    if isinstance(source, Mapping):
        names, source = source.get("names"), source.get("matrix", ())
    elif isinstance(source, pd.DataFrame) and list(source) != list(range(source.shape[1])):
        names = list(source)
    if isinstance(source, (pd.DataFrame, pd.Series)):
        source = _align_rows(source, levels)
    values = np.array(input_validation.to_float_array(argument_name, source))
    if values.ndim not in (1, 2) or len(values) != len(levels) or not values.size:
        raise InputError(
            f"{argument_name} has shape {values.shape}, but needs a row for each of the "
            f"{len(levels)} levels that occur: {quote_names(levels)}."
        )
    matrix = values.reshape(len(levels), -1)
    input_validation.validate_finite(matrix.reshape(-1, 1), [argument_name])
    if names is not None and len(names) != matrix.shape[1]:
        raise InputError(f"{argument_name} has {len(names)} names for {matrix.shape[1]} columns.")
    contrasts = Contrasts(matrix, None if names is None else tuple(map(format_level, names)))
    is_partial = values.ndim == 1 or callable(specification)
    return _complete_contrasts(contrasts, argument_name) if is_partial else contrasts


def _align_rows(source: Any, levels: tuple[str, ...]) -> Any:
    """Reorder the rows of `source` if its index is a permutation of `levels`."""
    labels = [label if isinstance(label, str) else None for label in source.index]
    is_permutation = len(labels) == len(levels) and set(labels) == set(levels)
    is_numbered = labels == [str(index + 1) for index in range(len(labels))]
    return source.loc[list(levels)] if is_permutation and not is_numbered else source


def _complete_contrasts(contrasts: Contrasts, argument_name: str) -> Contrasts:
    """Append orthonormal columns up to full rank, as R does for all but an explicit matrix."""
    level_count, column_count = contrasts.matrix.shape
    if column_count >= level_count - 1:
        return contrasts
    spanned = np.column_stack([np.ones(level_count), contrasts.matrix])
    if np.linalg.matrix_rank(spanned) <= column_count:
        raise InputError(f"{argument_name} is singular: it is linearly dependent on the intercept.")
    complement = np.linalg.qr(spanned, "complete")[0][:, column_count + 1 :]
    names = contrasts.names and (*contrasts.names, *[""] * complement.shape[1])
    return Contrasts(np.hstack([contrasts.matrix, complement]), names)


def read_stored_contrasts(factor: Factor, label: str) -> Contrasts | None:
    """Read the contrasts attached to `factor`. As in R, a change of levels invalidates them."""
    stored = factor.contrasts
    if stored is None:
        return None
    if stored.levels == factor.levels:
        return read_contrasts(stored.specification, factor, label)
    original = read_contrasts(stored.specification, Factor(factor.codes[:0], stored.levels), label)
    cause = (
        f"The stored contrasts of {label} are for the levels {quote_names(stored.levels)}, but the "
        f"fitted rows have {quote_names(factor.levels)}."
    )
    if original.matrix.shape[1] < len(stored.levels) - 1:
        raise InputError(
            f"{cause} They restrict the model, so the default coding would change the fit. Pass "
            "contrasts= for this factor, or remove its entry from data.attrs['contrasts']."
        )
    warnings.warn(f"{cause} The default coding is used, which gives the same fit.", stacklevel=2)
    return None
