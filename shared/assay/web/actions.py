"""What each form does: read its fields, call the service that the command line calls, and say what happened."""

from assay.conversations.judging.models import Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.insights.calibration.job import CALIBRATE, CalibrateInput
from assay.insights.calibration.label_store import LabelStore
from assay.insights.calibration.labels import queue_labels
from assay.insights.selection import Selection
from assay.report import filters
from assay.report.addresses import job_page, with_query
from assay.report.transcripts import anchor_of, annotations
from assay.runtime import Runtime
from assay.services import attention, experiments, kept_cases, labels, registry, review, topics
from assay.services.jobs import plan_job
from assay.warehouse.answers import ANSWERS
from assay.web.forms import Action, Done, Form, signed_reason
from assay.web.prompt_actions import PROMPT_ACTIONS

_ANSWERS = {"yes": True, "no": False, "unsure": None}


def _draw(runtime: Runtime, form: Form) -> Done:
    since, until = filters.days(form.fields)
    selection = Selection(since=since, until=until, judge_version=form.text("judge") or None)
    labels.draw_queue(runtime, selection, replacing=form.text("subject") or None)
    return Done("The sample is drawn.", "label.html")


def _label(runtime: Runtime, form: Form) -> Done:
    asked = [*PRIMARY, *(name for name in form.fields if name.startswith(ANSWERS))]
    if any(form.text(name) not in _ANSWERS for name in asked):
        raise InputError("answer both questions" if len(asked) == len(PRIMARY) else "answer every question")
    answers = {name: answer for name in asked if (answer := _ANSWERS[form.text(name)]) is not None}
    key = form.required("subject")
    labels.give_label(runtime, form.text("sample"), key, answers, note=form.text("note"))
    return Done("", with_query("label.html", {"c": key}) + "#answers")


def _note(runtime: Runtime, form: Form) -> Done:
    labels.change_note(runtime, form.text("sample"), form.required("subject"), form.text("note"))
    transcript = with_query("transcript.html", {"c": form.text("subject")})
    return Done("", transcript if form.text("then") == "transcript" else "label.html")


def _calibrate(runtime: Runtime, form: Form) -> Done:
    state = labels.show_queue(runtime)
    if state is None or state.queue.sample != form.text("subject"):
        raise InputError("a new sample has been drawn since you opened this page")
    given = CalibrateInput(labels=queue_labels(runtime, state.queue.sample), judge_version=state.judge.version)
    return Done("", job_page(plan_job(runtime, CALIBRATE, given, "Measure the judge", None).run_id))


def _dispute(runtime: Runtime, form: Form) -> Done:
    place = (form.text("judge"), form.text("c"), form.text("subject"))
    dispute = labels.dispute_finding(runtime, *place, note=form.text("note"))
    return Done("Your dispute is saved.", f"#{anchor_of(dispute)}")


def _missed(runtime: Runtime, form: Form) -> Done:
    place = (form.text("judge"), form.text("c"), form.text("dimension"), form.number("message"), form.text("quote"))
    occurrence = form.number("occurrence") if form.text("occurrence").isdecimal() else None
    dispute = labels.add_missed_finding(runtime, *place, note=form.text("note"), occurrence=occurrence)
    return Done("Your finding is saved.", f"#{anchor_of(dispute)}")


def _withdraw(runtime: Runtime, form: Form) -> Done:
    labels.withdraw_dispute(runtime, form.required("c"), form.text("subject"), of_another=bool(form.text("of_another")))
    return Done("It is withdrawn.", f"#message-{form.number('message')}")


def _verdict(runtime: Runtime, form: Form) -> Verdict:
    verdict = VerdictStore(runtime.items).row(form.required("judge"), form.required("c"))
    if verdict is None:
        raise InputError("that conversation has been erased or has expired")
    return verdict


def _keep(runtime: Runtime, form: Form) -> Done:
    verdict = _verdict(runtime, form)
    found = annotations(verdict, LabelStore(runtime).disputes(form.text("c")))
    finding = next((each.finding for each in found if each.id == form.text("finding")), None)
    kept_cases.keep_as_test(runtime, verdict.conversation_id, finding=finding, judge_version=verdict.judge_version)
    return Done("It is kept as a test.")


def _remove_test(runtime: Runtime, form: Form) -> Done:
    kept_cases.remove_test(runtime, _verdict(runtime, form).conversation_id)
    return Done("It is no longer a test.")


def _set_aside(runtime: Runtime, form: Form) -> Done:
    attention.set_aside(runtime, form.required("subject"), signed_reason(runtime, form))
    return Done("It is set aside. Its run keeps its result.")


def _approve(runtime: Runtime, form: Form) -> Done:
    signed = signed_reason(runtime, form)
    approved = review.approve(
        runtime, form.required("subject"), signed, evidence=form.required("evidence"), anyway=bool(form.text("anyway"))
    )
    return Done(f"Approved. Version {approved.version} is live.")


def _dismiss(runtime: Runtime, form: Form) -> Done:
    signed = signed_reason(runtime, form)
    review.dismiss(runtime, form.required("subject"), signed, evidence=form.required("evidence"))
    return Done("The draft is dismissed.")


def _roll_back(runtime: Runtime, form: Form) -> Done:
    signed, item = signed_reason(runtime, form), form.required("item")
    entry = registry.roll_back(runtime, item, signed, to=form.number("subject"), current=form.number("current"))
    return Done(f"Version {entry.current} is live.")


def _start(runtime: Runtime, form: Form) -> Done:
    name, cohort, seen = form.required("experiment"), form.text("subject") or None, form.number("seen")
    experiments.start_experiment(runtime, name, cohort=cohort, seen=seen, anyway=bool(form.text("anyway")))
    return Done(experiments.state_in_words(runtime, name, cohort))


def _pause(runtime: Runtime, form: Form) -> Done:
    name, cohort, seen = form.required("experiment"), form.text("subject") or None, form.number("seen")
    experiments.pause_experiment(runtime, name, cohort=cohort, reason=form.text("reason"), seen=seen)
    return Done(experiments.state_in_words(runtime, name, cohort))


def _decide(runtime: Runtime, form: Form) -> Done:
    name, candidate, decision = form.required("experiment"), form.required("subject"), form.required("decision")
    experiments.decide_experiment(
        runtime, name, candidate, decision, seen=form.number("seen"), reason=form.text("reason")
    )
    return Done(f"Your decision on {candidate} is recorded.")


def _rename_topic(runtime: Runtime, form: Form) -> Done:
    return Done(f"It is now named {topics.rename_topic(runtime, form.required('topic'), form.required('name')).name}.")


def _merge_topics(runtime: Runtime, form: Form) -> Done:
    return Done(f"Merged into {topics.merge_topics(runtime, form.required('topic'), form.required('into')).name}.")


ACTIONS: dict[str, Action] = {
    **PROMPT_ACTIONS,
    "draw": Action("reviewer", _draw),
    "label": Action("reviewer", _label),
    "note": Action("reviewer", _note),
    "calibrate": Action("owner", _calibrate),
    "dispute": Action("reviewer", _dispute),
    "missed": Action("reviewer", _missed),
    "withdraw": Action("reviewer", _withdraw),
    "keep": Action("reviewer", _keep),
    "remove_test": Action("reviewer", _remove_test),
    "set_aside": Action("owner", _set_aside),
    "approve": Action("owner", _approve),
    "dismiss": Action("owner", _dismiss),
    "rollback": Action("owner", _roll_back),
    "start": Action("owner", _start),
    "pause": Action("owner", _pause),
    "decide": Action("owner", _decide),
    "rename_topic": Action("reviewer", _rename_topic),
    "merge_topics": Action("reviewer", _merge_topics),
}
