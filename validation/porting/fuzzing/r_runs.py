"""The runs of generated programs in one R process."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...bridge import RSession
from ..frontend.parsing import build_program
from ..frontend.program import Program
from ..frontend.replies import iterate_replies
from ..frontend.script import Script
from ..frontend.trace import ScriptTrace, parse_function_packages, parse_statement_trace
from .values import Value, parse_value


@dataclass(frozen=True)
class State:
    """The output of one statement, and all the global variables after it."""

    output: str
    variables: Mapping[str, Value]


@dataclass(frozen=True)
class TracedProgram:
    """A program without the statements that fail on the first data set.

    Each of `runs` has the states on one data set, until the first statement that fails there.
    """

    program: Program
    trace: ScriptTrace
    runs: list[list[State]]


def trace_program(
    session: RSession, statements: Sequence[str], directories: Sequence[Path]
) -> TracedProgram:
    """Run `statements` in each of `directories`, and trace them in the first."""
    reply_path = directories[0] / "replies"
    session.call(
        "run_fuzz_program",
        statements=list(statements),
        directories=list(map(str, directories)),
        reply_path=str(reply_path),
    )
    *replies, result = iterate_replies(reply_path.read_bytes())
    program = build_program(Script(Path("program.R"), "\n".join(result["statements"])), replies)
    runs = list(map(_parse_run, result["runs"]))
    traces = list(map(parse_statement_trace, result["traces"].values()))
    if len(traces) < len(program.statements):  # A value was too long to compare.
        return trace_program(session, result["statements"][: len(runs[0])], directories)
    return TracedProgram(program, ScriptTrace(traces, parse_function_packages(result)), runs)


def run_variant(
    session: RSession, program: Program, directory: Path, function: str, **options: str | int
) -> list[State]:
    """Run `program` with the altered semantics that `function` in fuzzing.R gives it."""
    statements = [statement.source for statement in program.statements]
    reply = session.call(function, statements=statements, directory=str(directory), **options)
    return _parse_run(reply[0])


def _parse_run(text: str) -> list[State]:
    states, variables, output_start = [], dict[str, Value](), 0
    for output, changes in json.loads(text):
        variables = variables | {name: parse_value(fields) for name, fields in changes.items()}
        states.append(State(output[output_start:], variables))
        output_start = len(output)
    return states
