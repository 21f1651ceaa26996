"""Rewrites of a fit's data that avoid the same defect in several packages."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from pysml._core.factor import Factor
from pysml._rlang.syntax import Call, Name, Node, quote_name

from .fit_call import FitCall


def rename_nonsyntactic_columns(call: FitCall) -> FitCall | None:
    """Give a syntactic name to each column whose name needs backticks."""
    if not call.formula:
        return None
    old_names = [name for name in call.table if quote_name(name) != name]
    new_names = {name: f"column{index + 1}" for index, name in enumerate(old_names)}
    renamed = call.map_formula(lambda formula: _rename_variables(formula, new_names))
    return renamed.map_tables(lambda table: table.rename(columns=new_names)) if new_names else None


def _rename_variables(node: Node, new_names: Mapping[str, str]) -> Node:
    if isinstance(node, Call):
        arguments = tuple(_rename_variables(argument, new_names) for argument in node.arguments)
        return replace(node, arguments=arguments)
    return Name(new_names.get(node.name, node.name)) if isinstance(node, Name) else node


def convert_text_to_factors(call: FitCall, names: Collection[str] | None = None) -> FitCall | None:
    """Convert the text columns among `names` to factors. Unseen labels in `new` become NA."""
    levels_by_name = {
        name: Factor.from_values(column.to_numpy()).categories
        for name, column in call.table.items()
        if column.dtype.kind == "O" and column.dtype != "category"
        if names is None or name in names
    }

    def convert_table(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(
            **{
                name: pd.Categorical(table[name].where(table[name].isin(levels)), levels)
                for name, levels in levels_by_name.items()
            }
        )

    return call.map_tables(convert_table) if levels_by_name else None


def convert_logicals_to_numbers(
    call: FitCall, names: Collection[str] | None = None
) -> FitCall | None:
    """Convert the logical columns among `names` to 0 and 1."""
    logical_names = call.table.select_dtypes(bool).columns
    dtypes = {name: float for name in logical_names if names is None or name in names}
    return call.map_tables(lambda table: table.astype(dtypes)) if dtypes else None
