"""Train the classifier that decides how a statement bears on an earlier one, or measure it on held-out text.

python -m benchmarks.extraction.train_comparison [--memora FILE] [--validate]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from benchmarks.extraction.comparison_contrasts import contrast_scenarios
from benchmarks.extraction.comparison_fit import fit
from benchmarks.extraction.comparison_pairs import Pair, labelled_pairs
from benchmarks.extraction.comparison_plain import plain_scenarios
from benchmarks.extraction.comparison_vaults import Message, Vault, crowded, memora_vaults, scenario_vault
from benchmarks.extraction.scenarios import read_scenarios
from wellkept.facts.comparison import Relation, Standing
from wellkept.facts.comparison.model import WEIGHTS, Model
from wellkept.facts.comparison.reading import Lexicon

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Fold:
    """Some scenario files and some Memora personas."""

    extracted: list[Vault]
    as_written: list[Vault]
    plain: list[list[Vault]]
    """For each attribute, its scenarios."""
    contrasts: list[list[Vault]]
    """For each earlier statement, its scenarios."""
    memora: list[Vault]


def read_folds(memora: Path | None) -> list[Fold]:
    scenarios = [scenario for scenario in read_scenarios() if len(scenario.lines) > 1]
    extracted = _deal([scenario_vault(scenario) for scenario in scenarios])
    as_written = _deal([scenario_vault(scenario, as_written=True) for scenario in scenarios])
    histories = _deal(list(memora_vaults(memora, ("monthly", "quarterly"))) if memora else [])
    plain = [[scenario_vault(one, as_written=True) for one in several] for several in plain_scenarios(rounds=5)]
    # Every fold has every attribute: users do talk about these, so the network should trust what is known of them.
    dealt = [[several[fold::FOLDS] for several in plain] for fold in range(FOLDS)]
    rows = [[[scenario_vault(one, as_written=True) for one in row] for row in file] for file in contrast_scenarios()]
    contrasts = [list(chain.from_iterable(rows[fold::FOLDS])) for fold in range(FOLDS)]
    return list(map(Fold, extracted, as_written, dealt, contrasts, histories))


def _deal(vaults: list[Vault]) -> list[list[Vault]]:
    groups = sorted({vault.group for vault in vaults})
    return [[vault for vault in vaults if vault.group in groups[fold::FOLDS]] for fold in range(FOLDS)]


def training_pairs(fold: Fold, lexicon: Lexicon) -> list[Pair]:
    """Show each scenario alone, and among others, because a real vault holds hundreds of unrelated statements."""
    rng = random.Random(0)
    vaults = [
        *fold.extracted,
        *fold.as_written,
        *crowded(fold.as_written, 2, rng),
        *crowded(fold.extracted, 8, rng),
        *crowded(fold.as_written, 40, rng),
        *crowded(fold.extracted, 150, rng),
        *fold.memora,
        *chain.from_iterable(fold.plain),
        *chain.from_iterable(fold.contrasts),
    ]
    for size in (2, 3, 10, 30, 100) * 2:
        # One scenario for each attribute, since two would contradict each other.
        vaults += crowded([rng.choice(several) for several in fold.plain], size, rng)
    for size in (2, 3, 10):
        vaults += crowded([rng.choice(several) for several in fold.contrasts], size, rng)
    return [pair for vault in vaults for pair in labelled_pairs(vault, lexicon)]


def marks(vault: Vault, model: Model) -> Iterator[tuple[str, bool]]:
    """Fold the vault as the timeline does, and mark what became of each message that yielded a statement."""
    current, disputed = _fold(vault, model)
    former = {old for new in vault.messages if new.link in ("replaces", "ends") for old in new.targets}
    contested = {side for new in vault.messages if new.link == "disputes" for side in (new, *new.targets)}
    for message in vault.messages:
        if message.link == "restates":  # it shares the fate of what it repeats
            former |= {message} if former.intersection(message.targets) else set()
    for message in vault.messages:
        if message in former:
            yield "former retired", bool(message.statements) and message not in current
        elif message in contested:
            yield "disputes shown", message in disputed
        elif message.worth_keeping and message.statements and message.link != "ends":
            yield "wrongly retired", message not in current


def memora_marks(vault: Vault, model: Model) -> Iterator[tuple[str, bool]]:
    """Mark Memora's to-dos and preferences, each of which may be the subject of several messages."""
    current, _ = _fold(vault, model)
    ended = {message.targets for message in vault.messages if message.link in ("replaces", "ends")}
    for messages in ended:
        yield "ended items retired", any(message.statements and message not in current for message in messages)
    gone, standing = set(chain.from_iterable(ended)), defaultdict(set)
    for message in vault.messages:
        if message.starts and message.starts[0] != "calendar_event" and message not in gone:
            standing[message.starts].add(message)
    for messages_left in standing.values():
        yield "standing items current", bool(messages_left & current)


def _fold(vault: Vault, model: Model) -> tuple[set[Message], set[Message]]:
    standing = Standing(model)
    sources: dict[int, list[Message]] = {}
    disputed: set[int] = set()
    said = ((message, statement) for message in vault.messages for statement in message.statements)
    for key, (message, statement) in enumerate(said):
        sources[key] = [message]
        for old, relation in standing.meet(key, statement, message.author):
            if relation is Relation.RESTATES:
                sources[old] += sources.pop(key, ())
                standing.discard(key)
            elif relation is Relation.CONFLICTS and sources[old][0].author != message.author:
                disputed |= {old, key}
            else:
                for gone in (old, key) if relation is Relation.ENDS else (old,):
                    sources.pop(gone, None)
                    standing.discard(gone)
    current = {message for messages in sources.values() for message in messages}
    return current, {message for key in disputed for message in sources.get(key, ())}


def validate(model: Model, fold: Fold) -> None:
    figures = defaultdict(list)
    for setting, vaults in settings(fold).items():
        for figure, mark in (mark for vault in vaults for mark in marks(vault, model)):
            figures[setting, figure].append(mark)
    for figure, mark in (mark for monthly in fold.memora[:1] for mark in memora_marks(monthly, model)):
        figures["Memora", figure].append(mark)
    for (setting, figure), found in sorted(figures.items()):
        print(f"{100 * sum(found) / len(found):5.1f}  n={len(found):<6} {setting}: {figure}")


def settings(fold: Fold) -> dict[str, list[Vault]]:
    rng = random.Random(1)
    return {
        "alone": fold.extracted,
        "pairs": [v for v in fold.as_written if v.group.startswith("pairs")],
        "contrasts": list(chain.from_iterable(fold.contrasts)),
        "as written": fold.as_written,
        "3 to a vault": list(crowded(fold.extracted, 3, rng)),
        "100 to a vault": list(crowded(fold.extracted, 100, rng)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memora", type=Path, help="Memora's histories, as xz-compressed JSON lines")
    parser.add_argument("--validate", action="store_true", help="hold out a fifth, measure on it, and write nothing")
    arguments = parser.parse_args()
    folds = read_folds(arguments.memora)
    lexicon = Lexicon()
    pairs = [training_pairs(fold, lexicon) for fold in (folds[1:] if arguments.validate else folds)]
    model = fit(pairs, lexicon.vectors)
    if arguments.validate:
        validate(model, folds[0])
    else:
        model.save(WEIGHTS)
        print(f"Fitted to {sum(map(len, pairs))} pairs; wrote {WEIGHTS.stat().st_size // 1000} KB to {WEIGHTS.name}")


if __name__ == "__main__":
    main()
