"""A laptop's store as one JSON document, and back."""

import gzip
import hashlib
import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tests.support.environment import clean_environment
from tests.support.standin import KEY

FOLDER = Path(__file__).parent


def run_assay(model, line):
    """In a process of its own, so that PYTHONPATH decides which release writes the store."""
    environment = clean_environment(ASSAY_PROVIDER="anthropic", ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
    command = [sys.executable, "-m", "assay", *shlex.split(line)]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def save(name, inputs=(), **more):
    """The store in the working folder, with the files named in `inputs`. The warehouse is derived, and left out."""
    with closing(sqlite3.connect(".assay/items.sqlite")) as db:
        rows = db.execute("SELECT part, key, data, revision FROM items").fetchall()
    stored = [path for path in sorted(Path(".assay").rglob("*")) if path.is_file()]
    kept = [path for path in stored if not path.parts[1].startswith(("items.sqlite", "warehouse"))]
    files = {path.as_posix(): path.read_text() for path in [*kept, *map(Path, inputs)]}
    with (FOLDER / name).open("xb") as target:
        target.write(gzip.compress(json.dumps({"rows": rows, "files": files, **more}).encode(), mtime=0))


def restore(path):
    """Into the working folder, and with no expiry in this century, so that the store does not age."""
    snapshot = json.loads(gzip.decompress(path.read_bytes()))
    for name, text in snapshot["files"].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    rows = [
        (part, key, re.sub(r'(?<="expires":")20', "21", data), revision)
        for part, key, data, revision in snapshot["rows"]
    ]
    with closing(sqlite3.connect(".assay/items.sqlite")) as db, db:
        db.execute("CREATE TABLE items (part, key, data, revision, expires, PRIMARY KEY (part, key))")
        db.executemany("INSERT INTO items VALUES (?, ?, ?, ?, NULL)", rows)
    return snapshot


def request_hash(call):
    """Of all that the provider is sent."""
    return hashlib.sha256(json.dumps(call.body, sort_keys=True).encode()).hexdigest()[:16]


def copy_to_aws(host):
    """The working folder's store, as it is, into a bucket and a table."""
    for path in Path(".assay/blobs").rglob("*"):
        if path.is_file():
            host.blobs.put(path.relative_to(".assay/blobs").as_posix(), path.read_bytes())
    with closing(sqlite3.connect(".assay/items.sqlite")) as db:
        rows = db.execute("SELECT part, key, data, revision, expires FROM items").fetchall()
    items = [
        {"pk": {"S": part}, "sk": {"S": key}, "document": {"S": data}, "revision": {"N": str(revision)}}
        | ({"expires": {"N": str(expires)}} if expires else {})
        for part, key, data, revision, expires in rows
    ]
    for at in range(0, len(items), 25):
        batch = [{"PutRequest": {"Item": each}} for each in items[at : at + 25]]
        host.client("dynamodb").batch_write_item(RequestItems={host.resources.table: batch})
