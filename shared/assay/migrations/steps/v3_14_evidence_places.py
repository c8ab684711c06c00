"""In format 1 a category listed only its examples, and a regression case did not say where its quote is.

Until format 3, only the wording of a note said that a diagnosis was incomplete.
"""

import json

from assay.migrations.store import Json, Store


def upgrade(store: Store) -> None:
    for entry in store.walk_rows("insights/diagnose"):
        diagnosis = store.blob(entry.data["blob"]) or {}
        bare = [each for each in diagnosis.get("categories", []) if each["examples"] and not each.get("members")]
        for category in bare:
            category["members"] = category["examples"]
        failed = any(note.startswith("Incomplete: ") for note in diagnosis.get("notes", []))
        if bare or failed:
            store.replace_blob(entry.data["blob"], diagnosis | {"is_complete": not failed})
    for cases in store.walk_rows("insights/regression-sets"):
        if cases.data["format_version"] == 1:
            for ref in cases.data["cases"]:
                _place_quote(store, ref)


def _place_quote(store: Store, ref: Json) -> None:
    head, blob = store.head(ref["conversation_id"]), f"{store.case_folder(ref)}/case.json"
    case = store.blob(blob) if head.get("blob") else None
    if not case or not case["quote"] or case.get("message") is not None:
        return
    messages = (store.blob(head["blob"]) or {}).get("messages", [])
    # It is in the recorded turn, or in what followed, such as a complaint.
    for number in sorted(range(len(messages)), key=lambda number: number < len(case["messages"])):
        said = messages[number].get("content", "") + json.dumps(messages[number].get("tool_calls"), ensure_ascii=False)
        if _letters(case["quote"]) in _letters(said):
            store.replace_blob(blob, case | {"message": number})
            return


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
