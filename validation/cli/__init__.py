"""The `pysml` command. Each `run_*` function implements a subcommand and returns its exit code."""

from .application import app

__all__ = ["app"]
