"""Random R programs, made by filling the holes of templates.

A hole is a sigil, a kind and an optional digit:

- `@kind` is any expression of that kind, and `@statement` a nested statement.
- `#kind` is an existing variable. If there is none, a top-level statement creates it first.
- `?kind` is a new variable, which later statements can use.
- `~kind` is a parameter or loop variable, which only its body can use.

Within one template, equal variable holes have the same name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random

from .expression_grammar import EXPRESSION_TEMPLATES
from .statement_grammar import FUNCTIONS, NESTED_STATEMENTS, TOP_LEVEL_STATEMENTS

DATA_FILE = "d.csv"
_STATEMENT_COUNTS = (8, 15)
_HOLE = re.compile(r"([@#?~])([a-z_]+)(\d?)")
_VARIABLE_PROBABILITY = 0.45
_LEAF_PROBABILITY = 0.25


@cache
def _parse_templates(kind: str) -> tuple[list[str], list[str]]:
    """Return the templates of `kind` that end the recursion, and the others."""
    leaves, _, compounds = EXPRESSION_TEMPLATES[kind].partition("--")
    first, second = (re.split(r"\s{2,}", text.strip()) for text in (leaves, compounds or leaves))
    return first, second


def _is_visible(declaration: re.Match[str], hole: re.Match[str]) -> bool:
    """A parameter or loop variable is in scope from the end of its header to that of the line."""
    text = hole.string[declaration.end() : hole.start()]
    return declaration[1] == "~" and ") " in text and "\n" not in text


@dataclass
class _Generator:
    """`global_variables` and `local_variables` have the kind and the name of each one in scope."""

    random: Random
    statements: list[str] = field(default_factory=list)
    global_variables: list[tuple[str, str]] = field(default_factory=list)
    local_variables: list[tuple[str, str]] = field(default_factory=list)
    name_count: int = 0

    def add_statement(self, template: str, depth: int) -> None:
        """Append the top-level statements of `template`, after those that they need."""
        outer_variables, self.local_variables = self.local_variables, []
        text = self._fill_template(template, depth)
        self.statements += text.split("\n")
        self.global_variables += self.local_variables
        self.local_variables = outer_variables

    def choose_statement(self, groups: Sequence[tuple[Sequence[str], int]]) -> str:
        templates, weights = zip(*groups, strict=True)
        return str(self.random.choice(self.random.choices(templates, weights)[0]))

    def _fill_template(self, template: str, depth: int) -> str:
        names: dict[str, str] = {}
        declarations: list[tuple[re.Match[str], str]] = []
        outer_variables = self.local_variables

        def fill_hole(hole: re.Match[str]) -> str:
            sigil, kind = hole[1], hole[2]
            self.local_variables = outer_variables + [
                (other[2], name) for other, name in declarations if _is_visible(other, hole)
            ]
            if sigil == "@":
                return self._generate_code(kind, depth)
            if hole[0] not in names and sigil == "#":
                names[hole[0]] = self._require_variable(kind)
            elif hole[0] not in names:
                self.name_count += 1
                names[hole[0]] = f"{kind[:3]}{self.name_count}"
                declarations.append((hole, names[hole[0]]))
            return names[hole[0]]

        text = _HOLE.sub(fill_hole, template)
        new_variables = [(hole[2], name) for hole, name in declarations if hole[1] == "?"]
        self.local_variables = outer_variables + new_variables
        return text

    def _generate_code(self, kind: str, depth: int) -> str:
        if kind == "statement":
            return self._generate_nested_statement(depth)
        names = self._list_variables(kind)
        if names and self.random.random() < _VARIABLE_PROBABILITY:
            return self._choose_recent(names)
        leaves, compounds = _parse_templates(kind)
        is_leaf = depth <= 0 or self.random.random() < _LEAF_PROBABILITY
        template = self.random.choice(leaves if is_leaf else compounds)
        return self._fill_template(template, depth - (leaves != compounds))

    def _generate_nested_statement(self, depth: int) -> str:
        """Its new variables stay out of scope, because its branch may not be taken."""
        scope_start = len(self.local_variables)
        text = self._fill_template(self.choose_statement(NESTED_STATEMENTS), min(depth, 1))
        del self.local_variables[scope_start:]
        return text

    def _list_variables(self, kind: str) -> list[str]:
        variables = (*self.global_variables, *self.local_variables)
        return [name for own_kind, name in variables if own_kind == kind]

    def _choose_recent(self, names: list[str]) -> str:
        return names[-1] if self.random.random() < 0.5 else self.random.choice(names)

    def _require_variable(self, kind: str) -> str:
        if not self._list_variables(kind):
            templates = FUNCTIONS.get(kind, (f"?{kind} <- @{kind}",))
            self.add_statement(self.random.choice(templates), self.random.randint(0, 1))
        return self._choose_recent(self._list_variables(kind))


def generate_program(random: Random) -> list[str]:
    """Return the top-level statements of a program that reads `DATA_FILE`."""
    options = ", stringsAsFactors = TRUE" * (random.random() < 0.3)
    generator = _Generator(random, [f'd <- read.csv("{DATA_FILE}"{options})'])
    statement_count = random.randint(*_STATEMENT_COUNTS)
    while len(generator.statements) < statement_count:
        template = generator.choose_statement(TOP_LEVEL_STATEMENTS)
        generator.add_statement(template, random.choice((1, 2, 2, 3)))
    return generator.statements[: _STATEMENT_COUNTS[1]]
