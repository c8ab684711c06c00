"""Search for a better prompt, and write the result as a spec."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.checks import allow_code
from assay.evaluation.simulation.own_tools import own_tools
from assay.factory.specs.models import RecipeSpec
from assay.factory.specs.writing import fields_of, spec_files, write_files
from assay.factory.versions import Versions
from assay.files.documents import validate
from assay.insights.improvement import job
from assay.insights.improvement.results import Improvement
from assay.insights.improvement.study import ImproveInput, load_spec, store_spec
from assay.insights.revalidation.choosing import is_logged
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job
from assay.llm.gateway import Session
from assay.runtime import Runtime
from assay.services.registry import read_one_spec

_USERS_WORDS = "# These cases hold users' words, and `assay conversations forget` does not reach this file.\n"


def input_for_version(runtime: Runtime, label: str, **options: Any) -> ImproveInput:
    """`label` is `id@3`, or an id alone for its live version or else its newest.

    The cases are its regression set's if any judged conversation names the prompt, and otherwise its own.
    """
    versions = Versions(runtime)
    if (found := versions.registry.find_named(label)) is None:
        raise InputError(f"{label}: is neither a file nor a prompt of `assay registry list`")
    stored = versions.read(*found)
    if stored.version.workflow:
        raise InputError(f"{stored.version.id} is a workflow; improve its recipes one at a time")
    spec = stored.spec_for(stored.version.prompt)
    if not spec.template and is_logged(runtime, stored.version.id):
        spec = spec.model_copy(update={"cases": []})
    return _input_for(runtime, spec, version=stored.number, **options)


def input_for_file(runtime: Runtime, path: Path, **options: Any) -> ImproveInput:
    spec = read_one_spec(runtime, path)
    if not isinstance(spec, RecipeSpec):
        raise InputError(f"{spec.id} is a workflow; improve its recipes one at a time")
    return _input_for(runtime, spec, **options)


def _input_for(runtime: Runtime, spec: RecipeSpec, **options: Any) -> ImproveInput:
    """A chat prompt with no cases takes the regression set's."""
    return validate(ImproveInput, {"spec": store_spec(runtime, spec), **options}, "options")


def job_with(
    runtime: Runtime, given: ImproveInput, tools: Path | None = None, mcp: str | None = None
) -> JobKind[ImproveInput, Improvement]:
    """The job that improves, with the team's own tools and checks in code if there are any."""
    spec = load_spec(runtime, given.spec)
    if (tools or mcp) and not (given.whole or any(case.user for case in spec.cases)):
        raise InputError("--tools and --mcp serve whole conversations; add --whole, or give the cases a `user`")
    checks = [check for check in spec.all_checks() if check.runs_code]

    def work(runtime: Runtime, given: ImproveInput, run: Job, session: Session) -> str:
        with allow_code(checks):
            return job.improve(runtime, given, run, session, own_tools(runtime.settings, tools, mcp))

    return replace(job.IMPROVE, work=work, runs_own_code=bool(checks or tools or mcp))


def write_spec(result: Improvement, path: Path, *, overwrite: bool = False) -> None:
    """With its cases, so that `assay test` runs it anywhere."""
    assert result.spec is not None
    exported = any(case.source for case in result.spec.cases)
    fields = fields_of(result.spec)
    heading = f"# From `assay improve`. {result.summary}\n{_USERS_WORDS if exported else ''}"
    write_files(spec_files(fields, path, heading), overwrite=overwrite)
