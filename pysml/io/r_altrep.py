"""R's alternative vector representations (ALTREP), which version 3 stores as class and state."""

import copy
import math

import numpy as np

from .._core.types import Array
from .errors import DamagedFileError
from .r_objects import (
    RForeignVector,
    RLazyVector,
    RList,
    RObject,
    RPairlist,
    RSymbol,
    RValue,
    RVector,
)

_MAXIMUM_VECTOR_LENGTH = 2**52


def build_altrep_vector(class_name: str, package: str, r_type: str, state: RValue) -> RObject:
    """Return the vector that `state` represents, without attributes."""
    if package == "base" and class_name in ("compact_intseq", "compact_realseq"):
        return _build_sequence(r_type, state)
    if package == "base" and class_name == "deferred_string":
        return _build_deferred_strings(state)
    if package == "base" and class_name.startswith("wrap_"):
        # The rest of the state is a hint about sortedness and NA.
        wrapped = state.values[0] if isinstance(state, RList) and state.values else None
        if wrapped is None or isinstance(wrapped, RSymbol):
            raise DamagedFileError(f"the state of an ALTREP {class_name} holds no vector")
        return copy.copy(wrapped)
    if package == "arrow" and isinstance(state, RVector):
        return state
    return RForeignVector(r_type, class_name, package, state)


def _build_sequence(r_type: str, state: RValue) -> RVector:
    fields = state.values.tolist() if isinstance(state, RVector) and len(state) == 3 else [-1] * 3
    length, start, step = fields
    limit = 2**31 if r_type == "integer" else math.inf
    is_valid = step in (1, -1) and 0 <= length <= _MAXIMUM_VECTOR_LENGTH and length % 1 == 0
    if not (is_valid and abs(start) < limit and abs(start + step * (length - 1)) < limit):
        raise DamagedFileError("a compact sequence has an invalid length, start or step")

    def compute_values() -> Array:
        values: Array = np.arange(int(length), dtype="i4" if r_type == "integer" else "f8")
        values *= int(step)
        values += int(start) if r_type == "integer" else start
        return values

    return RLazyVector(r_type, int(length), compute_values)


def _build_deferred_strings(state: RValue) -> RVector:
    """Build lazy strings from `state`: the argument of `as.character` and the `scipen` option."""
    numbers, option = (state[0], state.tail) if isinstance(state, RPairlist) else (None, None)
    if not (
        isinstance(numbers, RVector)
        and numbers.type in ("integer", "double")
        and isinstance(option, RVector)
        and (option.type, len(option)) == ("integer", 1)
    ):
        raise DamagedFileError("the state of a deferred string conversion holds no numbers")
    penalty = int(option.values[0])

    def compute_values() -> Array:
        # Bit patterns distinguish NA from NaN.
        bits = numbers.values.view(f"i{numbers.values.itemsize}")
        distinct, indices = np.unique(bits, return_inverse=True)
        texts = [
            str(number) if numbers.type == "integer" else _format_double(number, penalty)
            for number in distinct.view(numbers.values.dtype).tolist()
        ]
        strings = np.array(texts, object)[indices]
        strings[numbers.find_na()] = None
        return strings

    return RLazyVector("character", len(numbers), compute_values)


def _format_double(number: float, scientific_penalty: int) -> str:
    """Format with up to 15 significant digits, in the narrower of the two notations."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
    number += 0.0  # R prints -0 as 0.
    mantissa, exponent = f"{number:.14e}".split("e")
    mantissa = mantissa.rstrip("0").removesuffix(".")
    decimal_count = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    fixed, scientific = f"{number:.{decimal_count}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + scientific_penalty else scientific
