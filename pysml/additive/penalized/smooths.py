"""The smooth terms of a model, built from their specifications and the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...formula.values import Value, find_missing_rows, is_categorical, to_factor, to_numeric
from .bases.tensor_product import build_tensor_product, reparameterize_margin
from .basis import Basis
from .specs import Margin, SmoothSpec

Variables = Mapping[int, Value]


@dataclass(frozen=True)
class Smooth:
    """One smooth term. With a factor `by`, it applies to the rows whose code is `level`."""

    spec: SmoothSpec
    label: str
    basis: Basis
    penalty_scales: tuple[float, ...]
    is_centered: bool
    level: int | None = None

    @property
    def is_random_effect(self) -> bool:
        return not self.spec.is_tensor_product and self.spec.margins[0].basis_type.is_random_effect

    def build_matrix(self, variables: Variables) -> Floats:
        """Build this term's columns of the model matrix."""
        columns = self.basis([variables[index] for index in self.spec.variables])
        return self.apply_by_variable(columns, variables)

    def apply_by_variable(self, columns: Floats, variables: Variables) -> Floats:
        """Multiply `columns` in place by the `by` variable, or by the indicator of `level`."""
        if self.spec.by is not None:
            by = variables[self.spec.by]
            if self.level is not None:
                by = np.where(find_missing_rows(by), np.nan, to_factor(by).codes == self.level)
            columns *= to_numeric(by)[:, None]
        return columns


def build_smooths(
    spec: SmoothSpec,
    variables: Variables,
    labels: Sequence[str],
    knots: Mapping[str, Any],
    select: bool,
) -> tuple[list[Smooth], Floats]:
    """Build one smooth, or one per level of a factor `by`, and their common raw matrix."""
    by = None if spec.by is None else variables[spec.by]
    try:
        if by is not None:
            validate_finite_variable(by, labels[spec.by or 0])
        if isinstance(by, np.ndarray):
            input_validation.validate_magnitudes(by[:, None], [labels[spec.by or 0]])
        basis, raw_matrix = _build_term_basis(spec, variables, labels, knots)
        basis, scales = basis.rescale_penalties(raw_matrix)
        is_varying_coefficient = (
            by is not None and not is_categorical(by) and np.ptp(to_numeric(by))
        )
        if is_centered := basis.has_constant and not is_varying_coefficient:
            basis = basis.center_columns(raw_matrix)
    except InputError as error:
        raise InputError(f"Cannot use {spec.label}: {error}") from None
    if select and basis.penalties and basis.null_space_dimension:
        basis, scales = basis.penalize_null_space(), [*scales, 1.0]
    smooth = Smooth(spec, spec.label, basis, tuple(scales), is_centered)
    if by is None:
        return [smooth], raw_matrix
    label = f"{spec.label}:{labels[spec.by or 0]}"
    if not is_categorical(by):
        return [replace(smooth, label=label)], raw_matrix
    levels = list(enumerate(to_factor(by).levels))
    if to_factor(by).kind == "ordered" and len(levels) > 1:  # the first level is the reference
        levels = levels[1:]
    return [replace(smooth, label=label + name, level=code) for code, name in levels], raw_matrix


def validate_finite_variable(value: Value, label: str) -> None:
    """Raise an InputError that names `label` if `value` has missing or infinite entries."""
    column = (
        np.where(find_missing_rows(value), np.nan, 0)
        if is_categorical(value)
        else to_numeric(value)
    )
    input_validation.validate_finite(column[:, None], [label])


def _build_term_basis(
    spec: SmoothSpec, variables: Variables, labels: Sequence[str], knots: Mapping[str, Any]
) -> tuple[Basis, Floats]:
    """Build the basis of a term before its sum-to-zero constraint, and its raw matrix."""
    results = [_build_marginal_basis(margin, variables, labels, knots) for margin in spec.margins]
    if not spec.is_tensor_product:
        basis, raw_matrix = results[0]
        if spec.margins[0].is_fixed:
            basis = replace(basis, penalties=(), ranks=(), null_space_dimension=basis.column_count)
        return basis, raw_matrix
    marginal_bases = []
    for margin, (basis, raw_matrix) in zip(spec.margins, results, strict=True):
        basis = basis.center_columns(raw_matrix) if spec.kind == "ti" else basis
        is_eligible = margin.basis_type.needs_tensor_reparameterization
        if spec.is_reparameterized and is_eligible and len(margin.variables) == 1:
            basis = reparameterize_margin(basis, variables[margin.variables[0]])
        marginal_bases.append(basis)
    variable_counts = [len(margin.variables) for margin in spec.margins]
    is_fixed = [margin.is_fixed for margin in spec.margins]
    basis = build_tensor_product(marginal_bases, variable_counts, is_fixed, len(raw_matrix))
    return basis, basis.functions([variables[index] for index in spec.variables])


def _build_marginal_basis(
    margin: Margin, variables: Variables, labels: Sequence[str], knots: Mapping[str, Any]
) -> tuple[Basis, Floats]:
    basis_type = margin.basis_type
    values = [variables[index] for index in margin.variables]
    names = [labels[index] for index in margin.variables]
    for value, name in zip(values, names, strict=True):
        if is_categorical(value) and not basis_type.accepts_factors:
            raise InputError(
                f'{name} is a factor or text. Use it as a term, as by=, or with bs="re".'
            )
        validate_finite_variable(value, name)
        if not is_categorical(value):
            power = basis_type.get_highest_power(margin.orders, len(values))
            input_validation.validate_magnitudes(to_numeric(value)[:, None], [name], power)
    return basis_type.build_basis(values, margin.k, margin.orders, _stack_knots(names, knots))


def _stack_knots(names: list[str], knots: Mapping[str, Any]) -> Floats | None:
    """Return the user's knots with one column per variable in `names`, or None if it has none."""
    columns = [
        np.ravel(input_validation.to_float_array("knots", knots[name]))
        for name in names
        if name in knots
    ]
    if not columns:
        return None
    if len(columns) < len(names) or len({len(column) for column in columns}) > 1:
        raise InputError("knots must have the same number of values for each of its variables.")
    input_validation.validate_finite(points := np.column_stack(columns), ["knots"] * len(names))
    return points
