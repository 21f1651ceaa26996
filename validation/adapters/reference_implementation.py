"""The adapter for estimators that no R package has, which are compared with our own R code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from pysml.plots.margins import FeatureGrid, draw_margins
from pysml.plots.svm import PlotStyle, ScatterData, draw_decision_regions, draw_epsilon_tube

from ..core.case import Case, ComparisonContext, ModelAdapter, Tolerances, Variables
from ..core.comparison import Comparison, Quantities
from ..core.report_blocks import Block
from ..core.tolerances import EXACT, Tolerance
from ..report.figures import create_paired_axes, render_picture
from ..report.paired_tables import build_quantity_table
from ..report.plot_grid import PlotGrid, evaluate_response
from ..report.prediction_metrics import build_confusion_table, build_error_table, to_label_array

Getter = Callable[[Any, Variables], Any]
# Contours of scores are smooth, so a coarser grid suffices.
_SCORE_GRID_SIZE = 30
_PREDICTED_VARIABLES = {"fitted": "x", "predictions": "new", "grid": "grid"}
_CONTOUR_NOTE = "The score is 0 on the solid line, and -1 or 1 on the dashed lines."


@dataclass(frozen=True)
class ReferenceImplementation:
    """An R function with an estimator's name, which returns quantities and a `predict` function.

    It may add `units`, a list with the natural unit of any quantity. Those of the predictions
    default to the standard deviation of the response or of the training scores.

    Attributes
    ----------
    output_type : {"scores", "labels", "values"}
        What `predict` returns: binary decision values, class labels or regression values.
    tolerance : Tolerance
        The tolerance of scores and values.
    fields : mapping
        The tolerances of the other quantities, which are fitted attributes by default.
    getters : mapping
        By quantity, the function that computes it if it is not a fitted attribute.
    build_predictor : callable, optional
        Returns the Python counterpart of `predict`, if it is not the estimator's own method.
    """

    output_type: Literal["scores", "labels", "values"]
    tolerance: Tolerance
    fields: Mapping[str, Tolerance]
    getters: Mapping[str, Getter] = field(default_factory=dict)
    build_predictor: Callable[[Any, Variables], Callable[[Any], Any]] | None = None

    def build_adapter(
        self,
        title: str,
        estimator_module: str,
        package: str = "stats",
        run_checks: Callable[[ComparisonContext], list[Comparison]] = lambda context: [],
    ) -> ModelAdapter:
        """Return the adapter. The parameters are fields of `ModelAdapter`."""
        return ModelAdapter(
            title,
            package,
            "reference_model",
            self._extract_quantities,
            self._get_tolerances,
            self._build_report,
            self._build_variables,
            run_checks,
            unreported_quantities=("grid",),
            estimator_module=estimator_module,
        )

    def _get_tolerances(self, case: Case, variables: Variables) -> Tolerances:
        tolerance = EXACT if self.output_type == "labels" else self.tolerance
        return {**self.fields, **dict.fromkeys(_PREDICTED_VARIABLES, tolerance)}

    def _build_grid(self, case: Case, variables: Variables) -> PlotGrid:
        size = _SCORE_GRID_SIZE if self.output_type == "scores" else 0
        dimension_count = 1 if self.output_type == "values" else 2
        return PlotGrid.from_case(case, variables["train"], dimension_count, size)

    def _build_variables(self, case: Case, variables: Variables) -> Variables:
        return {"grid": self._build_grid(case, variables).build_points(variables)}

    def _extract_quantities(
        self, model: Any, variables: Variables, is_detailed: bool
    ) -> Quantities:
        if self.build_predictor:
            predict = self.build_predictor(model, variables)
        else:
            predict = model.decision_function if self.output_type == "scores" else model.predict
        fields = {
            name: self.getters[name](model, variables)
            if name in self.getters
            else np.ravel(getattr(model, f"{name}_"))
            for name in self.fields
        }
        return fields | {name: predict(variables[x]) for name, x in _PREDICTED_VARIABLES.items()}

    def _build_report(self, context: ComparisonContext) -> list[Block]:
        grid, variables = self._build_grid(context.case, context.variables), context.variables
        assert grid.response
        is_classification = self.output_type != "values"
        levels: Any = is_classification and np.array(variables["y"].cat.categories.astype(str))
        parts = {}
        for part, frame, name in (("training", "train", "fitted"), ("test", "test", "predictions")):
            predictions = {label: side[name] for label, side in context.sides.items()}
            if self.output_type == "scores":
                predictions = {k: levels[(f > 0).astype(int)] for k, f in predictions.items()}
            y_true = to_label_array(evaluate_response(grid.response, variables[frame]))
            parts[part] = y_true, predictions
        blocks: list[Block] = [self._draw_fits(context, grid, levels)]
        blocks += [build_quantity_table(context, name, name) for name in self.fields]
        blocks.append(build_error_table(parts, is_classification))
        if is_classification:
            blocks += [build_confusion_table(part, *values) for part, values in parts.items()]
        return blocks

    def _draw_fits(self, context: ComparisonContext, grid: PlotGrid, levels: Any) -> Block:
        figure, axes = create_paired_axes(sharey=True)
        names, ticks = list(grid.axes), list(grid.axes.values())
        x, y = context.variables["train"][names].to_numpy(float), context.variables["y"]
        for ax, (title, side) in zip(axes, context.sides.items(), strict=True):
            style = PlotStyle(legend=ax is axes[-1])
            is_support = np.isin(np.arange(len(x)), side.get("support", []))
            if self.output_type == "values":
                points = ScatterData(x[:, 0], y.to_numpy(), is_support, names[0], y.name)
                draw_epsilon_tube(points, ticks[0], side["grid"], None, style, ax)
            elif self.output_type == "scores":
                plane, codes = FeatureGrid(ticks[0], ticks[1], names), y.cat.codes.to_numpy()
                draw_margins(plane, side["grid"], x, codes, levels, is_support, ax=ax)
            else:
                codes = y.cat.codes.to_numpy()
                points = ScatterData(x[:, 0], x[:, 1], is_support, names[0], names[1], codes)
                regions = pd.Index(levels).get_indexer(side["grid"]).reshape(len(ticks[1]), -1)
                draw_decision_regions(points, levels, (ticks[0], ticks[1], regions), style, ax)
            ax.set_title(title)
            ax.label_outer()
        figure.set_layout_engine("tight")
        notes = [_CONTOUR_NOTE] if self.output_type == "scores" else []
        if len(grid.predictors) > len(names):
            notes.append("Other predictors are fixed at their median.")
        if "support" in self.fields:
            notes.append("X marks that side's support vectors.")
        return render_picture("Both fits", figure, " ".join(notes))
