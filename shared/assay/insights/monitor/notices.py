"""Tells people of each alert once: through the host, which is SNS in AWS, and through a webhook."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from html import escape

from assay.errors import AssayError
from assay.files.text import one_line, plural, printable
from assay.insights.monitor.check import SAME_CHANGE
from assay.insights.monitor.detection import HISTORY_DAYS
from assay.insights.monitor.results import Alert, MonitorCheck
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.notices import send_once

_PARTITION = "monitor-notices"
_REMEMBERED = timedelta(days=10 * HISTORY_DAYS)
_MOST_IN_FULL = 8

Channel = Callable[[str, str], bool]
"""Sends a subject and a message. False means that it has nobody to tell."""


class _AlertSent(Record):
    through: date
    """The last day with data when it was sent. A change that begins well after that is another."""


def send_alerts(runtime: Runtime, check: MonitorCheck) -> int:
    """Returns how many alerts were sent. A channel that fails is tried again next time, and holds up no other."""
    channels: dict[str, Channel] = {"host": runtime.host.notify}
    if webhook := runtime.settings.monitor.webhook:
        channels["webhook"] = partial(_post, runtime, webhook)
    sent, failure = 0, None
    for name, channel in channels.items():
        try:
            sent = max(sent, _send_new(runtime, check, name, channel))
        except Exception as error:  # noqa: BLE001 - it is raised once the other channel has had its turn.
            failure = error
    if failure:
        raise failure
    return sent


def _send_new(runtime: Runtime, check: MonitorCheck, name: str, channel: Channel) -> int:
    if not (check.alerts and check.through):
        return 0
    alerts = {
        digest(name, each.judge_version, each.kind, each.metric, each.slice, each.value, each.direction): each
        for each in check.alerts
    }
    earlier = {key: runtime.items.get(_PARTITION, key) for key in alerts}
    due = {
        key: item
        for key, item in earlier.items()
        if not item or alerts[key].since > item.read(_AlertSent).through + SAME_CHANGE
    }

    def send(keys: list[str]) -> bool:
        return channel(*_notice(runtime.host.name, [alerts[key] for key in keys]))

    return len(send_once(runtime.items, _PARTITION, due, _AlertSent(through=check.through), send, now() + _REMEMBERED))


def _notice(environment: str, alerts: list[Alert]) -> tuple[str, str]:
    first, others = alerts[0], len(alerts) - 1
    subject = f"{one_line(first.metric, 40)} {first.direction} in {environment}"
    subject += f", and {plural(others, 'other alert')}" if others else ""
    parts = ["\n".join(each.lines()) for each in alerts[:_MOST_IN_FULL]]
    return printable(subject), printable("\n\n".join([*parts, *(each.summary for each in alerts[_MOST_IN_FULL:])]))


def _post(runtime: Runtime, webhook: str, subject: str, message: str) -> bool:
    """The address is a secret, so no error names it."""
    import httpx2

    address = runtime.aws.secret(webhook) if webhook.startswith("arn:") else webhook
    # Slack takes <!channel> and <address|label> for commands, and logs name the surfaces and models.
    text = escape(f"Assay: {subject}\n\n{message}", quote=False)
    try:
        status = httpx2.post(address, json={"text": text, "mrkdwn": False}, timeout=10).status_code
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = f"could not be reached ({type(error).__name__})"
    else:
        if 200 <= status < 300:
            return True
        cause = f"answered {status}"
    raise AssayError(f"the webhook {cause}; check monitor.webhook. The next check sends the alert again")
