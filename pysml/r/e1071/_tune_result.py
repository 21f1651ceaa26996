"""The result of `tune`, with its printed output, HTML display and plot."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.types import Ints
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import Printable, concatenate_items, format_data_frame

Transform = Callable[[Any], Any] | None


@dataclass(repr=False, eq=False)
class Tuning(Printable):
    """Result of `tune`: the estimated error of each parameter combination, and the best model.

    Each parameter is also an attribute. The data frames are indexed by 0-based grid index.

    Parameters
    ----------
    best_parameters : DataFrame
        One row with the combination that has the lowest error.
    best_performance : float
        The estimated error of that combination.
    method : str
        The name of the fitting function.
    nparcomb : int
        The number of combinations that were evaluated.
    train_ind : list of ndarray
        The 0-based training row indices of each resample.
    sampling : str
        A description of the resampling method.
    performances : DataFrame or None
        One row per combination, with its parameters, its "error" and the "dispersion" of the error
        across resamples. None with `tune_control(performances=False)`.
    best_model : object or None
        The model fitted to all rows with `best_parameters`. None with
        `tune_control(best_model=False)`.
    """

    best_parameters: pd.DataFrame
    best_performance: float
    method: str
    nparcomb: int
    train_ind: list[Ints]
    sampling: str
    performances: pd.DataFrame | None
    best_model: Any

    def summary(self) -> "TuningSummary":
        """Summarize the tuning result.

        Returns
        -------
        TuningSummary
            An object with the same fields, which also prints the error of every combination.
        """
        return TuningSummary(**vars(self))

    def _format_text(self) -> str:
        method, error = f"\u2018{self.method}\u2019", concatenate_items(self.best_performance)
        if self.nparcomb == 1:
            return f"\nError estimation of {method} using {self.sampling}: {error}\n\n"
        return (
            f"\nParameter tuning of {method}:\n\n- sampling method: {self.sampling} \n\n"
            f"- best parameters:\n{format_data_frame(self.best_parameters, [''])}"
            f"\n- best performance: {error} \n\n"
        )

    def _repr_html_(self) -> str:
        properties = {
            "Sampling method": self.sampling,
            "Parameter combinations": self.nparcomb,
            "Best performance": self.best_performance,
        }
        return render_html(f"Parameter tuning of {self.method}", properties, self._list_tables())

    def _list_tables(self) -> dict[str, pd.DataFrame]:
        # Without `ranges`, the only column is R's placeholder.
        parameters = self.best_parameters.drop(columns="dummyparameter", errors="ignore")
        return {"Best parameters": parameters}

    @reject_unknown_arguments
    def plot(
        self,
        type: str = "contour",
        theta: float = 60,
        main: str | None = None,
        xlab: str | None = None,
        ylab: str | None = None,
        swapxy: bool = False,
        transform_x: Transform = None,
        transform_y: Transform = None,
        transform_z: Transform = None,
        color_palette: Any = "Blues",
        nlevels: int = 20,
        ax: Any = None,
    ) -> Any:
        """Plot the error as a curve over one parameter, or as contours or a surface over two.

        Parameters
        ----------
        type : {"contour", "perspective"}, default="contour"
            The type of plot for two parameters.
        theta : float, default=60
            The azimuth of the perspective plot, in degrees.
        main : str, optional
            The title. The default names the fitting function.
        xlab, ylab : str, optional
            The axis labels. By default, they name the plotted quantities.
        swapxy : bool, default=False
            Whether to exchange the axes of the two parameters.
        transform_x, transform_y, transform_z : callable, optional
            Functions to apply to the first parameter, the second parameter and the error.
        color_palette : str or matplotlib.colors.Colormap, default="Blues"
            The colormap of the contours or the surface.
        nlevels : int, default=20
            The approximate number of contour levels.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, a new figure is created.

        Returns
        -------
        matplotlib.axes.Axes
            The axes with the plot.

        Raises
        ------
        InputError
            If `performances` is None, or more than two parameters were tuned.
        """
        from ...plots.axes_helpers import escape_label
        from ...plots.tuning import draw_tuning_curve, draw_tuning_surface

        is_perspective = (
            input_validation.match_option("type", type, ("contour", "perspective")) == "perspective"
        )
        if self.performances is None or self.performances.shape[1] > 4:
            raise InputError("The plot needs the performances of one or two parameters.")
        table, names = self.performances.copy(), list(self.performances.columns[:-2])
        for name, transform in (
            *zip(names, (transform_x, transform_y), strict=False),
            ("error", transform_z),
        ):
            if transform:
                table[name] = transform(table[name])
        for name in names:
            if table[name].dtype.kind not in "iuf":
                table[name] = table[name].map(str)
        if len(names) == 2 and input_validation.validate_boolean("swapxy", swapxy):
            names.reverse()
        varying_names = [name for name in names if table[name].nunique() > 1] or names[:1]
        if len(varying_names) == 1:
            ax = draw_tuning_curve(table[varying_names[0]], table["error"], table["dispersion"], ax)
        else:
            surface = table.pivot_table("error", index=names[1], columns=names[0])
            ax = draw_tuning_surface(
                surface, color_palette, nlevels, theta if is_perspective else None, ax
            )
        labels = {"title": main or f"Performance of {self.method}", "xlabel": xlab, "ylabel": ylab}
        ax.set(**{name: escape_label(text) for name, text in labels.items() if text})
        return ax


class TuningSummary(Tuning):
    """A `Tuning` whose printed output and HTML display include `performances`."""

    def _list_tables(self) -> dict[str, pd.DataFrame]:
        if self.performances is None or self.nparcomb == 1:
            return super()._list_tables()
        return super()._list_tables() | {"Detailed performance results": self.performances}

    def _format_text(self) -> str:
        if self.performances is None or self.nparcomb == 1:
            return super()._format_text()
        table = format_data_frame(
            self.performances, [str(row + 1) for row in self.performances.index]
        )
        return f"{super()._format_text()}- Detailed performance results:\n{table}\n"
