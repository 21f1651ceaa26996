"""The values and statements of an R script and of its port, in one form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pysml._core.deviations import Deviation
from pysml._core.types import Floats

from ...core.package_spec import list_specs
from .plot_data import PlotData

# By R class, the parts of a model that are compared.
COMPARED_FIELDS = {
    r_class: fields
    for spec in list_specs()
    for r_class, fields in spec.porting.compared_fields.items()
}
NULL_KIND = "NULL"
Labels = tuple[str, ...]


class IntegerNames(tuple[str, ...]):
    """The labels of an integer index of pandas, which are usually 0-based row numbers."""

    __slots__ = ()


@dataclass(frozen=True)
class Snapshot:
    """An array's numbers and labels in column order, or a list's parts. With neither it is opaque.

    Attributes
    ----------
    kind : str
        The R class or the Python type.
    dim : tuple of int, optional
        The dimensions of an array or data frame. NULL and an empty list have the length 0.
    levels : tuple
        For each column, the levels of a factor or None.
    axis_names : tuple
        For each axis, the names of its elements or None.
    parts : dict
        The components by name, or by 1-based index if they have none.
    is_r_object : bool
        Whether the value has an R class that `COMPARED_FIELDS` lacks.
    is_pysml_object : bool
        Whether the value is a model or result of pysml, whose attributes need not all be R's.
    """

    kind: str
    dim: tuple[int, ...] | None = None
    numbers: Floats = field(default_factory=lambda: np.zeros(0))
    labels: tuple[str | None, ...] = ()
    levels: tuple[Labels | None, ...] = ()
    axis_names: tuple[Labels | None, ...] = ()
    parts: dict[str, "Snapshot"] = field(default_factory=dict)
    is_r_object: bool = False
    is_pysml_object: bool = False

    @classmethod
    def from_r(cls, value: Mapping[str, Any]) -> "Snapshot":
        """Convert the result of `take_snapshot` in snapshots.R, from the bridge or from interop."""
        kind = str(_to_array(value["kind"])[0])
        if "parts" in value:
            parts = {name: cls.from_r(part) for name, part in dict(value["parts"] or {}).items()}
            if _to_array(value.get("is_object")).any():
                return cls(kind, parts=parts, is_r_object=True)
            return cls(kind, parts=parts) if kind in COMPARED_FIELDS else cls.from_list(kind, parts)
        if "dim" not in value:
            return cls(kind)
        numbers = _to_array(value["numbers"])
        return cls(
            kind,
            tuple(map(int, _to_array(value["dim"]))),
            np.where(np.isnan(numbers), np.nan, numbers),  # R's NA is a signaling NaN.
            tuple(_to_array(value["labels"]).tolist()),
            _to_label_lists(value["levels"]),
            _to_label_lists(value["names"]),
        )

    @classmethod
    def from_list(cls, kind: str, parts: dict[str, "Snapshot"]) -> "Snapshot":
        """Return a plain list. An unnamed list of only numbers or only strings becomes a vector."""
        scalars = parts.values()
        is_unnamed = all(key == str(index) for index, key in enumerate(parts, 1))
        sizes = {(len(scalar.numbers), len(scalar.labels)) for scalar in scalars}
        if not (is_unnamed and sizes in (set(), {(1, 0)}, {(0, 1)})):
            return cls(kind, parts=parts)
        numbers = np.array([number for scalar in scalars for number in scalar.numbers], float)
        labels = tuple(label for scalar in scalars for label in scalar.labels)
        return cls(kind, (len(parts),), numbers, labels)

    @property
    def is_opaque(self) -> bool:
        """Whether it has no value to compare, other than NULL."""
        has_array = self.dim is not None and self.kind != NULL_KIND
        return not has_array and all(part.is_opaque for part in self.parts.values())

    @property
    def is_blank(self) -> bool:
        """Whether it holds only zeros and missing values."""
        return not (np.nan_to_num(self.numbers).any() or any(self.labels))

    @property
    def shape(self) -> tuple[int, ...]:
        """`dim` without the axes of length 1."""
        return tuple(size for size in self.dim or () if size != 1)

    @property
    def columns(self) -> Floats:
        """The numbers as a matrix with the array's rows."""
        row_count = self.dim[0] if self.dim else 1
        if not row_count or len(self.numbers) % row_count:
            row_count = 1
        return self.numbers.reshape((row_count, len(self.numbers) // row_count), order="F")

    def list_arrays(self, path: str = "") -> dict[str, "Snapshot"]:
        """Return the arrays in this value, by their subscripts such as `$fit` after `path`."""
        if self.dim is not None:
            return {path: self}
        arrays: dict[str, Snapshot] = {}
        for name, part in self.parts.items():
            arrays |= part.list_arrays(path + format_subscript(name))
        return arrays

    def __str__(self) -> str:
        if self.dim == (0,):
            return f"an empty value ({self.kind})"
        if self.dim is None:
            parts = (f"{name}: {part}" for name, part in self.parts.items() if not part.is_opaque)
            return "; ".join(list(parts)[:3]) or f"a {self.kind}"
        values = [*(f"{number:.7g}" for number in self.numbers[:6]), *map(str, self.labels[:6])][:6]
        size = f" ({' x '.join(map(str, self.shape))})" if self.shape else ""
        return " ".join(values) + " ..." * (len(self.numbers) + len(self.labels) > 6) + size


def format_subscript(key: str) -> str:
    """Return R's subscript for the part with `key`."""
    return f"[[{key}]]" if key.isdigit() else f"${key}"


def _to_array(value: Any) -> Any:
    return np.atleast_1d(np.asarray(value))


def _to_label_lists(r_list: Any) -> tuple[Labels | None, ...]:
    vectors = r_list.values() if isinstance(r_list, Mapping) else r_list or ()
    return tuple(None if v is None else tuple(map(str, _to_array(v))) for v in vectors)


@dataclass(frozen=True)
class PrintedOutput:
    """The text of one printed value, or consecutive plain text, which has no `value`.

    `is_incidental` marks text that R printed other than by print, cat, writeLines or auto-printing.
    """

    text: str
    value: Snapshot | None = None
    is_incidental: bool = False


def merge_plain_text(outputs: Iterable[PrintedOutput]) -> list[PrintedOutput]:
    """Join consecutive pieces of plain text, and omit the outputs that are only whitespace."""
    groups: list[list[PrintedOutput]] = []
    for output in outputs:
        first = groups[-1][0] if groups else None
        is_plain = first and first.value is None and output.value is None
        if not (first and is_plain and first.is_incidental == output.is_incidental):
            groups.append([])
        groups[-1].append(output)
    merged = (replace(group[0], text="".join(o.text for o in group)) for group in groups)
    return [output for output in merged if output.text.strip()]


@dataclass(frozen=True)
class PortFigure:
    """A figure that the port began at `line`. `image` is a PNG file, if it was rendered."""

    line: int
    panel_count: int = 1
    image: bytes = b""


@dataclass(frozen=True)
class PortEffects:
    """The figures of a port, the files that it wrote, and the code that it evaluated in R."""

    figures: Sequence[PortFigure] = ()
    written_files: Mapping[str, bytes | None] = field(default_factory=dict)
    r_code: Sequence[str] = ()


@dataclass(frozen=True)
class Step:
    """The effects of one top-level statement.

    Attributes
    ----------
    variables : dict
        The global variables that it changed.
    rng_checksums : tuple of int
        The checksums of the RNG state before and after it.
    is_visible : bool
        Whether R printed its value.
    model_classes : tuple of str
        The R classes of the traced models that it fitted.
    magnitude, spread : float
        In a run with perturbed rounding, the largest operand of its sums, factorizations and fits,
        and the smallest standard deviation among the operands of the first two.
    deviations : tuple
        Each has the line and column at which the responsible call of the port ends.
    error_lines : tuple of int
        The lines of the port in the traceback of its error, outermost first.
    plots : tuple of PlotData
        The plots of ggplot2 or plotnine that it drew or saved.
    effects : PortEffects, optional
        In the last step of a port, the effects of its whole run.
    """

    line: int
    source: str
    variables: dict[str, Snapshot] = field(default_factory=dict)
    outputs: list[PrintedOutput] = field(default_factory=list)
    rng_checksums: tuple[int, int] = (0, 0)
    uses_rounding_sampler: bool = False
    error_message: str | None = None
    is_visible: bool = False
    model_classes: tuple[str, ...] = ()
    magnitude: float = 0
    spread: float = 0
    deviations: tuple[tuple[tuple[int, int], Deviation], ...] = ()
    error_lines: tuple[int, ...] = ()
    plots: tuple[PlotData, ...] = ()
    effects: PortEffects | None = None

    @property
    def has_random_draws(self) -> bool:
        """Whether it changed the RNG state."""
        return self.rng_checksums[0] != self.rng_checksums[1]

    def get_item(self, key: str | int) -> Snapshot | PrintedOutput | None:
        """Return the variable with the name `key`, or the output with that index."""
        if isinstance(key, str):
            return self.variables.get(key)
        return self.outputs[key] if key < len(self.outputs) else None

    def list_items(self) -> dict[str | int, Snapshot | PrintedOutput]:
        """Return the variables by name, and the outputs by index."""
        return dict([*self.variables.items(), *enumerate(self.outputs)])
