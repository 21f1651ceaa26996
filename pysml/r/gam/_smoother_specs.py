"""The `s` and `lo` calls of a formula.

Each contributes a linear component to the design matrix, and a nonlinear term to backfitting.
"""

from dataclasses import dataclass

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Floats, Ints
from ..._rlang.syntax import Call, Node, deparse, iterate_names
from ...additive.quadratic_monomials import compute_quadratic_monomials, list_quadratic_exponents
from ...additive.terms import NonlinearTerm
from ...formula.evaluate import call_with_r_matching, evaluate_constant
from ...formula.values import MatrixValue, Value, to_numeric, to_scalar
from ...smoothers.spar import SPAR_LIMITS

_MGCV_ARGUMENTS = ("k", "bs", "by", "fx", "m", "sp", "id", "xt", "pc")
_MGCV_FUNCTIONS = ("te", "ti", "t2", "mgcv::s", "mgcv::te", "mgcv::ti", "mgcv::t2")
_MGCV_ADVICE = "belongs to mgcv. Use pysml.r.mgcv.gam; package gam has s(x, df) and lo(x, span)."


def _has_variables(node: Node | None) -> bool:
    return node is not None and bool(set(iterate_names(node)) - {"pi"})


def _evaluate_number(name: str, node: Node | None, default: float) -> object:
    """Evaluate the constant expression `node`, or return `default` if it is None."""
    if node is None:
        return default
    if _has_variables(node):
        raise InputError(f"{name} must be a number, not {deparse(node)}")
    return to_scalar(evaluate_constant(node))


@dataclass(frozen=True)
class SplineSpec:
    """A call of `s`. `spar` applies only if `df` is None."""

    variable: Node
    df: float | None
    spar: float

    @classmethod
    def from_arguments(
        cls, x: Node, df: Node | None = None, spar: Node | None = None
    ) -> "SplineSpec":
        """Parse the arguments. As in R, `df=0` selects `spar`, and a `df` below 1 counts as 1."""
        if df is not None and _has_variables(df):
            raise InputError(
                f"df must be a number, not {deparse(df)}. For two variables use lo, or mgcv's s"
            )
        default_df = 4 if spar is None else 0
        df_value = input_validation.validate_float(
            "df", _evaluate_number("df", df, default_df), minimum=0
        )
        if df_value and spar is not None:
            raise InputError("specify df or spar, not both. R ignores spar if df is specified")
        spar_value = input_validation.validate_float(
            "spar",
            _evaluate_number("spar", spar, 1),
            minimum=SPAR_LIMITS[0],
            maximum=SPAR_LIMITS[1],
        )
        return cls(x, max(df_value, 1) if df_value else None, spar_value)

    def compute_linear_component(self, value: Value) -> Value:
        """Return `value` as numbers. An ordered factor becomes its codes, counted from 1."""
        if isinstance(value, Factor) and value.kind == "ordered":
            return np.where(value.codes < 0, np.nan, value.codes + 1)
        return to_numeric(value)

    def create_nonlinear_term(
        self, name: str, x: Floats, columns: Ints, is_homogeneous: bool
    ) -> NonlinearTerm:
        trace = None if self.df is None else self.df + 1  # package gam's df excludes the intercept
        return NonlinearTerm.from_spline(name, x, columns, trace, self.spar, is_homogeneous)


@dataclass(frozen=True)
class LoessSpec:
    """A call of `lo`."""

    variables: tuple[Node, ...]
    span: float
    degree: int

    @classmethod
    def from_arguments(
        cls, *x: Node, span: Node | None = None, degree: Node | None = None
    ) -> "LoessSpec":
        if not x:
            raise InputError("it needs at least one variable")
        for node in x:
            if not any(iterate_names(node)):
                raise InputError(f"{deparse(node)} is not a variable. Pass it as span= or degree=")
        degree_value = input_validation.validate_float(
            "degree", _evaluate_number("degree", degree, 1)
        )
        if degree_value not in (1, 2):
            raise InputError(f"degree must be 1 or 2, not {degree_value:g}")
        span_value = input_validation.validate_float(
            "span", _evaluate_number("span", span, 0.5), exclusive_minimum=0
        )
        return cls(x, span_value, int(degree_value))

    @property
    def variable(self) -> Node:
        """The expression that evaluates to all variables."""
        return (
            Call.from_arguments("cbind", *self.variables)
            if self.variables[1:]
            else self.variables[0]
        )

    def compute_linear_component(self, value: Value) -> Value:
        """Return the monomials up to `degree`, with R's order and names."""
        matrix = (
            value
            if isinstance(value, MatrixValue)
            else MatrixValue(to_numeric(value)[:, None], ("",))
        )
        if self.degree == 1:
            names = tuple(map(deparse, self.variables)) if self.variables[1:] else matrix.names
            return MatrixValue(matrix.values, names)
        exponents = list_quadratic_exponents(len(matrix.names))
        names = tuple("".join(map(str, powers)) for powers in exponents)
        with np.errstate(over="ignore"):  # the validation of the design reports the column
            return MatrixValue(compute_quadratic_monomials(matrix.values), names)

    def create_nonlinear_term(
        self, name: str, x: Floats, columns: Ints, is_homogeneous: bool
    ) -> NonlinearTerm:
        return NonlinearTerm.from_loess(name, x, columns, self.span, self.degree, is_homogeneous)


SmootherSpec = SplineSpec | LoessSpec


def parse_smoother(node: Node) -> SmootherSpec | None:
    """Parse a call of `s` or `lo`. Return None for other expressions, and reject mgcv's terms."""
    if not isinstance(node, Call):
        return None
    if node.function in _MGCV_FUNCTIONS:
        raise InputError(f"{deparse(node)} {_MGCV_ADVICE}")
    name = node.function.removeprefix("gam::")
    if name not in ("s", "lo"):
        return None
    for keyword in node.keywords:
        if keyword in _MGCV_ARGUMENTS:
            raise InputError(f"In {deparse(node)}, the argument {keyword} {_MGCV_ADVICE}")
    try:
        if name == "s":
            return call_with_r_matching(SplineSpec.from_arguments, node.keywords, node.arguments)
        return call_with_r_matching(LoessSpec.from_arguments, node.keywords, node.arguments)
    except InputError as error:
        raise InputError(f"Cannot read {deparse(node)}: {str(error).rstrip('.')}.") from None
