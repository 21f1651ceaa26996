"""Stored models, and the files that R writes with `save` and `saveRDS`."""

from typing import TYPE_CHECKING

from .._core.lazy import lazy_attributes, lazy_listing

if TYPE_CHECKING:
    from ._state import from_state, to_state
    from .model_files import load_model, save_model
    from .r_file import RFile, read_r_file

__all__ = ["RFile", "from_state", "load_model", "read_r_file", "save_model", "to_state"]
__getattr__ = lazy_attributes(
    __name__,
    {
        "_state": ["from_state", "to_state"],
        "model_files": ["load_model", "save_model"],
        "r_file": ["RFile", "read_r_file"],
    },
)
__dir__ = lazy_listing(__name__)
