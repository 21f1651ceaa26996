from ._iteration import discard, imap, keep, map2, pmap, reduce
from ._lists import list_simplify, pluck

__all__ = ["discard", "imap", "keep", "list_simplify", "map2", "pluck", "pmap", "reduce"]
