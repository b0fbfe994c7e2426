"""Clients that write through either of two servers, read through the other, and keep account of what they were told.

Each text names a crate that no other text does, and the depot that stands for its vault.
"""

import random
import re
import sys
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import wellkept

VIOLATIONS = LOST, DOUBLED, PARTIAL, FOREIGN, STALE, UNEXPECTED = (
    "Acknowledged writes lost",
    "Writes doubled",
    "Writes applied in part",
    "Answers with another vault's text",
    "Writes not recalled at once through the other server",
    "Errors other than Unavailable",
)


@dataclass(frozen=True)
class Write:
    depot: str
    texts: tuple[str, ...]


class Load:
    def __init__(self, servers: Sequence[wellkept.Store], vaults: int) -> None:
        self.counts = Counter[str]()
        self.sent: list[Write] = []
        self.acknowledged: set[Write] = set()
        self.stop = threading.Event()
        self._servers, self._depots = servers, [f"D{number}" for number in range(vaults)]
        self._crates, self._counting = count(1000), threading.Lock()

    def be_a_client(self, seed: int) -> None:
        """Clients share the vaults, but each corrects only the facts that it wrote."""
        chance, own_facts = random.Random(seed), dict[str, str]()
        while not self.stop.is_set():
            depot, call = chance.choice(self._depots), chance.choice(["observe", "remember", "correct"])
            one, other = (server.vault(depot) for server in chance.sample(self._servers, 2))
            try:
                self._recall(other, self._write(one, call, own_facts))
            except wellkept.Unavailable:
                self._count("Calls that ended in Unavailable")
            except wellkept.Error as error:
                self._count(UNEXPECTED, error)

    def audit(self, store: wellkept.Store) -> None:
        """Compare what is in the database with what the clients were told."""
        stored = Counter[tuple[str, str]]()
        for vault in store.vaults():
            texts = [record["text"] for record in store.vault(vault.name).export() if record["type"] == "episode"]
            self._check_depots(vault.name, " ".join(texts))
            stored.update((vault.name, text) for text in texts)
        for write in self.sent:
            copies = {stored[write.depot, text] for text in write.texts}
            if max(copies) > 1:
                self._count(DOUBLED, write)
            elif len(copies) > 1:
                self._count(PARTIAL, write)
            elif write not in self.acknowledged:
                self._count(f"Unacknowledged writes that were {'applied' if 1 in copies else 'not applied'}")
            elif 0 in copies:
                self._count(LOST, write)

    def _write(self, vault: wellkept.Vault, call: str, own_facts: dict[str, str]) -> Write:
        if call == "correct" and vault.name not in own_facts:
            call = "remember"
        crates = [next(self._crates) for _ in range(2 if call == "observe" else 1)]
        write = Write(vault.name, tuple(f"Crate C{crate} is in depot {vault.name}." for crate in crates))
        self.sent.append(write)
        if call == "observe":  # with no message ids, which would hide a doubled write
            vault.observe([{"role": "user", "content": text} for text in write.texts])
        elif call == "remember":
            own_facts[vault.name] = vault.remember(write.texts[0]).id
        else:
            own_facts[vault.name] = vault.correct(own_facts.pop(vault.name), write.texts[0]).id
        self.acknowledged.add(write)
        self._count(f"Acknowledged: {call}")
        return write

    def _recall(self, vault: wellkept.Vault, write: Write) -> None:
        crate = write.texts[-1].split()[1]
        text = vault.recall(f"Where is crate {crate}?").text
        self._count("Recalls through the other server")
        self._check_depots(vault.name, text)
        if f"{crate} " not in text:
            self._count(STALE, write)

    def _check_depots(self, depot: str, text: str) -> None:
        if set(re.findall(r"depot (D\d+)", text)) - {depot}:
            self._count(FOREIGN, text)

    def _count(self, name: str, evidence: object = None) -> None:
        with self._counting:
            self.counts[name] += 1
        if evidence:
            print(f"{name}: {evidence!r}", file=sys.stderr)
