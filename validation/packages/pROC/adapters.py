"""The comparison of pROC's curves, areas, coordinates and tests."""

from functools import partial
from typing import Any

import numpy as np

from pysml._rlang.atomic import format_names

from ...adapters.results import PlotSpec, build_result_adapter, select_printed_text
from ...core.comparison import Quantities
from ...core.tolerances import ROUNDING

_CURVE_QUANTITIES = ("sensitivities", "specificities", "thresholds", "area", "interval")
_TEST_QUANTITIES = ("statistic", "p_value", "area", "parameters", "interval")


def _to_array(values: Any) -> Any:
    return None if values is None else np.array(values, float)


def _extract_curve(curve: Any) -> Quantities:
    return {
        "sensitivities": curve.sensitivities,
        "specificities": curve.specificities,
        "thresholds": curve.thresholds,
        "direction": curve.direction,
        "group_scores": np.append(curve.controls, curve.cases),
        "area": _to_array(curve.auc),
        "interval": _to_array(curve.ci),
        "printed": select_printed_text(curve, "Data"),
    }


def _extract_area(area: Any) -> Quantities:
    return {"area": _to_array(area), "printed": str(area) if hasattr(area, "r_class") else None}


def _extract_coordinates(table: Any) -> Quantities:
    return {
        "coordinates": table.to_numpy(),
        "names": list(table),
        "row_names": list(format_names(table.index)),
    }


def _extract_test(test: Any) -> Quantities:
    parameters = np.nan if test.parameter is None else test.parameter
    values = test.statistic, test.p_value, test.estimate, parameters, test.conf_int
    quantities = dict(zip(_TEST_QUANTITIES, map(_to_array, values), strict=True))
    return quantities | {"printed": select_printed_text(test, "\t")}


build_curve_adapter = partial(
    build_result_adapter,
    package="pROC",
    model_type="proc_curve",
    extract=_extract_curve,
    tolerances=dict.fromkeys(_CURVE_QUANTITIES, ROUNDING),
    plot=PlotSpec("specificities", "sensitivities", "specificity", "sensitivity"),
)
CURVE = build_curve_adapter("pROC: curves")
AREA = build_result_adapter(
    "pROC: areas and intervals", "pROC", "proc_area", _extract_area, {"area": ROUNDING}
)
COORDINATES = build_result_adapter(
    "pROC: coordinates", "pROC", "proc_coordinates", _extract_coordinates, {"coordinates": ROUNDING}
)
TEST = build_result_adapter(
    "pROC: tests", "pROC", "proc_test", _extract_test, dict.fromkeys(_TEST_QUANTITIES, ROUNDING)
)
