"""The result of `roc`."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.types import Bools, Floats
from ...metrics.roc import RocCurve, compute_roc_curve
from .._common.formatting import Printable
from ._area import AreaSpec, Auc, build_auc
from ._interval import AucInterval, AucPercentiles, wrap_interval


class Roc(Printable):
    """An empirical ROC curve, as `roc` returns it.

    Parameters
    ----------
    classes : Factor
        The class of every row of the input, with the levels of the controls and of the cases.
    values : ndarray
        The predictor of every row. The rows in which either is missing are not used.
    direction : {"<", ">"}
        Whether the controls have the lower or the higher values.
    percent : bool
        Whether rates and areas are percentages.
    call : str
        The call, in R's syntax.
    names : tuple of str
        The names of the response and the predictor, or empty for separate controls and cases.
    """

    _draws_on_device = True

    def __init__(
        self,
        classes: Factor,
        values: Floats,
        direction: str,
        percent: bool,
        call: str,
        names: tuple[str, ...],
    ) -> None:
        self._classes, self._values, self._names = classes, values, names
        self.direction, self.percent, self.call = direction, percent, call
        self._response_form = ""  # What R's test for paired curves compares besides the classes.
        self._area_spec: AreaSpec | None = None
        self._interval: tuple[Floats | pd.Series, str] | None = None

    @cached_property
    def _is_complete(self) -> Bools:
        return (self._classes.codes >= 0) & ~np.isnan(self._values)

    @cached_property
    def _is_case(self) -> Bools:
        return (self._classes.codes == 1)[self._is_complete]

    @property
    def _sign(self) -> int:
        return 1 if self.direction == "<" else -1

    @property
    def _scale(self) -> int:
        return 100 if self.percent else 1

    @cached_property
    def _scores(self) -> Floats:
        """The predictor, negated if necessary so that the cases have the higher values."""
        return self._sign * self.predictor

    @cached_property
    def _curve(self) -> RocCurve:
        return compute_roc_curve(self._scores, self._is_case)

    @property
    def levels(self) -> Any:
        """The classes of the controls and of the cases, as strings."""
        return np.array(self._classes.levels, object)

    @property
    def predictor(self) -> Floats:
        """The predictor of the rows that are used."""
        return self._values[self._is_complete]

    @property
    def cases(self) -> Floats:
        """The predictor of the cases."""
        return self.predictor[self._is_case]

    @property
    def controls(self) -> Floats:
        """The predictor of the controls."""
        return self.predictor[~self._is_case]

    @property
    def thresholds(self) -> Floats:
        """The midpoints between distinct values and both infinities, by falling sensitivity."""
        scores = self._curve.cutoffs[:0:-1]
        midpoints = scores[:-1] / 2 + scores[1:] / 2
        # The midpoint of adjacent floats may round to the lower one, which must not be positive.
        midpoints = np.where(midpoints == scores[:-1], scores[1:], midpoints)
        return self._sign * np.concatenate([[-np.inf], midpoints, [np.inf]]) + 0.0

    @property
    def sensitivities(self) -> Floats:
        """The fraction of the cases that each threshold classifies correctly."""
        return self._scale * self._curve.sensitivities[::-1]

    @property
    def specificities(self) -> Floats:
        """The fraction of the controls that each threshold classifies correctly."""
        return self._scale * self._curve.specificities[::-1]

    @property
    def auc(self) -> Auc | None:
        """The area under the curve, or None after ``auc=False``."""
        return build_auc(self, self._area_spec) if self._area_spec else None

    @property
    def ci(self) -> AucInterval | AucPercentiles | None:
        """The confidence interval of the area, or None without ``ci=True``."""
        return wrap_interval(*self._interval) if self._interval else None

    def plot(
        self,
        add: bool = False,
        *,
        legacy_axes: bool = False,
        identity: bool | None = None,
        print_thres: Any = False,
        print_auc: bool = False,
        grid: Any = False,
        auc_polygon: bool = False,
        max_auc_polygon: bool = False,
        ax: Any = None,
        **pars: Any,
    ) -> Any:
        """Draw the sensitivity against the specificity, which falls from left to right.

        Parameters
        ----------
        add : bool, default=False
            Whether to draw on the current plot.
        legacy_axes : bool, default=False
            Whether the labels of the x axis show 1 - specificity.
        identity : bool, optional
            Whether to draw the diagonal. By default it is drawn unless `add` is set.
        print_thres : bool, str or array-like, default=False
            The thresholds to mark: numbers, "best" or True, "local maximas" or "all".
        print_auc : bool, default=False
            Whether to write the area, and its confidence interval if the curve has one.
        grid : bool or array-like, default=False
            Whether to draw a grid, or its horizontal and vertical spacing.
        auc_polygon, max_auc_polygon : bool, default=False
            Whether to shade the area under the curve, and the largest possible area.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is the next panel of `pysml.r.graphics`.
        **pars
            Graphical parameters such as `col`, `lty`, `lwd` and `main`, and R's options for each
            part, such as `print_auc_x`, `print_thres_pattern`, `identity_col` and `grid_col`.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        arguments = dict(locals())
        from ._plot import plot_curve

        return plot_curve(arguments.pop("self"), arguments)

    def lines(self, **pars: Any) -> Any:
        """Add the curve to the current plot.

        Parameters
        ----------
        **pars
            The arguments of `plot`, such as `col` and `ax`.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        return self.plot(add=True, **pars)

    def _format_data(self) -> str:
        groups = [f"{(~self._is_case).sum()} controls", f"{self._is_case.sum()} cases"]
        if not self._names:
            return f" {self.direction} ".join(groups)
        response, predictor = self._names
        groups = [f"{g} ({response} {level})" for g, level in zip(groups, self.levels, strict=True)]
        return f"{predictor} in " + f" {self.direction} ".join(groups)

    def _format_text(self) -> str:
        area = "Area under the curve not computed." if self.auc is None else repr(self.auc)
        interval = "" if self.ci is None else f"{self.ci!r}\n"
        return f"\nCall:\n{self.call}\n\nData: {self._format_data()}.\n{area}\n{interval}"

    def _repr_html_(self) -> str:
        properties: dict[str, Any] = {"Call": self.call, "Data": self._format_data()}
        if self._area_spec:
            properties[self._area_spec.format_label()] = self.auc
        if self.ci is not None:
            properties["Confidence interval"] = str(self.ci)
        return render_html("ROC curve", properties)
