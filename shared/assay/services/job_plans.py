"""A job that is priced first, and started once somebody has seen the price. The plan and the job share one id."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from assay.errors import InputError
from assay.files.documents import validate
from assay.jobs.kinds import Input, JobKind
from assay.jobs.store import Job, add_job, load_job, new_job
from assay.llm.prices import Spend
from assay.records import Record, new_run_id, now
from assay.runtime import Runtime
from assay.services.job_hosting import launch
from assay.services.job_kinds import kind_named
from assay.services.jobs import estimate_job
from assay.services.people import acting
from assay.storage.ports import Items, Partition

PRICE_HOLDS_FOR = timedelta(hours=1)
"""Conversations keep arriving, so an older estimate may be too low."""


class JobPlan(Record):
    run_id: str
    kind: str
    input: dict[str, Any]
    estimate: Spend
    title: str
    """Assay's own words and ids, and no user's."""
    prompt_id: str | None = None
    made: datetime = Field(default_factory=now)
    started: bool = False

    @property
    def is_outdated(self) -> bool:
        return now() - self.made > PRICE_HOLDS_FOR


_PLANS = Partition("job-plans", JobPlan)


def plan_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input, title: str, prompt_id: str | None) -> JobPlan:
    """It calls no model. Input that the job would refuse is refused here."""
    acting(runtime, "owner")
    plan = JobPlan(
        run_id=new_run_id(kind.name),
        kind=kind.name,
        input=given.model_dump(mode="json", exclude_defaults=True),
        estimate=estimate_job(runtime, kind, given),
        title=title,
        prompt_id=prompt_id or None,
    )
    _PLANS.add(runtime.items, plan.run_id, plan, expires=_expiry(runtime))
    return plan


def plan_again(runtime: Runtime, run_id: str) -> JobPlan:
    """The same work at today's price, which leaves out the replies that are stored."""
    earlier = _plan(runtime.items, run_id)
    kind = kind_named(earlier.kind)
    return plan_job(runtime, kind, kind.input.model_validate(earlier.input), earlier.title, earlier.prompt_id)


def start_plan(runtime: Runtime, run_id: str, *, max_cost: str | float | None = None) -> Job:
    """Returns at once. Of two people who start one plan, the second is refused."""
    by, plan = acting(runtime, "owner"), _plan(runtime.items, run_id)
    kind = kind_named(plan.kind)
    given = validate(kind.input, plan.input | {"max_cost": max_cost}, "the spending limit")
    job = new_job(runtime, plan.kind, run_id, given, owner=by, estimate=plan.estimate)

    def take(stored: JobPlan | None) -> JobPlan:
        if stored is None or stored.started:
            raise InputError("this job has been started already")
        if stored.is_outdated:
            raise InputError("this estimate is over an hour old; estimate it again")
        return stored.model_copy(update={"started": True})

    _PLANS.update(runtime.items, run_id, take, _expiry(runtime))
    launch(runtime, add_job(runtime, job))
    return load_job(runtime.items, run_id)


def find_plan(items: Items, run_id: str) -> JobPlan | None:
    return _PLANS.get(items, run_id)


def _plan(items: Items, run_id: str) -> JobPlan:
    if (plan := find_plan(items, run_id)) is None:
        raise InputError("that estimate has expired; ask for the job again")
    return plan


def _expiry(runtime: Runtime) -> datetime:
    return now() + timedelta(days=runtime.settings.conversations.retention_days)
