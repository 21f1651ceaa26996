"""`cbind` and `rbind`."""

from pysml._rlang.syntax import Name

from ... import ir
from ...analysis.joins import join_all
from ...analysis.types import MATRIX_FORMS, ONE, TABLE_FORMS, Form, Size, ValueType
from ...ir import Expression
from ..context import Context
from ..conversions import infer_helper_elements
from ..registry import RULES, CallSite, register
from ..sizes import find_common_size, is_unnamed, join_elements, sum_sizes
from .frames import lower_data_frame

_UNLABELED_FORMS = (*TABLE_FORMS, Form.NULL)


@register(RULES, "cbind rbind")
def lower_bind(site: CallSite) -> Expression:
    types, is_by_column = [value.type for value in site.values], site.name == "cbind"
    if is_by_column and any(item.form is Form.FRAME for item in types):
        return lower_data_frame(site)
    _label_parts(site)
    if types and all(item.form is Form.FRAME for item in types):
        return site.call_helper(_infer_stacked_frame(site.context, types))
    is_atomic = all((t.is_vector and t.minimum_length) or t.form in MATRIX_FORMS for t in types)
    if not (types and is_atomic) or any(item.element in ("factor", "Date") for item in types):
        return site.call_helper()
    has_names = any(keyword for keyword, _ in site.dots) or any(t.has_names for t in types)
    if not (has_names or all(map(is_unnamed, types))):
        return site.call_helper()
    common_size, total_size = _infer_bound_sizes(site.context, types, is_by_column)
    length, width = (common_size, total_size) if is_by_column else (total_size, common_size)
    elements = join_elements(site.context, map(infer_helper_elements, types))
    result_type = elements.to_form(
        Form.NAMED_MATRIX if has_names else Form.MATRIX, length, width=width
    )
    if has_names or not common_size or any(t.is_scalar or t.storage != "float" for t in types):
        return site.call_helper(result_type)
    function = "np.column_stack" if is_by_column else "np.vstack"
    return ir.build_call(function, ir.build_list(site.values)).with_type(result_type)


def _label_parts(site: CallSite) -> None:
    """R names a row or column after the variable that it comes from."""
    has_frame = any(value.type.form is Form.FRAME for value in site.values)
    for index, node in enumerate(site.list_dot_nodes()):
        keyword, value = site.dots[index]
        if keyword and has_frame:
            site.dots[index] = "", ir.build_dict({keyword: value})
        elif has_frame and not value.type.is_vector:
            continue
        elif isinstance(node, Name) and not keyword and value.type.form not in _UNLABELED_FORMS:
            site.dots[index] = node.name, value


def _infer_stacked_frame(context: Context, frames: list[ValueType]) -> ValueType:
    names = list(frames[0].parts)
    if not all(f.is_complete and list(f.parts) == names for f in frames):
        return ValueType(Form.FRAME)
    return ValueType(
        Form.FRAME,
        length=context.symbols.create_size(sum(frame.minimum_length for frame in frames)),
        width=Size.from_constant(len(names)),
        index=context.symbols.create_size(),
        parts={name: join_all(context.symbols, (f.parts[name] for f in frames)) for name in names},
        is_complete=True,
    )


def _infer_bound_sizes(
    context: Context, parts: list[ValueType], is_by_column: bool
) -> tuple[Size | None, Size]:
    """Return the size that all `parts` share, if they do, and the sum of their other sizes."""
    shapes = [
        (part.length, ONE)
        if part.is_vector
        else (part.length, part.width)[:: 1 if is_by_column else -1]
        for part in parts
    ]
    shared = [shape[0] for shape, part in zip(shapes, parts, strict=True) if not part.is_scalar]
    return find_common_size(shared), sum_sizes(context, [shape[1] for shape in shapes])
