"""The options for porting a course."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CourseOptions:
    """The options of `pysml port`. `suffix` is that of all ports, or empty for the default."""

    output_directory: Path
    force: bool = False
    timeout_seconds: float = 600
    summary_path: Path | None = None
    is_native_only: bool = False
    process_count: int = 1
    suffix: str = ""
