"""The labels of tree plots: line wrapping, measurement and stacking."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from .axes_helpers import FOREGROUND_COLOR

BASE_FONT_SIZE = 10.0
LINE_JOINER = " | "
_REFERENCE_FONT_SIZE = 100
# Hinting makes small text up to this much larger than scaled text of the reference size.
_HINTING_FACTOR = 1.06
_BOX_PADDING, _PLAIN_PADDING = 0.3, 0.08
_LINE_SPACING = 1.1
# A line may break after a comma, between columns of numbers, or before a condition's operator.
_PHRASE_BOUNDARY = re.compile(r"(?<=,)|(?<=  )(?! )")
_OPERATOR = re.compile(r"(?<=..)(?:>=|<|=)")
# It breaks at a single space only in a phrase that is longer than this.
_MAX_PHRASE_LENGTH = 20


@dataclass(frozen=True)
class Label:
    """One text of a node.

    Attributes
    ----------
    text : str
        The text, which is never parsed as math.
    color : color, optional
        The text color.
    fill_color, border_color : color, optional
        The colors of the box around the text. Without either, the text only masks the branches.
    is_bold : bool
        Whether the font is bold.
    scale : float
        The font size relative to that of the plot.
    side_texts : tuple of str
        No texts, or the two to the left and right of this label.
    """

    text: str
    color: Any = None
    fill_color: Any = None
    border_color: Any = None
    is_bold: bool = False
    scale: float = 1.0
    side_texts: tuple[str, ...] = ()

    @property
    def padding(self) -> float:
        """The distance from the text to the edge of its box, in units of its font size."""
        has_box = self.fill_color is not None or self.border_color is not None
        return _BOX_PADDING if has_box else _PLAIN_PADDING

    def create_text(self, ax: Any) -> Text:
        """Add the label to `ax`, centered on a position in axes coordinates that is set later."""
        box = {
            "boxstyle": f"round,pad={self.padding}",
            "facecolor": "white" if self.fill_color is None else self.fill_color,
            "edgecolor": "none" if self.border_color is None else self.border_color,
        }
        text: Text = ax.text(
            0.5,
            0.5,
            self.text,
            transform=ax.transAxes,
            ha="center",
            va="center",
            color=FOREGROUND_COLOR if self.color is None else self.color,
            weight="bold" if self.is_bold else "normal",
            linespacing=_LINE_SPACING,
            bbox=box,
            parse_math=False,
            in_layout=False,
        )
        return text

    def measure_box(self) -> tuple[float, float]:
        """Return the width and height of the box around the text, in units of the plot's font."""
        width, height = _measure_text(self.text, self.is_bold, tuple(rcParams["font.family"]))
        return self.scale * (width + 2 * self.padding), self.scale * (height + 2 * self.padding)


@dataclass(frozen=True)
class LabelStack:
    """The labels of one node from top to bottom: above, on and below the start of its branches."""

    above: Sequence[Label] = ()
    center: Label | None = None
    below: Sequence[Label] = ()

    def list_labels(self) -> list[Label]:
        """Return the labels from top to bottom."""
        return [*self.above, *([self.center] if self.center else []), *self.below]

    def reflow_texts(self, line_length: int | None, joins_lines: bool) -> "LabelStack":
        """Return a copy whose texts are wrapped or, with `joins_lines`, on one line if it fits."""

        def reflow(label: Label) -> Label:
            line = label.text.replace("\n", LINE_JOINER)
            is_joined = joins_lines and len(line) <= (line_length or len(line))
            return replace(label, text=line if is_joined else wrap_text(label.text, line_length))

        center = self.center and reflow(self.center)
        return LabelStack(list(map(reflow, self.above)), center, list(map(reflow, self.below)))

    def compute_rectangles(self) -> list[tuple[float, float, float]]:
        """Return the half width, top and bottom of each label."""
        labels = self.list_labels()
        sizes = [label.measure_box() for label in labels]
        top = -sum(height for _, height in sizes[: len(self.above)])
        if self.center:
            top -= sizes[len(self.above)][1] / 2
        rectangles = []
        for label, (width, height) in zip(labels, sizes, strict=True):
            side_width = max((measure_side_text(text) for text in label.side_texts), default=0)
            rectangles.append((width / 2 + side_width, top, top + height))
            top += height
        return rectangles


def create_side_label(text: str) -> Label:
    """Return the label for one of `Label.side_texts`."""
    return Label(text, border_color=FOREGROUND_COLOR, scale=0.7)


def measure_side_text(text: str) -> float:
    """Return the width that one of `Label.side_texts` takes, including its margins."""
    return create_side_label(text).measure_box()[0] + 0.8


def wrap_text(text: str, line_length: int | None) -> str:
    """Break the lines of `text` that exceed `line_length` characters."""
    if line_length is None or len(text) <= line_length:
        return text
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for phrase in _split_phrases(paragraph, max(line_length, _MAX_PHRASE_LENGTH)):
            if lines[-1].strip() and len(lines[-1] + phrase.rstrip()) > line_length:
                lines[-1] = lines[-1].rstrip()
                lines.append("")
            lines[-1] += phrase
    return "\n".join(lines)


def _split_phrases(line: str, max_length: int) -> Iterator[str]:
    """Yield the parts of `line` that stay together, with their trailing spaces."""
    operator = _OPERATOR.search(line)
    index = operator.start() if operator else 0
    for part in (line[:index], line[index:]):
        for phrase in filter(None, _PHRASE_BOUNDARY.split(part)):
            yield from re.findall(r" *[^ ]+ *", phrase) if len(phrase) > max_length else [phrase]


@lru_cache(maxsize=1)
def _create_measuring_context() -> tuple[Figure, RendererAgg]:
    return Figure(dpi=72), RendererAgg(1, 1, 72)  # type: ignore[no-untyped-call]


@lru_cache(maxsize=65536)
def _measure_text(text: str, is_bold: bool, families: tuple[str, ...]) -> tuple[float, float]:
    """Return the width and height of `text` in units of the font size."""
    font = FontProperties(
        family=list(families), weight="bold" if is_bold else "normal", size=_REFERENCE_FONT_SIZE
    )
    figure, renderer = _create_measuring_context()
    artist = Text(text=text, fontproperties=font, linespacing=_LINE_SPACING, parse_math=False)
    artist.set_figure(figure)
    width, height = artist.get_window_extent(renderer).size
    factor = _HINTING_FACTOR / _REFERENCE_FONT_SIZE
    return factor * width, factor * height
