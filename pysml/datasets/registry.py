"""The bundled data sets and their sources. If two have the same name, the first is the default."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A bundled data set, its R package, and the attribution of its data."""

    name: str
    package: str
    credit: str


# As each package declares it. The notice is in licenses/<package>.txt.
LICENSES = {
    "datasets": "GPL-2 | GPL-3",
    "ISLR2": "GPL-2",
    "MASS": "GPL-2 | GPL-3",
    "kernlab": "GPL-2",
    "mda": "GPL-2",
    "mlbench": "GPL-2",
    "rpart": "GPL-2 | GPL-3",
    "survival": "LGPL (>= 2)",
}

_ISLR = "James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning"
_UCI = "through the UCI Machine Learning Repository"
_BOSTON = "Harrison and Rubinfeld (1978), J. Environ. Economics and Management 5, 81-102"

# fmt: off
ENTRIES = (
    Entry("airquality", "datasets",
          "New York State Department of Conservation and the National Weather Service"),
    Entry("Auto", "ISLR2", f"StatLib, Carnegie Mellon University; {_ISLR}"),
    Entry("Boston", "ISLR2", f"{_BOSTON}; {_ISLR}"),
    Entry("Boston", "MASS", _BOSTON),
    Entry("BreastCancer", "mlbench",
          f"William H. Wolberg, University of Wisconsin Hospital, {_UCI}"),
    Entry("Carseats", "ISLR2", f"Simulated for {_ISLR}"),
    Entry("cats", "MASS", "R. A. Fisher (1947), Biometrics 3, 65-68"),
    Entry("diabetic", "survival", "Huster, Brookmeyer and Self (1989), Biometrics 45, 145-156"),
    Entry("ESL.mixture", "mda",
          "Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning"),
    Entry("esoph", "datasets", "Breslow and Day (1980), Statistical Methods in Cancer Research 1"),
    Entry("Glass", "mlbench", f"B. German, Home Office Forensic Science Service, {_UCI}"),
    Entry("Hitters", "ISLR2", f"StatLib, Carnegie Mellon University; {_ISLR}"),
    Entry("iris", "datasets", "Edgar Anderson; R. A. Fisher (1936), Annals of Eugenics 7, 179-188"),
    Entry("kyphosis", "rpart", "Chambers and Hastie, eds. (1992), Statistical Models in S"),
    Entry("mcycle", "MASS", "B. W. Silverman (1985), J. Royal Statistical Society B 47, 1-52"),
    Entry("OJ", "ISLR2", "Stine, Foster and Waterman (1998), Business Analysis Using Regression"),
    Entry("Sonar", "mlbench", f"R. Paul Gorman and Terry Sejnowski, {_UCI}"),
    Entry("spam", "kernlab",
          f"Hopkins, Reeber, Forman and Suermondt, Hewlett-Packard Labs, {_UCI}"),
    Entry("Vehicle", "mlbench", f"Pete Mowforth and Barry Shepherd, Turing Institute, {_UCI}"),
    Entry("Wage", "ISLR2",
          f"Steve Miller, from the March 2011 Current Population Survey supplement; {_ISLR}"),
)
# fmt: on
