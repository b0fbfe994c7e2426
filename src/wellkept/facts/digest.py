"""A session in its own most telling sentences. This is the summary that needs no language model."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from wellkept.facts.extractors import Piece
from wellkept.language.sentences import Span, parts, sentences
from wellkept.language.words import STOP_WORDS, stems, words
from wellkept.storage.rows import Claim, Episode

_WEIGHT_OF_ROLE = {"user": 1.0, "assistant": 0.4, "tool": 0.1}
_WEIGHT_OF_A_FACT = 3.0
_MOST_MISFITS = 50


def digest(
    said: Sequence[Piece], claims: Mapping[str, Sequence[Claim]], budget: int, cost: Callable[[Piece], int]
) -> list[Piece]:
    """Choose sentences that together cost at most `budget`, and return them in the order said.

    Each is the one that adds most to the topics covered, so none repeats another. Sentences that state a fact lead.
    """
    pieces = [sentence for piece in said for sentence in _sentences(piece)]
    topics = [{*stems([word for word in words(piece.text) if word not in STOP_WORDS])} for piece in pieces]
    # A topic counts once in each message, so that one long message does not set the subject.
    mentions = {(piece.episode.id, topic) for piece, its in zip(pieces, topics, strict=True) for topic in its}
    uncovered = Counter(topic for _, topic in mentions)
    weights = [_weight(piece, claims.get(piece.episode.id, ())) for piece in pieces]

    def rank(number: int) -> tuple[float, int]:
        gain = sum(math.log1p(uncovered[topic]) for topic in topics[number])
        return -weights[number] * gain / math.sqrt(len(topics[number]) + 1), number

    queue, chosen, misfits = sorted(map(rank, range(len(pieces)))), list[int](), 0
    while queue and misfits < _MOST_MISFITS:
        old_rank = heapq.heappop(queue)
        loss, number = new_rank = rank(old_rank[1])
        if new_rank != old_rank:  # gains only fall, so ranks need refreshing only when they reach the front
            heapq.heappush(queue, new_rank)
        elif loss == 0 and chosen:
            break
        elif (price := cost(pieces[number])) > budget:
            misfits += 1
        else:
            budget -= price
            chosen.append(number)
            for topic in topics[number]:
                del uncovered[topic]
    return [pieces[number] for number in sorted(chosen)]


def without(episode: Episode, spans: Sequence[Span]) -> list[Piece]:
    """The episode, less every sentence that touches one of `spans`."""
    if not spans:
        return [Piece.whole(episode)]
    return [Piece(episode, *sentence) for sentence in sentences(episode.text) if not touches(sentence, spans)]


def touches(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _sentences(piece: Piece) -> Iterator[Piece]:
    text = piece.text
    for start, end in sentences(text):
        offset = piece.start + start
        yield from (Piece(piece.episode, offset + first, offset + last) for first, last in parts(text[start:end]))


def _weight(piece: Piece, claims: Sequence[Claim]) -> float:
    states_a_fact = touches((piece.start, piece.end), (claim.span for claim in claims))
    return _WEIGHT_OF_A_FACT if states_a_fact else _WEIGHT_OF_ROLE.get(piece.episode.role, 1.0)
