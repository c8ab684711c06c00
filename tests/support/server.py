"""`assay serve` in a thread of this process, on a free loopback port."""

import json
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

from assay.conversations.judging.verdicts import VerdictStore
from assay.web.server import create_app, listen, server_for


class Served:
    def __init__(self, runtime, port):
        self.runtime, self.port, self.url, self.notes = runtime, port, f"http://127.0.0.1:{port}", []

    def request(self, method, path, body=None, **headers):
        """A body that is not bytes is sent as JSON. Headers are named as in `content_type=`."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        named = {
            name.replace("_", "-"): value for name, value in {"content_type": "application/json", **headers}.items()
        }
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, data, named)
            reply = connection.getresponse()
            read = reply.read()
        finally:
            connection.close()
        parsed = json.loads(read) if read and reply.getheader("content-type") == "application/json" else None
        return SimpleNamespace(status=reply.status, headers=reply.headers, body=read, json=parsed)

    def post(self, body, path="/v1/conversations", **headers):
        return self.request("POST", path, body, **headers)

    def verdicts(self):
        store = VerdictStore(self.runtime.items)
        return {each.conversation_id: each for judge in store.versions()[:1] for each in store.read(judge.version)}

    def settled(self, number=1):
        """The verdicts, once there are so many and none is pending."""

        def look():
            found = self.verdicts()
            return len(found) == number and all(each.status != "pending" for each in found.values()) and found

        return until(look)


def until(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"waited {seconds} s"
        time.sleep(0.02)
    return found


@contextmanager
def serving(runtime, **options):
    """Keywords are those of `create_app`."""
    with listen("127.0.0.1", 0, None) as socket:
        served = Served(runtime, socket.getsockname()[1])
        progress = SimpleNamespace(note=served.notes.append)
        served.app = create_app(runtime, url=served.url, progress=progress, **options)
        server = server_for(served.app)
        thread = threading.Thread(target=server.run, args=([socket],), daemon=True)
        thread.start()
        try:
            yield served
        finally:
            server.should_exit = True
            thread.join()
