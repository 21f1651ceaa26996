"""Text in a panel and its margins, titles, and additional axes."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ._axes import draw_titles
from ._coercion import (
    flatten_values,
    format_labels,
    format_text,
    is_formula,
    recycle_vectors,
    resolve_coordinates,
    to_vector,
)
from ._device import get_current_axes, get_device
from ._model_dispatch import label_model
from ._style import Style

# In the order of R's codes 1 to 4 for `side` and `pos`.
_SIDE_NAMES = ("bottom", "left", "top", "right")
_OUTWARD_DIRECTIONS = ((0, -1), (-1, 0), (0, 1), (1, 0))
_POINTS_PER_LINE = 12
_PER_LABEL_PARAMETERS = ("col", "cex", "font", "pos")
_IGNORED_AXIS_ARGUMENTS = ("lwd_ticks", "col_ticks", "hadj", "padj", "gap_axis")


def _round_alignment(horizontal: float, vertical: float) -> dict[str, Any]:
    """Round R's alignment fractions in [0, 1] to matplotlib's three alignments per direction."""
    column, row = (int(np.clip(round(2 * fraction), 0, 2)) for fraction in (horizontal, vertical))
    return {"ha": ("left", "center", "right")[column], "va": ("bottom", "center", "top")[row]}


def text(
    x: Any,
    y: Any = None,
    labels: Any = None,
    adj: Any = None,
    pos: Any = None,
    offset: float = 0.5,
    vfont: Any = None,
    cex: Any = 1,
    col: Any = None,
    font: Any = None,
    *,
    data: Any = None,
    **pars: Any,
) -> None:
    """Add text labels at points of the current plot, or label a plotted tree.

    Parameters
    ----------
    x : array-like, str or model
        The x coordinates, any other specification of points that `points` accepts, or a tree.
    y : array-like, optional
        The y coordinates; `x` and `y` are recycled to the longer. If `labels` is omitted and `y`
        holds strings or `x` is a matrix, `y` is taken as the labels.
    labels : array-like, optional
        The labels, recycled with the points. The default is 1, 2, and so on.
    adj : float or array-like of shape (2,), optional
        The horizontal and vertical alignment: 0 for left or bottom, 0.5 for centered (the
        default), and 1 for right or top.
    pos : {1, 2, 3, 4} or array-like, optional
        Whether each label is below, left of, above or right of its point. It overrides `adj`.
    offset : float, default=0.5
        The distance from the point in lines of text, if `pos` is set.
    vfont : object, optional
        Ignored; accepted for compatibility with R.
    cex : float or array-like, default=1
        The size multiplier of each label.
    col : color or array-like, optional
        The color of each label.
    font : {1, 2, 3, 4} or array-like, optional
        Plain, bold, italic or bold italic type.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    **pars
        Other graphical parameters, such as `srt` and `xpd` (see `par`), and the arguments of a
        tree's `text` method, such as `pretty`.
    """
    if callable(getattr(type(x), "text", None)):
        options = {"cex": cex, "col": col, "font": font, "label": labels}
        label_model(x, () if y is None else (y,), options | pars)
        return
    style, ax = Style.from_call("text", locals()), get_current_axes()
    if (
        labels is None
        and y is not None
        and (np.ndim(x) == 2 or flatten_values(y).dtype.kind in "OU")
    ):
        y, labels = None, y
    if y is not None and not is_formula(x):
        x, y = recycle_vectors(x=x, y=y)
    else:
        x, y = resolve_coordinates(x, y, style.arguments)[:2]
    strings = format_labels(np.arange(1, len(x) + 1) if labels is None else labels)
    alignment = np.append(to_vector("adj", style["adj"]), 0.5)[:2]
    for index in range(max(len(x), len(strings)) if len(x) and strings else 0):
        label_style = style.select_element(index, _PER_LABEL_PARAMETERS)
        point = (x[index % len(x)], y[index % len(y)])
        if not np.isfinite(point).all():
            continue
        direction, options = np.zeros(2), label_style.get_font_options()
        if pos is not None:
            side = input_validation.validate_integer("pos", label_style["pos"], 1, 4)
            direction = np.array(_OUTWARD_DIRECTIONS[side - 1])
            alignment = (1 - direction) / 2
        options |= label_style.artist_options | _round_alignment(*alignment)
        ax.annotate(
            strings[index % len(strings)],
            point,
            direction * offset * _POINTS_PER_LINE,
            textcoords="offset points",
            annotation_clip=False,
            rotation=style["srt"],
            rotation_mode="anchor",
            **options,
        )


def title(
    main: Any = None,
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    line: Any = None,
    outer: bool = False,
    **pars: Any,
) -> None:
    """Add titles and axis labels to the current plot or page.

    Parameters
    ----------
    main, sub : str, optional
        The title above the plot and the subtitle below it.
    xlab, ylab : str, optional
        The axis labels.
    line : float, optional
        Ignored; accepted for compatibility with R.
    outer : bool, default=False
        Whether to label the page instead of the current panel.
    **pars
        Graphical parameters, such as `cex_main` and `col_lab`. See `par`.
    """
    style, ax = Style.from_call("title", locals()), get_device().get_axes()
    if not outer:
        draw_titles(ax, style)
        return
    titles = ((1, sub, "_sub"), (1, xlab, "_lab"), (2, ylab, "_lab"), (3, main, "_main"))
    for side, label, suffix in titles:
        if label is not None:
            _draw_page_label(ax.figure, side, format_text(label), style.get_font_options(suffix))


def _draw_page_label(figure: Any, side: int, label: str, font_options: dict[str, Any]) -> None:
    if side == 4:
        figure.text(1, 0.5, label, rotation=90, ha="right", va="center", **font_options)
    else:
        (figure.supxlabel, figure.supylabel, figure.suptitle)[side - 1](label, **font_options)


def mtext(
    text: Any,
    side: int = 3,
    line: Any = 0,
    outer: bool = False,
    at: Any = None,
    adj: Any = None,
    padj: Any = None,
    cex: Any = None,
    col: Any = None,
    font: Any = None,
    **pars: Any,
) -> None:
    """Add text to a margin of the current plot or page.

    Parameters
    ----------
    text : str or array-like
        The labels. `line`, `at`, `adj`, `cex`, `col` and `font` are recycled over them.
    side : {1, 2, 3, 4}, default=3
        The bottom, left, top or right margin.
    line : float or array-like, default=0
        The distance from the panel, in lines of text.
    outer : bool, default=False
        Whether to center the text in the margin of the page, ignoring `line`, `at` and `adj`.
    at : float or array-like, optional
        The location along the side, in data coordinates.
    adj : float or array-like, optional
        The alignment along the side, from 0 (left or bottom) to 1 (right or top). Without `at`
        it is also the location. The default is centered.
    padj : float, optional
        Ignored; accepted for compatibility with R.
    cex : float or array-like, optional
        The size multiplier.
    col : color or array-like, optional
        The text color.
    font : {1, 2, 3, 4} or array-like, optional
        Plain, bold, italic or bold italic type.
    **pars
        Other graphical parameters. See `par`.
    """
    style, side = (
        Style.from_call("mtext", locals()),
        input_validation.validate_integer("side", side, 1, 4),
    )
    if outer:
        figure = get_device().get_axes().figure
        _draw_page_label(figure, side, format_text(text), style.get_font_options())
        return
    ax, is_horizontal, edge_fraction = get_current_axes(), side % 2 == 1, float(side > 2)
    # This slice reorders a (parallel, perpendicular) pair to (x, y).
    xy_order = slice(None, None, 1 if is_horizontal else -1)
    for index, label in enumerate(format_labels(text)):
        label_style = style.select_element(index, (*_PER_LABEL_PARAMETERS, "at", "adj", "line"))
        location = label_style["adj" if at is None else "at"]
        coordinate_system = "axes fraction" if at is None else "data"
        distance = (label_style["line"] + 0.3) * _POINTS_PER_LINE
        ax.annotate(
            label,
            (location, edge_fraction)[xy_order],
            np.multiply(_OUTWARD_DIRECTIONS[side - 1], distance),
            xycoords=(coordinate_system, "axes fraction")[xy_order],
            textcoords="offset points",
            rotation=0 if is_horizontal else 90,
            **_round_alignment(*[label_style["adj"], 1 - edge_fraction][xy_order]),
            **label_style.get_font_options(),
        )


def axis(
    side: int,
    at: Any = None,
    labels: Any = True,
    tick: bool = True,
    line: Any = None,
    pos: Any = None,
    outer: bool = False,
    **pars: Any,
) -> None:
    """Add an axis to the current plot.

    Existing axes remain. To replace one, draw the plot with `xaxt="n"` or `yaxt="n"`.

    Parameters
    ----------
    side : {1, 2, 3, 4}
        The bottom, left, top or right side.
    at : array-like, optional
        The tick locations. By default matplotlib chooses them.
    labels : bool or array-like, default=True
        Whether to label the ticks with their values, or the label for each element of `at`.
    tick : bool, default=True
        Whether to draw the axis line and the tick marks.
    line : float, optional
        The distance from the panel, in lines of text.
    pos : float, optional
        The coordinate at which the axis crosses the other axis. It overrides `line`.
    outer : bool, default=False
        Ignored; accepted for compatibility with R.
    **pars
        Graphical parameters, such as `col`, `col_axis`, `cex_axis` and `las`. See `par`.
    """
    style, ax = Style.from_call("axis", locals(), _IGNORED_AXIS_ARGUMENTS), get_current_axes()
    side = input_validation.validate_integer("side", side, 1, 4)
    axis_name, side_name = "x" if side % 2 else "y", _SIDE_NAMES[side - 1]
    secondary_axis = getattr(ax, f"secondary_{axis_name}axis")(side_name)
    spine = secondary_axis.spines[side_name]
    if pos is not None:
        spine.set_position(("outward", _compute_outward_offset(ax, side, pos)))
    elif line is not None:
        spine.set_position(("outward", line * _POINTS_PER_LINE))
    has_custom_labels = not isinstance(labels, (bool, np.bool_))
    if at is not None:
        locations = to_vector("at", at)
        strings = np.resize(format_labels(labels), len(locations)) if has_custom_labels else None
        secondary_axis.set_ticks(locations, strings)
    font, color = style.get_font_options("_axis"), style.get_line_options()["color"]
    secondary_axis.tick_params(
        labelsize=font["size"],
        labelcolor=font["color"],
        labelrotation=90 * (axis_name == "x" and style["las"] in (2, 3)),
        color=color,
        **{side_name: bool(tick), f"label{side_name}": has_custom_labels or bool(labels)},
    )
    spine.set(visible=bool(tick), color=color)
    if side <= 2 and not len(getattr(ax, f"get_{axis_name}ticks")()):
        # The padding keeps the axis label from overlapping the new tick labels.
        getattr(ax, f"{axis_name}axis").labelpad = 22 if axis_name == "x" else 32


def _compute_outward_offset(ax: Any, side: int, coordinate: float) -> float:
    """Return the outward distance, in points, from `side` to a `coordinate` of the other axis."""
    ax.figure.draw_without_rendering()  # The transforms are valid only after the layout has run.
    dimension = side % 2
    edge_pixel = ax.bbox.get_points()[int(side > 2), dimension]
    pixel_offset = ax.transData.transform((coordinate, coordinate))[dimension] - edge_pixel
    return float(pixel_offset * _OUTWARD_DIRECTIONS[side - 1][dimension] * 72 / ax.figure.dpi)
