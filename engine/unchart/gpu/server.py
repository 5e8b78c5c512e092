"""The process that holds the GPU for a pool: python -m unchart.gpu.server BACKEND SOCKET DESCRIPTOR.

It writes its `Link` as a line to the descriptor, and ends with its standard input, so it cannot outlive its parent.
Requests are pickles: the socket must be in a folder that is private to the user.
"""

import logging
import os
import sys
import threading
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path

from unchart.gpu.channel import Channel
from unchart.gpu.link import Link
from unchart.gpu.trials import choose
from unchart.offload import Device

BACKLOG = 512  # processes that may be connecting at once
SWITCH_SECONDS = 0.0005  # a thread that is back from the device waits this long for one that is running Python


def serve(listener: Listener, device: Device) -> None:
    """A thread for each caller, so that their requests meet in the device's batches."""
    while True:
        threading.Thread(target=answer, args=(listener.accept(), device), daemon=True).start()


def answer(connection: Connection, device: Device) -> None:
    """Until the caller ends, or is killed for its job's limits."""
    with suppress(EOFError, OSError), closing(connection):
        channel = Channel.accepted(connection)
        while True:
            work, request = channel.receive()
            try:
                reply: tuple[object, str | None] = device.run(work, request), None
            except Exception as error:
                reply = None, repr(error)
            channel.send(reply)


def main(backend: str, address: str, descriptor: str) -> None:
    threading.Thread(target=_end_with_input, daemon=True).start()
    choice = choose(backend)
    for finding in choice.findings:
        if finding.needed and not finding.used:
            logging.getLogger(__name__).warning("Not using %s: %s", finding.name, finding.detail)
    device = choice.batched
    Path(address).unlink(missing_ok=True)
    with Listener(address, backlog=BACKLOG) as listener:
        with os.fdopen(int(descriptor), "w") as parent:
            print(Link(address=address, works=device.works, tables=choice.tables).model_dump_json(), file=parent)
        if device.works:
            sys.setswitchinterval(SWITCH_SECONDS)
            serve(listener, device)


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
