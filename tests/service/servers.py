"""Small servers on loopback, which stand for what is outside the service."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.server.asked.append(self.path)
        with suppress(ConnectionError):
            self.server.answer(self)

    do_HEAD = do_GET

    def reply(self, status: int, body: bytes = b"", **headers: object) -> None:
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _serving(server: socketserver.TCPServer) -> Iterator[socketserver.TCPServer]:
    with server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


def web_server(answer: Callable[[Handler], None]):
    """Has a `url`, and the paths that were `asked` for."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answer, server.asked, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
    return _serving(server)


class _Relay(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        with socket.socket(socket.AF_UNIX) as far:
            far.connect(str(self.server.target))
            back = threading.Thread(target=_pour, args=[far, self.request], daemon=True)
            back.start()
            _pour(self.request, far)
            back.join()


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def relay(target: object):
    """Joins new connections to the unix socket in its `target`, and leaves open ones as they are, as DNS does."""
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay)
    server.target, server.daemon_threads = target, True
    return _serving(server)
