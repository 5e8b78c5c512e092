"""Inputs that are fetched: which URLs may be, and how."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_network
from typing import NamedTuple
from urllib.parse import unquote

import httpcore
import httpx
from obstore.exceptions import BaseError

from unchart.intake import check_bytes
from unchart.schema.errors import InvalidInput
from unchart_workers.errors import Forbidden, SourceFailed
from unchart_workers.guard import AddressRefused, GuardedNetwork, request_of
from unchart_workers.settings import Settings
from unchart_workers.store import open_bucket

MAX_URL = 4096
MAX_REDIRECTS = 5
TIME_SHARE = 0.9  # of a job's time limit, so that a slow source is named as the cause
_PORTS = {"http": 80, "https": 443, "s3": 0}
# A listed name may stand for a private host. Link-local addresses, where clouds keep credentials, are not among these.
_PRIVATE = ["10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7"]


class Place(NamedTuple):
    """A URL without its query, in a form that can be compared."""

    scheme: str
    host: str
    port: int
    path: tuple[str, ...]

    def holds(self, other: "Place") -> bool:
        return self[:3] == other[:3] and other.path[: len(self.path)] == self.path

    @property
    def key(self) -> str:
        return "/".join(self.path)


def place_of(url: str) -> Place:
    """Raises `InvalidInput`. In an `s3://` URL, all after the bucket is the key as it stands."""
    place = None
    with suppress(httpx.InvalidURL, ValueError):
        if url.startswith("s3://"):
            bucket, *path = url.removeprefix("s3://").split("/")
            place = Place("s3", bucket, 0, tuple(filter(None, path)))
        elif (parsed := httpx.URL(url)).scheme in ("http", "https") and not parsed.userinfo:
            path = parsed.path.replace("\\", "/").split("/")
            place = Place(parsed.scheme, parsed.host, parsed.port or _PORTS[parsed.scheme], tuple(filter(None, path)))
    if not place or not place.host or len(url) > MAX_URL or place.port >= 2**16:
        raise InvalidInput(
            f"A source must be an http, https or s3 URL of up to {MAX_URL} characters, without a user name or password."
        )
    return place


def permitted(url: str, settings: Settings, folder: bool = False) -> Place:
    """Raises `Forbidden` unless the operator allows the URL. A `folder` may not hold the store either."""
    place = place_of(url)
    climbs = any(unquote(part).partition(";")[0] in (".", "..") for part in place.path)
    if climbs or not any(place_of(prefix).holds(place) for prefix in settings.source_allow):
        raise Forbidden(f"{shown(url)} is not under a prefix that the operator allows in UNCHART_SOURCE_ALLOW.")
    if any(own.holds(place) or (folder and place.holds(own)) for own in _own_store(settings)):
        raise Forbidden(f"{shown(url)} reaches into the service's own store. Name a place outside it.")
    return place


def shown(url: str) -> str:
    """The URL without its query, which may hold a signature."""
    return url if url.startswith("s3://") else url.partition("?")[0].partition("#")[0]


def _own_store(settings: Settings) -> Iterator[Place]:
    """The bucket by each of its names."""
    if settings.store_url and settings.store_url.startswith(("s3://", "s3a://")):
        store = place_of(settings.store_url.replace("s3a://", "s3://", 1))
        store = store if store.path else store._replace(path=("v1",))
        yield store
        region = os.environ.get("AWS_REGION", "us-east-1")
        given = [os.environ[name] for name in ("AWS_ENDPOINT", "AWS_ENDPOINT_URL") if os.environ.get(name)]
        for endpoint in map(place_of, given or ["https://s3.amazonaws.com", f"https://s3.{region}.amazonaws.com"]):
            yield endpoint._replace(path=(*endpoint.path, store.host, *store.path))
            yield endpoint._replace(host=f"{store.host}.{endpoint.host}", path=store.path)


def files_under(prefix: str, settings: Settings, most: int) -> list[str]:
    """The URLs of a bucket's folder in order, but no more than `most`."""
    place = permitted(prefix, settings, folder=True)
    if place.scheme != "s3":
        raise InvalidInput("'prefix' must be an s3:// URL. Give other files as 'urls'.")
    keys: list[str] = []
    with _naming(prefix):
        for page in open_bucket(f"s3://{place.host}").list(place.key or None, chunk_size=1000):
            keys += [blob["path"] for blob in page if blob["size"]]  # consoles stand for a folder by an empty object
            if len(keys) >= most:
                break
    return [f"s3://{place.host}/{key}" for key in sorted(keys)[:most]]


def fetch(url: str, settings: Settings) -> bytes:
    """The file, within an upload's size and a job's time. Raises `SourceFailed`, `Forbidden` or `TooLarge`."""
    place, seconds = permitted(url, settings), TIME_SHARE * settings.job_seconds
    with _naming(url):
        try:
            return asyncio.run(
                asyncio.wait_for(_object(place, seconds) if place.scheme == "s3" else _get(url, settings), seconds)
            )
        except TimeoutError:
            raise SourceFailed(f"{shown(url)} took over {seconds:g} s to send. Upload the file instead.") from None


async def _object(place: Place, seconds: float) -> bytes:
    answer = await open_bucket(f"s3://{place.host}", seconds).get_async(place.key)
    check_bytes(answer.meta["size"])
    return bytes(await answer.bytes_async())


async def _get(url: str, settings: Settings) -> bytes:
    allowed = [ip_network(network) for network in _PRIVATE]
    for prefix in settings.source_allow:
        with suppress(ValueError):
            allowed.append(ip_network(place_of(prefix).host))
    async with httpcore.AsyncConnectionPool(network_backend=GuardedNetwork(allowed)) as pool:
        for _ in range(MAX_REDIRECTS + 1):
            target, headers = request_of(url)
            async with pool.stream("GET", target, headers=headers, extensions={"timeout": {"connect": 10}}) as answer:
                given = httpx.Headers(answer.headers)
                if answer.status in (301, 302, 303, 307, 308) and "location" in given:
                    url = str(httpx.URL(url).join(given["location"]))
                    if permitted(url, settings).scheme == "s3":
                        raise Forbidden(f"A redirect may not lead to {shown(url)}. Name it as the source instead.")
                    continue
                if answer.status != 200:
                    raise SourceFailed(f"{shown(url)} answered {answer.status}. Check the URL.")
                check_bytes(int(given.get("content-length", 0)))
                data = bytearray()
                async for chunk in answer.aiter_stream():
                    data += chunk
                    check_bytes(len(data))
                return bytes(data)
    raise SourceFailed(f"{shown(url)} was reached by over {MAX_REDIRECTS} redirects. Give the file's own URL.")


@contextmanager
def _naming(url: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise SourceFailed(f"{shown(url)} does not exist. Check the bucket and the key.") from None
    except AddressRefused as error:
        raise Forbidden(f"{shown(url)} cannot be fetched: {error}.") from None
    except (
        BaseError,
        OSError,
        ValueError,
        httpx.InvalidURL,
        httpcore.NetworkError,
        httpcore.ProtocolError,
        httpcore.TimeoutException,
    ) as error:
        cause = str(error).partition("\n")[0][:300] or type(error).__name__
        raise SourceFailed(f"{shown(url)} could not be fetched: {cause}. Check the source.") from None
