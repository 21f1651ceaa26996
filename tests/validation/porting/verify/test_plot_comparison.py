"""The verdict on a plot whose curve R itself does not reproduce."""

from dataclasses import replace

import pandas as pd
import pytest

from pysml_validation.porting.verify.finding_text import describe_effect
from pysml_validation.porting.verify.plot_comparison import compare_plots
from pysml_validation.porting.verify.plot_data import LayerData, PlotData
from pysml_validation.porting.verify.snapshots import Step
from pysml_validation.porting.verify.units import Provenance


def build_step(shift=0.0, movement=0.0, column="y"):
    numbers = pd.DataFrame({"x": [0.0, 1.0], "y": [0.0, 1.0]})
    numbers[column] += shift
    layer = LayerData(("smooth",), numbers, pd.DataFrame(), movement=movement)
    return replace(Step(1, "plot"), plots=(PlotData((1, 1), (layer,)),))


@pytest.mark.parametrize(
    ("column", "shift", "movement", "expected"),
    [
        ("y", 1e-9, 1e-3, "match"),
        ("y", 9e-3, 1e-3, "ill-conditioned"),
        ("y", 2e-2, 1e-3, "differs"),
        ("y", 9e-3, 0, "differs"),
        ("x", 9e-3, 1e-3, "differs"),
    ],
)
def test_only_a_curve_within_the_tolerance_matches(column, shift, movement, expected):
    r_step, python_step = build_step(movement=movement), build_step(shift, column=column)
    (finding,) = compare_plots([r_step], [python_step], [Provenance()], None)
    assert finding.verdict == expected
    assert ("moves R's curve by 1.0e-03" in describe_effect(finding)) == (
        expected == "ill-conditioned"
    )
