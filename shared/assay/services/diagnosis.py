"""What is shown and kept of a diagnosis: its quotes, and its draft experiment."""

from itertools import count, islice
from pathlib import Path

from assay.conversations.judging.models import Finding
from assay.insights.diagnosis.results import Diagnosis, examples
from assay.runtime import Runtime

_QUOTES = 3


def quotes_of(runtime: Runtime, diagnosis: Diagnosis) -> dict[str, list[tuple[str, Finding]]]:
    """By category id, a few findings with their conversations' ids."""
    return {each.id: list(islice(examples(runtime.items, diagnosis, each), _QUOTES)) for each in diagnosis.categories}


def save_draft(draft: str, path: Path) -> Path:
    """A person may have edited an earlier draft, so nothing is overwritten: the name gets a number."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    data = draft.encode()
    free = next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == data))
    free.parent.mkdir(parents=True, exist_ok=True)
    free.write_bytes(data)
    return free
