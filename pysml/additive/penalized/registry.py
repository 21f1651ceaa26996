"""Discovery of the entries of the registries `bases` and `families`."""

import importlib
import pkgutil
from typing import Any


def discover_entries(package_name: str, attribute: str) -> list[Any]:
    """Import each module of a package, and return its `attribute` if it defines one."""
    path = importlib.import_module(package_name).__path__
    names = sorted(module.name for module in pkgutil.iter_modules(path))
    modules = (importlib.import_module(f"{package_name}.{name}") for name in names)
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]
