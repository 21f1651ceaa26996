"""The values of a script that a correct port need not reproduce, each with its reason."""

import re
from collections.abc import Sequence

from ..analysis.scopes import list_assigned_names, list_loop_variables, list_read_names
from ..frontend.program import Statement
from .array_pairs import FORMATTED_KINDS, get_value
from .findings import Event
from .snapshots import NULL_KIND, PrintedOutput, Snapshot
from .units import Provenance

LOOP_VARIABLE = "loop variables"
NO_DATA = "functions, formulas and other values without data"
INTERMEDIATE = "intermediate values"
LANGUAGE_SPECIFIC = "output that depends on the language"
INCIDENTAL = "progress messages and listings"
RUN_DEPENDENT = "values that two R runs do not reproduce"
NATIVE_OBJECT = "objects of pysml without compared fields"
CLOCK = "times"
BLANK_TEXT = "printed strings that are blank"

_CLOCK_KINDS = ("POSIXct", "POSIXlt", "difftime", "proc_time")
_TYPE_QUERY = re.compile(r"(print\()?(class|typeof|mode|names|sapply\(.*, *(class|typeof|mode)\))")
_DEVICE_CALL = re.compile(r"(\w+::)?(dev\.(off|cur|copy|print|set|list)|par)\(")
_TABLE_MARKUP = re.compile(r"\s*(<table|<div|\\begin)")
_KINDS_WITHOUT_DATA = ("family", "try-error", "SOCKcluster")
_LISTING = re.compile(
    r"(?<![\w.])(str|glimpse|ls|ls\.str|objects|sessionInfo|session_info|search|library|require"
    r"|txtProgressBar|setTxtProgressBar|gc|warnings|Sys\.info)\("
)


def find_exemption(event: Event, provenance: Provenance, actual: Snapshot | None = None) -> str:
    """Return why the port's value `actual` may be absent or different, or an empty string."""
    value, source = get_value(event.item), event.step.source
    if isinstance(output := event.item, PrintedOutput):
        if output.is_incidental and (event.step.variables or _LISTING.search(source)):
            return INCIDENTAL
        # Python prints such a string as a blank line, which the runner does not record.
        if value and not actual and _is_blank_string(value):
            return BLANK_TEXT
        if _DEVICE_CALL.match(source) or (value and _LISTING.match(source)):
            return LANGUAGE_SPECIFIC
        if value and value.kind == "knit_image_paths":
            return LANGUAGE_SPECIFIC
        if actual and actual.kind == "Kable" and _TABLE_MARKUP.match(output.text):
            return LANGUAGE_SPECIFIC
        if _TYPE_QUERY.match(source) and actual and actual.is_opaque:
            return LANGUAGE_SPECIFIC
        if value and actual and value.kind in FORMATTED_KINDS and actual.kind == "DataFrame":
            return LANGUAGE_SPECIFIC
    if value is None:
        return ""
    if value.kind in _CLOCK_KINDS and provenance.reads_clock:
        return CLOCK
    if value.kind == NULL_KIND and actual and not isinstance(event.item, PrintedOutput):
        return ""
    # The result of `par` only serves to restore the settings of R's device.
    is_device_state = bool(_DEVICE_CALL.match(source.partition("<-")[2].strip()))
    has_no_data = value.is_opaque or value.kind in _KINDS_WITHOUT_DATA or is_device_state
    return NO_DATA if has_no_data else ""


def _is_blank_string(value: Snapshot) -> bool:
    return not value.shape and len(value.labels) == 1 and not str(value.labels[0]).strip()


def list_dead_loop_variables(statements: Sequence[Statement]) -> dict[str, dict[int, bool]]:
    """Return, by loop variable and index of a statement that assigns it, whether it is never read.

    A port may count such a variable from 0, or give it another name.
    """
    loop_variables = [set(list_loop_variables(statement.node)) for statement in statements]
    assignments: dict[str, dict[int, bool]] = {name: {} for s in loop_variables for name in s}
    live_names: set[str] = set()
    for index in reversed(range(len(statements))):
        node, bound_names = statements[index].node, loop_variables[index]
        assigned_names = bound_names.union(list_assigned_names(node))
        for name in assigned_names & assignments.keys():
            assignments[name][index] = name in bound_names and name not in live_names
        live_names -= assigned_names
        live_names |= set(list_read_names(node)) - bound_names
    return assignments
