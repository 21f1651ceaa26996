"""A case's data, as the lines of code that build it in each language.

The Python lines are run, and their results are sent to R. The R lines are shown so that a reader
can copy the case, and a test checks that they build the same values.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pysml import datasets
from pysml.datasets.registry import ENTRIES

# The modules that the Python lines may use, each with its import statement.
LIBRARIES = {
    "np": (np, "import numpy as np"),
    "pd": (pd, "import pandas as pd"),
    "sparse": (sparse, "from scipy import sparse"),
    "datasets": (datasets, "from pysml import datasets"),
}


VARIABLE_NAMES = ("train", "test", "x", "y", "new")


Variables = dict[str, Any]


@dataclass(frozen=True)
class CaseData:
    """Steps that transform the frame `d`, until a split defines `train`, `test` and `new`.

    `new` is the input for predictions: `test` itself, or its predictors as a matrix.
    """

    name: str = ""
    r: tuple[str, ...] = ()
    python: tuple[str, ...] = ()
    response: str | None = None

    def add_step(self, r: str, python: str) -> "CaseData":
        return replace(self, r=(*self.r, r), python=(*self.python, python))

    def build_variables(self) -> dict[str, Any]:
        scope: dict[str, Any] = {name: library for name, (library, _) in LIBRARIES.items()}
        exec("\n".join(self.python), scope)
        return {name: scope[name] for name in VARIABLE_NAMES if name in scope}

    def select_columns(self, *names: str) -> "CaseData":
        return self.add_step(f"d <- d[c({_join_quoted(names)})]", f"d = d[[{_join_quoted(names)}]]")

    def take_every(self, step: int) -> "CaseData":
        return self.add_step(f"d <- d[seq(1, nrow(d), by = {step}), ]", f"d = d.iloc[::{step}]")

    def reverse_rows(self) -> "CaseData":
        return self.add_step("d <- d[nrow(d):1, ]", "d = d.iloc[::-1]")

    def insert_missing(self, column: str, step: int) -> "CaseData":
        return self.add_step(
            f"d${column}[seq(1, nrow(d), by = {step})] <- NA",
            f'd["{column}"] = d["{column}"].mask(np.arange(len(d)) % {step} == 0)',
        )

    def convert_to_text(self, column: str) -> "CaseData":
        return self.add_step(
            f"d${column} <- as.character(d${column})", f'd["{column}"] = d["{column}"].astype(str)'
        )

    def select_two_classes(
        self, response: str, first: str, second: str, rows_per_class: int | None = None
    ) -> "CaseData":
        """Select the rows of two classes, one class after the other."""
        r = [f'd[d${response} == "{level}", ]' for level in (first, second)]
        python = [f'd[d["{response}"].astype(str) == "{level}"]' for level in (first, second)]
        if rows_per_class:
            r, python = (
                [f"head({rows}, {rows_per_class})" for rows in r],
                [f"{rows}[:{rows_per_class}]" for rows in python],
            )
        return self.add_step(
            f"d <- rbind({', '.join(r)})\nd${response} <- droplevels(d${response})",
            f"d = pd.concat([{', '.join(python)}])\n"
            f'd["{response}"] = d["{response}"].cat.remove_unused_categories()',
        )

    def standardize_columns(self) -> "CaseData":
        return self.add_step(
            "d[] <- lapply(d, function(v) if (is.numeric(v)) round(c(scale(v)), 9) else v)",
            'v = d.select_dtypes("number")\nd = d.assign(**((v - v.mean()) / v.std()).round(9))',
        )

    def encode_signs(self) -> "CaseData":
        """Encode `y` as -1 for its first level and 1 for its second."""
        return self.add_step("y <- 2 * as.integer(y) - 3", "y = 2.0 * y.cat.codes - 1")

    def use_all_rows(self) -> "CaseData":
        return self.add_step("train <- d", "train = d")

    def split_rows(self, step: int = 4) -> "CaseData":
        """Hold out every `step`-th row."""
        return self.add_step(
            f"held_out <- seq_len(nrow(d)) %% {step} == 0\n"
            "train <- d[!held_out, ]\nnew <- test <- d[held_out, ]",
            f"held_out = np.arange(1, len(d) + 1) % {step} == 0\n"
            "train = d[~held_out]\nnew = test = d[held_out]",
        )

    def shift_test_rows(self, column: str, offset: float) -> "CaseData":
        """Train on all rows, and test on a copy with `offset` added to `column`."""
        return self.add_step(
            f"train <- d\nnew <- test <- transform(d, {column} = {column} + {offset})",
            f'train = d\nnew = test = d.copy()\ntest["{column}"] += {offset}',
        )

    def to_matrix(self, response: str) -> "CaseData":
        return replace(self, response=response).add_step(
            f'x <- as.matrix(train[names(train) != "{response}"])\ny <- train${response}\n'
            f'new <- as.matrix(test[names(test) != "{response}"])',
            f'x = train.drop(columns="{response}").to_numpy(float)\ny = train["{response}"]\n'
            f'new = test.drop(columns="{response}").to_numpy(float)',
        )

    def to_sparse(self, response: str) -> "CaseData":
        return self.to_matrix(response).add_step(
            "x <- SparseM::as.matrix.csr(x)\nnew <- SparseM::as.matrix.csr(new)",
            "x = sparse.csr_array(x)\nnew = sparse.csr_array(new)",
        )


def use_dataset(name: str, package: str | None = None) -> CaseData:
    """Start from a bundled data set."""
    origin = package or next(entry.package for entry in ENTRIES if entry.name == name)
    option = f', package="{package}"' if package else ""
    return CaseData(name).add_step(
        f'd <- get(data("{name}", package = "{origin}"))', f'd = datasets.load("{name}"{option})'
    )


def use_mixture() -> CaseData:
    """Start from the 200 points of the ESL mixture."""
    return use_dataset("ESL.mixture").add_step(
        "d <- data.frame(x1 = d$x[, 1], x2 = d$x[, 2], y = factor(d$y))",
        'd = pd.DataFrame(d.x, columns=["x1", "x2"]).assign(y=pd.Categorical(d.y.astype(int)))',
    )


def _join_quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)
