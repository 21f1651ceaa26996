"""The data sets of R's packages: bundled with pysml, or saved beside the port."""

import posixpath
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from pysml import InputError, datasets
from pysml.r import base

from .. import ir
from ..analysis.descriptions import infer_constant_type
from ..analysis.types import HANDLE
from ..frontend.trace import DataSet
from ..ir import Expression
from .context import Context
from .delegation import build_closed_delegation

_IN_FILE = "\0file"


def lower_data_set(context: Context, data_set: DataSet) -> Expression:
    """Return the expression that loads `data_set`."""
    name, package = data_set.name.rpartition(":")[2], data_set.package
    value_type = infer_constant_type(data_set.description, context.symbols)
    location = _find_data_set(name, data_set.content) if data_set.content else None
    if location is None or data_set.content is None:
        code = f"{package}::{name}"
        if data_set.name in context.trace.variables:
            code = f'data("{name}", package = "{package}", envir = environment()); `{name}`'
        reason = f"the data set {name} has no Python form"
        return build_closed_delegation(code, reason=reason).with_type(HANDLE)
    if location != _IN_FILE:
        options = {"package": location} if location else {}
        return ir.build_call("datasets.load", name, **options).with_type(value_type)
    file_name = f"{package}-{name}.rds" if package else f"{name}.rds"
    relative_path = posixpath.join(context.plan.data_directory, file_name)
    context.data_files[relative_path] = data_set.content
    path = build_port_path(relative_path, context.plan.is_notebook)
    return ir.build_call("base.readRDS", path).with_type(value_type)


def build_port_path(relative_path: str, is_notebook: bool) -> Expression:
    """Return the path that is `relative_path` from the port. A notebook runs in its directory."""
    if is_notebook:
        return ir.to_expression(relative_path)
    port_path = ir.build_call("Path", ir.build_name("__file__"))
    if "/" in relative_path or relative_path.startswith("."):
        return ir.build_binary("/", ir.build_attribute(port_path, "parent"), relative_path)
    return ir.build_method(port_path, "with_name", relative_path)


@cache
def _find_data_set(name: str, content: bytes) -> str | None:
    """Return the package of the bundled copy ("" for the default), `_IN_FILE`, or else None."""
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "data.rds")).write_bytes(content)
        try:
            value = base.readRDS(path)
        except InputError:
            return None
    packages = datasets.available().query("name == @name").package
    for index, package in enumerate(packages if type(value) is pd.DataFrame else ()):
        if _is_same_frame(datasets.load(name, package), value):
            return package if index else ""
    return _IN_FILE


def _is_same_frame(bundled: Any, expected: pd.DataFrame) -> bool:
    if not isinstance(bundled, pd.DataFrame) or list(bundled) != list(expected):
        return False
    return bundled.reset_index(drop=True).equals(expected.reset_index(drop=True))
