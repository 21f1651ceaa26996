"""The typed intermediate representation: Python operations, each with the type of its R value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from .analysis.names import MODEL_MODULES
from .analysis.types import NATIVE, Form, ValueType

SHARED = frozenset(["\0shared"])  # The aliases of memory that no variable of the script owns.


class Operation(Enum):
    """The kind of an expression. Each comment gives its `detail` and then its operands."""

    NAME = auto()  # The identifier.
    LITERAL = auto()  # The value.
    ATTRIBUTE = auto()  # The name; the object.
    CALL = auto()  # Each argument's keyword, "", "*" or "**"; the function and the arguments.
    DELEGATION = auto()  # A `Delegation`; the values of its variables.
    SUBSCRIPT = auto()  # None; the container and one index for each axis.
    SLICE = auto()  # None; the start, the stop and the step.
    UNARY = auto()  # The operator; the operand.
    BINARY = auto()  # The operator; both operands.
    CONDITIONAL = auto()  # None; the condition and both alternatives.
    LIST = auto()  # None; the items.
    STARRED = auto()  # None; the iterable.
    TUPLE = auto()  # None; the items.
    DICT = auto()  # The keys; the values.
    LAMBDA = auto()  # The parameters; the body.
    COMPREHENSION = auto()  # The variables; the iterable, an optional key and the item.
    QUOTED = auto()  # None; the expression whose source code is the string.
    FORMAT_STRING = auto()  # Each part's format, or None for literal text; the parts.


FIELD_METHOD = "[]"  # The `method` of a delegation that subscripts a handle with its `code`.


@dataclass(frozen=True)
class Delegation:
    """A call of the R session's `method` on `code`, with the R `names` of its variables.

    `reason` says why the code is not native, if it is more than the use of another delegation.
    """

    method: str
    code: str
    names: tuple[str, ...]
    may_draw: bool = False
    reason: str = field(default="", compare=False)


@dataclass(frozen=True)
class Expression:
    """An expression, and equivalent forms that suit particular uses.

    Attributes
    ----------
    aliases : frozenset of str
        The R variables whose memory the value may share.
    relaxed : Expression, optional
        A simpler form with the same elements, for a consumer that ignores dtype and class.
    mask : Expression, optional
        For a logical value with NA, a boolean form that is true exactly where the value is TRUE.
    condition : Expression, optional
        For a logical value, a form that is equal wherever the value is not NA.
    items : tuple of Expression, optional
        The scalars of `c(a, b)`.
    listed : Expression, optional
        The Python list with the same elements.
    span : tuple of Expression, optional
        The ends of an ascending `a:b`.
    negated : Expression, optional
        The `x` of `-x`.
    flattened : Expression, optional
        The vector of a matrix with one column.
    printed : Expression, optional
        The form that a Python programmer would print.
    attributes : Expression, optional
        The object that has R's attributes of the value as its fields.
    """

    operation: Operation
    detail: Any = None
    operands: tuple["Expression", ...] = ()
    type: ValueType = field(default=NATIVE, compare=False)
    aliases: frozenset[str] = field(default=frozenset(), compare=False)
    relaxed: "Expression | None" = field(default=None, compare=False)
    mask: "Expression | None" = field(default=None, compare=False)
    condition: "Expression | None" = field(default=None, compare=False)
    items: tuple["Expression", ...] | None = field(default=None, compare=False)
    listed: "Expression | None" = field(default=None, compare=False)
    span: tuple["Expression", "Expression"] | None = field(default=None, compare=False)
    negated: "Expression | None" = field(default=None, compare=False)
    flattened: "Expression | None" = field(default=None, compare=False)
    printed: "Expression | None" = field(default=None, compare=False)
    attributes: "Expression | None" = field(default=None, compare=False)

    def with_type(self, type: ValueType, **forms: Any) -> "Expression":
        return replace(self, type=type, **forms)

    def as_view(self, *sources: "Expression") -> "Expression":
        """Return the expression marked as sharing memory with `sources`.

        A data frame only has whole columns replaced, so a view of its cells does not constrain it.
        """
        if self.type.is_scalar:
            return self
        is_part = self.type.element is not None or self.operation is Operation.SUBSCRIPT
        cells = frozenset[str]() if self.type.form is Form.FRAME else SHARED
        aliases = (cells if is_part and s.type.form is Form.FRAME else s.aliases for s in sources)
        return replace(self, aliases=self.aliases.union(*aliases))

    def iterate_tree(self) -> Iterator["Expression"]:
        pending = [self]
        while pending:
            yield (expression := pending.pop())
            pending += expression.operands

    @property
    def is_literal(self) -> bool:
        return self.operation is Operation.LITERAL

    @property
    def is_name(self) -> bool:
        return self.operation is Operation.NAME


class Action(Enum):
    """The kind of a statement. Each comment gives its `detail`, expressions and blocks."""

    EVALUATE = auto()  # None; the expression.
    ASSIGN = auto()  # The operator of an augmented assignment, or None; the target and the value.
    LOAD = auto()  # As ASSIGN, but omitted if the port never reads the variable.
    RETURN = auto()  # None; the value, if any.
    KEYWORD = auto()  # The whole statement, such as "break" or "global x".
    COMMENT = auto()  # The text, including "#".
    IF = auto()  # None; the condition; both branches.
    FOR = auto()  # None; the variable and the iterable; the body.
    WHILE = auto()  # None; the condition; the body.
    TRY = auto()  # The exception's name, or None; no expression; the body, handler and finalizer.
    DEFINE = auto()  # A `Function`.


@dataclass(frozen=True)
class Statement:
    """A statement. `origin` is the `id` of the R statement that it comes from."""

    action: Action
    detail: Any = None
    expressions: tuple[Expression, ...] = ()
    blocks: tuple[Sequence["Statement"], ...] = ()
    origin: int | None = None
    comment: str = ""

    def list_blocks(self) -> tuple[Sequence["Statement"], ...]:
        return (self.detail.body,) if self.action is Action.DEFINE else self.blocks


@dataclass
class Function:
    """A function definition. Its body depends on all its calls, so it is filled in later."""

    name: str
    parameters: list[tuple[str, Expression | None]] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)


def iterate_statements(block: Iterable[Statement]) -> Iterator[Statement]:
    """Yield the statements of `block` and of the blocks in it, in source order."""
    for statement in block:
        yield statement
        for child in statement.list_blocks():
            yield from iterate_statements(child)


def iterate_expressions(block: Iterable[Statement]) -> Iterator[Expression]:
    """Yield every expression in `block`, at any depth."""
    for statement in iterate_statements(block):
        roots = statement.expressions
        if statement.action is Action.DEFINE:
            roots = tuple(filter(None, (default for _, default in statement.detail.parameters)))
        for root in roots:
            yield from root.iterate_tree()


def to_expression(value: Any) -> Expression:
    """Return `value`, or the literal for a Python value."""
    return value if isinstance(value, Expression) else Expression(Operation.LITERAL, value)


def build(operation: Operation, detail: Any, *operands: Any) -> Expression:
    return Expression(operation, detail, tuple(map(to_expression, operands)))


def build_name(path: str) -> Expression:
    """Build a variable, or a dotted name such as "np.pi"."""
    owner, _, name = path.rpartition(".")
    if owner in MODEL_MODULES:
        return build_attribute(build_import("pysml.r", owner), name)
    return build_attribute(build_name(owner), name) if owner else Expression(Operation.NAME, name)


class ImportedName(str):
    """An identifier that a port imports from `module`, or that is a module if that is empty."""

    module: str


class ColumnName(str):
    """An identifier in a quoted expression that refers to a column, and not to a variable."""


def build_import(module: str, name: str) -> Expression:
    """Build a name that is imported where it is used, and is not reserved in every port."""
    identifier = ImportedName(name)
    identifier.module = module
    return Expression(Operation.NAME, identifier)


def build_attribute(owner: Expression, name: str) -> Expression:
    return build(Operation.ATTRIBUTE, name, owner)


def build_call(function: str | Expression, /, *arguments: Any, **keywords: Any) -> Expression:
    return build_general_call(function, [*(("", item) for item in arguments), *keywords.items()])


def build_general_call(function: str | Expression, pairs: Sequence[tuple[str, Any]]) -> Expression:
    """Build a call from (keyword, value) pairs."""
    callee = build_name(function) if isinstance(function, str) else function
    return build(Operation.CALL, tuple(key for key, _ in pairs), callee, *(v for _, v in pairs))


def build_method(owner: Expression, name: str, /, *arguments: Any, **keywords: Any) -> Expression:
    return build_call(build_attribute(owner, name), *arguments, **keywords)


def build_subscript(container: Expression, *indices: Any) -> Expression:
    return build(Operation.SUBSCRIPT, None, container, *indices)


def build_slice(start: Any = None, stop: Any = None, step: Any = None) -> Expression:
    return build(Operation.SLICE, None, start, stop, step)


def build_unary(operator: str, operand: Expression) -> Expression:
    return build(Operation.UNARY, operator, operand)


def build_binary(operator: str, left: Any, right: Any) -> Expression:
    return build(Operation.BINARY, operator, left, right)


def build_list(items: Iterable[Any]) -> Expression:
    return build(Operation.LIST, None, *items)


def build_tuple(*items: Any) -> Expression:
    return build(Operation.TUPLE, None, *items)


def build_dict(items: Mapping[str, Any]) -> Expression:
    return build(Operation.DICT, tuple(items), *items.values())


def build_lambda(parameters: Iterable[str], body: Expression) -> Expression:
    return build(Operation.LAMBDA, tuple(parameters), body)


def build_format_string(parts: Iterable[str | tuple[Expression, str]]) -> Expression:
    """Build an f-string from literal text and (value, format) pairs, or a plain string."""
    parts = list(parts)
    if all(isinstance(part, str) for part in parts):
        return to_expression("".join(map(str, parts)))
    pairs = [(part, None) if isinstance(part, str) else part for part in parts]
    return build(Operation.FORMAT_STRING, tuple(f for _, f in pairs), *(v for v, _ in pairs))


def build_assignment(
    target: Expression, value: Expression, operator: str | None = None
) -> Statement:
    return Statement(Action.ASSIGN, operator, (target, value))


def build_evaluation(expression: Expression) -> Statement:
    return Statement(Action.EVALUATE, None, (expression,))


def build_if(
    condition: Expression, body: Sequence[Statement], alternative: Sequence[Statement] = ()
) -> Statement:
    return Statement(Action.IF, None, (condition,), (body, alternative))
