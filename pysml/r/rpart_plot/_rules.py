"""`rpart_rules`: the leaves of a model as a table of rules."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..._core import input_validation
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import PrintedFrame
from ..rpart._inspection import validate_tree
from ..rpart._node_table import NodeTable
from ._formatting import resolve_digits
from ._node_labels import format_percentages, parse_extra
from ._rule_columns import RuleFormat, arrange_columns
from ._rule_conditions import collect_rules, order_variables
from ._rule_outcomes import Outcomes, format_outcomes
from ._split_labels import PredictorFormat

_TALL_INDENT = 4


@reject_unknown_arguments
def rpart_rules(
    x: Any,
    style: str = "wide",
    cover: bool = False,
    nn: bool = False,
    roundint: bool = True,
    clip_facs: bool = False,
    varorder: Any = None,
    *,
    extra: int | str = "auto",
    digits: int = 2,
    varlen: int = 0,
    faclen: int = 0,
    facsep: str = " or ",
    eq: str = " is ",
    lt: str = " <  ",
    ge: str = " >= ",
    and_: str = " & ",
    when: str = " when ",
    null_model: str = "null model",
    response_name: str | None = None,
    intersect_levels: bool = True,
    shift_cut_points: bool = False,
) -> pd.DataFrame:
    """Describe each leaf of an rpart model as a rule.

    Parameters
    ----------
    x : RPart
        The fitted model.
    style : {"wide", "tall", "tallw"}, default="wide"
        How the result prints: a line per rule, or a line per condition with a small or large
        indent.
    cover : bool, default=False
        Whether to add each leaf's share of the total weight.
    nn : bool, default=False
        Whether to add the node numbers.
    roundint : bool, default=True
        Whether to round up the cut points of predictors whose training values are all integers.
    clip_facs : bool, default=False
        Whether a condition on a factor omits the predictor's name.
    varorder : str or sequence of str, optional
        The predictors that come first, or their unique prefixes. The others are in descending
        order of the number of rules that have them.
    extra : int or "auto", default="auto"
        The probabilities to show for a classification tree: 4 to 11, as in `rpart_plot`. The
        default is that of the second of two classes, or those of all classes.
    digits : int, default=2
        The significant digits of fitted values and cut points.
    varlen, faclen : int, default=0
        The lengths of predictor names and of factor levels, as in `rpart_plot`.
    facsep : str, default=" or "
        The text between factor levels.
    eq : str, default=" is "
        The operator for equal.
    lt : str, default=" <  "
        The operator for less than.
    ge : str, default=" >= "
        The operator for greater than or equal.
    and_ : str, default=" & "
        The text between conditions.
    when : str, default=" when "
        The text before the first condition.
    null_model : str, default="null model"
        The condition of a tree without splits.
    response_name : str, optional
        The name of the column of fitted values. The default is the model's response.
    intersect_levels : bool, default=True
        Whether a rule lists only the levels that pass every split on an ordered factor. False
        reproduces R, which lists those of the last split, so that rules can overlap.
    shift_cut_points : bool, default=False
        True reproduces R, which adds ``10 ** -(digits + 8)`` to each cut point, and so prints
        ``x >= 1e-10`` for ``x >= 0``.

    Returns
    -------
    pandas.DataFrame
        One row of strings per leaf, indexed by node number and sorted by fitted value. As in R,
        the columns of the conditions have empty names. It prints as R's text.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import rpart, rpart_plot
    >>> fit = rpart.rpart("Hwt ~ Bwt", data=datasets.load("cats"), maxdepth=1)
    >>> rpart_plot.rpart_rules(fit, style="tall", digits=3)
    Hwt is  9.43 when
        Bwt < 2.95
    <BLANKLINE>
    Hwt is 13.11 when
        Bwt >= 2.95
    """
    model = validate_tree(x)
    style = input_validation.match_option("style", style, ("wide", "tall", "tallw"))
    nodes, digits = NodeTable.from_model(model), abs(resolve_digits(digits))
    # As in R, competing and surrogate splits affect the shortened names and the order of ties.
    variables = [] if (splits := model.splits) is None else list(splits.index.unique())
    predictors = PredictorFormat(nodes, variables, varlen, faclen, roundint)
    rule_by_leaf = collect_rules(nodes, predictors, intersect_levels)
    outcomes = format_outcomes(nodes, list(rule_by_leaf), parse_extra(extra, nodes)[0], digits)
    rules = [rule_by_leaf[leaf] for leaf in outcomes.leaves]

    eq, lt, ge, and_, when = map(_trim_one_space, (eq, lt, ge, and_, when))
    clip_facs = input_validation.validate_boolean("clip_facs", clip_facs)
    rule_format = RuleFormat(predictors, digits, clip_facs, facsep, eq, lt, ge, shift_cut_points)
    first = [varorder] if isinstance(varorder, str) else list(() if varorder is None else varorder)
    cells = [
        rule_format.format_variable(v, rules) for v in order_variables(variables, rules, first)
    ]

    numbers = [str(number) for number in nodes.numbers[outcomes.leaves]]
    percentages = format_percentages(nodes, 0)
    shares = [percentages[leaf] for leaf in outcomes.leaves]
    response = nodes.response_name if response_name is None else response_name
    keyword = when if nodes.splits else null_model
    has_cover = input_validation.validate_boolean("cover", cover)
    has_numbers = input_validation.validate_boolean("nn", nn)
    columns: list[tuple[str, Sequence[str]]] = [
        *[("nn", numbers)] * has_numbers,
        (response, outcomes.values),
        *[(outcomes.header, outcomes.probabilities)] * bool(outcomes.header),
        *[("", [keyword] * len(rules))] * bool(keyword),
        *(("", column) for column in arrange_columns(cells, and_)),
        *[("  cover", [share.rjust(max(map(len, shares))) for share in shares])] * has_cover,
    ]
    if style == "wide":
        text = _format_wide_text(columns)
    else:
        endings = [f"with cover {share} " * has_cover + keyword for share in shares]
        conditions = [[row for row in rows if row] for rows in zip(*cells, strict=True)] or [[]]
        tags = [f"[{number}] " * has_numbers for number in numbers]
        text = _format_tall_text(outcomes, f"{response} {eq} ", tags, endings, conditions, style)
    frame = pd.DataFrame([column for _, column in columns], [name for name, _ in columns], numbers)
    return PrintedFrame.from_frame(frame.T, text)


def _trim_one_space(text: str) -> str:
    """Remove the space on each side that the table puts between its columns anyway."""
    return str(text).removeprefix(" ").removesuffix(" ")


def _format_wide_text(columns: list[tuple[str, Sequence[str]]]) -> str:
    padded_columns = []
    for name, cells in columns:
        width = max(map(len, [name, *cells])) + 1
        padded_columns.append([cell.rjust(width) for cell in (name, *cells)])
    return "".join("".join(row) + "\n" for row in zip(*padded_columns, strict=True))


def _format_tall_text(
    outcomes: Outcomes,
    subject: str,
    tags: list[str],
    endings: list[str],
    conditions: list[list[Any]],
    style: str,
) -> str:
    """Format a paragraph per rule: a heading, then a line for each of its `conditions`."""
    tag_width, value_width = max(map(len, tags)), max(map(len, outcomes.values))
    if outcomes.header:
        pairs = zip(outcomes.values, outcomes.probabilities, strict=True)
        values = [f"{name:<{value_width}} {probabilities}" for name, probabilities in pairs]
        header = " " * (tag_width + len(subject) + value_width + 2) + outcomes.header + "\n"
    else:
        values, header = [value.rjust(value_width) for value in outcomes.values], ""
    wide_indent = len(subject) + len(values[0]) + 1
    indent = " " * (tag_width + (wide_indent if style == "tallw" else _TALL_INDENT))
    paragraphs = [
        f"{tag:<{tag_width}}{subject}{value} {ending}\n"
        + "".join(indent + " ".join(filter(None, map(str.strip, row))) + "\n" for row in rows)
        for tag, value, ending, rows in zip(tags, values, endings, conditions, strict=True)
    ]
    return header + "\n".join(paragraphs)
