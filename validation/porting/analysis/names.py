"""The Python names of a script's variables."""

from collections.abc import Iterable

import pysml.r
from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Name

from ...core.package_spec import ATTACHED_PACKAGES, list_specs, to_module_name
from ..frontend.program import Program
from .scopes import get_parameters, is_call, iterate_nodes

# Only the rules of one R package use each of these modules of `pysml.r`, so a script that does not
# use that package may have a variable with the module's name.
MODEL_MODULES = frozenset(
    spec.module_name for spec in list_specs() if spec.name not in ATTACHED_PACKAGES
).intersection(pysml.r.__all__)
_METHOD_GENERICS = ("plot", "predict", "summary")  # A port calls the model's method.
# The other names that generated code may refer to, with the module that each is imported from.
IMPORTED_NAMES = {
    "copy": "copy",
    "chdir": "os",
    "Path": "pathlib",
    "perf_counter": "time",
    "datasets": "pysml",
    "interop": "pysml",
    **dict.fromkeys(set(pysml.r.__all__) - {*_METHOD_GENERICS, *MODEL_MODULES}, "pysml.r"),
}
MODULE_ALIASES = {"np": "numpy", "pd": "pandas"}
_USED_BUILTINS = (
    *("abs", "bool", "dict", "float", "int", "len", "list", "object", "print", "range", "zip"),
    *("str", "Exception", "args", "kwargs", "_", "sys"),
)
RESERVED_NAMES = frozenset([*IMPORTED_NAMES, *MODEL_MODULES, *MODULE_ALIASES, *_USED_BUILTINS])


class Names:
    """A distinct Python name for each R name. A name that needs no change has priority.

    `packages` are the R packages whose functions the script uses, by default all.
    `reserved_names` are the modules and built-in names that no variable may hide.
    """

    def __init__(self, r_names: Iterable[str], packages: Iterable[str] | None = None) -> None:
        modules = MODEL_MODULES if packages is None else {*map(to_module_name, packages)}
        self.reserved_names = RESERVED_NAMES - (MODEL_MODULES - modules)
        self._python_names: dict[str, str] = {}
        self._used_names = set(self.reserved_names)
        names = set(r_names)
        unchanged = {name for name in names - self._used_names if to_python_name(name) == name}
        for name in [*sorted(unchanged), *sorted(names - unchanged)]:
            self[name]

    @classmethod
    def from_program(cls, program: Program, packages: Iterable[str] | None = None) -> "Names":
        """Reserve a name for each symbol and parameter in `program`."""
        r_names = set[str]()
        for statement in program.statements:
            for node in iterate_nodes(statement.node):
                if isinstance(node, Name):
                    r_names.add(node.name)
                elif is_call(node, "function"):
                    r_names.update(get_parameters(node))
        return cls(r_names - {"", "..."}, packages)

    def __getitem__(self, r_name: str) -> str:
        if r_name not in self._python_names:
            self._python_names[r_name] = self.reserve_name(r_name)
        return self._python_names[r_name]

    def reserve_name(self, stem: str) -> str:
        """Return a name that no variable has or will have."""
        name = self.find_free_name(stem)
        self._used_names.add(name)
        return name

    def find_free_name(self, *stems: str) -> str:
        """Return the first of `stems` that is not in use, or the last one with a suffix."""
        names = [to_python_name(stem) for stem in stems]
        names.append(f"{names[-1]}_")
        name, count = next((n for n in names if n not in self._used_names), names[-1]), 1
        while name in self._used_names:
            count += 1
            name = f"{names[-1]}{count}"
        return name
