"""A better prompt as a spec and, if it came from the registry, as a version with its evidence. Nothing goes live."""

from dataclasses import replace

from assay.factory.versions import Versions, version_of
from assay.insights.improvement.results import Improvement
from assay.insights.improvement.study import Study
from assay.jobs.store import Job
from assay.registry.models import Evidence, Signed


def deliver(study: Study, result: Improvement, job: Job) -> None:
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
