"""The bundled data sets equal R's, and include their license notices."""

import re
from pathlib import Path

import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.datasets.registry import ENTRIES


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.package}-{entry.name}")
def test_values_are_identical_to_r(r, entry):
    """The comparison runs in R, against the package's own copy."""
    actual = datasets.load(entry.name, entry.package)
    is_identical = r(
        """expected <- load_dataset(name, package)
        extract_values <- function(x) list(c(unname(unclass(x))), levels(x), is.ordered(x))
        identical(names(actual), names(expected)) && identical(
          lapply(actual, function(x) extract_values(if (is.integer(x)) as.double(x) else x)),
          lapply(expected, function(x) extract_values(if (is.integer(x)) as.double(x) else x)))""",
        actual=actual if isinstance(actual, pd.DataFrame) else vars(actual),
        name=entry.name,
        package=entry.package,
    )
    assert is_identical[0]


@pytest.mark.parametrize(
    "entry", list(datasets.available().itertuples()), ids=lambda entry: entry.name
)
def test_every_data_set_has_its_packages_license_notice(r, entry):
    declared = r("packageDescription(package)$License", package=entry.package).item()
    assert entry.license == ("GPL-2 | GPL-3" if declared.startswith("Part of R") else declared)
    notice = Path(entry.notice).read_text("utf-8")
    assert f"License: {entry.license}\n" in notice
    assert f"data/{entry.package}-{entry.name}.json.gz" in notice
    assert entry.credit in " ".join(notice.split())
    full_texts = re.findall(r"L?GPL-\d\.txt", notice)
    assert full_texts
    for name in full_texts:
        assert "GENERAL PUBLIC LICENSE" in Path(entry.notice).with_name(name).read_text("utf-8")


def test_boston_defaults_to_islr2():
    assert "black" not in datasets.load("Boston")
    assert "black" in datasets.load("Boston", package="MASS")


def test_load_returns_an_independent_copy(cats):
    cats.loc[0, "Bwt"] = 99
    assert datasets.load("cats").loc[0, "Bwt"] == 2


def test_unknown_name_error_includes_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Boston'"):
        datasets.load("boston")
    with pytest.raises(InputError, match="'MASS'"):
        datasets.load("cats", package="ISLR2")
