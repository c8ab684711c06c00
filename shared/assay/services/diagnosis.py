"""What is shown and kept of a diagnosis: its quotes, its edited prompts and its draft experiment."""

from itertools import count, islice
from pathlib import Path

from assay.conversations.judging.models import Finding
from assay.core.changes import edit_prompt
from assay.core.prompts import Prompt
from assay.factory.specs.writing import fields_of
from assay.factory.versions import Versions
from assay.files.documents import to_yaml, write_text
from assay.insights.diagnosis.results import Diagnosis, examples
from assay.runtime import Runtime

_QUOTES = 3


def quotes_of(runtime: Runtime, diagnosis: Diagnosis) -> dict[str, list[tuple[str, Finding]]]:
    """By category id, a few findings with their conversations' ids."""
    return {each.id: list(islice(examples(runtime.items, diagnosis, each), _QUOTES)) for each in diagnosis.categories}


def save_specs(runtime: Runtime, diagnosis: Diagnosis, folder: Path) -> dict[str, Path]:
    """By candidate's name, the prompt with its change, as a spec. A chat prompt's is tested on its complaint too."""
    ref, specs = diagnosis.prompt_version, {}
    stored = Versions(runtime).of(ref.id, ref.version) if ref else None
    prompt = stored.version.prompt if stored else Prompt(system=diagnosis.prompt)
    for complaint in diagnosis.categories:
        if candidate := complaint.candidate:
            edited = edit_prompt(prompt, candidate.changes)
            plain = {"id": diagnosis.selection.prompt_id or "agent", "system": edited.system, "inputs": []}
            fields = fields_of(stored.spec_for(edited).without_users()) if stored else plain
            is_chat = not (edited.template or edited.inputs)
            text = to_yaml(fields | ({"complaint": complaint.id} if is_chat else {}))
            specs[candidate.name] = save_draft(text, folder / f"{candidate.name}.yaml")
    return specs


def save_draft(draft: str, path: Path) -> Path:
    """A person may have edited an earlier draft, so nothing is overwritten: the name gets a number."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    data = draft.encode()
    free = next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == data))
    write_text(free, draft)
    return free
