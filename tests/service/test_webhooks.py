"""Webhooks, sent only to a server that these tests run on loopback."""

import asyncio
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address, ip_network

import httpcore
import pytest
from standardwebhooks import Webhook

from tests.deployment import BLANK, Deployment, eventually
from unchart_service.webhooks.delivery import post
from unchart_workers.guard import AddressRefused, GuardedNetwork, is_allowed


class Receiver(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Recorder)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.statuses: list[int] = []
        self.received: list[tuple[str, dict[str, str], bytes]] = []


class Recorder(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        self.server.received.append(
            (self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@pytest.fixture
def receiver() -> Iterator[Receiver]:
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.02]).start()
        yield receiver
        receiver.shutdown()


def test_a_webhook_is_signed_and_retried_and_follows_no_redirect(server: Deployment, receiver: Receiver) -> None:
    receiver.statuses = [307]
    job = server.http.post("/trend", json={"values": [1, 2, 3, 4, 5], "webhook": receiver.url}).json()
    eventually(lambda: len(receiver.received) == 2)
    verifier = Webhook(server.http.get("/webhooks/secret").json()["secret"])
    for path, headers, body in receiver.received:
        event = verifier.verify(body, headers)
        assert (path, headers["webhook-id"], event["type"]) == ("/hook", f"msg_{job['id']}", "job.succeeded")
        assert event["data"] == server.http.get(f"/jobs/{job['id']}").json()


def test_a_batch_sends_one_webhook_at_its_end(server: Deployment, receiver: Receiver) -> None:
    server.http.post(
        "/batches", files=[("images", b"no image")] * 2 + [("images", BLANK)], data={"webhook": receiver.url}
    )
    (_, _, body), *others = eventually(lambda: receiver.received)
    assert (b'"type":"batch.failed"' in body, b'"failed":3' in body, others) == (True, True, [])


def test_the_guard_judges_the_address_that_a_name_resolves_to(receiver: Receiver) -> None:
    lookups = []

    async def resolver(host: str, port: int) -> list[str]:
        lookups.append(host)
        return ["127.0.0.1"]

    async def send(allowed: list) -> int:
        async with httpcore.AsyncConnectionPool(network_backend=GuardedNetwork(allowed, resolver)) as pool:
            return await post(pool, f"http://hooks.example:{receiver.server_port}/", {}, b"{}")

    with pytest.raises(AddressRefused):
        asyncio.run(send([]))
    assert receiver.received == []
    assert asyncio.run(send([ip_network("127.0.0.0/8")])) == 204
    assert lookups == ["hooks.example"] * 2


@pytest.mark.parametrize(
    "address",
    [
        "0.0.0.0",
        "10.1.2.3",
        "100.64.0.1",
        "127.0.0.2",
        "169.254.1.1",
        "192.168.0.1",
        "224.0.0.1",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:a00:1::",
    ],
)
def test_addresses_that_are_not_public_are_not_allowed(address: str) -> None:
    assert not is_allowed(ip_address(address), [])


def test_public_addresses_are_allowed() -> None:
    assert is_allowed(ip_address("93.184.216.34"), [])
    assert is_allowed(ip_address("2606:2800:220:1::1"), [])
