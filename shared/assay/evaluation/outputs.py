"""Outputs that exist already, to be graded in place of a model's."""

from dataclasses import replace
from pathlib import Path

from assay.errors import InputError
from assay.evaluation.case_files import read_rows
from assay.evaluation.cases import Case
from assay.evaluation.checks.base import as_printed
from assay.evaluation.results import Output
from assay.evaluation.suites import Suite
from assay.evaluation.targets import NamedTarget, Recorded, Unsupported
from assay.files.text import plural
from assay.records import digest

_BLANK: tuple[object, ...] = (None, "", {}, [])


def with_outputs(suite: Suite, path: Path) -> Suite:
    """Each row is a case. It takes on the checks of the suite's cases that have its input, or else the shared ones.

    A case that no row answers is an error, or a reworded input would escape its checks and the run would pass.
    """
    rows = read_rows(path, suite.input_schema)
    if missing := [place for place, _, output in rows if output is None]:
        raise InputError(f"{missing[0]}: there is no output; put each reply under the heading output")
    if any(row.input or row.messages for _, row, _ in rows) or not suite.cases:
        known: dict[str, list[Case]] = {}
        for case in suite.cases:
            known.setdefault(_input_key(case), []).append(case)
        plain = [Case(input={}, checks=suite.shared_checks)]
        keyed = [(_input_key(row), row, output) for _, row, output in rows]
        matched = [(row, case, output) for key, row, output in keyed for case in known.get(key, plain)]
        answered = {key for key, _, _ in keyed}
        left_out = [case for key, cases in known.items() if key not in answered for case in cases]
    elif len(rows) == len(suite.cases):
        matched = [(row, case, output) for (_, row, output), case in zip(rows, suite.cases, strict=True)]
        left_out = []
    else:
        counts = f"{plural(len(rows), 'output')} for {plural(len(suite.cases), 'case')}"
        raise InputError(f"{path}: has {counts}; give one for each case in order, or add the inputs' columns")
    cases = [_merged(row, case) for row, case, _ in matched]
    # By identity, since two rows may have one input and different outputs.
    outputs = {id(case): as_printed(output) for case, (_, _, output) in zip(cases, matched, strict=True)}

    def output_of(case: Case) -> Output:
        if id(case) not in outputs:
            raise Unsupported(f"no row of {path} has this case's input; add one, or remove the case")
        return Output(text=outputs[id(case)], cost_usd=None, latency_ms=None)

    target = NamedTarget(prompt=suite.name, model=path.name, target=Recorded(output_of), words=suite.targets[0].words)
    return replace(suite, cases=[*cases, *left_out], targets=[target], notes=[])


def _input_key(case: Case) -> str:
    return digest(
        {
            name: as_printed(value).strip()
            for name, value in case.given().items()
            if name in case.input or name != "tools"
        }
    )


def _merged(row: Case, case: Case) -> Case:
    own = {name: value for name in row.model_fields_set - {"kind"} if (value := getattr(row, name)) not in _BLANK}
    checks = [*case.checks, *(check for check in row.checks if check not in case.checks)]
    return case.model_copy(update={**own, "checks": checks})
