"""The forms that take a prompt from a complaint to a fix. One that names a job only prices it; `start_job` spends."""

from typing import cast, get_args

from assay.conversations.questions.saved import question_name
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.insights.asking.job import ASK
from assay.insights.asking.results import ASKED
from assay.insights.diagnosis.job import DIAGNOSE, DiagnoseInput
from assay.insights.selection import Selection, parse_selection
from assay.insights.topics.job import TOPICS, TopicsInput
from assay.jobs.store import Job
from assay.report.addresses import experiment_page, job_page, prompt_page
from assay.runtime import Runtime
from assay.services import asking, drafts, experiments, jobs, registry
from assay.services.jobs import plan_job
from assay.web.forms import Action, Done, Form, signed_reason


def _to_estimate(plan: Job) -> Done:
    return Done("", f"/{job_page(plan.run_id)}")


def _selection(form: Form, prompt_id: str) -> Selection:
    return parse_selection(since=form.text("since") or None, prompt_id=prompt_id or None)


def _version(form: Form) -> PromptRef:
    if (ref := PromptRef.parse(form.text("subject"))) is None:
        raise InputError("the form names no version")
    return ref


def _material(form: Form) -> drafts.Material:
    if form.text("material") not in get_args(drafts.Material):
        raise InputError("choose what to test it on")
    return cast(drafts.Material, form.text("material"))


def _diagnose(runtime: Runtime, form: Form) -> Done:
    prompt_id = form.text("subject")
    title = f"Diagnose {prompt_id or 'the conversations'}"
    return _to_estimate(
        plan_job(runtime, DIAGNOSE, DiagnoseInput(selection=_selection(form, prompt_id)), title, prompt_id)
    )


def _topics(runtime: Runtime, form: Form) -> Done:
    prompt_id = form.text("subject")
    given = TopicsInput(selection=_selection(form, prompt_id))
    return _to_estimate(plan_job(runtime, TOPICS, given, "Find topics", prompt_id))


def _ask(runtime: Runtime, form: Form) -> Done:
    question, prompt_id = form.required("question").strip(), form.text("prompt")
    if not form.text("subject") and question.isascii() and len(question.split()) == 1:
        raise InputError("write a whole question, which can be answered with yes or no")
    chosen = _selection(form, prompt_id)
    if not prompt_id:
        chosen.judge_version = form.text("other_judge") or None
    given = asking.ask_input(runtime, [question], chosen)
    return _to_estimate(plan_job(runtime, ASK, given, "Ask a question", prompt_id))


def _improve(runtime: Runtime, form: Form) -> Done:
    base = PromptRef(form.required("subject"), form.number("version"))
    return _to_estimate(drafts.plan_improvement(runtime, base, whole=form.text("material") == "conversations"))


def _test(runtime: Runtime, form: Form) -> Done:
    draft, live = PromptRef(form.required("prompt"), form.number("subject")), form.number("live") or None
    return _to_estimate(drafts.plan_test(runtime, draft, live, _material(form), form.number("samples")))


def _estimate_again(runtime: Runtime, form: Form) -> Done:
    return _to_estimate(jobs.plan_again(runtime, form.required("subject")))


def _start_job(runtime: Runtime, form: Form) -> Done:
    jobs.start_plan(runtime, form.required("subject"), max_cost=form.text("max_cost").strip() or None)
    return Done("")


def _cancel_job(runtime: Runtime, form: Form) -> Done:
    jobs.cancel_job(runtime, form.required("subject"), by=None)
    return Done("It is cancelled.")


def _save_question(runtime: Runtime, form: Form) -> Done:
    asked, place = ASKED.get(runtime, form.required("run")[:200]), form.number("subject")
    if asked is None or not 0 < place <= len(asked.questions):
        raise InputError("that question's result has expired; ask it again")
    text, name = asked.questions[place - 1].question, question_name(form.required("name"))
    # Saving under a name that is taken would reword a colleague's metric.
    if any(each.name == name and each.current.question.text != text for each in asking.list_questions(runtime)):
        raise InputError(f"another question is saved as {name}; choose another name")
    asking.save_question(runtime, name, text, asked.selection.prompt_id, by=None)
    return Done("It is saved, and will be asked of each new conversation.", "/ask.html#saved")


def _retire_question(runtime: Runtime, form: Form) -> Done:
    asking.retire_question(runtime, form.required("subject"))
    return Done("It is no longer asked. Its answers stay.", "#saved")


def _edit(runtime: Runtime, form: Form) -> Done:
    typed = {name: form.text(name) for name in form.fields}
    saved = drafts.save_edit(runtime, _version(form), typed, signed_reason(runtime, form))
    return Done(f"It is saved as version {saved.version}.", f"/{prompt_page(saved.id)}#version-{saved.version}")


def _promote(runtime: Runtime, form: Form) -> Done:
    prompt_id, number = form.required("prompt"), form.number("subject")
    registry.promote_version(runtime, prompt_id, number, signed_reason(runtime, form), replacing=form.number("live"))
    return Done(f"Version {number} is live.")


def _experiment(runtime: Runtime, form: Form) -> Done:
    candidate = {name: form.text(name).strip() for name in ("category", "intended_behaviour", "regression_risk")}
    if not all(candidate.values()):
        raise InputError("say what it should do better, and what it might make worse")
    design = {
        "id": "-".join(form.required("name").split()),
        "effect_of_interest": f"{form.required('effect')}%",
        "tolerable_harm": f"{form.required('harm')} points",
        "coverage": f"{form.required('coverage')}%",
    }
    made = drafts.draft_experiment(
        runtime, _version(form), form.number("live"), goal=form.required("goal"), candidate=candidate, design=design
    )
    return Done("It is planned, and serves nobody until you start it.", f"/{experiment_page(made.id)}")


def _ramp(runtime: Runtime, form: Form) -> Done:
    share = f"{form.required('coverage')}%"
    ramped = experiments.ramp_experiment(runtime, form.required("experiment"), share, seen=form.number("seen"))
    return Done(f"It now covers {(ramped.coverage or 0) * 100:g}% of users.")


def _close(runtime: Runtime, form: Form) -> Done:
    name = form.required("experiment")
    experiments.close_experiment(runtime, name, reason=form.text("reason"), seen=form.number("seen"))
    return Done(f"{name} is closed.")


PROMPT_ACTIONS = {
    "diagnose": Action("owner", _diagnose),
    "topics": Action("owner", _topics),
    "ask": Action("owner", _ask),
    "improve": Action("owner", _improve),
    "test": Action("owner", _test),
    "estimate_again": Action("owner", _estimate_again),
    "start_job": Action("owner", _start_job),
    "cancel_job": Action("owner", _cancel_job),
    "save_question": Action("owner", _save_question),
    "retire_question": Action("owner", _retire_question),
    "edit": Action("owner", _edit),
    "promote": Action("owner", _promote),
    "experiment": Action("owner", _experiment),
    "ramp": Action("owner", _ramp),
    "close": Action("owner", _close),
}
