"""The imports that the fork server makes once for all jobs."""

import signal

signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C during the imports would print a traceback.

from ..lowering.rules import load_rules  # noqa: E402
from . import agreement, file_porter  # noqa: E402, F401

load_rules()
