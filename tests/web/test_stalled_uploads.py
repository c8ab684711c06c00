import socket

from tests.support.conversations import conversation
from tests.support.server import serving


def test_a_stalled_upload_is_closed_and_gives_its_memory_back(runtime, monkeypatch):
    monkeypatch.setattr("assay.web.intake._MAX_HELD", 50_000)
    with serving(runtime, judge=False) as server:
        with monkeypatch.context() as patch, socket.create_connection(("127.0.0.1", server.port), 30) as stalled:
            patch.setattr("assay.web.intake.STALL_SECONDS", 0.2)
            head = f"POST /v1/conversations HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\nContent-Length: 60000\r\n\r\n"
            stalled.sendall(head.encode() + b" " * 49_990)
            with stalled.makefile("rb") as reply:
                until_closed = reply.read()
        assert until_closed.startswith(b"HTTP/1.1 503") and b"stopped arriving" in until_closed
        assert server.post(conversation()).status == 200
