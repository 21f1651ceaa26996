"""The exception and warning classes of calls to R."""


class RUnavailable(Exception):
    """R cannot be started, or lacks a package. The message says what to install."""


class RError(Exception):
    """R raised an error. The session and its objects remain usable."""


class RCrash(Exception):
    """The R process exited or timed out. The next call starts a new one, without the objects."""


class RWarning(UserWarning):
    """A warning that R issued."""
