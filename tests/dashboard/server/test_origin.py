"""A socket that another site opens is refused, and the server asks nobody about it."""

import http.client
import sys

import pytest

from benchmarks.browser import free_port, serving

# The server, with a recorder in place of every request and of every connection beyond loopback.
RECORDED_SERVER = """
import sys
from pathlib import Path

import requests

from dashboard.server import serving

home, port, mode = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]

def record(address):
    with open(home / "outgoing.txt", "a") as log:
        print(address, file=log)
    raise OSError("recorded, and not sent")

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[1][0] != "127.0.0.1":
        record(arguments[1])
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1":
        record(arguments[0])

requests.Session.send = lambda session, request, **options: record(request.url)
sys.addaudithook(watch)
serving.warm_up = serving.prepare_demo = lambda *_: None  # a worker would have no recorder
serving.serve(home, "127.0.0.1", port, open_browser=False, demo=mode == "demo")
"""
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def socket_status(port, origin):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", "/_stcore/stream", headers=UPGRADE | {"Origin": origin})
    with connection.getresponse() as response:
        return response.status


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["private", "demo"])
def test_a_foreign_origin_is_refused_and_nothing_is_sent_out(mode, tmp_path):
    port, outgoing = free_port(), tmp_path / "outgoing.txt"
    outgoing.touch()
    foreign = ["https://elsewhere.example", "null", "", "http://[", f"http://127.0.0.1:{port + 1}"]
    with serving([sys.executable, "-c", RECORDED_SERVER, str(tmp_path), str(port), mode], port, tmp_path) as server:
        statuses = {origin: socket_status(port, origin) for origin in [*foreign, server.url]}
    assert outgoing.read_text() == ""
    assert statuses == dict.fromkeys(foreign, 403) | {server.url: 101}
