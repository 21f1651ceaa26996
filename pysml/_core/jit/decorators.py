"""The numba decorators, which define all compiler options.

Compiled code releases the GIL and avoids `parallel` and `fastmath`: both reorder sums, and R's
results depend on the order. It cannot allocate, because reference counting is disabled to save
an atomic operation per array per call. Callers pass in workspace arrays.
"""

import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_compiled_modules: set[str] = set()


def jit_entry(function: Function) -> Function:
    """Compile a function that Python calls, and cache the machine code on disk."""
    _compiled_modules.add(function.__module__)
    # numba names cache files after the function and checks only its own source file. With the
    # checksum in the name, editing a callee in another file recompiles the callers too.
    function.__qualname__ += f"_{_compute_source_checksum(function.__module__):08x}"
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package directory nor the home directory is writable
        return numba.njit(nogil=True, **_OPTIONS)(function)


def jit_helper(function: Function) -> Function:
    """Compile a function for compiled callers. Omitting the Python wrapper halves compile time."""
    _compiled_modules.add(function.__module__)
    return register_jitable(**_OPTIONS)(function)


def jit_inline(function: Function) -> Function:
    """Compile a helper that is always inlined, for hot paths where passing arguments dominates.

    Tuples of arrays are particularly expensive to pass.
    """
    _compiled_modules.add(function.__module__)
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def jit_fastmath(function: Function) -> Function:
    """Compile a helper whose sums may be reordered, for methods that do not follow R's rounding."""
    _compiled_modules.add(function.__module__)
    return register_jitable(fastmath={"reassoc", "contract"}, **_OPTIONS)(function)


def to_jit_array(array: Any, dtype: type) -> Any:
    """Return `array` as a C-contiguous, writable and aligned array of `dtype`.

    For a strided or read-only array, numba would compile another specialization.
    """
    contiguous: Any = np.ascontiguousarray(array, dtype)
    flags = contiguous.flags
    return contiguous if flags.writeable and flags.aligned else contiguous.copy()


@cache
def _compute_source_checksum(module_name: str) -> int:
    """Compute a checksum of a module and of the modules whose compiled functions it imports."""
    module = sys.modules[module_name]
    imported = {getattr(value, "__module__", "") for value in vars(module).values()}
    dependencies = sorted(imported & _compiled_modules - {module_name})
    checksums = [_compute_source_checksum(name) for name in dependencies]
    return zlib.crc32(Path(str(module.__file__)).read_bytes() + repr(checksums).encode())
