"""A user's words go through every feature, and afterwards no byte of the store or of a new report has them.

To cover a new feature, write a function with `@feature` below. It must put the user's conversations, or something that
was made from them, through that feature. If the feature asks a model, have `Echo` repeat the user's words in the reply.
"""

import gzip
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import duckdb
import pytest
import yaml

from assay.insights.diagnosis.results import DIAGNOSES
from assay.storage.users import conversation_key
from tests.support import insights
from tests.support.asking import play_asking
from tests.support.experiments import FILE
from tests.support.improvement import edits, is_proposal
from tests.support.pages import Visitor
from tests.support.retention import age_files
from tests.support.server import serving, until
from tests.support.topics import play_topics

USER = "member-quokka"
WORDS = "quokka"
"""In the user's id, in all that they say, and in all that is said about them. Nobody else uses it."""
OWN = [f"{USER}:chat{number}" for number in range(4)]
"""The ids of their conversations, made as many applications make them."""
FEATURES = []


def feature(function):
    FEATURES.append(function)
    return function


@dataclass
class Team:
    assay: object
    server: object

    def run(self, line, statuses=(0,)):
        ran = self.assay(*line.split())
        assert ran.status in statuses, f"{line}: {ran.err}"
        return ran

    def page(self, address):
        shown = Visitor(self.server).get(address)
        assert shown.status == 200, address
        return shown


def own_conversation(name, *, large=True):
    record = insights.conversation(name, USER, large=large, assignments={"winter": "verify"}, ended=True)
    record["messages"][0]["content"] += f" It is for my {WORDS}."
    return record


class Echo:
    """Makes the stand-in as careless as a model may be: any text that it is free to write repeats the user's words."""

    FREE_TEXT = ("summary", "goal", "name", "description", "explanation", "critique", "intended_behaviour", "new_text")

    def __init__(self, model):
        self._model = model

    def on(self, matches, answer):
        def echoed(call):
            reply = answer(call)
            return self._repeating(reply) if WORDS in f"{call.system}{call.user}".lower() else reply

        self._model.on(matches, echoed)

    def _repeating(self, value):
        if isinstance(value, str):
            return f"{value} {WORDS}"
        if isinstance(value, list):
            return list(map(self._repeating, value))
        if isinstance(value, dict):
            free = {name for name, each in value.items() if name in self.FREE_TEXT or isinstance(each, list | dict)}
            return {name: self._repeating(each) if name in free else each for name, each in value.items()}
        return value


def sort_into_first_category(call):
    count = len(insights.fenced(call.user, "findings").splitlines())
    return {"assignments": [{"finding": number + 1, "category": 1} for number in range(count)]}


@feature
def experiment(team):
    Path("winter.yaml").write_text(re.sub("judge_version: .*", "", FILE))
    team.run("experiment create winter.yaml")
    team.run("experiment start winter")


@feature
def ingest_and_judge(team):
    own = [own_conversation(OWN[0]), own_conversation(OWN[1], large=False), own_conversation(OWN[2])]
    insights.land(team.assay, [*insights.traffic(6, assignments={"winter": "control"}), *own])


@feature
def running_server(team):
    assert team.server.post(own_conversation(OWN[3])).status == 200
    until(lambda: team.server.verdicts()[OWN[3]].status == "judged")


@feature
def quarantine(team):
    team.server.post({"user_id": USER, "conversation_id": "broken", "messages": 7, "note": f"My {WORDS}."})
    assert WORDS in team.run("conversations quarantine --json").out


@feature
def labels(team):
    page = team.page("label.html").submit("draw")
    for name in (*OWN[:2], "c0", "c1"):
        note = f"About the {WORDS}." if name in OWN else ""
        page = team.page(f"label.html?c={conversation_key(name)}")
        assert page.submit("label", dissatisfied="no", quality_issue="no", note=note, by="Ann").status == 200


@feature
def disputes(team):
    page = team.page(f"transcript.html?c={conversation_key(OWN[0])}")
    missed = {"quote": f"my {WORDS}", "message": "0", "dimension": "scope", "note": WORDS}
    for action, typed in (("dispute", {"note": f"The {WORDS} is no fault."}), ("missed", missed), ("keep", {})):
        page = page.submit(action, **typed)
        assert page.status == 200


@feature
def calibration(team):
    team.run("calibrate")
    Path("labels.csv").write_text(f"conversation_id,dissatisfied,note\n{OWN[2]},0,{WORDS}\nc0,1,\nc1,0,\n")
    team.run("calibrate labels.csv")


@feature
def diagnosis(team):
    [shared] = team.run("diagnose --json").json["categories"]
    assert shared["users"] > 1 and WORDS in shared["name"] and WORDS in shared["hypothesis"]["explanation"]
    team.run("diagnose --cohort winter=control")


@feature
def topics(team):
    """The model that names topics would repeat the user's word too, but is never shown it."""
    [shared] = team.run("topics --json").json["topics"]
    assert shared["name"] == "Do a task"
    team.page("topics.html")


@feature
def asking(team):
    found = team.assay("ask", 'Did they say "It is for my"?', "--save", "purpose", "--json").json
    assert WORDS in found["matches"][0]["quote"]
    insights.land(team.assay, [own_conversation(f"{USER}:later")])


@feature
def revalidation(team):
    team.run(f"revalidate --model {insights.NEW} --samples 1", statuses=(0, 1))


@feature
def export_and_test(team):
    team.run("revalidate --export regressions.yaml")
    assert WORDS in Path("regressions.yaml").read_text()
    team.run("test regressions.yaml", statuses=(0, 1))


@feature
def whole_conversations(team):
    team.run(f"revalidate --whole --model {insights.NEW} --samples 1", statuses=(0, 1))
    team.run("revalidate --whole --export whole.yaml")
    assert f"goal: Get it done. {WORDS}" in Path("whole.yaml").read_text()
    team.run("test whole.yaml", statuses=(0, 1))


@feature
def improve(team):
    spec = yaml.safe_load(Path("regressions.yaml").read_text())
    padding = [{"messages": [{"role": "user", "content": f"Task {number}"}]} for number in range(30)]
    spec |= {"checks": ["contains: carefully"], "cases": [*spec["cases"], *padding]}
    Path("padded.yaml").write_text(yaml.safe_dump(spec))
    assert WORDS in team.run("improve padded.yaml --rounds 1 --json").out


@feature
def warehouse(team):
    team.run("experiment report winter")
    assert team.assay("query", "select count(*) from verdicts").status == 0


@feature
def report(team):
    team.run("report --out before")
    team.page("/")
    assert holding_the_words("before")


def holding_the_words(folder):
    return [
        str(path) for path in Path(folder).rglob("*") if path.is_file() and WORDS.encode() in contents(path).lower()
    ]


def contents(path):
    """A file's name and bytes, and what they hold if they are compressed."""
    data = str(path).encode() + path.read_bytes()
    if path.suffix == ".parquet":
        with closing(duckdb.connect()) as engine:
            return (
                data
                + repr(engine.execute("SELECT columns(*)::text FROM read_parquet(?)", [str(path)]).fetchall()).encode()
            )
    return data + gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else data


def forget(team):
    team.run(f"conversations forget {USER}")


def pass_retention(team):
    """All that has a time to expire reaches it. The next command, whichever it is, must do the deleting."""
    with closing(sqlite3.connect(".assay/items.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE items SET expires = ? WHERE expires IS NOT NULL", (time.time() - 1,))
    for path in Path(".assay/blobs").rglob("*.json"):
        path.write_text(re.sub(r'("expires": ?")\d{4}', r"\g<1>2020", path.read_text()))
    for _ in range(2):  # The database is written anew a day after rows expire.
        age_files(400, ".assay")
        team.run("experiment list")
    # The warehouse has dates of its own, and is brought up to date when it is next used.
    with patch("assay.warehouse.compaction.time", wraps=time) as clock:
        clock.time.return_value = time.time() + 400 * 86_400
        team.assay("query", "select count(*) from verdicts")


@pytest.mark.parametrize("end", [forget, pass_retention])
def test_no_byte_of_a_users_words_is_left(assay, model, runtime, end):
    insights.play_insights(insights.play_judge(Echo(model)))
    model.on(insights.asks("assignments"), sort_into_first_category)
    play_topics(Echo(model), {"task": "Do a task"})
    person = {"goal": "Get it done.", "knows": [], "style": "", "insists": []}
    Echo(model).on(insights.asks("insists"), lambda _: person)
    sound = {"goal": "A task.", "outcome": "achieved", "findings": [], "confirmations": [], "ambiguous": False}
    Echo(model).on(lambda call: "confirmations" in call.fields and "Bye." in call.user, lambda _: sound)
    model.on(
        insights.asks("done"), lambda call: {"asked_to_confirm": False, "message": "Bye.", "done": "Bye." in call.user}
    )
    [edit] = edits(("add", "", "Work carefully."))["edits"]
    model.on(is_proposal, {"edits": [edit | {"fixes": f"The {WORDS}."}]})
    model.on(lambda call: "Work carefully." in call.system, "Done, carefully.")
    model.on(insights.asks("changed_facts"), {"changed_facts": []})
    play_asking(model)
    with serving(runtime) as server:
        team = Team(assay, server)
        for use in FEATURES:
            use(team)
        assert holding_the_words(".assay")

        end(team)
        assert holding_the_words(".assay") == []
        team.run("report --out after")
        assert holding_the_words("after") == []
        assert WORDS not in team.page("/").html


def test_a_category_that_stays_keeps_its_counts_and_loses_the_id_of_a_forgotten_conversation(assay, model, runtime):
    insights.play_insights(insights.play_judge(model))
    insights.land(
        assay, [*insights.traffic(), insights.conversation("c24", USER, large=True) | {"conversation_id": OWN[0]}]
    )
    [before] = assay("diagnose", "--json").json["categories"]
    assert OWN[0] in str(before["members"])
    assay("conversations", "forget", USER)
    assert holding_the_words(".assay") == []
    [after] = DIAGNOSES.latest(runtime).categories
    assert (after.name, after.users, len(after.members)) == (before["name"], 13, 13)


def test_a_server_that_does_not_judge_still_deletes_what_has_expired(assay, model, runtime):
    insights.play_judge(model)
    insights.land(assay, [own_conversation(OWN[0])])
    with closing(sqlite3.connect(".assay/items.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE items SET expires = 1 WHERE expires IS NOT NULL")
    age_files(400)

    def is_clean():
        try:
            return not holding_the_words(".assay")
        except FileNotFoundError:
            return False

    with serving(runtime, judge=False):
        until(is_clean)
