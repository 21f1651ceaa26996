"""The specification of one R package, and the discovery of all specifications."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Node

from .tolerances import Tolerance

_PACKAGES_MODULE = "pysml_validation.packages"
_PACKAGES_DIRECTORY = Path(__file__).parents[1] / "packages"
# These come with R, so they have no version of their own and need no library() call.
ATTACHED_PACKAGES = ("base", "stats")


def to_module_name(package: str) -> str:
    """Return the name in `pysml.r` of the R `package`: lower case, with "_" for "."."""
    return to_python_name(package.lower())


@dataclass(frozen=True)
class PortingSpec:
    """What `pysml port` needs besides the translation rules in the package's `porting` module.

    Attributes
    ----------
    random_functions : tuple of str
        The functions that may draw random numbers.
    drawing_functions : tuple of str
        The functions that draw. They run in R if another part of their page does.
    function_values : tuple of str
        The functions that a script may pass as arguments, such as families and kernels.
    compared_fields : mapping
        By R class, the fields that verification compares.
    downstream_tolerances : mapping
        By R class, the tolerance of every value that a script computes after such a fit.
    corrected_functions : mapping
        By inaccurate function of the package, the name of its accurate form in r_scripts/. The
        reference run of a script uses these.
    compared_lines : mapping
        By a pattern that identifies a function's printed report, the pattern of its lines with
        results. The other lines describe the optimizer, and are not compared.
    call_headings : tuple of str
        The lines of printed reports, other than "Call:", below which a model's call is echoed.
        The call is not compared, because a port does not know the script's argument expressions.
    """

    random_functions: tuple[str, ...] = ()
    drawing_functions: tuple[str, ...] = ()
    function_values: tuple[str, ...] = ()
    compared_fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    downstream_tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    corrected_functions: Mapping[str, str] = field(default_factory=dict)
    compared_lines: Mapping[str, str] = field(default_factory=dict)
    call_headings: tuple[str, ...] = ()


@dataclass(frozen=True)
class PackageSpec:
    """The entry point to everything that the harness knows about one R package.

    Attributes
    ----------
    name : str
        The name of the R package, and the prefix of each case name. The subpackage has "_" for ".".
    position : int
        The sort key in reports.
    is_r_package : bool
        False for estimators that are compared with our own R implementations.
    is_optional : bool
        Whether conda-forge lacks the package, so that even a live run may use its recordings.
    is_bundled : bool
        Whether every installation of R has the package.
    fit_functions : tuple of str
        The functions that `pysml compare` accepts.
    matches_call : callable, optional
        Whether an unqualified call is for this package, if another exports the same function.
    formula_pattern : str, optional
        A regular expression for the package's functions that formulas of any model may call.
    porting : PortingSpec
        The data for `pysml port`.
    """

    name: str
    position: int
    is_r_package: bool = True
    is_optional: bool = False
    is_bundled: bool = False
    fit_functions: tuple[str, ...] = ()
    matches_call: Callable[[Node], bool] | None = None
    formula_pattern: str | None = None
    porting: PortingSpec = field(default_factory=PortingSpec)

    @property
    def module_name(self) -> str:
        """The name of the package's module in `pysml.r`."""
        return to_module_name(self.name)

    @property
    def subpackage_name(self) -> str:
        """The name of the package's directory in `packages`."""
        return self.name.replace(".", "_")

    @property
    def recordings_directory(self) -> Path:
        """The directory of the recorded R results."""
        return _PACKAGES_DIRECTORY / self.subpackage_name / "recordings"

    def load_module(self, module_name: str) -> ModuleType | None:
        """Import the subpackage's module `module_name`, or return None if there is none."""
        qualified_name = f"{_PACKAGES_MODULE}.{self.subpackage_name}.{module_name}"
        return import_module(qualified_name) if find_spec(qualified_name) else None

    def load_attribute(self, module_name: str, attribute: str, default: Any) -> Any:
        """Return `attribute` of the module `module_name`, or `default` without that module."""
        module = self.load_module(module_name)
        return default if module is None else getattr(module, attribute)


@cache
def list_specs() -> tuple[PackageSpec, ...]:
    """Return the specification of every subpackage of `packages`, in report order."""
    modules = pkgutil.iter_modules([str(_PACKAGES_DIRECTORY)], f"{_PACKAGES_MODULE}.")
    specs = [import_module(module.name).SPEC for module in modules]
    return tuple(sorted(specs, key=lambda spec: (spec.position, spec.name)))


def get_spec(name: str) -> PackageSpec:
    """Return the specification that has `name`."""
    return {spec.name: spec for spec in list_specs()}[name]


@cache
def list_drawing_functions() -> frozenset[str]:
    """Return the names of the drawing functions of all packages."""
    return frozenset(name for spec in list_specs() for name in spec.porting.drawing_functions)


def list_optional_packages() -> list[str]:
    """Return the R packages whose absence does not fail a live run."""
    return [spec.name for spec in list_specs() if spec.is_optional]


def list_tolerances() -> list[Tolerance]:
    """Return the shared tolerances and those of every package."""
    modules = [import_module(Tolerance.__module__)]
    modules += filter(None, (spec.load_module("tolerances") for spec in list_specs()))
    values = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Tolerance)))
