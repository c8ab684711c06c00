"""A version in the registry: what it changes, who made it live, and on what evidence."""

from collections.abc import Iterable, Sequence

from assay.factory.gate.rules import shown
from assay.factory.results import Body, Recipe, Trial
from assay.factory.versions import StoredVersion
from assay.files.documents import to_yaml
from assay.files.numerals import when
from assay.files.text import one_line
from assay.jobs.results import SMALL_MODEL
from assay.llm.schema import to_json
from assay.registry.models import Evidence, HistoryEntry, RegistryEntry
from assay.report.diffs import Diff
from assay.report.view import Bullets, Line, Notice, Table, Text, View
from assay.report.wording import sentence


def scores(trials: Sequence[tuple[str, Trial]]) -> View:
    """The gate's scores, in a row for each heading. The models are the last trial's."""
    last = trials[-1][1]
    names = list(last.decision.scores)

    def row(heading: str, trial: Trial) -> list[Line]:
        figures = [trial.decision.overall, *map(trial.decision.scores.get, names)]
        cells = [Text("-" if each is None else shown(each), "score") for each in figures]
        return [heading, *cells, f"{len(trial.cases):,}"]

    yield Table("Scores", ["Scores", "Overall", *map(str.capitalize, names), "Cases"], [row(*each) for each in trials])
    yield "Models: " + ", ".join(f"{role} {model}" for role, model in last.models.items() if model)
    if coverage := last.coverage:
        yield f"Branches taken: {sum(coverage.values())} of {len(coverage)}"


def scores_alone(heading: str, trial: Trial) -> View:
    yield from scores([(heading, trial)])
    if trial.small_model:
        yield Notice(SMALL_MODEL)


def about(stored: StoredVersion) -> View:
    version, prompt = stored.version, stored.version.prompt
    if stored.gate:
        yield from scores_alone(f"Version {stored.number}", stored.gate.trial)
    else:
        yield f"Model: {prompt.model or 'not set'}{f', at {prompt.effort} effort' if prompt.effort else ''}."
    standard = ["its own policy"] * bool(version.policy) + (
        [f"the rubric {version.rubric['name']}"] if version.rubric else []
    )
    if standard:
        yield f"Its conversations are judged by {' and '.join(standard)}."


def state(entry: RegistryEntry, number: int) -> str:
    return "live" if number == entry.current else "rolled back" if number in entry.withdrawn else "not live"


def evidence_in_brief(evidence: Iterable[Evidence]) -> str:
    return ", ".join(each.brief for each in evidence) or "none"


def provenance(entry: RegistryEntry, number: int) -> View:
    """Who added it, what is known of it, and each time that it was made live."""
    if added := entry.added.get(number):
        yield f"Added by {added.by}, {when(added.at)}{_reason(added.why)}"
    if known := entry.evidence.get(number):
        yield from ((Text("Evidence: ", "strong"), each.describe()) for each in known.values())
    else:
        yield "Evidence: none. No test, gate or experiment has a result for this version."
    yield Bullets("", [made_live(entry, change) for change in entry.history if change.version == number])


def history(entry: RegistryEntry) -> View:
    yield Bullets("History", [made_live(entry, change)[:1] for change in entry.history])


def versions(entry: RegistryEntry) -> View:
    rows = [
        [str(number), state(entry, number), evidence_in_brief(entry.evidence.get(number, {}).values())]
        for number in range(1, len(entry.versions) + 1)
    ]
    yield Table("Versions", ["Version", "State", "Evidence"], rows, left=3)


def changes(before: StoredVersion, after: StoredVersion) -> Diff:
    return Diff(parts(before), parts(after))


def parts(stored: StoredVersion) -> dict[str, str]:
    """As text, all that can make one version differ from another."""
    spec, version, prompt = stored.spec, stored.version, stored.version.prompt
    return {
        **body_parts(stored.body),
        "Runner": ", ".join(filter(None, [prompt.model, prompt.effort])),
        "Token limit": str(prompt.max_tokens or ""),
        "Policy": version.policy or "",
        "Rubric": to_yaml(version.rubric) if version.rubric else "",
        "Description": f"{spec.title} ({spec.department})\n{spec.description}",
        "Criteria": "\n".join(spec.criteria),
        "Checks": "\n".join(to_json(check.identity()) for check in spec.checks),
        "Cases": "\n".join(_case(case.model_dump(mode="json", exclude_defaults=True)) for case in stored.cases),
    }


def body_parts(body: Body) -> dict[str, str]:
    lists = body.model_dump(mode="json", exclude_defaults=True, include={"steps", "returns", "inputs", "outputs"})
    found = {name.capitalize(): to_yaml(value) for name, value in lists.items() if value}
    if isinstance(body, Recipe):
        return {"Prompt": body.text, **found}
    return {"Recipes": "\n".join(f"{name} version {pin.version}" for name, pin in body.pins.items()), **found}


def _case(case: dict[str, object]) -> str:
    given = case.pop("input", {})
    values = {**given, **case} if isinstance(given, dict) else case
    return "; ".join(f"{name}: {value if isinstance(value, str) else to_json(value)}" for name, value in values.items())


def made_live(entry: RegistryEntry, change: HistoryEntry) -> list[Line]:
    step = Text(f"{sentence(entry.verb_of(change))} version {change.version}", "strong")
    return [(step, f" on {when(change.at)}, by {change.by}{_reason(change.why)}"), *change.evidence_then]


def _reason(text: str) -> str:
    return f": {one_line(text, 1000)}" if text else ""
