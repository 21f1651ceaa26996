"""Regenerate the manual's figures in docs/images/."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pysml import additive, boosting, datasets, linear, plots, smoothers, svm
from pysml.r import base, e1071, gam, gbm, mgcv, stats, svmpath

IMAGE_DIRECTORY = Path(__file__).parent.parent / "docs" / "images"


@contextmanager
def create_figure(name: str, row_count: int, column_count: int) -> Iterator[Any]:
    """Yield the axes of a new figure as a flat array, then save the figure as `name`.png."""
    figure = Figure(figsize=(5.4 * column_count, 3.7 * row_count), dpi=80, layout="constrained")
    yield figure.subplots(row_count, column_count, squeeze=False).ravel()
    figure.savefig(IMAGE_DIRECTORY / f"{name}.png")


def draw_svm_figure() -> None:
    iris, mcycle = datasets.load("iris"), datasets.load("mcycle")
    with create_figure("svm", 1, 2) as axes:
        fixed_values = {"Sepal.Width": 3, "Sepal.Length": 6}
        model = e1071.svm("Species ~ .", data=iris)
        model.plot(iris, "Petal.Width ~ Petal.Length", slice=fixed_values, ax=axes[0])
        model = e1071.svm("accel ~ times", data=mcycle, gamma=3, cost=10, epsilon=0.4)
        model.plot(mcycle, ax=axes[1])


def draw_hyperplane_figures() -> None:
    iris, mixture = datasets.load("iris"), datasets.load("ESL.mixture")
    with create_figure("hyperplanes", 1, 3) as axes:
        # The first two species are linearly separable, and the last two overlap.
        x, y = iris.iloc[:100, :2] - [5.5, 3], iris.Species[:100].astype(str)
        plots.perceptron_plot(linear.Perceptron().fit(x, y), x, y, ax=axes[0])
        plots.margin_plot(svm.MaxMarginClassifier().fit(x, y), x, y, ax=axes[1])
        x, y = iris.iloc[50:, [2, 0]], iris.Species[50:].astype(str)
        soft_margin = svm.SVC(kernel="linear", scale=False).fit(x, y)
        plots.margin_plot(soft_margin, x, y, ax=axes[2]).set_aspect("equal")
    with create_figure("losses", 1, 2) as axes:
        plots.loss_plot(ax=axes[0])
        logistic = linear.PenalizedClassifier(loss="logistic", kernel="rbf")
        plots.mixture_plot(logistic.fit(mixture.x, mixture.y), axes[1])


def draw_kernel_figures() -> None:
    iris, mixture, mcycle = (datasets.load(name) for name in ("iris", "ESL.mixture", "mcycle"))
    parameter_sets: list[dict[str, Any]] = [
        {"kernel": "linear", "C": 10_000},
        {"kernel": "linear", "C": 0.01},
        {"kernel": "poly", "degree": 4, "gamma": 1, "coef0": 1},
        {"kernel": "rbf", "gamma": 1},
    ]
    with create_figure("mixture", 2, 2) as axes:
        for ax, parameters in zip(axes, parameter_sets, strict=True):
            plots.mixture_plot(svm.SVC(scale=False, **parameters).fit(mixture.x, mixture.y), ax)
    with create_figure("ridge", 1, 2) as axes:
        ridge = svm.KernelRidge(kernel="rbf", gamma=0.01, alpha="loo")
        plots.fit_plot(
            ridge.fit(mcycle[["times"]], mcycle.accel), mcycle[["times"]], mcycle.accel, axes[0]
        )
        plots.penalty_plot(ridge, axes[1])
    with create_figure("multiclass", 1, 2) as axes:
        for ax, wrapper_class in zip(
            axes, (svm.OneVsOneClassifier, svm.OneVsAllClassifier), strict=True
        ):
            model = wrapper_class(svm.SVC(kernel="linear")).fit(iris.iloc[:, :2], iris.Species)
            plots.region_plot(model, iris.iloc[:, :2], iris.Species, ax)
    with create_figure("path", 1, 3) as axes:
        path = svmpath.svmpath(mixture.x, 2 * mixture.y - 1, kernel_function=svmpath.radial_kernel)
        path.plot(150, ax=axes[0])
        plots.path_plot(path, axes[1])
        plots.cv_path_plot(svm.SVMPathCV(kernel="rbf").fit(mixture.x, mixture.y), axes[2])


def draw_boosting_figures() -> None:
    boston, mcycle = datasets.load("Boston"), datasets.load("mcycle")
    base.set_seed(1)
    with create_figure("gbm", 2, 2) as axes:
        model = gbm.gbm(
            "medv ~ .", "gaussian", boston, n_trees=600, interaction_depth=4, cv_folds=5
        )
        gbm.gbm_perf(model, ax=axes[0])
        model.summary(ax=axes[1])
        model.plot("rm", ax=axes[2])
        model.plot(["rm", "lstat"], ax=axes[3])
    x, y = mcycle[["times"]], mcycle.accel
    boosted = boosting.BoostingRegressor(max_leaf_nodes=3, n_estimators=200, cv=5).fit(x, y)
    bagged = boosting.BaggingRegressor(n_estimators=200).fit(x, y)
    with create_figure("boosting", 1, 2) as axes:
        plots.staged_fit_plot(boosted, x, y, ax=axes[0])
        plots.staged_error_plot({"boosting": boosted, "bagging": bagged}, x, y, axes[1])


def draw_local_average_figure() -> None:
    base.set_seed(1)
    x = stats.runif(150)[:, None]
    y = np.sin(2 * np.pi * x[:, 0]) + stats.rnorm(150, sd=0.3)
    with create_figure("local", 1, 3) as axes:
        for ax, t in zip(axes, (0.1, 0.01), strict=False):
            plots.fit_plot(smoothers.LocalAverage(t=t).fit(x, y), x, y, ax).set_title(f"t = {t}")
        plots.emptying_plot(smoothers.emptying_neighbourhoods(range(1, 13)), axes[2])


def draw_smoother_figure() -> None:
    mcycle, axis_values = datasets.load("mcycle"), np.linspace(2.4, 57.6, 200)
    x, y = mcycle.times, mcycle.accel
    curves = {
        "ksmooth": stats.ksmooth(x, y, "normal", 4, x_points=axis_values).y,
        "smooth_spline": stats.smooth_spline(x, y).predict(axis_values).y,
        "loess": stats.loess("accel ~ times", mcycle, span=0.3).predict({"times": axis_values}),
    }
    with create_figure("smoothers", 1, 3) as axes:
        for ax, (title, curve) in zip(axes, curves.items(), strict=True):
            ax.scatter(x, y, s=8, color="grey")
            ax.plot(axis_values, curve)
            ax.set(title=title, xlabel="times", ylabel="accel")


def draw_linear_model_figure() -> None:
    wage, ages = datasets.load("Wage"), {"age": np.arange(18, 81)}
    curve = stats.lm("wage ~ ns(age, 4)", wage).predict(ages, se_fit=True)
    logistic_fit = stats.glm("I(wage > 250) ~ poly(age, 4)", stats.binomial, wage)
    fits = {
        "wage": curve,
        "P(wage > 250)": logistic_fit.predict(ages, type="response", se_fit=True),
    }
    with create_figure("linear", 1, 2) as axes:
        for ax, title, (label, prediction) in zip(axes, ("lm", "glm"), fits.items(), strict=True):
            ax.fill_between(
                ages["age"],
                prediction.fit - 2 * prediction.se_fit,
                prediction.fit + 2 * prediction.se_fit,
                alpha=0.2,
            )
            ax.plot(ages["age"], prediction.fit)
            ax.set(title=title, xlabel="age", ylabel=label)
        axes[1].set_ylim(bottom=0)


def draw_backfitting_figure() -> None:
    wage = datasets.load("Wage")
    x = wage[["year", "age", "education"]]
    model = additive.BackfittingRegressor(smoothers={"age": smoothers.SmoothingSpline(df=6)})
    with create_figure("additive", 1, 3) as axes:
        plots.term_plot(model.fit(x, wage.wage), x, "age", axes[0])
        plots.term_plot(model, x, "education", axes[1]).tick_params("x", rotation=20)
        plots.convergence_plot(model, axes[2])


def draw_taco_figure() -> None:
    base.set_seed(1)
    data = pd.DataFrame({"x1": stats.runif(300, -1, 1), "x2": stats.runif(300, -1, 1)})
    data["y"] = 3 * data.x1**2 + data.x2 + stats.rnorm(300, sd=0.3)
    axis_values = np.linspace(-1, 1, 25)
    grid = {"x1": np.repeat(axis_values, 25), "x2": np.tile(axis_values, 25)}
    models = {
        "additive model": gam.gam("y ~ s(x1) + s(x2)", data=data),
        "linear regression": stats.lm("y ~ x1 + x2", data),
    }
    with create_figure("taco", 1, 2) as axes:
        for placeholder_ax, (title, model) in zip(axes, models.items(), strict=True):
            z = model.predict(grid).to_numpy().reshape(25, 25)
            ax = plots.surface_plot(
                axis_values, axis_values, z, labels=list(data), ax=placeholder_ax
            )
            ax.computed_zorder = False
            ax.scatter(data.x1, data.x2, data.y, s=3, color="black")
            ax.set(title=title, zlim=(-1, 4))
            ax.set_box_aspect(None, zoom=1)
            ax.view_init(18, -72)


def draw_gam_figure() -> None:
    model = gam.gam("wage ~ s(year, 4) + lo(age) + education", data=datasets.load("Wage"))
    with create_figure("gam", 1, 3) as axes:
        model.plot(se=True, ax=axes)


def draw_mgcv_figure() -> None:
    mcycle_model = mgcv.gam("accel ~ s(times)", data=datasets.load("mcycle"), method="REML")
    boston_model = mgcv.gam("medv ~ te(lstat, rm)", data=datasets.load("Boston"), method="REML")
    with create_figure("mgcv", 1, 3) as axes:
        mcycle_model.plot(residuals=True, ax=axes[0])
        boston_model.plot(ax=axes[1])
        mgcv.vis_gam(boston_model, too_far=0.15, ax=axes[2])


if __name__ == "__main__":
    draw_svm_figure()
    draw_hyperplane_figures()
    draw_kernel_figures()
    draw_boosting_figures()
    draw_local_average_figure()
    draw_smoother_figure()
    draw_linear_model_figure()
    draw_backfitting_figure()
    draw_taco_figure()
    draw_gam_figure()
    draw_mgcv_figure()
