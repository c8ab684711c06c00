"""What each form does: call the service that the command line calls, and say what happened.

An action's parameters are its form's fields. One that names a job only prices it; `start_job` spends.
"""

from collections.abc import Callable
from typing import Literal

from assay.conversations.questions.saved import SavedQuestions, question_name
from assay.core.people import TeamRole
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.insights.asking.job import ASK
from assay.insights.asking.results import ASKED
from assay.insights.calibration.job import CALIBRATE, CalibrateInput
from assay.insights.calibration.label_store import LabelStore
from assay.insights.calibration.labels import queue_labels
from assay.insights.diagnosis.job import DIAGNOSE, DiagnoseInput
from assay.insights.selection import Selection, parse_selection
from assay.insights.topics.job import TOPICS, TopicsInput
from assay.jobs.store import Job
from assay.report import filters
from assay.report.addresses import experiment_page, job_page, prompt_page, with_query
from assay.report.transcripts import anchor_of, annotations
from assay.runtime import Runtime
from assay.services import asking, drafts, experiments, jobs, kept_cases, labels, registry, review
from assay.services import topics as topic_service
from assay.services.jobs import plan_job
from assay.warehouse.answers import ANSWERS
from assay.web.forms import Action, Done, Form, Number

ACTIONS: dict[str, Action] = {}
_ANSWERS = {"yes": True, "no": False, "unsure": None}


def action(role: TeamRole) -> Callable[[Callable[..., Done]], Action]:
    return lambda function: ACTIONS.setdefault(function.__name__, Action(role, function))


def _to_estimate(plan: Job) -> Done:
    return Done(place=f"/{job_page(plan.run_id)}")


def _version(subject: str) -> PromptRef:
    if (ref := PromptRef.parse(subject)) is None:
        raise InputError("the form names no version")
    return ref


@action("reviewer")
def draw(runtime: Runtime, form: Form, subject: str | None = None, judge: str | None = None) -> Done:
    since, until = filters.days(form)
    labels.draw_queue(runtime, Selection(since=since, until=until, judge_version=judge), replacing=subject)
    return Done("The sample is drawn.", "label.html")


@action("reviewer")
def label(runtime: Runtime, form: Form, subject: str, sample: str, note: str = "") -> Done:
    asked = [*PRIMARY, *(name for name in form if name.startswith(ANSWERS))]
    if any(form.get(name) not in _ANSWERS for name in asked):
        raise InputError("answer both questions" if len(asked) == len(PRIMARY) else "answer every question")
    answers = {name: answer for name in asked if (answer := _ANSWERS[form[name]]) is not None}
    labels.give_label(runtime, sample, subject, answers, note=note)
    return Done(place=with_query("label.html", {"c": subject}) + "#answers")


@action("reviewer")
def note(runtime: Runtime, subject: str, sample: str, note: str = "", then: Literal["transcript", ""] = "") -> Done:
    labels.change_note(runtime, sample, subject, note)
    return Done(place=with_query("transcript.html", {"c": subject}) if then else "label.html")


@action("owner")
def calibrate(runtime: Runtime, subject: str) -> Done:
    queue = labels.queue_as_seen(runtime, subject)
    given = CalibrateInput(labels=queue_labels(runtime, queue.sample), judge_version=queue.judge_version)
    return _to_estimate(plan_job(runtime, CALIBRATE, given, "Measure the judge", None))


@action("reviewer")
def dispute(runtime: Runtime, subject: str, judge: str, key: str, note: str = "") -> Done:
    saved = labels.dispute_finding(runtime, judge, key, subject, note=note)
    return Done("Your dispute is saved.", f"#{anchor_of(saved)}")


@action("reviewer")
def missed(
    runtime: Runtime,
    judge: str,
    key: str,
    message: Number,
    dimension: str = "",
    quote: str = "",
    note: str = "",
    occurrence: Number | None = None,
) -> Done:
    saved = labels.add_missed_finding(runtime, judge, key, dimension, message, quote, note=note, occurrence=occurrence)
    return Done("Your finding is saved.", f"#{anchor_of(saved)}")


@action("reviewer")
def withdraw(runtime: Runtime, subject: str, key: str, message: Number, of_another: bool = False) -> Done:
    labels.withdraw_dispute(runtime, key, subject, of_another=of_another)
    return Done("It is withdrawn.", f"#message-{message}")


@action("reviewer")
def keep(runtime: Runtime, judge: str, key: str, finding: str = "") -> Done:
    verdict = labels.stored_verdict(runtime, judge, key)
    found = annotations(verdict, LabelStore(runtime).disputes(key))
    chosen = next((each.finding for each in found if each.id == finding), None)
    kept_cases.keep_as_test(runtime, verdict.conversation_id, finding=chosen, judge_version=verdict.judge_version)
    return Done("It is kept as a test.")


@action("reviewer")
def remove_test(runtime: Runtime, judge: str, key: str) -> Done:
    kept_cases.remove_test(runtime, labels.stored_verdict(runtime, judge, key).conversation_id)
    return Done("It is no longer a test.")


@action("owner")
def topics(runtime: Runtime, subject: str | None = None) -> Done:
    given = TopicsInput(selection=Selection(prompt_id=subject))
    return _to_estimate(plan_job(runtime, TOPICS, given, "Find topics", subject))


@action("reviewer")
def rename_topic(runtime: Runtime, topic: str, name: str) -> Done:
    return Done(f"It is now named {topic_service.rename_topic(runtime, topic, name).name}.")


@action("reviewer")
def merge_topics(runtime: Runtime, topic: str, into: str) -> Done:
    return Done(f"Merged into {topic_service.merge_topics(runtime, topic, into).name}.")


@action("owner")
def ask(
    runtime: Runtime,
    question: str,
    subject: str = "",
    prompt: str | None = None,
    since: str | None = None,
    other_judge: str | None = None,
) -> Done:
    if not subject and question.isascii() and len(question.split()) == 1:
        raise InputError("write a whole question, which can be answered with yes or no")
    chosen = parse_selection(since=since, prompt_id=prompt, judge_version=None if prompt else other_judge)
    given = asking.ask_input(runtime, [question.strip()], chosen)
    return _to_estimate(plan_job(runtime, ASK, given, "Ask a question", prompt))


@action("owner")
def save_question(runtime: Runtime, subject: Number, run: str, name: str) -> Done:
    asked = ASKED.get(runtime, run[:200])
    if asked is None or not 0 < subject <= len(asked.questions):
        raise InputError("that question's result has expired; ask it again")
    text, name = asked.questions[subject - 1].question, question_name(name)
    # Saving under a name that is taken would reword a colleague's metric.
    if any(each.name == name and each.current.question.text != text for each in SavedQuestions(runtime.items).all()):
        raise InputError(f"another question is saved as {name}; choose another name")
    asking.save_question(runtime, name, text, asked.selection.prompt_id)
    return Done("It is saved, and will be asked of each new conversation.", "/ask.html#saved")


@action("owner")
def retire_question(runtime: Runtime, subject: str) -> Done:
    asking.retire_question(runtime, subject)
    return Done("It is no longer asked. Its answers stay.", "#saved")


@action("owner")
def diagnose(runtime: Runtime, subject: str | None = None, since: str | None = None) -> Done:
    given = DiagnoseInput(selection=parse_selection(since=since, prompt_id=subject))
    return _to_estimate(plan_job(runtime, DIAGNOSE, given, f"Diagnose {subject or 'the conversations'}", subject))


@action("owner")
def improve(runtime: Runtime, subject: str, version: Number, material: drafts.Material = "turns") -> Done:
    base = PromptRef(subject, version)
    return _to_estimate(drafts.plan_improvement(runtime, base, whole=material == "conversations"))


@action("owner")
def test(
    runtime: Runtime, subject: Number, prompt: str, live: Number, material: drafts.Material, samples: Number
) -> Done:
    return _to_estimate(drafts.plan_test(runtime, PromptRef(prompt, subject), live or None, material, samples))


@action("owner")
def estimate_again(runtime: Runtime, subject: str) -> Done:
    return _to_estimate(jobs.plan_again(runtime, subject))


@action("owner")
def start_job(runtime: Runtime, subject: str, max_cost: float | None = None) -> Done:
    jobs.start_plan(runtime, subject, max_cost=max_cost)
    return Done()


@action("owner")
def cancel_job(runtime: Runtime, subject: str) -> Done:
    jobs.cancel_job(runtime, subject)
    return Done("It is cancelled.")


@action("owner")
def set_aside(runtime: Runtime, subject: str, reason: str) -> Done:
    review.set_aside(runtime, subject, reason)
    return Done("It is set aside. Its run keeps its result.")


@action("owner")
def edit(runtime: Runtime, form: Form, subject: str, reason: str) -> Done:
    saved = drafts.save_edit(runtime, _version(subject), form, reason)
    return Done(f"It is saved as version {saved.version}.", f"/{prompt_page(saved.id)}#version-{saved.version}")


@action("owner")
def promote(runtime: Runtime, subject: Number, prompt: str, live: Number, reason: str) -> Done:
    registry.promote_version(runtime, prompt, subject, reason, replacing=live)
    return Done(f"Version {subject} is live.")


@action("owner")
def rollback(runtime: Runtime, subject: Number, item: str, current: Number, reason: str) -> Done:
    return Done(f"Version {registry.roll_back(runtime, item, reason, to=subject, current=current).current} is live.")


@action("owner")
def approve(runtime: Runtime, subject: str, evidence: str, reason: str, anyway: bool = False) -> Done:
    approved = review.approve(runtime, subject, reason, evidence=evidence, anyway=anyway)
    return Done(f"Approved. Version {approved.version} is live.")


@action("owner")
def dismiss(runtime: Runtime, subject: str, evidence: str, reason: str) -> Done:
    review.dismiss(runtime, subject, reason, evidence=evidence)
    return Done("The draft is dismissed.")


@action("owner")
def experiment(
    runtime: Runtime,
    form: Form,
    subject: str,
    live: Number,
    name: str,
    goal: str,
    effect: str,
    harm: str,
    coverage: str,
) -> Done:
    candidate = {each: form.get(each, "").strip() for each in ("category", "intended_behaviour", "regression_risk")}
    if not all(candidate.values()):
        raise InputError("say what it should do better, and what it might make worse")
    sizes = {"effect_of_interest": f"{effect}%", "tolerable_harm": f"{harm} points", "coverage": f"{coverage}%"}
    design = {"id": "-".join(name.split()), **sizes}
    made = drafts.draft_experiment(runtime, _version(subject), live, goal=goal, candidate=candidate, design=design)
    return Done("It is planned, and serves nobody until you start it.", f"/{experiment_page(made.id)}")


@action("owner")
def start(runtime: Runtime, experiment: str, seen: Number, subject: str | None = None, anyway: bool = False) -> Done:
    changed = experiments.start_experiment(runtime, experiment, cohort=subject, seen=seen, anyway=anyway)
    return Done(changed.state_in_words(subject))


@action("owner")
def ramp(runtime: Runtime, experiment: str, seen: Number, coverage: str) -> Done:
    ramped = experiments.ramp_experiment(runtime, experiment, f"{coverage}%", seen=seen)
    return Done(f"It now covers {ramped.coverage * 100:g}% of users.")


@action("owner")
def pause(runtime: Runtime, experiment: str, seen: Number, subject: str | None = None, reason: str = "") -> Done:
    changed = experiments.pause_experiment(runtime, experiment, cohort=subject, reason=reason, seen=seen)
    return Done(changed.state_in_words(subject))


@action("owner")
def decide(runtime: Runtime, experiment: str, seen: Number, subject: str, decision: str, reason: str = "") -> Done:
    experiments.decide_experiment(runtime, experiment, subject, decision, seen=seen, reason=reason)
    return Done(f"Your decision on {subject} is recorded.")


@action("owner")
def close(runtime: Runtime, experiment: str, seen: Number, reason: str = "") -> Done:
    experiments.close_experiment(runtime, experiment, reason=reason, seen=seen)
    return Done(f"{experiment} is closed.")
