"""A port that checks each value against its static type, which reveals an unsound rule early."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pysml._rlang.atomic import Atomic, to_atomic
from pysml._rlang.containers import Matrix, is_data_frame

from .. import ir
from ..analysis.types import MATRIX_FORMS, Form, Size, ValueType
from ..backend.source import SourceWriter
from ..ir import Action, Expression, Operation

CHECK_FUNCTION = "_check_type"
_SCALAR_CLASSES = (int, float, str, np.generic, type(pd.NA))
_ARRAY_CLASSES = (np.ndarray, pd.api.extensions.ExtensionArray)
_CLASSES_BY_FORM: dict[Form, tuple[type, ...]] = {
    Form.NULL: (type(None),),
    Form.SCALAR: _SCALAR_CLASSES,
    Form.ARRAY: _ARRAY_CLASSES,
    Form.SERIES: (pd.Series,),
    Form.VECTOR: (*_SCALAR_CLASSES, *_ARRAY_CLASSES, pd.Series),
    Form.MATRIX: (np.ndarray,),
    Form.NAMED_MATRIX: (Matrix,),
    Form.FRAME: (pd.DataFrame,),
    Form.LIST: (list,),
    Form.DICT: (Mapping,),
}
_DTYPE_KINDS = {"bool": "b", "int": "i", "float": "f", "number": "if"}
_REPEATED_OPERATIONS = (Operation.LAMBDA, Operation.COMPREHENSION)
_UNCHECKED_OPERATIONS = (Operation.LITERAL, Operation.LIST, Operation.SLICE)


class TypeViolation(BaseException):
    """A value contradicts its static type. A port's `except Exception` does not catch it."""


@dataclass
class TypeChecker:
    """Inserts calls of `CHECK_FUNCTION` into a port, and implements that function."""

    _expressions: list[tuple[Expression, bool]] = field(default_factory=list)
    _symbol_values: dict[int, float] = field(default_factory=dict)

    def write_block(self, block: Sequence[ir.Statement]) -> str:
        """Return the source code of a top-level `block`, with the checks."""
        statements = [self._instrument_statement(item, False) for item in block]
        return "\n".join(SourceWriter("r").write_block(statements))

    def start_run(self) -> None:
        self._symbol_values.clear()

    def check_value(self, value: Any, expression_index: int) -> Any:
        """Return `value`, or raise `TypeViolation`."""
        expression, is_repeated = self._expressions[expression_index]
        # In a loop or function, a symbol stands for another size each time.
        symbol_values = {} if is_repeated else self._symbol_values
        if claim := next(_iterate_false_claims(value, expression.type, symbol_values), None):
            (code,) = SourceWriter("r").write_block([ir.build_evaluation(expression)])
            raise TypeViolation(f"{claim} is false for {code}, which is {value!r}")
        return value

    def _instrument_statement(self, statement: ir.Statement, is_repeated: bool) -> ir.Statement:
        if statement.action is Action.DEFINE:
            body = [self._instrument_statement(item, True) for item in statement.detail.body]
            return replace(statement, detail=replace(statement.detail, body=body))
        is_repeated |= statement.action in (Action.FOR, Action.WHILE)
        target_count = statement.action in (Action.ASSIGN, Action.LOAD, Action.FOR)
        targets, values = statement.expressions[:target_count], statement.expressions[target_count:]
        return replace(
            statement,
            expressions=(*targets, *(self._instrument(item, is_repeated) for item in values)),
            blocks=tuple(
                [self._instrument_statement(item, is_repeated) for item in block]
                for block in statement.blocks
            ),
        )

    def _instrument(self, expression: Expression, is_repeated: bool) -> Expression:
        is_repeated |= expression.operation in _REPEATED_OPERATIONS
        operands = tuple(self._instrument(item, is_repeated) for item in expression.operands)
        result = replace(expression, operands=operands)
        if not _has_claims(expression):
            return result
        self._expressions.append((expression, is_repeated))
        return ir.build_call(CHECK_FUNCTION, result, len(self._expressions) - 1)


def _has_claims(expression: Expression) -> bool:
    """A promise has the type of its value, and so has a list that stands for a vector."""
    is_promise = expression.operands[:1] == (ir.build_name("base.delay"),)
    if is_promise or expression.operation in _UNCHECKED_OPERATIONS:
        return False
    return expression.type.form in _CLASSES_BY_FORM or expression.type.element is not None


def _iterate_false_claims(value: Any, claimed: ValueType, sizes: dict[int, float]) -> Iterator[str]:
    """Yield the fields of `claimed` that `value` contradicts. Only the first one is reliable."""
    if not _has_form(value, claimed):
        yield f"form={claimed.form.name}"
    if claimed.form in _CLASSES_BY_FORM and value is not None:
        shape = (len(value),) if isinstance(value, (list, Mapping)) else np.shape(value) or (1,)
        for name, size in zip(("length", "width"), shape, strict=False):
            if not _has_size(size, getattr(claimed, name), sizes):
                yield f"{name}={getattr(claimed, name)}"
    if claimed.form in (Form.FRAME, Form.DICT):
        yield from _iterate_false_part_claims(value, claimed)
    elif claimed.form is Form.LIST and claimed.item:
        for item in (item for item in value if claimed.is_complete or item is not None):
            yield from (f"item.{claim}" for claim in _iterate_false_claims(item, claimed.item, {}))
    elif claimed.element:
        truths = _evaluate_element_claims(value, claimed, sizes)
        yield from (f"{name}={getattr(claimed, name)}" for name in truths if not truths[name])


def _iterate_false_part_claims(value: Any, claimed: ValueType) -> Iterator[str]:
    if claimed.is_complete and list(value) != list(claimed.parts):
        yield f"parts={list(claimed.parts)}"
    if claimed.form is Form.FRAME and claimed.has_names is False and value.index.dtype.kind != "i":
        yield "has_names=False"
    components = dict(value.items()) if claimed.parts else {}
    for name, part in claimed.parts.items():
        if name not in components:
            yield f"parts[{name}]"
        part = part.to_form(Form.SERIES) if claimed.form is Form.FRAME else part
        yield from (
            f"{name}.{claim}" for claim in _iterate_false_claims(components[name], part, {})
        )


def _has_form(value: Any, claimed: ValueType) -> bool:
    if not issubclass(type(value), _CLASSES_BY_FORM.get(claimed.form, object)):
        return False
    if claimed.is_vector or claimed.form in MATRIX_FORMS:
        return (np.ndim(value) == 2) == (claimed.form in MATRIX_FORMS)
    if claimed.form is Form.NATIVE and claimed.element:
        return value is not None and not isinstance(value, (list, dict))
    return is_data_frame(value) == (claimed.form is Form.FRAME) or claimed.form is Form.NATIVE


def _has_size(actual: float, claimed: Size | None, sizes: dict[int, float]) -> bool:
    if claimed is None:
        return True
    base = sizes.setdefault(claimed.symbol, actual - claimed.offset) if claimed.symbol else 0
    return actual >= claimed.minimum and actual == base + claimed.offset


def _evaluate_element_claims(
    value: Any, claimed: ValueType, sizes: dict[int, float]
) -> dict[str, bool]:
    vector = to_atomic(value)
    is_missing = vector.find_missing()
    is_numeric = claimed.element in ("integer", "double", "numeric")
    allowed_types = ("integer", "double") if is_numeric else (claimed.element,)
    # pandas gives a group key that only has NA the dtype float64.
    is_untyped = claimed.element == "character" and 0 < len(vector) == is_missing.sum()
    truths = {
        "element": is_untyped or vector.type in allowed_types,
        "is_nullable": claimed.is_nullable or not is_missing.any(),
    }
    if not (truths["element"] and claimed.storage):
        return truths
    if claimed.is_number:
        truths["storage"] = np.asarray(value).dtype.kind in _DTYPE_KINDS[claimed.storage]
        truths["is_numpy"] = not (claimed.is_numpy and type(value) in (int, float))
    return truths | _evaluate_number_claims(vector, claimed, sizes)


def _evaluate_number_claims(
    vector: Atomic, claimed: ValueType, sizes: dict[int, float]
) -> dict[str, bool]:
    numbers = vector.values[~vector.find_missing()]
    bound = claimed.bound
    limit = np.inf
    if bound and (bound.symbol is None or bound.symbol in sizes):
        limit = sizes.get(bound.symbol or 0, 0) + bound.offset
    return {
        "is_finite": not claimed.is_finite or bool(np.isfinite(numbers).all()),
        "is_whole": not claimed.is_whole or bool((numbers == np.floor(numbers)).all()),
        "low": bool((numbers >= claimed.low).all()),
        "high": bool((numbers <= claimed.high).all()),
        "value": all(_has_size(number, claimed.value, sizes) for number in numbers),
        "bound": bool((numbers <= limit).all()),
        "is_distinct": not claimed.is_distinct or len(set(numbers)) == len(numbers),
    }
