"""One conversation, with each quote marked in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from assay.conversations.judging.evidence import locate, locate_selection
from assay.conversations.judging.models import DISSATISFACTION, Finding, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.store import ConversationStore
from assay.core.messages import Message
from assay.files.text import one_line
from assay.insights.calibration.label_store import Dispute, Label, LabelStore
from assay.insights.revalidation.cases import kept_test
from assay.records import digest
from assay.report.addresses import quote_anchor
from assay.report.site import Page, Site
from assay.storage.users import conversation_key

TOOL_CHARACTERS = 2000
LIVE_TOOL_CHARACTERS = 20_000

EvidenceKind = Literal["major", "minor", "missed", "confirmed"]


@dataclass(frozen=True)
class Annotation:
    """A quote, and what the judge or a person made of it."""

    kind: EvidenceKind
    finding: Finding
    disputes: list[Dispute] = field(default_factory=list)
    """For a missed finding, the one that added it."""

    @property
    def anchor(self) -> str:
        return anchor_of(self.disputes[0]) if self.kind == "missed" else anchor_of(self.finding)

    @property
    def id(self) -> str:
        """Unlike the anchor, it tells two findings on the same words apart."""
        return self.disputes[0].id if self.kind == "missed" else digest(self.finding)

    def span_in(self, text: str) -> tuple[int, int] | None:
        if self.kind == "missed":
            return locate_selection(text, self.finding.quote, self.disputes[0].occurrence)
        return locate(text, self.finding.quote)


def anchor_of(quoted: Finding | Dispute) -> str:
    later = f"-{quoted.occurrence}" if isinstance(quoted, Dispute) and quoted.occurrence else ""
    return quote_anchor(quoted.message, quoted.quote) + later


@dataclass(frozen=True)
class TextPiece:
    text: str
    kind: EvidenceKind | None = None
    anchors: Sequence[str] = ()
    """Those of the quotes that begin here."""


class ShownMessage:
    def __init__(self, number: int, message: Message, own: list[Annotation], limit: int | None) -> None:
        """What is quoted is never cut or folded."""
        text = message_text(message, None if own else limit)
        spoken = message.content if message.role in ("user", "assistant") and message.content.strip() else ""
        apart = bool(spoken) and all(each.finding.quote in spoken for each in own)
        self.number, self.role, self.is_error, self.annotations = number, message.role, message.is_error, own
        self.pieces = _pieces(spoken if apart else text, own)
        self.preview = None if own or spoken else one_line(text[:400], 110)
        """Set when it is shown folded, as a tool's traffic is unless something quotes it."""
        self.calls = text.removeprefix(spoken).strip() if apart else ""
        """The tool calls that follow the agent's words, folded like other tool traffic."""
        self.cut = limit is not None and len(text) > limit and text != message_text(message)


class TranscriptView:
    def __init__(
        self, site: Site, verdicts: Mapping[str, Verdict], version: str, labels: list[Label], disputes: list[Dispute]
    ) -> None:
        self.verdict, self.labels = verdicts[version], labels
        self.key = conversation_key(self.verdict.conversation_id)
        self.state = ConversationStore(site.runtime.blobs, site.runtime.items).state(self.key)
        if self.state.damage:
            site.unreadable.append(self.state.damage)
        transcript = self.state.transcript
        self.judge = next(judge for judge in site.judges if judge.version == version)
        self.other_judges = [judge for judge in site.judges if judge.version in verdicts and judge is not self.judge]
        self.annotations = annotations(self.verdict, disputes)
        self.messages = shown_messages(site, transcript.by_position() if transcript else {}, self.annotations)
        # The same long text in every transcript would be most of a static report.
        self.system_prompt = transcript.label("system_prompt") if transcript and site.live else None

    @property
    def testable(self) -> list[Annotation]:
        """What a test of it may check: people's own findings first, the latest of them foremost, and none disputed."""
        missed = [each for each in reversed(self.annotations) if each.kind == "missed"]
        judged = [each for each in self.annotations if each.kind in ("major", "minor") and not each.disputes]
        # Before the agent has spoken there is no turn to replay.
        first = next((each.number for run in self.messages for each in run if each.role == "assistant"), 0)
        return [each for each in (*missed, *judged) if each.finding.message >= first]

    @property
    def kinds(self) -> list[str]:
        """What a missed finding may be."""
        return [DISSATISFACTION, *self.judge.dimensions]


def transcript_page(site: Site) -> Page:
    """The app's. The static report's page is empty, and takes its content from a data file."""
    key, store = site.query.get("c", "")[:32], LabelStore(site.runtime)
    verdicts = verdicts_of(site, key) if key else {}
    if not verdicts:
        return Page("transcript", {"view": None})
    version = site.query.get("judge") if site.query.get("judge") in verdicts else next(iter(verdicts))
    view = TranscriptView(site, verdicts, str(version), store.labels(key), store.disputes(key))
    test = kept_test(site.runtime, view.verdict.conversation_id)
    shown = {
        "the conversation": view.state.head and view.state.head.revision,
        "the verdict": [each.finding for each in view.annotations if each.kind != "missed"],
        "what people have said of it": [each.disputes for each in view.annotations],
        "its test": test and test.kept,
    }
    return Page("transcript", {"view": view, "test": test}, shown)


def verdicts_of(site: Site, key: str) -> dict[str, Verdict]:
    """By judge version, that of the conversation's current judge first."""
    store = VerdictStore(site.runtime.items)
    found = {judge.version: verdict for judge in site.judges if (verdict := store.row(judge.version, key))}
    current = (
        each.judge.version
        for each in site.scopes
        if each.judge.version in found and each.covers(found[each.judge.version].prompt_id)
    )
    return {version: found[version] for version in (*current, *found)}


def annotations(verdict: Verdict, disputes: Sequence[Dispute] = ()) -> list[Annotation]:
    def against(finding: Finding) -> list[Dispute]:
        return [each for each in disputes if each.is_against(finding, verdict)]

    found = [Annotation("major", each, against(each)) for each in verdict.findings]
    found += [Annotation("minor", each, against(each)) for each in verdict.minor]
    found += [Annotation("missed", each.finding, [each]) for each in disputes if each.kind == "missed"]
    if said := verdict.confirmation:
        finding = Finding(dimension="confirmed", message=said.message, quote=said.quote, summary="")
        found.append(Annotation("confirmed", finding))
    return found


def shown_messages(
    site: Site, messages: Mapping[int, Message], found: Sequence[Annotation]
) -> list[list[ShownMessage]]:
    """Folded messages that follow each other come as one list, and any other message alone."""
    limit = None if site.full else LIVE_TOOL_CHARACTERS if site.live else TOOL_CHARACTERS
    runs: list[list[ShownMessage]] = []
    for number, message in messages.items():
        shown = ShownMessage(number, message, [each for each in found if each.finding.message == number], limit)
        if not runs or shown.preview is None or runs[-1][-1].preview is None:
            runs.append([])
        runs[-1].append(shown)
    return runs


def _pieces(text: str, own: Sequence[Annotation]) -> list[TextPiece]:
    """Quotes may overlap, so the text is cut at every edge. A quote that is not found leads to the message's start."""
    if not own:
        return [TextPiece(text)]
    spans = [(each, *(each.span_in(text) or (0, 0))) for each in own]
    edges = sorted({0, len(text), *(edge for _, start, end in spans for edge in (start, end))})
    return [
        TextPiece(
            text[left:right],
            next((each.kind for each, start, end in spans if start <= left and right <= end), None),
            sorted({each.anchor for each, start, _ in spans if start == left}),
        )
        for left, right in pairwise(edges)
    ]
