"""A fitted penalized model: coefficients, degrees of freedom and covariances, as in mgcv."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from ..._core.types import Bools, Floats
from .design import SmoothDesign
from .pirls import add_penalty_to_factor
from .smoothing_optimizer import OptimizationResult
from .smooths import Variables

_BLOCK_ENTRIES = 2**21  # of the model matrix in one block of predictions


def compute_covariance_root(covariance: Floats) -> Floats:
    """Factor `covariance`, which may be singular, by the eigenvectors of its correlation matrix."""
    scales = np.sqrt(np.abs(covariance.diagonal()))
    scales[scales == 0] = 1
    eigenvalues, eigenvectors = np.linalg.eigh(covariance / scales / scales[:, None])
    return scales[:, None] * eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))


def compute_errors_with_mean(
    x: Floats, columns: Any, covariance_root: Floats, column_means: Floats
) -> Floats:
    """Compute the standard errors of a centered term, including the overall mean's uncertainty.

    `x` holds the term's `columns` of the model matrix. The other columns are at their means.
    """
    other_means = column_means.copy()
    other_means[columns] = 0
    return np.linalg.norm(x @ covariance_root[columns] + other_means @ covariance_root, axis=1)


class Convergence(NamedTuple):
    """The optimizer's final state. The derivatives are with respect to the free log parameters."""

    status: str
    iterations: int
    gradient: Floats
    hessian: Floats
    coefficients_converged: bool


@dataclass(frozen=True)
class PenalizedFit:
    """The estimates of a penalized model, in mgcv's coordinates.

    Attributes
    ----------
    design : SmoothDesign
        The terms and their columns.
    coef, eta : ndarray
        The coefficients, and the linear predictor of the training rows with its offset.
    sp, is_free : ndarray
        Each penalty's smoothing parameter, and whether it was estimated.
    method : str
        The name of the criterion.
    score : float
        The criterion's final value.
    scale : float
        The dispersion.
    scale_is_estimated : bool
        Whether `scale` was estimated.
    likelihood_scale : float or None
        The dispersion that minimizes REML or ML, if it was one of their parameters.
    r_factor, penalty_root : ndarray
        Matrices R with R'R = X'WX and R'R = S, respectively.
    inverse_root : ndarray
        A matrix L with LL' = (X'WX + S)^-1.
    coef_derivatives : ndarray
        The derivatives of `coef`, with one row per free log smoothing parameter.
    convergence : Convergence
        The optimizer's final state.
    row_count : int or None
        The n of the residual degrees of freedom. None means the length of `eta`.
    null_space : ndarray or None
        The unidentifiable directions of the coefficients, as columns.
    """

    design: SmoothDesign
    coef: Floats
    eta: Floats
    sp: Floats
    is_free: Bools
    method: str
    score: float
    scale: float
    scale_is_estimated: bool
    likelihood_scale: float | None
    r_factor: Floats
    penalty_root: Floats
    inverse_root: Floats
    coef_derivatives: Floats
    convergence: Convergence
    row_count: int | None = None
    null_space: Floats | None = None

    @classmethod
    def from_optimum(
        cls,
        design: SmoothDesign,
        result: OptimizationResult,
        r_factor: Floats,
        transforms: tuple[Floats, Floats],
        sp: Floats,
        is_free: Bools,
        eta: Floats,
    ) -> "PenalizedFit":
        """Convert `result`. `transforms` map working coefficients to mgcv's, and back."""
        point, (to_original, from_original) = result.point, transforms
        solution, criterion, known_scale = point.solution, point.criterion, point.criterion.scale
        inverse_root = lapack.dtrtri(add_penalty_to_factor(r_factor, solution.penalty))[0]
        gradient, hessian = result.derivatives
        has_scale_parameter = criterion.is_likelihood and not known_scale
        return cls(
            design=design,
            coef=to_original @ solution.coef,
            eta=eta,
            sp=sp,
            is_free=is_free,
            method=criterion.name,
            score=point.score,
            scale=known_scale or point.dispersion,
            scale_is_estimated=not known_scale,
            likelihood_scale=math.exp(point.parameters[-1]) if has_scale_parameter else None,
            r_factor=r_factor @ from_original,
            penalty_root=np.sqrt(solution.penalty)[:, None] * from_original,
            inverse_root=to_original @ inverse_root,
            coef_derivatives=solution.coef_derivatives @ to_original.T,
            convergence=Convergence(
                result.status, result.iterations, gradient, hessian, solution.converged
            ),
        )

    @property
    def rank(self) -> int:
        return self.inverse_root.shape[1]

    @property
    def covariance_root(self) -> Floats:
        """A matrix L with LL' = `covariance`."""
        return self.inverse_root * self.scale**0.5

    @cached_property
    def covariance(self) -> Floats:
        """The Bayesian posterior covariance of the coefficients, Vp."""
        return self.scale * (self.inverse_root @ self.inverse_root.T)

    @cached_property
    def shrinkage(self) -> Floats:
        """The matrix F, which maps the unpenalized estimates to the penalized ones."""
        return self.inverse_root @ ((self.r_factor @ self.inverse_root).T @ self.r_factor)

    @property
    def frequentist_covariance(self) -> Floats:
        return self.shrinkage @ self.covariance

    @cached_property
    def edf(self) -> Floats:
        """Each coefficient's effective degrees of freedom, the diagonal of F."""
        return self.shrinkage.diagonal().copy()

    @property
    def smooth_edf(self) -> Floats:
        """Each smooth's effective degrees of freedom."""
        return np.array([self.edf[columns].sum() for columns in self.design.smooth_slices])

    @cached_property
    def reference_df(self) -> Floats:
        """The diagonal of 2F - FF, which significance tests use."""
        return 2 * self.edf - (self.shrinkage * self.shrinkage.T).sum(axis=1)

    @property
    def residual_df(self) -> float:
        return (self.row_count or len(self.eta)) - float(self.edf.sum())

    def _sum_penalties(self, multipliers: Floats) -> Floats:
        total = np.zeros((len(self.coef),) * 2)
        for (columns, penalty), multiplier in zip(self.design.penalties, multipliers, strict=True):
            total[columns, columns] += multiplier * penalty
        return total

    @cached_property
    def corrected_covariance(self) -> Floats | None:
        """Vc, which adds smoothing parameter uncertainty to Vp (Wood, Pya and Saefken 2016)."""
        if self.method not in ("REML", "ML"):
            return None
        if not (free_count := int(self.is_free.sum())):
            return self.covariance
        eigenvalues, eigenvectors = np.linalg.eigh(self.convergence.hessian)
        eigenvalues, eigenvectors = np.maximum(eigenvalues, 0), eigenvectors[:free_count]
        sp_root = eigenvectors / np.where(eigenvalues > 0, np.sqrt(eigenvalues), np.inf)
        first_order_root = self.coef_derivatives.T @ sp_root
        # A prior of variance 10 bounds the second-order term where the criterion is flat.
        second_order = self._compute_second_order_term(eigenvectors / np.sqrt(eigenvalues + 0.1))
        return self.covariance + first_order_root @ first_order_root.T + self.scale * second_order

    def compute_corrected_root(self) -> Floats:
        """Compute a matrix L with LL' = `corrected_covariance`."""
        assert self.corrected_covariance is not None
        return compute_covariance_root(self.corrected_covariance)

    def _compute_second_order_term(self, sp_root: Floats) -> Floats:
        """Compute the term of Vc that arises from the derivatives of Vp's Cholesky factor.

        `sp_root` is a root of the covariance of the free log smoothing parameters.
        """
        cholesky_inverse = linalg.rq(self.inverse_root, mode="r")  # up to signs
        total = np.zeros_like(self.covariance)
        for direction in sp_root.T:
            sp_derivative = np.zeros(len(self.sp))
            sp_derivative[self.is_free] = direction * self.sp[self.is_free]
            penalty_derivative = self._sum_penalties(sp_derivative)
            upper = np.triu(cholesky_inverse.T @ penalty_derivative @ cholesky_inverse)
            upper.flat[:: len(upper) + 1] /= 2
            factor_derivative = cholesky_inverse @ upper
            total += factor_derivative @ factor_derivative.T
        return total

    @cached_property
    def corrected_edf(self) -> Floats | None:
        """`edf` computed from Vc, or `reference_df` if the sum of that is smaller."""
        if self.corrected_covariance is None:
            return None
        gram = self.r_factor.T @ self.r_factor
        edf = (self.corrected_covariance * gram).sum(axis=1) / self.scale
        return self.reference_df if edf.sum() > self.reference_df.sum() else edf

    def predict_column_groups(
        self,
        variables: Variables,
        row_count: int,
        groups: list[Any],
        covariance_root: Floats | None = None,
    ) -> tuple[Floats, Floats]:
        """Predict each column group's contribution to the linear predictor, and its standard error.

        Both results have one column per group. Without `covariance_root` the errors are zero.
        """
        values, errors = np.zeros((2, row_count, len(groups)))
        block_size = _BLOCK_ENTRIES // len(self.coef) + 1
        for start in range(0, row_count, block_size):
            rows = slice(start, start + block_size)
            block = {index: value[rows] for index, value in variables.items()}
            x = self.design.build_matrix(block, min(block_size, row_count - start))
            for index, columns in enumerate(groups):
                values[rows, index] = x[:, columns] @ self.coef[columns]
                if covariance_root is not None:
                    prediction_root = x[:, columns] @ covariance_root[columns]
                    errors[rows, index] = np.linalg.norm(prediction_root, axis=1)
        return values, errors


@dataclass(frozen=True)
class RebasedFit(PenalizedFit):
    """The fit `conditioned`, converted from its conditioned basis to mgcv's by `mapping`.

    Matrix products suffer cancellation in mgcv's coordinates, so they come from `conditioned`.
    """

    conditioned: PenalizedFit = field(kw_only=True)
    mapping: Floats = field(kw_only=True)

    @classmethod
    def from_fit(cls, fit: PenalizedFit, parametric_mapping: Floats) -> "RebasedFit":
        """Convert `fit`, given the matrix that maps its parametric coefficients to mgcv's."""
        mapping, parametric_count = np.eye(len(fit.coef)), len(parametric_mapping)
        mapping[:parametric_count, :parametric_count] = parametric_mapping
        values: dict[str, Any] = {item.name: getattr(fit, item.name) for item in fields(fit)}
        values |= {
            "coef": mapping @ fit.coef,
            "inverse_root": mapping @ fit.inverse_root,
            "r_factor": linalg.solve_triangular(mapping, fit.r_factor.T, "T").T,
            "coef_derivatives": fit.coef_derivatives @ mapping.T,
            "null_space": None if fit.null_space is None else mapping @ fit.null_space,
        }
        return cls(**values, conditioned=fit, mapping=mapping)

    @property
    def frequentist_covariance(self) -> Floats:
        return self.mapping @ self.conditioned.frequentist_covariance @ self.mapping.T

    @cached_property
    def edf(self) -> Floats:
        return self.conditioned.edf

    @cached_property
    def reference_df(self) -> Floats:
        return self.conditioned.reference_df

    @cached_property
    def corrected_edf(self) -> Floats | None:
        return self.conditioned.corrected_edf

    @cached_property
    def corrected_covariance(self) -> Floats | None:
        covariance = self.conditioned.corrected_covariance
        return None if covariance is None else self.mapping @ covariance @ self.mapping.T

    def compute_corrected_root(self) -> Floats:
        return self.mapping @ self.conditioned.compute_corrected_root()
