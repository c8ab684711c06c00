"""Starts ministack, in its own environment, with what its Athena and Cognito lack, and with shared bundles."""

import json
import sys
import threading
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile


def authorise_a_query_by_its_workgroup():
    """As AWS does. For a request that names only the query, ministack would ask for a grant on every resource."""
    from ministack.core import iam_actions
    from ministack.services import athena

    resource = iam_actions.extract_resource_arn

    def with_workgroup(service, method, path, headers, body, *rest, **named):
        if service == "athena" and (query := athena._executions.get(json.loads(body).get("QueryExecutionId"))):
            body = json.dumps({"WorkGroup": query["WorkGroup"]}).encode()
        return resource(service, method, path, headers, body, *rest, **named)

    iam_actions.extract_resource_arn = with_workgroup


def name_cognitos_endpoints_with_https():
    """Its discovery document says http, even when it serves only TLS."""
    from ministack.services import cognito

    describe = cognito.well_known_openid_configuration
    cognito.well_known_openid_configuration = lambda pool, region, host, _: describe(pool, region, host, "https")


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

    authorise_a_query_by_its_workgroup()
    name_cognitos_endpoints_with_https()
    unpack_each_bundle_once()
    app.main()


if __name__ == "__main__":
    main()
