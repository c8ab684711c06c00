"""Starts ministack, in its own environment, with the one thing that its Athena lacks: ExecutionParameters."""

import re
import sys


def bound(sql, values):
    """What Athena makes of a query and its ExecutionParameters, which are SQL literals."""
    left = list(values)
    sql = re.sub(r"""'[^']*'|"[^"]*"|\?""", lambda found: left.pop(0) if found[0] == "?" else found[0], sql)
    assert not left
    return sql


def main():
    del sys.path[0]  # This folder has a `ministack` of its own.
    from ministack import app
    from ministack.services import athena

    start = athena._start_query_execution
    athena._start_query_execution = lambda asked: start(
        asked | {"QueryString": bound(asked["QueryString"], asked.get("ExecutionParameters", []))}
    )
    app.main()


if __name__ == "__main__":
    main()
