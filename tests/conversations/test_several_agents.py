"""Two agents with their own policies and rubrics, and other conversations, in one store."""

import csv
import json
from pathlib import Path

import pytest

from assay.conversations.judging import definition
from assay.conversations.judging.rubric import load_rubric
from assay.core.prompts import Prompt
from assay.insights.revalidation.picking import pick_cases
from assay.insights.selection import Selection
from assay.registry.models import Signed, Version
from assay.registry.store import Registry
from tests.support.conversations import conversation, is_judging, judging, write_log

REFUNDS, PUSHES, HOUSE = "Never refund after 30 days.", "Never push to main.", "Be kind to everybody."
SIGNED = Signed(by="ann", why="test")


def add(runtime, name, policy=None, rubric=None, *, live=True, system="Help."):
    rubric = rubric and load_rubric(Path(rubric)).model_dump()
    registry = Registry(runtime)
    number = registry.add(Version(id=name, prompt=Prompt(system=system), policy=policy, rubric=rubric), SIGNED)
    if live:
        registry.make_live(name, number, SIGNED, replacing=registry.entry(name).current)


@pytest.fixture
def asked(model):
    calls = []
    model.on(is_judging, lambda call: calls.append(call) or judging(call))
    return calls


def policies(calls):
    return {
        call.user.split("Fix the test in ")[1].split(".")[0]: [p for p in (REFUNDS, PUSHES, HOUSE) if p in call.system]
        for call in calls
    }


def listed(assay, *options):
    rows = map(json.loads, assay("conversations", "verdicts", "--json", *options).out.splitlines())
    return sorted((each["conversation_id"], each["prompt_id"]) for each in rows)


def ingest(assay, *records):
    ran = assay("conversations", "ingest", write_log(*records), "--json")
    assert ran.status == 0
    return ran.json


LOG = (
    conversation("s1", "u1", prompt_version="shop/agent@1", issue=True),
    conversation("s2", "u2", prompt_version="Shop/Agent@7"),
    conversation("k1", "u3", prompt_version="coder@1"),
    conversation("f1", "u4", prompt_version="faq@2"),
    conversation("o1", "u5", prompt_version="v3"),
)
EVERY = [("f1", "faq"), ("k1", "coder"), ("o1", None), ("s1", "shop/agent"), ("s2", "shop/agent")]


@pytest.fixture
def agents(assay, runtime, asked):
    Path("policy.md").write_text(HOUSE)
    Path("assay.toml").write_text('[conversations]\npolicy = "policy.md"')
    add(runtime, "shop/agent", REFUNDS, "support")
    add(runtime, "coder", PUSHES, live=False)
    add(runtime, "faq")
    return ingest(assay, *LOG)


def test_each_is_judged_once_by_its_own_standard_and_counted_apart(agents, assay, asked):
    assert policies(asked) == {"s1": [REFUNDS], "s2": [REFUNDS], "k1": [PUSHES], "f1": [HOUSE], "o1": [HOUSE]}
    assert sum("identity_and_privacy" in call.system for call in asked) == 2
    counts = [(each["prompt_id"], each["judged"], each["signals"]["quality_issue"]) for each in agents["judges"]]
    assert counts == [("coder", 1, 0), ("shop/agent", 2, 1), (None, 2, 0)]
    assert (agents["judged"], "signals" in agents) == (5, False)
    assert ingest(assay, *LOG)["judged"] == 5
    assert assay("conversations", "rejudge", "--json").json["conversations"] == 0
    assert len(asked) == 5

    assert listed(assay) == EVERY
    assert listed(assay, "--prompt-id", "Shop/agent") == EVERY[3:]
    assert listed(assay, "--prompt-id", "faq") == EVERY[:1]
    printed = assay("conversations", "verdicts").out
    assert all(f"{name}: " in printed for name in ("coder", "shop/agent", "Other conversations"))
    misspelt = assay("conversations", "verdicts", "--prompt-id", "codr")
    assert (misspelt.status, "coder" in misspelt.err) == (2, True)

    pooled = assay("query", "SELECT count(*) AS n FROM verdicts", "--json")
    assert (pooled.json, "3 standards" in pooled.err) == ([{"n": 5}], True)
    assert assay("query", "SELECT count(*) AS n FROM verdicts", "--json", "--prompt-id", "faq").json == [{"n": 1}]
    notes = assay("monitor", "--json").json["notes"]
    assert {note.partition(":")[0] for note in notes} == {"coder", "shop/agent", "Other conversations"}


def test_what_needs_one_standard_asks_which(agents, assay, asked):
    for command in (["diagnose"], ["calibrate", "--export", "all.csv"]):
        refused = assay(*command)
        assert (refused.status, "--prompt-id shop/agent" in " ".join(refused.err.split())) == (2, True)
    assert assay("calibrate", "--export", "shop.csv", "--prompt-id", "shop/agent", "--json").json["rows"] == 2
    Path("labels.csv").write_text("conversation_id,quality_issue\ns1,1\ns2,0\n")
    asked.clear()
    tried = assay("calibrate", "labels.csv", "--prompt-id", "shop/agent", "--rubric", "research", "--json").json
    assert tried["metrics"]["quality_issue"]["n"] == 2
    assert policies(asked) == {"s1": [REFUNDS], "s2": [REFUNDS]}
    assert "no labels yet" in assay("calibrate", "--prompt-id", "coder").err


def test_the_report_has_a_row_and_a_list_for_each(agents, assay):
    assert assay("report", "--out", "site", "--json").json["conversations"] == len(EVERY)
    overview = Path("site/index.html").read_text()
    assert all(f">{name}</a></th>" in overview for name in ("coder", "shop/agent", "Other conversations"))
    assert len(list(Path("site").glob("conversations*.html"))) == 3


def test_the_exports_have_the_current_verdicts_of_every_agent(agents, assay):
    assay("report", "--out", "site")
    lines = Path("site/exports/verdicts.csv").read_text("utf-8-sig").splitlines()
    rows = sorted((row["conversation_id"], row["consent"]) for row in csv.DictReader(lines))
    assert rows == [("f1", ""), ("k1", ""), ("o1", ""), ("s1", "0"), ("s2", "0")]  # Only one rubric has `consent`.
    assert len(Path("site/exports/verdicts.jsonl").read_text().splitlines()) == len(EVERY)
    assert '"s1"' in Path("site/exports/findings.csv").read_text()
    assert "`shop/agent: 2 conversations: 2 judged,` 0 pending" in Path("site/exports/summary.md").read_text()


def test_a_policy_that_comes_later_rejudges_only_when_asked(assay, runtime, asked):
    ingest(assay, *LOG[:2])
    add(runtime, "shop/agent", REFUNDS)
    assert (listed(assay), len(asked)) == (EVERY[3:], 2)
    assert assay("conversations", "rejudge", "--json").json["judged"] == 2
    assert listed(assay) == EVERY[3:]
    assert Selection().judge(runtime).prompt_id == "shop/agent"
    assert assay("query", "SELECT count(*) AS n FROM verdicts", "--json").json == [{"n": 2}]
    add(runtime, "shop/agent", PUSHES, live=False)
    assert assay("conversations", "rejudge", "--json").json["conversations"] == 0


def test_a_prompt_that_a_later_record_names_brings_its_judge(assay, runtime, asked):
    add(runtime, "shop/agent", REFUNDS)
    ingest(assay, conversation("s1"))
    assert ingest(assay, conversation("s1", prompt_version="shop/agent@1"))["judged"] == 1
    assert (policies(asked), listed(assay)) == ({"s1": [REFUNDS]}, [("s1", "shop/agent")])


def test_a_release_that_rewords_the_judge_outdates_nothing_until_asked(assay, asked, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(definition, "prompt", lambda name, today=definition.prompt: f"{today(name)} As of old.")
        version = ingest(assay, conversation("c1"))["judge_version"]
    assert ingest(assay, conversation("c1"), conversation("c2"))["judge_version"] == version
    assert assay("conversations", "rejudge", "--json").json["conversations"] == 0
    assert ["As of old." in call.system for call in asked] == [True, True]
    monkeypatch.setenv("ASSAY_CONVERSATIONS__KEEP_WORDING", "false")
    assert assay("conversations", "rejudge", "--json").json["judged"] == 2
    assert ["As of old." in call.system for call in asked[2:]] == [False, False]


EXPERIMENT = """
id: winter
coverage: 100%
effect_of_interest: 30%
tolerable_harm: 5 points
control: {registry: {id: coder, version: 1}}
candidates:
  - name: terse
    category: tone
    intended_behaviour: Says less.
    regression_risk: Says too little.
    changes: [{reword: Explain each step., to: Say nothing.}]
"""


@pytest.mark.parametrize(("policy", "rubric"), [(None, None), (None, "research"), (PUSHES, None)])
def test_the_judge_cannot_tell_cohorts_that_are_versions_apart(assay, runtime, asked, policy, rubric):
    add(runtime, "coder", policy, rubric, system="You fix tests.\nExplain each step.")
    Path("winter.yaml").write_text(EXPERIMENT)
    for ran in (assay("experiment", "create", "winter.yaml"), assay("experiment", "start", "winter")):
        assert ran.status == 0, ran.err
    systems = [Registry(runtime).version("coder", number).prompt.system for number in (1, 2)]
    ingest(
        assay,
        conversation("c1", "u1", variant="control", prompt_version="coder@1", system_prompt=systems[0]),
        conversation("c2", "u2", variant="terse", prompt_version="coder@2", system_prompt=systems[1]),
    )
    assert len(asked) == 2
    [request] = {call.system + call.user.replace("c2.", "c1.") for call in asked}
    assert (policy or "You fix tests.") in request
    assert not any(word in request for word in ("Explain each step", "Say nothing", "coder", "terse"))
    assert [each["judged"] for each in assay("experiment", "report", "winter", "--json").json["cohorts"]] == [1, 1]

    Path("labels.csv").write_text("conversation_id,quality_issue\nc1,0\nc2,0\n")
    assert assay("calibrate", "labels.csv", "--rubric", "support").status == 0
    assert [(policy or "You fix tests.") in call.system for call in asked[2:]] == [True, True], "so is a tried judge"


def test_the_settings_judge_by_name_leaves_out_a_prompts_verdicts_from_before_its_policy(assay, runtime, asked):
    version = ingest(assay, *LOG)["judge_version"]
    add(runtime, "shop/agent", REFUNDS)
    assay("conversations", "rejudge")
    named = ("--judge-version", version)
    assert listed(assay, *named) == EVERY[:3]
    assert listed(assay, *named, "--prompt-id", "shop/agent") == EVERY[3:]
    assert "0 in 3 judged conversations" in " ".join(assay("diagnose", *named).err.split())
    assert assay("calibrate", "--export", "rest.csv", *named, "--json").json["rows"] == 3
    Path("labels.csv").write_text("conversation_id,quality_issue\ns1,0\ns2,0\nf1,0\n")
    measured = assay("calibrate", "labels.csv", *named, "--json").json
    assert (measured["metrics"]["quality_issue"]["n"], measured["unmatched"], measured["disagreements"]) == (1, 2, [])
    picked = pick_cases(runtime, Selection(judge_version=version), 10, {})
    assert {each.ref.conversation_id for each in picked} == {"f1", "k1", "o1"}
