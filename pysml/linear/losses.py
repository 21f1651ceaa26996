"""Losses as functions of the margin y * f, and the parameterizations of the SVM penalty."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import io
from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Array, Floats


class Loss(NamedTuple):
    """A loss as a function of the margin.

    `derivatives` returns the first and second derivatives. It is None for the hinge loss, which is
    not differentiable.
    """

    value: Callable[[Floats], Floats]
    derivatives: Callable[[Floats], tuple[Array, Array]] | None

    def __call__(self, margins: Floats) -> Floats:
        return self.value(np.asarray(margins, dtype=np.float64))


def _compute_hinge(margins: Floats) -> Floats:
    return np.maximum(1 - margins, 0)


def _compute_logistic_derivatives(margins: Floats) -> tuple[Floats, Floats]:
    odds = np.exp(-np.abs(margins))
    max_probability = 1 / (1 + odds)
    # The maximum selects `odds` or 1 by the sign of the margin, without a branch to mispredict.
    return -np.maximum(odds, margins <= 0) * max_probability, odds * max_probability**2


LOSSES = {
    "hinge": Loss(_compute_hinge, None),
    "logistic": Loss(
        lambda m: np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m))), _compute_logistic_derivatives
    ),
    "squared": Loss(lambda m: (1 - m) ** 2, lambda m: (2 * (m - 1), np.full(len(m), 2.0))),
    "squared_hinge": Loss(
        lambda m: _compute_hinge(m) ** 2, lambda m: (-2 * _compute_hinge(m), 2.0 * (m < 1))
    ),
    # The squared hinge, extended linearly below -1 (ESL, table 12.1).
    "huberized_hinge": Loss(
        lambda m: np.where(m < -1, -4 * m, _compute_hinge(m) ** 2),
        lambda m: (-2 * np.minimum(_compute_hinge(m), 2), 2.0 * (np.abs(m) < 1)),
    ),
}
"""Each loss by name, as a function of the margin y * f: `LOSSES["hinge"](margins)`."""


class Penalty(NamedTuple):
    """One SVM penalty in its three parameterizations, as `convert_penalty` returns it.

    Parameters
    ----------
    cost : float
        The weight of the loss in ``cost * sum(hinge) + |beta|^2 / 2``, as in e1071.
    lambda_ : float
        The weight of the penalty in ``sum(hinge) + lambda_ * |beta|^2 / 2``, as in svmpath.
    tau : float
        The weight of the penalty in ``sum(hinge) + tau * |beta|^2``.
    """

    cost: float
    lambda_: float
    tau: float

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return io.from_state, (io.to_state(self),)


def convert_penalty(
    *, cost: float | None = None, lambda_: float | None = None, tau: float | None = None
) -> Penalty:
    """Convert one parameterization of the SVM penalty to all three.

    They are related by ``lambda_ = 1 / cost`` and ``tau = 1 / (2 * cost)``.

    Parameters
    ----------
    cost : float, optional
        The weight of the hinge loss, as in `e1071.svm`. It is `C` in `SVC`.
    lambda_ : float, optional
        The weight of ``|beta|^2 / 2``, as in `svmpath`.
    tau : float, optional
        The weight of ``|beta|^2``. It is `alpha` in `PenalizedClassifier`.

    Returns
    -------
    Penalty
        The equivalent `cost`, `lambda_` and `tau`.

    Raises
    ------
    InputError
        Unless exactly one argument is passed, and it is positive.

    Examples
    --------
    >>> from pysml.linear import convert_penalty
    >>> convert_penalty(cost=4)
    Penalty(cost=4.0, lambda_=0.25, tau=0.125)
    """
    arguments = {"cost": cost, "lambda_": lambda_, "tau": tau}
    provided = {name: value for name, value in arguments.items() if value is not None}
    if len(provided) != 1:
        raise InputError("Pass exactly one of cost, lambda_ and tau.")
    ((name, value),) = provided.items()
    value = input_validation.validate_float(name, value, exclusive_minimum=0)
    if name == "cost":
        return Penalty(value, 1 / value, 0.5 / value)
    value *= 2 if name == "tau" else 1
    return Penalty(1 / value, value, value / 2)
