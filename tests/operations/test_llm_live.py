"""A real model behind a real server. It may be a weak one, so this asks only that it does no harm."""

import os

import pytest

import wellkept
from tests.talk import say

BASE_URL = os.environ.get("WELLKEPT_TEST_LLM_URL")
MODEL = os.environ.get("WELLKEPT_TEST_LLM_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
IDLE = ["Hello", "If I lived in Oslo I would ski."]
TELLING = ["My budget is $50K.", "My budget is now $200K.", "No pork for me, ever.", "My brother is diabetic."]


@pytest.mark.skipif(not BASE_URL, reason="No real model was tried: WELLKEPT_TEST_LLM_URL names no endpoint")
def test_a_real_model_is_reached_and_does_no_harm(tmp_path):
    extractor = wellkept.LLMExtractor(MODEL, base_url=BASE_URL, background=False, attempts=1, reply_tokens=200)
    with wellkept.open(tmp_path / "memory.db", extractor=extractor) as store:
        vault = store.vault("Ana")
        for said in (*IDLE, *TELLING):
            say(vault, said, session="mon")
        before = {fact.id: fact.status for fact in vault.facts(include_past=True)}
        vault.summary("mon")
        report = store.run_jobs()
        after = list(vault.facts(include_past=True))
        print(report, vault.runs(), vault.summary("mon").text, *((it.text, it.status) for it in after), sep="\n")

    assert (report.pending, report.usage.calls) == (0, 7)
    assert {it.problem for it in report.troubles} <= {None, "unusable", "incomplete", "rejected"}
    assert before.items() <= {fact.id: fact.status for fact in after}.items()
    assert all(any(source.quote in said for said in TELLING) for fact in after for source in fact.sources)
