"""Assembling the Python text of the statements, and a document's prose, as a script or notebook.

`blocks[k]` has the comments of statement k and those before it in its chunk. The comments after
the last statement of a chunk or script are added here.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..frontend.program import Program, Section, SectionKind
from ..frontend.script import Script
from ..frontend.trace import ScriptTrace

_MAX_BLANK_COUNT = 2
_CHUNK_HEADER = re.compile(r"\A([\t >]*`{3,})\s*\{(\w+).*")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class _Piece:
    """Text after `blank_count` blank lines. It is the block of `statement_index`, if it has one."""

    text: str
    blank_count: int = 1
    statement_index: int | None = None


@dataclass(frozen=True)
class _Cell:
    """Markdown, or else `pieces` of code. Code that `is_skipped` is shown but does not run."""

    markdown: str = ""
    pieces: Sequence[_Piece] = ()
    is_skipped: bool = False


def render_script(
    script: Script,
    program: Program,
    trace: ScriptTrace,
    header: str,
    blocks: Sequence[str],
    footer: str,
) -> tuple[str, list[int]]:
    """Return a Python script, and for each of `blocks` its first line or that of the next text."""
    pieces = [_Piece(header)]
    for cell in (_build_title(program, trace), *_iterate_cells(program, trace, blocks)):
        pieces.append(_Piece(_comment_out(cell.markdown)))
        pieces += map(_disable_piece, cell.pieces) if cell.is_skipped else cell.pieces
    text, first_lines = _join_pieces([*pieces, _Piece(footer)])
    return text and text + "\n", [first_lines[index] for index in range(len(blocks))]


def render_notebook(
    script: Script,
    program: Program,
    trace: ScriptTrace,
    header: str,
    blocks: Sequence[str],
    footer: str = "",
) -> str:
    """Return a notebook as JSON. It does not use `footer`."""
    import nbformat  # It takes 0.1 s to import, and only notebooks need it.

    cells = list(_iterate_cells(program, trace, blocks))
    if not script.is_document:
        cells = [part for cell in cells for part in _split_at_blank_lines(cell)]
    cells = [_build_title(program, trace), _Cell(pieces=[_Piece(header)]), *cells]
    sources = [(is_code, text) for is_code, text in map(_format_cell, cells) if text]
    entries: list[nbformat.NotebookNode] = []
    for is_code, group in groupby(sources, lambda source: source[0]):
        texts = [text for _, text in group]
        build_cell = nbformat.v4.new_code_cell if is_code else nbformat.v4.new_markdown_cell
        for text in texts if is_code else ["\n\n".join(texts)]:
            entries.append(build_cell(text, id=f"cell-{len(entries)}"))
    notebook = nbformat.v4.new_notebook(cells=entries, metadata={"kernelspec": _KERNEL})
    return nbformat.writes(notebook) + "\n"


def _format_cell(cell: _Cell) -> tuple[bool, str]:
    """Return whether `cell` is a code cell, and its text."""
    code = _join_pieces(cell.pieces)[0]
    if not (code and cell.is_skipped):
        return bool(code), code or cell.markdown
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return False, f"{fence}python\n{code}\n{fence}"


def _split_at_blank_lines(cell: _Cell) -> Iterator[_Cell]:
    pieces: list[_Piece] = []
    for piece in cell.pieces:
        if piece.blank_count:
            yield _Cell(pieces=pieces)
            pieces = []
        pieces.append(piece)
    yield _Cell(pieces=pieces)


def _build_title(program: Program, trace: ScriptTrace) -> _Cell:
    section = next((item for item in program.sections if item.kind is SectionKind.HEADER), None)
    if section is None:
        return _Cell()
    fields = list(section.title_block)
    for (start, end), value in _map_inline_values(section, trace).items():
        fields = [field.replace(section.text[start:end], value) for field in fields]
    title, subtitle, author, date = (" ".join(field.split()) for field in fields)
    byline = ", ".join(filter(None, (author, date)))
    return _Cell("\n\n".join(filter(None, (title and f"# {title}", subtitle, byline))))


def _map_inline_values(section: Section, trace: ScriptTrace) -> dict[tuple[int, int], str]:
    """Return the text of each span. That of a span with several statements is the last one's."""
    texts = (trace.statements[index].inline_text for index in section.statement_indices)
    values = dict(zip(section.inline_spans, texts, strict=True))
    return {span: text for span, text in values.items() if text is not None}


def _iterate_cells(program: Program, trace: ScriptTrace, blocks: Sequence[str]) -> Iterator[_Cell]:
    for section in program.sections:
        if section.kind is SectionKind.VERBATIM:
            yield _Cell(_CHUNK_HEADER.sub(r"\1\2", section.text))
        elif section.kind in (SectionKind.SCRIPT, SectionKind.CHUNK):
            yield _build_code_cell(section, program, trace, blocks)
        else:
            yield _Cell(pieces=[_Piece(blocks[k], 1, k) for k in section.statement_indices])
            if section.kind is SectionKind.PROSE:
                yield _Cell(_substitute_inline_values(section, trace))


def _substitute_inline_values(section: Section, trace: ScriptTrace) -> str:
    parts, offset = [], 0
    for (start, end), value in _map_inline_values(section, trace).items():
        parts += [section.text[offset:start], value]
        offset = end
    text = "".join([*parts, section.text[offset:]])
    return re.sub(r"\A\s*\n", "", text).rstrip()


def _build_code_cell(
    section: Section, program: Program, trace: ScriptTrace, blocks: Sequence[str]
) -> _Cell:
    pieces, skipped_indices, previous_line = [], set(), None
    for index in section.statement_indices:
        statement, facts = program.statements[index], trace.statements[index]
        blank_count = _count_blank_lines(program, previous_line, statement.first_line)
        pieces.append(_Piece(blocks[index], blank_count, index))
        previous_line = statement.last_line
        may_run = facts.has_run or facts.error_message or statement.condition is not None
        if section.kind is SectionKind.CHUNK and not may_run:
            skipped_indices.add(index)
    for line in range(
        previous_line + 1 if previous_line else section.first_line, section.last_line + 1
    ):
        if line in program.comments:
            blank_count = _count_blank_lines(program, previous_line, line)
            pieces.append(_Piece(_format_comment(program.comments[line]), blank_count))
            previous_line = line
    if skipped_indices and len(skipped_indices) == len(section.statement_indices):
        return _Cell(pieces=pieces, is_skipped=True)
    return _Cell(
        pieces=[_disable_piece(p) if p.statement_index in skipped_indices else p for p in pieces]
    )


def _count_blank_lines(program: Program, previous_line: int | None, next_line: int) -> int:
    """Count the blank lines directly after `previous_line`. A section starts after one."""
    if previous_line is None:
        return 1
    lines = program.lines[previous_line : min(next_line - 1, previous_line + _MAX_BLANK_COUNT)]
    return next((count for count, line in enumerate(lines) if line.strip(" \t>")), len(lines))


def _format_comment(comment: str) -> str:
    """Put a space after "#", unless ruff accepts the character that follows."""
    return re.sub(r"\A#(?![!:#' ]|\Z)", "# ", " ".join(comment.splitlines()).rstrip())


def _comment_out(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.splitlines())


def _disable_piece(piece: _Piece) -> _Piece:
    is_comment = piece.statement_index is None
    return piece if is_comment else replace(piece, text=_comment_out(piece.text))


def _join_pieces(pieces: Sequence[_Piece]) -> tuple[str, dict[int, int]]:
    """Return the text of `pieces`, and the first line of each statement."""
    texts = [piece.text.strip("\n") for piece in pieces]
    boundaries = list(map(_find_definitions, texts))
    # ruff separates a function from other code, and counts the comments before it as its own.
    precedes_definition, is_definition_next = [], False
    for boundary in reversed(boundaries):
        is_definition_next = boundary[0] if boundary else is_definition_next
        precedes_definition.append(is_definition_next)
    lines: list[str] = []
    first_lines: dict[int, int] = {}
    blank_count, previous = 0, None
    for piece, text, boundary in zip(pieces, texts, boundaries, strict=True):
        blank_count = max(blank_count, piece.blank_count)
        is_separated = precedes_definition.pop() and bool(previous or boundary)
        if text and lines:
            is_separated |= bool(previous and previous[1])
            lines += [""] * (_MAX_BLANK_COUNT if is_separated else blank_count)
        if piece.statement_index is not None:
            first_lines[piece.statement_index] = len(lines) + 1
        if text:
            lines += text.split("\n")
            blank_count, previous = 0, boundary
    return "\n".join(lines), first_lines


def _find_definitions(code: str) -> tuple[bool, bool] | None:
    """Return whether `code` starts and ends with a function, or None if it has only comments."""
    if not re.search(r"(?m)^\s*[^\s#]", code):
        return None
    if not re.search(r"(?m)^\s*def ", code):
        return False, False
    statements = ast.parse(code).body
    definitions = (node for node in ast.walk(statements[-1]) if isinstance(node, ast.FunctionDef))
    ends_with_definition = any(node.end_lineno == statements[-1].end_lineno for node in definitions)
    return isinstance(statements[0], ast.FunctionDef), ends_with_definition
