"""The summary of a loess fit, with R's fields and layout."""

from types import SimpleNamespace
from typing import Any

from ..._core.html_display import render_html
from ..._core.number_format import format_number
from .._common.formatting import Printable


class LoessSummary(Printable):
    """The result of `Loess.summary`, which prints as in R.

    Attributes
    ----------
    n : int
        The number of training rows.
    enp : float
        The equivalent number of parameters.
    s : float
        The residual standard error, or the robust scale estimate for the symmetric family.
    trace_hat : float
        The trace of the smoother matrix.
    pars : SimpleNamespace
        The `span`, `degree`, `family`, `surface` and `normalize` of the fit.
    """

    def __init__(
        self,
        call: str,
        n: int,
        pars: SimpleNamespace,
        enp: float,
        s: float,
        trace_hat: float,
        predictor_count: int,
    ) -> None:
        self._call, self._predictor_count = call, predictor_count
        self.n, self.pars, self.enp, self.s, self.trace_hat = n, pars, enp, s, trace_hat

    @property
    def _scale_label(self) -> str:
        is_robust = self.pars.family == "symmetric"
        return "Residual Scale Estimate" if is_robust else "Residual Standard Error"

    def _format_overview(self) -> str:
        """Return R's printed form of the model, with which the summary starts."""
        return (
            f"Call:\n{self._call}\n\nNumber of Observations: {self.n} \n"
            f"Equivalent Number of Parameters: {format_number(round(self.enp, 2))} \n"
            f"{self._scale_label}: {format_number(float(f'{self.s:.4g}'))} \n"
        )

    def _format_text(self) -> str:
        pars, predictor_flags = self.pars, " FALSE" * self._predictor_count
        iterations = "\t    iterations = 4" if pars.family == "symmetric" else ""
        cell = "\t  cell = 0.2" if pars.surface == "interpolate" else ""
        return (
            f"{self._format_overview()}"
            f"Trace of smoother matrix: {format_number(round(self.trace_hat, 2))}  (exact)\n\n"
            "Control settings:\n"
            f"  span     :  {format_number(pars.span)} \n"
            f"  degree   :  {pars.degree} \n"
            f"  family   :  {pars.family}{iterations}\n"
            f"  surface  :  {pars.surface}{cell}\n"
            f"  normalize:  {str(pars.normalize).upper()}\n"
            f" parametric: {predictor_flags}\n"
            f"drop.square: {predictor_flags} \n"
        )

    def _collect_overview(self) -> dict[str, Any]:
        """Return the values of `_format_overview` by label, for the HTML display."""
        return {
            "Call": self._call,
            "Observations": self.n,
            "Equivalent number of parameters": self.enp,
            self._scale_label.capitalize(): self.s,
        }

    def _repr_html_(self) -> str:
        properties = self._collect_overview() | {"Trace of the smoother matrix": self.trace_hat}
        return render_html("Summary of a local regression (loess)", properties | vars(self.pars))
