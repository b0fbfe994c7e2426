"""Fit the ranker's weights, and report figures cross-validated by conversation.

python -m benchmarks.train_ranker --data FOLDER [--write]
"""

import argparse
import json
import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import History, Message, Probe, read
from wellkept.language.sentences import parts
from wellkept.models.embedder import StaticEmbedder, embed, unit
from wellkept.recall.columns import Floats
from wellkept.recall.gather import CANDIDATES, Candidates, gather
from wellkept.recall.index import Entry, Index
from wellkept.recall.question import understand
from wellkept.recall.ranker import WEIGHTS, rank, standardised

SHARES = {"locomo": 0.5, "longmemeval": 0.25, "beam": 0.25}
"""How much each set counts in the loss."""
FOLDS = 5
PENALTY = 1e-3
RIVALS = 4
"""The loss eases once fewer than about this many wrong entries outrank the evidence."""
DETACHED = 0.15


@dataclass(frozen=True, slots=True)
class Example:
    """One question with its candidates, gathered by the code that recall uses."""

    suite: str
    fold: int
    probe: Probe
    candidates: Candidates | None
    sessions: Sequence[Hashable]
    """The session of each entry."""
    altered: bool


def entry(message: Message) -> Entry:
    spans = parts(message.text)
    vectors = unit(embed(StaticEmbedder(), [message.text[start:end] for start, end in spans]))
    return Entry(message.text, message.at.timestamp(), message.session, message.speaker, message.role, spans, vectors)


def examples(suite: str, number: int, history: History, entries: list[Entry]) -> Iterator[Example]:
    """Yield a history's questions twice: as published, and with some entries taken out of their sessions.

    No set has entries that stand alone. Detaching some at random teaches what makes up for their missing neighbours.
    """
    chance, sessions = random.Random(number), [entry.session for entry in entries]
    detached = [replace(entry, session=None) if chance.random() < DETACHED else entry for entry in entries]
    # Indexing a history again is not worth it for a single question.
    for version in [entries, detached] if len(history.probes) > 1 else [entries]:
        index = Index(StaticEmbedder())
        index.add(version)
        for probe in history.probes:
            candidates = gather(index, understand(probe.query, probe.now), None)
            yield Example(suite, number % FOLDS, probe, candidates, sessions, altered=version is detached)


def fit(training: Sequence[Example]) -> Floats:
    """Minimise a softmax loss that sets each piece of evidence against the candidates that are not evidence."""
    features, labels, wrong = _arrays(training)
    flat = features.reshape(-1, features.shape[2])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = (flat @ weights.astype(np.float32)).reshape(labels.shape).astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-30
        rivals = (odds * wrong).sum(axis=1, keepdims=True) / RIVALS
        pull = labels * rivals / (odds + rivals)
        push = pull.sum(axis=1, keepdims=True) * odds * wrong / (rivals * RIVALS)
        value = (labels * np.log1p(rivals / odds)).sum() + PENALTY / 2 * weights @ weights
        return value, (push - pull).astype(np.float32).ravel() @ flat + PENALTY * weights

    fitted: Floats = minimize(loss, np.zeros(flat.shape[1]), jac=True, method="L-BFGS-B").x
    return fitted


def _arrays(training: Sequence[Example]) -> tuple[Floats, Floats, Floats]:
    """For each example and candidate: its features, its share of the loss if it is evidence, and 1 if it is not."""
    sizes = {suite: sum(example.suite == suite for example in training) for suite in SHARES}
    features = np.zeros((len(training), CANDIDATES, len(_names(training))), np.float32)
    labels, wrong = np.zeros((len(training), CANDIDATES)), np.ones((len(training), CANDIDATES))
    for row, example in enumerate(training):
        if (candidates := example.candidates) and (evidence := example.probe.evidence):
            size, right = len(candidates.numbers), np.isin(candidates.numbers, list(evidence))
            scaled = standardised(candidates).T
            features[row, :size] = scaled - scaled.mean(axis=0)
            labels[row, :size] = right * SHARES[example.suite] / sizes[example.suite] / len(evidence)
            wrong[row] = np.pad(~right, (0, CANDIDATES - size))
    return features, labels, wrong


def _names(among: Iterable[Example]) -> tuple[str, ...]:
    return next(example.candidates.names for example in among if example.candidates)


def mark(example: Example, weights: Floats) -> float:
    """All sessions@5 where sessions are labelled, and otherwise turns@10."""
    candidates, probe = example.candidates, example.probe
    ranked = candidates.numbers[rank(candidates, weights)[0]].tolist() if candidates else []
    if probe.sessions:
        return probe.sessions.issubset(list(dict.fromkeys(example.sessions[number] for number in ranked))[:5])
    return len(probe.evidence.intersection(ranked[:10])) / len(probe.evidence)


def report(title: str, marked: Iterable[tuple[Example, Floats]]) -> None:
    marks = [(example.suite, mark(example, weights)) for example, weights in marked if not example.altered]
    figures = (f"{suite} {100 * fmean(value for of, value in marks if of == suite):.1f}" for suite in SHARES)
    print(f"{title:<28}", *figures, sep="  ", flush=True)


def evaluate(everything: Sequence[Example]) -> dict[str, float]:
    """Print the figures, and return the weights fitted on everything."""
    by_fold = [fit([example for example in everything if example.fold != fold]) for fold in range(FOLDS)]
    report("cross-validated", ((example, by_fold[example.fold]) for example in everything))
    by_suite = {suite: fit([example for example in everything if example.suite != suite]) for suite in SHARES}
    report("fitted on the other two sets", ((example, by_suite[example.suite]) for example in everything))
    weights = fit(everything).round(3)
    report("fitted on everything", ((example, weights) for example in everything))
    return dict(zip(_names(everything), weights.tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="a folder with NAME.jsonl or NAME.jsonl.xz for each set"
    )
    parser.add_argument("--write", action="store_true", help="replace the weights that wellkept ships")
    arguments = parser.parse_args()
    everything = [
        example
        for suite in SHARES
        for number, history in enumerate(read(suite, arguments.data))
        for example in examples(suite, number, history, [entry(message) for message in history.messages])
    ]
    weights = json.dumps(evaluate(everything), indent=2)
    print(weights)
    if arguments.write:
        WEIGHTS.write_text(weights + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
