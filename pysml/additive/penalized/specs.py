"""Parsing of the `s()`, `te()` and `ti()` terms of a formula."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._rlang.syntax import Call, Constant, Name, Node, deparse
from ...formula import Terms
from ...formula.evaluate import call_with_r_matching, evaluate_constant
from ...formula.values import is_categorical, to_factor, to_numeric
from .bases import get_basis_type, load_basis_types
from .bases.basis_type import MAX_ORDER, BasisType
from .basis import MAX_COLUMNS

_Item = TypeVar("_Item")
_DEFAULT_BASIS, _DEFAULT_TENSOR_BASIS = "tp", "cr"
_DEFAULT_TENSOR_K = 5  # per variable of a margin
_UNSUPPORTED_ARGUMENTS = frozenset({"id", "xt", "pc", "mc"})
_UNSUPPORTED_TERMS = {"t2": "Use te() or ti().", "lo": "It belongs to package gam, pysml.r.gam."}


@dataclass(frozen=True)
class Margin:
    """The specification of one marginal basis. `variables` indexes the formula's variables."""

    variables: tuple[int, ...]
    bs: str
    k: int
    orders: tuple[int, ...]
    is_fixed: bool  # R's `fx`: whether the basis is unpenalized
    is_enlarged: bool = False  # whether the requested k was below the basis's minimum

    @property
    def basis_type(self) -> BasisType:
        return get_basis_type(self.bs)


@dataclass(frozen=True)
class SmoothSpec:
    """The specification of one smooth term. `kind` is "s", "te" or "ti"."""

    kind: str
    label: str
    margins: tuple[Margin, ...]
    by: int | None
    sp: tuple[float, ...] | None
    is_reparameterized: bool = True  # R's `np`: marginal coefficients are function values

    @property
    def variables(self) -> list[int]:
        return [variable for margin in self.margins for variable in margin.variables]

    @property
    def is_tensor_product(self) -> bool:
        return self.kind != "s"


@lru_cache(maxsize=32)
def split_terms(terms: Terms) -> tuple[Terms, tuple[SmoothSpec, ...]]:
    """Split `terms` into parametric terms, which also carry the smooths' variables, and smooths."""
    variables = [None if _match_smooth_call(node) else node for node in terms.variables]
    smooth_variables, specs, parametric_terms = set(), [], []

    def register_variable(node: Node) -> int:
        """Return the index of `node`, reusing that of a smooth call, which is never evaluated."""
        if node not in variables:
            index = variables.index(None) if None in variables else len(variables)
            variables[index : index + 1] = [node]
        smooth_variables.add(variables.index(node))
        return variables.index(node)

    for term, label in zip(terms.terms, terms.labels, strict=True):
        calls = [call for index in term if (call := _match_smooth_call(terms.variables[index]))]
        if not calls:
            parametric_terms.append(term)
        elif len(term) > 1:
            raise InputError(f"{label} is an interaction with a smooth. Use by=, te() or ti().")
        else:
            specs.append(_parse_smooth_call(calls[0], register_variable))
    nodes = tuple(node or next(filter(None, variables), Name("1")) for node in variables)
    carried = tuple(sorted(smooth_variables))
    parametric = replace(terms, terms=tuple(parametric_terms), auxiliary_indices=carried)
    return replace(parametric, variables=nodes), tuple(specs)


def reject_small_bases(specs: Sequence[SmoothSpec]) -> None:
    """Raise an InputError if a requested `k` is below the minimum of its basis."""
    for spec in specs:
        for margin in spec.margins:
            if margin.is_enlarged:
                report_deviation("R warns, and raises a k that is too small.", clip_k=True)
                raise InputError(
                    f"Cannot use {spec.label}: k must be at least {margin.k} for the basis "
                    f"{margin.bs!r}. For a linear effect, use the variable as a parametric term."
                )


def _match_smooth_call(node: Node) -> Call | None:
    """Return `node` without a namespace prefix if it is a smooth term, and otherwise None."""
    if not isinstance(node, Call):
        return None
    name = node.function.removeprefix("mgcv::")
    if name in _UNSUPPORTED_TERMS:
        raise InputError(f"{name}() is not supported here. {_UNSUPPORTED_TERMS[name]}")
    return replace(node, function=name) if name in ("s", "te", "ti") else None


def _parse_smooth_call(call: Call, register_variable: Callable[[Node], int]) -> SmoothSpec:
    try:
        if unsupported := _UNSUPPORTED_ARGUMENTS.intersection(call.keywords):
            raise InputError(f"pysml does not support mgcv's {quote_names(sorted(unsupported))}")
        if any(
            keyword in ("df", "spar") or (not keyword and isinstance(argument, Constant))
            for keyword, argument in zip(call.keywords, call.arguments, strict=True)
        ):
            raise InputError(
                "degrees of freedom are for package gam, pysml.r.gam. In mgcv, k= bounds them"
            )
        build_spec = partial(_build_spec, call.function, register_variable)
        return call_with_r_matching(build_spec, call.keywords, call.arguments)
    except InputError as error:
        raise InputError(f"Cannot use {deparse(call)}: {str(error).rstrip('.')}.") from None


def _evaluate_numbers(node: Node | None) -> list[float]:
    """Evaluate a numeric argument. NA and NULL request the default, and give an empty list."""
    if node is None or node == Constant(None):
        return []
    values = to_numeric(evaluate_constant(node))
    return [] if np.isnan(values).all() else values.tolist()


def _broadcast_to_margins(name: str, values: list[_Item], margin_count: int) -> list[_Item]:
    if len(values) not in (1, margin_count):
        raise InputError(f"{name} has {len(values)} values for {margin_count} bases")
    return values * (margin_count // len(values))


def _build_spec(
    kind: str,
    register_variable: Callable[[Node], int],
    *nodes: Node,
    k: Node | None = None,
    fx: Node | None = None,
    bs: Node | None = None,
    m: Node | None = None,
    by: Node | None = None,
    sp: Node | None = None,
    d: Node | None = None,
    np: Node | None = None,
) -> SmoothSpec:
    """Build a specification from the arguments of a smooth term, which have R's names."""
    if not nodes or len(set(nodes)) < len(nodes):
        raise InputError("it needs one or more distinct variables")
    is_tensor, indices = kind != "s", [register_variable(node) for node in nodes]
    dimensions = [
        input_validation.validate_integer("d", value, 1) for value in _evaluate_numbers(d)
    ]
    dimensions = (dimensions or [1] * len(nodes)) if is_tensor else [len(nodes)]
    if sum(dimensions) != len(nodes) or (not is_tensor and (d or np)):
        raise InputError("d must sum to the number of variables, and only te() and ti() take it")
    default_name = _DEFAULT_TENSOR_BASIS if is_tensor else _DEFAULT_BASIS
    names = _evaluate_basis_names(bs) if bs else [default_name]
    k_values, fx_values, m_values = map(_evaluate_numbers, (k, fx, m))
    names = _broadcast_to_margins("bs", names, len(dimensions))
    k_values = _broadcast_to_margins("k", k_values or [-1.0], len(dimensions))
    fx_values = _broadcast_to_margins("fx", fx_values or [0.0], len(dimensions))
    # In a tensor product `m` has one value per margin. In `s()` all its values go to one basis.
    orders = [[value] for value in m_values] if m_values and is_tensor else [m_values]
    orders = _broadcast_to_margins("m", orders, len(dimensions))
    margins = []
    for index, dimension in enumerate(dimensions):
        name, is_fixed = names[index], bool(fx_values[index])
        requested_k = round(
            input_validation.validate_float("k", k_values[index], maximum=MAX_COLUMNS)
        )
        if is_tensor and dimension > 1:
            name = get_basis_type(name).multivariate_substitute or name
        if is_tensor and requested_k < 0:
            requested_k = _DEFAULT_TENSOR_K**dimension
        variables, indices = tuple(indices[:dimension]), indices[dimension:]
        margins.append(_build_margin(variables, name, requested_k, orders[index], is_fixed))
    if math.prod(margin.k - (kind == "ti") for margin in margins) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} coefficients")
    return SmoothSpec(
        kind,
        f"{kind}({','.join(map(deparse, nodes))})",
        tuple(margins),
        by=None if by is None or deparse(by) == "NA" else register_variable(by),
        sp=tuple(_evaluate_numbers(sp)) or None,
        is_reparameterized=all(_evaluate_numbers(np)),
    )


def _evaluate_basis_names(node: Node) -> list[str]:
    value, supported = evaluate_constant(node), list(load_basis_types())
    names = [to_factor(value).levels[code] for code in to_factor(value).codes]
    if not is_categorical(value) or not set(names) <= set(supported):
        raise InputError(
            f"pysml does not support the basis {quote_names(names)}. bs must be one of "
            f"{quote_names(supported)}"
        )
    return names


def _build_margin(
    variables: tuple[int, ...], bs: str, k: int, m: list[float], is_fixed: bool
) -> Margin:
    """Apply the defaults of the basis `bs`. A negative `k` requests the default."""
    basis_type, variable_count = get_basis_type(bs), len(variables)
    orders = tuple(input_validation.validate_integer("m", order, maximum=MAX_ORDER) for order in m)
    if variable_count > 1 and not basis_type.is_multivariate:
        raise InputError(f"the basis {bs!r} takes one variable. Use te()")
    orders = basis_type.resolve_orders(orders, variable_count)
    minimum_k = basis_type.get_minimum_k(orders, variable_count)
    default_k = basis_type.get_default_k(orders, variable_count)
    resolved_k = default_k if k < 0 else max(k, minimum_k)
    return Margin(variables, bs, resolved_k, orders, is_fixed, is_enlarged=0 <= k < minimum_k)
