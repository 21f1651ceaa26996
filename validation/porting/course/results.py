"""The outcome for one file of a course."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

COUNT_NAMES = ("statements", "native", "delegated", "untranslated", "verified", "differing")


class FileVerdict(StrEnum):
    """`VERDICT_MEANINGS` defines these."""

    PASSED = "passed"
    MODULE = "module"
    INCLUDED = "included"
    INCOMPLETE = "incomplete"
    FAILS_IN_R = "fails in R"
    DIFFERS = "differs"
    ERROR = "error"
    INTERRUPTED = "interrupted"

    @property
    def is_failure(self) -> bool:
        return self not in (FileVerdict.PASSED, FileVerdict.MODULE, FileVerdict.INCLUDED)


VERDICT_MEANINGS = {
    FileVerdict.PASSED: "Every statement is translated, and every compared value agrees with R's.",
    FileVerdict.MODULE: "A helper file. The ports that import it were verified with it.",
    FileVerdict.INCLUDED: "It fails in R on its own, and runs as a part of another file.",
    FileVerdict.INCOMPLETE: "A statement is not translated, or a fit was not compared.",
    FileVerdict.FAILS_IN_R: "R raises an error. The port has the other statements.",
    FileVerdict.DIFFERS: "The port raises an error, or a value differs from R's.",
    FileVerdict.ERROR: "No port was written.",
    FileVerdict.INTERRUPTED: "The run was interrupted before the file was ported.",
}


@dataclass(frozen=True)
class StatementNote:
    """Why the statement at `line` is not native. `kind` is "delegated" or "untranslated"."""

    line: int
    kind: str
    source: str
    reasons: list[str]


@dataclass(frozen=True)
class InlinedCode:
    """Why a port has its own copy of `code`, which are names or statements of the file `helper`."""

    helper: Path
    code: str
    reason: str


@dataclass(frozen=True)
class FileResult:
    """A port, and all that the output and the report need of it. All paths are absolute.

    Attributes
    ----------
    message : str
        The summary of the verification, or why there is no port.
    port_path : Path, optional
        The path that the port would have in the course's tree.
    generated_files : dict
        By such a path, the content of the port and of the packages' data sets.
    needed_paths : list of Path
        The existing files and directories that the port needs.
    included_paths : list of Path
        The other scripts that R read.
    extras : list of str
        The optional dependencies of pysml that the port imports.
    """

    verdict: FileVerdict
    message: str = ""
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COUNT_NAMES, 0))
    port_path: Path | None = None
    generated_files: dict[Path, bytes] = field(default_factory=dict)
    needed_paths: list[Path] = field(default_factory=list)
    included_paths: list[Path] = field(default_factory=list)
    imported_helpers: list[Path] = field(default_factory=list)
    inlined: list[InlinedCode] = field(default_factory=list)
    statements: list[StatementNote] = field(default_factory=list)
    r_packages: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0
