"""The list of jobs, and one page for any job: its estimate, then its progress, then what came of it."""

from itertools import islice
from typing import Any

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.insights.asking.job import Questions
from assay.insights.asking.results import ASKED, Asked, Match
from assay.insights.improvement.results import Improvement
from assay.insights.inputs import get_input
from assay.jobs.store import Job, is_running
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.report.addresses import run_page
from assay.report.diffs import differences
from assay.report.prompts import prompt_entries
from assay.report.site import Page, Site
from assay.report.views.asking import answers
from assay.report.views.improvement import improvement
from assay.services import asking, jobs
from assay.services.job_plans import JobPlan, find_plan

_LISTED, _ASKED, _MATCHES = 50, 10, 20
_TITLES = {
    "factory": "Run the factory",
    "test": "Test prompts on their cases",
    "diagnose": "Diagnose complaints",
    "topics": "Find topics",
    "ask": "Ask a question",
    "revalidate": "Replay logged conversations",
    "calibrate": "Measure the judge",
    "improve": "Improve a prompt",
}
_SECTIONS = {"factory": "factory.html", "topics": "topics.html"}


def jobs_page(site: Site) -> Page:
    listed = jobs.list_jobs(site.runtime, _LISTED)
    rows = in_order(lambda job: (job, _title(job, _plan_of(site, job))), listed, site.workers)
    return Page("jobs", {"rows": rows})


def running_jobs(site: Site, prompt_id: str) -> list[tuple[Job, str]]:
    plans = [(job, _plan_of(site, job)) for job in filter(is_running, jobs.list_jobs(site.runtime, 0))]
    return [(job, plan.title) for job, plan in plans if plan and plan.prompt_id == prompt_id]


def job_page(site: Site) -> Page | None:
    runtime, run_id = site.runtime, site.query.get("id", "")[:200]
    try:
        report = jobs.show_job(runtime, run_id) if run_id else None
    except InputError:  # It has not been started.
        report = None
    plan = _plan_of(site, report.job) if report else find_plan(runtime.items, run_id)
    entry = Registry(runtime).find(plan.prompt_id or "") if plan else None
    values: dict[str, Any] = {"plan": plan, "report": report, "prompt_id": entry and entry.id}
    if report is None:
        if plan is None:
            return None
        asked = get_input(runtime.blobs, plan.input["questions"], Questions).asked if plan.kind == "ask" else []
        values |= {"title": plan.title, "usual_limit": runtime.settings.max_cost}
        return Page("job", values | {"questions": [each.question.text for each in asked]})
    job = report.job
    result = jobs.job_result(runtime, job)
    known = entry.evidence.items() if entry else ()
    draft, evidence = next(
        ((n, each) for n, all_ in known for each in all_.values() if each.source == run_id), (0, None)
    )
    values |= {"title": _title(job, plan), "result": result, "draft": draft, "evidence": evidence, "result_page": None}
    if isinstance(result, Asked):
        values |= {"view": answers(result, with_matches=False), "matches": _matches(site, result)}
    elif isinstance(result, Improvement):
        changes = differences({"What it changes": result.before.text}, {"What it changes": result.after.text})
        values |= {"view": improvement(result, on_page=True), "changes": changes}
    elif result is not None:
        values["result_page"] = _SECTIONS.get(job.kind) or run_page(run_id)
    return Page("job", values)


def ask_page(site: Site) -> Page:
    saved = asking.list_questions(site.runtime)
    prompts, other_judge = {each.id: each.id for each in prompt_entries(site)}, ""
    if len(site.scopes) > 1:  # One run reads the conversations of one standard, so "All" would be refused.
        prompts = {each.prompt_id: each.prompt_id for each in site.scopes if each.prompt_id} | prompts
        if other_judge := next((each.judge.version for each in site.scopes if not each.prompt_id), ""):
            prompts[""] = "Other conversations"
    elif prompts:
        prompts = {"": "All"} | prompts
    values = {
        "prompts": prompts,
        "other_judge": other_judge,
        "saved": sorted(saved, key=lambda each: each.retired),
        "asked": list(islice(ASKED.all(site.runtime), _ASKED)),
    }
    return Page("ask", values, {"the list of saved questions": [(each.metric, each.retired) for each in saved]})


def _plan_of(site: Site, job: Job) -> JobPlan | None:
    """A job from the command line has none."""
    return find_plan(site.runtime.items, job.resumes or job.run_id)


def _title(job: Job, plan: JobPlan | None) -> str:
    return plan.title if plan else _TITLES.get(job.kind, job.kind)


def _matches(site: Site, result: Asked) -> list[list[tuple[str, Match, str | None]]]:
    """For each question, its first matches, each with the person's goal and the version of the judge that gave it."""
    store = VerdictStore(site.runtime.items)
    judges = [each.judge.version for each in site.scopes]

    def with_goal(match: Match) -> tuple[str, Match, str | None]:
        verdict = next(filter(None, (store.get(each, match.conversation_id) for each in judges)), None)
        goal, judge_version = (verdict.goal, verdict.judge_version) if verdict else (None, None)
        return goal or match.conversation_id, match, judge_version

    most = None if site.full else _MATCHES
    return [in_order(with_goal, each.matches[:most], site.workers) for each in result.questions]
