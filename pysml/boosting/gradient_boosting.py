"""The gradient boosting fit that both the estimators and the R interface call."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.progress import track_progress
from .._core.random.random_state import RRandomState, reserve_draws
from .._core.types import Floats, Ints
from ..tree.nodes import NODE_DTYPE
from ..tree.tree_ensemble import TreeEnsemble
from .binning import bin_features
from .boosting_loop import TRAINING, BoostingState, compute_errors, run_iterations
from .distributions import Distribution
from .grower import allocate_workspace
from .initial_value import compute_initial_value
from .losses import ADABOOST, COXPH, GAUSSIAN, HUBERIZED, MULTINOMIAL, QUANTILE
from .training_data import BoostingData

MAX_SPLITS = 49
_OPERATIONS_PER_PROGRESS_REPORT = 4e8  # entries of x visited


@dataclass(frozen=True)
class BoostingParameters:
    """The parameters of a fit. Negating the last three defaults gives R's behavior."""

    distribution: Distribution
    max_splits: int
    min_leaf_size: int
    shrinkage: float
    bag_fraction: float
    monotone_signs: Ints
    pools_ties: bool = True
    starts_from_odds: bool = False
    has_lagged_errors: bool = False

    def arrange_rows(self, data: BoostingData) -> tuple[BoostingData, Ints]:
        """Return `data` in working order, and each row's index in `data`."""
        return data.arrange_rows(self.distribution, self.pools_ties)


def validate_parameters(
    distribution: Distribution, level_counts: Ints, **arguments: Any
) -> BoostingParameters:
    """Validate `arguments`, which have the caller's names so that errors use those names.

    They are, in this order: the monotonicity constraints, the maximum number of splits, the
    minimum leaf size, the shrinkage and the bag fraction.
    """
    (name, constraints), max_splits, min_leaf_size, shrinkage, bag_fraction = arguments.items()
    feature_count = len(level_counts)
    signs = (
        np.zeros(feature_count)
        if constraints is None
        else input_validation.to_float_array(name, constraints)
    )
    if np.size(signs) != feature_count or not np.isin(signs, (-1, 0, 1)).all():
        raise InputError(f"{name} requires -1, 0 or 1 for each of the {feature_count} predictors.")
    if np.any(np.ravel(signs) * level_counts):
        raise InputError(
            f"{name} cannot constrain an unordered factor. Convert it to an ordered factor."
        )
    return BoostingParameters(
        distribution,
        input_validation.validate_integer(*max_splits, minimum=1, maximum=MAX_SPLITS),
        input_validation.validate_integer(*min_leaf_size, minimum=1),
        input_validation.validate_float(*shrinkage, exclusive_minimum=0),
        input_validation.validate_float(*bag_fraction, exclusive_minimum=0, maximum=1),
        np.ravel(signs).astype(np.int64),
    )


@dataclass(frozen=True)
class BoostingResult:
    """A fitted model, with its error curves and its link `f` for all rows.

    `curves` has one row for the initial value, followed by one per iteration.
    """

    initial_value: float
    ensemble: TreeEnsemble
    curves: Floats
    f: Floats


def fit_ensemble(
    data: BoostingData,
    parameters: BoostingParameters,
    iteration_count: int,
    rng: RRandomState,
    previous_result: BoostingResult | None = None,
    count_remaining_iterations: Callable[[Floats], int] | None = None,
) -> BoostingResult:
    """Run `iteration_count` iterations, continuing from `previous_result` if there is one.

    For early stopping, `count_remaining_iterations` maps the curves so far to the number of
    iterations to run before it is called again.
    """
    validate_training_data(data, parameters)
    arranged_data, order = parameters.arrange_rows(data)
    booster = _Booster(arranged_data, parameters, previous_result)
    if previous_result:
        ensembles, curves = [previous_result.ensemble], [previous_result.curves]
    else:
        ensembles = [TreeEnsemble.create_empty(data.level_counts, data.output_count)]
        curves = [booster.initial_curves]
    draw_count = None if count_remaining_iterations else iteration_count * data.training_count
    completed_count = 0
    with (
        reserve_draws(rng, draw_count) as reserved_rng,
        track_progress("Boosting") as report_progress,
    ):
        while True:
            batch_size = min(iteration_count - completed_count, booster.max_batch_size)
            if count_remaining_iterations:
                batch_size = min(batch_size, count_remaining_iterations(np.vstack(curves)))
            if not batch_size:
                break
            check_interrupt = partial(report_progress, completed_count / iteration_count)
            ensemble, batch_curves = booster.run_batch(batch_size, reserved_rng, check_interrupt)
            ensembles.append(ensemble)
            curves.append(batch_curves)
            completed_count += batch_size
            report_progress(completed_count / iteration_count)
    f = np.empty_like(booster.state.f)
    f[:, order] = booster.state.f
    if not np.isfinite(f).all():
        raise InputError("The fit overflowed. Decrease the shrinkage, or rescale the response.")
    return BoostingResult(
        booster.initial_value, TreeEnsemble.from_ensembles(ensembles), np.vstack(curves), f
    )


def describe_divergence(result: BoostingResult) -> str | None:
    """Return an error message if the training error became non-finite or grew tenfold."""
    initial_error, errors = result.curves[0, TRAINING], result.curves[1:, TRAINING]
    indices = np.flatnonzero(~np.isfinite(errors) | (errors > 10 * abs(initial_error) + 1))
    if not len(indices):
        return None
    return (
        f"The fit diverged: its training error rose from {initial_error:.4g} to "
        f"{errors[indices[0]]:.4g} by iteration {indices[0] + 1}. Increase the minimum node size, "
        "or decrease the shrinkage or the number of splits."
    )


def validate_training_data(data: BoostingData, parameters: BoostingParameters) -> None:
    """Reject a bag that is too small to split, and a response that the loss cannot fit."""
    n, size_limit = data.training_count, 2 * parameters.min_leaf_size + 1
    if n * parameters.bag_fraction <= size_limit:
        raise InputError(
            f"Too few rows for the bag: {n} training rows (n_samples = {n}) times a bag fraction "
            f"of {parameters.bag_fraction:g} must exceed twice the minimum node size plus one, "
            f"{size_limit}."
        )
    parameters.distribution.validate_response(data.y, data.weights[:n], data.output_count)


class _Booster:
    """Allocates the arrays of the compiled loop, and calls it in batches of iterations."""

    def __init__(
        self,
        data: BoostingData,
        parameters: BoostingParameters,
        previous_result: BoostingResult | None,
    ) -> None:
        n, row_count, loss_code = (
            data.training_count,
            len(data.y),
            parameters.distribution.loss_code,
        )
        self.output_count, self.max_splits = data.output_count, parameters.max_splits
        self.response = data.to_response(parameters.distribution, parameters.pools_ties)
        self.features = bin_features(data.x, data.level_counts, n)
        signs = parameters.monotone_signs
        # The working response of these two losses has the opposite sign.
        search_signs = -signs if loss_code in (ADABOOST, HUBERIZED) else signs
        self.workspace = allocate_workspace(
            self.features, data.weights, search_signs, self.max_splits, parameters.min_leaf_size
        )
        if previous_result:
            self.initial_value = previous_result.initial_value
            f = previous_result.ensemble.predict(data.x, self.initial_value)
        else:
            self.initial_value = compute_initial_value(
                self.response, n, parameters.starts_from_odds
            )
            f = np.full((self.output_count, row_count), self.initial_value)
        self.state = BoostingState(
            shrinkage=parameters.shrinkage,
            f=f,
            probabilities=np.empty((self.output_count * (loss_code == MULTINOMIAL), row_count)),
            losses=np.zeros((2, row_count)),
            z=np.zeros(n),
            bag=np.empty(int(parameters.bag_fraction * n) + 1, np.int32),
            oob_weights=np.zeros(n),
            node_indices=np.empty(row_count, np.int64),
            scratch=np.empty((3, max(n, 3 * self.max_splits + 1))),
        )
        self.monotone_signs = signs if signs.any() else None
        self.location_scratch = self.state.scratch if GAUSSIAN < loss_code <= QUANTILE else None
        leaf_count = 2 * self.max_splits + 1
        self.cox_scratch = np.empty((3, leaf_count, leaf_count)) if loss_code == COXPH else None
        self.initial_curves = np.zeros((1, 3))
        compute_errors(self.response, self.state, self.cox_scratch, self.initial_curves[0])
        iteration_cost = self.output_count * self.max_splits * (data.x.size + 20 * row_count + 2000)
        self.max_batch_size = int(_OPERATIONS_PER_PROGRESS_REPORT / iteration_cost) + 1

    def run_batch(
        self, iteration_count: int, rng: RRandomState, check_interrupt: Callable[[], None]
    ) -> tuple[TreeEnsemble, Floats]:
        """Run `iteration_count` iterations, and return their trees and their curves."""
        tree_count, level_counts = iteration_count * self.output_count, self.features.level_counts
        nodes = np.empty(tree_count * (3 * self.max_splits + 1), NODE_DTYPE)
        tree_offsets, curves = np.empty(tree_count + 1, np.int64), np.empty((iteration_count, 3))
        directions = np.empty(tree_count * self.max_splits * level_counts.max(), np.uint8)
        grower_state = self.workspace.state[0]
        grower_state["direction_count"] = tree_offsets[0] = completed_count = 0
        while completed_count < tree_count:
            completed_count = run_iterations(
                self.features,
                self.workspace,
                self.response,
                self.state,
                rng.state,
                nodes,
                tree_offsets,
                directions,
                curves,
                completed_count,
                self.monotone_signs,
                self.location_scratch,
                self.cox_scratch,
            )
            check_interrupt()
        nodes = nodes[: tree_offsets[-1]]
        directions = directions[: grower_state["direction_count"]].copy()
        ensemble = TreeEnsemble(level_counts, self.output_count, nodes, tree_offsets, directions)
        return ensemble, curves
