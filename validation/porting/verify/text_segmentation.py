"""Division of a port's printed text into the units in which the script printed it.

One write of a port can hold several of R's outputs, as with `r.run`, and several writes one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from .findings import Event
from .printed_text import iterate_tokens, normalize_word
from .snapshots import PrintedOutput, Snapshot

_NUMBER_MASK = "#"
_MAX_CANDIDATE_COUNT = 25


class _Tokens(NamedTuple):
    """The words and numbers of a text. In `pattern`, every number is `_NUMBER_MASK`."""

    texts: list[str]
    pattern: list[str]
    starts: list[int]

    @classmethod
    def from_text(cls, text: str) -> "_Tokens":
        matches = list(iterate_tokens(text))
        texts = [normalize_word(match[0]) for match in matches]
        masked = (_NUMBER_MASK if m["number"] else t for m, t in zip(matches, texts, strict=True))
        return cls(texts, list(masked), [match.start() for match in matches])


def segment_outputs(r_events: Sequence[Event], python_events: Sequence[Event]) -> list[Event]:
    """Return `python_events`, with each statement's consecutive text divided like `r_events`."""
    segmenter, events = _Segmenter(r_events), []
    groups = groupby(python_events, lambda event: (event.step_index, _is_text(event)))
    for (_, is_text), group in groups:
        members = list(group)
        if is_text:
            outputs = segmenter.divide_text([_get_output(event) for event in members])
            events += [members[0]._replace(item=output) for output in outputs]
        else:
            for event in members:
                segmenter.skip_value(_get_output(event).value)
            events += members
    return events


def _get_output(event: Event) -> PrintedOutput:
    assert isinstance(event.item, PrintedOutput)
    return event.item


def _is_text(event: Event) -> bool:
    value = _get_output(event).value
    return value is None or value.kind == "str"


def _get_size(value: Snapshot | None) -> tuple[int, int] | None:
    return None if value is None else (len(value.numbers), len(value.labels))


class _Segmenter:
    """Finds R's outputs in the port's text. `_cursor` estimates the index of the next one."""

    def __init__(self, r_events: Sequence[Event]) -> None:
        self._outputs = [_get_output(event) for event in r_events]
        self._step_indices = [event.step_index for event in r_events]
        self._tokens = [_Tokens.from_text(output.text) for output in self._outputs]
        self._indices_by_first_token: dict[str, list[int]] = {}
        for index, tokens in enumerate(self._tokens):
            for token in tokens.pattern[:1]:
                self._indices_by_first_token.setdefault(token, []).append(index)
        self._cursor = 0

    def skip_value(self, value: Snapshot | None) -> None:
        following = self._outputs[self._cursor : self._cursor + _MAX_CANDIDATE_COUNT]
        sizes = [_get_size(output.value) for output in following]
        if _get_size(value) in sizes:
            self._cursor += sizes.index(_get_size(value)) + 1

    def divide_text(self, outputs: list[PrintedOutput]) -> Iterator[PrintedOutput]:
        """Text that is none of R's outputs keeps the boundaries of `outputs`."""
        texts = [output.text + "\n" * (output.value is not None) for output in outputs]
        text, boundaries = "".join(texts), [0, *accumulate(map(len, texts))]
        originals = dict(zip(pairwise(boundaries), outputs, strict=True))
        cuts, covered = set(boundaries), set[int]()
        for start, end in self._iterate_spans(text):
            cuts |= {start, end}
            covered.update(
                boundaries[bisect_left(boundaries, start + 1) : bisect_left(boundaries, end)]
            )
        for span in pairwise(sorted(cuts - covered)):
            if text[slice(*span)].strip():
                yield originals.get(span) or PrintedOutput(text[slice(*span)])

    def _iterate_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """A span has whole lines, so that "NOT significant" does not contain "significant"."""
        tokens = _Tokens.from_text(text)
        starts, count = tokens.starts, len(tokens.starts)
        breaks = (text.rfind("\n", first, second) + 1 for first, second in pairwise(starts))
        line_starts = {0: 0, count: len(text)} | {k: at for k, at in enumerate(breaks, 1) if at}
        if self._is_next_value(tokens, line_starts):
            self._cursor += 1
            return
        position, start = 0, None
        while position < count:
            start = line_starts.get(position, start)
            index = None if start is None else self._find_output(tokens, position, line_starts)
            if start is None or index is None:
                position, start = position + 1, None
                continue
            position += len(self._tokens[index].pattern)
            end = line_starts[position] if position in line_starts else starts[position]
            yield start, end
            self._cursor, start = index + 1, end

    def _is_next_value(self, tokens: _Tokens, line_starts: dict[int, int]) -> bool:
        """A value in another layout stays whole, although its lines may resemble other outputs."""
        if self._cursor == len(self._outputs) or not tokens.pattern:
            return False
        number_count = self._tokens[self._cursor].pattern.count(_NUMBER_MASK)
        return (
            self._outputs[self._cursor].value is not None
            and 0 < number_count == tokens.pattern.count(_NUMBER_MASK)
            and self._find_output(tokens, 0, line_starts) != self._cursor
        )

    def _find_output(self, tokens: _Tokens, start: int, line_starts: dict[int, int]) -> int | None:
        """Prefer equal numbers to equal words only, and then the nearest following output."""
        indices = self._indices_by_first_token.get(tokens.pattern[start], [])
        middle = bisect_left(indices, self._cursor)
        preceding = indices[max(middle - _MAX_CANDIDATE_COUNT, 0) : middle]
        first_match = None
        for index in (*indices[middle : middle + _MAX_CANDIDATE_COUNT], *reversed(preceding)):
            expected = self._tokens[index]
            end = start + len(expected.pattern)
            is_complete = end in line_starts or self._continues_line(index)
            if is_complete and tokens.pattern[start:end] == expected.pattern:
                if index == self._cursor or tokens.texts[start:end] == expected.texts:
                    return index
                # Numbers alone would match any line with as many numbers.
                if first_match is None and set(expected.pattern) != {_NUMBER_MASK}:
                    first_match = index
        return first_match

    def _continues_line(self, index: int) -> bool:
        output, step_indices = self._outputs[index], self._step_indices[index : index + 2]
        has_successor = len(step_indices) == 2 and step_indices[0] == step_indices[1]
        return has_successor and output.value is None and not output.text.endswith("\n")
