"""Asking for less after a reply was cut off. Pieces are divided only between sentences."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from wellkept.facts.extractors import Findings, Piece
from wellkept.language.sentences import sentences

_Point = tuple[int, int]
"""The position of a piece, and an offset into its text."""


def unfinished(pieces: Sequence[Piece], findings: Findings) -> list[Piece]:
    """What a cut-off reply may not have covered: everything from the sentence of its last whole claim onward."""
    starts = _sentence_starts(pieces)
    reached = [bisect_right(starts, (position, found.span[0])) - 1 for position, found in findings.statements]
    if not reached or reached != sorted(reached):  # a model that jumps about may have left anything for later
        return list(pieces)
    return _divided(pieces, starts[reached[-1]])[1]


def halved(pieces: Sequence[Piece], times: int) -> tuple[list[Piece], list[Piece]]:
    """Return the first half, quarter or eighth of the sentences, but at least one, and then the rest."""
    starts = _sentence_starts(pieces)
    kept = math.ceil(len(starts) / 2**times)
    return _divided(pieces, starts[kept]) if kept < len(starts) else (list(pieces), [])


def _sentence_starts(pieces: Sequence[Piece]) -> list[_Point]:
    return [
        (position, offset)
        for position, piece in enumerate(pieces)
        for offset in (0, *(start for start, _ in sentences(piece.text)[1:]))
    ]


def _divided(pieces: Sequence[Piece], point: _Point) -> tuple[list[Piece], list[Piece]]:
    position, offset = point
    episode, start, end = pieces[position]
    head = [Piece(episode, start, start + offset)] if offset else []
    return [*pieces[:position], *head], [Piece(episode, start + offset, end), *pieces[position + 1 :]]
