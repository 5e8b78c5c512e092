"""The fields that any submission may carry: options, metadata and webhook."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from pydantic import BaseModel

from unchart.schema.errors import InvalidInput, TooLarge
from unchart.schema.options import parse, without_bom
from unchart_service.uploads.body import JSON, RAW
from unchart_service.uploads.envelope import Envelope
from unchart_service.uploads.spool import Part

MAX_SIZES = {"options": 256 * 1024, "metadata": 16 * 1024, "webhook": 2048}
MAX_DEPTH = 32


@dataclass(frozen=True)
class Fields:
    options: dict[str, Any]
    metadata: Any
    webhook: str | None


def inputs_among(parts: Sequence[Part], names: Collection[str]) -> list[Part]:
    """The parts that hold input. A part of unknown name is refused, since ignoring it would hide a mistake."""
    inputs = [part for part in parts if part.name not in MAX_SIZES]
    if len(inputs) > 1:  # a form sends a file field that was left empty, too
        inputs = [part for part in inputs if part.size or part.filename] or inputs[:1]
    wanted = " or ".join(f"'{name}'" for name in names if name not in (RAW, JSON))
    for part in inputs:
        if part.name in (RAW, JSON) and part.name not in names:
            raise InvalidInput(f"This route cannot read {part.name}. Send a multipart form with the part {wanted}.")
        if part.name not in names:
            raise InvalidInput(f"Unknown part '{part.name}'. Name the file {wanted}, and put options in 'options'.")
    if not inputs:
        raise InvalidInput(f"The request has no input. Send the file as the part {wanted}.")
    return inputs


def read_fields(
    parts: Sequence[Part], envelope: Envelope | None, query: Mapping[str, str], options: type[BaseModel]
) -> Fields:
    """Each field comes from a form part, a key of a JSON body or the query string."""
    given = [(name, query[name].encode()) for name in MAX_SIZES if name in query]
    if envelope:
        given += [(name, bytes(envelope.keys[name])) for name in ("options", "metadata") if envelope.given(name)]
        given.append(("webhook", envelope.text("webhook").encode()))
    for part in parts:
        if part.name in MAX_SIZES:
            _check_size(part.name, part.size)
            given.append((part.name, part.read()))
    texts: dict[str, bytes] = {}
    for name, text in given:
        _check_size(name, len(text))
        if text.strip():
            if name in texts:
                raise InvalidInput(f"'{name}' is given twice. Give it once.")
            texts[name] = text
    return Fields(
        options=parse(options, texts.get("options")).model_dump(mode="json", exclude_unset=True),
        metadata=_metadata(texts.get("metadata", b"null")),
        webhook=texts.get("webhook", b"").decode(errors="replace").strip() or None,
    )


def _check_size(name: str, size: int) -> None:
    if size > MAX_SIZES[name]:
        raise TooLarge(f"'{name}' is over its limit of {MAX_SIZES[name] // 1024} KB. Shorten it.")


def _metadata(text: bytes) -> Any:
    try:
        metadata = msgspec.json.decode(without_bom(text))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(f"'metadata' must be JSON: {error}.") from None
    level = [metadata]
    for _ in range(MAX_DEPTH):
        nested = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [item for items in nested for item in items]
    if level:
        raise InvalidInput(f"'metadata' is nested more than {MAX_DEPTH} deep. Flatten it.")
    return metadata
