from ._errors import RCrash, RError, RUnavailable, RWarning
from ._figures import Figure
from ._handles import Formula, RObject
from ._session import RSession, apply_function, list_sessions

__all__ = [
    "Figure",
    "Formula",
    "RCrash",
    "RError",
    "RObject",
    "RSession",
    "RUnavailable",
    "RWarning",
    "apply_function",
    "list_sessions",
]
