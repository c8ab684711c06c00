"""Made-up facts written straight into a warehouse, for benchmarks. No verdict is stored for them."""

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.verdicts import VerdictStore
from assay.records import now
from assay.warehouse.compaction import compacting
from assay.warehouse.segments import NEVER
from assay.warehouse.sql import literal
from assay.warehouse.tables import USER_GROUPS, VERDICTS

DIMENSIONS = ["task_completeness", "claim_accuracy", "verification", "tool_use"]
_AT_ONCE = 500_000


def write_facts(
    runtime, count, *, judge="made-up-judge", users=None, days=30, cohorts=("control", "verify", "act"), prompt_id=None
):
    """Conversation `c<n>` is by one of `users`, within the last `days`, in a cohort of the experiment `winter`.

    With `prompt_id`, they name three versions of it, one after the other.
    """
    store, users = VerdictStore(runtime.items), users or max(count // 10, 1)
    if judge not in [each.version for each in store.versions()]:
        store.register(
            JudgeVersion(version=judge, provider="-", model="-", rubric="-", dimensions=DIMENSIONS, last_used=now())
        )
    given = {
        "source": "source",
        "key": "key",
        "id_high": "'0x' || id[1:15]",
        "id_low": "'0x' || id[16:30]",
        "user_number": "'0x' || left(sha256(md5(person::VARCHAR)), 15)",
        "expires": NEVER,
        "conversation_id": "'c' || n",
        "user_id": "md5(person::VARCHAR)",
        "user_group": f"person % {USER_GROUPS}",
        "timestamp": "began",
        "day": "began",
        "surface": "['cli', 'ide', 'web'][1 + (hash(n, 1) % 3)::INT]",
        "model": "['small', 'large'][1 + (hash(n, 2) % 2)::INT]",
        "prompt_version": "'v1'",
        "assignments": "MAP {'winter': cohort}",
        "cohorts": "'|winter=' || cohort || '|'",
        "judge_version": literal(judge),
        "judge_model": "'-'",
        "status": "'judged'",
        "dissatisfied": "unhappy",
        "quality_issue": "issue",
        "confirmed": "NOT unhappy AND hash(n, 5) % 5 = 0",
        "ambiguous": "false",
        "outcome": "if(issue, 'failed', 'achieved')",
        "dimensions": f"if(issue, [{DIMENSIONS}[1 + (hash(n, 6) % {len(DIMENSIONS)})::INT]], [])",
        "not_checked": "[]",
        "findings": "unhappy::INT + issue::INT",
        "minor": 0,
        "discarded": 0,
        "metrics": "MAP {'resolved': (NOT issue)::INT, 'latency_ms': 200 + hash(n, 7) % 2000}",
        "metric_kinds": "'|latency_ms=number|resolved=rate|'",
        "revision": 1,
        "has_goal": "true",
        "topic_id": "'topic-' || hash(n, 8) % 50",
    }
    if prompt_id:
        given["prompt_id"] = literal(prompt_id)
        given["prompt_version"] = f"{literal(prompt_id)} || '@' || (1 + 3 * n // {count})"
    columns = ", ".join(
        f'({given.get(name, "NULL")})::{kind} AS "{name}"' for name, kind in VERDICTS.stored_columns.items()
    )
    end = literal(now().replace(microsecond=0))
    with compacting(runtime.host.analytics(), VERDICTS) as compaction:
        compaction.update()
        for start in range(0, count, _AT_ONCE):
            drawn = f"""
                SELECT n, hash(n) % {users} AS person, hash(n, 3) % 10 = 0 AS unhappy, hash(n, 4) % 5 = 0 AS issue,
                    {end} - to_seconds((({count} - n) * {days * 86_400}) // {count}) AS began,
                    {list(cohorts)}[1 + (hash(person) % {len(cohorts)})::INT] AS cohort,
                    left(sha256('["conversation","c' || n || '"]'), 32) AS key,
                    'verdicts/{judge}/' || left(key, 1) AS source, sha256(source || '/' || key) AS id
                FROM range({start}, {min(start + _AT_ONCE, count)}) AS numbers(n)
            """
            compaction.merge(f"(SELECT {columns} FROM ({drawn}))")
            compaction.purge()
