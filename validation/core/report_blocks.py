"""The blocks that a model adapter contributes to a case's section of the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Table:
    """A table with a header row."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """A PNG image."""

    title: str
    png_base64: str
    note: str = ""


@dataclass(frozen=True)
class Slider:
    """Pictures that are shown one at a time, each labeled with its title."""

    title: str
    frames: Sequence[Picture]


@dataclass(frozen=True)
class SurfacePlot:
    """A plotly figure as JSON, which the page renders when its section opens."""

    title: str
    figure_json: str
    note: str = ""


@dataclass(frozen=True)
class Code:
    """Source code, with a button that copies it."""

    title: str
    text: str
    note: str = ""


Block: TypeAlias = Table | Picture | Slider | SurfacePlot | Code
