"""Large linear algebra calls, which run in a subprocess so that they can be interrupted."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pysml._core import interruptible_call


@pytest.mark.slow
def test_subprocess_call_propagates_result_exception_and_exit(monkeypatch):
    monkeypatch.setattr(interruptible_call, "_SUBPROCESS_THRESHOLD", 0)
    assert_array_equal(
        interruptible_call.run_interruptibly(np.linalg.inv, 2 * np.eye(3)), np.eye(3) / 2
    )
    with pytest.raises(np.linalg.LinAlgError):
        interruptible_call.run_interruptibly(np.linalg.inv, np.zeros((3, 3)))
    with pytest.raises(ChildProcessError, match="3 x 3 problem died"):
        interruptible_call.run_interruptibly(sys.exit, np.eye(3))
