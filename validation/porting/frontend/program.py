"""A script's statements as syntax trees, with their locations and comments."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from pysml._rlang.syntax import Node


class Role(Enum):
    """Where a statement comes from."""

    CODE = auto()  # An R script, or a chunk of a document.
    INLINE = auto()  # Inline R in the prose of a document.


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement.

    Attributes
    ----------
    node : Node
        The syntax tree. No node object occurs twice in a program, so `id` identifies a node.
    source : str
        The statement's text.
    first_line, last_line, column : int
        Its 1-based location in the script. Code from elsewhere, such as another chunk or a file,
        has the line that refers to it.
    chunk_index : int, optional
        The index of its chunk in a document.
    condition : Node, optional
        The chunk's `eval` option, if that is not a constant.
    """

    node: Node
    source: str
    first_line: int
    last_line: int
    column: int = 1
    role: Role = Role.CODE
    chunk_index: int | None = None
    condition: Node | None = None


class SectionKind(StrEnum):
    """What a section holds."""

    SCRIPT = auto()  # A whole R script, or the definition of a document's `params`.
    HEADER = auto()  # The YAML header of a document, with its inline statements.
    PROSE = auto()  # Markdown, with its inline statements.
    CHUNK = auto()  # An R chunk.
    VERBATIM = auto()  # A chunk in another language, or one that does not run and does not parse.


@dataclass(frozen=True)
class Section:
    """A part of a script.

    Attributes
    ----------
    first_line, last_line : int
        Its lines in the script. Those of a child document are the first line of the parent's chunk.
    statement_indices : range
        The indices of its statements in the program.
    text : str
        Its text in a document, including a chunk's fences.
    inline_spans : tuple
        For each inline statement, the slice of `text` that its value replaces.
    title_block : tuple of str
        The title, subtitle, author and date in a header. Each may be empty.
    """

    kind: SectionKind
    first_line: int
    last_line: int
    statement_indices: range
    text: str = ""
    inline_spans: tuple[tuple[int, int], ...] = ()
    title_block: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    """A parsed script.

    Attributes
    ----------
    comments : dict
        By line, the text of its comment, including "#".
    line_ranges : dict
        By the `id` of each statement inside braces, its first and last line.
    function_sources : dict
        By the `id` of each function definition, its text.
    sourced_paths : dict
        By the `id` of each block that holds the statements of a sourced file, the file's path
        relative to the script's directory. Its lines follow the script's own in `lines`.
    sections : list of Section
        The parts of the script, in the order in which they run.
    """

    statements: list[Statement]
    lines: list[str]
    comments: dict[int, str] = field(default_factory=dict)
    line_ranges: dict[int, tuple[int, int]] = field(default_factory=dict)
    function_sources: dict[int, str] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    sourced_paths: dict[int, str] = field(default_factory=dict)
