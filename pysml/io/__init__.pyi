from ._state import from_state
from .model_files import load_model, save_model
from .r_file import RFile, read_r_file
from .storable import to_state

__all__ = ["RFile", "from_state", "load_model", "read_r_file", "save_model", "to_state"]
