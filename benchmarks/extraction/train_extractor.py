"""Train the network that decides what is worth keeping, and measure it on text that it has not seen.

    python -m benchmarks.extraction.train_extractor MEMORA.jsonl.xz               write the shipped weights
    python -m benchmarks.extraction.train_extractor MEMORA.jsonl.xz --validate    print held-out figures

Labels belong to messages and verdicts to clauses, so a message is scored by its best clause.
"""

import argparse
import json
import lzma
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.extraction.fit_network import Example, fit
from benchmarks.extraction.scenarios import read_scenarios
from wellkept.facts import extraction
from wellkept.facts.extraction import network
from wellkept.facts.extraction.clauses import find_clauses
from wellkept.facts.extraction.lexicon import CALENDAR
from wellkept.facts.statements import Utterance
from wellkept.models.embedder import StaticEmbedder, unit
from wellkept.records import Kind

FOLDS = 5
VOCABULARY = 14_000
MEMORA_SHARE = 0.6
"""How many Memora messages an epoch draws for each scenario line. They are templated, and would swamp the rest."""
LEANING = 0.15
"""Added to the worth of every clause: a lost claim costs more than a kept remark."""

_MEMORA_KINDS: dict[str, Kind] = {
    "preference": "preference",
    "food_expenses": "event",
    "step_tracker": "event",
    "calendar_event": "event",
}


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    worth: bool
    kind: Kind | None
    source: str
    """Either "scenario", "sentences", or the period of a Memora history."""
    group: str
    """The file or persona. A fold holds out whole groups."""

    @property
    def from_memora(self) -> bool:
        return self.source not in ("scenario", "sentences")


def scenario_messages() -> Iterator[Message]:
    for scenario in read_scenarios():
        source = "sentences" if scenario.file.startswith("sentences") else "scenario"
        for line in scenario.lines:
            yield Message(line.text.replace("\\n", "\n"), line.kind is not None, line.kind, source, scenario.file)


def memora_messages(histories: Sequence[dict[str, Any]]) -> Iterator[Message]:
    for history in histories:
        for session in history["sessions"]:
            for turn in session["conversation"]:
                if turn["speaker"] == "user_agent":
                    kind = _memora_kind(session) if turn["share_memory"] else None
                    yield Message(turn["message"], turn["share_memory"], kind, history["period"], history["persona"])


def _memora_kind(session: dict[str, Any]) -> Kind | None:
    category = (session["operation_details"] or {}).get("category")
    if category == "todo_list":
        return "task" if session["operation"] == "add" else None
    return _MEMORA_KINDS.get(session["session_type"]) or _MEMORA_KINDS.get(category or "")


def choose_words(messages: Sequence[Message], prose: Sequence[str]) -> list[str]:
    """The commonest words that are usually written in lower case, which leaves out names."""
    lower: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    weighted = [(message.text, 1 if message.from_memora else 20) for message in messages] + [(t, 1) for t in prose]
    for text, weight in weighted:
        for sentence in re.split(r"[.!?:\n]", text):
            for position, token in enumerate(network.tokens(sentence)):
                if not token[0].isupper():
                    lower[token.lower()] += weight
                elif position:
                    capital[token.lower()] += weight
    always = [*"?!:", "i", "i'm", "i've", "i'll", "i'd", *sorted(CALENDAR)]
    common = (word for word, count in lower.most_common() if 3 * count > capital[word] and not re.search(r"\d|_", word))
    return list(dict.fromkeys([*network.PLACEHOLDERS, *always, *common]))[:VOCABULARY]


def train(messages: Sequence[Message], prose: Sequence[str], seed: int = 0) -> dict[str, NDArray[Any]]:
    """Return the arrays of a weights file."""
    words = choose_words(messages, prose)
    vocabulary = network.Vocabulary(words)
    static = unit(StaticEmbedder().embed(words))
    static[: len(network.PLACEHOLDERS)] = 0
    written = _examples([message for message in messages if not message.from_memora], vocabulary)
    memora = _examples(list({m.text: m for m in messages if m.from_memora}.values()), vocabulary)
    chance = random.Random(seed)

    def epoch() -> list[Example]:
        examples = written + chance.sample(memora, min(len(memora), int(MEMORA_SHARE * len(written))))
        chance.shuffle(examples)
        return examples

    stand_ins = np.array([network.placeholder(word) for word in words])
    stand_ins[: len(network.PLACEHOLDERS)] = range(len(network.PLACEHOLDERS))
    vectors, layers = fit(epoch, static, stand_ins, seed)
    layers["output_bias"][0] += LEANING
    scale = np.abs(vectors).max(axis=0) / 127
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "vectors": np.round(vectors / scale).astype(np.int8),
        "scale": scale,
        **layers,
    }


def _examples(messages: Sequence[Message], vocabulary: network.Vocabulary) -> list[Example]:
    return [
        Example(clauses, message.worth, network.KINDS.index(message.kind) if message.kind else None)
        for message in messages
        if (clauses := [vocabulary.encode(message.text[c.start : c.end]) for c in find_clauses(message.text)])
    ]


def folds(messages: Sequence[Message]) -> Iterator[tuple[list[Message], list[Message]]]:
    """Hold out a share of the scenario files and of the personas at a time. The loose sentences only ever train."""
    files = sorted({message.group for message in messages if message.source == "scenario"})
    personas = sorted({message.group for message in messages if message.from_memora})
    for fold in range(FOLDS):
        held = {*files[fold::FOLDS], *personas[fold::FOLDS]}
        yield (
            [message for message in messages if message.group not in held],
            [message for message in messages if message.group in held and message.source in ("scenario", "monthly")],
        )


def validate(messages: Sequence[Message], prose: Sequence[str]) -> dict[str, float]:
    """Run the whole extractor over each fold's held-out messages."""
    marks: dict[str, list[bool]] = {}
    at = datetime(2026, 1, 5, tzinfo=UTC)
    for seen, unseen in folds(messages):
        trained = network.unpack(train(seen, prose))
        for message in unseen:
            statements = extraction.extract(Utterance(message.text, "user", "Ana", at), trained)
            for figure, mark in _marks(message, [statement.kind for statement in statements]):
                marks.setdefault(figure, []).append(mark)
    return {f"{figure} (n={len(found)})": 100 * sum(found) / len(found) for figure, found in sorted(marks.items())}


def _marks(message: Message, kinds: Sequence[Kind]) -> Iterator[tuple[str, bool]]:
    if not message.from_memora:
        yield "scenarios: claims kept" if message.worth else "scenarios: junk kept", bool(kinds)
        if message.worth and kinds:
            yield "scenarios: kind right", message.kind in kinds
        return
    if message.worth:
        yield "memora: recall", bool(kinds)
    if kinds:
        yield "memora: precision", message.worth


def read_training_text(memora: Path) -> tuple[list[Message], list[str]]:
    """The labelled messages, and the assistants' replies in Memora, which only widen the vocabulary."""
    with (
        lzma.open(memora, "rt", encoding="utf-8") if memora.suffix == ".xz" else memora.open(encoding="utf-8") as lines
    ):
        histories = [json.loads(line) for line in lines]
    turns = (turn for h in histories if h["period"] == "monthly" for s in h["sessions"] for turn in s["conversation"])
    prose = [turn["message"] for turn in turns if turn["speaker"] != "user_agent"]
    return [*scenario_messages(), *memora_messages(histories)], prose


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("memora", type=Path, help="Memora histories, one JSON record a line")
    parser.add_argument("--validate", action="store_true", help="print held-out figures and write nothing")
    arguments = parser.parse_args()
    messages, prose = read_training_text(arguments.memora)
    if arguments.validate:
        for figure, value in validate(messages, prose).items():
            print(f"{value:5.1f}  {figure}")
        return
    path = Path(network.__file__).with_name(network.WEIGHTS_FILE)
    np.savez_compressed(path, allow_pickle=False, **train(messages, prose))
    print(f"Wrote {path.name}: {path.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
