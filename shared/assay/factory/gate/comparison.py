"""Before a draft replaces the live version, both answer the cases of both.

A case is graded by the spec that it comes from, so a draft cannot pass by dropping a check or a criterion.
"""

from itertools import chain

from assay.evaluation.cases import Case
from assay.evaluation.checks.kinds import DEPEND_ON_BOTH_PROMPTS
from assay.evaluation.evaluate import compare_targets
from assay.evaluation.grid import Grid
from assay.evaluation.results import Output, SampleResult
from assay.evaluation.targets import NamedTarget, Unsupported
from assay.factory.access import ModelAccess
from assay.factory.gate.facts import changed_facts
from assay.factory.gate.grading import answer, grade, placed, recorded, run_fields
from assay.factory.gate.records import GateRecord
from assay.factory.gate.rules import NOT_RUN, case_faults
from assay.factory.results import LiveComparison, Recipe
from assay.factory.versions import StoredVersion
from assay.files.text import one_line, plural
from assay.llm.schema import violations
from assay.records import digest

_MOST_NAMED = 10


def compare(access: ModelAccess, live: StoredVersion, record: GateRecord) -> LiveComparison:
    draft, gate = StoredVersion.of_draft(record), access.settings.gate
    own, inherited = draft.cases, _not_covered(live, draft)
    grid = Grid(references={0})
    for spec, cases in ((draft.spec, own), (live.spec, list(inherited.values()))):
        grid.cases += spec.to_grade(placed(access, cases), gate, at_gate=True)
    grid.add_target(_target(access, live))
    grid.add_target(_target(access, draft))
    # The gate's rulings on the draft stand, since they may be a second opinion that `--force` bought.
    kept = [each.model_copy(update={"target": 1}) for each in record.trial.results if _is_judged_alone(each)]
    grid.assigned[1] -= {each.case for each in kept}
    results = grid.by_target(chain(kept, *grade(access, grid)))
    compared = compare_targets(grid, results, 1, 0, tests=1, rank=lambda each: (not each.failed(), each.score or 0))
    # Beyond what `assay test` calls broken, the gate counts a new fault in a case that failed already.
    faults = [_new_faults(*each) for each in zip(grid.cases, *results, strict=True)]
    compared.broken_cases = [at for at, new in enumerate(faults) if new]
    compared.broken = len(compared.broken_cases)
    result = LiveComparison(
        **run_fields(grid, results),
        comparisons=[compared],
        cases=[*own, *inherited.values()],
        version=live.number,
        inherited=dict(enumerate(inherited, start=len(own))),
    )
    if isinstance(live.body, Recipe) and isinstance(draft.body, Recipe):
        result.changed_facts = changed_facts(access, live.body.text, draft.body.text)
    result.reasons = _reasons(result, live, draft, faults)
    return result


def _is_judged_alone(result: SampleResult) -> bool:
    return not any(check.type.removeprefix("not-") in DEPEND_ON_BOTH_PROMPTS for check in result.checks)


def _not_covered(live: StoredVersion, draft: StoredVersion) -> dict[int, Case]:
    """By number, each of the live version's cases that asks for something that the draft's do not."""
    covered: dict[str, set[str]] = {}
    for case in draft.cases:
        covered.setdefault(case.question(), set()).update(_demands(draft, case))
    return {
        number: case
        for number, case in enumerate(live.cases, start=1)
        if (asked := covered.get(case.question())) is None or not _demands(live, case) <= asked
    }


def _demands(version: StoredVersion, case: Case) -> set[str]:
    checks = {digest(check.identity()) for check in version.spec.with_checks(case).checks}
    expected = set() if case.expected is None else {digest("expected", case.expected)}
    standard = {digest(version.spec.standard())} if case.user else set()
    return {*checks, *expected, *standard, *version.spec.criteria}


def _target(access: ModelAccess, version: StoredVersion) -> NamedTarget:
    """A version keeps the outputs that it was tested with, and the runner answers what is new to it."""
    body, spec, schema = version.body, version.spec, version.body.input_schema
    known = {case.question(): result for case, result in version.gate.trial.graded} if version.gate else {}
    if not version.gate:  # None of its outputs is known, so all come from the model that it is served on.
        access = access.for_spec(spec)

    def output(case: Case) -> Output:
        if result := known.get(case.question()):
            return result.as_output()
        if faults := violations(case.input, schema):
            # As an error it is in no rate: a case that the live version cannot take does not say which is better.
            raise Unsupported(f"it does not take this input ({faults[0]})")
        return answer(access, body, case)

    name = f"{spec.id}@{version.number}" if version.number else spec.id
    return recorded(name, version.version.prompt.model or access.model("runner"), body, output)


def _new_faults(case: Case, live: SampleResult, draft: SampleResult) -> list[str]:
    """A check that could not be run is never taken as passed, whatever it said of the live version."""
    old = case_faults(case, live)
    new = [fault for name, fault in case_faults(case, draft).items() if name not in old or name == NOT_RUN]
    return [] if live.failure or live.error else new


def _reasons(result: LiveComparison, live: StoredVersion, draft: StoredVersion, faults: list[list[str]]) -> list[str]:
    name, [compared] = f"version {result.version}", result.comparisons
    reasons = [
        f'it changes a fact of {name}: "{one_line(fact.live)}" becomes "{one_line(fact.draft)}"'
        for fact in result.changed_facts[:_MOST_NAMED]
    ]
    kept = {field.name for field in draft.body.outputs}
    if lost := [field.name for field in live.spec.outputs if field.name not in kept]:
        reasons.append(f"it drops {', '.join(lost)} from the output of {name}, which applications may read")
    elif kept and not live.body.outputs:
        reasons.append(f"it answers in JSON, where {name} answers in free text")
    if compared.broken:
        reasons.append(
            f"it breaks {compared.broken:,} of {plural(len(result.cases), 'case')} on a point that {name} passes"
        )
        # The gate has named the draft's own cases already.
        inherited = [at for at in compared.broken_cases if at in result.inherited][:_MOST_NAMED]
        reasons += [f"on {name}'s case {result.inherited[at]}, it {faults[at][0]}" for at in inherited]
    if (test := compared.failure_rate).conclusion == "worse":
        worse, better = (round((share or 0) * test.cases) for share in (test.after, test.before))
        reasons.append(
            f"it is worse than {name} on {worse:,} of {plural(test.cases, 'case')} and better on {better:,}, "
            f"which is more than chance (p = {test.p_value:.2g})"
        )
    return reasons
