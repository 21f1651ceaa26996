"""The diagram and the box style that the arguments of `prp` describe."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core import input_validation
from ...tree.diagram import TreeDiagram
from ..graphics._coercion import flatten_values
from ..graphics._colors import to_rgba
from ..rpart._node_table import NodeTable
from ._formatting import resolve_digits
from ._node_labels import CAPTION_SEPARATOR, NodeFormat, format_node_labels, parse_extra
from ._split_labels import PredictorFormat, SplitFormat

if TYPE_CHECKING:
    from ...plots.trees import BoxStyle

_TYPES_WITH_INNER_BOXES = (1, 2, 4)
_FIRST_TYPE_WITH_BRANCH_LABELS = 3
_VARIABLE_NAME_TYPE = 5


class DiagramBuilder:
    """The labels of `nodes` for the `options` of `prp`. The constructor validates the options."""

    def __init__(self, nodes: NodeTable, options: dict[str, Any]) -> None:
        self._nodes, self._options = nodes, options
        self._type = input_validation.validate_integer("type", options["type"], 0, 5)
        self._predictors = PredictorFormat(
            nodes, nodes.split_variables, options["varlen"], options["faclen"], options["roundint"]
        )
        digits = resolve_digits(options["digits"])
        self._split_format = SplitFormat(
            self._predictors,
            digits,
            self._get_flag("clip_facs"),
            *(str(options[name]) for name in ("facsep", "eq", "lt", "ge")),
        )
        node_format = NodeFormat(
            *parse_extra(options["extra"], nodes),
            digits,
            self._predictors.varlen,
            self._get_flag("under"),
            input_validation.validate_integer("under_percent", options["under_percent"], 0, 2),
            None if options["xsep"] is None else str(options["xsep"]),
        )
        self._node_texts = self._select_node_texts(format_node_labels(nodes, node_format))
        # The children of each node from left to right.
        self._sides = [1, 0] if self._get_flag("xflip") else [0, 1]

    def _get_flag(self, name: str) -> bool:
        return input_validation.validate_boolean(name, self._options[name])

    def _recycle_option(self, name: str, fallback: Any = None) -> Any:
        """Return one value of the option `name` per node, or of `fallback` if it is None."""
        value = fallback if self._options[name] is None else self._options[name]
        return np.resize(flatten_values(value), len(self._nodes.numbers))

    def _select_node_texts(self, labels: list[str]) -> list[tuple[str, str, str]]:
        """Return for each node the text in its box, the separator, and the text under the box."""
        prefixes, suffixes = map(self._recycle_option, ("prefix", "suffix"))
        texts = [f"{a}{label}{b}" for a, label, b in zip(prefixes, labels, suffixes, strict=True)]
        for node, split in self._nodes.splits.items():
            if self._type == _VARIABLE_NAME_TYPE:
                texts[node] = self._predictors.names[split.variable]
            elif self._type not in _TYPES_WITH_INNER_BOXES:
                texts[node] = ""
        return [text.partition(CAPTION_SEPARATOR) for text in texts]

    def _format_conditions(self, side: int, is_clipped: Any, option_prefix: str = "") -> list[str]:
        """Return the condition of each node's branch on `side`, or "" for a leaf."""
        prefixes, suffixes = (
            self._recycle_option(option_prefix + name, self._options[name])
            for name in ("split_prefix", "split_suffix")
        )
        labels = [""] * len(self._nodes.numbers)
        is_clipped = np.resize(is_clipped, len(labels))
        for node, split in self._nodes.splits.items():
            condition = self._split_format.format_condition(split, side, is_clipped[node])
            labels[node] = f"{prefixes[node]}{condition}{suffixes[node]}".strip(" ")
        return labels

    def _format_branch_labels(self) -> list[str]:
        """Return the condition that leads to each node."""
        has_names_in_boxes = self._type == _VARIABLE_NAME_TYPE
        clip_left = self._recycle_option("clip_left_labs", has_names_in_boxes)
        left = self._format_conditions(self._sides[0], clip_left)
        right = self._format_conditions(self._sides[1], self._options["clip_right_labs"], "right_")
        labels = [""] * len(left)
        for node in self._nodes.splits:
            left_child, right_child = self._nodes.children[node, self._sides]
            labels[left_child], labels[right_child] = left[node], right[node]
        return labels

    def _format_tags(self) -> list[str]:
        columns = [[f"[{index + 1}]" for index in range(len(self._nodes.numbers))]]
        columns = columns * self._get_flag("ni")
        columns += [list(map(str, self._nodes.numbers))] * self._get_flag("nn")
        return [" ".join(row) for row in zip(*columns, strict=True)]

    def build_diagram(self) -> TreeDiagram:
        nodes = self._nodes
        if self._type < _FIRST_TYPE_WITH_BRANCH_LABELS:
            split_labels = self._format_conditions(self._sides[not self._get_flag("left")], False)
        else:
            split_labels = [""] * len(nodes.numbers)
        min_branch = input_validation.validate_float("minbranch", self._options["minbranch"])
        return TreeDiagram(
            nodes.children[:, self._sides],
            split_labels,
            [box_text for box_text, _, _ in self._node_texts],
            None if self._get_flag("uniform") else nodes.compute_heights(min_branch),
        )

    def build_style(self, fill_colors: Sequence[Any]) -> "BoxStyle":
        from ...plots.trees import BoxStyle

        options, align_leaves = self._options, self._get_flag("fallen_leaves")
        answer_level = input_validation.validate_integer("yesno", options["yesno"], 0, 2)
        answers = (str(options["yes_text"]), str(options["no_text"]))
        scales = [
            input_validation.validate_float(name, options[name], exclusive_minimum=0)
            for name in ("cex", "tweak")
            if options[name] is not None
        ]
        branch = (1 if align_leaves else 0.2) if options["branch"] is None else options["branch"]
        has_branch_labels = self._type >= _FIRST_TYPE_WITH_BRANCH_LABELS
        color_names = {"text_color": "col", "split_color": "split_col"}
        color_names |= {"border_color": "border_col", "branch_color": "branch_col"}
        colors: dict[str, Any] = {
            field: tuple(to_rgba(options[name])[0])
            for field, name in color_names.items()
            if options.get(name) is not None
        }
        return BoxStyle(
            split_position="above" if self._type == 1 else "below",
            fill_colors=fill_colors,
            branch_labels=self._format_branch_labels() if has_branch_labels else None,
            captions=[caption for _, _, caption in self._node_texts],
            tags=self._format_tags() or None,
            answers=answers[:: 1 if self._get_flag("left") else -1] if answer_level else (),
            repeat_answers=answer_level == 2,
            align_leaves=align_leaves,
            branch=input_validation.validate_float("branch", branch),
            font_scale=float(np.prod(scales)),
            **colors,
        )
