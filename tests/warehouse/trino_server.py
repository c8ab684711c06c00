"""A Trino from conda-forge on loopback, with the warehouse's two tables as the CDK app defines them."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from assay.hosts.analytics.athena import glue_table, typed
from assay.warehouse.tables import HIVE_TYPES, TABLES
from tests.support.environment import clean_environment
from tests.support.ministack import ROOT, eventually


class TrinoError(Exception):
    pass


class Trino:
    def __init__(self, folder, port):
        self._folder = folder
        headers = {"X-Trino-User": "assay", "X-Trino-Catalog": "hive", "X-Trino-Schema": "assay"}
        self._http = httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120, trust_env=False)

    def is_up(self):
        with suppress(httpx2.HTTPError, TrinoError):
            return not self._http.get("/v1/info").json()["starting"] and self.execute("SELECT 1")

    def create_tables(self):
        self.execute("CREATE SCHEMA assay")
        for table in TABLES:
            kinds = {name: HIVE_TYPES[kind].replace("string", "varchar") for name, kind in table.stored_columns.items()}
            columns = ", ".join(f'"{name}" {kind}' for name, kind in kinds.items()).translate(str.maketrans("<>", "()"))
            (self._folder / table.name).mkdir()
            self.execute(
                f"CREATE TABLE {glue_table(table.name)} ({columns}, segment varchar) WITH (format = 'PARQUET', "
                f"partitioned_by = ARRAY['segment'], external_location = 'file://{self._folder / table.name}')"
            )

    def file(self, table, segment):
        return self._folder / table / f"segment={segment}" / "rows.parquet"

    def add(self, table, segment, file):
        """The partition is registered here, where Athena would project it."""
        self.file(table, segment).parent.mkdir(exist_ok=True)
        shutil.copy(file, self.file(table, segment))
        self.execute(
            f"CALL system.register_partition('assay', '{glue_table(table)}', ARRAY['segment'], ARRAY['{segment}'])"
        )

    def execute(self, sql):
        page, rows = self._http.post("/v1/statement", content=sql.encode()).json(), []
        while True:
            if "error" in page:
                raise TrinoError(page["error"]["message"])
            columns = [{"Type": re.match(r"\w+", each["type"])[0]} for each in page.get("columns", [])]
            rows += [typed(columns, list(map(_as_athena_writes, row))) for row in page.get("data", [])]
            if "nextUri" not in page:
                return rows
            page = self._http.get(page["nextUri"]).json()


def _as_athena_writes(cell):
    if cell is None:
        return None
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


@contextmanager
def trino(folder):
    prefix = Path(os.environ.get("TRINO_PREFIX", ROOT / ".trino"))
    installed = prefix / "opt/trino-server"
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "plugin").mkdir()
    (folder / "plugin/hive").symlink_to(installed / "plugin/hive")
    server = {
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{port}",
    }
    hive = {
        "connector.name": "hive",
        "hive.metastore": "file",
        "hive.metastore.catalog.dir": f"file://{folder}/metastore",
        "hive.allow-register-partition-procedure": "true",
    }
    for name, settings in (("config", server), ("catalog/hive", hive)):
        (folder / f"etc/{name}.properties").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    options = ["-Xmx3G", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true", "-Duser.timezone=UTC"]
    command = [prefix / "bin/java", *options, "-Dconfig=etc/config.properties", "-cp", f"{installed}/lib/*"]
    with (folder / "trino.log").open("w") as log:
        process = subprocess.Popen(
            [*command, "io.trino.server.TrinoServer"], cwd=folder, env=clean_environment(), stdout=log, stderr=log
        )
    try:
        client = Trino(folder, port)
        eventually(lambda: process.poll() is not None or client.is_up(), "Trino to start", seconds=300)
        assert process.poll() is None, (folder / "trino.log").read_text()[-4000:]
        client.create_tables()
        yield client
    finally:
        process.kill()
        process.wait()
