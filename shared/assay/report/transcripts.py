"""Every conversation that has a verdict, in script files that one page loads as it needs them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from assay.conversations.judging.evidence import locate
from assay.conversations.judging.models import Finding, Verdict
from assay.conversations.judging.rates import flags
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.verdicts import SHARDS, VerdictStore, conversation_key
from assay.conversations.models import Message
from assay.conversations.store import ConversationStore
from assay.errors import DamagedRecord
from assay.parallel import in_order
from assay.report.site import Site

TOOL_CHARACTERS = 2000
_A_FILE = 200


def write_transcripts(site: Site) -> None:
    for shard in SHARDS:
        _write_shard(site, shard)


def write_transcript_page(site: Site) -> None:
    files = sorted(path.stem.removeprefix("transcripts-") for path in site.folder.glob("data/transcripts-*"))
    pages = {judge.version: site.listing(judge.version) for judge in site.judges}
    small = [judge.version for judge in site.judges if judge.provider == "local"]
    setup = {"shards": files, "lists": pages, "small": small}
    site.page("transcript.html", "transcript", setup=setup, limit=TOOL_CHARACTERS)


def _write_shard(site: Site, shard: str) -> None:
    """The first digits of a conversation's key name its file."""
    store = ConversationStore(site.runtime.blobs, site.runtime.items)
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for judge in site.judges:
        for verdict in VerdictStore(site.runtime.items).read(judge.version, shard):
            verdicts[conversation_key(verdict.conversation_id)].append(verdict)

    def read(key: str) -> tuple[str, dict[str, object]]:
        try:
            transcript = store.state(key).transcript
        except DamagedRecord as error:
            site.unreadable.append(str(error))
            transcript = None
        messages = transcript.by_position() if transcript else {}
        return key, _annotated(messages, verdicts[key], None if site.full else TOOL_CHARACTERS)

    digits = next(digits for digits in range(1, 32) if len(verdicts) <= _A_FILE * 16 ** (digits - 1))
    for prefix, keys in groupby(sorted(verdicts), lambda key: key[:digits]):
        site.data(f"transcripts-{prefix}", dict(in_order(read, keys, site.workers)))


def _annotated(messages: Mapping[int, Message], verdicts: Sequence[Verdict], limit: int | None) -> dict[str, object]:
    """A message that is quoted is never cut."""
    quotes = [_quotes(verdict) for verdict in verdicts]
    quoted = {each.message for found in quotes for each in found}
    texts = {at: message_text(each, None if at in quoted else limit) for at, each in messages.items()}
    return {
        "id": verdicts[0].conversation_id,
        "messages": [[at, each.role, texts[at], each.is_error] for at, each in messages.items()],
        "verdicts": [_verdict(verdict, found, texts) for verdict, found in zip(verdicts, quotes, strict=True)],
    }


def _quotes(verdict: Verdict) -> list[Finding]:
    if (said := verdict.confirmation) is None:
        return verdict.findings
    summary = "The user confirmed success."
    return [*verdict.findings, Finding(dimension="confirmed", message=said.message, quote=said.quote, summary=summary)]


def _verdict(verdict: Verdict, quotes: list[Finding], texts: Mapping[int, str]) -> dict[str, object]:
    facts = {
        "Began": f"{verdict.timestamp.isoformat(' ', 'minutes')[:16]} UTC",
        "User": verdict.user_id,
        "Cohort": ", ".join(f"{name}: {variant}" for name, variant in verdict.assignments.items()),
        "Surface": verdict.surface,
        "Model": verdict.model,
        "Prompt": verdict.prompt_version,
        "Judge": verdict.judge_model,
        "Reason": verdict.reason,
        "Unproven findings, discarded": verdict.discarded,
    }
    return {
        "judge": verdict.judge_version,
        "flags": flags(verdict),
        "facts": {name: value for name, value in facts.items() if value},
        "findings": [
            [each.dimension, each.message, each.summary, each.quote, locate(texts.get(each.message, ""), each.quote)]
            for each in quotes
        ],
    }
