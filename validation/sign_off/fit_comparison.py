"""The sign-off for an R call: both sides fit it, and predict the training and held-out rows."""

import re
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from pysml import InputError
from pysml._core.errors import suggest_name
from pysml._core.random.random_state import validate_seed
from pysml._core.types import Ints

from ..bridge import RError, RSession
from ..core.case import ComparisonContext, IndependentReference, RunResult, Tolerances, Variables
from ..core.comparison import AUXILIARY, UNITS, Quantities, get_unit
from ..core.fit_call import FitCall
from ..core.r_sources import collect_definitions, list_library_calls
from ..core.verdict import CaseResult
from ..tracing.evaluation import evaluate_fit
from ..tracing.fit_adapter import FitAdapter
from ..tracing.traced_fit import TracedFit, fetch_fits
from .call_parsing import parse_call, replace_backticked_names, select_column_names
from .data_code import build_data_code, count_argument_draws
from .outcome import (
    SignOff,
    SignOffCase,
    add_reading_checks,
    prepare_report,
    require_r_versions,
    run_data_code,
)
from .predictor import KINDS, PARAMETERS, PARTS, Predictor, list_predictors, predict_tables
from .request import Request
from .row_usage import RowUsage, fetch_from_r
from .user_tables import UserTable, format_literal, load_conforming_table, load_table

_GRID_ROW_COUNT = 20  # As in sign_off_predictions.R.
_VARIABLES_FILE_NAME = "variables.rds"
_REFERENCE_FILE_NAME = "reference-variables.rds"
_NO_DETAILS = "Only the quantities that the fitted model holds and its predictions are compared"


@dataclass(frozen=True)
class _UserFit(SignOffCase):
    """A fit whose further runs in R give the quantities of a sign-off."""

    training_indices: Ints | None = None
    has_newdata: bool = False
    workaround_setup: tuple[str, ...] = ()

    def format_workaround_code(self) -> str | None:
        if self.workaround is None:
            return None
        code, libraries = self.workaround.code, list_library_calls(self.adapter.package, self.call)
        return "\n".join([*libraries, *collect_definitions(code), *self.workaround_setup, code])

    def select_training_rows(self, variables: Variables) -> Any:
        """Return the rows that were fitted, in the form that `predict` takes."""
        table = variables["train" if "train" in variables else "x"]
        return table.take(self.training_indices, axis=0)

    def run_in_r(self, session: RSession, call: FitCall | None = None) -> RunResult:
        assert self.training_indices is not None
        try:
            quantities = session.call(
                "run_sign_off_fit",
                package=self.adapter.package,
                model_type=self.adapter.model_type,
                code=call.to_code() if call else self.call,
                variables=call.variables if call else self.inputs,
                random_state=self.random_state,
                is_detailed=self.adapter.is_detailed,
                training_rows=self.training_indices + 1,
                has_newdata=self.has_newdata,
                call=self.call,
            )
        except RError as error:
            return RunResult(error_message=str(error))
        return RunResult(_omit_printed_text(quantities))


def compare_call(session: RSession, request: Request) -> SignOff:
    """Fit the call of `request` in R and in pysml, and compare the results."""
    assert request.call is not None
    call, package = parse_call(request.call)
    seed = validate_seed("--seed", request.seed)
    versions = require_r_versions(session, package)
    traced_call, tables, fit = _trace_any_spelling(session, request, package, call, seed)
    if fit.unsupported_reason or fit.tracing_error:
        result = evaluate_fit(session, fit, versions)
        return SignOff(call, add_reading_checks(result, tables), tables)
    predictor = list_predictors(package)[fit.adapter.model_type]
    fit, usages = _prepare_variables(session, request, traced_call, fit, tables)
    result, notes = _evaluate_details(session, fit, predictor, versions)
    if workaround := result.case.workaround:
        path = request.output_directory.resolve() / _REFERENCE_FILE_NAME
        session.call("save_user_variables", path=str(path), code=workaround.code)
    if traced_call != call:
        notes += (f"R rejects the backticked names, so both sides fit {traced_call}.",)
    rows_name = "new" if fit.has_newdata else "train" if "train" in fit.inputs else "x"
    result = add_reading_checks(prepare_report(result, rows_name), tables)
    return SignOff(call, result, tables, predictor, usages, notes=notes)


def _trace_any_spelling(
    session: RSession, request: Request, package: str, call: str, seed: int
) -> tuple[str, list[UserTable], _UserFit]:
    """Trace `call`, or its form with the names of `read.csv` if R rejects its formula."""
    tables = _load_tables(session, request, call)
    syntactic_call = replace_backticked_names(call, tables[0].list_r_names(session))
    try:
        return call, tables, _trace_fit(session, package, call, seed, tables)
    except InputError:
        if syntactic_call == call:
            raise
    tables = _load_tables(session, request, syntactic_call)
    return syntactic_call, tables, _trace_fit(session, package, syntactic_call, seed, tables)


def _load_tables(session: RSession, request: Request, call: str) -> list[UserTable]:
    assert request.data is not None
    train = load_table(session, "train", request.data, request.get_options("train"))
    is_r_table = train.file_format not in ("text", "spreadsheet")
    factor_names = train.list_factor_names()
    names = select_column_names(call, train.list_r_names(session), is_r_table)
    train = train.rename_columns(session, names)
    if request.newdata is None:
        return [train]
    factor_names = list(dict.fromkeys([*factor_names, *train.list_factor_names()]))
    with request.attribute_errors("new"):
        options, column_names = request.get_options("new"), list(train.frame.columns)
        new = load_conforming_table(
            session, "new", request.newdata, options, column_names, factor_names
        )
    return [train, new]


def _trace_fit(
    session: RSession, package: str, call: str, seed: int, tables: list[UserTable]
) -> _UserFit:
    try:
        outcome = session.call("trace_call", package=package, call=call, seed=seed)
    except RError as error:
        raise InputError(f"R cannot read the call: {error}") from None
    r_error, tracing_error = (_get_text(outcome, name) for name in ("error", "tracing_error"))
    fits = fetch_fits(session)
    if not fits or (r_error and fits[-1].tracing_error):
        message = r_error or tracing_error
        raise InputError(f"R raises an error: {message}" if message else "The call fits no model.")
    if fits[-1].continued_fit_index is not None:
        raise InputError("The call continues another fit. Compare such a script with pysml check.")
    traced = {field.name: getattr(fits[-1], field.name) for field in fields(TracedFit)}
    fit = _UserFit(**traced)
    seconds, warnings = fit.r_result.seconds, tuple(outcome["warnings"])
    library = list_library_calls(package, call)
    reading = [line for table in tables for line in table.r_code]
    return replace(
        fit,
        name="compare",
        seed=seed,
        data=replace(fit.data, name=tables[0].source),
        call=fit.call if not fit.unsupported_reason else call,
        r_result=RunResult({}, seconds, r_error, warnings),
        tracing_error=fit.tracing_error or tracing_error,
        r_code=(*library, *reading, f"set.seed({seed})", f"m <- {_get_text(outcome, 'code')}"),
    )


def _prepare_variables(
    session: RSession, request: Request, call: str, fit: _UserFit, tables: list[UserTable]
) -> tuple[_UserFit, dict[str, RowUsage]]:
    """Select the rows in R, and build pysml's variables with the code that the report shows."""
    try:
        prepared = fetch_from_r(session, "prepare_user_fit", model_type=fit.adapter.model_type)
    except RError as error:
        absent = re.search(r"no column '(.*)'$", str(error))
        hint = suggest_name(absent[1], list(tables[-1].frame)) if absent else ""
        raise InputError(f"Cannot predict {tables[-1].source}: {error}. {hint}".strip()) from None
    has_file_rows = prepared["has_file_rows"].item()
    usages = {"training": RowUsage.from_r(tables[0], prepared["training"], has_file_rows)}
    if "held_out" in prepared:
        usages["new"] = RowUsage.from_r(tables[1], prepared["held_out"])
    inputs = fit.inputs | ({"new": prepared["new"]} if "new" in prepared else {})
    is_computed = bool(prepared.get("is_computed", False))
    path = request.output_directory / _VARIABLES_FILE_NAME
    code = build_data_code(call, inputs, tables[0].frame, usages.get("new"), is_computed, path)
    if code.loads_variables:
        session.call("save_user_variables", path=str(path.resolve()))
    reference_path = request.output_directory / _REFERENCE_FILE_NAME
    # A trace has R's state only for a fit that drew numbers, and else implies the seed 1.
    random_state = np.nan_to_num(prepared["random_state"], nan=np.iinfo(np.int32).min)
    draw_count = count_argument_draws(fit.seed, random_state)
    skip = f"runif({draw_count})  # R drew these numbers for the arguments of the call."
    scope = run_data_code(tables, code.lines)
    fit = replace(
        fit.add_r_arguments(code.arguments) if code.arguments else fit,
        inputs=inputs,
        random_state=random_state,
        python_inputs={name: scope.get(name, value) for name, value in inputs.items()},
        data_code=(*(line for table in tables for line in table.python_code), *code.lines),
        seed_code=(f"base.set_seed({fit.seed})", *[f"base.{skip}"] * bool(draw_count)),
        workaround_setup=(
            f"list2env(readRDS({format_literal(str(reference_path))}), environment())",
            f"set.seed({fit.seed})",
            *[skip] * bool(draw_count),
        ),
        training_indices=prepared.get("training_indices", np.zeros(0)).astype(np.int64) - 1,
        has_newdata="new" in usages,
    )
    return fit, usages


def _evaluate_details(
    session: RSession, fit: _UserFit, predictor: Predictor, versions: dict[str, str]
) -> tuple[CaseResult, tuple[str, ...]]:
    """Compare the detailed quantities if R can compute them, and else give the cause."""
    row_count = max(len(fit.inputs.get(name, ())) for name in ("train", "x", "new"))
    if row_count > predictor.max_detailed_row_count:
        cause = f"the others take too much memory for {row_count} rows."
    elif "new" not in fit.inputs:
        cause = "no test rows can be generated. Pass --newdata."
    else:
        detailed, r_error = _extract_in_r(session, fit, predictor, True)
        if r_error:
            cause = f"R cannot compute the others: {r_error}"
        else:
            result = evaluate_fit(session, detailed, versions)
            if not result.context or result.comparisons or result.evidence.reference_comparisons:
                return result, ()
            cause = "R cannot compute the others for an equivalent input."
    basic, r_error = _extract_in_r(session, fit, predictor, False)
    if r_error:
        message = f"R fits the model, but cannot predict from it: {r_error}"
        basic = replace(basic, r_result=replace(basic.r_result, error_message=message))
    result = evaluate_fit(session, basic, versions)
    is_compared = result.comparisons or result.evidence.reference_comparisons
    return result, (f"{_NO_DETAILS}, because {cause}",) if is_compared else ()


def _extract_in_r(
    session: RSession, fit: _UserFit, predictor: Predictor, is_detailed: bool
) -> tuple[_UserFit, str | None]:
    """Return `fit` with the adapter and the quantities of R's model, and R's error for those."""
    adapter = _build_adapter(fit, predictor, is_detailed)
    if is_detailed:
        grid = fit.python_inputs["new"][:_GRID_ROW_COUNT]
        fit = replace(fit, python_inputs=fit.python_inputs | {"grid": grid})
    if fit.r_result.error_message:
        return replace(fit, adapter=adapter), None
    outcome = fetch_from_r(
        session,
        "extract_user_fit",
        package=adapter.package,
        model_type=adapter.model_type,
        is_detailed=is_detailed,
    )
    r_result = replace(
        fit.r_result,
        quantities=_omit_printed_text(outcome.get("value", {})),
        warnings=tuple(dict.fromkeys([*fit.r_result.warnings, *outcome.get("warnings", ())])),
    )
    return replace(fit, adapter=adapter, r_result=r_result), _get_text(outcome, "error")


def _build_adapter(fit: _UserFit, predictor: Predictor, is_detailed: bool) -> FitAdapter:
    return replace(
        fit.adapter,
        is_detailed=is_detailed,
        extract_quantities=partial(_extract_in_python, fit, predictor),
        get_fit_tolerances=partial(_get_tolerances, fit.adapter),
        compute_reference=partial(_compute_reference, fit, predictor),
    )


def _extract_in_python(
    fit: _UserFit, predictor: Predictor, model: Any, variables: Variables, is_detailed: bool
) -> Quantities:
    tables = {"training": fit.select_training_rows(variables)}
    tables |= {"new": variables["new"]} if fit.has_newdata else {}
    predictions = predict_tables(predictor, model, tables, ("new",), fit.to_fit_call(), variables)
    quantities = fit.adapter.extract_quantities(model, variables, is_detailed)
    auxiliary = (quantities.get(AUXILIARY) or {}) | predictions[AUXILIARY]
    auxiliary[PARAMETERS] = predictor.get_parameters(model, False)
    return _omit_printed_text(quantities) | predictions | {AUXILIARY: auxiliary}


def _get_tolerances(adapter: FitAdapter, context: ComparisonContext) -> Tolerances:
    """Give the predictions of a sign-off the tolerance of the package's own predictions."""
    tolerances = adapter.get_fit_tolerances(context)
    tolerance = tolerances.get("predictions", adapter.default_tolerance)
    tolerance = tolerance if tolerance.limit else adapter.default_tolerance
    return {f"{part}_{kind}": tolerance for part in PARTS for kind in KINDS} | tolerances


def _compute_reference(
    fit: _UserFit, predictor: Predictor, context: ComparisonContext
) -> IndependentReference | None:
    """Extend the package's reference with its predictions for the training and held-out rows."""
    if (reference := fit.adapter.compute_reference(context)) is None:
        return None
    variables = context.variables | {"new": fit.select_training_rows(context.variables)}
    if (training := fit.adapter.compute_reference(replace(context, variables=variables))) is None:
        return None

    def add_predictions(for_new: Quantities, for_training: Quantities) -> Quantities:
        sources = {"training": for_training} | ({"new": for_new} if fit.has_newdata else {})
        quantities, units = _omit_printed_text(for_new), dict(for_new.get(UNITS) or {})
        for part, source in sources.items():
            if source.get("predictions") is not None:
                name = f"{part}_predictions"
                quantities[name] = predictor.select_predictions(source["predictions"])
                units[name] = get_unit(source, "predictions")
        return quantities | {UNITS: units}

    pairs = zip(reference.perturbed_results, training.perturbed_results, strict=True)
    return replace(
        reference,
        quantities=add_predictions(reference.quantities, training.quantities),
        perturbed_results=[
            RunResult(add_predictions(a.quantities, b.quantities)) for a, b in pairs
        ],
    )


def _omit_printed_text(quantities: Quantities) -> Quantities:
    """Omit printed tables. They repeat compared numbers, rounded so that no tolerance applies."""

    def is_printed(value: Any) -> bool:
        text = value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
        return isinstance(text, str) and "\n" in text

    return {name: value for name, value in quantities.items() if not is_printed(value)}


def _get_text(values: dict[str, Any], name: str) -> str | None:
    return None if values.get(name) is None else values[name].item()
