"""Reading and writing of R's serialized files."""

from os import PathLike
from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import Named, is_list, split_arguments, split_list
from ...io.storable import Storable

_ZIP_SIGNATURE = b"PK\x03\x04"


def readRDS(file: str | Path, *, encoding: str | None = None) -> Any:
    """Read a file that `saveRDS` or `save` wrote, in R or in pysml.

    Parameters
    ----------
    file : str or pathlib.Path
        The file, in any of R's formats and compressions.
    encoding : str, optional
        The encoding of strings that declare none, if the file does not record it.

    Returns
    -------
    object
        A DataFrame for a data frame or a matrix with dimnames, a Series for a vector with names,
        a Categorical for any other factor, and an array for any other vector or matrix. A named
        list or a workspace gives a dict, and another list a list. Integers with NA become floats.
        Logicals with NA have the dtype "boolean", or in a matrix are objects with `pandas.NA`.
        Functions, calls and environments become None; `pysml.io.read_r_file` keeps them. Where a
        subclass preserves more of R's type, the result is a `Matrix`, `Table`, `Tibble`,
        `NamedList` or `S3Object`.
        A model that `pysml.io.load_model` supports becomes a pysml model, unless it is in a
        workspace.
    """
    from ...io.model_files import load_model
    from ...io.r_conversion import RObjectConverter, report_invalid_objects
    from ...io.r_file import read_r_file
    from ...io.r_models import convert_nested_models

    path = _read_path(file)
    if _is_model_archive(path):
        return load_model(path)
    content = read_r_file(path, encoding=encoding)
    converter = RObjectConverter(encoding, use_r_containers=True)
    with report_invalid_objects(path):
        if content.is_workspace:
            return {name: converter.convert_value(item) for name, item in content.variables.items()}
        values = converter.convert_value(content.value)
    return convert_nested_models(content.value, values, path)


def saveRDS(object: Any, file: str | Path, *, compress: Any = True) -> None:
    """Write one object to a file, which `readRDS` reads.

    Data are written in R's format, with NaN as NA. A model, or a list that contains one, is written
    in the format of `pysml.io.save_model`, which R cannot read.

    Parameters
    ----------
    object : object
        A vector, factor, matrix, data frame, model or list.
    file : str or pathlib.Path
        The output file.
    compress : bool or str, default=True
        Whether to compress data. The name of any compression method selects gzip.
    """
    from ...io.model_files import save_model
    from ...io.r_writer import write_rds

    if _contains_model(object):
        save_model(object, _read_path(file))
    else:
        write_rds(object, _read_path(file), bool(compress))


def save(
    *values: Named,
    list: None = None,
    file: str | Path,
    ascii: Any = False,
    version: Any = None,
    envir: None = None,
    compress: Any = True,
    compression_level: Any = None,
    eval_promises: Any = True,
    precheck: Any = True,
    **named: Any,
) -> None:
    """Write variables to an .RData file, which R's `load` and `readRDS` here read.

    Parameters
    ----------
    *values : Named
        Variables with their names.
    list : None, optional
        Selecting variables by name is not supported.
    file : str or pathlib.Path
        The output file.
    ascii : bool, default=False
        The text format is not supported.
    version : int, optional
        The format version, which must be 3.
    envir : None, optional
        Environments are not supported.
    compress : bool or str, default=True
        Whether to compress. The name of any compression method selects gzip.
    compression_level : int, optional
        It has no effect.
    eval_promises, precheck : bool, default=True
        They have no effect.
    **named : object
        Variables by name: vectors, factors, matrices, data frames and lists.
    """
    from ...io.r_writer import write_workspace

    if list is not None or envir is not None or ascii or version not in (None, 3):
        raise InputError("save does not support list, envir, ascii, or a version other than 3.")
    objects, names = split_arguments(values, named)
    if not all(names):
        raise InputError("save needs the name of each variable, as in save(x=x, file=file).")
    if _contains_model(objects):
        raise InputError("save cannot write a model in R's format. Use saveRDS.")
    write_workspace(dict(zip(names, objects, strict=True)), _read_path(file), bool(compress))


def _read_path(file: Any) -> Path:
    if isinstance(file, (str, PathLike)):
        return Path(file)
    names = to_atomic(file)
    if names.type != "character" or len(names) != 1 or names.values[0] is None:
        raise InputError("file must be one path.")
    return Path(names.values[0])


def _is_model_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _contains_model(value: Any) -> bool:
    if is_list(value) or isinstance(value, tuple):
        return any(map(_contains_model, split_list(value)[0]))
    return isinstance(value, Storable)
