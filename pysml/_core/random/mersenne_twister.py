"""The Mersenne Twister (Matsumoto and Nishimura 1998), with R's seeding and scaling.

The state is an array of 624 words followed by the index of the next word.
"""

import numpy as np

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats

_WORD_COUNT, _LAG = 624, 397
_MIN_UNIFORM = 0.5 / (2**32 - 1)  # replaces 0, which R never returns


@jit_entry
def seed_state(state: Array, seed: int) -> None:
    word = seed & 0xFFFFFFFF
    # R discards the first 51 values of this linear congruential generator.
    for index in range(-51, _WORD_COUNT):
        word = (69069 * word + 1) & 0xFFFFFFFF
        state[max(index, 0)] = word
    state[_WORD_COUNT] = _WORD_COUNT


@jit_helper
def _twist_word(word: int, next_word: int, lagged_word: int) -> int:
    joined = (word & 0x80000000) | (next_word & 0x7FFFFFFF)
    return lagged_word ^ (joined >> 1) ^ (0x9908B0DF if joined & 1 else 0)


@jit_helper
def _regenerate_state(state: Array) -> None:
    for k in range(_WORD_COUNT - _LAG):
        state[k] = _twist_word(state[k], state[k + 1], state[k + _LAG])
    for k in range(_WORD_COUNT - _LAG, _WORD_COUNT - 1):
        state[k] = _twist_word(state[k], state[k + 1], state[k + _LAG - _WORD_COUNT])
    state[_WORD_COUNT - 1] = _twist_word(state[_WORD_COUNT - 1], state[0], state[_LAG - 1])
    state[_WORD_COUNT] = 0


@jit_helper
def _temper_word(word: int) -> float:
    """Apply the tempering transform to `word`, and scale it to the open interval (0, 1)."""
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return word * 2.0**-32 if word else _MIN_UNIFORM


@jit_helper
def draw_uniform(state: Array) -> float:
    if state[_WORD_COUNT] == _WORD_COUNT:
        _regenerate_state(state)
    state[_WORD_COUNT] += 1
    return _temper_word(np.int64(state[state[_WORD_COUNT] - 1]))  # type: ignore[arg-type]


@jit_entry
def skip_draws(state: Array, draw_count: int) -> None:
    """Advance `state` by `draw_count` uniform draws."""
    index = state[_WORD_COUNT] + draw_count
    while index > _WORD_COUNT:
        _regenerate_state(state)
        index -= _WORD_COUNT
    state[_WORD_COUNT] = index


@jit_entry
def fill_uniform(state: Array, out: Floats) -> None:
    filled_count = 0
    while filled_count < len(out):
        if state[_WORD_COUNT] == _WORD_COUNT:
            _regenerate_state(state)
        words, target = state[state[_WORD_COUNT] : _WORD_COUNT], out[filled_count:]
        block_length = min(len(words), len(target))
        for k in range(block_length):
            target[k] = _temper_word(np.int64(words[k]))  # type: ignore[arg-type]
        state[_WORD_COUNT] += block_length
        filled_count += block_length
