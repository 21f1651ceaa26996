"""The path that `svmpath` returns, with the fields and methods of R's object."""

from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ..._core.types import Floats, Ints
from ...svm.margins import compute_half_widths
from ...svm.path import RegularizationPath, extend_path
from ...svm.path.events import PathEvent, compute_elbows_and_events
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import find_incomplete_rows
from .._common.formatting import Printable, PrintedFrame, format_data_frame
from .._common.training_data import TrainingData
from ._format import format_lambda, select_pretty_steps
from ._kernels import call_kernel_function, poly_kernel

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier

_ENTRIES_PER_BLOCK = 2**22


class SVMPathFit(Printable):
    """Fitted SVM regularization path, with the fields of R's `svmpath` object.

    At each step, the decision function is `(K @ (alpha * y) + alpha0) / lambda_`. Step numbers are
    1-based and row indices are 0-based. Instances come from `svmpath`; the constructor is internal.

    Parameters
    ----------
    call : str
        The fitting call in R syntax.
    path : RegularizationPath
        The solver's result.
    max_steps : int or None
        The maximum number of steps in the fields.
    training : object
        The row index of the training data, and the transformer of new data.
    x : ndarray
        The training points.
    precomputed_gram : ndarray or None
        The argument `K` of `svmpath`.
    kernel : callable
        The kernel function.
    param_kernel : object
        The parameter of `kernel`.

    Attributes
    ----------
    lambda_ : ndarray of shape (n_steps,)
        The breakpoints, in decreasing order.
    alpha : ndarray of shape (n_samples, n_steps)
        The dual variables, between 0 and 1.
    alpha0 : ndarray of shape (n_steps,)
        The product of lambda and the intercept.
    alpha00 : Series
        The "slope" and "intercept" of `alpha0` as a function of lambda above the first step.
    Error : ndarray of shape (n_steps,)
        The number of misclassified training rows.
    SumEps : ndarray of shape (n_steps,)
        The sum of the slacks.
    Elbow : list of ndarray
        The indices of the rows on the margin, per step.
    Size_Elbow : ndarray of shape (n_steps,)
        The number of rows on the margin.
    Step, Obs_step : ndarray of shape (n_events,)
        The step number and the row index of each move into or out of the elbow.
    Movefrom, Moveto : list of str
        The origin and destination of each move: "L" (inside the margin), "E" (on it) or "R"
        (outside it).
    x, y : ndarray
        The training points and their labels.
    kernel, param_kernel : object
        The kernel function and its parameter.
    linear : bool
        Whether the kernel is linear, which `coef` requires.
    call : str
        The fitting call in R syntax.
    """

    def __init__(
        self,
        call: str,
        path: RegularizationPath,
        max_steps: int | None,
        training: TrainingData,
        x: Floats,
        precomputed_gram: Floats | None,
        kernel: Callable[..., Any],
        param_kernel: Any,
    ) -> None:
        self._path, self._reader, self._index = path, training.transformer, training.rows.index
        self._precomputed_gram = precomputed_gram
        self.call, self.x, self.y = call, x, path.signs
        self.kernel, self.param_kernel = kernel, param_kernel
        step_knots = np.flatnonzero(path.is_breakpoint)[:max_steps]
        self.lambda_, self.alpha0 = path.lambdas[step_knots], path.intercepts[step_knots]
        self.Error, self.SumEps = path.error_counts[step_knots], path.slack_sums[step_knots]
        self.alpha00 = pd.Series(path.initial_intercept_line, ["slope", "intercept"])
        self._is_kernel_known = precomputed_gram is None or all(
            np.allclose(
                call_kernel_function(kernel, x[[row]], x, param_kernel), precomputed_gram[row]
            )
            for row in (0, len(x) // 2, -1)
        )
        self.linear = kernel is poly_kernel and param_kernel in (1, None) and self._is_kernel_known

    @cached_property
    def alpha(self) -> Floats:
        """The dual variables, between 0 and 1, with one column per step."""
        return self._path.interpolate_solution(self.lambda_)[0].T

    @cached_property
    def _elbows_and_events(self) -> tuple[list[Ints], list[PathEvent]]:
        return compute_elbows_and_events(self._path, len(self.lambda_))

    @property
    def Elbow(self) -> list[Ints]:
        """The indices of the rows on the margin at each step."""
        return self._elbows_and_events[0]

    @cached_property
    def Size_Elbow(self) -> Ints:
        """The number of rows on the margin at each step."""
        return np.array([len(elbow) for elbow in self.Elbow])

    @cached_property
    def Step(self) -> Ints:
        """The 1-based step number of each move into or out of the elbow."""
        return np.array([event.step for event in self._elbows_and_events[1]], dtype=np.int64)

    @cached_property
    def Obs_step(self) -> Ints:
        """The 0-based row index of each move."""
        return np.array([event.row for event in self._elbows_and_events[1]], dtype=np.int64)

    @cached_property
    def Movefrom(self) -> list[str]:
        """The origin of each move: "L", "E" or "R", or " " if the row enters an empty elbow."""
        return [event.origin for event in self._elbows_and_events[1]]

    @cached_property
    def Moveto(self) -> list[str]:
        """The destination of each move: "L" (inside the margin), "E" (on it) or "R" (outside)."""
        return [event.destination for event in self._elbows_and_events[1]]

    @overload
    def predict(
        self, newx: Any = ..., lambda_: Any = ..., *, type: Literal["alpha"]
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self, newx: Any = ..., lambda_: Any = ..., *, type: Literal["margin"]
    ) -> Floats: ...

    @overload
    def predict(
        self, newx: Any, lambda_: float, type: Literal["function", "class"] = ...
    ) -> pd.Series: ...

    @overload
    def predict(
        self, newx: Any = ..., lambda_: Any = ..., type: Literal["function", "class"] = ...
    ) -> pd.Series | pd.DataFrame: ...

    @overload
    def predict(
        self, newx: Any = ..., lambda_: Any = ..., type: str = ...
    ) -> pd.Series | pd.DataFrame | SimpleNamespace | Floats: ...

    @reject_unknown_arguments
    def predict(
        self, newx: Any = None, lambda_: Any = None, type: str = "function"
    ) -> pd.Series | pd.DataFrame | SimpleNamespace | Floats:
        """Evaluate the path at any values of lambda.

        Parameters
        ----------
        newx : array-like or DataFrame, optional
            The rows to predict. The default is the training data.
        lambda_ : float or array-like, optional
            The positive penalties at which to evaluate the path. The default is the steps.
        type : {"function", "class", "alpha", "margin"}, default="function"
            The result: decision values, their signs, the dual solution, or the margin `1 / |w|`.
            The last two do not depend on `newx`.

        Returns
        -------
        Series, DataFrame, SimpleNamespace or ndarray
            For "function" and "class", a DataFrame with one column per lambda, or a Series if
            `lambda_` is a scalar. For "alpha", a namespace with `alpha`, `alpha0` and `lambda_`.
            For "margin", an array with one value per lambda.
        """
        prediction_type = input_validation.match_option(
            "type", type, ("function", "class", "alpha", "margin")
        )
        lambdas, path = self._extend_path(lambda_)
        if prediction_type == "alpha":
            alpha, alpha0 = path.interpolate_solution(lambdas)
            return SimpleNamespace(alpha0=alpha0, alpha=alpha.T.squeeze(), lambda_=lambdas)
        coefs, intercepts = path.compute_expansions(lambdas)
        if prediction_type == "margin":
            return compute_half_widths(coefs, self._compute_gram_matrix())
        values, index = self._evaluate_expansions(newx, coefs)
        values = np.sign(values + intercepts) if prediction_type == "class" else values + intercepts
        if lambda_ is not None and np.ndim(lambda_) == 0:
            return pd.Series(values[:, 0], index)
        return pd.DataFrame(values, index, lambdas)

    def to_estimator(self, lambda_: float = 1.0) -> "FrozenClassifier":
        """Return the model at one point of the path as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Parameters
        ----------
        lambda_ : float, default=1.0
            The penalty, which is 1 / cost.

        Returns
        -------
        FrozenClassifier
            A classifier with the classes -1 and 1.
        """
        from .._common.frozen_estimators import FrozenClassifier

        options = {
            "lambda_": input_validation.validate_float("lambda_", lambda_, exclusive_minimum=0)
        }
        return FrozenClassifier(self, options, [-1, 1], False)

    @reject_unknown_arguments
    def coef(self, lambda_: Any = None) -> SimpleNamespace:
        """Return the weights and intercepts of a path with the linear kernel.

        Parameters
        ----------
        lambda_ : float or array-like, optional
            The positive penalties at which to evaluate the path. The default is the steps.

        Returns
        -------
        SimpleNamespace
            `beta` is a DataFrame of weights with one column per lambda, `beta0` holds the
            intercepts, and `lambda_` holds the penalties.

        Raises
        ------
        InputError
            If the kernel is not linear.
        """
        if not self.linear:
            raise InputError("coef() needs the linear kernel.")
        lambdas, path = self._extend_path(lambda_)
        coefs, intercepts = path.compute_expansions(lambdas)
        beta = pd.DataFrame((coefs @ self.x).T, self._reader.names, lambdas)
        return SimpleNamespace(beta=beta, beta0=intercepts, lambda_=lambdas)

    def _extend_path(self, lambda_: Any) -> tuple[Floats, RegularizationPath]:
        """Return the validated penalties, and a path that covers them."""
        lambdas = (
            self.lambda_
            if lambda_ is None
            else input_validation.validate_positive_floats("lambda_", lambda_)
        )
        return lambdas, extend_path(self._path, lambdas, self._compute_gram_matrix)

    def _compute_gram_matrix(self) -> Floats:
        if self._precomputed_gram is not None:
            return self._precomputed_gram
        return call_kernel_function(self.kernel, self.x, self.x, self.param_kernel)

    def _evaluate_expansions(self, newx: Any, coefs: Floats) -> tuple[Floats, pd.Index]:
        if newx is None:
            return self._compute_gram_matrix() @ coefs.T, self._index
        if not self._is_kernel_known:
            raise InputError(
                "K was passed without the kernel_function and param_kernel that computed it, so "
                "there is no kernel for newx."
            )
        x, index = self._reader(newx)
        x = x.toarray() if is_sparse(x) else x
        values, rows = (
            np.full((len(x), len(coefs)), np.nan),
            np.flatnonzero(~find_incomplete_rows(x)),
        )
        block_rows = _ENTRIES_PER_BLOCK // len(self.x) + 1
        for start in range(0, len(rows), block_rows):
            block = rows[start : start + block_rows]
            values[block] = (
                call_kernel_function(self.kernel, x[block], self.x, self.param_kernel) @ coefs.T
            )
        return values, index

    @reject_unknown_arguments
    def summary(self, nsteps: int = 5, digits: int = 6) -> pd.DataFrame:
        """Tabulate the path at evenly spaced steps.

        Parameters
        ----------
        nsteps : int, default=5
            The approximate number of intervals between the selected steps.
        digits : int, default=6
            The number of decimals of lambda.

        Returns
        -------
        DataFrame
            The columns "Lambda", "Error", "Size_Elbow", "Support" (the number of support vectors)
            and "SumEps", indexed by step number. It prints as R's summary.
        """
        steps = np.array(
            select_pretty_steps(
                len(self.lambda_), input_validation.validate_integer("nsteps", nsteps, minimum=1)
            )
        )
        lambdas = self.lambda_[steps - 1]
        columns = {
            "Lambda": lambdas.round(digits),
            "Error": self.Error[steps - 1],
            "Size_Elbow": self.Size_Elbow[steps - 1],
            "Support": (self._path.interpolate_solution(lambdas)[0] > 1e-10).sum(axis=1),
            "SumEps": self.SumEps[steps - 1],
        }
        table = pd.DataFrame(columns, steps)
        header = f"\nCall:\n{self.call}\n\nNumber of steps: {len(self.lambda_)} \nSelected steps:\n"
        return PrintedFrame.from_frame(
            table,
            header
            + format_data_frame(
                table.rename(columns={"Size_Elbow": "Size.Elbow"}), [*map(str, steps)]
            ),
        )

    @reject_unknown_arguments
    def plot(
        self,
        step: int | None = None,
        Size: int = 120,
        elbow_show: bool = True,
        support_show: bool = True,
        ax: Any = None,
    ) -> Any:
        """Plot the decision boundary and the margins at one step, for `x` with two columns.

        Parameters
        ----------
        step : int, optional
            The 1-based step number. The default is the last step.
        Size : int, default=120
            The number of grid points along each axis.
        elbow_show : bool, default=True
            Whether to mark the rows on the margin.
        support_show : bool, default=True
            Whether to mark the support vectors.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, a new figure is created.

        Returns
        -------
        matplotlib.axes.Axes
            The axes with the plot.
        """
        from ...plots.margins import build_feature_grid, draw_margins

        if self.x.shape[1] != 2:
            raise InputError("The plot needs x with two columns. For more, see plots.path_plot.")
        step_count = len(self.lambda_)
        step = step_count if step is None else step
        step_index = (
            input_validation.validate_integer("step", step, minimum=1, maximum=step_count) - 1
        )
        plane = build_feature_grid(
            self.x, input_validation.validate_integer("Size", Size, minimum=2), self._reader.names
        )
        surface = self.predict(plane.points, self.lambda_[step_index]).to_numpy()
        is_support = self._path.interpolate_solution(self.lambda_[[step_index]])[0][0] > 0
        is_support[self.Elbow[step_index]] = True
        elbow = self.Elbow[step_index] if elbow_show else None
        ax = draw_margins(
            plane, surface, self.x, self.y, ("-1", "1"), is_support & support_show, elbow, ax
        )
        ax.set_title(
            f"Step {step_index + 1}: lambda {self.lambda_[step_index]:.3g}, "
            f"{self.Error[step_index]} errors, elbow {self.Size_Elbow[step_index]}, "
            f"slack {self.SumEps[step_index]:.2f}",
            fontsize="medium",
        )
        return ax

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Kernel": getattr(self.kernel, "__name__", repr(self.kernel)),
            "Kernel parameter": self.param_kernel,
            "Steps": len(self.lambda_),
        }
        if not self._is_kernel_known:
            properties["Kernel"] = "precomputed"
            del properties["Kernel parameter"]
        tables = {"Selected steps": pd.DataFrame(self.summary())}
        return render_html("SVM regularization path", properties, tables)

    def _format_text(self, digits: int = 6) -> str:
        """Return the output of R's `trace=TRUE`, in which row numbers are 1-based."""
        lines = []
        for step, row, origin, destination in self._elbows_and_events[1]:
            step_index = step - 1
            lines.append(
                f"{step}:\tObs {row + 1}\t{origin}->{destination}  "
                f"lambda = {format_lambda(self.lambda_[step_index], digits)}  "
                f"Sum Eps = {format_number(round(self.SumEps[step_index], 2))} "
                f"Elbow = {self.Size_Elbow[step_index]} Error = {self.Error[step_index]}\n"
            )
        return "".join(lines) or "The path has no breakpoints: f is the same for every lambda.\n"
