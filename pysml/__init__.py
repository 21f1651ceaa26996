"""R's numbers in Python, faster than R, with the proof attached."""

from ._core.errors import ConvergenceWarning, InputError
from .io._released_names import install_import_hook as _install_import_hook

__all__ = ["ConvergenceWarning", "InputError"]

_install_import_hook()
