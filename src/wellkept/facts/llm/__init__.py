"""The LLM extractor. A model only nominates: what it says is checked against what was said.

utterances → prompt → reply → proposals → those that their quotes support → statements
"""

from collections.abc import Callable, Sequence

from wellkept.facts.extractors import Findings, Rejection
from wellkept.facts.llm.evidence import examine
from wellkept.facts.llm.prompts import facts_prompt, summary_prompt
from wellkept.facts.llm.replies import read_proposals, read_summary
from wellkept.facts.llm.support import supports_summary
from wellkept.facts.statements import Utterance
from wellkept.models.llm import CallFailed, Prompt

Ask = Callable[[Prompt], str]


def by_model(ask: Ask, utterances: Sequence[Utterance]) -> Findings:
    """With `ask` given, this is an `Extractor`. It makes one call, and raises `CallFailed` if the reply is rubbish."""
    listing = read_proposals(ask(facts_prompt(utterances)))
    examined = [examine(proposal, utterances) if proposal else Rejection("malformed") for proposal in listing.proposals]
    return Findings(
        [found for found in examined if not isinstance(found, Rejection)],
        [found for found in examined if isinstance(found, Rejection)],
        listing.complete,
    )


def summary_by_model(ask: Ask, utterances: Sequence[Utterance]) -> str:
    summary = read_summary(ask(summary_prompt(utterances)))
    if not supports_summary(utterances, summary):
        raise CallFailed("rejected")
    return summary
