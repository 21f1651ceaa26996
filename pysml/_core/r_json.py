"""JSON encoding of R values, used by the bundled data, the recordings and the R bridge.

A value is {"type": ..., "values": [...]} with R's type name. Missing entries are null, and the
non-finite doubles are the strings "Inf", "-Inf" and "NaN". Python writes a float with enough
digits to read it back exactly. The optional "attributes" has a time's `class` with its `tzone` or
`units`, or a factor's `contrasts` with their `contrast_names`.
"""

import math
import zoneinfo
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .contrasts import get_stored_contrasts
from .dataframes import is_sparse, to_column, to_csr
from .factor import Factor
from .times import DATE, TimeScale, has_times, infer_time_scale

EncodedValue = dict[str, Any]
_R_TYPE_BY_INFERRED_TYPE = {"boolean": "logical", "string": "character", "integer": "integer"}
_INFINITY_NAMES = {math.inf: "Inf", -math.inf: "-Inf"}


def encode_value(value: Any) -> EncodedValue | None:
    """Encode `value` as a JSON object. NaN becomes NA, because pandas does not distinguish them."""
    if value is None:
        return None
    if isinstance(value, pd.DataFrame):
        columns = {str(name): _encode_column(value, name, column) for name, column in value.items()}
        has_row_names = value.index.inferred_type == "string"
        return {
            "type": "frame",
            "values": columns,
            "rows": list(value.index) if has_row_names else None,
        }
    if isinstance(value, Mapping):
        return {
            "type": "list",
            "values": {name: encode_value(item) for name, item in value.items()},
        }
    if is_sparse(value):
        matrix = to_csr(value)
        parts = {
            "data": matrix.data,
            "indices": matrix.indices,
            "indptr": matrix.indptr,
            "dim": matrix.shape,
        }
        return {
            "type": "sparse",
            "values": {name: encode_value(part) for name, part in parts.items()},
        }
    if isinstance(getattr(value, "dtype", None), pd.CategoricalDtype):
        factor = to_column(value, "a factor")
        assert isinstance(factor, Factor)
        codes = [code + 1 if code >= 0 else None for code in factor.codes.tolist()]
        return {"type": factor.kind, "values": codes, "levels": list(factor.levels)}
    if np.ndim(value) > 1:
        flat = encode_value(np.ravel(value, order="F")) or {}
        return flat | {"dim": list(np.shape(value))}
    return _encode_vector(pd.Series(value if np.ndim(value) else np.ravel(value)))


def _encode_column(frame: pd.DataFrame, name: Any, column: pd.Series) -> EncodedValue | None:
    encoded = encode_value(column)
    if encoded is None or "levels" not in encoded:
        return encoded
    levels = tuple(encoded["levels"])
    stored = get_stored_contrasts(frame, name, levels)
    if stored is None or stored.levels != levels:
        return encoded
    if isinstance(stored.specification, str):
        return _add_attributes(encoded, contrasts=stored.specification)
    matrix, names = stored.specification["matrix"], stored.specification.get("names")
    return _add_attributes(encoded, contrasts=np.array(matrix, float), contrast_names=names)


def _add_attributes(encoded: EncodedValue, **attributes: Any) -> EncodedValue:
    present = {name: encode_value(value) for name, value in attributes.items() if value is not None}
    return encoded | {"attributes": present}


def _encode_times(vector: pd.Series) -> EncodedValue:
    scale = infer_time_scale(vector, "a time")
    attributes: dict[str, Any] = {"class": scale.r_class}
    if scale.is_duration:
        attributes["units"] = scale.unit
    elif scale.r_class == "POSIXct":
        attributes["class"] = ["POSIXct", "POSIXt"]
        name = getattr(scale.timezone, "key", None) or getattr(scale.timezone, "zone", None)
        attributes["tzone"] = name or "UTC"  # a fixed offset has no name in R
    numbers = pd.Series(scale.to_numbers(vector, "a time"))
    return _add_attributes(_encode_vector(numbers), **attributes)


def _encode_vector(vector: pd.Series) -> EncodedValue:
    if has_times(vector):
        return _encode_times(vector)
    inferred_type = pd.api.types.infer_dtype(vector, skipna=True)
    r_type = _R_TYPE_BY_INFERRED_TYPE.get(inferred_type, "double")
    if r_type == "integer" and (vector.abs() >= 2**31).any():
        r_type = "double"
    if r_type == "double":
        doubles = vector.to_numpy(dtype=np.float64, na_value=np.nan).tolist()
        values = [None if x != x else _INFINITY_NAMES.get(x, x) for x in doubles]
    else:
        values = vector.to_numpy(dtype=object, na_value=None).tolist()
    return {"type": r_type, "values": values}


def decode_value(encoded: EncodedValue | None) -> Any:
    """Decode the JSON object `encoded`.

    Integer and logical vectors with NA become floats, but logical data frame columns stay boolean.
    """
    if encoded is None:
        return None
    r_type, values = encoded["type"], encoded["values"]
    if r_type in ("list", "frame"):
        parts = {name: decode_value(item) for name, item in values.items()}
        return parts if r_type == "list" else _decode_frame(encoded, parts)
    attributes = _decode_attributes(encoded)
    if "class" in attributes:
        return _decode_time_scale(attributes).from_numbers(np.array(values, np.float64)).array
    if r_type in ("factor", "ordered"):
        codes = [code - 1 if code else -1 for code in values]
        return pd.Categorical.from_codes(codes, encoded["levels"], ordered=r_type == "ordered")
    dtype = {"character": object, "logical": bool, "integer": np.int64}.get(r_type, np.float64)
    array = np.array(values, np.float64 if dtype is not object and None in values else dtype)
    return array.reshape(encoded["dim"], order="F") if "dim" in encoded else array


def _decode_attributes(encoded: EncodedValue) -> dict[str, Any]:
    return {name: decode_value(value) for name, value in encoded.get("attributes", {}).items()}


def _decode_time_scale(attributes: dict[str, Any]) -> TimeScale:
    if "units" in attributes:
        return TimeScale("difftime", attributes["units"][0])
    if "tzone" not in attributes:
        return DATE
    try:
        return TimeScale("POSIXct", "secs", zoneinfo.ZoneInfo(attributes["tzone"][0]))
    except (KeyError, ValueError, OSError):
        return TimeScale("POSIXct", "secs", zoneinfo.ZoneInfo("UTC"))


def _decode_frame(encoded: EncodedValue, columns: dict[str, Any]) -> pd.DataFrame:
    contrasts: dict[str, Any] = {}
    for name, column in encoded["values"].items():
        if column["type"] == "logical" and None in column["values"] and "dim" not in column:
            columns[name] = pd.array(columns[name], dtype="boolean")
        attributes = _decode_attributes(column)
        if (stored := attributes.get("contrasts")) is None:
            continue
        names = attributes.get("contrast_names")
        contrasts[name] = (
            stored[0]
            if stored.ndim == 1
            else {
                "levels": column["levels"],
                "names": None if names is None else names.tolist(),
                "matrix": stored.astype(float).tolist(),
            }
        )
    frame = pd.DataFrame(columns, encoded["rows"])
    if contrasts:
        frame.attrs["contrasts"] = contrasts
    return frame
