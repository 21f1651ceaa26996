"""The comparison of tables from text."""

from functools import partial

import numpy as np
import pandas as pd

from pysml._rlang.atomic import to_atomic

from ...adapters.results import build_result_adapter
from ...core.comparison import Quantities
from ...core.tolerances import EXACT


def _extract_table(table: pd.DataFrame) -> Quantities:
    columns = [to_atomic(column.array) for _, column in table.items()]
    cells = np.concatenate([column.coerce("character").values for column in columns])
    return {
        "cells": ["NA" if cell is None else f"<{cell}>" for cell in cells],
        "names": list(table),
        "types": [column.type for column in columns],
    }


build_table_adapter = partial(
    build_result_adapter,
    package="readr",
    model_type="readr_table",
    extract=_extract_table,
    tolerances={"cells": EXACT},
)
