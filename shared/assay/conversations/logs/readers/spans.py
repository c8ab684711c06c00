"""The spans of one export, from any tracing system, as model calls and as what the other spans say about them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from assay.conversations.logs.links import IDENTITY, agreed, layered
from assay.conversations.logs.outcomes import Read, Reads, SetAside
from assay.conversations.logs.readers import conventions
from assay.conversations.logs.readers.calls import Flattened
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.conventions import Event, SpanKind
from assay.conversations.logs.readers.identity import with_groups
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json, ancestry, time_of
from assay.conversations.models import Conversation


@dataclass(eq=False)
class Span:
    trace: str
    id: str
    parent: str
    start: float
    """In seconds since 1970, or 0."""
    end: float
    attributes: Json
    alone: Json
    """A record of this span only, for quarantine."""
    events: list[Event] = field(default_factory=list)
    resource: Json = field(default_factory=dict)
    kind: SpanKind | None = None
    """By default the attributes tell."""
    call: Callable[[], Json | None] | None = None
    """Gives the call's fields, where the attributes do not."""
    is_client: bool = False
    """An outgoing request, which has no model call below it."""
    is_full: bool = False
    """It had more attributes or events than its SDK keeps."""


def read_listed(listed: Iterable[tuple[Json, Json, Json]], parse: Callable[..., Span], context: ReadContext) -> Reads:
    """`parse` gets each span, what it shares with others, and a record of it alone. A bad one costs only itself."""
    spans = []
    for number, (span, shared, alone) in enumerate(listed, 1):
        try:
            spans.append(parse(span, shared, alone))
        except WRONG_SHAPE as error:
            yield context.part(f"span {number}", alone).misshapen(error)
    yield from read_spans(spans, context)


def read_spans(spans: Iterable[Span], context: ReadContext) -> Reads:
    traces: dict[str, list[Span]] = defaultdict(list)
    for number, span in enumerate(spans):
        span.id = span.id or f"#{number} at {span.start}"
        span.kind = span.kind or conventions.kind_of(span.attributes, span.events)
        if span.is_full and span.kind == "other" and any(map(conventions.is_listed_message, span.attributes)):
            span.kind = "model"  # The attribute that said so was dropped.
        traces[span.trace or f"#{number}"].append(span)
    for members in sorted(traces.values(), key=lambda members: min(span.start for span in members)):
        yield from _Trace(members, context).read()


class _Trace:
    def __init__(self, spans: list[Span], context: ReadContext) -> None:
        self._spans = sorted(spans, key=lambda span: span.start)
        self._context = context
        self._by_id = {span.id: span for span in spans}
        self._parents = {span.id: span.parent for span in spans}
        self._tools = {span.id for span in spans if span.kind == "tool"}
        self._resources: dict[int, Json] = {}
        """The identity in each, by the object, which all of its spans share."""
        self._own = {span: self._identity_in(span.attributes) for span in spans}
        self._below_tools = {span for span in spans if self._tools and self._tools.intersection(self._above(span))}
        self._agreed = agreed([self._own[span] | {"metrics": {}} for span in spans if span not in self._below_tools])

    def read(self) -> Reads:
        calls = self._calls_of("model")
        understood = {span.id for span, call in calls.items() if isinstance(call, dict)}
        # A second instrumentation may record the same call, inside the first's span, in a form that cannot be read.
        calls |= {span: None for span in calls if span.parent in understood and isinstance(calls[span], Flattened)}
        if not any(calls.values()):
            calls |= self._outermost_agents()
        self._add_last_results({span: call for span, call in calls.items() if isinstance(call, dict)})
        # Links go first, so that a store knows of them when the calls come.
        misnamed = {span for span in self._spans if not _is_valid(self._own[span])}
        yield from self._links({span for span in self._spans if span in misnamed or calls.get(span)})
        for span in self._spans:
            call = calls.get(span)
            if span.kind == "model" and span in self._below_tools:
                yield SetAside("sub_agent")
            elif isinstance(call, Exception):
                named = bool(self._identity(span).get("conversation_id"))
                yield self._part(span).misshapen(call, accounted_for=named)
                if named:
                    yield self._found(span, {"incomplete": "unreadable"})
            elif call:
                yield self._found(span, call)
            elif span in misnamed:
                yield self._part(span).found(self._own[span], {})  # Checking it names the fault.
            elif span not in calls:
                yield SetAside("not_a_call")
            elif any(calls.values()):
                yield SetAside("no_bodies")
            else:
                yield self._found(span, {"incomplete": "no_bodies"})

    def _add_last_results(self, calls: dict[Span, Json]) -> None:
        """A tool's result is in the next request. When a run ends on a tool, only the tool's span has it."""
        last = max(calls, key=lambda span: span.start, default=None)
        # A span is exported when it ends, so without the call's parent more calls may follow.
        if not self._tools or last is None or (last.parent and last.parent not in self._by_id):
            return
        messages = calls[last]["messages"]
        asked = [call["id"] for each in messages[-1:] for call in each.get("tool_calls") or []]
        results = (conventions.tool_result_in(span.attributes) for span in self._spans if span.kind == "tool")
        by_call = {str(result["tool_call_id"]): result for result in results if result}
        messages += [by_call[str(name)] for name in asked if str(name) in by_call]

    def _calls_of(self, kind: SpanKind) -> dict[Span, Json | Exception | None]:
        return {span: _call_of(span) for span in self._spans if span.kind == kind and span not in self._below_tools}

    def _outermost_agents(self) -> dict[Span, Json]:
        """An agent's span tells the exchange in short, which serves where the model calls tell nothing."""
        found = {span: call for span, call in self._calls_of("agent").items() if isinstance(call, dict)}
        names = {span.id for span in found}
        return {span: call for span, call in found.items() if names.isdisjoint(self._above(span))}

    def _part(self, span: Span) -> ReadContext:
        return self._context.part(f"span {span.id}", span.alone)

    def _above(self, span: Span) -> list[str]:
        return ancestry(self._parents, span.parent)

    def _identity_in(self, attributes: Json) -> Json:
        mapped = self._context.mapping.found_in(attributes)
        found = conventions.identity_in(attributes) | {name: mapped[name] for name in IDENTITY if name in mapped}
        found = with_groups(found, mapped)
        if isinstance(cohorts := found.pop("assignments", None), dict):
            # `assay.assign` gives None for a user outside the experiment.
            cohorts = {name: variant for name, variant in cohorts.items() if variant not in (None, "")}
        return found | {"assignments": cohorts} if cohorts else found

    def _identity(self, span: Span) -> Json:
        above = [self._own[self._by_id[name]] for name in self._above(span) if name in self._by_id]
        surface = {"surface": span.resource.get("service.name")}
        if (resource := id(span.resource)) not in self._resources:
            self._resources[resource] = self._identity_in(span.resource)
        return layered([self._own[span], *above, self._agreed, self._resources[resource], surface])

    def _found(self, span: Span, call: Json) -> Read:
        chain, identity = [span.id, *self._above(span)], self._identity(span)
        below = chain[-1] if chain[-1] not in self._by_id else None
        details = {name: value for name, value in call.get("call", {}).items() if value is not None}
        details |= conventions.usage_in(span.attributes) | {"trace": span.trace or None, "below": below}
        details["id"] = f"{span.trace}/{span.id}"
        if span.end > span.start > 0:
            details["latency_ms"] = round((span.end - span.start) * 1000, 1)
        if span.kind == "agent" or call.get("incomplete") == "no_bodies":
            details["kind"] = "agent"
        fields = {"model": conventions.model_in(span.attributes), **call, **identity, "call": details}
        fields["timestamp"] = time_of(span.start)
        source = dict(span.resource)
        for name in reversed(chain):
            source |= self._by_id[name].attributes if name in self._by_id else {}
        return self._part(span).found(fields, source | span.attributes)

    def _links(self, silent: set[Span]) -> Reads:
        """For the calls of this trace that are in other exports."""
        if not (trace := self._spans[0].trace):
            return
        inner = [span for span in self._spans if not span.is_client or span.kind != "other"]
        own = {span.id: self._own[span] for span in self._spans if span not in silent}
        naming = [span for span in inner if own.get(span.id) and own[span.id] != own.get(span.parent)]
        is_open = any(name not in self._by_id for span in inner for name in self._above(span))
        if not (naming or self._tools or is_open):
            return
        shape = {"parents": {span.id: span.parent for span in inner}, "tools": sorted(self._tools)}
        if not naming:
            yield self._context.found({"trace": {"id": trace, **shape}}, {})
        for span in naming:
            fields = self._own[span] | {"timestamp": time_of(span.start)}
            yield self._part(span).found(fields | {"trace": {"id": trace, "span": span.id, **shape}}, {})
            shape = {}


def _is_valid(identity: Json) -> bool:
    try:
        return not identity or bool(Conversation.model_validate(identity))
    except ValueError:
        return False


def _call_of(span: Span) -> Json | Exception | None:
    """None for a call whose messages were not captured."""
    try:
        if span.is_full and span.kind == "model":
            return conventions.call_in_full_span(span.attributes, span.events)
        fields = span.call() if span.call else conventions.call_in(span.attributes, span.events)
    except WRONG_SHAPE as error:
        return error
    said = fields and any(each["content"] or each.get("tool_calls") for each in fields["messages"])
    return fields if said else None
