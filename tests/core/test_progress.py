"""The progress bar."""

import io

import pytest

from pysml._core import progress
from pysml.r import e1071


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_the_outermost_bar_is_shown_and_only_on_a_terminal(monkeypatch, cats, is_terminal):
    stderr = io.StringIO()
    stderr.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stderr)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    e1071.tune_svm("Sex ~ .", data=cats, cost=[1, 10])
    assert ("Tuning" in stderr.getvalue()) == is_terminal
    assert "Fitting" not in stderr.getvalue()
