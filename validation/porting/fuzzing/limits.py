"""The documented limits of a port, and the test of whether one of them explains a difference.

A limit explains a difference only if R, when it runs with that limit, also changes the same
variable or raises an error in the same statement.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...bridge import RSession
from ..frontend.program import Program
from .python_runs import OUTPUT, Mismatch
from .r_runs import State, run_variant
from .values import Value, find_difference, is_equal_output

COLUMN_NAMES_LIMIT = "a column's elements have no names"
# Each limit with a function of fuzzing.R that imposes it, and the function's options.
_VARIANTS: list[tuple[str, str, Mapping[str, str | int]]] = [
    ("NaN is NA", "run_with_erasure", {"erasure": "nan"}),
    *(
        ("rounding errors", "run_with_rounding_errors", {"ulp_count": count})
        for count in (1, -1, 4, -4)
    ),
    ("counts and integers with NA are doubles", "run_with_erasure", {"erasure": "integer"}),
    ("a whole zero has no sign", "run_with_erasure", {"erasure": "negative_zero"}),
    ("a vector of NA may be numeric", "run_with_erasure", {"erasure": "missing_type"}),
    (COLUMN_NAMES_LIMIT, "run_with_erasure", {"erasure": "column_names"}),
    ("row names 1 to n are automatic", "run_with_erasure", {"erasure": "row_names"}),
]


def find_limit(
    session: RSession,
    program: Program,
    directory: Path,
    states: Sequence[State],
    mismatch: Mismatch,
    excluded_limit: str | None = None,
) -> str | None:
    """Return the limit that explains `mismatch` with R's `states`, if there is one."""
    index, subject = mismatch.statement_index, mismatch.subject
    # An erasure rewrites the program, which may itself change what a function sees of its code.
    control = run_variant(session, program, directory, "run_with_erasure", erasure="nothing")
    can_erase = bool(control[index:]) and not (
        subject and _differs(subject, states[index], control[index])
    )
    if subject is None:
        variant = run_variant(session, program, directory, "run_with_erasure", erasure="laziness")
        return "an unused argument raises an error" if can_erase and len(variant) == index else None
    for limit, function, options in _VARIANTS:
        if limit == excluded_limit or ("erasure" in options and not can_erase):
            continue
        variant = run_variant(session, program, directory, function, **options)
        if variant[index:] and _differs(subject, states[index], variant[index]):
            return limit
    return None


def _differs(subject: str, expected: State, actual: State) -> bool:
    if subject == OUTPUT:
        return not is_equal_output(expected.output, actual.output)
    value = actual.variables.get(subject, Value("missing"))
    return find_difference(expected.variables[subject], value) is not None
