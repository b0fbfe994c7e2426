"""Fits the comparison's second opinion with PyTorch, which nothing else in the project needs."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, pad, relu

from benchmarks.extraction.comparison_pairs import OUTCOMES, Pair
from wellkept.facts.comparison.convolution import Convolution, MarkedWords, mark_words
from wellkept.models.embedder import Vectors

_EMBEDDING, _FILTERS, _HIDDEN = 64, 128, 96
_EPOCHS, _BATCH, _RATE, _DECAY = 8, 64, 4e-3, 0.5
_DROPOUT, _WORD_DROPOUT = 0.2, 0.1
_STRANGERS = 0.05  # the share of unrelated pairs from different threads that an epoch sees: most of them are easy
_WORD_SCALE = 6.0  # brings a unit vector's parts to about the size of the marks


@dataclass(frozen=True, slots=True)
class Example:
    words: MarkedWords
    pair: Pair


class Learner(nn.Module):
    """`Convolution`, on padded batches and with dropout."""

    def __init__(self, word_vectors: Vectors, sample: Example) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(word_vectors * _WORD_SCALE)
        self.of_word = nn.Linear(word_vectors.shape[1], _EMBEDDING, bias=False)
        self.of_marks = nn.Linear(sample.words.marks.shape[1], _EMBEDDING)
        self.filters = nn.Linear(3 * _EMBEDDING, _FILTERS)
        self.hidden = nn.Linear(3 * _FILTERS + len(sample.pair.evidence.context), _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(OUTCOMES))

    def forward(self, batch: list[Example]) -> Tensor:
        earlier = self._pooled([(it.words.rows[: it.words.split], it.words.marks[: it.words.split]) for it in batch])
        later = self._pooled([(it.words.rows[it.words.split :], it.words.marks[it.words.split :]) for it in batch])
        context = torch.from_numpy(np.array([it.pair.evidence.context for it in batch]))
        pooled = dropout(torch.cat((earlier, later, earlier * later), 1), _DROPOUT, self.training)
        return self.output(relu(self.hidden(torch.cat((pooled, context), 1))))

    def _pooled(self, statements: list[tuple[np.ndarray, Vectors]]) -> Tensor:
        rows, marks = (torch.from_numpy(np.concatenate(column)) for column in zip(*statements, strict=True))
        lengths = torch.tensor([len(some) for some, _ in statements])
        present = torch.arange(int(lengths.max())) < lengths[:, None]
        distinct, places = rows.unique(return_inverse=True)
        meanings = self.of_word(dropout(self.vectors[distinct], _DROPOUT, self.training)).index_select(0, places)
        if self.training:  # a word that is hidden now and then cannot be learned by heart
            meanings = meanings * (torch.rand(len(rows), 1) > _WORD_DROPOUT)
        line = torch.zeros(*present.shape, _EMBEDDING)
        line[present] = relu(meanings + self.of_marks(marks))
        line = pad(line, (0, 0, 1, 1))
        responses = self.filters(torch.cat((line[:, :-2], line[:, 1:-1], line[:, 2:]), 2))
        return relu((responses * present[..., None]).max(1).values)

    def export(self) -> Convolution:
        layers = (self.of_marks, self.filters, self.hidden, self.output)
        arrays = [self.of_word.weight.T * _WORD_SCALE, *(part for it in layers for part in (it.weight.T, it.bias))]
        return Convolution(*(array.detach().contiguous().numpy() for array in arrays))


def fit_convolution(pairs: Iterable[Pair], word_vectors: Vectors, seed: int = 0) -> Convolution:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    rng = random.Random(seed)
    # A scenario is in several vaults, and teaches once.
    distinct = {(it.earlier.statement.text, it.later.statement.text, it.outcome): it for it in pairs}.values()
    examples = [Example(mark_words(pair.earlier, pair.later, word_vectors), pair) for pair in distinct]
    batches = [batch for _ in range(_EPOCHS) for batch in _epoch(examples, rng)]
    learner = Learner(word_vectors, examples[0])
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        losses = cross_entropy(learner(batch), torch.tensor([it.pair.outcome for it in batch]), reduction="none")
        optimiser.zero_grad()
        (losses * torch.tensor([it.pair.weight for it in batch])).mean().backward()
        optimiser.step()
        schedule.step()
    return learner.export()


def _epoch(examples: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Deal the examples into batches of about one length, so that little of the work is padding."""
    chosen = [it for it in examples if it.pair.outcome or it.pair.same_thread or rng.random() < _STRANGERS]
    chosen.sort(key=lambda it: max(it.words.split, len(it.words.rows) - it.words.split) + 6 * rng.random())
    starts = range(0, len(chosen), _BATCH)
    return (chosen[start : start + _BATCH] for start in rng.sample(starts, len(starts)))
