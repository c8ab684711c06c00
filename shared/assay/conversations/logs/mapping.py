"""How to read a team's own records: `--format`, `--field NAME=PATH` and `--set NAME=VALUE`."""

from collections.abc import Mapping
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from assay.conversations.logs.bodies import FetchBody, body_fetcher
from assay.conversations.logs.formats import FORMATS
from assay.conversations.logs.readers.identity import GROUPS, IN_A_GROUP, with_groups
from assay.conversations.logs.readers.values import Json, decoded, tools
from assay.conversations.models import Conversation
from assay.errors import InputError
from assay.files.documents import validate
from assay.files.text import did_you_mean
from assay.llm.calls import OWN_USER
from assay.settings.conversations import ConversationSettings

_INTERNAL = ("call", "trace", "prompt_messages", "plain_reading")
_FIELDS = [name for name in Conversation.model_fields if name not in _INTERNAL]
ROW_FIELDS = ("role", "content", "position")
"""For a table with a row for each message."""


class FieldMapping:
    def __init__(
        self,
        format: str | None = None,
        fields: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
        fetch: FetchBody = lambda address: None,
    ) -> None:
        self.fetch = fetch
        name = (format or "auto").strip().lower().replace("_", "-")
        if name != "auto" and name not in FORMATS:
            raise InputError(f"--format {format}: not one of {', '.join(FORMATS)}{did_you_mean(name, FORMATS)}")
        self.format = None if name == "auto" else name
        self.fields, self.values = dict(fields or {}), dict(values or {})
        for option, names in (("--field", self.fields), ("--set", self.values)):
            for field in names:
                if field not in (*_FIELDS, *ROW_FIELDS) and not field.startswith(IN_A_GROUP):
                    known = [*_FIELDS, "assignments.EXPERIMENT", "metrics.NAME", *ROW_FIELDS]
                    raise InputError(f"{option} {field}: not one of {', '.join(known)}{did_you_mean(field, known)}")
        self._paths = {field: _compile(field, path) for field, path in self.fields.items()}
        validate(Conversation, self.apply({"messages": []}, {}), "--set")
        self.reads_rows = not self.fields.keys().isdisjoint(ROW_FIELDS[:2])
        self.unmatched = set(self.fields)
        """The fields whose path has found nothing so far."""

    @staticmethod
    def of(settings: ConversationSettings, values: Mapping[str, str] | None = None) -> "FieldMapping":
        return FieldMapping(settings.format, settings.fields, values, body_fetcher(settings.bedrock_bodies))

    def look_up(self, field: str, record: Json) -> Any:
        """A key that is spelt exactly like the path comes first, since span attributes have dots in their names."""
        value = record.get(self.fields[field])
        if value is None and (path := self._paths[field]):
            value = path.search(record)
        if value is not None:
            self.unmatched.discard(field)
        return value

    def with_messages(self, record: Json) -> Json:
        """The record with its messages where the readers look for them."""
        found = self.look_up("messages", record) if "messages" in self.fields else None
        if found is None and isinstance(record.get("messages"), str):
            found = record["messages"]  # JSON in a table's cell.
        return record if found is None else record | {"messages": decoded(found)}

    def found_in(self, record: Json) -> Json:
        found = {field: self.look_up(field, record) for field in self.fields if field != "messages"}
        return {field: value for field, value in found.items() if value is not None}

    def finds_an_id(self, record: Json) -> bool:
        return "conversation_id" in self.fields and self.look_up("conversation_id", record) is not None

    def apply(self, fields: Json, found: Json) -> Json:
        """What a reader made of a record, then what the paths found, then what was set."""
        merged = dict(fields)
        for field, value in (found | self.values).items():
            if field == "user_id" and fields.get(field) == OWN_USER:
                continue  # Intake knows Assay's own calls by it.
            if field.startswith(IN_A_GROUP):
                merged = with_groups(merged, {field: value})
            elif field == "tools" and isinstance(decoded(value), list):
                merged[field] = tools(value)
            else:
                merged[field] = decoded(value) if field in GROUPS else value
        for group in GROUPS:
            if isinstance(values := merged.get(group), dict):
                # `assay.assign` gives None for a user outside the experiment.
                merged[group] = {name: value for name, value in values.items() if value not in (None, "")}
        return {field: value for field, value in merged.items() if value is not None and value != ""}


def _compile(field: str, path: str) -> Any:
    try:
        return jmespath.compile(path)
    except JMESPathError:
        if path and all(character.isalnum() or character in " ._-:/@" for character in path):
            return None  # Not an expression, but a possible key, such as user-id.
        raise InputError(f"--field {field}={path}: not a key or a JMESPath expression, such as meta.user") from None
