"""The state of a fitted `gam`, and R's fields that derive from it."""

import re
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.parser import parse_expression
from ..._rlang.syntax import deparse
from ...additive.penalized.families import get_family_type
from ...additive.penalized.irls_weights import compute_working_weights
from ...additive.penalized.posterior import PenalizedFit
from ...additive.penalized.smooths import Variables
from ...formula.values import Value
from ...linear.families import LINKS
from .._common.regression.fitted_model import FittedModel
from .._common.regression.response_data import ResponseData
from .._common.saved_models import MissingField

_FORMULA_LINE_WIDTH = 60  # R starts a new line once the current one is longer


class GAMFields(FittedModel):
    """The base class of `GAM`, with everything that its summaries and plots read."""

    _has_offset_argument = False
    _offset_expression: str | None = None
    # A model that R saved may omit its training data. It then has R's stored results, and for each
    # absent column a few values with the column's range and typical value.
    _r_fields: Mapping[str, Any] = MappingProxyType({})
    _variable_summaries: Mapping[str, Value] = MappingProxyType({})

    def __init__(
        self,
        response_data: ResponseData,
        fit: PenalizedFit,
        variables: Variables,
        columns: dict[str, Value],
        call: str,
        deviance: float | None = None,
    ) -> None:
        data, link = response_data.observations, LINKS[response_data.family.link]
        mu = fit.eta if isinstance(fit.eta, MissingField) else link.inverse_link(fit.eta)
        if deviance is None:
            deviance = float(data.weights @ response_data.family.compute_unit_deviances(data.y, mu))
        super().__init__(response_data, fit.eta, mu, deviance, call)
        self._fit, self._variables, self._columns = fit, variables, columns
        self.coefficients = pd.Series(fit.coef, fit.design.names)
        self.method, self.gcv_ubre, self.rank = fit.method, fit.score, fit.rank
        self.sig2 = self.scale = fit.scale
        self.scale_estimated, self.df_residual = fit.scale_is_estimated, fit.residual_df
        self.converged = fit.convergence.coefficients_converged
        self.nsdf = len(fit.design.parametric.assign)

    @property
    def formula(self) -> str:
        """The model formula, as R prints it."""
        stored = self._r_fields.get("formula")
        return stored or deparse(parse_expression(self._response_data.terms.formula))

    @property
    def null_deviance(self) -> float:
        """The deviance of the model with only the intercept and the offset."""
        return self._r_fields.get("null_deviance") or super().null_deviance

    @property
    def dispersion(self) -> float:
        """The dispersion parameter, equal to `scale`."""
        return self.scale

    @property
    def full_sp(self) -> pd.Series:
        """All smoothing parameters, including the fixed ones."""
        return pd.Series(self._fit.sp, self._fit.design.penalty_names)

    @property
    def sp(self) -> pd.Series:
        """The smoothing parameters that were estimated from the data."""
        return self.full_sp[self._fit.is_free]

    def _label_by_coefficient(self, values: Floats | None) -> Any:
        names = self.coefficients.index
        if values is None:
            return None
        return pd.Series(values, names) if values.ndim == 1 else pd.DataFrame(values, names, names)

    @property
    def edf(self) -> pd.Series:
        """The effective degrees of freedom of each coefficient."""
        return self._label_by_coefficient(self._fit.edf)

    @property
    def edf1(self) -> pd.Series:
        """The reference degrees of freedom of each coefficient, which significance tests use."""
        return self._label_by_coefficient(self._fit.reference_df)

    @property
    def edf2(self) -> pd.Series | None:
        """`edf` corrected for smoothing parameter uncertainty. None except for REML and ML."""
        return self._label_by_coefficient(self._fit.corrected_edf)

    @property
    def Vp(self) -> pd.DataFrame:
        """The Bayesian posterior covariance of the coefficients."""
        return self._label_by_coefficient(self._fit.covariance)

    @property
    def Ve(self) -> pd.DataFrame:
        """The frequentist covariance of the coefficients."""
        return self._label_by_coefficient(self._fit.frequentist_covariance)

    @property
    def Vc(self) -> pd.DataFrame | None:
        """`Vp` corrected for smoothing parameter uncertainty. None except for REML and ML."""
        return self._label_by_coefficient(self._fit.corrected_covariance)

    @property
    def smooth(self) -> list[SimpleNamespace]:
        """A description of each smooth.

        Its fields are `label`; `term`, the variable names; `df`, the number of coefficients;
        `first_para` and `last_para`, the zero-based indices of the first and last coefficient; `S`,
        the penalty matrices; `S_scale`, the divisors that scaled them; and `null_space_dim`.
        """
        labels, design = self._response_data.terms.variable_labels, self._fit.design
        return [
            SimpleNamespace(
                label=smooth.label,
                term=[labels[index] for index in smooth.spec.variables],
                df=smooth.basis.column_count,
                first_para=columns.start,
                last_para=columns.stop - 1,
                S=list(smooth.basis.penalties),
                S_scale=np.array(smooth.penalty_scales),
                null_space_dim=smooth.basis.null_space_dimension,
            )
            for smooth, columns in zip(design.smooths, design.smooth_slices, strict=True)
        ]

    @cached_property
    def _working_weights(self) -> Floats:
        return compute_working_weights(
            self.family, self._response_data.observations.weights, self._eta, self._mu
        )

    @property
    def hat(self) -> pd.Series:
        """The leverage of each training row."""
        _, unscaled_errors = self._fit.predict_column_groups(
            self._variables, len(self._eta), [slice(None)], self._fit.inverse_root
        )
        return self._to_row_series(self._working_weights * unscaled_errors[:, 0] ** 2)

    def _compute_covariance(self) -> Floats:
        return self._fit.covariance

    def _count_parameters(self) -> float:
        """Return the total edf, corrected for smoothing parameter uncertainty if possible."""
        edf = self._fit.edf if self._fit.corrected_edf is None else self._fit.corrected_edf
        return min(float(edf.sum()), len(edf))

    def _compute_log_likelihood(self, dispersion: float | None = None) -> tuple[float, float]:
        if self._r_fields.get("aic") is not None:
            value = self._fit.edf.sum() + self.scale_estimated - self._r_fields["aic"] / 2
            return float(value), self._count_parameters() + self.scale_estimated
        is_profiled = self.scale_estimated and get_family_type(self.family).is_aic_scale_profiled
        scale = None if is_profiled else self._fit.likelihood_scale or self.scale
        value, parameter_count = super()._compute_log_likelihood(scale)
        # R's AIC does not count the estimated scale of a family without a dispersion parameter.
        extra_count = self.scale_estimated - self.family.has_dispersion
        return value + max(extra_count, 0), parameter_count + extra_count

    @property
    def aic(self) -> float:
        """Akaike's criterion. Unlike `stats.AIC`, it treats the smoothing parameters as known."""
        parameter_count = self._fit.edf.sum() + self.scale_estimated
        return float(2 * (parameter_count - self._compute_log_likelihood()[0]))

    @property
    def _row_count(self) -> int:
        return self._fit.row_count or len(self._eta)

    @property
    def _has_responses(self) -> bool:
        """Whether the response, its weights and the fitted values are all present."""
        arrays = (
            self._response_data.observations.y,
            self._response_data.observations.weights,
            self._mu,
        )
        return not any(isinstance(array, MissingField) for array in arrays)

    def _get_comparison_df(self) -> float:
        edf, corrected_edf = self._fit.edf, self._fit.corrected_edf
        correction = 0.0 if corrected_edf is None else corrected_edf.sum() - edf.sum()
        return float(self._row_count - self._fit.reference_df.sum() - correction)

    def _get_residuals(self, type: str = "deviance") -> pd.Series:
        if type == "scaled.pearson":
            return super()._get_residuals("pearson") / self.scale**0.5
        return super()._get_residuals(type)

    def _compute_covariance_root(self, unconditional: bool) -> Floats:
        """Compute L with LL' = `Vc` if `unconditional`, and otherwise LL' = `Vp`."""
        if not input_validation.validate_boolean("unconditional", unconditional):
            return self._fit.covariance_root
        if self._fit.corrected_covariance is None:
            raise InputError('unconditional=True needs a fit by method="REML" or "ML".')
        return self._fit.compute_corrected_root()

    @cached_property
    def _column_means(self) -> Floats:
        if "column_means" in self._r_fields:
            return self._r_fields["column_means"]
        return self._fit.design.build_matrix(self._variables, len(self._eta)).mean(axis=0)

    def _format_heading(self) -> str:
        """Format the family, link and formula, with which R's printed output starts."""
        lines = [""]
        for token in re.split(r"(?<= [+*-] )|(?<=, )", self.formula):
            if len(lines[-1].lstrip()) > _FORMULA_LINE_WIDTH:
                lines.append("    ")
            lines[-1] += token
        family, formula = self.family, self._r_fields.get("printed_formula", "\n".join(lines))
        return f"\nFamily: {family.family} \nLink function: {family.link} \n\nFormula:\n{formula}\n"

    def _get_display_properties(self) -> dict[str, Any]:
        """Return the properties with which the HTML of the model and its summaries starts."""
        return {
            "Formula": self.formula,
            "Family": self.family.family,
            "Link": self.family.link,
            "Observations": self._row_count,
            f"{self.method} score": self.gcv_ubre,
            "Scale": self.scale,
        }
