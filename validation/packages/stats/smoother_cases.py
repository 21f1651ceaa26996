"""The cases of `ksmooth`, `smooth.spline` and `loess`."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .smoother_adapters import KSMOOTH, LOESS, SMOOTH_SPLINE
from .tolerances import SMOOTHERS

INVALID_INPUT = build_value_adapter("Smoothers: invalid input", "stats", SMOOTHERS)


def use_scatter(name: str, x: str, y: str) -> CaseData:
    """Return the columns `x` and `y` of a data set. `new` extends a tenth beyond the range of x."""
    return (
        use_dataset(name)
        .use_all_rows()
        .add_step(
            f"x <- d${x}\ny <- d${y}\nnew <- min(x) + (max(x) - min(x)) * (-4:44) / 40",
            f'x, y = d["{x}"], d["{y}"]\nnew = x.min() + (x.max() - x.min()) * np.arange(-4, 45) / 40',
        )
    )


MCYCLE_XY, _WAGE_XY = use_scatter("mcycle", "times", "accel"), use_scatter("Wage", "age", "wage")
BOSTON_XY, _AUTO_XY = use_scatter("Boston", "lstat", "medv"), use_scatter("Auto", "weight", "mpg")
MCYCLE, _BOSTON, _AIR = (
    use_dataset(name).split_rows() for name in ("mcycle", "Boston", "airquality")
)
_WAGE = use_dataset("Wage").take_every(10).insert_missing("year", 9).use_all_rows()


_CALLS = {
    KSMOOTH.title: {
        "box": (MCYCLE_XY, "x, y, bandwidth = 2"),
        "normal": (MCYCLE_XY, 'x, y, "normal", 2, x.points = new'),
        "empty-windows": (BOSTON_XY, "x, y, bandwidth = 0.2, n.points = 300"),
        "on-the-edge": (_WAGE_XY, "x, y, bandwidth = 4, x.points = 85:15"),
        "range": (_AUTO_XY, 'x, y, "normal", 400, range.x = c(2000, 4000)'),
    },
    SMOOTH_SPLINE.title: {
        "gcv": (MCYCLE_XY, "x, y"),
        "cv": (MCYCLE_XY, "x, y, cv = TRUE"),
        "df": (MCYCLE_XY, "x, y, df = 5"),
        "spar": (BOSTON_XY, "x, y, spar = 0.7"),
        "lambda": (_AUTO_XY, "x, y, lambda = 0.001"),
        "ties": (_WAGE_XY, "x, y, df = 16"),
        "ties-cv": (_WAGE_XY, "x, y, cv = TRUE"),
        "weights": (MCYCLE_XY, "x, y, w = x"),
        "weights-cv": (BOSTON_XY, "x, y, w = y, cv = TRUE"),
        "all-knots": (MCYCLE_XY, "x, y, all.knots = TRUE"),
        "few-knots": (_AUTO_XY, "x, y, nknots = 12"),
        "penalty": (MCYCLE_XY, "x, y, penalty = 1.4, df.offset = 1"),
    },
    LOESS.title: {
        "default": (MCYCLE, "accel ~ times, train"),
        "span": (MCYCLE, "accel ~ times, train, span = 0.3"),
        "wide": (_BOSTON, "medv ~ log(lstat), train, span = 1, degree = 1"),
        "direct": (MCYCLE, 'accel ~ times, train, span = 0.3, surface = "direct"'),
        "robust": (_BOSTON, 'medv ~ lstat, train, family = "symmetric"'),
        "weights": (_BOSTON, "medv ~ rm, train, weights = age"),
        "direct-weights": (MCYCLE, 'accel ~ times, train, weights = times, surface = "direct"'),
        "robust-weights": (MCYCLE, 'accel ~ times, train, weights = times, family = "symmetric"'),
        "robust-direct": (MCYCLE, 'accel ~ times, train, family = "symmetric", surface = "direct"'),
        "two": (_BOSTON, "medv ~ lstat + rm, train"),
        "three": (_BOSTON, "medv ~ lstat + rm + dis, train, degree = 1, normalize = FALSE"),
        "missing": (_AIR, "Ozone ~ Wind + Temp, train"),
    },
}

CASES = [
    *(
        Case(f"stats/{adapter.title}-{name}", adapter, data, f"{adapter.title}({arguments})")
        for adapter in (KSMOOTH, SMOOTH_SPLINE, LOESS)
        for name, (data, arguments) in _CALLS[adapter.title].items()
    ),
    Case(
        "stats/r-fails-skewed-cv",
        SMOOTH_SPLINE,
        use_scatter("Boston", "crim", "nox"),
        "smooth.spline(x, y, cv = TRUE)",
    ),
    Case(
        "stats/r-fails-small-df",
        SMOOTH_SPLINE,
        BOSTON_XY,
        "smooth.spline(x, y, df = 4, all.knots = TRUE)",
    ),
    Case(
        "stats/three-distinct-x",
        INVALID_INPUT,
        MCYCLE_XY,
        "smooth.spline(c(1, 2, 3, 3), 1:4)$df",
        expected_error="needs at least four distinct x, not 3",
    ),
    Case(
        "stats/loess-of-a-factor",
        INVALID_INPUT,
        _WAGE,
        "loess(wage ~ race, train)$s",
        expected_error="loess needs numeric variables, but 'race' is a factor",
    ),
]
