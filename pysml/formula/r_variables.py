"""Conversion of a variable of a saved R model to an expression and its training state.

R records that state in `predvars` only for an outermost `poly`, `ns`, `bs` or `scale`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from .._core.errors import InputError
from .._rlang.syntax import Call, Constant, Name, Node, deparse, iterate_names
from ..io.r_fields import RModelFields
from ..io.r_objects import RCall, RClosure, REnvironment, RList, RPromise, RValue, RVector
from .evaluate import BUILTIN_CONSTANTS, evaluate_constant, validate_arguments
from .functions import STATEFUL_FUNCTIONS, STATELESS_FUNCTIONS, TransformState
from .polynomials import OrthogonalPolynomials
from .r_calls import convert_expression, get_function_name
from .times import TIME_FUNCTIONS
from .values import OPERATORS, Value, to_numeric, to_scalar

_PACKAGES = ("", "base", "stats", "splines", "survival")
_NUMERIC_CONVERSIONS = ("as.numeric", "as.double", "as.integer")
_FACTOR_FUNCTIONS = ("factor", "ordered", "as.factor", "as.ordered", "relevel", "cut")
# Their arguments after the first are options, which cannot be columns.
_FUNCTIONS_WITH_OPTIONS = (
    "cut",
    "factor",
    "ordered",
    "relevel",
    "round",
    "%in%",
    "ns",
    "bs",
    "scale",
)
_MAX_ENVIRONMENT_DEPTH = 100


def get_base_name(node: Node) -> str:
    """Return the name of the called function without its package, or "" for any other node."""
    return node.function.rpartition("::")[2] if isinstance(node, Call) else ""


def list_calls(node: Node) -> Iterator[Call]:
    """List the calls in `node`, outermost first."""
    if isinstance(node, Call):
        yield node
        for argument in node.arguments:
            yield from list_calls(argument)


@dataclass
class VariableConverter:
    """A converter that collects `transform_states`. `environment` is that of the formula."""

    environment: RValue
    transform_states: dict[str, TransformState] = field(default_factory=dict)

    def convert_variable(self, expression: RValue, template: Value) -> Node:
        """Convert an element of `predvars`, whose value has the type of `template`."""
        name = (get_function_name(expression) or "").rpartition("::")[2]
        # The model stores the levels and contrasts that these functions set.
        if isinstance(expression, RCall) and name in ("C", "relevel"):
            return self.convert_variable(expression[1], template)
        node: Node
        if isinstance(expression, RCall) and name == "poly":
            node = self._convert_poly(expression, template)
        else:
            node = self._resolve_names(convert_expression(expression))
        if isinstance(node, Call) and name in ("ns", "bs"):
            self._restore_knots(node, name)
        for call in list_calls(node):
            self._validate_function(call.function)
            validate_arguments(call)
        return node

    def find_unknown_state(self, node: Node) -> Call | None:
        """Find a call that needs a statistic of the training data, which was not saved."""
        return next(filter(self._needs_training_data, list_calls(node)), None)

    def forbid_factor_codes(self, node: Node) -> None:
        """Make `as.numeric` in `node` reject a factor whose level order is unknown."""
        for call in list_calls(node):
            is_conversion = get_base_name(call) in _NUMERIC_CONVERSIONS
            if is_conversion and get_base_name(call.arguments[0]) != "as.character":
                self.transform_states.setdefault(deparse(call), {}).setdefault("levels", None)

    def _needs_training_data(self, call: Call) -> bool:
        name, options = get_base_name(call), _split_arguments(call)[1]
        if (
            name not in STATEFUL_FUNCTIONS
            or self.transform_states.get(deparse(call))
            or not any(iterate_names(call))
        ):
            return False
        if name in _NUMERIC_CONVERSIONS:
            return get_base_name(call.arguments[0]) in _FACTOR_FUNCTIONS
        if name in ("factor", "ordered"):
            has_levels = "levels" in options or call.keywords.count(None) > 1
            return not has_levels and any("labels".startswith(key) for key in options)
        if name == "cut":
            breaks = options.get("breaks", call.arguments[1])
            return any(iterate_names(breaks)) or len(evaluate_constant(breaks)) == 1
        if name == "scale":
            parts = [options.get(key, Constant(True)) for key in ("center", "scale")]
            return not all(isinstance(p, Constant) and p.value is not True for p in parts)
        return not (name == "poly" and options.get("raw") in (Constant(True), Name("T")))

    def _convert_poly(self, call: RCall, template: Value) -> Call:
        options = dict(call.arguments)
        positional = [value for keyword, value in call.arguments if keyword in ("", "x")]
        names = getattr(template, "names", ("1",))
        variable_count = names[0].count(".") + 1
        variables = [
            self._resolve_names(convert_expression(value)) for value in positional[:variable_count]
        ]
        if len(variables) < variable_count or not all(any(iterate_names(v)) for v in variables):
            raise InputError("pysml cannot apply 'poly' to a matrix")
        # The degree may have been a variable of the R session, so infer it from the columns.
        degree = len(names) if variable_count == 1 else int(names[-1].rpartition(".")[2])
        coefs = options.get("coefs")
        is_raw = "raw" in options and coefs is None and _has_raw_option(options["raw"])
        node = Call(
            str(get_function_name(call)),
            (*variables, Constant(float(degree)), Constant(is_raw)),
            (*[None] * len(variables), "degree", "raw"),
        )
        if isinstance(coefs, RList) and not isinstance(coefs, RCall):
            parts = [coefs] if coefs.names else coefs.values
            bases = [_convert_recurrence(part, degree) for part in parts]
            if len(bases) != variable_count:
                raise InputError("its stored coefficients do not match its variables")
            self.transform_states[deparse(node)] = {"bases": bases}
        elif coefs is not None:
            raise InputError("its argument coefs is not stored in the file")
        else:
            self.transform_states[deparse(node)] = {}
        return node

    def _restore_knots(self, call: Call, name: str) -> None:
        options = _split_arguments(call)[1]
        if not {"knots", "Boundary.knots"} <= options.keys():
            return
        interior_knots, boundary_knots = (
            np.sort(to_numeric(evaluate_constant(options[key])))
            if options[key] != Constant(None)
            else np.empty(0)
            for key in ("knots", "Boundary.knots")
        )
        if len(boundary_knots) != 2 or not (
            boundary_knots[0] < boundary_knots[1]
            and np.all((interior_knots > boundary_knots[0]) & (interior_knots < boundary_knots[1]))
        ):
            raise InputError("its knots are not strictly between its boundary knots")
        degree = 3 if name == "ns" else to_scalar(evaluate_constant(options["degree"]))
        repeated = np.repeat(boundary_knots, int(degree) + 1)
        self.transform_states[deparse(call)] = {
            "knots": np.sort(np.concatenate([repeated, interior_knots]))
        }

    def _resolve_names(self, node: Node, is_option: bool = False) -> Node:
        """Replace the names in options by their values, and record other names' defaults."""
        if isinstance(node, Call):
            has_options = get_base_name(node) in _FUNCTIONS_WITH_OPTIONS
            arguments = (
                self._resolve_names(argument, is_option or (has_options and index > 0))
                for index, argument in enumerate(node.arguments)
            )
            return replace(node, arguments=tuple(arguments))
        if not isinstance(node, Name):
            return node
        stored = self._look_up_name(node.name)
        value = Constant(BUILTIN_CONSTANTS[node.name]) if node.name in BUILTIN_CONSTANTS else None
        is_plain_vector = isinstance(stored, RVector) and not stored.classes
        if is_option and is_plain_vector:
            return convert_expression(stored)
        if is_option and value is None:
            raise InputError(f"the file does not hold the value of {node.name}")
        if is_option and value is not None:
            return value
        if isinstance(stored, RVector) and is_plain_vector and len(stored) == 1:
            self.transform_states[node.name] = {
                "default": evaluate_constant(convert_expression(stored))
            }
        elif value is not None:
            self.transform_states[node.name] = {"default": evaluate_constant(value)}
        return node

    def _look_up_name(self, name: str) -> RValue:
        """Return the binding of `name` in the formula's environment or its parents, or None.

        R saves an environment unless it is the global one or that of a package.
        """
        environment = self.environment
        for _ in range(_MAX_ENVIRONMENT_DEPTH):
            if not isinstance(environment, REnvironment):
                break
            if name in environment.bindings:
                value = environment.bindings[name]
                if isinstance(value, RPromise):
                    return value.value if value.is_evaluated else value.expression
                return value
            environment = environment.parent
        return None

    def _validate_function(self, function: str) -> None:
        package, _, name = function.rpartition("::")
        if name == "$":
            raise InputError("it takes a column from a fixed data frame, and not from new data")
        is_known = any(
            name in registry
            for registry in (OPERATORS, STATELESS_FUNCTIONS, STATEFUL_FUNCTIONS, TIME_FUNCTIONS)
        )
        if not is_known or package not in _PACKAGES:
            raise InputError(f"pysml cannot evaluate the function {function!r}")
        stored = self._look_up_name(function)
        if isinstance(stored, RClosure):
            environment_name = getattr(stored.environment, "name", None)
            if environment_name not in [f"namespace:{package}" for package in _PACKAGES]:
                raise InputError(f"the function {function!r} is redefined in its environment")


def _has_raw_option(raw: RValue) -> bool:
    value = convert_expression(raw)
    return value not in (Constant(False), Name("F"))


def _split_arguments(call: Call) -> tuple[list[Node], dict[str, Node]]:
    pairs = list(zip(call.keywords, call.arguments, strict=True))
    return [v for key, v in pairs if key is None], {key: v for key, v in pairs if key is not None}


def _convert_recurrence(coefs: RValue, degree: int) -> OrthogonalPolynomials:
    """Convert R's `coefs` of `poly`, which has the squared norms of the monic polynomials.

    The recurrence uses the ratios of consecutive norms.
    """
    fields = RModelFields(coefs, "the coefficients of poly")
    squares = fields.read_numbers("norm2", degree + 2)
    if (squares <= 0).any():
        fields.raise_conversion_error("its field 'norm2' is not positive")
    return OrthogonalPolynomials(
        fields.read_numbers("alpha", degree), np.sqrt(squares[1:] / squares[:-1])
    )
