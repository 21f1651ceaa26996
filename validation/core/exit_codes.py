"""The exit codes of the commands, and the early check of their output directory."""

import sys
import tempfile
from pathlib import Path

PASSED, FAILED, BAD_INPUT = range(3)
INTERRUPTED = 130


def check_writable(output_directory: Path) -> bool:
    """Return whether a report can be written to `output_directory`, and print the cause if not."""
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=output_directory).close()
    except OSError as error:
        print(f"Cannot write to {output_directory}: {error.strerror}.", file=sys.stderr)
        return False
    return True
