"""Faults in pysml's readers, each of which must fail the named cases."""

from functools import partial

import numpy as np

from pysml.r.readr._fields import FieldParser

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "Numbers lose their decimals",
        ("readr/types", "readr/decimal-comma"),
        partial(patch_result, FieldParser, "parse_texts", np.trunc),
    ),
    LibraryFault(
        "No column is inferred to be numeric",
        ("readr/names", "readr/quotes", "readr/whitespace"),
        partial(patch_result, FieldParser, "_select_letter", lambda _: "c"),
    ),
]
