"""Write wellkept's table of broader words ("a beagle is a dog") from the database files of WordNet 3.0.

python -m benchmarks.build_kinds --wordnet /usr/share/wordnet
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from wellkept.language.kinds import TABLE
from wellkept.language.words import STOP_WORDS, stems

STEPS = 5
"""How far up the hierarchy a kind may be."""
MEMBERS = 4500
"""A kind with more members than this ("object", "person") says nothing. "Animal" has just fewer."""


class Nouns:
    """WordNet's nouns: the senses of each word, the words of each sense, and what each sense is a kind of."""

    def __init__(self, folder: Path) -> None:
        self.senses = {row[0]: row[-int(row[2]) :] for row in _rows(folder / "index.noun")}
        self.names: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        for row in _rows(folder / "data.noun"):
            end = 4 + 2 * int(row[3], 16)
            pointers = row[end + 1 : end + 1 + 4 * int(row[end])]
            self.names[row[0]] = [name.lower() for name in row[4:end:2]]
            self.parents[row[0]] = [
                to for how, to in zip(pointers[::4], pointers[1::4], strict=True) if how in ("@", "@i")
            ]
        self.members = Counter(kind for sense in self.names for kind in self.above(sense, steps=20))
        self.sense_uses, self.noun_uses, self.other_uses = Counter[tuple[str, int]](), Counter[str](), Counter[str]()
        for key, number, count in _rows(folder / "cntlist.rev"):
            word, code = key.split("%")
            if code.startswith("1"):
                self.noun_uses[word] += int(count)
                self.sense_uses[word, int(number) - 1] = int(count)
            else:
                self.other_uses[word] += int(count)

    def above(self, sense: str, steps: int) -> set[str]:
        parents = self.parents[sense] if steps else []
        return set(parents).union(*(self.above(parent, steps - 1) for parent in parents))

    def kinds(self, word: str) -> set[str]:
        """The everyday words for what `word` is, in its first sense and in its second if that is common too."""
        second_is_common = 3 * self.sense_uses[word, 1] >= self.sense_uses[word, 0]
        above = {kind for sense in self.senses[word][: 1 + second_is_common] for kind in self.above(sense, STEPS)}
        return {name for kind in above if self.members[kind] <= MEMBERS for name in self._everyday(kind)} - {word}

    def is_mostly_a_noun(self, word: str) -> bool:
        return self.other_uses[word] <= 2 * self.noun_uses[word] + 1

    def _everyday(self, sense: str) -> Iterator[str]:
        for place, name in enumerate(self.names[sense]):
            head = name.rpartition("_")[2]
            usual = sense in self.senses[name][:3] if head == name else place == 0 and "_of_" not in name
            if usual and head.isalpha() and self.noun_uses[head] >= 3:
                yield head


def table(nouns: Nouns) -> list[str]:
    """One line for each set of kinds, followed by the stems that have it."""
    plain = [word for word in nouns.senses if word.isalpha() and len(word) > 2 and word not in STOP_WORDS]
    plain.sort(key=lambda word: (nouns.noun_uses[word] + nouns.other_uses[word], -len(word)))
    commonest = dict(zip(stems(plain), plain, strict=True))
    members = defaultdict(list)
    for stem, word in sorted(commonest.items()):
        if nouns.is_mostly_a_noun(word) and (kinds := nouns.kinds(word)):
            members[" ".join(sorted(kinds))].append(stem)
    return [f"{kinds}: {' '.join(group)}" for kinds, group in sorted(members.items())]


def licence(folder: Path) -> list[str]:
    """The notice that opens each WordNet file, which must go with every copy."""
    lines = (folder / "index.noun").read_text(encoding="utf-8").splitlines()
    return [" ".join(["#", *line.split()[1:]]) for line in lines if line.startswith(" ")]


def _rows(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text(encoding="utf-8").splitlines() if not line.startswith(" ")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder that holds data.noun")
    wordnet = parser.parse_args().wordnet
    heading = "# Derived from WordNet 3.0 by benchmarks/build_kinds.py, under this licence:"
    TABLE.write_text("\n".join([heading, *licence(wordnet), *table(Nouns(wordnet)), ""]), encoding="utf-8")
