"""The compiled scan of a long character vector. Only such vectors cause numba to be imported."""

from .._core.jit.decorators import jit_entry, jit_helper
from .._core.types import Array, Ints

_MAXIMUM_FLAGS = 1 << 20
_NA_LENGTH = 0xFFFFFFFF


@jit_helper
def _read_word(content: Array, position: int, is_big_endian: bool) -> int:
    word = 0
    for offset in range(4):
        word = word * 256 + int(content[position + (offset if is_big_endian else 3 - offset)])
    return word


@jit_entry
def join_strings(
    content: Array, position: int, is_big_endian: bool, joined: Array, flags: Ints
) -> tuple[int, int]:
    """Copy `len(flags)` strings to `joined`, each followed by NUL, which R's strings exclude.

    `flags` receives each string's flags, or -1 for NA. Returns the position after the last string
    and the number of bytes written, or (-1, 0) if `content` is invalid.
    """
    joined_size = 0
    for index in range(len(flags)):
        if position + 8 > len(content):
            return -1, 0
        flags[index] = _read_word(content, position, is_big_endian)
        length = _read_word(content, position + 4, is_big_endian)
        position += 8
        if flags[index] >= _MAXIMUM_FLAGS:
            return -1, 0
        if length == _NA_LENGTH:
            flags[index], length = -1, 0
        if position + length > len(content):
            return -1, 0
        for offset in range(length):
            joined[joined_size + offset] = content[position + offset]
        joined[joined_size + length] = 0
        joined_size += length + 1
        position += length
    return position, joined_size
