"""Starts ministack, in its own environment, with two changes.

Its Athena gets ExecutionParameters, which it lacks, and its functions share one unpacked bundle, which saves minutes.
"""

import re
import sys
import threading
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile


def bound(sql, values):
    """What Athena makes of a query and its ExecutionParameters, which are SQL literals."""
    left = list(values)
    sql = re.sub(r"""'[^']*'|"[^"]*"|\?""", lambda found: left.pop(0) if found[0] == "?" else found[0], sql)
    assert not left
    return sql


def unpack_each_bundle_once():
    extract, unpacked, lock = ZipFile.extractall, {}, threading.Lock()

    def link(archive, target):
        content = tuple((each.filename, each.CRC) for each in archive.infolist())
        with lock:
            if content not in unpacked:
                unpacked[content] = mkdtemp(prefix="bundle-")
                extract(archive, unpacked[content])
        for each in Path(unpacked[content]).iterdir():
            Path(target, each.name).symlink_to(each)

    ZipFile.extractall = link


def main():
    del sys.path[0]  # This folder has a `ministack` of its own.
    from ministack import app
    from ministack.services import athena

    start = athena._start_query_execution
    athena._start_query_execution = lambda asked: start(
        asked | {"QueryString": bound(asked["QueryString"], asked.get("ExecutionParameters", []))}
    )
    unpack_each_bundle_once()
    app.main()


if __name__ == "__main__":
    main()
