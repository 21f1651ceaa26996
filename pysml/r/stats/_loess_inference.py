"""The `anova` table of several loess fits."""

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.number_format import format_number
from ...smoothers.loess_anova import compute_f_tests
from .._common.coefficient_format import format_anova_table
from .._common.formatting import PrintedFrame
from ._loess import Loess


def build_loess_anova(models: list[Loess]) -> PrintedFrame:
    """Tabulate the approximate F test of each of `models` against the previous one."""
    if len(models) < 2:
        raise InputError("anova needs two or more loess fits to compare.")
    if not all(np.array_equal(model.y, models[0].y) for model in models):
        raise InputError("The loess fits must have the same rows and the same response.")
    enp, s, one_delta, two_delta = np.array(
        [(model.enp, model.s, model.one_delta, model.two_delta) for model in models]
    ).T
    tests = compute_f_tests(enp, s, one_delta, two_delta)
    columns = {
        "ENP": enp.round(2),
        "RSS": tests.residual_sums,
        "F-value": tests.f_statistics,
        "Pr(>F)": tests.p_values,
    }
    table = pd.DataFrame(columns, range(1, len(models) + 1))
    calls = (" ".join(model.call.split()) for model in models)
    heading = "".join(f"Model {k}: {call}\n" for k, call in enumerate(calls, 1))
    denominator_df = format_number(round(tests.denominator_df, 2))
    heading += f"\nAnalysis of Variance:   denominator df {denominator_df}\n"
    printed_table = table.set_axis([f"[{k},]" for k in table.index])
    return PrintedFrame.from_frame(table, f"{heading}\n{format_anova_table(printed_table)}")
