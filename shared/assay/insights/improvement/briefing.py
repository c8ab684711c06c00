"""What the author is told: failures among the search's cases, and nothing that was made from a sealed one."""

from collections.abc import Iterator, Sequence

from assay.core.prompts import Prompt, as_text
from assay.evaluation.results import SampleResult, reply_text
from assay.factory.authoring.proposer import Briefing, Failure
from assay.insights.calibration.label_store import LabelStore
from assay.insights.diagnosis.results import DIAGNOSES
from assay.insights.improvement.search import Attempt
from assay.insights.improvement.study import Study
from assay.llm.schema import to_json
from assay.storage.users import conversation_key

_MOST_COMPLAINTS = 5


def briefing(study: Study, prompt: Prompt, failed: Sequence[SampleResult], attempts: Sequence[Attempt]) -> Briefing:
    return Briefing(
        prompt=prompt,
        failures=[_failure(study, each) for each in failed],
        background=[("task", study.spec.task()), ("policy", study.policy), ("diagnosis", "\n".join(_diagnosed(study)))],
        tried=[
            f"{to_json(each.edit.change.model_dump(exclude_none=True))} was {each.outcome}: {each.reason}"
            for each in attempts
        ],
        scope=study.replies,
    )


def _failure(study: Study, result: SampleResult) -> Failure:
    case, reasons = study.cases[result.case], result.reasons
    if case.expected is not None:
        reasons.append(f"expected: {as_text(case.expected)}")
    if case.recorded and case.recorded.kind == "complaint":
        reasons.append(f"found in the logged conversation: {case.recorded.summary}")
    if study.logged:
        store, key = LabelStore(study.runtime), conversation_key(study.logged[result.case].ref.conversation_id)
        remarks = (*store.labels(key), *store.disputes(key))
        reasons += [f"a reviewer's note: {each.note}" for each in remarks if each.note]
    turns = (f"{each.role}: {reply_text(each.content, each.tool_calls)}" for each in result.messages)
    given = "\n".join(f"{name}: {as_text(value)}" for name, value in case.given().items())
    return Failure(given, "\n".join(turns) or result.reply, reasons)


def _diagnosed(study: Study) -> Iterator[str]:
    """Only counts and the prompt's own words: a diagnosis read the sealed conversations too, and its prose may tell."""
    diagnosis = DIAGNOSES.latest(study.runtime) if study.logged else None
    if diagnosis is None:
        return
    conversations = {study.logged[case].ref.conversation_id for case in study.split.search}
    for complaint in diagnosis.categories[:_MOST_COMPLAINTS]:
        count = sum(each.conversation_id in conversations for each in complaint.members)
        if count and (quote := complaint.hypothesis and complaint.hypothesis.quote) and quote in study.start.text:
            yield f"Complaints in {count} of these conversations were traced to the instruction: {quote}"
