"""The result of `performance`."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..._core.html_display import render_html
from ..._core.types import Floats
from .._common.formatting import Printable


@dataclass(repr=False, eq=False)
class Performance(Printable):
    """The values of one or two measures, with one array per run.

    Parameters
    ----------
    x_name, y_name : str
        The names of the measures on the axes.
    alpha_name : str
        "Cutoff" if the curve has the cutoff as its parameter, and otherwise "none".
    x_values, y_values : list of ndarray
        The coordinates. A summary such as the AUC has no `x_values`, and one number per run.
    alpha_values : list of ndarray
        The cutoff of each point, for a curve of two measures.
    """

    x_name: str
    y_name: str
    alpha_name: str
    x_values: list[Floats]
    y_values: list[Floats]
    alpha_values: list[Floats]

    _draws_on_device = True

    def plot(
        self,
        *,
        avg: str = "none",
        spread_estimate: str = "none",
        spread_scale: float = 1,
        show_spread_at: Any = None,
        colorize: bool = False,
        colorize_palette: Any = None,
        colorkey: bool | None = None,
        print_cutoffs_at: Any = None,
        add: bool = False,
        ax: Any = None,
        **pars: Any,
    ) -> Any:
        """Draw the curve of each run, or their average.

        Parameters
        ----------
        avg : {"none", "vertical", "horizontal", "threshold"}, default="none"
            Whether to average the runs at equal abscissas, ordinates or cutoffs.
        spread_estimate : {"none", "stddev", "stderror", "boxplot"}, default="none"
            How to show the variation around the average.
        spread_scale : float, default=1
            The factor of the standard deviation or standard error.
        show_spread_at : array-like, optional
            The abscissas, ordinates or cutoffs at which to show it. The default is 11 points.
        colorize : bool, default=False
            Whether the color of the curve shows the cutoff.
        colorize_palette : array-like of colors, optional
            The colors from the lowest to the highest cutoff. The default runs from blue to red.
        colorkey : bool, optional
            Whether to draw a color bar. The default is `colorize`, unless `add` is set.
        print_cutoffs_at : array-like, optional
            The cutoffs to mark and label on the curve.
        add : bool, default=False
            Whether to draw on the current plot.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is the next panel of `pysml.r.graphics`.
        **pars
            Graphical parameters such as `col`, `lty`, `lwd` and `main`. A list has a value for each
            run. With the prefix `text_` or `points_`, they apply to the marked cutoffs.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        arguments = dict(locals())
        from ._plot import plot_performance

        return plot_performance(arguments.pop("self"), arguments)

    def _format_text(self) -> str:
        lines = ["A performance instance", f"  '{self.y_name}'"]
        if self.x_values:
            lines[1] = f"  '{self.x_name}' vs. '{self.y_name}' (alpha: '{self.alpha_name}')"
        if len(self.y_values) > 1:
            lines.append(f"  for {len(self.y_values)} cross validation runs ")
        elif self.x_values:
            lines.append(f"  with {len(self.x_values[0])} data points")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        names = (self.alpha_name, self.x_name, self.y_name)
        columns = zip(names, (self.alpha_values, self.x_values, self.y_values), strict=True)
        runs_by_name = {name: runs for name, runs in columns if runs}
        tables = [
            pd.DataFrame({name: runs[index] for name, runs in runs_by_name.items()})
            for index in range(len(self.y_values))
        ]
        table = pd.concat(dict(enumerate(tables)), names=["run", "point"])
        return render_html(self.y_name, {"Runs": len(tables)}, {"": table})
