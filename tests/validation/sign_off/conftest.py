import json
import warnings
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pysml_validation.bridge import RSession
from pysml_validation.cli import compare

RESET = """rm(list = ls(user_tables), envir = user_tables)
           attached <- intersect(search(), c("package:gam", "package:mgcv"))
           for (name in attached) detach(name, character.only = TRUE)"""


@dataclass
class Outcome:
    """The exit status, the output and the results.json of one command."""

    exit_code: int
    output: str

    @property
    def document(self):
        return json.loads(Path("out", "results.json").read_text())

    @property
    def case(self):
        return self.document["cases"][0]

    def get_rows(self, title):
        return next(block["rows"] for block in self.document["sign_off"] if block["title"] == title)

    def list_failed_quantities(self):
        return [row["name"] for row in self.case["quantities"] if not row["passed"]]

    def run_pasted_code(self):
        (code,) = (block["text"] for block in self.document["sign_off"] if block["type"] == "Code")
        scope = {}
        with warnings.catch_warnings(action="ignore"):
            exec(code, scope)
        return scope


@pytest.fixture(scope="package")
def shared_session():
    with RSession() as session:
        yield session


@pytest.fixture
def run_r(shared_session, tmp_path):
    """Run R code in the test's directory."""
    return lambda code: shared_session.call(
        "evaluate_code", code=f"setwd(directory)\n{code}", variables={"directory": str(tmp_path)}
    )


@pytest.fixture
def sign_off(run_command, run_r, shared_session, tmp_path, monkeypatch):
    """Run `pysml compare` in a directory with the tables below. All runs share one R process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(compare, "RSession", lambda timeout_seconds: nullcontext(shared_session))
    write_tables()

    def run_compare(*arguments):
        run_r(f"{RESET}\nNULL")
        result = run_command("compare", *arguments, "--out", "out")
        return Outcome(result.exit_code, result.output)

    return run_compare


def write_tables():
    """Write complete.csv, and train.csv and new.csv with missing values and an unseen level."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "Monthly Spend": rng.exponential(50, 120).round(2),
            "age": rng.uniform(20, 70, 120).round(1),
            "region": rng.choice(["north", "south", "east"], 120),
            "w": np.r_[0, rng.uniform(0.5, 2, 119)].round(3),
        }
    )
    table["y"] = (np.sin(table["age"] / 8) * 3 + rng.normal(size=120)).round(3)
    table["b"] = (table["y"] + rng.logistic(size=120) > 0).astype(int)
    table["churn"] = np.where(table["b"], "yes", "no")
    train, new = table[:90].copy(), table.iloc[90:, ::-1].reset_index(drop=True)
    train.to_csv("complete.csv", index=False)
    train.loc[[4, 8], "age"] = new.loc[2, "age"] = new.loc[9, "y"] = np.nan
    new.loc[[3, 6], "region"] = "west"
    train.to_csv("train.csv", index=False)
    new.to_csv("new.csv", index=False)
