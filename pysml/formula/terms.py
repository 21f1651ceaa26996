"""The algebra of model terms (Wilkinson and Rogers 1973), with R's term order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from .._core.errors import InputError
from .._rlang.parser import parse_formula
from .._rlang.syntax import Call, Constant, Name, Node, deparse, iterate_names

MAX_TERMS = 100_000
# The ascending indices in `Terms.variables` of the variables in an interaction or main effect.
Term = tuple[int, ...]


@dataclass(frozen=True)
class Terms:
    """A formula with `.` and all operators expanded.

    `variables` has the response and every expression on the right-hand side, including those
    removed with `-`. A package with special terms, such as `s(x)`, rewrites them. Then
    `auxiliary_indices` lists the variables that are evaluated although they are in no term, and
    `original_variables` has the variables before the rewrite.
    """

    formula: str
    response: Node | None
    variables: tuple[Node, ...]
    terms: tuple[Term, ...]
    offsets: tuple[int, ...]
    intercept: bool
    auxiliary_indices: tuple[int, ...] = ()
    original_variables: tuple[Node, ...] = ()

    @cached_property
    def variable_labels(self) -> list[str]:
        return [deparse(variable) for variable in self.original_variables or self.variables]

    @cached_property
    def labels(self) -> list[str]:
        return [":".join(self.variable_labels[v] for v in term) for term in self.terms]

    @cached_property
    def used_indices(self) -> list[int]:
        """The indices of the variables that are in a term or auxiliary."""
        return sorted(
            {variable for term in (*self.terms, self.auxiliary_indices) for variable in term}
        )


def split_interactions(terms: Terms) -> Terms:
    """Return `terms` with one main effect per variable, in order of appearance in them."""
    indices = dict.fromkeys(index for term in terms.terms for index in term)
    return replace(terms, terms=tuple((index,) for index in indices))


def expand_formula(formula: str, columns: Sequence[str]) -> Terms:
    """Expand `formula` to its terms. `.` stands for the `columns` that are not in the response."""
    parse_formula(formula)  # raises an InputError before the cache can reject an unhashable value
    return _expand_cached(formula, tuple(columns))


@lru_cache(maxsize=32)
def _expand_cached(formula: str, columns: tuple[str, ...]) -> Terms:
    parsed = parse_formula(formula)
    response_names = set(iterate_names(parsed.response)) if parsed.response else set()
    expander = _TermExpander([name for name in columns if name not in response_names])
    if parsed.response:
        expander.register_variable(parsed.response)
    terms = expander.expand_sum(parsed.parts, is_added=True)
    variables = tuple(expander.variables.values())
    offsets = [
        index
        for index, node in enumerate(variables)
        if isinstance(node, Call) and node.function == "offset"
    ]
    predictor_terms = [
        term
        for term in terms
        if not (parsed.response and term == (0,)) and not any(v in offsets for v in term)
    ]
    ordered = tuple(sorted(predictor_terms, key=len))
    return Terms(formula, parsed.response, variables, ordered, tuple(offsets), expander.intercept)


class _TermExpander:
    """The state of one expansion: the variables in order of appearance, and the intercept."""

    def __init__(self, dot_columns: list[str]) -> None:
        self.dot_columns = dot_columns
        self.variables: dict[str, Node] = {}
        self.index_by_label: dict[str, int] = {}
        self.intercept = True

    def register_variable(self, node: Node) -> int:
        """Return the index of the variable `node`, adding it if it is new."""
        label = deparse(node)
        self.variables.setdefault(label, node)
        return self.index_by_label.setdefault(label, len(self.index_by_label))

    def expand_sum(self, parts: Iterable[tuple[str, Node]], is_added: bool) -> list[Term]:
        terms: dict[Term, None] = {}
        for sign, node in parts:
            for term in self.expand_node(node, is_added == (sign == "+")):
                if sign == "+":
                    terms[term] = None
                else:
                    terms.pop(term, None)
            _validate_term_count(len(terms))
        return list(terms)

    def expand_node(self, node: Node, is_added: bool) -> list[Term]:
        """Expand `node`. `is_added` is False under a minus sign, where 1 and 0 swap meanings."""
        match node:
            case Name("."):
                return [(self.register_variable(Name(name)),) for name in self.dot_columns]
            case Constant(value):
                if value not in (0, 1):
                    raise InputError(
                        f"{deparse(node)} is not a model term. Put arithmetic in I(...), "
                        "and non-syntactic column names in `backticks`."
                    )
                self.intercept = (value == 1) == is_added
                return []
            case Call("(", (operand,)):
                return self.expand_node(operand, is_added)
            case Call("+" | "-" as sign, (*first, last)):
                return self.expand_sum([*(("+", part) for part in first), (sign, last)], is_added)
            case Call("^", (base, exponent)):
                return _expand_power(self.expand_node(base, is_added), exponent)
            case Call(":" | "*" | "/" | "%in%" as operator, (left, right)):
                return _apply_operator(
                    operator, self.expand_node(left, is_added), self.expand_node(right, is_added)
                )
        return [(self.register_variable(node),)]


def _apply_operator(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    if operator == "%in%":
        return _cross_terms(left, [_merge_terms(right)])
    if not left:
        return []
    products = _cross_terms([_merge_terms(left)] if operator == "/" else left, right)
    operand_terms = {":": [], "/": left, "*": left + right}[operator]
    return list(dict.fromkeys(operand_terms + products))


def _expand_power(base: list[Term], exponent: Node) -> list[Term]:
    power = exponent.value if isinstance(exponent, Constant) else None
    if not isinstance(power, (int, float)) or not 1 <= power < float("inf"):
        raise InputError(
            f"The power {deparse(exponent)} in a formula must be a positive integer. "
            "For arithmetic write I(x^p)."
        )
    result = base
    for _ in range(min(int(power), len(base)) - 1):
        result = _cross_terms(base, result)
    return result


def _cross_terms(left: list[Term], right: list[Term]) -> list[Term]:
    _validate_term_count(len(left) * len(right) // 4)  # allow for duplicates among the products
    return list(dict.fromkeys(_merge_terms([a, b]) for a in left for b in right))


def _merge_terms(terms: list[Term]) -> Term:
    return tuple(sorted(set().union(*terms)))


def _validate_term_count(term_count: int) -> None:
    if term_count > MAX_TERMS:
        raise InputError(f"The formula expands to more than {MAX_TERMS:,} terms.")
