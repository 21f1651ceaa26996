"""Translation of one R call to the equivalent Python call, so that a case is written once."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any

import numpy as np

from pysml._core.factor import Factor
from pysml._rlang.names import to_python_name
from pysml._rlang.parser import parse_expression
from pysml._rlang.syntax import Call, Constant, Name, Node, deparse, iterate_names
from pysml.formula.evaluate import evaluate_constant
from pysml.formula.values import to_numeric

from .call_conventions import DATA_ARGUMENTS, INDEX_FIELDS, METHOD_RECEIVERS, OPTION_LIST_ARGUMENTS
from .package_spec import to_module_name

GENERICS = ("coef", "fitted", "predict", "residuals", "summary")
_MIN_RANGE_LENGTH = 6


def parse_named_arguments(call: str) -> dict[str, Node]:
    """Return the arguments of `call` that have a keyword."""
    node = parse_expression(call)
    return node.named_arguments if isinstance(node, Call) else {}


def parse_constant_argument(call: str, name: str) -> Any:
    """Return the value of the argument `name` of `call`, or None unless it is a literal."""
    node = parse_named_arguments(call).get(name)
    return node.value if isinstance(node, Constant) else None


class CallTranslation:
    """The Python form of an R call.

    Parameters
    ----------
    call : str
        The R call.
    package : str
        The R package in which functions are looked up first.
    variables : collection of str
        The names that refer to data.
    r_arguments : mapping, optional
        By R function, keyword arguments that only the Python call receives.
    estimator_module : str, optional
        The pysml module whose estimators the call may name.

    Attributes
    ----------
    source : str
        The Python expression.
    imports : dict
        The names that `source` uses, by module.
    """

    def __init__(
        self,
        call: str,
        package: str,
        variables: Collection[str],
        r_arguments: Mapping[str, Mapping[str, Any]] | None = None,
        estimator_module: str | None = None,
    ) -> None:
        self._r_arguments = r_arguments or {}
        self._packages = list(dict.fromkeys([to_module_name(package), "stats", "base"]))
        self._variables = variables
        self._estimator_module = estimator_module
        self.imports: dict[str, set[str]] = {"pysml": set(), "pysml.r": set()}
        self.source = self._translate_expression(parse_expression(call))

    def _translate_expression(self, node: Node) -> str:
        match node:
            case Constant(value):
                return _format_literal(value)
            case Name(name) if name in self._variables:
                return name
            case Name(name) if function := self._resolve_function(name):
                return function
            case Call("~"):
                return _format_literal(deparse(node))
            case Call("$", (container, Name(field))):
                shift = " + 1" if field in INDEX_FIELDS else ""
                return f"{self._translate_expression(container)}.{to_python_name(field)}{shift}"
            case Call("c" | "list") if any(node.keywords) or node.function == "list":
                return self._translate_list(node)
            case Call(name, (Call(receiver), *_)) if METHOD_RECEIVERS.get(name) == receiver:
                method = f"{self._translate_expression(node.arguments[0])}.{name}"
                call = Call(name, node.arguments[1:], node.keywords[1:])
                return self._translate_function_call(method, call)
            case Call(name) if estimator := self._resolve_estimator(name):
                return self._translate_estimator_call(estimator, node)
            case Call(name) if function := self._resolve_function(name):
                return self._translate_function_call(function, node)
        return _fold_constant(node)

    def _translate_list(self, node: Call) -> str:
        items = [self._translate_expression(value) for value in node.arguments]
        if not any(node.keywords):
            return f"[{', '.join(items)}]"
        pairs = zip(node.keywords, items, strict=True)
        return f"{{{', '.join(f'{_format_literal(key)}: {item}' for key, item in pairs)}}}"

    def _translate_estimator_call(self, estimator: str, node: Call) -> str:
        """In R, an estimator takes its data as positional arguments and its parameters by name."""
        pairs = list(zip(node.keywords, node.arguments, strict=True))
        parameters = ", ".join(self._translate_argument(key, value) for key, value in pairs if key)
        data = ", ".join(self._translate_expression(value) for key, value in pairs if not key)
        return f"{estimator}({parameters})" + (f".fit({data})" if data else "")

    def _translate_function_call(self, function: str, node: Call) -> str:
        overrides = self._r_arguments.get(node.function, {})
        arguments = [
            self._translate_argument(key, value)
            for key, value in zip(node.keywords, node.arguments, strict=True)
            if not key or to_python_name(key) not in overrides
        ]
        arguments += [f"{name}={_format_literal(value)}" for name, value in overrides.items()]
        return f"{function}({', '.join(arguments)})"

    def _translate_argument(self, name: str | None, value: Node) -> str:
        if name is None:
            return self._translate_expression(value)
        if name in OPTION_LIST_ARGUMENTS and isinstance(value, Call):
            keywords = tuple(key and to_python_name(key) for key in value.keywords)
            value = Call(value.function, value.arguments, keywords)
        if name == "subset":
            return f"{name}={self._translate_subset(value)}"
        is_data = name in DATA_ARGUMENTS and not isinstance(value, Constant)  # polydot(offset = 1)
        if is_data and not set(iterate_names(value)) & set(self._variables):
            return f"{name}={_format_literal(deparse(value))}"
        return f"{to_python_name(name)}={self._translate_expression(value)}"

    def _translate_subset(self, value: Node) -> str:
        if isinstance(value, Name) and value.name in self._variables:
            return f"{value.name} - 1"
        is_condition = any(iterate_names(value))
        return _format_literal(deparse(value)) if is_condition else _fold_constant(value, shift=-1)

    def _resolve_estimator(self, name: str) -> str | None:
        module = self._estimator_module
        if module and name in import_module(f"pysml.{module}").__all__:
            self.imports["pysml"].add(module)
            return f"{module}.{name}"
        return None

    def _resolve_function(self, r_name: str) -> str | None:
        if r_name in GENERICS:
            self.imports["pysml.r"].add(r_name)
            return r_name
        qualifier, _, r_name = r_name.rpartition("::")
        name = to_python_name(r_name)
        for package in [to_module_name(qualifier)] if qualifier else self._packages:
            if name in import_module(f"pysml.r.{package}").__all__:
                self.imports["pysml.r"].add(package)
                return f"{package}.{name}"
        return None


def _fold_constant(node: Node, shift: int = 0) -> str:
    """Return a constant expression such as `10^(-1:2)`, plus `shift`, as a Python literal."""
    value = evaluate_constant(node)
    if isinstance(value, Factor):
        items = [value.categories[code] for code in value.codes]
    else:
        items = (to_numeric(value) + shift).tolist()
        is_range = len(items) >= _MIN_RANGE_LENGTH and (np.diff(items) == 1).all()
        if is_range and items[0].is_integer():
            return f"range({items[0]:.0f}, {items[-1] + 1:.0f})"
    literals = [_format_literal(item) for item in items]
    return literals[0] if len(items) == 1 else f"[{', '.join(literals)}]"


def _format_literal(value: Any) -> str:
    if isinstance(value, str):
        text = repr(value)
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if isinstance(value, float):
        if not np.isfinite(value):
            return f'float("{value}")'
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
    return repr(value)
