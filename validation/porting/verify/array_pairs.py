"""Pairing of the arrays in a script's value with those in the port's, and their structure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pysml._core.factor import format_level
from pysml._rlang.names import to_python_name

from .printed_text import parse_text, remove_display_rounding, select_result_lines
from .snapshots import (
    COMPARED_FIELDS,
    NULL_KIND,
    IntegerNames,
    Labels,
    PrintedOutput,
    Snapshot,
    format_subscript,
)

Item = Snapshot | PrintedOutput
TEXT_PATH = " (text)"
# R formats these as strings, so a port prints other values.
FORMATTED_KINDS = ("summary table", "knitr_kable")
_ROW_NUMBER = re.compile(r"\d*(\.\d+)*")
_CALL = re.compile(r"\w[(\[$]")
_MAX_LISTED_NAMES = 6


@dataclass(frozen=True)
class ArrayPair:
    """An array in R's value, and the array at the same `path` in the port's, if there is one.

    `needs_names` is False inside a model of pysml, whose arrays may lack R's names.
    """

    path: str
    expected: Snapshot
    actual: Snapshot | None
    needs_names: bool = True

    @property
    def is_text(self) -> bool:
        """Whether the arrays were parsed from printed text."""
        return self.path == TEXT_PATH


def get_value(item: Item) -> Snapshot | None:
    """Return the variable or the printed value, or None for plain text."""
    return item.value if isinstance(item, PrintedOutput) else item


def pair_arrays(expected: Item, actual: Item) -> list[ArrayPair]:
    """Pair every array of `expected` with its counterpart. Text is used if a side has no value."""
    expected_value, actual_value = get_value(expected), get_value(actual)
    if isinstance(expected, PrintedOutput) and isinstance(actual, PrintedOutput):
        if not (expected_value and actual_value):
            return [_pair_texts(expected, actual)]
        if actual_value.kind == "str":
            # R prints a string with quotes and escapes.
            is_string = not expected_value.shape and expected_value.labels
            text = expected_value.labels[0] if is_string else None
            return [_pair_texts(replace(expected, text=text or expected.text), actual)]
        has_own_layout = expected_value.is_r_object and actual_value.is_pysml_object
        is_opaque = expected_value.is_opaque and expected_value.kind != NULL_KIND
        if has_own_layout or is_opaque or expected_value.kind in FORMATTED_KINDS:
            return [_pair_texts(expected, actual)]
    assert expected_value
    assert actual_value
    return list(_iterate_pairs("", expected_value, actual_value, True))


def _pair_texts(expected: PrintedOutput, actual: PrintedOutput) -> ArrayPair:
    """The words in the layout of a value depend on the language, and those of a message do not."""
    value = expected.value
    has_only_labels = value and value.dim is not None and not len(value.numbers)
    is_message = value is None or bool(has_only_labels and value.kind not in FORMATTED_KINDS)
    is_layout = value is not None and (value.dim is None or bool(value.shape))
    texts = expected.text, actual.text
    if expected.is_incidental:
        texts = select_result_lines(*texts)
    expected_row, actual_row = (parse_text(text, is_message) for text in texts)
    actual_row = remove_display_rounding(actual_row, *texts, is_layout)
    return ArrayPair(TEXT_PATH, expected_row, actual_row)


def _iterate_pairs(
    path: str, expected: Snapshot, actual: Snapshot | None, needs_names: bool
) -> Iterator[ArrayPair]:
    if expected.dim is not None:
        if actual or expected.kind != NULL_KIND:
            yield ArrayPair(path, expected, actual and _convert_like(expected, actual), needs_names)
        return
    parts = actual.parts if actual else {}
    is_native = bool(actual and actual.is_pysml_object)
    parts = {to_python_name(key): part for key, part in parts.items()} | parts
    is_plain_list = expected.kind == "list" and not is_native
    # Where R has a list without a class, the name of pysml's class selects the fields.
    fields = COMPARED_FIELDS.get(actual.kind) if actual and is_native else None
    for key, part in expected.parts.items():
        if fields and expected.kind == "list" and key not in fields:
            continue
        counterpart = parts.get(key) or parts.get(to_python_name(key))
        # pysml has its own attributes for a class without `compared_fields`.
        if counterpart or not (is_native and expected.is_r_object):
            subscript = format_subscript(key)
            is_strict = needs_names and not is_native
            yield from _iterate_pairs(path + subscript, part, counterpart, is_strict)
    if is_plain_list and actual and actual.dim is None and not expected.is_opaque:
        keys = [tuple(map(to_python_name, side.parts)) for side in (expected, actual)]
        if keys[0] != keys[1] and set(keys[0]) <= set(keys[1]):
            sides = (tuple(side.parts) for side in (expected, actual))
            r_names, names = (Snapshot("names", (len(side),), labels=side) for side in sides)
            yield ArrayPair(f"{path} (names)", r_names, names)


def _convert_like(expected: Snapshot, actual: Snapshot) -> Snapshot | None:
    """Convert the forms in which Python usually holds R's array to R's form."""
    actual = actual.parts.get("fit", actual)  # R attaches a prediction's extras as attributes.
    if actual.dim is None:
        return None
    is_factor = any(expected.levels) and not len(expected.numbers)
    if is_factor and expected.labels and not actual.labels:
        labels = tuple(None if np.isnan(x) else format_level(x) for x in actual.numbers)
        return replace(actual, numbers=expected.numbers, labels=labels)
    return actual


def find_structural_problem(pair: ArrayPair) -> str:
    """Describe the first difference that is not in the numbers, or return an empty string."""
    expected, actual = pair.expected, pair.actual
    if actual is None:
        return "the port's value has no such part" if pair.path else "the port's value is no array"
    if pair.is_text and expected.labels != actual.labels:
        return "the words differ"
    if expected.shape != actual.shape:
        return "the counts of numbers differ" if pair.is_text else "the shapes differ"
    if len(expected.numbers) != len(actual.numbers):
        return "one side has labels where the other has numbers"
    if expected.labels != actual.labels:
        return "the labels differ"
    for r_levels, levels in zip(expected.levels, actual.levels, strict=False):
        if None not in (r_levels, levels) and r_levels != levels:
            return _describe_names("levels", r_levels, levels)
    is_table = expected.kind == "table"
    for r_names, names in _pair_axis_names(expected, actual):
        has_row_numbers = not is_table and all(map(_ROW_NUMBER.fullmatch, r_names))
        if names is None:
            if pair.needs_names and not has_row_numbers:
                return f"the port lacks the names {_format_names(r_names)}"
        elif not _are_names_compatible(r_names, names, has_row_numbers):
            return _describe_names("names", r_names, names)
    return ""


def _pair_axis_names(expected: Snapshot, actual: Snapshot) -> list[tuple[Labels, Labels | None]]:
    """Return both sides' names of each axis that has names in R."""

    def list_names(array: Snapshot, skipped_size: int | None) -> list[Labels | None]:
        dim = array.dim or ()
        padded = (*array.axis_names, *[None] * len(dim))
        return [names for names, size in zip(padded, dim, strict=False) if size != skipped_size]

    is_same_matrix = expected.dim == actual.dim and len(expected.dim or ()) > 1
    sides = (list_names(side, None if is_same_matrix else 1) for side in (expected, actual))
    return [(r_names, names) for r_names, names in zip(*sides, strict=True) if r_names]


def _are_names_compatible(expected: Labels, actual: Labels, has_row_numbers: bool) -> bool:
    if set(expected) == set(actual):
        return tuple(expected) == tuple(actual)
    if isinstance(actual, IntegerNames):
        return has_row_numbers or expected == tuple(str(int(name) + 1) for name in actual)
    # A formula may spell a call differently, and an unnamed column may have its number.
    return all(
        first.replace(".", "_") == second.replace(".", "_")
        or (_CALL.search(first) and _CALL.search(second))
        or (not first and second.isdigit())
        for first, second in zip(expected, actual, strict=False)
    )


def _describe_names(noun: str, expected: Labels | None, actual: Labels | None) -> str:
    r_names, names = _format_names(expected or ()), _format_names(actual or ())
    return f"the {noun} are {r_names} in R and {names} in the port"


def _format_names(names: Labels) -> str:
    return ", ".join(names[:_MAX_LISTED_NAMES]) + ", ..." * (len(names) > _MAX_LISTED_NAMES)
