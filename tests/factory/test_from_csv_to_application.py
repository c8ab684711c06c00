"""A team's FAQ prompt, from its spreadsheet to its application, and an edit that must not get there."""

import json
from pathlib import Path

import anthropic

import assay as library
from tests.support.conversations import play_judge
from tests.support.factory import write_catalog
from tests.support.faq import POLICY, faq, play_faq

CSV = """\
Question,Expected,Checks
How long do refunds take?,5 to 7 business days,"regex: 5.{1,4}7"
Can I bring a cat?,,
Where is my bag?,,
"""


def test_the_faq_prompt_is_tested_promoted_and_served_and_its_90_days_edit_is_stopped(assay, model):
    play_faq(model).on(lambda call: "result" in call.fields, {"critique": "Another period.", "result": "fail"})
    Path("cases.csv").write_text(CSV)
    write_catalog(faq(cases="cases.csv"), path="faq.yaml")
    tested = assay("test", "faq.yaml", "--json")
    assert (tested.status, tested.json["targets"][0]["passed"], assay("registry", "list", "--json").json) == (0, 3, [])

    model.calls.clear()
    assert assay("factory", "run", "faq.yaml", "--fail-on-reject").status == 0
    assert [call for call in model.calls if call.system.startswith(POLICY)] == []

    write_catalog(faq(cases="cases.csv", system=POLICY.replace("5 to 7 business days", "90 days")), path="faq.yaml")
    tested = assay("test", "faq.yaml", "--against", "current", "--json")
    assert (tested.status, tested.json["comparisons"][0]["broken"]) == (1, 1)
    stopped = assay("factory", "run", "faq.yaml", "--fail-on-reject")
    assert (stopped.status, '"5 to 7 business days" becomes "90 days"' in stopped.out) == (1, True)

    prompt = library.Prompts().get("support/faq")
    request = prompt.render(question="How long do refunds take?")
    with anthropic.Anthropic() as client:
        reply = client.messages.create(**request)
    assert (prompt.version, reply.content[-1].text) == (1, "5 to 7 business days")

    play_judge(model)
    Path("log.jsonl").write_text(json.dumps({"request": request, "response": reply.to_dict()}))
    assert assay("conversations", "ingest", "log.jsonl").status == 0
    verdict = assay("conversations", "verdicts", "--json").json
    assert (verdict["status"], verdict["prompt_version"]) == ("judged", "support/faq@1")
