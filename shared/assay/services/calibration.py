"""How far to trust the judges: draw a sample to label, and measure a judge against labels."""

import csv
import json
from pathlib import Path

from pydantic import BaseModel

from assay.conversations.judging.current import judge_for, standard_version
from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.standard import read_policy
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.questions.saved import SavedQuestions
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.files.documents import to_yaml, validate
from assay.files.tables import spreadsheet_text
from assay.files.text import clip
from assay.insights.calibration import files, sample
from assay.insights.calibration.job import CalibrateInput
from assay.insights.calibration.labels import put_labels
from assay.insights.calibration.results import ProposedRubric
from assay.insights.selection import Selection
from assay.jobs.inputs import put_input
from assay.runtime import Runtime
from assay.settings import split_model

SAMPLE_SIZE = 200
_CELL_CHARS = 30_000
"""A spreadsheet's cell holds 32,767."""


class ExportedSample(BaseModel):
    file: Path
    rows: int
    strata: dict[str, int]
    """How many judged conversations each kind of verdict has."""


def export_sample(runtime: Runtime, path: Path, selection: Selection, size: int | None = None) -> ExportedSample:
    """The file does not show the verdicts, and its rows are shuffled, so that whoever labels it is blind."""
    if path.exists():
        raise InputError(f"{path}: exists, and may hold labels; name another file")
    drawn = sample.draw(runtime, selection, size or SAMPLE_SIZE)
    store, limit = ConversationStore(runtime.blobs, runtime.items), runtime.settings.conversations.tool_output_chars
    to_fill = [*PRIMARY, *SavedQuestions(runtime.items).wordings(selection.prompt_id), "reviewer", "note"]
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        writer, name = csv.writer(file), put_input(runtime.blobs, drawn)
        writer.writerow(["conversation_id", *to_fill, "transcript", "sample"])
        # So that a team which began in a spreadsheet can go on in the app.
        queue = sample.LabelQueue(sample=name, judge_version=selection.judge(runtime).version)
        sample.replace_queue(runtime.items, queue, replacing=None)
        verdicts = [VerdictStore(runtime.items).row(queue.judge_version, key) for key in drawn.drawn]
        names = [each.conversation_id for each in verdicts if each]
        for conversation_id in names:
            conversation = store.load(conversation_id)
            lines = [f"[{m.role}] {message_text(m, limit)}" for m in (conversation.messages if conversation else [])]
            transcript = spreadsheet_text(clip("\n".join(lines), _CELL_CHARS))
            writer.writerow([spreadsheet_text(conversation_id), *[""] * len(to_fill), transcript, f"sample-{name}"])
    return ExportedSample(file=path, rows=len(names), strata=drawn.sizes)


def with_file(runtime: Runtime, given: CalibrateInput, path: Path) -> CalibrateInput:
    """Store a file of labels, whose columns say what it holds, and return the input that refers to it."""
    if files.holds_outputs(path):
        outputs = put_input(runtime.blobs, files.read_outputs(path))
        return validate(CalibrateInput, given.model_dump() | {"outputs": outputs}, str(path))
    judge = given.scope(runtime).judge
    labels = files.read_labels(path, judge.dimensions, lambda name: SavedQuestions(runtime.items).version(name)[0])
    return given.model_copy(update={"labels": put_labels(runtime, labels)})


def store_judge(
    runtime: Runtime,
    selection: Selection,
    *,
    rubric: Path | None = None,
    policy: Path | None = None,
    model: str | None = None,
    screen_model: str | None = None,
) -> str | None:
    """For `CalibrateInput.tried`: the current judge with these changes. None if there are none."""
    settings = runtime.settings
    changes = {"rubric": rubric, "policy": policy, "screen_model": screen_model}
    changes = {name: value for name, value in changes.items() if value}
    if not changes and not model:
        return None
    settings = settings.model_copy(update={"conversations": settings.conversations.model_copy(update=changes)})
    if model:
        provider, name = split_model(model)
        settings.judge_provider, settings.judge_model = provider or settings.judge_provider, name
    prompt_id = selection.judge(runtime).prompt_id if VerdictStore(runtime.items).versions() else None
    version = standard_version(runtime, prompt_id)
    if version:
        version.policy = read_policy(policy) if policy else version.policy
        version.rubric = None if rubric else version.rubric
    # With the current judge's wording, the trial measures these changes alone.
    definition = define_judge(settings, version)
    definition.prompts = judge_for(runtime, prompt_id).definition.prompts
    if definition.method == "narrow" and (rubric or policy):
        raise InputError("the local judge reads no rubric or policy; name a larger one with --model")
    return put_input(runtime.blobs, definition)


def check_new_file(path: Path) -> None:
    """Ask before the work that `write_rubric` saves is paid for."""
    if path.exists():
        raise InputError(f"{path}: exists; name another file for the proposed rubric")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


def write_rubric(proposal: ProposedRubric, path: Path) -> None:
    """A person adopts it by naming it in the settings."""
    rubric = proposal.rubric.model_dump()
    if path.suffix.lower() == ".json":
        text = json.dumps(rubric, indent=2, ensure_ascii=False)
    else:
        text = f"# A model drafted the last {len(proposal.guidelines)} guidelines. Read them before you adopt this.\n"
        text += to_yaml(rubric)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
