"""The six checks. Each yields its evidence as it goes, and stops at the first thing that is not as it should be."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wellkept.drill import steps
from wellkept.drill.process import Process
from wellkept.drill.scratch import Scratch
from wellkept.drill.steps import ONE, PATH, QUESTION, TWO
from wellkept.errors import Conflict, Error
from wellkept.records.wiki import Page

Evidence = Iterator[str]


class Failed(Error):
    """A property does not hold."""


def restart(scratch: Scratch) -> Evidence:
    """A rule outlives the process that recorded it."""
    vault = scratch.vault("restart")
    with Process(scratch.url) as writer:
        writer.run(steps.record, vault)
    yield f"{writer} recorded {TWO.text!r} as a fact and as a page, and was killed."

    with Process(scratch.url) as reader:
        facts = [item.text for item in reader.run(steps.ask, vault) if item.type == "fact"]
        _expect(TWO.text in facts, f"{reader} did not recall the fact. It recalled: {facts}")
        yield f"{reader} asked {QUESTION!r} and recalled {facts[0]!r}"
        page = reader.run(steps.read, vault)
        _expect(page.content == TWO.page, f"{reader} read another page: {page.content!r}")
        yield f"{reader} read {page.path}, version {page.version}, exactly as it was written."


def correction(scratch: Scratch) -> Evidence:
    """After a change, the answer is the new rule and the history has both."""
    vault = scratch.vault("correction")
    with Process(scratch.url) as reader, Process(scratch.url) as writer:
        fact, page = writer.run(steps.record, vault)
        before = [item.text for item in reader.run(steps.ask, vault)]  # which puts the old rule in its cache
        _expect(TWO.text in before, f"The rule was not recalled before the change. The answers were: {before}")
        writer.run(steps.change, vault, fact, page)
        yield f"{writer} changed {TWO.text!r} to {ONE.text!r}"

        answers = {(item.type, item.text) for item in reader.run(steps.ask, vault) if item.type != "episode"}
        _expect(answers == {("page", ONE.text), ("fact", ONE.text)}, f"What is given as current is {sorted(answers)}")
        yield f"{reader}, which had recalled the old rule, now gets {ONE.text!r} from both page and fact."

        facts, pages = reader.run(steps.histories, vault, fact.id)
    versions = [(it.text, it.status) for it in facts]
    _expect(versions == [(TWO.text, "superseded"), (ONE.text, "current")], f"The fact's history is {versions}")
    yield "The fact's history: " + ", then ".join(f"{text!r} ({status})" for text, status in versions)
    contents = [it.content for it in pages]
    _expect(contents == [TWO.page, ONE.page], f"The page's history is {contents}")
    yield "The page's history: " + ", then ".join(f"version {it.version} by {it.author} ({it.note})" for it in pages)


def conflict(scratch: Scratch) -> Evidence:
    """Of two writers who start from one version, one is refused, and no line is lost."""
    vault = scratch.vault("conflict")
    with Process(scratch.url) as first, Process(scratch.url) as second, ThreadPoolExecutor(2) as at_once:
        first.run(steps.record, vault)
        lines = {first: "No deploys on Fridays.", second: "Rollbacks need no approval."}
        bases = {writer: writer.run(steps.read, vault) for writer in lines}
        yield f"{first} and {second} both read version {bases[first].version}, and wrote at once."

        writes = {it: at_once.submit(it.run, steps.add_line, vault, bases[it], line) for it, line in lines.items()}
        outcomes = {writer: write.result() for writer, write in writes.items()}
        refused = [(writer, outcome) for writer, outcome in outcomes.items() if isinstance(outcome, Conflict)]
        _expect(len(refused) == 1, f"{len(refused)} of the two writes were refused, not exactly one.")
        [(loser, refusal)] = refused
        current = loser.run(steps.read, vault)
        told = refusal.details.get("version"), refusal.details.get("content")
        _expect(told == (current.version, current.content), "The refusal did not carry the current version and text.")
        yield f"{loser} was refused, and given the current text: {refusal}"

        again = loser.run(steps.add_line, vault, current, lines[loser])
        _expect(isinstance(again, Page), f"A write on the current version was refused too: {again}")
        page = first.run(steps.read, vault)
    _expect(all(line in page.content for line in lines.values()), f"A writer's line was lost: {page.content!r}")
    yield f"It wrote again on version {current.version}. Version {page.version} has both writers' lines."


def isolation(scratch: Scratch) -> Evidence:
    """A key for project B gets nothing of project A."""
    a, b, own_page = scratch.vault("project-a"), scratch.vault("project-b"), "# Deploys\n\nProject B deploys daily.\n"
    key = scratch.key(b)
    with Process(scratch.url) as process:
        fact, _ = process.run(steps.record, a)
        process.run(steps.write, b, own_page)
        _expect(bool(process.run(steps.ask, a)), "Project A cannot recall its own rule, so there is nothing to hide.")
        seen, attempts = process.run(steps.pry, scratch.url, key, b, a, fact.id)
    _expect(seen == own_page, f"The key does not read its own project's page. It got {seen!r}")
    yield f"{process} used a key for project B, and read B's own page."

    secrets = TWO.text, TWO.source, a
    leaks = [way for way, answer in attempts.items() if any(secret in answer for secret in secrets)]
    for way, answer in attempts.items():
        outcome = "LEAKED" if way in leaks else answer if answer in steps.REFUSALS else "nothing of A"
        yield f"{way}: {outcome}"
    _expect(not leaks, f"{len(leaks)} of these {len(attempts)} ways gave something of project A.")


def provenance(scratch: Scratch) -> Evidence:
    """Asking why a rule exists leads to its source."""
    vault = scratch.vault("provenance")
    with Process(scratch.url) as reader, Process(scratch.url) as writer:
        writer.run(steps.record, vault)
        sources, pages = reader.run(steps.trace, vault)
    yield f"{writer} recorded the rule with its source, and {reader} asked why it exists."

    cited = [(it.speaker, it.quote, it.reference) for it in sources]
    _expect(cited == [(TWO.by, TWO.text, TWO.source)], f"The fact does not lead to its source, but to {cited}")
    source = sources[0]
    yield f"The fact: {source.speaker} said {source.quote!r} at {source.at:%Y-%m-%d %H:%M}, citing {source.reference!r}"
    listed = [(it.author, it.sources) for it in pages]
    _expect(listed == [(TWO.by, (TWO.source,))], f"The page does not lead to its source, but to {listed}")
    yield f"The page: {pages[0].path}, by {pages[0].author}, citing {pages[0].sources[0]!r}"


def exit(scratch: Scratch) -> Evidence:
    """With nothing running, the current rule can be read from a file."""
    vault = scratch.vault("exit")
    with tempfile.TemporaryDirectory(prefix="wellkept-drill-") as spare_folder:
        with Process(scratch.url) as writer:
            writer.run(steps.change, vault, *writer.run(steps.record, vault))
            path, synced = writer.run(steps.page_file, scratch.url, vault, Path(spare_folder))
        how = "synced the wiki to a folder, as this store keeps no files here," if synced else "did no export,"
        yield f"{writer} recorded the rule, changed it, {how} and was killed."
        _expect(path.is_file(), f"There is no file {path}")
        text = path.read_text(encoding="utf-8")
    _expect(text == ONE.page, f"The file {PATH} does not hold the current rule, but {text!r}")
    yield f"Read as a plain file, {path} ends: {text.splitlines()[-1]!r}"


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


CHECKS: dict[str, Callable[[Scratch], Evidence]] = {
    check.__name__: check for check in (restart, correction, conflict, isolation, provenance, exit)
}
