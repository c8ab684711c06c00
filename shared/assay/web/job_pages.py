"""The list of jobs, and one page for any job: its estimate, then its progress, then what came of it."""

from itertools import islice
from typing import Any

from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.questions.saved import SavedQuestions
from assay.errors import InputError
from assay.insights.asking.job import Questions
from assay.insights.asking.results import ASKED, Asked, Match
from assay.insights.improvement.results import Improvement
from assay.jobs.inputs import get_input
from assay.jobs.store import Job
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.report.addresses import run_page
from assay.report.prompts import prompt_entries
from assay.report.site import Page, Site
from assay.report.views.asking import answers
from assay.report.views.improvement import improvement
from assay.services import jobs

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
    "conversations": "Judge conversations",
    "export": "Export whole conversations",
}
_SECTIONS = {"factory": "factory.html", "topics": "topics.html"}


def jobs_page(site: Site) -> Page:
    return Page("jobs", {"rows": [(job, _title(job)) for job in jobs.list_jobs(site.runtime, _LISTED)]})


def job_page(site: Site) -> Page | None:
    runtime, run_id = site.runtime, site.query.get("id", "")
    try:
        report = jobs.show_job(runtime, run_id)
    except InputError:
        return None
    job = report.job
    entry = Registry(runtime).find(job.prompt_id or "")
    values: dict[str, Any] = {"job": job, "title": _title(job), "report": report, "prompt_id": entry and entry.id}
    if job.status == "planned":
        asked = get_input(runtime.blobs, job.input["questions"], Questions).asked if job.kind == "ask" else []
        values |= {"outdated": jobs.is_outdated(job), "usual_limit": runtime.settings.max_cost}
        return Page("job", values | {"questions": [each.question.text for each in asked]})
    result = jobs.job_result(runtime, job)
    known = [(number, each) for number, kinds in (entry.evidence if entry else {}).items() for each in kinds.values()]
    draft, evidence = next((pair for pair in known if pair[1].source == run_id), (0, None))
    values |= {"result": result, "draft": draft, "evidence": evidence, "result_page": None}
    if isinstance(result, Asked):
        values |= {"view": answers(result, with_matches=False), "matches": _matches(site, result)}
    elif isinstance(result, Improvement):
        values["view"] = improvement(result, on_page=True)
    elif result is not None:
        values["result_page"] = _SECTIONS.get(job.kind) or run_page(run_id)
    return Page("job", values)


def ask_page(site: Site) -> Page:
    saved = SavedQuestions(site.runtime.items).all()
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


def _title(job: Job) -> str:
    return job.title or _TITLES[job.kind]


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
