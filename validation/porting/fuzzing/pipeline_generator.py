"""Random programs of dplyr pipelines, made by filling the holes of templates.

`@kind` is any expression of that kind, `#kind` an existing column and `?kind` a new one. A step
that fails in R, for example because an earlier one removed its column, costs only its statement.
"""

import re
from dataclasses import dataclass, field
from random import Random

from .generator import DATA_FILE
from .pipeline_grammar import EXPRESSIONS, PREPARATIONS, REPLACING_STEPS, STEPS
from .reshaping_grammar import CONSUMING_STEPS, READR_PREPARATION, RESHAPING_STEPS

PIPELINE_COUNT = 3
_STEP_COUNTS = (1, 5)
_HOLE = re.compile(r"([@#?])([a-z]+)")
_LEAF_PROBABILITY = 0.5
_MAX_DEPTH = 2
# The columns of `data_sets`, of which the last ones have few values and suit groups.
_KINDS = {
    "x": "number",
    "y": "number",
    "z": "number",
    "s": "label",
    "k": "number",
    "g": "label",
    "b": "logical",
}
_KEY_NAMES = ("k", "g", "b")


@dataclass
class _Pipeline:
    """`kinds` has the columns that probably exist, and `keys` those that group the rows."""

    random: Random
    kinds: dict[str, str]
    keys: list[str] = field(default_factory=list)
    used_names: list[str] = field(default_factory=list)

    def generate_step(self) -> str:
        templates, weights = zip(*STEPS, *RESHAPING_STEPS, strict=True)
        template = self.random.choice(self.random.choices(templates, weights)[0])
        self.used_names, old_names = [], set(self.kinds)
        step = self._fill_template(template, _MAX_DEPTH)
        new_names = [name for name in self.kinds if name not in old_names]
        if step.startswith("group_by"):
            self.keys = new_names or self.used_names
        elif step.startswith(CONSUMING_STEPS):
            self.kinds = {n: kind for n, kind in self.kinds.items() if n not in self.used_names}
        elif step.startswith(REPLACING_STEPS):
            kept = {*self.keys, *new_names, *(self.used_names if step.startswith("count") else ())}
            self.kinds = {name: kind for name, kind in self.kinds.items() if name in kept}
            self.kinds |= {"n": "number"} if step.startswith(("count", "tally")) else {}
        elif step.startswith(("rename", "select(-")) or step.endswith("= NULL)"):
            self.kinds.pop(self.used_names[0], None)
        return step

    def _fill_template(self, template: str, depth: int) -> str:
        pending: dict[str, str] = {}

        def fill_hole(hole: re.Match[str]) -> str:
            sigil, kind = hole.groups()
            if sigil == "#":
                self.used_names.append(self._choose_column(kind))
                return self.used_names[-1]
            if sigil == "?":
                self.kinds |= pending  # A later expression of the step may use the column.
                pending[name := f"{kind[:3]}{self.random.randrange(100)}"] = kind
                return name
            leaves, compounds = EXPRESSIONS[kind]
            is_leaf = not (depth and compounds) or self.random.random() < _LEAF_PROBABILITY
            return self._fill_template(
                self.random.choice(leaves if is_leaf else compounds), depth - 1
            )

        code = _HOLE.sub(fill_hole, template)
        self.kinds |= pending
        return code

    def _choose_column(self, kind: str) -> str:
        names = [name for name, own_kind in self.kinds.items() if own_kind == kind]
        if kind == "key":
            names = [
                name for name, own in self.kinds.items() if name in _KEY_NAMES or own != "number"
            ]
        return self.random.choice(names or list(self.kinds) or ["n"])


def generate_pipelines(random: Random) -> list[str]:
    """Return the statements of a program with `PIPELINE_COUNT` pipelines on `DATA_FILE`."""
    options = ", stringsAsFactors = TRUE" * (random.random() < 0.3)
    statements = [
        "suppressMessages(library(dplyr))",
        "suppressMessages(library(tidyr))",
        f'd <- read.csv("{DATA_FILE}"{options})',
        "threshold <- 2",
        *filter(None, [random.choice((*PREPARATIONS, READR_PREPARATION))]),
    ]
    source, pipeline = "d", _Pipeline(random, dict(_KINDS))
    for number in range(1, PIPELINE_COUNT + 1):
        if source == "d" or random.random() < 0.7:
            source, pipeline = "d", _Pipeline(random, dict(_KINDS))
        steps = [pipeline.generate_step() for _ in range(random.randint(*_STEP_COUNTS))]
        statements.append(
            f"result{number} <- {random.choice((' %>% ', ' |> ')).join([source, *steps])}"
        )
        source = f"result{number}"
        statements += [f"class{number} <- class({source})"] * (random.random() < 0.3)
    return statements
