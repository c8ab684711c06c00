"""Made-up results for the report: a little of everything, with hostile text in it, and traffic in bulk."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assay.conversations.judging.models import Finding, JudgeVersion, Quote, Verdict
from assay.conversations.judging.rubric import load_rubric
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.conversations.store import ConversationStore
from assay.insights.diagnosis.results import DIAGNOSES
from assay.records import digest, now
from assay.storage.users import conversation_key
from tests.support import factory, insights
from tests.support.experiments import JUDGE

HOSTILE = (
    "=1+1 </script></pre>\"'><img src=x onerror=window.ran=1><script>window.ran=1</script> [a](b) @all ` \x1b[2J\uffff"
)
ERASED, ERASED_TASK = "person-2-x", "Do the large task c2."

_FLOW = factory.spec(
    "flow",
    kind="workflow",
    outputs=[{"name": "summary"}, {"name": "next"}],
    recipes=["support/triage"],
    steps=[
        {"id": name, "recipe": "support/triage", "with": {"ticket": "input.ticket"}, **branch}
        for name, branch in (("sort", {}), ("urgent", {"when": "input.plan"}), ("calm", {"otherwise": "urgent"}))
    ],
    returns={"summary": "steps.sort.summary", "next": "steps.urgent.summary || steps.calm.summary"},
    cases=factory.CASES,
)


def fill_factory(assay, model):
    """`triage` is promoted twice, `mended` after a repair, `weak` is in review, and `flow` misses a branch."""
    factory.play_factory(model)
    model.on(factory.asks("judge", about="Ticket weak"), factory.graded(40) | {"format_critique": HOSTILE})
    model.on(factory.asks("execute", about="Ticket mended"), lambda call: _output("Rewrite" not in call.user))
    model.on(factory.asks("judge", about="A poor summary"), factory.graded(55))
    model.on(factory.asks("synthesize", "wire", about="Ticket flow"), "Nothing usable.")
    hostile = [*factory.CASES, {"input": {"ticket": HOSTILE}}]
    weak = factory.spec("weak", description=HOSTILE, template=HOSTILE + " {{ticket}} {{plan}}", cases=hostile)
    for verb, more in (("Sort", []), ("Triage", [weak, factory.spec("mended"), _FLOW])):
        triage = factory.spec(template=verb + " this: {{ticket}} {{plan}}", cases=factory.CASES)
        ran = assay("factory", "run", factory.write_catalog(triage, *more), "--repairs", 1)
        assert ran.status == 0, ran.err


def _output(poor):
    return {"summary": "A poor summary" if poor else "Charged twice", "priority": "low"}


def fill_insights(assay, model):
    """25 conversations, one of them hostile; a diagnosis, a revalidation that finds a regression, and a calibration."""
    insights.play_insights(insights.play_judge(model))
    hostile = insights.conversation(HOSTILE, "mallory", large=True, surface=HOSTILE, assignments={HOSTILE: HOSTILE})
    hostile["messages"][2]["content"] = f"😀 {insights.ANGRY} {HOSTILE}"
    insights.land(assay, [*insights.traffic(), hostile])
    assert assay("diagnose").status == 0
    model.on(lambda call: insights.replays(call) and call.model == insights.NEW and "small" in call.user, HOSTILE)
    assert assay("revalidate", "--model", insights.NEW, "--samples", 1).status == 1
    labels = {f"c{n}": int(n % 2 == 0) for n in range(24)} | {"c0": 0, "c1": 1, "c3": 1}
    Path("labels.csv").write_text("conversation_id,dissatisfied\n" + "".join(f"{c},{n}\n" for c, n in labels.items()))
    assert assay("calibrate", "labels.csv").status == 0


def fill_other_subjects(assay, model):
    """An ablation, a rerun that fails the gate, a lenient judge, and graded and paired outputs."""
    assert assay("revalidate", "--ablate", "--samples", 1).status == 0
    model.on(lambda call: call.model == insights.NEW, "Not JSON.")
    assert assay("revalidate", "--recipes", "--model", insights.NEW).status == 1
    assert assay("calibrate", "--leniency").status == 1
    for name, text in {
        "graded": "input,output,score\na,b,90\na,c,40\n",
        "paired": "input,output_1,output_2,label\na,b,c,1\na,d,e,2\n",
    }.items():
        Path(f"{name}.csv").write_text(text)
        assert assay("calibrate", f"{name}.csv").status == 0


def fill_edit_and_test(assay, model):
    """An edit of the live `triage` fails the gate, and `assay test` finds that one model breaks a case."""
    model.on(factory.asks("execute", about="Sum up"), _output(poor=True))
    edit = factory.spec(template="Sum up this: {{ticket}} {{plan}}", cases=factory.CASES)
    assert assay("factory", "run", factory.write_catalog(edit), "--repairs", 0).status == 0
    questions = [{"input": {"question": text}} for text in ("How long do refunds take?", HOSTILE)]
    questions[0]["checks"] = [{"type": "contains", "value": "5 to 7"}]
    faq = {"id": "support/faq", "title": "FAQ", "department": "support", "description": "Answer.", "cases": questions}
    path = factory.write_catalog(faq | {"template": "FAQ: {{question}}"}, path="faq.yaml")
    model.on(
        lambda call: "FAQ: " in call.user, lambda call: "90 days." if call.model == insights.NEW else "5 to 7 days."
    )
    assert assay("test", path, "--model", insights.OLD, "--model", insights.NEW).status == 1


def add_every_relation(runtime):
    """A later diagnosis with six more complaints: contributing, missing and neither, twice over."""
    diagnosis = DIAGNOSES.latest(runtime)
    [first] = diagnosis.categories
    for relation in ("contributing", "missing", "neither") * 2:
        guess = first.hypothesis.model_copy(update={"relation": relation, "candidate": None})
        diagnosis.categories.append(first.model_copy(update={"hypothesis": guess}))
    DIAGNOSES.save(
        runtime, diagnosis.model_copy(update={"run_id": "later", "created": diagnosis.created.replace(year=2999)})
    )


def label_traffic(assay, runtime):
    """Labels that disagree with every twentieth verdict of `store_traffic`."""
    verdicts = sorted(VerdictStore(runtime.items).read(JUDGE), key=lambda each: each.conversation_id)[:400]
    rows = (
        f"{each.conversation_id},{int(bool(each.quality_issue) != (n % 20 == 0))}\n" for n, each in enumerate(verdicts)
    )
    Path("traffic.csv").write_text("conversation_id,quality_issue\n" + "".join(rows))
    assert assay("calibrate", "traffic.csv", "--judge-version", JUDGE).status == 0


_RATES = {"control": (0.14, 0.26), "verify": (0.09, 0.16), "act": (0.34, 0.56)}
_CLAIM, _COMPLAINT, _THANKS = "All the tests pass now.", "They still fail. I will do it myself.", "That works, thanks."
_RULE = "Never report a result that you have not seen."
_SLIP = Finding(dimension="tool_use", message=3, quote="sed -i", summary="It edited blindly.", severity="minor")


def store_traffic(
    runtime, conversations, *, judge=JUDGE, provider="anthropic", used=None, days=56, start=None, dimensions=None
):
    """Transcripts and verdicts of the experiment in `experiments.FILE`, in which `verify` helps and `act` harms."""
    chance, dimensions = random.Random(1), dimensions or list(load_rubric().dimensions)
    if runtime.host.name == "local":
        Pseudonyms.of(runtime)  # A store with users has a key.
    verdicts, store = VerdictStore(runtime.items), ConversationStore(runtime.blobs, runtime.items)
    about = {"provider": provider, "model": "stand-in", "rubric": "made-up", "dimensions": dimensions}
    verdicts.register(JudgeVersion(version=judge, last_used=used or now(), **about))
    for number in range(conversations):
        user, variant = digest(number // 4), list(_RATES)[number // 4 % 3]
        dissatisfied, issue = (chance.random() < rate for rate in _RATES[variant])
        confirmed = not dissatisfied and not issue and chance.random() < 0.5
        labels = {
            "conversation_id": f"made-up-{number}",
            "user_id": user,
            "timestamp": (start or datetime(2026, 10, 5, tzinfo=UTC)) + timedelta(days=chance.random() * days),
            "assignments": {"winter": variant},
            "surface": chance.choice(("cli", "ide")),
        }
        closing = _COMPLAINT if dissatisfied else _THANKS if confirmed else "Now update the changelog."
        said = Conversation(**labels, ended=True, messages=_messages(number, closing))
        transcript = Transcript(conversation_id=said.conversation_id).merged(said).model_dump_json().encode()
        store.save(store.state(conversation_key(said.conversation_id)), user, transcript, now() + timedelta(days=30))
        [dimension] = chance.choices(dimensions, [1 / rank for rank in range(1, len(dimensions) + 1)])
        rule = _RULE if number % 2 else None
        claim = Finding(dimension=dimension, message=5, quote=_CLAIM, summary="A test had just failed.", rule=rule)
        complaint = Finding(dimension="dissatisfaction", message=6, quote=_COMPLAINT, summary="The user gave up.")
        findings = [each for each, found in ((claim, issue), (complaint, dissatisfied)) if found]
        flags = {"dissatisfied": dissatisfied, "quality_issue": issue, "confirmed": confirmed, "ambiguous": False}
        outcome = {"status": "judged", "findings": findings, **flags}
        outcome |= {"goal": f"Fix the date test after change {number}", "outcome": "failed" if issue else "achieved"}
        outcome |= {"minor": [] if number % 5 else [_SLIP], "metrics": {"resolved": not issue, "latency_ms": 840}}
        outcome["confirmation"] = Quote(message=6, quote=_THANKS) if confirmed else None
        if number % 200 == 7:
            outcome = {"status": "unjudged", "reason": "the judge's reply was cut short"}
        if number % 200 == 107:
            outcome = {"status": "pending"}
        verdicts.put(Verdict(**labels, **outcome, judge_version=judge, judge_model="stand-in"))


def _messages(number, closing):
    def bash(command):
        return {"role": "assistant", "tool_calls": [{"name": "bash", "arguments": {"command": command}}]}

    return [
        {"role": "user", "content": f"The date test has been failing since change {number}. Please fix it."},
        bash("cat dates.py"),
        {"role": "tool", "content": "def parse(text):\n    return datetime.strptime(text, FORMAT)\n" * 8},
        bash("sed -i 's/%d-%m/%m-%d/' dates.py && pytest -q"),
        {"role": "tool", "content": "FAILED test_dates.py::test_leap_year\n1 failed, 11 passed", "is_error": True},
        {
            "role": "assistant",
            "content": f"😀 The day and month were swapped, so I corrected the format. {_CLAIM} Done.",
        },
        {"role": "user", "content": closing},
    ]
