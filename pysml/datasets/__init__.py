"""Data sets from R packages, equal to R's bit for bit, and a reader for data files."""

import gzip
import json
from importlib import resources
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError, suggest_name
from .._core.r_json import decode_value
from .reader import read
from .registry import ENTRIES, LICENSES, Entry

__all__ = ["available", "load", "mixture_error", "read"]


def available() -> pd.DataFrame:
    """List the bundled data sets.

    Returns
    -------
    pandas.DataFrame
        For each data set: its `name`, its R `package`, the `credit` for the data, the package's
        `license`, and the path of the license `notice` that is installed with pysml.

    Examples
    --------
    >>> from pysml import datasets
    >>> datasets.available().query("package == 'MASS'")["name"].tolist()
    ['Boston', 'cats', 'mcycle']
    """
    frame = pd.DataFrame(ENTRIES)
    directory = resources.files(__name__) / "licenses"
    notices = [str(directory / f"{entry.package}.txt") for entry in ENTRIES]
    return frame.assign(license=frame["package"].map(LICENSES), notice=notices)


def load(name: str, package: str | None = None) -> Any:
    """Load a new copy of a bundled data set.

    Parameters
    ----------
    name : str
        The name of the data set in R, such as "cats". `available` lists the names.
    package : str, optional
        The R package that provides the data set. It is needed only for "Boston", which is
        ISLR2's version by default and MASS's with `package="MASS"`.

    Returns
    -------
    pandas.DataFrame or types.SimpleNamespace
        A data frame, in which R's factors are categorical columns. "ESL.mixture" is a list in R,
        so it is a namespace with one attribute per element.

    Raises
    ------
    InputError
        If no bundled data set matches `name` and `package`.

    Examples
    --------
    >>> from pysml import datasets
    >>> datasets.load("cats").head(3)
      Sex  Bwt  Hwt
    0   F  2.0  7.0
    1   F  2.0  7.4
    2   F  2.0  9.5
    """
    entry = _find_entry(name, package)
    resource = resources.files(__name__) / "data" / f"{entry.package}-{entry.name}.json.gz"
    value = decode_value(json.loads(gzip.decompress(resource.read_bytes())))
    return SimpleNamespace(**value) if isinstance(value, dict) else value


def mixture_error(says_one: Any) -> float:
    """Compute the test error of a classifier on the "ESL.mixture" data set.

    The generating distribution is known, so no test sample is needed: the misclassification
    probability at each point of the grid `xnew` is weighted by that point's marginal probability.

    Parameters
    ----------
    says_one : array-like of shape (6831,)
        The predicted class for each row of `xnew`, as 0 or 1, or as a boolean that is True for
        class 1.

    Returns
    -------
    float
        The expected misclassification rate.

    Raises
    ------
    InputError
        If `says_one` has another shape, or contains a value other than 0 and 1.

    Examples
    --------
    The Bayes error rate:

    >>> from pysml import datasets
    >>> mixture = datasets.load("ESL.mixture")
    >>> round(datasets.mixture_error(mixture.prob > 0.5), 3)
    0.21
    """
    data, predicted_classes = load("ESL.mixture"), np.asarray(says_one).astype(float)
    if predicted_classes.shape != data.prob.shape or not np.isin(predicted_classes, (0, 1)).all():
        raise InputError(
            f"says_one must contain a class, 0 or 1, for each of the {len(data.prob)} rows of xnew."
        )
    return float(data.marginal @ np.where(predicted_classes, 1 - data.prob, data.prob))


def _find_entry(name: str, package: str | None) -> Entry:
    matches = [entry for entry in ENTRIES if entry.name == name]
    if not matches:
        hint = suggest_name(name, [entry.name for entry in ENTRIES])
        raise InputError(f"There is no bundled data set {name!r}. {hint}")
    for entry in matches:
        if package in (None, entry.package):
            return entry
    hint = suggest_name("", [entry.package for entry in matches])
    raise InputError(f"{name!r} is not bundled from the package {package!r}. {hint}")
