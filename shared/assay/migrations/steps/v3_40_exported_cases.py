"""Format 2 stored test runs of exported conversations, and their replies, where neither expiry nor `forget` reached.

It does not say whose the cases were, so all of it moves to the folder that erasing any user empties. If a user has
been erased already, it may hold their words, and is deleted.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from assay.migrations.store import SHARDS, Json, Store

_EXPORTED = "users/anonymous-exported"
_GONE = {"input": {}, "description": "(erased or expired)"}


def upgrade(store: Store) -> None:
    # A reply does not keep its request, so it is known by what the runs recorded of it.
    exported: set[object] = set()
    teams: set[object] = set()
    for run in store.rows("evaluations"):
        pages, own = _split(store, run.key)
        for result in (result for page in pages.values() for result in page["results"]):
            marks = exported if result["case"] in own["cases"] else teams
            marks.add((result["output"], result["latency_ms"]))
            marks.update(text for check in result["checks"] for text in _possible_critiques(check["reason"]))
    nobody_is_erased = not any(any(store.rows(f"forgotten/{shard}")) for shard in SHARDS)

    def move_if_exported(key: str, reply: Json) -> None:
        """What was also said of one of the team's own cases holds no user's words, and may be that case's reply."""
        marks = {(reply.get("text"), reply.get("latency_ms")), _critique(reply)}
        if marks & exported:
            if nobody_is_erased:
                store.add_blob(f"{_EXPORTED}/{key}", reply)
            if not marks & teams:
                store.delete_blob(key)

    if exported:
        store.each_blob("replies", move_if_exported)
    for run in store.walk_rows("evaluations"):
        pages, own = _split(store, run.key)
        if not own["cases"]:
            continue
        blob = f"{_EXPORTED}/evaluations/{run.key}/0.json"
        if nobody_is_erased:
            store.add_blob(blob, own)
        store.add_row(f"evaluations/{run.key}", "0", {"blob": blob})
        # Results first: they may be on any page, and are found only while their case is there.
        for key, page in pages.items():
            page["results"] = [result for result in page["results"] if result["case"] not in own["cases"]]
            store.replace_blob(key, page)
        for key, page in pages.items():
            store.replace_blob(key, page | {"cases": [_GONE if _is_exported(case) else case for case in page["cases"]]})


def _split(store: Store, run_id: str) -> tuple[dict[str, Json], Json]:
    """A run's pages by key, and its exported cases by position with their results."""
    pages = dict(_pages(store, run_id))
    numbered = enumerate(case for page in pages.values() for case in page["cases"])
    cases = {number: case for number, case in numbered if _is_exported(case)}
    results = [result for page in pages.values() for result in page["results"] if result["case"] in cases]
    return pages, {"cases": cases, "results": results}


def _pages(store: Store, run_id: str) -> Iterator[tuple[str, Json]]:
    for number in range((store.blob(f"evaluations/{run_id}/head.json") or {}).get("pages", 0)):
        if page := store.blob(key := f"evaluations/{run_id}/{number}.json"):
            yield key, page


def _is_exported(case: Json) -> bool:
    given = case["input"]
    return given.keys() <= {"tools", "conversation"} and str(given.get("conversation")).startswith('{"role":')


def _possible_critiques(reason: str) -> list[str]:
    """A check's reason is the judge's critique, which may follow a quoted reference answer or a fixed phrase."""
    return [reason[found.end() :] for found in re.finditer(r'"\. |^(the judge cannot tell: )?', reason)]


def _critique(reply: Json) -> str | None:
    with suppress(ValueError, KeyError, TypeError):
        text = reply["text"]
        return str(json.loads(text[text.index("{") : text.rindex("}") + 1])["critique"])
    return None
