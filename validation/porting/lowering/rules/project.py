"""A project's paths and parallel workers."""

import re

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import DOTS, iterate_calls
from ...analysis.types import NATIVE, NULL, Form, make_type
from ...ir import Expression
from ..context import Context
from ..conversions import NONE
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, check_native, list_arguments, lower_dots, match_call, register

# These run in R on the registered workers, which changes how they draw random numbers.
_WORKER_USERS = re.compile(
    r"%do(par|rng)%|par[A-Z]?(apply|Apply)\w*|cluster[A-Z]\w*|tune_\w+|fit_resamples|rfe|sbf|gafs"
    r"|safs|registerDoRNG|getDoPar(Name|Registered|Version)"
)
_COUNT = make_type(Form.SCALAR, "integer", False, is_numpy=False)


@register(SPECIAL_FORMS, "here::here")
def lower_here(context: Context, node: Call) -> Expression:
    parts = [value for _, value in lower_dots(context, list_arguments(node))]
    check_native(parts)
    if any(node.keywords) or len(parts) != len(node.arguments):
        raise Unsupported("the components are not listed")
    form = Form.SCALAR if all(part.type.is_scalar for part in parts) else Form.VECTOR
    return ir.build_call("here.here", *parts).with_type(make_type(form, "character", False))


@register(SPECIAL_FORMS, "parallel::detectCores")
def lower_detect_cores(context: Context, node: Call) -> Expression:
    if node.arguments:
        raise Unsupported("it counts other processors")
    return ir.build_call("parallel.detectCores").with_type(_COUNT)


@register(SPECIAL_FORMS, "parallel::makeCluster parallel::makePSOCKcluster")
@register(SPECIAL_FORMS, "parallel::makeForkCluster")
def lower_make_cluster(context: Context, node: Call) -> Expression:
    _check_workers_unused(context)
    matched, _ = match_call(node, "spec", DOTS)
    if "spec" not in matched or not (count := context.lower(matched["spec"])).type.is_count:
        raise Unsupported("the cluster is no number of workers")
    return ir.build_call("parallel.makeCluster", count).with_type(NATIVE)


@register(SPECIAL_FORMS, "doParallel::registerDoParallel doMC::registerDoMC")
def lower_registration(context: Context, node: Call) -> Expression:
    _check_workers_unused(context)
    workers = list(map(context.lower, node.arguments))
    if len(workers) > 1 or any(value.type.may_hold_handle() for value in workers):
        raise Unsupported("the cluster is in R")
    return ir.build_call("parallel.registerDoParallel", *workers).with_type(NULL)


@register(SPECIAL_FORMS, "foreach::registerDoSEQ foreach::getDoParWorkers")
def lower_worker_query(context: Context, node: Call) -> Expression:
    _check_workers_unused(context)
    name = node.function.rpartition(":")[2]
    return ir.build_call(f"parallel.{name}").with_type(NULL if name == "registerDoSEQ" else _COUNT)


@register(SPECIAL_FORMS, "parallel::stopCluster doParallel::stopImplicitCluster")
def lower_stop_cluster(context: Context, node: Call) -> Expression:
    _check_workers_unused(context)
    if any(context.lower(argument).type.may_hold_handle() for argument in node.arguments):
        raise Unsupported("the cluster is in R")
    return NONE


def _check_workers_unused(context: Context) -> None:
    """Reject the call if delegated code needs the workers in R."""
    calls = (call for item in context.facts.program.statements for call in iterate_calls(item.node))
    has_option = any({"parallel", ".parallel"}.intersection(call.keywords) for call in calls)
    if has_option or any(map(_WORKER_USERS.fullmatch, context.facts.called_names)):
        raise Unsupported("code in R uses the workers")
