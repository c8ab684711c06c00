"""Sends conversations from an application. Over HTTP it uses the standard library only."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from assay.conversations.sending.outbox import Outbox
from assay.conversations.sending.transport import Send
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.conversations.models import Conversation


class Producer:
    """`Producer("http://127.0.0.1:8765").send({"conversation_id": ..., "user_id": ..., "messages": [...]})`

    `stream` is the address of `assay serve` or of a deployed endpoint, or the name or ARN of a Kinesis stream.
    `client` is a boto3 client for the stream. `token` is the endpoint's, by default the variable `ASSAY_TOKEN`.
    With `background`, `send` returns at once and raises nothing: a thread sends, and logs what goes wrong.
    """

    def __init__(self, stream: str, client: Any = None, *, token: str | None = None, background: bool = False) -> None:
        if "://" in stream:
            from assay.conversations.sending.over_http import HttpTransport

            self._send: Send = HttpTransport(stream, token).send
        elif ":" in stream and not stream.startswith("arn:"):
            raise InputError(f"{stream}: an address starts with http:// or https://")
        else:
            from assay.conversations.sending.kinesis import KinesisTransport

            self._send = KinesisTransport(stream, client).send
        self._outbox = Outbox(self._send) if background else None

    def send(self, *conversations: "Mapping[str, Any] | Conversation") -> None:
        """Send conversations in any format that Assay reads. Sending one again is harmless.

        Raises `InputError` for one that cannot be read, and `AssayError` if the other end keeps failing. The others
        have then been sent, and so has the unreadable one, so that its conversation is not judged without it.
        """
        encoded, faults = [], []
        for number, conversation in enumerate(conversations, 1):
            try:
                # Encoded now, since the application may go on to change its list of messages.
                encoded.append(json.dumps(conversation, default=_jsonable).encode())
            except (TypeError, ValueError, RuntimeError) as error:
                faults.append(InputError(f"conversation {number}: cannot be written as JSON: {error}"))
        if self._outbox:
            for each in encoded:
                self._outbox.add(each)
            if faults:
                self._outbox.lose(len(faults), faults[0])
            return
        self._send(encoded)
        if faults:
            raise faults[0]

    def flush(self, timeout: float = 10) -> bool:
        """Wait for what is being sent in the background. False if some is still waiting after `timeout` seconds."""
        return self._outbox is None or self._outbox.flush(timeout)

    @property
    def lost(self) -> int:
        """How many conversations the background gave up on, as unreadable or for lack of room."""
        return self._outbox.lost if self._outbox else 0


def _jsonable(value: object) -> object:
    """Dates, dataclasses, and the pydantic objects that the model SDKs return."""
    from pydantic_core import to_jsonable_python

    return dict(value) if isinstance(value, Mapping) else to_jsonable_python(value)
