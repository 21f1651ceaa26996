"""Conversion of R's atomic vectors to numpy and pandas arrays, according to their class."""

from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._core.types import Array, Bools
from .errors import DamagedFileError
from .r_objects import RObject, RValue, RVector
from .r_times import convert_dates, convert_numbers, convert_period, convert_posixct

# The bits of a negative integer64 are a NaN, which R's ASCII format replaces by one of these.
_CANONICAL_NAN_BITS = (0x7FF8000000000000, 0x7FF80000000007A2, 0x7FF00000000007A2)


def convert_vector(vector: RVector, encoding: str | None, nullable: tuple[str, ...] = ()) -> Any:
    """Return the flat values of `vector`.

    Logicals and integers with NA become floats, unless their type is in `nullable`. `encoding`
    applies to strings that are still bytes.
    """
    classes = {*vector.classes, *vector.get_attribute_values(".S3Class")}
    if "factor" in classes:
        return _convert_factor(vector, encoding)
    if vector.type in ("character", "char"):
        strings = decode_strings(vector.values, encoding)
        return np.where(_find_declared_missing(vector, strings), np.array(None), strings)
    if "integer64" in classes and vector.type == "double":
        return _convert_integer64(vector)
    if "Date" in classes:
        return convert_dates(vector)
    if "POSIXct" in classes:
        return convert_posixct(vector)
    if "Period" in classes and vector.is_s4:
        return convert_period(vector)
    if vector.type == "raw":
        return vector.values.copy()
    if vector.type == "complex":
        return np.where(np.isnan(vector.values), np.nan, vector.values)
    numbers = convert_numbers(vector)
    numbers[_find_declared_missing(vector, numbers)] = np.nan
    is_missing = np.isnan(numbers)
    if vector.type == "double" or "difftime" in classes:
        return numbers
    values = vector.values.astype(bool if vector.type == "logical" else np.int64)
    if not is_missing.any():
        return values
    return _mask_values(values, is_missing) if vector.type in nullable else numbers


def decode_strings(strings: Any, encoding: str | None) -> Array:
    """Return `strings` as an object array in which no element is `bytes`."""
    strings = np.asarray(strings, object)
    if bytes not in set(map(type, strings)):
        return strings
    try:
        decoded = [s.decode(encoding or "utf-8") if isinstance(s, bytes) else s for s in strings]
    except UnicodeDecodeError as error:
        raise InputError(
            f"The string {error.object!r} is not {encoding or 'UTF-8'} text. "
            'Pass its encoding, such as encoding="cp1252".'
        ) from None
    return np.array(decoded, object)


def extract_contrasts(factor: RObject, levels: list[str], encoding: str | None) -> Any:
    """Return the name of the factor's contrast function, a dict of its matrix, or None."""
    contrasts = factor.attributes.get("contrasts")
    if contrasts is None:
        return None
    if isinstance(contrasts, RVector) and contrasts.type == "character" and len(contrasts) == 1:
        return str(contrasts.values[0])
    matrix = _convert_contrast_matrix(contrasts)
    if len(matrix) != len(levels):
        return None  # The levels changed after the contrasts were set, and R cannot use them.
    names = get_dimension_names(contrasts, 1, encoding)
    return {"levels": levels, "names": names, "matrix": matrix.tolist()}


def get_dimension_names(array: RObject, axis: int, encoding: str | None) -> list[Any] | None:
    """Return the names along `axis` of an array or a sparse matrix, or None."""
    dimnames = array.attributes.get("dimnames") or array.attributes.get("Dimnames")
    entries: list[RValue] = list(getattr(dimnames, "values", ()))
    names = entries[axis] if axis < len(entries) else None
    return decode_strings(names.values, encoding).tolist() if isinstance(names, RVector) else None


def _convert_contrast_matrix(contrasts: RObject) -> Array:
    if isinstance(contrasts, RVector):
        shape = contrasts.get_attribute_values("dim") or [len(contrasts), 1]
        return convert_numbers(contrasts).reshape(shape, order="F")
    if contrasts.classes != ("dgCMatrix",):
        raise InputError(
            f"A factor has contrasts of class {contrasts.classes or contrasts.type}. "
            "In R, convert them with as.matrix() before saving."
        )
    from scipy.sparse import csc_array

    *parts, shape = map(contrasts.get_attribute_values, ("x", "i", "p", "Dim"))
    matrix = csc_array(tuple(parts), shape=tuple(shape))
    matrix.check_format()
    return matrix.toarray()


def _convert_factor(vector: RVector, encoding: str | None) -> pd.Categorical:
    levels = decode_strings(vector.get_attribute_values("levels"), encoding).tolist()
    # R names the coefficient of the level NA as if it were "NA".
    na_level = "<NA>" if "NA" in levels else "NA"
    level_names = np.array([na_level if level is None else level for level in levels], object)
    level_codes, distinct = pd.factorize(level_names)  # Old versions of R allowed duplicate levels.
    codes = np.where(vector.find_na(), 0, vector.values)
    if vector.type != "integer" or not np.all((codes >= 0) & (codes <= len(levels))):
        raise DamagedFileError(f"a factor has codes outside its {len(levels)} levels")
    return pd.Categorical.from_codes(
        np.append(-1, level_codes)[codes], distinct.tolist(), ordered="ordered" in vector.classes
    )


def _convert_integer64(vector: RVector) -> Any:
    integers = vector.values.view(np.int64).copy()
    if np.isin(integers, _CANONICAL_NAN_BITS).any():
        raise InputError(
            "An integer64 vector contains NaN, because R's ASCII format does not preserve negative "
            "values. In R, save the original data without ascii = TRUE."
        )
    is_missing = integers == np.iinfo(np.int64).min
    return _mask_values(integers, is_missing) if is_missing.any() else integers


def _mask_values(values: Array, is_missing: Bools) -> Any:
    constructor = pd.arrays.BooleanArray if values.dtype == bool else pd.arrays.IntegerArray
    return constructor(values, is_missing)


def _find_declared_missing(vector: RVector, values: Array) -> Bools:
    """Find the values that SPSS declares as missing, as haven records them."""
    is_missing = np.zeros(len(values), bool)
    if {"haven_labelled_spss", "labelled_spss"}.isdisjoint(vector.classes):
        return is_missing
    is_missing |= pd.Index(values).isin(vector.get_attribute_values("na_values"))
    if len(bounds := vector.get_attribute_values("na_range")) == 2:
        is_present = pd.notna(values)
        present = values[is_present]
        is_missing[is_present] |= (present >= bounds[0]) & (present <= bounds[1])
    return is_missing
