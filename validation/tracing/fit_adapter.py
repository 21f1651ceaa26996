"""The adapter for a user's own fit, which compares every quantity that either extractor returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.case import ComparisonContext, ModelAdapter, Variables
from ..core.comparison import Quantities, list_quantity_names
from ..core.package_spec import get_spec
from ..core.report_blocks import Block
from ..core.tolerances import Tolerance
from ..report.figures import create_paired_axes, render_picture
from ..report.paired_tables import build_quantity_table, build_scalar_table

_MAX_PLOTTED_POINTS = 2000


@dataclass(frozen=True, kw_only=True)
class FitAdapter(ModelAdapter):
    """A model adapter for traced and generated fits.

    Attributes
    ----------
    table_titles : mapping
        By quantity, the title of its table in the report.
    plotted_quantities : tuple of str
        The report plots the first of these that both sides have.
    """

    table_titles: Mapping[str, str]
    plotted_quantities: tuple[str, ...]

    def __hash__(self) -> int:
        return hash((self.package, self.model_type, self.title))


def build_fit_adapter(
    title: str,
    package: str,
    model_type: str,
    extract_quantities: Callable[[Any, Variables, bool], Quantities],
    tolerance: Tolerance,
    overrides: Mapping[str, Tolerance] | None = None,
    **fields: Any,
) -> FitAdapter:
    """Return an adapter that applies `tolerance` to each quantity not in `overrides`.

    Only quantities that the model already holds are extracted, so that loops stay fast.
    """
    defaults: dict[str, Any] = {
        "get_tolerances": lambda case, variables: {},
        "get_fit_tolerances": lambda context: dict(overrides or {}),
        "build_report": build_fit_report,
        "is_detailed": False,
        "table_titles": {"coefficients": "Coefficients"},
        "plotted_quantities": ("fitted", "predictions"),
        "default_tolerance": tolerance,
    }
    return FitAdapter(title, package, model_type, extract_quantities, **defaults | fields)


def get_fit_adapter(package: str, function: str) -> FitAdapter:
    """Return the adapter for the fits of `package::function`."""
    return get_spec(package).load_attribute("fit_adapters", "FIT_ADAPTERS", {})[function]


def build_fit_tables(context: ComparisonContext) -> list[Block]:
    """Tabulate the adapter's selected quantities, and all scalars."""
    adapter, r, python = context.case.adapter, context.r, context.python
    assert isinstance(adapter, FitAdapter)
    names, titles = (
        [n for n in list_quantity_names(r) if python.get(n) is not None],
        adapter.table_titles,
    )
    row_labels = {"coefficients": getattr(getattr(context.model, "coefficients", 0), "index", None)}
    blocks: list[Block] = [
        build_quantity_table(context, titles[name], name, row_labels.get(name))
        for name in names
        if name in titles
    ]
    scalars = [n for n in names if n not in titles and np.size(r[n]) == np.size(python[n]) == 1]
    return [*blocks, build_scalar_table(context, scalars)] if scalars else blocks


def build_fit_report(context: ComparisonContext) -> list[Block]:
    """Plot pysml's values of one quantity against R's, above the tables."""
    adapter, r, python = context.case.adapter, context.r, context.python
    assert isinstance(adapter, FitAdapter)
    plottable = [
        name
        for name in adapter.plotted_quantities
        if name in r
        and r[name].dtype.kind == "f"
        and r[name].shape == np.shape(python.get(name, ()))
    ]
    if not plottable:
        return build_fit_tables(context)
    return [plot_agreement(context, plottable[0]), *build_fit_tables(context)]


def plot_agreement(context: ComparisonContext, name: str) -> Block:
    """Plot pysml's values of the quantity `name`, and their differences, against R's."""
    stride = 1 + context.r[name].size // _MAX_PLOTTED_POINTS
    expected, actual = (np.ravel(side[name])[::stride] for side in (context.r, context.python))
    label = context.r_label
    figure, (value_ax, difference_ax) = create_paired_axes()
    value_ax.plot(expected, actual, "C0.")
    value_ax.set(xlabel=label, ylabel="pysml", title=name)
    difference_ax.plot(expected, actual - expected, "C1.")
    difference_ax.set(xlabel=label, ylabel=f"pysml minus {label}", title="Difference")
    return render_picture("Both fits", figure)
