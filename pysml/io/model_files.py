"""Saving and loading of models."""

from pathlib import Path
from typing import Any

from .._core.errors import InputError
from ._archive import read_archive, write_archive
from ._state import encode_state, from_state

_ZIP_SIGNATURE = b"PK"
_PICKLE_SIGNATURE = b"\x80"


def save_model(model: Any, path: str | Path) -> None:
    """Save a model or result in a file that later releases can load without executing code.

    Parameters
    ----------
    model : object
        A pysml estimator, a model or result of the R interface, or a list or dict of those.
    path : str or pathlib.Path
        The output file, by convention with the suffix ".pysml". An existing file is replaced only
        after the new one is complete.

    Raises
    ------
    InputError
        If `model` contains a user-defined function or another library's estimator, or if `path`
        cannot be written.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from pysml import datasets, io
    >>> from pysml.r import e1071
    >>> model = e1071.svm("Sex ~ .", data=datasets.load("cats"))
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     io.save_model(model, Path(directory, "cats.pysml"))
    ...     io.load_model(Path(directory, "cats.pysml")).tot_nSV
    84
    """
    if isinstance(model, (str, Path)):
        raise InputError("save_model takes the model first, and then the path.")
    try:
        write_archive(encode_state(model), Path(path))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def load_model(path: str | Path, name: str | None = None) -> Any:
    """Load a model that `save_model` or R saved.

    No code in the file is executed, and R is not required.

    Parameters
    ----------
    path : str or pathlib.Path
        A file from `save_model`, or from R's `saveRDS` or `save`.
    name : str, optional
        The variable to load from an R workspace that contains several models.

    Returns
    -------
    object
        The saved object. An R model becomes the corresponding model of `pysml.r`.

    Raises
    ------
    InputError
        If the file is missing, damaged or from a newer release, or if it contains an R model that
        cannot be converted.
    """
    path = Path(path)
    try:
        with path.open("rb") as file:
            signature = file.read(2)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if signature.startswith(_PICKLE_SIGNATURE):
        raise InputError(f"{path} is a pickle, which runs code. If you trust it, use pickle.load.")
    if signature != _ZIP_SIGNATURE:
        from .r_models import load_r_model

        return load_r_model(path, name)
    if name is not None:
        raise InputError(f"name applies to R workspaces only, and save_model wrote {path}.")
    return from_state(read_archive(path))
