"""A generated case, in parts that shrinking can remove one by one."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from pysml._core.types import Ints

from ..core.case import Variables

RESPONSE = "y"
ARGUMENTS_MARKER = "..."
Form = Literal["formula", "frame", "matrix", "vectors"]


@dataclass(frozen=True)
class GeneratedCase:
    """A call and its data. Formula terms and arguments are R code.

    `group` is the case's row in the summary. `row_arguments` has a value for each training row for
    arguments such as `weights` and `subset`. Unless `form` is "formula", the call takes the
    predictors as `x` and the response as `y`.
    """

    group: str
    package: str
    function: str
    train: pd.DataFrame
    new: pd.DataFrame
    form: Form = "formula"
    response: str = RESPONSE
    terms: tuple[str, ...] = (".",)
    arguments: dict[str, str] = field(default_factory=dict)
    row_arguments: pd.DataFrame = field(default_factory=pd.DataFrame)
    seed: int = 1
    # The number of uniform draws between seeding and the call.
    skipped_draw_count: int = 0
    # The function that `tune` fits.
    tuned_function: str = "svm"
    # R code that replaces the standard call. `arguments` follow a comma at its ARGUMENTS_MARKER.
    template: str = ""

    def format_call(self) -> str:
        if self.template:
            arguments = "".join(f", {name} = {code}" for name, code in self.arguments.items())
            return self.template.replace(f", {ARGUMENTS_MARKER}", arguments)
        if self.form == "formula":
            formula = f"{self.response} ~ {' + '.join(self.terms)}".strip()
            parts = [formula, "data = train"]
        elif self.function == "tune":
            parts = ["train.x = x", "train.y = y"]
        else:
            parts = ["x = x", "y = y"] if self.response else ["x = x"]
        parts += [f"{name} = {name}" for name in self.row_arguments]
        parts += [f"{name} = {code}" for name, code in self.arguments.items()]
        method = [self.tuned_function] if self.function == "tune" else []
        return f"{self.function}({', '.join(method + parts)})"

    def build_variables(self) -> Variables:
        variables: Variables = {
            name: values.to_numpy() for name, values in self.row_arguments.items()
        }
        if "subset" in variables:
            variables["subset"] = np.flatnonzero(variables["subset"]) + 1
        if self.form == "formula":
            return variables | {"train": self.train, "new": self.new}
        x, new = (rows.drop(columns=RESPONSE, errors="ignore") for rows in (self.train, self.new))
        if self.form != "frame":
            x, new = x.to_numpy(float), new.to_numpy(float)
        if self.form == "vectors":
            x, new = x[:, 0], new[:, 0]
        return (
            variables
            | {"x": x, "new": new}
            | ({"y": self.train[RESPONSE]} if self.response else {})
        )

    def select_rows(self, rows: Ints) -> "GeneratedCase":
        row_arguments = (
            self.row_arguments.iloc[rows] if len(self.row_arguments.columns) else self.row_arguments
        )
        return replace(self, train=self.train.iloc[rows], row_arguments=row_arguments)

    def drop_column(self, name: str) -> "GeneratedCase":
        return replace(
            self,
            train=self.train.drop(columns=name),
            new=self.new.drop(columns=name),
            terms=tuple(term for term in self.terms if not compile_name_pattern(name).search(term)),
        )


def quote_name(name: str) -> str:
    """Return `name` as it is written in a formula."""
    is_syntactic = re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and name not in ("if", "in", "NA")
    return name if is_syntactic else f"`{name}`"


def compile_name_pattern(name: str) -> re.Pattern[str]:
    """Return a pattern that matches the column `name` in a term, but not a function name."""
    return re.compile(rf"(?<![\w.]){re.escape(quote_name(name))}(?![\w.(])")
