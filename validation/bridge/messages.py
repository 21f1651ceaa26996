"""Conversion between encoded values and the R lists that bridge.R decodes and encodes."""

import math
from typing import Any

import numpy as np

from pysml.interop._process import unserialize_reply
from pysml.io.r_encoding import build_strings
from pysml.io.r_objects import RList, RValue, RVector
from pysml.io.r_serializer import serialize_object

_NON_FINITE = {math.inf: "Inf", -math.inf: "-Inf"}


def serialize_request(function: str, arguments: Any) -> bytes:
    """Return the arguments of `dispatch_call` as a serialized list."""
    return serialize_object(RList("list", [_convert_to_r(function), _convert_to_r(arguments)]))


def deserialize_response(content: bytes) -> tuple[Any, str | None]:
    """Return the encoded value and the error message in the result of `dispatch_call`."""
    response = _get_fields(unserialize_reply(content))
    if "error" in response:
        return None, _list_strings(response["error"].values)[0]
    return _convert_from_r(response["value"]), None


def _convert_to_r(value: Any) -> RValue:
    """Convert nested dicts of lists to R lists of double and character vectors."""
    if value is None:
        return None
    if isinstance(value, str):
        return build_strings([value])
    fields = {name: _convert_field(value, name) for name in value}
    return RList.from_mapping(fields) if fields else RList("list", [])


def _convert_field(container: dict[str, Any], name: str) -> RValue:
    field = container[name]
    if not isinstance(field, list):
        return _convert_to_r(field)
    if name in ("levels", "rows") or (name == "values" and container["type"] == "character"):
        return build_strings(field)
    return RVector("double", np.array([math.nan if x is None else float(x) for x in field], float))


def _convert_from_r(value: Any) -> Any:
    """Convert the lists that `encode_value` in bridge.R returns to nested dicts of lists."""
    if value is None:
        return None
    fields = _get_fields(value)
    r_type = fields.pop("type").values[0]
    encoded = {"type": r_type}
    for name, field in fields.items():
        if field is None:
            encoded[name] = None
        elif isinstance(field, RList):
            encoded[name] = {key: _convert_from_r(x) for key, x in _get_fields(field).items()}
        elif field.type == "character":
            encoded[name] = _list_strings(field.values)
        else:
            convert = float if name == "values" and r_type == "double" else int
            doubles = field.values.tolist()
            encoded[name] = [None if x != x else _NON_FINITE.get(x) or convert(x) for x in doubles]
    return encoded


def _get_fields(r_list: RList) -> dict[str, Any]:
    names = _list_strings(r_list.names) or [str(k + 1) for k in range(len(r_list))]
    keys = ("NA" if name is None else name for name in names)
    return dict(zip(keys, r_list.values, strict=True))


def _list_strings(strings: Any) -> list[Any]:
    return [
        text.decode("utf-8", "replace") if isinstance(text, bytes) else text for text in strings
    ]
