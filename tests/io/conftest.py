import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest

from pysml import datasets, io


@pytest.fixture
def run_r(r):
    """Run R code that can call the functions in this directory's R files."""
    definitions = "\n".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("*.R"))
    return lambda code, /, **variables: r(f"{definitions}\n{code}", **variables)


class SavedModel:
    """A model that R has fitted and saved. R's `code` has the training data as `d`."""

    def __init__(self, run_r, code, directory):
        self._run_r, self.path = run_r, directory / "model.rds"
        self._variables = {"path": str(self.path), "seed": zlib.crc32(code.encode()) % 10**6}
        run_r("save_fitted_model(code, path, seed)", code=code, **self._variables)

    def evaluate(self, code):
        """Evaluate R code that has the model as `m`, and new rows as `new`."""
        return self._run_r("evaluate_with_model(code, path, seed)", code=code, **self._variables)

    def read_frame(self, name):
        path = self.path.with_name("frame.rds")
        self.evaluate(f"saveRDS({name}, {str(path)!r})")
        return datasets.read(path)

    def load(self):
        return io.load_model(self.path)

    def load_all_copies(self):
        """Return the loaded model, and its copies through `save_model` and through pickle."""
        model, path = self.load(), self.path.with_suffix(".pysml")
        io.save_model(model, path)
        return model, io.load_model(path), pickle.loads(pickle.dumps(model))

    def assert_equal(self, actual, code):
        """Assert that `actual` is within 1e-8 of the value of R's `code`."""
        expected = np.ravel(self.evaluate(f"as.numeric({code})"))
        assert len(expected)
        actual = np.asarray(actual, float).ravel(order="F")
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-8, strict=True)

    def assert_same_text(self, actual, code):
        assert repr(actual) == np.ravel(self.evaluate(f"capture_text({code})"))[0]


@pytest.fixture
def save_in_r(run_r, tmp_path):
    """Fit and save a model in R, given the code that returns it."""
    return lambda code: SavedModel(run_r, code, tmp_path)
