"""The reasons why code has no native translation. Neither reaches the user as an error."""


class Unsupported(Exception):
    """The innermost call must run in R."""


class NotDelegable(Exception):
    """R cannot evaluate the expression on its own, so the code around it must run in R."""
