"""Serves the app with uvicorn."""

import socket

import uvicorn

from unchart_service.app import create_app
from unchart_service.state import Gateway
from unchart_workers.settings import Settings

SHUTDOWN_SECONDS = 20


def run_gateway(settings: Settings, host: str, port: int) -> None:
    gateway = Gateway(settings)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            gateway.waiter.close()  # callers that wait get their 202 now
            await super().shutdown(sockets)

    config = uvicorn.Config(
        create_app(gateway),
        host=host,
        port=port,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # nothing reads the caller's address or scheme
        server_header=False,
        timeout_keep_alive=75,  # longer than a load balancer's usual 60 s
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    Server(config).run()
