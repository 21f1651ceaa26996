"""The check of a gbm model that needs no reference: its predictions satisfy `var.monotone`."""

import numpy as np
import pandas as pd

from ...core.case import ComparisonContext
from ...core.comparison import Comparison, check_zero
from ...core.tolerances import EXACT

_MAX_BASE_ROW_COUNT = 100
_MAX_STEP_COUNT = 500


def run_checks(context: ComparisonContext) -> list[Comparison]:
    """From each test row, vary each constrained numeric column over its training values."""
    model, variables = context.model, context.variables
    train, new = variables.get("train", variables.get("x")), variables.get("new")
    if not (isinstance(train, pd.DataFrame) and isinstance(new, pd.DataFrame)):
        return []
    new, violations = new.iloc[:_MAX_BASE_ROW_COUNT], []
    for label, sign in zip(model.var_names, model.var_monotone, strict=True):
        if sign and (name := label.strip("`")) in train.select_dtypes("number"):
            steps = np.unique(train[name].dropna())
            steps = steps[:: 1 + len(steps) // _MAX_STEP_COUNT]
            grid = new.iloc[np.repeat(np.arange(len(new)), len(steps))]
            grid = grid.assign(**{name: np.tile(steps, len(new))})
            links = model.predict(grid, model.n_trees, include_offset=False).to_numpy()
            increments = sign * np.diff(links.reshape(len(new), len(steps), -1), axis=1)
            violations.append(-increments.min(initial=0))
    if not violations:
        return []
    link_sd = np.std(model.fit.to_numpy())
    return [check_zero("largest violation of a constraint", max(violations), EXACT, link_sd)]
