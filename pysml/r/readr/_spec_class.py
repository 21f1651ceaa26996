"""The class that marks a table from a reader."""

from typing import Any

from ..._rlang.containers import SpecTibble, is_data_frame


def copy_spec_class(result: Any, source: Any) -> Any:
    """Give a verb's result R's class "spec_tbl_df" if its argument has it, as R's `filter` does.

    Parameters
    ----------
    result : object
        The result of the verb.
    source : object
        Its first argument.

    Returns
    -------
    object
        `result`, as a `base.SpecTibble` if `source` is one.
    """
    is_kept = isinstance(source, SpecTibble) and is_data_frame(result)
    return SpecTibble(result) if is_kept else result
