"""The translation rules. Importing a module enters its rules in the tables of `registry`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ....core.package_spec import list_specs
from .. import ggplot, tidyverse


@cache
def load_rules() -> None:
    """Import these rules, those of the tidyverse and ggplot2, and each package's `porting`."""
    for package in (import_module(__name__), tidyverse, ggplot):
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for spec in list_specs():
        spec.load_module("porting")
