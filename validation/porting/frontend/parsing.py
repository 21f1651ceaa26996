"""Building a `Program` from the syntax trees of R's parser."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pysml import InputError
from pysml._rlang.syntax import Call, Constant, IntegerConstant, Name, Node, VerbatimName

from ...bridge import RSession
from .pipes import PipeExpander
from .program import Program, Role, Section, SectionKind, Statement
from .replies import Reply, iterate_replies
from .script import Script

_LEAF_BUILDERS: dict[str, Callable[[str, float], Node]] = {
    "name": lambda text, _: Name(text),
    "verbatim": lambda text, _: VerbatimName(text),
    "character": lambda text, _: Constant(text),
    "double": lambda _, number: Constant(number if number == number else float("nan")),
    "integer": lambda _, number: IntegerConstant(int(number)),
    "logical": lambda _, number: Constant(bool(number)),
    "NULL": lambda *_: Constant(None),
}
_ARGUMENT_COUNTS = {
    **dict.fromkeys(("<-", "<<-", "=", "$", "@", "while", "&&", "||"), (2,)),
    **dict.fromkeys(("(", "repeat"), (1,)),
    "if": (2, 3),
    "for": (3,),
}


def parse_program(session: RSession, script: Script) -> Program:
    """Parse `script` without running it.

    Sourced files, child documents and chunk options that depend on variables need a run.
    """
    path = Path(session.call("tempfile", pattern="replies")[0])
    try:
        load_script(session, script, path)
        return build_program(script, iterate_replies(path.read_bytes()))
    finally:
        path.unlink(missing_ok=True)


def load_script(session: RSession, script: Script, reply_path: Path) -> bool:
    """Have R parse `script` and write its replies to `reply_path`. Return whether it is valid."""
    arguments = {"suffix": script.path.suffix.lower(), "reply_path": str(reply_path)}
    return bool(session.call("load_script", text=script.code, **arguments)[0])


def build_program(script: Script, replies: Iterable[Reply]) -> Program:
    """Return the program in `replies`, with the changes that a run made to its sections."""
    sections: list[Reply] = []
    sourced_trees: list[Reply | None] = []
    for reply in replies:
        if reply["kind"][0] == "invalid":
            reason = reply["reason"][0]
            if reply["line"] is None:
                raise InputError(reason)
            location = f"{script.path.name}:{int(reply['line'][0])}"
            raise InputError(f"R cannot read the script: {location}: {reason}")
        if reply["kind"][0] == "sections":
            start = int(reply["start"][0])
            sections[start : start + int(reply["removed_count"][0])] = reply["sections"].values()
        elif reply["kind"][0] == "statement":
            sourced_trees.append(reply.get("sourced_tree"))
    builder = _ProgramBuilder(Program([], script.code.split("\n")), dict(enumerate(sourced_trees)))
    for tree in filter(None, sourced_trees):
        builder.add_sourced_lines(tree)
    for section in sections:
        builder.add_section(section)
    return builder.program


def _build_call(
    function: str, arguments: tuple[Node, ...], keywords: tuple[str | None, ...]
) -> Call:
    """Syntax that is called by name with other arguments, as in `` `<-`(1) ``, is opaque."""
    if function in _ARGUMENT_COUNTS and len(arguments) not in _ARGUMENT_COUNTS[function]:
        return Call("", (VerbatimName(f"`{function}`"), *arguments), (None, *keywords))
    return Call(function, arguments, keywords)


def _group_values(values: Any, size: int) -> list[list[Any]]:
    return values.reshape(-1, size).tolist()


@dataclass
class _ProgramBuilder:
    program: Program
    sourced_trees: Mapping[int, Reply | None]
    chunk_count: int = field(default=0, init=False)

    def add_sourced_lines(self, tree: Reply) -> None:
        """Add the lines and comments in the result of `inline_sourced_files` in sourced_files.R."""
        lines = self.program.lines
        lines += [""] * (int(tree["first_line"][0]) - 1 - len(lines))
        lines.extend(tree["lines"])
        comment_lines = map(int, tree["comment_lines"])
        self.program.comments.update(zip(comment_lines, tree["comments"], strict=True))

    def add_section(self, reply: Reply) -> None:
        """Add the result of `encode_section` in scripts.R."""
        kind = SectionKind(reply["kind"][0]) if reply["is_r"][0] else SectionKind.VERBATIM
        statements, first_index = self.program.statements, len(self.program.statements)
        is_inline = kind in (SectionKind.HEADER, SectionKind.PROSE)
        spans, start = [], 0
        locations = _group_values(reply["locations"].astype(int), 6)
        for source, location in zip(reply["sources"], locations, strict=True):
            first_line, last_line, column, span_start, span_end, node_count = location
            end = start + node_count
            tree = self.sourced_trees.get(len(statements)) or {
                "texts": reply["texts"][4 * start : 4 * end],
                "numbers": reply["numbers"][3 * start : 3 * end],
            }
            statement = Statement(
                self._build_node(tree),
                source,
                first_line,
                last_line,
                column,
                Role.INLINE if is_inline else Role.CODE,
                self.chunk_count if kind is SectionKind.CHUNK else None,
                self._build_node(reply["condition"]) if reply["condition"] else None,
            )
            statements.append(statement)
            spans += [(span_start - 1, span_end)] * is_inline
            start = end
        self.chunk_count += kind is SectionKind.CHUNK
        comment_lines = map(int, reply["comment_lines"])
        self.program.comments.update(zip(comment_lines, reply["comments"], strict=True))
        first_line, last_line = map(int, reply["line_range"])
        indices = range(first_index, len(statements))
        title_block = tuple(reply["title_block"]) if kind is SectionKind.HEADER else ()
        text = reply["text"][0]
        section = Section(kind, first_line, last_line, indices, text, tuple(spans), title_block)
        self.program.sections.append(section)

    def _build_node(self, tree: Reply) -> Node:
        """Convert the result of `flatten_expression` in syntax.R."""
        nodes: list[Node] = []
        keywords: list[str | None] = []
        pipes = PipeExpander()
        rows = zip(_group_values(tree["texts"], 4), _group_values(tree["numbers"], 3), strict=True)
        for (kind, text, keyword, definition), (number, first_line, last_line) in rows:
            if kind == "call":
                start = len(nodes) - int(number)
                call = _build_call(text, tuple(nodes[start:]), tuple(keywords[start:]))
                node: Node = pipes.expand_call(call)
                del nodes[start:], keywords[start:]
            else:
                node = _LEAF_BUILDERS[kind](text, number)
            if definition and text == "{":
                self.program.sourced_paths[id(node)] = definition
            elif definition:
                self.program.function_sources[id(node)] = definition
            if first_line:
                self.program.line_ranges[id(node)] = int(first_line), int(last_line)
            nodes.append(node)
            keywords.append(keyword or None)
        return nodes[0]
