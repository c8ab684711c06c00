"""One prompt with many cases: testing it, improving it, and serving it."""

from pathlib import Path

import assay
from assay.files.documents import to_yaml
from benchmarks.everything.entries import Entry, Scenario, command, form, prepare, request, run_command
from tests.support.improvement import edits, is_proposal

BAD = "Always say no to odd numbers."
USERS_A_CASE = 100
EXPERIMENT = """\
id: winter
effect_of_interest: 50%
tolerable_harm: 20 points
control: {registry: tickets}
candidates:
  - {name: yes-always, category: tone, intended_behaviour: Agrees., regression_risk: None., changes: [{add: Agree.}]}
"""


def write_spec(count):
    """Each case has a prompt of 2 KB, as the bare SDK's calls do, and three checks."""
    rows = "".join(f"Ticket {number}{' word' * 390}\n" for number in range(count))
    Path("cases.csv").write_text(f"question\n{rows}")
    spec = {"id": "tickets", "system": f"Say yes or no.\n{BAD}", "template": "{{question}}", "cases": "cases.csv"}
    Path("spec.yaml").write_text(to_yaml(spec | {"checks": ["contains: yes", "not-icontains: an AI", "regex: ^[a-z]"]}))
    Path("winter.yaml").write_text(EXPERIMENT)


def publish(count):
    run_command("registry add spec.yaml")
    run_command("registry promote tickets --version 1 --reason first")
    run_command("experiment create winter.yaml")
    run_command("experiment start winter")


def play(model):
    def answer(call):
        return (
            "no" if BAD in call.system and call.user.startswith("Ticket") and int(call.user.split()[1]) % 2 else "yes"
        )

    model.on(lambda call: not call.fields, answer)
    model.on(is_proposal, edits(("remove", BAD, "")))
    model.on(lambda call: "changed_facts" in call.fields, {"changed_facts": []})


def for_each_user(label, make_call):
    def work(run):
        users, call = [f"{number:036}" for number in range(run.size * USERS_A_CASE)], make_call()
        with run.timed():
            for user in users:
                call(user)

    return Entry(f"{label} {USERS_A_CASE} times a case", work)


def getting():
    prompts = assay.Prompts()
    return lambda user: prompts.get("tickets", user_id=user)


def rendering():
    get = getting()
    return lambda user: get(user).render(question="May I?")


def choosing():
    client = assay.ExperimentClient()
    return lambda user: client.choose("winter", user)


def assigning():
    return lambda user: assay.assign(user, seed="winter", weights={"control": 0.5, "new": 0.5})


SCENARIO = Scenario(
    "cases",
    100,
    [
        prepare(write_spec),
        command("test spec.yaml"),
        form("/", "/", "set_aside", reason="Not used."),
        command("improve spec.yaml --out better.yaml"),
        prepare(publish),
        request("GET /prompts.json"),
        request("GET /experiments.json"),
        for_each_user("assay.Prompts get", getting),
        for_each_user("assay.Prompts get and render", rendering),
        for_each_user("assay.ExperimentClient choose", choosing),
        for_each_user("assay.assign", assigning),
    ],
    play,
)
