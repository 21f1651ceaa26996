"""Aggregation of data frames by groups, and cross-tabulation by a formula."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ..._rlang.grouping import list_group_indices
from ..._rlang.parser import parse_formula
from ..._rlang.syntax import Call, Constant, Name, Node, deparse, iterate_names
from ...formula import NaAction
from ...formula.evaluate import evaluate_column
from .. import base
from ..base._array_parts import (
    concatenate_elements,
    remove_class,
    take_elements,
    to_flag,
    validate_function,
)
from ..base._components import is_atomic_value
from ..base._factor_codes import (
    compute_cell_indices,
    encode_factor,
    split_variables,
)
from ..base._factor_codes import drop_unused_levels as remove_unused_levels
from ..base._frame_parts import build_frame, list_column_names
from ..base._tables import tabulate_factors
from ._na_actions import na_omit

_Variables = list[tuple[str, Atomic]]


def aggregate(
    x: Any,
    by: Any = None,
    FUN: Callable[..., Any] | None = None,
    *args: Any,
    data: Any = None,
    simplify: bool = True,
    drop: bool = True,
    subset: Any = None,
    na_action: Any = na_omit,
    **kwargs: Any,
) -> pd.DataFrame:
    """Compute a statistic of each column in each group.

    Parameters
    ----------
    x : array-like, pandas.DataFrame or str
        The values, or a formula such as "y ~ g", "cbind(y, z) ~ g + h" or ". ~ g".
    by : list, dict or pandas.DataFrame, optional
        The grouping vectors or, after a formula, the data.
    FUN : callable, optional
        A function that returns one value. It is required.
    *args
        More arguments for `FUN`.
    data : pandas.DataFrame, optional
        The variables of the formula.
    simplify, drop : bool, default=True
        Only R's defaults are supported.
    subset : array-like of bool, optional
        The rows of `data` to use.
    na_action : NaAction or str, default=na_omit
        The treatment of rows with a missing value in a variable of the formula.
    **kwargs
        More arguments for `FUN`.

    Returns
    -------
    pandas.DataFrame
        One row per group that occurs, in which the first grouping vector varies fastest.
    """
    if not (to_flag(simplify) and to_flag(drop)):
        raise InputError("Only simplify=True and drop=True are supported.")
    if isinstance(x, str) and "~" in x:
        if data is not None and FUN is None:  # In R, FUN is then the second positional argument.
            FUN = by
        responses, groups = _evaluate_formula(x, by if data is None else data, subset, na_action)
    else:
        if not (is_list(by) or is_data_frame(by)) or subset is not None:
            raise InputError("Without a formula, by must be a list and subset is not supported.")
        vectors, labels = split_variables(by)
        groups = [
            ((labels[k] if labels else "") or f"Group.{k + 1}", v) for k, v in enumerate(vectors)
        ]
        columns, names = split_variables(base.as_data_frame(x))
        responses = list(zip(names or (), columns, strict=True))
    function = validate_function(FUN)
    if (
        len(lengths := {len(v) for _, v in responses + groups}) != 1
        or 0 in lengths
        or not responses
    ):
        raise InputError(f"The values and groups need one positive length, not {sorted(lengths)}.")
    members = _list_members([vector for _, vector in groups], lengths.pop())
    first_rows = np.array([rows[0] for rows in members], np.int64)
    columns = [take_elements(vector, first_rows) for _, vector in groups]
    for name, vector in responses:
        results = [
            function(take_elements(vector, rows).to_python(), *args, **kwargs) for rows in members
        ]
        if not all(is_atomic_value(item) and base.length(item) == 1 for item in results):
            raise InputError(f"FUN must return one value for each group of {name!r}.")
        column = to_atomic(base.unlist(results, use_names=False))
        is_date = bool(results) and to_atomic(results[0]).type == "Date"
        columns.append(replace(column, type="Date") if is_date else column)
    return build_frame(columns, [name for name, _ in groups + responses])


def _list_members(groups: list[Atomic], row_count: int) -> list[Ints]:
    """Return the rows of each combination of `groups` that occurs."""
    codes = np.column_stack([np.zeros(row_count), *(encode_factor(g).values for g in groups[::-1])])
    is_complete, cells = ~np.isnan(codes).any(axis=1), np.full(row_count, -1)
    combinations, inverse = np.unique(codes[is_complete], axis=0, return_inverse=True)
    cells[is_complete] = inverse.ravel()
    return list_group_indices(cells, len(combinations))


def xtabs(formula: str = "~.", data: Any = None, *, drop_unused_levels: bool = False) -> Any:
    """Cross-tabulate one or two variables of a data frame.

    Parameters
    ----------
    formula : str, default="~."
        The factors, as in "~ a + b". A left-hand side is summed instead of counting rows.
    data : pandas.DataFrame, optional
        The variables. It is required. Rows with a missing factor are not counted.
    drop_unused_levels : bool, default=False
        Whether to omit the levels that do not occur.

    Returns
    -------
    pandas.Series or Table
        The counts or sums, as for `base.table`.
    """
    responses, groups = _evaluate_formula(formula, data, None, NaAction.PASS)
    factors = [encode_factor(vector) for _, vector in groups]
    factors = list(map(remove_unused_levels, factors)) if to_flag(drop_unused_levels) else factors
    table = tabulate_factors(factors, [name for name, _ in groups])
    if not responses:
        return table.to_python()
    if len(responses) > 1:
        raise InputError("xtabs supports only one variable on the left-hand side.")
    weights = responses[0][1]
    members = list_group_indices(compute_cell_indices(factors), len(table))
    sums = [base.sum(take_elements(weights, rows).to_python()) for rows in members]
    type: Any = "double" if weights.type == "double" and any(map(len, members)) else "integer"
    return replace(table, type=type, values=np.array(sums, float)).to_python()


def _evaluate_formula(
    formula: str, data: Any, subset: Any, na_action: Any
) -> tuple[_Variables, _Variables]:
    """Return the variables of the left-hand and the right-hand side, for the selected rows."""
    if data is None:
        raise InputError("A formula requires data.")
    frame, parsed = base.as_data_frame(data), parse_formula(formula)
    if any(sign == "-" for sign, _ in parsed.parts):
        raise InputError(f"Terms cannot be removed in the formula {formula!r}.")
    left, right = parsed.response, Call.from_arguments("+", *(node for _, node in parsed.parts))
    used_names = {
        name for side in (left, right) if side is not None for name in iterate_names(side)
    }
    others: list[Node] = [Name(name) for name in list_column_names(frame) if name not in used_names]
    terms = dict.fromkeys(
        t for term in _split_terms(right) for t in (others if term == Name(".") else [term])
    )
    groups = [_evaluate_variable(term, frame) for term in terms]
    if left == Name("."):
        left = Call.from_arguments("cbind", *others)
    if isinstance(left, Call) and left.function == "cbind":
        vectors = [_evaluate_variable(node, frame)[1] for node in left.arguments]
        type = concatenate_elements(vectors).type
        responses = [
            (
                keyword or (node.name if isinstance(node, Name) else f"V{k + 1}"),
                remove_class(vectors[k]).coerce(type),
            )
            for k, (keyword, node) in enumerate(zip(left.keywords, left.arguments, strict=True))
        ]
    else:
        responses = [] if left is None else [_evaluate_variable(left, frame)]
    is_selected = np.ones(len(frame), bool)
    if subset is not None:
        if (mask := to_atomic(subset)).type != "logical" or len(mask) != len(frame):
            raise InputError("subset must be a logical vector with one element per row.")
        is_selected = mask.values == 1
    if (action := NaAction.from_argument(na_action)) is not NaAction.PASS:
        missing = {name: vector.find_missing()[is_selected] for name, vector in responses + groups}
        is_selected[is_selected.copy()] = action.compute_row_mask(missing, int(is_selected.sum()))
    rows = np.flatnonzero(is_selected)
    return [(n, take_elements(v, rows)) for n, v in responses], [
        (n, take_elements(v, rows)) for n, v in groups
    ]


def _split_terms(node: Node) -> list[Node]:
    if isinstance(node, Call) and node.function in ("+", "*", ":", "("):
        return [term for argument in node.arguments for term in _split_terms(argument)]
    if isinstance(node, Call) and node.function in ("-", "/", "^", "|", "%in%"):
        raise InputError(f"The operator {node.function} is not supported in {deparse(node)}.")
    return [] if isinstance(node, Constant) else [node]


def _evaluate_variable(node: Node, frame: pd.DataFrame) -> tuple[str, Atomic]:
    if isinstance(node, Name) and node.name in frame.columns:
        return node.name, to_atomic(frame[node.name].array)
    value = evaluate_column(node, Table(frame, "data"), {})
    if not isinstance(value, Factor):
        return deparse(node), to_atomic(value)
    factor = to_atomic(value.to_pandas())
    return deparse(node), factor if value.kind in ("factor", "ordered") else factor.coerce(
        value.kind
    )
