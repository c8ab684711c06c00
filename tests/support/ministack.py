"""ministack on loopback with IAM enforced, and the real CDK command line aimed at it."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.environment import clean_environment

ROOT = Path(__file__).parents[2]
ACCOUNT = "000000000000"


@contextmanager
def ministack(folder, **for_functions):
    """Yields the variables that aim a client at it. Its functions inherit `for_functions`."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # The stacks refuse connections without TLS, and ministack holds them to it.
    url, certificate, key = f"https://127.0.0.1:{port}", str(folder / "loopback.crt"), str(folder / "loopback.key")
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-keyout", key, "-out"]
    subprocess.run([*make, certificate, *subject], check=True, capture_output=True)
    client = {
        "AWS_ENDPOINT_URL": url,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_CA_BUNDLE": certificate,
        "NODE_EXTRA_CA_CERTS": certificate,
        # botocore prefers to speak CBOR to Athena, and ministack reads only JSON, which Athena takes too.
        "AWS_DATA_PATH": str(ROOT / "tests/support/botocore_data"),
    }
    server = {
        "AUTH": "true",
        "USE_SSL": "1",
        "MINISTACK_SSL_CERT": certificate,
        "MINISTACK_SSL_KEY": key,
        "SSL_CERT_FILE": certificate,  # For the function that answers CloudFormation.
        "BIND_HOST": "127.0.0.1",
        "MINISTACK_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "DOCKER_HOST": f"unix://{folder}/no-docker.sock",
        "STATE_DIR": str(folder / "state"),
        "TMPDIR": str(folder),
        "PYTHONPATH": "",
    }
    with (folder / "ministack.log").open("w") as log:
        process = subprocess.Popen(
            [ROOT / ".venv-ministack/bin/python", ROOT / "tests/support/ministack_athena.py"],
            env=clean_environment(**client, **server, **for_functions),
            cwd=folder,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        eventually(lambda: _listens(port), f"ministack to start; see {log.name}")
        yield client
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # Its own group, which holds the functions' workers too.
        process.wait()


def cdk(client, folder, *arguments, cwd):
    quiet = {"CDK_DISABLE_CLI_TELEMETRY": "true", "CDK_DISABLE_VERSION_CHECK": "true", "CDK_HOME": str(folder / "cdk")}
    command = [ROOT / "node_modules/.bin/cdk", *map(str, arguments), "--no-notices", "--ci"]
    variables = clean_environment(**client, **quiet)
    done = subprocess.run(command, env=variables, cwd=cwd, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]


def eventually(look, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.5)
    return found


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
