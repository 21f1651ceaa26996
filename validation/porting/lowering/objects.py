"""The fields and methods of pysml's objects, as each package's porting rules declare them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from pysml._rlang.names import to_python_name

from ...core.call_conventions import INDEX_FIELDS
from .. import ir
from ..analysis.types import Element, Form, Size, ValueType, make_count_type, make_type
from ..ir import Expression
from .context import Context
from .conversions import shift_integers
from .errors import Unsupported

# In a declared type, this size stands for the rows of the data that the object or method received.
ROWS = Size(-1)
Arguments: TypeAlias = Mapping[str, Expression]
ResultRule: TypeAlias = ValueType | Callable[[ValueType, Arguments], ValueType]
Converter: TypeAlias = Callable[[Context, Expression, Arguments], Expression]

NUMBER = make_type(Form.SCALAR, "double", is_numpy=False, storage="number")
COUNT = make_count_type(None)
FLAG = make_type(Form.SCALAR, "logical", False, is_numpy=False)
TEXT = make_type(Form.SCALAR, "character", False)
NUMBERS = make_type(Form.ARRAY, "double")
COUNTS = COUNT.to_form(Form.ARRAY)
NAMED_NUMBERS = make_type(Form.SERIES, "double", has_names=True)
NUMBER_MATRIX = make_type(Form.MATRIX, "double")
NAMED_NUMBER_MATRIX = make_type(Form.NAMED_MATRIX, "double")
TABLE = ValueType(Form.FRAME)


def make_row_type(element: Element | None = "double") -> ValueType:
    """Return the type of a Series with one value for each row of the data."""
    return make_type(
        Form.SERIES,
        element,
        False,
        length=ROWS,
        index=ROWS.shift(1),
        has_names=True,
        is_finite=True,
    )


@dataclass(frozen=True)
class ObjectClass:
    """An R class that pysml implements.

    Attributes
    ----------
    path : str
        The Python class, as a dotted name in `pysml.r`. It is needed only if there are methods.
    fields : mapping
        By R name, the type of each field that has R's value.
    methods : mapping
        By generic function, the type of its result, or a function that computes that type from
        the object's type and the arguments.
    ignores_argument : callable
        Whether R's methods swallow an argument of that name, which pysml's do not have.
    converters : mapping
        By generic function, what turns the call of pysml's method into R's result.
    matrix_columns : mapping
        By field, the columns of R's data frame that are matrices, which pysml's data frame lacks.
    is_s4 : bool
        Whether `fields` are slots, which `@`, `slot`, `attr` and `attributes` read.
    field_rules : mapping
        By field, what builds R's value from the object, if reading the attribute does not.
    """

    path: str = ""
    fields: Mapping[str, ValueType] = field(default_factory=dict)
    methods: Mapping[str, ResultRule] = field(default_factory=dict)
    ignores_argument: Callable[[str], bool] = lambda name: False
    converters: Mapping[str, Converter] = field(default_factory=dict)
    matrix_columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    is_s4: bool = False
    field_rules: Mapping[str, Callable[[Expression], Expression]] = field(default_factory=dict)


OBJECT_CLASSES: dict[str, ObjectClass] = {}


def bind_rows(context: Context, declared: ValueType, rows: ValueType) -> ValueType:
    """Replace `ROWS` with the rows of the data or object `rows`, if no row can be dropped."""
    is_complete = not rows.is_nullable
    sizes = {ROWS: rows.length, ROWS.shift(1): rows.index}
    bound = declared.map_sizes(lambda size: sizes.get(size, size) if is_complete else None)
    if declared.length == ROWS and not is_complete:
        return bound.make_nullable().update(
            length=context.symbols.derive_size("complete", rows.identity),
            index=context.symbols.derive_size("complete labels", rows.identity),
        )
    return bound


def narrow_to_model(context: Context, value: Expression) -> Expression:
    """Return `value` as a model, for a use that needs one, if it can only be of one class."""
    r_classes = {context.facts.model_classes.get(origin) for origin in value.type.origins}
    if value.type.form is not Form.NATIVE or len(r_classes) != 1 or None in r_classes:
        return value
    return value.with_type(value.type.update(form=Form.OBJECT, r_class=r_classes.pop()))


def tag_matrix(value: Expression) -> Expression:
    """pysml returns a matrix with names as a data frame, which `base` must tell from R's."""
    if value.type.form is not Form.NAMED_MATRIX:
        return value
    tagged = ir.build_call("base.as_matrix", value)
    return tagged.with_type(value.type, relaxed=value, aliases=value.aliases)


def convert_class_labels(value: Expression, response: ValueType | None) -> Expression:
    """Give predicted classes the string categories that every rule assumes of a factor.

    pysml predicts the response's own values, which are numbers in `factor(y) ~ x` or in `lda`.
    """
    if value.type.element != "factor" or (response and response.has_text_labels):
        return value
    factor = ir.build_call("base.as_factor", value)
    return factor.with_type(value.type, attributes=value.attributes, aliases=value.aliases)


def get_object_field(context: Context, owner: Expression, name: str) -> Expression:
    """Return `owner$name`."""
    object_class = OBJECT_CLASSES.get(owner.type.r_class, ObjectClass())
    fields = object_class.fields
    candidates = [name] if name in fields else [item for item in fields if item.startswith(name)]
    if len(candidates) != 1:
        raise Unsupported(f"pysml has no field {name}")
    if context.facts.mentioned_names & {*object_class.matrix_columns.get(candidates[0], ())}:
        raise Unsupported(f"the script uses a matrix column of {candidates[0]}")
    if rule := object_class.field_rules.get(candidates[0]):
        return convert_class_labels(rule(owner), owner.type.item)
    field_type = bind_rows(context, fields[candidates[0]], owner.type)
    if field_type.form is Form.OBJECT:
        field_type = field_type.update(item=owner.type.item)
    if (
        field_type.form in (Form.ARRAY, Form.SERIES, Form.MATRIX, Form.FRAME)
        and not field_type.length
    ):
        length = context.symbols.derive_size(("field", candidates[0]), owner.type.identity)
        field_type = field_type.update(length=length)
    value = ir.build_attribute(owner, to_python_name(candidates[0]))
    value = value.with_type(field_type, aliases=ir.SHARED)
    if candidates[0] == "class":
        return convert_class_labels(value, owner.type.item)
    if candidates[0] in INDEX_FIELDS:
        value = shift_integers(value.with_type(field_type.update(low=0)), 1)
        if candidates[0] != "index":  # only that field has distinct rows of the data
            return value.with_type(value.type, aliases=frozenset())
        bound = None if owner.type.is_nullable else owner.type.length
        return value.with_type(
            value.type.update(bound=bound, is_distinct=True), aliases=frozenset()
        )
    return tag_matrix(value)
