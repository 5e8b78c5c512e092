"""Keeps webhooks and fetches away from the operator's own network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpcore
import httpx

from unchart import __version__
from unchart.schema.errors import InvalidInput

Networks = Sequence[IPv4Network | IPv6Network]
Resolver = Callable[[str, int], Awaitable[list[str]]]

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


class AddressRefused(Exception):
    pass


def is_allowed(address: IPv4Address | IPv6Address, allowed: Networks) -> bool:
    if isinstance(address, IPv6Address):
        embedded = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        address = embedded or address
    public = address.is_global and not address.is_multicast and (address.version == 4 or address in _GLOBAL_UNICAST)
    return public or any(address in network for network in allowed)


def check_webhook(url: str, allowed: Networks) -> None:
    """Refuses what can be seen to be wrong at submission. Names are judged at delivery, by `GuardedNetwork`."""
    try:
        parsed = httpx.URL(url)
        usable = parsed.scheme in ("http", "https") and parsed.host and 0 < (parsed.port or 80) < 2**16
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable or parsed.userinfo:
        raise InvalidInput("'webhook' must be an http or https URL, without a user name or password.")
    with suppress(ValueError):
        if not is_allowed(ip_address("127.0.0.1" if parsed.host == "localhost" else parsed.host), allowed):
            raise InvalidInput("'webhook' is a private address. The operator can allow it in UNCHART_WEBHOOK_ALLOW.")


def request_of(url: str) -> tuple[httpcore.URL, list[tuple[str, str]]]:
    """The URL and the headers that httpcore needs. It follows no redirect and uses no proxy."""
    parsed = httpx.URL(url)
    target = httpcore.URL(scheme=parsed.raw_scheme, host=parsed.raw_host, port=parsed.port, target=parsed.raw_path)
    return target, [("Host", parsed.netloc.decode()), ("User-Agent", f"unchart/{__version__}")]


async def resolve(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class GuardedNetwork(httpcore.AsyncNetworkBackend):
    """Resolves a name once and connects to the very address that it checked. TLS still verifies the name."""

    def __init__(self, allowed: Networks, resolver: Resolver = resolve) -> None:
        self._allowed, self._resolve = allowed, resolver
        self._network: httpcore.AsyncNetworkBackend = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = [found for found in await self._resolve(host, port) if is_allowed(ip_address(found), self._allowed)]
        if not addresses:
            raise AddressRefused(f"{host} has no address that is allowed")
        for address in addresses[:-1]:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, timeout)
        return await self._network.connect_tcp(addresses[-1], port, timeout)
