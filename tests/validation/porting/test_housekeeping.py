"""Tables, images, paths, palettes, workers and package management in a port."""

import joblib
import pytest

from pysml import InputError
from pysml.r import here, knitr, parallel, rcolorbrewer
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

DOCUMENT = """\
```{r}
if (TRUE) knitr::opts_chunk$set(echo = TRUE)
if (!require(MASS)) { install.packages("MASS"); library(MASS) }
if (!"ISLR" %in% rownames(installed.packages())) remotes::install_github("a/ISLR")
invisible(lapply("ISLR", library, character.only = TRUE))
suppressPackageStartupMessages(library(knitr))
options(knitr.kable.NA = "", width = 60)
data(Default, package = "ISLR")
kable(head(Default), digits = c(0, 0, 1, -2), caption = "Table 1")
kable(data.frame(a = c(1.23456789012, NA, 1e5), b = c("x|", NA, "z"), c = c(1e-10, 2, 3)))
kable(table(cars$speed > 9)); kable(table(mtcars$cyl, mtcars$am)); kable(c(a = 1.5, b = 2))
kable(cars[3:4, ]); kable(cars[3:4, ], row.names = FALSE); kable(head(mtcars, 2), digits = 1)
for (k in 1:2) print(kable(matrix(k:(k + 3), 2), col.names = c("u", "v"), align = "lc"))
if (is_html_output()) kable(cars[1:2, ], "html") else kable(cars[1:2, ], "latex", booktabs = TRUE)
include_graphics("a.png")
RColorBrewer::brewer.pal(4, "RdBu")
parallel::detectCores()
foreach::registerDoSEQ()
foreach::getDoParWorkers()
sessionInfo()
?lm
vignette("grid")
View(cars)
markup <- kable(cars[1:2, ])
```
"""


@pytest.mark.needs_r
def test_housekeeping_is_native(tmp_path):
    (tmp_path / "a.png").touch()
    (path := tmp_path / "lab.Rmd").write_text(DOCUMENT)
    ported = port_script(Script.read(path), tmp_path / "lab.py", 120)
    assert (ported.passed, ported.fallback_reasons) == (True, {})
    assert ported.translation.delegated_indices == {len(ported.translation.blocks) - 1}
    assert ported.translation.r_packages == ("MASS", "knitr")
    tables = [
        f for f in ported.result.findings if "kable(" in f.r.step.source and f.r.key in (0, 1)
    ]
    assert [finding.verdict for finding in tables] == ["match"] * 11


def test_every_palette_has_the_colors_of_r(interop_session):
    expected = interop_session.evaluate(
        "names <- rownames(RColorBrewer::brewer.pal.info); sapply(names, simplify = FALSE, "
        "function(name) lapply(1:13, function(n) "
        "suppressWarnings(RColorBrewer::brewer.pal(n, name))))"
    )
    with pytest.warns(UserWarning, match="colors for n="):
        actual = {k: [list(rcolorbrewer.brewer_pal(n, k)) for n in range(1, 14)] for k in expected}
    assert actual == {name: list(map(list, items)) for name, items in expected.items()}
    with pytest.raises(InputError, match="no ColorBrewer palette"):
        rcolorbrewer.brewer_pal(3, "Set4")


def test_here_starts_at_the_nearest_marker(tmp_path, monkeypatch):
    (inner := tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / ".here").touch()
    (tmp_path / "a" / "DESCRIPTION").write_text("Title: no package")
    assert here.find_root(inner) == tmp_path
    (tmp_path / "a" / "x.Rproj").write_text("Version: 1.0")
    monkeypatch.chdir(inner)
    here._get_root.cache_clear()
    assert list(here.here("data", ["u", "v"])) == [f"{tmp_path}/a/data/{name}" for name in "uv"]
    assert (here.here(), here.here("/x", "y")) == (f"{tmp_path}/a", "/x/y")
    here._get_root.cache_clear()


def test_a_registration_sets_the_job_count_of_joblib():
    with joblib.parallel_config():
        parallel.registerDoParallel(parallel.makeCluster(3))
        assert parallel.getDoParWorkers() == joblib.effective_n_jobs(None) == 3
    with pytest.raises(InputError, match="at least 1"):
        parallel.makeCluster(0)


def test_invalid_tables_and_images(tmp_path):
    with pytest.raises(InputError, match="3 names for 1 columns"):
        knitr.kable({"a": [1]}, col_names=["u", "v", "w"])
    with pytest.raises(InputError, match="does not exist"):
        knitr.include_graphics(tmp_path / "absent.png")
