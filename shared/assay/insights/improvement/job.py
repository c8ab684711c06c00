"""An improvement from start to end: split the cases, search on one side, and measure once on the other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from assay.core.prompts import Prompt
from assay.errors import AssayError, InputError
from assay.evaluation.results import SampleResult
from assay.evaluation.simulation.tools import ToolProvider
from assay.factory.access import ModelAccess
from assay.factory.authoring.guards import Guards
from assay.factory.authoring.proposer import MOST_EDITS, propose, request
from assay.factory.gate.facts import changed_facts
from assay.factory.versions import Versions, version_of
from assay.files.text import plural
from assay.insights.improvement.briefing import briefing
from assay.insights.improvement.measurement import measure
from assay.insights.improvement.results import IMPROVEMENTS, Improvement
from assay.insights.improvement.search import FAILURES_SHOWN, Results, Search
from assay.insights.improvement.study import ImproveInput, Study, set_up
from assay.insights.revalidation.whole_cases import person_request
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job
from assay.jobs.tasks import Cancelled, job_session
from assay.llm import prices
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import BudgetSpent
from assay.llm.gateway import Session
from assay.records import now
from assay.registry.models import Evidence, Signed
from assay.runtime import Runtime

_SAFETY = 1.5
"""On the sealed set's likely cost: the finalist may be longer, and so may its replies."""
_LIKELY_SHARE = 0.5
"""Of the search's cases, how many an edit runs before it is dropped or kept."""
_FAILURE_TOKENS, _EDITS_TOKENS = 400, 1500
_ERRORS_ALLOWED = 0.1


def improve(
    runtime: Runtime, given: ImproveInput, job: Job, session: Session, own_tools: ToolProvider | None = None
) -> str:
    if given.whole:
        list(calls(runtime, given))  # It refuses too few cases before the author is paid to describe their people.
    study = replace(set_up(runtime, given, job, session), own_tools=own_tools)
    if result := study.stored("result"):
        result.notes.append(f"This is the result of {result.run_id}. A sealed set is used once, so nothing ran again.")
    else:
        result = study.stored("finalist") or _search(study, job, session)
        if result.conclusion != "unchanged":
            result = study.store("finalist", result)
            result = study.store("result", _measured(study, job, session, result))
    result.run_id, result.created = job.run_id, now()
    if result.conclusion == "better":
        _deliver(study, result, job)
    return IMPROVEMENTS.save(runtime, result, study.folder).summary


def calls(runtime: Runtime, given: ImproveInput) -> Iterator[Request | PlannedCall]:
    """A guess, since nobody knows how soon an edit will be dropped."""
    study, gateway = set_up(runtime, given), runtime.gateway
    if study.stored("result"):
        return
    split = study.split
    if not study.stored("finalist"):
        yield from map(person_request, study.logged if given.whole else [])
        yield from study.grid([study.start], split.search).calls(gateway)
        asking = request(ModelAccess(gateway.session("estimate")), briefing(study, study.start, [], []))
        size = prices.tokens(asking.system + asking.user) + FAILURES_SHOWN * _FAILURE_TOKENS
        yield from [PlannedCall(role="author", input_tokens=size, output_tokens=_EDITS_TOKENS)] * given.rounds
        some = split.search[: round(len(split.search) * _LIKELY_SHARE)]
        yield from list(study.grid([study.start], some, sealed=True).calls(gateway)) * (given.rounds * MOST_EDITS)
    yield from _sealed_calls(study)


def _search(study: Study, job: Job, session: Session) -> Improvement:
    runtime, start, policy, split = study.runtime, study.start, study.policy, study.split
    _left_for_search(study, job, [])
    study.memory.note_search(split)
    [baseline] = _run(study, job, session, [start], split.search)
    _refuse_errors(baseline.values(), len(baseline) / 2)
    # The search has a lower cap on the same account, so whatever it does, the rest is there for the sealed set.
    left = _left_for_search(study, job, list(baseline.values()))
    searching = job_session(runtime, job.model_copy(update={"max_cost": left}))
    searching.deadline = session.deadline
    access = ModelAccess(searching, sample=study.given.seed)

    def keeps_facts(edited: Prompt) -> None:
        if changed := changed_facts(ModelAccess(searching), start.text, edited.text, policy, study.replies):
            raise ValueError(f'it changes a fact: "{changed[0].live}" becomes "{changed[0].draft}"')

    known = [study.spec.task(), [check.value for check in study.spec.checks], start.output_schema]
    search = Search(
        best=start,
        results=baseline,
        run=lambda prompt, cases: _run(study, job, searching, [prompt], cases)[0],
        propose=lambda *state: propose(access, briefing(study, *state)),
        guard=Guards(start=start, cases={at: study.cases[at] for at in split.search}, policy=policy, known=known).check,
        last_guard=keeps_facts,
        seed=study.given.seed,
    )
    notes = list(study.notes)
    try:
        search.run_rounds(study.given.rounds)
    except BudgetSpent as spent:
        if isinstance(spent, Cancelled):
            raise
        if search.lead <= 0:
            raise BudgetSpent(
                "--max-cost ended the search before an edit had helped, since part of it is kept for the sealed set. "
                "The same command continues from here"
            ) from None
        notes.append("--max-cost ended the search early.")
    finally:
        session.ledger.count(searching.spent)
    return Improvement(
        run_id=job.run_id,
        id=study.spec.id,
        model=study.model,
        conclusion="inconclusive" if search.lead > 0 else "unchanged",
        summary=f"No better prompt: {_why_none(search, baseline)}. The sealed set is still unused.",
        searched=len(split.search),
        attempts=search.attempts,
        before=start,
        after=search.best,
        notes=notes,
    )


def _why_none(search: Search, baseline: Results) -> str:
    if not any(each.failed() for each in baseline.values()):
        return f"this one fails none of the search's {plural(len(baseline), 'case')}"
    return f"of {plural(len(search.attempts), 'edit')}, none helped" if search.attempts else "the author saw no remedy"


def _measured(study: Study, job: Job, session: Session, finalist: Improvement) -> Improvement:
    split = study.split
    look = study.memory.open(split, study.name)
    before, after = _run(study, job, session, [study.start, finalist.after], split.sealed, sealed=True)
    for results in (before, after):
        _refuse_errors((each for each in results.values() if each.retry), len(results) * _ERRORS_ALLOWED)
    found = measure(study.cases, split.groups, before, after, look)
    return finalist.model_copy(update={**dict(found), "run_id": job.run_id})


def _deliver(study: Study, result: Improvement, job: Job) -> None:
    """A better prompt as a spec and, if it came from the registry, as a version with its evidence. None goes live."""
    spec, given = study.spec, study.given
    words = study.recipe.reworded(result.after)
    own = {name: getattr(words, name) for name in ("system", "messages", "template", "tools")}
    result.spec = spec.model_copy(update=own | {"model": given.model or spec.model})
    versions = Versions(study.runtime)
    evidence = Evidence(kind="improvement", source=job.run_id, passed=True, summary=result.summary)
    if given.version is None:
        versions.registry.record(version_of(study.runtime.settings, result.spec, words), evidence)
        return
    base, after = versions.of(spec.id, given.version).version, result.after
    prompt = replace(base.prompt, system=after.system, messages=after.messages, template=after.template)
    prompt = replace(prompt, tools=after.tools, model=given.model or prompt.model)
    signed = Signed(by=job.owner or "assay improve", why=f"An improvement of version {given.version}")
    result.base_version = given.version
    result.version = versions.registry.add(base.model_copy(update={"prompt": prompt}), signed)
    versions.registry.attach(spec.id, result.version, evidence)


def _run(
    study: Study, job: Job, session: Session, prompts: list[Prompt], cases: Sequence[int], *, sealed: bool = False
) -> list[Results]:
    """For each prompt, in the order of `cases`."""
    ran = study.grid(prompts, cases, sealed=sealed).run(session, job.concurrency, "sealed" if sealed else 0)
    results = {(each.target, each.case): each for each in ran}
    return [{case: results[target, case] for case in cases} for target in range(len(prompts))]


def _refuse_errors(results: Iterable[SampleResult], allowed: float) -> None:
    errors = [each for each in results if each.status == "error"]
    if len(errors) > allowed:
        raise AssayError(f"{plural(len(errors), 'case')} met an error, such as {errors[0].reasons[0]}")


def _sealed_calls(study: Study) -> list[Request | PlannedCall]:
    finalist = study.stored("finalist")
    prompts = [study.start, finalist.after if finalist else study.start]
    return list(study.grid(prompts, study.split.sealed, sealed=True).calls(study.runtime.gateway))


def _left_for_search(study: Study, job: Job, seen: list[SampleResult]) -> float | None:
    """The cap, less what the sealed set may cost if its replies are like those `seen` so far."""
    if job.max_cost is None:
        return None
    planned, estimate = _sealed_calls(study), study.runtime.gateway.estimate
    runner = estimate((each for each in planned if each.role == "runner"), output_tokens=1).cost_usd or 0
    if seen:
        runner = max(runner, 2 * len(study.split.sealed) * fmean(each.cost_usd or 0 for each in seen))
    kept = (runner + (estimate(each for each in planned if each.role != "runner").cost_usd or 0)) * _SAFETY
    if kept > job.max_cost:
        raise InputError(
            f"--max-cost {prices.dollars(job.max_cost)} leaves nothing for a search, since the sealed set alone may "
            f"take {prices.dollars(kept)}; --dry-run estimates the whole run"
        )
    return job.max_cost - kept


def _check_cap(runtime: Runtime, given: ImproveInput, job: Job) -> None:
    if job.max_cost is not None and not (study := set_up(runtime, given)).stored("finalist"):
        _left_for_search(study, job, [])


IMPROVE = JobKind(
    name="improve",
    input=ImproveInput,
    work=improve,
    calls=calls,
    check_cap=_check_cap,
    result=IMPROVEMENTS.get,
    roles=("author", "runner", "judge", "user"),
    queries=True,
)
