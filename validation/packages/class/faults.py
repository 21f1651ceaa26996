"""Faults in pysml's neighbour search and voting, each of which must fail the named cases."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any
from unittest import mock

from pysml.neighbors import scan, search, voting

from ...core.mutation import LibraryFault


def _omit_ties(x: Any, queries: Any, ks: Any) -> Iterator[search.NeighborLists]:
    for lists in search.iterate_neighbors(x, queries, ks):
        yield lists._replace(counts=lists.counts.clip(max=ks[0]))


def _admit_every_tie() -> AbstractContextManager[Any]:
    def count_all(*arguments: Any) -> None:
        *_, starts, _, counts = arguments
        counts[0] = starts[1 : counts.shape[1] + 1] - starts[: counts.shape[1]]

    return mock.patch.object(scan, "count_voters", count_all)


def _select_first_winner(votes: Any, *arguments: Any) -> Any:
    return votes.argmax(axis=1), votes.max(axis=1) / votes.sum(axis=1)


FAULTS = [
    LibraryFault(
        "Rows that are tied with the k-th do not vote",
        ("class/exact-ties", "class/many-rows", "class/leave-one-out"),
        partial(mock.patch.object, voting, "iterate_neighbors", _omit_ties),
    ),
    LibraryFault("Every inexact tie votes", ("class/inexact-ties",), _admit_every_tie),
    LibraryFault(
        "A tied vote goes to the first class",
        ("class/tied-votes",),
        partial(mock.patch.object, voting, "select_winners", _select_first_winner),
    ),
]
