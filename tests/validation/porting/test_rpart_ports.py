"""A script that uses rpart is ported without R, and prints what R prints."""

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r

SCRIPT = """\
library(rpart)
set.seed(5)
fit <- rpart(Temp ~ ., airquality, maxdepth = 3)
summary(fit, cp = 0.05)
result <- summary(prune(fit, 0.1))
result$variable.importance
for (cp in c(0.1, 0.9)) summary(fit, cp)
runif(1)
"""


def test_summary_prints_wherever_it_is_called(tmp_path):
    (path := tmp_path / "script.R").write_text(SCRIPT)
    port = port_script(Script.read(path), tmp_path / "port.py", 120)
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()
    assert port.content.count("rpart.summary_rpart(") == 3
